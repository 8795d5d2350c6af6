#include "study/folds.h"

#include "core/error.h"
#include "data/deck.h"
#include "data/timeline.h"

#define USUAL_VALIDATION_SHARE 0.25

static gboolean goes_forward(const CasProblem *problem, int folds) {
  return problem->moments && folds > 0;
}

int cas_count_folds(const CasProblem *problem, int folds, GError **error) {
  if (folds == 0)
    return 1;
  if (folds == CAS_LEAVE_ONE_GROUP_OUT && problem->group_column < 0)
    return cas_fail(error, CAS_ERROR_DATA,
                    _("Leaving one group out needs a column with the role “group” (--group)."));
  if (goes_forward(problem, folds))
    return folds + 2 <= problem->n_moments
               ? folds
               : cas_fail(error, CAS_ERROR_DATA,
                          _("%s has %d different times, too few for %d folds."),
                          problem->table->name, problem->n_moments, folds);
  guint n_lots = problem->groups ? (guint)problem->n_groups : problem->rows->len;
  int count = folds == CAS_LEAVE_ONE_GROUP_OUT ? (int)n_lots : folds;
  if (count < 2 || count > (int)n_lots)
    return cas_fail(error, CAS_ERROR_DATA,
                    problem->groups ? _("%s has %u groups, too few for %d folds.")
                                    : _("%s has %u rows, too few for %d folds."),
                    problem->table->name, n_lots, MAX(count, 2));
  return count;
}

/* Turns each lot's fold into its part. A class's first lot always trains. */
static void hold_out(CasDeck *deck, int test_fold, double share) {
  double debt = 0;
  int last_class = -1;
  for (CasLot *lot = deck->lots; lot < deck->lots + deck->n_lots; lot++) {
    lot->share = lot->share == test_fold ? CAS_TEST : CAS_TRAIN;
    if (lot->share == CAS_TEST)
      continue;
    debt += share * lot->n_rows;
    if (lot->class == last_class && debt >= 0.5 * lot->n_rows) {
      lot->share = CAS_VALIDATION;
      debt -= lot->n_rows;
    }
    last_class = lot->class;
  }
}

/* Of the rows that are not tested. A table that was too small to split has no shares to go by. */
static double validation_share(const CasProblem *problem) {
  double learning = problem->split[CAS_TRAIN] + problem->split[CAS_VALIDATION];
  gboolean unsplit = problem->split_by == CAS_SPLIT_NONE && problem->split_guessed;
  return learning > 0 && !unsplit ? problem->split[CAS_VALIDATION] / learning
                                  : USUAL_VALIDATION_SHARE;
}

static CasSplit *forward_split(const CasProblem *problem, int folds, int fold) {
  const int *rows = (const int *)problem->rows->data;
  int n_rows = (int)problem->rows->len;
  g_autofree int *parts = cas_deal_periods(problem, rows, n_rows, NULL, folds + 1);
  g_autoptr(GArray) early = g_array_new(FALSE, FALSE, sizeof(int));
  for (int i = 0; i < n_rows; i++)
    if (parts[i] <= fold)
      g_array_append_val(early, rows[i]);
  double share = validation_share(problem);
  g_autofree int *early_parts = cas_deal_periods(problem, (const int *)early->data, (int)early->len,
                                                 (double[]){1 - share, share}, 2);
  for (int i = 0, next = 0; i < n_rows; i++)
    parts[i] = parts[i] <= fold       ? early_parts[next++]
               : parts[i] == fold + 1 ? CAS_TEST
                                      : CAS_N_PARTS;
  return cas_split_of_parts(problem, parts);
}

CasSplit *cas_fold_split(const CasProblem *problem, int folds, guint64 seed, int fold) {
  if (folds == 0)
    return cas_split_new(problem, seed);
  if (goes_forward(problem, folds))
    return forward_split(problem, folds, fold);
  g_auto(CasDeck) deck =
      cas_deck_new(problem, (const int *)problem->rows->data, (int)problem->rows->len, TRUE, seed);
  if (problem->group_column < 0)
    cas_deck_sort(&deck, CAS_CLASSES_BY_NUMBER);
  cas_deck_deal(&deck, NULL, folds == CAS_LEAVE_ONE_GROUP_OUT ? deck.n_lots : folds, NULL);
  hold_out(&deck, fold, validation_share(problem));
  g_autofree int *parts = cas_deck_shares(&deck);
  return cas_split_of_parts(problem, parts);
}

char *cas_describe_folds(const CasProblem *problem, int folds) {
  if (folds == 0)
    return cas_problem_describe_split(problem);
  if (goes_forward(problem, folds))
    return g_strdup_printf(_("The rows are cut into %d periods. Each but the first is tested in "
                             "turn, after learning from earlier rows alone."),
                           folds + 1);
  if (problem->group_column >= 0)
    return g_strdup_printf(_("Rows that agree in “%s” stay in one fold."),
                           cas_table_column(problem->table, problem->group_column)->name);
  return g_strdup(problem->groups
                      ? _("Rows repeat more often than chance explains, so those with the same "
                          "inputs stay in one fold.")
                      : _("The rows are dealt into folds at random."));
}
