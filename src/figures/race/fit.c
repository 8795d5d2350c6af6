#include "figures/race/fit.h"

#include "figures/legend.h"
#include "figures/memo.h"
#include "figures/painters.h"
#include "figures/plot.h"
#include "figures/unit-maps.h"

#define MAX_POINTS 400
#define MARGIN 0.08

static gsize row_of(const CasRows *rows, int point) {
  return (gsize)point * rows->n_rows / MIN(rows->n_rows, MAX_POINTS);
}

/* `index` counts the points' targets, as it counts the outputs of predict(). */
static double actual_at(const CasEncoding *encoding, const CasRows *rows, int index) {
  int n_targets = (int)encoding->outputs->len;
  return cas_feature_decode(
      cas_encoding_output(encoding, index % n_targets),
      rows->targets[row_of(rows, index / n_targets) * n_targets + index % n_targets]);
}

static const float *predict(CasCanvas *canvas, const CasScene *scene, const CasRows *rows) {
  const CasNetwork *network = cas_scene_frame(scene)->event.network;
  CasMemoKey key = {.network = network, .subject = "fit"};
  float *outputs = cas_memo_find(canvas, key);
  if (outputs)
    return outputs;
  int count = MIN(rows->n_rows, MAX_POINTS);
  gsize width = scene->run->setup->encoding->inputs->len;
  float *inputs = g_new(float, width *count);
  for (int point = 0; point < count; point++)
    memcpy(inputs + width * point, rows->inputs + width * row_of(rows, point),
           width * sizeof(float));
  g_autofree float *taken = cas_through_encoder(scene->run, inputs, count);
  outputs = g_new(float, (gsize)count * network->n_outputs);
  cas_network_predict(network, taken, count, outputs);
  return cas_memo_keep(canvas, key, outputs, g_free);
}

void cas_draw_fit_legend(CasCanvas *canvas, const CasEncoding *encoding) {
  CasLegendEntry entries[CAS_N_SERIES];
  int count = MIN((int)encoding->outputs->len, CAS_N_SERIES);
  for (int i = 0; i < count; i++)
    entries[i] = (CasLegendEntry){cas_encoding_output(encoding, i)->column, CAS_SWATCH_MARKER,
                                  canvas->theme->series[i], i};
  cas_draw_legend(canvas, entries, count > 1 ? count : 0);
}

void cas_paint_fit(CasCanvas *canvas, const CasScene *scene) {
  const CasSetup *setup = scene->run->setup;
  const CasEvent *event = &cas_scene_frame(scene)->event;
  CasPart part = cas_setup_shown_part(setup);
  if (!setup->kept[part] || !event->network->weights || event->kind == CAS_EVENT_ENCODING ||
      setup->algorithm->takes == CAS_TAKES_SEQUENCES ||
      cas_setup_row_use(setup, part, FALSE) == CAS_USE_FOLDS) {
    cas_paint_predicted(canvas, scene);
    return;
  }
  const CasRows *rows = &setup->kept[part]->encoded;
  const float *outputs = predict(canvas, scene, rows);
  int n_targets = MAX((int)setup->encoding->outputs->len, 1);
  int count = MIN(rows->n_rows, MAX_POINTS) * n_targets;
  g_autofree char *title =
      n_targets > 1
          ? g_strdup(_("Actual"))
          : g_strdup_printf(_("Actual %s"), cas_encoding_output(setup->encoding, 0)->column);
  CasAxis range = {title, CAS_EMPTY_RANGE, .tight = TRUE};
  for (int i = 0; i < count; i++)
    cas_axis_include(&range, actual_at(setup->encoding, rows, i));
  double margin = MARGIN * (range.max - range.min);
  range.min -= margin;
  range.max += margin;
  CasPlot plot = {range, range, .square = TRUE};
  plot.y.title = _("Predicted");
  cas_plot_begin(&plot, canvas);
  cas_plot_line(&plot, canvas, (double[]){plot.x.min, plot.x.min, plot.x.max, plot.x.max}, 2,
                canvas->theme->muted, 1);
  double radius = CLAMP(plot.area.width / sqrt(count + 1) / 7, 1.2, 3.2);
  for (int i = 0; i < count; i++) {
    int target = i % n_targets;
    double actual = actual_at(setup->encoding, rows, i);
    double predicted = cas_feature_decode(cas_encoding_output(setup->encoding, target), outputs[i]);
    /* What is far off stays at the edge, where it shows. */
    if (!isnan(predicted))
      cas_draw_marker(canvas, cas_axis_pixel(&plot.x, actual),
                      cas_axis_pixel(&plot.y, CLAMP(predicted, plot.y.min, plot.y.max)), radius,
                      target, canvas->theme->series[target % CAS_N_SERIES]);
  }
}
