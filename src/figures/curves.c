/* Loss and accuracy, against epochs or against the number of hidden units. */
#include "algorithms/prune.h"
#include "figures/legend.h"
#include "figures/painters.h"
#include "figures/plot.h"

/* The first epochs of a phase can be far off. They are cut off where they would flatten the rest.
 */
#define OUTLIER_SHARE 0.04

typedef struct {
  const CasScene *scene;
  gboolean is_loss;
  gboolean by_units;
  GArray *points; /* CasPoint, for the whole run so that the axes hold still during a replay */
  int n_shown;
  CasPlot plot;
} Curves;

static const CasPoint *point_at(const Curves *curves, int index) {
  return &g_array_index(curves->points, CasPoint, index);
}

static double x_of(const Curves *curves, int index) {
  return curves->by_units ? point_at(curves, index)->hidden_units : point_at(curves, index)->epoch;
}

static double y_of(const Curves *curves, int index, CasPart part) {
  const CasSetup *setup = curves->scene->run->setup;
  const CasMeasures *measures = &point_at(curves, index)->measures;
  if (setup->n_rows[part] == 0)
    return NAN;
  return curves->is_loss ? measures->parts[part].loss : cas_setup_score(setup, measures, part);
}

static void gather(Curves *curves) {
  const CasHistory *history = &curves->scene->run->history;
  for (int i = 0; !curves->by_units && i < (int)history->points->len; i++) {
    g_array_append_vals(curves->points, cas_history_point(history, i), 1);
    curves->n_shown += cas_history_point(history, i)->epoch <= curves->scene->epoch;
  }
  for (int i = 0; curves->by_units && i < (int)history->frames->len; i++) {
    const CasEvent *event = &cas_history_frame(history, i)->event;
    if (event->kind != CAS_EVENT_SIZE_TRAINED)
      continue;
    CasPoint point = {event->epoch, cas_network_hidden_units(event->network), event->measures};
    g_array_append_val(curves->points, point);
    curves->n_shown += i <= curves->scene->frame;
  }
}

