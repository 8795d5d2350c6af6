/* One hidden unit: the errors before it, its map, what it changed, and what it reads. */
#include "figures/labels.h"
#include "figures/legend.h"
#include "figures/painters.h"
#include "figures/plot.h"
#include "figures/surface.h"
#include "figures/unit-effect.h"

#define MAX_SENTENCE_LINES 7
#define HEADING_HEIGHT 16.0
#define SOURCE_HEIGHT 14.0
#define GAP 8.0
#define MAX_TILES 4
#define MIN_SIDE 48
#define MIN_HEADING_WIDTH 110
#define MAX_DOTS 400
#define MAX_NAMED_CLASSES 4
#define FIELD_STRENGTH 0.6 /* beside the decision surface's, so that the dots stand out */

typedef struct {
  const CasScene *scene;
  const CasUnitEffect *effect;
  gboolean classifies;
  double full_residual; /* of a regression: the size that gets the largest dot */
} View;

typedef struct {
  const char *format;      /* of its heading */
  const CasErrors *errors; /* NULL for the unit's own map */
} Tile;

typedef struct {
  int count, columns, rows; /* of tiles */
  double side;
  gboolean holds_sources;
} Grid;

static const CasErrors *removed_errors(const CasUnitEffect *effect) {
  return effect->before.network ? &effect->before : &effect->without;
}

/* Only where the plane holds all inputs do a row and the answer under it agree. */
static gboolean has_field(const View *view) {
  const CasPlane *plane = view->effect->plane;
  return view->classifies && plane->kind == CAS_PLANE_WHOLE && plane->n_axes == 2;
}

static void draw_field(const View *view, CasCanvas *canvas, const CasNetwork *network,
                       CasRect box) {
  int n_outputs = network->n_outputs;
  const CasMaps *maps = has_field(view)
                            ? cas_maps_of(canvas, view->scene, network,
                                          network->n_nodes - n_outputs, n_outputs, box.width)
                            : NULL;
  if (!maps)
    return;
  gsize count = (gsize)maps->cells * maps->cells;
  g_autofree guint32 *pixels = g_new(guint32, count);
  for (gsize i = 0; i < count; i++)
    pixels[i] = cas_pixel(
        cas_colour_mix(canvas->theme->paper,
                       cas_decision_colour(canvas->theme, maps->values + i * n_outputs, n_outputs),
                       FIELD_STRENGTH));
  cas_draw_image(canvas, box, pixels, maps->cells, maps->cells, TRUE);
}

/* With one input, a row's height is its residual. */
static void draw_row(const View *view, CasCanvas *canvas, const CasErrors *errors, int row,
                     CasRect box, double radius) {
  const CasUnitEffect *effect = view->effect;
  const CasTheme *theme = canvas->theme;
  const float *place = effect->plane->places + 2 * (gsize)effect->rows[row];
  double residual = cas_effect_residual(effect, errors, row, effect->output) / view->full_residual;
  double up = effect->plane->n_axes == 2 ? place[1] : 0.5 + 0.45 * CLAMP(residual, -1, 1);
  double x = box.x + place[0] * box.width;
  double y = box.y + (1 - up) * box.height;
  if (!cas_rect_contains(box, x, y) || !isfinite(residual))
    return;
  int shape = view->classifies ? effect->plane->rows.labels[effect->rows[row]] : residual < 0;
  CasColour colour = view->classifies ? cas_class_colour(theme, shape)
                     : residual < 0   ? theme->negative
                                      : theme->positive;
  if (!view->classifies)
    radius *= effect->plane->n_axes == 2 ? fmax(sqrt(fmin(fabs(residual), 1)), 0.2) : 0.5;
  else if (cas_effect_is_wrong(effect, errors, row))
    cas_draw_marker(canvas, x, y, radius + 0.9, shape,
                    theme->ink.red < 0.5 ? theme->ink : theme->paper);
  else
    radius *= 0.4;
  cas_draw_marker(canvas, x, y, radius, shape, colour);
}

