#include "figures/time/lanes.h"

#include "core/error.h"
#include "figures/legend.h"
#include "figures/readout.h"

#include <math.h>

#define LABEL_GAP 6
#define TICK_LABEL_WIDTH 40
#define LABEL_HEIGHT 12
#define MAX_COLUMNS 2000
#define CATEGORY_TINT 0.45

static void clear_lane(gpointer data) {
  CasLane *lane = data;
  g_free(lane->name);
  g_free(lane->values);
  g_free(lane->shades);
  g_free(lane->marks);
}

CasLanes cas_lanes_new(const char *title, int n_steps) {
  CasLanes panel = {title, n_steps, .lanes = g_array_new(FALSE, FALSE, sizeof(CasLane))};
  g_array_set_clear_func(panel.lanes, clear_lane);
  return panel;
}

void cas_lanes_clear(CasLanes *panel) {
  g_array_unref(panel->lanes);
}

static CasLane *lane_at(const CasLanes *panel, int index) {
  return &g_array_index(panel->lanes, CasLane, index);
}

CasLane *cas_lanes_add(CasLanes *panel, char *name) {
  CasLane lane = {.values = g_new0(double, panel->n_steps),
                  .shades = g_new0(double, panel->n_steps),
                  .marks = g_new0(guint8, panel->n_steps)};
  lane.name = name;
  g_array_append_val(panel->lanes, lane);
  return lane_at(panel, (int)panel->lanes->len - 1);
}

double cas_lanes_label_width(const CasLanes *panel, CasCanvas *canvas) {
  double width = TICK_LABEL_WIDTH;
  for (int i = 0; !panel->as_lines && i < (int)panel->lanes->len; i++)
    width = MAX(width, cas_text_width(canvas, lane_at(panel, i)->name, CAS_SMALL_TEXT_SIZE));
  return width + 2 * LABEL_GAP;
}

static void draw_label(CasCanvas *canvas, CasRect cells, double y, const char *text) {
  cas_draw_text(canvas, cells.x - LABEL_GAP, y, text,
                (CasTextStyle){1, 0.5, CAS_SMALL_TEXT_SIZE,
                               MAX(cells.x - canvas->area.x - LABEL_GAP, 1),
                               .colour = &canvas->theme->muted});
}

/* The legend follows the title, on its line. */
static void draw_names(const CasLanes *panel, CasCanvas *canvas, CasRect line) {
  g_autofree CasLegendEntry *entries = g_new0(CasLegendEntry, panel->lanes->len);
  for (int i = 0; i < (int)panel->lanes->len; i++)
    entries[i] =
        (CasLegendEntry){lane_at(panel, i)->name, CAS_SWATCH_LINE, canvas->theme->series[i], i};
  CasRect whole = canvas->area;
  double taken = cas_styled_width(canvas, panel->title, (CasTextStyle){.bold = TRUE});
  canvas->area = cas_rect_inset(line, taken + LABEL_GAP, -1, 0, -CAS_LINE_HEIGHT);
  if (cas_legend_fits_a_line(canvas, entries, (int)panel->lanes->len))
    cas_draw_legend(canvas, entries, (int)panel->lanes->len);
  canvas->area = whole;
}

/* A line breaks at a gap, and a value between two gaps is a dot. */
static void draw_stretches(const CasPlot *plot, CasCanvas *canvas, const double *points,
                           gsize n_steps, int series) {
  CasColour colour = canvas->theme->series[series];
  for (gsize first = 0, end = 0; first < n_steps; first = ++end) {
    while (end < n_steps && !isnan(points[2 * end + 1]))
      end++;
    if (end - first > 1)
      cas_plot_line(plot, canvas, points + 2 * first, (int)(end - first), colour, series);
    else if (end > first)
      cas_draw_marker(canvas, cas_axis_pixel(&plot->x, points[2 * first]),
                      cas_axis_pixel(&plot->y, points[2 * first + 1]), 2.5, series, colour);
  }
}

static void draw_lines(const CasLanes *panel, CasCanvas *canvas, CasPlot plot) {
  for (int i = 0; i < (int)panel->lanes->len; i++)
    for (int step = 0; step < panel->n_steps; step++)
      cas_axis_include(&plot.y, lane_at(panel, i)->values[step]);
  CasRect area = plot.area;
  cas_axis_fit(&plot.y, area.y + area.height, area.y + LABEL_GAP, 20);
  for (int tick = 0; tick < plot.y.n_ticks; tick++) {
    double y = cas_axis_pixel(&plot.y, plot.y.ticks[tick]);
    g_autofree char *label = plot.y.offset != 0 ? cas_axis_describe(&plot.y, plot.y.ticks[tick])
                                                : cas_axis_label(&plot.y, tick);
    cas_set_colour(canvas, canvas->theme->grid, 1);
    cas_draw_line(canvas, area.x, y, area.x + area.width, y, 1);
    draw_label(canvas, area, y, label);
  }
  g_autofree double *points = g_new0(double, 2L * panel->n_steps);
  for (int i = 0; i < (int)panel->lanes->len; i++) {
    for (gsize step = 0; step < (gsize)panel->n_steps; step++) {
      points[2 * step] = (double)step + 1;
      points[2 * step + 1] = lane_at(panel, i)->values[step];
    }
    draw_stretches(&plot, canvas, points, panel->n_steps, i);
    cas_plot_read(&plot, canvas, lane_at(panel, i)->name, points, panel->n_steps,
                  canvas->theme->series[i]);
  }
}

