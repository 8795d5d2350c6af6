/* The tables and figures of a study's report. */
#include "core/error.h"
#include "figures/race/race.h"
#include "figures/study/figures.h"
#include "report/sections.h"
#include "study/notes.h"
#include "study/papers/gedeon.h"
#include "study/report/ranks.h"
#include "study/report/sweep-table.h"
#include "study/tables.h"

#define PAIR_HEIGHT 205
#define MAX_STANDINGS 60
/* With more data sets than this, each gets only its chief figures. */
#define MAX_DETAILED 2

static gboolean has_single_runs(const CasStudyPlan *plan) {
  return plan->command && plan->n_seeds == 1 && plan->folds == 0;
}

void cas_tidy_study_table(CasTextTable *table, const CasStudy *study) {
  const CasStudyPlan *plan = study->plan;
  for (int column = table->n_columns - 1; column > 0; column--) {
    const char *header = cas_text_table_cell(table, 0, column)->text;
    if (g_str_equal(header, _("Failed")))
      cas_drop_blank_column(table, column, "0");
    else if (has_single_runs(plan) &&
             (g_str_equal(header, _("Min")) || g_str_equal(header, _("Max"))))
      cas_drop_column(table, column);
  }
  if (plan->datasets->len == 1) {
    g_autofree char *title = table->title;
    table->title = g_strdup_printf(_("%s: %s"), title, cas_plan_data(plan, 0)->name);
    cas_drop_blank_column(table, 0, cas_plan_data(plan, 0)->name);
  }
}

static void take_tidied(CasDocument *document, const CasStudy *study, CasTextTable *table) {
  cas_tidy_study_table(table, study);
  cas_document_take_table(document, table);
}

static void add_mean(CasTextTable *table, const CasStudyData *data, CasMetric metric,
                     CasSummary summary) {
  int decimals = metric == CAS_METRIC_SECONDS && summary.mean < 0.01
                     ? 4
                     : cas_metric_decimals(data, metric, summary.mean);
  gboolean is_count = metric == CAS_METRIC_UNITS || metric == CAS_METRIC_CONNECTIONS;
  cas_text_table_add_number(table, summary.mean, is_count && summary.count == 1 ? 0 : decimals);
  if (summary.count < 2)
    return;
  cas_text_table_add_number(table, summary.sd, decimals);
  CasCell *mean = &g_array_index(table->cells, CasCell, table->cells->len - 2);
  g_autofree char *text = mean->text;
  mean->text = g_strconcat(text, " ± ", mean[1].text, NULL);
  g_array_set_size(table->cells, table->cells->len - 1);
}

static CasTextTable *other_metrics(const CasStudy *study) {
  const CasStudyPlan *plan = study->plan;
  CasTextTable *table =
      cas_text_table_new(has_single_runs(plan) ? _("Size, time and other scores")
                                               : _("Size, time and other scores (mean ± SD)"));
  cas_text_table_add(table, _("Data"));
  cas_text_table_add(table, _("Algorithm"));
  for (int metric = CAS_METRIC_UNITS; metric < CAS_N_METRICS; metric++)
    cas_text_table_add(table, cas_metric_title(cas_plan_data(plan, 0), metric));
  cas_text_table_end_header(table);
  for (int d = 0; d < (int)plan->datasets->len; d++)
    for (int e = 0; e < (int)plan->entrants->len; e++) {
      int count = 0;
      for (int metric = CAS_METRIC_UNITS;
           metric < CAS_N_METRICS && cas_study_shows_test(study, d, e); metric++)
        count += cas_study_summary(study, d, e, metric).count;
      if (count == 0)
        continue;
      cas_text_table_add(table, cas_plan_data(plan, d)->name);
      cas_text_table_add(table, cas_plan_entrant(plan, e)->label);
      for (int metric = CAS_METRIC_UNITS; metric < CAS_N_METRICS; metric++)
        add_mean(table, cas_plan_data(plan, d), metric, cas_study_summary(study, d, e, metric));
    }
  return table;
}

/* Its title starts with its number in the paper, which the report gives it again. */
static void take_paper_table(CasDocument *document, CasTextTable *table) {
  g_autofree char *title = table->title;
  const char *colon = strstr(title, ": ");
  table->title = g_strdup(colon ? colon + 2 : title);
  table->title[0] = g_ascii_toupper(table->title[0]);
  cas_document_take_table(document, table);
}

