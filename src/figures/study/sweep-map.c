/* The loss over two settings: a heat map for each algorithm, on one scale. */
#include "figures/labels.h"
#include "figures/legend.h"
#include "figures/study/sweep.h"

#define MAX_LABEL_SHARE 0.22
#define MIN_LABEL_PITCH 13
#define BAR_STEPS 48

/* Stronger is better, so that the eye goes to the best. `place` is 0 for the least loss. */
static CasColour colour_at(const CasTheme *theme, double place) {
  return cas_colour_mix(theme->paper, theme->is_grey ? theme->ink : theme->positive,
                        0.95 - 0.78 * CLAMP(place, 0, 1));
}

static void draw_scale(CasCanvas *canvas, CasRect room, CasAxis scale) {
  CasRect bar = {room.x + 10, room.y + 7, 10, fmax(room.height - 7 - 2 * CAS_LINE_HEIGHT, 1)};
  guint32 pixels[BAR_STEPS];
  for (int i = 0; i < BAR_STEPS; i++)
    pixels[i] = cas_pixel(colour_at(canvas->theme, 1 - (i + 0.5) / BAR_STEPS));
  cas_draw_image(canvas, bar, pixels, 1, BAR_STEPS, FALSE);
  for (int tick = 0; tick < scale.n_ticks; tick++) {
    g_autofree char *label = cas_axis_label(&scale, tick);
    cas_draw_text(canvas, bar.x + bar.width + 3,
                  bar.y + bar.height * (1 - cas_axis_pixel(&scale, scale.ticks[tick])), label,
                  (CasTextStyle){0, 0.5, CAS_SMALL_TEXT_SIZE, .colour = &canvas->theme->muted});
  }
  g_autofree char *title = cas_axis_title(&scale);
  cas_draw_text(canvas, room.x + room.width, bar.y + bar.height / 2, title,
                (CasTextStyle){0.5, 1, .max_width = room.height, .angle = -G_PI_2});
}

/* Takes the labels' room off the canvas, and lays the cells out in the rest. */
static CasRect begin_map(CasCanvas *canvas, const CasStudyPlan *plan, const CasSweepAxis *across,
                         const CasSweepAxis *up) {
  double width = 0;
  for (int i = 0; i < up->n_values; i += up->n_values / 50 + 1)
    width = fmax(width, cas_text_width(canvas, up->values[i], CAS_SMALL_TEXT_SIZE) + 1);
  width = fmin(width, MAX_LABEL_SHARE * canvas->area.width);
  double left = canvas->area.x;
  canvas->area = cas_rect_inset(canvas->area, CAS_LINE_HEIGHT + width + 5, 0, 0, 0);
  g_autofree char *x_title = cas_sweep_axis_title(plan, across);
  g_autofree char *y_title = cas_sweep_axis_title(plan, up);
  CasPlot plot = {cas_category_axis(x_title), cas_category_axis(y_title), .bare_y = TRUE};
  cas_plot_begin(&plot, canvas);
  cas_draw_x_categories(canvas, &plot, across);
  int stride = (int)ceil(MIN_LABEL_PITCH * up->n_values / plot.area.height);
  for (int i = 0; i < up->n_values; i += stride)
    cas_draw_label(
        canvas, plot.area.x - 5, cas_axis_pixel(&plot.y, cas_category_value(i, up->n_values)),
        (const char *const *)up->values, up->n_values, i,
        (CasTextStyle){1, 0.5, CAS_SMALL_TEXT_SIZE, width, .colour = &canvas->theme->muted});
  cas_draw_text(canvas, left, plot.area.y + plot.area.height / 2, y_title,
                (CasTextStyle){0.5, 0, .max_width = plot.area.height, .angle = -G_PI_2});
  return plot.area;
}

/* An algorithm without one of the settings fills that whole side. */
static CasRect cell_of(const CasSweepView *view, CasRect area, const CasStanding *standing) {
  const int *levels = cas_plan_entrant(view->plan, standing->entrant)->levels;
  int column = levels[view->axes[0]];
  int row = levels[view->axes[1]];
  double width = area.width / (column < 0 ? 1 : cas_plan_axis(view->plan, view->axes[0])->n_values);
  double height = area.height / (row < 0 ? 1 : cas_plan_axis(view->plan, view->axes[1])->n_values);
  return (CasRect){area.x + MAX(column, 0) * width,
                   area.y + area.height - (MAX(row, 0) + 1) * height, width, height};
}

