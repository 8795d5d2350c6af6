#include "figures/plot.h"

#include "figures/labels.h"
#include "figures/pinned-axes.h"

#include <math.h>

#define X_TICK_SPACING 56
#define Y_TICK_SPACING 26
#define TICK_GAP 5
#define LABEL_HEIGHT 11

static double widest_label(CasCanvas *canvas, const CasAxis *axis) {
  double widest = 0;
  for (int tick = 0; tick < axis->n_ticks; tick++) {
    g_autofree char *label = cas_axis_label(axis, tick);
    widest = fmax(widest, cas_text_width(canvas, label, CAS_SMALL_TEXT_SIZE));
  }
  return widest;
}

/* Returns the width of the y labels. */
static double lay_out(CasPlot *plot, CasCanvas *canvas) {
  CasRect area = cas_rect_inset(canvas->area, 0, 7, 0, 2 * CAS_LINE_HEIGHT);
  CasAxis trial_x = plot->x;
  CasAxis trial_y = plot->y;
  /* Zooming must not change the ends of the axes, which are rounded to their ticks. */
  double zoom = canvas->zoom;
  cas_axis_fit(&trial_x, 0, area.width, zoom * X_TICK_SPACING);
  cas_axis_fit(&trial_y, area.height, 0, zoom * Y_TICK_SPACING);
  double x_labels = widest_label(canvas, &trial_x);
  /* A floor keeps the plot still while its labels change. */
  double y_labels = fmax(widest_label(canvas, &trial_y), 26);
  area = cas_rect_inset(area, plot->bare_y ? x_labels / 2 : CAS_LINE_HEIGHT + y_labels + TICK_GAP,
                        0, fmax(x_labels / 2, 6), 0);
  if (plot->square) {
    double side = fmin(area.width, area.height);
    area =
        (CasRect){area.x + (area.width - side) / 2, area.y + (area.height - side) / 2, side, side};
  }
  area = (CasRect){round(area.x), round(area.y), ceil(area.width), ceil(area.height)};
  plot->area = area;
  cas_axis_fit(&plot->x, area.x, area.x + area.width,
               zoom * fmax(plot->square ? Y_TICK_SPACING : X_TICK_SPACING, x_labels + 14));
  cas_axis_fit(&plot->y, area.y + area.height, area.y, zoom * Y_TICK_SPACING);
  cas_pin_axes(canvas, area, &plot->x, &plot->y, plot->bare_y);
  return y_labels;
}

static void draw_ticks(const CasPlot *plot, CasCanvas *canvas, const CasAxis *axis) {
  CasRect area = plot->area;
  CasTextStyle style = {.size = CAS_SMALL_TEXT_SIZE, .colour = &canvas->theme->muted};
  double labelled = INFINITY;
  for (int tick = 0; tick < axis->n_ticks; tick++) {
    g_autofree char *label = cas_axis_label(axis, tick);
    double at = round(cas_axis_pixel(axis, axis->ticks[tick])) + 0.5;
    cas_set_colour(canvas, canvas->theme->grid, 1);
    if (axis == &plot->x) {
      cas_draw_line(canvas, at, area.y, at, area.y + area.height + 3, 1);
      style.align_x = 0.5;
      cas_draw_text(canvas, at, area.y + area.height + 3, label, style);
    } else if (fabs(at - labelled) >= LABEL_HEIGHT) {
      labelled = at;
      cas_draw_line(canvas, area.x - 3, at, area.x + area.width, at, 1);
      style.align_x = 1;
      style.align_y = 0.5;
      cas_draw_text(canvas, area.x - TICK_GAP, at, label, style);
    }
  }
}

void cas_plot_begin(CasPlot *plot, CasCanvas *canvas) {
  double y_labels = lay_out(plot, canvas);
  CasRect area = plot->area;
  double bottom = area.y + area.height;
  draw_ticks(plot, canvas, &plot->x);
  if (!plot->bare_y)
    draw_ticks(plot, canvas, &plot->y);
  cas_set_colour(canvas, canvas->theme->muted, 1);
  cas_draw_line(canvas, area.x + 0.5, area.y, area.x + 0.5, bottom + 1, 1);
  cas_draw_line(canvas, area.x, bottom + 0.5, area.x + area.width, bottom + 0.5, 1);
  double centre = area.x + area.width / 2;
  g_autofree char *x_title = cas_axis_title(&plot->x);
  g_autofree char *y_title = plot->bare_y ? NULL : cas_axis_title(&plot->y);
  /* Set against the bare titles, one that is cut keeps its offset. */
  const char *const titles[] = {x_title, plot->x.title, y_title, plot->y.title};
  cas_draw_label(
      canvas, centre, bottom + CAS_LINE_HEIGHT, titles, plot->bare_y ? 2 : 4, 0,
      (CasTextStyle){0.5, 0, .max_width = 2 * (canvas->area.x + canvas->area.width - centre)});
  if (plot->bare_y)
    return;
  /* A long title shrinks, and may reach down beside the x labels, but never up into the legend. */
  double room = area.height + 2 * CAS_LINE_HEIGHT;
  double length = cas_text_width(canvas, y_title, 0);
  double size = CAS_TEXT_SIZE * CLAMP(room / (length + 2), 0.75, 1);
  cas_draw_label(canvas, area.x - TICK_GAP - y_labels - 3,
                 area.y + fmax(area.height, fmin(length, room) - 8) / 2, titles, 4, 2,
                 (CasTextStyle){0.5, 1, size, room, .angle = -G_PI_2});
}

