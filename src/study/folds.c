#include "study/folds.h"

#include "core/error.h"
#include "core/random.h"

#define USUAL_VALIDATION_SHARE 0.25

/* What is dealt out whole: a group, or else one row. */
typedef struct {
  int n_rows;
  int class;
  int fold;
  CasPart part;
} Unit;

typedef struct {
  GArray *units;
  int *unit_of; /* for each of the problem's rows */
} Units;

static void clear_units(Units *units) {
  g_array_unref(units->units);
  g_free(units->unit_of);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Units, clear_units)

static int row_at(const CasProblem *problem, guint index) {
  return g_array_index(problem->rows, int, index);
}

static gboolean has_groups(const CasProblem *problem) {
  return cas_problem_group(problem, row_at(problem, 0)) >= 0;
}

static Units find_units(const CasProblem *problem) {
  Units found = {g_array_new(FALSE, FALSE, sizeof(Unit)), g_new0(int, problem->rows->len)};
  g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
  gboolean stratify = problem->task == CAS_TASK_CLASSIFICATION && !has_groups(problem);
  for (guint i = 0; i < problem->rows->len; i++) {
    int group = cas_problem_group(problem, row_at(problem, i));
    int number =
        group < 0 ? 0 : GPOINTER_TO_INT(g_hash_table_lookup(numbers, GINT_TO_POINTER(group)));
    if (number == 0) {
      g_array_append_vals(
          found.units,
          &(Unit){.class = stratify ? cas_problem_class(problem, row_at(problem, i)) : 0}, 1);
      number = (int)found.units->len;
    }
    if (group >= 0)
      g_hash_table_insert(numbers, GINT_TO_POINTER(group), GINT_TO_POINTER(number));
    found.unit_of[i] = number - 1;
    g_array_index(found.units, Unit, number - 1).n_rows++;
  }
  return found;
}

int cas_count_folds(const CasProblem *problem, int folds, GError **error) {
  if (folds == 0)
    return 1;
  if (folds == CAS_LEAVE_ONE_GROUP_OUT && !has_groups(problem))
    return cas_fail(error, CAS_ERROR_DATA,
                    _("Leaving one group out needs a column with the role “group” (--group)."));
  g_auto(Units) found = find_units(problem);
  int count = folds == CAS_LEAVE_ONE_GROUP_OUT ? (int)found.units->len : folds;
  if (count < 2 || count > (int)found.units->len)
    return cas_fail(error, CAS_ERROR_DATA,
                    has_groups(problem) ? _("%s has %u groups, too few for %d folds.")
                                        : _("%s has %u rows, too few for %d folds."),
                    problem->table->name, found.units->len, MAX(count, 2));
  return count;
}

static int by_class(gconstpointer a, gconstpointer b, gpointer units) {
  return ((const Unit *)units)[*(const int *)a].class -
         ((const Unit *)units)[*(const int *)b].class;
}

/* Each unit goes to the fold that has the fewest rows, which deals single rows out in turn. */
static void deal_folds(Unit *units, const GArray *order, int n_folds) {
  g_autofree int *sizes = g_new0(int, n_folds);
  for (guint i = 0; i < order->len; i++) {
    Unit *unit = &units[g_array_index(order, int, i)];
    for (int fold = 1; fold < n_folds; fold++)
      if (sizes[fold] < sizes[unit->fold])
        unit->fold = fold;
    sizes[unit->fold] += unit->n_rows;
  }
}

/* A class's first unit always trains. */
static void deal_parts(Unit *units, const GArray *order, int test_fold, double validation_share) {
  double debt = 0;
  int last_class = -1;
  for (guint i = 0; i < order->len; i++) {
    Unit *unit = &units[g_array_index(order, int, i)];
    if (unit->fold == test_fold) {
      unit->part = CAS_TEST;
      continue;
    }
    debt += validation_share * unit->n_rows;
    if (unit->class == last_class && debt >= 0.5 * unit->n_rows) {
      unit->part = CAS_VALIDATION;
      debt -= unit->n_rows;
    }
    last_class = unit->class;
  }
}

CasSplit *cas_fold_split(const CasProblem *problem, int folds, guint64 seed, int fold) {
  CasSplit *split = cas_split_new(problem, seed);
  if (folds == 0)
    return split;
  g_auto(Units) found = find_units(problem);
  Unit *units = (Unit *)found.units->data;
  g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(int));
  for (int unit = 0; unit < (int)found.units->len; unit++)
    g_array_append_val(order, unit);
  CasRandom random = cas_random_new(seed, CAS_STREAM_SPLIT);
  cas_random_shuffle(&random, (int *)order->data, (int)order->len);
  g_array_sort_with_data(order, by_class, units);

  deal_folds(units, order, folds == CAS_LEAVE_ONE_GROUP_OUT ? (int)order->len : folds);
  double learning = problem->split[CAS_TRAIN] + problem->split[CAS_VALIDATION];
  deal_parts(units, order, fold,
             learning > 0 ? problem->split[CAS_VALIDATION] / learning : USUAL_VALIDATION_SHARE);
  for (int part = 0; part < CAS_N_PARTS; part++)
    g_array_set_size(split->rows[part], 0);
  for (guint i = 0; i < problem->rows->len; i++)
    g_array_append_vals(split->rows[units[found.unit_of[i]].part], &(int){row_at(problem, i)}, 1);
  return split;
}
