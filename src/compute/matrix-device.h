#pragma once

/* The few operations that the wide backend is written in, on the CPU or an OpenCL device. They
 * run in order but need not have finished on return; a failure shows at the next wait. */

#include "compute/backend.h"
#include "kernels/matrix.h"

/* A view of a block of floats on the device: row r starts at float at + r x stride. */
typedef struct {
  gpointer block;
  gsize at;
  int stride;
} CasMatrix;

static inline CasMatrix cas_matrix_from(CasMatrix matrix, gsize row, gsize column) {
  matrix.at += row * matrix.stride + column;
  return matrix;
}

/* Places first .. first + count - 1 of a list of row numbers. The rows of a data set are numbered
 * through its parts: training, validation, test. */
typedef struct {
  int first;
  int count;
  const int *order;     /* the list, borrowed; NULL stands for 0, 1, 2 ... */
  gpointer order_block; /* the same on the device */
} CasSpan;

static inline int cas_span_row(CasSpan span, int index) {
  return span.order ? span.order[span.first + index] : span.first + index;
}

typedef struct {
  CasProductPlan plan;
  CasMatrix a, b, c;
  CasMatrix derivatives; /* m x n, for CAS_FINISH_ACTIVATE and CAS_FINISH_DERIVE */
  /* For CAS_FINISH_UPDATE: blocks that lie like C's, as in CasFit. The last two may be NULL. */
  gpointer steps, slopes, rates, penalties;
} CasProduct;

/* Use a device from one thread at a time. */
typedef struct CasMatrixDevice CasMatrixDevice;

typedef struct {
  /* A block of `count` floats. */
  gpointer (*reserve)(CasMatrixDevice *device, gsize count);
  /* One for rows of the data, which can be streamed instead: NULL where the device has no room, and
   * that is no failure. With `values` it holds those, is never written, and may use them in place.
   */
  gpointer (*reserve_rows)(CasMatrixDevice *device, gsize count, const float *values);
  void (*release)(CasMatrixDevice *device, gpointer block);
  /* The host's memory must stay in place until the next wait. */
  void (*write)(CasMatrixDevice *device, CasMatrix to, const void *values, gsize count);
  void (*read)(CasMatrixDevice *device, CasMatrix from, void *values, gsize count);
  /* Copies the span's rows to the top of `to`. The top row of `from` has number `first_row`. */
  void (*gather)(CasMatrixDevice *device, CasMatrix to, CasMatrix from, CasSpan rows, int first_row,
                 int n_columns);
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
