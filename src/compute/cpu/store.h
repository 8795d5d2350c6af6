#pragma once

#include "compute/cpu/passes.h"
#include "core/dataset.h"

/* A data set in the CPU backend's layout. The slices have a fixed length and their sums are added
 * in order, so the number of threads changes no result. */
typedef struct {
  int block_rows;
  int n_outputs;
  int first_slice[CAS_N_PARTS + 1]; /* a part's slices run up to the next part's first */
  CasSlice *slices;
} CasStore;

CasStore *cas_store_new(const CasDataset *data, int block_rows);
void cas_store_free(CasStore *store);

/* Makes room for `n_nodes` columns of inputs and frozen units. */
void cas_store_reserve(CasStore *store, int n_nodes);

/* Centres each residual e and, if it `scales`, divides it by sum e^2 as Fahlman's score does. */
void cas_store_normalise_residuals(CasStore *store, gboolean scales);
