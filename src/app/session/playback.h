#pragma once

/* A run as the window sees it: the latest copy of its record, its worker while there is one, and a
 * playhead that follows at a watchable pace. It emits "changed" whenever any of them moves,
 * "notice" with what the worker says about its device, and "ended" once, when the worker is done.
 * It keeps itself alive until then, so releasing it never waits. For the main thread only. */

#include "figures/figure.h"
#include "run/runner.h"

G_DECLARE_FINAL_TYPE(CasPlayback, cas_playback, CAS, PLAYBACK, GObject)

/* With `stepping`, it trains one hidden unit and pauses. */
CasPlayback *cas_playback_new_training(const CasExperiment *experiment, gboolean stepping);
CasPlayback *cas_playback_new_saved(CasRun *run);

/* Such as "Casper on iris". */
const char *cas_playback_get_title(CasPlayback *self);

/* Before it joins a list: adds a number to its title, if that tells it from the others. */
void cas_playback_number_among(CasPlayback *self, GListModel *others);

const CasAlgorithm *cas_playback_get_algorithm(CasPlayback *self);

/* Whether it has, or will have, a population. */
gboolean cas_playback_evolves(CasPlayback *self);

/* NULL until there is a network. */
CasRun *cas_playback_get_run(CasPlayback *self);

/* NULL unless the run has finished. */
CasRun *cas_playback_get_result(CasPlayback *self);

/* Puts the same run, with another model, in the finished one's place. It is then unsaved. */
void cas_playback_replace_result(CasPlayback *self, CasRun *run);

const GError *cas_playback_get_error(CasPlayback *self);

/* As cas_runner_activity(). */
char *cas_playback_describe_activity(CasPlayback *self);

/* That the run was resumed, or that its checkpoints fail; otherwise NULL. */
const char *cas_playback_get_checkpoint_remark(CasPlayback *self);

/* Needs a run. */
CasScene cas_playback_get_scene(CasPlayback *self);

gboolean cas_playback_is_training(CasPlayback *self);
gboolean cas_playback_is_paused(CasPlayback *self);
gboolean cas_playback_is_playing(CasPlayback *self);
gboolean cas_playback_is_saved(CasPlayback *self);
void cas_playback_set_saved(CasPlayback *self, gboolean saved);
gboolean cas_playback_has_checkpoint(CasPlayback *self);

double cas_playback_get_moment(CasPlayback *self);
double cas_playback_get_end(CasPlayback *self);

/* The worker. Pausing it also holds the playhead. */
void cas_playback_toggle_pause(CasPlayback *self);
void cas_playback_stop(CasPlayback *self);

/* The playhead. Stepping past the record makes a paused worker train for one more stride. */
void cas_playback_toggle_play(CasPlayback *self);
void cas_playback_seek(CasPlayback *self, double moment);
void cas_playback_go_to_start(CasPlayback *self);
void cas_playback_go_to_end(CasPlayback *self);
void cas_playback_step_back(CasPlayback *self);
void cas_playback_step(CasPlayback *self);
void cas_playback_set_stride(CasPlayback *self, CasStride stride);
void cas_playback_set_speed(CasPlayback *self, double speed);
