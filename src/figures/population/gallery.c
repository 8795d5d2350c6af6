/* The population as cards, best first, each with a small drawing of its architecture. */
#include "figures/cascade-layout.h"
#include "figures/legend.h"
#include "figures/painters.h"

#define GAP 5
#define CARD_ASPECT 1.25
#define MAX_LINKS 28
#define MAX_INPUT_BANDS 8
#define MAX_OUTPUT_BANDS 5
#define MAX_HIDDEN_BANDS 16

static int count_columns(CasRect area, int n_cards) {
  int best = 1;
  double largest = 0;
  for (int columns = 1; columns <= n_cards; columns++) {
    double rows = ceil((double)n_cards / columns);
    double size = fmin(area.width / columns, CARD_ASPECT * area.height / rows);
    if (size > largest) {
      best = columns;
      largest = size;
    }
  }
  return best;
}

static void draw_architecture(CasCanvas *canvas, CasRect area, const CasEncoding *encoding,
                              const CasNetwork *network) {
  const CasTheme *theme = canvas->theme;
  CasDiagramRoom room = {MIN(MAX_INPUT_BANDS, (int)(area.height / 4)), MAX_HIDDEN_BANDS,
                         MAX_OUTPUT_BANDS, 1};
  g_autoptr(CasDiagram) diagram = cas_diagram_new(network, encoding, room, NULL);
  double radius = CLAMP(cas_lay_out_cascade(diagram, area, 1), 1.6, fmin(area.height / 11, 4.5));
  int n_links = (int)diagram->links->len;
  for (int i = canvas->for_print ? 0 : MAX(n_links - MAX_LINKS, 0); i < n_links; i++) {
    const CasLink *link = &g_array_index(diagram->links, CasLink, i);
    const CasBand *from = &diagram->bands[link->from];
    const CasBand *to = &diagram->bands[link->to];
    cas_set_colour(canvas, link->weight < 0 ? theme->negative : theme->positive,
                   0.15 + 0.55 * link->strength);
    cas_draw_line(canvas, from->x, from->y, to->x, to->y, 0.5 + 0.7 * link->strength);
  }
  for (const CasBand *band = diagram->bands; band < diagram->bands + diagram->n_bands; band++) {
    gboolean hidden = band->kind == CAS_BAND_HIDDEN;
    cas_draw_marker(canvas, band->x, band->y, hidden ? radius : 1.5, 0,
                    hidden ? theme->ink : theme->muted);
    if (hidden && radius > 2.2)
      cas_draw_marker(canvas, band->x, band->y, radius - 1, 0, theme->paper);
  }
}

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
    draw_architecture(canvas, cas_rect_inset(inside, 3, 1, 3, 1), scene->run->setup->encoding,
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
  int columns = count_columns(area, count);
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
