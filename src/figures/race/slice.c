#include "figures/race/slice.h"

#include "core/error.h"
#include "figures/memo.h"
#include "figures/plot.h"
#include "figures/surface.h"
#include "figures/unit-maps.h"

#define SCREEN_CELLS 80
#define PRINT_CELLS 240
#define MIN_CELLS 16
/* A large network gets fewer cells, so that all of them take about this many multiply-adds. */
#define SCREEN_WORK 3e7
#define PRINT_WORK 1e9

/* The outputs in each of cells x cells, top row first. */
static const float *predict_field(CasCanvas *canvas, const CasScene *scene, const CasPlane *plane,
                                  int cells) {
  const CasNetwork *network = cas_scene_frame(scene)->event.network;
  CasMemoKey key = {network, "slice", .index = cells};
  float *outputs = cas_memo_find(canvas, key);
  if (outputs)
    return outputs;
  gsize width = plane->encoding->inputs->len;
  gsize row_length = (gsize)cells * network->n_outputs;
  outputs = g_new(float, row_length *cells);
  for (int row = 0; row < cells; row++) {
    float *inputs = g_new(float, width *cells);
    for (int column = 0; column < cells; column++)
      cas_plane_encode(plane, (column + 0.5) / cells, 1 - (row + 0.5) / cells,
                       inputs + width * column);
    g_autofree float *taken = cas_through_encoder(scene->run, inputs, cells);
    cas_network_predict(network, taken, cells, outputs + row * row_length);
  }
  return cas_memo_keep(canvas, key, outputs, g_free);
}

static void draw_field(CasCanvas *canvas, const CasScene *scene, const CasPlane *plane,
                       CasRect area) {
  const CasNetwork *network = cas_scene_frame(scene)->event.network;
  double weights = network->n_weights + (scene->run->encoder ? scene->run->encoder->n_weights : 0);
  int cells = (int)CLAMP(sqrt((canvas->for_print ? PRINT_WORK : SCREEN_WORK) / weights), MIN_CELLS,
                         canvas->for_print ? PRINT_CELLS : SCREEN_CELLS);
  const float *outputs = predict_field(canvas, scene, plane, cells);
  g_autofree guint32 *pixels = g_new(guint32, (gsize)cells * cells);
  for (gsize i = 0; i < (gsize)cells * cells; i++)
    pixels[i] = cas_pixel(
        cas_decision_colour(canvas->theme, outputs + i * network->n_outputs, network->n_outputs));
  cas_draw_image(canvas, area, pixels, cells, cells, TRUE);
  if (!cas_pointer_in(canvas, area))
    return;
  double across = (canvas->pointer_x - area.x) / area.width;
  double down = (canvas->pointer_y - area.y) / area.height;
  gsize cell = (gsize)(down * cells) * cells + (gsize)(across * cells);
  int class = cas_class_of(outputs + cell * network->n_outputs, network->n_outputs);
  g_autofree char *place = cas_plane_describe_place(plane, across, 1 - down);
  cas_set_readout(canvas, _("%s\nPredicted: %s"), place,
                  (const char *)plane->encoding->classes->pdata[class]);
}

static void draw_rows(CasCanvas *canvas, const CasPlane *plane, CasRect area) {
  double radius = CLAMP(area.width / sqrt(plane->rows.n_rows + 1) / 8, 1.2, 3.2);
  for (gsize row = 0; row < (gsize)plane->rows.n_rows; row++) {
    double x = area.x + area.width * plane->places[2 * row];
    double y = area.y + area.height * (1 - plane->places[2 * row + 1]);
    int class = plane->rows.labels[row];
    if (!cas_rect_contains(area, x, y))
      continue;
    cas_draw_marker(canvas, x, y, radius + 0.6, class, canvas->theme->paper);
    cas_draw_marker(canvas, x, y, radius, class, cas_class_colour(canvas->theme, class));
  }
}

static CasAxis axis_of(const CasPlane *plane, int axis, const char *title) {
  return (CasAxis){title, plane->low[axis], plane->high[axis], .tight = TRUE,
                   .is_date = !plane->directions &&
                              cas_encoding_input(plane->encoding, plane->inputs[axis])->kind ==
                                  CAS_FEATURE_TREND};
}

void cas_paint_slice(CasCanvas *canvas, const CasScene *scene) {
  const CasPlane *plane = cas_plane_of(canvas, scene->run);
  const CasEvent *event = &cas_scene_frame(scene)->event;
  g_autofree char *across = cas_plane_title(plane, 0);
  g_autofree char *up = cas_plane_title(plane, 1);
  CasPlot plot = {axis_of(plane, 0, across), axis_of(plane, 1, up), .square = TRUE};
  cas_plot_begin(&plot, canvas);
  CasRect area = cas_rect_inset(plot.area, 1, 0, 0, 0);
  if (event->kind != CAS_EVENT_ENCODING && event->network->weights)
    draw_field(canvas, scene, plane, area);
  draw_rows(canvas, plane, area);
}
