/* A series with its latest backtests and its forecast. Of a long one the plot has only the end,
 * below a strip that shows where that lies in the whole. */
#include "figures/time/forecast-figure.h"

#include "figures/legend.h"
#include "figures/painters.h"
#include "figures/plot.h"

#include <math.h>

#define LEAST_STEPS_SHOWN 150 /* a shorter series is always shown whole */
#define HORIZONS_SHOWN 6
#define LONGEST_BRIDGED_GAP 3 /* steps, such as a holiday */
#define STRIP_HEIGHT 44
#define LEAST_HEIGHT_WITH_STRIP 190
#define LEAST_PANEL_WIDTH 230
#define LEAST_PANEL_HEIGHT 125
#define MOST_PANELS 12
#define MARKED_SPACING 7 /* pixels between steps that leave room for a dot on each */
#define BACKTEST_DASH 1
#define BAND_STRENGTH 0.25

enum { FORECAST_COLOUR, BACKTEST_COLOUR };

static gpointer ref_forecast(gpointer forecast) {
  return cas_forecast_ref(forecast);
}

static void unref_forecast(gpointer forecast) {
  cas_forecast_unref(forecast);
}

static char *describe_forecast(const CasScene *scene) {
  return g_strdup(((const CasForecast *)scene->subject)->history->name);
}

const CasSubjectType cas_forecast_subject = {ref_forecast, unref_forecast, describe_forecast};

typedef struct {
  CasCanvas *canvas;
  const CasForecast *forecast;
  const CasClock *clock;
  const CasSeries *series;
  const CasOutlook *ahead;
  int first;            /* the first step in the plot */
  GPtrArray *backtests; /* the CasOutlooks in it, latest first; none overlaps another */
  CasPlot plot;
} Panel;

static CasColour history_colour(const CasTheme *theme) {
  return theme->is_grey ? theme->muted : cas_colour_mix(theme->ink, theme->paper, 0.2);
}

static double time_at(const Panel *panel, int step) {
  return cas_clock_time(panel->clock, panel->series->first + step);
}

static double x_at(const Panel *panel, int step) {
  return cas_axis_pixel(&panel->plot.x, time_at(panel, step));
}

static int end_of(const Panel *panel) {
  return panel->series->n_steps + panel->forecast->horizon;
}

static double spacing(const Panel *panel) {
  return panel->plot.area.width / (end_of(panel) - panel->first);
}

static void choose_steps(Panel *panel, int series, gboolean alone) {
  const CasForecast *forecast = panel->forecast;
  int n_steps = panel->series->n_steps;
  int shown = MAX(HORIZONS_SHOWN * forecast->horizon, LEAST_STEPS_SHOWN / 2) / (alone ? 1 : 2);
  panel->first = n_steps > 2 * shown ? n_steps - shown : 0;
  int free_until = n_steps;
  for (int i = forecast->backtests ? (int)forecast->backtests->len - 1 : -1; i >= 0; i--) {
    const CasOutlook *backtest = cas_outlook_at(forecast->backtests, i);
    if (backtest->series == series && backtest->origin >= panel->first &&
        backtest->origin + forecast->horizon <= free_until) {
      g_ptr_array_add(panel->backtests, (gpointer)backtest);
      free_until = backtest->origin;
    }
  }
}

static void set_axes(Panel *panel) {
  const CasSeriesFormat *format = panel->forecast->format;
  gboolean is_date = panel->clock->unit != CAS_CLOCK_NUMBERS;
  const char *title = format->time[CAS_TIME_MAIN].name;
  for (int part = CAS_TIME_MAIN + 1; part < CAS_N_TIME_PARTS; part++)
    title = format->time[part].name ? NULL : title;
  if (!title || format->lacks_names)
    title = is_date ? _("Date") : C_("time", "Step");
  panel->plot = (CasPlot){.x = {title, time_at(panel, panel->first), time_at(panel, end_of(panel)),
                                .whole_numbers = !is_date && fmod(panel->clock->step, 1) == 0,
                                .tight = TRUE, .is_date = is_date},
                          .y = {format->target.name, CAS_EMPTY_RANGE}};
  CasAxis *y = &panel->plot.y;
  for (int step = panel->first; step < panel->series->n_steps; step++)
    cas_axis_include(y, panel->series->values[step]);
  for (int h = 0; h < panel->forecast->horizon; h++) {
    cas_axis_include(y, panel->ahead->steps[h].low);
    cas_axis_include(y, panel->ahead->steps[h].high);
    cas_axis_include(y, panel->ahead->steps[h].prediction);
    for (guint i = 0; i < panel->backtests->len; i++)
      cas_axis_include(y, ((const CasOutlook *)panel->backtests->pdata[i])->steps[h].prediction);
  }
}

