#pragma once

/* A ResNet without its classifier, as a list of layers with the batch norms folded in. */

#include <glib.h>

/* Pictures are resized to this short side and cropped to the central square, as timm does. */
#define CAS_RESNET_SHORT_SIDE 235
#define CAS_RESNET_SIDE 224

/* The first layer takes (value / 255 - mean) / deviation, for red, green and blue. */
extern const float cas_resnet_means[3], cas_resnet_deviations[3];

/* As a layer's `input`, and as its `shortcut`. */
#define CAS_LAYER_PICTURE (-1)
#define CAS_LAYER_NONE (-1)

typedef enum { CAS_LAYER_CONVOLUTION, CAS_LAYER_MAX_POOL } CasLayerKind;

/* Its window is size x size, over an input padded by size / 2 all round. */
typedef struct {
  CasLayerKind kind;
  int input;               /* an earlier layer */
  int shortcut;            /* an earlier layer that is added to the sums */
  gboolean is_rectified;   /* a ReLU comes last */
  int n_inputs, n_outputs; /* channels */
  int size, stride;
  float *weights; /* n_outputs x n_inputs x size x size; NULL for a pool */
  float *biases;  /* n_outputs; NULL for a pool */
} CasLayer;

/* The features are the means of the last layer's channels. Never changed once it is open. */
typedef struct {
  char *name;     /* the catalogue's name, or the file's absolute path: what a run should keep */
  char *title;    /* for display: "ResNet-18", or the file's name */
  char *checksum; /* the file's SHA-256, in hexadecimal */
  CasLayer *layers;
  int n_layers;
  int n_features;
} CasResnet;

/* `name` is in the catalogue, or is a safetensors file. `checksum` is what a saved run names, or
 * NULL. Weights that are missing, or are not those, give CAS_ERROR_WEIGHTS and a message that says
 * how to get them. */
CasResnet *cas_resnet_open(const char *name, const char *checksum, GError **error);

/* From the contents of a safetensors file. It has no name, title or checksum. */
CasResnet *cas_resnet_parse(GBytes *contents, GError **error);

void cas_resnet_free(CasResnet *resnet);

/* The width or height of a layer's output, given that of its input. */
static inline int cas_layer_side(const CasLayer *layer, int side) {
  return (side - 1) / layer->stride + 1;
}

/* The same for the last layer, given the picture's: 7 for 224. */
int cas_resnet_map_side(const CasResnet *resnet, int side);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasResnet, cas_resnet_free)
