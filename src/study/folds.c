#include "study/folds.h"

#include "core/error.h"
#include "data/deck.h"
#include "data/timeline.h"

#include <math.h>

#define USUAL_VALIDATION_SHARE 0.25

static gboolean goes_forward(const CasProblem *problem, int folds) {
  return problem->moments && folds > 0;
}

/* Whether each lot has one class. */
static gboolean is_stratified(const CasProblem *problem) {
  return problem->group_column < 0 || problem->sequences == CAS_SEQUENCES_WHOLE;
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
  if (is_stratified(problem))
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
  if (problem->sequences != CAS_SEQUENCES_NONE)
    return g_strdup(_("Each sequence stays whole in one fold."));
  if (problem->table->copies && problem->group_column < 0 && problem->groups)
    return g_strdup(_("Copies of a picture stay in one fold."));
  if (problem->group_column >= 0)
    return g_strdup_printf(_("Rows that agree in “%s” stay in one fold."),
                           cas_table_column(problem->table, problem->group_column)->name);
  return g_strdup(problem->groups
                      ? _("Rows repeat more often than chance explains, so those with the same "
                          "inputs stay in one fold.")
                      : _("The rows are dealt into folds at random."));
}

/* Fills in a part for each of the problem's rows, and gives those that a sweep may deal anew. */
static GArray *rows_to_deal(const CasProblem *problem, const CasSplit *split, int folds,
                            int *parts) {
  GArray *rows = g_array_new(FALSE, FALSE, sizeof(int));
  guint next[CAS_N_PARTS] = {0};
  for (guint i = 0; i < problem->rows->len; i++) {
    int row = g_array_index(problem->rows, int, i);
    parts[i] = CAS_N_PARTS;
    for (int part = 0; part < CAS_N_PARTS; part++)
      if (next[part] < split->rows[part]->len &&
          g_array_index(split->rows[part], int, next[part]) == row) {
        parts[i] = part;
        next[part]++;
      }
    if (parts[i] < CAS_TEST && (folds != 0 || row < problem->n_dealt))
      g_array_append_val(rows, row);
  }
  return rows;
}

int cas_count_sweep_folds(const CasProblem *problem, int folds, guint64 first_seed,
                          GError **error) {
  int count = cas_count_folds(problem, folds, error);
  if (count == 0 || folds != CAS_LEAVE_ONE_GROUP_OUT)
    return count;
  g_autoptr(CasSplit) first = cas_split_new(problem, first_seed);
  g_autofree int *parts = g_new(int, problem->rows->len);
  g_autoptr(GArray) rows = rows_to_deal(problem, first, folds, parts);
  g_auto(CasDeck) deck = cas_deck_new(problem, (const int *)rows->data, (int)rows->len, TRUE, 0);
  return deck.n_lots;
}

/* A part for each of the rows: training, validation or none. */
static int *deal_anew(const CasProblem *problem, const GArray *rows, int folds, guint64 seed,
                      int fold) {
  const int *list = (const int *)rows->data;
  if (goes_forward(problem, folds)) {
    int *parts = cas_deal_periods(problem, list, (int)rows->len, NULL, folds + 1);
    for (guint i = 0; i < rows->len; i++)
      parts[i] = parts[i] <= fold ? CAS_TRAIN : parts[i] == fold + 1 ? CAS_VALIDATION : CAS_N_PARTS;
    return parts;
  }
  g_auto(CasDeck) deck = cas_deck_new(problem, list, (int)rows->len, TRUE, seed);
  if (is_stratified(problem))
    cas_deck_sort(&deck, CAS_CLASSES_AS_THEY_COME);
  if (folds == 0) {
    hold_out(&deck, -1, validation_share(problem));
    return cas_deck_shares(&deck);
  }
  cas_deck_deal(&deck, NULL, folds == CAS_LEAVE_ONE_GROUP_OUT ? deck.n_lots : folds, NULL);
  for (CasLot *lot = deck.lots; lot < deck.lots + deck.n_lots; lot++)
    lot->share = lot->share == fold ? CAS_VALIDATION : CAS_TRAIN;
  return cas_deck_shares(&deck);
}

