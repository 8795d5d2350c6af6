/* Loss and accuracy, against epochs or against the number of hidden units. */
#include "algorithms/prune.h"
#include "figures/legend.h"
#include "figures/painters.h"
#include "figures/plot.h"
#include "figures/readout.h"
#include "network/members.h"
#include "network/size-text.h"

/* The first epochs of a phase can be far off. They are cut off where they would flatten the rest.
 */
#define AXIS_LEAP 4
#define FEWEST_EPOCHS 50
#define MIN_HEIGHT_FOR_FULL_LEGEND 130
#define OUTLIER_SHARE 0.04

/* Nor is a regression followed further than this many times the error of always giving the mean. */
#define WORST_RMSE 2
#define LOWEST_R_SQUARED (-1)

/* In pixels. The kept network stands on the plot's edge, where it is hard to point at. */
#define KEPT_REACH 4
#define KIND_GAP 4

/* Where the points of one kind of network begin. */
typedef struct {
  int first;
  CasKind kind;
} Stretch;

typedef struct {
  const CasScene *scene;
  gboolean is_loss;
  gboolean by_units;
  GArray *points; /* CasPoint, for the whole run so that the axes hold still during a replay */
  int n_shown;
  GArray *stretches;     /* Stretch; none unless the run tries several kinds */
  gboolean ends_on_kept; /* the last point is the kept network, which is none of those before */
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
  return curves->is_loss ? cas_shown_loss(setup, measures->parts[part].loss)
                         : cas_setup_score(setup, measures, part);
}

/* Hidden units go on from a linear model, so the two make one stretch. */
static void note_kind(Curves *curves, const CasNetwork *network, int first) {
  GArray *stretches = curves->stretches;
  Stretch stretch = {first, MAX(cas_network_kind(network), CAS_KIND_CASCADE)};
  if (stretches->len == 0 ||
      g_array_index(stretches, Stretch, stretches->len - 1).kind != stretch.kind)
    g_array_append_val(stretches, stretch);
}

static void find_stretches_by_epoch(Curves *curves) {
  const CasHistory *history = &curves->scene->run->history;
  for (int i = 0, first = 0, before = -1; i < (int)history->frames->len; i++) {
    const CasEvent *event = &cas_history_frame(history, i)->event;
    while (first < (int)curves->points->len && point_at(curves, first)->epoch <= before)
      first++;
    if (event->kind != CAS_EVENT_FINISHED && event->kind != CAS_EVENT_ENCODING &&
        first < (int)curves->points->len)
      note_kind(curves, event->network, first);
    before = event->epoch;
  }
}

/* A run that merges networks, or lets the user choose one, measures the result on its own. */
static void add_kept(Curves *curves) {
  const CasEvent *result = &cas_run_last_frame(curves->scene->run)->event;
  if (result->kind != CAS_EVENT_FINISHED)
    return;
  CasPoint point = {result->epoch, cas_network_hidden_units(result->network), result->measures};
  g_array_append_val(curves->points, point);
  curves->ends_on_kept = TRUE;
  if (cas_scene_frame(curves->scene)->event.kind == CAS_EVENT_FINISHED)
    curves->n_shown = (int)curves->points->len;
}

/* Nothing is measured while candidates train, since the network stands still. Its curves must too,
 * from the end of the size before. */
static void gather_by_epoch(Curves *curves) {
  const CasHistory *history = &curves->scene->run->history;
  int next = 0;
  for (int i = 0; i < (int)history->frames->len; i++) {
    const CasEvent *event = &cas_history_frame(history, i)->event;
    const CasEvent *before = &cas_history_frame(history, MAX(i - 1, 0))->event;
    if (event->kind != CAS_EVENT_SEARCHING)
      continue;
    for (; next < (int)history->points->len &&
           cas_history_point(history, next)->epoch <= before->epoch;
         next++)
      g_array_append_vals(curves->points, cas_history_point(history, next), 1);
    CasPoint still = {before->epoch, cas_network_hidden_units(event->network), event->measures};
    if (before->kind == CAS_EVENT_SIZE_TRAINED)
      g_array_append_val(curves->points, still);
    still.epoch = event->epoch;
    g_array_append_val(curves->points, still);
  }
  for (; next < (int)history->points->len; next++)
    g_array_append_vals(curves->points, cas_history_point(history, next), 1);
  for (int i = 0; i < (int)curves->points->len; i++)
    curves->n_shown += point_at(curves, i)->epoch <= curves->scene->epoch;
}

