#include "study/report/sweep-table.h"

#include "core/error.h"
#include "model/score-text.h"
#include "study/sweep.h"

char *cas_standing_describe(const CasStanding *standing) {
  if (standing->is_chosen)
    return g_strdup(_("chosen"));
  if (standing->failures > 0)
    return g_strdup_printf(
        g_dngettext(GETTEXT_PACKAGE, "%d run failed", "%d runs failed", standing->failures),
        standing->failures);
  if (standing->is_dropped)
    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "dropped after %d run",
                                       "dropped after %d runs", standing->n_runs),
                           standing->n_runs);
  return g_strdup("");
}

static void add_standing(CasTextTable *table, const CasStudy *study, int dataset, int place,
                         const CasStanding *standing) {
  const CasStudyPlan *plan = study->plan;
  const CasSummary *loss = &standing->loss;
  cas_text_table_add(table, cas_plan_data(plan, dataset)->name);
  cas_text_table_add_number(table, place, 0);
  cas_text_table_add(table,
                     cas_plan_base(plan, cas_plan_entrant(plan, standing->entrant)->base)->label);
  for (int axis = 0; axis < (int)plan->axes->len; axis++) {
    const char *value = cas_sweep_value(plan, standing->entrant, axis);
    cas_text_table_add(table, value ? value : "");
  }
  cas_text_table_add_number(table, loss->count, 0);
  int decimals = cas_error_decimals(CAS_TASK_REGRESSION, loss->mean);
  cas_text_table_add_number(table, loss->mean, decimals);
  cas_text_table_add_number(table, loss->count > 1 ? loss->sd : NAN, decimals);
  for (int metric = CAS_METRIC_UNITS; metric <= CAS_METRIC_CONNECTIONS; metric++)
    cas_text_table_add_number(table,
                              cas_study_summary(study, dataset, standing->entrant, metric).mean, 1);
  g_autofree char *outcome = cas_standing_describe(standing);
  cas_text_table_add(table, outcome);
}

static void add_dataset(CasTextTable *table, const CasStudy *study, int dataset, int most) {
  g_autoptr(GArray) standings = cas_sweep_standings(study, dataset);
  int n_run = 0;
  int n_dropped = 0;
  for (guint i = 0; i < standings->len; i++) {
    const CasStanding *standing = &g_array_index(standings, CasStanding, i);
    n_dropped += standing->is_dropped;
    if (standing->n_runs > 0 && ++n_run <= most)
      add_standing(table, study, dataset, n_run, standing);
  }
  const char *name = cas_plan_data(study->plan, dataset)->name;
  if (n_run > most)
    cas_text_table_note(table, _("On %s, these are the best %d of %d combinations."), name, most,
                        n_run);
  if (n_dropped > 0)
    cas_text_table_note(table,
                        _("On %s, halving dropped %d of the %u combinations; their means are of "
                          "fewer runs, and compare only with those of as many."),
                        name, n_dropped, standings->len);
}

static char *title_of(const CasStudyPlan *plan, int first, int end) {
  const char *loss = cas_sweep_loss_title(cas_plan_data(plan, first));
  for (int d = first; d < end; d++)
    if (cas_plan_data(plan, d)->task != cas_plan_data(plan, first)->task)
      return g_strjoin(" / ", loss, cas_sweep_loss_title(cas_plan_data(plan, d)), NULL);
  return g_strdup(loss);
}

CasTextTable *cas_sweep_table(const CasStudy *study, int dataset, int most) {
  const CasStudyPlan *plan = study->plan;
  int first = MAX(dataset, 0);
  int end = dataset < 0 ? (int)plan->datasets->len : dataset + 1;
  g_autofree char *title = title_of(plan, first, end);
  CasTextTable *table = cas_text_table_new(title);
  const char *const before[] = {_("Data"), _("Rank"), _("Algorithm")};
  const char *const after[] = {_("Runs"),         _("Mean"),        _("SD"),
                               _("Hidden units"), _("Connections"), _("Outcome")};
  for (gsize i = 0; i < G_N_ELEMENTS(before); i++)
    cas_text_table_add(table, before[i]);
  for (int axis = 0; axis < (int)plan->axes->len; axis++)
    cas_text_table_add(table, cas_plan_axis(plan, axis)->key);
  for (gsize i = 0; i < G_N_ELEMENTS(after); i++)
    cas_text_table_add(table, after[i]);
  cas_text_table_end_header(table);
  for (int d = first; d < end; d++)
    add_dataset(table, study, d, most);
  cas_text_table_note(table, _("Lower is better. Test rows have no part in the choice, and only "
                               "what is chosen is scored on them."));
  if (study->n_done < study->n_jobs)
    cas_text_table_note(table, _("Only %d of the %d runs are in."), study->n_done, study->n_jobs);
  return table;
}
