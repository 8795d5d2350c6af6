#include "study/papers/gedeon.h"

#include "core/error.h"
#include "data/load.h"

#define PAPER "gedeon"
#define N_PROBLEMS 4
#define OWN_SPLITS "epnet-splits"

enum { CASPER, EPNET, CASCOR, N_ALGORITHMS };
static const char *const algorithm_ids[] = {"casper", "epnet", "cascor"};

typedef struct {
  double mean, sd, min, max;
} Published;

#define NOT_GIVEN                                                                                  \
  { NAN, NAN, NAN, NAN }

static const struct {
  const char *name;
  const char *folder, *file;
  Published error[N_ALGORITHMS], units[N_ALGORITHMS], connections[N_ALGORITHMS];
} problems[N_PROBLEMS] = {
    {"Cancer",
     "cancer",
     "cancer1.dt",
     {{1.89, 0.80, 0.57, 4.02}, {1.38, 0.94, 0.00, 4.00}, {1.95, 0.38, 1.15, 2.87}},
     {{4.9, 2.1, 1, 8}, {2.0, 1.1, 0, 5}, {5.2, 2.1, 3, 10}},
     {{88.4, NAN, 32, 144}, {41.0, 14.7, 15, 84}, NOT_GIVEN}},
    {"Diabetes",
     "diabetes",
     "diabetes1.dt",
     {{23.14, 1.26, 20.31, 27.08}, {22.38, 1.40, 19.27, 25.00}, {24.53, 1.44, 22.40, 28.65}},
     {{3.0, 1.6, 1, 8}, {3.4, 1.3, 1, 6}, {9.8, 5.3, 0, 25}},
     {{54.0, NAN, 29, 134}, {52.3, 16.1, 27, 87}, NOT_GIVEN}},
    {"Heart",
     "heart",
     "heartc1.dt",
     {{18.85, 1.14, 18.67, 26.67}, {16.77, 2.03, 13.24, 19.12}, {19.47, 1.28, 18.67, 24.00}},
     {{0.1, 0.4, 0, 2}, {4.1, 2.1, 1, 10}, {1.4, 0.5, 1, 2}},
     {{75.8, NAN, 72, 149}, {92.6, 40.8, 34, 213}, NOT_GIVEN}},
    {"Thyroid",
     "thyroid",
     "thyroid1.dt",
     {{1.67, 0.26, 1.28, 2.28}, {2.11, 0.22, 1.63, 2.63}, {3.03, 1.15, 2.11, 6.56}},
     {{4.6, 2.3, 1, 8}, {5.9, 2.4, 3, 12}, {25.0, 8.7, 2, 44}},
     {{189.5, NAN, 91, 294}, {219.6, 74.4, 128, 417}, NOT_GIVEN}},
};

/* The first of the places, under `folder`, that has the file; or NULL. */
static char *find_file(const char *folder, const char *const *places, const char *file) {
  for (; *places; places++) {
    char *path = g_build_filename(folder, *places, file, NULL);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
      return path;
    g_free(path);
  }
  return NULL;
}

static CasStudyData *add_file(CasStudyPlan *plan, const char *path, GError **error) {
  g_autoptr(CasTable) table = cas_table_load(path, &(CasReadOptions){0}, NULL, error);
  g_autoptr(CasProblem) problem =
      table ? cas_problem_new(table, &(CasTaskOptions){0}, error) : NULL;
  return problem ? cas_study_plan_add_data(plan, path, problem, error) : NULL;
}

static gboolean add_proben1(CasStudyPlan *plan, const char *folder, GError **error) {
  for (int p = 0; p < N_PROBLEMS; p++) {
    g_autofree char *nested = g_build_filename("proben1", problems[p].folder, NULL);
    g_autofree char *path =
        find_file(folder, (const char *[]){problems[p].folder, nested, "", NULL}, problems[p].file);
    g_autofree char *shown = g_filename_display_name(folder);
    if (!path)
      return cas_fail(error, CAS_ERROR_DATA,
                      _("“%s” has no %s/%s. Proben1 is at https://github.com/jeffheaton/proben1."),
                      shown, problems[p].folder, problems[p].file);
    if (!add_file(plan, path, error))
      return FALSE;
  }
  return TRUE;
}

