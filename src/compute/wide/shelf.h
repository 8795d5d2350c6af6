#pragma once

/* The rows that the wide backend works through. A shelf lies on the device where it fits;
 * otherwise it stays on the host and passes through a small buffer in chunks. Results are the same
 * either way. */

#include "compute/matrix-device.h"

/* What the shelves of one device share. */
typedef struct {
  CasMatrixDevice *device;
  gsize used; /* bytes of the device's room */
  CasMatrix passage;
  float *staged; /* the host's side of the passage */
  gsize passage_floats;
  gsize n_staged;
} CasDepot;

void cas_depot_clear(CasDepot *depot);

typedef struct {
  int n_rows;
  int width;
  gpointer block; /* NULL if it is streamed */
  float *host;
  gboolean owns_host;
} CasShelf;

/* `values` are borrowed and never written; without them, the shelf is filled by cas_shelf_put(). */
CasShelf cas_shelf_new(CasDepot *depot, int n_rows, int width, const float *values);
void cas_shelf_clear(CasDepot *depot, CasShelf *shelf);

/* Some rows in a row, or those at some places of an order. */
typedef struct {
  CasPart part;
  int first;
  int count;
  const int *order;     /* or NULL */
  gpointer order_block; /* the same on the device */
} CasSpan;

/* Copies the first `n_columns` of the rows to the device's matrix. */
void cas_shelf_get(CasDepot *depot, const CasShelf *shelf, CasSpan span, int n_columns,
                   CasMatrix to);

/* Replaces the first `n_columns` of rows in a row. Wait before getting them back. */
void cas_shelf_put(CasDepot *depot, const CasShelf *shelf, CasSpan span, int n_columns,
                   CasMatrix from);
