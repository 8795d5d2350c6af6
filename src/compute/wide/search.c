/* With sources X, centred residuals E and the last pass's output weights U: V = f(X W'), the
 * correlations are V' E, and the gradient is (E U' . f')' X. Cascade2 takes V D from E U', with
 * each candidate's squared output weights on the diagonal of D, and finds its energies on the
 * diagonal of V' V. */
#include "compute/wide/search.h"

#include "compute/cpu/conclude.h"
#include "compute/cpu/cpu.h"
#include "compute/wide/sweep.h"

#include <string.h>

static CasSpan training_rows(const CasWide *wide) {
  return (CasSpan){.count = wide->first_row[CAS_VALIDATION]};
}

/* Stores the residuals, and leaves their column sums in `totals`. */
static gboolean store_residuals(const CasSweep *sweep, const CasPool *pool, CasMatrix totals) {
  CasWide *wide = sweep->wide;
  for (CasSpan chunk = {0}; cas_sweep_next(sweep, training_rows(wide), &chunk);) {
    cas_sweep_score(sweep, chunk, &pool->plan.objective);
    CasMatrix residuals =
        pool->correlates_loss ? cas_matrix_from(sweep->tallies, chunk.first, 0) : sweep->outputs;
    cas_row_buffers_put(&wide->staging, &wide->residuals, chunk, totals.stride, residuals);
    cas_wide_multiply(wide, (CasProduct){{1, totals.stride, chunk.count, .a_transposed = TRUE,
                                          .alpha = 1, .beta = chunk.first > 0 ? 1 : 0},
                                         sweep->values,
                                         residuals,
                                         .c = totals});
  }
  return cas_sweep_read_tallies(sweep, training_rows(wide));
}

static gboolean centre_residuals(const CasSweep *sweep, CasMatrix totals) {
  CasWide *wide = sweep->wide;
  CasMatrix residuals = {sweep->outputs.block, 0, totals.stride};
  for (CasSpan chunk = {0}; cas_sweep_next(sweep, training_rows(wide), &chunk);) {
    cas_row_buffers_get(&wide->staging, &wide->residuals, chunk, totals.stride, residuals);
    cas_wide_multiply(wide,
                      (CasProduct){{chunk.count, totals.stride, 1,
                                    .alpha = -1.0f / (float)wide->residuals.n_rows, .beta = 1},
                                   sweep->values,
                                   totals,
                                   .c = residuals});
    cas_row_buffers_put(&wide->staging, &wide->residuals, chunk, totals.stride, residuals);
  }
  return cas_wide_wait(wide);
}

static double sum_squares(const CasWide *wide, const CasPool *pool) {
  int n_rows = wide->residuals.n_rows;
  double mean = 0;
  for (int row = 0; row < n_rows; row++)
    mean += wide->tallies[row].loss / (double)n_rows;
  double squares = 0;
  for (int row = 0; row < n_rows; row++)
    squares +=
        pool->correlates_loss ? pow(wide->tallies[row].loss - mean, 2) : wide->tallies[row].squares;
  return squares;
}

static gboolean find_residuals(const CasSweep *sweep, const CasPool *pool) {
  CasWide *wide = sweep->wide;
  int n_rows = training_rows(wide).count;
  int width = pool->correlates_loss ? 1 : pool->cascade->n_outputs;
  if (wide->residuals.width != width) {
    cas_row_buffer_clear(&wide->staging, &wide->residuals);
    wide->residuals = cas_row_buffer_new(&wide->staging, 0, n_rows, width, NULL);
  }
  CasMatrix totals = cas_wide_slot(wide, CAS_SLOT_CORRELATIONS, 1, width);
  if (!store_residuals(sweep, pool, totals))
    return FALSE;
  wide->residual_scale = (float)cas_pool_residual_scale(pool, sum_squares(wide, pool), n_rows);
  return centre_residuals(sweep, totals);
}

typedef struct {
  CasMatrix weights, gradients;           /* candidates x fan-in */
  CasMatrix output_weights, correlations; /* U beside D, and V' E beside V' V */
  CasMatrix values, derivatives, deltas;  /* rows x candidates */
} Candidates;

/* Adds the chunk's share of A' B, at the residuals' scale, to the m x n matrix `sums`. */
static void add_product(CasWide *wide, CasSpan chunk, int m, CasMatrix a, int n, CasMatrix b,
                        CasMatrix sums) {
  CasProductPlan plan = {m,
                         n,
                         chunk.count,
                         .a_transposed = TRUE,
                         .alpha = wide->residual_scale,
                         .beta = chunk.first > 0 ? 1 : 0};
  cas_wide_multiply(wide, (CasProduct){plan, a, b, .c = sums});
}

