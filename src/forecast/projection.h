#pragma once

/* Applies a forecaster to the past of one series. */

#include "forecast/forecaster.h"

/* What each method makes of one past. */
typedef struct {
  int horizon;
  double *paths[CAS_N_METHODS]; /* in the target's units; Theta stands in for one with no part */
  CasTransform scaling;         /* with no covariates */
  double spreads[CAS_N_SPANS];
  double floor;  /* 0 if the past was never negative, and otherwise far below */
  double stride; /* the mean size of its changes */
} CasProjection;

/* The baseline. A step with no value gives way to the same one of the season before, or else to the
 * last value. */
void cas_repeat_last_season(CasPast past, int season, int horizon, double *path);

/* Where `fit` is NULL, or its transform is not defined for these values, one is made for the
 * occasion. The past must be enough. */
CasProjection cas_project(const CasForecaster *forecaster, const CasSeriesFit *fit, CasPast past);

/* Replaces the network's path with that of another forecaster's network. */
void cas_project_network(CasProjection *projection, const CasForecaster *forecaster,
                         const CasSeriesFit *fit, CasPast past);

void cas_projection_clear(CasProjection *projection);

/* The weighted mean at a step from 0. */
double cas_projection_mean(const CasProjection *projection, const double *shares, int step);

/* The steps with their intervals, for g_free(). */
CasForecastStep *cas_projection_mix(const CasProjection *projection, const CasMixture *mixture);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasProjection, cas_projection_clear)
