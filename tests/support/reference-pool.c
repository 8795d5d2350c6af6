/* The reference: a pool of candidates. */
#include "tests/support/reference-parts.h"

#include <string.h>

/* What a pool's candidates learn from, a row at a time. */
typedef struct {
  const CasPool *pool;
  Net net;
  gsize n_rows, width;
  double *sources;   /* fan_in - 1 a row */
  double *residuals; /* `width` a row, centred and scaled */
  int *ages;         /* each row's number of earlier steps */
  gboolean *has_loss;
} Search;

static void clear_search(Search *search) {
  clear_net(&search->net);
  g_free(search->sources);
  g_free(search->residuals);
  g_free(search->ages);
  g_free(search->has_loss);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, clear_search)

/* Returns the number of rows that have a loss. */
static double find_residuals(Search *search, const CasRows *rows) {
  Net *net = &search->net;
  gsize width = search->width;
  gsize n_sources = search->pool->fan_in - 1;
  gsize n_nodes = net->network->n_nodes;
  double count = 0;
  for (gsize row = 0; row < search->n_rows;) {
    Tally tally = {0};
    reference_run_sequence(net, rows, (int)row, &tally, NULL);
    count += tally.n_rows;
    for (gsize step = 0; step < net->n_steps; step++, row++) {
      search->ages[row] = (int)step;
      search->has_loss[row] = reference_has_loss(net, step);
      memcpy(search->sources + row * n_sources, net->values + step * n_nodes,
             n_sources * sizeof(double));
      for (gsize o = 0; o < width; o++)
        search->residuals[row * width + o] = search->pool->correlates_loss
                                                 ? tally.loss
                                                 : net->deltas[(step + 1) * n_nodes - width + o];
    }
  }
  return count;
}

static Search new_search(const CasPool *pool, const CasDataset *data, double noise) {
  const CasNetwork *cascade = pool->cascade;
  g_autofree double *weights = cas_reference_widen(cascade->weights, cascade->n_weights);
  gsize n_rows = data->parts[CAS_TRAIN].n_rows;
  gsize width = pool->correlates_loss ? 1 : cascade->n_outputs;
  Search search = {pool,
                   reference_new_net(cascade, weights, &pool->plan.objective, data, noise),
                   n_rows,
                   width,
                   g_new0(double, n_rows *(pool->fan_in - 1)),
                   g_new0(double, n_rows *width),
                   g_new0(int, n_rows),
                   g_new0(gboolean, n_rows)};
  search.net.has_steps |= pool->memory == CAS_MEMORY_LOOP;
  double count = find_residuals(&search, &data->parts[CAS_TRAIN]);
  g_autofree double *means = g_new0(double, width);
  for (gsize i = 0; i < n_rows * width; i++)
    means[i % width] += search.residuals[i] / count;
  for (gsize o = 0; o < width; o++)
    means[o] *= 1 + reference_draw_noise(&search.net) / 10;
  double squares = 0;
  for (gsize i = 0; i < n_rows * width; i++)
    squares += pow(search.residuals[i] - (pool->correlates_loss ? *means : 0), 2);
  double size = pool->is_standardised ? sqrt(squares * count) : squares;
  for (gsize i = 0; i < n_rows * width; i++)
    search.residuals[i] =
        (search.residuals[i] * (1 + reference_draw_noise(&search.net)) - means[i % width]) /
        (pool->fits_residuals ? 1 : fmax(size, CAS_NEGLIGIBLE_ERROR));
  return search;
}

static double output_weight(const Search *search, const double *sums, gsize output) {
  if (!search->pool->fits_residuals)
    return reference_sign(sums[output]);
  return sums[search->width] > 0 ? sums[output] / sums[search->width] : 0;
}

/* Fahlman's recurrence, where the backends go back through time: `state` has dV/dw for each weight
 * and then V, and moves on to this row. */
