#pragma once

/* The probability past which a model of two classes gives the one that is looked for. */

#include "run/run.h"

/* Untranslated names, in the order of CasThresholdGoal and NULL-terminated. */
extern const char *const cas_threshold_goal_ids[];

/* Fills in the goal and what is wanted, from "f1", "balanced", "recall=90", "precision=80", a
 * probability such as "0.3", or "none". */
gboolean cas_threshold_parse(const char *text, CasThreshold *threshold, GError **error);

/* Whether a threshold could be had on data with these classes (names) and validation rows. With a
 * `positive` name, which may be NULL, it also fills that class in. */
gboolean cas_threshold_check(CasThreshold *threshold, const GPtrArray *classes,
                             const char *positive, int n_validation_rows, GError **error);

/* Of two classes, the one that is looked for: the threshold's, or else the rarer in training. */
int cas_run_positive_class(const CasRun *run);

/* The same finished run with its model, its scores and its last confusion matrix following the
 * threshold. That is chosen on validation rows, unless it is typed. It needs no data. */
CasRun *cas_run_with_threshold(const CasRun *run, CasThreshold wish, GError **error);

/* In the terms of the class that is looked for. */
double cas_threshold_probability(const CasThreshold *threshold);

/* In percent, for one class against the other; NaN where no rows bear on one. */
typedef struct {
  double recall, precision, f1, balanced_accuracy;
} CasRates;

/* What the run's threshold, or none, does for a class on a part's rows. The validation rows' come
 * from a network that did not learn from them. */
CasRates cas_run_rates(const CasRun *run, CasPart part, int positive);

/* Such as "Predicts “yes” where its probability is above 0.31, chosen on validation rows for the
 * best F1." NULL without a threshold. */
char *cas_run_describe_threshold(const CasRun *run);

/* Such as "Validation rows: recall 91.0%, precision 40.2%, F1 55.8%." NULL without such rows. */
char *cas_run_describe_rates(const CasRun *run, CasPart part, int positive);
