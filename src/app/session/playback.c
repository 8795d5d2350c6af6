#include "app/session/playback.h"

#include "app/session/preferences.h"
#include "core/error.h"
#include "network/members.h"
#include "run/checkpoint.h"
#include "run/timeline.h"

#include <time.h>

#define TICK_MILLISECONDS 33
#define ARRIVAL_SECONDS 0.4
#define BLOCK_ARRIVAL_SECONDS 1
/* After a stall the replay carries on where it was. */
#define MAX_TICK_SECONDS 0.25
/* Where no processor is spare, the window takes no more than this share of what training gets, but
 * still moves this often. */
#define MAX_WINDOW_SHARE 0.05
#define MAX_YIELD_SECONDS 0.5

typedef enum {
  PLAYHEAD_HELD,
  PLAYHEAD_PLAYING,
  PLAYHEAD_STEPPING, /* playing to the end of the next step */
  PLAYHEAD_AT_END,   /* showing the latest, however fast it comes */
} Playhead;

struct _CasPlayback {
  GObject parent;
  const CasAlgorithm *algorithm;
  char *name;  /* of its algorithm and data */
  int number;  /* among the runs of that name, from 1 */
  char *title; /* both */
  CasRunner *runner;
  CasRunnerState state;
  CasRun *run;
  GError *error;
  gboolean saved;
  gboolean evolves;
  guint notices; /* passed on so far */

  Playhead playhead;
  double moment;
  double speed;
  CasStride stride;
  double arrival;
  guint ticker;
  gint64 last_tick;
  double own_cpu, all_cpu; /* the seconds that this thread and the process had used by then */
};

G_DEFINE_FINAL_TYPE(CasPlayback, cas_playback, G_TYPE_OBJECT)

static const CasNetwork *shown_network(CasPlayback *self) {
  CasScene scene = cas_playback_get_scene(self);
  return cas_scene_frame(&scene)->event.network;
}

/* The size of the newest block, whose units arrive one after another. */
static int count_newest(const CasNetwork *network) {
  return network->groups[MAX(network->n_groups - 2, 0)].n_units;
}

static void move_to(CasPlayback *self, double moment) {
  int units = cas_network_hidden_units(shown_network(self));
  self->moment = CLAMP(moment, 0, cas_playback_get_end(self));
  const CasNetwork *network = shown_network(self);
  int added = cas_network_hidden_units(network) - units;
  gboolean has_grown = added == 1 || (cas_setup_cross_validates(self->run->setup) && added != 0 &&
                                      cas_network_kind(network) == CAS_KIND_CASCADE);
  if (added != 0)
    self->arrival = has_grown && self->playhead != PLAYHEAD_HELD ? 0 : 1;
}

static double step_goal(CasPlayback *self) {
  return cas_timeline_next_step(&self->run->history, self->moment, self->stride);
}

static void advance(CasPlayback *self, double seconds) {
  double end = cas_playback_get_end(self);
  double goal = self->playhead == PLAYHEAD_STEPPING ? step_goal(self) : -1;
  double duration = count_newest(shown_network(self)) > 1 ? BLOCK_ARRIVAL_SECONDS : ARRIVAL_SECONDS;
  self->arrival = MIN(self->arrival + seconds * MAX(self->speed, 1) / duration, 1);
  /* A pool's winner gets to its place before the next pool starts. */
  gboolean awaits_winner = self->algorithm->has_candidates && self->arrival < 1 &&
                           self->speed <= 1 && self->playhead == PLAYHEAD_PLAYING;
  if (self->playhead == PLAYHEAD_HELD || awaits_winner)
    return;
  double moment =
      self->playhead == PLAYHEAD_AT_END
          ? end
          : cas_timeline_advance(&self->run->history, self->moment, seconds * self->speed);
  move_to(self, goal >= 0 ? MIN(moment, goal) : moment);
  gboolean is_stuck = !self->runner || (self->playhead == PLAYHEAD_STEPPING && self->state.paused);
  if (self->moment == goal || (self->moment == end && is_stuck))
    self->playhead = PLAYHEAD_HELD;
}

/* Returns whether the worker has just ended. */
static gboolean poll_worker(CasPlayback *self) {
  CasRunnerState state = cas_runner_state(self->runner);
  if (state.version != self->state.version) {
    g_clear_pointer(&self->run, cas_run_unref);
    self->run = cas_runner_snapshot(self->runner);
  }
  if (state.resumed && !self->state.resumed && self->playhead == PLAYHEAD_PLAYING)
    self->playhead = PLAYHEAD_AT_END;
  self->state = state;
  while (cas_runner_notice(self->runner, self->notices))
    g_signal_emit_by_name(self, "notice", cas_runner_notice(self->runner, self->notices++));
  if (!state.done)
    return FALSE;
  if (cas_runner_error(self->runner))
    self->error = g_error_copy(cas_runner_error(self->runner));
  g_clear_pointer(&self->runner, cas_runner_free);
  g_object_unref(self);
  return TRUE;
}

