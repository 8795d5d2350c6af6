#pragma once

/* The fitted transforms between a series' values and what the methods work on. */

#include "data/series/series.h"
#include "forecast/seasons.h"

#include <math.h>

/* The steps of a series before an origin, of which at least one has a value. Nothing later is ever
 * read, but for the columns that are known ahead. */
typedef struct {
  const CasSeriesFormat *format;
  const CasSeries *series;
  int n_steps;
} CasPast;

/* Whether a past has enough values for anything to be fitted. */
gboolean cas_past_is_enough(CasPast past);

/* In steps, from the clock alone; or 1. */
int cas_likely_season(const CasClock *clock);

/* A number made from one of the other columns: its value, or 1 for one of its categories. */
typedef struct {
  int column;
  int category; /* -1 for a number */
  double mean, deviation;
  double effect; /* on the scaled target, of a column that is known ahead */
} CasCovariate;

/* Standardised, and 0 for a gap or for a step that the series does not have. */
double cas_covariate_at(const CasCovariate *covariate, const CasSeries *series, int step);

typedef struct {
  double power;         /* 1, 0.5, or 0 for the logarithm */
  double centre, scale; /* of the values to that power */
  double decays[CAS_MAX_SEASONS];
  gboolean is_differenced; /* it does not return to a mean, so changes are what is learnt */
  GArray *covariates;      /* CasCovariate: the same ones for every series of a format */
} CasTransform;

/* The first half of fitting, which needs no seasons. */
CasTransform cas_transform_begin(CasPast past);
void cas_transform_finish(CasTransform *transform, CasPast past, const CasSeasons *seasons);
void cas_transform_clear(CasTransform *transform);

/* Whether the power is defined for all of these values. */
gboolean cas_transform_admits(const CasTransform *transform, CasPast past);

double cas_transform_apply(const CasTransform *transform, double value);
double cas_transform_undo(const CasTransform *transform, double scaled);

/* The scaled values (double) less the effects, with their gaps, and with shocks smoothed over.
 * `season` is the main one, or 1 where none is known. */
GArray *cas_transform_plain(const CasTransform *transform, CasPast past, int season);

/* A past as the methods see it. It borrows the first three. */
typedef struct {
  CasPast past;
  const CasTransform *transform;
  const CasSeasons *seasons;
  int n_steps;
  int horizon;
  double *plain;    /* n_steps: scaled, less the effects, with the gaps filled */
  double *adjusted; /* n_steps: the same less the seasons */
  double *seasonal; /* n_steps + horizon */
  double *effects;  /* n_steps + horizon: of the columns that are known ahead */
} CasPrepared;

CasPrepared cas_prepare(CasPast past, const CasTransform *transform, const CasSeasons *seasons,
                        int horizon);
void cas_prepared_clear(CasPrepared *prepared);

static inline gboolean cas_prepared_has_value(const CasPrepared *prepared, int step) {
  return !isnan(prepared->past.series->values[step]);
}

static inline gboolean cas_covariate_is_known_ahead(const CasCovariate *covariate,
                                                    const CasSeriesFormat *format) {
  return format->others[covariate->column].is_known_ahead;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasPrepared, cas_prepared_clear)
