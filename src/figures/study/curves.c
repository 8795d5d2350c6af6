/* Learning curves over many runs: their mean, in a band of one standard deviation.
 *
 * By epoch or by time, a run that has ended counts with its kept network. By size, it counts with
 * its last size, and a curve ends where fewer than half of its runs got. */
#include "figures/legend.h"
#include "figures/readout.h"
#include "figures/study/painters.h"

#define N_STATIONS 70
#define FIRST_EPOCH 5
#define BEYOND_BASELINE 1.25
#define MAX_LINEAR_RATIO 10
#define LEAST_R2 (-1)

typedef struct {
  const CasScene *scene;
  CasCurveKind kind;
  GArray *entrants;
  GArray *stations; /* double: the x values at which runs are averaged */
  CasLossMeasure measure;
  char *y_title;
} Curves;

static void clear_curves(Curves *curves) {
  g_array_unref(curves->entrants);
  g_array_unref(curves->stations);
  g_free(curves->y_title);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Curves, clear_curves)

/* By size, an entrant whose sizes do not follow from one another is a single point. */
static gboolean is_one_point(const Curves *curves, int entrant) {
  const CasAlgorithm *algorithm = cas_plan_entrant(curves->scene->study->plan, entrant)->algorithm;
  return curves->kind.course == CAS_BY_UNITS && (!algorithm->grows || algorithm->cross_validates);
}

/* The curves of an entrant's runs, those without any point left out. */
static GPtrArray *curves_of(const Curves *curves, int entrant) {
  const CasScene *scene = curves->scene;
  GPtrArray *found = g_ptr_array_new();
  /* That by epoch ends on the kept network. */
  int course = is_one_point(curves, entrant) ? CAS_BY_EPOCH : (int)curves->kind.course;
  for (int i = 0; i < cas_plan_trials(scene->study->plan, scene->dataset); i++) {
    const CasTrial *trial = cas_study_trial(scene->study, (CasJob){scene->dataset, entrant, i});
    if (trial && trial->curves[course]->len > 0)
      g_ptr_array_add(found, trial->curves[course]);
  }
  return found;
}

static const CasCurvePoint *last_point(const GArray *curve) {
  return &g_array_index(curve, CasCurvePoint, curve->len - 1);
}

static const CasCurvePoint *first_trained_point(const GArray *curve) {
  return &g_array_index(curve, CasCurvePoint, MIN(1, curve->len - 1));
}

static const CasStudyData *data_of(const Curves *curves) {
  return cas_plan_data(curves->scene->study->plan, curves->scene->dataset);
}

static char *y_title(const Curves *curves) {
  if (!curves->kind.is_loss)
    return g_strdup(data_of(curves)->task == CAS_TASK_REGRESSION ? _("R²") : _("Accuracy (%)"));
  if (curves->measure != CAS_MEASURE_RMSE || curves->entrants->len == 0)
    return g_strdup(cas_loss_measure_title(curves->measure));
  const CasTrial *trial =
      cas_scene_typical_trial(curves->scene, g_array_index(curves->entrants, int, 0));
  return g_strdup_printf(_("RMSE of %s"),
                         cas_encoding_output(trial->result->setup->encoding, 0)->column);
}

static Curves gather(CasCanvas *canvas, const CasScene *scene, CasCurveKind kind) {
  Curves curves = {scene, kind, cas_scene_trained_entrants(canvas, scene),
                   g_array_new(FALSE, FALSE, sizeof(double)),
                   .measure = cas_study_loss_measure(scene->study, scene->dataset)};
  curves.y_title = y_title(&curves);
  double earliest = G_MAXDOUBLE;
  double longest = 0;
  for (guint e = 0; e < curves.entrants->len; e++) {
    int entrant = g_array_index(curves.entrants, int, e);
    g_autoptr(GPtrArray) runs = curves_of(&curves, entrant);
    for (guint r = 0; r < runs->len && !is_one_point(&curves, entrant); r++) {
      earliest = fmin(earliest, first_trained_point(runs->pdata[r])->x);
      longest = fmax(longest, last_point(runs->pdata[r])->x);
    }
  }
  double first = kind.course == CAS_BY_EPOCH ? fmin(FIRST_EPOCH, longest / 2)
                                             : CLAMP(earliest, longest * 1e-5, longest / 2);
  double unit_step = ceil(longest / (4 * N_STATIONS) + 1e-9);
  for (int i = 0; kind.course == CAS_BY_UNITS && i * unit_step <= longest; i++)
    g_array_append_vals(curves.stations, &(double){i * unit_step}, 1);
  for (int i = 0; kind.course != CAS_BY_UNITS && longest > 0 && i < N_STATIONS; i++)
    g_array_append_vals(
        curves.stations,
        &(double){first * pow(longest * (1 + 1e-6) / first, i / (N_STATIONS - 1.0))}, 1);
  return curves;
}

