#include "compute/wide/row-buffer.h"

#include <string.h>

#define STAGING_BYTES (32 << 20)

void cas_staging_clear(CasStaging *staging) {
  if (staging->block)
    staging->device->class->release(staging->device, staging->block);
  g_free(staging->host);
}

static gsize buffer_bytes(const CasRowBuffer *buffer) {
  return (gsize)buffer->n_rows * buffer->width * sizeof(float);
}

CasRowBuffer cas_row_buffer_new(CasStaging *staging, int first_row, int n_rows, int width,
                                const float *values) {
  CasMatrixDevice *device = staging->device;
  CasRowBuffer buffer = {first_row, n_rows, width, .host = (float *)values};
  gsize size = buffer_bytes(&buffer);
  if (size > 0 && size <= device->largest_block)
    buffer.block = device->class->reserve_rows(device, size / sizeof(float), values);
  if (!buffer.block && !values) {
    buffer.host = g_malloc0(size);
    buffer.owns_host = TRUE;
  }
  return buffer;
}

void cas_row_buffer_clear(CasStaging *staging, CasRowBuffer *buffer) {
  if (buffer->block)
    staging->device->class->release(staging->device, buffer->block);
  if (buffer->owns_host)
    g_free(buffer->host);
  *buffer = (CasRowBuffer){0};
}

/* The next free stretch of the staging block. Once that is full, the device has to catch up. */
static CasMatrix stage(CasStaging *staging, int n_rows, int stride) {
  CasMatrixDevice *device = staging->device;
  gsize count = (gsize)n_rows * stride;
  if (staging->n_used + count > staging->n_floats) {
    device->class->wait(device, NULL);
    staging->n_used = 0;
  }
  if (count > staging->n_floats) {
    cas_staging_clear(staging);
    staging->n_floats = MAX(count, MIN(STAGING_BYTES, device->largest_block) / sizeof(float));
    staging->block = device->class->reserve(device, staging->n_floats);
    staging->host = g_new0(float, staging->n_floats);
  }
  staging->n_used += count;
  return (CasMatrix){staging->block, staging->n_used - count, stride};
}

static gboolean holds(const CasRowBuffer *buffer, int row) {
  return (unsigned)(row - buffer->first_row) < (unsigned)buffer->n_rows;
}

/* Takes from the front of `span` the longest run of rows that one buffer holds. */
static const CasRowBuffer *take_run(const CasRowBuffer *buffer, CasSpan *span, CasSpan *run) {
  while (!holds(buffer, cas_span_row(*span, 0)))
    buffer++;
  *run = *span;
  run->count = span->order ? 1 : MIN(span->count, buffer->first_row + buffer->n_rows - span->first);
  while (run->count < span->count && holds(buffer, cas_span_row(*span, run->count)))
    run->count++;
  span->first += run->count;
  span->count -= run->count;
  return buffer;
}

static void stream(CasStaging *staging, const CasRowBuffer *buffer, CasSpan run, int n_columns,
                   CasMatrix to) {
  CasMatrixDevice *device = staging->device;
  CasMatrix stretch = stage(staging, run.count, n_columns);
  float *staged = staging->host + stretch.at;
  for (int i = 0; i < run.count; i++) {
    gsize row = cas_span_row(run, i) - buffer->first_row;
    memcpy(staged + (gsize)i * n_columns, buffer->host + row * buffer->width,
           n_columns * sizeof(float));
  }
  device->class->write(device, stretch, staged, (gsize)run.count * n_columns);
  device->class->gather(device, to, stretch, (CasSpan){.count = run.count}, 0, n_columns);
}

void cas_row_buffers_get(CasStaging *staging, const CasRowBuffer *buffers, CasSpan span,
                         int n_columns, CasMatrix to) {
  CasMatrixDevice *device = staging->device;
  for (CasSpan run; span.count > 0; to = cas_matrix_from(to, run.count, 0)) {
    const CasRowBuffer *buffer = take_run(buffers, &span, &run);
    if (buffer->block)
      device->class->gather(device, to, (CasMatrix){buffer->block, 0, buffer->width}, run,
                            buffer->first_row, n_columns);
    else
      stream(staging, buffer, run, n_columns, to);
  }
}

void cas_row_buffers_put(CasStaging *staging, const CasRowBuffer *buffers, CasSpan span,
                         int n_columns, CasMatrix from) {
  CasMatrixDevice *device = staging->device;
  for (CasSpan run; span.count > 0; from = cas_matrix_from(from, run.count, 0)) {
    const CasRowBuffer *buffer = take_run(buffers, &span, &run);
    gsize at = (gsize)(run.first - buffer->first_row) * buffer->width;
    CasMatrix to = buffer->block ? (CasMatrix){buffer->block, at, buffer->width}
                                 : stage(staging, run.count, buffer->width);
    device->class->gather(device, to, from, (CasSpan){.count = run.count}, 0, n_columns);
    if (!buffer->block)
      device->class->read(device, to, buffer->host + at, (gsize)run.count * buffer->width);
  }
}
