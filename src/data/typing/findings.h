#pragma once

#include "data/typing/words.h"

/* What the rest of the file, and the training file if there was one, tell about a column. */
typedef struct {
  const CasReadOptions *options;
  const char *name;
  char separator;          /* 0 for a workbook or a typed value */
  char decimal_mark;       /* that other cells of the file need; or 0 */
  CasDateOrder date_order; /* likewise */
} CasClues;

/* A column's notation, with the words that a message about it would point at. */
typedef struct {
  CasNotation notation;
  const CasWord *doubtful; /* it could be read in two ways, and nothing settles which; or NULL */
  const CasWord *assumed;  /* the same, but one way is far more likely */
  const CasWord *units[2]; /* the commonest unit, and another, if the column mixes them */
  const CasWord *flagged;  /* a number whose footnote mark is dropped */
  const CasWord *scaled;   /* one whose k or M multiplies it */
  const CasWord *bare_percent; /* one that lacks the percent sign of the others */
  int n_units;
} CasFindings;
