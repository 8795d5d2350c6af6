#pragma once

/* Shapley values of a model's input columns, against a background. */

#include "explain/background.h"

/* One row to explain. The caller fills in the first part, and owns all of it. */
typedef struct {
  const float *inputs; /* encoded */
  int output;
  double *contributions; /* room for one an input */

  double base;       /* the mean over the background */
  double prediction; /* that, and all the contributions; NaN if the network overflowed */
} CasShapleyRow;

/* A row's result depends neither on the others nor on the threads, of which 0 means all. */
gboolean cas_find_shapley_values(const CasBackground *background, CasShapleyRow *rows, int n_rows,
                                 int threads, GCancellable *cancellable, GError **error);
