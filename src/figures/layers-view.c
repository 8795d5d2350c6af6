/* Layers too wide to draw unit by unit. Their single weights would say nothing, so only the inputs
 * and outputs have links of their own. */
#include "core/error.h"
#include "figures/cascade-layout.h"
#include "figures/legend.h"
#include "figures/member-views.h"
#include "figures/picture-band.h"
#include "figures/response.h"
#include "network/members.h"
#include "network/steps.h"

#define BAR_WIDTH 12
#define MAX_BAR_HEIGHT 260
#define UNIT_SPACING 4
#define MAX_RIBBON_WIDTH 9
#define MAX_LABEL_SHARE 0.2

gboolean cas_has_wide_layers(const CasNetwork *network) {
  gboolean is_wide = FALSE;
  for (const CasGroup *group =
           cas_network_group_of(network, network->n_inputs + cas_count_steps(network));
       group < network->groups + network->n_groups - 1; group++)
    is_wide |= group->n_units > CAS_MAX_BRIEF_BANDS;
  return is_wide && cas_network_kind(network) == CAS_KIND_LAYERS;
}

static CasRect bar_of(const CasDiagram *diagram, int index, CasRect area) {
  int widest = 1;
  for (int b = diagram->first_hidden; b < diagram->first_output; b++)
    widest = MAX(widest, diagram->bands[b].n_nodes);
  const CasBand *band = &diagram->bands[index];
  double height = CLAMP(area.height - 3.6 * CAS_LINE_HEIGHT, 8, MAX_BAR_HEIGHT) *
                  fmax((double)band->n_nodes / widest, 0.15);
  return (CasRect){band->x - BAR_WIDTH / 2.0, band->y - height / 2, BAR_WIDTH, height};
}

static gboolean is_ribbon(const CasDiagram *diagram, const CasLink *link, CasBandKind side) {
  if (side == CAS_BAND_INPUT)
    return diagram->bands[link->from].kind == side && link->to == diagram->first_hidden;
  return diagram->bands[link->to].kind == side && link->from == diagram->first_output - 1;
}

static void draw_ribbons(CasCanvas *canvas, const CasDiagram *diagram, CasBandKind side,
                         CasRect bar) {
  const CasLink *links = (const CasLink *)diagram->links->data;
  gboolean enters = side == CAS_BAND_INPUT;
  int first = enters ? 1 : diagram->first_output;
  int count = (enters ? diagram->first_hidden : diagram->n_bands) - first;
  double largest = G_MINFLOAT;
  for (const CasLink *link = links; link < links + diagram->links->len; link++)
    largest = is_ribbon(diagram, link, side) ? fmax(largest, fabs(link->weight)) : largest;
  for (const CasLink *link = links; link < links + diagram->links->len; link++) {
    if (!is_ribbon(diagram, link, side))
      continue;
    int index = enters ? link->from : link->to;
    const CasBand *end = &diagram->bands[index];
    double share = fabs(link->weight) / largest;
    double x = bar.x + bar.width / 2;
    double y = bar.y + bar.height * (index - first + 0.5) / count;
    cairo_move_to(canvas->cr, end->x, end->y);
    cairo_curve_to(canvas->cr, (end->x + x) / 2, end->y, (end->x + x) / 2, y, x, y);
    cas_set_colour(canvas, canvas->theme->positive, 0.15 + 0.45 * share);
    cairo_set_line_width(canvas->cr,
                         0.5 + share * fmin(MAX_RIBBON_WIDTH, 0.8 * bar.height / count));
    cairo_stroke(canvas->cr);
  }
}

static void draw_joint(CasCanvas *canvas, CasRect from, CasRect to) {
  const int strands = 6;
  cas_set_colour(canvas, canvas->theme->positive, 0.2);
  for (int a = 0; a < strands; a++)
    for (int b = 0; b < strands; b++)
      cas_draw_line(canvas, from.x + from.width, from.y + from.height * (a + 0.5) / strands, to.x,
                    to.y + to.height * (b + 0.5) / strands, 0.8);
}

static void draw_bar(CasCanvas *canvas, CasRect bar, int n_units, double room) {
  const CasTheme *theme = canvas->theme;
  cas_path_rounded(canvas, bar, 4);
  cas_set_colour(canvas, theme->paper, 1);
  cairo_fill_preserve(canvas->cr);
  cas_set_colour(canvas, theme->ink, 1);
  cairo_set_line_width(canvas->cr, 1.2);
  cairo_stroke(canvas->cr);
  int dots = MIN(n_units, (int)((bar.height - 4) / UNIT_SPACING));
  for (int dot = 0; dot < dots; dot++)
    cas_draw_marker(canvas, bar.x + bar.width * (dot % 2 ? 0.66 : 0.34),
                    bar.y + 2 + (bar.height - 4) * (dot + 0.5) / dots, 1.4, 0, theme->muted);
  g_autofree char *size = g_strdup_printf("%d", n_units);
  double below = bar.y + bar.height + 2;
  cas_draw_text(canvas, bar.x + bar.width / 2, below, size,
                (CasTextStyle){0.5, 0, CAS_SMALL_TEXT_SIZE, room, .bold = TRUE});
  const char *noun = g_dngettext(GETTEXT_PACKAGE, "unit", "units", n_units);
  if (cas_text_width(canvas, noun, CAS_SMALL_TEXT_SIZE) <= room)
    cas_draw_text(canvas, bar.x + bar.width / 2, below + 12, noun,
                  (CasTextStyle){0.5, 0, CAS_SMALL_TEXT_SIZE, room, .colour = &theme->muted});
}

