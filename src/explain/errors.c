#include "explain/errors.h"

#include "core/error.h"
#include "core/parallel.h"
#include "data/cell.h"
#include "data/pictures/rows.h"
#include "explain/groups.h"
#include "explain/outputs.h"
#include "explain/ranking.h"
#include "explain/wording.h"
#include "network/metrics.h"

/* The search for the most telling column looks at this many cells, and at most this many rows. */
#define SEARCHED_CELLS 400000
#define SEARCHED_ROWS 5000
#define FEWEST_SEARCHED_ROWS 50
/* A smaller group is not singled out in a sentence. */
#define LEAST_NAMED_GROUP 5
#define PICTURE_SIDE 200

static gboolean is_wrong(const CasPrediction *prediction, int row) {
  return cas_prediction_actual(prediction, row, 0) != cas_prediction_class(prediction, row);
}

static double residual_of(const CasPrediction *prediction, int row, int target) {
  double actual = cas_prediction_actual(prediction, row, target);
  const float *outputs = cas_prediction_outputs(prediction, row);
  if (isnan(actual) || !outputs)
    return NAN;
  if (prediction->model->n_classes == 0)
    return actual - cas_prediction_value(prediction, row, target);
  return actual < 0 ? 1 : 1 - cas_output_value(prediction->model, outputs, (int)actual);
}

static double loss_of(const CasErrors *errors, int row) {
  return errors->rows->model->n_classes > 0 ? is_wrong(errors->rows->prediction, row)
                                            : fabs(errors->residuals[row]);
}

/* The variation between the groups, beyond what chance would give so many. */
static double rate_input(const CasErrors *errors, int input, const int *rows, int count) {
  g_autofree int *group_of = g_new0(int, count);
  int n_groups =
      cas_group_rows(errors->rows->prediction->cases, input, rows, count, group_of, NULL);
  double sums[CAS_MOST_GROUPS] = {0};
  double sizes[CAS_MOST_GROUPS] = {0};
  double variance = 0;
  for (int i = 0; i < count; i++) {
    double excess = loss_of(errors, rows[i]) - errors->error;
    sums[group_of[i]] += excess;
    sizes[group_of[i]]++;
    variance += excess * excess / count;
  }
  double between = 0;
  for (int g = 0; g < n_groups; g++)
    between += sums[g] * sums[g] / sizes[g] - 2 * variance;
  return between;
}

static int find_telling_input(const CasErrors *errors, const int *scored,
                              GCancellable *cancellable) {
  int n_inputs = (int)errors->rows->model->inputs->len;
  int count =
      MIN(errors->n_scored, CLAMP(SEARCHED_CELLS / n_inputs, FEWEST_SEARCHED_ROWS, SEARCHED_ROWS));
  g_autofree int *rows = g_new0(int, count);
  for (int i = 0; i < count; i++)
    rows[i] = scored[(gsize)i * errors->n_scored / count];
  g_autofree double *ratings = g_new0(double, n_inputs);
  for (int input = 0; input < n_inputs && !g_cancellable_is_cancelled(cancellable); input++)
    ratings[input] = rate_input(errors, input, rows, count);
  g_autofree int *order = cas_rank_descending(ratings, n_inputs);
  return order[0];
}

static void fill_groups(CasErrors *errors, const int *scored) {
  g_autofree int *group_of = g_new0(int, errors->n_scored);
  char *labels[CAS_MOST_GROUPS];
  int n_groups = cas_group_rows(errors->rows->prediction->cases, errors->input, scored,
                                errors->n_scored, group_of, labels);
  for (int g = 0; g < n_groups; g++)
    g_array_append_vals(errors->groups, &(CasErrorGroup){labels[g], 0, 0, 0}, 1);
  for (int i = 0; i < errors->n_scored; i++) {
    CasErrorGroup *group = &g_array_index(errors->groups, CasErrorGroup, group_of[i]);
    errors->group_of[scored[i]] = group_of[i];
    group->n_rows++;
    group->error += (loss_of(errors, scored[i]) - group->error) / group->n_rows;
    group->bias += (errors->residuals[scored[i]] - group->bias) / group->n_rows;
  }
}

static void count_confusion(CasErrors *errors, const int *scored) {
  int n_classes = errors->rows->model->n_classes;
  g_autofree double *cells = g_new0(double, errors->n_scored);
  for (int i = 0; i < errors->n_scored; i++)
    cells[i] = cas_errors_cell(errors, scored[i]);
  int count = cas_sort_numbers(cells, errors->n_scored);
  for (int first = 0, end = 0; first < count; first = end) {
    while (end < count && cells[end] == cells[first])
      end++;
    int cell = (int)cells[first];
    if (cell >= 0)
      g_array_append_vals(errors->confusion,
                          &(CasConfusion){.actual = cell / n_classes,
                                          .predicted = cell % n_classes,
                                          .count = end - first},
                          1);
  }
}

