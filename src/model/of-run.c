/* All that model/ knows of runs. */
#include "model/model.h"
#include "run/run-file.h"

CasModel *cas_model_new(CasRun *run) {
  g_assert(run->outcome != CAS_OUTCOME_RUNNING);
  CasModel *model = cas_model_assemble(run->setup->encoding, cas_run_last_frame(run)->event.network,
                                       run->encoder, run->setup->data_name);
  model->run = cas_run_ref(run);
  model->release_run = (GDestroyNotify)cas_run_unref;
  return model;
}

CasModel *cas_model_load(const char *path, GError **error) {
  g_autoptr(CasRun) run = cas_run_load(path, error);
  return run ? cas_model_new(run) : NULL;
}
