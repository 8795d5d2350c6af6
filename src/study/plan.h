#pragma once

/* What a study is to do: data sets x entrants x trials. Reference-counted, and never changed once
 * shared. A plan read from a folder has no problems loaded, so it can be shown but not run. */

#include "algorithms/algorithm.h"
#include "study/folds.h"

#define CAS_MAX_STUDY_RUNS 100000
#define CAS_MAX_ENTRANTS 12

/* An algorithm with its settings. */
typedef struct {
  char *id;    /* as --algorithms takes it: "cascor:candidates=2" */
  char *label; /* "Cascor candidates=2" */
  const CasAlgorithm *algorithm;
  char *preset;
  GStrv assignments;
} CasEntrant;

typedef struct {
  char *name;
  char *source;
  char *sha256;  /* of the file; NULL for a sample or a folder */
  char *content; /* a checksum of the values that are learnt from, and of their split */
  CasTask task;
  /* Of the trials, and as sentences. Studies saved before 0.3 have CAS_SPLIT_GUESS and NULL. */
  CasSplitBy split_by;
  char *question, *split;
  int n_rows[CAS_N_PARTS]; /* in the first trial */
  int n_folds;             /* splits a seed */
  gboolean is_grouped;
  gboolean resampled; /* the trials have different, overlapping training rows */
  int only_entrant;   /* or -1 for all */
  GArray *baseline;   /* double: each trial's error when the inputs are ignored */
  CasProblem *problem;
} CasStudyData;

typedef struct {
  int n_seeds;
  guint64 first_seed;
  int folds; /* as cas_count_folds() takes it */
  char *device;
  char *version;
  char *command; /* that repeats the study; NULL for runs made by hand */
  char *paper;   /* whose tables it reproduces, or NULL */
  GPtrArray *datasets;
  GPtrArray *entrants;
} CasStudyPlan;

/* One run of a study. */
typedef struct {
  int dataset, entrant, trial;
} CasJob;

CasStudyPlan *cas_study_plan_new(int n_seeds, guint64 first_seed, int folds, const char *device);
CasStudyPlan *cas_study_plan_ref(CasStudyPlan *plan);
void cas_study_plan_unref(CasStudyPlan *plan);

/* `id` is ALGORITHM[:KEY=VALUE...], where a key may be "preset". The preset and the assignments
 * given beside it apply where the algorithm has them, and under the id's own. */
gboolean cas_study_plan_add_entrant(CasStudyPlan *plan, const char *id, const char *preset,
                                    const char *const *assignments, GError **error);

/* Reads all of the data, to take its checksum. */
CasStudyData *cas_study_plan_add_data(CasStudyPlan *plan, const char *source, CasProblem *problem,
                                      GError **error);

/* An empty record, for the caller to fill in. */
CasStudyData *cas_study_plan_add_blank_data(CasStudyPlan *plan, const char *name);

static inline const CasStudyData *cas_plan_data(const CasStudyPlan *plan, int dataset) {
  return plan->datasets->pdata[dataset];
}

static inline const CasEntrant *cas_plan_entrant(const CasStudyPlan *plan, int entrant) {
  return plan->entrants->pdata[entrant];
}

/* The part that its results are of: the last that has rows. */
CasPart cas_study_data_shown_part(const CasStudyData *data);

static inline int cas_plan_trials(const CasStudyPlan *plan, int dataset) {
  return plan->n_seeds * cas_plan_data(plan, dataset)->n_folds;
}

static inline gboolean cas_plan_enters(const CasStudyPlan *plan, int dataset, int entrant) {
  int only = cas_plan_data(plan, dataset)->only_entrant;
  return only < 0 || only == entrant;
}

/* CasJob, all of them, in an order that fills the entrants evenly. */
GArray *cas_plan_jobs(const CasStudyPlan *plan);

/* The same for every entrant. */
guint64 cas_plan_seed(const CasStudyPlan *plan, int dataset, int trial);
CasSplit *cas_plan_split(const CasStudyPlan *plan, int dataset, int trial);

/* Adds a word to a shell command, quoted if it needs to be. */
void cas_command_append(GString *command, const char *word);

/* Whether the algorithm has the setting that "KEY=VALUE" names. */
gboolean cas_assignment_applies(const char *assignment, const CasAlgorithm *algorithm);

CasSettings *cas_entrant_settings(const CasEntrant *entrant, CasTask task, GError **error);

/* The id of the entrant that has this preset and these settings; only differences are named. */
char *cas_entrant_id(const CasAlgorithm *algorithm, const char *preset, const CasSettings *settings,
                     CasTask task);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasStudyPlan, cas_study_plan_unref)