static double dot_radius(const View *view, CasRect box) {
  return CLAMP(box.width / sqrt(MIN(view->effect->n_rows, MAX_DOTS)) / 5.5, 1.3, 5);
}

static gboolean shows_mended(const View *view) {
  const CasUnitEffect *effect = view->effect;
  return effect->n_mended > 0 && effect->plane->n_axes == 2 &&
         (effect->after.network || !effect->before.network);
}

static CasColour marking_colour(const CasTheme *theme) {
  return theme->is_grey ? theme->grid : cas_colour_mix(theme->paper, theme->highlight, 0.5);
}

/* As with a highlighter, so that the eye can follow the same rows from tile to tile. */
static void mark_mended(const View *view, CasCanvas *canvas, CasRect box) {
  const CasUnitEffect *effect = view->effect;
  int stride = (effect->n_mended - 1) / MAX_DOTS + 1;
  for (int row = 0, seen = 0; row < effect->n_rows; row++) {
    const float *place = effect->plane->places + 2 * (gsize)effect->rows[row];
    if (cas_effect_mends(effect, row) && seen++ % stride == 0)
      cas_draw_marker(canvas, box.x + place[0] * box.width, box.y + (1 - place[1]) * box.height,
                      1.9 * dot_radius(view, box) + 1.5, 0, marking_colour(canvas->theme));
  }
}

/* Wrong rows lie on top, and are thinned by themselves, since they may be rare. */
static void draw_rows(const View *view, CasCanvas *canvas, const CasErrors *errors, CasRect box) {
  int n_rows = view->effect->n_rows;
  double radius = dot_radius(view, box);
  cas_clip(canvas, cas_rect_inset(box, 0, 0, 1, 1));
  if (shows_mended(view) && (errors == view->effect->worse || errors == view->effect->better))
    mark_mended(view, canvas, box);
  for (int wrong = FALSE; wrong <= view->classifies; wrong++) {
    int stride = MAX((wrong ? errors->n_wrong : n_rows - errors->n_wrong) - 1, 0) / MAX_DOTS + 1;
    for (int row = 0, seen = 0; row < n_rows; row++)
      if ((view->classifies && cas_effect_is_wrong(view->effect, errors, row)) == wrong &&
          seen++ % stride == 0)
        draw_row(view, canvas, errors, row, box, view->classifies ? radius : 1.3 * radius);
  }
  cairo_restore(canvas->cr);
}

static void draw_own_map(const View *view, CasCanvas *canvas, CasRect box, const char *name) {
  const CasUnitEffect *effect = view->effect;
  const CasMaps *maps =
      cas_maps_of(canvas, view->scene, effect->mapped, effect->node, 1, box.width);
  cas_draw_map(canvas, maps, effect->node, box);
  cas_clip(canvas, cas_rect_inset(box, 0, 0, 1, 1));
  if (shows_mended(view))
    mark_mended(view, canvas, box);
  for (int row = 0, seen = 0; shows_mended(view) && row < effect->n_rows; row++)
    if (cas_effect_mends(effect, row) && seen++ % ((effect->n_mended - 1) / MAX_DOTS + 1) == 0)
      draw_row(view, canvas, effect->worse, row, box, dot_radius(view, box));
  cairo_restore(canvas->cr);
  if (cas_pointer_in(canvas, box))
    cas_read_out_map(canvas, maps, effect->node, box, name);
}

