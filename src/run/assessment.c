#include "run/assessment.h"

#include "core/error.h"
#include "model/score-text.h"
#include "run/choice.h"
#include "run/threshold.h"

const char *cas_describe_cases(const CasSetup *setup, CasRowUse use) {
  static const struct {
    const char *sequences, *pictures;
  } phrases[] = {
      [CAS_USE_TRAINING] = {N_("training sequences"), N_("training pictures")},
      [CAS_USE_CHOICE] = {N_("validation sequences that chose the model"),
                          N_("validation pictures that chose the model")},
      [CAS_USE_FOLDS] = {NULL, N_("cross-validated pictures that chose the model")},
      [CAS_USE_CHOICE_FIRST] = {N_("validation sequences that chose and trained the model"),
                                N_("validation pictures that chose and trained the model")},
      [CAS_USE_TEST] = {N_("test sequences"), N_("test pictures")}};
  const char *phrase = setup->encoding->sequences == CAS_SEQUENCES_WHOLE ? phrases[use].sequences
                       : setup->encoding->pictures                       ? phrases[use].pictures
                                                                         : NULL;
  return phrase ? _(phrase) : cas_row_use_describe(use);
}

static char *describe_error(const CasRun *run, CasPart part) {
  CasTask task = run->setup->encoding->task;
  g_autofree char *error = cas_format_error(task, run->scores[part].error);
  CasRowUse use = cas_run_row_use(run, cas_run_last_frame(run), part);
  return g_strdup_printf(task == CAS_TASK_CLASSIFICATION ? _("%s error on %d %s")
                                                         : _("RMSE %s on %d %s"),
                         error, run->setup->n_rows[part], cas_describe_cases(run->setup, use));
}

static void add_warning(GPtrArray *warnings, char *sentence) {
  if (sentence)
    g_ptr_array_add(warnings, sentence);
}

static void warn_of_classes(const CasRun *run, GPtrArray *warnings) {
  const CasEncoding *encoding = run->setup->encoding;
  const GArray *confusion = cas_run_last_frame(run)->confusion;
  add_warning(warnings, cas_describe_unpredicted(encoding, run->unpredicted));
  if (!confusion)
    return;
  g_autofree CasClassCount *counts = g_new0(CasClassCount, encoding->classes->len + 1);
  cas_count_classes(counts, confusion);
  add_warning(warnings, cas_describe_unscored(encoding, counts));
}

CasAssessment cas_run_assess(const CasRun *run) {
  const CasSetup *setup = run->setup;
  CasPart part = cas_setup_shown_part(setup);
  const CasScore *score = &run->scores[part];
  GPtrArray *warnings = g_ptr_array_new_with_free_func(g_free);
  CasTask task = setup->encoding->task;
  double r2 = task == CAS_TASK_REGRESSION
                  ? cas_setup_score(setup, &cas_run_last_frame(run)->event.measures, part)
                  : NAN;
  gboolean has_threshold = run->certainty.threshold.goal != CAS_GOAL_LIKELIEST;
  add_warning(warnings, g_strdup(has_threshold ? cas_threshold_doubt(score)
                                               : cas_score_doubt(score, task, r2)));
  warn_of_classes(run, warnings);
  if (part != CAS_TEST)
    add_warning(
        warnings,
        g_strdup(
            part == CAS_TRAIN
                ? _("There are no test rows, so nothing shows how it does on new rows.")
                : _("There are no test rows, and rows that chose a model make it look too good.")));
  return (CasAssessment){part,
                         *score,
                         describe_error(run, part),
                         cas_score_describe(score, setup->encoding, setup->baseline),
                         cas_run_describe_choice(run),
                         cas_run_describe_threshold(run),
                         warnings};
}

void cas_assessment_clear(CasAssessment *assessment) {
  g_clear_pointer(&assessment->headline, g_free);
  g_clear_pointer(&assessment->context, g_free);
  g_clear_pointer(&assessment->choice, g_free);
  g_clear_pointer(&assessment->threshold, g_free);
  g_clear_pointer(&assessment->warnings, g_ptr_array_unref);
}

char *cas_run_describe_intervals(const CasRun *run) {
  if (!run->certainty.intervals)
    return NULL;
  int n_rows = run->certainty.intervals->n_rows;
  if (run->setup->encoding->sequences == CAS_SEQUENCES_WHOLE)
    return g_strdup_printf(
        g_dngettext(GETTEXT_PACKAGE, "Intervals are calibrated on %d validation sequence.",
                    "Intervals are calibrated on %d validation sequences.", n_rows),
        n_rows);
  return g_strdup_printf(
      cas_setup_cross_validates(run->setup)
          ? g_dngettext(GETTEXT_PACKAGE, "Intervals are calibrated on %d cross-validated row.",
                        "Intervals are calibrated on %d cross-validated rows.", n_rows)
          : g_dngettext(GETTEXT_PACKAGE, "Intervals are calibrated on %d validation row.",
                        "Intervals are calibrated on %d validation rows.", n_rows),
      n_rows);
}

void cas_run_add_scores(const CasRun *run, gboolean in_detail, CasTextTable *table) {
  const CasSetup *setup = run->setup;
  const CasFrame *kept = cas_run_last_frame(run);
  CasTask task = setup->encoding->task;
  for (int part = 0; part < CAS_N_PARTS; part++) {
    const CasScore *score = &run->scores[part];
    if (setup->n_rows[part] == 0)
      continue;
    cas_text_table_add(table, cas_row_use_label(cas_run_row_use(run, kept, part)));
    cas_text_table_add_number(table, setup->n_rows[part], 0);
    if (in_detail)
      cas_text_table_add_number(table, kept->event.measures.parts[part].loss, -4);
    cas_text_table_add_number(table, score->error, cas_error_decimals(task, score->error));
    cas_text_table_add_number(table, score->baseline, cas_error_decimals(task, score->baseline));
    if (task == CAS_TASK_CLASSIFICATION)
      cas_text_table_add_number(table, score->balanced_accuracy, 2);
    else
      cas_text_table_add_number(table, cas_setup_score(setup, &kept->event.measures, part),
                                in_detail ? 4 : 3);
  }
}
