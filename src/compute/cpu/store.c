#include "compute/cpu/store.h"

#include "compute/cpu/sparsity.h"

#include <string.h>

/* Slices of wide rows are shorter, so that they stay in the L2 cache and every core gets some. */
#define MAX_SLICE_ROWS 2048
#define MIN_SLICE_ROWS 256
#define SLICE_FLOATS 65536
#define ENOUGH_SLICES 128
#define SPARE_COLUMNS 8

static int choose_slice_rows(const CasDataset *data) {
  int rows = MAX_SLICE_ROWS;
  while (rows > MIN_SLICE_ROWS && (gsize)rows * data->n_inputs > SLICE_FLOATS &&
         data->parts[CAS_TRAIN].n_rows / rows < ENOUGH_SLICES)
    rows /= 2;
  return rows;
}

static gsize count_blocks(const CasStore *store, const CasSlice *slice) {
  return (slice->n_rows + store->block_rows - 1) / store->block_rows;
}

static float *new_columns(const CasStore *store, const CasSlice *slice, int n_columns) {
  return g_aligned_alloc0(count_blocks(store, slice) * store->block_rows, n_columns * sizeof(float),
                          CAS_CPU_ALIGNMENT);
}

static float *cell(const CasStore *store, float *columns, int n_columns, int row, int column) {
  gsize block = row / store->block_rows;
  return columns + (block * n_columns + column) * store->block_rows + row % store->block_rows;
}

/* Lists the inputs that are not zero throughout each block, and all later columns. */
static void find_present(const CasStore *store, CasSlice *slice) {
  gsize n_blocks = count_blocks(store, slice);
  int n_columns = slice->n_node_columns;
  slice->present = g_renew(int, slice->present, n_blocks *n_columns);
  slice->n_present = g_renew(int, slice->n_present, n_blocks);
  const float *values = slice->nodes;
  for (gsize block = 0; block < n_blocks; block++) {
    int count = 0;
    for (int column = 0; column < n_columns; column++, values += store->block_rows) {
      gboolean is_present = column >= store->n_inputs;
      for (int row = 0; !is_present && row < store->block_rows; row++)
        is_present = values[row] != 0;
      if (is_present)
        slice->present[block * n_columns + count++] = column;
    }
    slice->n_present[block] = count;
  }
}

/* `order` has the numbers of the slice's rows. */
static void fill_slice(const CasStore *store, CasSlice *slice, const CasRows *rows,
                       const int *order) {
  slice->bases = store->bases;
  slice->n_inputs = slice->n_node_columns = store->n_inputs;
  slice->nodes = new_columns(store, slice, store->n_inputs);
  slice->targets = new_columns(store, slice, store->n_outputs);
  slice->folds = new_columns(store, slice, 1);
  for (int row = 0; row < slice->n_rows; row++) {
    const float *inputs = rows->inputs + (gsize)order[row] * store->n_inputs;
    float *first = cell(store, slice->nodes, store->n_inputs, row, 0);
    for (gsize column = 0; column < (gsize)store->n_inputs; column++)
      first[column * store->block_rows] =
          inputs[column] - (store->bases ? store->bases[column] : 0);
    for (int o = 0; o < store->n_outputs; o++)
      *cell(store, slice->targets, store->n_outputs, row, o) =
          cas_rows_target(rows, store->n_outputs, order[row], o);
    slice->folds[row] = rows->folds ? (float)rows->folds[order[row]] : 0;
  }
  find_present(store, slice);
}

CasStore *cas_store_new(const CasDataset *data, int block_rows) {
  CasStore *store = g_new(CasStore, 1);
  *store = (CasStore){block_rows, data->n_inputs, data->n_outputs,
                      .bases = cas_find_bases(&data->parts[CAS_TRAIN], data->n_inputs)};
  int length = choose_slice_rows(data);
  for (int part = 0; part < CAS_N_PARTS; part++)
    store->first_slice[part + 1] =
        store->first_slice[part] + (data->parts[part].n_rows + length - 1) / length;
  store->slices = g_new0(CasSlice, store->first_slice[CAS_N_PARTS]);

  CasSlice *slice = store->slices;
  for (int part = 0; part < CAS_N_PARTS; part++) {
    const CasRows *rows = &data->parts[part];
    g_autofree int *order = cas_order_by_rarity(rows, data->n_inputs, store->bases);
    for (int start = 0; start < rows->n_rows; start += slice++->n_rows) {
      slice->n_rows = MIN(length, rows->n_rows - start);
      fill_slice(store, slice, rows, order + start);
      if (part == CAS_TRAIN)
        slice->residuals = new_columns(store, slice, data->n_outputs);
    }
  }
  return store;
}

