#include "compute/wide/shelf.h"

#include <string.h>

#define PASSAGE_BYTES (32 << 20)

void cas_depot_clear(CasDepot *depot) {
  if (depot->passage.block)
    depot->device->class->release(depot->device, depot->passage.block);
  g_free(depot->staged);
}

static gsize shelf_bytes(const CasShelf *shelf) {
  return (gsize)shelf->n_rows * shelf->width * sizeof(float);
}

CasShelf cas_shelf_new(CasDepot *depot, int n_rows, int width, const float *values) {
  CasMatrixDevice *device = depot->device;
  CasShelf shelf = {n_rows, width, .host = (float *)values};
  gsize size = shelf_bytes(&shelf);
  if (size > 0 && size <= device->largest_block && size <= device->room - depot->used)
    shelf.block = device->class->reserve(device, size / sizeof(float), values);
  if (shelf.block) {
    depot->used += size;
  } else if (!values) {
    shelf.host = g_malloc0(size);
    shelf.owns_host = TRUE;
  }
  return shelf;
}

void cas_shelf_clear(CasDepot *depot, CasShelf *shelf) {
  if (shelf->block) {
    depot->device->class->release(depot->device, shelf->block);
    depot->used -= shelf_bytes(shelf);
  }
  if (shelf->owns_host)
    g_free(shelf->host);
  *shelf = (CasShelf){0};
}

/* The next free stretch of the passage. Once it is full, the device has to catch up. */
static CasMatrix take_passage(CasDepot *depot, int n_rows, int stride) {
  CasMatrixDevice *device = depot->device;
  gsize count = (gsize)n_rows * stride;
  if (depot->n_staged + count > depot->passage_floats) {
    device->class->wait(device, NULL);
    depot->n_staged = 0;
  }
  if (count > depot->passage_floats) {
    cas_depot_clear(depot);
    depot->passage_floats = MAX(count, MIN(PASSAGE_BYTES, device->largest_block) / sizeof(float));
    depot->passage.block = device->class->reserve(device, depot->passage_floats, NULL);
    depot->staged = g_new0(float, depot->passage_floats);
  }
  depot->n_staged += count;
  return (CasMatrix){depot->passage.block, depot->n_staged - count, stride};
}

void cas_shelf_get(CasDepot *depot, const CasShelf *shelf, CasSpan span, int n_columns,
                   CasMatrix to) {
  CasMatrixDevice *device = depot->device;
  if (shelf->block) {
    device->class->gather(device, to, (CasMatrix){shelf->block, 0, shelf->width}, span.order_block,
                          span.first, span.count, n_columns);
    return;
  }
  CasMatrix stretch = take_passage(depot, span.count, n_columns);
  float *staged = depot->staged + stretch.at;
  for (int i = 0; i < span.count; i++) {
    gsize row = span.order ? span.order[span.first + i] : span.first + i;
    memcpy(staged + (gsize)i * n_columns, shelf->host + row * shelf->width,
           n_columns * sizeof(float));
  }
  device->class->write(device, stretch, staged, (gsize)span.count * n_columns);
  device->class->gather(device, to, stretch, NULL, 0, span.count, n_columns);
}

void cas_shelf_put(CasDepot *depot, const CasShelf *shelf, CasSpan span, int n_columns,
                   CasMatrix from) {
  CasMatrixDevice *device = depot->device;
  gsize at = (gsize)span.first * shelf->width;
  CasMatrix to = shelf->block ? (CasMatrix){shelf->block, at, shelf->width}
                              : take_passage(depot, span.count, shelf->width);
  device->class->gather(device, to, from, NULL, 0, span.count, n_columns);
  if (!shelf->block)
    device->class->read(device, to, shelf->host + at, (gsize)span.count * shelf->width);
}
