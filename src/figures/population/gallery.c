/* The population as cards, best first, each with a small drawing of its architecture. */

#include "figures/legend.h"
#include "figures/painters.h"
#include "figures/thumbnail.h"

#define GAP 5
#define CARD_ASPECT 1.25

static void draw_texts(CasCanvas *canvas, CasRect *inside, const CasIndividual *member) {
  const CasNetwork *network = member->trained.network;
  double size = CLAMP(inside->width / 8, 7, CAS_SMALL_TEXT_SIZE);
  g_autofree char *id = g_strdup_printf("#%d", member->id);
  g_autofree char *fitness =
      g_strdup_printf("%.*f", member->fitness < 10 ? 3 : 2, fminf(member->fitness, 9999));
  g_autofree char *counts = g_strdup_printf(_("%d h · %d c"), cas_network_hidden_units(network),
                                            cas_network_connections(network));
  CasRect top = cas_rect_take_top(inside, 1.35 * size);
  CasRect bottom = cas_rect_take_bottom(inside, 1.35 * size);
  cas_draw_text(canvas, top.x, top.y, id,
                (CasTextStyle){.size = size, .colour = &canvas->theme->muted});
  cas_draw_text(canvas, top.x + top.width, top.y, fitness,
                (CasTextStyle){1, 0, size, .bold = TRUE});
  cas_draw_text(canvas, bottom.x + bottom.width / 2, bottom.y, counts,
                (CasTextStyle){0.5, 0, size, .max_width = bottom.width + 6});
}

static void draw_card(CasCanvas *canvas, CasRect card, const CasScene *scene,
                      const CasIndividual *member, gboolean selected) {
  const CasTheme *theme = canvas->theme;
  const CasPopulation *population = cas_scene_frame(scene)->event.population;
  gboolean newborn = member->generation == population->generation && member->parent;
  gboolean hovered = cas_add_target(canvas, card, member->id);
  cas_path_rounded(canvas, card, 6);
  cas_set_colour(canvas, newborn ? theme->highlight : theme->muted,
                 (newborn ? 0.16 : 0.03) + (hovered ? 0.08 : 0));
  cairo_fill_preserve(canvas->cr);
  cas_set_colour(canvas, selected ? theme->positive : theme->grid, 1);
  cairo_set_line_width(canvas->cr, selected ? 2.2 : 1);
  cairo_stroke(canvas->cr);

  CasRect inside = cas_rect_inset(card, 4, 2, 4, 2);
  if (card.width >= 48 && card.height >= 36)
    draw_texts(canvas, &inside, member);
  if (inside.height >= 10)
    cas_draw_thumbnail(canvas, cas_rect_inset(inside, 3, 1, 3, 1), scene->run->setup->encoding,
                       member->trained.network);
  if (hovered)
    cas_read_out_individual(canvas, scene->run->setup, member);
}

void cas_paint_population(CasCanvas *canvas, const CasScene *scene) {
  const CasTheme *theme = canvas->theme;
  const CasPopulation *population = cas_scene_frame(scene)->event.population;
  g_autofree char *caption = g_strdup_printf(
      _("Generation %d, by fitness; h: hidden units, c: connections"), population->generation);
  const CasLegendEntry legend[] = {
      {_("Newborn"), CAS_SWATCH_BLOCK, cas_colour_mix(theme->paper, theme->highlight, 0.35), 0},
      {caption, .swatch = CAS_SWATCH_NONE}};
  cas_draw_legend(canvas, legend, G_N_ELEMENTS(legend));

  int count = (int)population->members->len;
  CasRect area = cas_rect_inset(canvas->area, 0, 4, -GAP, 3 - GAP);
  int columns = cas_rect_best_columns(area, count, CARD_ASPECT);
  double width = area.width / columns;
  double height = fmin(area.height / ceil((double)count / columns), width);
  const CasIndividual *selected = cas_scene_individual(scene);
  for (int rank = 0; rank < count; rank++) {
    int row = rank / columns;
    CasRect card = {area.x + (rank % columns) * width, area.y + row * height, fmax(width - GAP, 1),
                    fmax(height - GAP, 1)};
    draw_card(canvas, card, scene, cas_population_member(population, rank),
              cas_population_member(population, rank) == selected);
  }
}
