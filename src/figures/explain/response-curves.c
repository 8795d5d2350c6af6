/* The output against one input: its mean over rows, and how they spread around that. Several inputs
 * get a small panel each, on one scale. */
#include "explain/wording.h"
#include "figures/explain/axes.h"
#include "figures/explain/views.h"
#include "figures/labelled-rows.h"
#include "figures/labels.h"
#include "figures/legend.h"
#include "figures/readout.h"

#define MOST_LINES 32
#define MOST_TICKS 400
#define RUG_HEIGHT 7
#define LEAST_PANEL_WIDTH 130
#define LEAST_PANEL_HEIGHT 95
#define PANEL_GAP 12

typedef struct {
  CasCanvas *canvas;
  const CasDependence *dependence;
  const CasModel *model;
  const CasResponseCurve *curve;
  double scale;
} View;

static CasColour band_colour(const CasCanvas *canvas) {
  return cas_colour_mix(canvas->theme->paper, canvas->theme->series[0], 0.3);
}

static void include_curve(const View *view, CasAxis *axis) {
  for (int p = 0; p < view->curve->sweep.count; p++) {
    cas_axis_include(axis, view->scale * fmin(view->curve->low[p], view->curve->mean[p]));
    cas_axis_include(axis, view->scale * fmax(view->curve->high[p], view->curve->mean[p]));
  }
}

static char *describe_spread(const View *view, int point) {
  int output = view->dependence->output;
  g_autofree char *mean = cas_output_text(view->model, output, view->curve->mean[point]);
  g_autofree char *low = cas_output_text(view->model, output, view->curve->low[point]);
  g_autofree char *high = cas_output_text(view->model, output, view->curve->high[point]);
  return g_strdup_printf(_("Mean %s; most rows %s to %s"), mean, low, high);
}

static void draw_rug(const View *view, const CasPlot *plot) {
  const CasBackground *background = view->dependence->background;
  double bottom = plot->area.y + plot->area.height;
  cas_set_colour(view->canvas, view->canvas->theme->ink, 0.25);
  for (int row = 0; row < MIN(background->n_rows, MOST_TICKS); row++) {
    int spread = (int)((gsize)row * background->n_rows / MIN(background->n_rows, MOST_TICKS));
    double value = cas_background_value(background, spread, view->curve->sweep.input);
    if (value >= plot->x.min && value <= plot->x.max)
      cas_draw_line(view->canvas, cas_axis_pixel(&plot->x, value), bottom,
                    cas_axis_pixel(&plot->x, value), bottom - RUG_HEIGHT, 1);
  }
}

static void trace(const View *view, const CasPlot *plot, const double *values, CasColour colour,
                  double alpha, double width) {
  cas_clip(view->canvas, plot->area);
  for (int p = 0; p < view->curve->sweep.count; p++)
    if (isfinite(values[p]))
      cairo_line_to(view->canvas->cr, cas_axis_pixel(&plot->x, view->curve->sweep.values[p]),
                    cas_axis_pixel(&plot->y, view->scale * values[p]));
  cas_set_colour(view->canvas, colour, alpha);
  cairo_set_line_width(view->canvas->cr, width);
  cairo_set_line_join(view->canvas->cr, CAIRO_LINE_JOIN_ROUND);
  cairo_stroke(view->canvas->cr);
  cairo_restore(view->canvas->cr);
}

static void draw_curve(const View *view, const CasPlot *plot, int n_lines) {
  const CasResponseCurve *curve = view->curve;
  CasCanvas *canvas = view->canvas;
  gsize count = curve->sweep.count;
  g_autofree double *triples = g_new0(double, 3 * count);
  for (gsize p = 0; p < count; p++) {
    triples[3 * p] = curve->sweep.values[p];
    triples[3 * p + 1] = view->scale * curve->low[p];
    triples[3 * p + 2] = view->scale * curve->high[p];
  }
  cas_plot_band(plot, canvas, triples, (int)count, canvas->theme->series[0]);
  for (int line = 0; line < n_lines; line++)
    trace(view, plot,
          curve->lines + (2 * line + 1) * view->dependence->n_rows / (2 * n_lines) * count,
          canvas->theme->muted, 0.35, 0.7);
  trace(view, plot, curve->mean, canvas->theme->series[0], 1, 2.4);
  draw_rug(view, plot);
  int nearest = cas_plot_nearest(plot, canvas, triples, (int)count, 3);
  g_autofree char *spread = nearest >= 0 ? describe_spread(view, nearest) : NULL;
  if (spread)
    cas_plot_reading(plot, canvas, curve->sweep.values[nearest], view->scale * curve->mean[nearest],
                     canvas->theme->series[0], "%s", spread);
}

