#include "compute/cpu/store.h"

#include <string.h>

#define SLICE_ROWS 2048
#define SPARE_COLUMNS 8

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

static float *transposed(const CasStore *store, const CasSlice *slice, const float *rows,
                         int n_columns) {
  float *columns = new_columns(store, slice, n_columns);
  for (int row = 0; row < slice->n_rows; row++) {
    float *first = cell(store, columns, n_columns, row, 0);
    for (gsize column = 0; column < (gsize)n_columns; column++)
      first[column * store->block_rows] = *rows++;
  }
  return columns;
}

CasStore *cas_store_new(const CasDataset *data, int block_rows) {
  CasStore *store = g_new0(CasStore, 1);
  store->block_rows = block_rows;
  store->n_outputs = data->n_outputs;
  for (int part = 0; part < CAS_N_PARTS; part++)
    store->first_slice[part + 1] =
        store->first_slice[part] + (data->parts[part].n_rows + SLICE_ROWS - 1) / SLICE_ROWS;
  store->slices = g_new0(CasSlice, store->first_slice[CAS_N_PARTS]);

  CasSlice *slice = store->slices;
  for (int part = 0; part < CAS_N_PARTS; part++) {
    const CasRows *rows = &data->parts[part];
    for (gsize start = 0; start < (gsize)rows->n_rows; start += SLICE_ROWS, slice++) {
      slice->n_rows = MIN(SLICE_ROWS, rows->n_rows - (int)start);
      slice->n_node_columns = data->n_inputs;
      slice->nodes =
          transposed(store, slice, rows->inputs + start * data->n_inputs, data->n_inputs);
      slice->targets = new_columns(store, slice, data->n_outputs);
      for (int row = 0; row < slice->n_rows; row++)
        for (int o = 0; o < data->n_outputs; o++)
          *cell(store, slice->targets, data->n_outputs, row, o) =
              cas_rows_target(rows, data->n_outputs, start + row, o);
      slice->folds = new_columns(store, slice, 1);
      for (int row = 0; rows->folds && row < slice->n_rows; row++)
        slice->folds[row] = rows->folds[start + row];
      if (part == CAS_TRAIN)
        slice->residuals = new_columns(store, slice, data->n_outputs);
    }
  }
  return store;
}

void cas_store_free(CasStore *store) {
  for (int i = 0; i < store->first_slice[CAS_N_PARTS]; i++) {
    g_aligned_free(store->slices[i].nodes);
    g_aligned_free(store->slices[i].targets);
    g_aligned_free(store->slices[i].folds);
    g_aligned_free(store->slices[i].residuals);
  }
  g_free(store->slices);
  g_free(store);
}

double cas_store_memory(const CasDataset *data, int block_rows, int n_frozen, int *n_slices) {
  double n_nodes = data->n_inputs + (n_frozen > 0 ? n_frozen + SPARE_COLUMNS : 0);
  double floats = n_frozen > 0 ? n_nodes * MIN(SLICE_ROWS, data->parts[CAS_TRAIN].n_rows) : 0;
  *n_slices = 0;
  for (int part = 0; part < CAS_N_PARTS; part++) {
    int n_rows = data->parts[part].n_rows;
    floats += (n_nodes + 1 + data->n_outputs * (part == CAS_TRAIN ? 2 : 1)) * (n_rows + block_rows);
    *n_slices += (n_rows + SLICE_ROWS - 1) / SLICE_ROWS;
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
  }
}

void cas_store_normalise_residuals(CasStore *store, const CasPool *pool) {
  const CasSlice *end = store->slices + store->first_slice[CAS_VALIDATION];
  gsize n_outputs = store->n_outputs;
  g_autofree double *totals = g_new0(double, n_outputs);
  double squares = 0;
  double n_rows = 0;
  for (const CasSlice *slice = store->slices; slice < end; slice++) {
    n_rows += slice->n_rows;
    for (int row = 0; row < slice->n_rows; row++) {
      const float *residuals = cell(store, slice->residuals, store->n_outputs, row, 0);
      for (gsize o = 0; o < n_outputs; o++) {
        double residual = residuals[o * store->block_rows];
        totals[o] += residual;
        squares += residual * residual;
      }
    }
  }

  double scale = cas_pool_residual_scale(pool, squares, n_rows);
  for (const CasSlice *slice = store->slices; slice < end; slice++)
    for (int row = 0; row < slice->n_rows; row++) {
      float *residual = cell(store, slice->residuals, store->n_outputs, row, 0);
      for (gsize o = 0; o < n_outputs; o++, residual += store->block_rows)
        *residual = (float)((*residual - totals[o] / n_rows) * scale);
    }
}
