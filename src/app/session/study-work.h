#pragma once

/* A study's reading and writing, as work for cas_background_run(). */

#include "app/session/study-request.h"
#include "figures/race/race.h"

typedef struct {
  gconstpointer task; /* for its owner */
  char *path;
  CasStudyRequest *request;
  CasStudySource *source;
  CasStudy *study;
  CasRace *race;
  CasJob job;
  CasRun *run;
  gboolean is_to_run; /* the study has its data */
  GCancellable *cancellable;
  int progress; /* in thousandths, where the work can tell */
} CasStudyWork;

void cas_study_work_free(gpointer data);

/* These give `study` a folder among the kept ones: for `request`, and for Gedeon's tables on the
 * Proben1 folder `path`. */
gboolean cas_study_work_plan(gpointer data, GError **error);
gboolean cas_study_work_gedeon(gpointer data, GError **error);

/* These read from the folder `path`: `study`, with its `race` if it is one; the same with its data,
 * of which `source` may be one; and the `run` of `job`. */
gboolean cas_study_work_open(gpointer data, GError **error);
gboolean cas_study_work_resume(gpointer data, GError **error);
gboolean cas_study_work_read_run(gpointer data, GError **error);

/* These make `source` the data in the file `path`, and that of the `study`'s `job`. */
gboolean cas_study_work_read_data(gpointer data, GError **error);
gboolean cas_study_work_find_data(gpointer data, GError **error);

/* Adds another tool's results in the file `path` to `study`, under the file's name. */
gboolean cas_study_work_add_outside(gpointer data, GError **error);

/* These write to `path`. The second makes a new folder inside it, and leaves `path` at that. */
gboolean cas_study_work_report(gpointer data, GError **error);
gboolean cas_study_work_report_folder(gpointer data, GError **error);
gboolean cas_study_work_splits(gpointer data, GError **error);
gboolean cas_study_work_animation(gpointer data, GError **error);

/* For a file's name, such as "iris-report". */
char *cas_study_file_stem(const CasStudyPlan *plan, const char *what);
