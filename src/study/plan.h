#pragma once

/* What a study is to do: data sets x entrants x trials. Reference-counted, and never changed once
 * shared. A plan read from a folder has no problems loaded, so it can be shown but not run. */

#include "algorithms/algorithm.h"
#include "study/folds.h"
#include "study/trial.h"

#define CAS_MAX_STUDY_RUNS 100000
#define CAS_MAX_ENTRANTS 12 /* but for a sweep's */
#define CAS_MAX_COMBINATIONS 10000
#define CAS_MAX_AXES 8
#define CAS_MAX_RACERS 4

/* The key of a learning curve's axis, whose values are numbers of training rows or percentages. */
#define CAS_ROWS_KEY "rows"

/* A setting that a sweep varies. */
typedef struct {
  char *key;
  GStrv values; /* as --set takes them; ranges are written out */
  int n_values;
} CasSweepAxis;

/* An algorithm with its settings. */
typedef struct {
  char *id;    /* as --algorithms takes it: "cascor:candidates=2" */
  char *label; /* "Cascor candidates=2" */
  const CasAlgorithm *algorithm;
  char *preset;
  GStrv assignments;
  gboolean is_outside; /* its results come from another tool, and `algorithm` is a blank */
  char *source;        /* of those results: the file's name */
  GPtrArray *results;  /* and the results themselves: CasTrial, by data set and trial */

  /* In a sweep. */
  int base;                 /* its index among the plan's `bases` */
  int levels[CAS_MAX_AXES]; /* its value's index on each axis; -1 if it lacks that setting */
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
  GDateTime *started;
  char *command; /* that repeats the study; NULL for runs made by hand */
  char *paper;   /* whose tables it reproduces, or NULL */
  GPtrArray *datasets;
  GPtrArray *entrants;
  gboolean is_race; /* its runs train all at once, can be watched, and keep their whole replays */

  /* In a sweep, the entrants are each of the `bases` with each combination of values. */
  GPtrArray *axes;  /* CasSweepAxis; none in other studies */
  GPtrArray *bases; /* CasEntrant */
  gboolean halves;  /* successive halving */
} CasStudyPlan;

typedef enum {
  CAS_STUDY_COMPARISON,
  CAS_STUDY_RACE,
  CAS_STUDY_SWEEP,          /* it chooses a winner, and shows no other entrant's test figures */
  CAS_STUDY_LEARNING_CURVE, /* a sweep of the training rows alone: it chooses nothing */
} CasStudyKind;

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

/* With no results yet. Fails if the name is taken, or the plan is full. */
CasEntrant *cas_study_plan_add_outside(CasStudyPlan *plan, const char *name, const char *source,
                                       GError **error);

/* Reads all of the data, to take its checksum. It refuses a sweep that cannot run on this data. */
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

static inline const CasSweepAxis *cas_plan_axis(const CasStudyPlan *plan, int axis) {
  return plan->axes->pdata[axis];
}

static inline const CasEntrant *cas_plan_base(const CasStudyPlan *plan, int base) {
  return plan->bases->pdata[base];
}

CasStudyKind cas_plan_kind(const CasStudyPlan *plan);

gboolean cas_plan_can_race(const CasStudyPlan *plan, int n_datasets);

/* Such as "Learning curve". */
const char *cas_study_kind_label(CasStudyKind kind);

/* The names of its data sets, with commas between. */
char *cas_plan_data_names(const CasStudyPlan *plan);

/* The axis of the training rows, or -1. */
int cas_plan_rows_axis(const CasStudyPlan *plan);

/* How many rows the entrant trains on, in the first trial. */
int cas_plan_training_rows(const CasStudyPlan *plan, int dataset, int entrant);

/* The part that its results are of: the last that has rows. */
CasPart cas_study_data_shown_part(const CasStudyData *data);

static inline int cas_plan_trials(const CasStudyPlan *plan, int dataset) {
  return plan->n_seeds * cas_plan_data(plan, dataset)->n_folds;
}

/* Studies saved before 0.3 scored each fold on its own, and keep those figures. */
static inline gboolean cas_plan_pools_folds(const CasStudyPlan *plan, int dataset) {
  return cas_plan_data(plan, dataset)->split != NULL;
}

static inline gboolean cas_plan_enters(const CasStudyPlan *plan, int dataset, int entrant) {
  int only = cas_plan_data(plan, dataset)->only_entrant;
  return only < 0 || only == entrant;
}

/* The trials that an entrant has had by the end of a round: none before round 0, and without
 * halving all in that one. */
int cas_plan_trials_by(const CasStudyPlan *plan, int dataset, int round);

/* How many of them go on to the next round. */
static inline int cas_better_half(int n_entrants) {
  return n_entrants <= 2 ? n_entrants : (n_entrants + 1) / 2;
}

/* How many runs it makes; halving makes only some of the jobs. */
int cas_plan_count_runs(const CasStudyPlan *plan);

/* CasJob, all of them, in an order that fills the entrants evenly. */
GArray *cas_plan_jobs(const CasStudyPlan *plan);

/* The same for every entrant. */
guint64 cas_plan_seed(const CasStudyPlan *plan, int dataset, int trial);
CasSplit *cas_plan_split(const CasStudyPlan *plan, int dataset, int trial);

/* The same, but with only the rows that the job's entrant gets. */
CasSplit *cas_plan_job_split(const CasStudyPlan *plan, CasJob job);

/* Adds a word to a shell command, quoted if it needs to be. */
void cas_command_append(GString *command, const char *word);

/* Whether the algorithm has the setting that "KEY=VALUE" names. */
gboolean cas_assignment_applies(const char *assignment, const CasAlgorithm *algorithm);

CasSettings *cas_entrant_settings(const CasEntrant *entrant, CasTask task, GError **error);

/* The id of the entrant that has this preset and these settings; only differences are named. */
char *cas_entrant_id(const CasAlgorithm *algorithm, const char *preset, const CasSettings *settings,
                     CasTask task);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasStudyPlan, cas_study_plan_unref)
