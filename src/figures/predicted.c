/* A regression's predictions against the actual values, in the targets' own units. */
#include "figures/legend.h"
#include "figures/painters.h"
#include "figures/plot.h"

#define HOVER_RADIUS 8

static double value_at(const CasSetup *setup, const GArray *values, guint index) {
  return cas_feature_decode(
      cas_encoding_output(setup->encoding, (int)(index % setup->encoding->outputs->len)),
      g_array_index(values, float, index));
}

static void draw_legend(CasCanvas *canvas, const CasRun *run, const CasFrame *frame) {
  const CasSetup *setup = run->setup;
  g_autofree char *caption = cas_describe_shown_rows(run, frame);
  CasLegendEntry entries[CAS_N_SERIES + 2];
  int count = 0;
  for (; count < MIN((int)setup->encoding->outputs->len, CAS_N_SERIES); count++)
    entries[count] = (CasLegendEntry){cas_encoding_output(setup->encoding, count)->column,
                                      CAS_SWATCH_MARKER, canvas->theme->series[count], count};
  entries[count++] = (CasLegendEntry){_("Exact"), CAS_SWATCH_LINE, canvas->theme->muted, 1};
  entries[count++] = (CasLegendEntry){caption, .swatch = CAS_SWATCH_NONE};
  cas_draw_legend(canvas, entries, count);
  cas_draw_score(canvas, run, frame);
}

static void read_out(CasCanvas *canvas, const CasAxis *axis, const char *name, double actual,
                     double predicted) {
  g_autofree char *first = cas_axis_describe(axis, actual);
  g_autofree char *second = cas_axis_describe(axis, predicted);
  cas_set_readout(canvas, _("%s\nActual: %s\nPredicted: %s"), name, first, second);
}

void cas_paint_predicted(CasCanvas *canvas, const CasScene *scene) {
  const CasSetup *setup = scene->run->setup;
  const CasFrame *frame = cas_scene_finished_size(scene);
  if (!frame || !frame->predictions) {
    cas_draw_placeholder(canvas, _("No predictions are recorded at this point."));
    return;
  }
  CasAxis range = {_("Actual"), CAS_EMPTY_RANGE};
  for (guint i = 0; i < setup->actual->len; i++) {
    cas_axis_include(&range, value_at(setup, setup->actual, i));
    cas_axis_include(&range, value_at(setup, frame->predictions, i));
  }
  CasPlot plot = {range, range, .square = TRUE};
  plot.y.title = _("Predicted");
  if (!scene->is_lane)
    draw_legend(canvas, scene->run, frame);
  cas_plot_begin(&plot, canvas);

  double nearest = HOVER_RADIUS;
  double radius = CLAMP(plot.area.width / sqrt(setup->actual->len + 1) / 7, 1.2, 3.2);
  for (guint i = 0; i < setup->actual->len; i++) {
    int output = (int)(i % setup->encoding->outputs->len);
    double actual = value_at(setup, setup->actual, i);
    double predicted = value_at(setup, frame->predictions, i);
    if (isnan(predicted))
      continue;
    double x = cas_axis_pixel(&plot.x, actual);
    double y = cas_axis_pixel(&plot.y, predicted);
    cas_draw_marker(canvas, x, y, radius, output, canvas->theme->series[output % CAS_N_SERIES]);
    double distance = hypot(x - canvas->pointer_x, y - canvas->pointer_y);
    if (canvas->has_pointer && distance < nearest) {
      nearest = distance;
      read_out(canvas, &plot.x, cas_encoding_output(setup->encoding, output)->column, actual,
               predicted);
    }
  }
  const double diagonal[] = {plot.x.min, plot.x.min, plot.x.max, plot.x.max};
  cas_plot_line(&plot, canvas, diagonal, 2, canvas->theme->muted, 1);
}