static void clear_group(gpointer group) {
  g_free(((CasErrorGroup *)group)->label);
}

CasErrors *cas_errors_new(const CasQuestion *question, GCancellable *cancellable, GError **error) {
  const CasPrediction *prediction = question->rows->prediction;
  const CasModel *model = prediction->model;
  g_autoptr(CasErrors) self = g_atomic_rc_box_new(CasErrors);
  *self = (CasErrors){cas_explained_rows_ref(question->rows),
                      model->n_classes > 0 ? 0 : MAX(question->output, 0),
                      g_new0(double, prediction->n_rows),
                      .confusion = g_array_new(FALSE, FALSE, sizeof(CasConfusion)),
                      .groups = g_array_new(FALSE, FALSE, sizeof(CasErrorGroup)),
                      .group_of = g_new0(int, prediction->n_rows)};
  g_array_set_clear_func(self->groups, clear_group);
  g_autofree int *scored = g_new0(int, prediction->n_rows);
  g_autofree double *sizes = g_new0(double, prediction->n_rows);
  for (int row = 0; row < prediction->n_rows; row++) {
    self->residuals[row] = residual_of(prediction, row, self->target);
    self->group_of[row] = -1;
    sizes[row] = fabs(self->residuals[row]) + (model->n_classes > 0 && is_wrong(prediction, row));
    if (isnan(sizes[row]))
      continue;
    scored[self->n_scored++] = row;
    self->n_wrong += model->n_classes > 0 && is_wrong(prediction, row);
    self->error += (loss_of(self, row) - self->error) / self->n_scored;
  }
  if (self->n_scored == 0) {
    cas_error_set(error, CAS_ERROR_DATA,
                  _("These rows have no “%s”, so there are no errors to show."),
                  cas_model_target(model, self->target)->name);
    return NULL;
  }
  self->worst = cas_rank_descending(sizes, prediction->n_rows);
  self->input =
      question->column >= 0 ? question->column : find_telling_input(self, scored, cancellable);
  fill_groups(self, scored);
  if (model->n_classes > 0)
    count_confusion(self, scored);
  return g_cancellable_set_error_if_cancelled(cancellable, error) ? NULL : g_steal_pointer(&self);
}

typedef struct {
  CasErrors *errors;
  GCancellable *cancellable;
} Reading;

static void read_picture(int rank, G_GNUC_UNUSED int member, gpointer data) {
  const Reading *reading = data;
  CasErrors *errors = reading->errors;
  if (!g_cancellable_is_cancelled(reading->cancellable))
    errors->pictures[rank] = cas_table_thumbnail(errors->rows->prediction->cases->table,
                                                 errors->worst[rank], PICTURE_SIDE, NULL);
}

CasErrors *cas_errors_with_pictures(const CasQuestion *question, GCancellable *cancellable,
                                    GError **error) {
  const CasModel *model = question->rows->model;
  g_autoptr(CasErrors) self = cas_errors_new(question, cancellable, error);
  if (!self || !model->encoding->pictures)
    return g_steal_pointer(&self);
  self->n_pictures = MIN(model->n_classes > 0 ? self->n_wrong : self->n_scored, CAS_WORST_PICTURES);
  g_autoptr(CasTeam) team = cas_team_new(0);
  cas_team_run(team, self->n_pictures, read_picture, &(Reading){self, cancellable});
  return g_cancellable_set_error_if_cancelled(cancellable, error) ? NULL : g_steal_pointer(&self);
}

static void clear(gpointer data) {
  CasErrors *self = data;
  for (int rank = 0; rank < self->n_pictures; rank++)
    g_clear_pointer(&self->pictures[rank], cas_picture_free);
  cas_explained_rows_unref(self->rows);
  g_free(self->residuals);
  g_free(self->worst);
  g_array_unref(self->confusion);
  g_array_unref(self->groups);
  g_free(self->group_of);
}

void cas_errors_unref(CasErrors *errors) {
  g_atomic_rc_box_release_full(errors, clear);
}

