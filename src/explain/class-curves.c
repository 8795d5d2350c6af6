#include "explain/class-curves.h"

#include "core/error.h"
#include "core/memory.h"
#include "run/threshold.h"

#include <stdlib.h>

#define MAX_CUTS 1000

static int likeliest_first(const void *a, const void *b) {
  float first = ((const CasRankedRow *)a)->probability;
  float second = ((const CasRankedRow *)b)->probability;
  return (first < second) - (first > second);
}

/* Rows of equal probability pass a cut together. */
static GArray *find_cuts(const CasRankedRow *rows, int n_rows) {
  GArray *cuts = g_array_new(FALSE, FALSE, sizeof(CasCut));
  for (int row = 0, found = 0; row < n_rows; row++) {
    found += rows[row].is_positive;
    if (row + 1 == n_rows || rows[row + 1].probability != rows[row].probability)
      g_array_append_vals(cuts, &(CasCut){rows[row].probability, found, row + 1 - found}, 1);
  }
  return cuts;
}

static void integrate(CasClassCurve *curve, const GArray *cuts) {
  double area = 0;
  double precisions = 0;
  CasCut last = {0};
  for (guint i = 0; i < cuts->len; i++) {
    CasCut cut = g_array_index(cuts, CasCut, i);
    area += (cut.false_alarms - last.false_alarms) * ((double)cut.found + last.found) / 2;
    precisions += (double)(cut.found - last.found) * cut.found / (cut.found + cut.false_alarms);
    last = cut;
  }
  gboolean has_both = curve->positives > 0 && curve->negatives > 0;
  curve->roc_area = has_both ? area / curve->positives / curve->negatives : NAN;
  curve->average_precision = has_both ? precisions / curve->positives : NAN;
}

/* A cut that finds nothing new, and is followed by another such, lies on a straight stretch. */
static GArray *thin_cuts(const CasClassCurve *curve, const GArray *cuts) {
  GArray *kept = g_array_new(FALSE, FALSE, sizeof(CasCut));
  const CasCut *all = (const CasCut *)cuts->data;
  CasCut last = {0};
  for (guint i = 0; i < cuts->len; i++) {
    gboolean is_end = i == 0 || i + 1 == cuts->len;
    double moved = (double)(all[i].found - last.found) / MAX(curve->positives, 1) +
                   (double)(all[i].false_alarms - last.false_alarms) / MAX(curve->negatives, 1);
    if (is_end || (all[i - 1].found < all[i + 1].found &&
                   (cuts->len <= MAX_CUTS || moved >= 1.0 / MAX_CUTS))) {
      last = all[i];
      g_array_append_val(kept, last);
    }
  }
  return kept;
}

CasClassCurve cas_class_curve(CasRankedRow *rows, int n_rows) {
  CasClassCurve curve = {0};
  for (int row = 0; row < n_rows; row++) {
    double probability = rows[row].probability;
    CasCalibrationBin *bin =
        &curve.bins[MIN((int)(probability * CAS_CALIBRATION_BINS), CAS_CALIBRATION_BINS - 1)];
    bin->rows++;
    bin->positives += rows[row].is_positive;
    bin->total_probability += probability;
    curve.positives += rows[row].is_positive;
    curve.brier_score += pow(probability - rows[row].is_positive, 2) / n_rows;
  }
  curve.negatives = n_rows - curve.positives;
  qsort(rows, n_rows, sizeof *rows, likeliest_first);
  g_autoptr(GArray) cuts = find_cuts(rows, n_rows);
  integrate(&curve, cuts);
  curve.cuts = thin_cuts(&curve, cuts);
  return curve;
}

void cas_class_curve_clear(CasClassCurve *curve) {
  g_clear_pointer(&curve->cuts, g_array_unref);
}

/* The rows that have both an answer and an actual class. */
typedef struct {
  int n_rows, n_classes;
  float *probabilities; /* rows x classes */
  int *actual, *given;
} Judged;

static void clear_judged(Judged *judged) {
  g_free(judged->probabilities);
  g_free(judged->actual);
  g_free(judged->given);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Judged, clear_judged)

static Judged judge(const CasPrediction *prediction) {
  gsize n_classes = prediction->model->n_classes;
  Judged judged = {0, (int)n_classes, g_new0(float, n_classes * prediction->n_rows),
                   g_new0(int, prediction->n_rows), g_new0(int, prediction->n_rows)};
  for (int row = 0; row < prediction->n_rows; row++) {
    const float *outputs = cas_prediction_outputs(prediction, row);
    double actual = cas_prediction_actual(prediction, row, 0);
    if (!outputs || isnan(actual))
      continue;
    cas_model_probabilities(prediction->model, outputs,
                            judged.probabilities + judged.n_rows * n_classes);
    judged.actual[judged.n_rows] = (int)actual;
    judged.given[judged.n_rows++] = cas_prediction_class(prediction, row);
  }
  return judged;
}

