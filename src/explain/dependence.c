#include "explain/dependence.h"

#include "core/error.h"
#include "core/parallel.h"
#include "explain/balance.h"
#include "explain/outputs.h"
#include "explain/ranking.h"
#include "explain/wording.h"

/* Multiplications for one figure. */
#define BUDGET 1.2e10
#define MOST_ROWS 256
#define FEWEST_ROWS 16
#define MOST_CURVES 12
#define SMALL_CURVE_POINTS 24
#define CURVE_POINTS 60
#define DATE_FACTOR 3 /* seasons need more */
#define MAP_POINTS 24

typedef struct {
  CasDependence *dependence;
  const int *rows;
  const CasSweep *sweep;
  const CasSweep *other; /* or NULL */
  double *values;        /* rows x the other's points x the sweep's */
  GCancellable *cancellable;
} Work;

/* A job is one point, for all the rows. */
static void evaluate_point(int point, G_GNUC_UNUSED int member, gpointer data) {
  const Work *work = data;
  const CasBackground *background = work->dependence->background;
  if (g_cancellable_is_cancelled(work->cancellable))
    return;
  gsize n_rows = work->dependence->n_rows;
  gsize width = background->model->network->n_inputs;
  g_autofree float *inputs = g_new(float, n_rows *width);
  for (gsize r = 0; r < n_rows; r++) {
    float *row = inputs + r * width;
    memcpy(row, cas_background_inputs(background, work->rows[r]), width * sizeof(float));
    cas_sweep_set(work->sweep, point % work->sweep->count, background, work->rows[r], row);
    if (work->other)
      cas_sweep_set(work->other, point / work->sweep->count, background, work->rows[r], row);
  }
  double values[MOST_ROWS];
  cas_evaluate(background->model, inputs, (int)n_rows, work->dependence->output, values);
  gsize n_points = (gsize)work->sweep->count * (work->other ? work->other->count : 1);
  for (gsize r = 0; r < n_rows; r++)
    work->values[r * n_points + point] = values[r];
}

static CasDependence *new_dependence(const CasQuestion *question) {
  CasDependence *self = g_atomic_rc_box_new(CasDependence);
  *self = (CasDependence){cas_background_ref(question->background),
                          .output = question->output >= 0 ? question->output
                                                          : cas_usual_output(question->rows->run)};
  return self;
}

/* As many as the budget allows, in whole blocks of the forward pass. */
static int *choose_rows(CasDependence *self, int n_points) {
  double affordable = BUDGET / cas_evaluation_cost(self->background->model) / n_points;
  int count = (int)CLAMP(32 * round(affordable / 32), FEWEST_ROWS, MOST_ROWS);
  self->n_rows = MIN(count, self->background->n_rows);
  return cas_balanced_sample(self->background, self->n_rows);
}

static double *average(const double *values, gsize n_rows, gsize n_points) {
  double *mean = g_new0(double, n_points);
  for (gsize i = 0; i < n_rows * n_points; i++)
    mean[i % n_points] += values[i] / (double)n_rows;
  return mean;
}

/* Returns how far the mean moves, its extremes aside. */
static double summarise(CasResponseCurve *curve, int n_rows) {
  gsize n_points = curve->sweep.count;
  curve->mean = average(curve->lines, n_rows, n_points);
  curve->low = g_new0(double, n_points);
  curve->high = g_new0(double, n_points);
  for (gsize p = 0; p < n_points; p++) {
    double values[MOST_ROWS];
    for (int r = 0; r < n_rows; r++)
      values[r] = curve->lines[r * n_points + p];
    int count = cas_sort_numbers(values, n_rows);
    curve->low[p] = cas_sorted_quantile(values, count, 0.5 - CAS_BAND_PERCENT / 200.0);
    curve->high[p] = cas_sorted_quantile(values, count, 0.5 + CAS_BAND_PERCENT / 200.0);
  }
  g_autofree double *sorted = g_memdup2(curve->mean, n_points * sizeof(double));
  int count = cas_sort_numbers(sorted, (int)n_points);
  return cas_sorted_quantile(sorted, count, 0.9) - cas_sorted_quantile(sorted, count, 0.1);
}

static int count_points(const CasModel *model, int input, gboolean is_alone) {
  int count = is_alone ? CURVE_POINTS : SMALL_CURVE_POINTS;
  return cas_model_input(model, input)->notation.form == CAS_FORM_DATE ? DATE_FACTOR * count
                                                                       : count;
}

