/* A line of descent from its founder down, with a twig for each living relative at the ancestor
 * where their lines part. */
#include "figures/painters.h"

#define MIN_ROW_HEIGHT 16
#define MAX_ROW_HEIGHT 28
#define INDENT 16

typedef struct {
  const CasIndividual *individual;
  int steps_off; /* from the line; 0 for those on it */
} Row;

static void add_twigs(GArray *rows, const CasPopulation *population, const CasIndividual *ancestor,
                      const CasIndividual *heir) {
  for (int rank = 0; rank < (int)population->members->len; rank++) {
    const CasIndividual *line = cas_population_member(population, rank);
    int steps = 0;
    for (; line && line != ancestor && line != heir; line = line->parent)
      steps++;
    if (line == ancestor && steps > 0)
      g_array_append_vals(rows, &(Row){cas_population_member(population, rank), steps}, 1);
  }
}

/* Where room is short, the twigs go first, from the top. */
static GArray *list_rows(const CasScene *scene, int room) {
  g_autoptr(GPtrArray) line = g_ptr_array_new();
  for (const CasIndividual *individual = cas_scene_descendant(scene); individual;
       individual = individual->parent)
    g_ptr_array_insert(line, 0, (gpointer)individual);
  GArray *rows = g_array_new(FALSE, FALSE, sizeof(Row));
  for (guint i = 0; i < line->len; i++) {
    g_array_append_vals(rows, &(Row){line->pdata[i], 0}, 1);
    add_twigs(rows, cas_scene_frame(scene)->event.population, line->pdata[i],
              i + 1 < line->len ? line->pdata[i + 1] : NULL);
  }
  for (guint i = 0; i < rows->len && (int)rows->len > room; i++)
    if (g_array_index(rows, Row, i).steps_off > 0)
      g_array_remove_index(rows, i--);
  return rows;
}

static CasColour origin_colour(const CasTheme *theme, CasOrigin origin) {
  if (origin >= CAS_ORIGIN_CONNECTION_ADDITION)
    return theme->highlight;
  return origin >= CAS_ORIGIN_NODE_DELETION ? theme->removed : theme->muted;
}

static void draw_row(CasCanvas *canvas, CasRect box, const Row *row, const CasScene *scene) {
  const CasTheme *theme = canvas->theme;
  const CasIndividual *individual = row->individual;
  gboolean selected = individual == cas_scene_individual(scene);
  gboolean hovered = cas_add_target(canvas, box, individual->id);
  double x = box.x + 9;
  double y = box.y + box.height / 2;
  if (selected || hovered) {
    cas_path_rounded(canvas, box, 5);
    cas_set_colour(canvas, theme->positive, selected ? 0.2 : 0.08);
    cairo_fill(canvas->cr);
  }
  if (row->steps_off > 0) {
    cas_set_colour(canvas, theme->muted, 1);
    cas_set_dash(canvas, row->steps_off > 1 ? 2 : 0);
    cairo_set_line_width(canvas->cr, 1);
    cairo_move_to(canvas->cr, x, box.y - 2);
    cairo_curve_to(canvas->cr, x, y, x, y, x + INDENT, y);
    cairo_stroke(canvas->cr);
    cas_set_dash(canvas, 0);
    x += INDENT;
  }
  cas_draw_marker(canvas, x, y, row->steps_off > 0 ? 3 : 4.5, 0,
                  origin_colour(theme, individual->origin));

  g_autofree char *birth =
      row->steps_off > 1
          ? g_strdup_printf(_("#%d %s, %d steps on"), individual->id,
                            cas_origin_label(individual->origin), row->steps_off)
          : g_strdup_printf(_("#%d %s"), individual->id, cas_origin_label(individual->origin));
  g_autofree char *generation = g_strdup_printf("%d", individual->generation);
  g_autofree char *fitness = g_strdup_printf("%.3f", fminf(individual->fitness, 9999));
  double right = box.x + box.width - 4;
  CasTextStyle style = {0, 0.5, CAS_SMALL_TEXT_SIZE, fmax(right - 78 - x - 9, 1),
                        .colour = row->steps_off > 0 ? &theme->muted : NULL};
  cas_draw_text(canvas, x + 9, y, birth, style);
  style.align_x = 1;
  style.max_width = 0;
  cas_draw_text(canvas, right - 50, y, generation, style);
  cas_draw_text(canvas, right, y, fitness, style);
  if (hovered)
    cas_read_out_individual(canvas, scene->run->setup, individual);
}

static void draw_heading(CasCanvas *canvas, CasRect line, int before, int after) {
  CasTextStyle style = {1, 0, CAS_SMALL_TEXT_SIZE, .colour = &canvas->theme->muted};
  g_autofree char *hidden =
      before + after > 0 ? g_strdup_printf(_("%d earlier, %d later not shown"), before, after)
                         : g_strdup(_("From the founder down"));
  cas_draw_text(canvas, line.x + line.width - 54, line.y, _("Born"), style);
  cas_draw_text(canvas, line.x + line.width - 4, line.y, _("Fitness"), style);
  style.align_x = 0;
  style.max_width = fmax(line.width - 86, 1);
  cas_draw_text(canvas, line.x, line.y, hidden, style);
}

void cas_paint_ancestry(CasCanvas *canvas, const CasScene *scene) {
  CasRect heading = cas_rect_take_top(&canvas->area, CAS_LINE_HEIGHT);
  CasRect area = canvas->area;
  int room = MAX((int)(area.height / MIN_ROW_HEIGHT), 1);
  g_autoptr(GArray) list = list_rows(scene, room);
  const Row *rows = (const Row *)list->data;
  int count = MIN((int)list->len, room);
  int selected = 0;
  int last_on_line = 0;
  for (int i = 0; i < (int)list->len; i++) {
    selected = rows[i].individual == cas_scene_individual(scene) ? i : selected;
    last_on_line = rows[i].steps_off == 0 ? i : last_on_line;
  }
  int first = CLAMP(selected - count / 2, 0, (int)list->len - count);
  draw_heading(canvas, heading, first, (int)list->len - count - first);

  double height = fmin(area.height / count, MAX_ROW_HEIGHT);
  double trunk_end =
      last_on_line < (int)list->len - 1 ? count - 1 : fmin(last_on_line - first + 0.5, count);
  cas_set_colour(canvas, canvas->theme->muted, 1);
  cas_draw_line(canvas, area.x + 9, area.y + (first > 0 ? 0 : height / 2), area.x + 9,
                area.y + fmax(trunk_end, 0.5) * height, 1.4);
  for (int i = 0; i < count; i++)
    draw_row(canvas, (CasRect){area.x, area.y + i * height, area.width, height}, &rows[first + i],
             scene);
}
