#include "explain/contributions.h"

#include "core/error.h"
#include "data/cell.h"
#include "explain/outputs.h"
#include "explain/ranking.h"
#include "explain/shapley.h"
#include "explain/wording.h"

/* A contribution that is less than this share of the largest is not worth a sentence. */
#define LEAST_MENTIONED 0.05

static gboolean is_same(double a, double b) {
  return a == b || (isnan(a) && isnan(b));
}

CasContributions *cas_contributions_new(const CasQuestion *question, GCancellable *cancellable,
                                        GError **error) {
  const CasModel *model = question->rows->model;
  int n_inputs = (int)model->inputs->len;
  g_autoptr(CasContributions) self = g_atomic_rc_box_new(CasContributions);
  *self = (CasContributions){
      cas_explained_rows_ref(question->rows), cas_background_ref(question->background),
      question->row, .values = g_new0(double, n_inputs), .contributions = g_new0(double, n_inputs)};
  g_autofree float *inputs = g_new0(float, model->network->n_inputs);
  for (int i = 0; i < n_inputs; i++) {
    double own = cas_input_value(question->rows->prediction->cases, i, question->row);
    self->values[i] = question->values ? question->values[i] : own;
    self->is_edited |= !is_same(self->values[i], own);
    cas_model_encode(model, cas_model_input(model, i), self->values[i], inputs);
  }
  /* An edit keeps the row's own class in view, so that its probability can be seen to fall. */
  self->output =
      question->output >= 0
          ? question->output
          : cas_row_output(model, cas_prediction_outputs(question->rows->prediction, self->row));
  CasShapleyRow row = {inputs, self->output, self->contributions, 0, 0};
  if (!cas_find_shapley_values(self->background, &row, 1, 0, cancellable, error))
    return NULL;
  self->base = row.base;
  self->prediction = row.prediction;
  g_autofree double *sizes = g_new0(double, n_inputs);
  for (int i = 0; i < n_inputs; i++) {
    sizes[i] = fabs(self->contributions[i]);
    if (!isfinite(sizes[i] + self->prediction)) {
      cas_error_set(error, CAS_ERROR_DATA,
                    _("This row’s values are so large that the network overflows."));
      return NULL;
    }
  }
  self->ranked = cas_rank_descending(sizes, n_inputs);
  return g_steal_pointer(&self);
}

static void clear(gpointer data) {
  CasContributions *self = data;
  cas_explained_rows_unref(self->rows);
  cas_background_unref(self->background);
  g_free(self->values);
  g_free(self->contributions);
  g_free(self->ranked);
}

void cas_contributions_unref(CasContributions *contributions) {
  g_atomic_rc_box_release_full(contributions, clear);
}

char *cas_contribution_label(const CasContributions *contributions, int input) {
  const CasCases *cases = contributions->rows->prediction->cases;
  double value = contributions->values[input];
  /* A word that the model does not know is shown as the file has it. */
  gboolean is_unknown = cas_model_input(cases->model, input)->categories && value == CAS_UNSEEN &&
                        cas_input_value(cases, input, contributions->row) == CAS_UNSEEN;
  g_autofree char *word = is_unknown ? cas_cases_text(cases, input, contributions->row) : NULL;
  g_autofree char *text =
      word ? cas_cell_excerpt(word) : cas_input_text(cases->model, input, value);
  return g_strdup_printf("%s = %s", cas_model_input(cases->model, input)->name, text);
}

char *cas_contribution_context(const CasContributions *contributions, int input) {
  const CasBackground *background = contributions->background;
  const CasField *field = cas_model_input(background->model, input);
  double value = contributions->values[input];
  double below = 0;
  double above = 0;
  double same = 0;
  for (int row = 0; row < background->n_rows; row++) {
    double other = cas_background_value(background, row, input);
    below += other < value;
    above += other > value;
    same += is_same(other, value);
  }
  double percent = 100.0 / background->n_rows;
  if (field->categories || isnan(value) || same > fmax(below, above))
    return g_strdup_printf(_("as in %.0f%% of rows"), same * percent);
  if (field->notation.form == CAS_FORM_DATE)
    return g_strdup_printf(below > above ? _("later than %.0f%% of rows")
                                         : _("earlier than %.0f%% of rows"),
                           floor(fmax(below, above) * percent));
  return g_strdup_printf(below > above ? _("higher than in %.0f%% of rows")
                                       : _("lower than in %.0f%% of rows"),
                         floor(fmax(below, above) * percent));
}

