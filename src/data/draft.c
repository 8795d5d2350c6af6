/* Makes a problem of a table: its roles, task, classes, groups and shares. */
#include "core/error.h"
#include "data/remarks.h"
#include "data/roles.h"

#include <math.h>
#include <string.h>

/* A numeric target with at most this many whole values is taken for classes. */
#define MAX_GUESSED_CLASSES 10
#define MAX_CARVED_ROWS 10000.0

static const double usual_split[CAS_N_PARTS] = {0.6, 0.2, 0.2};

static const CasColumn *first_target(const CasProblem *problem) {
  return cas_table_column(problem->table, problem->target);
}

/* More values also pass where the column is meant for labels and they count from 0 or 1. */
static CasTask guess_task(const CasProblem *problem) {
  const CasTable *table = problem->table;
  const CasColumn *target = first_target(problem);
  if (problem->n_targets > 1)
    return CAS_TASK_REGRESSION;
  if (target->type != CAS_COLUMN_NUMBER)
    return CAS_TASK_CLASSIFICATION;
  gboolean labels = table->is_encoded || cas_column_names_a_target(target);
  g_autoptr(GArray) levels =
      cas_column_levels(target, labels ? CAS_MAX_CATEGORIES : MAX_GUESSED_CLASSES);
  if (table->task == CAS_TASK_REGRESSION || !levels || 2 * levels->len > (guint)table->n_rows)
    return CAS_TASK_REGRESSION;
  const double *values = (const double *)levels->data;
  for (guint i = 0; i < levels->len; i++)
    if (values[i] != floor(values[i]) ||
        (levels->len > MAX_GUESSED_CLASSES && values[i] != i + (values[0] == 1)))
      return CAS_TASK_REGRESSION;
  return CAS_TASK_CLASSIFICATION;
}

static void find_classes(CasProblem *problem) {
  const CasColumn *target = first_target(problem);
  if (target->type == CAS_COLUMN_NUMBER) {
    problem->levels = cas_column_levels(target, CAS_MAX_CATEGORIES);
  } else if (target->type == CAS_COLUMN_CATEGORY && target->categories->len <= CAS_MAX_CATEGORIES) {
    problem->levels = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < target->categories->len; i++)
      g_array_append_vals(problem->levels, &(double){i}, 1);
  }
  if (!problem->levels)
    return;
  for (guint i = 0; i < problem->levels->len; i++)
    g_ptr_array_add(problem->classes,
                    cas_column_label(target, g_array_index(problem->levels, double, i)));
  g_array_set_size(problem->class_rows, problem->levels->len);
  for (guint i = 0; i < problem->rows->len; i++)
    g_array_index(problem->class_rows, int,
                  cas_problem_class(problem, g_array_index(problem->rows, int, i)))++;
}

static void find_rows(CasProblem *problem) {
  const CasTable *table = problem->table;
  g_autofree guint8 *lacking = g_new0(guint8, table->n_rows + 1);
  problem->multi_label = problem->n_targets > 1;
  for (int c = 0; c < (int)table->columns->len; c++) {
    const CasColumn *column = cas_table_column(table, c);
    if (problem->roles[c] != CAS_ROLE_TARGET)
      continue;
    problem->multi_label &= column->type == CAS_COLUMN_CATEGORY && column->categories->len <= 2;
    for (int row = 0; column->missing > 0 && row < table->n_rows; row++)
      lacking[row] |= isnan(cas_column_value(column, row)) != 0;
  }
  for (int row = 0; row < table->n_rows; row++)
    if (!lacking[row])
      g_array_append_val(problem->rows, row);
}

/* GLib's own drops the fraction. */
static guint hash_double(gconstpointer value) {
  guint64 bits = 0;
  memcpy(&bits, value, sizeof bits);
  return (guint)(bits ^ bits >> 32);
}

static void find_groups(CasProblem *problem, const CasColumn *column) {
  g_autofree double *values = g_new(double, column->n_rows + 1);
  g_autoptr(GHashTable) numbers = g_hash_table_new(hash_double, g_double_equal);
  problem->groups = g_new(int, column->n_rows + 1);
  for (int row = 0; row < column->n_rows; row++)
    problem->groups[row] = -1;
  for (guint i = 0; i < problem->rows->len; i++) {
    int row = g_array_index(problem->rows, int, i);
    double value = cas_column_value(column, row);
    values[row] = isnan(value) ? INFINITY : value + 0.0;
    if (!g_hash_table_contains(numbers, &values[row]))
      g_hash_table_insert(numbers, &values[row], GINT_TO_POINTER(problem->n_groups++));
    problem->groups[row] = GPOINTER_TO_INT(g_hash_table_lookup(numbers, &values[row]));
  }
}

static void settle_split(CasProblem *problem, const double *wanted) {
  const CasTable *table = problem->table;
  const int *own = table->part_rows;
  gboolean given = wanted[CAS_TRAIN] > 0;
  gboolean carves = table->fills_empty_parts && (own[CAS_VALIDATION] == 0 || own[CAS_TEST] == 0);
  if (own[CAS_TRAIN] > 0 && !carves && !given)
    return;
  problem->n_dealt = carves ? own[CAS_TRAIN] : table->n_rows;
  double shares[CAS_N_PARTS];
  double total = 0;
  for (int part = 0; part < CAS_N_PARTS; part++) {
    shares[part] = given ? wanted[part] : usual_split[part];
    if (carves && !given) {
      double carved = MIN(usual_split[CAS_TEST], MAX_CARVED_ROWS / own[CAS_TRAIN]);
      shares[part] = part == CAS_TRAIN ? 1 - carved : carved;
    }
    if (carves && part != CAS_TRAIN && own[part] > 0)
      shares[part] = 0;
    total += shares[part];
  }
  for (int part = 0; part < CAS_N_PARTS; part++)
    problem->split[part] = shares[part] / total;
}

