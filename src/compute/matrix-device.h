#pragma once

/* The few operations that the wide backend is written in, on the CPU or an OpenCL device. They
 * run in order but need not have finished on return; a failure shows at the next wait. */

#include "compute/backend.h"
#include "kernels/matrix.h"

/* Floats on the device, a row at a time. */
typedef struct {
  gpointer block;
  gsize at;
  int stride;
} CasMatrix;

static inline CasMatrix cas_matrix_from(CasMatrix matrix, gsize row, gsize column) {
  matrix.at += row * matrix.stride + column;
  return matrix;
}

typedef struct {
  CasProductPlan plan;
  CasMatrix a, b, c;
  CasMatrix asides[2]; /* shaped like C: the derivatives, or a weight's step and slope */
} CasProduct;

typedef struct CasMatrixDevice CasMatrixDevice;

typedef struct {
  /* A block of `count` floats. With `values` it holds those, is never written, and may use them in
   * place. */
  gpointer (*reserve)(CasMatrixDevice *device, gsize count, const float *values);
  void (*release)(CasMatrixDevice *device, gpointer block);
  /* The host's memory must stay in place until the next wait. */
  void (*write)(CasMatrixDevice *device, CasMatrix to, const void *values, gsize count);
  void (*read)(CasMatrixDevice *device, CasMatrix from, void *values, gsize count);
  /* Copies rows first, first + 1 ... or, given a block of ints, order[first] ... */
  void (*gather)(CasMatrixDevice *device, CasMatrix to, CasMatrix from, gpointer order, int first,
                 int n_rows, int n_columns);
  void (*multiply)(CasMatrixDevice *device, const CasProduct *product);
  void (*score)(CasMatrixDevice *device, const CasScorePlan *plan, CasMatrix outputs,
                CasMatrix targets, CasMatrix tallies);
  gboolean (*wait)(CasMatrixDevice *device, GError **error);
  void (*free)(CasMatrixDevice *device);
} CasMatrixDeviceClass;

struct CasMatrixDevice {
  const CasMatrixDeviceClass *class;
  char *id;
  char *name;
  gsize room;          /* bytes that rows may take up; the rest is streamed */
  gsize largest_block; /* in bytes */
  int chunk_rows;      /* how many rows to take at a time where the batch size is free */
  gboolean is_queued;  /* operations return before they are done */
  CasDeviceTraffic traffic;
};

static inline void cas_matrix_device_free(CasMatrixDevice *device) {
  g_free(device->id);
  g_free(device->name);
  device->class->free(device);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasMatrixDevice, cas_matrix_device_free)