void cas_plot_line(const CasPlot *plot, CasCanvas *canvas, const double *points, int n_points,
                   CasColour colour, int dash) {
  double resolution = canvas->for_print ? 0.2 : 1;
  double last_x = -G_MAXDOUBLE;
  double last_y = 0;
  cas_clip(canvas, cas_rect_inset(plot->area, 0, -2, 0, 0));
  for (int i = 0; i < n_points; i++, points += 2) {
    double x = cas_axis_pixel(&plot->x, points[0]);
    double y = cas_axis_pixel(&plot->y, points[1]);
    gboolean moved = fabs(x - last_x) + fabs(y - last_y) >= resolution;
    if (isfinite(points[1]) && (moved || i == n_points - 1)) {
      cairo_line_to(canvas->cr, x, y);
      last_x = x;
      last_y = y;
    }
  }
  cas_set_colour(canvas, colour, 1);
  cas_set_dash(canvas, dash);
  cairo_set_line_width(canvas->cr, 1.6);
  cairo_set_line_join(canvas->cr, CAIRO_LINE_JOIN_BEVEL);
  cairo_stroke(canvas->cr);
  cairo_restore(canvas->cr);
}

void cas_plot_band(const CasPlot *plot, CasCanvas *canvas, const double *triples, int count,
                   CasColour colour) {
  cas_clip(canvas, plot->area);
  for (int i = 0; i < 2 * count; i++) {
    const double *triple = triples + (gsize)3 * (i < count ? i : 2 * count - 1 - i);
    if (isfinite(triple[1] + triple[2]))
      cairo_line_to(canvas->cr, cas_axis_pixel(&plot->x, triple[0]),
                    cas_axis_pixel(&plot->y, triple[i < count ? 1 : 2]));
  }
  cas_set_colour(canvas, colour, canvas->theme->is_grey ? 0.08 : 0.13);
  cairo_fill(canvas->cr);
  cairo_restore(canvas->cr);
}

void cas_plot_vertical(const CasPlot *plot, CasCanvas *canvas, double x, CasColour colour) {
  double at = round(cas_axis_pixel(&plot->x, x)) + 0.5;
  cas_set_colour(canvas, colour, 1);
  cas_draw_line(canvas, at, plot->area.y, at, plot->area.y + plot->area.height, 1);
}

guint32 cas_pixel(CasColour colour) {
  return (guint32)(colour.red * 255) << 16 | (guint32)(colour.green * 255) << 8 |
         (guint32)(colour.blue * 255);
}

void cas_draw_image(CasCanvas *canvas, CasRect area, guint32 *pixels, int columns, int rows,
                    gboolean smooth) {
  /* Cairo may keep the image until the page ends, so it gets its own copy. */
  cairo_surface_t *image = cairo_image_surface_create(CAIRO_FORMAT_RGB24, columns, rows);
  for (gsize row = 0; row < (gsize)rows; row++)
    memcpy(cairo_image_surface_get_data(image) + row * cairo_image_surface_get_stride(image),
           pixels + row * columns, columns * sizeof *pixels);
  cairo_surface_mark_dirty(image);
  cairo_save(canvas->cr);
  cairo_translate(canvas->cr, area.x, area.y);
  cairo_scale(canvas->cr, area.width / columns, area.height / rows);
  cairo_set_source_surface(canvas->cr, image, 0, 0);
  cairo_pattern_set_filter(cairo_get_source(canvas->cr),
                           smooth ? CAIRO_FILTER_BILINEAR : CAIRO_FILTER_NEAREST);
  cairo_pattern_set_extend(cairo_get_source(canvas->cr),
                           canvas->for_print ? CAIRO_EXTEND_NONE : CAIRO_EXTEND_PAD);
  cairo_rectangle(canvas->cr, 0, 0, columns, rows);
  cairo_fill(canvas->cr);
  cairo_restore(canvas->cr);
  cairo_surface_destroy(image);
}

void cas_draw_colour_bar(CasCanvas *canvas, CasRect beside, CasAxis scale, double strength) {
  CasRect bar = {beside.x + beside.width + 14, beside.y, 10, beside.height};
  cairo_pattern_t *gradient = cairo_pattern_create_linear(0, bar.y + bar.height, 0, bar.y);
  for (int stop = -1; stop <= 1; stop++) {
    CasColour colour = cas_theme_diverging(canvas->theme, stop * strength);
    cairo_pattern_add_color_stop_rgb(gradient, (stop + 1) / 2.0, colour.red, colour.green,
                                     colour.blue);
  }
  cairo_set_source(canvas->cr, gradient);
  cairo_rectangle(canvas->cr, bar.x, bar.y, bar.width, bar.height);
  cairo_fill(canvas->cr);
  cairo_pattern_destroy(gradient);

  scale.tight = TRUE;
  cas_axis_fit(&scale, bar.y + bar.height, bar.y, Y_TICK_SPACING);
  for (int tick = 0; tick < scale.n_ticks; tick++) {
    g_autofree char *label = cas_axis_label(&scale, tick);
    cas_draw_text(canvas, bar.x + bar.width + 3, cas_axis_pixel(&scale, scale.ticks[tick]), label,
                  (CasTextStyle){0, 0.5, CAS_SMALL_TEXT_SIZE, .colour = &canvas->theme->muted});
  }
  g_autofree char *title = cas_axis_title(&scale);
  cas_draw_label(canvas, bar.x + bar.width + 6 + widest_label(canvas, &scale),
                 bar.y + bar.height / 2, (const char *const[]){title, scale.title}, 2, 0,
                 (CasTextStyle){0.5, 0, .max_width = bar.height, .angle = -G_PI_2});
}