typedef struct {
  GArray *mean; /* pairs of x and y */
  GArray *band; /* triples of x, low and high */
  GArray *sd;
} Series;

static void clear_series(Series *series) {
  g_array_unref(series->mean);
  g_array_unref(series->band);
  g_array_unref(series->sd);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Series, clear_series)

static double value_of(const Curves *curves, const CasCurvePoint *point, CasPart part) {
  return curves->kind.is_loss ? cas_curve_loss(point, part, curves->measure) : point->score[part];
}

static void add_station(Series *series, double x, const double *values, int count) {
  CasSummary summary = cas_summarise(values, count);
  if (2 * summary.count < count || summary.count == 0)
    return;
  g_array_append_vals(series->mean, ((double[]){x, summary.mean}), 2);
  g_array_append_vals(series->band,
                      ((double[]){x, fmax(summary.mean - summary.sd, summary.min),
                                  fmin(summary.mean + summary.sd, summary.max)}),
                      3);
  g_array_append_val(series->sd, summary.sd);
}

static Series average(const Curves *curves, int entrant, CasPart part) {
  Series series = {g_array_new(FALSE, FALSE, sizeof(double)),
                   g_array_new(FALSE, FALSE, sizeof(double)),
                   g_array_new(FALSE, FALSE, sizeof(double))};
  g_autoptr(GPtrArray) runs = curves_of(curves, entrant);
  g_autofree double *values = g_new0(double, runs->len + 1);
  g_autofree guint *passed = g_new0(guint, runs->len + 1);
  gboolean by_units = curves->kind.course == CAS_BY_UNITS;
  if (is_one_point(curves, entrant)) {
    for (guint r = 0; r < runs->len; r++)
      values[r] = value_of(curves, last_point(runs->pdata[r]), part);
    add_station(
        &series,
        cas_study_summary(curves->scene->study, curves->scene->dataset, entrant, CAS_METRIC_UNITS)
            .mean,
        values, (int)runs->len);
    return series;
  }
  guint going = runs->len;
  for (guint s = 0; s < curves->stations->len && going > 0; s++) {
    double x = g_array_index(curves->stations, double, s);
    going = 0;
    for (guint r = 0; r < runs->len; r++) {
      const GArray *curve = runs->pdata[r];
      while (passed[r] < curve->len && g_array_index(curve, CasCurvePoint, passed[r]).x <= x)
        passed[r]++;
      values[r] = passed[r] > 0
                      ? value_of(curves, &g_array_index(curve, CasCurvePoint, passed[r] - 1), part)
                      : NAN;
      going += last_point(curve)->x >= x;
    }
    if (!by_units || 2 * going >= runs->len)
      add_station(&series, x, values, (int)runs->len);
  }
  return series;
}

static const char *x_title(const Curves *curves) {
  const char *const titles[] = {_("Epoch"), _("Seconds"), _("Hidden units")};
  return titles[curves->kind.course];
}

/* Panels show every part; an overlay shows the last part that has rows. */
static gboolean shows_part(const Curves *curves, CasPart part) {
  return curves->scene->side_by_side ? data_of(curves)->n_rows[part] > 0
                                     : part == cas_study_data_shown_part(data_of(curves));
}

/* An untrained network's figures would flatten the differences at the end, so the axis stops not
 * far beyond the worst ending, or beyond what ignoring the inputs gives. `early` holds each curve's
 * value a third of the way along, so that most of it stays in view. */
