#include "study/folds.h"

#include "core/error.h"
#include "data/deck.h"

#define USUAL_VALIDATION_SHARE 0.25

int cas_count_folds(const CasProblem *problem, int folds, GError **error) {
  if (folds == 0)
    return 1;
  if (folds == CAS_LEAVE_ONE_GROUP_OUT && !problem->groups)
    return cas_fail(error, CAS_ERROR_DATA,
                    _("Leaving one group out needs a column with the role “group” (--group)."));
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
static void hold_out(CasDeck *deck, int test_fold, double validation_share) {
  double debt = 0;
  int last_class = -1;
  for (CasLot *lot = deck->lots; lot < deck->lots + deck->n_lots; lot++) {
    lot->share = lot->share == test_fold ? CAS_TEST : CAS_TRAIN;
    if (lot->share == CAS_TEST)
      continue;
    debt += validation_share * lot->n_rows;
    if (lot->class == last_class && debt >= 0.5 * lot->n_rows) {
      lot->share = CAS_VALIDATION;
      debt -= lot->n_rows;
    }
    last_class = lot->class;
  }
}

CasSplit *cas_fold_split(const CasProblem *problem, int folds, guint64 seed, int fold) {
  if (folds == 0)
    return cas_split_new(problem, seed);
  g_auto(CasDeck) deck =
      cas_deck_new(problem, (const int *)problem->rows->data, (int)problem->rows->len, TRUE, seed);
  if (!problem->groups)
    cas_deck_sort(&deck, CAS_CLASSES_BY_NUMBER);
  cas_deck_deal(&deck, NULL, folds == CAS_LEAVE_ONE_GROUP_OUT ? deck.n_lots : folds, NULL);
  double learning = problem->split[CAS_TRAIN] + problem->split[CAS_VALIDATION];
  hold_out(&deck, fold,
           learning > 0 ? problem->split[CAS_VALIDATION] / learning : USUAL_VALIDATION_SHARE);
  g_autofree int *parts = cas_deck_shares(&deck);
  return cas_split_of_parts(problem, parts);
}
