#include "figures/given-rows.h"

#include "core/error.h"

/* As the networks' outputs should be. FALSE for a gap, or a class that the model does not know. */
static gboolean encode_targets(const CasPrediction *rows, int row, float *targets) {
  const CasEncoding *encoding = rows->model->encoding;
  int n_outputs = (int)encoding->outputs->len;
  gboolean classifies = encoding->task == CAS_TASK_CLASSIFICATION;
  for (int o = 0; o < n_outputs; o++) {
    double actual = cas_prediction_actual(rows, row, classifies ? 0 : o);
    if (isnan(actual) || (classifies && actual < 0))
      return FALSE;
    targets[o] = classifies ? (float)(actual == (n_outputs == 1 ? 1 : o))
                            : cas_feature_encode(cas_encoding_output(encoding, o), actual);
  }
  return TRUE;
}

/* As CasSetup's `scatter`. */
static GArray *sample(const CasPrediction *rows) {
  const CasEncoding *encoding = rows->model->encoding;
  int width = (int)(encoding->inputs->len + encoding->outputs->len);
  int count = MIN(CLAMP(CAS_KEPT_CELLS / width, CAS_LEAST_KEPT_ROWS, CAS_KEPT_ROWS), rows->n_rows);
  GArray *scatter = g_array_new(FALSE, FALSE, sizeof(float));
  g_autofree float *encoded = g_new(float, width);
  for (gint64 i = 0; i < count; i++) {
    int row = (int)(i * rows->n_rows / count);
    cas_cases_encode(rows->cases, row, encoded);
    if (encode_targets(rows, row, encoded + encoding->inputs->len))
      g_array_append_vals(scatter, encoded, width);
  }
  return scatter;
}

CasRun *cas_run_with_given_rows(const CasRun *run, const CasPrediction *rows, GError **error) {
  g_autoptr(GArray) scatter = sample(rows);
  if (scatter->len == 0) {
    cas_error_set(error, CAS_ERROR_DATA, _("The rows need the target’s column, to show errors."));
    return NULL;
  }
  CasSetup *setup = cas_setup_copy(run->setup);
  g_clear_pointer(&setup->kept[CAS_TRAIN], cas_kept_rows_unref);
  g_array_unref(setup->scatter);
  setup->scatter = g_steal_pointer(&scatter);
  setup->n_rows[CAS_TRAIN] = 0;
  CasRun *copy = cas_run_copy(run);
  cas_setup_unref(copy->setup);
  copy->setup = setup;
  return copy;
}
