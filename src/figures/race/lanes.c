/* The race's figure: a lane for each racer, with its network and its answers, over the curves. */
#include "figures/committee.h"
#include "figures/painters.h"
#include "figures/race/curves.h"
#include "figures/race/fit.h"
#include "figures/race/slice.h"
#include "figures/thumbnail.h"
#include "figures/unit-maps.h"
#include "model/score-text.h"
#include "network/members.h"

#define LANE_GAP 8
#define PADDING 8
#define NAME_SIZE 14
#define SWATCH_WIDTH 24
#define HEADING_HEIGHT 42
#define MIN_ROOMY_WIDTH 250
#define CURVES_SHARE 0.26
#define MIN_CURVES_HEIGHT 104
#define MAX_CURVES_HEIGHT 230
/* Of a lane's height or, where they stand side by side, its width. */
#define ANSWERS_SHARE 0.6
#define ANSWERS_SHARE_BESIDE 0.48
#define MAPS_KEY_SHARE 0.5
#define BESIDE_ASPECT 1.35
/* In a narrower lane, the inputs' names would take most of what is left beside the answers. */
#define ROOMY_WIDTH 480
#define NARROW_BESIDE_ASPECT 1.8

static char *describe_progress(const CasRacer *racer, const CasFrame *frame) {
  const CasEvent *event = &frame->event;
  int count = cas_network_hidden_units(event->network);
  g_autofree char *units = g_strdup_printf(
      g_dngettext(GETTEXT_PACKAGE, "%d hidden unit", "%d hidden units", count), count);
  if (event->kind == CAS_EVENT_FINISHED)
    return g_strdup_printf(racer->run->outcome == CAS_OUTCOME_STOPPED ? _("Stopped with %s")
                                                                      : _("Finished with %s"),
                           units);
  if (event->population)
    return g_strdup_printf(_("Best of generation %d · %s"), event->population->generation, units);
  if (event->kind == CAS_EVENT_SEARCHING)
    return g_strdup_printf(_("%s · trying candidates"), units);
  return racer->adds_units && event->kind != CAS_EVENT_ENCODING
             ? g_strdup_printf(_("%s · training"), units)
             : cas_run_describe_frame(racer->run, frame);
}

static const char *name_of_error(const CasSetup *setup) {
  static const char *const names[][CAS_N_PARTS] = {
      {N_("training error"), N_("validation error"), N_("test error")},
      {N_("training RMSE"), N_("validation RMSE"), N_("test RMSE")},
      {N_("training RMSE / SD"), N_("validation RMSE / SD"), N_("test RMSE / SD")}};
  const CasEncoding *encoding = setup->encoding;
  int measure = encoding->task == CAS_TASK_REGRESSION ? 1 + (encoding->outputs->len > 1) : 0;
  return _(names[measure][cas_setup_shown_part(setup)]);
}

/* At the right of the heading's two lines, which are left with the room that remains. */
static void draw_error(CasCanvas *canvas, CasRect lines[2], const CasRacer *racer,
                       const CasFrame *frame) {
  const CasSetup *setup = racer->run->setup;
  double error = cas_racer_error(racer, &frame->event.measures, cas_setup_shown_part(setup));
  if (!cas_racer_is_measured(racer, frame) || isnan(error))
    return;
  g_autofree char *number = cas_format_error(setup->encoding->task, error);
  const char *const texts[] = {number, name_of_error(setup)};
  const CasTextStyle styles[] = {{1, 0, NAME_SIZE, .bold = TRUE},
                                 {1, 0, CAS_SMALL_TEXT_SIZE, .colour = &canvas->theme->muted}};
  for (int i = 0; i < (lines[1].width < MIN_ROOMY_WIDTH ? 1 : 2); i++) {
    cas_draw_text(canvas, lines[i].x + lines[i].width, lines[i].y, texts[i], styles[i]);
    cas_rect_take_right(&lines[i], cas_styled_width(canvas, texts[i], styles[i]) + PADDING);
  }
}

/* The name is the legend of the curves too. */
static void draw_name(CasCanvas *canvas, CasRect line, const CasRacer *racer, int index) {
  CasColour colour = cas_racer_colour(canvas->theme, index);
  double middle = line.y + CAS_LINE_HEIGHT / 2;
  cas_set_colour(canvas, colour, 1);
  cas_set_dash(canvas, index);
  cas_draw_line(canvas, line.x, middle, line.x + SWATCH_WIDTH - 8, middle, 2);
  cas_set_dash(canvas, 0);
  cas_draw_marker(canvas, line.x + SWATCH_WIDTH - 7, middle, 3.6, index, colour);
  cas_draw_text(canvas, line.x + SWATCH_WIDTH + 3, line.y, racer->entrant->label,
                (CasTextStyle){.size = NAME_SIZE,
                               .max_width = fmax(line.width - SWATCH_WIDTH - 3, 1),
                               .bold = TRUE});
}

