#include "figures/unit-maps.h"

#include "core/error.h"
#include "figures/committee.h"
#include "figures/memo.h"
#include "figures/pixels.h"
#include "figures/plot.h"
#include "network/steps.h"

/* The multiply-adds for one set of maps: while a run moves, at its end, and for print. */
#define PASSING_WORK 3e7
#define RESULT_WORK 3e8
#define PRINT_WORK 2e9
#define WORK_OF_A_NODE 64 /* to store it and pass it on, which also bounds the memory */
#define RANGE_ROWS 48
#define LEAST_RANGE 0.1f /* so that a unit which barely moves looks flat */
#define MIN_NUMBERED_SIDE 20
#define CURVE_PADDING 0.12

float *cas_node_values(const CasNetwork *network, int first_node, int n_nodes, const float *inputs,
                       int n_rows) {
  /* The same network, ending with the last group that is needed, and with more outputs. */
  const CasGroup *last =
      cas_network_group_of(network, MAX(first_node + n_nodes - 1, network->n_inputs));
  CasNetwork opened = *network;
  opened.n_groups = (int)(last - network->groups) + 1;
  opened.n_nodes = last->first_node + last->n_units;
  opened.n_outputs = opened.n_nodes - first_node;
  float *values = g_new(float, (gsize)n_rows *opened.n_outputs);
  cas_network_predict(&opened, inputs, n_rows, values);
  for (gsize r = 1; opened.n_outputs > n_nodes && r < (gsize)n_rows; r++)
    memmove(values + r * n_nodes, values + r * opened.n_outputs, n_nodes * sizeof(float));
  return values;
}

float *cas_through_encoder(const CasRun *run, float *inputs, int n_rows) {
  if (!run->encoder)
    return inputs;
  float *code = g_new(float, (gsize)n_rows * run->encoder->n_outputs);
  cas_network_predict(run->encoder, inputs, n_rows, code);
  g_free(inputs);
  return code;
}

static int count_points(const CasPlane *plane, int cells) {
  return plane->n_axes == 2 ? cells * cells : cells;
}

static int count_range_rows(const CasPlane *plane) {
  return MIN(plane->rows.n_rows, RANGE_ROWS);
}

/* The inputs of each cell, and then of some training rows. */
static const float *grid_of(CasCanvas *canvas, const CasRun *run, const CasPlane *plane,
                            int cells) {
  CasMemoKey key = {run->encoder, "grid", cells, .setup = run->setup};
  float *grid = cas_memo_find(canvas, key);
  if (grid)
    return grid;
  gsize width = plane->encoding->inputs->len;
  int n_points = count_points(plane, cells);
  int n_rows = count_range_rows(plane);
  grid = g_new(float, width *(n_points + n_rows));
  for (int point = 0; point < n_points; point++) {
    int row = point / cells;
    cas_plane_encode(plane, (point % cells + 0.5) / cells, 1 - (row + 0.5) / cells,
                     grid + point * width);
  }
  for (gsize r = 0; r < (gsize)n_rows; r++)
    memcpy(grid + (n_points + r) * width,
           plane->rows.inputs + r * plane->rows.n_rows / n_rows * width, width * sizeof(float));
  return cas_memo_keep(canvas, key, cas_through_encoder(run, grid, n_points + n_rows), g_free);
}

/* Few sizes, so that neighbouring frames share a grid. */
static int choose_cells(const CasCanvas *canvas, const CasScene *scene, const CasPlane *plane,
                        const CasNetwork *network, double side) {
  static const int sizes[] = {8, 12, 16, 24, 32, 48, 64, 96, 128, 192};
  gboolean is_result = cas_scene_frame(scene)->event.kind == CAS_EVENT_FINISHED;
  double work = canvas->for_print ? PRINT_WORK : is_result ? RESULT_WORK : PASSING_WORK;
  const CasNetwork *encoder = scene->run->encoder;
  double cost = network->n_weights + (double)WORK_OF_A_NODE * network->n_nodes +
                (encoder ? encoder->n_weights / 16.0 + WORK_OF_A_NODE * encoder->n_inputs : 0);
  double wanted = (canvas->for_print ? 2 : 0.8) * side;
  gsize size = 0;
  while (size + 1 < G_N_ELEMENTS(sizes) && sizes[size] < wanted &&
         cost * count_points(plane, sizes[size + 1]) <= work)
    size++;
  return sizes[size];
}

static void find_ranges(CasMaps *maps, gsize n_rows) {
  gsize count = maps->n_nodes;
  maps->ranges = g_new(float, 2 * count);
  for (gsize n = 0; n < count; n++) {
    float low = G_MAXFLOAT;
    float high = -G_MAXFLOAT;
    for (gsize r = 0; r < n_rows; r++) {
      float value = maps->values[r * count + n];
      low = value < low ? value : low;
      high = value > high ? value : high;
    }
    float spare = fmaxf(LEAST_RANGE - (high - low), 0);
    float on = fminf(fmaxf(low + high, 0), 1); /* how a flat unit looks */
    maps->ranges[2 * n] = low - on * spare;
    maps->ranges[2 * n + 1] = high + (1 - on) * spare;
  }
}

