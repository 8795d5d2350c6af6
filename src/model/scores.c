#include "model/scores.h"

#include "core/error.h"
#include "model/case-groups.h"
#include "network/answers.h"

#include <math.h>

#define SURVEYED_ROWS 200
#define MIN_SURVEYED_ROWS 3
#define MAX_SUSPECTS 3

/* Each row's loss, NaN without an actual value, and the sum of the baseline's. */
typedef struct {
  double *losses;
  double baseline;
  CasClassCount *counts;
} Tally;

static double baseline_answer(const CasModel *model, int target) {
  return model->baseline ? g_array_index(model->baseline, double, target) : NAN;
}

/* Whether the rows are a puzzle's with a rule of its own, and the model has the puzzle's classes.
 */
static gboolean has_rule(const CasPrediction *prediction) {
  const CasTable *table = prediction->cases->table;
  const CasModel *model = prediction->model;
  const CasColumn *last = cas_table_column(table, (int)table->columns->len - 1);
  gboolean fits = table->answers && prediction->cases->columns[model->inputs->len] == last &&
                  last->missing == 0 && model->network->n_outputs == model->n_classes &&
                  model->n_classes <= 32;
  for (int row = 0; fits && row < prediction->n_rows; row++)
    fits =
        (g_array_index(table->answers, guint32, row) >> (int)cas_column_value(last, row) & 1) != 0;
  return fits;
}

static void score_classes(const CasPrediction *prediction, Tally *tally, CasScores *scores) {
  double answer = baseline_answer(prediction->model, 0);
  const CasTable *table = prediction->cases->table;
  const guint32 *rule = has_rule(prediction) ? (const guint32 *)table->answers->data : NULL;
  int wrong = 0;
  for (int row = 0; row < prediction->n_rows; row++) {
    double actual = cas_prediction_actual(prediction, row, 0);
    int given = cas_prediction_class(prediction, row);
    if (rule && given >= 0)
      given =
          cas_answered_class(cas_prediction_outputs(prediction, row), prediction->model->n_classes,
                             (int)actual, rule[row], table->needs_clear_answers);
    gboolean is_right = given >= 0 && given == actual;
    tally->losses[row] = isnan(actual) ? NAN : (double)!is_right;
    if (isnan(actual))
      continue;
    scores->n_rows++;
    scores->n_unknown += actual < 0;
    wrong += !is_right;
    tally->baseline +=
        isnan(answer) ? NAN : (double)(rule ? rule[row] != 1U << (int)answer : actual != answer);
    if (given >= 0)
      tally->counts[given].predicted++;
    if (actual >= 0) {
      tally->counts[(int)actual].actual++;
      tally->counts[(int)actual].right += is_right;
    }
  }
  if (scores->n_rows == 0)
    return;
  scores->score.error = scores->error_percent = 100.0 * wrong / scores->n_rows;
  scores->score.baseline = 100 * tally->baseline / scores->n_rows;
  scores->score.balanced_accuracy = scores->balanced_accuracy_percent =
      cas_balanced_accuracy(tally->counts, prediction->model->n_classes);
}

static void score_values(const CasPrediction *prediction, int target, Tally *tally,
                         CasScores *scores) {
  double answer = baseline_answer(prediction->model, target);
  double squares = 0;
  double distances = 0;
  double mean = 0;
  double spread = 0;
  for (int row = 0; row < prediction->n_rows; row++) {
    double actual = cas_prediction_actual(prediction, row, target);
    double miss = cas_prediction_value(prediction, row, target) - actual;
    tally->losses[row] = miss * miss;
    if (isnan(actual))
      continue;
    double change = actual - mean;
    squares += miss * miss;
    distances += fabs(miss);
    tally->baseline += (answer - actual) * (answer - actual);
    mean += change / ++scores->n_rows;
    spread += change * (actual - mean);
  }
  if (scores->n_rows == 0)
    return;
  scores->score.error = scores->rmse = sqrt(squares / scores->n_rows);
  scores->score.baseline = sqrt(tally->baseline / scores->n_rows);
  scores->mae = distances / scores->n_rows;
  scores->r2 = spread > 0 ? 1 - squares / spread : NAN;
}

/* `groups` are as from cas_cases_groups(); `counts` gets one for each class. */
static CasScores score(const CasPrediction *prediction, int target, const int *groups,
                       CasClassCount *counts) {
  CasScores scores = {0, 0, NAN, NAN, NAN, NAN, NAN, CAS_NO_SCORE};
  g_autofree double *losses = g_new0(double, prediction->n_rows + 1);
  Tally tally = {losses, 0, counts};
  if (prediction->model->n_classes > 0)
    score_classes(prediction, &tally, &scores);
  else
    score_values(prediction, target, &tally, &scores);
  scores.score.effective_rows =
      cas_effective_rows(prediction->model->encoding->task, losses, groups, prediction->n_rows);
  return scores;
}

CasScores cas_prediction_scores(const CasPrediction *prediction, int target) {
  g_autofree int *groups =
      cas_prediction_has_actual(prediction, target) ? cas_cases_groups(prediction->cases) : NULL;
  g_autofree CasClassCount *counts = g_new0(CasClassCount, prediction->model->n_classes + 1);
  return score(prediction, target, groups, counts);
}