/* Where several steps share a pixel, the line goes to the lowest and the highest of them. */
static void draw_values(const Panel *panel, const CasAxis *x, const CasAxis *y, int first,
                        double width) {
  cairo_t *cr = panel->canvas->cr;
  const CasSeries *series = panel->series;
  double pixels = fabs(x->end - x->start) * (panel->canvas->for_print ? 3 : 1);
  int stride = (int)fmax((series->n_steps - first) / fmax(pixels, 1), 1);
  cairo_save(cr);
  for (int step = first, drawn = G_MININT / 2; step < series->n_steps; step += stride) {
    double low = NAN;
    double high = NAN;
    for (int i = step; i < MIN(step + stride, series->n_steps); i++) {
      low = fmin(low, series->values[i]);
      high = fmax(high, series->values[i]);
    }
    if (isnan(low))
      continue;
    double at = cas_axis_pixel(x, time_at(panel, step));
    if (step - drawn > stride + LONGEST_BRIDGED_GAP)
      cairo_move_to(cr, at, cas_axis_pixel(y, low));
    cairo_line_to(cr, at, cas_axis_pixel(y, low));
    if (high > low)
      cairo_line_to(cr, at, cas_axis_pixel(y, high));
    drawn = step;
  }
  cas_set_colour(panel->canvas, history_colour(panel->canvas->theme), 1);
  cairo_set_line_width(cr, width);
  cairo_set_line_cap(cr, CAIRO_LINE_CAP_ROUND);
  cairo_set_line_join(cr, CAIRO_LINE_JOIN_BEVEL);
  cairo_stroke(cr);
  cairo_restore(cr);
}

static void draw_strip(const Panel *panel, CasRect strip) {
  CasCanvas *canvas = panel->canvas;
  CasRect plot = panel->plot.area;
  CasRect caption = cas_rect_take_bottom(&strip, CAS_LINE_HEIGHT - 3);
  CasAxis x = {.min = time_at(panel, 0),
               time_at(panel, end_of(panel)),
               .start = plot.x,
               plot.x + plot.width};
  CasAxis y = {CAS_EMPTY_RANGE, .tight = TRUE};
  for (int step = 0; step < panel->series->n_steps; step++)
    cas_axis_include(&y, panel->series->values[step]);
  cas_axis_fit(&y, strip.y + strip.height - 2, strip.y + 4, STRIP_HEIGHT);
  double start = fmin(cas_axis_pixel(&x, time_at(panel, panel->first)), x.end - 4);
  const CasTheme *theme = canvas->theme;
  cas_fill_rect(canvas, (CasRect){start, strip.y + 2, x.end - start, strip.height - 2},
                cas_colour_mix(theme->paper, theme->series[FORECAST_COLOUR], BAND_STRENGTH));
  draw_values(panel, &x, &y, 0, 0.6);
  g_autofree char *from = cas_clock_label(panel->clock, panel->series->first);
  from[strcspn(from, " ")] = '\0';
  g_autofree char *steps = cas_clock_describe(panel->clock, panel->series->n_steps);
  g_autofree char *text =
      g_strdup_printf(_("All %s, from %s; the shaded end is shown below"), steps, from);
  cas_draw_text(canvas, plot.x, caption.y, text,
                (CasTextStyle){0, 0, CAS_SMALL_TEXT_SIZE, plot.width, .colour = &theme->muted});
}

