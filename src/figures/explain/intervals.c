#include "figures/explain/intervals.h"

#include "core/error.h"
#include "explain/wording.h"
#include "figures/legend.h"
#include "figures/readout.h"
#include "model/results.h"

/* In pixels a row. Where there are more rows than that allows, evenly spaced ones are drawn. */
#define LEAST_PITCH 4.5
#define MOST_ROWS 2000
#define REFERENCE_DASH 1

static void draw_headline(CasCanvas *canvas, const CasIntervalCheck *check) {
  int n_rows = check->coverage.n_rows;
  g_autofree char *text =
      n_rows > 0
          ? g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%g%% intervals hold %.1f%% of %d row",
                                        "%g%% intervals hold %.1f%% of %d rows", n_rows),
                            check->level, check->coverage.percent, n_rows)
          : g_strdup_printf(_("%g%% intervals"), check->level);
  CasRect line = cas_rect_take_top(&canvas->area, CAS_LINE_HEIGHT);
  cas_draw_text(canvas, line.x, line.y, text,
                (CasTextStyle){.max_width = line.width, .bold = TRUE});
}

static CasColour bar_colour(const CasCanvas *canvas) {
  return cas_colour_mix(canvas->theme->paper, canvas->theme->series[0], 0.42);
}

static void draw_legend(CasCanvas *canvas, const CasIntervalCheck *check, int n_drawn) {
  const CasTheme *theme = canvas->theme;
  g_autofree char *drawn = g_strdup_printf(_("%d of the rows are drawn"), n_drawn);
  CasLegendEntry entries[5] = {{_("Interval"), CAS_SWATCH_BLOCK, bar_colour(canvas), 0},
                               {_("Prediction"), CAS_SWATCH_LINE, theme->series[0], 0}};
  int count = 2;
  if (check->coverage.n_rows > 0) {
    entries[count++] = (CasLegendEntry){_("Actual"), CAS_SWATCH_MARKER, theme->ink, 0};
    entries[count++] = (CasLegendEntry){_("Outside"), CAS_SWATCH_CROSS, theme->series[1], 0};
  }
  if (n_drawn < (int)check->order->len)
    entries[count++] = (CasLegendEntry){drawn, .swatch = CAS_SWATCH_NONE};
  cas_draw_legend(canvas, entries, count);
}

typedef struct {
  int row;
  double x, prediction, actual;
  CasInterval interval;
} Bar;

static Bar bar_at(const CasIntervalCheck *check, int index, int n_drawn) {
  const CasPrediction *prediction = check->rows->prediction;
  double share = (index + 0.5) / n_drawn;
  int row = g_array_index(check->order, int, (guint)(share * check->order->len));
  return (Bar){row, 100 * share, cas_prediction_value(prediction, row, check->target),
               cas_prediction_actual(prediction, row, check->target),
               cas_prediction_interval(prediction, row, check->target, check->level)};
}

static void read_out(CasCanvas *canvas, const CasIntervalCheck *check, const Bar *bar) {
  const CasExplainedRows *rows = check->rows;
  g_autofree char *predicted = cas_prediction_label(rows->prediction, bar->row, check->target);
  g_autofree char *interval =
      cas_prediction_describe_interval(rows->prediction, bar->row, check->target, check->level);
  g_autofree char *actual = cas_model_format_value(rows->model, check->target, bar->actual);
  cas_set_readout(canvas, _("Row %d\nPredicted: %s\nInterval: %s\nActual: %s"),
                  cas_explained_row_number(rows, bar->row), predicted, interval,
                  *actual ? actual : "–");
}

static void draw_actual(const CasPlot *plot, CasCanvas *canvas, const Bar *bar, double pitch) {
  double x = cas_axis_pixel(&plot->x, bar->x);
  double y = cas_axis_pixel(&plot->y, bar->actual);
  double radius = CLAMP(pitch / 4, 1.4, 3);
  if (bar->actual < bar->interval.low || bar->actual > bar->interval.high)
    cas_draw_cross(canvas, x, y, radius + 1.4, canvas->theme->series[1]);
  else if (!isnan(bar->actual))
    cas_draw_marker(canvas, x, y, radius, 0, canvas->theme->ink);
}

static char *name_target(const CasIntervalCheck *check, gboolean *is_date) {
  const CasModel *model = check->rows->model;
  const CasNotation *notation = cas_model_notation(model, (int)model->inputs->len + check->target);
  *is_date = notation->form == CAS_FORM_DATE;
  return cas_output_title(model, check->target);
}

