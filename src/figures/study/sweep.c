/* A sweep as a curve for one setting, a heat map for two, and a ranking for more. */
#include "figures/study/sweep.h"

#include "figures/labels.h"
#include "figures/legend.h"
#include "study/report/sweep-table.h"

#define MAX_MAPS 4
#define MAX_LINEAR_RATIO 12
#define MAX_CATEGORY_WIDTH 70

/* A range without a whole number in it gets no ticks. */
#define FIRST_CATEGORY 0.1
#define LAST_CATEGORY 0.9

CasInterval cas_standing_band(const CasStanding *standing) {
  const CasSummary *loss = &standing->loss;
  return (CasInterval){fmax(loss->mean - loss->sd, loss->min),
                       fmin(loss->mean + loss->sd, loss->max)};
}

CasAxis cas_sweep_loss_axis(const CasSweepView *view, guint count, gboolean with_spread) {
  CasAxis axis = {view->measure, CAS_EMPTY_RANGE};
  for (guint i = 0; i < count; i++)
    cas_axis_include(&axis, cas_view_standing(view, i)->loss.mean);
  axis.logarithmic =
      !view->scene->linear_loss && axis.min > 0 && axis.max > MAX_LINEAR_RATIO * axis.min;
  /* A band that reaches nearly to zero would take most of a logarithmic axis. */
  double least = axis.logarithmic ? axis.min / 4 : 0;
  for (guint i = 0; with_spread && i < count; i++) {
    CasInterval band = cas_standing_band(cas_view_standing(view, i));
    cas_axis_include(&axis, band.low < least ? least : band.low);
    cas_axis_include(&axis, band.high);
  }
  return axis;
}

char *cas_sweep_axis_title(const CasStudyPlan *plan, const CasSweepAxis *axis) {
  for (int base = 0; base < (int)plan->bases->len; base++)
    for (const CasSettingSpec *spec = cas_plan_base(plan, base)->algorithm->settings; spec->key;
         spec++)
      if (g_str_equal(spec->key, axis->key))
        return g_ascii_strcasecmp(_(spec->label), axis->key) == 0
                   ? g_strdup(_(spec->label))
                   : g_strdup_printf("%s (%s)", _(spec->label), axis->key);
  return g_strdup(g_str_equal(axis->key, CAS_ROWS_KEY) ? _("Training rows") : axis->key);
}

CasAxis cas_category_axis(const char *title) {
  return (CasAxis){title, FIRST_CATEGORY, LAST_CATEGORY, .whole_numbers = TRUE, .tight = TRUE};
}

double cas_category_value(int index, int count) {
  return FIRST_CATEGORY + (LAST_CATEGORY - FIRST_CATEGORY) * (index + 0.5) / count;
}

void cas_draw_x_categories(CasCanvas *canvas, const CasPlot *plot, const CasSweepAxis *axis) {
  double pitch = plot->area.width / axis->n_values;
  double widest = 0;
  for (int i = 0; i < axis->n_values; i += axis->n_values / 50 + 1)
    widest = fmax(widest, cas_text_width(canvas, axis->values[i], CAS_SMALL_TEXT_SIZE) + 6);
  int stride = axis->n_values <= 6 ? 1 : (int)ceil(fmin(widest, MAX_CATEGORY_WIDTH) / pitch);
  for (int i = 0; i < axis->n_values; i += stride)
    cas_draw_label(canvas, plot->area.x + (i + 0.5) * pitch, plot->area.y + plot->area.height + 3,
                   (const char *const *)axis->values, axis->n_values, i,
                   (CasTextStyle){0.5, 0, CAS_SMALL_TEXT_SIZE, stride * pitch - 2,
                                  .colour = &canvas->theme->muted});
}

void cas_draw_standing(CasCanvas *canvas, const CasSweepView *view, const CasStanding *standing,
                       double x, double y) {
  const CasTheme *theme = canvas->theme;
  int style = cas_entrant_style(view->scene, standing->entrant);
  double radius = view->standings->len > 60 ? 2.4 : 3.4;
  cas_draw_marker(canvas, x, y, radius, style, cas_style_colour(theme, style));
  if (standing->is_dropped)
    cas_draw_marker(canvas, x, y, 0.62 * radius, style, theme->paper);
  if (standing->is_chosen) {
    cairo_arc(canvas->cr, x, y, 7.5, 0, 2 * G_PI);
    cas_set_colour(canvas, theme->ink, 1);
    cairo_set_line_width(canvas->cr, 1.5);
    cairo_stroke(canvas->cr);
  }
}

static char *describe_winner(const CasSweepView *view, gboolean of_cells) {
  const CasScene *scene = view->scene;
  const CasStudyData *data = cas_plan_data(view->plan, scene->dataset);
  int winner = cas_sweep_winner(scene->study, scene->dataset);
  if (winner < 0)
    return NULL;
  double error = cas_study_summary(scene->study, scene->dataset, winner, CAS_METRIC_ERROR).mean;
  const char *mark = of_cells ? _("Framed: chosen") : _("Ringed: chosen");
  if (data->n_rows[CAS_TEST] == 0)
    return g_strdup(mark);
  return g_strdup_printf(data->task == CAS_TASK_REGRESSION ? "%s · %s: %.4g" : "%s · %s: %.2f",
                         mark, cas_metric_title(data, CAS_METRIC_ERROR), error);
}