static void limit_range(const Curves *curves, CasAxis *y, CasAxis ends, CasAxis early) {
  const CasStudyData *data = data_of(curves);
  double baseline =
      cas_summarise((const double *)data->baseline->data, (int)data->baseline->len).mean;
  if (ends.min > ends.max)
    return;
  if (curves->kind.is_loss && data->task == CAS_TASK_REGRESSION) {
    double ignorant = curves->measure == CAS_MEASURE_RMSE ? baseline : 1;
    y->max = fmin(y->max, fmax(BEYOND_BASELINE * ignorant, 1.1 * ends.max));
    y->logarithmic &= y->max > MAX_LINEAR_RATIO * y->min;
  } else if (curves->kind.is_loss && curves->measure == CAS_MEASURE_ERROR) {
    if (curves->kind.course != CAS_BY_UNITS && ends.max > y->min)
      y->max = fmin(y->max, fmax(ends.max + 3 * (ends.max - y->min), early.max));
  } else if (!curves->kind.is_loss) {
    if (curves->kind.course != CAS_BY_UNITS && ends.min < y->max)
      y->min = fmax(y->min, fmin(ends.min - 3 * (y->max - ends.min), early.min));
    if (data->task == CAS_TASK_REGRESSION)
      y->min = fmax(y->min, fmax(fmin(ends.min, 0), fmin(LEAST_R2, y->max - 1)));
  }
}

static CasPlot shared_axes(const Curves *curves) {
  gboolean by_units = curves->kind.course == CAS_BY_UNITS;
  CasPlot plot = {.x = {x_title(curves), CAS_EMPTY_RANGE, .logarithmic = !by_units,
                        .whole_numbers = by_units, .tight = TRUE},
                  .y = {curves->y_title, CAS_EMPTY_RANGE,
                        .logarithmic = curves->kind.is_loss && !curves->scene->linear_loss &&
                                       curves->measure != CAS_MEASURE_ERROR}};
  CasAxis ends = {CAS_EMPTY_RANGE};
  CasAxis early = {CAS_EMPTY_RANGE};
  for (guint i = 0; i < CAS_N_PARTS * curves->entrants->len; i++) {
    if (!shows_part(curves, i % CAS_N_PARTS))
      continue;
    g_auto(Series) series =
        average(curves, g_array_index(curves->entrants, int, i / CAS_N_PARTS), i % CAS_N_PARTS);
    const double *band = (const double *)series.band->data;
    for (guint at = 0; at < series.band->len; at += 3) {
      cas_axis_include(&plot.x, band[at]);
      cas_axis_include(&plot.y,
                       plot.y.logarithmic ? fmax(band[at + 1], band[at + 2] / 20) : band[at + 1]);
      cas_axis_include(&plot.y, band[at + 2]);
    }
    for (guint edge = 1; series.band->len > 0 && edge <= 2; edge++)
      cas_axis_include(&ends, band[series.band->len - edge]);
    if (series.sd->len > 0)
      cas_axis_include(&early, g_array_index(series.mean, double, series.sd->len / 3 * 2 + 1));
  }
  limit_range(curves, &plot.y, ends, early);
  if (by_units && !cas_axis_spread_counts(&plot.x)) {
    plot.x.max = 1.04 * fmax(plot.x.max, 1);
    plot.x.min = -0.04 * plot.x.max;
  }
  return plot;
}

static const char *part_label(CasPart part) {
  return part == CAS_VALIDATION ? cas_row_use_label(CAS_USE_CHOICE) : cas_part_label(part);
}

static void draw_series(const Curves *curves, const CasPlot *plot, CasCanvas *canvas, int entrant,
                        CasPart part, int style) {
  g_auto(Series) series = average(curves, entrant, part);
  CasColour colour = cas_style_colour(canvas->theme, style);
  const double *mean = (const double *)series.mean->data;
  const double *band = (const double *)series.band->data;
  gsize count = series.sd->len;
  if (count == 0)
    return;
  cas_plot_band(plot, canvas, band, (int)count, colour);
  cas_plot_line(plot, canvas, mean, (int)count, colour, style);
  if (count == 1)
    cas_plot_line(plot, canvas, (double[]){band[0], band[1], band[0], band[2]}, 2, colour, 0);
  cas_draw_marker(canvas, cas_axis_pixel(&plot->x, mean[2 * count - 2]),
                  cas_axis_pixel(&plot->y, CLAMP(mean[2 * count - 1], plot->y.min, plot->y.max)),
                  3.2, style, colour);

  gssize at = cas_plot_nearest(plot, canvas, mean, (int)count, 2);
  if (at >= 0)
    cas_plot_reading(plot, canvas, mean[2 * at], mean[2 * at + 1], colour, "%s: %.4g ± %.2g",
                     curves->scene->side_by_side
                         ? part_label(part)
                         : cas_plan_entrant(curves->scene->study->plan, entrant)->label,
                     mean[2 * at + 1], g_array_index(series.sd, double, at));
}

