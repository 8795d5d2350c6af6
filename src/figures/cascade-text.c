/* The legend, the caption and the read-out of a drawn network. */
#include "figures/cascade-view.h"
#include "figures/legend.h"
#include "figures/painters.h"

void cas_draw_cascade_legend(const CasCascadeView *view, CasCanvas *canvas) {
  const CasTheme *theme = canvas->theme;
  const CasLegendEntry regions[] = {
      {_("L1: into the new unit"), CAS_SWATCH_LINE, cas_region_colour(theme, CAS_REGION_L1), 0},
      {_("L2: from it to the outputs"), CAS_SWATCH_LINE, cas_region_colour(theme, CAS_REGION_L2),
       0},
      {_("L3: all the rest"), CAS_SWATCH_LINE, cas_region_colour(theme, CAS_REGION_L3), 0}};
  const CasLegendEntry signs[] = {{_("Positive weight"), CAS_SWATCH_LINE, theme->positive, 0},
                                  {_("Negative weight"), CAS_SWATCH_LINE, theme->negative, 0},
                                  {_("Width shows size"), .swatch = CAS_SWATCH_NONE}};
  const CasLegendEntry changes[] = {{_("Added"), CAS_SWATCH_LINE, theme->highlight, 0},
                                    {_("Removed"), CAS_SWATCH_LINE, theme->removed, 1},
                                    {_("As in the parent"), CAS_SWATCH_LINE, theme->muted, 0}};
  const CasLegendEntry bundles[] = {
      {_("Weights between two bands"), CAS_SWATCH_LINE, theme->positive, 0},
      {_("Width shows their root mean square"), .swatch = CAS_SWATCH_NONE}};
  if (cas_links_are_bundled(view) && !view->by_region) {
    cas_draw_legend(canvas, bundles, G_N_ELEMENTS(bundles));
    return;
  }
  const CasLegendEntry brief[] = {{_("Positive"), CAS_SWATCH_LINE, theme->positive, 0},
                                  {_("Negative"), CAS_SWATCH_LINE, theme->negative, 0},
                                  {cas_responses_label(), .swatch = CAS_SWATCH_NONE}};
  if (view->responses.swing > 0) {
    cas_draw_legend(canvas, brief, G_N_ELEMENTS(brief));
    return;
  }
  const CasLegendEntry removals[] = {changes[1],
                                     {_("Remaining"), CAS_SWATCH_LINE, theme->muted, 0}};
  if (view->change && !view->individual) {
    cas_draw_legend(canvas, removals, G_N_ELEMENTS(removals));
    return;
  }
  if (view->individual) {
    g_autofree char *birth = cas_describe_birth(view->individual);
    CasRect line = cas_rect_take_top(&canvas->area, CAS_LINE_HEIGHT);
    cas_draw_text(canvas, line.x, line.y, birth,
                  (CasTextStyle){.max_width = line.width, .bold = TRUE});
  }
  const CasLegendEntry loops[] = {
      signs[0], signs[1], {_("A ring feeds a unit its own last value"), .swatch = CAS_SWATCH_NONE}};
  if (view->scene->run->setup->algorithm->takes == CAS_TAKES_SEQUENCES) {
    cas_draw_legend(canvas, loops, G_N_ELEMENTS(loops));
    return;
  }
  cas_draw_legend(canvas, view->by_region ? regions : view->change ? changes : signs, 3);
}

void cas_draw_cascade_caption(const CasCascadeView *view, CasCanvas *canvas, CasRect line) {
  int units = cas_network_hidden_units(view->units.network);
  int connections = cas_network_connections(view->units.network);
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text, g_dngettext(GETTEXT_PACKAGE, "%d hidden unit", "%d hidden units", units),
                  units);
  g_string_append(text, ", ");
  g_string_append_printf(
      text, g_dngettext(GETTEXT_PACKAGE, "%d connection", "%d connections", connections),
      connections);
  if (view->is_chief)
    g_string_append_printf(text, _(" (%d drawn)"), view->n_drawn);
  if (view->individual)
    g_string_append_printf(text, _(", fitness %.4g"), view->individual->fitness);
  if (view->diagram->n_layers > 0 &&
      view->diagram->first_output - view->diagram->first_hidden < units)
    g_string_append(text, _("; a square stands for several units"));
  if (view->network->groups[view->network->n_groups - 1].memory == CAS_MEMORY_MEAN)
    g_string_append(text, _("; outputs average over the steps"));
  if (view->maps)
    cas_draw_maps_caption(canvas, line, view->maps->plane, text->str);
  else
    cas_draw_text(
        canvas, line.x + line.width, line.y + line.height / 2, text->str,
        (CasTextStyle){1, 0.5, CAS_SMALL_TEXT_SIZE, line.width, .colour = &canvas->theme->muted});
}

void cas_read_out_band(const CasCascadeView *view, CasCanvas *canvas) {
  const CasDiagram *diagram = view->diagram;
  g_autofree char *name = cas_diagram_describe_band(&diagram->bands[view->hovered]);
  g_autoptr(GString) text = g_string_new(name);
  if (diagram->bands[view->hovered].has_loop) {
    g_string_append_c(text, '\n');
    g_string_append_printf(text, _("%+.3g from itself, a step earlier"),
                           diagram->bands[view->hovered].loop);
  }
  int listed = 0;
  for (int i = (int)diagram->links->len - 1; i >= 0 && listed < 5; i--) {
    const CasLink *link = &g_array_index(diagram->links, CasLink, i);
    if (link->from != view->hovered && link->to != view->hovered)
      continue;
    gboolean incoming = link->to == view->hovered;
    g_autofree char *other =
        cas_diagram_describe_band(&diagram->bands[incoming ? link->from : link->to]);
    g_string_append_c(text, '\n');
    if (diagram->bands[link->from].is_whole)
      g_string_append_printf(text, incoming ? _("Length %.3g from %s") : _("Length %.3g to %s"),
                             link->weight, other);
    else
      g_string_append_printf(text, incoming ? _("%+.3g from %s") : _("%+.3g to %s"), link->weight,
                             other);
    listed++;
  }
  cas_set_readout(canvas, "%s", text->str);
}
