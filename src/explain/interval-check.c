#include "explain/interval-check.h"

#include "core/error.h"
#include "explain/wording.h"

#define FIRST_LEVEL 50
#define LAST_LEVEL 99

/* One target's column of a matrix of the prediction's. */
typedef struct {
  const float *values;
  gsize stride;
} Key;

static float key_at(const Key *key, int row) {
  return key->values[row * key->stride];
}

static int compare_rows(gconstpointer a, gconstpointer b, gpointer key) {
  float first = key_at(key, *(const int *)a);
  float second = key_at(key, *(const int *)b);
  return (first > second) - (first < second);
}

static Key key_of(const CasIntervalCheck *check, const float *matrix) {
  return (Key){matrix + check->target, check->rows->model->network->n_outputs};
}

/* A row is held from the first level whose reach is as long as its score. */
static void trace(const CasIntervalCheck *check, const int *rows, int n_rows, GArray *curve) {
  const CasPrediction *prediction = check->rows->prediction;
  const CasFeature *output = cas_encoding_output(prediction->model->encoding, check->target);
  Key outputs = key_of(check, prediction->outputs);
  Key sizes = key_of(check, prediction->error_sizes);
  double reaches[LAST_LEVEL + 1] = {0};
  int held[LAST_LEVEL + 1] = {0};
  for (int level = FIRST_LEVEL; level <= LAST_LEVEL; level++)
    reaches[level] = cas_intervals_reach(prediction->model->intervals, check->target, level);
  for (int i = 0; i < n_rows; i++) {
    double actual = cas_prediction_actual(prediction, rows[i], check->target);
    double error = fabs((actual - output->offset) * output->factor - key_at(&outputs, rows[i]));
    for (int level = FIRST_LEVEL; level <= LAST_LEVEL; level++)
      held[level] += error <= reaches[level] * key_at(&sizes, rows[i]);
  }
  for (int level = FIRST_LEVEL; n_rows > 0 && level <= LAST_LEVEL; level++)
    if (!isnan(reaches[level]))
      g_array_append_vals(curve, (double[]){level, 100.0 * held[level] / n_rows}, 1);
}

static void trace_all(const CasIntervalCheck *check) {
  const CasPrediction *prediction = check->rows->prediction;
  g_autoptr(GArray) judged = g_array_new(FALSE, FALSE, sizeof(int));
  for (guint i = 0; i < check->order->len; i++)
    if (!isnan(
            cas_prediction_actual(prediction, g_array_index(check->order, int, i), check->target)))
      g_array_append_val(judged, g_array_index(check->order, int, i));
  Key sizes = key_of(check, prediction->error_sizes);
  g_array_sort_with_data(judged, compare_rows, &sizes);
  const int *rows = (const int *)judged->data;
  int count = (int)judged->len;
  trace(check, rows, count, check->curves[CAS_ALL_WIDTHS]);
  if (count < 2 || key_at(&sizes, rows[0]) == key_at(&sizes, rows[count - 1]))
    return;
  trace(check, rows, count / 2, check->curves[CAS_NARROWER_HALF]);
  trace(check, rows + count / 2, count - count / 2, check->curves[CAS_WIDER_HALF]);
}

CasIntervalCheck *cas_interval_check_new(CasExplainedRows *rows, int target, double level,
                                         GError **error) {
  if (!cas_model_check_level(rows->model, level, error))
    return NULL;
  const CasPrediction *prediction = rows->prediction;
  CasIntervalCheck *check = g_atomic_rc_box_new(CasIntervalCheck);
  *check = (CasIntervalCheck){cas_explained_rows_ref(rows), target, level,
                              cas_prediction_coverage(prediction, target, level),
                              .order = g_array_new(FALSE, FALSE, sizeof(int))};
  for (int row = 0; row < prediction->n_rows; row++)
    if (isfinite(cas_prediction_interval(prediction, row, target, level).low))
      g_array_append_val(check->order, row);
  Key outputs = key_of(check, prediction->outputs);
  g_array_sort_with_data(check->order, compare_rows, &outputs);
  for (int widths = 0; widths < CAS_N_WIDTHS; widths++)
    check->curves[widths] = g_array_new(FALSE, FALSE, 2 * sizeof(double));
  trace_all(check);
  return check;
}

static void clear(gpointer data) {
  CasIntervalCheck *check = data;
  cas_explained_rows_unref(check->rows);
  g_array_unref(check->order);
  for (int widths = 0; widths < CAS_N_WIDTHS; widths++)
    g_array_unref(check->curves[widths]);
}

void cas_interval_check_unref(CasIntervalCheck *check) {
  g_atomic_rc_box_release_full(check, clear);
}

char *cas_interval_check_describe(const CasIntervalCheck *check) {
  const CasExplainedRows *rows = check->rows;
  const char *target = cas_model_target(rows->model, check->target)->name;
  if (check->coverage.n_rows == 0)
    return g_strdup_printf(_("No row has “%s” to set the model against."), target);
  g_autofree char *margin =
      cas_difference_text(rows->model, check->target, check->coverage.mean_width / 2);
  return g_strdup_printf(
      _("Among %s, %.1f%% have “%s” within their %g%% interval, which is ±%s on average."),
      rows->description, check->coverage.percent, target, check->level, margin);
}