/* The entrants from `first` to before `end`, in one plot. */
static void draw_plot(const Curves *curves, CasPlot plot, CasCanvas *canvas, guint first,
                      guint end) {
  cas_plot_begin(&plot, canvas);
  for (guint i = first; i < end; i++)
    for (int part = 0; part < CAS_N_PARTS; part++) {
      int entrant = g_array_index(curves->entrants, int, i);
      if (shows_part(curves, part))
        draw_series(curves, &plot, canvas, entrant, part,
                    curves->scene->side_by_side ? part : cas_entrant_style(curves->scene, entrant));
    }
}

static void draw_legend(const Curves *curves, CasCanvas *canvas) {
  const char *const rows[] = {_("Training rows"), _("Rows that chose the model"), _("Test rows")};
  gboolean panels = curves->scene->side_by_side;
  CasLegendEntry legend[CAS_MAX_ENTRANTS + 2];
  int count = 0;
  for (int i = 0; i < (panels ? CAS_N_PARTS : (int)curves->entrants->len); i++) {
    int entrant = panels ? 0 : g_array_index(curves->entrants, int, i);
    int style = panels ? i : cas_entrant_style(curves->scene, entrant);
    if (!panels || shows_part(curves, i))
      legend[count++] = (CasLegendEntry){
          panels ? part_label(i) : cas_plan_entrant(curves->scene->study->plan, entrant)->label,
          CAS_SWATCH_MARKED_LINE, cas_style_colour(canvas->theme, style), style};
  }
  if (!panels)
    legend[count++] = (CasLegendEntry){rows[cas_study_data_shown_part(data_of(curves))],
                                       .swatch = CAS_SWATCH_NONE};
  if (cas_plan_trials(curves->scene->study->plan, curves->scene->dataset) > 1)
    legend[count++] = (CasLegendEntry){_("Mean ± SD"), .swatch = CAS_SWATCH_NONE};
  cas_draw_legend(canvas, legend, count);
}

void cas_paint_study_curves(CasCanvas *canvas, const CasScene *scene, CasCurveKind kind) {
  g_auto(Curves) curves = gather(canvas, scene, kind);
  guint count = curves.entrants->len;
  if (count == 0)
    return;
  CasPlot plot = shared_axes(&curves);
  draw_legend(&curves, canvas);
  CasRect area = canvas->area;
  if (!scene->side_by_side)
    draw_plot(&curves, plot, canvas, 0, count);
  for (guint i = 0; scene->side_by_side && i < count; i++) {
    cas_begin_panel(canvas, area, scene, curves.entrants, (int)i);
    draw_plot(&curves, plot, canvas, i, i + 1);
  }
}

CasTextTable *cas_study_curve_numbers(const CasScene *scene, CasCurveKind kind) {
  g_auto(Curves) curves = gather(NULL, scene, kind);
  const char *const headers[] = {_("Algorithm"), _("Rows"), x_title(&curves), curves.y_title,
                                 _("SD")};
  CasTextTable *table = cas_text_table_new(curves.y_title);
  for (gsize i = 0; i < G_N_ELEMENTS(headers); i++)
    cas_text_table_add(table, headers[i]);
  cas_text_table_end_header(table);
  for (guint i = 0; i < CAS_N_PARTS * curves.entrants->len; i++) {
    int entrant = g_array_index(curves.entrants, int, i / CAS_N_PARTS);
    g_auto(Series) series = average(&curves, entrant, i % CAS_N_PARTS);
    for (gsize at = 0; at < series.sd->len; at++) {
      cas_text_table_add(table, cas_plan_entrant(scene->study->plan, entrant)->label);
      cas_text_table_add(table, cas_part_id(i % CAS_N_PARTS));
      cas_text_table_add_number(table, g_array_index(series.mean, double, 2 * at), -6);
      cas_text_table_add_number(table, g_array_index(series.mean, double, 2 * at + 1), -6);
      cas_text_table_add_number(table, g_array_index(series.sd, double, at), -6);
    }
  }
  return table;
}
