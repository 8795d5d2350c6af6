#include "study/notes.h"

#include "core/error.h"
#include "model/score-text.h"
#include "study/wording.h"

gboolean cas_study_has_intervals(const CasStudy *study) {
  for (int d = 0; d < (int)study->plan->datasets->len; d++)
    if (cas_plan_data(study->plan, d)->split &&
        cas_study_data_shown_part(cas_plan_data(study->plan, d)) != CAS_TRAIN)
      return TRUE;
  return FALSE;
}

int cas_plan_most_rows(const CasStudyPlan *plan, int dataset) {
  int most = 0;
  for (int e = 0; e < (int)plan->entrants->len; e++)
    most = MAX(most, cas_plan_training_rows(plan, dataset, e));
  return most;
}

char *cas_study_describe_data(const CasStudyData *data) {
  if (!data->split)
    return NULL;
  g_autofree char *text = g_strjoin(" ", data->question, data->split, NULL);
  return cas_drop_hints(text);
}

static gboolean any_differs_by_constant(const CasStudy *study, int dataset) {
  g_autofree double *first = cas_study_values(study, dataset, 0, CAS_METRIC_ERROR);
  for (int e = 1; e < (int)study->plan->entrants->len; e++) {
    g_autofree double *other = cas_study_values(study, dataset, e, CAS_METRIC_ERROR);
    if (cas_differ_by_constant(other, first, cas_plan_trials(study->plan, dataset)))
      return TRUE;
  }
  return FALSE;
}

void cas_study_note_tests(GPtrArray *notes, const CasStudy *study) {
  const CasStudyPlan *plan = study->plan;
  if (!plan->command || plan->entrants->len < 2 || plan->axes->len > 0)
    return;
  gboolean is_resampled = FALSE;
  gboolean is_fixed = FALSE;
  gboolean is_in_time = FALSE;
  gboolean is_by_signs = FALSE;
  for (int d = 0; d < (int)plan->datasets->len; d++) {
    const CasStudyData *data = cas_plan_data(plan, d);
    gboolean is_tested =
        (!data->split || data->n_rows[CAS_TEST] > 0) && cas_plan_trials(plan, d) > 1;
    is_by_signs |= is_tested && any_differs_by_constant(study, d);
    is_resampled |= is_tested && data->resampled;
    is_fixed |= is_tested && !data->resampled && data->split_by != CAS_SPLIT_TIME;
    is_in_time |= is_tested && data->split_by == CAS_SPLIT_TIME;
  }
  if (is_resampled || is_fixed || is_in_time)
    cas_say(notes,
            _("Verdicts are against %s at the 5%% level; p is two-sided and adjusted "
              "by Holm's method over the whole table."),
            cas_plan_entrant(plan, 0)->label);
  if (is_resampled)
    cas_say(
        notes,
        _("Where the split varies, the test is Nadeau and Bengio's corrected resampled t-test."));
  if (is_fixed)
    cas_say(notes, _("On a fixed split it is a paired t-test over seeds, which "
                     "speaks only for those test rows."));
  if (is_in_time)
    cas_say(notes, _("A split by time gives every seed the same test rows, so a "
                     "verdict must pass paired t-tests both over the runs and over "
                     "stretches of time."));
  if (is_by_signs)
    cas_say(notes, _("Where a difference is the same in every run, the sign test stands in."));
}

static void note_rows(GPtrArray *notes, const CasStudyPlan *plan, int dataset) {
  const CasStudyData *data = cas_plan_data(plan, dataset);
  CasPart part = cas_study_data_shown_part(data);
  if (part == CAS_TRAIN && data->split)
    cas_say(notes, _("%s has no test rows, so nothing shows how the models do on new rows."),
            data->name);
  if (part == CAS_VALIDATION)
    cas_say(notes, _("%s has no test rows, and rows that chose a model make it look too good."),
            data->name);
}

static void warn(GPtrArray *notes, const CasStudyPlan *plan, int dataset, int entrant,
                 const char *sentence) {
  if (sentence)
    cas_say(notes, _("%s on %s: %s"), cas_plan_entrant(plan, entrant)->label,
            cas_plan_data(plan, dataset)->name, sentence);
}