int cas_errors_cell(const CasErrors *errors, int row) {
  const CasPrediction *prediction = errors->rows->prediction;
  double actual = cas_prediction_actual(prediction, row, 0);
  if (prediction->model->n_classes == 0 || isnan(errors->residuals[row]) || actual < 0)
    return -1;
  return (int)actual * prediction->model->n_classes + cas_prediction_class(prediction, row);
}

char *cas_errors_text(const CasErrors *errors, double error) {
  const CasModel *model = errors->rows->model;
  return (model->n_classes > 0 ? cas_output_text : cas_difference_text)(model, errors->target,
                                                                        error);
}

char *cas_errors_headline(const CasErrors *errors) {
  g_autofree char *size = cas_errors_text(errors, errors->error);
  if (errors->rows->model->n_classes > 0)
    return g_strdup_printf(_("On %s, %s of the predictions are wrong."), errors->rows->description,
                           size);
  g_autofree char *name = cas_model_output_name(errors->rows->model, errors->target);
  return g_strdup_printf(_("On %s, the predicted “%s” is off by %s on average."),
                         errors->rows->description, name, size);
}

static char *describe_commonest_mistake(const CasErrors *errors) {
  const GPtrArray *classes = errors->rows->model->encoding->classes;
  const CasConfusion *most = NULL;
  for (guint i = 0; i < errors->confusion->len; i++) {
    const CasConfusion *cell = &g_array_index(errors->confusion, CasConfusion, i);
    if (cell->actual != cell->predicted && cell->count > (most ? most->count : 1))
      most = cell;
  }
  if (!most)
    return g_strdup("");
  g_autofree char *actual = cas_cell_excerpt(classes->pdata[most->actual]);
  g_autofree char *predicted = cas_cell_excerpt(classes->pdata[most->predicted]);
  return g_strdup_printf(
      g_dngettext(GETTEXT_PACKAGE, "Most often “%s” is taken for “%s”, in %d picture.",
                  "Most often “%s” is taken for “%s”, in %d pictures.", most->count),
      actual, predicted, most->count);
}

char *cas_errors_whereabouts(const CasErrors *errors) {
  if (errors->rows->model->encoding->pictures)
    return describe_commonest_mistake(errors);
  if (errors->rows->model->encoding->sequences == CAS_SEQUENCES_WHOLE)
    return g_strdup("");
  const CasErrorGroup *worst = NULL;
  for (guint g = 0; g < errors->groups->len; g++) {
    const CasErrorGroup *group = &g_array_index(errors->groups, CasErrorGroup, g);
    if (group->n_rows >= LEAST_NAMED_GROUP && group->error > (worst ? worst->error : errors->error))
      worst = group;
  }
  if (!worst)
    return g_strdup("");
  g_autofree char *size = cas_errors_text(errors, worst->error);
  return g_strdup_printf(
      g_dngettext(GETTEXT_PACKAGE, "Where %s is %s, that rises to %s, in %d row.",
                  "Where %s is %s, that rises to %s, in %d rows.", worst->n_rows),
      cas_model_input(errors->rows->model, errors->input)->name, worst->label, size, worst->n_rows);
}

char *cas_describe_prediction(const CasExplainedRows *rows, int row, int target) {
  const CasPrediction *prediction = rows->prediction;
  const CasModel *model = rows->model;
  if (!cas_prediction_outputs(prediction, row))
    return NULL;
  return model->n_classes > 0
             ? cas_cell_excerpt(
                   model->encoding->classes->pdata[cas_prediction_class(prediction, row)])
             : cas_output_text(model, target, cas_prediction_value(prediction, row, target));
}

char *cas_describe_actual(const CasExplainedRows *rows, int row, int target) {
  const CasModel *model = rows->model;
  double actual = cas_prediction_actual(rows->prediction, row, target);
  if (model->n_classes == 0)
    return isnan(actual) ? NULL : cas_output_text(model, target, actual);
  g_autofree char *word = cas_cases_text(rows->prediction->cases, (int)model->inputs->len, row);
  return word ? cas_cell_excerpt(word) : NULL;
}

char *cas_describe_answer(const CasExplainedRows *rows, int row, int target) {
  g_autofree char *given = cas_describe_prediction(rows, row, target);
  g_autofree char *truth = cas_describe_actual(rows, row, target);
  if (!given)
    return g_strdup(_("No prediction"));
  if (rows->model->n_classes > 0 && g_strcmp0(given, truth) == 0)
    return g_strdup_printf(C_("a correct prediction", "Right: %s"), given);
  return truth ? g_strdup_printf(_("Predicted %s, actual %s"), given, truth)
               : g_strdup_printf(C_("followed by a value", "Predicted %s"), given);
}
