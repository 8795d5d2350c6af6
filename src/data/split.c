#include "data/split.h"

#include "data/deck.h"
#include "data/picture-roles.h"
#include "data/timeline.h"

/* The first lot of a class trains, unless groups are too few for that. The last groups go to parts
 * that would otherwise stay empty. */
static int fill_every_part(const CasDeck *deck, int position, const int *dealt) {
  const CasProblem *problem = deck->problem;
  gboolean few = problem->groups && deck->n_lots < CAS_N_PARTS * (int)problem->classes->len;
  if (position == 0 || (!few && deck->lots[position].class != deck->lots[position - 1].class))
    return CAS_TRAIN;
  for (int part = CAS_N_PARTS - 1, n_empty = 0; problem->groups && part > CAS_TRAIN; part--)
    if (problem->split[part] > 0 && dealt[part] == 0 && ++n_empty >= deck->n_lots - position)
      return part;
  return -1;
}

CasSplit *cas_split_of_parts(const CasProblem *problem, const int *parts) {
  CasSplit *split = g_new(CasSplit, 1);
  guint counts[CAS_N_PARTS] = {0};
  for (guint i = 0; i < problem->rows->len; i++)
    if (parts[i] < CAS_N_PARTS)
      counts[parts[i]]++;
  for (int part = 0; part < CAS_N_PARTS; part++)
    split->rows[part] = g_array_set_size(g_array_new(FALSE, FALSE, sizeof(int)), counts[part]);
  for (int i = (int)problem->rows->len - 1; i >= 0; i--)
    if (parts[i] < CAS_N_PARTS)
      g_array_index(split->rows[parts[i]], int, --counts[parts[i]]) =
          g_array_index(problem->rows, int, i);
  return split;
}

static int *deal_at_random(const CasProblem *problem, const int *rows, int n_rows, guint64 seed) {
  g_auto(CasDeck) deck = cas_deck_new(problem, rows, n_rows, TRUE, seed);
  /* In this order, the classes' names change nothing. */
  cas_deck_sort(&deck, CAS_CLASSES_AS_THEY_COME);
  cas_deck_deal(&deck, problem->split, CAS_N_PARTS, fill_every_part);
  return cas_deck_shares(&deck);
}

CasSplit *cas_split_new(const CasProblem *problem, guint64 seed) {
  const int *rows = (const int *)problem->rows->data;
  int n_rows = (int)problem->rows->len;
  int n_dealt = 0;
  while (n_dealt < n_rows && rows[n_dealt] < problem->n_dealt)
    n_dealt++;
  g_autofree int *parts =
      problem->moments ? cas_deal_periods(problem, rows, n_dealt, problem->split, CAS_N_PARTS)
                       : deal_at_random(problem, rows, n_dealt, seed);
  parts = g_renew(int, parts, n_rows + 1);
  const int *own = problem->table->part_rows;
  for (int i = n_dealt; i < n_rows; i++)
    parts[i] = (rows[i] >= own[CAS_TRAIN]) + (rows[i] >= own[CAS_TRAIN] + own[CAS_VALIDATION]);
  cas_follow_copies(problem, parts);
  return cas_split_of_parts(problem, parts);
}

void cas_split_free(CasSplit *split) {
  for (int part = 0; part < CAS_N_PARTS; part++)
    g_array_unref(split->rows[part]);
  g_free(split);
}
