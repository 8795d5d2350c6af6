#pragma once

/* The figures that need rows to be worked out, beside a run. */

#include "figures/explain/preparer.h"

typedef struct {
  const CasFigure *figure;
  CasPreparer *prepare;
  gboolean needs_background;
  gboolean is_of_one_row;
} CasRowFigure;

/* The registry; NULL past the last, and for an unknown id. */
const CasRowFigure *cas_row_figure_at(int index);
const CasRowFigure *cas_row_figure_find(const char *id);
