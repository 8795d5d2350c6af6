/* What a network of one or two columns computes, under its training rows. */
#include "figures/surface.h"

#include "figures/legend.h"
#include "figures/memo.h"
#include "figures/painters.h"
#include "figures/plane.h"
#include "figures/plot.h"
#include "figures/readout.h"

#define SCREEN_CELLS 128
#define PRINT_CELLS 480
/* A large network gets fewer cells, so that all of them take about this many multiply-adds. */
#define PASSING_WORK 1e8
#define RESULT_WORK 5e8
#define PRINT_WORK 4e9
#define MIN_CELLS 24
#define CURVE_POINTS 400
#define MAX_LEGEND_CLASSES 12
#define CLASS_TINT 0.42
#define HEIGHT_TINT 0.9

typedef struct {
  const CasEncoding *encoding;
  const CasNetwork *network;
  gboolean classify;
  int axes[2]; /* the inputs along them */
  int n_axes;
  const float *rows;
  int n_rows;
  CasAxis target; /* the range of the first target */
  CasPlot plot;
  gboolean is_result;
  float threshold; /* as in CasModel */
} Surface;

static const float *row_at(const Surface *surface, int row) {
  return surface->rows + (gsize)row * (surface->network->n_inputs + surface->network->n_outputs);
}

static const CasFeature *feature_along(const Surface *surface, int axis) {
  return cas_encoding_input(surface->encoding, surface->axes[axis]);
}

static double input_of(const Surface *surface, int row, int axis) {
  return cas_feature_decode(feature_along(surface, axis),
                            row_at(surface, row)[surface->axes[axis]]);
}

/* The surface is that of rows without gaps, so one that the network knows to have any is not on it.
 */
static gboolean has_known_gap(const Surface *surface, int row) {
  for (int f = 0; f < surface->network->n_inputs; f++) {
    CasFeatureKind kind = cas_encoding_input(surface->encoding, f)->kind;
    if ((kind == CAS_FEATURE_GAP || kind == CAS_FEATURE_NO_CATEGORY) && row_at(surface, row)[f] > 0)
      return TRUE;
  }
  return FALSE;
}

static double decoded(const Surface *surface, const float *outputs) {
  return cas_feature_decode(cas_encoding_output(surface->encoding, 0), outputs[0]);
}

static CasAxis input_axis(const Surface *surface, int along, const char *title) {
  CasAxis axis = {title, CAS_EMPTY_RANGE, .tight = TRUE,
                  .is_date = feature_along(surface, along)->kind == CAS_FEATURE_TREND};
  for (int row = 0; row < surface->n_rows; row++)
    cas_axis_include(&axis, input_of(surface, row, along));
  double margin = surface->n_rows > 0 ? 0.06 * (axis.max - axis.min) : 0;
  axis.min -= margin;
  axis.max += margin;
  return axis;
}

CasColour cas_class_colour(const CasTheme *theme, int class) {
  return theme->series[class % CAS_N_SERIES];
}

static CasColour height_colour(const Surface *surface, const CasTheme *theme,
                               const float *outputs) {
  double place = (decoded(surface, outputs) - surface->target.min) /
                 (surface->target.max - surface->target.min);
  return cas_theme_diverging(theme, fmin(fmax(2 * place - 1, -1), 1) * HEIGHT_TINT);
}

CasColour cas_decision_colour(const CasTheme *theme, const float *outputs, int n_outputs) {
  int class = cas_class_of(outputs, n_outputs);
  double lead = n_outputs == 1 ? 2 * fabs(outputs[0] - 0.5) : 1;
  for (int o = 0; n_outputs > 1 && o < n_outputs; o++)
    if (o != class)
      lead = fmin(lead, outputs[class] - outputs[o]);
  return cas_colour_mix(theme->paper, cas_class_colour(theme, class),
                        CLASS_TINT * sqrt(fmin(fmax(lead, 0), 1)));
}

/* With a threshold, the border between two classes lies there. */
static CasColour answer_colour(const Surface *surface, const CasTheme *theme,
                               const float *outputs) {
  int n_outputs = surface->network->n_outputs;
  float threshold = surface->threshold;
  if (!surface->classify)
    return height_colour(surface, theme, outputs);
  if (threshold <= 0)
    return cas_decision_colour(theme, outputs, n_outputs);
  float lead = cas_second_probability(outputs, n_outputs) - threshold;
  return cas_decision_colour(
      theme, &(float){0.5f + 0.5f * lead / (lead > 0 ? 1 - threshold : threshold)}, 1);
}

static void encode_values(const Surface *surface, const double values[2], float *inputs) {
  cas_encode_typical(surface->encoding, inputs);
  for (int axis = 0; axis < MIN(surface->n_axes, 2); axis++)
    cas_encode_along(surface->encoding, surface->axes[axis], values[axis], inputs);
}

