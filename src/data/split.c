#include "data/split.h"

#include "core/random.h"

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
static CasPart deal(Dealer *dealer, gboolean first_of_class) {
  CasPart choice = CAS_TRAIN;
  double largest_debt = -G_MAXDOUBLE;
  dealer->total++;
  for (int part = 0; part < CAS_N_PARTS && !first_of_class; part++) {
    double debt = dealer->shares[part] * dealer->total - dealer->dealt[part];
    if (dealer->shares[part] > 0 && debt > largest_debt) {
      choice = part;
      largest_debt = debt;
    }
  }
  dealer->dealt[choice]++;
  return choice;
}

static void deal_rows(const CasProblem *problem, guint64 seed, guint8 *parts) {
  int n_rows = (int)problem->rows->len;
  g_autofree int *order = g_memdup2(problem->rows->data, n_rows * sizeof(int));
  CasRandom random = cas_random_new(seed, CAS_STREAM_SPLIT);
  cas_random_shuffle(&random, order, n_rows);

  /* Classes take their turn in the order they first come up, so their names change nothing. */
  g_autoptr(GPtrArray) strata = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  g_autofree GArray **stratum_of = g_new0(GArray *, problem->classes->len + 1);
  for (int i = 0; i < n_rows; i++) {
    int class = problem->task == CAS_TASK_CLASSIFICATION ? cas_problem_class(problem, order[i]) : 0;
    if (!stratum_of[class]) {
      stratum_of[class] = g_array_new(FALSE, FALSE, sizeof(int));
      g_ptr_array_add(strata, stratum_of[class]);
    }
    g_array_append_val(stratum_of[class], order[i]);
  }

  Dealer dealer = {.shares = problem->split};
  for (guint s = 0; s < strata->len; s++) {
    const GArray *stratum = strata->pdata[s];
    for (guint i = 0; i < stratum->len; i++)
      parts[g_array_index(stratum, int, i)] = deal(&dealer, i == 0);
  }
}

CasSplit *cas_split_new(const CasProblem *problem, guint64 seed) {
  g_autofree guint8 *parts = g_new0(guint8, problem->table->n_rows);
  if (problem->split[CAS_TRAIN] > 0)
    deal_rows(problem, seed, parts);
  else
    follow_table(problem, parts);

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