static void gather(Curves *curves) {
  const CasHistory *history = &curves->scene->run->history;
  gboolean tries_kinds = cas_setup_cross_validates(curves->scene->run->setup);
  if (!curves->by_units)
    gather_by_epoch(curves);
  for (int i = 0; curves->by_units && i < (int)history->frames->len; i++) {
    const CasEvent *event = &cas_history_frame(history, i)->event;
    if (event->kind != CAS_EVENT_SIZE_TRAINED)
      continue;
    CasPoint point = {event->epoch, cas_network_hidden_units(event->network), event->measures};
    if (tries_kinds)
      note_kind(curves, event->network, (int)curves->points->len);
    g_array_append_val(curves->points, point);
    curves->n_shown += i <= curves->scene->frame;
  }
  if (tries_kinds && !curves->by_units)
    find_stretches_by_epoch(curves);
  if (tries_kinds)
    add_kept(curves);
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
  const CasSetup *setup = curves->scene->run->setup;
  double worst = setup->encoding->task == CAS_TASK_REGRESSION
                     ? WORST_RMSE * cas_shown_loss(setup, setup->target_variance[part])
                     : 0;
  if (curves->is_loss && low < worst)
    high = fmin(high, worst);
  else if (!curves->is_loss && high > LOWEST_R_SQUARED)
    low = fmax(low, LOWEST_R_SQUARED);
  else if (!curves->is_loss)
    low = fmax(low, 2 * high);
  /* A loss of exactly zero has no place on a logarithmic axis. */
  cas_axis_include(&curves->plot.y, curves->plot.y.logarithmic ? fmax(low, high * 1e-9) : low);
  cas_axis_include(&curves->plot.y, high);
  if (curves->ends_on_kept)
    cas_axis_include(&curves->plot.y, y_of(curves, (int)curves->points->len - 1, part));
}

static char *y_title(const Curves *curves) {
  const CasSetup *setup = curves->scene->run->setup;
  if (curves->is_loss)
    return cas_shown_loss_title(setup);
  return g_strdup(setup->encoding->task == CAS_TASK_CLASSIFICATION ? _("Accuracy (%)") : _("R²"));
}

static void choose_axes(Curves *curves, const char *title) {
  const CasScene *scene = curves->scene;
  CasPlot *plot = &curves->plot;
  plot->x = (CasAxis){curves->by_units ? _("Hidden units") : _("Epoch"), 0, 1,
                      .whole_numbers = TRUE, .tight = TRUE};
  plot->y =
      (CasAxis){title, CAS_EMPTY_RANGE, .logarithmic = curves->is_loss && !scene->linear_loss};
  if (!curves->by_units)
    cas_axis_include(&plot->x, cas_run_last_frame(scene->run)->event.epoch);
  for (int i = 0; i < (int)curves->points->len; i++)
    cas_axis_include(&plot->x, x_of(curves, i));
  /* Early in a long run's replay, the curves would be a sliver. The axis grows by leaps, so that
   * it mostly holds still. */
  double reached = fmax(fmax(scene->epoch, cas_scene_frame(scene)->event.epoch), FEWEST_EPOCHS);
  while (!curves->by_units && plot->x.max > AXIS_LEAP * reached)
    plot->x.max /= AXIS_LEAP;
  for (int part = 0; part < CAS_N_PARTS; part++)
    include_part(curves, part);
  if (!curves->is_loss && plot->y.min == plot->y.max)
    plot->y.min -= 1;
  if (curves->by_units && !(curves->stretches->len > 0 && cas_axis_spread_counts(&plot->x))) {
    plot->x.min -= 0.03 * plot->x.max;
    plot->x.max *= 1.03;
  }
}

