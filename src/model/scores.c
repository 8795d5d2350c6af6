#include "model/scores.h"

#include "core/error.h"

#include <math.h>

#define SURVEYED_ROWS 200
#define MIN_SURVEYED_ROWS 3
#define MAX_SUSPECTS 3

static void score_classes(const CasPrediction *prediction, CasScores *scores) {
  int n_classes = prediction->model->n_classes;
  g_autofree int *present = g_new0(int, n_classes);
  g_autofree int *found = g_new0(int, n_classes);
  for (int row = 0; row < prediction->n_rows; row++) {
    double actual = cas_prediction_actual(prediction, row, 0);
    scores->n_rows += !isnan(actual);
    scores->n_unknown += actual < 0;
    if (actual >= 0) {
      present[(int)actual]++;
      found[(int)actual] += cas_prediction_class(prediction, row) == actual;
    }
  }
  int right = 0;
  int n_present = 0;
  double shares = 0;
  for (int c = 0; c < n_classes; c++) {
    right += found[c];
    n_present += present[c] > 0;
    shares += present[c] > 0 ? (double)found[c] / present[c] : 0;
  }
  if (scores->n_rows == 0)
    return;
  scores->error_percent = 100.0 * (scores->n_rows - right) / scores->n_rows;
  scores->balanced_accuracy_percent = 100 * shares / MAX(n_present, 1);
}

static void score_values(const CasPrediction *prediction, int target, CasScores *scores) {
  double squares = 0;
  double distances = 0;
  double mean = 0;
  double spread = 0;
  for (int row = 0; row < prediction->n_rows; row++) {
    double actual = cas_prediction_actual(prediction, row, target);
    if (isnan(actual))
      continue;
    double miss = cas_prediction_value(prediction, row, target) - actual;
    double change = actual - mean;
    squares += miss * miss;
    distances += fabs(miss);
    mean += change / ++scores->n_rows;
    spread += change * (actual - mean);
  }
  if (scores->n_rows == 0)
    return;
  scores->rmse = sqrt(squares / scores->n_rows);
  scores->mae = distances / scores->n_rows;
  scores->r2 = spread > 0 ? 1 - squares / spread : NAN;
}

CasScores cas_prediction_scores(const CasPrediction *prediction, int target) {
  CasScores scores = {0, 0, NAN, NAN, NAN, NAN, NAN};
  if (prediction->model->n_classes > 0)
    score_classes(prediction, &scores);
  else
    score_values(prediction, target, &scores);
  return scores;
}

static char *describe(const CasModel *model, int target, const CasScores *scores) {
  GString *text = g_string_new(NULL);
  g_string_printf(
      text, g_dngettext(GETTEXT_PACKAGE, "“%s” in %d row: ", "“%s” in %d rows: ", scores->n_rows),
      cas_model_target(model, target)->name, scores->n_rows);
  if (model->n_classes > 0)
    g_string_append_printf(text, _("%.2f%% error, %.2f%% balanced accuracy"), scores->error_percent,
                           scores->balanced_accuracy_percent);
  else
    g_string_append_printf(text, _("RMSE %.4g, mean absolute error %.4g"), scores->rmse,
                           scores->mae);
  if (!isnan(scores->r2))
    g_string_append_printf(text, _(", R² %.3f"), scores->r2);
  if (scores->n_unknown > 0)
    g_string_append_printf(text, _(" (wrong because the model lacks their class: %d)"),
                           scores->n_unknown);
  return g_string_free(text, FALSE);
}

GPtrArray *cas_prediction_describe_scores(const CasPrediction *prediction) {
  const CasModel *model = prediction->model;
  GPtrArray *sentences = g_ptr_array_new_with_free_func(g_free);
  for (int target = 0; target < (int)model->targets->len; target++) {
    CasScores scores = cas_prediction_scores(prediction, target);
    if (scores.n_rows > 0)
      g_ptr_array_add(sentences, describe(model, target, &scores));
  }
  if (sentences->len == 0)
    g_ptr_array_add(sentences,
                    g_strdup_printf(_("No row has “%s”, so the predictions are not scored."),
                                    cas_model_target(model, 0)->name));
  return sentences;
}

/* Such as 77.054, written for 77054, or metres where the model learnt feet. */
static void point_at_misread_inputs(const CasPrediction *prediction, GPtrArray *remarks) {
  const CasModel *model = prediction->model;
  int n_rows = MIN(prediction->n_rows, SURVEYED_ROWS);
  guint limit = n_rows < MIN_SURVEYED_ROWS ? 0 : remarks->len + MAX_SUSPECTS;
  for (int f = 0; f < (int)model->inputs->len && remarks->len < limit; f++) {
    int outside = 0;
    for (int i = 0; i < n_rows; i++) {
      CasFlag flag = cas_cases_flag(prediction->cases, f, i * (prediction->n_rows / n_rows));
      outside += flag == CAS_FLAG_OUT_OF_RANGE || flag == CAS_FLAG_EXTREME;
    }
    if (2 * outside > n_rows)
      g_ptr_array_add(remarks, g_strdup_printf(_("“%s” is out of range in most rows. Check its "
                                                 "units and its decimal mark."),
                                               cas_model_input(model, f)->name));
  }
}

GPtrArray *cas_prediction_remarks(const CasPrediction *prediction) {
  const char *const formats[CAS_N_FLAGS] = {
      [CAS_FLAG_MISSING] = _("A missing input: %d of %d rows."),
      [CAS_FLAG_NOT_A_NUMBER] = _("A word in place of a number, taken as missing: %d of %d rows."),
      [CAS_FLAG_UNSEEN] = _("A category not seen in training, taken as missing: %d of %d rows."),
      [CAS_FLAG_OUT_OF_RANGE] = _("A value outside the training range: %d of %d rows."),
      [CAS_FLAG_EXTREME] =
          _("A value far outside the training range, taken as missing: %d of %d rows."),
  };
  const GPtrArray *read = prediction->cases->table->remarks;
  GPtrArray *remarks = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < read->len; i++)
    g_ptr_array_add(remarks, g_strdup(read->pdata[i]));
  if (prediction->model->encoding->columns->len == 0)
    g_ptr_array_add(remarks, g_strdup(_("This run does not record its training ranges, so values "
                                        "outside them are not flagged.")));
  for (int flag = CAS_FLAG_NONE + 1; flag < CAS_N_FLAGS; flag++)
    if (prediction->flag_rows[flag] > 0)
      g_ptr_array_add(
          remarks, g_strdup_printf(formats[flag], prediction->flag_rows[flag], prediction->n_rows));
  point_at_misread_inputs(prediction, remarks);
  return remarks;
}