static void paint_intervals(CasCanvas *canvas, const CasScene *scene) {
  const CasIntervalCheck *check = scene->subject;
  /* Zooming magnifies the same rows, so that the axes stay as they are. */
  double room = (canvas->area.width / canvas->zoom - 3 * CAS_LINE_HEIGHT) / LEAST_PITCH;
  int n_drawn = MIN((int)check->order->len, (int)CLAMP(room, 1, MOST_ROWS));
  draw_headline(canvas, check);
  draw_legend(canvas, check, n_drawn);
  CasPlot plot = {{_("Rows in order of their predictions (%)"), 0, 100, .tight = TRUE},
                  .y = {CAS_EMPTY_RANGE}};
  g_autofree char *title = name_target(check, &plot.y.is_date);
  plot.y.title = title;
  g_autofree Bar *bars = g_new0(Bar, n_drawn + 1);
  g_autofree double *line = g_new0(double, (gsize)2 * n_drawn + 1);
  for (gsize i = 0; i < (gsize)n_drawn; i++) {
    bars[i] = bar_at(check, (int)i, n_drawn);
    line[2 * i] = bars[i].x;
    line[2 * i + 1] = bars[i].prediction;
    cas_axis_include(&plot.y, bars[i].interval.low);
    cas_axis_include(&plot.y, bars[i].interval.high);
    cas_axis_include(&plot.y, bars[i].actual);
  }
  cas_plot_begin(&plot, canvas);

  double pitch = plot.area.width / MAX(n_drawn, 1);
  double width = fmin(0.72 * pitch, 14);
  for (const Bar *bar = bars; bar < bars + n_drawn; bar++) {
    double x = cas_axis_pixel(&plot.x, bar->x);
    double top = cas_axis_pixel(&plot.y, bar->interval.high);
    double height = cas_axis_pixel(&plot.y, bar->interval.low) - top;
    gboolean is_read =
        cas_pointer_in(canvas, (CasRect){x - pitch / 2, plot.area.y, pitch, plot.area.height});
    cas_fill_rect(canvas, (CasRect){x - width / 2, top, width, height},
                  is_read ? canvas->theme->series[0] : bar_colour(canvas));
    if (is_read)
      read_out(canvas, check, bar);
  }
  cas_plot_line(&plot, canvas, line, n_drawn, canvas->theme->series[0], 0);
  for (const Bar *bar = bars; bar < bars + n_drawn; bar++)
    draw_actual(&plot, canvas, bar, pitch);
}

/* Where the coverage of so many independent rows lies 19 times in 20, if the intervals are right.
 * The rows that they were calibrated on add their own chance. */
static void draw_chance(const CasPlot *plot, CasCanvas *canvas, const CasIntervalCheck *check) {
  double n_rows = 1 / (1.0 / check->coverage.n_rows + 1.0 / check->rows->model->intervals->n_rows);
  g_autoptr(GArray) band = g_array_new(FALSE, FALSE, 3 * sizeof(double));
  for (int level = (int)plot->x.min; level <= 100; level++) {
    CasInterval chance = cas_error_interval(CAS_TASK_CLASSIFICATION, level, n_rows);
    g_array_append_vals(band, (double[]){level, chance.low, chance.high}, 1);
  }
  cas_plot_band(plot, canvas, (const double *)band->data, (int)band->len, canvas->theme->muted);
  cas_plot_line(plot, canvas, (double[]){plot->x.min, plot->x.min, 100, 100}, 2,
                canvas->theme->muted, REFERENCE_DASH);
}

static void paint_coverage(CasCanvas *canvas, const CasScene *scene) {
  const CasIntervalCheck *check = scene->subject;
  const CasTheme *theme = canvas->theme;
  if (check->curves[CAS_ALL_WIDTHS]->len == 0) {
    g_autofree char *why = cas_interval_check_describe(check);
    cas_draw_placeholder(canvas, why);
    return;
  }
  const CasLegendEntry entries[] = {
      {_("Exact ± chance"), CAS_SWATCH_LINE, theme->muted, REFERENCE_DASH},
      {_("All rows"), CAS_SWATCH_LINE, theme->series[0], 0},
      {_("Narrower half"), CAS_SWATCH_LINE, theme->series[2], 2},
      {_("Wider half"), CAS_SWATCH_LINE, theme->series[1], 3}};
  int n_curves = check->curves[CAS_WIDER_HALF]->len > 0 ? CAS_N_WIDTHS : 1;
  draw_headline(canvas, check);
  cas_draw_legend(canvas, entries, 1 + n_curves);
  CasPlot plot = {{_("Level asked for (%)"), 50, 100, .tight = TRUE},
                  {_("Rows within their intervals (%)"), 40, 100, .tight = TRUE},
                  .square = TRUE};
  for (int c = 0; c < n_curves; c++)
    cas_axis_include(&plot.y, ((const double *)check->curves[c]->data)[1]);
  cas_plot_begin(&plot, canvas);
  draw_chance(&plot, canvas, check);
  for (int c = n_curves - 1; c >= 0; c--) {
    const double *points = (const double *)check->curves[c]->data;
    int count = (int)check->curves[c]->len;
    cas_plot_line(&plot, canvas, points, count, entries[1 + c].colour, entries[1 + c].variant);
    cas_plot_read(&plot, canvas, entries[1 + c].label, points, count, entries[1 + c].colour);
  }
  if (check->level >= plot.x.min)
    cas_draw_marker(canvas, cas_axis_pixel(&plot.x, check->level),
                    cas_axis_pixel(&plot.y, check->coverage.percent), 4, 0, theme->series[0]);
}

static char *describe(const CasScene *scene) {
  return g_strdup(((const CasIntervalCheck *)scene->subject)->rows->description);
}

const CasSubjectType cas_interval_check_type = {g_atomic_rc_box_acquire,
                                                (GDestroyNotify)cas_interval_check_unref, describe};

static gboolean applies(const CasScene *scene) {
  return scene->subject_type == &cas_interval_check_type;
}

const CasFigure cas_intervals_figure = {
    "intervals", N_("Prediction intervals"), .draw = paint_intervals, .applies = applies,
    .help = N_("Each bar is one row’s interval, longer where the model is less sure; a cross is an "
               "actual value that it missed.")};

const CasFigure cas_coverage_figure = {
    "coverage",
    N_("Coverage"),
    .draw = paint_coverage,
    .applies = applies,
    .help = N_("How many rows the intervals hold at each level; within the grey band, they keep "
               "their promise."),
    .is_square = TRUE};
