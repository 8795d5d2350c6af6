#pragma once

/* Matrices with a row for each row of the data. A buffer lies on the device where it fits;
 * otherwise it stays on the host, and its rows pass through a staging block as they are needed.
 * Results are the same either way. Only the thread that uses the device may touch these. */

#include "compute/matrix-device.h"

/* What the buffers of one device share. */
typedef struct {
  CasMatrixDevice *device; /* borrowed */
  gpointer block;
  float *host; /* the host's copy of the block */
  gsize n_floats;
  gsize n_used;
} CasStaging;

void cas_staging_clear(CasStaging *staging);

/* n_rows x width, for the rows that are numbered from `first_row` on. */
typedef struct {
  int first_row;
  int n_rows;
  int width;
  gpointer block; /* NULL if it is streamed */
  float *host;
  gboolean owns_host;
} CasRowBuffer;

/* `values` are borrowed and never written; without them, cas_row_buffers_put() fills it. */
CasRowBuffer cas_row_buffer_new(CasStaging *staging, int first_row, int n_rows, int width,
                                const float *values);
void cas_row_buffer_clear(CasStaging *staging, CasRowBuffer *buffer);

/* Copies the first `n_columns` of the span's rows to the device's matrix. `buffers` are those of
 * consecutive parts, from the training rows on. Each change of part in the span costs a launch. */
void cas_row_buffers_get(CasStaging *staging, const CasRowBuffer *buffers, CasSpan span,
                         int n_columns, CasMatrix to);

/* The reverse, for a span without an order. Wait before getting the rows back. */
void cas_row_buffers_put(CasStaging *staging, const CasRowBuffer *buffers, CasSpan span,
                         int n_columns, CasMatrix from);
