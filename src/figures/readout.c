#include "figures/readout.h"

#include "core/error.h"

#include <math.h>

#define PADDING 6
#define POINTER_GAP 14
#define SWATCH_WIDTH 13
#define ROW_HEIGHT 16.0
#define END_REACH 12 /* pixels beyond a series' end from which it is still read */

typedef struct {
  CasRect plot;
  double x, y; /* in pixels */
  CasColour colour;
  char *heading, *text;
} Reading;

static void clear_reading(gpointer reading) {
  g_free(((Reading *)reading)->heading);
  g_free(((Reading *)reading)->text);
}

static char *name_value(const char *name, const CasAxis *axis, double value) {
  g_autofree char *text = axis->whole_numbers && value == round(value)
                              ? g_strdup_printf("%.0f", value)
                              : cas_axis_describe(axis, value);
  return name && *name ? g_strdup_printf(_("%s: %s"), name, text) : g_steal_pointer(&text);
}

void cas_plot_reading(const CasPlot *plot, CasCanvas *canvas, double x, double y, CasColour colour,
                      const char *format, ...) {
  if (!cas_pointer_in(canvas, plot->area))
    return;
  if (!canvas->readings) {
    canvas->readings = g_array_new(FALSE, FALSE, sizeof(Reading));
    g_array_set_clear_func(canvas->readings, clear_reading);
  }
  va_list arguments;
  va_start(arguments, format);
  Reading reading = {plot->area,
                     cas_axis_pixel(&plot->x, x),
                     cas_axis_pixel(&plot->y, y),
                     colour,
                     name_value(plot->x.title, &plot->x, x),
                     g_strdup_vprintf(format, arguments)};
  va_end(arguments);
  g_array_append_val(canvas->readings, reading);
}

int cas_plot_nearest(const CasPlot *plot, const CasCanvas *canvas, const double *points,
                     int n_points, int stride) {
  if (!cas_pointer_in(canvas, plot->area))
    return -1;
  int nearest = -1;
  double least = INFINITY;
  gboolean to_left = FALSE;
  gboolean to_right = FALSE;
  for (int i = 0; i < n_points; i++, points += stride) {
    double away = cas_axis_pixel(&plot->x, points[0]) - canvas->pointer_x;
    if (!isfinite(points[0] + points[1]))
      continue;
    to_left |= away <= END_REACH;
    to_right |= away >= -END_REACH;
    if (fabs(away) <= least) {
      nearest = i;
      least = fabs(away);
    }
  }
  return to_left && to_right ? nearest : -1;
}

void cas_plot_read(const CasPlot *plot, CasCanvas *canvas, const char *name, const double *points,
                   int n_points, CasColour colour) {
  int nearest = cas_plot_nearest(plot, canvas, points, n_points, 2);
  if (nearest < 0)
    return;
  const double *point = points + (gsize)2 * nearest;
  g_autofree char *text = name_value(name ? name : plot->y.title, &plot->y, point[1]);
  cas_plot_reading(plot, canvas, point[0], point[1], colour, "%s", text);
}

/* Returns the reading that it stands at. */
static const Reading *draw_cross_hair(CasCanvas *canvas, const Reading *readings, int count) {
  const Reading *end = readings + count;
  const Reading *nearest = readings;
  for (const Reading *reading = readings; reading < end; reading++)
    if (fabs(reading->x - canvas->pointer_x) < fabs(nearest->x - canvas->pointer_x))
      nearest = reading;
  CasRect plot = nearest->plot;
  cas_clip(canvas, canvas->zoom > 1 ? canvas->view : cas_rect_inset(plot, -5, -5, -5, -5));
  cas_set_colour(canvas, canvas->theme->ink, 0.55);
  cas_draw_line(canvas, round(nearest->x) + 0.5, plot.y, round(nearest->x) + 0.5,
                plot.y + plot.height, 1);
  for (const Reading *reading = readings; reading < end; reading++) {
    cas_draw_marker(canvas, reading->x, reading->y, 5, 0, canvas->theme->paper);
    cas_draw_marker(canvas, reading->x, reading->y, 3.5, 0, reading->colour);
  }
  cairo_restore(canvas->cr);
  return nearest;
}

