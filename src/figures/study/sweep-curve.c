/* The loss along one setting, or the error along the training rows: a line for each algorithm. */
#include "figures/legend.h"
#include "figures/study/sweep.h"

#define MIN_GEOMETRIC_RATIO 7

typedef struct {
  const CasSweepView *view;
  const CasSweepAxis *axis;
  double *places; /* of its values, along x */
  gboolean is_ordered;
  gboolean is_category;
  CasPlot plot;
} Curve;

static int compare_first(gconstpointer a, gconstpointer b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The largest gap between sorted neighbours, as a share of the range. */
static double widest_gap(const double *sorted, int count, double (*scale)(double)) {
  double widest = 0;
  for (int i = 1; i < count; i++)
    widest = fmax(widest, scale(sorted[i]) - scale(sorted[i - 1]));
  return widest / (scale(sorted[count - 1]) - scale(sorted[0]));
}

static gboolean is_geometric(const double *sorted, int count) {
  return count > 2 && sorted[0] > 0 && sorted[count - 1] > MIN_GEOMETRIC_RATIO * sorted[0] &&
         widest_gap(sorted, count, log) < widest_gap(sorted, count, fabs);
}

/* Returns whether all values are numbers. */
static gboolean read_places(Curve *curve) {
  const CasSweepView *view = curve->view;
  gboolean are_numbers = TRUE;
  curve->is_ordered = TRUE;
  for (int i = 0; i < curve->axis->n_values; i++) {
    char *end = NULL;
    curve->places[i] = g_ascii_strtod(curve->axis->values[i], &end);
    are_numbers &= !*end && isfinite(curve->places[i]);
    /* Layers such as 32x16 have an order, where activations have none. */
    curve->is_ordered &= end != curve->axis->values[i];
  }
  if (view->axes[0] != cas_plan_rows_axis(view->plan))
    return are_numbers;
  for (int e = 0; e < (int)view->plan->entrants->len; e++) {
    int level = cas_plan_entrant(view->plan, e)->levels[view->axes[0]];
    if (level >= 0)
      curve->places[level] = cas_plan_training_rows(view->plan, view->scene->dataset, e);
  }
  return TRUE;
}

/* Whether each value, as given, is the same multiple of the last. */
static gboolean has_one_ratio(const double *values, int count) {
  for (int i = 2; i < count; i++)
    if (fabs(values[i] / values[i - 1] / (values[1] / values[0]) - 1) > 1e-3)
      return FALSE;
  return values[1] > values[0];
}

static CasAxis choose_x_axis(Curve *curve, const char *title) {
  int count = curve->axis->n_values;
  gboolean are_numbers = read_places(curve);
  g_autofree double *sorted = g_memdup2(curve->places, count * sizeof(double));
  qsort(sorted, are_numbers ? count : 0, sizeof(double), compare_first);
  /* No scale holds both a zero and powers of ten. */
  curve->is_category = !are_numbers || (sorted[0] == 0 && is_geometric(sorted + 1, count - 1));
  gboolean is_rows = g_str_equal(curve->axis->key, CAS_ROWS_KEY);
  /* Even steps are then a logarithmic axis whose ticks are the values themselves. */
  curve->is_category |=
      !is_rows && is_geometric(sorted, count) && has_one_ratio(curve->places, count);
  for (int i = 0; curve->is_category && i < count; i++)
    curve->places[i] = cas_category_value(i, count);
  if (curve->is_category)
    return cas_category_axis(title);
  CasAxis axis = {title,
                  sorted[0],
                  sorted[count - 1],
                  is_geometric(sorted, count),
                  .tight = TRUE,
                  .whole_numbers = TRUE};
  for (int i = 0; i < count; i++)
    axis.whole_numbers &= sorted[i] == floor(sorted[i]);
  double margin = axis.logarithmic ? 0 : 0.04 * (axis.max - axis.min);
  axis.min -= margin;
  axis.max += margin;
  return axis;
}

/* NaN if its algorithm lacks the setting. Unordered marks of several algorithms stand apart. */
static double place_of(const Curve *curve, const CasStanding *standing) {
  const CasStudyPlan *plan = curve->view->plan;
  const CasEntrant *entrant = cas_plan_entrant(plan, standing->entrant);
  int level = entrant->levels[curve->view->axes[0]];
  double step =
      cas_category_value(1, curve->axis->n_values) - cas_category_value(0, curve->axis->n_values);
  double aside =
      curve->is_ordered ? 0 : 0.5 * step * ((entrant->base + 0.5) / plan->bases->len - 0.5);
  return level < 0 ? NAN : curve->places[level] + aside;
}

typedef struct {
  double x, mean, low, high;
} Point;

/* An algorithm without the setting is level across the plot. What halving dropped is of other
 * runs, and stays off the line. */
static GArray *points_of(const Curve *curve, int base) {
  const CasSweepView *view = curve->view;
  GArray *points = g_array_new(FALSE, FALSE, sizeof(Point));
  for (guint i = 0; i < view->standings->len; i++) {
    const CasStanding *standing = cas_view_standing(view, i);
    if (cas_plan_entrant(view->plan, standing->entrant)->base != base ||
        standing->loss.count == 0 || standing->is_dropped)
      continue;
    CasInterval band = cas_standing_band(standing);
    Point point = {place_of(curve, standing), standing->loss.mean, band.low, band.high};
    if (isnan(point.x)) {
      point.x = curve->plot.x.min;
      g_array_append_val(points, point);
      point.x = curve->plot.x.max;
    }
    g_array_append_val(points, point);
  }
  g_array_sort(points, compare_first);
  return points;
}

static void draw_line(const Curve *curve, CasCanvas *canvas, int base) {
  const CasPlot *plot = &curve->plot;
  g_autoptr(GArray) points = points_of(curve, base);
  g_autoptr(GArray) line = g_array_new(FALSE, FALSE, sizeof(double));
  g_autoptr(GArray) band = g_array_new(FALSE, FALSE, sizeof(double));
  CasColour colour = cas_style_colour(canvas->theme, base);
  int count = (int)points->len;
  gboolean is_level = count > 0 && g_array_index(points, Point, 0).x == plot->x.min;
  for (int i = 0; i < count; i++) {
    const Point *point = &g_array_index(points, Point, i);
    g_array_append_vals(line, ((double[]){point->x, point->mean}), 2);
    g_array_append_vals(band, ((double[]){point->x, point->low, point->high}), 3);
    if (!is_level && (!curve->is_ordered || count == 1))
      cas_plot_line(plot, canvas, (double[]){point->x, point->low, point->x, point->high}, 2,
                    colour, 0);
  }
  if (count < 2 || !(curve->is_ordered || is_level))
    return;
  cas_plot_band(plot, canvas, (const double *)band->data, count, colour);
  cas_plot_line(plot, canvas, (const double *)line->data, count, colour, base);
}

static double y_of(const Curve *curve, const CasStanding *standing) {
  return standing->loss.count > 0 ? cas_axis_pixel(&curve->plot.y, standing->loss.mean)
                                  : curve->plot.area.y + 5;
}

static double x_of(const Curve *curve, const CasStanding *standing) {
  double place = place_of(curve, standing);
  return isnan(place) ? curve->plot.x.end - 9 : cas_axis_pixel(&curve->plot.x, place);
}

/* The best come last, and so lie on top. The pointer reads the nearest, wherever it is. */
static void draw_marks(const Curve *curve, CasCanvas *canvas) {
  const CasSweepView *view = curve->view;
  const CasStanding *nearest = NULL;
  double least = INFINITY;
  for (guint i = view->standings->len; i-- > 0;) {
    const CasStanding *standing = cas_view_standing(view, i);
    double x = x_of(curve, standing);
    double y = y_of(curve, standing);
    if (standing->loss.count > 0)
      cas_draw_standing(canvas, view, standing, x, y);
    else
      cas_draw_cross(canvas, x, y, 3.5, canvas->theme->muted);
    cas_offer_standing(canvas, view, standing, (CasRect){x - 6, y - 6, 12, 12});
    double distance = hypot(4 * (x - canvas->pointer_x), y - canvas->pointer_y);
    if (distance < least && standing->loss.count > 0) {
      least = distance;
      nearest = standing;
    }
  }
  if (!nearest || canvas->readout || !cas_pointer_in(canvas, curve->plot.area))
    return;
  cas_set_colour(canvas, canvas->theme->muted, 1);
  cas_draw_line(canvas, x_of(curve, nearest), curve->plot.y.start, x_of(curve, nearest),
                y_of(curve, nearest), 1);
  cas_read_out_standing(canvas, view, nearest);
}

void cas_draw_sweep_curve(CasCanvas *canvas, const CasSweepView *view) {
  const CasSweepAxis *axis = cas_plan_axis(view->plan, view->axes[0]);
  g_autofree double *places = g_new0(double, axis->n_values);
  Curve curve = {view, axis, .places = places};
  g_autofree char *title = cas_sweep_axis_title(view->plan, axis);
  curve.plot.x = choose_x_axis(&curve, title);
  curve.plot.y = cas_sweep_loss_axis(view, view->standings->len, TRUE);
  cas_draw_sweep_legend(canvas, view, FALSE);
  cas_plot_begin(&curve.plot, canvas);
  if (curve.is_category)
    cas_draw_x_categories(canvas, &curve.plot, axis);
  for (int base = 0; base < (int)view->plan->bases->len; base++)
    draw_line(&curve, canvas, base);
  draw_marks(&curve, canvas);
}
