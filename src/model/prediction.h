#pragma once

#include "model/cases.h"
#include "network/score.h"

/* A model's answers for some rows. Reference-counted and never changed. */
typedef struct {
  CasCases *cases;
  const CasModel *model;
  int n_rows;
  float *outputs;             /* the network's: n_rows x n_outputs */
  float *error_sizes;         /* likewise, if the model has intervals; otherwise NULL */
  GArray *flagged;            /* int: the rows with a flagged input */
  int flag_rows[CAS_N_FLAGS]; /* how many rows have each flag */
} CasPrediction;

/* Takes the cases, and works on all processors. */
CasPrediction *cas_predict(CasCases *cases, GCancellable *cancellable, GError **error);
CasPrediction *cas_prediction_ref(CasPrediction *prediction);
void cas_prediction_unref(CasPrediction *prediction);

/* NULL where inputs of absurd size overflowed the network. */
const float *cas_prediction_outputs(const CasPrediction *prediction, int row);

/* -1 for such a row. */
int cas_prediction_class(const CasPrediction *prediction, int row);

/* A regression output in its own units; NaN for such a row. */
double cas_prediction_value(const CasPrediction *prediction, int row, int target);

/* The interval around it at a level in percent. NaN also where cas_model_check_level() fails. */
CasInterval cas_prediction_interval(const CasPrediction *prediction, int row, int target,
                                    double level);

/* What the file has for a target, to set against those two: NaN if nothing, and -1 for a class that
 * the model does not know. */
double cas_prediction_actual(const CasPrediction *prediction, int row, int target);

/* Whether any row has an actual value for the target. */
gboolean cas_prediction_has_actual(const CasPrediction *prediction, int target);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasPrediction, cas_prediction_unref)
