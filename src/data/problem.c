#include "data/problem.h"

#include "core/error.h"

#include <math.h>

/* A numeric target with at most this many whole values is taken for classes. */
#define MAX_GUESSED_CLASSES 10

static const double usual_split[CAS_N_PARTS] = {0.6, 0.2, 0.2};

/* A name goes before a number, since a column may be called "2". */
static int find_column(const CasTable *table, const char *wanted, GError **error) {
  g_autofree char *valid = g_utf8_make_valid(wanted, -1);
  g_autofree char *wanted_key = cas_label_key(valid);
  for (int c = 0; c < (int)table->columns->len; c++) {
    g_autofree char *key = cas_label_key(cas_table_column(table, c)->name);
    if (g_str_equal(key, wanted_key))
      return c;
  }
  guint64 number = 0;
  if (g_ascii_string_to_unsigned(wanted, 10, 1, table->columns->len, &number, NULL))
    return (int)number - 1;
  cas_error_set(error, CAS_ERROR_DATA,
                _("There is no column “%s”. Give a name, such as “%s”, or a number from 1 to %u."),
                valid, cas_table_column(table, (int)table->columns->len - 1)->name,
                table->columns->len);
  return -1;
}

static gboolean is_constant(const CasColumn *column) {
  g_autoptr(GArray) levels = cas_column_levels(column, 1);
  return levels != NULL;
}

static const char *reason_to_leave_out(const CasColumn *column) {
  if (column->type == CAS_COLUMN_DATE)
    return _("it holds dates or times");
  if (column->type == CAS_COLUMN_TEXT)
    return _("it holds names or free text");
  if (column->is_identifier)
    return _("it numbers the rows");
  return is_constant(column) && !column->problem ? _("it never changes") : NULL;
}

static gboolean mark_ignored(CasProblem *problem, const char *const *ignored, GError **error) {
  for (; ignored && *ignored; ignored++) {
    int column = find_column(problem->table, *ignored, error);
    if (column < 0)
      return FALSE;
    problem->roles[column] = CAS_ROLE_IGNORE;
  }
  return TRUE;
}

static gboolean can_be_usual_target(const CasProblem *problem, int index) {
  const CasColumn *column = cas_table_column(problem->table, index);
  return problem->roles[index] != CAS_ROLE_IGNORE && column->type != CAS_COLUMN_DATE &&
         column->type != CAS_COLUMN_TEXT && !column->is_identifier;
}

static gboolean mark_targets(CasProblem *problem, const char *named, GError **error) {
  const CasTable *table = problem->table;
  int first_usual = (int)table->columns->len - table->n_targets;
  problem->target = named ? find_column(table, named, error) : first_usual;
  if (problem->target < 0)
    return FALSE;
  while (!named && problem->target > 0 && !can_be_usual_target(problem, problem->target))
    problem->target--;
  /* An encoded file's other outputs are answers too, so they never become inputs. */
  for (int c = first_usual; table->is_encoded && c < (int)table->columns->len; c++)
    if (problem->roles[c] == CAS_ROLE_INPUT)
      problem->roles[c] = named ? CAS_ROLE_IGNORE : CAS_ROLE_TARGET;
  problem->roles[problem->target] = CAS_ROLE_TARGET;
  return TRUE;
}

static gboolean vet_columns(CasProblem *problem, GError **error) {
  int n_inputs = 0;
  for (int c = 0; c < (int)problem->table->columns->len; c++) {
    const CasColumn *column = cas_table_column(problem->table, c);
    gboolean optional = problem->roles[c] == CAS_ROLE_INPUT && !problem->table->is_encoded;
    const char *reason = optional ? reason_to_leave_out(column) : NULL;
    if (reason) {
      problem->roles[c] = CAS_ROLE_IGNORE;
      g_ptr_array_add(problem->remarks,
                      g_strdup_printf(_("“%s” is left out: %s."), column->name, reason));
    }
    if (problem->roles[c] != CAS_ROLE_IGNORE && column->problem)
      return cas_fail(error, CAS_ERROR_DATA, "%s", column->problem);
    n_inputs += problem->roles[c] == CAS_ROLE_INPUT;
  }
  return n_inputs > 0 ||
         cas_fail(error, CAS_ERROR_DATA, _("No column besides the target can serve as an input."));
}

static CasTask guess_task(const CasProblem *problem) {
  const CasTable *table = problem->table;
  const CasColumn *target = cas_table_column(table, problem->target);
  if (target->type != CAS_COLUMN_NUMBER)
    return CAS_TASK_CLASSIFICATION;
  g_autoptr(GArray) levels = cas_column_levels(target, MAX_GUESSED_CLASSES);
  if (table->task == CAS_TASK_REGRESSION || !levels || 2 * levels->len > (guint)table->n_rows)
    return CAS_TASK_REGRESSION;
  for (guint i = 0; i < levels->len; i++)
    if (g_array_index(levels, double, i) != floor(g_array_index(levels, double, i)))
      return CAS_TASK_REGRESSION;
  return CAS_TASK_CLASSIFICATION;
}

