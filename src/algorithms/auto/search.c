#include "algorithms/auto/search.h"

gboolean cas_search_init(CasSearch *search, CasTrainer *trainer, const CasEffort *effort,
                         double reserve) {
  *search = (CasSearch){{trainer, effort, reserve * trainer->settings->seconds,
                         .spread = cas_input_spread(trainer->data)},
                        g_ptr_array_new_with_free_func((GDestroyNotify)cas_cv_candidate_free),
                        {.loss = INFINITY, .max_hidden = trainer->settings->max_hidden}};
  return cas_folds_init(&search->cv.folds, trainer->data, &trainer->error) ||
         cas_trainer_end(trainer, CAS_OUTCOME_FAILED);
}

void cas_search_clear(CasSearch *search) {
  g_clear_pointer(&search->candidates, g_ptr_array_unref);
  cas_folds_clear(&search->cv.folds);
}

CasCvCandidate *cas_search_add(CasSearch *search, CasCvCandidate *candidate) {
  g_ptr_array_add(search->candidates, candidate);
  return candidate;
}

gboolean cas_search_show(CasSearch *search, const CasCvCandidate *candidate) {
  CasTrainer *trainer = search->cv.trainer;
  if (trainer->outcome != CAS_OUTCOME_RUNNING)
    return FALSE;
  CasFolds scored = search->cv.folds;
  scored.count = candidate->n_folds;
  g_auto(CasTrained) shown = {cas_cv_network_to_show(candidate->networks[0]), candidate->measures};
  cas_folds_publish(&scored, candidate->sums, trainer);
  return cas_trainer_show(trainer, CAS_EVENT_SIZE_TRAINED, &shown);
}
