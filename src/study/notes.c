#include "study/notes.h"

#include "core/error.h"
#include "model/score-text.h"

gboolean cas_study_has_intervals(const CasStudy *study) {
  for (int d = 0; d < (int)study->plan->datasets->len; d++)
    if (cas_plan_data(study->plan, d)->split &&
        cas_study_data_shown_part(cas_plan_data(study->plan, d)) != CAS_TRAIN)
      return TRUE;
  return FALSE;
}

/* Without the hints at options, which have no place in a report. */
static char *describe_data(const CasStudyData *data) {
  if (!data->split)
    return NULL;
  g_autofree char *text = g_strjoin(" ", data->question, data->split, NULL);
  g_autoptr(GRegex) hint = g_regex_new(" \\(--[-a-z, ]+\\)", 0, 0, NULL);
  return g_regex_replace_literal(hint, text, -1, 0, "", 0, NULL);
}

static void note_tests(CasTextTable *table, const CasStudyPlan *plan) {
  gboolean is_resampled = FALSE;
  gboolean is_fixed = FALSE;
  gboolean is_in_time = FALSE;
  for (int d = 0; d < (int)plan->datasets->len; d++) {
    const CasStudyData *data = cas_plan_data(plan, d);
    gboolean is_tested = !data->split || data->n_rows[CAS_TEST] > 0;
    is_resampled |= is_tested && data->resampled;
    is_fixed |= is_tested && !data->resampled && data->split_by != CAS_SPLIT_TIME;
    is_in_time |= is_tested && data->split_by == CAS_SPLIT_TIME;
  }
  if (is_resampled || is_fixed || is_in_time)
    cas_text_table_note(table,
                        _("Verdicts are against %s at the 5%% level; p is two-sided and adjusted "
                          "by Holm's method over the whole table."),
                        cas_plan_entrant(plan, 0)->label);
  if (is_resampled)
    cas_text_table_note(
        table,
        _("Where the split varies, the test is Nadeau and Bengio's corrected resampled t-test."));
  if (is_fixed)
    cas_text_table_note(table, _("On a fixed split it is a paired t-test over seeds, which "
                                 "speaks only for those test rows."));
  if (is_in_time)
    cas_text_table_note(table, _("A split by time gives every seed the same test rows, so a "
                                 "verdict must pass paired t-tests both over the runs and over "
                                 "stretches of time."));
}

static void note_rows(CasTextTable *table, const CasStudyPlan *plan, int dataset) {
  const CasStudyData *data = cas_plan_data(plan, dataset);
  CasPart part = cas_study_data_shown_part(data);
  if (part == CAS_TRAIN && data->split)
    cas_text_table_note(table,
                        _("%s has no test rows, so nothing shows how the models do on new rows."),
                        data->name);
  if (part == CAS_VALIDATION)
    cas_text_table_note(
        table, _("%s has no test rows, and rows that chose a model make it look too good."),
        data->name);
}

static void warn(CasTextTable *table, const CasStudyPlan *plan, int dataset, int entrant,
                 const char *sentence) {
  if (sentence)
    cas_text_table_note(table, _("%s on %s: %s"), cas_plan_entrant(plan, entrant)->label,
                        cas_plan_data(plan, dataset)->name, sentence);
}

static void note_entrant(CasTextTable *table, const CasStudy *study, int dataset, int entrant) {
  const CasStudyPlan *plan = study->plan;
  const CasStudyData *data = cas_plan_data(plan, dataset);
  int typical = cas_study_typical_trial(study, dataset, entrant);
  if (typical < 0)
    return;
  const CasSetup *setup =
      cas_study_trial(study, (CasJob){dataset, entrant, typical})->result->setup;
  CasRowUse use = cas_setup_row_use(setup, cas_study_data_shown_part(data), TRUE);
  if (use == CAS_USE_FOLDS || use == CAS_USE_CHOICE_FIRST) {
    g_autofree char *rows = g_strdup_printf(_("The figures are of %s."), cas_row_use_describe(use));
    warn(table, plan, dataset, entrant, rows);
  }
  CasScore score = cas_study_score(study, dataset, entrant);
  warn(table, plan, dataset, entrant, cas_score_doubt(&score, data->task, NAN));

  const CasEncoding *encoding = NULL;
  g_autofree CasClassCount *counts = cas_study_pool(study, (CasJob){dataset, entrant, 0},
                                                    cas_plan_trials(plan, dataset), &encoding);
  if (!counts || !data->split)
    return;
  g_autoptr(GArray) classes = cas_unpredicted_classes(counts, (int)encoding->classes->len);
  g_autofree char *unpredicted = cas_describe_unpredicted(encoding, classes);
  warn(table, plan, dataset, entrant, unpredicted);
}

/* The splits are the same for all entrants, so the first that has results speaks for them. */
static void note_classes(CasTextTable *table, const CasStudy *study, int dataset,
                         CasMetric metric) {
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
    cas_text_table_note(table, _("%s: %s"), data->name, unscored);
  int n_present = 0;
  for (guint c = 0; c < encoding->classes->len; c++)
    n_present += counts[c].actual > 0;
  if (metric == CAS_METRIC_BALANCED_ACCURACY && n_present > 1)
    cas_text_table_note(table, _("On %s, always naming one class scores %.2f%%."), data->name,
                        100.0 / n_present);
}

static void note_errors(CasTextTable *table, const CasStudy *study) {
  const CasStudyPlan *plan = study->plan;
  int failures = 0;
  for (int d = 0; d < (int)plan->datasets->len; d++) {
    g_autofree char *description = describe_data(cas_plan_data(plan, d));
    if (description)
      cas_text_table_note(table, _("%s: %s"), cas_plan_data(plan, d)->name, description);
    note_rows(table, plan, d);
    note_classes(table, study, d, CAS_METRIC_ERROR);
    for (int e = 0; e < (int)plan->entrants->len; e++) {
      note_entrant(table, study, d, e);
      failures += cas_study_failures(study, d, e);
    }
  }
  if (cas_study_has_intervals(study))
    cas_text_table_note(table, _("The 95%% interval shows how few rows one seed is scored on; "
                                 "more seeds add no rows."));
  if (plan->command && plan->entrants->len > 1)
    note_tests(table, plan);
  if (failures > 0)
    cas_text_table_note(table,
                        _("Failed runs are counted, and have no part in the other figures."));
  if (study->n_done < study->n_jobs)
    cas_text_table_note(table, _("Only %d of the %d runs are in."), study->n_done, study->n_jobs);
}

void cas_study_add_notes(CasTextTable *table, const CasStudy *study, CasMetric metric) {
  if (metric == CAS_METRIC_ERROR)
    note_errors(table, study);
  if (metric != CAS_METRIC_BALANCED_ACCURACY && metric != CAS_METRIC_F1)
    return;
  if (study->plan->folds != 0)
    cas_text_table_note(table, _("The folds of a seed count as one run, with their predictions "
                                 "pooled."));
  for (int d = 0; d < (int)study->plan->datasets->len; d++)
    note_classes(table, study, d, metric);
}
