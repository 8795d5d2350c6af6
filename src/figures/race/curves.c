#include "figures/race/curves.h"

#include "core/error.h"
#include "figures/readout.h"

#define PLOT_GAP 10
#define MARGIN 0.06
/* First epochs can be far off. The axis ends this far above the error of always giving the mean. */
#define HEADROOM 1.1

CasColour cas_racer_colour(const CasTheme *theme, int racer) {
  return theme->series[racer];
}

static const CasRacePoint *point_at(const CasRacer *racer, guint index) {
  return &g_array_index(racer->curve, CasRacePoint, index);
}

static const char *error_title(const CasRace *race, CasPart part) {
  static const char *const titles[][CAS_N_PARTS] = {
      {N_("Training error (%)"), N_("Validation error (%)"), N_("Test error (%)")},
      {N_("Training RMSE"), N_("Validation RMSE"), N_("Test RMSE")},
      {N_("Training RMSE / SD"), N_("Validation RMSE / SD"), N_("Test RMSE / SD")}};
  int measure = cas_plan_data(race->study->plan, race->dataset)->task == CAS_TASK_REGRESSION;
  for (int i = 0; measure == 1 && i < race->n_racers; i++)
    measure += race->racers[i].run && race->racers[i].run->setup->encoding->outputs->len > 1;
  return _(titles[measure][part]);
}

static double ceiling_of(const CasRacer *racer, CasPart part) {
  const CasSetup *setup = racer->run->setup;
  CasMeasures of_mean = {0};
  of_mean.parts[part].loss = (float)setup->target_variance[part];
  return setup->encoding->task == CAS_TASK_REGRESSION
             ? HEADROOM * cas_racer_error(racer, &of_mean, part)
             : INFINITY;
}

/* Over the whole race, so that it holds still during a replay. */
static void include_errors(CasAxis *axis, const CasRace *race, CasPart part) {
  for (const CasRacer *racer = race->racers; racer < race->racers + race->n_racers; racer++) {
    if (!racer->run)
      continue;
    double ceiling = ceiling_of(racer, part);
    for (guint i = 0; i < racer->curve->len; i++)
      if (point_at(racer, i)->x >= race->start && !isnan(point_at(racer, i)->error[part]))
        cas_axis_include(axis, fmin(point_at(racer, i)->error[part], ceiling));
    if (!racer->is_training)
      cas_axis_include(
          axis, cas_racer_error(racer, &cas_run_last_frame(racer->run)->event.measures, part));
  }
}

static void add_pair(GArray *line, double x, double y) {
  g_array_append_vals(line, ((double[]){x, y}), 2);
}

/* The points so far, as pairs of x and y. In time, an error stands until the next is measured, as
 * it does while candidates train. */
static GArray *trace(const CasRace *race, const CasRacer *racer, CasPart part, double place) {
  GArray *line = g_array_new(FALSE, FALSE, sizeof(double));
  for (guint i = 0; i < racer->curve->len && point_at(racer, i)->x <= place; i++) {
    const CasRacePoint *point = point_at(racer, i);
    double until = i + 1 < racer->curve->len ? fmin(point_at(racer, i + 1)->x, place) : point->x;
    if (until < race->start && i + 1 < racer->curve->len)
      continue;
    add_pair(line, fmax(point->x, race->start), point->error[part]);
    if (race->course != CAS_BY_UNITS && until > point->x)
      add_pair(line, until, point->error[part]);
  }
  return line;
}

/* By units, a racer that adds none is a level, which falls as it trains. */
static GArray *trace_level(const CasPlot *plot, const CasRacer *racer, CasPart part, double place) {
  CasScene scene = cas_racer_scene(racer, place);
  const CasFrame *frame = cas_scene_frame(&scene);
  double error = MIN(cas_racer_error(racer, &frame->event.measures, part), plot->y.max);
  GArray *line = g_array_new(FALSE, FALSE, sizeof(double));
  for (int units = 0; cas_racer_is_measured(racer, frame) && units <= (int)plot->x.max + 1; units++)
    add_pair(line, fmin(units, plot->x.max), error);
  return line;
}