/* All four, or none. */
static gboolean add_own_splits(CasStudyPlan *plan, const char *folder, GError **error) {
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  for (int p = 0; p < N_PROBLEMS; p++) {
    g_autofree char *file = g_strconcat(problems[p].folder, ".dt", NULL);
    char *path = find_file(folder, (const char *[]){OWN_SPLITS, "../" OWN_SPLITS, NULL}, file);
    if (!path)
      return TRUE;
    g_ptr_array_add(paths, path);
  }
  for (int p = 0; p < N_PROBLEMS; p++) {
    CasStudyData *data = add_file(plan, paths->pdata[p], error);
    if (!data)
      return FALSE;
    data->only_entrant = EPNET;
  }
  return TRUE;
}

CasStudyPlan *cas_gedeon_plan(const char *folder, int n_seeds, const char *device, GError **error) {
  g_autoptr(CasStudyPlan) plan = cas_study_plan_new(n_seeds, 1, 0, device);
  g_autofree char *shown = g_filename_display_name(folder);
  g_autofree char *quoted = g_shell_quote(shown);
  plan->paper = g_strdup(PAPER);
  plan->command = g_strdup_printf(
      "cascade-lab-cli reproduce gedeon --data %s --runs %d --device %s --output gedeon", quoted,
      n_seeds, device);
  for (int a = 0; a < N_ALGORITHMS; a++)
    cas_study_plan_add_entrant(plan, algorithm_ids[a], PAPER, NULL, NULL);
  return add_proben1(plan, folder, error) && add_own_splits(plan, folder, error)
             ? g_steal_pointer(&plan)
             : NULL;
}

gboolean cas_is_gedeon_study(const CasStudy *study) {
  const CasStudyPlan *plan = study->plan;
  return g_strcmp0(plan->paper, PAPER) == 0 && plan->entrants->len == N_ALGORITHMS &&
         (plan->datasets->len == N_PROBLEMS || plan->datasets->len == 2 * N_PROBLEMS);
}

/* A row of the tables: an algorithm on one of the study's data sets. */
typedef struct {
  int problem, algorithm, dataset;
  gboolean is_like_the_paper; /* on the split that the published figure is for, or the nearest */
} Row;

static GArray *list_rows(const CasStudy *study) {
  gboolean has_own = study->plan->datasets->len > N_PROBLEMS;
  GArray *rows = g_array_new(FALSE, FALSE, sizeof(Row));
  for (int p = 0; p < N_PROBLEMS; p++)
    for (int a = 0; a < N_ALGORITHMS; a++) {
      g_array_append_vals(rows, &(Row){p, a, p, a != EPNET || !has_own}, 1);
      if (a == EPNET && has_own)
        g_array_append_vals(rows, &(Row){p, a, N_PROBLEMS + p, TRUE}, 1);
    }
  return rows;
}

static CasTextTable *begin_table(const char *title, const char *const *headers) {
  CasTextTable *table = cas_text_table_new(title);
  cas_text_table_add(table, _("Data"));
  cas_text_table_add(table, _("Algorithm"));
  for (; *headers; headers++)
    cas_text_table_add(table, *headers);
  cas_text_table_end_header(table);
  return table;
}

static void begin_row(CasTextTable *table, const CasStudy *study, const Row *row) {
  cas_text_table_add(table, problems[row->problem].name);
  cas_text_table_add(table, row->dataset >= N_PROBLEMS
                                ? _("EPNet, own split")
                                : cas_plan_entrant(study->plan, row->algorithm)->label);
}

static void add_figures(CasTextTable *table, Published figures, int decimals,
                        int extreme_decimals) {
  const double values[] = {figures.mean, figures.sd, figures.min, figures.max};
  for (int i = 0; i < 4; i++)
    cas_text_table_add_number(table, values[i], i < 2 ? decimals : extreme_decimals);
}