CasDependence *cas_response_curves_new(const CasQuestion *question, GCancellable *cancellable,
                                       GError **error) {
  const CasBackground *background = question->background;
  g_autoptr(CasDependence) self = new_dependence(question);
  int count = question->column >= 0 ? 1 : MIN((int)background->model->inputs->len, MOST_CURVES);
  CasResponseCurve curves[MOST_CURVES] = {0};
  int n_points = 0;
  for (int c = 0; c < count; c++) {
    int input = question->column >= 0 ? question->column : background->ranked[c];
    curves[c].sweep =
        cas_sweep_of(background, input, count_points(background->model, input, count == 1), FALSE);
    n_points += curves[c].sweep.count;
  }
  g_autofree int *rows = choose_rows(self, n_points);
  g_autoptr(CasTeam) team = cas_team_new(0);
  double swings[MOST_CURVES] = {0};
  for (int c = 0; c < count; c++) {
    curves[c].lines = g_new0(double, (gsize)self->n_rows *curves[c].sweep.count);
    cas_team_run(team, curves[c].sweep.count, evaluate_point,
                 &(Work){self, rows, &curves[c].sweep, NULL, curves[c].lines, cancellable});
    swings[c] = summarise(&curves[c], self->n_rows);
  }
  g_autofree int *order = cas_rank_descending(swings, count);
  self->curves = g_new0(CasResponseCurve, count);
  for (; self->n_curves < count; self->n_curves++)
    self->curves[self->n_curves] = curves[order[self->n_curves]];
  return g_cancellable_set_error_if_cancelled(cancellable, error) ? NULL : g_steal_pointer(&self);
}

CasDependence *cas_pair_map_new(const CasQuestion *question, GCancellable *cancellable,
                                GError **error) {
  const CasBackground *background = question->background;
  if (background->model->inputs->len < 2 ||
      (question->column >= 0 && question->column == question->other_column)) {
    cas_error_set(error, CAS_ERROR_FIGURE, _("A map needs two different inputs."));
    return NULL;
  }
  g_autoptr(CasDependence) self = new_dependence(question);
  int inputs[2] = {question->column, question->other_column};
  for (int side = 0; side < 2; side++) {
    if (inputs[side] < 0)
      inputs[side] = background->ranked[background->ranked[0] == inputs[1 - side]];
    self->pair[side] = cas_sweep_of(background, inputs[side], MAP_POINTS, TRUE);
  }
  int n_points = self->pair[0].count * self->pair[1].count;
  g_autofree int *rows = choose_rows(self, n_points);
  g_autofree double *values = g_new0(double, (gsize)self->n_rows *n_points);
  g_autoptr(CasTeam) team = cas_team_new(0);
  cas_team_run(team, n_points, evaluate_point,
               &(Work){self, rows, &self->pair[0], &self->pair[1], values, cancellable});
  self->map = average(values, self->n_rows, n_points);
  return g_cancellable_set_error_if_cancelled(cancellable, error) ? NULL : g_steal_pointer(&self);
}

static void clear(gpointer data) {
  CasDependence *self = data;
  cas_background_unref(self->background);
  for (int c = 0; c < self->n_curves; c++) {
    g_free(self->curves[c].sweep.values);
    g_free(self->curves[c].lines);
    g_free(self->curves[c].mean);
    g_free(self->curves[c].low);
    g_free(self->curves[c].high);
  }
  g_free(self->curves);
  g_free(self->pair[0].values);
  g_free(self->pair[1].values);
  g_free(self->map);
}

void cas_dependence_unref(CasDependence *dependence) {
  g_atomic_rc_box_release_full(dependence, clear);
}

static char *describe_setting(const CasModel *model, const CasSweep *sweep, int point) {
  const CasField *field = cas_model_input(model, sweep->input);
  double value = sweep->values[point];
  double range = sweep->values[sweep->count - 1] - sweep->values[0];
  double step = field->notation.form == CAS_FORM_DATE ? (sweep->cycle > 0 ? 1 : 1.0 / 1440)
                                                      : pow(10, floor(log10(range)) - 2);
  g_autofree char *text = cas_input_text(
      model, sweep->input, !field->categories && step > 0 ? round(value / step) * step : value);
  return g_strdup_printf("%s = %s", field->name, text);
}

static char *describe_point(const CasDependence *self, int point) {
  const CasModel *model = self->background->model;
  if (!self->map)
    return describe_setting(model, &self->curves[0].sweep, point);
  g_autofree char *first = describe_setting(model, &self->pair[0], point % self->pair[0].count);
  g_autofree char *second = describe_setting(model, &self->pair[1], point / self->pair[0].count);
  return g_strdup_printf(_("%s and %s"), first, second);
}

char *cas_dependence_describe(const CasDependence *dependence) {
  const CasModel *model = dependence->background->model;
  const double *mean = dependence->map ? dependence->map : dependence->curves[0].mean;
  int count = dependence->map ? dependence->pair[0].count * dependence->pair[1].count
                              : dependence->curves[0].sweep.count;
  g_autofree int *order = cas_rank_descending(mean, count);
  g_autofree char *name = cas_model_output_name(model, dependence->output);
  g_autofree char *low = cas_output_text(model, dependence->output, mean[order[count - 1]]);
  g_autofree char *high = cas_output_text(model, dependence->output, mean[order[0]]);
  g_autofree char *low_at = describe_point(dependence, order[count - 1]);
  g_autofree char *high_at = describe_point(dependence, order[0]);
  return g_strdup_printf(
      model->n_classes > 0
          ? _("All else being equal, the probability of “%s” goes from %s at %s to %s at %s.")
          : _("All else being equal, the predicted “%s” goes from %s at %s to %s at %s."),
      name, low, low_at, high, high_at);
}
