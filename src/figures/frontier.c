/* The models that a run offers: their loss on held-out rows, against their connections. */
#include "figures/legend.h"
#include "figures/painters.h"
#include "figures/plot.h"
#include "network/size-text.h"
#include "run/choice.h"

/* Losses closer together than this read better on a linear axis. */
#define WIDE_RATIO 6

static double loss_of(const CasRun *run, int index) {
  return cas_shown_loss(run->setup, cas_frontier_point(run->frontier, index)->loss);
}

static gboolean is_regression(const CasRun *run) {
  return run->setup->encoding->task == CAS_TASK_REGRESSION;
}

static CasPlot choose_axes(const CasScene *scene, const char *y_title) {
  const CasFrontier *frontier = scene->run->frontier;
  CasPlot plot = {
      .x = {_("Connections"), CAS_EMPTY_RANGE, .logarithmic = TRUE, .whole_numbers = TRUE},
      .y = {y_title, CAS_EMPTY_RANGE}};
  for (int i = 0; i < cas_frontier_length(frontier); i++) {
    cas_axis_include(&plot.x, cas_frontier_point(frontier, i)->connections);
    cas_axis_include(&plot.y, loss_of(scene->run, i));
  }
  cas_axis_include(&plot.y, cas_shown_loss(scene->run->setup, frontier->linear_loss));
  plot.y.logarithmic =
      !scene->linear_loss && plot.y.min > 0 && plot.y.max > WIDE_RATIO * plot.y.min;
  return plot;
}

static double x_of(const CasPlot *plot, const CasFrontier *frontier, int index) {
  return cas_axis_pixel(&plot->x, cas_frontier_point(frontier, index)->connections);
}

/* Each point owns the strip of the plot that is nearest to it, so that no click misses. */
static CasRect strip_of(const CasPlot *plot, const CasFrontier *frontier, int index) {
  CasRect area = cas_rect_inset(plot->area, -6, -6, -6, -6);
  double x = x_of(plot, frontier, index);
  double left = index > 0 ? (x + x_of(plot, frontier, index - 1)) / 2 : area.x;
  double right = index + 1 < cas_frontier_length(frontier)
                     ? (x + x_of(plot, frontier, index + 1)) / 2
                     : area.x + area.width;
  return (CasRect){left, area.y, right - left, area.height};
}

/* It gives no test figure, since the reader is about to choose. */
static void read_out(CasCanvas *canvas, const CasRun *run, int index) {
  const CasFrontierPoint *point = cas_frontier_point(run->frontier, index);
  g_autofree char *network = cas_network_describe(point->trained.network);
  cas_set_readout(canvas,
                  is_regression(run) ? _("%s\nConnections: %d, RMSE: %.4g")
                                     : _("%s\nConnections: %d, loss: %.4g"),
                  network, point->connections, loss_of(run, index));
}

static void draw_point(const CasPlot *plot, CasCanvas *canvas, const CasRun *run, int index) {
  const CasTheme *theme = canvas->theme;
  double x = x_of(plot, run->frontier, index);
  double y = cas_axis_pixel(&plot->y, fmax(loss_of(run, index), plot->y.min));
  gboolean is_hovered = cas_add_target(canvas, strip_of(plot, run->frontier, index), index);
  if (index == run->chosen_point) {
    cas_draw_marker(canvas, x, y, 6.6, 3, theme->paper);
    cas_draw_marker(canvas, x, y, 5.2, 3, theme->ink);
  } else {
    cas_draw_marker(canvas, x, y, is_hovered ? 5.5 : 3.2, 0, theme->series[CAS_VALIDATION]);
  }
  if (is_hovered)
    read_out(canvas, run, index);
}

void cas_paint_frontier(CasCanvas *canvas, const CasScene *scene) {
  const CasTheme *theme = canvas->theme;
  const CasRun *run = scene->run;
  const CasFrontier *frontier = run->frontier;
  g_autofree char *measure = cas_shown_loss_title(run->setup);
  g_autofree char *rows = is_regression(run) ? g_strdup_printf(_("%s, held out"), measure)
                                             : cas_run_describe_frontier_loss(run);
  double linear = cas_shown_loss(run->setup, frontier->linear_loss);
  g_autofree char *chosen = g_strdup_printf(
      _("Chosen: %d"), cas_frontier_point(frontier, run->chosen_point)->connections);
  const CasLegendEntry legend[] = {
      {chosen, CAS_SWATCH_MARKER, theme->ink, 3},
      {_("Linear model"), CAS_SWATCH_LINE, theme->muted, CAS_BASELINE_DASH}};
  cas_draw_legend(canvas, legend, 1 + (isfinite(frontier->linear_loss) != 0));
  gboolean fits = cas_text_width(canvas, rows, 0) < canvas->area.height;
  CasPlot plot = choose_axes(scene, fits                 ? rows
                                    : is_regression(run) ? _("Held-out RMSE")
                                                         : _("Held-out loss"));
  cas_plot_begin(&plot, canvas);
  cas_plot_line(&plot, canvas, (double[]){plot.x.min, linear, plot.x.max, linear}, 2, theme->muted,
                CAS_BASELINE_DASH);
  int count = cas_frontier_length(frontier);
  g_autofree double *line = g_new(double, 2 * (gsize)count);
  for (gsize i = 0; i < (gsize)count; i++) {
    line[2 * i] = cas_frontier_point(frontier, (int)i)->connections;
    line[2 * i + 1] = fmax(loss_of(run, (int)i), plot.y.min);
  }
  cas_plot_line(&plot, canvas, line, count, theme->series[CAS_VALIDATION], 0);
  for (int i = 0; i < count; i++)
    if (i != run->chosen_point)
      draw_point(&plot, canvas, run, i);
  draw_point(&plot, canvas, run, run->chosen_point);
}
