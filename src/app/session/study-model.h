#pragma once

/* A session's study: preparing, running, reading and reporting it. The calls are for the main
 * thread and return at once. It keeps itself alive until its runner's threads have ended.
 *   "changed"     the study, or the work on it, may be another
 *   "adopted"     before that, when a study has been started or opened
 *   "run-opened"  has the CasPlayback of a run that was asked for
 *   "data-read"   has the CasStudySource of a file that was asked for
 *   "data-found"  has that of one of the study's jobs, and the CasJob */

#include "app/session/messages.h"
#include "app/session/study-replay.h"
#include "app/session/study-request.h"

#include <gio/gio.h>

G_DECLARE_FINAL_TYPE(CasStudyModel, cas_study_model, CAS, STUDY_MODEL, GObject)

CasStudyModel *cas_study_model_new(CasMessages *messages);

/* NULL until there is one. It grows while it runs. */
const CasStudy *cas_study_model_get_study(CasStudyModel *self);

/* It has a race while the study is one. */
CasReplay *cas_study_model_get_replay(CasStudyModel *self);

gboolean cas_study_model_is_busy(CasStudyModel *self);

/* Busy, and with training. */
gboolean cas_study_model_is_running(CasStudyModel *self);

/* While busy: what it is doing, and how much of that is done; 0 if there is no telling. */
const char *cas_study_model_get_activity(CasStudyModel *self);
double cas_study_model_get_fraction(CasStudyModel *self);

typedef enum {
  CAS_SAVE_REPORT,
  CAS_SAVE_REPORT_FOLDER, /* as a new folder inside the path */
  CAS_SAVE_SPLITS,
  CAS_SAVE_ANIMATION,
} CasStudySaving;

/* While it is busy, these only say so. They take their request or source. `open` is the open data,
 * which may be the study's, or NULL. */
void cas_study_model_start(CasStudyModel *self, CasStudyRequest *request);
void cas_study_model_start_gedeon(CasStudyModel *self, const char *proben1_folder);
void cas_study_model_open(CasStudyModel *self, const char *folder);
void cas_study_model_resume(CasStudyModel *self, CasStudySource *open);
void cas_study_model_read_data(CasStudyModel *self, const char *path);
void cas_study_model_find_data(CasStudyModel *self, CasJob job, CasStudySource *open);
void cas_study_model_save(CasStudyModel *self, CasStudySaving what, const char *path);

/* It replaces any results that came from a file of that name. */
void cas_study_model_add_outside(CasStudyModel *self, const char *path);

/* These two need a model that is not busy. The first makes the study of the finished ones among
 * these CasPlaybacks, which are newest first. */
void cas_study_model_compare_runs(CasStudyModel *self, GListModel *playbacks);
void cas_study_model_forget(CasStudyModel *self);

void cas_study_model_open_run(CasStudyModel *self, CasJob job);

/* It stays busy until the threads have noticed. */
void cas_study_model_stop(CasStudyModel *self);

/* Stops training, and never starts a study that is still being prepared. */
void cas_study_model_close(CasStudyModel *self);
