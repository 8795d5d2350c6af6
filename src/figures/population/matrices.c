/* An individual's genome: the connectivity matrix above the weight matrix. A row is a unit, and a
 * column a source. */
#include "algorithms/epnet/genome.h"
#include "figures/diagram.h"
#include "figures/legend.h"
#include "figures/painters.h"

#define ROW_LABEL_WIDTH 20
#define COLUMN_LABEL_HEIGHT 14
#define MAX_CELL 26
#define MIN_CELL 2

typedef struct {
  const CasDiagram *diagram;
  CasRect area;
  double width, height; /* of a cell */
} Matrix;

static CasRect cell_of(const Matrix *matrix, int from, int to) {
  double gap = fmin(matrix->width, matrix->height) >= 5 ? 1 : 0;
  return (CasRect){matrix->area.x + from * matrix->width,
                   matrix->area.y + (to - matrix->diagram->first_hidden) * matrix->height,
                   matrix->width - gap, matrix->height - gap};
}

/* Such as "h2": short enough for any cell. */
static char *short_name(const CasDiagram *diagram, int index) {
  const CasBand *band = &diagram->bands[index];
  if (band->kind == CAS_BAND_BIAS)
    return g_strdup("b");
  int first = band->kind == CAS_BAND_INPUT    ? 1
              : band->kind == CAS_BAND_HIDDEN ? diagram->first_hidden
                                              : diagram->first_output;
  return g_strdup_printf("%c%d", " iho"[band->kind],
                         band -> first_node - diagram -> bands[first].first_node + 1);
}

static void draw_labels(const Matrix *matrix, CasCanvas *canvas) {
  const CasDiagram *diagram = matrix->diagram;
  CasTextStyle style = {.size = 9, .colour = &canvas->theme->muted};
  double free_x = 0;
  double free_y = 0;
  for (int b = 0; b < diagram->n_bands; b++) {
    g_autofree char *name = short_name(diagram, b);
    CasRect cell = cell_of(matrix, b, b);
    double half = cas_text_width(canvas, name, style.size) / 2;
    double x = cell.x + cell.width / 2;
    if (b < diagram->n_bands - 1 && x - half >= free_x &&
        x + half <= canvas->area.x + canvas->area.width) {
      cas_draw_text(canvas, x - half, matrix->area.y + matrix->area.height, name, style);
      free_x = x + half + 2;
    }
    if (b >= diagram->first_hidden && cell.y >= free_y) {
      cas_draw_text(canvas, matrix->area.x - 2 * half - 3, cell.y + cell.height / 2 - 6, name,
                    style);
      free_y = cell.y + 9;
    }
  }
}

static CasColour cell_colour(const CasTheme *theme, const CasLink *link, gboolean weights) {
  if (!weights)
    return link->change == 0 ? theme->muted : link->change > 0 ? theme->highlight : theme->removed;
  return link->change < 0
             ? theme->grid
             : cas_theme_diverging(theme, copysign(0.1 + 0.9 * link->strength, link->weight));
}

static void draw_matrix(CasCanvas *canvas, CasRect room, const CasDiagram *diagram,
                        gboolean weights) {
  int n_rows = diagram->n_bands - diagram->first_hidden;
  int n_columns = diagram->n_bands - 1;
  room = cas_rect_inset(room, ROW_LABEL_WIDTH, 3, 0, COLUMN_LABEL_HEIGHT);
  Matrix matrix = {diagram, room, fmin(room.width / n_columns, MAX_CELL),
                   fmin(room.height / n_rows, MAX_CELL)};
  matrix.area.height = matrix.height * n_rows;
  for (int to = diagram->first_hidden; to < diagram->n_bands; to++)
    for (int from = 0; from < to; from++)
      cas_fill_rect(canvas, cell_of(&matrix, from, to), canvas->theme->grid);
  for (guint i = 0; i < diagram->links->len; i++) {
    const CasLink *link = &g_array_index(diagram->links, CasLink, i);
    CasRect cell = cell_of(&matrix, link->from, link->to);
    cas_fill_rect(canvas, cell, cell_colour(canvas->theme, link, weights));
    if (link->change < 0 && !weights)
      cas_draw_cross(canvas, cell.x + cell.width / 2, cell.y + cell.height / 2,
                     0.25 * fmin(cell.width, cell.height), canvas->theme->paper);
    if (cas_pointer_in(canvas, cell)) {
      g_autofree char *text = cas_diagram_describe_link(diagram, link);
      cas_set_readout(canvas, "%s", text);
    }
  }
  draw_labels(&matrix, canvas);
}

void cas_paint_matrices(CasCanvas *canvas, const CasScene *scene) {
  const CasTheme *theme = canvas->theme;
  const CasIndividual *individual = cas_scene_individual(scene);
  g_auto(CasChange) change = cas_change_of(individual);
  int columns = (int)(canvas->area.width / MIN_CELL / 2);
  g_autoptr(CasDiagram) diagram = cas_diagram_new(
      change.united, scene->run->setup->encoding,
      (CasDiagramRoom){columns, columns / 2, columns / 2, .layer = 1}, change.weights);

  g_autofree char *birth = cas_describe_birth(individual);
  g_autofree char *scale = g_strdup_printf(_("Full colour at ±%.3g"), diagram->full_weight);
  const CasLegendEntry legends[2][4] = {{{_("Present"), CAS_SWATCH_BLOCK, theme->muted, 0},
                                         {_("Absent"), CAS_SWATCH_BLOCK, theme->grid, 0},
                                         {_("Added"), CAS_SWATCH_BLOCK, theme->highlight, 0},
                                         {_("Removed"), CAS_SWATCH_CROSS, theme->removed, 0}},
                                        {{_("Positive"), CAS_SWATCH_BLOCK, theme->positive, 0},
                                         {_("Negative"), CAS_SWATCH_BLOCK, theme->negative, 0},
                                         {scale, .swatch = CAS_SWATCH_NONE}}};
  CasRect line = cas_rect_take_top(&canvas->area, CAS_LINE_HEIGHT);
  cas_draw_text(canvas, line.x, line.y, birth,
                (CasTextStyle){.max_width = line.width, .bold = TRUE});
  line = cas_rect_take_bottom(&canvas->area, CAS_LINE_HEIGHT);
  cas_draw_text(canvas, line.x, line.y + 2,
                _("A column feeds a row. b: bias, i: input, h: hidden, o: output"),
                (CasTextStyle){0, 0, CAS_SMALL_TEXT_SIZE, line.width, .colour = &theme->muted});

  CasRect rest = canvas->area;
  for (int weights = 0; weights <= 1; weights++) {
    canvas->area = weights ? rest : cas_rect_take_top(&rest, rest.height / 2);
    cas_draw_legend(canvas, legends[weights], 4 - weights);
    draw_matrix(canvas, canvas->area, diagram, weights);
  }
}
