#include "compute/cpu/row-order.h"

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

/* Sorts the inputs by how many rows have them, and returns how many are mostly zero. */
static int rank_inputs(const CasRows *rows, int n_inputs, Entry *inputs) {
  g_autofree int *counts = g_new0(int, n_inputs);
  const float *values = rows->inputs;
  for (int row = 0; row < rows->n_rows; row++, values += n_inputs)
    for (int i = 0; i < n_inputs; i++)
      counts[i] += values[i] != 0;
  int n_sparse = 0;
  for (int i = 0; i < n_inputs; i++) {
    inputs[i] = (Entry){counts[i], i};
    n_sparse += counts[i] <= rows->n_rows / 2;
  }
  qsort(inputs, n_inputs, sizeof *inputs, compare_entries);
  return MIN(n_sparse, NO_RANK);
}

static guint64 key_of(const float *row, const Entry *ranked, int n_sparse) {
  guint64 key = 0;
  for (int place = 0, rank = 0; place < RANKS_A_KEY; place++, rank++) {
    while (rank < n_sparse && row[ranked[rank].index] == 0)
      rank++;
    key = key << RANK_BITS | (rank < n_sparse ? rank : NO_RANK);
  }
  return key;
}

int *cas_order_by_zeros(const CasRows *rows, int n_inputs) {
  g_autofree Entry *ranked = g_new(Entry, n_inputs + 1);
  int n_sparse = rank_inputs(rows, n_inputs, ranked);
  int *order = g_new(int, rows->n_rows);
  for (int row = 0; row < rows->n_rows; row++)
    order[row] = row;
  if (n_sparse == 0 || rows->n_rows == 0)
    return order;
  g_autofree Entry *entries = g_new(Entry, rows->n_rows);
  for (int row = 0; row < rows->n_rows; row++)
    entries[row] = (Entry){key_of(rows->inputs + (gsize)row * n_inputs, ranked, n_sparse), row};
  qsort(entries, rows->n_rows, sizeof *entries, compare_entries);
  for (int row = 0; row < rows->n_rows; row++)
    order[row] = entries[row].index;
  return order;
}