/* Where the kept network stands on the x axis; NaN until the run's end is shown. */
static double kept_position(const Curves *curves) {
  const CasHistory *history = &curves->scene->run->history;
  const CasEvent *result = &cas_scene_frame(curves->scene)->event;
  if (result->kind != CAS_EVENT_FINISHED || curves->scene->run->setup->algorithm->evolves)
    return NAN;
  if (curves->ends_on_kept)
    return x_of(curves, (int)curves->points->len - 1);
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

/* The curves by epoch end on the kept network. */
static const char *label_of(const Curves *curves, CasPart part) {
  return cas_row_use_label(cas_setup_row_use(curves->scene->run->setup, part, !curves->by_units));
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
          label_of(curves, part), curves->by_units ? CAS_SWATCH_MARKED_LINE : CAS_SWATCH_LINE,
          canvas->theme->series[part], part};
  int n_curves = count;
  if (!curves->by_units && setup->algorithm->grows && curves->stretches->len < 2)
    entries[count++] = (CasLegendEntry){_("New unit"), CAS_SWATCH_TICK, canvas->theme->muted, 0};
  if (!curves->by_units && cas_wants_pruning(setup->settings))
    entries[count++] = (CasLegendEntry){_("Pruned"), CAS_SWATCH_TICK, canvas->theme->removed, 0};
  if (!setup->algorithm->evolves && curves->stretches->len < 2)
    entries[count++] = (CasLegendEntry){_("Kept"), CAS_SWATCH_MARKER, canvas->theme->ink, 4};
  g_autofree char *baseline = g_strdup_printf(_("Baseline %.1f%%"), baseline_accuracy(curves));
  if (!isnan(baseline_accuracy(curves)))
    entries[count++] =
        (CasLegendEntry){baseline, CAS_SWATCH_LINE, canvas->theme->muted, CAS_BASELINE_DASH};
  /* A second line would take a third of a low panel's plot. */
  while (!canvas->for_print && canvas->area.height < MIN_HEIGHT_FOR_FULL_LEGEND &&
         count > n_curves && !cas_legend_fits_a_line(canvas, entries, count))
    count--;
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

static gboolean is_kept(const Curves *curves, int index) {
  return curves->ends_on_kept && index == (int)curves->points->len - 1;
}

static const Stretch *stretch_at(const Curves *curves, int index) {
  return &g_array_index(curves->stretches, Stretch, index);
}

/* The first stretch that is drawn as one line with this one. By size, all of a kind are. */
static int line_of(const Curves *curves, int stretch) {
  int first = curves->by_units ? 0 : stretch;
  while (stretch_at(curves, first)->kind != stretch_at(curves, stretch)->kind)
    first++;
  return first;
}

/* The x and y of a line's points before `end`. By epoch, the last line leads to the kept network.
 */
static GArray *trace(const Curves *curves, int line, CasPart part, int end) {
  GArray *points = g_array_new(FALSE, FALSE, sizeof(double));
  for (int i = 0, stretch = 0; i < end; i++) {
    while (stretch + 1 < (int)curves->stretches->len && stretch_at(curves, stretch + 1)->first <= i)
      stretch++;
    if (curves->stretches->len == 0 ||
        (line_of(curves, stretch) == line && !(curves->by_units && is_kept(curves, i))))
      g_array_append_vals(points, ((double[]){x_of(curves, i), y_of(curves, i, part)}), 2);
  }
  return points;
}

static void draw_part(const Curves *curves, CasCanvas *canvas, CasPart part) {
  const CasPlot *plot = &curves->plot;
  CasColour colour = canvas->theme->series[part];
  for (int line = 0; line < MAX((int)curves->stretches->len, 1); line++) {
    g_autoptr(GArray) points = trace(curves, line, part, curves->n_shown);
    cas_plot_line(plot, canvas, (const double *)points->data, (int)points->len / 2, colour, part);
  }
  gboolean has_markers = curves->by_units && plot->area.width / (curves->points->len + 1) >= 7;
  for (int i = 0; i < curves->n_shown; i++) {
    if (!(has_markers || is_kept(curves, i)) || !(y_of(curves, i, part) >= plot->y.min))
      continue;
    double x = cas_axis_pixel(&plot->x, x_of(curves, i));
    double y = cas_axis_pixel(&plot->y, y_of(curves, i, part));
    if (is_kept(curves, i))
      cas_draw_marker(canvas, x, y, 4.2, part, canvas->theme->ink);
    cas_draw_marker(canvas, x, y, 3, part, colour);
  }
}

/* Where the lines are named above the plot, so is the kept network. */
static CasRect place_kept_label(const Curves *curves, CasCanvas *canvas) {
  double end = canvas->area.x + canvas->area.width;
  double width = cas_text_width(canvas, _("Kept"), CAS_SMALL_TEXT_SIZE);
  double x = cas_axis_pixel(&curves->plot.x, x_of(curves, (int)curves->points->len - 1));
  return (CasRect){fmin(x - width / 2, end - width), curves->plot.area.y - 4, .width = width};
}

static gboolean is_clear_of(CasRect label, double x, double width) {
  return x > label.x + label.width + KIND_GAP || x + width + KIND_GAP < label.x;
}

/* Names each line above its middle, where that leaves the names before it clear. */
static void draw_kinds(const Curves *curves, CasCanvas *canvas) {
  const CasPlot *plot = &curves->plot;
  const CasTheme *theme = canvas->theme;
  int count = (int)curves->stretches->len;
  g_autofree CasRect *taken = g_new0(CasRect, count + 1);
  if (curves->ends_on_kept)
    taken[count] = place_kept_label(curves, canvas);
  for (int s = 0; count > 1 && s < count && stretch_at(curves, s)->first < curves->n_shown; s++) {
    g_autoptr(GArray) points = trace(curves, s, CAS_TRAIN, (int)curves->points->len);
    if (points->len == 0)
      continue;
    double first = g_array_index(points, double, 0);
    double last = fmin(g_array_index(points, double, points->len - 2), plot->x.max);
    if (!curves->by_units && s > 0)
      cas_plot_vertical(plot, canvas, first, cas_colour_mix(theme->grid, theme->muted, 0.5));
    const char *name = cas_kind_label(stretch_at(curves, s)->kind);
    double width = cas_text_width(canvas, name, CAS_SMALL_TEXT_SIZE);
    double middle = (cas_axis_pixel(&plot->x, first) + cas_axis_pixel(&plot->x, last)) / 2;
    double x = middle - width / 2;
    if (!is_clear_of(taken[count], x, width) && taken[count].x > cas_axis_pixel(&plot->x, first))
      x = taken[count].x - width - KIND_GAP - 1;
    gboolean is_clear =
        is_clear_of(taken[count], x, width) && x + width < canvas->area.x + canvas->area.width;
    for (int other = 0; other < s; other++)
      is_clear &= is_clear_of(taken[other], x, width);
    if (!is_clear)
      continue;
    taken[s] = (CasRect){x, .width = width};
    cas_draw_text(canvas, x, plot->area.y - 4, name,
                  (CasTextStyle){0, 1, CAS_SMALL_TEXT_SIZE, .colour = &theme->muted});
  }
}

static void draw_kept(const Curves *curves, CasCanvas *canvas, double x) {
  cas_plot_vertical(&curves->plot, canvas, x, canvas->theme->muted);
  if (curves->stretches->len < 2) {
    cas_draw_marker(canvas, round(cas_axis_pixel(&curves->plot.x, x)) + 0.5,
                    curves->plot.area.y - 4, 3.5, 4, canvas->theme->ink);
    return;
  }
  CasRect label = place_kept_label(curves, canvas);
  cas_draw_text(canvas, label.x, label.y, _("Kept"),
                (CasTextStyle){0, 1, .size = CAS_SMALL_TEXT_SIZE});
}

static void read_out(const Curves *curves, CasCanvas *canvas) {
  int nearest = 0;
  double least = INFINITY;
  for (int i = 0; i < curves->n_shown; i++) {
    double distance = fabs(cas_axis_pixel(&curves->plot.x, x_of(curves, i)) - canvas->pointer_x) -
                      (is_kept(curves, i) ? KEPT_REACH : 0);
    nearest = distance <= least ? i : nearest;
    least = fmin(least, distance);
  }
  const CasPoint *point = point_at(curves, nearest);
  for (int part = 0; part < CAS_N_PARTS; part++) {
    double y = y_of(curves, nearest, part);
    if (isfinite(y))
      cas_plot_reading(&curves->plot, canvas, x_of(curves, nearest), y, canvas->theme->series[part],
                       fabs(y) >= 1e4 && fabs(y) < 1e9 ? "%s: %.0f" : "%s: %.4g",
                       label_of(curves, part), y);
  }
  if (curves->by_units)
    cas_set_readout(canvas, _("Epoch %d"), point->epoch);
  else
    cas_set_readout(
        canvas,
        g_dngettext(GETTEXT_PACKAGE, "%d hidden unit", "%d hidden units", point->hidden_units),
        point->hidden_units);
}

static void paint(CasCanvas *canvas, const CasScene *scene, gboolean is_loss, gboolean by_units) {
  g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(CasPoint));
  g_autoptr(GArray) stretches = g_array_new(FALSE, FALSE, sizeof(Stretch));
  Curves curves = {scene, is_loss, by_units, .points = points, .stretches = stretches};
  gather(&curves);
  if (scene->run->history.points->len == 0 && scene->run->outcome == CAS_OUTCOME_RUNNING) {
    cas_draw_placeholder(canvas, _("Nothing has been measured yet."));
    return;
  }
  g_autofree char *title = y_title(&curves);
  choose_axes(&curves, title);
  draw_legend(&curves, canvas);
  cas_rect_take_top(&canvas->area, stretches->len > 1 ? 8 : 0);
  cas_plot_begin(&curves.plot, canvas);
  draw_kinds(&curves, canvas);
  if (!by_units && stretches->len < 2)
    draw_changes(&curves, canvas);
  double kept = kept_position(&curves);
  if (isfinite(kept))
    draw_kept(&curves, canvas, kept);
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
