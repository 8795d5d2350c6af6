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
  float loss[CAS_N_PARTS]; /* in its trial's `measure` */
  float score[CAS_N_PARTS];
} CasCurvePoint;

typedef enum {
  CAS_MEASURE_CROSS_ENTROPY,
  CAS_MEASURE_SQUARED,       /* the mean squared error of the classes' outputs */
  CAS_MEASURE_ERROR,         /* wrong classes in percent */
  CAS_MEASURE_RMSE,          /* in the target's own units */
  CAS_MEASURE_RELATIVE_RMSE, /* of several targets, as a share of their standard deviation */
} CasLossMeasure;

/* What a study keeps in memory of one run. Reference-counted and never changed. */
typedef struct {
  char *failure; /* why it has no result, or NULL */
  /* Only its last frame, its encoder and its scores. NULL after a failure. Results from another
   * tool, and in a sweep all but the winner's, have neither this nor any points on their curves. */
  CasRun *result;
  double metrics[CAS_N_METRICS]; /* NaN where there is none */
  GArray *curves[CAS_N_COURSES]; /* CasCurvePoint */
  CasClassCount *counts;         /* one a class, on the shown rows; or NULL */
  CasEncoding *classes;          /* with `counts`: it has their names */
  CasScore score;                /* on the shown rows */
  GArray *stretches;             /* as in CasRun */
  double validation_loss;        /* as in CasRun */
  CasLossMeasure measure;
  gboolean has_lost_rows; /* its run's kept rows were left out of `result` */
} CasTrial;

/* A run that diverged counts as a failure. */
CasTrial *cas_trial_new(const CasRun *run);
/* Only its figures, in a few hundred bytes. */
CasTrial *cas_trial_new_brief(const CasRun *run);
CasTrial *cas_trial_new_failed(const char *failure);
CasTrial *cas_trial_ref(CasTrial *trial);
void cas_trial_unref(CasTrial *trial);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasTrial, cas_trial_unref)
