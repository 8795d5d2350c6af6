#include "study/tables.h"

#include "core/error.h"
#include "model/score-text.h"
#include "study/notes.h"

int cas_metric_decimals(const CasStudyData *data, CasMetric metric, double value) {
  if (metric == CAS_METRIC_ERROR)
    return cas_error_decimals(data->task, value);
  return metric == CAS_METRIC_SECONDS ? 3 : metric < CAS_METRIC_SECONDS ? 1 : 2;
}

static void add_value(CasTextTable *table, const CasStudyData *data, CasMetric metric, double value,
                      gboolean of_one_run) {
  gboolean is_count = metric == CAS_METRIC_UNITS || metric == CAS_METRIC_CONNECTIONS;
  cas_text_table_add_number(table, value,
                            is_count && of_one_run ? 0 : cas_metric_decimals(data, metric, value));
}

static void add_summary(CasTextTable *table, const CasStudyData *data, CasMetric metric,
                        CasSummary summary) {
  cas_text_table_add_number(table, summary.count, 0);
  const double figures[] = {summary.mean, summary.count > 1 ? summary.sd : NAN, summary.min,
                            summary.max};
  for (int i = 0; i < 4; i++)
    add_value(table, data, metric, figures[i], i >= 2);
}

/* `entrant` is -1 for the baseline. */
static void begin_row(CasTextTable *table, const CasStudyPlan *plan, int dataset, int entrant) {
  const CasStudyData *data = cas_plan_data(plan, dataset);
  const CasEntrant *who = entrant < 0 ? NULL : cas_plan_entrant(plan, entrant);
  if (who && cas_plan_kind(plan) == CAS_STUDY_LEARNING_CURVE)
    who = cas_plan_base(plan, who->base);
  cas_text_table_add(table, data->name);
  cas_text_table_add(table, who ? who->label : cas_baseline_label(data));
  if (cas_plan_rows_axis(plan) >= 0)
    cas_text_table_add_number(
        table, who ? (double)cas_plan_training_rows(plan, dataset, entrant) : NAN, 0);
}

const char *cas_baseline_label(const CasStudyData *data) {
  return data->task == CAS_TASK_REGRESSION ? _("Training mean") : _("Commonest class");
}

static void add_verdict(CasTextTable *table, CasVerdict verdict) {
  const char *const marks[] = {_("better"), _("not significant"), _("worse")};
  cas_text_table_add(table, isnan(verdict.p) ? "" : marks[verdict.direction + 1]);
  cas_text_table_add_number(table, verdict.p, -2);
}

/* Data sets of different kinds need both titles. */
static char *title_of(const CasStudyPlan *plan, CasMetric metric) {
  GString *title = g_string_new(NULL);
  for (int d = 0; d < (int)plan->datasets->len; d++) {
    const char *own = cas_metric_title(cas_plan_data(plan, d), metric);
    if (!strstr(title->str, own))
      g_string_append_printf(title, "%s%s", title->len > 0 ? " / " : "", own);
  }
  return g_string_free(title, FALSE);
}

static void add_interval(CasTextTable *table, const CasStudy *study, int dataset, int entrant) {
  const CasStudyData *data = cas_plan_data(study->plan, dataset);
  CasScore score = cas_study_score(study, dataset, entrant);
  CasInterval interval = cas_error_interval(data->task, score.error, score.effective_rows);
  add_value(table, data, CAS_METRIC_ERROR, interval.low, FALSE);
  add_value(table, data, CAS_METRIC_ERROR, interval.high, FALSE);
}

static gboolean has_row(const CasStudy *study, int dataset, int entrant, CasMetric metric) {
  const CasStudyPlan *plan = study->plan;
  if (!cas_study_shows_test(study, dataset, entrant))
    return FALSE;
  return cas_study_summary(study, dataset, entrant, metric).count > 0 ||
         cas_study_failures(study, dataset, entrant) > 0 ||
         (metric == CAS_METRIC_ERROR && plan->command && cas_plan_enters(plan, dataset, entrant));
}

