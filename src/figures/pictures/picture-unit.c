/* One hidden unit that reads pixels: its patch, its weights, and the pictures that turn it on. */
#include "figures/painters.h"
#include "figures/picture-band.h"
#include "figures/pictures/sheet-layout.h"
#include "figures/unit-effect.h"

#define HEADING 16
#define GAP 8
#define MAX_TILES 5
#define MAX_EXAMPLES 8
#define MAX_EXAMPLE_SIDE 72
#define MIN_HEIGHT_FOR_EXAMPLES 190

typedef struct {
  const CasUnitEffect *effect;
  const CasNetwork *network;
  CasImageShape image;
  CasWeightImage pixels;
  gboolean has_sheets;
} View;

typedef struct {
  const char *heading;
  const CasWeightImage *weights; /* NULL for the picture */
  int channel;
} Tile;

static void draw_picture(const View *view, CasCanvas *canvas, const float *inputs, CasRect box) {
  cas_draw_pixels(canvas, view->effect->plane->encoding, inputs, box);
  cas_frame_map(canvas, box, canvas->theme->muted, 1);
  if (view->has_sheets)
    cas_mark_patch(canvas, view->pixels.patch, box, view->image);
}

static void draw_tile(const View *view, CasCanvas *canvas, const CasRun *run, Tile tile,
                      CasRect room) {
  CasPatch shape = tile.weights ? tile.weights->patch
                                : (CasPatch){.width = view->image.width, view->image.height};
  CasRect box = cas_rect_fit(cas_rect_inset(room, GAP / 2.0, HEADING, GAP / 2.0, GAP / 2.0),
                             MAX(shape.width, 1), MAX(shape.height, 1));
  cas_draw_text(canvas, box.x + box.width / 2, box.y - 2, tile.heading,
                (CasTextStyle){0.5, 1, CAS_SMALL_TEXT_SIZE, room.width, .bold = TRUE});
  if (!tile.weights) {
    draw_picture(view, canvas, cas_example_picture(canvas, run), box);
    return;
  }
  cas_draw_weight_image(canvas, tile.weights, tile.channel, box);
  cas_frame_map(canvas, box, canvas->theme->muted, 1);
  if (cas_pointer_in(canvas, box))
    cas_read_out_weight_image(canvas, tile.weights, tile.channel, box, tile.heading);
}

static void draw_tiles(const View *view, CasCanvas *canvas, const CasRun *run, CasRect area) {
  const char *const colours[] = {_("From red"), _("From green"), _("From blue")};
  int node = view->effect->node;
  Tile tiles[MAX_TILES];
  int count = 0;
  if (view->has_sheets)
    tiles[count++] = (Tile){.heading = _("Its patch")};
  for (int channel = 0; channel < view->image.channels; channel++)
    tiles[count++] = (Tile){view->image.channels == 3 ? colours[channel] : _("Its weights"),
                            &view->pixels, channel};
  g_auto(CasWeightImage) units = {0};
  if (view->has_sheets && cas_sheet_of(view->network, node) > 0) {
    units = cas_weights_from_grid(view->network, node, view->network->n_inputs, cas_sheet_grid(0));
    tiles[count++] = (Tile){_("From sheet 1"), &units, 0};
  }
  int columns = cas_rect_best_columns(area, count, 0.9);
  int rows = (count + columns - 1) / columns;
  double spare = fmax(area.width - columns * (area.height / rows + GAP), 0);
  area = cas_rect_inset(area, spare / 2, 0, spare / 2, 0);
  for (int t = 0; t < count; t++)
    draw_tile(view, canvas, run, tiles[t],
              cas_patch_box((CasPatch){t % columns, t / columns, 1, 1}, area, columns, rows));
}

static int by_value(gconstpointer a, gconstpointer b, gpointer data) {
  const float *values = data;
  return (values[*(const int *)a] < values[*(const int *)b]) -
         (values[*(const int *)a] > values[*(const int *)b]);
}