static int compare_doubles(gconstpointer a, gconstpointer b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void include_part(Curves *curves, CasPart part) {
  g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
  for (int i = 0; i < (int)curves->points->len; i++) {
    double value = y_of(curves, i, part);
    if (isfinite(value))
      g_array_append_val(values, value);
  }
  if (values->len == 0)
    return;
  g_array_sort(values, compare_doubles);
  const double *sorted = (const double *)values->data;
  double low = sorted[0];
  double high = sorted[values->len - 1];
  int outliers = curves->by_units ? 0 : (int)(values->len * OUTLIER_SHARE);
  if (!curves->is_loss)
    low = fmax(low, fmin(2 * sorted[outliers] - high, 0.9 * high));
  else if (curves->is_loss && !curves->plot.y.logarithmic && outliers > 0)
    high = fmin(high, 2 * sorted[values->len - 1 - outliers]);
  /* A loss of exactly zero has no place on a logarithmic axis. */
  cas_axis_include(&curves->plot.y, curves->plot.y.logarithmic ? fmax(low, high * 1e-9) : low);
  cas_axis_include(&curves->plot.y, high);
}

static const char *y_title(const Curves *curves) {
  const CasSetup *setup = curves->scene->run->setup;
  if (curves->is_loss)
    return setup->cross_entropy ? _("Cross-entropy") : _("Mean squared error");
  return setup->encoding->task == CAS_TASK_CLASSIFICATION ? _("Accuracy (%)") : _("R²");
}

static void choose_axes(Curves *curves) {
  const CasScene *scene = curves->scene;
  CasPlot *plot = &curves->plot;
  plot->x = (CasAxis){curves->by_units ? _("Hidden units") : _("Epoch"), 0, 1,
                      .whole_numbers = TRUE, .tight = TRUE};
  plot->y = (CasAxis){y_title(curves), CAS_EMPTY_RANGE,
                      .logarithmic = curves->is_loss && !scene->linear_loss};
  if (!curves->by_units)
    cas_axis_include(&plot->x, cas_run_last_frame(scene->run)->event.epoch);
  for (int i = 0; i < (int)curves->points->len; i++)
    cas_axis_include(&plot->x, x_of(curves, i));
  for (int part = 0; part < CAS_N_PARTS; part++)
    include_part(curves, part);
  if (!curves->is_loss && plot->y.min == plot->y.max)
    plot->y.min -= 1;
  if (curves->by_units) {
    plot->x.min -= 0.03 * plot->x.max;
    plot->x.max *= 1.03;
  }
}

static gboolean keeps_one_of_its_sizes(const CasSetup *setup) {
  return !setup->algorithm->evolves && !cas_setup_cross_validates(setup);
}

/* Where the kept network stands on the x axis; NaN until the run's end is shown. */
static double kept_position(const Curves *curves) {
  const CasHistory *history = &curves->scene->run->history;
  const CasEvent *result = &cas_scene_frame(curves->scene)->event;
  if (result->kind != CAS_EVENT_FINISHED || !keeps_one_of_its_sizes(curves->scene->run->setup))
    return NAN;
  if (!curves->by_units && cas_wants_pruning(curves->scene->run->setup->settings))
    return result->epoch;
  int units = cas_network_hidden_units(result->network);
  for (int i = 0; !curves->by_units && i < (int)history->frames->len; i++) {
    const CasEvent *event = &cas_history_frame(history, i)->event;
    if (event->kind == CAS_EVENT_SIZE_TRAINED && cas_network_hidden_units(event->network) == units)
      return event->epoch;
  }
  for (int i = 0; !curves->by_units && i < (int)curves->points->len; i++)
    if (point_at(curves, i)->measures.parts[CAS_TRAIN].loss ==
        result->measures.parts[CAS_TRAIN].loss)
      return point_at(curves, i)->epoch;
  return curves->by_units ? (double)units : NAN;
}

/* The curves end on the kept network. */
static const char *label_of(const CasSetup *setup, CasPart part) {
  return cas_row_use_label(cas_setup_row_use(setup, part, TRUE));
}

/* The constant answer's accuracy on the shown rows; NaN in other figures. */
static double baseline_accuracy(const Curves *curves) {
  const CasRun *run = curves->scene->run;
  double accuracy = 100 - run->scores[cas_setup_shown_part(run->setup)].baseline;
  return !curves->is_loss && run->setup->encoding->task == CAS_TASK_CLASSIFICATION ? accuracy : NAN;
}

static void draw_legend(const Curves *curves, CasCanvas *canvas) {
  const CasSetup *setup = curves->scene->run->setup;
  CasLegendEntry entries[CAS_N_PARTS + 4];
  int count = 0;
  for (int part = 0; part < CAS_N_PARTS; part++)
    if (setup->n_rows[part] > 0)
      entries[count++] = (CasLegendEntry){
          label_of(setup, part), curves->by_units ? CAS_SWATCH_MARKED_LINE : CAS_SWATCH_LINE,
          canvas->theme->series[part], part};
  if (!curves->by_units && setup->algorithm->grows)
    entries[count++] = (CasLegendEntry){_("New unit"), CAS_SWATCH_TICK, canvas->theme->muted, 0};
  if (!curves->by_units && cas_wants_pruning(setup->settings))
    entries[count++] = (CasLegendEntry){_("Pruned"), CAS_SWATCH_TICK, canvas->theme->removed, 0};
  if (keeps_one_of_its_sizes(setup))
    entries[count++] = (CasLegendEntry){_("Kept"), CAS_SWATCH_MARKER, canvas->theme->ink, 4};
  g_autofree char *baseline = g_strdup_printf(_("Baseline %.1f%%"), baseline_accuracy(curves));
  if (!isnan(baseline_accuracy(curves)))
    entries[count++] =
        (CasLegendEntry){baseline, CAS_SWATCH_LINE, canvas->theme->muted, CAS_BASELINE_DASH};
  cas_draw_legend(canvas, entries, count);
}

static void draw_changes(const Curves *curves, CasCanvas *canvas) {
  CasRect area = curves->plot.area;
  for (int i = 0; i <= curves->scene->frame; i++) {
    const CasEvent *event = &cas_history_frame(&curves->scene->run->history, i)->event;
    double x = round(cas_axis_pixel(&curves->plot.x, event->epoch)) + 0.5;
    gboolean is_removal = event->kind == CAS_EVENT_PRUNED;
    cas_set_colour(canvas, is_removal ? canvas->theme->removed : canvas->theme->muted, 1);
    if (is_removal || event->kind == CAS_EVENT_UNIT_ADDED)
      cas_draw_line(canvas, x, area.y + area.height - 8, x, area.y + area.height, 1.2);
  }
}

static void draw_part(const Curves *curves, CasCanvas *canvas, CasPart part) {
  const CasPlot *plot = &curves->plot;
  CasColour colour = canvas->theme->series[part];
  g_autofree double *line = g_new(double, 2 * (gsize)curves->n_shown + 1);
  for (gsize i = 0; i < (gsize)curves->n_shown; i++) {
    line[2 * i] = x_of(curves, (int)i);
    line[2 * i + 1] = y_of(curves, (int)i, part);
  }
  cas_plot_line(plot, canvas, line, curves->n_shown, colour, part);
  gboolean room_for_markers = plot->area.width / (curves->points->len + 1) >= 7;
  for (gsize i = 0; curves->by_units && room_for_markers && i < (gsize)curves->n_shown; i++)
    if (line[2 * i + 1] >= plot->y.min)
      cas_draw_marker(canvas, cas_axis_pixel(&plot->x, line[2 * i]),
                      cas_axis_pixel(&plot->y, line[2 * i + 1]), 3, part, colour);
}

static void read_out(const Curves *curves, CasCanvas *canvas) {
  double x = cas_axis_value(&curves->plot.x, canvas->pointer_x);
  int nearest = 0;
  for (int i = 1; i < curves->n_shown; i++)
    if (fabs(x_of(curves, i) - x) <= fabs(x_of(curves, nearest) - x))
      nearest = i;
  cas_plot_vertical(&curves->plot, canvas, x_of(curves, nearest), canvas->theme->muted);
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text, _("Epoch %d, hidden units: %d"), point_at(curves, nearest)->epoch,
                  point_at(curves, nearest)->hidden_units);
  for (int part = 0; part < CAS_N_PARTS; part++)
    if (isfinite(y_of(curves, nearest, part)))
      g_string_append_printf(text, "\n%s: %.4g", label_of(curves->scene->run->setup, part),
                             y_of(curves, nearest, part));
  cas_set_readout(canvas, "%s", text->str);
}