CasCoverage cas_prediction_coverage(const CasPrediction *prediction, int target, double level) {
  int n_rows = 0;
  int n_intervals = 0;
  double within = 0;
  double widths = 0;
  for (int row = 0; prediction->error_sizes && row < prediction->n_rows; row++) {
    double actual = cas_prediction_actual(prediction, row, target);
    if (isnan(actual))
      continue;
    CasInterval interval = cas_prediction_interval(prediction, row, target, level);
    n_rows++;
    within += actual >= interval.low && actual <= interval.high;
    n_intervals += !isnan(interval.low);
    widths += isnan(interval.low) ? 0 : interval.high - interval.low;
  }
  return n_intervals > 0 ? (CasCoverage){n_rows, 100 * within / n_rows, widths / n_intervals}
                         : (CasCoverage){0, NAN, NAN};
}

char *cas_prediction_describe_coverage(const CasPrediction *prediction, int target, double level) {
  CasCoverage coverage = cas_prediction_coverage(prediction, target, level);
  if (coverage.n_rows == 0)
    return NULL;
  g_autofree char *width = cas_format_error(CAS_TASK_REGRESSION, coverage.mean_width);
  return g_strdup_printf(
      g_dngettext(GETTEXT_PACKAGE, "%g%% intervals of “%s” hold %.1f%% of %d row; mean width %s",
                  "%g%% intervals of “%s” hold %.1f%% of %d rows; mean width %s", coverage.n_rows),
      level, cas_model_target(prediction->model, target)->name, coverage.percent, coverage.n_rows,
      width);
}

static char *describe(const CasModel *model, int target, const CasScores *scores) {
  GString *text = g_string_new(NULL);
  g_autofree char *error = cas_format_error(model->encoding->task, scores->score.error);
  g_autofree char *mae = cas_format_error(CAS_TASK_REGRESSION, scores->mae);
  g_string_printf(
      text,
      model->encoding->sequences == CAS_SEQUENCES_WHOLE
          ? g_dngettext(GETTEXT_PACKAGE,
                        "“%s” in %d sequence: ", "“%s” in %d sequences: ", scores->n_rows)
          : g_dngettext(GETTEXT_PACKAGE, "“%s” in %d row: ", "“%s” in %d rows: ", scores->n_rows),
      cas_model_target(model, target)->name, scores->n_rows);
  if (model->n_classes > 0)
    g_string_append_printf(text, _("%s error"), error);
  else
    g_string_append_printf(text, _("RMSE %s, mean absolute error %s"), error, mae);
  if (!isnan(scores->balanced_accuracy_percent))
    g_string_append_printf(text, _(", %.2f%% balanced accuracy"),
                           scores->balanced_accuracy_percent);
  if (!isnan(scores->r2))
    g_string_append_printf(text, _(", R² %.3f"), scores->r2);
  if (scores->n_unknown > 0)
    g_string_append_printf(text, _(" (wrong because the model lacks their class: %d)"),
                           scores->n_unknown);
  g_autofree char *context = cas_score_describe(&scores->score, model->encoding, model->baseline);
  if (context)
    g_string_append_printf(text, model->n_classes > 0 ? _("\nError: %s") : _("\nRMSE: %s"),
                           context);
  return g_string_free(text, FALSE);
}

static void add_warnings(const CasModel *model, const CasScores *scores,
                         const CasClassCount *counts, GPtrArray *sentences) {
  g_autoptr(GArray) unpredicted = cas_unpredicted_classes(counts, model->n_classes);
  char *warnings[] = {
      g_strdup(model->threshold > 0
                   ? cas_threshold_doubt(&scores->score)
                   : cas_score_doubt(&scores->score, model->encoding->task, scores->r2)),
      cas_describe_unpredicted(model->encoding, unpredicted),
      cas_describe_unscored(model->encoding, counts)};
  for (gsize i = 0; i < G_N_ELEMENTS(warnings); i++)
    if (warnings[i])
      g_ptr_array_add(sentences, warnings[i]);
}

GPtrArray *cas_prediction_describe_scores(const CasPrediction *prediction) {
  const CasModel *model = prediction->model;
  GPtrArray *sentences = g_ptr_array_new_with_free_func(g_free);
  g_autofree int *groups = NULL;
  for (int target = 0; target < (int)model->targets->len; target++) {
    if (!cas_prediction_has_actual(prediction, target))
      continue;
    if (sentences->len == 0)
      groups = cas_cases_groups(prediction->cases);
    g_autofree CasClassCount *counts = g_new0(CasClassCount, model->n_classes + 1);
    CasScores scores = score(prediction, target, groups, counts);
    g_ptr_array_add(sentences, describe(model, target, &scores));
    add_warnings(model, &scores, counts, sentences);
  }
  /* Nobody expects a new picture to come with its class. */
  if (sentences->len == 0 && model->encoding->pictures && prediction->cases->table->is_encoded)
    return sentences;
  if (sentences->len == 0)
    g_ptr_array_add(sentences,
                    g_strdup_printf(_("No row has “%s”, so the predictions are not scored."),
                                    cas_model_target(model, 0)->name));
  else if (g_str_equal(prediction->cases->table->name, model->name))
    g_ptr_array_add(sentences,
                    g_strdup_printf(_("The model learnt from data named “%s” too. Rows that "
                                      "trained or chose it flatter the score."),
                                    model->name));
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
