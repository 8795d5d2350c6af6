/* Each class against the rest. A few classes get a colour each. Of many, or beside one that was
 * asked for, the others are drawn faintly. */
#include "figures/explain/class-curves.h"

#include "core/error.h"
#include "figures/legend.h"
#include "figures/readout.h"

#define MAX_FAINT_CURVES 100
#define REFERENCE_DASH 1

typedef struct {
  const char *x_title, *y_title; /* untranslated, as is the rest */
  const char *score_name;
  const char *reference_name;
  double (*score)(const CasClassCurve *curve);
  gboolean less_is_better;
  /* Appends pairs of x and y in percent. */
  void (*trace)(const CasClassCurve *curve, GArray *points);
  /* Adds what a curve has beside its line. `is_alone` if no other has a colour. */
  void (*adorn)(const CasPlot *plot, CasCanvas *canvas, const CasClassCurve *curve,
                const char *name, int series, gboolean is_alone);
} Kind;

static double percent(double some, double all) {
  return all > 0 ? 100 * some / all : NAN;
}

static void add_point(GArray *points, double x, double y) {
  g_array_append_vals(points, (double[]){x, y}, 1);
}

static double recall_at(const CasClassCurve *curve, const CasCut *cut) {
  return percent(cut->found, curve->positives);
}

static double precision_at(const CasCut *cut) {
  return percent(cut->found, cut->found + cut->false_alarms);
}

static double alarms_at(const CasClassCurve *curve, const CasCut *cut) {
  return percent(cut->false_alarms, curve->negatives);
}

static void trace_roc(const CasClassCurve *curve, GArray *points) {
  add_point(points, 0, 0);
  for (guint i = 0; i < curve->cuts->len; i++) {
    const CasCut *cut = &g_array_index(curve->cuts, CasCut, i);
    add_point(points, alarms_at(curve, cut), recall_at(curve, cut));
  }
}

/* In steps, so that the area under it is the average precision. */
static void trace_precision(const CasClassCurve *curve, GArray *points) {
  for (guint i = 0; i < curve->cuts->len; i++) {
    const CasCut *cut = &g_array_index(curve->cuts, CasCut, i);
    add_point(points, i > 0 ? recall_at(curve, cut - 1) : 0, precision_at(cut));
    add_point(points, recall_at(curve, cut), precision_at(cut));
  }
}

static void trace_calibration(const CasClassCurve *curve, GArray *points) {
  for (const CasCalibrationBin *bin = curve->bins; bin < curve->bins + CAS_CALIBRATION_BINS; bin++)
    if (bin->rows > 0)
      add_point(points, percent(bin->total_probability, bin->rows),
                percent(bin->positives, bin->rows));
}

static void mark(const CasPlot *plot, CasCanvas *canvas, double x, double y, double radius,
                 int series) {
  if (!isfinite(x + y))
    return;
  x = cas_axis_pixel(&plot->x, x);
  y = cas_axis_pixel(&plot->y, y);
  cas_draw_marker(canvas, x, y, radius + 1.2, series, canvas->theme->paper);
  cas_draw_marker(canvas, x, y, radius, series, canvas->theme->series[series]);
}

/* Marks where the model itself stands, and reads out the cut nearest the pointer. */
static void adorn_cuts(const CasPlot *plot, CasCanvas *canvas, const CasClassCurve *curve,
                       const char *name, int series, gboolean is_roc) {
  g_autoptr(GArray) points = g_array_new(FALSE, FALSE, 2 * sizeof(double));
  for (guint i = 0; i <= curve->cuts->len; i++) {
    const CasCut *cut =
        i < curve->cuts->len ? &g_array_index(curve->cuts, CasCut, i) : &curve->given;
    add_point(points, is_roc ? alarms_at(curve, cut) : recall_at(curve, cut),
              is_roc ? recall_at(curve, cut) : precision_at(cut));
  }
  const double *xy = (const double *)points->data;
  gsize n_cuts = curve->cuts->len;
  mark(plot, canvas, xy[2 * n_cuts], xy[2 * n_cuts + 1], 4, series);
  int nearest = cas_plot_nearest(plot, canvas, xy, (int)n_cuts, 2);
  if (nearest < 0)
    return;
  const CasCut *cut = &g_array_index(curve->cuts, CasCut, nearest);
  xy += (gsize)2 * nearest;
  cas_plot_reading(plot, canvas, xy[0], xy[1], canvas->theme->series[series],
                   _("%s, from probability %.3g: recall %.1f%%, precision %.1f%%"), name,
                   cut->probability, recall_at(curve, cut), precision_at(cut));
}

static void adorn_roc(const CasPlot *plot, CasCanvas *canvas, const CasClassCurve *curve,
                      const char *name, int series, G_GNUC_UNUSED gboolean is_alone) {
  adorn_cuts(plot, canvas, curve, name, series, TRUE);
}

