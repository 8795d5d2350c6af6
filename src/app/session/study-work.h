#pragma once

/* A study's reading and writing, as work for cas_background_run(). */

#include "app/session/data-choices.h"
#include "study/study.h"

typedef struct {
  const char *failure_heading;
  char *path;
  CasDataChoices *choices;
  CasProblem *problem;
  CasStudyPlan *plan; /* set where the study is to be run */
  CasStudy *study;
  CasJob job;
  CasRun *run;
  char *report; /* the folder that was written */
} CasStudyWork;

void cas_study_work_free(gpointer data);

/* Adds `problem`, split anew if `choices` are for a preset, to `plan`, and gives `study` a folder
 * among the user's data. The folder is named after the plan, so the same comparison resumes. */
gboolean cas_study_work_plan(gpointer data, GError **error);

/* The same, for Gedeon's tables on the Proben1 folder `path`. */
gboolean cas_study_work_gedeon(gpointer data, GError **error);

/* These read `study`, or the `run` of `job`, from the folder `path`. */
gboolean cas_study_work_open(gpointer data, GError **error);
gboolean cas_study_work_read_run(gpointer data, GError **error);

/* Writes the report of `study` into a new folder inside `path`. */
gboolean cas_study_work_report(gpointer data, GError **error);