/* Along the axis, in a cell that lies across it. */
static void draw_range(const View *view, const CasAxis *axis, int point, CasRect cell,
                       gboolean is_upright) {
  CasCanvas *canvas = view->canvas;
  double low = cas_axis_pixel(axis, view->scale * view->curve->low[point]);
  double high = cas_axis_pixel(axis, view->scale * view->curve->high[point]);
  double mean = cas_axis_pixel(axis, view->scale * view->curve->mean[point]);
  double half = fmin(0.3 * (is_upright ? cell.width : cell.height), 8);
  double middle = is_upright ? cell.x + cell.width / 2 : cell.y + cell.height / 2;
  if (!isfinite(view->curve->mean[point]))
    return;
  cas_fill_rect(canvas,
                is_upright ? (CasRect){middle - half, high, 2 * half, low - high}
                           : (CasRect){low, middle - half, high - low, 2 * half},
                band_colour(canvas));
  cas_draw_marker(canvas, is_upright ? middle : mean, is_upright ? mean : middle,
                  CLAMP(half, 2, 4.5), 0, canvas->theme->series[0]);
  if (!cas_pointer_in(canvas, cell))
    return;
  const CasSweep *sweep = &view->curve->sweep;
  g_autofree char *label = cas_input_text(view->model, sweep->input, sweep->values[point]);
  g_autofree char *spread = describe_spread(view, point);
  cas_set_readout(canvas, "%s = %s\n%s", cas_model_input(view->model, sweep->input)->name, label,
                  spread);
}

static void draw_alone(const View *view, CasAxis output) {
  const CasSweep *sweep = &view->curve->sweep;
  g_autofree char *title = cas_column_title(view->model, sweep->input);
  include_curve(view, &output);
  if (!cas_sweep_has_labels(view->model, sweep)) {
    CasPlot plot = {cas_sweep_axis(view->model, sweep, title), .y = output};
    cas_plot_begin(&plot, view->canvas);
    draw_curve(view, &plot, MIN(MOST_LINES, view->dependence->n_rows));
    return;
  }
  g_auto(GStrv) labels = cas_sweep_labels(view->model, sweep);
  CasRect heading = cas_rect_take_top(&view->canvas->area, CAS_LINE_HEIGHT);
  cas_draw_text(view->canvas, heading.x, heading.y, title,
                (CasTextStyle){.max_width = heading.width, .bold = TRUE});
  CasLabelledRows rows = {{.x = output}, sweep->count, .labels = (const char *const *)labels};
  cas_labelled_rows_begin(&rows, view->canvas);
  for (int p = 0; p < sweep->count; p++)
    draw_range(view, &rows.plot.x, p, cas_labelled_row(&rows, p), FALSE);
}

static void draw_small_labels(const View *view, const CasPlot *plot) {
  const CasSweep *sweep = &view->curve->sweep;
  CasRect area = plot->area;
  CasTextStyle style = {0.5, 0, CAS_SMALL_TEXT_SIZE - 1, .colour = &view->canvas->theme->muted};
  g_auto(GStrv) labels = cas_sweep_labels(view->model, sweep);
  style.max_width = area.width / sweep->count;
  for (int p = 0; p < sweep->count; p++) {
    CasRect cell = {area.x + p * style.max_width, area.y, style.max_width, area.height};
    draw_range(view, &plot->y, p, cell, TRUE);
    if (cell.width >= 20)
      cas_draw_label(view->canvas, cell.x + cell.width / 2, area.y + area.height + 1,
                     (const char *const *)labels, sweep->count, p, style);
  }
}

