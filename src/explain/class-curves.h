#pragma once

/* How well a class's probability tells its rows from all others, and how far it can be believed. */

#include "explain/explained-rows.h"

#define CAS_CALIBRATION_BINS 10

/* The rows whose probability is at least this. */
typedef struct {
  float probability;
  int found;        /* of the class */
  int false_alarms; /* of another */
} CasCut;

/* The rows whose probability lies in one tenth of the scale. */
typedef struct {
  int rows, positives;
  double total_probability;
} CasCalibrationBin;

typedef struct {
  int class;
  int positives, negatives;
  /* As scikit-learn defines them; NaN unless there are rows of both kinds. */
  double roc_area, average_precision;
  double brier_score;
  GArray *cuts; /* CasCut: the curves' corners by falling probability, thinned if they are many */
  CasCut given; /* the rows that the model gives the class; it has no probability */
  CasCalibrationBin bins[CAS_CALIBRATION_BINS];
} CasClassCurve;

typedef struct {
  float probability;
  gboolean is_positive;
} CasRankedRow;

/* Sorts the rows. It leaves `class` and `given` at zero. */
CasClassCurve cas_class_curve(CasRankedRow *rows, int n_rows);
void cas_class_curve_clear(CasClassCurve *curve);

/* Reference-counted and never changed. */
typedef struct {
  CasExplainedRows *rows;
  GArray *curves; /* CasClassCurve: of two classes one, and of more all that these rows can judge */
  int chosen;     /* the index of the one that was asked for, or -1 */
  double mean_roc_area, mean_average_precision;
} CasClassCurves;

/* `class` may be -1: of two, that is the one that the run looks for. */
CasClassCurves *cas_class_curves_new(CasExplainedRows *rows, int class, GCancellable *cancellable,
                                     GError **error);
void cas_class_curves_unref(CasClassCurves *curves);

static inline const CasClassCurve *cas_class_curve_at(const CasClassCurves *curves, int index) {
  return &g_array_index(curves->curves, CasClassCurve, index);
}

/* The recall and precision of the model's own answers, in a sentence. */
char *cas_class_curves_describe(const CasClassCurves *curves);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasClassCurve, cas_class_curve_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasClassCurves, cas_class_curves_unref)
