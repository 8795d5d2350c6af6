#pragma once

/* The two kinds of work that a backend does. Each holds all of its own state, so the result does
 * not depend on how the epochs are divided between calls. The caller owns them, and must not touch
 * them during a call. */

#include "kernels/scoring.h"
#include "kernels/stopping.h"
#include "network/cascade.h"

/* How a fit goes through the rows that it learns from. A mini-batch's gradient is scaled up to all
 * of those, so that rates and penalties mean the same at any size. */
typedef struct {
  int size;       /* 0 for all rows at once */
  guint64 seed;   /* of the rows' order */
  gboolean fades; /* the rate falls evenly to zero over the rule's most epochs */
  /* With mini-batches, in place of the rule's own times for a check: */
  gboolean checks_every_epoch;
  gboolean is_unchecked; /* for timing: nothing is measured before the end */
} CasBatching;

/* One phase of training a network's weights. */
typedef struct {
  CasNetwork *network; /* a private copy, trained in place */
  int frozen_groups;   /* leading groups that stay fixed; the backend caches their values */
  CasPlan plan;
  CasBatching batching;
  CasPhase phase;
  float *steps; /* as in CasWeight, one for each of the network's weights */
  float *slopes;
  float *penalties;     /* NULL, or a factor on each weight's decay and sparsity */
  float *rates;         /* NULL, or a factor on each weight's rate, which is RPROP's first step */
  float *best_weights;  /* those of phase.best_epoch */
  GArray *best_classes; /* as in CasNetwork */
  GArray *checks;       /* CasCheck; the backend appends */
  /* The owner changes nothing between calls unless it starts the phase again, so a device may keep
   * its copy of the weights and the optimiser's state. `keeper` is the backend that last did. */
  gboolean is_left_alone;
  gconstpointer keeper;
} CasFit;

CasFit *cas_fit_new(const CasNetwork *network, int frozen_groups, const CasPlan *plan);
void cas_fit_free(CasFit *fit);

/* The first node and the first weight that are not frozen. */
int cas_fit_first_node(const CasFit *fit);
int cas_fit_first_weight(const CasFit *fit);

/* Sets the first steps of RPROP and its kin from the rate and the weights' factors on it. */
void cas_fit_reset_steps(CasFit *fit);

/* The factor on a weight's penalties, or CAS_ABSENT where there is no connection. */
float cas_fit_penalty(const CasFit *fit, int weight);

/* As cas_optimizer_schedule() takes them. */
int cas_fit_fading_epochs(const CasFit *fit);

/* These three need at least one check. */
const CasMeasures *cas_fit_last_measures(const CasFit *fit);
const CasMeasures *cas_fit_best_measures(const CasFit *fit);
CasNetwork *cas_fit_best_network(const CasFit *fit);

/* Candidates for a cascade's next hidden unit, trained to correlate with its residual error. */
typedef struct {
  CasNetwork *cascade; /* all of its hidden units count as frozen */
  CasActivation activation;
  int n_candidates;
  int fan_in;       /* the bias and the first nodes of the cascade */
  CasMemory memory; /* none, or a loop on each candidate */
  float worth;      /* a factor on its scores beside another pool's */
  CasPlan plan;     /* its objective defines the residual */
  /* Cascade2: candidates fit the residuals, with the best output weights of the last pass. */
  gboolean fits_residuals;
  /* One residual a row, its loss. A candidate's other correlations are 0. */
  gboolean correlates_loss;
  gboolean is_standardised; /* a correlation is the covariance with residuals of unit size */
  CasPhase phase;
  float *weights; /* n_candidates x their group's stride, as are steps and slopes; the caller fills
                     them */
  float *steps;
  float *slopes;
  float *correlations; /* n_candidates x n_outputs, from the last pass */
  float *energies;     /* with `fits_residuals`: each candidate's sum of squared values */
} CasPool;

CasPool *cas_pool_new(const CasNetwork *cascade, int n_candidates, int fan_in,
                      CasActivation activation, const CasPlan *plan);
/* The same with a loop on each candidate, whose weight follows its `fan_in` others. Where the
 * cascade's outputs take means, any candidate is scored by the mean of its values. */
CasPool *cas_pool_new_looped(const CasNetwork *cascade, int n_candidates, int fan_in,
                             CasActivation activation, const CasPlan *plan);
void cas_pool_free(CasPool *pool);

/* The candidates as a group of units that follows their sources. */
CasGroup cas_pool_group(const CasPool *pool);

/* Those of all candidates together. */
int cas_pool_n_weights(const CasPool *pool);

/* As in kernels/scoring.h. */
float cas_pool_output_weight(const CasPool *pool, int candidate, int output);
float cas_pool_score(const CasPool *pool, int candidate);
int cas_pool_best(const CasPool *pool);

/* The factor on centred residuals, given the sum of their squares. That is taken before centring,
 * except for a loss, which is never near zero on average. */
double cas_pool_residual_scale(const CasPool *pool, double squares, double n_rows);

/* Whether no pass has been made yet, so that the residuals are still to be computed. */
gboolean cas_pool_is_new(const CasPool *pool);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasFit, cas_fit_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasPool, cas_pool_free)
