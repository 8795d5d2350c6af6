#pragma once

/* Samples of columns, and how closely they go together. The caller frees what is returned. */

#include "data/column.h"

/* At most `most` of the places (int) from 0 to `count` - 1, from all over them and in order. */
GArray *cas_survey_places(int count, int most);

/* The same of these rows (int). */
GArray *cas_survey_rows(const GArray *rows, int most);

double *cas_survey_values(const CasColumn *column, const GArray *rows);

gboolean cas_are_whole(const double *values, int count);

/* Numbers the distinct values from 0, ascending. Gaps come last, as one value. */
int *cas_number_levels(const double *values, int count, int *n_levels);

/* Ranks, which no outlier can sway. Equal values share their mean rank, and gaps stay gaps. */
double *cas_rank(const double *values, int count);

/* Over the places where neither is a gap. */
double cas_correlation(const double *a, const double *b, int count);

/* The squared distances of values from the mean of their level, and their degrees of freedom. */
typedef struct {
  double squares;
  int freedom;
} CasScatter;

/* Without `levels`, all values are of one. */
CasScatter cas_scatter(const double *values, const int *levels, int n_levels, int count);

/* An analysis of variance: what finer levels explain of the scatter within coarser ones. */
typedef struct {
  double share;    /* beyond what chance would */
  double evidence; /* in standard errors */
} CasExplained;

CasExplained cas_explained(CasScatter coarse, CasScatter fine);
