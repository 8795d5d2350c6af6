/* A pass of the wide backend over a candidate pool. With sources X, centred residuals E and the
 * last pass's pulls S: V = f(X W'), the correlations are V' E, and the gradient is (E S' . f')' X.
 * Cascade2 takes V D from E S', with each candidate's squared pulls on the diagonal of D, and finds
 * its energies on the diagonal of V' V.
 */
#include "compute/cpu/rows.h"
#include "compute/wide/wide-private.h"

#include <string.h>

static void multiply(CasWide *wide, CasProduct product) {
  wide->device->class->multiply(wide->device, &product);
}

/* Shelves the residuals, and leaves their column sums in `totals`. */
static gboolean shelve_residuals(const CasSweep *sweep, const CasPool *pool, CasMatrix totals) {
  CasWide *wide = sweep->wide;
  for (CasSpan span = cas_sweep_next(sweep, (CasSpan){0}, 0);
       span.count > 0 && cas_wide_goes_on(wide); span = cas_sweep_next(sweep, span, 0)) {
    cas_sweep_score(sweep, span, &pool->plan.objective);
    CasMatrix residuals =
        pool->correlates_loss ? cas_matrix_from(sweep->tallies, span.first, 0) : sweep->outputs;
    cas_shelf_put(&wide->depot, &wide->residuals, span, totals.stride, residuals);
    multiply(wide, (CasProduct){{1, totals.stride, span.count, .a_turned = TRUE, .alpha = 1,
                                 .beta = span.first > 0 ? 1 : 0},
                                sweep->values,
                                residuals,
                                .c = totals});
  }
  CasTally unused;
  return cas_sweep_tally(sweep, CAS_TRAIN, NULL, &pool->plan.objective, &unused);
}

static gboolean centre_residuals(const CasSweep *sweep, CasMatrix totals) {
  CasWide *wide = sweep->wide;
  CasMatrix residuals = {sweep->outputs.block, 0, totals.stride};
  for (CasSpan span = cas_sweep_next(sweep, (CasSpan){0}, 0);
       span.count > 0 && cas_wide_goes_on(wide); span = cas_sweep_next(sweep, span, 0)) {
    cas_shelf_get(&wide->depot, &wide->residuals, span, totals.stride, residuals);
    multiply(wide, (CasProduct){{span.count, totals.stride, 1,
                                 .alpha = -1.0f / (float)wide->residuals.n_rows, .beta = 1},
                                sweep->values,
                                totals,
                                .c = residuals});
    cas_shelf_put(&wide->depot, &wide->residuals, span, totals.stride, residuals);
  }
  return cas_wide_wait(wide);
}

static float find_scale(const CasWide *wide, const CasPool *pool) {
  int n_rows = wide->residuals.n_rows;
  double mean = 0;
  for (int row = 0; row < n_rows; row++)
    mean += wide->tallies[row].loss / (double)n_rows;
  double squares = 0;
  for (int row = 0; row < n_rows; row++)
    squares +=
        pool->correlates_loss ? pow(wide->tallies[row].loss - mean, 2) : wide->tallies[row].squares;
  if (!(squares > CAS_NEGLIGIBLE_ERROR))
    return 0;
  return (float)(1 / (pool->is_standardised ? sqrt(squares * n_rows) : squares));
}

static gboolean find_residuals(const CasSweep *sweep, const CasPool *pool) {
  CasWide *wide = sweep->wide;
  int width = pool->correlates_loss ? 1 : pool->cascade->n_outputs;
  if (wide->residuals.width != width) {
    cas_shelf_clear(&wide->depot, &wide->residuals);
    wide->residuals = cas_shelf_new(&wide->depot, wide->inputs[CAS_TRAIN].n_rows, width, NULL);
  }
  CasMatrix totals = cas_wide_slot(wide, CAS_SLOT_CORRELATIONS, 1, width);
  if (!shelve_residuals(sweep, pool, totals))
    return FALSE;
  wide->residual_scale = pool->fits_residuals ? 1 : find_scale(wide, pool);
  return centre_residuals(sweep, totals);
}

typedef struct {
  CasMatrix weights, signs, correlations, gradients;
  CasMatrix values, derivatives, pulls; /* rows x candidates */
} Candidates;

