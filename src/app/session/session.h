#pragma once

/* Everything that one window works on. Pages show a session and change it; they know neither each
 * other nor the window. It is for the main thread, and no call waits for a worker, a device or a
 * file.
 *
 * Properties:
 *   "page"         the name of the page in view, or NULL until something has been opened
 *   "shown-run"    a CasPlayback among the runs, or NULL
 *   "training"     the CasPlayback whose worker runs, or NULL; read-only
 *   "interrupted"  training now would go on from a crashed session's checkpoint; read-only
 * Signals:
 *   "changed"      a property or a part may have changed, and with it what can be done
 *   "file-used"    has the path of a file or folder that was opened or saved */

#include "app/session/data-model.h"
#include "app/session/method.h"
#include "app/session/playback.h"
#include "app/session/spares.h"
#include "app/session/study-model.h"

G_DECLARE_FINAL_TYPE(CasSession, cas_session, CAS, SESSION, GObject)

/* Its parts, which live as long as it does. */
CasDataModel *cas_session_get_data(CasSession *self);
CasMethod *cas_session_get_method(CasSession *self);
CasStudyModel *cas_session_get_study(CasSession *self);
CasMessages *cas_session_get_messages(CasSession *self);

/* CasPlayback, newest first. */
GListModel *cas_session_get_runs(CasSession *self);

const char *cas_session_get_page(CasSession *self);
void cas_session_set_page(CasSession *self, const char *name);
CasPlayback *cas_session_get_shown_run(CasSession *self);
void cas_session_set_shown_run(CasSession *self, CasPlayback *playback);
CasPlayback *cas_session_get_training(CasSession *self);
gboolean cas_session_is_interrupted(CasSession *self);

/* Opens a data file or folder, a saved run, a study or "sample:NAME". */
void cas_session_open(CasSession *self, const char *source);
gboolean cas_session_is_opening(CasSession *self);

/* Trains the method on the data. With `stepping`, it trains one hidden unit and pauses. */
gboolean cas_session_can_train(CasSession *self);
void cas_session_train(CasSession *self, gboolean stepping);

/* Takes the choices, opens their source and trains on it at once. Unless the user has chosen a
 * method, it is one that shows a single network growing. */
void cas_session_train_on_drawing(CasSession *self, CasDataChoices *choices);

/* These need a finished run. */
void cas_session_save_run(CasSession *self, CasPlayback *playback, const char *path);
void cas_session_remove_run(CasSession *self, CasPlayback *playback);

/* Puts the same run, with another model, in place of a finished one. */
void cas_session_change_model(CasSession *self, CasPlayback *playback, CasRun *run);

/* Makes that point of the run's frontier its model, if it has such a point. */
void cas_session_choose_size(CasSession *self, CasPlayback *playback, int point);

/* Takes back a crashed session's work. This one must not have opened anything yet. */
void cas_session_restore(CasSession *self, const CasLeftover *leftover);

/* Stops all work, after which the session says nothing more. The program stays a little longer if
 * a worker has not yet let go of its device. */
void cas_session_close(CasSession *self);

/* Closes it, and deletes the spare copies of its unsaved work. */
void cas_session_discard(CasSession *self);