static void add_rows(const CasSweep *sweep, const CasPool *pool, const Candidates *on,
                     CasSpan chunk) {
  CasWide *wide = sweep->wide;
  int n_rows = chunk.count;
  int count = pool->n_candidates;
  int width = wide->residuals.width;
  CasMatrix residuals = {sweep->outputs.block, 0, width};
  cas_sweep_load(sweep, chunk);
  cas_row_buffers_get(&wide->staging, &wide->residuals, chunk, width, residuals);
  CasProductPlan forward = {n_rows,
                            count,
                            pool->fan_in,
                            .b_transposed = TRUE,
                            .alpha = 1,
                            .finish = CAS_FINISH_ACTIVATE,
                            .activation = pool->activation};
  cas_wide_multiply(wide, (CasProduct){forward, sweep->values, on->weights, on->values,
                                       .derivatives = on->derivatives});
  add_product(wide, chunk, count, on->values, width, residuals, on->correlations);
  if (pool->fits_residuals) {
    add_product(wide, chunk, count, on->values, count, on->values,
                cas_matrix_from(on->correlations, 0, width));
    CasMatrix diagonal = cas_matrix_from(on->output_weights, 0, width);
    CasProductPlan own_share = {n_rows, count, count, .b_transposed = TRUE, .alpha = -1};
    cas_wide_multiply(wide, (CasProduct){own_share, on->values, diagonal, .c = on->deltas});
  }
  CasProductPlan back = {n_rows,
                         count,
                         width,
                         .b_transposed = TRUE,
                         .alpha = 1,
                         .beta = pool->fits_residuals ? 1 : 0,
                         .finish = CAS_FINISH_DERIVE};
  cas_wide_multiply(wide, (CasProduct){back, residuals, on->output_weights, on->deltas,
                                       .derivatives = on->derivatives});
  add_product(wide, chunk, count, on->deltas, pool->fan_in, sweep->values, on->gradients);
}

/* `correlations` has `length` floats for each candidate, and comes in holding U and D. */
static gboolean pass_over_rows(const CasSweep *sweep, const CasPool *pool, int length,
                               float *correlations, float *gradients) {
  CasWide *wide = sweep->wide;
  CasMatrixDevice *device = wide->device;
  int count = pool->n_candidates;
  int n_weights = count * pool->fan_in;
  CasMatrix scratch = cas_wide_slot(wide, CAS_SLOT_CANDIDATES, 3 * sweep->max_rows, count);
  Candidates on = {
      {cas_wide_upload(wide, CAS_SLOT_STEPS, pool->weights, n_weights), 0, pool->fan_in},
      cas_wide_slot(wide, CAS_SLOT_GRADIENTS, count, pool->fan_in),
      {cas_wide_upload(wide, CAS_SLOT_OUTPUT_WEIGHTS, correlations, count * length), 0, length},
      cas_wide_slot(wide, CAS_SLOT_CORRELATIONS, count, length),
      scratch,
      cas_matrix_from(scratch, sweep->max_rows, 0),
      cas_matrix_from(scratch, (gsize)2 * sweep->max_rows, 0)};
  for (CasSpan chunk = {0}; cas_sweep_next(sweep, training_rows(wide), &chunk);)
    add_rows(sweep, pool, &on, chunk);
  device->class->read(device, on.correlations, correlations, (gsize)count * length);
  device->class->read(device, on.gradients, gradients, n_weights);
  return cas_wide_wait(wide);
}

gboolean cas_wide_advance_pool(CasWide *wide, CasPool *pool) {
  CasSweep sweep = cas_sweep_begin(wide, pool->cascade, pool->cascade->n_groups - 1);
  if (cas_pool_is_new(pool) && !find_residuals(&sweep, pool))
    return FALSE;
  gsize width = wide->residuals.width;
  gsize n_outputs = pool->cascade->n_outputs;
  gsize length = width + (pool->fits_residuals ? pool->n_candidates : 0);
  g_autofree float *correlations = g_new0(float, length * pool->n_candidates);
  g_autofree float *gradients = g_new(float, (gsize)pool->n_candidates * pool->fan_in);
  for (int c = 0; c < pool->n_candidates; c++)
    for (int o = 0; o < (int)width; o++) {
      float weight = correlations[c * length + o] = cas_pool_output_weight(pool, c, o);
      if (pool->fits_residuals)
        correlations[c * length + width + c] += weight * weight;
    }
  if (!pass_over_rows(&sweep, pool, (int)length, correlations, gradients))
    return FALSE;
  for (int c = 0; c < pool->n_candidates; c++) {
    memcpy(pool->correlations + c * n_outputs, correlations + c * length, width * sizeof(float));
    pool->energies[c] = pool->fits_residuals ? correlations[c * length + width + c] : 0;
  }
  cas_conclude_pool(cas_cpu_instruction_set(0)->rows, pool, gradients);
  return TRUE;
}
