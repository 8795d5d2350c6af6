/* Fahlman's diagram: a horizontal line a source, a vertical line a unit, and a mark at each weight.
 * A unit stands where its own two lines meet. */
#include "figures/committee.h"
#include "figures/diagram.h"
#include "figures/legend.h"
#include "figures/painters.h"

#define MIN_SPACING 10.5
#define MAX_ROW_SPACING 46
#define MAX_COLUMN_SPACING 84
#define MAX_LABEL_SHARE 0.22
#define MAX_HEADER_HEIGHT 70

typedef struct {
  int first_live; /* node */
  CasDiagram *diagram;
  CasRect area; /* of the lines */
  double row_spacing, column_spacing;
  double label_width;
  double header_height;
  gboolean turned; /* the outputs' names stand upright */
} Grid;

/* Inputs and hidden units share the rows; hidden units and outputs share the columns. */
static CasDiagramRoom find_room(const CasNetwork *network, CasRect area) {
  int rows = (int)((area.height - MAX_HEADER_HEIGHT / 2.0) / MIN_SPACING) - 1;
  int columns = (int)(area.width * (1 - MAX_LABEL_SHARE) / MIN_SPACING);
  int hidden =
      MIN(cas_network_hidden_units(network), MIN(rows - MIN(network->n_inputs, rows / 2),
                                                 columns - MIN(network->n_outputs, columns / 2)));
  return (CasDiagramRoom){rows - hidden, hidden, columns - hidden, .layer = hidden,
                          .ranks_inputs = TRUE};
}

static double widest(CasCanvas *canvas, const CasBand *bands, int count) {
  double width = 0;
  for (int b = 0; b < count; b++)
    width = fmax(width, cas_text_width(canvas, bands[b].label, CAS_SMALL_TEXT_SIZE) + 1);
  return width;
}

static void lay_out(Grid *grid, CasCanvas *canvas, CasRect room) {
  CasDiagram *diagram = grid->diagram;
  int n_rows = diagram->first_output;
  int n_columns = diagram->n_bands - diagram->first_hidden;
  double outputs = widest(canvas, diagram->bands + diagram->first_output,
                          diagram->n_bands - diagram->first_output);
  g_autofree char *first = cas_diagram_describe_band(&diagram->bands[diagram->first_hidden]);
  double unit =
      n_rows > diagram->first_hidden ? cas_text_width(canvas, first, CAS_SMALL_TEXT_SIZE) + 8 : 0;
  grid->label_width = fmin(fmax(widest(canvas, diagram->bands, diagram->first_hidden), unit),
                           MAX_LABEL_SHARE * canvas->area.width);
  room = cas_rect_inset(room, grid->label_width + 12, 0, 6, 0);
  grid->column_spacing = fmin(room.width / n_columns, MAX_COLUMN_SPACING);
  grid->turned = outputs > grid->column_spacing - 3;
  grid->header_height = (grid->turned ? fmin(outputs, MAX_HEADER_HEIGHT) : 14) + 18;
  room = cas_rect_inset(room, 0, grid->header_height, 0, 0);
  grid->row_spacing = fmin(room.height / n_rows, MAX_ROW_SPACING);

  double width = grid->column_spacing * n_columns;
  double height = grid->row_spacing * n_rows;
  grid->area = (CasRect){room.x + (room.width - width) / 2, room.y + (room.height - height) / 2,
                         width, height};
  for (int b = 0; b < diagram->n_bands; b++) {
    CasBand *band = &diagram->bands[b];
    band->x = grid->area.x + fmax(b - diagram->first_hidden + 0.5, 0) * grid->column_spacing;
    band->y = b < n_rows ? grid->area.y + height - (b + 0.5) * grid->row_spacing : grid->area.y - 8;
    band->x = round(band->x) + 0.5;
    band->y = round(band->y) + 0.5;
  }
}

static void draw_lines(const Grid *grid, CasCanvas *canvas) {
  CasRect area = grid->area;
  cas_set_colour(canvas, cas_colour_mix(canvas->theme->grid, canvas->theme->muted, 0.3), 1);
  for (int b = 0; b < grid->diagram->n_bands; b++) {
    const CasBand *band = &grid->diagram->bands[b];
    if (band->kind != CAS_BAND_OUTPUT)
      cas_draw_line(canvas, band->x, band->y, area.x + area.width, band->y, 1);
    if (band->kind >= CAS_BAND_HIDDEN)
      cas_draw_line(canvas, band->x, band->y, band->x, area.y + area.height, 1);
  }
}

static void draw_loop(const Grid *grid, CasCanvas *canvas, const CasBand *band, double radius) {
  CasRect box = {band->x - radius, band->y - radius, 2 * radius, 2 * radius};
  cas_path_rounded(canvas, box, radius);
  cas_set_colour(canvas, band->loop < 0 ? canvas->theme->negative : canvas->theme->positive, 1);
  cairo_set_line_width(canvas->cr, 1.6);
  cairo_stroke(canvas->cr);
  if (!cas_pointer_in(canvas, box) || !cas_pointer_in(canvas, canvas->area))
    return;
  int index = (int)(band - grid->diagram->bands);
  g_autofree char *text = cas_diagram_describe_link(
      grid->diagram, &(CasLink){index, index, band->n_nodes, .weight = band->loop});
  cas_set_readout(canvas, "%s", text);
}