static CasColour colour_of(const CasTheme *theme, const CasLane *lane, int step) {
  if (isnan(lane->values[step]))
    return theme->paper;
  if (lane->column && cas_column_has_labels(lane->column))
    return cas_colour_mix(theme->paper, theme->series[(int)lane->values[step] % CAS_N_SERIES],
                          CATEGORY_TINT);
  return cas_theme_diverging(theme, CLAMP(lane->shades[step], -1, 1));
}

static char *write_cell(const CasLane *lane, int step) {
  return lane->column ? cas_column_text(lane->column, lane->first_row + step)
                      : g_strdup_printf("%.3g", lane->values[step]);
}

static void annotate(const CasLanes *panel, CasCanvas *canvas, const CasLane *lane, CasRect row) {
  double width = row.width / panel->n_steps;
  gboolean has_room = lane->has_words && width >= LABEL_HEIGHT && row.height >= LABEL_HEIGHT;
  for (int step = 0; step < panel->n_steps; step++) {
    double x = row.x + (step + 0.5) * width;
    double y = row.y + row.height / 2;
    g_autofree char *word = has_room ? write_cell(lane, step) : NULL;
    /* In a narrow cell, a word cut short would be little but its ellipsis. */
    if (word &&
        (width >= 3 * LABEL_HEIGHT || cas_styled_width(canvas, word, (CasTextStyle){0}) < width))
      cas_draw_text(canvas, x, y, word, (CasTextStyle){0.5, 0.5, .max_width = width});
    if (!lane->marks[step])
      continue;
    double radius = CLAMP(MIN(width, row.height) / 4, 2, 3.5);
    cas_draw_marker(canvas, x, y, radius + 1, 0, canvas->theme->paper);
    cas_draw_marker(canvas, x, y, radius, 0, canvas->theme->ink);
  }
  if (!cas_pointer_in(canvas, row))
    return;
  int step = CLAMP((int)((canvas->pointer_x - row.x) / width), 0, panel->n_steps - 1);
  g_autofree char *text = write_cell(lane, step);
  cas_set_readout(canvas, _("Step %d\n%s: %s"), step + 1, lane->name, text ? text : _("missing"));
}

static void draw_cells(const CasLanes *panel, CasCanvas *canvas, CasRect area) {
  int n_lanes = (int)panel->lanes->len;
  gsize n_columns = MIN(panel->n_steps, MAX_COLUMNS);
  g_autofree guint32 *pixels = g_new0(guint32, n_lanes * n_columns);
  for (int i = 0; i < n_lanes; i++)
    for (gsize column = 0; column < n_columns; column++)
      pixels[i * n_columns + column] = cas_pixel(
          colour_of(canvas->theme, lane_at(panel, i), (int)(column * panel->n_steps / n_columns)));
  cas_draw_image(canvas, area, pixels, (int)n_columns, n_lanes, FALSE);
  cas_set_colour(canvas, canvas->theme->grid, 1);
  cairo_set_line_width(canvas->cr, 1);
  cairo_rectangle(canvas->cr, area.x, area.y, area.width, area.height);
  cairo_stroke(canvas->cr);
  double height = area.height / n_lanes;
  int every = (int)fmin(ceil(LABEL_HEIGHT / height), n_lanes);
  for (int i = 0; i < n_lanes; i++) {
    CasRect row = {area.x, area.y + i * height, area.width, height};
    if (i % every == 0)
      draw_label(canvas, area, row.y + height / 2, lane_at(panel, i)->name);
    annotate(panel, canvas, lane_at(panel, i), row);
  }
}

void cas_lanes_draw(const CasLanes *panel, CasCanvas *canvas, CasRect area, const CasAxis *steps) {
  area = cas_rect_inset(area, steps->start - area.x, 0, 0, 0);
  CasRect line = cas_rect_take_top(&area, CAS_LINE_HEIGHT);
  /* A long title starts above the names. */
  double excess =
      cas_styled_width(canvas, panel->title, (CasTextStyle){.bold = TRUE}) + 1 - line.width;
  double lead = CLAMP(excess, 0, line.x - canvas->area.x);
  cas_draw_text(canvas, line.x - lead, line.y + line.height / 2 - 1, panel->title,
                (CasTextStyle){0, 0.5, .max_width = line.width + lead, .bold = TRUE});
  if (!panel->as_lines) {
    draw_cells(panel, canvas, area);
    return;
  }
  draw_names(panel, canvas, line);
  draw_lines(panel, canvas, (CasPlot){*steps, {panel->title, CAS_EMPTY_RANGE}, .area = area});
}

void cas_lanes_draw_axis(CasCanvas *canvas, const CasAxis *steps, double top) {
  for (int tick = 0; tick < steps->n_ticks; tick++) {
    g_autofree char *label = cas_axis_label(steps, tick);
    cas_draw_text(canvas, cas_axis_pixel(steps, steps->ticks[tick]), top + 3, label,
                  (CasTextStyle){0.5, 0, CAS_SMALL_TEXT_SIZE, .colour = &canvas->theme->muted});
  }
  cas_draw_text(canvas, (steps->start + steps->end) / 2, top + CAS_LINE_HEIGHT + 1, steps->title,
                (CasTextStyle){.align_x = 0.5});
}
