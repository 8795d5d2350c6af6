/* The steps of Gedeon's Figure 2. A parent falls down the left; an accepted child leaves to the
 * right, for the next generation. Each step shows how often it was tried and accepted. */
#include "figures/legend.h"
#include "figures/painters.h"

#define MAX_ROW_HEIGHT 52
#define MIN_CHART_HEIGHT 150
#define N_STEPS (CAS_N_ORIGINS - 1)

static void draw_arrow(CasCanvas *canvas, double x1, double y1, double x2, double y2,
                       CasColour colour, double size) {
  double angle = atan2(y2 - y1, x2 - x1);
  cas_set_colour(canvas, colour, 1);
  cas_draw_line(canvas, x1, y1, x2 - size * cos(angle) / 2, y2 - size * sin(angle) / 2, 1.2);
  cairo_move_to(canvas->cr, x2, y2);
  cairo_line_to(canvas->cr, x2 - size * cos(angle - 0.5), y2 - size * sin(angle - 0.5));
  cairo_line_to(canvas->cr, x2 - size * cos(angle + 0.5), y2 - size * sin(angle + 0.5));
  cairo_fill(canvas->cr);
}

static void draw_box(CasCanvas *canvas, CasRect box, const char *text, double share,
                     gboolean current) {
  const CasTheme *theme = canvas->theme;
  cas_fill_rect(canvas, (CasRect){box.x, box.y, box.width * CLAMP(share, 0, 1), box.height},
                cas_colour_mix(theme->paper, theme->highlight, 0.22));
  cas_path_rounded(canvas, box, 2);
  cas_set_colour(canvas, current ? theme->highlight : theme->muted, 1);
  cairo_set_line_width(canvas->cr, current ? 2 : 0.8);
  cairo_stroke(canvas->cr);
  cas_draw_text(canvas, box.x + box.width / 2, box.y + box.height / 2, text,
                (CasTextStyle){0.5, 0.5, CLAMP(0.72 * box.height, 7, CAS_TEXT_SIZE),
                               .max_width = fmax(box.width - 4, 1)});
}

/* Where boxes and arrows have no room: a line for each step, over a bar of its accepted share. */
static void draw_list(CasCanvas *canvas, const CasPopulation *population,
                      const char *const *names) {
  const CasTheme *theme = canvas->theme;
  double pitch = canvas->area.height / N_STEPS;
  for (int step = 1; step <= N_STEPS; step++) {
    CasRect line = cas_rect_inset(cas_rect_take_top(&canvas->area, pitch), 0, 0.5, 0, 0.5);
    double y = line.y + line.height / 2;
    double share = (double)population->accepted[step] / MAX(population->tried[step], 1);
    cas_fill_rect(canvas, (CasRect){line.x, line.y, share * line.width, line.height},
                  cas_colour_mix(theme->paper, theme->highlight, 0.22));
    g_autofree char *counts =
        g_strdup_printf("%d / %d", population->accepted[step], population->tried[step]);
    CasTextStyle style = {1, 0.5, CAS_SMALL_TEXT_SIZE,
                          .bold = population->latest == (CasOrigin)step};
    cas_draw_text(canvas, line.x + line.width - 2, y, counts, style);
    style = (CasTextStyle){0, 0.5, style.size,
                           fmax(line.width - cas_styled_width(canvas, counts, style) - 8, 1),
                           .bold = style.bold};
    cas_draw_text(canvas, line.x + 2, y, names[step], style);
  }
}

void cas_paint_steps(CasCanvas *canvas, const CasScene *scene) {
  const char *const names[] = {
      _("Select a parent by rank"), _("Train further"),   _("Anneal"),      _("Delete units"),
      _("Delete connections"),      _("Add connections"), _("Split a unit")};
  const CasTheme *theme = canvas->theme;
  const CasPopulation *population = cas_scene_frame(scene)->event.population;
  g_autofree char *decay = g_strdup_printf(_("Decay %g"), population->decay);
  const CasLegendEntry legend[] = {{_("Accepted / tried"), CAS_SWATCH_LINE, theme->highlight, 0},
                                   {_("Otherwise"), CAS_SWATCH_LINE, theme->muted, 0},
                                   {decay, .swatch = CAS_SWATCH_NONE}};
  gboolean is_list = canvas->area.height < MIN_CHART_HEIGHT;
  cas_draw_legend(canvas, legend, is_list ? 1 : G_N_ELEMENTS(legend));
  if (is_list) {
    draw_list(canvas, population, names);
    return;
  }

  CasRect area = cas_rect_inset(canvas->area, 1, 4, 4, 0);
  double pitch = fmin(area.height / (N_STEPS + 0.75), MAX_ROW_HEIGHT);
  CasRect box = {area.x, area.y, 0.62 * area.width, 0.68 * pitch};
  double rail = area.x + area.width;
  double arrow = fmin(0.25 * pitch, 7);
  cas_set_colour(canvas, theme->highlight, 1);
  cas_draw_line(canvas, rail, box.y + box.height / 2, rail,
                box.y + N_STEPS * pitch + box.height / 2, 1.2);
  draw_arrow(canvas, rail, box.y + box.height / 2, box.x + box.width + 1, box.y + box.height / 2,
             theme->highlight, arrow);
  draw_box(canvas, box, names[0], 0, FALSE);

  for (int step = 1; step <= N_STEPS; step++) {
    double middle = box.x + box.width / 2;
    /* The two additions are rivals, tried together. */
    if (step == CAS_ORIGIN_NODE_SPLITTING)
      cas_draw_text(
          canvas, middle, box.y + (box.height + pitch) / 2, "+",
          (CasTextStyle){0.5, 0.5, fmin(0.5 * pitch, CAS_TEXT_SIZE), .colour = &theme->muted});
    else
      draw_arrow(canvas, middle, box.y + box.height, middle, box.y + pitch, theme->muted, arrow);
    box.y += pitch;
    double y = box.y + box.height / 2;
    int tried = population->tried[step];
    draw_box(canvas, box, names[step], tried > 0 ? (double)population->accepted[step] / tried : 0,
             population->latest == (CasOrigin)step);
    g_autofree char *counts = g_strdup_printf("%d / %d", population->accepted[step], tried);
    double left = box.x + box.width + 5;
    double width =
        fmin(cas_text_width(canvas, counts, CAS_SMALL_TEXT_SIZE) + 1, fmax(rail - left - 14, 1));
    cas_draw_text(canvas, left, y, counts,
                  (CasTextStyle){0, 0.5, CAS_SMALL_TEXT_SIZE, .max_width = width});
    draw_arrow(canvas, left + width + 3, y, rail, y, theme->highlight, arrow);
  }
}