static double cpu_seconds(clockid_t clock) {
  struct timespec time = {0};
  clock_gettime(clock, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static gboolean trains_on_cpu(CasPlayback *self) {
  if (!self->runner || !self->run || g_strcmp0(self->run->setup->device_id, "cpu") != 0)
    return FALSE;
  CasRunnerState state = cas_runner_state(self->runner);
  return !state.paused && !state.done;
}

static gboolean yields_to_training(CasPlayback *self, double seconds) {
  double own = cpu_seconds(CLOCK_THREAD_CPUTIME_ID) - self->own_cpu;
  double all = cpu_seconds(CLOCK_PROCESS_CPUTIME_ID) - self->all_cpu;
  /* None is spare if training fills them all, or if other programs leave it less than one. */
  double training = all - own;
  gboolean is_crowded =
      training > (g_get_num_processors() - 0.9) * seconds || training < 0.8 * seconds;
  if (is_crowded && own > MAX_WINDOW_SHARE * training && seconds < MAX_YIELD_SECONDS &&
      trains_on_cpu(self))
    return TRUE;
  self->own_cpu += own;
  self->all_cpu += all;
  return FALSE;
}

static gboolean on_tick(gpointer data) {
  g_autoptr(CasPlayback) self = g_object_ref(data);
  gint64 now = g_get_monotonic_time();
  if (yields_to_training(self, (double)(now - self->last_tick) / G_USEC_PER_SEC))
    return G_SOURCE_CONTINUE;
  CasRunnerState before = self->state;
  gboolean moving = self->run && (self->playhead != PLAYHEAD_HELD || self->arrival < 1);
  gboolean ended = self->runner && poll_worker(self);
  if (self->run)
    advance(self, MIN((double)(now - self->last_tick) / G_USEC_PER_SEC, MAX_TICK_SECONDS));
  self->last_tick = now;
  gboolean going = self->runner || moving || ended;
  if (!going)
    self->ticker = 0;
  if (moving || before.version != self->state.version || before.paused != self->state.paused)
    g_signal_emit_by_name(self, "changed");
  if (ended)
    g_signal_emit_by_name(self, "ended");
  return going;
}

static void set_playhead(CasPlayback *self, Playhead playhead) {
  self->playhead = playhead;
  if (self->runner)
    self->state.paused = cas_runner_state(self->runner).paused;
  if (!self->ticker) {
    self->last_tick = g_get_monotonic_time();
    /* Below redrawing, so that a slow display is never flooded. */
    self->ticker =
        g_timeout_add_full(G_PRIORITY_DEFAULT_IDLE, TICK_MILLISECONDS, on_tick, self, NULL);
  }
  g_signal_emit_by_name(self, "changed");
}

static void finalize(GObject *object) {
  CasPlayback *self = CAS_PLAYBACK(object);
  g_clear_handle_id(&self->ticker, g_source_remove);
  g_clear_pointer(&self->run, cas_run_unref);
  g_clear_error(&self->error);
  g_free(self->name);
  g_free(self->title);
  G_OBJECT_CLASS(cas_playback_parent_class)->finalize(object);
}

static void cas_playback_class_init(CasPlaybackClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  g_signal_new("changed", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
  g_signal_new("notice", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 1, G_TYPE_STRING);
  g_signal_new("ended", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
}

static void cas_playback_init(CasPlayback *self) {
  self->speed = 1;
  self->arrival = 1;
}

static CasPlayback *new_playback(const CasAlgorithm *algorithm, const char *data_name) {
  CasPlayback *self = g_object_new(cas_playback_get_type(), NULL);
  self->name = g_strdup_printf(_("%s on %s"), algorithm->short_name, data_name);
  self->algorithm = algorithm;
  self->number = 1;
  self->title = g_strdup(self->name);
  return self;
}

CasPlayback *cas_playback_new_training(const CasExperiment *experiment, gboolean stepping) {
  CasPlayback *self =
      new_playback(experiment->algorithm, experiment->series ? experiment->series->name
                                                             : experiment->problem->table->name);
  self->evolves = experiment->algorithm->evolves;
  g_autofree char *checkpoints = cas_checkpoint_folder();
  CasExperiment resumable = *experiment;
  resumable.checkpoints = checkpoints;
  cas_preferences_get("checkpoint-seconds", "d", &resumable.checkpoint_seconds);
  self->runner = cas_runner_start(&resumable, stepping);
  set_playhead(self, stepping ? PLAYHEAD_STEPPING : PLAYHEAD_PLAYING);
  return g_object_ref(self); /* poll_worker() gives this one up */
}

CasPlayback *cas_playback_new_saved(CasRun *run) {
  CasPlayback *self = new_playback(run->setup->algorithm, run->setup->data_name);
  self->run = cas_run_ref(run);
  self->evolves = cas_run_last_frame(run)->event.population != NULL;
  self->moment = cas_playback_get_end(self);
  self->saved = TRUE;
  return self;
}

const char *cas_playback_get_title(CasPlayback *self) {
  return self->title;
}

void cas_playback_number_among(CasPlayback *self, GListModel *others) {
  for (guint i = 0; i < g_list_model_get_n_items(others); i++) {
    g_autoptr(CasPlayback) other = g_list_model_get_item(others, i);
    if (other != self && g_str_equal(other->name, self->name))
      self->number = MAX(self->number, other->number + 1);
  }
  if (self->number == 1)
    return;
  g_free(self->title);
  self->title = g_strdup_printf(_("%s (%d)"), self->name, self->number);
}

const CasAlgorithm *cas_playback_get_algorithm(CasPlayback *self) {
  return self->algorithm;
}

gboolean cas_playback_evolves(CasPlayback *self) {
  return self->evolves;
}

CasRun *cas_playback_get_run(CasPlayback *self) {
  return self->run;
}

CasRun *cas_playback_get_result(CasPlayback *self) {
  return self->run && self->run->outcome != CAS_OUTCOME_RUNNING ? self->run : NULL;
}

void cas_playback_replace_result(CasPlayback *self, CasRun *run) {
  cas_run_ref(run);
  cas_run_unref(self->run);
  self->run = run;
  self->saved = FALSE;
  g_signal_emit_by_name(self, "changed");
}

char *cas_playback_describe_activity(CasPlayback *self) {
  return self->runner ? cas_runner_activity(self->runner) : NULL;
}

const GError *cas_playback_get_error(CasPlayback *self) {
  return self->error;
}

const char *cas_playback_get_checkpoint_remark(CasPlayback *self) {
  if (self->runner && cas_runner_checkpoint_error(self->runner))
    return _("no checkpoint can be written");
  return self->state.resumed ? _("resumed from a checkpoint") : NULL;
}

CasScene cas_playback_get_scene(CasPlayback *self) {
  CasScene scene = cas_scene_new(self->run);
  CasTimelinePlace place = cas_timeline_locate(&self->run->history, self->moment);
  scene.frame = place.frame;
  scene.epoch = place.epoch;
  scene.arrival = 1 - (1 - self->arrival) * (1 - self->arrival);
  return scene;
}

gboolean cas_playback_is_training(CasPlayback *self) {
  return self->runner != NULL;
}

gboolean cas_playback_is_paused(CasPlayback *self) {
  return self->runner && self->state.paused;
}

gboolean cas_playback_is_playing(CasPlayback *self) {
  return self->playhead != PLAYHEAD_HELD;
}

gboolean cas_playback_is_saved(CasPlayback *self) {
  return self->saved;
}

void cas_playback_set_saved(CasPlayback *self, gboolean saved) {
  self->saved = saved;
}

gboolean cas_playback_has_checkpoint(CasPlayback *self) {
  return self->state.resumed || self->state.checkpoints > 0;
}

double cas_playback_get_moment(CasPlayback *self) {
  return self->moment;
}

double cas_playback_get_end(CasPlayback *self) {
  return self->run ? cas_timeline_end(&self->run->history) : 0;
}

void cas_playback_toggle_pause(CasPlayback *self) {
  gboolean resuming = cas_playback_is_paused(self);
  if (self->runner)
    (resuming ? cas_runner_resume : cas_runner_pause)(self->runner);
  set_playhead(self, resuming ? PLAYHEAD_PLAYING : PLAYHEAD_HELD);
}

void cas_playback_stop(CasPlayback *self) {
  if (self->runner)
    cas_runner_stop(self->runner);
  set_playhead(self, PLAYHEAD_AT_END);
}

void cas_playback_toggle_play(CasPlayback *self) {
  if (cas_playback_is_playing(self)) {
    set_playhead(self, PLAYHEAD_HELD);
    return;
  }
  if (self->runner && self->moment == cas_playback_get_end(self))
    cas_runner_resume(self->runner);
  else if (self->moment == cas_playback_get_end(self))
    self->moment = 0;
  set_playhead(self, PLAYHEAD_PLAYING);
}

void cas_playback_seek(CasPlayback *self, double moment) {
  self->playhead = PLAYHEAD_HELD;
  if (self->run)
    move_to(self, moment);
  set_playhead(self, PLAYHEAD_HELD);
}

void cas_playback_go_to_start(CasPlayback *self) {
  cas_playback_seek(self, 0);
}

void cas_playback_go_to_end(CasPlayback *self) {
  cas_playback_seek(self, cas_playback_get_end(self));
  if (self->runner && !self->state.paused)
    set_playhead(self, PLAYHEAD_AT_END);
}

void cas_playback_step_back(CasPlayback *self) {
  if (self->run)
    cas_playback_seek(self,
                      cas_timeline_previous_step(&self->run->history, self->moment, self->stride));
}

void cas_playback_step(CasPlayback *self) {
  /* A second press does not wait for the first step to play out. */
  if (self->run && self->playhead == PLAYHEAD_STEPPING && step_goal(self) >= 0)
    move_to(self, step_goal(self));
  if (self->runner && (!self->run || step_goal(self) < 0))
    cas_runner_step(self->runner);
  set_playhead(self, PLAYHEAD_STEPPING);
}

void cas_playback_set_stride(CasPlayback *self, CasStride stride) {
  self->stride = stride;
  if (self->runner)
    cas_runner_set_stride(self->runner, stride);
}

void cas_playback_set_speed(CasPlayback *self, double speed) {
  self->speed = speed;
}
