#pragma once

#include <glib.h>

/* Of the values that are not NaN. With none, every figure is NaN; with one, `sd` is 0. */
typedef struct {
  int count;
  double mean, sd; /* sd divides by count - 1 */
  double min, lower_quartile, median, upper_quartile, max;
} CasSummary;

CasSummary cas_summarise(const double *values, int count);

/* The chance that Student's t with `degrees` of freedom is at least this far from 0. */
double cas_student_two_sided(double t, double degrees);

/* The two-sided p-value of a paired t-test, over the pairs in which neither value is NaN; NaN with
 * fewer than two. `overlap` is test rows / training rows for Nadeau and Bengio's corrected
 * resampled test, and 0 for the plain one. Values that differ by a constant get the sign test. */
double cas_paired_test(const double *a, const double *b, int count, double overlap);

/* Whether two or more pairs all have the same difference, and it is not 0. */
gboolean cas_differ_by_constant(const double *a, const double *b, int count);

/* Holm's step-down adjustment, in place. NaNs are not counted. */
void cas_holm_adjust(double *p_values, int count);

/* The chance that chi-squared with `degrees` of freedom is at least `x`. */
double cas_chi_squared_tail(double x, int degrees);

/* Friedman's chi-squared, corrected for ties, from `n_blocks` rows of `count` ranks from 1. It has
 * count - 1 degrees of freedom, and is 0 if all are tied. */
double cas_friedman_statistic(const double *ranks, int n_blocks, int count);

/* The exact two-sided p-value of so many wins and losses in fair tosses. */
double cas_sign_test(int wins, int losses);

/* The studentized range with infinite degrees of freedom: the chance that `count` standard normal
 * values span at least `range`, and the range that has a given chance. */
double cas_range_tail(double range, int count);
double cas_range_quantile(double tail, int count);
