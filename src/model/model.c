#include "model/model.h"

#include "core/error.h"

GArray *cas_gather_targets(const CasEncoding *encoding) {
  GArray *fields = cas_fields_new();
  if (encoding->task == CAS_TASK_CLASSIFICATION) {
    CasField *field = cas_fields_add(fields, cas_encoding_output(encoding, 0)->column, FALSE);
    field->categories = g_ptr_array_ref(encoding->classes);
    field->n_features = (int)encoding->outputs->len;
    return fields;
  }
  for (int f = 0; f < (int)encoding->outputs->len; f++) {
    const CasFeature *feature = cas_encoding_output(encoding, f);
    CasField *field = cas_fields_add(fields, feature->column, feature->category != NULL);
    field->is_open = feature->category != NULL;
    field->first_feature = f;
    field->n_features = 1;
    if (field->categories)
      g_ptr_array_add(field->categories, g_strdup(feature->category));
  }
  return fields;
}

CasModel *cas_model_assemble(CasEncoding *encoding, CasNetwork *network, CasNetwork *encoder,
                             const char *name) {
  CasModel *model = g_atomic_rc_box_new(CasModel);
  *model = (CasModel){g_strdup(name),
                      cas_encoding_ref(encoding),
                      encoder ? cas_network_chain(encoder, network) : cas_network_ref(network),
                      encoding->fields,
                      cas_gather_targets(encoding),
                      .n_classes = (int)encoding->classes->len,
                      .encoder = encoder ? cas_network_ref(encoder) : NULL};
  return model;
}

CasModel *cas_model_ref(CasModel *model) {
  return g_atomic_rc_box_acquire(model);
}

static void clear(gpointer data) {
  CasModel *model = data;
  g_free(model->name);
  cas_encoding_unref(model->encoding);
  g_array_unref(model->targets);
  cas_network_unref(model->network);
  g_clear_pointer(&model->baseline, g_array_unref);
  g_free(model->group_column);
  g_clear_pointer(&model->intervals, cas_intervals_unref);
  g_clear_pointer(&model->encoder, cas_network_unref);
}

void cas_model_unref(CasModel *model) {
  g_atomic_rc_box_release_full(model, clear);
}

void cas_model_encode(const CasModel *model, const CasField *input, double value, float *row) {
  for (int f = input->first_feature; f < input->first_feature + input->n_features; f++)
    row[f] = cas_feature_encode(cas_encoding_input(model->encoding, f), value);
}

CasLimits cas_model_usual_range(const CasModel *model, int input) {
  const CasField *field = cas_model_input(model, input);
  if (field->categories)
    return CAS_NO_LIMITS;
  const CasFeature *feature = cas_encoding_input(model->encoding, field->first_feature);
  CasLimits range = feature->limits;
  /* New rows are usually later than the training rows, and a trend is followed for a while. */
  if (field->notation.form == CAS_FORM_DATE && isfinite(range.ceiling))
    return range;
  const CasPictureFormat *pictures = model->encoding->pictures;
  gboolean has_range = !isnan(feature->low) && !(pictures && input < pictures->n_values);
  range.floor = has_range ? feature->low : -INFINITY;
  range.ceiling = has_range ? feature->high : INFINITY;
  return range;
}

/* Softmax outputs pass unchanged. Sigmoid and linear ones, trained towards 0 and 1, are cut to that
 * range and scaled to add up to 1. export.c.in and export-onnx.c say the same in their languages.
 */
void cas_model_probabilities(const CasModel *model, const float *outputs, float *probabilities) {
  if (model->network->n_outputs == 1) {
    probabilities[1] = CLAMP(outputs[0], CAS_LEAST_SCORE, 1);
    probabilities[0] = 1 - probabilities[1];
    return;
  }
  float total = 0;
  for (int c = 0; c < model->n_classes; c++) {
    probabilities[c] = CLAMP(outputs[c], CAS_LEAST_SCORE, 1);
    total += probabilities[c];
  }
  for (int c = 0; c < model->n_classes; c++)
    probabilities[c] /= total;
}

float cas_second_probability(const float *outputs, int n_outputs) {
  float second = CLAMP(outputs[n_outputs - 1], CAS_LEAST_SCORE, 1);
  return n_outputs == 1 ? second : second / (CLAMP(outputs[0], CAS_LEAST_SCORE, 1) + second);
}

int cas_model_class_of(const CasModel *model, const float *outputs) {
  int n_outputs = model->network->n_outputs;
  return model->threshold > 0 ? cas_second_probability(outputs, n_outputs) > model->threshold
                              : cas_class_of(outputs, n_outputs);
}

gboolean cas_model_check_level(const CasModel *model, double level, GError **error) {
  if (model->n_classes > 0)
    return cas_fail(error, CAS_ERROR_USAGE,
                    _("Intervals are for numbers. This model gives each class’s probability."));
  if (!model->intervals)
    return cas_fail(error, CAS_ERROR_DATA,
                    _("This model has no intervals. They come from a finished run that held rows "
                      "out, and were not saved by earlier releases. Train again, with Auto or with "
                      "validation rows."));
  double needed = cas_rows_for_level(level);
  return model->intervals->n_rows >= needed ||
         cas_fail(error, CAS_ERROR_DATA,
                  _("%g%% intervals need at least %.0f held-out rows, and this model had %d. Ask "
                    "for a lower level."),
                  level, needed, model->intervals->n_rows);
}

gboolean cas_model_check_reads_rows(const CasModel *model, GError **error) {
  return model->horizon == 0 ||
         cas_fail(error, CAS_ERROR_USAGE,
                  _("This run is a forecaster: it continues a series, and has no answer for a row "
                    "by itself. Use “cascade-lab-cli forecast RUN [DATA]”."));
}

char *cas_model_output_name(const CasModel *model, int index) {
  return model->n_classes > 0 ? g_strdup(model->encoding->classes->pdata[index])
                              : cas_feature_label(cas_encoding_output(model->encoding, index));
}
