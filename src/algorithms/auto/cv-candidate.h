#pragma once

/* A candidate of Auto's cross-validation: one network for each fold, all of one kind and size. Each
 * is scored on the fold that it did not learn from. */

#include "algorithms/auto/effort.h"
#include "algorithms/auto/folds.h"

/* A linear model is a cascade with no units yet. */
typedef enum { CAS_CASCADES, CAS_LAYERS, CAS_RULES } CasCandidateKind;

/* How the candidates of one line are made. */
typedef struct {
  CasCandidateKind kind;
  float decay; /* of cascades: the L2 and the L1 penalty, at strength 1 */
  float sparsity;
} CasRecipe;

typedef struct {
  const CasRecipe *recipe;
  float strength; /* of a cascade's penalties */
  int epochs;     /* of layers */
  int n_trees;    /* of rules */
  CasNetwork *networks[CAS_N_FOLDS];
  /* Once it is trained. */
  int n_folds; /* the first few, or all */
  int n_units; /* hidden, in one network */
  float *sums; /* as from cas_folds_predict() */
  double loss;
  CasMeasures measures; /* the mean over its networks */
} CasCvCandidate;

/* What the candidates of a run train with. */
typedef struct {
  CasTrainer *trainer;
  const CasEffort *effort;
  double reserve;      /* the seconds of a time budget that the search leaves over */
  gboolean is_hurried; /* that budget has cut something short */
  CasFolds folds;
  CasInputSpread spread;
} CasCrossValidation;

/* It has no networks yet, and an infinite loss. */
CasCvCandidate *cas_cv_candidate_new(const CasRecipe *recipe, float strength);
void cas_cv_candidate_free(CasCvCandidate *candidate);

/* In seconds; infinite without a time budget. */
double cas_cv_time_left(const CasCrossValidation *cv);
gboolean cas_cv_has_time(CasCrossValidation *cv, double needed);

/* Whether the run goes on and has time left. */
gboolean cas_cv_goes_on(CasCrossValidation *cv);

/* For work that no backend does: waits out a pause, and returns whether the run goes on. */
gboolean cas_cv_poll(const CasCrossValidation *cv);

/* Keeps a fold's rows from the fit, and returns it. */
CasFit *cas_cv_hold_out(const CasCrossValidation *cv, CasFit *fit, int fold);

/* A copy for the observer, without the connections that the L1 penalty has removed. A large one
 * keeps them, so that the run's record can hold a sketch of it. */
CasNetwork *cas_cv_network_to_show(const CasNetwork *network);

/* Trains the fits together; the observer follows the mean of some. FALSE if the run or its time
 * ends on the way, which leaves them as far as they have come. */
gboolean cas_cv_run(CasCrossValidation *cv, const GPtrArray *fits, int first_shown, int n_shown);

/* Gives the candidate the networks of the folds from `first` up to `end`, and scores it on all
 * before that. If one of the fits was never measured, the candidate stays as it was. */
void cas_cv_score(const CasCrossValidation *cv, CasCvCandidate *candidate, CasFit *const *fits,
                  int first, int end);

/* Trains fits that hold nothing out, and puts them in place of `networks` if they come to their
 * end. */
void cas_cv_finish(CasCrossValidation *cv, CasNetwork **networks, const GPtrArray *fits);