static void draw_node(const Grid *grid, CasCanvas *canvas, const CasBand *band) {
  const CasTheme *theme = canvas->theme;
  double radius = fmin(0.42 * fmin(grid->row_spacing, grid->column_spacing), 7);
  double size = fmin(CAS_SMALL_TEXT_SIZE, grid->row_spacing);
  if (band->kind < CAS_BAND_HIDDEN)
    radius = fmin(radius, 3.5);
  /* A ring takes the unit's place, so that it stays clear of the name above. */
  if (band->has_loop)
    draw_loop(grid, canvas, band, radius);
  double dot = band->has_loop ? fmax(radius - 2, 1.2) : radius;
  cas_draw_marker(canvas, band->x, band->y, dot, 0, theme->ink);
  if (band->kind != CAS_BAND_OUTPUT)
    cas_draw_marker(canvas, band->x, band->y, dot - 1.2, 0, theme->paper);

  g_autofree char *name = cas_diagram_describe_band(band);
  CasTextStyle beside = {1, 0.5, size, .max_width = grid->label_width + band->x - grid->area.x};
  if (band->kind == CAS_BAND_HIDDEN)
    cas_draw_text(canvas, band->x - radius - 4, band->y, name, beside);
  else if (band->kind != CAS_BAND_OUTPUT)
    cas_diagram_draw_label(grid->diagram, band, canvas, band->x - radius - 4, band->y, beside);
  else if (grid->turned)
    cas_diagram_draw_label(
        grid->diagram, band, canvas, band->x, band->y - 9,
        (CasTextStyle){0, 0.5, CAS_SMALL_TEXT_SIZE, grid->header_height - 17, .angle = -G_PI_2});
  else
    cas_draw_text(canvas, band->x, band->y - 8, name,
                  (CasTextStyle){0.5, 1, .size = CAS_SMALL_TEXT_SIZE});
}

static void draw_weight(const Grid *grid, CasCanvas *canvas, const CasLink *link) {
  const CasBand *unit = &grid->diagram->bands[link->to];
  double x = unit->x;
  double y = grid->diagram->bands[link->from].y;
  double largest = fmin(0.42 * fmin(grid->row_spacing, grid->column_spacing), 8);
  double radius = largest * (0.35 + 0.65 * sqrt(link->emphasis));
  CasColour colour = link->weight < 0 ? canvas->theme->negative : canvas->theme->positive;
  if (grid->diagram->bands[link->from].is_whole)
    colour = canvas->theme->muted;
  gboolean frozen = unit->first_node < grid->first_live;
  if (frozen)
    cas_fill_rect(canvas, (CasRect){x - radius, y - radius, 2 * radius, 2 * radius}, colour);
  else
    cas_draw_cross(canvas, x, y, radius, colour);

  CasRect cell = {x - grid->column_spacing / 2, y - grid->row_spacing / 2, grid->column_spacing,
                  grid->row_spacing};
  if (cas_pointer_in(canvas, cell) && cas_pointer_in(canvas, canvas->area)) {
    g_autofree char *text = cas_diagram_describe_link(grid->diagram, link);
    cas_set_readout(canvas, "%s\n%s", text, frozen ? _("Frozen") : _("Live"));
  }
}

void cas_paint_grid(CasCanvas *canvas, const CasScene *scene) {
  if (cas_scene_frame(scene)->event.kind == CAS_EVENT_ENCODING) {
    cas_draw_placeholder(canvas, _("The network starts once the encoder is trained."));
    return;
  }
  const CasTheme *theme = canvas->theme;
  g_autofree char *member = cas_describe_shown_member(scene);
  const char *remark = scene->run->setup->algorithm->takes == CAS_TAKES_SEQUENCES
                           ? _("A ring feeds a unit its own last value")
                           : member;
  const CasLegendEntry legend[] = {
      {_("Frozen"), CAS_SWATCH_BLOCK, theme->muted, 0},
      {_("Live"), CAS_SWATCH_CROSS, theme->muted, 0},
      {_("Positive"), CAS_SWATCH_MARKER, theme->positive, 0},
      {_("Negative"), CAS_SWATCH_MARKER, theme->negative, 0},
      {_("Larger marks are larger weights"), .swatch = CAS_SWATCH_NONE},
      {remark, .swatch = CAS_SWATCH_NONE}};
  cas_draw_legend(canvas, legend, (int)G_N_ELEMENTS(legend) - !remark);
  const CasNetwork *network = cas_shown_member(canvas, scene);
  CasRect room = cas_scene_zoomed(scene, cas_rect_inset(canvas->area, 0, 2, 0, 2));
  g_autoptr(CasDiagram) diagram =
      cas_diagram_new(network, scene->run->setup->encoding, find_room(network, room), NULL);
  int frozen_groups = member ? 0 : cas_scene_frame(scene)->event.frozen_groups;
  Grid grid = {network->groups[frozen_groups].first_node, .diagram = diagram};
  lay_out(&grid, canvas, room);

  cas_clip(canvas, canvas->area);
  draw_lines(&grid, canvas);
  for (guint i = 0; i < diagram->links->len; i++)
    draw_weight(&grid, canvas, &g_array_index(diagram->links, CasLink, i));
  for (int b = 0; b < diagram->n_bands; b++)
    draw_node(&grid, canvas, &diagram->bands[b]);
  cairo_restore(canvas->cr);
}
