#include "study/tables.h"

#include "core/error.h"
#include "study/notes.h"

static int decimals_for(const CasStudyData *data, CasMetric metric, gboolean is_extreme) {
  if (metric == CAS_METRIC_UNITS || metric == CAS_METRIC_CONNECTIONS)
    return is_extreme ? 0 : 1;
  return metric == CAS_METRIC_SECONDS                                      ? 3
         : metric == CAS_METRIC_ERROR && data->task == CAS_TASK_REGRESSION ? -4
                                                                           : 2;
}

static void add_summary(CasTextTable *table, const CasStudyData *data, const char *label,
                        CasMetric metric, CasSummary summary) {
  cas_text_table_add(table, data->name);
  cas_text_table_add(table, label);
  cas_text_table_add_number(table, summary.count, 0);
  const double figures[] = {summary.mean, summary.count > 1 ? summary.sd : NAN, summary.min,
                            summary.max};
  for (int i = 0; i < 4; i++)
    cas_text_table_add_number(table, figures[i], decimals_for(data, metric, i >= 2));
}

static void add_verdict(CasTextTable *table, CasVerdict verdict) {
  const char *const marks[] = {_("better"), _("same"), _("worse")};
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
  cas_text_table_add_number(table, interval.low, decimals_for(data, CAS_METRIC_ERROR, FALSE));
  cas_text_table_add_number(table, interval.high, decimals_for(data, CAS_METRIC_ERROR, FALSE));
}

CasTextTable *cas_study_table(const CasStudy *study, CasMetric metric) {
  const CasStudyPlan *plan = study->plan;
  const char *const headers[] = {_("Data"),      _("Algorithm"), _("Runs"),   _("Mean"),    _("SD"),
                                 _("Min"),       _("Max"),       _("Failed"), _("Verdict"), "p",
                                 _("Low (95%)"), _("High (95%)")};
  gboolean is_error = metric == CAS_METRIC_ERROR;
  gboolean has_intervals = is_error && cas_study_has_intervals(study);
  g_autofree char *title = title_of(plan, metric);
  g_autofree CasVerdict *verdicts = cas_study_verdicts(study);
  CasTextTable *table = cas_text_table_new(title);
  for (gsize i = 0; i < G_N_ELEMENTS(headers) - (is_error ? 0 : 3) - (has_intervals ? 0 : 2); i++)
    cas_text_table_add(table, headers[i]);
  cas_text_table_end_header(table);

  for (int d = 0; d < (int)plan->datasets->len; d++) {
    const CasStudyData *data = cas_plan_data(plan, d);
    for (int e = 0; e < (int)plan->entrants->len; e++) {
      CasSummary summary = cas_study_summary(study, d, e, metric);
      if (summary.count == 0 && !(is_error && plan->command && cas_plan_enters(plan, d, e)) &&
          !cas_study_failures(study, d, e))
        continue;
      add_summary(table, data, cas_plan_entrant(plan, e)->label, metric, summary);
      if (is_error) {
        cas_text_table_add_number(table, cas_study_failures(study, d, e), 0);
        add_verdict(table, verdicts[d * plan->entrants->len + e]);
      }
      if (has_intervals)
        add_interval(table, study, d, e);
    }
    if (is_error && data->baseline->len > 0)
      add_summary(
          table, data, data->task == CAS_TASK_REGRESSION ? _("Training mean") : _("Majority class"),
          metric, cas_summarise((const double *)data->baseline->data, (int)data->baseline->len));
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
    for (int metric = 0; metric < CAS_N_METRICS; metric++)
      cas_text_table_add_number(table, trial->metrics[metric], decimals_for(data, metric, TRUE));
    cas_text_table_add(table, trial->failure ? trial->failure : "");
  }
  return table;
}
