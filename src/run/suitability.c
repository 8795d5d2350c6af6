#include "run/suitability.h"

#include "core/error.h"

gboolean cas_algorithm_suits(const CasAlgorithm *algorithm, const CasProblem *problem,
                             GError **error) {
  const char *name = algorithm->short_name;
  switch (algorithm->takes) {
  case CAS_TAKES_PIXELS:
    return cas_problem_image(problem).width > 0 ||
           cas_fail(error, CAS_ERROR_DATA,
                    !problem->table->pictures ? _("%s learns from pictures, and these are none.")
                    : problem->table->pictures->features
                        ? _("%s learns from a picture’s pixels, not from pretrained features.")
                        : _("%s needs all of a picture’s pixels as its inputs, and nothing else."),
                    name);
  case CAS_TAKES_SEQUENCES:
    return problem->sequences != CAS_SEQUENCES_NONE ||
           cas_fail(error, CAS_ERROR_DATA,
                    _("%s learns from sequences. Name the column that tells them apart (--group)."),
                    name);
  case CAS_TAKES_ROWS:
    break;
  }
  return problem->sequences != CAS_SEQUENCES_WHOLE ||
         cas_fail(error, CAS_ERROR_DATA,
                  _("%s sees one row at a time, so it cannot give one answer for a whole "
                    "sequence. RCC can (--algorithm rcc)."),
                  name);
}

const CasAlgorithm *cas_algorithm_for(const CasProblem *problem, const char *preset,
                                      gboolean for_sample) {
  for (int i = 0; problem->sequences != CAS_SEQUENCES_NONE && cas_algorithm_at(i); i++) {
    const CasAlgorithm *algorithm = cas_algorithm_at(i);
    if (algorithm->takes == CAS_TAKES_SEQUENCES &&
        (!preset || cas_algorithm_preset(algorithm, preset)))
      return algorithm;
  }
  return preset ? cas_algorithm_find(NULL, preset, NULL) : cas_algorithm_default(for_sample);
}