char *cas_contributions_headline(const CasContributions *contributions) {
  const CasModel *model = contributions->rows->model;
  int output = contributions->output;
  int number = cas_explained_row_number(contributions->rows, contributions->row);
  g_autofree char *name = cas_model_output_name(model, output);
  g_autofree char *value = cas_output_text(model, output, contributions->prediction);
  g_autofree char *row = contributions->is_edited
                             ? g_strdup_printf(_("Row %d, changed"), number)
                             : cas_explained_row_name(contributions->rows, contributions->row);
  g_autofree char *base = cas_output_text(model, output, contributions->base);
  if (model->n_classes > 0)
    return g_strdup_printf(_("%s: “%s” is %s likely, against %s on average."), row, name, value,
                           base);
  double excess = contributions->prediction - contributions->base;
  g_autofree char *size = cas_difference_text(model, output, excess);
  return g_strdup_printf(excess < 0 ? _("%s: predicted “%s” is %s, or %s below average.")
                                    : _("%s: predicted “%s” is %s, or %s above average."),
                         row, name, value, size);
}

static void mention_largest(GString *text, const CasContributions *contributions, double sign) {
  const CasModel *model = contributions->rows->model;
  double largest = fabs(contributions->contributions[contributions->ranked[0]]);
  for (guint rank = 0; rank < model->inputs->len; rank++) {
    int input = contributions->ranked[rank];
    double contribution = contributions->contributions[input];
    if (contribution * sign <= LEAST_MENTIONED * largest)
      continue;
    g_autofree char *label = cas_contribution_label(contributions, input);
    g_autofree char *size = cas_signed_text(model, contributions->output, contribution);
    g_string_append_printf(
        text, sign > 0 ? _("Raised most by %s (%s).") : _("Lowered most by %s (%s)."), label, size);
    g_string_append_c(text, ' ');
    return;
  }
}

static void mention_interval(GString *text, const CasContributions *contributions) {
  const CasModel *model = contributions->rows->model;
  if (!model->intervals || contributions->is_edited)
    return;
  CasInterval interval = cas_prediction_interval(
      contributions->rows->prediction, contributions->row, contributions->output, CAS_USUAL_LEVEL);
  if (!isfinite(interval.high - interval.low))
    return;
  g_autofree char *low = cas_output_text(model, contributions->output, interval.low);
  g_autofree char *high = cas_output_text(model, contributions->output, interval.high);
  g_string_append_printf(text, _("The %d%% interval is %s to %s."), CAS_USUAL_LEVEL, low, high);
  g_string_append_c(text, ' ');
}

/* Without it, a class that is predicted though it is unlikely would look like a mistake. */
static void mention_threshold(GString *text, const CasContributions *contributions) {
  const CasModel *model = contributions->rows->model;
  int output = contributions->output;
  if (!(model->threshold > 0))
    return;
  g_autofree char *name = cas_model_output_name(model, output);
  g_autofree char *threshold =
      cas_output_text(model, output, output == 1 ? model->threshold : 1 - model->threshold);
  g_string_append_printf(text, _("The threshold for “%s” is %s."), name, threshold);
  g_string_append_c(text, ' ');
}

static void mention_truth(GString *text, const CasContributions *contributions) {
  const CasPrediction *prediction = contributions->rows->prediction;
  const CasModel *model = prediction->model;
  int row = contributions->row;
  int output = contributions->output;
  int target = model->n_classes > 0 ? 0 : output;
  double actual = cas_prediction_actual(prediction, row, target);
  if (contributions->is_edited) {
    g_autofree char *before = cas_output_text(
        model, output, cas_output_value(model, cas_prediction_outputs(prediction, row), output));
    g_string_append_printf(text, _("Without your changes it is %s."), before);
  } else if (!isnan(actual) && model->n_classes > 0) {
    g_autofree char *name = cas_cases_text(prediction->cases, (int)model->inputs->len, row);
    g_autofree char *shown = cas_cell_excerpt(name);
    g_string_append_printf(text, _("The actual class is “%s”."), shown);
  } else if (!isnan(actual)) {
    g_autofree char *shown = cas_output_text(model, output, actual);
    g_string_append_printf(text, _("The actual value is %s."), shown);
  }
}

char *cas_contributions_reasons(const CasContributions *contributions) {
  GString *text = g_string_new(NULL);
  double sign = contributions->contributions[contributions->ranked[0]] < 0 ? -1 : 1;
  mention_largest(text, contributions, sign);
  mention_largest(text, contributions, -sign);
  return cas_contributions_conclude(contributions, text);
}

char *cas_contributions_conclude(const CasContributions *contributions, GString *text) {
  mention_interval(text, contributions);
  mention_threshold(text, contributions);
  mention_truth(text, contributions);
  return g_strchomp(g_string_free(text, FALSE));
}