static void adorn_precision(const CasPlot *plot, CasCanvas *canvas, const CasClassCurve *curve,
                            const char *name, int series, gboolean is_alone) {
  double share = percent(curve->positives, curve->positives + curve->negatives);
  if (is_alone)
    cas_plot_line(plot, canvas, (double[]){0, share, 100, share}, 2, canvas->theme->muted,
                  REFERENCE_DASH);
  adorn_cuts(plot, canvas, curve, name, series, FALSE);
}

static void adorn_calibration(const CasPlot *plot, CasCanvas *canvas, const CasClassCurve *curve,
                              const char *name, int series, gboolean is_alone) {
  g_autoptr(GArray) points = g_array_new(FALSE, FALSE, 2 * sizeof(double));
  trace_calibration(curve, points);
  const double *xy = (const double *)points->data;
  int nearest = cas_plot_nearest(plot, canvas, xy, (int)points->len, 2);
  CasColour colour = canvas->theme->series[series];
  for (const CasCalibrationBin *bin = curve->bins; bin < curve->bins + CAS_CALIBRATION_BINS;
       bin++) {
    if (bin->rows == 0)
      continue;
    CasInterval doubt = cas_error_interval(CAS_TASK_CLASSIFICATION, xy[1], bin->rows);
    double x = cas_axis_pixel(&plot->x, xy[0]);
    cas_set_colour(canvas, colour, 0.55);
    if (is_alone)
      cas_draw_line(canvas, x, cas_axis_pixel(&plot->y, doubt.low), x,
                    cas_axis_pixel(&plot->y, doubt.high), 1.2);
    mark(plot, canvas, xy[0], xy[1], is_alone ? 3 : 2.4, series);
    if (nearest-- == 0)
      cas_plot_reading(plot, canvas, xy[0], xy[1], colour,
                       g_dngettext(GETTEXT_PACKAGE, "%s: said %.1f%%, was so in %d of %d row",
                                   "%s: said %.1f%%, was so in %d of %d rows", bin->rows),
                       name, xy[0], bin->positives, bin->rows);
    xy += 2;
  }
}

static double roc_area(const CasClassCurve *curve) {
  return curve->roc_area;
}

static double average_precision(const CasClassCurve *curve) {
  return curve->average_precision;
}

static double brier_score(const CasClassCurve *curve) {
  return curve->brier_score;
}

static const Kind roc = {N_("False positive rate (%)"),
                         N_("True positive rate, or recall (%)"),
                         N_("Area"),
                         N_("Chance"),
                         roc_area,
                         FALSE,
                         trace_roc,
                         adorn_roc};
static const Kind precision = {N_("Recall (%)"), N_("Precision (%)"), N_("Average precision"),
                               N_("Chance"),     average_precision,   FALSE,
                               trace_precision,  adorn_precision};
static const Kind calibration = {N_("Probability given (%)"),
                                 N_("Rows that are of the class (%)"),
                                 N_("Brier score"),
                                 N_("Exact"),
                                 brier_score,
                                 TRUE,
                                 trace_calibration,
                                 adorn_calibration};

/* The one curve that has a colour: that which was asked for, or the weakest of many. -1 for all. */
static int find_featured(const CasClassCurves *curves, const Kind *kind) {
  if (curves->chosen >= 0 || curves->curves->len <= CAS_N_SERIES)
    return curves->chosen;
  int weakest = 0;
  for (int i = 1; i < (int)curves->curves->len; i++) {
    double lead = kind->score(cas_class_curve_at(curves, i)) -
                  kind->score(cas_class_curve_at(curves, weakest));
    weakest = (kind->less_is_better ? lead > 0 : lead < 0) ? i : weakest;
  }
  return weakest;
}

static const char *name_at(const CasClassCurves *curves, int index) {
  return curves->rows->model->encoding->classes->pdata[cas_class_curve_at(curves, index)->class];
}

static CasColour faint(const CasCanvas *canvas) {
  return cas_colour_mix(canvas->theme->paper, canvas->theme->muted, 0.35);
}

static char *describe_score(const CasClassCurves *curves, const Kind *kind) {
  int count = (int)curves->curves->len;
  double mean = 0;
  for (int i = 0; i < count; i++)
    mean += kind->score(cas_class_curve_at(curves, i)) / count;
  return count == 1
             ? g_strdup_printf("%s %.3f", _(kind->score_name), mean)
             : g_strdup_printf(_("%s, mean of %d classes: %.3f"), _(kind->score_name), count, mean);
}

