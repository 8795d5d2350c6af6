#include "data/deck.h"

#include "core/random.h"
#include "data/timeline.h"

/* Numbers the groups as they first come up, and returns the size of each. */
static int *gather_groups(CasDeck *deck) {
  const CasProblem *problem = deck->problem;
  g_autofree int *numbers = g_new0(int, problem->n_groups); /* from 1 */
  int *sizes = g_new0(int, problem->n_groups);
  deck->lot_of = g_new(int, deck->n_rows);
  deck->n_lots = 0;
  for (int i = 0; i < deck->n_rows; i++) {
    int *number = &numbers[cas_problem_group(problem, deck->rows[i])];
    *number = *number ? *number : ++deck->n_lots;
    deck->lot_of[i] = *number - 1;
    /* A sequence with one target is one case, however long it is. */
    sizes[*number - 1] = problem->sequences == CAS_SEQUENCES_WHOLE ? 1 : sizes[*number - 1] + 1;
  }
  return sizes;
}

CasDeck cas_deck_new(const CasProblem *problem, const int *rows, int n_rows, gboolean grouped,
                     guint64 seed) {
  CasDeck deck = {problem, rows, n_rows, .n_lots = n_rows};
  g_autofree int *sizes = grouped && problem->groups ? gather_groups(&deck) : NULL;
  g_autofree int *order = g_new(int, deck.n_lots);
  for (int i = 0; i < deck.n_lots; i++)
    order[i] = i;
  CasRandom random = cas_random_new(seed, CAS_STREAM_SPLIT);
  cas_random_shuffle(&random, order, deck.n_lots);
  deck.lots = g_new(CasLot, deck.n_lots);
  for (int i = 0; i < deck.n_lots; i++)
    deck.lots[i] = (CasLot){order[i], .n_rows = sizes ? sizes[order[i]] : 1};
  return deck;
}

void cas_deck_clear(CasDeck *deck) {
  g_free(deck->lot_of);
  g_free(deck->lots);
}

static int lot_of(const CasDeck *deck, int row_index) {
  return deck->lot_of ? deck->lot_of[row_index] : row_index;
}

static void find_classes(CasDeck *deck) {
  g_autofree int *classes = g_new0(int, deck->n_lots);
  for (int i = deck->n_rows - 1; i >= 0; i--)
    classes[lot_of(deck, i)] = cas_problem_class(deck->problem, deck->rows[i]);
  for (int i = 0; i < deck->n_lots; i++)
    deck->lots[i].class = classes[deck->lots[i].index];
}

void cas_deck_sort(CasDeck *deck, CasClassOrder order) {
  int n_classes = (int)deck->problem->classes->len;
  if (n_classes == 0)
    return;
  find_classes(deck);
  g_autofree int *counts = g_new0(int, n_classes);
  g_autofree int *next = g_new0(int, n_classes);
  for (int i = 0; i < deck->n_lots; i++)
    counts[deck->lots[i].class]++;
  gboolean by_number = order == CAS_CLASSES_BY_NUMBER;
  for (int i = 0, placed = 0; placed < deck->n_lots; i++) {
    int class = by_number ? i : deck->lots[i].class;
    next[class] = counts[class] > 0 ? placed : next[class];
    placed += counts[class];
    counts[class] = 0;
  }
  g_autofree CasLot *shuffled = deck->lots;
  deck->lots = g_new0(CasLot, deck->n_lots);
  for (int i = 0; i < deck->n_lots; i++)
    deck->lots[next[shuffled[i].class]++] = shuffled[i];
}

/* Counts carry over from class to class, so rounding does not add up. */
static int neediest(const double *shares, int n_shares, const int *dealt, int total) {
  int choice = 0;
  double largest_debt = -G_MAXDOUBLE;
  for (int share = 0; share < n_shares; share++) {
    double debt = (shares ? shares[share] * total : 0) - dealt[share];
    if ((!shares || shares[share] > 0) && debt > largest_debt) {
      choice = share;
      largest_debt = debt;
    }
  }
  return choice;
}

void cas_deck_deal(CasDeck *deck, const double *shares, int n_shares, CasDealRule *rule) {
  g_autofree int *dealt = g_new0(int, n_shares);
  for (int i = 0, total = 0; i < deck->n_lots; i++) {
    CasLot *lot = &deck->lots[i];
    int ruled = rule ? rule(deck, i, dealt) : -1;
    total += lot->n_rows;
    lot->share = ruled >= 0 ? ruled : neediest(shares, n_shares, dealt, total);
    dealt[lot->share] += lot->n_rows;
  }
}

int *cas_deck_shares(const CasDeck *deck) {
  int *shares = g_new0(int, deck->n_rows + 1);
  for (int i = 0; i < deck->n_lots; i++)
    shares[deck->lots[i].index] = deck->lots[i].share;
  /* Backwards, as no lot's index is above that of its rows. */
  for (int i = deck->n_rows - 1; deck->lot_of && i >= 0; i--)
    shares[i] = shares[deck->lot_of[i]];
  return shares;
}

int *cas_deal_folds(const CasProblem *problem, const GArray *rows, int n_folds,
                    gboolean stratified) {
  const int *list = (const int *)rows->data;
  for (guint i = 1; problem->moments && i < rows->len; i++)
    if (problem->moments[list[i]] != problem->moments[list[0]])
      return cas_deal_periods(problem, list, (int)rows->len, NULL, n_folds);
  gboolean grouped = FALSE;
  for (guint i = 1; problem->groups && i < rows->len; i++)
    grouped |= problem->groups[list[i]] != problem->groups[list[0]];
  g_auto(CasDeck) deck = cas_deck_new(problem, list, (int)rows->len, grouped, 0);
  if (stratified && (!grouped || problem->group_column < 0))
    cas_deck_sort(&deck, CAS_CLASSES_BY_NUMBER);
  cas_deck_deal(&deck, NULL, n_folds, NULL);
  return cas_deck_shares(&deck);
}