static double widest_label(CasCanvas *canvas, const CasBand *bands, int count) {
  double width = 0;
  for (int b = 0; b < count; b++)
    width = fmax(width, cas_text_width(canvas, bands[b].label, CAS_SMALL_TEXT_SIZE) + 1);
  return fmin(width, MAX_LABEL_SHARE * canvas->area.width);
}

static void draw_ends(CasCanvas *canvas, const CasDiagram *diagram, const CasResponses *responses,
                      const double widths[2]) {
  const CasTheme *theme = canvas->theme;
  for (const CasBand *band = diagram->bands + 1; band < diagram->bands + diagram->n_bands; band++) {
    if (band->kind == CAS_BAND_HIDDEN || band->is_picture)
      continue;
    gboolean is_output = band->kind == CAS_BAND_OUTPUT;
    double indent = is_output                                ? 9
                    : cas_band_has_response(responses, band) ? -CAS_RESPONSE_WIDTH - 4
                                                             : -9;
    double spare = !is_output && responses->swing > 0 ? CAS_RESPONSE_WIDTH + 4 + indent : 0;
    cas_diagram_draw_label(diagram, band, canvas, band->x + indent, band->y,
                           (CasTextStyle){!is_output, 0.5, CAS_SMALL_TEXT_SIZE,
                                          .max_width = widths[is_output] + spare});
    if (cas_band_has_response(responses, band)) {
      cas_draw_response(canvas, responses, band, cas_response_box(diagram, band));
      continue;
    }
    cas_draw_marker(canvas, band->x, band->y, 4.5, band->n_nodes > 1, theme->ink);
    if (!is_output)
      cas_draw_marker(canvas, band->x, band->y, 3.4, band->n_nodes > 1, theme->paper);
  }
}

void cas_draw_layers(CasCanvas *canvas, const CasMemberView *view) {
  const CasEncoding *encoding = view->scene->run->setup->encoding;
  CasDiagramRoom room = cas_cascade_room_for_brief(
      cas_scene_zoomed(view->scene, cas_rect_inset(canvas->area, 0, CAS_LINE_HEIGHT, 0, 0)),
      view->scene->zoom);
  room.hidden = view->network->n_groups;
  room.layer = 1;
  g_autoptr(CasDiagram) diagram = cas_diagram_new(view->network, encoding, room, NULL);
  CasResponses responses = cas_responses_of(canvas, encoding, view->model, diagram);
  const CasLegendEntry legend[] = {
      {_("Size of the weights"), CAS_SWATCH_LINE, canvas->theme->positive, 0},
      {cas_responses_label(), .swatch = CAS_SWATCH_NONE}};
  cas_draw_legend(canvas, legend, 1 + (responses.swing > 0));

  double picture_width = cas_picture_band_width(diagram, canvas->area);
  const double widths[] = {
      picture_width > 0 ? picture_width
                        : widest_label(canvas, diagram->bands + 1, diagram->first_hidden - 1),
      widest_label(canvas, diagram->bands + diagram->first_output,
                   diagram->n_bands - diagram->first_output)};
  CasRect area = cas_rect_inset(cas_scene_zoomed(view->scene, canvas->area),
                                widths[0] + (responses.swing > 0 ? CAS_RESPONSE_WIDTH + 4 : 9), 2,
                                widths[1] + 9, 2);
  cas_lay_out_cascade(diagram, area, 0);
  /* The bias is left out, so the inputs close up around the middle. */
  double half_row = (diagram->bands[1].y - diagram->bands[0].y) / 2;
  for (int b = 0; b < diagram->first_hidden; b++)
    diagram->bands[b].y -= half_row;

  cas_clip(canvas, canvas->area);
  draw_ribbons(canvas, diagram, CAS_BAND_INPUT, bar_of(diagram, diagram->first_hidden, area));
  draw_ribbons(canvas, diagram, CAS_BAND_OUTPUT, bar_of(diagram, diagram->first_output - 1, area));
  for (int b = diagram->first_hidden; b < diagram->first_output; b++) {
    if (b + 1 < diagram->first_output)
      draw_joint(canvas, bar_of(diagram, b, area), bar_of(diagram, b + 1, area));
    draw_bar(canvas, bar_of(diagram, b, area), diagram->bands[b].n_nodes,
             area.width / (diagram->n_layers + 1));
  }
  draw_ends(canvas, diagram, &responses, widths);
  if (picture_width > 0)
    cas_draw_picture_band(canvas, view->scene->run, &diagram->bands[1], picture_width);
  cairo_restore(canvas->cr);
}
