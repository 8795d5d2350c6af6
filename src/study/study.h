#pragma once

#include "study/plan.h"
#include "study/statistics.h"
#include "study/trial.h"

/* A plan and as many of its results as there are. Reference-counted; only its owner changes it,
 * and gives copies to others. */
typedef struct {
  CasStudyPlan *plan;
  char *folder;      /* where its runs are, or NULL */
  GPtrArray *trials; /* CasTrial or NULL, by data set, entrant and trial */
  int n_done;
  int n_jobs;
  GArray *winners; /* CasJob, of trial 0: what a sweep has chosen; NULL until it has */
} CasStudy;

CasStudy *cas_study_new(CasStudyPlan *plan, const char *folder);
CasStudy *cas_study_copy(const CasStudy *study);
CasStudy *cas_study_ref(CasStudy *study);
void cas_study_unref(CasStudy *study);

/* Groups finished runs by their data and by their algorithm and settings. `jobs` gets each run's
 * place. Their splits may differ, so they are not tested against each other. */
CasStudy *cas_study_of_runs(const CasRun *const *runs, int n_runs, CasJob *jobs, GError **error);

/* NULL while it has not been run. */
const CasTrial *cas_study_trial(const CasStudy *study, CasJob job);
void cas_study_set_trial(CasStudy *study, CasJob job, CasTrial *trial);

gboolean cas_study_is_chosen(const CasStudy *study, int dataset, int entrant);

/* FALSE in a sweep for all but its winners. The functions below then give no figure of test rows.
 */
gboolean cas_study_shows_test(const CasStudy *study, int dataset, int entrant);

/* One value a trial, NaN where there is none; for g_free(). Balanced accuracy and F1 have one a
 * seed, from the pooled predictions of its folds, at the place of its first. */
double *cas_study_values(const CasStudy *study, int dataset, int entrant, CasMetric metric);
CasSummary cas_study_summary(const CasStudy *study, int dataset, int entrant, CasMetric metric);
int cas_study_failures(const CasStudy *study, int dataset, int entrant);

/* Means over the entrant's runs. The effective rows are those of one seed, over all its folds: more
 * seeds test the same rows again. */
CasScore cas_study_score(const CasStudy *study, int dataset, int entrant);

/* The sum of the class counts of `count` trials, for g_free(); NULL if none of them has any.
 * `encoding` gets one of theirs. */
CasClassCount *cas_study_pool(const CasStudy *study, CasJob first, int count,
                              const CasEncoding **encoding);

/* The trial of median size, and of median error among those; -1 if none has a `result`. Of many
 * trials, it is the nearest to that among the first, which keep their rows. */
int cas_study_typical_trial(const CasStudy *study, int dataset, int entrant);

/* What the loss curves of all entrants on the data set are drawn in: their own measure if they
 * share one, and otherwise the error. */
CasLossMeasure cas_study_loss_measure(const CasStudy *study, int dataset);
double cas_curve_loss(const CasCurvePoint *point, CasPart part, CasLossMeasure measure);

/* Such as "Cross-entropy". */
const char *cas_loss_measure_title(CasLossMeasure measure);

#define CAS_SIGNIFICANCE 0.05

typedef struct {
  double p;      /* adjusted over all of the study's comparisons; NaN where there is no test */
  int direction; /* -1 better, 1 worse, 0 no significant difference */
} CasVerdict;

/* Each entrant's test error against the first entrant's: datasets x entrants of them, for g_free().
 */
CasVerdict *cas_study_verdicts(const CasStudy *study);

/* Such as "Test error (%)". */
const char *cas_metric_title(const CasStudyData *data, CasMetric metric);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasStudy, cas_study_unref)