static void draw_heading(CasCanvas *canvas, CasRect heading, const CasRacer *racer, int index,
                         const CasFrame *frame) {
  CasRect lines[] = {heading, cas_rect_inset(heading, 0, CAS_LINE_HEIGHT + 1, 0, 0)};
  if (frame)
    draw_error(canvas, lines, racer, frame);
  draw_name(canvas, lines[0], racer, index);
  if (!frame)
    return;
  g_autofree char *progress = describe_progress(racer, frame);
  cas_draw_text(canvas, lines[1].x, lines[1].y, progress,
                (CasTextStyle){.size = CAS_SMALL_TEXT_SIZE,
                               .max_width = lines[1].width,
                               .colour = &canvas->theme->muted});
  if (racer->is_training || !cas_add_target(canvas, heading, index + 1))
    return;
  g_autofree char *details = cas_run_describe_frame(racer->run, frame);
  cas_set_readout(canvas, _("%s\n%s\nConnections: %d, seconds: %.3g\nClick to open this run"),
                  racer->entrant->label, details, cas_network_connections(frame->event.network),
                  frame->seconds);
}

static void draw_network(CasCanvas *canvas, const CasScene *scene) {
  const CasEncoding *encoding = scene->run->setup->encoding;
  const CasEvent *event = &cas_scene_frame(scene)->event;
  if (!cas_scene_has_members(scene) || event->kind == CAS_EVENT_ENCODING)
    cas_paint_topology(canvas, scene);
  else if (cas_network_kind(event->network) == CAS_KIND_COMMITTEE)
    cas_draw_committee(canvas, canvas->area, encoding, event->network);
  else
    cas_draw_member_thumbnail(canvas, cas_rect_inset(canvas->area, PADDING, 4, PADDING, PADDING),
                              encoding, event->network);
}

/* A plane shows little of a regression on many inputs, or of more classes than there are colours.
 */
static gboolean suits_slice(CasCanvas *canvas, const CasRun *run) {
  return run->setup->algorithm->takes != CAS_TAKES_SEQUENCES &&
         run->setup->encoding->classes->len <= CAS_N_SERIES &&
         cas_plane_of(canvas, run)->n_axes == 2 && !cas_run_last_frame(run)->event.network->sketch;
}

/* The same for all racers. */
static CasPainter *painter_of_answers(CasCanvas *canvas, const CasRace *race) {
  gboolean classifies =
      cas_plan_data(race->study->plan, race->dataset)->task == CAS_TASK_CLASSIFICATION;
  gboolean is_whole = TRUE;
  gboolean is_sliced = classifies;
  for (const CasRacer *racer = race->racers; racer < race->racers + race->n_racers; racer++)
    if (racer->run) {
      is_whole &= !cas_figure_objection(cas_figure_find("surface", NULL), racer->run->setup);
      is_sliced = is_sliced && suits_slice(canvas, racer->run);
    }
  if (is_whole || is_sliced)
    return is_whole ? cas_paint_surface : cas_paint_slice;
  return classifies ? cas_paint_confusion : cas_paint_fit;
}

static void draw_body(CasCanvas *canvas, const CasScene *scene, CasPainter *answers) {
  CasRect network = canvas->area;
  guint n_targets = canvas->targets->len;
  canvas->area =
      network.width >
              (network.width < ROOMY_WIDTH ? NARROW_BESIDE_ASPECT : BESIDE_ASPECT) * network.height
          ? cas_rect_take_right(&network,
                                fmin(ANSWERS_SHARE_BESIDE * network.width, network.height))
          : cas_rect_take_bottom(&network, fmin(ANSWERS_SHARE * network.height, network.width));
  answers(canvas, scene);
  canvas->area = network;
  draw_network(canvas, scene);
  /* Units and members are selected on the Train page. */
  g_array_set_size(canvas->targets, n_targets);
}

static void draw_card(CasCanvas *canvas, CasRect lane, int index) {
  const CasTheme *theme = canvas->theme;
  CasColour colour = cas_racer_colour(theme, index);
  cas_clip(canvas, (CasRect){lane.x, lane.y, lane.width, HEADING_HEIGHT - 1});
  cas_path_rounded(canvas, lane, PADDING);
  cas_set_colour(canvas, colour, 0.1);
  cairo_fill(canvas->cr);
  cairo_restore(canvas->cr);
  cas_path_rounded(canvas, cas_rect_inset(lane, 0.5, 0.5, 0.5, 0.5), PADDING);
  cas_set_colour(canvas, colour, 0.35);
  cairo_set_line_width(canvas->cr, 1);
  cairo_stroke(canvas->cr);
}