static void draw_small_curve(const View *view, CasPlot *plot, const char *title) {
  CasRect area = plot->area;
  plot->x = cas_sweep_axis(view->model, &view->curve->sweep, title);
  cas_axis_fit(&plot->x, area.x, area.x + area.width, 40);
  double free_from = area.x - PANEL_GAP / 2.0;
  for (int tick = 0; tick < plot->x.n_ticks; tick++) {
    g_autofree char *label = plot->x.offset == 0 ? cas_axis_label(&plot->x, tick)
                                                 : cas_axis_describe(&plot->x, plot->x.ticks[tick]);
    double x = cas_axis_pixel(&plot->x, plot->x.ticks[tick]);
    double half = cas_text_width(view->canvas, label, CAS_SMALL_TEXT_SIZE - 1) / 2;
    if (x - half < free_from || x + half > area.x + area.width + PANEL_GAP / 2.0)
      continue;
    free_from = x + half + 6;
    cas_draw_text(
        view->canvas, x, area.y + area.height + 1, label,
        (CasTextStyle){0.5, 0, CAS_SMALL_TEXT_SIZE - 1, .colour = &view->canvas->theme->muted});
  }
  draw_curve(view, plot, 0);
}

static void draw_panel(const View *view, CasAxis output, CasRect cell, gboolean has_scale) {
  CasCanvas *canvas = view->canvas;
  g_autofree char *title = cas_column_title(view->model, view->curve->sweep.input);
  CasPlot plot = {.y = output,
                  .area = cas_rect_inset(cell, 0, CAS_LINE_HEIGHT + 3, PANEL_GAP, CAS_LINE_HEIGHT)};
  CasRect area = plot.area;
  cas_axis_fit(&plot.y, area.y + area.height, area.y, 22);
  cas_draw_text(canvas, area.x, cell.y + 2, title,
                (CasTextStyle){.max_width = area.width, .bold = TRUE});
  for (int tick = 0; tick < plot.y.n_ticks; tick++) {
    double y = round(cas_axis_pixel(&plot.y, plot.y.ticks[tick])) + 0.5;
    g_autofree char *label = plot.y.offset == 0 ? cas_axis_label(&plot.y, tick)
                                                : cas_axis_describe(&plot.y, plot.y.ticks[tick]);
    cas_set_colour(canvas, canvas->theme->grid, 1);
    cas_draw_line(canvas, area.x, y, area.x + area.width, y, 1);
    if (has_scale)
      cas_draw_text(canvas, area.x - 4, y, label,
                    (CasTextStyle){1, 0.5, CAS_SMALL_TEXT_SIZE, .colour = &canvas->theme->muted});
  }
  cas_set_colour(canvas, canvas->theme->muted, 1);
  cas_draw_line(canvas, area.x, area.y + area.height, area.x + area.width, area.y + area.height, 1);
  if (cas_sweep_has_labels(view->model, &view->curve->sweep))
    draw_small_labels(view, &plot);
  else
    draw_small_curve(view, &plot, title);
  cas_add_target(canvas, cell, view->curve->sweep.input);
}

