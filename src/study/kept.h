#pragma once

/* The user's own studies, each in a folder among the user's data. */

#include "study/study.h"

typedef struct {
  char *folder;
  char *name; /* such as "Casper, Cascor" or "MLP: hidden, decay" */
  char *data; /* the names of its data sets */
  CasStudyKind kind;
  GDateTime *started;
  int n_done, n_jobs;
} CasKeptStudy;

/* CasKeptStudy, the newest first. No run is read. Folders that do not open are left out. */
GPtrArray *cas_kept_studies(void);

/* A study with no results yet, in a prepared folder. That is a new one, unless the same plan was
 * left unfinished and is no race: then it goes on there. */
CasStudy *cas_keep_study(CasStudyPlan *plan, GError **error);

/* Deletes all that is in the folder, which must be one of those. */
gboolean cas_delete_kept_study(const char *folder, GError **error);

/* The `name` above. */
char *cas_plan_name(const CasStudyPlan *plan);
