#include "compute/cpu/sparsity.h"

#include <math.h>

/* Taking a larger one away would cost the other values their digits. */
#define MAX_BASE 4

/* A key holds the ranks of a row's four rarest inputs. */
#define RANK_BITS 16
#define RANKS_A_KEY 4
#define NO_RANK ((1 << RANK_BITS) - 1)

typedef struct {
  guint64 key;
  int index;
} Entry;

static int compare_entries(const void *a, const void *b) {
  const Entry *first = a;
  const Entry *second = b;
  return first->key != second->key ? (first->key > second->key ? 1 : -1)
                                   : first->index - second->index;
}

static gboolean is_rare(const float *row, const float *bases, int input) {
  return row[input] != (bases ? bases[input] : 0);
}

/* For g_free(): how many rows differ from each base. */
static int *count_rare(const CasRows *rows, int n_inputs, const float *bases) {
  int *counts = g_new0(int, n_inputs);
  const float *values = rows->inputs;
  for (int row = 0; row < rows->n_rows; row++, values += n_inputs)
    for (int i = 0; i < n_inputs; i++)
      counts[i] += is_rare(values, bases, i);
  return counts;
}

/* Boyer and Moore's majority vote. */
float *cas_find_bases(const CasRows *rows, int n_inputs) {
  g_autofree float *bases = g_new0(float, n_inputs);
  g_autofree int *leads = g_new0(int, n_inputs);
  const float *values = rows->inputs;
  for (int row = 0; row < rows->n_rows; row++, values += n_inputs)
    for (int i = 0; i < n_inputs; i++) {
      bases[i] = leads[i] == 0 ? values[i] : bases[i];
      leads[i] += values[i] == bases[i] ? 1 : -1;
    }
  g_autofree int *counts = count_rare(rows, n_inputs, bases);
  gboolean has_any = FALSE;
  for (int i = 0; i < n_inputs; i++) {
    bases[i] = counts[i] <= rows->n_rows / 2 && fabsf(bases[i]) <= MAX_BASE ? bases[i] : 0;
    has_any |= bases[i] != 0;
  }
  return has_any ? g_steal_pointer(&bases) : NULL;
}

/* Sorts the inputs from the rarest, and returns how many are mostly at their base. */
static int rank_inputs(const CasRows *rows, int n_inputs, const float *bases, Entry *inputs) {
  g_autofree int *counts = count_rare(rows, n_inputs, bases);
  int n_sparse = 0;
  for (int i = 0; i < n_inputs; i++) {
    inputs[i] = (Entry){counts[i], i};
    n_sparse += counts[i] <= rows->n_rows / 2;
  }
  qsort(inputs, n_inputs, sizeof *inputs, compare_entries);
  return MIN(n_sparse, NO_RANK);
}

static guint64 key_of(const float *row, const float *bases, const Entry *ranked, int n_sparse) {
  guint64 key = 0;
  for (int place = 0, rank = 0; place < RANKS_A_KEY; place++, rank++) {
    while (rank < n_sparse && !is_rare(row, bases, ranked[rank].index))
      rank++;
    key = key << RANK_BITS | (rank < n_sparse ? rank : NO_RANK);
  }
  return key;
}

int *cas_order_by_rarity(const CasRows *rows, int n_inputs, const float *bases) {
  g_autofree Entry *ranked = g_new(Entry, n_inputs + 1);
  int n_sparse = rank_inputs(rows, n_inputs, bases, ranked);
  int *order = g_new(int, rows->n_rows);
  for (int row = 0; row < rows->n_rows; row++)
    order[row] = row;
  if (n_sparse == 0 || rows->n_rows == 0)
    return order;
  g_autofree Entry *entries = g_new(Entry, rows->n_rows);
  for (int row = 0; row < rows->n_rows; row++)
    entries[row] =
        (Entry){key_of(rows->inputs + (gsize)row * n_inputs, bases, ranked, n_sparse), row};
  qsort(entries, rows->n_rows, sizeof *entries, compare_entries);
  for (int row = 0; row < rows->n_rows; row++)
    order[row] = entries[row].index;
  return order;
}