static void draw_errors(const View *view, CasCanvas *canvas, const CasErrors *errors, CasRect box,
                        const char *name) {
  const CasPlane *plane = view->effect->plane;
  draw_field(view, canvas, errors->network, box);
  cas_set_colour(canvas, canvas->theme->grid, 1);
  if (plane->n_axes == 1)
    cas_draw_line(canvas, box.x, box.y + box.height / 2, box.x + box.width, box.y + box.height / 2,
                  1);
  draw_rows(view, canvas, errors, box);
  if (!cas_pointer_in(canvas, box))
    return;
  g_autofree char *place = cas_plane_describe_place(plane, (canvas->pointer_x - box.x) / box.width,
                                                    1 - (canvas->pointer_y - box.y) / box.height);
  cas_set_readout(canvas, "%s\n%s", name, place);
}

static void draw_tile(const View *view, CasCanvas *canvas, Tile tile, CasRect box, double room) {
  g_autofree char *subject = tile.errors ? cas_describe_errors(view->effect, tile.errors)
                                         : g_strdup_printf("%d", view->effect->unit);
  g_autofree char *heading = g_strdup_printf(tile.format, subject);
  cas_draw_text(canvas, box.x + box.width / 2, box.y - 2, heading,
                (CasTextStyle){0.5, 1, CAS_SMALL_TEXT_SIZE, room, .bold = TRUE});
  if (tile.errors)
    draw_errors(view, canvas, tile.errors, box, heading);
  else
    draw_own_map(view, canvas, box, heading);
  cas_frame_map(canvas, box, tile.errors ? canvas->theme->muted : canvas->theme->ink,
                tile.errors ? 1 : 2);
}

/* The first two say most. Returns their number. */
static int list_tiles(const CasUnitEffect *effect, Tile tiles[MAX_TILES]) {
  int count = 0;
  if (effect->before.network) {
    gboolean has_changed = effect->mapped != effect->units.network;
    tiles[count++] = (Tile){_("1. Before: %s"), &effect->before};
    tiles[count++] = (Tile){has_changed ? _("2. Unit %s back then") : _("2. Unit %s joins"), NULL};
    if (effect->after.network)
      tiles[count++] = (Tile){_("3. After: %s"), &effect->after};
    tiles[count++] = (Tile){_("Without it: %s"), &effect->without};
    return count;
  }
  if (effect->n_rows > 0)
    tiles[count++] = (Tile){_("Without it: %s"), &effect->without};
  tiles[count++] =
      (Tile){effect->plane->n_axes == 2 ? _("Where unit %s is on") : _("Output of unit %s"), NULL};
  if (effect->n_rows > 0)
    tiles[count++] = (Tile){_("With it: %s"), &effect->with};
  return count;
}

static double height_of_sources(int count) {
  return count > 0 ? HEADING_HEIGHT + 4 + count * SOURCE_HEIGHT : 0;
}

/* The sources stand under the tiles, or in the two cells that three columns leave free. */
static Grid plan_grid(CasRect area, int count, int columns, int n_sources) {
  Grid grid = {count, columns, (count + columns - 1) / columns,
               .holds_sources = count == MAX_TILES && columns == 3};
  double sources = height_of_sources(n_sources);
  double row = grid.holds_sources ? fmin(area.height / 2, area.height - sources)
                                  : (area.height - sources) / grid.rows;
  grid.side = fmax(floor(fmin(area.width / columns - GAP, row - HEADING_HEIGHT - GAP / 2)), 1);
  return grid;
}

static Grid best_grid(CasRect area, int count, int n_sources) {
  Grid best = plan_grid(area, count, 1, n_sources);
  for (int columns = 2; columns <= count && area.width / columns >= MIN_HEADING_WIDTH; columns++) {
    Grid grid = plan_grid(area, count, columns, n_sources);
    best = grid.side >= best.side ? grid : best;
  }
  return best;
}