static void draw_predictions(const Panel *panel, const CasOutlook *outlook, int kind) {
  int horizon = panel->forecast->horizon;
  CasColour colour = panel->canvas->theme->series[kind];
  g_autofree double *points = g_new(double, (gsize)2 * horizon);
  for (gsize h = 0; h < (gsize)horizon; h++) {
    points[2 * h] = time_at(panel, outlook->origin + (int)h);
    points[2 * h + 1] = outlook->steps[h].prediction;
  }
  cas_plot_line(&panel->plot, panel->canvas, points, horizon, colour,
                kind == BACKTEST_COLOUR ? BACKTEST_DASH : 0);
  /* A backtest's one mark shows where it starts. */
  int n_marked = kind == FORECAST_COLOUR && spacing(panel) >= MARKED_SPACING ? horizon : 1;
  for (int h = 0; h < n_marked; h++)
    cas_draw_marker(panel->canvas, x_at(panel, outlook->origin + h),
                    cas_axis_pixel(&panel->plot.y, outlook->steps[h].prediction), 2.3, kind,
                    colour);
}

/* It opens from the last value, so that even one step has a width. */
static void draw_interval(const Panel *panel) {
  cairo_t *cr = panel->canvas->cr;
  const CasAxis *y = &panel->plot.y;
  int origin = panel->series->n_steps;
  int horizon = panel->forecast->horizon;
  cairo_move_to(cr, x_at(panel, origin - 1), cas_axis_pixel(y, panel->series->values[origin - 1]));
  for (int i = 0; i < 2 * horizon; i++) {
    int h = i < horizon ? i : 2 * horizon - 1 - i;
    double value = i < horizon ? panel->ahead->steps[h].low : panel->ahead->steps[h].high;
    if (isfinite(value))
      cairo_line_to(cr, x_at(panel, origin + h), cas_axis_pixel(y, value));
  }
  cas_set_colour(panel->canvas, panel->canvas->theme->series[FORECAST_COLOUR], BAND_STRENGTH);
  cairo_fill(cr);
}

static void add_reading(const Panel *panel, GString *text, const char *name, int step, double value,
                        CasColour colour) {
  g_autofree char *number = cas_axis_describe(&panel->plot.y, value);
  g_string_append_printf(g_string_append_c(text, '\n'), _("%s: %s"), name, number);
  cas_draw_marker(panel->canvas, x_at(panel, step), cas_axis_pixel(&panel->plot.y, value), 3.5, 0,
                  colour);
}

static void read_out(const Panel *panel) {
  CasCanvas *canvas = panel->canvas;
  const CasTheme *theme = canvas->theme;
  const CasSeries *series = panel->series;
  gint64 tick = cas_clock_tick(panel->clock, cas_axis_value(&panel->plot.x, canvas->pointer_x));
  int step = (int)CLAMP(tick - series->first, panel->first, end_of(panel) - 1);
  g_autofree char *label = cas_clock_label(panel->clock, series->first + step);
  g_autoptr(GString) text = g_string_new(label);
  cas_plot_vertical(&panel->plot, canvas, time_at(panel, step), theme->muted);
  if (step >= series->n_steps) {
    const CasForecastStep *ahead = &panel->ahead->steps[step - series->n_steps];
    g_autofree char *low = cas_axis_describe(&panel->plot.y, ahead->low);
    g_autofree char *high = cas_axis_describe(&panel->plot.y, ahead->high);
    add_reading(panel, text, _("Forecast"), step, ahead->prediction,
                theme->series[FORECAST_COLOUR]);
    g_string_append_printf(g_string_append_c(text, '\n'), _("%d%% interval: %s to %s"),
                           CAS_FORECAST_LEVEL, low, high);
  } else if (!isnan(series->values[step])) {
    add_reading(panel, text, _("Actual"), step, series->values[step], history_colour(theme));
  }
  for (guint i = 0; i < panel->backtests->len; i++) {
    const CasOutlook *backtest = panel->backtests->pdata[i];
    if (step >= backtest->origin && step < backtest->origin + panel->forecast->horizon)
      add_reading(panel, text, _("Backtest"), step,
                  backtest->steps[step - backtest->origin].prediction,
                  theme->series[BACKTEST_COLOUR]);
  }
  cas_set_readout(canvas, "%s", text->str);
}

