#pragma once

#include "explain/explained-rows.h"

typedef struct CasBackground CasBackground;

/* What is asked of a model. All of it is borrowed, and each figure reads what it needs. */
typedef struct {
  CasExplainedRows *rows;
  CasBackground *background; /* see background.h; only for the figures that ask for one */
  int output;                /* a class or a target; -1 for the usual one */
  int column, other_column;  /* inputs; -1 for the usual ones */
  int row;                   /* among the rows, from 0 */
  const double *values;      /* one an input, in place of that row's own; or NULL */
  double level;              /* of intervals, in percent; 0 for the usual one */
  gboolean is_hurried;       /* someone is waiting, so a large model is shuffled on fewer rows */
} CasQuestion;
