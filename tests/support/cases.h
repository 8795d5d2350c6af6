#pragma once

/* One list of awkward shapes drives the gradient checks and the comparison of backends. */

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

/* NULL past the last. The large cases come last, and CASCADE_LAB_SMALL_CASES leaves them out. */
const CasCase *cas_case_at(int index);

CasDataset *cas_case_data(const CasCase *shape);
CasNetwork *cas_case_network(const CasCase *shape);
CasPool *cas_case_pool(const CasCase *shape, const CasPlan *plan);

/* Adds "/GROUP/BACKEND/NAME" for every instruction set, and for OpenCL in one work-group and in
 * slices. The test gets a variant for cas_variant_open(). */
void cas_add_backend_test(const char *group, const char *name, GTestDataFunc test);

/* NULL, with the test marked as skipped, if there is no OpenCL device. */
CasBackend *cas_variant_open(gconstpointer variant, const CasDataset *data);