/* Places a box of that size beside the pointer, inside the canvas, and paints it. */
static CasRect draw_box(CasCanvas *canvas, CasRect inside) {
  CasRect area = canvas->area;
  CasRect box = cas_rect_inset(inside, 0, 0, -2 * PADDING, -2 * PADDING);
  gboolean fits_right = canvas->pointer_x + POINTER_GAP + box.width <= area.x + area.width;
  box.x = fmax(canvas->pointer_x + (fits_right ? POINTER_GAP : -POINTER_GAP - box.width), area.x);
  box.y = fmax(fmin(canvas->pointer_y + POINTER_GAP, area.y + area.height - box.height), area.y);
  cas_path_rounded(canvas, box, 6);
  cas_set_colour(canvas, canvas->theme->paper, 0.95);
  cairo_fill_preserve(canvas->cr);
  cas_set_colour(canvas, canvas->theme->muted, 1);
  cairo_set_line_width(canvas->cr, 1);
  cairo_stroke(canvas->cr);
  return cas_rect_inset(box, PADDING, PADDING, PADDING, PADDING);
}

/* Nearest to the pointer first. */
static int by_height(gconstpointer a, gconstpointer b, gpointer canvas) {
  double y = ((const CasCanvas *)canvas)->pointer_y;
  double difference = fabs(((const Reading *)a)->y - y) - fabs(((const Reading *)b)->y - y);
  return (difference > 0) - (difference < 0);
}

void cas_draw_readout(CasCanvas *canvas) {
  int count = canvas->readings ? (int)canvas->readings->len : 0;
  if (count == 0 && !canvas->readout)
    return;
  CasTextStyle style = {.max_width = fmax(canvas->area.width - 2 * PADDING, 1)};
  CasTextStyle bold = {.max_width = style.max_width, .bold = TRUE};
  CasTextStyle row = {.max_width = fmax(style.max_width - SWATCH_WIDTH, 1)};
  CasRect size = canvas->readout ? cas_text_box(canvas, canvas->readout, style) : (CasRect){0};
  int room = MAX((int)((canvas->area.height - 2 * PADDING - size.height) / ROW_HEIGHT) - 1, 1);
  if (count > room) {
    g_array_sort_with_data(canvas->readings, by_height, canvas);
    count = room;
  }
  const Reading *readings = count > 0 ? (const Reading *)canvas->readings->data : NULL;
  const char *heading = count > 0 ? draw_cross_hair(canvas, readings, count)->heading : NULL;
  for (int i = 0; i < count; i++)
    size.width = fmax(size.width, SWATCH_WIDTH + cas_text_box(canvas, readings[i].text, row).width);
  if (heading) {
    size.width = fmax(size.width, cas_text_box(canvas, heading, bold).width);
    size.height += (count + 1) * ROW_HEIGHT;
  }

  CasRect box = draw_box(canvas, size);
  if (heading)
    cas_draw_text(canvas, box.x, cas_rect_take_top(&box, ROW_HEIGHT).y, heading, bold);
  for (int i = 0; i < count; i++) {
    double y = cas_rect_take_top(&box, ROW_HEIGHT).y;
    cas_draw_marker(canvas, box.x + 4, y + ROW_HEIGHT / 2, 4, 0, readings[i].colour);
    cas_draw_text(canvas, box.x + SWATCH_WIDTH, y, readings[i].text, row);
  }
  if (canvas->readout)
    cas_draw_text(canvas, box.x, box.y, canvas->readout, style);
}

char *cas_describe_readout(const CasCanvas *canvas) {
  GString *text = g_string_new(NULL);
  for (guint i = 0; canvas->readings && i < canvas->readings->len; i++) {
    const Reading *reading = &g_array_index(canvas->readings, Reading, i);
    if (i == 0)
      g_string_append_printf(text, "%s\n", reading->heading);
    g_string_append_printf(text, "%s\n", reading->text);
  }
  g_string_append(text, canvas->readout ? canvas->readout : "");
  return g_string_free(text, FALSE);
}