/* Takes their room off the top of `area`. Returns the cells that are left free in the last row. */
static CasRect draw_tiles(const View *view, CasCanvas *canvas, const Tile *tiles, Grid grid,
                          CasRect *area) {
  double room = fmin(area->width / grid.columns, fmax(grid.side + 2 * GAP, 150));
  double left = area->x + (area->width - room * grid.columns) / 2;
  CasRect rest = {0};
  for (int t = 0; t < grid.count; t++) {
    if (t % grid.columns == 0) {
      rest = cas_rect_take_top(area, grid.side + HEADING_HEIGHT + GAP / 2);
      rest = cas_rect_inset(rest, left - rest.x, 0, 0, 0);
    }
    CasRect box = {round(rest.x + (room - grid.side) / 2), round(rest.y + HEADING_HEIGHT),
                   grid.side, grid.side};
    draw_tile(view, canvas, tiles[t], box, room);
    rest = cas_rect_inset(rest, room, 0, 0, 0);
  }
  return rest;
}

static void draw_sources(const View *view, CasCanvas *canvas, CasRect area, int count) {
  const CasUnitEffect *effect = view->effect;
  const CasTheme *theme = canvas->theme;
  CasRect line = cas_rect_take_top(&area, HEADING_HEIGHT + 2);
  cas_draw_text(canvas, line.x, line.y + line.height, _("What it reads most"),
                (CasTextStyle){0, 1, CAS_SMALL_TEXT_SIZE, line.width, .bold = TRUE});
  const char *names[CAS_N_STRONGEST];
  double indent = 0;
  for (int s = 0; s < count; s++) {
    names[s] = effect->sources[s].name;
    indent = fmax(indent, cas_text_width(canvas, names[s], CAS_SMALL_TEXT_SIZE) + 1);
  }
  indent = fmin(indent, 0.4 * area.width);
  for (int s = 0; s < count; s++) {
    double share = effect->sources[s].share;
    double y = area.y + (s + 0.5) * SOURCE_HEIGHT + 1;
    g_autofree char *text = g_strdup_printf(
        share > 0 ? _("%.0f%%, turns it on") : _("%.0f%%, turns it off"), 100 * fabs(share));
    double length = fmax(area.width - indent - 120, 10) * fabs(share / effect->sources[0].share);
    cas_draw_label(canvas, area.x + indent, y, names, count, s,
                   (CasTextStyle){1, 0.5, CAS_SMALL_TEXT_SIZE, .max_width = indent});
    cas_fill_rect(canvas, (CasRect){area.x + indent + 5, y - 4, fmax(length, 1), 8},
                  share > 0 ? theme->positive : theme->negative);
    cas_draw_text(canvas, area.x + indent + length + 10, y, text,
                  (CasTextStyle){0, 0.5, CAS_SMALL_TEXT_SIZE,
                                 fmax(area.width - indent - length - 10, 1),
                                 .colour = &theme->muted});
  }
}

static void draw_legend(const View *view, CasCanvas *canvas) {
  const CasTheme *theme = canvas->theme;
  const GPtrArray *classes = view->effect->plane->encoding->classes;
  CasLegendEntry entries[MAX_NAMED_CLASSES + 3];
  int count = 0;
  for (; classes->len <= MAX_NAMED_CLASSES && count < (int)classes->len; count++)
    entries[count] = (CasLegendEntry){classes->pdata[count], CAS_SWATCH_MARKER,
                                      cas_class_colour(theme, count), count};
  if (view->classifies) {
    if (shows_mended(view))
      entries[count++] =
          (CasLegendEntry){_("Fixed by it"), CAS_SWATCH_BLOCK, marking_colour(theme), 0};
    entries[count++] = (CasLegendEntry){_("Large dots: mistakes"), .swatch = CAS_SWATCH_NONE};
    if (has_field(view))
      entries[count++] = (CasLegendEntry){_("Tint: the answer"), .swatch = CAS_SWATCH_NONE};
  } else {
    entries[count++] = (CasLegendEntry){_("Too low"), CAS_SWATCH_MARKER, theme->positive, 0};
    entries[count++] = (CasLegendEntry){_("Too high"), CAS_SWATCH_MARKER, theme->negative, 1};
    entries[count++] = (CasLegendEntry){view->effect->plane->n_axes == 2 ? _("Size: by how much")
                                                                         : _("Height: by how much"),
                                        .swatch = CAS_SWATCH_NONE};
  }
  cas_draw_legend(canvas, entries, count);
}

