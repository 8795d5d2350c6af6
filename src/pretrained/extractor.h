#pragma once

/* A ResNet's forward pass over pictures of one size. Use it from one thread at a time. */

#include "pretrained/resnet.h"

#include <gio/gio.h>

#define CAS_EXTRACTOR_MAX_SIDE 1024

typedef struct CasExtractor CasExtractor;

typedef struct {
  int width, height;  /* of the pictures */
  const char *device; /* what --device takes; NULL for auto */
  int threads;        /* 0 for one a processor */
  int n_pictures;     /* about how many there will be: few are not worth trying a GPU for */
} CasExtraction;

/* `resnet` is borrowed, and must outlive it. `cancellable` may be NULL, here and below. */
CasExtractor *cas_extractor_new(const CasResnet *resnet, const CasExtraction *extraction,
                                GCancellable *cancellable, GError **error);
void cas_extractor_free(CasExtractor *extractor);

/* "cpu" or "opencl:N". With auto, that can turn to the CPU after a failure. */
const char *cas_extractor_device(const CasExtractor *extractor);

/* How many pictures at a time keep the device busy. A run may have any other number. */
int cas_extractor_batch_size(const CasExtractor *extractor);

/* `pixels` is n_pictures x height x width x 3: red, green and blue. Fills `features`, n_pictures x
 * n_features, and unless it is NULL `maps`, the last layer's output: n_pictures x map height x map
 * width x n_features. */
gboolean cas_extractor_run(CasExtractor *extractor, const guint8 *pixels, int n_pictures,
                           float *features, float *maps, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasExtractor, cas_extractor_free)