static void add_tables(CasDocument *document, const CasStudy *study) {
  if (cas_is_gedeon_study(study)) {
    take_paper_table(document, cas_gedeon_table_1(study));
    take_paper_table(document, cas_gedeon_table_2(study));
  }
  CasTextTable *errors = cas_study_table(study, CAS_METRIC_ERROR);
  /* The rest of its notes stand under Data and Method. */
  g_ptr_array_set_size(errors->notes, 0);
  cas_study_note_caveats(errors->notes, study);
  take_tidied(document, study, errors);
  cas_document_take_table(document, cas_study_ranks_table(study));
  take_tidied(document, study, other_metrics(study));
  if (cas_plan_kind(study->plan) == CAS_STUDY_SWEEP)
    take_tidied(document, study, cas_sweep_table(study, -1, MAX_STANDINGS));
}

/* Adds those of the two that apply and have not led the report. The second may be NULL. */
static void add_row(CasDocument *document, const CasStudy *study, int dataset, double height,
                    const char *first, const char *second) {
  const char *const ids[] = {first, second};
  cas_document_begin_figures(document, height);
  for (int i = 0; i < 2 && ids[i]; i++) {
    const CasStudyFigure *entry = cas_study_figure_find(ids[i], NULL);
    if (!cas_study_figure_objection(entry, study, dataset) &&
        (dataset > 0 || entry != cas_study_main_figure(study)))
      cas_document_add_figure(document, &entry->figure,
                              &(CasScene){.study = study, .dataset = dataset});
  }
}

static double sweep_height(const CasStudyPlan *plan) {
  return plan->axes->len > 2    ? 120 + 17 * MIN(plan->entrants->len, 20)
         : plan->axes->len == 2 ? 340
                                : 300;
}

static void add_figures(CasDocument *document, const CasStudy *study, int dataset) {
  const CasStudyPlan *plan = study->plan;
  int count = cas_study_count_panels(study, dataset);
  double pair = PAIR_HEIGHT + 11 * MAX(count - 3, 0);
  double panels = count == 4 ? 460 : fmin(235 * ceil(count / 3.0), 720);
  gboolean is_detailed = plan->datasets->len <= MAX_DETAILED;
  if (plan->datasets->len > 1 && (count > 0 || plan->axes->len > 0))
    cas_document_add(document, CAS_BLOCK_SUBHEADING, cas_plan_data(plan, dataset)->name);
  add_row(document, study, dataset, sweep_height(plan), "sweep", "learning-curve");
  if (count == 0)
    return;
  /* A race's own figure has the rest. */
  gboolean has_raced = plan->is_race && dataset == 0;
  if (plan->axes->len > 0 || has_raced) {
    add_row(document, study, dataset, pair, "loss", "loss-by-seconds");
  } else if (!is_detailed) {
    add_row(document, study, dataset, pair, "error", "loss");
  } else {
    gboolean has_led = dataset == 0 && !cas_study_main_figure(study)->objection;
    add_row(document, study, dataset, pair, has_led ? "hidden-units" : "error",
            "error-by-connections");
    add_row(document, study, dataset, pair, "loss", "loss-by-units");
    /* Accuracy would only mirror a loss that is the error. */
    gboolean is_error = cas_study_loss_measure(study, dataset) == CAS_MEASURE_ERROR;
    add_row(document, study, dataset, pair, "loss-by-seconds",
            is_error ? "connections" : "accuracy");
  }
  if (!is_detailed || has_raced)
    return;
  if (count == 1) {
    add_row(document, study, dataset, panels, "surface", "topology");
  } else {
    add_row(document, study, dataset, panels, "surface", NULL);
    add_row(document, study, dataset, 0.85 * panels, "topology", NULL);
  }
}

void cas_add_results(CasDocument *document, const CasStudy *study) {
  add_tables(document, study);
  for (int d = 0; d < (int)study->plan->datasets->len; d++)
    add_figures(document, study, d);
}

void cas_add_main_figure(CasDocument *document, const CasStudy *study) {
  const CasStudyPlan *plan = study->plan;
  g_autoptr(CasRace) race = plan->is_race && study->folder ? cas_race_read(study, 0, NULL) : NULL;
  if (race) {
    CasScene scene = cas_race_scene(race);
    cas_document_begin_figures(document, 600);
    cas_document_add_figure(document, &cas_race_figure, &scene);
    return;
  }
  const CasFigure *figure = &cas_study_main_figure(study)->figure;
  int count = (int)MIN(plan->entrants->len, CAS_MAX_ENTRANTS);
  cas_document_begin_figures(document, plan->axes->len > 0   ? sweep_height(plan)
                                       : figure->of_all_data ? 170 + 12 * count
                                                             : fmax(100 + 30 * count, 185));
  cas_document_add_figure(document, figure, &(CasScene){.study = study});
}
