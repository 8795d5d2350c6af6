#pragma once

#include "network/metrics.h"
#include "run/run.h"

typedef enum {
  CAS_METRIC_ERROR, /* in percent, or the RMSE of a regression; on the test rows */
  CAS_METRIC_UNITS,
  CAS_METRIC_CONNECTIONS,
  CAS_METRIC_SECONDS,
  CAS_METRIC_BALANCED_ACCURACY,
  CAS_METRIC_F1, /* the mean over classes, in percent */
  CAS_N_METRICS,
} CasMetric;

/* The axes that a learning curve can run along. */
typedef enum { CAS_BY_EPOCH, CAS_BY_SECONDS, CAS_BY_UNITS, CAS_N_COURSES } CasCourse;

typedef struct {
  float x;
  float loss[CAS_N_PARTS];
  float score[CAS_N_PARTS];
} CasCurvePoint;

/* What a study keeps in memory of one run. Reference-counted and never changed. */
typedef struct {
  char *failure;                 /* why it has no result, or NULL */
  CasRun *result;                /* only its last frame and its scores; NULL after a failure */
  double metrics[CAS_N_METRICS]; /* NaN where there is none */
  GArray *curves[CAS_N_COURSES]; /* CasCurvePoint */
  CasClassCount *counts;         /* one a class, on the shown rows; or NULL */
} CasTrial;

/* A run that diverged counts as a failure. */
CasTrial *cas_trial_new(const CasRun *run);
CasTrial *cas_trial_new_failed(const char *failure);
CasTrial *cas_trial_ref(CasTrial *trial);
void cas_trial_unref(CasTrial *trial);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasTrial, cas_trial_unref)
