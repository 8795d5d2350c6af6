#include "model/model.h"

#include "run/run-file.h"

static void clear_field(gpointer field) {
  g_clear_pointer(&((CasField *)field)->categories, g_ptr_array_unref);
}

static GArray *new_fields(void) {
  GArray *fields = g_array_new(FALSE, FALSE, sizeof(CasField));
  g_array_set_clear_func(fields, clear_field);
  return fields;
}

static gboolean continues(const CasField *field, const CasFeature *feature) {
  return field && g_str_equal(field->name, feature->column) &&
         !field->categories == !feature->category;
}

static GArray *gather_inputs(const CasEncoding *encoding) {
  GArray *fields = new_fields();
  CasField *field = NULL;
  for (int f = 0; f < (int)encoding->inputs->len; f++) {
    const CasFeature *feature = cas_encoding_input(encoding, f);
    if (!continues(field, feature)) {
      CasField next = {feature->column, feature->category ? g_ptr_array_new() : NULL,
                       .first_feature = f};
      g_array_append_val(fields, next);
      field = &g_array_index(fields, CasField, fields->len - 1);
      if (field->categories && feature->baseline)
        g_ptr_array_add(field->categories, feature->baseline);
    }
    field->n_features++;
    if (!field->categories)
      continue;
    g_ptr_array_add(field->categories, feature->category);
    /* A run that lists no columns names no baselines either. */
    field->is_open = field->categories->len == 1 && encoding->columns->len == 0;
  }
  return fields;
}

static GArray *gather_targets(const CasEncoding *encoding) {
  GArray *fields = new_fields();
  if (encoding->task == CAS_TASK_CLASSIFICATION) {
    CasField field = {cas_encoding_output(encoding, 0)->column, g_ptr_array_ref(encoding->classes),
                      .n_features = (int)encoding->outputs->len};
    return g_array_append_val(fields, field);
  }
  for (int f = 0; f < (int)encoding->outputs->len; f++) {
    const CasFeature *feature = cas_encoding_output(encoding, f);
    CasField field = {feature->column, feature->category ? g_ptr_array_new() : NULL,
                      feature->category != NULL, f, 1};
    if (field.categories)
      g_ptr_array_add(field.categories, feature->category);
    g_array_append_val(fields, field);
  }
  return fields;
}

CasModel *cas_model_new(CasRun *run) {
  g_assert(run->outcome != CAS_OUTCOME_RUNNING);
  const CasEncoding *encoding = run->setup->encoding;
  CasModel *model = g_atomic_rc_box_new(CasModel);
  *model = (CasModel){cas_run_ref(run),         encoding,
                      cas_run_model(run),       gather_inputs(encoding),
                      gather_targets(encoding), (int)encoding->classes->len};
  return model;
}

CasModel *cas_model_load(const char *path, GError **error) {
  g_autoptr(CasRun) run = cas_run_load(path, error);
  return run ? cas_model_new(run) : NULL;
}

CasModel *cas_model_ref(CasModel *model) {
  return g_atomic_rc_box_acquire(model);
}

static void clear(gpointer data) {
  CasModel *model = data;
  g_array_unref(model->inputs);
  g_array_unref(model->targets);
  cas_network_unref(model->network);
  cas_run_unref(model->run);
}

void cas_model_unref(CasModel *model) {
  g_atomic_rc_box_release_full(model, clear);
}

void cas_model_encode(const CasModel *model, const CasField *input, double value, float *row) {
  for (int f = 0; f < input->n_features; f++)
    row[input->first_feature + f] =
        cas_feature_encode(cas_encoding_input(model->encoding, input->first_feature + f),
                           input->categories ? value == cas_field_level(input, f) : value);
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

char *cas_model_output_name(const CasModel *model, int index) {
  return model->n_classes > 0 ? g_strdup(model->encoding->classes->pdata[index])
                              : cas_feature_label(cas_encoding_output(model->encoding, index));
}