static void draw_panel(CasCanvas *canvas, const CasForecast *forecast, int index, gboolean alone) {
  g_autoptr(GPtrArray) backtests = g_ptr_array_new();
  Panel panel = {canvas,
                 forecast,
                 &forecast->format->clock,
                 &forecast->history->series[index],
                 cas_outlook_at(forecast->ahead, index),
                 .backtests = backtests};
  choose_steps(&panel, index, alone);
  set_axes(&panel);
  if (panel.series->name) {
    CasRect line = cas_rect_take_top(&canvas->area, CAS_LINE_HEIGHT - 3);
    cas_draw_text(canvas, line.x + line.width / 2, line.y, panel.series->name,
                  (CasTextStyle){0.5, 0, .max_width = line.width, .bold = TRUE});
  }
  gboolean has_strip = alone && panel.first > 0 && canvas->zoom <= 1 &&
                       canvas->area.height >= LEAST_HEIGHT_WITH_STRIP;
  CasRect strip = cas_rect_take_top(&canvas->area, has_strip ? STRIP_HEIGHT : 0);
  cas_plot_begin(&panel.plot, canvas);
  if (has_strip)
    draw_strip(&panel, strip);
  cas_plot_vertical(&panel.plot, canvas, time_at(&panel, panel.series->n_steps - 1),
                    cas_colour_mix(canvas->theme->muted, canvas->theme->paper, 0.4));
  draw_interval(&panel);
  draw_values(&panel, &panel.plot.x, &panel.plot.y, panel.first, spacing(&panel) < 1.5 ? 0.8 : 1.3);
  for (guint i = 0; i < backtests->len; i++)
    draw_predictions(&panel, backtests->pdata[i], BACKTEST_COLOUR);
  draw_predictions(&panel, panel.ahead, FORECAST_COLOUR);
  if (cas_pointer_in(canvas, panel.plot.area))
    read_out(&panel);
}

static void draw_legend(CasCanvas *canvas, const CasForecast *forecast, int n_shown) {
  const CasTheme *theme = canvas->theme;
  CasColour colour = theme->series[FORECAST_COLOUR];
  g_autofree char *interval = g_strdup_printf(_("%d%% interval"), CAS_FORECAST_LEVEL);
  g_autofree char *some =
      g_strdup_printf(_("The first %d of %d series"), n_shown, forecast->history->n_series);
  CasLegendEntry entries[5] = {{_("Actual"), CAS_SWATCH_LINE, history_colour(theme), 0}};
  int count = 1;
  if (forecast->backtests && forecast->backtests->len > 0)
    entries[count++] = (CasLegendEntry){_("Backtests"), CAS_SWATCH_MARKED_LINE,
                                        theme->series[BACKTEST_COLOUR], BACKTEST_DASH};
  entries[count++] = (CasLegendEntry){_("Forecast"), CAS_SWATCH_MARKED_LINE, colour, 0};
  entries[count++] = (CasLegendEntry){interval, CAS_SWATCH_BLOCK,
                                      cas_colour_mix(theme->paper, colour, BAND_STRENGTH), 0};
  if (n_shown > 1 && n_shown < forecast->history->n_series)
    entries[count++] = (CasLegendEntry){some, .swatch = CAS_SWATCH_NONE};
  cas_draw_legend(canvas, entries, count);
}

void cas_paint_forecast(CasCanvas *canvas, const CasScene *scene) {
  const CasForecast *forecast = scene->subject ? scene->subject : scene->run->forecast;
  if (!forecast || !forecast->history) {
    cas_draw_placeholder(canvas, forecast ? _("The run was saved without its series.")
                                          : _("The forecast is made when training ends."));
    return;
  }
  int n_series = forecast->history->n_series;
  /* A zoom must not change which series are shown. */
  double zoom = fmax(canvas->zoom, 1);
  int most_columns = MAX((int)(canvas->area.width / zoom / LEAST_PANEL_WIDTH), 1);
  int most_rows =
      MAX((int)((canvas->area.height / zoom - CAS_LINE_HEIGHT) / LEAST_PANEL_HEIGHT), 1);
  int count = scene->part > 0 ? 1 : MIN(n_series, MIN(most_columns * most_rows, MOST_PANELS));
  draw_legend(canvas, forecast, count);
  CasRect whole = canvas->area;
  int columns = (count + most_rows - 1) / most_rows;
  int rows = (count + columns - 1) / columns;
  for (int i = 0; i < count; i++) {
    int row = i / columns;
    canvas->area =
        (CasRect){whole.x + whole.width * (i % columns) / columns,
                  whole.y + whole.height * row / rows, whole.width / columns, whole.height / rows};
    draw_panel(canvas, forecast, scene->part > 0 ? MIN(scene->part, n_series) - 1 : i, count == 1);
  }
}