static CasClassCurve curve_of(const Judged *judged, int class) {
  g_autofree CasRankedRow *ranked = g_new0(CasRankedRow, judged->n_rows + 1);
  CasCut given = {NAN, 0, 0};
  for (gsize row = 0; row < (gsize)judged->n_rows; row++) {
    ranked[row] = (CasRankedRow){judged->probabilities[row * judged->n_classes + class],
                                 judged->actual[row] == class};
    given.found += judged->given[row] == class && ranked[row].is_positive;
    given.false_alarms += judged->given[row] == class && !ranked[row].is_positive;
  }
  CasClassCurve curve = cas_class_curve(ranked, judged->n_rows);
  curve.class = class;
  curve.given = given;
  return curve;
}

static gboolean check(const CasExplainedRows *rows, GError **error) {
  const CasModel *model = rows->model;
  if (model->n_classes == 0)
    return cas_fail(error, CAS_ERROR_FIGURE,
                    _("This figure is for classes, and the model predicts a number."));
  if (!cas_prediction_has_actual(rows->prediction, 0))
    return cas_fail(error, CAS_ERROR_FIGURE, _("No row has “%s” to set the model against."),
                    cas_model_target(model, 0)->name);
  return cas_memory_require((double)rows->prediction->n_rows * model->n_classes * sizeof(float),
                            error);
}

static CasClassCurves *new_curves(CasExplainedRows *rows) {
  CasClassCurves *curves = g_atomic_rc_box_new(CasClassCurves);
  *curves = (CasClassCurves){cas_explained_rows_ref(rows),
                             g_array_new(FALSE, FALSE, sizeof(CasClassCurve)), .chosen = -1};
  g_array_set_clear_func(curves->curves, (GDestroyNotify)cas_class_curve_clear);
  return curves;
}

CasClassCurves *cas_class_curves_new(CasExplainedRows *rows, int class, GCancellable *cancellable,
                                     GError **error) {
  if (!check(rows, error))
    return NULL;
  g_auto(Judged) judged = judge(rows->prediction);
  if (judged.n_classes == 2 && class < 0)
    class = cas_run_positive_class(rows->run);
  g_autoptr(CasClassCurves) curves = new_curves(rows);
  for (int c = 0; c < judged.n_classes; c++) {
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
      return NULL;
    if (judged.n_classes == 2 && c != class)
      continue;
    g_auto(CasClassCurve) curve = curve_of(&judged, c);
    if (isnan(curve.roc_area))
      continue;
    curves->chosen = c == class ? (int)curves->curves->len : curves->chosen;
    curves->mean_roc_area += curve.roc_area;
    curves->mean_average_precision += curve.average_precision;
    g_array_ref(curve.cuts);
    g_array_append_val(curves->curves, curve);
  }
  if (curves->curves->len == 0 || (class >= 0 && curves->chosen < 0)) {
    cas_error_set(error, CAS_ERROR_FIGURE,
                  _("These curves need rows of the class and rows of another, and %s lack one."),
                  rows->description);
    return NULL;
  }
  curves->mean_roc_area /= curves->curves->len;
  curves->mean_average_precision /= curves->curves->len;
  return g_steal_pointer(&curves);
}

static void clear(gpointer data) {
  CasClassCurves *curves = data;
  cas_explained_rows_unref(curves->rows);
  g_array_unref(curves->curves);
}

void cas_class_curves_unref(CasClassCurves *curves) {
  g_atomic_rc_box_release_full(curves, clear);
}

char *cas_class_curves_describe(const CasClassCurves *curves) {
  const CasExplainedRows *rows = curves->rows;
  if (curves->chosen < 0) {
    double recall = 0;
    for (int i = 0; i < (int)curves->curves->len; i++)
      recall += 100.0 * cas_class_curve_at(curves, i)->given.found /
                cas_class_curve_at(curves, i)->positives / curves->curves->len;
    return g_strdup_printf(_("Among %s, the model finds %.1f%% of a class on average."),
                           rows->description, recall);
  }
  const CasClassCurve *curve = cas_class_curve_at(curves, curves->chosen);
  const char *name = rows->model->encoding->classes->pdata[curve->class];
  int n_given = curve->given.found + curve->given.false_alarms;
  if (n_given == 0)
    return g_strdup_printf(_("Among %s, the model never predicts “%s”."), rows->description, name);
  return g_strdup_printf(
      _("Among %s, the model finds %.1f%% of “%s”, and %.1f%% of its finds are right."),
      rows->description, 100.0 * curve->given.found / curve->positives, name,
      100.0 * curve->given.found / n_given);
}