static void draw_sentences(const View *view, CasCanvas *canvas) {
  g_autofree char *job = cas_describe_job(view->effect);
  cas_draw_paragraph(canvas, job, (CasTextStyle){.size = CAS_HEADLINE_SIZE, .bold = TRUE}, 2);
  g_autofree char *text = cas_describe_unit(view->effect, view->scene->run->setup);
  CasTextStyle style = {.max_width = canvas->area.width};
  int lines = (int)CLAMP(canvas->area.height / 5 / 15, 2, MAX_SENTENCE_LINES);
  pango_layout_set_height(canvas->layout, -G_MAXINT16);
  if (cas_text_box(canvas, text, style).height > 15.5 * lines)
    style.size = CAS_SMALL_TEXT_SIZE;
  cas_draw_paragraph(canvas, text, style, lines + 2);
}

static void draw_pictures(const View *view, CasCanvas *canvas) {
  Tile tiles[MAX_TILES];
  int count = list_tiles(view->effect, tiles);
  CasRect area = canvas->area;
  int n_sources = (int)fmin(view->effect->n_sources, fmax(area.height - 110, 0) / 35);
  CasRect room = cas_rect_inset(area, 0, 0, 0, HEADING_HEIGHT);
  Grid grid = best_grid(room, count, n_sources);
  if (grid.side < MIN_SIDE)
    grid = best_grid(room, MIN(count, 2), n_sources);
  CasRect free_cells = draw_tiles(view, canvas, tiles, grid, &area);
  cas_draw_maps_caption(canvas, cas_rect_take_top(&area, HEADING_HEIGHT - 2), view->effect->plane,
                        NULL);
  if (grid.holds_sources) {
    area = cas_rect_inset(free_cells, GAP, -4, 0, 0);
    n_sources = (int)fmin(n_sources, (area.height - height_of_sources(1)) / SOURCE_HEIGHT + 1);
  }
  if (n_sources > 0)
    draw_sources(view, canvas, area, n_sources);
}

void cas_paint_unit(CasCanvas *canvas, const CasScene *scene) {
  CasUnits units = cas_scene_units(canvas, scene);
  int unit = scene->unit > 0 ? scene->unit : units.n_units;
  g_autofree char *absence = g_strdup_printf(_("There is no unit %d at this point."), unit);
  gboolean is_looped = unit > 0 && cas_network_has_memory(units.network);
  const char *objection = unit > units.n_units ? absence
                          : is_looped          ? NULL
                                               : cas_units_objection(scene, units);
  /* They take no click, but let the arrow keys go on to them. */
  for (int other = MAX(unit - 1, 1); other <= MIN(unit + 1, units.n_units); other++)
    cas_add_unit_target(canvas, (CasRect){0}, other);
  if (objection) {
    cas_draw_placeholder(canvas, objection);
    return;
  }
  CasScene selected = *scene;
  selected.unit = unit;
  if (is_looped || cas_plane_of(canvas, scene->run)->image.width > 0) {
    (is_looped ? cas_paint_looped_unit : cas_paint_picture_unit)(canvas, &selected);
    return;
  }
  const CasUnitEffect *effect = cas_unit_effect(canvas, scene, units, unit);
  View view = {scene, effect, effect->plane->encoding->task == CAS_TASK_CLASSIFICATION, 1};
  if (!view.classifies && effect->n_rows > 0)
    view.full_residual = 2.5 * removed_errors(effect)->rmse *
                         fabs(cas_encoding_output(effect->plane->encoding, effect->output)->factor);

  draw_sentences(&view, canvas);
  if (effect->n_rows > 0)
    draw_legend(&view, canvas);
  draw_pictures(&view, canvas);
}
