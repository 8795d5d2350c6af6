#pragma once

/* The regressions on earlier values. Each is a list of terms, and fills in the scaled values of the
 * steps ahead, with their seasons. */

#include "forecast/transform.h"

#define CAS_OWN_VALUES (-1)
#define CAS_CONSTANT (-2)

/* A weight on the mean of the values from `nearest` to `farthest` steps back, both from 1. */
typedef struct {
  int source; /* a covariate's index, or one of the two above */
  int nearest, farthest;
  int step; /* from 0, in a regression for each step ahead */
  float weight;
} CasTerm;

/* One ridge regression, which goes on from its own forecasts. */
GArray *cas_fit_lags(const CasPrepared *prepared, gboolean is_adjusted);
void cas_project_lags(const GArray *terms, const CasPrepared *prepared, gboolean is_adjusted,
                      double *path);

/* For each step, a regression on the few past values of the other columns that clearly help. It has
 * no terms if none does. */
GArray *cas_fit_leads(const CasPrepared *prepared);
void cas_project_leads(const GArray *terms, const CasPrepared *prepared, double *path);