static void encode_position(const Surface *surface, double x, double y, float *inputs) {
  encode_values(
      surface, (double[]){cas_axis_value(&surface->plot.x, x), cas_axis_value(&surface->plot.y, y)},
      inputs);
}

/* The outputs in each of cells x cells, top row first. */
static const float *predict_field(const Surface *surface, CasCanvas *canvas, int cells) {
  CasMemoKey key = {surface->network, "field", .index = cells};
  float *outputs = cas_memo_find(canvas, key);
  if (outputs)
    return outputs;
  CasRect area = surface->plot.area;
  gsize width = surface->network->n_inputs;
  gsize row_length = (gsize)cells * surface->network->n_outputs;
  g_autofree float *inputs = g_new(float, width *cells);
  outputs = g_new(float, row_length *cells);
  for (int row = 0; row < cells; row++) {
    for (int column = 0; column < cells; column++)
      encode_position(surface, area.x + (column + 0.5) / cells * area.width,
                      area.y + (row + 0.5) / cells * area.height, inputs + width * column);
    cas_network_predict(surface->network, inputs, cells, outputs + row * row_length);
  }
  return cas_memo_keep(canvas, key, outputs, g_free);
}

static void draw_field(const Surface *surface, CasCanvas *canvas) {
  int n_outputs = surface->network->n_outputs;
  double work = surface->is_result ? RESULT_WORK : PASSING_WORK;
  double affordable = sqrt((canvas->for_print ? PRINT_WORK : work) / surface->network->n_weights);
  int cells = (int)CLAMP(affordable, MIN_CELLS, canvas->for_print ? PRINT_CELLS : SCREEN_CELLS);
  const float *cell = predict_field(surface, canvas, cells);
  g_autofree guint32 *pixels = g_new(guint32, (gsize)cells * cells);
  for (int i = 0; i < cells * cells; i++, cell += n_outputs)
    pixels[i] = cas_pixel(answer_colour(surface, canvas->theme, cell));
  cas_draw_image(canvas, cas_rect_inset(surface->plot.area, 1, 0, 0, 0), pixels, cells, cells,
                 TRUE);
}

static void draw_rows(const Surface *surface, CasCanvas *canvas) {
  const CasPlot *plot = &surface->plot;
  const CasTheme *theme = canvas->theme;
  gboolean planar = surface->n_axes == 2;
  double radius = CLAMP(plot->area.width / sqrt(surface->n_rows + 1) / 8, 1.3, 3.6);
  for (int row = 0; row < surface->n_rows; row++) {
    if (has_known_gap(surface, row))
      continue;
    const float *targets = row_at(surface, row) + surface->network->n_inputs;
    int class = surface->classify ? cas_class_of(targets, surface->network->n_outputs) : 0;
    double height = surface->classify ? 1 : decoded(surface, targets);
    double x = cas_axis_pixel(&plot->x, input_of(surface, row, 0));
    double y = cas_axis_pixel(&plot->y, planar ? input_of(surface, row, 1) : height);
    if (planar)
      cas_draw_marker(canvas, x, y, radius + 0.6, class,
                      surface->classify ? theme->paper : theme->muted);
    cas_draw_marker(canvas, x, y, radius, class,
                    planar && !surface->classify ? height_colour(surface, theme, targets)
                                                 : cas_class_colour(theme, class));
  }
}

static void draw_curves(const Surface *surface, CasCanvas *canvas) {
  const CasPlot *plot = &surface->plot;
  int n_outputs = surface->network->n_outputs;
  gsize width = surface->network->n_inputs;
  g_autofree float *inputs = g_new(float, width *CURVE_POINTS);
  double line[CURVE_POINTS][2];
  g_autofree float *outputs = g_new(float, (gsize)CURVE_POINTS *n_outputs);
  for (int i = 0; i < CURVE_POINTS; i++) {
    line[i][0] = plot->x.min + (plot->x.max - plot->x.min) * i / (CURVE_POINTS - 1);
    encode_values(surface, (double[]){line[i][0], 0}, inputs + width * i);
  }
  cas_network_predict(surface->network, inputs, CURVE_POINTS, outputs);
  for (int curve = 0; curve < MAX((int)surface->encoding->classes->len, 1); curve++) {
    for (int i = 0; i < CURVE_POINTS; i++) {
      const float *row = outputs + (gsize)i * n_outputs;
      if (!surface->classify)
        line[i][1] = decoded(surface, row);
      else
        line[i][1] = n_outputs > 1 ? row[curve] : curve ? row[0] : 1 - row[0];
    }
    CasColour colour = cas_class_colour(canvas->theme, surface->classify ? curve : 1);
    cas_plot_line(plot, canvas, line[0], CURVE_POINTS, colour, curve);
    cas_plot_read(plot, canvas,
                  surface->classify ? surface->encoding->classes->pdata[curve] : _("Predicted"),
                  line[0], CURVE_POINTS, colour);
  }
}