void cas_store_free(CasStore *store) {
  for (int i = 0; i < store->first_slice[CAS_N_PARTS]; i++) {
    g_aligned_free(store->slices[i].nodes);
    g_free(store->slices[i].present);
    g_free(store->slices[i].n_present);
    g_aligned_free(store->slices[i].targets);
    g_aligned_free(store->slices[i].folds);
    g_aligned_free(store->slices[i].residuals);
  }
  g_free(store->slices);
  g_free(store->bases);
  g_free(store);
}

double cas_store_memory(const CasDataset *data, int block_rows, int n_frozen, int *n_slices) {
  double n_nodes = data->n_inputs + (n_frozen > 0 ? n_frozen + SPARE_COLUMNS : 0);
  int length = choose_slice_rows(data);
  double floats = n_frozen > 0 ? n_nodes * MIN(length, data->parts[CAS_TRAIN].n_rows) : 0;
  *n_slices = 0;
  for (int part = 0; part < CAS_N_PARTS; part++) {
    int n_rows = data->parts[part].n_rows;
    floats += (n_nodes + n_nodes / block_rows + 1 + data->n_outputs * (part == CAS_TRAIN ? 2 : 1)) *
              (n_rows + block_rows);
    *n_slices += (n_rows + length - 1) / length;
  }
  return floats * sizeof(float);
}

void cas_store_reserve(CasStore *store, int n_nodes) {
  for (int i = 0; i < store->first_slice[CAS_N_PARTS]; i++) {
    CasSlice *slice = &store->slices[i];
    if (slice->n_node_columns >= n_nodes)
      continue;
    int n_columns = n_nodes + SPARE_COLUMNS;
    float *nodes = new_columns(store, slice, n_columns);
    for (int row = 0; row < slice->n_rows; row += store->block_rows)
      memcpy(cell(store, nodes, n_columns, row, 0),
             cell(store, slice->nodes, slice->n_node_columns, row, 0),
             sizeof(float) * store->block_rows * slice->n_node_columns);
    g_aligned_free(slice->nodes);
    slice->nodes = nodes;
    slice->n_node_columns = n_columns;
    find_present(store, slice);
  }
}

typedef struct {
  CasStore *store;
  double *totals; /* for each slice: each output's, and then that of all squares */
  double scale;
} Residuals;

static void add_up_slice(int index, G_GNUC_UNUSED int member, gpointer data) {
  const Residuals *residuals = data;
  const CasStore *store = residuals->store;
  const CasSlice *slice = &store->slices[index];
  double *totals = residuals->totals + (gsize)index * (store->n_outputs + 1);
  for (int row = 0; row < slice->n_rows; row += store->block_rows)
    for (int o = 0; o < store->n_outputs; o++) {
      const float *column = cell(store, slice->residuals, store->n_outputs, row, o);
      double total = 0;
      double squares = 0;
      for (int i = 0; i < store->block_rows; i++) {
        total += column[i];
        squares += (double)column[i] * column[i];
      }
      totals[o] += total;
      totals[store->n_outputs] += squares;
    }
}

/* By now the first totals are the means. */
static void normalise_slice(int index, G_GNUC_UNUSED int member, gpointer data) {
  const Residuals *residuals = data;
  const CasStore *store = residuals->store;
  const CasSlice *slice = &store->slices[index];
  for (int row = 0; row < slice->n_rows; row += store->block_rows)
    for (int o = 0; o < store->n_outputs; o++) {
      float *column = cell(store, slice->residuals, store->n_outputs, row, o);
      for (int i = 0; i < MIN(store->block_rows, slice->n_rows - row); i++)
        column[i] = (float)((column[i] - residuals->totals[o]) * residuals->scale);
    }
}

void cas_store_normalise_residuals(CasStore *store, const CasPool *pool, CasTeam *team) {
  int n_slices = store->first_slice[CAS_VALIDATION];
  gsize width = store->n_outputs + 1;
  g_autofree double *totals = g_new0(double, n_slices *width);
  Residuals residuals = {store, .totals = totals};
  cas_team_run(team, n_slices, add_up_slice, &residuals);
  double n_rows = store->slices[0].n_rows;
  for (int slice = 1; slice < n_slices; slice++) {
    n_rows += store->slices[slice].n_rows;
    for (gsize i = 0; i < width; i++)
      totals[i] += totals[slice * width + i];
  }
  for (int o = 0; o < store->n_outputs; o++)
    totals[o] /= n_rows;
  residuals.scale = cas_pool_residual_scale(pool, totals[store->n_outputs], n_rows);
  cas_team_run(team, n_slices, normalise_slice, &residuals);
}
