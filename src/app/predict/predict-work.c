#include "app/predict/predict-work.h"

#include "core/file.h"
#include "model/results.h"
#include "model/scores.h"
#include "run/run-file.h"

CasPredictWork *cas_predict_work_new(CasPredictWork contents) {
  return g_memdup2(&contents, sizeof contents);
}

void cas_predict_work_free(gpointer work) {
  CasPredictWork *self = work;
  g_clear_object(&self->wanted);
  g_clear_pointer(&self->run, cas_run_unref);
  g_clear_pointer(&self->model, cas_model_unref);
  g_clear_pointer(&self->choices, cas_data_choices_free);
  g_strfreev(self->sheets);
  g_clear_pointer(&self->prediction, cas_prediction_unref);
  g_clear_pointer(&self->scores, g_ptr_array_unref);
  g_free(self->path);
  g_free(self);
}

gboolean cas_predict_work_apply(gpointer work, GError **error) {
  CasPredictWork *self = work;
  const char *source = self->choices->source;
  self->kind = cas_source_kind(source);
  self->sheets = cas_source_sheets(source);
  self->prediction =
      cas_data_choices_predict(self->choices, self->model, &self->progress, self->wanted, error);
  self->scores = self->prediction ? cas_prediction_describe_scores(self->prediction) : NULL;
  return self->prediction != NULL;
}

gboolean cas_predict_work_cover(gpointer work, G_GNUC_UNUSED GError **error) {
  CasPredictWork *self = work;
  const CasModel *model = self->prediction->model;
  self->scores = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GError) why_none = NULL;
  if (!cas_model_check_level(model, self->level, &why_none))
    g_ptr_array_add(self->scores, g_strdup(why_none->message));
  for (int target = 0; !why_none && target < (int)model->targets->len; target++) {
    char *sentence = cas_prediction_describe_coverage(self->prediction, target, self->level);
    if (sentence)
      g_ptr_array_add(self->scores, sentence);
  }
  return TRUE;
}

gboolean cas_predict_work_write(gpointer work, GError **error) {
  const CasPredictWork *self = work;
  if (self->run)
    return cas_run_save_as(self->run, TRUE, self->path, error);
  if (self->format)
    return cas_model_export(self->model, self->format, CAS_USUAL_PREFIX, self->path, error);
  g_autofree char *csv = cas_prediction_to_csv(self->prediction, self->with_data, self->level);
  return cas_file_write(self->path, csv, strlen(csv), error);
}
