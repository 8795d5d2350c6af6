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
 * resampled test, and 0 for the plain one. */
double cas_paired_test(const double *a, const double *b, int count, double overlap);

/* Holm's step-down adjustment, in place. NaNs are not counted. */
void cas_holm_adjust(double *p_values, int count);
