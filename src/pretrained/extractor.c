#include "pretrained/extractor.h"

#include "core/error.h"
#include "pretrained/cpu-pass.h"

#include <math.h>

struct CasExtractor {
  CasPassPlan *plan;
  CasPass *pass;
};

CasExtractor *cas_extractor_new(const CasResnet *resnet, const CasExtraction *extraction,
                                GCancellable *cancellable, GError **error) {
  if (MIN(extraction->width, extraction->height) < 1 ||
      MAX(extraction->width, extraction->height) > CAS_EXTRACTOR_MAX_SIDE) {
    cas_error_set(error, CAS_ERROR_USAGE,
                  _("A pretrained network takes pictures of at most %d × %d pixels."),
                  CAS_EXTRACTOR_MAX_SIDE, CAS_EXTRACTOR_MAX_SIDE);
    return NULL;
  }
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;
  g_autoptr(CasExtractor) self = g_new0(CasExtractor, 1);
  self->plan = cas_pass_plan_new(resnet, extraction->width, extraction->height);
  self->pass = cas_cpu_pass_new(self->plan, extraction->threads, error);
  return self->pass ? g_steal_pointer(&self) : NULL;
}

void cas_extractor_free(CasExtractor *extractor) {
  g_clear_pointer(&extractor->pass, cas_pass_free);
  g_free(extractor->plan);
  g_free(extractor);
}

int cas_extractor_batch_size(const CasExtractor *extractor) {
  return extractor->pass->batch_size;
}

gboolean cas_extractor_run(CasExtractor *extractor, const guint8 *pixels, int n_pictures,
                           float *features, float *maps, GCancellable *cancellable,
                           GError **error) {
  CasPictureBatch all = {pixels, n_pictures, features, maps};
  for (int first = 0; first < n_pictures;) {
    CasPictureBatch batch = cas_batch_part(extractor->plan, all, first, extractor->pass->batch_size);
    if (g_cancellable_set_error_if_cancelled(cancellable, error) ||
        !extractor->pass->run(extractor->pass, batch, error))
      return FALSE;
    first += batch.n_pictures;
  }
  for (gsize i = 0; i < (gsize)n_pictures * extractor->plan->result.channels; i++)
    if (!isfinite(features[i]))
      return cas_fail(error, CAS_ERROR_DATA,
                      _("The pretrained network’s weights are damaged: its features overflow."));
  return TRUE;
}
