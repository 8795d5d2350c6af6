#pragma once

/* A regression's intervals, set against the actual values of some rows. */

#include "explain/explained-rows.h"
#include "model/scores.h"

typedef enum { CAS_ALL_WIDTHS, CAS_NARROWER_HALF, CAS_WIDER_HALF, CAS_N_WIDTHS } CasWidths;

/* Reference-counted and never changed. */
typedef struct {
  CasExplainedRows *rows;
  int target;
  double level;
  CasCoverage coverage; /* at that level */
  GArray *order;        /* int: the rows that have a prediction, from the lowest to the highest */
  /* Pairs of doubles: a level, and the percentage of rows that its intervals hold. All are empty
   * without actual values, and the halves where all intervals are equally wide. */
  GArray *curves[CAS_N_WIDTHS];
} CasIntervalCheck;

CasIntervalCheck *cas_interval_check_new(CasExplainedRows *rows, int target, double level,
                                         GError **error);
void cas_interval_check_unref(CasIntervalCheck *check);

/* The coverage and the widths, in a sentence. */
char *cas_interval_check_describe(const CasIntervalCheck *check);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasIntervalCheck, cas_interval_check_unref)