static void add_rows(const CasSweep *sweep, const CasPool *pool, const Candidates *on,
                     CasSpan span) {
  CasWide *wide = sweep->wide;
  int count = pool->n_candidates;
  int width = wide->residuals.width;
  float kept = span.first > 0 ? 1 : 0;
  CasMatrix residuals = {sweep->outputs.block, 0, width};
  cas_sweep_load(sweep, span);
  cas_shelf_get(&wide->depot, &wide->residuals, span, width, residuals);
  multiply(wide, (CasProduct){{span.count, count, pool->fan_in, .b_turned = TRUE, .alpha = 1,
                               .finish = CAS_FINISH_ACTIVATE, .activation = pool->activation},
                              sweep->values,
                              on->weights,
                              on->values,
                              {on->derivatives}});
  multiply(wide, (CasProduct){{count, width, span.count, .a_turned = TRUE,
                               .alpha = wide->residual_scale, .beta = kept},
                              on->values,
                              residuals,
                              .c = on->correlations});
  if (pool->fits_residuals) {
    multiply(wide,
             (CasProduct){{count, count, span.count, .a_turned = TRUE, .alpha = 1, .beta = kept},
                          on->values,
                          on->values,
                          .c = cas_matrix_from(on->correlations, 0, width)});
    multiply(wide, (CasProduct){{span.count, count, count, .b_turned = TRUE, .alpha = -1},
                                on->values,
                                cas_matrix_from(on->signs, 0, width),
                                .c = on->pulls});
  }
  multiply(wide, (CasProduct){{span.count, count, width, .b_turned = TRUE, .alpha = 1,
                               .beta = pool->fits_residuals ? 1 : 0, .finish = CAS_FINISH_DERIVE},
                              residuals,
                              on->signs,
                              on->pulls,
                              {on->derivatives}});
  /* The score is to rise, so the slope is minus its gradient. */
  multiply(wide, (CasProduct){{count, pool->fan_in, span.count, .a_turned = TRUE,
                               .alpha = -wide->residual_scale, .beta = kept},
                              on->pulls,
                              sweep->values,
                              .c = on->gradients});
}

/* A candidate's row of S and D, or of the correlations and V' V. */
static int row_length(const CasWide *wide, const CasPool *pool) {
  return wide->residuals.width + (pool->fits_residuals ? pool->n_candidates : 0);
}

/* `correlations` comes in holding S and D. */
static gboolean pass_over_rows(const CasSweep *sweep, const CasPool *pool, float *correlations,
                               float *gradients) {
  CasWide *wide = sweep->wide;
  CasMatrixDevice *device = wide->device;
  gsize count = pool->n_candidates;
  int width = row_length(wide, pool);
  CasMatrix scratch =
      cas_wide_slot(wide, CAS_SLOT_CANDIDATES, 3 * sweep->max_rows, pool->n_candidates);
  Candidates on = {cas_wide_slot(wide, CAS_SLOT_STEPS, pool->n_candidates, pool->fan_in),
                   cas_wide_slot(wide, CAS_SLOT_SIGNS, pool->n_candidates, width),
                   cas_wide_slot(wide, CAS_SLOT_CORRELATIONS, pool->n_candidates, width),
                   cas_wide_slot(wide, CAS_SLOT_GRADIENTS, pool->n_candidates, pool->fan_in),
                   scratch,
                   cas_matrix_from(scratch, sweep->max_rows, 0),
                   cas_matrix_from(scratch, (gsize)2 * sweep->max_rows, 0)};
  device->class->write(device, on.weights, pool->weights, count * pool->fan_in);
  device->class->write(device, on.signs, correlations, count * width);
  for (CasSpan span = cas_sweep_next(sweep, (CasSpan){0}, 0);
       span.count > 0 && cas_wide_goes_on(wide); span = cas_sweep_next(sweep, span, 0))
    add_rows(sweep, pool, &on, span);
  device->class->read(device, on.correlations, correlations, count * width);
  device->class->read(device, on.gradients, gradients, count * pool->fan_in);
  return cas_wide_wait(wide);
}

gboolean cas_wide_advance_pool(CasWide *wide, CasPool *pool) {
  CasSweep sweep = cas_sweep_begin(wide, pool->cascade, pool->cascade->n_groups - 1, 0);
  if (cas_pool_is_new(pool) && !find_residuals(&sweep, pool))
    return FALSE;
  gsize width = wide->residuals.width;
  gsize n_outputs = pool->cascade->n_outputs;
  int n_weights = pool->n_candidates * pool->fan_in;
  gsize length = row_length(wide, pool);
  g_autofree float *correlations = g_new0(float, length * pool->n_candidates);
  g_autofree float *gradients = g_new(float, n_weights);
  for (int c = 0; c < pool->n_candidates; c++)
    for (int o = 0; o < (int)width; o++) {
      float pull = correlations[c * length + o] = cas_pool_pull(pool, c, o);
      if (pool->fits_residuals)
        correlations[c * length + width + c] += pull * pull;
    }
  if (!pass_over_rows(&sweep, pool, correlations, gradients))
    return FALSE;
  for (int c = 0; c < pool->n_candidates; c++) {
    memcpy(pool->correlations + c * n_outputs, correlations + c * length, width * sizeof(float));
    pool->energies[c] = pool->fits_residuals ? correlations[c * length + width + c] : 0;
  }

  CasOptimizer optimizer = pool->plan.optimizer;
  cas_optimizer_advance(&optimizer, pool->phase.epoch);
  if (cas_judge_pool(&pool->phase, pool->plan.rule, cas_pool_score(pool, cas_pool_best(pool))) &
      CAS_DO_UPDATE)
    cas_row_update(optimizer, pool->weights, pool->steps, pool->slopes, gradients, n_weights);
  return TRUE;
}
