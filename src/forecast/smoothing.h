#pragma once

/* The methods that carry a few numbers from step to step. Each fills in the scaled values of the
 * steps ahead, with their seasons. */

#include "forecast/transform.h"

/* Errors are measured at steps 1, 2, 4 and so on, which cover any horizon. */
#define CAS_N_SPANS 18

/* Nothing but doubles. */
typedef struct {
  double alpha, drift;                           /* Theta: simple smoothing with half the trend */
  double trend_alpha, trend_beta, trend_damping; /* Holt's method, damped */
  double ar, ma, seasonal_ma;                    /* ARIMA(1,1,1)(0,1,1) */
  double order;                /* the evidence against a random walk, in standard deviations */
  double spreads[CAS_N_SPANS]; /* the usual error of simple smoothing */
} CasSmoothing;

CasSmoothing cas_fit_smoothing(const CasPrepared *prepared);

void cas_project_theta(const CasSmoothing *smoothing, const CasPrepared *prepared, double *path);
void cas_project_damped(const CasSmoothing *smoothing, const CasPrepared *prepared, double *path);
void cas_project_arima(const CasSmoothing *smoothing, const CasPrepared *prepared, double *path);

/* Theta's level before each value and after the last, for g_free(). */
double *cas_smoothed_levels(const CasSmoothing *smoothing, const double *values, int count);

/* Interpolates among values for each span, at a step from 1. */
double cas_at_step(const double spans[CAS_N_SPANS], int step);
