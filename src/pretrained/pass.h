#pragma once

/* What the forward passes on the CPU and on OpenCL share: the size and the place of each layer's
 * output, and the work before the first layer and after the last. */

#include "pretrained/resnet.h"

/* A block's input and two outputs within it are all that is needed at once. */
#define CAS_N_BUFFERS 3

/* One picture's values, a line at a time with each pixel's channels together. */
typedef struct {
  int width, height, channels;
  int buffer;
} CasMap;

static inline gsize cas_map_size(CasMap map) {
  return (gsize)map.width * map.height * map.channels;
}

/* A layer with a shortcut finds it in its output's buffer. */
typedef struct {
  const CasLayer *layer;
  CasMap from, to;
} CasStep;

typedef struct {
  CasMap picture, result;
  gsize buffer_size; /* floats a picture */
  int n_steps;
  CasStep steps[];
} CasPassPlan;

/* For g_free(). It borrows the layers. */
CasPassPlan *cas_pass_plan_new(const CasResnet *resnet, int width, int height);

/* As cas_extractor_run() takes them. */
typedef struct {
  const guint8 *pixels;
  int n_pictures;
  float *features;
  float *maps;
} CasPictureBatch;

/* Up to `most` of its pictures. */
CasPictureBatch cas_batch_part(const CasPassPlan *plan, CasPictureBatch batch, int first, int most);

/* The first layer's input. */
void cas_batch_normalise(const CasPassPlan *plan, CasPictureBatch batch, float *inputs);

/* Fills in the batch from the last layer's output. */
void cas_batch_conclude(const CasPassPlan *plan, CasPictureBatch batch, const float *results);

/* A forward pass on some device. It borrows its plan. */
typedef struct CasPass CasPass;
struct CasPass {
  gboolean (*run)(CasPass *pass, CasPictureBatch batch, GError **error);
  void (*free)(CasPass *pass);
  const char *device;
  int batch_size; /* the most pictures that a run takes */
};

static inline void cas_pass_free(CasPass *pass) {
  pass->free(pass);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasPass, cas_pass_free)