static void draw_examples(const View *view, CasCanvas *canvas, CasRect area, double side) {
  const CasUnitEffect *effect = view->effect;
  const CasRows *rows = &effect->plane->rows;
  g_autofree int *order = g_new(int, effect->n_rows);
  for (int r = 0; r < effect->n_rows; r++)
    order[r] = r;
  g_qsort_with_data(order, effect->n_rows, sizeof(int), by_value, effect->values);
  int count = (int)fmin(fmin((area.width + 4) / (side + 4), MAX_EXAMPLES), effect->n_rows / 2.0);
  for (int is_off = 0; is_off <= 1; is_off++) {
    CasRect line = cas_rect_take_top(&area, HEADING + side + 2);
    cas_draw_text(canvas, line.x, line.y + HEADING - 2,
                  is_off ? _("Most off for") : _("Most on for"),
                  (CasTextStyle){0, 1, CAS_SMALL_TEXT_SIZE, line.width, .bold = TRUE});
    for (int i = 0; i < count; i++) {
      int r = order[is_off ? effect->n_rows - 1 - i : i];
      CasRect box =
          cas_rect_fit((CasRect){line.x + 1 + i * (side + 4), line.y + HEADING, side, side},
                       view->image.width, view->image.height);
      draw_picture(view, canvas, rows->inputs + (gsize)effect->rows[r] * view->network->n_inputs,
                   box);
      if (cas_pointer_in(canvas, box))
        cas_set_readout(canvas, _("%s\nOutput for this picture: %.3f"),
                        rows->labels ? (const char *)effect->plane->encoding->classes
                                           ->pdata[rows->labels[effect->rows[r]]]
                                     : _("A training picture"),
                        effect->values[r]);
    }
  }
}

static char *describe_patch(const View *view) {
  const CasNetwork *network = view->network;
  CasPatch patch = view->pixels.patch;
  int node = view->effect->node;
  int sheet = cas_sheet_of(network, node);
  GString *text = g_string_new(NULL);
  g_string_printf(text,
                  sheet == 0 ? _("It reads %d × %d pixels.")
                             : _("It reads %d × %d pixels, and units of the earlier sheets."),
                  patch.width, patch.height);
  int side = cas_sheet_side(sheet);
  int column = (node - network->groups[sheet].first_node) % side;
  if (network->ties) {
    g_string_append_c(text, ' ');
    g_string_append_printf(text, _("Its weights from the pixels mirror those of unit %d."),
                           view->effect->unit + side - 1 - 2 * column);
  }
  return g_string_free(text, FALSE);
}

static void draw_sentences(const View *view, CasCanvas *canvas, const CasSetup *setup) {
  int node = view->effect->node;
  const CasGroup *group = cas_network_group_of(view->network, node);
  g_autofree char *headline = view->has_sheets ? cas_describe_sheet_unit(view->network, node)
                                               : cas_describe_job(view->effect);
  g_autofree char *reach =
      view->has_sheets ? describe_patch(view)
      : group->n_sources == 0 ||
              cas_network_source(view->network, group, node, 0) < view->network->n_inputs
          ? NULL
          : g_strdup(_("It reads other units, whose weights are added up here by its own."));
  g_autofree char *work = cas_describe_unit(view->effect, setup);
  g_autofree char *text = reach ? g_strjoin(" ", reach, work, NULL) : g_strdup(work);
  cas_draw_paragraph(canvas, headline, (CasTextStyle){.size = CAS_HEADLINE_SIZE, .bold = TRUE}, 2);
  cas_draw_paragraph(canvas, text,
                     (CasTextStyle){.size = canvas->area.width < 420 ? CAS_SMALL_TEXT_SIZE : 0},
                     (int)CLAMP(canvas->area.height / 60, 2, 7));
}

void cas_paint_picture_unit(CasCanvas *canvas, const CasScene *scene) {
  CasUnits units = cas_scene_units(canvas, scene);
  const CasUnitEffect *effect = cas_unit_effect(canvas, scene, units, scene->unit);
  g_auto(CasWeightImage) pixels =
      cas_weights_from_pixels(units.network, effect->node, effect->plane->image);
  View view = {effect, units.network, effect->plane->image, pixels, cas_scene_has_sheets(scene)};
  draw_sentences(&view, canvas, scene->run->setup);
  CasRect area = canvas->area;
  if (effect->n_rows > 1 && area.height >= MIN_HEIGHT_FOR_EXAMPLES) {
    double side = floor(fmin(fmin(0.15 * area.height, area.width / 4 - 4), MAX_EXAMPLE_SIDE));
    draw_examples(&view, canvas, cas_rect_take_bottom(&area, 2 * (HEADING + side + 2)), side);
  }
  cas_draw_weights_caption(canvas, cas_rect_take_bottom(&area, CAS_LINE_HEIGHT), NULL);
  draw_tiles(&view, canvas, scene->run, area);
}