static void free_maps(gpointer data) {
  CasMaps *maps = data;
  g_free(maps->values);
  g_free(maps->ranges);
  g_free(maps);
}

/* A recurrent unit's output is no function of one row. */
static gboolean can_be_mapped(const CasRun *run, const CasNetwork *network) {
  return network->weights && run->setup->algorithm->takes != CAS_TAKES_SEQUENCES &&
         network->n_inputs ==
             (run->encoder ? run->encoder->n_outputs : (int)run->setup->encoding->inputs->len);
}

const CasMaps *cas_maps_of(CasCanvas *canvas, const CasScene *scene, const CasNetwork *network,
                           int first_node, int n_nodes, double side) {
  const CasRun *run = scene->run;
  if (n_nodes <= 0 || !can_be_mapped(run, network))
    return NULL;
  const CasPlane *plane = cas_plane_of(canvas, run);
  gboolean shows_weights = plane->image.width > 0;
  int cells = shows_weights ? 0 : choose_cells(canvas, scene, plane, network, side);
  const float *grid = shows_weights ? NULL : grid_of(canvas, run, plane, cells);
  CasMemoKey key = {network, "maps", cells, run->setup, first_node, n_nodes};
  CasMaps *maps = cas_memo_find(canvas, key);
  if (maps)
    return maps;
  int n_rows = count_points(plane, cells) + count_range_rows(plane);
  maps = g_new(CasMaps, 1);
  *maps = (CasMaps){plane, cells, first_node, n_nodes, .network = shows_weights ? network : NULL};
  if (!shows_weights) {
    maps->values = cas_node_values(network, first_node, n_nodes, grid, n_rows);
    find_ranges(maps, n_rows);
  }
  return cas_memo_keep(canvas, key, maps, free_maps);
}

static float value_of(const CasMaps *maps, int node, gsize point) {
  return maps->values[point * maps->n_nodes + node - maps->first_node];
}

float cas_map_value(const CasMaps *maps, int node, double across, double up) {
  int last = maps->cells - 1;
  int column = (int)CLAMP(across * maps->cells, 0, last);
  int row = maps->plane->n_axes == 2 ? (int)CLAMP((1 - up) * maps->cells, 0, last) : 0;
  return value_of(maps, node, (gsize)row * maps->cells + column);
}

/* From 0 for off to 1 for on, and 0 where the network has diverged. */
static float level_of(const CasMaps *maps, int node, gsize point) {
  const float *range = maps->ranges + 2 * (gsize)(node - maps->first_node);
  float level = (value_of(maps, node, point) - range[0]) / (range[1] - range[0]);
  return level > 0 ? MIN(level, 1) : 0;
}

CasColour cas_map_colour(const CasTheme *theme) {
  if (theme->is_grey)
    return theme->muted;
  return theme->paper.red < 0.5 ? (CasColour){0.70, 0.60, 0.96} : (CasColour){0.42, 0.29, 0.70};
}

static CasColour off_colour(const CasTheme *theme) {
  return cas_colour_mix(theme->paper, cas_map_colour(theme), 0.05);
}

static void draw_curve(CasCanvas *canvas, const CasMaps *maps, int node, CasRect box) {
  double bottom = box.y + box.height;
  for (int point = 0; point < maps->cells; point++)
    cairo_line_to(canvas->cr, box.x + box.width * point / (maps->cells - 1),
                  bottom - box.height * (CURVE_PADDING +
                                         (1 - 2 * CURVE_PADDING) * level_of(maps, node, point)));
  cas_set_colour(canvas, cas_map_colour(canvas->theme), 1);
  cairo_set_line_width(canvas->cr, 1.5);
  cairo_stroke_preserve(canvas->cr);
  cairo_line_to(canvas->cr, box.x + box.width, bottom);
  cairo_line_to(canvas->cr, box.x, bottom);
  cas_set_colour(canvas, cas_map_colour(canvas->theme), 0.3);
  cairo_fill(canvas->cr);
}

void cas_draw_map(CasCanvas *canvas, const CasMaps *maps, int node, CasRect box) {
  enum { N_SHADES = 64 };
  if (maps && maps->network) {
    g_auto(CasWeightImage) image = cas_weights_from_pixels(maps->network, node, maps->plane->image);
    cas_draw_weight_image(canvas, &image, CAS_ALL_CHANNELS, box);
    return;
  }
  CasColour off = off_colour(canvas->theme);
  if (!maps || maps->plane->n_axes == 1 || canvas->for_print)
    cas_fill_rect(canvas, box, off);
  if (maps && maps->plane->n_axes == 1)
    draw_curve(canvas, maps, node, box);
  if (!maps || maps->plane->n_axes == 1)
    return;
  guint32 shades[N_SHADES];
  for (int i = 0; i < N_SHADES; i++)
    shades[i] = cas_pixel(cas_colour_mix(off, cas_map_colour(canvas->theme), i / (N_SHADES - 1.0)));
  gsize count = count_points(maps->plane, maps->cells);
  g_autofree guint32 *pixels = g_new(guint32, count);
  for (gsize point = 0; point < count; point++)
    pixels[point] = shades[(int)(level_of(maps, node, point) * (N_SHADES - 1))];
  cas_draw_image(canvas, box, pixels, maps->cells, maps->cells, TRUE);
}