static void draw_panels(View *view, CasAxis output) {
  CasCanvas *canvas = view->canvas;
  const CasDependence *dependence = view->dependence;
  for (int c = 0; c < dependence->n_curves; c++) {
    view->curve = &dependence->curves[c];
    include_curve(view, &output);
  }
  output.min = view->model->n_classes > 0 ? 0 : output.min;
  output.tight = TRUE;
  CasAxis trial = output;
  cas_axis_fit(&trial, 100, 0, 22);
  double scale_width = 20;
  for (int tick = 0; tick < trial.n_ticks; tick++) {
    g_autofree char *label = trial.offset == 0 ? cas_axis_label(&trial, tick)
                                               : cas_axis_describe(&trial, trial.ticks[tick]);
    scale_width = fmax(scale_width, cas_text_width(canvas, label, CAS_SMALL_TEXT_SIZE));
  }
  double left = CAS_LINE_HEIGHT + scale_width + 8;
  int most_columns = MAX((int)((canvas->area.width - left) / LEAST_PANEL_WIDTH), 1);
  int most_rows = MAX((int)((canvas->area.height - CAS_LINE_HEIGHT) / LEAST_PANEL_HEIGHT), 1);
  int count = MIN(dependence->n_curves, most_columns * most_rows);
  if (count < (int)view->model->inputs->len) {
    g_autofree char *note =
        g_strdup_printf(_("The first %d of %d inputs"), count, (int)view->model->inputs->len);
    cas_draw_legend(canvas, &(CasLegendEntry){note, .swatch = CAS_SWATCH_NONE}, 1);
  }
  CasRect area = cas_rect_inset(canvas->area, left, 0, 0, 0);
  cas_draw_text(canvas, canvas->area.x, area.y + area.height / 2, output.title,
                (CasTextStyle){0.5, 0, .max_width = area.height, .angle = -G_PI_2});
  int columns = CLAMP(cas_rect_best_columns(area, count, 1.3), (count + most_rows - 1) / most_rows,
                      most_columns);
  int rows = (count + columns - 1) / columns;
  for (int c = 0; c < count; c++) {
    int row = c / columns;
    view->curve = &dependence->curves[c];
    draw_panel(view, output,
               (CasRect){area.x + c % columns * area.width / columns,
                         area.y + row * area.height / rows, area.width / columns,
                         area.height / rows},
               c % columns == 0);
  }
}

static void draw_legend(const View *view) {
  const CasTheme *theme = view->canvas->theme;
  gboolean is_alone = view->dependence->n_curves == 1;
  gboolean has_labels = is_alone && cas_sweep_has_labels(view->model, &view->curve->sweep);
  g_autofree char *band = g_strdup_printf(_("The middle %d%% of rows"), CAS_BAND_PERCENT);
  g_autofree char *rows = cas_describe_swept_rows(view->dependence);
  CasLegendEntry entries[5] = {
      {_("Mean"), has_labels ? CAS_SWATCH_MARKER : CAS_SWATCH_LINE, theme->series[0], 0},
      {band, CAS_SWATCH_BLOCK, band_colour(view->canvas), 0}};
  int count = 2;
  if (is_alone && !has_labels)
    entries[count++] = (CasLegendEntry){_("One row"), CAS_SWATCH_LINE,
                                        cas_colour_mix(theme->paper, theme->muted, 0.45), 0};
  if (!has_labels)
    entries[count++] = (CasLegendEntry){_("Where rows lie"), CAS_SWATCH_TICK, theme->muted, 0};
  entries[count++] = (CasLegendEntry){rows, .swatch = CAS_SWATCH_NONE};
  cas_draw_legend(view->canvas, entries, count);
}

static void paint(CasCanvas *canvas, const CasScene *scene) {
  const CasDependence *dependence = scene->subject;
  const CasModel *model = dependence->background->model;
  View view = {canvas, dependence, model, dependence->curves, cas_output_scale(model)};
  g_autofree char *title = cas_prediction_title(model, dependence->output);
  draw_legend(&view);
  if (dependence->n_curves == 1)
    draw_alone(&view, cas_output_axis(model, dependence->output, title));
  else
    draw_panels(&view, cas_output_axis(model, dependence->output, title));
}

static gboolean applies(const CasScene *scene) {
  return ((const CasDependence *)scene->subject)->n_curves > 0;
}

const CasFigure cas_response_figure = {
    "response",
    N_("Response to inputs"),
    .draw = paint,
    .picks = CAS_PICKS_PART,
    .applies = applies,
    .is_large = TRUE,
    .help = N_("What the model predicts as one input changes and the others stay as they are in "
               "each row; a steep line means a strong effect.")};

const CasSubjectType cas_dependence_type = {g_atomic_rc_box_acquire,
                                            (GDestroyNotify)cas_dependence_unref, NULL};