static void draw_marker(const CasPlot *plot, CasCanvas *canvas, const double point[2], int index,
                        double radius) {
  double x = cas_axis_pixel(&plot->x, point[0]);
  double y = cas_axis_pixel(&plot->y, fmin(point[1], plot->y.max));
  if (isnan(point[1]))
    return;
  cas_draw_marker(canvas, x, y, radius + 1.2, index, canvas->theme->paper);
  cas_draw_marker(canvas, x, y, radius, index, cas_racer_colour(canvas->theme, index));
}

static void draw_racer(const CasPlot *plot, CasCanvas *canvas, const CasRace *race, int index,
                       CasPart part, double place) {
  const CasRacer *racer = &race->racers[index];
  CasColour colour = cas_racer_colour(canvas->theme, index);
  gboolean is_level = race->course == CAS_BY_UNITS && !racer->adds_units;
  g_autoptr(GArray) line =
      is_level ? trace_level(plot, racer, part, place) : trace(race, racer, part, place);
  const double *points = (const double *)line->data;
  cas_plot_line(plot, canvas, points, (int)line->len / 2, colour, index);
  cas_plot_read(plot, canvas, racer->entrant->label, points, (int)line->len / 2, colour);
  if (is_level || line->len == 0)
    return;
  /* The marker leads the line, and ends on the kept network, which may be an earlier size. */
  CasScene scene = cas_racer_scene(racer, place);
  const CasEvent *event = &cas_scene_frame(&scene)->event;
  double head[] = {points[line->len - 2], points[line->len - 1]};
  if (race->course == CAS_BY_UNITS && event->kind == CAS_EVENT_FINISHED) {
    head[0] = cas_network_hidden_units(event->network);
    head[1] = cas_racer_error(racer, &event->measures, part);
  }
  draw_marker(plot, canvas, head, index, 3.6);
}

void cas_draw_race_curves(CasCanvas *canvas, const CasRace *race, double place) {
  static const char *const courses[] = {[CAS_BY_EPOCH] = N_("Epoch"),
                                        [CAS_BY_SECONDS] = N_("Seconds"),
                                        [CAS_BY_UNITS] = N_("Hidden units")};
  const CasPart parts[] = {
      CAS_TRAIN, cas_study_data_shown_part(cas_plan_data(race->study->plan, race->dataset))};
  int n_plots = parts[1] == CAS_TRAIN ? 1 : 2;
  CasAxis errors = {CAS_EMPTY_RANGE, .tight = TRUE};
  for (int i = 0; i < n_plots; i++)
    include_errors(&errors, race, parts[i]);
  if (errors.min > errors.max)
    errors.min = errors.max = 0;
  double margin = MARGIN * (errors.max - errors.min);
  errors.min = errors.min > errors.max / 2 ? errors.min - margin : 0;
  errors.max += margin;
  CasRect area = canvas->area;
  double width = (area.width - (n_plots - 1) * PLOT_GAP) / n_plots;
  for (int i = 0; i < n_plots; i++) {
    CasPlot plot = {.x = {_(courses[race->course]), race->start, race->end,
                          .logarithmic = race->course != CAS_BY_UNITS,
                          .whole_numbers = race->course != CAS_BY_SECONDS, .tight = TRUE},
                    .y = errors};
    plot.y.title = error_title(race, parts[i]);
    canvas->area = (CasRect){area.x + i * (width + PLOT_GAP), area.y, width, area.height};
    cas_plot_begin(&plot, canvas);
    if (place < race->end)
      cas_plot_vertical(&plot, canvas, fmax(place, race->start), canvas->theme->muted);
    for (int racer = 0; racer < race->n_racers; racer++)
      if (race->racers[racer].run)
        draw_racer(&plot, canvas, race, racer, parts[i], place);
  }
}
