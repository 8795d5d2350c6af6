#include "data/roles.h"

#include "core/error.h"

typedef struct {
  CasProblem *problem;
  gboolean *chosen; /* for each column: the user gave it its role */
} Casting;

gboolean cas_column_is_constant(const CasColumn *column) {
  g_autoptr(GArray) levels = cas_column_levels(column, 1);
  return levels != NULL;
}

gboolean cas_column_names_a_target(const CasColumn *column) {
  g_autofree char *key = cas_label_key(column->name);
  return g_strv_contains((const char *[]){"class", "label", "target", NULL}, key);
}

const char *cas_column_unfitness(const CasColumn *column) {
  if (column->type == CAS_COLUMN_DATE)
    return _("it holds dates or times");
  if (column->type == CAS_COLUMN_TEXT)
    return _("it holds names or free text");
  return NULL;
}

static const char *reason_to_leave_out(const CasColumn *column) {
  if (column->problem)
    return NULL;
  if (cas_column_unfitness(column))
    return cas_column_unfitness(column);
  if (column->is_identifier)
    return _("it holds identifiers");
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

static gboolean tells_when(const CasColumn *column) {
  g_autofree char *key = cas_label_key(column->name);
  return g_strv_contains((const char *[]){"year", "month", "day", NULL}, key);
}

/* A column that is named like a target, or else the last that could be one. */
static int guess_target(const Casting *casting) {
  const CasTable *table = casting->problem->table;
  int last_free = -1;
  int last_fit = -1;
  int last_named = -1;
  for (int c = 0; c < (int)table->columns->len; c++) {
    const CasColumn *column = cas_table_column(table, c);
    if (casting->chosen[c])
      continue;
    last_free = c;
    if (cas_column_unfitness(column) || column->is_identifier)
      continue;
    if (cas_column_names_a_target(column))
      last_named = c;
    /* A last column that is mostly empty holds comments. */
    if ((column->missing <= table->n_rows / 2 && !tells_when(column)) || column->problem ||
        last_fit < 0)
      last_fit = c;
  }
  if (last_named >= 0)
    return last_named;
  return last_fit >= 0 ? last_fit : last_free;
}

static void count_targets(CasProblem *problem) {
  problem->n_targets = 0;
  for (int c = (int)problem->table->columns->len - 1; c >= 0; c--)
    if (problem->roles[c] == CAS_ROLE_TARGET) {
      problem->target = c;
      problem->n_targets++;
    }
}

static gboolean settle_targets(Casting *casting, GError **error) {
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
  problem->target_guessed = TRUE;
  count_targets(problem);
  return TRUE;
}

gboolean cas_assign_roles(CasProblem *problem, const CasTaskOptions *options, GError **error) {
  const CasTable *table = problem->table;
  g_autofree gboolean *chosen = g_new0(gboolean, table->columns->len);
  Casting casting = {problem, chosen};
  if (!choose(&casting, options->ignored, CAS_ROLE_IGNORE, error) ||
      !choose(&casting, options->inputs, CAS_ROLE_INPUT, error) ||
      !choose(&casting, (const char *[]){options->group, NULL}, CAS_ROLE_GROUP, error) ||
      !choose(&casting, (const char *[]){options->target, NULL}, CAS_ROLE_TARGET, error) ||
      !choose(&casting, options->targets, CAS_ROLE_TARGET, error) ||
      !settle_targets(&casting, error))
    return FALSE;
  for (int c = 0; c < (int)table->columns->len; c++) {
    const CasColumn *column = cas_table_column(table, c);
    if (problem->roles[c] == CAS_ROLE_INPUT && !chosen[c])
      problem->reasons[c] =
          table->is_encoded ? cas_column_unfitness(column) : reason_to_leave_out(column);
    if (problem->reasons[c])
      problem->roles[c] = CAS_ROLE_IGNORE;
  }
  return TRUE;
}