CasSplit *cas_sweep_split(const CasProblem *problem, int folds, guint64 first_seed, guint64 seed,
                          int fold) {
  gboolean keeps_test_rows = problem->moments || problem->split[CAS_TEST] == 0;
  if (folds == 0 && (keeps_test_rows || seed == first_seed))
    return cas_split_new(problem, seed);
  g_autoptr(CasSplit) first = cas_split_new(problem, first_seed);
  g_autofree int *parts = g_new(int, problem->rows->len);
  g_autoptr(GArray) rows = rows_to_deal(problem, first, folds, parts);
  g_autofree int *dealt = deal_anew(problem, rows, folds, seed, fold);
  for (guint i = 0, next = 0; next < rows->len; i++)
    if (g_array_index(problem->rows, int, i) == g_array_index(rows, int, next))
      parts[i] = dealt[next++];
  return cas_split_of_parts(problem, parts);
}

char *cas_describe_sweep_folds(const CasProblem *problem, int folds) {
  g_autofree char *own = cas_problem_describe_split(problem);
  return g_strjoin(" ", own,
                   folds == 0 ? _("Any test rows are the same in every run.")
                   : goes_forward(problem, folds)
                       ? _("Any test rows are the same in every run, and periods of the earlier "
                           "rows validate in turn.")
                       : _("Any test rows are the same in every run, and folds of the other rows "
                           "validate in turn."),
                   NULL);
}

typedef struct {
  double turn; /* the earlier, the sooner it is kept */
  int index;
} Turn;

static int by_turn(const void *a, const void *b) {
  const Turn *x = a;
  const Turn *y = b;
  return x->turn != y->turn ? (x->turn > y->turn) - (x->turn < y->turn) : y->index - x->index;
}

static void keep_rows(GArray *rows, const CasProblem *problem, guint count, guint64 seed) {
  if (count >= rows->len)
    return;
  int *list = (int *)rows->data;
  g_auto(CasDeck) deck = cas_deck_new(problem, list, (int)rows->len, FALSE, seed);
  cas_deck_sort(&deck, CAS_CLASSES_AS_THEY_COME);
  g_autofree Turn *turns = g_new0(Turn, rows->len);
  /* Each class's rows are spread evenly over the turns, and its first comes first. */
  for (int first = 0, end = 0; first < deck.n_lots; first = end) {
    while (end < deck.n_lots && deck.lots[end].class == deck.lots[first].class)
      end++;
    for (int i = first; i < end; i++)
      turns[i] = (Turn){problem->moments ? -problem->moments[list[deck.lots[i].index]]
                                         : (double)(i - first) / (end - first),
                        deck.lots[i].index};
  }
  qsort(turns, rows->len, sizeof *turns, by_turn);
  for (guint i = count; i < rows->len; i++)
    list[turns[i].index] = -1;
  for (guint i = 0, kept = 0; i < rows->len; i++)
    if (list[i] >= 0)
      list[kept++] = list[i];
  g_array_set_size(rows, count);
}

static GArray *last_steps(const CasProblem *problem, const GArray *rows) {
  const int *list = (const int *)rows->data;
  GArray *last = g_array_new(FALSE, FALSE, sizeof(int));
  for (guint i = 0; i < rows->len; i++)
    if (i + 1 == rows->len || problem->groups[list[i + 1]] != problem->groups[list[i]])
      g_array_append_val(last, list[i]);
  return last;
}

GArray *cas_counted_rows(const CasProblem *problem, GArray *rows) {
  return problem->sequences == CAS_SEQUENCES_WHOLE ? last_steps(problem, rows) : g_array_ref(rows);
}

static void keep_sequences(GArray *rows, const CasProblem *problem, double share, guint64 seed) {
  g_autoptr(GArray) last = last_steps(problem, rows);
  keep_rows(last, problem, (guint)fmax(round(share * last->len), 1), seed);
  g_autofree gboolean *is_kept = g_new0(gboolean, problem->n_groups);
  for (guint i = 0; i < last->len; i++)
    is_kept[problem->groups[g_array_index(last, int, i)]] = TRUE;
  int *list = (int *)rows->data;
  guint count = 0;
  for (guint i = 0; i < rows->len; i++)
    if (is_kept[problem->groups[list[i]]])
      list[count++] = list[i];
  g_array_set_size(rows, count);
}

void cas_split_shrink(CasSplit *split, const CasProblem *problem, int n_rows, guint64 seed) {
  g_autoptr(GArray) scored = cas_counted_rows(problem, split->rows[CAS_TRAIN]);
  double share = (double)n_rows / scored->len;
  for (int part = CAS_TRAIN; part <= CAS_VALIDATION; part++) {
    GArray *rows = split->rows[part];
    if (problem->sequences != CAS_SEQUENCES_NONE)
      keep_sequences(rows, problem, share, seed);
    else
      keep_rows(rows, problem, (guint)fmax(round(share * rows->len), 1), seed);
  }
}
