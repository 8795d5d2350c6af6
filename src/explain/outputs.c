#include "explain/outputs.h"

#include "run/threshold.h"

/* A node's activation and its trips to memory take as long as about this many products. */
#define NODE_COST 24

double cas_output_value(const CasModel *model, const float *outputs, int output) {
  if (!outputs)
    return NAN;
  if (model->n_classes == 0)
    return isfinite(outputs[output])
               ? cas_feature_decode(cas_encoding_output(model->encoding, output), outputs[output])
               : NAN;
  float *probabilities = g_newa(float, model->n_classes);
  cas_model_probabilities(model, outputs, probabilities);
  return probabilities[output];
}

void cas_evaluate(const CasModel *model, const float *inputs, int n_rows, int output,
                  double *values) {
  gsize n_outputs = model->network->n_outputs;
  g_autofree float *outputs = g_new(float, n_rows *n_outputs);
  cas_network_predict(model->network, inputs, n_rows, outputs);
  for (int r = 0; r < n_rows; r++)
    values[r] = cas_output_value(model, outputs + r * n_outputs, output);
}

double cas_evaluation_cost(const CasModel *model) {
  return model->network->n_weights + (double)NODE_COST * model->network->n_nodes;
}

int cas_usual_output(const CasRun *run) {
  guint n_classes = run->setup->encoding->classes->len;
  if (n_classes > 2 && run->setup->baseline)
    return (int)g_array_index(run->setup->baseline, double, 0);
  return n_classes == 2 ? cas_run_positive_class(run) : 0;
}

int cas_row_output(const CasModel *model, const float *outputs) {
  return model->n_classes > 0 && outputs ? cas_model_class_of(model, outputs) : 0;
}

double cas_input_value(const CasCases *cases, int input, int row) {
  double value = cas_cases_value(cases, input, row);
  return isnan(value) && cas_cases_flag(cases, input, row) == CAS_FLAG_UNSEEN ? CAS_UNSEEN : value;
}
