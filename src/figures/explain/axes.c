#include "figures/explain/axes.h"

#include "explain/wording.h"

CasAxis cas_output_axis(const CasModel *model, int output, const char *title) {
  return (CasAxis){title, CAS_EMPTY_RANGE,
                   .is_date = model->n_classes == 0 &&
                              cas_model_notation(model, (int)model->inputs->len + output)->form ==
                                  CAS_FORM_DATE};
}

CasAxis cas_sweep_axis(const CasModel *model, const CasSweep *sweep, const char *title) {
  return (CasAxis){title, sweep->values[0], sweep->values[sweep->count - 1], .tight = TRUE,
                   .is_date = cas_model_input(model, sweep->input)->notation.form == CAS_FORM_DATE};
}

gboolean cas_sweep_has_labels(const CasModel *model, const CasSweep *sweep) {
  return cas_model_input(model, sweep->input)->categories || sweep->count <= 2;
}

GStrv cas_sweep_labels(const CasModel *model, const CasSweep *sweep) {
  GStrv labels = g_new0(char *, sweep->count + 1);
  for (int i = 0; i < sweep->count; i++)
    labels[i] = cas_input_text(model, sweep->input, sweep->values[i]);
  return labels;
}

char *cas_describe_swept_rows(const CasDependence *dependence) {
  const CasBackground *background = dependence->background;
  return cas_describe_some_rows(dependence->n_rows, background->n_rows, background->description);
}
