/* The best combinations of many settings: a table of their values beside their losses. */
#include "figures/legend.h"
#include "figures/study/sweep.h"
#include "study/sweep.h"

#define MIN_PITCH 16
#define MAX_PITCH 26
#define COLUMN_GAP 12
#define MAX_TABLE_SHARE 0.62

/* The columns are the rank, the algorithm and the axes. Row -1 is the header. */
static char *cell_text(const CasSweepView *view, int row, int column) {
  const CasStudyPlan *plan = view->plan;
  if (row < 0)
    return g_strdup(column == 0   ? _("Rank")
                    : column == 1 ? _("Algorithm")
                                  : cas_plan_axis(plan, column - 2)->key);
  int entrant = cas_view_standing(view, row)->entrant;
  if (column == 0)
    return g_strdup_printf("%d", row + 1);
  const char *text = column == 1 ? cas_plan_base(plan, cas_plan_entrant(plan, entrant)->base)->label
                                 : cas_sweep_value(plan, entrant, column - 2);
  return g_strdup(text ? text : "–");
}

/* Returns their sum. */
static double measure_columns(CasCanvas *canvas, const CasSweepView *view, int n_rows,
                              double *widths) {
  int n_columns = 2 + (int)view->plan->axes->len;
  double total = 0;
  for (int column = 0; column < n_columns; column++) {
    for (int row = -1; row < n_rows && (column != 1 || view->plan->bases->len > 1); row++) {
      g_autofree char *text = cell_text(view, row, column);
      CasTextStyle style = {.size = CAS_SMALL_TEXT_SIZE, .bold = TRUE};
      widths[column] = fmax(widths[column], cas_styled_width(canvas, text, style) + COLUMN_GAP);
    }
    total += widths[column];
  }
  double squeeze = fmin(MAX_TABLE_SHARE * canvas->area.width / total, 1);
  for (int column = 0; column < n_columns; column++)
    widths[column] *= squeeze;
  return total * squeeze;
}

static void draw_cells(CasCanvas *canvas, const CasSweepView *view, const double *widths, int row,
                       double x, double y) {
  const CasStanding *standing = row < 0 ? NULL : cas_view_standing(view, row);
  for (int column = 0; column < 2 + (int)view->plan->axes->len; x += widths[column++]) {
    g_autofree char *text = cell_text(view, row, column);
    if (widths[column] > 0)
      cas_draw_text(canvas, x, y, text,
                    (CasTextStyle){
                        0, 0.5, CAS_SMALL_TEXT_SIZE, fmax(widths[column] - 3, 1),
                        .bold = !standing || standing->is_chosen,
                        .colour = standing && standing->is_dropped ? &canvas->theme->muted : NULL});
  }
}

static void draw_loss(CasCanvas *canvas, const CasSweepView *view, const CasPlot *plot,
                      const CasStanding *standing, double y) {
  if (standing->loss.count == 0) {
    cas_draw_cross(canvas, plot->x.end - 5, y, 3.5, canvas->theme->muted);
    return;
  }
  CasInterval band = cas_standing_band(standing);
  cas_set_colour(canvas,
                 cas_style_colour(canvas->theme, cas_entrant_style(view->scene, standing->entrant)),
                 1);
  cas_draw_line(canvas, cas_axis_pixel(&plot->x, fmax(band.low, plot->x.min)), y,
                cas_axis_pixel(&plot->x, band.high), y, 1.4);
  cas_draw_standing(canvas, view, standing, cas_axis_pixel(&plot->x, standing->loss.mean), y);
}

void cas_draw_sweep_ranking(CasCanvas *canvas, const CasSweepView *view) {
  cas_draw_sweep_legend(canvas, view, FALSE);
  CasRect header = cas_rect_take_top(&canvas->area, CAS_LINE_HEIGHT - 4);
  double frame = 7 + 2 * CAS_LINE_HEIGHT; /* what a plot takes above and below its data */
  int n_rows = (int)CLAMP((canvas->area.height - frame) / MIN_PITCH, 1, view->standings->len);
  canvas->area.height = fmin(canvas->area.height, frame + n_rows * MAX_PITCH);
  double widths[2 + CAS_MAX_AXES] = {0};
  canvas->area =
      cas_rect_inset(canvas->area, measure_columns(canvas, view, n_rows, widths), 0, 0, 0);
  CasPlot plot = {cas_sweep_loss_axis(view, n_rows, TRUE), {"", 0, .max = 1}, .bare_y = TRUE};
  cas_plot_begin(&plot, canvas);
  draw_cells(canvas, view, widths, -1, header.x, header.y + 11);
  g_autofree char *count =
      g_strdup_printf(_("The best %d of %u"), n_rows, view->plan->entrants->len);
  if (n_rows < (int)view->plan->entrants->len)
    cas_draw_text(canvas, plot.x.end, header.y + 11, count,
                  (CasTextStyle){1, 0.5, CAS_SMALL_TEXT_SIZE, plot.area.width,
                                 .colour = &canvas->theme->muted});
  double pitch = plot.area.height / n_rows;
  for (int row = 0; row < n_rows; row++) {
    CasRect line = {header.x, plot.area.y + row * pitch, plot.x.end - header.x, pitch};
    cas_set_colour(canvas, canvas->theme->grid, 1);
    cas_draw_line(canvas, line.x, round(line.y) + 0.5, plot.x.end, round(line.y) + 0.5, 1);
    draw_cells(canvas, view, widths, row, header.x, line.y + pitch / 2);
    draw_loss(canvas, view, &plot, cas_view_standing(view, row), line.y + pitch / 2);
    cas_offer_standing(canvas, view, cas_view_standing(view, row), line);
  }
}
