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
/* For axes that go together. */
#define TREND_RIDGE 1e-3

/* An input's least-squares plane over the places of the rows, within the values that it has. */
typedef struct {
  double base, slope[2];
  double low, high;
} Trend;

static gboolean is_on_plane(const CasPlane *plane, gsize row) {
  return cas_rect_contains((CasRect){0, 0, 1, 1}, plane->places[2 * row],
                           plane->places[2 * row + 1]);
}

static Trend fit_trend(const CasPlane *plane, gsize input) {
  gsize width = plane->encoding->inputs->len;
  /* Of the place across, the place up and the input. */
  double means[3] = {0};
  double products[3][3] = {0};
  Trend trend = {.low = INFINITY, .high = -INFINITY};
  for (gsize row = 0, count = 0; row < (gsize)plane->rows.n_rows; row++) {
    if (!is_on_plane(plane, row))
      continue;
    double value = plane->rows.inputs[row * width + input];
    double change[] = {plane->places[2 * row] - means[0], plane->places[2 * row + 1] - means[1],
                       value - means[2]};
    count++;
    for (int i = 0; i < 3; i++) {
      means[i] += change[i] / (double)count;
      for (int j = 0; j < 3; j++)
        products[i][j] += change[i] * change[j] * (1 - 1 / (double)count);
    }
    trend.low = fmin(trend.low, value);
    trend.high = fmax(trend.high, value);
  }
  double across = products[0][0] + TREND_RIDGE;
  double up = products[1][1] + TREND_RIDGE;
  double determinant = across * up - products[0][1] * products[0][1];
  trend.slope[0] = (up * products[0][2] - products[0][1] * products[1][2]) / determinant;
  trend.slope[1] = (across * products[1][2] - products[0][1] * products[0][2]) / determinant;
  trend.base = means[2] - trend.slope[0] * means[0] - trend.slope[1] * means[1];
  return trend;
}

/* Inputs that go together, such as a length and an area, are never average where one of them is
 * extreme. Held so, they would put most rows on the wrong class's colour. */
static void follow_trends(const CasPlane *plane, const Trend *trends, double across, double up,
                          float *inputs) {
  const CasEncoding *encoding = plane->encoding;
  for (int f = 0; plane->kind == CAS_PLANE_SLICE && f < (int)encoding->inputs->len; f++) {
    const Trend *trend = &trends[f];
    int field = cas_encoding_input(encoding, f)->field;
    if (field != cas_encoding_input(encoding, plane->inputs[0])->field &&
        field != cas_encoding_input(encoding, plane->inputs[1])->field && trend->low <= trend->high)
      inputs[f] = (float)CLAMP(trend->base + trend->slope[0] * across + trend->slope[1] * up,
                               trend->low, trend->high);
  }
}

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
  g_autofree Trend *trends = g_new0(Trend, width);
  for (gsize f = 0; plane->kind == CAS_PLANE_SLICE && f < width; f++)
    trends[f] = fit_trend(plane, f);
  for (int row = 0; row < cells; row++) {
    float *inputs = g_new(float, width *cells);
    for (int column = 0; column < cells; column++) {
      double across = (column + 0.5) / cells;
      double up = 1 - (row + 0.5) / cells;
      cas_plane_encode(plane, across, up, inputs + width * column);
      follow_trends(plane, trends, across, up, inputs + width * column);
    }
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

char *cas_slice_describe(const CasPlane *plane) {
  g_autofree char *axes = cas_plane_describe(plane, plane->kind != CAS_PLANE_SLICE);
  return plane->kind == CAS_PLANE_SLICE
             ? g_strdup_printf(_("%s (the other inputs follow their trends)"), axes)
             : g_steal_pointer(&axes);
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