/* Seeds differ in how hard they are, so a mean of fewer runs has no place on the scale. */
static CasColour dropped_colour(const CasSweepView *view, const CasTheme *theme,
                                const CasStanding *standing) {
  double share =
      log(standing->n_runs) / log(MAX(cas_plan_trials(view->plan, view->scene->dataset), 2));
  return cas_colour_mix(theme->paper, theme->muted, 0.08 + 0.3 * share);
}

static void draw_cell(CasCanvas *canvas, const CasSweepView *view, const CasAxis *scale,
                      const CasStanding *standing, CasRect cell) {
  const CasTheme *theme = canvas->theme;
  double gap = fmin(cell.width, cell.height) > 8 ? 1 : 0;
  cell = cas_rect_inset(cell, gap, 0, 0, gap);
  double x = cell.x + cell.width / 2;
  double y = cell.y + cell.height / 2;
  if (standing->loss.count == 0) {
    cas_draw_cross(canvas, x, y, fmin(fmin(cell.width, cell.height) / 3, 5), theme->muted);
    return;
  }
  double place = cas_axis_pixel(scale, standing->loss.mean);
  cas_fill_rect(canvas, cell,
                standing->is_dropped ? dropped_colour(view, theme, standing)
                                     : colour_at(theme, place));
  if (standing->is_dropped || cell.height < MIN_LABEL_PITCH || cell.width < 42)
    return;
  g_autofree char *text =
      g_strdup_printf(standing->loss.mean >= 1e3 && standing->loss.mean < 1e7 ? "%.0f" : "%.3g",
                      standing->loss.mean);
  cas_draw_text(
      canvas, x, y, text,
      (CasTextStyle){0.5, 0.5, CAS_SMALL_TEXT_SIZE, cell.width, .bold = standing->is_chosen,
                     .colour = place < (theme->is_grey ? 0.55 : 0.3) ? &theme->paper : NULL});
}

/* A blank for an algorithm that lacks the setting. */
static const CasSweepAxis *side_of(const CasSweepView *view, int base, int side) {
  static const char *const no_values[] = {" ", NULL};
  static const CasSweepAxis blank = {" ", (GStrv)no_values, 1};
  for (int e = 0; e < (int)view->plan->entrants->len; e++) {
    const CasEntrant *entrant = cas_plan_entrant(view->plan, e);
    if (entrant->base == base && entrant->levels[view->axes[side]] >= 0)
      return cas_plan_axis(view->plan, view->axes[side]);
  }
  return &blank;
}

static void draw_map(CasCanvas *canvas, const CasSweepView *view, const CasAxis *scale, int base) {
  CasRect area = begin_map(canvas, view->plan, side_of(view, base, 0), side_of(view, base, 1));
  /* The chosen come last, so that their frames stay whole. */
  for (guint i = view->standings->len; i-- > 0;) {
    const CasStanding *standing = cas_view_standing(view, i);
    if (cas_plan_entrant(view->plan, standing->entrant)->base != base)
      continue;
    CasRect cell = cell_of(view, area, standing);
    draw_cell(canvas, view, scale, standing, cell);
    cas_offer_standing(canvas, view, standing, cell);
    if (standing->is_chosen) {
      cairo_rectangle(canvas->cr, cell.x + 1, cell.y, cell.width - 1, cell.height - 1);
      cas_set_colour(canvas, canvas->theme->is_grey ? canvas->theme->muted : canvas->theme->ink, 1);
      cairo_set_line_width(canvas->cr, 2.5);
      cairo_stroke(canvas->cr);
    }
  }
}

void cas_draw_sweep_map(CasCanvas *canvas, const CasSweepView *view) {
  cas_draw_sweep_legend(canvas, view, TRUE);
  guint n_kept = 0;
  while (n_kept < view->standings->len && !cas_view_standing(view, n_kept)->is_dropped)
    n_kept++;
  CasAxis scale = cas_sweep_loss_axis(view, n_kept, FALSE);
  scale.tight = TRUE;
  cas_axis_fit(&scale, 0, 1, 34 / canvas->area.height);
  draw_scale(canvas, cas_rect_take_right(&canvas->area, CAS_COLOUR_BAR_WIDTH + 4), scale);
  const char *titles[CAS_MAX_ENTRANTS] = {0};
  int count = (int)view->plan->bases->len;
  for (int base = 0; base < count; base++)
    titles[base] = cas_plan_base(view->plan, base)->label;
  CasRect area = canvas->area;
  for (int base = 0; base < count; base++) {
    if (count > 1)
      cas_begin_titled_panel(canvas, area, titles, count, base);
    draw_map(canvas, view, &scale, base);
  }
}
