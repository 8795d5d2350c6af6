#include "figures/pinned-axes.h"

#include <math.h>

#define X_TICK_SPACING 90
#define Y_TICK_SPACING 36
#define GAP 5
#define MARGIN 10 /* strips reach over the canvas's own */

typedef struct {
  CasAxis x, y;
  CasRect area; /* the plot's, cut to the view */
  char *x_title, *y_title;
  gboolean pins_x, pins_y;
} Pinned;

static void clear_pinned(gpointer pinned) {
  g_free(((Pinned *)pinned)->x_title);
  g_free(((Pinned *)pinned)->y_title);
}

static void choose_ticks(CasAxis *axis, double start, double end, double spacing) {
  CasAxis seen = *axis;
  seen.min = cas_axis_value(axis, start);
  seen.max = cas_axis_value(axis, end);
  seen.tight = TRUE;
  cas_axis_fit(&seen, start, end, spacing);
  axis->step = seen.step;
  axis->offset = seen.offset;
  axis->n_ticks = 0;
  for (int tick = 0; tick < seen.n_ticks; tick++) {
    double at = cas_axis_pixel(axis, seen.ticks[tick]);
    if (at >= fmin(start, end) - 1 && at <= fmax(start, end) + 1)
      axis->ticks[axis->n_ticks++] = seen.ticks[tick];
  }
}

static double x_strip_top(const CasCanvas *canvas) {
  return round(canvas->view.y + canvas->view.height - 2 * CAS_LINE_HEIGHT) + 0.5;
}

void cas_pin_axes(CasCanvas *canvas, CasRect area, CasAxis *x, CasAxis *y, gboolean bare_y) {
  CasRect view = canvas->view;
  double left = fmax(area.x, view.x);
  double top = fmax(area.y, view.y);
  double right = fmin(area.x + area.width, view.x + view.width);
  double bottom = fmin(area.y + area.height, view.y + view.height);
  if (canvas->zoom <= 1 || right <= left || bottom <= top)
    return;
  choose_ticks(x, left, right, X_TICK_SPACING);
  choose_ticks(y, bottom, top, Y_TICK_SPACING);
  Pinned pinned = {*x,
                   *y,
                   {left, top, right - left, bottom - top},
                   cas_axis_title(x),
                   cas_axis_title(y),
                   bottom > x_strip_top(canvas) + 1,
                   !bare_y && left < view.x + 3 * CAS_LINE_HEIGHT};
  if (!canvas->pinned) {
    canvas->pinned = g_array_new(FALSE, FALSE, sizeof(Pinned));
    g_array_set_clear_func(canvas->pinned, clear_pinned);
  }
  g_array_append_val(canvas->pinned, pinned);
}

/* Returns the right edge of its strip. */
static double draw_y(CasCanvas *canvas, const Pinned *pinned) {
  const CasAxis *axis = &pinned->y;
  CasRect area = pinned->area;
  double widest = 0;
  for (int tick = 0; tick < axis->n_ticks; tick++) {
    g_autofree char *label = cas_axis_label(axis, tick);
    widest = fmax(widest, cas_text_width(canvas, label, CAS_SMALL_TEXT_SIZE));
  }
  double left = canvas->view.x;
  double edge = round(left + CAS_LINE_HEIGHT + widest + 2 * GAP) + 0.5;
  cas_fill_rect(canvas,
                (CasRect){left - MARGIN, area.y - GAP, edge - left + MARGIN, area.height + 2 * GAP},
                canvas->theme->paper);
  cas_set_colour(canvas, canvas->theme->muted, 1);
  cas_draw_line(canvas, edge, area.y, edge, area.y + area.height, 1);
  for (int tick = 0; tick < axis->n_ticks; tick++) {
    g_autofree char *label = cas_axis_label(axis, tick);
    double at = cas_axis_pixel(axis, axis->ticks[tick]);
    if (!pinned->pins_x || at < x_strip_top(canvas) - GAP)
      cas_draw_text(canvas, edge - GAP, at, label,
                    (CasTextStyle){1, 0.5, CAS_SMALL_TEXT_SIZE, .colour = &canvas->theme->muted});
  }
  if (pinned->y_title)
    cas_draw_text(canvas, left, area.y + area.height / 2, pinned->y_title,
                  (CasTextStyle){0.5, 0, .max_width = area.height, .angle = -G_PI_2});
  return edge;
}

static void draw_x(CasCanvas *canvas, const Pinned *pinned, double left) {
  const CasAxis *axis = &pinned->x;
  CasRect area = pinned->area;
  double right = area.x + area.width;
  double edge = x_strip_top(canvas);
  cas_fill_rect(
      canvas,
      (CasRect){area.x - MARGIN, edge, area.width + 2 * MARGIN, 2 * CAS_LINE_HEIGHT + MARGIN},
      canvas->theme->paper);
  cas_set_colour(canvas, canvas->theme->muted, 1);
  cas_draw_line(canvas, left, edge, right, edge, 1);
  for (int tick = 0; tick < axis->n_ticks; tick++) {
    g_autofree char *label = cas_axis_label(axis, tick);
    double at = cas_axis_pixel(axis, axis->ticks[tick]);
    if (at >= left)
      cas_draw_text(canvas, at, edge + 3, label,
                    (CasTextStyle){0.5, 0, CAS_SMALL_TEXT_SIZE, .colour = &canvas->theme->muted});
  }
  if (pinned->x_title)
    cas_draw_text(canvas, (left + right) / 2, edge + CAS_LINE_HEIGHT, pinned->x_title,
                  (CasTextStyle){0.5, 0, .max_width = fmax(right - left, 1)});
}

void cas_draw_pinned_axes(CasCanvas *canvas) {
  gboolean covers_bottom = FALSE;
  for (guint i = 0; canvas->pinned && i < canvas->pinned->len; i++) {
    const Pinned *pinned = &g_array_index(canvas->pinned, Pinned, i);
    double left = pinned->pins_y ? draw_y(canvas, pinned) : pinned->area.x;
    if (pinned->pins_x)
      draw_x(canvas, pinned, left);
    covers_bottom |= pinned->pins_x;
  }
  if (covers_bottom)
    cas_rect_take_bottom(&canvas->view, 2 * CAS_LINE_HEIGHT);
  if (canvas->pinned_legend) {
    cairo_set_source(canvas->cr, canvas->pinned_legend);
    cairo_paint(canvas->cr);
  }
}