static void note_entrant(GPtrArray *notes, const CasStudy *study, int dataset, int entrant) {
  const CasStudyPlan *plan = study->plan;
  const CasStudyData *data = cas_plan_data(plan, dataset);
  if (cas_study_summary(study, dataset, entrant, CAS_METRIC_ERROR).count == 0)
    return;
  int typical = cas_study_typical_trial(study, dataset, entrant);
  const CasTrial *trial =
      typical < 0 ? NULL : cas_study_trial(study, (CasJob){dataset, entrant, typical});
  CasRowUse use =
      trial ? cas_setup_row_use(trial->result->setup, cas_study_data_shown_part(data), TRUE)
            : CAS_USE_TEST;
  if (use == CAS_USE_FOLDS || use == CAS_USE_CHOICE_FIRST) {
    g_autofree char *rows = g_strdup_printf(_("The figures are of %s."), cas_row_use_describe(use));
    warn(notes, plan, dataset, entrant, rows);
  }
  CasScore score = cas_study_score(study, dataset, entrant);
  warn(notes, plan, dataset, entrant, cas_score_doubt(&score, data->task, NAN));

  const CasEncoding *encoding = NULL;
  g_autofree CasClassCount *counts = cas_study_pool(study, (CasJob){dataset, entrant, 0},
                                                    cas_plan_trials(plan, dataset), &encoding);
  if (!counts || !data->split)
    return;
  g_autoptr(GArray) classes = cas_unpredicted_classes(counts, (int)encoding->classes->len);
  g_autofree char *unpredicted = cas_describe_unpredicted(encoding, classes);
  warn(notes, plan, dataset, entrant, unpredicted);
}

/* The splits are the same for all entrants, so the first that has results speaks for them. */
static void note_classes(GPtrArray *notes, const CasStudy *study, int dataset, CasMetric metric) {
  const CasStudyData *data = cas_plan_data(study->plan, dataset);
  const CasEncoding *encoding = NULL;
  g_autofree CasClassCount *counts = NULL;
  for (int e = 0; data->split && !counts && e < (int)study->plan->entrants->len; e++)
    counts = cas_study_pool(study, (CasJob){dataset, e, 0}, cas_plan_trials(study->plan, dataset),
                            &encoding);
  if (!counts)
    return;
  g_autofree char *unscored = cas_describe_unscored(encoding, counts);
  if (unscored)
    cas_say(notes, _("%s: %s"), data->name, unscored);
  int n_present = 0;
  for (guint c = 0; c < encoding->classes->len; c++)
    n_present += counts[c].actual > 0;
  if (metric == CAS_METRIC_BALANCED_ACCURACY && n_present > 1)
    cas_say(notes, _("On %s, always naming one class scores %.2f%%."), data->name,
            100.0 / n_present);
}

void cas_study_note_caveats(GPtrArray *notes, const CasStudy *study) {
  const CasStudyPlan *plan = study->plan;
  int failures = 0;
  for (int d = 0; d < (int)plan->datasets->len; d++) {
    int most_rows = cas_plan_most_rows(plan, d);
    note_rows(notes, plan, d);
    note_classes(notes, study, d, CAS_METRIC_ERROR);
    for (int e = 0; e < (int)plan->entrants->len; e++) {
      /* A learning curve starts with too few rows on purpose. */
      if (cas_plan_training_rows(plan, d, e) == most_rows)
        note_entrant(notes, study, d, e);
      failures += cas_study_failures(study, d, e);
    }
  }
  for (int e = 0; e < (int)plan->entrants->len; e++)
    if (cas_plan_entrant(plan, e)->is_outside)
      cas_say(notes,
              _("%s is from another tool. It is scored on the same splits, but nothing here shows "
                "how it was trained."),
              cas_plan_entrant(plan, e)->label);
  if (cas_study_has_intervals(study))
    cas_say(notes, _("The 95%% interval shows how few rows one seed is scored on; "
                     "more seeds add no rows."));
  if (failures > 0)
    cas_say(notes, _("Failed runs are counted, and have no part in the other figures."));
  if (study->n_done < study->n_jobs)
    cas_say(notes, _("Only %d of the %d runs are in."), study->n_done, study->n_jobs);
}

void cas_study_add_notes(CasTextTable *table, const CasStudy *study, CasMetric metric) {
  const CasStudyPlan *plan = study->plan;
  if (metric == CAS_METRIC_ERROR) {
    for (int d = 0; d < (int)plan->datasets->len; d++) {
      g_autofree char *description = cas_study_describe_data(cas_plan_data(plan, d));
      if (description)
        cas_say(table->notes, _("%s: %s"), cas_plan_data(plan, d)->name, description);
    }
    cas_study_note_caveats(table->notes, study);
    cas_study_note_tests(table->notes, study);
  }
  if (metric != CAS_METRIC_BALANCED_ACCURACY && metric != CAS_METRIC_F1)
    return;
  if (plan->folds != 0 && cas_plan_pools_folds(plan, 0))
    cas_say(table->notes,
            _("The folds of a seed count as one run, with their predictions pooled."));
  for (int d = 0; d < (int)plan->datasets->len; d++)
    note_classes(table->notes, study, d, metric);
}
