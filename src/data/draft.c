/* Makes a problem of a table: its roles, task, rows and classes, and what stands against it. */
#include "core/error.h"
#include "data/outcomes.h"
#include "data/remarks.h"
#include "data/roles.h"
#include "data/sequences.h"
#include "data/split-rules.h"

#include <math.h>

/* A numeric target with at most this many whole values is taken for classes. */
#define MAX_GUESSED_CLASSES 10
#define MAX_MISREAD_LISTED 20

static const CasColumn *first_target(const CasProblem *problem) {
  return cas_table_column(problem->table, problem->target);
}

/* More values also pass where the column is meant for labels and they count from 0 or 1. */
static CasTask guess_task(const CasProblem *problem) {
  const CasTable *table = problem->table;
  const CasColumn *target = first_target(problem);
  if (problem->n_targets > 1 || target->type == CAS_COLUMN_DATE ||
      target->notation.form == CAS_FORM_DURATION)
    return CAS_TASK_REGRESSION;
  if (target->type != CAS_COLUMN_NUMBER)
    return CAS_TASK_CLASSIFICATION;
  gboolean labels = table->is_encoded || cas_column_names_classes(target);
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
  const int *rows = (const int *)problem->rows->data;
  for (guint i = 0; i < problem->rows->len; i++)
    if (problem->sequences != CAS_SEQUENCES_WHOLE ||
        cas_problem_starts_sequence(problem, rows, (int)i))
      g_array_index(problem->class_rows, int, cas_problem_class(problem, rows[i]))++;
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
  for (int row = 0; row < table->n_rows && problem->sequences == CAS_SEQUENCES_NONE; row++)
    if (!lacking[row])
      g_array_append_val(problem->rows, row);
}

static char *object_to_target(const CasProblem *problem, const CasColumn *target) {
  gboolean classify = problem->task == CAS_TASK_CLASSIFICATION;
  if (target->type == CAS_COLUMN_DATE)
    return g_strdup_printf(
        _("“%s” cannot be the target: it holds dates. Set its type (--number) to "
          "count it in days."),
        target->name);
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

/* A line for each column in use that has a problem, so that one try shows them all; or NULL. */
static char *list_misread(const CasProblem *problem) {
  g_autoptr(GString) text = g_string_new(NULL);
  int count = 0;
  for (int c = 0; c < (int)problem->table->columns->len; c++) {
    const char *fault = cas_table_column(problem->table, c)->problem;
    if (fault && problem->roles[c] != CAS_ROLE_IGNORE && count++ < MAX_MISREAD_LISTED)
      g_string_append_printf(text, "%s%s", count > 1 ? "\n" : "", fault);
  }
  if (count > MAX_MISREAD_LISTED)
    g_string_append_printf(g_string_append_c(text, '\n'), _("In all, %d columns cannot be read."),
                           count);
  return count > 0 ? g_strdup(text->str) : NULL;
}

static char *find_objection(CasProblem *problem) {
  const CasTable *table = problem->table;
  if (table->n_rows == 0)
    return g_strdup(_("There are no rows of data."));
  char *misread = list_misread(problem);
  problem->misread = misread != NULL;
  if (misread)
    return misread;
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
  problem->order_column = -1;
  if (!cas_assign_roles(problem, options, error))
    return NULL;
  problem->task = options->task != CAS_TASK_GUESS ? options->task : guess_task(problem);
  problem->task_guessed = options->task == CAS_TASK_GUESS && table->task == CAS_TASK_GUESS;
  gboolean has_steps = (options->as_sequences || table->sequence_column) && options->horizon == 0;
  g_autofree char *against_steps = has_steps ? cas_settle_sequences(problem, options) : NULL;
  find_rows(problem);
  if (problem->multi_label)
    problem->task = CAS_TASK_REGRESSION;
  if (problem->task == CAS_TASK_CLASSIFICATION)
    find_classes(problem);
  problem->objection = find_objection(problem);
  if (!problem->objection)
    problem->objection = g_steal_pointer(&against_steps);
  cas_settle_split(problem, options);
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
