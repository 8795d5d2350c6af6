#include "data/roles.h"

#include "core/error.h"
#include "data/outcomes.h"
#include "data/picture-roles.h"
#include "data/target.h"

#include <string.h>

#define SURVEYED_LABELS 100

typedef struct {
  CasProblem *problem;
  gboolean *chosen; /* for each column: the user gave it its role */
} Casting;

const char *cas_column_unfitness(const CasColumn *column) {
  return column->type == CAS_COLUMN_TEXT ? _("it holds names or free text") : NULL;
}

/* Texts such as 00017 or A-4411, each with a digit and without a space. */
static gboolean holds_codes(const CasColumn *column) {
  gboolean all = column->type == CAS_COLUMN_TEXT && column->categories->len > 0;
  for (guint i = 0; all && i < MIN(column->categories->len, SURVEYED_LABELS); i++)
    all = strpbrk(column->categories->pdata[i], G_CSET_DIGITS) &&
          !strchr(column->categories->pdata[i], ' ');
  return all;
}

static const char *reason_to_leave_out(const CasColumn *column) {
  if (column->problem)
    return NULL;
  if (column->is_identifier || holds_codes(column))
    return _("it holds identifiers");
  if (cas_column_unfitness(column))
    return cas_column_unfitness(column);
  if (column->missing == column->n_rows)
    return _("it is empty");
  return cas_column_is_constant(column) ? _("it never changes") : NULL;
}

static gboolean choose(Casting *casting, const char *const *wanted, CasRole role, GError **error) {
  for (; wanted && *wanted; wanted++) {
    g_autoptr(GArray) columns = cas_table_select(casting->problem->table, *wanted, error);
    if (!columns)
      return FALSE;
    if (role == CAS_ROLE_GROUP && columns->len > 1)
      return cas_fail(error, CAS_ERROR_DATA, _("Only one column can hold the groups."));
    for (guint i = 0; i < columns->len; i++) {
      casting->problem->roles[g_array_index(columns, int, i)] = role;
      casting->chosen[g_array_index(columns, int, i)] = TRUE;
    }
  }
  return TRUE;
}

/* Outcomes such as Y1 and Y2 are predicted together, if all are numbers or all are yes or no. */
static void add_siblings(const Casting *casting, int target) {
  const CasTable *table = casting->problem->table;
  g_autoptr(GArray) siblings = cas_sibling_outcomes(table, target);
  for (guint i = 0; i < siblings->len; i++) {
    const CasColumn *column = cas_table_column(table, g_array_index(siblings, int, i));
    if (column->type != cas_table_column(table, target)->type || column->categories->len > 2)
      return;
  }
  for (guint i = 0; i < siblings->len; i++) {
    int c = g_array_index(siblings, int, i);
    if (!casting->chosen[c] && cas_table_column(table, c)->missing <= table->n_rows / 2)
      casting->problem->roles[c] = CAS_ROLE_TARGET;
  }
}

static void count_targets(CasProblem *problem) {
  problem->n_targets = 0;
  for (int c = (int)problem->table->columns->len - 1; c >= 0; c--)
    if (problem->roles[c] == CAS_ROLE_TARGET) {
      problem->target = c;
      problem->n_targets++;
    }
}

static gboolean choose_time(CasProblem *problem, const char *wanted, GError **error) {
  g_autoptr(GArray) columns = wanted ? cas_table_select(problem->table, wanted, error) : NULL;
  problem->time_column = columns ? g_array_index(columns, int, 0) : -1;
  if (!columns)
    return !wanted;
  const CasColumn *column = cas_table_column(problem->table, problem->time_column);
  if (columns->len > 1)
    return cas_fail(error, CAS_ERROR_DATA, _("Only one column can hold the times."));
  return !cas_column_has_labels(column) ||
         cas_fail(error, CAS_ERROR_DATA,
                  _("“%s” cannot hold the times: it has neither dates nor numbers."), column->name);
}

static int guess_target(const Casting *casting) {
  const CasProblem *problem = casting->problem;
  g_autofree gboolean *taken =
      g_memdup2(casting->chosen, problem->table->columns->len * sizeof(gboolean));
  if (problem->time_column >= 0)
    taken[problem->time_column] = TRUE;
  return cas_guess_target(problem->table, taken);
}

static gboolean settle_targets(Casting *casting, CasTask task, GError **error) {
  CasProblem *problem = casting->problem;
  const CasTable *table = problem->table;
  count_targets(problem);
  /* An encoded file's other outputs are answers too, so they never become inputs unasked. */
  int first = table->target_is_first ? 0 : (int)table->columns->len - table->n_targets;
  for (int c = first; table->is_encoded && c < first + table->n_targets; c++)
    if (!casting->chosen[c])
      problem->roles[c] = problem->n_targets > 0 ? CAS_ROLE_IGNORE : CAS_ROLE_TARGET;
  count_targets(problem);
  if (problem->n_targets > 0)
    return TRUE;
  int guess = guess_target(casting);
  if (guess < 0)
    return cas_fail(error, CAS_ERROR_DATA, _("No column is left to be the target."));
  problem->roles[guess] = CAS_ROLE_TARGET;
  if (task != CAS_TASK_CLASSIFICATION)
    add_siblings(casting, guess);
  /* A format that fixes the task means its last column by it. */
  problem->target_guessed = table->task == CAS_TASK_GUESS || guess < (int)table->columns->len - 1;
  count_targets(problem);
  return TRUE;
}

gboolean cas_assign_roles(CasProblem *problem, const CasTaskOptions *options, GError **error) {
  const CasTable *table = problem->table;
  g_autofree gboolean *chosen = g_new0(gboolean, table->columns->len);
  Casting casting = {problem, chosen};
  const char *group = options->group ? options->group : table->sequence_column;
  if (!choose(&casting, options->ignored, CAS_ROLE_IGNORE, error) ||
      !choose(&casting, options->inputs, CAS_ROLE_INPUT, error) ||
      !choose(&casting, (const char *[]){group, NULL}, CAS_ROLE_GROUP, error) ||
      !choose(&casting, (const char *[]){options->target, NULL}, CAS_ROLE_TARGET, error) ||
      !choose(&casting, options->targets, CAS_ROLE_TARGET, error) ||
      !choose_time(problem, options->time, error) || !cas_cast_pictures(problem, chosen, error) ||
      !settle_targets(&casting, options->task, error))
    return FALSE;
  problem->group_column = -1;
  for (int c = 0; c < (int)table->columns->len; c++) {
    const CasColumn *column = cas_table_column(table, c);
    problem->group_column = problem->roles[c] == CAS_ROLE_GROUP ? c : problem->group_column;
    if (problem->roles[c] == CAS_ROLE_INPUT && !chosen[c])
      problem->reasons[c] =
          table->is_encoded ? cas_column_unfitness(column) : reason_to_leave_out(column);
    if (problem->reasons[c])
      problem->roles[c] = CAS_ROLE_IGNORE;
  }
  return TRUE;
}
