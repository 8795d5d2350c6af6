#pragma once

/* Small ResNets with random weights, as safetensors files. */

#include "pretrained/resnet.h"

#define TINY_RESNET_FEATURES 32

typedef struct {
  guint32 seed;
  gboolean has_bottlenecks;
  const char *type;    /* "F16" or "BF16"; NULL for F32. All three hold the same values. */
  const char *prefix;  /* of every name; or NULL */
  const char *altered; /* a tensor that is left out, or with `shape` added or given that shape */
  int shape[4];        /* as far as it is not 0 */
} TinyResnet;

GBytes *tiny_resnet_contents(TinyResnet tiny);
CasResnet *tiny_resnet_new(TinyResnet tiny);

/* One of basic blocks. Returns its path in the folder. */
char *write_tiny_resnet(const char *folder, guint32 seed);

/* Noise in red, green and blue, always the same. */
guint8 *noise_pictures(int n_pictures, int width, int height);
