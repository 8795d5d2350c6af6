#pragma once

/* A session's study: preparing, running, reading and reporting it. The calls are for the main
 * thread and return at once. It keeps itself alive until its runner's threads have ended.
 *   "changed"     the study, or the work on it, may be another
 *   "run-opened"  has the CasPlayback of a run that was asked for */

#include "app/session/data-choices.h"
#include "app/session/messages.h"
#include "study/study.h"

#include <gio/gio.h>

G_DECLARE_FINAL_TYPE(CasStudyModel, cas_study_model, CAS, STUDY_MODEL, GObject)

CasStudyModel *cas_study_model_new(CasMessages *messages);

/* NULL until there is one. It grows while it runs. */
const CasStudy *cas_study_model_get_study(CasStudyModel *self);

gboolean cas_study_model_is_busy(CasStudyModel *self);

/* Busy, and with training. */
gboolean cas_study_model_is_running(CasStudyModel *self);

/* While busy: what it is doing, and how much of that is done. */
const char *cas_study_model_get_activity(CasStudyModel *self);
double cas_study_model_get_fraction(CasStudyModel *self);

/* These four need a model that is not busy. The first takes the plan and the choices, and adds the
 * data to the plan. */
void cas_study_model_start(CasStudyModel *self, CasStudyPlan *plan, CasDataChoices *choices,
                           CasProblem *problem);
void cas_study_model_start_gedeon(CasStudyModel *self, const char *proben1_folder);
void cas_study_model_write_report(CasStudyModel *self, const char *parent_folder);

/* Makes the study of the finished ones among these CasPlaybacks, which are newest first. */
void cas_study_model_compare_runs(CasStudyModel *self, GListModel *playbacks);

void cas_study_model_open(CasStudyModel *self, const char *folder);
void cas_study_model_open_run(CasStudyModel *self, CasJob job);

/* It goes on running until the threads have noticed. */
void cas_study_model_stop(CasStudyModel *self);

/* Stops, and never starts a study that is still being prepared. */
void cas_study_model_close(CasStudyModel *self);