static void step_candidate(Search *search, const double *weights, gsize row, double *state) {
  const CasPool *pool = search->pool;
  int count = cas_group_stride(cas_pool_group(pool));
  const double *sources = search->sources + row * (pool->fan_in - 1);
  if (search->ages[row] == 0)
    memset(state, 0, (count + 1) * sizeof(double));
  double before = state[count];
  double loop = count > pool->fan_in ? weights[pool->fan_in] : 0;
  double sum = weights[0] + loop * before;
  for (int w = 1; w < pool->fan_in; w++)
    sum += weights[w] * sources[w - 1];
  double derivative = 0;
  state[count] = reference_run_unit(&search->net, pool->activation, sum, &derivative);
  for (int w = 0; w < count; w++)
    state[w] = derivative * ((w == 0             ? 1
                              : w < pool->fan_in ? sources[w - 1]
                                                 : before) +
                             loop * state[w]);
}

/* `sums` has a correlation for each residual, then the energy. It comes in with the last pass's,
 * which the gradient follows. Returns the score. */
static double run_candidate(Search *search, const double *weights, double *sums, double *gradient) {
  const CasPool *pool = search->pool;
  int count = cas_group_stride(cas_pool_group(pool));
  gboolean takes_means =
      pool->cascade->groups[pool->cascade->n_groups - 1].memory == CAS_MEMORY_MEAN;
  g_autofree double *last = g_memdup2(sums, (search->width + 1) * sizeof(double));
  g_autofree double *state = g_new0(double, count + 1);
  g_autofree double *seen = g_new0(double, count + 1);
  memset(sums, 0, (search->width + 1) * sizeof(double));
  for (gsize row = 0; row < search->n_rows; row++) {
    step_candidate(search, weights, row, state);
    int earlier = takes_means ? search->ages[row] : 0;
    for (int i = 0; i <= count; i++)
      seen[i] = (earlier * seen[i] + state[i]) / (earlier + 1);
    if (!search->has_loss[row])
      continue;
    double value = seen[count];
    double delta = 0;
    for (gsize o = 0; o < search->width; o++) {
      double residual = search->residuals[row * search->width + o];
      double weight = output_weight(search, last, o);
      sums[o] += value * residual;
      delta += weight * (residual - (pool->fits_residuals ? weight * value : 0));
    }
    sums[search->width] += value * value;
    for (int w = 0; gradient && w < count; w++)
      gradient[w] += delta * seen[w];
  }
  double score = 0;
  for (gsize o = 0; o < search->width; o++)
    score += output_weight(search, sums, o) * sums[o];
  return score;
}

double cas_reference_score(const CasPool *pool, const double *weights, const CasDataset *data,
                           double *gradient) {
  g_auto(Search) search = new_search(pool, data, 0);
  g_autofree double *sums = g_new0(double, search.width + 1);
  run_candidate(&search, weights, sums, NULL);
  return run_candidate(&search, weights, sums, gradient);
}

void cas_reference_search(CasPool *pool, const CasDataset *data, double noise) {
  g_auto(Search) search = new_search(pool, data, noise);
  int n_weights = cas_pool_n_weights(pool);
  gsize stride = n_weights / pool->n_candidates;
  Weights weights = reference_widen_weights(pool->weights, pool->steps, pool->slopes, n_weights);
  g_autofree double *all_sums = g_new0(double, pool->n_candidates *(search.width + 1));
  while (!pool->phase.finished) {
    g_autofree double *gradient = g_new0(double, n_weights);
    double best = 0;
    for (gsize c = 0; c < (gsize)pool->n_candidates; c++) {
      double *sums = all_sums + c * (search.width + 1);
      best = fmax(best,
                  run_candidate(&search, weights.values + c * stride, sums, gradient + c * stride));
      reference_narrow(pool->correlations + c * pool->cascade->n_outputs, sums, (int)search.width);
      pool->energies[c] = pool->fits_residuals ? (float)sums[search.width] : 0;
    }
    int epoch = pool->phase.epoch;
    gboolean moves = cas_judge_pool(&pool->phase, pool->plan.rule, (float)best) & CAS_DO_UPDATE;
    for (int w = 0; moves && w < n_weights; w++)
      reference_update_weight(&pool->plan.optimizer,
                              (Update){epoch, epoch, w, pool->plan.optimizer.rate, 1}, &weights, w,
                              -gradient[w]);
  }
  reference_return_weights(&weights, pool->weights, pool->steps, pool->slopes, n_weights);
}
