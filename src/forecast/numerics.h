#pragma once

/* The arithmetic that the methods share. */

#include <glib.h>
#include <math.h>

double cas_mean_of(const double *values, int count);

/* Of the straight line through the values, for each step. */
double cas_slope_of(const double *values, int count);

/* The value that this share of them, from 0 to 1, lies below. It sorts them. */
double cas_quantile_of(double *values, int count, double share);

/* Joins the values on either side of each run of NaN by a line, and repeats the nearest at an end.
 */
void cas_interpolate(double *values, int count);

/* The sums of products of a regression: n x n for the inputs, and n for each with the target. */
typedef struct {
  int n;
  int n_rows;
  double *gram; /* the lower triangle */
  double *moments;
  double squares; /* of the target */
} CasSums;

CasSums cas_sums_new(int n_inputs);
void cas_sums_add(CasSums *sums, const double *inputs, double target);
void cas_sums_clear(CasSums *sums);

/* The n weights under a ridge penalty, which is a multiple of an input's mean sum of squares.
 * Returns the generalised cross-validation error. */
double cas_sums_solve(const CasSums *sums, double ridge, double *weights);

/* Takes inputs one at a time, while the best one lowers n log(squared error) by `penalty`. The
 * others get a weight of 0. */
void cas_sums_select(const CasSums *sums, double penalty, double *weights);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasSums, cas_sums_clear)
