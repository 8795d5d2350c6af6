/* How single runs are spread: box plots, and error against connections. */
#include "figures/labels.h"
#include "figures/legend.h"
#include "figures/plot.h"
#include "figures/study/painters.h"

#define MAX_BOX_HEIGHT 34
#define MAX_LABEL_SHARE 0.34
#define WHISKER_REACH 1.5 /* interquartile ranges, as Tukey drew them */
#define GOLDEN_RATIO 0.6180339887

static void include_metric(CasAxis *axis, const CasScene *scene, const GArray *entrants,
                           CasMetric metric) {
  for (guint i = 0; i < entrants->len; i++) {
    CasSummary summary =
        cas_study_summary(scene->study, scene->dataset, g_array_index(entrants, int, i), metric);
    cas_axis_include(axis, summary.min);
    cas_axis_include(axis, summary.max);
  }
}

static void draw_box(const CasPlot *plot, CasCanvas *canvas, const CasScene *scene, int entrant,
                     CasMetric metric, double y, double height) {
  int count = cas_plan_trials(scene->study->plan, scene->dataset);
  g_autofree double *values = cas_study_values(scene->study, scene->dataset, entrant, metric);
  CasSummary summary = cas_summarise(values, count);
  CasColour colour = cas_style_colour(canvas->theme, cas_entrant_style(scene, entrant));
  double reach = WHISKER_REACH * (summary.upper_quartile - summary.lower_quartile);
  double whiskers[2] = {summary.lower_quartile, summary.upper_quartile};
  for (int i = 0; i < count; i++)
    if (values[i] >= summary.lower_quartile - reach &&
        values[i] <= summary.upper_quartile + reach) {
      whiskers[0] = fmin(whiskers[0], values[i]);
      whiskers[1] = fmax(whiskers[1], values[i]);
    }
  double left = cas_axis_pixel(&plot->x, summary.lower_quartile);
  CasRect box = {left, y - height / 2, cas_axis_pixel(&plot->x, summary.upper_quartile) - left,
                 height};
  cas_set_colour(canvas, colour, 1);
  cas_draw_line(canvas, cas_axis_pixel(&plot->x, whiskers[0]), y,
                cas_axis_pixel(&plot->x, whiskers[1]), y, 1.2);
  cas_fill_rect(canvas, box, cas_colour_mix(canvas->theme->paper, colour, 0.18));
  cas_set_colour(canvas, colour, 1);
  cairo_rectangle(canvas->cr, box.x, box.y, box.width, box.height);
  cairo_stroke(canvas->cr);
  cas_draw_line(canvas, cas_axis_pixel(&plot->x, summary.median), box.y,
                cas_axis_pixel(&plot->x, summary.median), box.y + height, 2.5);

  if (cas_pointer_in(canvas, (CasRect){plot->area.x, box.y, plot->area.width, height}))
    cas_set_readout(canvas, _("%s\nMean: %.4g ± %.2g\nMedian: %.4g\nRange: %.4g to %.4g"),
                    cas_plan_entrant(scene->study->plan, entrant)->label, summary.mean, summary.sd,
                    summary.median, summary.min, summary.max);
  for (int i = 0; i < count; i++) {
    double x = cas_axis_pixel(&plot->x, values[i]);
    double jittered = y + 0.7 * height * (fmod(0.5 + i * GOLDEN_RATIO, 1) - 0.5);
    if (isnan(values[i]))
      continue;
    cas_draw_marker(canvas, x, jittered, 1.8, 0, colour);
    cas_offer_trial(canvas, scene, (CasRect){x - 4, jittered - 4, 8, 8}, entrant, i);
  }
  cas_draw_marker(canvas, cas_axis_pixel(&plot->x, summary.mean), y, 4.4, 3, canvas->theme->paper);
  cas_draw_marker(canvas, cas_axis_pixel(&plot->x, summary.mean), y, 3.2, 3, canvas->theme->ink);
}

static char *box_label(const CasScene *scene, int entrant) {
  const char *label = cas_plan_entrant(scene->study->plan, entrant)->label;
  int failures = cas_study_failures(scene->study, scene->dataset, entrant);
  return failures > 0 ? g_strdup_printf(_("%s\n%d failed"), label, failures) : g_strdup(label);
}

/* Returns the baseline's mean error if the axis holds it, and otherwise NaN. A baseline far from
 * the runs would squeeze them, so it is only named. */
static double draw_box_legend(CasCanvas *canvas, const CasScene *scene, CasMetric metric,
                              CasAxis *axis) {
  const CasStudyData *data = cas_plan_data(scene->study->plan, scene->dataset);
  double mean = cas_summarise((const double *)data->baseline->data, (int)data->baseline->len).mean;
  mean = metric == CAS_METRIC_ERROR ? mean : NAN;
  double reach = axis->max - axis->min;
  gboolean is_near = mean >= axis->min - reach && mean <= axis->max + reach;
  g_autofree char *label = g_strdup_printf(
      data->task == CAS_TASK_REGRESSION ? _("Training mean: %.4g") : _("Commonest class: %.2f%%"),
      mean);
  const CasLegendEntry legend[] = {{_("Run"), CAS_SWATCH_MARKER, canvas->theme->muted, 0},
                                   {_("Mean"), CAS_SWATCH_MARKER, canvas->theme->ink, 3},
                                   {_("Box: quartiles and median"), .swatch = CAS_SWATCH_NONE},
                                   {label, is_near ? CAS_SWATCH_LINE : CAS_SWATCH_NONE,
                                    canvas->theme->muted, CAS_BASELINE_DASH}};
  cas_draw_legend(canvas, legend, (int)G_N_ELEMENTS(legend) - (isnan(mean) ? 1 : 0));
  if (!is_near)
    return NAN;
  cas_axis_include(axis, mean);
  return mean;
}