static char *object_to_target(const CasProblem *problem, const CasColumn *target) {
  gboolean classify = problem->task == CAS_TASK_CLASSIFICATION;
  if (cas_column_unfitness(target))
    return g_strdup_printf(
        _("“%s” cannot be the target: %s. Set its type (--category) if it holds classes."),
        target->name, cas_column_unfitness(target));
  if (target->missing == target->n_rows)
    return g_strdup_printf(_("The target “%s” is empty in every row."), target->name);
  if (problem->n_targets == 1 && cas_column_is_constant(target))
    return g_strdup_printf(
        classify ? _("The target “%s” has only one class, so there is nothing to learn.")
                 : _("The target “%s” has only one value, so there is nothing to learn."),
        target->name);
  if (classify && problem->n_targets > 1)
    return g_strdup(_("Classification needs a single target. Choose one (--target)."));
  if (!classify && target->type != CAS_COLUMN_NUMBER &&
      (problem->n_targets == 1 || target->categories->len > 2))
    return g_strdup_printf(_("Regression needs a numeric target, and “%s” holds categories."),
                           target->name);
  if (classify && !problem->levels)
    return g_strdup_printf(_("The target “%s” is past the limit of %d classes."), target->name,
                           CAS_MAX_CATEGORIES);
  return NULL;
}

static char *object_to_input(const CasColumn *column) {
  if (cas_column_unfitness(column))
    return g_strdup_printf(
        _("“%s” cannot be an input: %s. Set its type first (--number, --category)."), column->name,
        cas_column_unfitness(column));
  if (column->categories->len > CAS_MAX_CATEGORIES)
    return g_strdup_printf(_("“%s” is past the limit of %d categories."), column->name,
                           CAS_MAX_CATEGORIES);
  return NULL;
}

static char *find_objection(CasProblem *problem) {
  const CasTable *table = problem->table;
  if (table->n_rows == 0)
    return g_strdup(_("There are no rows of data."));
  for (int c = 0; c < (int)table->columns->len; c++) {
    problem->misread = problem->roles[c] != CAS_ROLE_IGNORE && cas_table_column(table, c)->problem;
    if (problem->misread)
      return g_strdup(cas_table_column(table, c)->problem);
  }
  int n_inputs = 0;
  for (int c = 0; c < (int)table->columns->len; c++) {
    char *objection = NULL;
    if (problem->roles[c] == CAS_ROLE_TARGET)
      objection = object_to_target(problem, cas_table_column(table, c));
    else if (problem->roles[c] == CAS_ROLE_INPUT)
      objection = object_to_input(cas_table_column(table, c));
    if (objection)
      return objection;
    n_inputs += problem->roles[c] == CAS_ROLE_INPUT;
  }
  if (problem->rows->len == 0)
    return g_strdup(_("No row has all its targets."));
  return n_inputs > 0 ? NULL : g_strdup(_("No column besides the target can serve as an input."));
}

CasProblem *cas_problem_draft(CasTable *table, const CasTaskOptions *options, GError **error) {
  g_autoptr(CasProblem) problem = g_atomic_rc_box_new0(CasProblem);
  problem->table = cas_table_ref(table);
  problem->roles = g_new0(CasRole, table->columns->len);
  problem->reasons = g_new0(const char *, table->columns->len);
  problem->classes = g_ptr_array_new_with_free_func(g_free);
  problem->class_rows = g_array_new(FALSE, TRUE, sizeof(int));
  problem->rows = g_array_new(FALSE, FALSE, sizeof(int));
  problem->remarks = g_ptr_array_new_with_free_func(g_free);
  if (!cas_assign_roles(problem, options, error))
    return NULL;
  problem->task = options->task != CAS_TASK_GUESS ? options->task : guess_task(problem);
  problem->task_guessed = options->task == CAS_TASK_GUESS && table->task == CAS_TASK_GUESS;
  find_rows(problem);
  if (problem->multi_label)
    problem->task = CAS_TASK_REGRESSION;
  if (problem->task == CAS_TASK_CLASSIFICATION)
    find_classes(problem);
  problem->group_column = problem->time_column = -1;
  for (int c = 0; c < (int)table->columns->len; c++)
    if (problem->roles[c] == CAS_ROLE_GROUP)
      find_groups(problem, cas_table_column(table, problem->group_column = c));
  settle_split(problem, options->split);
  problem->split_by = problem->n_dealt < table->n_rows ? CAS_SPLIT_FILE
                      : problem->groups                ? CAS_SPLIT_GROUP
                                                       : CAS_SPLIT_RANDOM;
  problem->objection = find_objection(problem);
  cas_add_remarks(problem);
  return g_steal_pointer(&problem);
}

CasProblem *cas_problem_new(CasTable *table, const CasTaskOptions *options, GError **error) {
  g_autoptr(CasProblem) problem = cas_problem_draft(table, options, error);
  if (!problem || !problem->objection)
    return g_steal_pointer(&problem);
  cas_error_set(error, CAS_ERROR_DATA, "%s", problem->objection);
  return NULL;
}
