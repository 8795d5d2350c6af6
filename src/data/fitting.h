#pragma once

/* Chooses and fits the transforms of each column. */

#include "data/encoding.h"

/* How a feature gets its values from the table that it was fitted to. */
typedef struct {
  const CasColumn *column;
  GArray *levels;  /* int: the field's value for each of the column's categories; or NULL */
  float *held_out; /* what the training rows get in place of the feature's own values; or NULL */
} CasFeed;

typedef struct {
  CasEncoding *encoding;
  GArray *inputs;  /* CasFeed, one for each of the encoding's */
  GArray *outputs; /* likewise */
} CasFitted;

/* It reads only these rows (int). */
CasFitted cas_fit_encoding(const CasProblem *problem, const GArray *rows, CasScaling scaling);
void cas_fitted_clear(CasFitted *fitted);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasFitted, cas_fitted_clear)