CasTextTable *cas_study_table(const CasStudy *study, CasMetric metric) {
  const CasStudyPlan *plan = study->plan;
  gboolean is_error = metric == CAS_METRIC_ERROR;
  gboolean has_verdicts = is_error && plan->axes->len == 0;
  gboolean has_intervals = is_error && cas_study_has_intervals(study);
  const struct {
    const char *header;
    gboolean is_shown;
  } columns[] = {{_("Data"), TRUE},
                 {_("Algorithm"), TRUE},
                 {_("Training rows"), cas_plan_rows_axis(plan) >= 0},
                 {_("Runs"), TRUE},
                 {_("Mean"), TRUE},
                 {_("SD"), TRUE},
                 {_("Min"), TRUE},
                 {_("Max"), TRUE},
                 {_("Failed"), is_error},
                 {_("Verdict"), has_verdicts},
                 {"p", has_verdicts},
                 {_("Low (95%)"), has_intervals},
                 {_("High (95%)"), has_intervals}};
  g_autofree char *title = title_of(plan, metric);
  g_autofree CasVerdict *verdicts = has_verdicts ? cas_study_verdicts(study) : NULL;
  CasTextTable *table = cas_text_table_new(title);
  for (gsize i = 0; i < G_N_ELEMENTS(columns); i++)
    if (columns[i].is_shown)
      cas_text_table_add(table, columns[i].header);
  cas_text_table_end_header(table);

  for (int d = 0; d < (int)plan->datasets->len; d++) {
    const CasStudyData *data = cas_plan_data(plan, d);
    guint before = table->cells->len;
    for (int e = 0; e < (int)plan->entrants->len; e++) {
      if (!has_row(study, d, e, metric))
        continue;
      begin_row(table, plan, d, e);
      add_summary(table, data, metric, cas_study_summary(study, d, e, metric));
      if (is_error)
        cas_text_table_add_number(table, cas_study_failures(study, d, e), 0);
      if (has_verdicts)
        add_verdict(table, verdicts[d * plan->entrants->len + e]);
      if (has_intervals)
        add_interval(table, study, d, e);
    }
    if (is_error && data->baseline->len > 0 && table->cells->len > before) {
      begin_row(table, plan, d, -1);
      add_summary(table, data, metric,
                  cas_summarise((const double *)data->baseline->data, (int)data->baseline->len));
    }
    cas_text_table_end_row(table);
  }
  cas_study_add_notes(table, study, metric);
  return table;
}

CasTextTable *cas_study_runs_table(const CasStudy *study, int dataset) {
  const CasStudyPlan *plan = study->plan;
  const char *const headers[] = {_("Data"), _("Algorithm"), _("Seed"), _("Fold")};
  CasTextTable *table = cas_text_table_new(_("Runs"));
  for (gsize i = 0; i < G_N_ELEMENTS(headers); i++)
    cas_text_table_add(table, headers[i]);
  for (int metric = 0; metric < CAS_N_METRICS; metric++) {
    g_autofree char *title = title_of(plan, metric);
    cas_text_table_add(table, dataset < 0 ? title
                                          : cas_metric_title(cas_plan_data(plan, dataset), metric));
  }
  gboolean is_sweep = cas_plan_kind(plan) == CAS_STUDY_SWEEP;
  if (is_sweep)
    cas_text_table_add(table, _("Validation loss"));
  cas_text_table_add(table, _("Failure"));
  cas_text_table_end_header(table);

  g_autoptr(GArray) jobs = cas_plan_jobs(plan);
  for (const CasJob *job = (CasJob *)jobs->data; job < (CasJob *)jobs->data + jobs->len; job++) {
    const CasStudyData *data = cas_plan_data(plan, job->dataset);
    const CasTrial *trial = cas_study_trial(study, *job);
    if (!trial || (dataset >= 0 && job->dataset != dataset))
      continue;
    g_autofree char *seed = g_strdup_printf(
        "%" G_GUINT64_FORMAT,
        trial->result ? trial->result->setup->seed : cas_plan_seed(plan, job->dataset, job->trial));
    cas_text_table_add(table, data->name);
    cas_text_table_add(table, cas_plan_entrant(plan, job->entrant)->label);
    cas_text_table_add(table, seed);
    cas_text_table_add_number(table, job->trial % data->n_folds + 1, 0);
    gboolean shows_test = cas_study_shows_test(study, job->dataset, job->entrant);
    for (int metric = 0; metric < CAS_N_METRICS; metric++) {
      gboolean is_score = metric == CAS_METRIC_ERROR || metric > CAS_METRIC_SECONDS;
      add_value(table, data, metric, is_score && !shows_test ? NAN : trial->metrics[metric], TRUE);
    }
    if (is_sweep)
      cas_text_table_add_number(table, trial->failure ? NAN : trial->validation_loss, -4);
    cas_text_table_add(table, trial->failure ? trial->failure : "");
  }
  return table;
}
