#pragma once

#include "compute/cpu/passes.h"
#include "core/dataset.h"
#include "core/parallel.h"

/* A data set in the CPU backend's layout. The slices' length depends on the data alone and their
 * sums are added in order, so the number of threads changes no result. */
typedef struct {
  int block_rows;
  int n_inputs;
  int n_outputs;
  float *bases;                     /* as in CasSlice */
  int first_slice[CAS_N_PARTS + 1]; /* a part's slices run up to the next part's first */
  CasSlice *slices;
} CasStore;

CasStore *cas_store_new(const CasDataset *data, int block_rows);
void cas_store_free(CasStore *store);

/* The bytes that a store takes once it holds `n_frozen` units, and its number of slices. */
double cas_store_memory(const CasDataset *data, int block_rows, int n_frozen, int *n_slices);

/* Makes room for `n_nodes` columns of inputs and frozen units. */
void cas_store_reserve(CasStore *store, int n_nodes);

/* Centres the residuals, and scales them for the pool's score. */
void cas_store_normalise_residuals(CasStore *store, const CasPool *pool, CasTeam *team);