void cas_draw_sweep_legend(CasCanvas *canvas, const CasSweepView *view, gboolean of_cells) {
  CasLegendEntry legend[CAS_MAX_ENTRANTS + 4];
  int count = 0;
  int n_bases = MIN((int)view->plan->bases->len, CAS_MAX_ENTRANTS);
  for (int base = 0; base < n_bases && (!of_cells || n_bases == 1); base++)
    legend[count++] = (CasLegendEntry){cas_plan_base(view->plan, base)->label,
                                       of_cells ? CAS_SWATCH_NONE : CAS_SWATCH_MARKER,
                                       cas_style_colour(canvas->theme, base), base};
  gboolean any_dropped = FALSE;
  gboolean any_failed = FALSE;
  for (guint i = 0; i < view->standings->len; i++) {
    any_dropped |= cas_view_standing(view, i)->is_dropped;
    any_failed |= cas_view_standing(view, i)->loss.count == 0;
  }
  g_autofree char *winner = describe_winner(view, of_cells);
  const char *dropped = of_cells ? _("Grey, with no number: dropped by halving")
                                 : _("Hollow: dropped by halving, so of fewer runs");
  const char *const captions[] = {of_cells ? NULL : _("Mean ± SD"), winner,
                                  any_dropped ? dropped : NULL};
  for (gsize i = 0; i < G_N_ELEMENTS(captions); i++)
    if (captions[i])
      legend[count++] = (CasLegendEntry){captions[i], .swatch = CAS_SWATCH_NONE};
  if (any_failed)
    legend[count++] = (CasLegendEntry){_("Failed"), CAS_SWATCH_CROSS, canvas->theme->muted, 0};
  cas_draw_legend(canvas, legend, count);
}

void cas_read_out_standing(CasCanvas *canvas, const CasSweepView *view,
                           const CasStanding *standing) {
  const CasSummary *loss = &standing->loss;
  g_autoptr(GString) text = g_string_new(cas_plan_entrant(view->plan, standing->entrant)->label);
  if (loss->count > 0) {
    g_string_append_printf(text, "\n%s: %.4g ± %.2g\n", view->measure, loss->mean, loss->sd);
    g_string_append_printf(text, g_dngettext(GETTEXT_PACKAGE, "%d run", "%d runs", loss->count),
                           loss->count);
  }
  g_autofree char *outcome = cas_standing_describe(standing);
  if (*outcome)
    g_string_append_printf(text, " · %s", outcome);
  cas_set_readout(canvas, "%s", text->str);
}

void cas_offer_standing(CasCanvas *canvas, const CasSweepView *view, const CasStanding *standing,
                        CasRect area) {
  if (cas_add_target(canvas, area, cas_trial_target(view->scene, standing->entrant, 0)))
    cas_read_out_standing(canvas, view, standing);
}

static GArray *errors_as_standings(const CasScene *scene) {
  GArray *standings = g_array_new(FALSE, FALSE, sizeof(CasStanding));
  for (int e = 0; e < (int)scene->study->plan->entrants->len; e++) {
    CasStanding standing = {e, cas_study_summary(scene->study, scene->dataset, e, CAS_METRIC_ERROR),
                            .failures = cas_study_failures(scene->study, scene->dataset, e)};
    standing.n_runs = standing.loss.count + standing.failures;
    g_array_append_val(standings, standing);
  }
  return standings;
}

void cas_paint_sweep(CasCanvas *canvas, const CasScene *scene) {
  const CasStudyPlan *plan = scene->study->plan;
  const CasStudyData *data = cas_plan_data(plan, scene->dataset);
  if (plan->axes->len == 0) {
    cas_draw_placeholder(canvas, _("This study sweeps no setting."));
    return;
  }
  gboolean chooses = cas_plan_kind(plan) == CAS_STUDY_SWEEP;
  g_autoptr(GArray) all =
      chooses ? cas_sweep_standings(scene->study, scene->dataset) : errors_as_standings(scene);
  g_autoptr(GArray) standings = g_array_new(FALSE, FALSE, sizeof(CasStanding));
  for (guint i = 0; i < all->len; i++)
    if (g_array_index(all, CasStanding, i).n_runs > 0)
      g_array_append_val(standings, g_array_index(all, CasStanding, i));
  CasSweepView view = {scene, plan, standings,
                       .measure = chooses ? cas_sweep_loss_title(data)
                                          : cas_metric_title(data, CAS_METRIC_ERROR)};
  int n_varied = 0;
  for (int axis = 0; axis < (int)plan->axes->len; axis++)
    if (cas_plan_axis(plan, axis)->n_values > 1 && n_varied++ < 2)
      view.axes[n_varied - 1] = axis;
  if (standings->len == 0)
    cas_draw_placeholder(canvas, _("No run on this data has a result yet."));
  else if (n_varied <= 1)
    cas_draw_sweep_curve(canvas, &view);
  else if (n_varied == 2 && plan->bases->len <= MAX_MAPS)
    cas_draw_sweep_map(canvas, &view);
  else
    cas_draw_sweep_ranking(canvas, &view);
}