static void draw_lane(CasCanvas *canvas, CasRect lane, const CasScene *scene, int index) {
  const CasRace *race = scene->subject;
  const CasRacer *racer = &race->racers[index];
  draw_card(canvas, lane, index);
  CasRect heading =
      cas_rect_inset(cas_rect_take_top(&lane, HEADING_HEIGHT), PADDING, 4, PADDING, 0);
  canvas->area = cas_rect_inset(lane, 4, 4, 4, 4);
  if (!racer->run) {
    draw_heading(canvas, heading, racer, index, NULL);
    cas_draw_placeholder(canvas, racer->failure       ? _("It failed.")
                                 : racer->is_training ? _("Starting…")
                                                      : _("It did not finish."));
    if (racer->failure && cas_pointer_in(canvas, lane))
      cas_set_readout(canvas, "%s", racer->failure);
    return;
  }
  CasScene own = cas_racer_scene(racer, scene->epoch);
  own.arrival = fmax(own.arrival, scene->arrival);
  draw_heading(canvas, heading, racer, index, cas_scene_frame(&own));
  draw_body(canvas, &own, painter_of_answers(canvas, race));
}

/* What the lanes' pictures mean, said once for all. */
static void draw_key(CasCanvas *canvas, const CasRace *race) {
  const CasRacer *racer = race->racers;
  while (racer < race->racers + race->n_racers - 1 && !racer->run)
    racer++;
  CasRect rest = canvas->area;
  gboolean is_narrow =
      (rest.width + LANE_GAP) / race->n_racers < MIN_ROOMY_WIDTH + LANE_GAP + 2 * PADDING;
  CasRect line = cas_rect_take_top(&rest, CAS_LINE_HEIGHT);
  CasPainter *answers = painter_of_answers(canvas, race);
  gboolean has_targets =
      racer->run && answers == cas_paint_fit && racer->run->setup->encoding->outputs->len > 1;
  if (has_targets || (racer->run && (answers == cas_paint_surface || answers == cas_paint_slice))) {
    CasScene scene = cas_scene_new(racer->run);
    cas_rect_take_right(&canvas->area, MAPS_KEY_SHARE * line.width);
    if (has_targets)
      cas_draw_fit_legend(canvas, racer->run->setup->encoding);
    else
      cas_draw_surface_legend(canvas, &scene);
    line = cas_rect_take_right(&line, MAPS_KEY_SHARE * line.width);
    rest = (CasRect){rest.x, canvas->area.y, rest.width, canvas->area.height};
  }
  const char *remark = racer->run && is_narrow ? name_of_error(racer->run->setup) : NULL;
  if (racer->run && racer->run->setup->algorithm->takes == CAS_TAKES_ROWS)
    cas_draw_maps_caption(canvas, line, cas_plane_of(canvas, racer->run), remark);
  else if (remark)
    cas_draw_text(
        canvas, line.x + line.width, line.y + line.height / 2, remark,
        (CasTextStyle){1, 0.5, CAS_SMALL_TEXT_SIZE, line.width, .colour = &canvas->theme->muted});
  canvas->area = rest;
}

static void paint(CasCanvas *canvas, const CasScene *scene) {
  const CasRace *race = scene->subject;
  draw_key(canvas, race);
  CasRect lanes = cas_rect_inset(canvas->area, 0, 3, 0, 0);
  CasRect curves = cas_rect_take_bottom(
      &lanes, CLAMP(CURVES_SHARE * lanes.height, MIN_CURVES_HEIGHT, MAX_CURVES_HEIGHT));
  double pitch = (lanes.width + LANE_GAP) / race->n_racers;
  for (int i = 0; i < race->n_racers; i++)
    draw_lane(canvas,
              (CasRect){round(lanes.x + i * pitch), round(lanes.y), round(pitch - LANE_GAP),
                        round(lanes.height) - 4},
              scene, i);
  canvas->area = curves;
  cas_draw_race_curves(canvas, race, scene->epoch);
}

const CasFigure cas_race_figure = {
    "race",
    N_("Race"),
    .draw = paint,
    .help = N_("Each lane shows one algorithm’s network and its answers at the same point of the "
               "race; below, the lower a curve runs, the better."),
    .by_epoch = TRUE,
    .is_large = TRUE};
