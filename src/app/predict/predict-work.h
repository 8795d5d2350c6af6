#pragma once

/* What the Predict page does on a thread, as the `work` and `data` of a CasBackgroundJob. */

#include "app/session/data-choices.h"
#include "model/export.h"
#include "model/prediction.h"
#include "run/run.h"

/* It owns all that it points to but the format. */
typedef struct {
  GCancellable *wanted; /* cancelled once the result is of no use; may be NULL */
  CasModel *model;
  CasDataChoices *choices;
  CasSourceKind kind;
  GStrv sheets;
  CasPrediction *prediction;
  GPtrArray *scores; /* sentences */
  double level;      /* of the intervals; 0 for none */
  const CasModelFormat *format;
  gboolean with_data;
  CasRun *run;
  char *path;
  int progress; /* of reading, in thousandths */
} CasPredictWork;

CasPredictWork *cas_predict_work_new(CasPredictWork contents);
void cas_predict_work_free(gpointer work);

/* From the model and the choices to the kind, the sheets, the prediction and its scores. */
gboolean cas_predict_work_apply(gpointer work, GError **error);

/* From the prediction and the level to sentences on the intervals, as `scores`. */
gboolean cas_predict_work_cover(gpointer work, GError **error);

/* Writes what it has: the run without its rows, the model in the format, or the prediction as CSV.
 */
gboolean cas_predict_work_write(gpointer work, GError **error);
