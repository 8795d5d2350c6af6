/* Each entrant's run of median size, next to the others. */
#include "figures/committee.h"
#include "figures/legend.h"
#include "figures/study/painters.h"
#include "figures/thumbnail.h"
#include "network/members.h"

void cas_paint_typical_networks(CasCanvas *canvas, const CasScene *scene) {
  const CasTheme *theme = canvas->theme;
  g_autoptr(GArray) entrants = cas_scene_trained_entrants(canvas, scene);
  if (entrants->len == 0)
    return;
  const CasLegendEntry legend[] = {
      {_("Positive weight"), CAS_SWATCH_LINE, theme->positive, 0},
      {_("Negative weight"), CAS_SWATCH_LINE, theme->negative, 0},
      {_("Inputs on the left, outputs on the right"), .swatch = CAS_SWATCH_NONE},
      {_("Runs of median size; a square is several inputs or units"), .swatch = CAS_SWATCH_NONE}};
  cas_draw_legend(canvas, legend, G_N_ELEMENTS(legend));
  CasRect area = canvas->area;
  for (guint i = 0; i < entrants->len; i++) {
    int entrant = g_array_index(entrants, int, i);
    const CasTrial *trial = cas_scene_typical_trial(scene, entrant);
    cas_begin_panel(canvas, area, scene, entrants, (int)i);
    gulong connections = (gulong)trial->metrics[CAS_METRIC_CONNECTIONS];
    g_autofree char *size =
        g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%.0f hidden, %lu connection",
                                    "%.0f hidden, %lu connections", connections),
                        trial->metrics[CAS_METRIC_UNITS], connections);
    CasRect line = cas_rect_take_top(&canvas->area, CAS_LINE_HEIGHT);
    cas_draw_text(canvas, line.x + line.width / 2, line.y + 1, size,
                  (CasTextStyle){0.5, 0, CAS_SMALL_TEXT_SIZE, line.width, .colour = &theme->muted});
    CasRect room = cas_rect_inset(canvas->area, 12, 4, 12, 6);
    room.height = fmin(room.height, 1.3 * room.width);
    const CasSetup *setup = trial->result->setup;
    const CasNetwork *network = cas_run_last_frame(trial->result)->event.network;
    if (!cas_setup_cross_validates(setup))
      cas_draw_thumbnail(canvas, room, setup->encoding, network);
    else if (cas_network_kind(network) == CAS_KIND_COMMITTEE)
      cas_draw_committee(canvas, room, setup->encoding, network);
    else
      cas_draw_member_thumbnail(canvas, room, setup->encoding, network);
    cas_offer_trial(canvas, scene, room, entrant,
                    cas_study_typical_trial(scene->study, scene->dataset, entrant));
  }
}

CasTextTable *cas_typical_network_numbers(const CasScene *scene) {
  const char *const headers[] = {_("Algorithm"), _("From"), _("To"), _("Weight")};
  CasTextTable *table = cas_text_table_new(_("Typical networks"));
  for (gsize i = 0; i < G_N_ELEMENTS(headers); i++)
    cas_text_table_add(table, headers[i]);
  cas_text_table_end_header(table);
  g_autoptr(GArray) entrants = cas_scene_trained_entrants(NULL, scene);
  for (guint i = 0; i < entrants->len; i++) {
    int entrant = g_array_index(entrants, int, i);
    const CasTrial *trial = cas_scene_typical_trial(scene, entrant);
    g_autoptr(CasDiagram) diagram = cas_thumbnail_diagram(
        trial->result->setup->encoding, cas_run_last_frame(trial->result)->event.network,
        CAS_THUMBNAIL_MAX_BANDS);
    for (const CasLink *link = (CasLink *)diagram->links->data;
         link < (CasLink *)diagram->links->data + diagram->links->len; link++) {
      g_autofree char *from = cas_diagram_describe_band(&diagram->bands[link->from]);
      g_autofree char *to = cas_diagram_describe_band(&diagram->bands[link->to]);
      cas_text_table_add(table, cas_plan_entrant(scene->study->plan, entrant)->label);
      cas_text_table_add(table, from);
      cas_text_table_add(table, to);
      cas_text_table_add_number(table, link->weight, -6);
    }
  }
  return table;
}
