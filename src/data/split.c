#include "data/split.h"

#include "core/random.h"

#include <string.h>

static void follow_table(const CasProblem *problem, guint8 *parts) {
  for (int part = 0; part < CAS_N_PARTS; part++)
    for (int i = 0; i < problem->table->part_rows[part]; i++)
      *parts++ = part;
}

typedef struct {
  const double *shares;
  int dealt[CAS_N_PARTS];
  int total;
} Dealer;

/* The part that is furthest behind its share. Counts carry over from class to class, so rounding
 * does not add up. */
static CasPart neediest(const Dealer *dealer, int n_rows) {
  CasPart choice = CAS_TRAIN;
  double largest_debt = -G_MAXDOUBLE;
  for (int part = 0; part < CAS_N_PARTS; part++) {
    double debt = dealer->shares[part] * (dealer->total + n_rows) - dealer->dealt[part];
    if (dealer->shares[part] > 0 && debt > largest_debt) {
      choice = part;
      largest_debt = debt;
    }
  }
  return choice;
}

static CasPart deal(Dealer *dealer, CasPart part, int n_rows) {
  dealer->dealt[part] += n_rows;
  dealer->total += n_rows;
  return part;
}

static int class_of(const CasProblem *problem, int row) {
  return problem->levels ? cas_problem_class(problem, row) : 0;
}

/* Shuffles the rows and sorts them by class. Classes take their turn in the order they first come
 * up, so their names change nothing. */
static void stratify(const CasProblem *problem, guint64 seed, int *rows, int n_rows) {
  CasRandom random = cas_random_new(seed, CAS_STREAM_SPLIT);
  cas_random_shuffle(&random, rows, n_rows);
  g_autoptr(GPtrArray) strata = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  g_autofree GArray **stratum_of = g_new0(GArray *, problem->classes->len + 1);
  for (int i = 0; i < n_rows; i++) {
    int class = class_of(problem, rows[i]);
    if (!stratum_of[class]) {
      stratum_of[class] = g_array_new(FALSE, FALSE, sizeof(int));
      g_ptr_array_add(strata, stratum_of[class]);
    }
    g_array_append_val(stratum_of[class], rows[i]);
  }
  for (guint s = 0; s < strata->len; s++) {
    const GArray *stratum = strata->pdata[s];
    memcpy(rows, stratum->data, stratum->len * sizeof(int));
    rows += stratum->len;
  }
}

static void deal_rows(const CasProblem *problem, guint64 seed, int n_rows, guint8 *parts) {
  g_autofree int *order = g_memdup2(problem->rows->data, n_rows * sizeof(int));
  stratify(problem, seed, order, n_rows);
  Dealer dealer = {.shares = problem->split};
  for (int i = 0; i < n_rows; i++) {
    gboolean first_of_class =
        i == 0 || class_of(problem, order[i]) != class_of(problem, order[i - 1]);
    parts[order[i]] = deal(&dealer, first_of_class ? CAS_TRAIN : neediest(&dealer, 1), 1);
  }
}

/* The last groups go to parts that would otherwise stay empty. */
static CasPart part_for_group(const Dealer *dealer, int n_rows, int groups_left) {
  for (int part = CAS_N_PARTS - 1, n_empty = 0; part > CAS_TRAIN; part--)
    if (dealer->shares[part] > 0 && dealer->dealt[part] == 0 && ++n_empty >= groups_left)
      return part;
  return neediest(dealer, n_rows);
}

/* A group counts towards the class of its first row. */
static void deal_groups(const CasProblem *problem, guint64 seed, int n_rows, guint8 *parts) {
  const int *rows = (const int *)problem->rows->data;
  g_autofree int *sizes = g_new0(int, problem->n_groups);
  g_autofree int *leaders = g_new0(int, problem->n_groups);
  g_autofree guint8 *group_parts = g_new0(guint8, problem->n_groups);
  int n_groups = 0;
  for (int i = 0; i < n_rows; i++)
    if (sizes[problem->groups[rows[i]]]++ == 0)
      leaders[n_groups++] = rows[i];
  stratify(problem, seed, leaders, n_groups);
  Dealer dealer = {.shares = problem->split};
  gboolean few = n_groups < CAS_N_PARTS * (int)problem->classes->len;
  for (int i = 0; i < n_groups; i++) {
    int group = problem->groups[leaders[i]];
    gboolean trains =
        i == 0 || (!few && class_of(problem, leaders[i]) != class_of(problem, leaders[i - 1]));
    group_parts[group] =
        deal(&dealer, trains ? CAS_TRAIN : part_for_group(&dealer, sizes[group], n_groups - i),
             sizes[group]);
  }
  for (int i = 0; i < n_rows; i++)
    parts[rows[i]] = group_parts[problem->groups[rows[i]]];
}

CasSplit *cas_split_new(const CasProblem *problem, guint64 seed) {
  g_autofree guint8 *parts = g_new0(guint8, problem->table->n_rows + 1);
  int n_dealt = 0;
  while (n_dealt < (int)problem->rows->len &&
         g_array_index(problem->rows, int, n_dealt) < problem->n_dealt)
    n_dealt++;
  follow_table(problem, parts);
  if (n_dealt > 0)
    (problem->groups ? deal_groups : deal_rows)(problem, seed, n_dealt, parts);

  CasSplit *split = g_new(CasSplit, 1);
  for (int part = 0; part < CAS_N_PARTS; part++)
    split->rows[part] = g_array_new(FALSE, FALSE, sizeof(int));
  for (guint i = 0; i < problem->rows->len; i++) {
    int row = g_array_index(problem->rows, int, i);
    g_array_append_val(split->rows[parts[row]], row);
  }
  return split;
}

void cas_split_free(CasSplit *split) {
  for (int part = 0; part < CAS_N_PARTS; part++)
    g_array_unref(split->rows[part]);
  g_free(split);
}