static void draw_legend(CasCanvas *canvas, const CasClassCurves *curves, const Kind *kind,
                        int featured) {
  g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
  int n_curves = (int)curves->curves->len;
  CasLegendEntry entries[CAS_N_SERIES + 3];
  int count = 0;
  for (int i = MAX(featured, 0); i < (featured < 0 ? n_curves : featured + 1); i++, count++) {
    double score = kind->score(cas_class_curve_at(curves, i));
    char *label =
        n_curves == 1
            ? g_strdup(name_at(curves, i))
            : g_strdup_printf(featured == curves->chosen ? _("%s: %.3f") : _("%s (weakest): %.3f"),
                              name_at(curves, i), score);
    g_ptr_array_add(labels, label);
    entries[count] = (CasLegendEntry){label, CAS_SWATCH_LINE, canvas->theme->series[count], count};
  }
  if (featured >= 0 && n_curves > 1)
    entries[count++] = (CasLegendEntry){_("Other classes"), CAS_SWATCH_LINE, faint(canvas), 0};
  if (featured >= 0 || kind != &precision)
    entries[count++] = (CasLegendEntry){_(kind->reference_name), CAS_SWATCH_LINE,
                                        canvas->theme->muted, REFERENCE_DASH};
  if (kind != &calibration)
    entries[count++] =
        (CasLegendEntry){_("As it predicts"), CAS_SWATCH_MARKER,
                         featured >= 0 ? canvas->theme->series[0] : canvas->theme->muted, 0};
  else if (featured >= 0)
    entries[count++] = (CasLegendEntry){_("Bars: 95 percent intervals"), .swatch = CAS_SWATCH_NONE};
  g_autofree char *score = describe_score(curves, kind);
  CasRect line = cas_rect_take_top(&canvas->area, CAS_LINE_HEIGHT);
  cas_draw_text(canvas, line.x, line.y, score,
                (CasTextStyle){.max_width = line.width, .bold = TRUE});
  cas_draw_legend(canvas, entries, count);
}

static void draw_curve(const CasPlot *plot, CasCanvas *canvas, const Kind *kind,
                       const CasClassCurve *curve, CasColour colour, int dash) {
  g_autoptr(GArray) points = g_array_new(FALSE, FALSE, 2 * sizeof(double));
  kind->trace(curve, points);
  cas_plot_line(plot, canvas, (const double *)points->data, (int)points->len, colour, dash);
}

static void paint(CasCanvas *canvas, const CasClassCurves *curves, const Kind *kind) {
  int featured = find_featured(curves, kind);
  int n_curves = (int)curves->curves->len;
  draw_legend(canvas, curves, kind, featured);
  /* A margin keeps a perfect curve off the axes. */
  CasPlot plot = {{_(kind->x_title), -2, 102, .tight = TRUE},
                  {_(kind->y_title), -2, 102, .tight = TRUE},
                  .square = TRUE};
  cas_plot_begin(&plot, canvas);
  int n_faint = featured >= 0 ? MIN(n_curves, MAX_FAINT_CURVES) : 0;
  for (int i = 0; i < n_faint; i++)
    draw_curve(&plot, canvas, kind, cas_class_curve_at(curves, i * n_curves / n_faint),
               faint(canvas), 0);
  if (kind != &precision)
    cas_plot_line(&plot, canvas, (double[]){0, 0, 100, 100}, 2, canvas->theme->muted,
                  REFERENCE_DASH);
  for (int series = 0; series < (featured >= 0 ? 1 : n_curves); series++) {
    int index = featured >= 0 ? featured : series;
    const CasClassCurve *curve = cas_class_curve_at(curves, index);
    draw_curve(&plot, canvas, kind, curve, canvas->theme->series[series], series);
    kind->adorn(&plot, canvas, curve, name_at(curves, index), series, featured >= 0);
  }
}

static void paint_roc(CasCanvas *canvas, const CasScene *scene) {
  paint(canvas, scene->subject, &roc);
}

static void paint_precision(CasCanvas *canvas, const CasScene *scene) {
  paint(canvas, scene->subject, &precision);
}

static void paint_calibration(CasCanvas *canvas, const CasScene *scene) {
  paint(canvas, scene->subject, &calibration);
}

static char *describe(const CasScene *scene) {
  return g_strdup(((const CasClassCurves *)scene->subject)->rows->description);
}

const CasSubjectType cas_class_curves_type = {g_atomic_rc_box_acquire,
                                              (GDestroyNotify)cas_class_curves_unref, describe};

static gboolean applies(const CasScene *scene) {
  return scene->subject_type == &cas_class_curves_type;
}

const CasFigure cas_roc_figure = {
    "roc",
    N_("ROC"),
    .draw = paint_roc,
    .applies = applies,
    .help =
        N_("As the threshold falls, more of a class is found at the price of more false alarms; "
           "the nearer the top left corner, the better."),
    .is_square = TRUE};

const CasFigure cas_precision_recall_figure = {
    "precision-recall",
    N_("Precision and recall"),
    .draw = paint_precision,
    .applies = applies,
    .help = N_("Recall is the share of a class that is found, and precision the share of the finds "
               "that are right; the nearer the top right corner, the better."),
    .is_square = TRUE};

const CasFigure cas_calibration_figure = {
    "calibration",
    N_("Calibration"),
    .draw = paint_calibration,
    .applies = applies,
    .help = N_("Rows are grouped by the probability that they were given; on the diagonal, it came "
               "true just that often."),
    .is_square = TRUE};