void cas_frame_map(CasCanvas *canvas, CasRect box, CasColour colour, double width) {
  cairo_save(canvas->cr);
  cairo_rectangle(canvas->cr, box.x - width / 2, box.y - width / 2, box.width + width,
                  box.height + width);
  cas_set_colour(canvas, colour, 1);
  cairo_set_line_width(canvas->cr, width);
  cairo_set_line_join(canvas->cr, CAIRO_LINE_JOIN_MITER);
  cairo_stroke(canvas->cr);
  cairo_restore(canvas->cr);
}

void cas_number_map(CasCanvas *canvas, CasRect box, int number) {
  if (box.width < MIN_NUMBERED_SIDE)
    return;
  char text[12];
  double size = CLAMP(round(box.width / 4), 8, CAS_TEXT_SIZE);
  int digits = g_snprintf(text, sizeof text, "%d", number);
  CasRect tag = {box.x - 3, box.y - 3, round(0.62 * size * digits + 4), size + 2};
  cas_fill_rect(canvas, tag, canvas->theme->ink);
  cas_draw_text(canvas, tag.x + tag.width / 2, tag.y + tag.height / 2, text,
                (CasTextStyle){0.5, 0.5, size, .bold = TRUE, .colour = &canvas->theme->paper});
}

void cas_read_out_map(CasCanvas *canvas, const CasMaps *maps, int node, CasRect box,
                      const char *name) {
  if (maps->network) {
    g_auto(CasWeightImage) image = cas_weights_from_pixels(maps->network, node, maps->plane->image);
    cas_read_out_weight_image(canvas, &image, CAS_ALL_CHANNELS, box, name);
    return;
  }
  double across = (canvas->pointer_x - box.x) / box.width;
  double up = 1 - (canvas->pointer_y - box.y) / box.height;
  g_autofree char *place = cas_plane_describe_place(maps->plane, across, up);
  cas_set_readout(canvas, _("%s\n%s\nOutput: %.2f"), name, place,
                  cas_map_value(maps, node, across, up));
}

/* From the fullest wording, 0, to the briefest. */
static char *word_caption(const CasPlane *plane, int brevity) {
  g_autofree char *name = cas_plane_describe(plane, brevity == 0);
  if (brevity > 1)
    return g_strdup_printf(_("On; %s"), name);
  return g_strdup_printf(
      plane->n_axes == 1 ? _("Each unit’s output; %s") : _("Where a unit is on; %s"), name);
}

void cas_draw_maps_caption(CasCanvas *canvas, CasRect line, const CasPlane *plane,
                           const char *remark) {
  if (plane->image.width > 0) {
    cas_draw_weights_caption(canvas, line, remark);
    return;
  }
  CasTextStyle style = {0, 0.5, CAS_SMALL_TEXT_SIZE, .colour = &canvas->theme->muted};
  double y = line.y + line.height / 2 + 1;
  cas_fill_rect(canvas, (CasRect){line.x, round(y) - 5, 10, 10}, cas_map_colour(canvas->theme));
  line = cas_rect_inset(line, 14, 0, 0, 0);
  double taken = remark ? cas_styled_width(canvas, remark, style) + 12 : 0;
  g_autofree char *text = NULL;
  gboolean fits = FALSE;
  for (int brevity = 0; !fits && brevity <= 2; brevity++) {
    g_free(text);
    text = word_caption(plane, brevity);
    fits = cas_styled_width(canvas, text, style) + taken < line.width;
  }
  style.max_width = line.width;
  cas_draw_text(canvas, line.x, y, text, style);
  style.align_x = 1;
  if (remark && fits)
    cas_draw_text(canvas, line.x + line.width, y, remark, style);
}

CasUnits cas_scene_units(CasCanvas *canvas, const CasScene *scene) {
  const CasIndividual *individual = scene->selected > 0 ? cas_scene_individual(scene) : NULL;
  const CasNetwork *network =
      individual ? individual->trained.network : cas_shown_member(canvas, scene);
  int n_steps = cas_scene_has_members(scene) ? cas_count_steps(network) : 0;
  return (CasUnits){network, network->n_inputs + n_steps,
                    cas_network_hidden_units(network) - n_steps};
}

int cas_scene_count_units(const CasScene *scene) {
  g_autoptr(GArray) memos = cas_memos_new();
  return cas_scene_units(&(CasCanvas){.memos = memos}, scene).n_units;
}

const char *cas_units_objection(const CasScene *scene, CasUnits units) {
  if (units.n_units == 0)
    return _("This network has no hidden unit.");
  if (cas_network_has_memory(units.network))
    return _("A recurrent unit depends on earlier steps, so it has no map.");
  return can_be_mapped(scene->run, units.network)
             ? NULL
             : _("A network this large keeps its weights only at the end.");
}