static void paint(CasCanvas *canvas, const CasScene *scene, gboolean is_loss, gboolean by_units) {
  g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(CasPoint));
  Curves curves = {scene, is_loss, by_units, .points = points};
  gather(&curves);
  if (scene->run->history.points->len == 0 && scene->run->outcome == CAS_OUTCOME_RUNNING) {
    cas_draw_placeholder(canvas, _("Nothing has been measured yet."));
    return;
  }
  choose_axes(&curves);
  draw_legend(&curves, canvas);
  cas_plot_begin(&curves.plot, canvas);
  if (!by_units)
    draw_changes(&curves, canvas);
  double kept = kept_position(&curves);
  if (isfinite(kept)) {
    cas_plot_vertical(&curves.plot, canvas, kept, canvas->theme->muted);
    cas_draw_marker(canvas, round(cas_axis_pixel(&curves.plot.x, kept)) + 0.5,
                    curves.plot.area.y - 4, 3.5, 4, canvas->theme->ink);
  }
  double baseline = baseline_accuracy(&curves);
  cas_plot_line(&curves.plot, canvas,
                (double[]){curves.plot.x.min, baseline, curves.plot.x.max, baseline}, 2,
                canvas->theme->muted, CAS_BASELINE_DASH);
  for (int part = CAS_N_PARTS - 1; part >= 0; part--)
    draw_part(&curves, canvas, part);
  if (curves.n_shown > 0 && cas_pointer_in(canvas, curves.plot.area))
    read_out(&curves, canvas);
}

void cas_paint_loss(CasCanvas *canvas, const CasScene *scene) {
  paint(canvas, scene, TRUE, FALSE);
}

void cas_paint_accuracy(CasCanvas *canvas, const CasScene *scene) {
  paint(canvas, scene, FALSE, FALSE);
}

void cas_paint_loss_by_units(CasCanvas *canvas, const CasScene *scene) {
  paint(canvas, scene, TRUE, TRUE);
}

void cas_paint_accuracy_by_units(CasCanvas *canvas, const CasScene *scene) {
  paint(canvas, scene, FALSE, TRUE);
}
