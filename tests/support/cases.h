#pragma once

/* A few networks of awkward shapes, with random data, for tests that need any network. */

#include "compute/backend.h"

typedef struct {
  int n_rows[CAS_N_PARTS];
  int n_inputs;
  int n_hidden; /* cascade units; with `layered`, the size of each of two layers */
  int n_outputs;
  CasActivation hidden;
  CasActivation output;
  CasObjective objective;
  gboolean layered;
} CasCase;

/* NULL past the last. */
const CasCase *cas_case_at(int index);

CasDataset *cas_case_data(const CasCase *shape);
CasNetwork *cas_case_network(const CasCase *shape);
CasPool *cas_case_pool(const CasCase *shape, const CasPlan *plan);
