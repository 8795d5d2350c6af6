#pragma once

/* What is explained is one output of a model: a class's probability, or a target in its own units.
 * Outputs are counted as in cas_model_output_name(). */

#include "run/run.h"

/* From a row of the network's outputs; NaN for NULL. */
double cas_output_value(const CasModel *model, const float *outputs, int output);

/* The same from rows of the network's inputs. */
void cas_evaluate(const CasModel *model, const float *inputs, int n_rows, int output,
                  double *values);

/* The work of one such row, in multiplications. Budgets count these and never seconds, so that no
 * result depends on the machine. */
double cas_evaluation_cost(const CasModel *model);

/* For a view of all rows: the first target, the one of two classes that is looked for, or the
 * commonest of more. */
int cas_usual_output(const CasRun *run);

/* For one row: its predicted class, or the first target. */
int cas_row_output(const CasModel *model, const float *outputs);

/* As cas_model_encode() takes it: CAS_UNSEEN for a category that training did not have. */
double cas_input_value(const CasCases *cases, int input, int row);

/* Copies one input's features between rows of the network's inputs. */
static inline void cas_copy_input(const CasField *input, const float *from, float *to) {
  memcpy(to + input->first_feature, from + input->first_feature, input->n_features * sizeof *to);
}