static Published ours(const CasStudy *study, const Row *row, CasMetric metric) {
  CasSummary summary = cas_study_summary(study, row->dataset, row->algorithm, metric);
  return (Published){summary.mean, summary.sd, summary.min, summary.max};
}

CasTextTable *cas_gedeon_table_1(const CasStudy *study) {
  const char *const headers[] = {_("Units"),       _("SD"),    _("Min"), _("Max"),
                                 _("Paper"),       _("SD"),    _("Min"), _("Max"),
                                 _("Connections"), _("Paper"), NULL};
  CasTextTable *table =
      begin_table(_("Table 1: hidden units and connections, beside the paper's"), headers);
  g_autoptr(GArray) rows = list_rows(study);
  for (const Row *row = (Row *)rows->data; row < (Row *)rows->data + rows->len; row++) {
    begin_row(table, study, row);
    add_figures(table, ours(study, row, CAS_METRIC_UNITS), 1, 0);
    add_figures(table,
                row->is_like_the_paper ? problems[row->problem].units[row->algorithm]
                                       : (Published)NOT_GIVEN,
                1, 0);
    cas_text_table_add_number(table, ours(study, row, CAS_METRIC_CONNECTIONS).mean, 1);
    cas_text_table_add_number(
        table,
        row->is_like_the_paper ? problems[row->problem].connections[row->algorithm].mean : NAN, 1);
  }
  cas_text_table_note(table, _("Means over %d seeds. Connections include biases."),
                      study->plan->n_seeds);
  return table;
}

CasTextTable *cas_gedeon_table_2(const CasStudy *study) {
  const char *const headers[] = {_("Error"), _("SD"),  _("Min"), _("Max"),       _("Paper"),
                                 _("SD"),    _("Min"), _("Max"), _("SDs above"), NULL};
  CasTextTable *table = begin_table(_("Table 2: test error (%), beside the paper's"), headers);
  g_autoptr(GArray) rows = list_rows(study);
  int within[2] = {0};
  int failures = 0;
  for (const Row *row = (Row *)rows->data; row < (Row *)rows->data + rows->len; row++) {
    Published paper = row->is_like_the_paper ? problems[row->problem].error[row->algorithm]
                                             : (Published)NOT_GIVEN;
    double above = (ours(study, row, CAS_METRIC_ERROR).mean - paper.mean) / paper.sd;
    begin_row(table, study, row);
    add_figures(table, ours(study, row, CAS_METRIC_ERROR), 2, 2);
    add_figures(table, paper, 2, 2);
    cas_text_table_add_number(table, above, 2);
    within[0] += above <= 1;
    within[1] += above <= 2;
    failures += cas_study_failures(study, row->dataset, row->algorithm);
  }
  cas_text_table_note(table,
                      _("Means over %d seeds; %d runs failed. Of the %d means, %d are at most one "
                        "of the paper's SDs above its mean, and %d at most two."),
                      study->plan->n_seeds, failures, N_PROBLEMS * N_ALGORITHMS, within[0],
                      within[1]);
  if (study->plan->datasets->len == N_PROBLEMS)
    cas_text_table_note(table, _("The paper's EPNet figures are for other splits than these."));
  return table;
}

const char *cas_gedeon_differences(void) {
  return _(
      "- The paper's EPNet figures come from other splits than Proben1's. Where files with "
      "those sizes are present, EPNet runs on them too; their row order and validation rows "
      "are not known to be the paper's.\n"
      "- Heart is Proben1's heartc1; EPNet's own split is of the 270-row Statlog set.\n"
      "- Casper's decay term is added to the gradient. The paper prints a minus sign, which "
      "would grow the weights.\n"
      "- The paper gives no constants for adaptive Casper, Cascor or EPNet. Those under "
      "Settings are this program's.\n"
      "- EPNet trains under a weight decay, which it chooses by a pilot on the validation rows.\n"
      "- Cascor uses RPROP and Prechelt's stopping rules, where the paper's text describes "
      "Quickprop.\n"
      "- Arithmetic is in single precision.\n");
}
