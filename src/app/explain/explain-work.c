#include "app/explain/explain-work.h"

static CasExplainedRows *load_file(CasExplainWork *self, GError **error) {
  const char *source = self->choices->source;
  self->kind = cas_source_kind(source);
  self->sheets = cas_source_sheets(source);
  g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
  CasReadOptions options = cas_data_choices_as_reading(self->choices, memory);
  CasCases *cases = cas_cases_load(self->model, source, &options, self->wanted, error);
  g_autoptr(CasPrediction) prediction = cases ? cas_predict(cases, self->wanted, error) : NULL;
  return prediction ? cas_explained_rows_of_file(self->run, prediction) : NULL;
}

gboolean cas_explain_work_do(gpointer work, GError **error) {
  CasExplainWork *self = work;
  self->rows = self->choices ? load_file(self, error)
                             : cas_explained_rows_of_part(self->run, self->model, self->part,
                                                          self->wanted, error);
  if (self->rows && !self->background)
    self->background = cas_background_new(self->rows, self->wanted, error);
  return self->rows && self->background;
}

void cas_explain_work_free(gpointer work) {
  CasExplainWork *self = work;
  g_object_unref(self->wanted);
  cas_run_unref(self->run);
  cas_model_unref(self->model);
  g_clear_pointer(&self->choices, cas_data_choices_free);
  g_strfreev(self->sheets);
  g_clear_pointer(&self->rows, cas_explained_rows_unref);
  g_clear_pointer(&self->background, cas_background_unref);
  g_free(self);
}