void cas_draw_surface_legend(CasCanvas *canvas, const CasScene *scene) {
  const CasEncoding *encoding = scene->run->setup->encoding;
  const GPtrArray *classes = encoding->classes;
  const CasTheme *theme = canvas->theme;
  CasLegendEntry entries[MAX_LEGEND_CLASSES + 2];
  int count = 0;
  for (; count < MIN((int)classes->len, MAX_LEGEND_CLASSES); count++)
    entries[count] = (CasLegendEntry){classes->pdata[count], CAS_SWATCH_MARKER,
                                      cas_class_colour(theme, count), count};
  if (encoding->task == CAS_TASK_CLASSIFICATION || cas_encoding_axes(encoding, NULL) == 2) {
    entries[count++] = (CasLegendEntry){_("Points: training rows"), .swatch = CAS_SWATCH_NONE};
  } else {
    entries[count++] = (CasLegendEntry){_("Training rows"), CAS_SWATCH_MARKER, theme->series[0], 0};
    entries[count++] = (CasLegendEntry){_("Network"), CAS_SWATCH_LINE, theme->series[1], 0};
  }
  cas_draw_legend(canvas, entries, count);
}

static void read_out(const Surface *surface, CasCanvas *canvas) {
  g_autofree float *inputs = g_new(float, surface->network->n_inputs);
  g_autofree float *outputs = g_new(float, surface->network->n_outputs);
  encode_position(surface, canvas->pointer_x, canvas->pointer_y, inputs);
  cas_network_predict(surface->network, inputs, 1, outputs);
  g_autoptr(GString) text = g_string_new(NULL);
  const CasAxis *axes[] = {&surface->plot.x, &surface->plot.y};
  for (int axis = 0; axis < 2; axis++) {
    g_autofree char *value = cas_axis_describe(
        axes[axis], cas_axis_value(axes[axis], axis == 0 ? canvas->pointer_x : canvas->pointer_y));
    g_string_append_printf(text, "%s: %s\n", axes[axis]->title, value);
  }
  int n_outputs = surface->network->n_outputs;
  int class = surface->threshold > 0
                  ? cas_second_probability(outputs, n_outputs) > surface->threshold
                  : cas_class_of(outputs, n_outputs);
  g_autofree char *answer = surface->classify
                                ? g_strdup(surface->encoding->classes->pdata[class])
                                : cas_axis_describe(&surface->target, decoded(surface, outputs));
  g_string_append_printf(text, _("Predicted: %s"), answer);
  cas_set_readout(canvas, "%s", text->str);
}

void cas_paint_surface(CasCanvas *canvas, const CasScene *scene) {
  const CasSetup *setup = scene->run->setup;
  const CasNetwork *network = cas_scene_frame(scene)->event.network;
  if (!network->weights) {
    cas_draw_placeholder(canvas, _("A network this large keeps its weights only at the end."));
    return;
  }
  Surface surface = {setup->encoding,
                     network,
                     setup->encoding->task == CAS_TASK_CLASSIFICATION,
                     .rows = (const float *)setup->scatter->data,
                     .n_rows = (int)setup->scatter->len / (network->n_inputs + network->n_outputs),
                     .target = {cas_encoding_output(setup->encoding, 0)->column, CAS_EMPTY_RANGE},
                     .is_result = cas_scene_frame(scene)->event.kind == CAS_EVENT_FINISHED};
  g_autoptr(CasModel) model =
      surface.is_result ? cas_run_frame_model(scene->run, cas_scene_frame(scene)) : NULL;
  surface.threshold = model ? model->threshold : 0;
  for (int row = 0; row < surface.n_rows; row++)
    cas_axis_include(&surface.target, decoded(&surface, row_at(&surface, row) + network->n_inputs));

  surface.n_axes = cas_encoding_axes(setup->encoding, surface.axes);
  gboolean planar = surface.n_axes == 2;
  g_autofree char *x_title = cas_input_title(feature_along(&surface, 0));
  g_autofree char *y_title = cas_input_title(feature_along(&surface, planar));
  surface.plot = (CasPlot){input_axis(&surface, 0, x_title), surface.target, .square = planar};
  if (planar)
    surface.plot.y = input_axis(&surface, 1, y_title);
  else if (surface.classify)
    surface.plot.y = (CasAxis){_("Output for the class"), 0, .max = 1};

  gboolean has_bar = planar && !surface.classify && !scene->is_lane;
  if (!scene->is_lane)
    cas_draw_surface_legend(canvas, scene);
  if (has_bar)
    cas_rect_take_right(&canvas->area, CAS_COLOUR_BAR_WIDTH);
  cas_plot_begin(&surface.plot, canvas);
  if (planar)
    draw_field(&surface, canvas);
  draw_rows(&surface, canvas);
  if (!planar)
    draw_curves(&surface, canvas);
  if (has_bar)
    cas_draw_colour_bar(canvas, surface.plot.area, surface.target, HEIGHT_TINT);
  if (planar && cas_pointer_in(canvas, surface.plot.area))
    read_out(&surface, canvas);
}