/* The boxes lie on their sides, which leaves room for long names. */
void cas_paint_boxes(CasCanvas *canvas, const CasScene *scene, CasMetric metric) {
  g_autoptr(GArray) entrants = cas_scene_entrants(canvas, scene, metric);
  if (entrants->len == 0)
    return;
  CasPlot plot = {.x = {cas_metric_title(cas_plan_data(scene->study->plan, scene->dataset), metric),
                        CAS_EMPTY_RANGE, .whole_numbers = metric != CAS_METRIC_ERROR},
                  .y = {"", 0, .max = 1},
                  .bare_y = TRUE};
  include_metric(&plot.x, scene, entrants, metric);
  if (metric != CAS_METRIC_ERROR)
    cas_axis_spread_counts(&plot.x);
  double baseline = draw_box_legend(canvas, scene, metric, &plot.x);
  double label_width = 0;
  g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < entrants->len; i++) {
    char *label = box_label(scene, g_array_index(entrants, int, i));
    g_ptr_array_add(labels, label);
    label_width = fmin(fmax(label_width, cas_text_width(canvas, label, 0) + 1),
                       MAX_LABEL_SHARE * canvas->area.width);
  }
  double label_right = canvas->area.x + label_width;
  canvas->area = cas_rect_inset(canvas->area, label_width + 4, 0, 0, 0);

  cas_plot_begin(&plot, canvas);
  if (!isnan(baseline))
    cas_plot_line(&plot, canvas, (double[]){baseline, 0, baseline, 1}, 2, canvas->theme->muted,
                  CAS_BASELINE_DASH);
  double pitch = plot.area.height / entrants->len;
  for (guint i = 0; i < entrants->len; i++) {
    int entrant = g_array_index(entrants, int, i);
    double y = plot.area.y + (i + 0.5) * pitch;
    cas_draw_label(canvas, label_right, y, (const char *const *)labels->pdata, (int)labels->len,
                   (int)i,
                   (CasTextStyle){1, 0.5, fmin(CAS_TEXT_SIZE, pitch), .max_width = label_width});
    draw_box(&plot, canvas, scene, entrant, metric, y, fmin(0.6 * pitch, MAX_BOX_HEIGHT));
  }
}

void cas_paint_error_by_connections(CasCanvas *canvas, const CasScene *scene) {
  const CasStudyPlan *plan = scene->study->plan;
  const CasStudyData *data = cas_plan_data(plan, scene->dataset);
  g_autoptr(GArray) entrants = cas_scene_entrants(canvas, scene, CAS_METRIC_CONNECTIONS);
  if (entrants->len == 0)
    return;
  CasLegendEntry legend[CAS_MAX_ENTRANTS];
  for (guint i = 0; i < entrants->len; i++) {
    int entrant = g_array_index(entrants, int, i);
    int style = cas_entrant_style(scene, entrant);
    legend[i] = (CasLegendEntry){cas_plan_entrant(plan, entrant)->label, CAS_SWATCH_MARKER,
                                 cas_style_colour(canvas->theme, style), style};
  }
  cas_draw_legend(canvas, legend, (int)entrants->len);
  CasPlot plot = {.x = {_("Connections"), CAS_EMPTY_RANGE, .whole_numbers = TRUE},
                  .y = {cas_metric_title(data, CAS_METRIC_ERROR), CAS_EMPTY_RANGE}};
  include_metric(&plot.x, scene, entrants, CAS_METRIC_CONNECTIONS);
  include_metric(&plot.y, scene, entrants, CAS_METRIC_ERROR);
  plot.x.logarithmic = plot.x.max > 20 * plot.x.min;
  cas_plot_begin(&plot, canvas);

  for (int i = 0; i < cas_plan_trials(plan, scene->dataset); i++)
    for (guint e = 0; e < entrants->len; e++) {
      int entrant = g_array_index(entrants, int, e);
      const CasTrial *trial = cas_study_trial(scene->study, (CasJob){scene->dataset, entrant, i});
      if (!trial ||
          isnan(trial->metrics[CAS_METRIC_CONNECTIONS] + trial->metrics[CAS_METRIC_ERROR]))
        continue;
      double x = cas_axis_pixel(&plot.x, trial->metrics[CAS_METRIC_CONNECTIONS]);
      double y = cas_axis_pixel(&plot.y, trial->metrics[CAS_METRIC_ERROR]);
      cas_draw_marker(canvas, x, y, 3.6, legend[e].variant, canvas->theme->paper);
      cas_draw_marker(canvas, x, y, 3, legend[e].variant, legend[e].colour);
      cas_offer_trial(canvas, scene, (CasRect){x - 5, y - 5, 10, 10}, entrant, i);
    }
}