static gboolean find_classes(CasProblem *problem, const CasColumn *target, GError **error) {
  if (target->type == CAS_COLUMN_NUMBER) {
    problem->levels = cas_column_levels(target, CAS_MAX_CATEGORIES);
  } else {
    problem->levels = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < target->categories->len; i++)
      g_array_append_vals(problem->levels, &(double){i}, 1);
  }
  if (!problem->levels)
    return cas_fail(error, CAS_ERROR_DATA,
                    _("The target “%s” has more than %d values, too many for classes."),
                    target->name, CAS_MAX_CATEGORIES);
  for (guint i = 0; i < problem->levels->len; i++)
    g_ptr_array_add(problem->classes,
                    cas_column_label(target, g_array_index(problem->levels, double, i)));
  return TRUE;
}

static gboolean settle_task(CasProblem *problem, CasTask wanted, GError **error) {
  const CasColumn *target = cas_table_column(problem->table, problem->target);
  problem->task = wanted != CAS_TASK_GUESS ? wanted : guess_task(problem);
  gboolean classify = problem->task == CAS_TASK_CLASSIFICATION;
  if (target->type == CAS_COLUMN_DATE || target->type == CAS_COLUMN_TEXT)
    return cas_fail(error, CAS_ERROR_DATA, _("“%s” cannot be the target: %s."), target->name,
                    reason_to_leave_out(target));
  if (target->missing == problem->table->n_rows)
    return cas_fail(error, CAS_ERROR_DATA, _("The target “%s” is empty in every row."),
                    target->name);
  if (is_constant(target))
    return cas_fail(error, CAS_ERROR_DATA,
                    classify
                        ? _("The target “%s” has only one class, so there is nothing to learn.")
                        : _("The target “%s” has only one value, so there is nothing to learn."),
                    target->name);
  if (!classify && target->type != CAS_COLUMN_NUMBER)
    return cas_fail(error, CAS_ERROR_DATA,
                    _("Regression needs a numeric target, and “%s” holds categories."),
                    target->name);
  for (guint c = problem->target + 1; classify && c < problem->table->columns->len; c++)
    if (problem->roles[c] == CAS_ROLE_TARGET)
      return cas_fail(error, CAS_ERROR_DATA,
                      _("Classification needs a single target. Choose one with --target."));
  return !classify || find_classes(problem, target, error);
}

static void find_rows(CasProblem *problem) {
  const CasTable *table = problem->table;
  for (int row = 0; row < table->n_rows; row++) {
    gboolean complete = TRUE;
    for (int c = problem->target; c < (int)table->columns->len; c++)
      if (problem->roles[c] == CAS_ROLE_TARGET)
        complete &= !isnan(cas_column_value(cas_table_column(table, c), row));
    if (complete)
      g_array_append_val(problem->rows, row);
  }
  guint left_out = table->n_rows - problem->rows->len;
  if (left_out > 0)
    g_ptr_array_add(
        problem->remarks,
        g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "%u row has no target and is left out.",
                                    "%u rows have no target and are left out.", left_out),
                        left_out));
}

static void settle_split(CasProblem *problem, const double *wanted) {
  double total = wanted[CAS_TRAIN] + wanted[CAS_VALIDATION] + wanted[CAS_TEST];
  for (int part = 0; part < CAS_N_PARTS; part++)
    if (total > 0)
      problem->split[part] = wanted[part] / total;
    else if (problem->table->part_rows[CAS_TRAIN] == 0)
      problem->split[part] = usual_split[part];
}

CasProblem *cas_problem_new(CasTable *table, const CasTaskOptions *options, GError **error) {
  g_autoptr(CasProblem) problem = g_atomic_rc_box_new0(CasProblem);
  problem->table = cas_table_ref(table);
  problem->roles = g_new0(CasRole, table->columns->len);
  problem->classes = g_ptr_array_new_with_free_func(g_free);
  problem->rows = g_array_new(FALSE, FALSE, sizeof(int));
  problem->remarks = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < table->remarks->len; i++)
    g_ptr_array_add(problem->remarks, g_strdup(table->remarks->pdata[i]));
  if (!mark_ignored(problem, options->ignored, error) ||
      !mark_targets(problem, options->target, error) || !vet_columns(problem, error) ||
      !settle_task(problem, options->task, error))
    return NULL;
  find_rows(problem);
  settle_split(problem, options->split);
  return g_steal_pointer(&problem);
}

CasProblem *cas_problem_ref(CasProblem *problem) {
  return g_atomic_rc_box_acquire(problem);
}

static void clear(gpointer data) {
  CasProblem *problem = data;
  cas_table_unref(problem->table);
  g_free(problem->roles);
  g_clear_pointer(&problem->levels, g_array_unref);
  g_ptr_array_unref(problem->classes);
  g_array_unref(problem->rows);
  g_ptr_array_unref(problem->remarks);
}

void cas_problem_unref(CasProblem *problem) {
  g_atomic_rc_box_release_full(problem, clear);
}

static int compare_doubles(gconstpointer a, gconstpointer b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int cas_problem_class(const CasProblem *problem, int row) {
  double value = cas_column_value(cas_table_column(problem->table, problem->target), row);
  guint index = 0;
  g_array_binary_search(problem->levels, &value, compare_doubles, &index);
  return (int)index;
}

const char *cas_role_id(CasRole role) {
  static const char *const ids[] = {"input", "target", "ignore"};
  return ids[role];
}
