/* With frozen units, the outputs are a linear model of a small table: a row a sequence, and a
 * column for each node's mean. Those means differ little and unevenly between sequences, so the
 * table is standardised, and its scaling then folded into the weights. */
#include "algorithms/mean-readout.h"

#include "algorithms/objective.h"
#include "network/answers.h"
#include "network/measures.h"
#include "network/trim.h"

#include <string.h>

#define BLOCK_ROWS 4096
/* A mean that varies by less than this share of its node's own deviation is not blown up further.
 */
#define LEAST_SPREAD 0.01
/* The validation rows choose among the `decay` setting times these. */
static const float decay_factors[] = {1, 10, 100};
#define LOWEST_LOOP (-0.5)

typedef struct {
  double count, sum, squares;
} Moments;

static void add_value(Moments *moments, double value) {
  *moments = (Moments){moments->count + 1, moments->sum + value, moments->squares + value * value};
}

static double mean_of(Moments moments) {
  return moments.sum / moments.count;
}

static double variance_of(Moments moments) {
  return fmax(moments.squares / moments.count - mean_of(moments) * mean_of(moments), 0);
}

static int count_sources(const CasNetwork *cascade) {
  return cascade->n_nodes - cascade->n_outputs;
}

/* Fills either of these that is not NULL: each source's means (sequences x sources), and its
 * moments over all steps. */
static void survey(const CasNetwork *cascade, const CasRows *rows, float *means, Moments *steps) {
  gsize n_inputs = cascade->n_inputs;
  gsize n_units = cascade->n_nodes - n_inputs;
  gsize width = count_sources(cascade);
  g_autofree Moments *own = g_new0(Moments, width);
  for (int first = 0, end = 0; first < rows->n_rows; first = end) {
    end = cas_next_start(rows, (gint64)first + BLOCK_ROWS);
    const float *inputs = rows->inputs + first * n_inputs;
    g_autofree float *states =
        cas_network_unit_states(cascade, inputs, rows->starts + first, end - first);
    for (gsize i = 0; i < (gsize)(end - first); i++) {
      for (gsize s = 0; s < width; s++)
        add_value(&own[s],
                  s < n_inputs ? inputs[i * n_inputs + s] : states[i * n_units + s - n_inputs]);
      if (first + (int)i + 1 < end && !rows->starts[first + i + 1])
        continue;
      for (gsize s = 0; means && s < width; s++)
        *means++ = (float)mean_of(own[s]);
      for (gsize s = 0; steps && s < width; s++)
        steps[s] = (Moments){steps[s].count + own[s].count, steps[s].sum + own[s].sum,
                             steps[s].squares + own[s].squares};
      memset(own, 0, width * sizeof *own);
    }
  }
}

typedef struct {
  double offset, factor;
} Scaling;

static void standardise(CasDataset *table, const Moments *steps, Scaling *scalings) {
  gsize width = table->n_inputs;
  for (gsize s = 0; s < width; s++) {
    Moments moments = {0};
    for (gsize row = 0; row < (gsize)table->parts[CAS_TRAIN].n_rows; row++)
      add_value(&moments, table->parts[CAS_TRAIN].inputs[row * width + s]);
    double spread = sqrt(variance_of(moments)) + LEAST_SPREAD * sqrt(variance_of(steps[s]));
    /* Such as a saturated unit's mean, in which nothing but rounding varies. */
    gboolean is_constant = !(sqrt(variance_of(moments)) > 1e-4 * fabs(mean_of(moments)));
    scalings[s] = (Scaling){mean_of(moments), is_constant ? 0 : 1 / spread};
    for (CasRows *rows = table->parts; rows < table->parts + CAS_N_PARTS; rows++)
      for (gsize row = 0; row < (gsize)rows->n_rows; row++) {
        float *cell = &rows->inputs[row * width + s];
        *cell = (float)((*cell - scalings[s].offset) * scalings[s].factor);
      }
  }
}

static CasDataset *tabulate(const CasDataset *data, const CasNetwork *cascade, Scaling *scalings,
                            GError **error) {
  int counts[CAS_N_PARTS];
  for (CasPart part = 0; part < CAS_N_PARTS; part++)
    counts[part] = cas_count_scored_rows(data, part);
  gsize n_outputs = data->n_outputs;
  CasDataset *table =
      cas_dataset_new(data->task, count_sources(cascade), data->n_outputs, counts, error);
  if (!table)
    return NULL;
  g_autofree Moments *steps = g_new0(Moments, table->n_inputs);
  for (CasPart part = 0; part < CAS_N_PARTS; part++) {
    const CasRows *from = &data->parts[part];
    CasRows *rows = &table->parts[part];
    survey(cascade, from, rows->inputs, part == CAS_TRAIN ? steps : NULL);
    for (gsize step = 0, row = 0; step < (gsize)from->n_rows; step++)
      if (from->starts[step] && rows->labels)
        rows->labels[row++] = from->labels[step];
      else if (from->starts[step])
        memcpy(rows->targets + row++ * n_outputs, from->targets + step * n_outputs,
               n_outputs * sizeof(float));
  }
  standardise(table, steps, scalings);
  return table;
}

static CasFit *new_fit(CasTrainer *trainer, const CasDataset *table, float decay, int epochs) {
  const CasCascorSettings *set = cas_cascor_settings(trainer);
  g_autoptr(CasNetwork) line =
      cas_cascade_new(table->n_inputs, table->n_outputs, cas_choose_output_activation(trainer));
  CasPlan plan = {
      cas_choose_objective(trainer, CAS_FAHLMAN_FLAT_SPOT),
      cas_choose_optimizer(trainer, set->common.learning_rate, 1, decay),
      .rule = {.max_epochs = epochs, .patience = set->patience, .min_change = set->change}};
  CasFit *fit = cas_fit_new(line, 0, &plan);
  fit->penalties = g_new(float, line->n_weights);
  for (int w = 0; w < line->n_weights; w++)
    fit->penalties[w] = w % (1 + table->n_inputs) > 0 ? 1 : 0;
  return fit;
}

static gboolean run_to_end(CasTrainer *trainer, CasBackend *backend, CasFit *fit) {
  while (!fit->phase.finished)
    if (!cas_trainer_goes_on_after(
            trainer, cas_backend_fit(backend, &fit, 1,
                                     cas_backend_passes_per_call(backend, fit->network->n_weights),
                                     &trainer->error)))
      return FALSE;
  return fit->phase.end != CAS_END_DIVERGED || cas_trainer_end(trainer, CAS_OUTCOME_DIVERGED);
}

static CasFit *fit_line(CasTrainer *trainer, CasBackend *backend, gboolean is_final) {
  const CasCascorSettings *set = cas_cascor_settings(trainer);
  gboolean chooses = backend->data->parts[CAS_VALIDATION].n_rows > 0 && !set->keeps_largest;
  gsize n_tries = chooses ? G_N_ELEMENTS(decay_factors) : 1;
  g_autoptr(CasFit) best = NULL;
  for (gsize i = 0; i < n_tries; i++) {
    g_autoptr(CasFit) fit =
        new_fit(trainer, backend->data, set->decay * decay_factors[i], set->epochs);
    if (!run_to_end(trainer, backend, fit))
      return NULL;
    if (best && cas_trainer_loss(trainer, cas_fit_last_measures(fit)) >=
                    cas_trainer_loss(trainer, cas_fit_last_measures(best)))
      break;
    g_clear_pointer(&best, cas_fit_free);
    best = g_steal_pointer(&fit);
  }
  if (!is_final)
    return g_steal_pointer(&best);
  g_autoptr(CasFit) final =
      new_fit(trainer, backend->data, best->plan.optimizer.decay, set->final_epochs);
  final->plan.learns_validation = TRUE;
  return run_to_end(trainer, backend, final) ? g_steal_pointer(&final) : NULL;
}

static CasNetwork *with_outputs(const CasNetwork *cascade, const CasNetwork *line,
                                const Scaling *scalings) {
  CasNetwork *network = cas_network_copy(cascade);
  for (int o = 0; o < line->n_outputs; o++) {
    const float *from = cas_network_weights_into(line, line->n_inputs + o);
    float *weights = cas_network_weights_into(network, line->n_inputs + o);
    double bias = from[0];
    for (int s = 0; s < line->n_inputs; s++) {
      weights[1 + s] = (float)(from[1 + s] * scalings[s].factor);
      bias -= weights[1 + s] * scalings[s].offset;
    }
    weights[0] = (float)bias;
  }
  return network;
}

static gboolean train_outputs(CasTrainer *trainer, const CasNetwork *cascade, gboolean is_final,
                              CasTrained *result) {
  g_autofree Scaling *scalings = g_new0(Scaling, count_sources(cascade));
  g_autoptr(CasDataset) table = tabulate(trainer->data, cascade, scalings, &trainer->error);
  if (!table)
    return cas_trainer_end(trainer, CAS_OUTCOME_FAILED);
  g_autoptr(CasBackend) backend = cas_trainer_open_backend(trainer, table, CAS_PATH_NARROW);
  g_autoptr(CasFit) fit = backend ? fit_line(trainer, backend, is_final) : NULL;
  if (!fit)
    return FALSE;
  trainer->epoch += fit->phase.epoch;
  trainer->frozen_groups = cascade->n_groups - 1;
  cas_trained_clear(result);
  *result =
      (CasTrained){with_outputs(cascade, fit->network, scalings), *cas_fit_last_measures(fit)};
  if (cas_trainer_show(trainer, CAS_EVENT_TRAINING, result))
    return TRUE;
  cas_trainer_offer(trainer, result);
  return FALSE;
}

/* A mean tells sequences apart only if its unit bends within the range of its sums. So each
 * candidate's sum starts with a deviation of about `weight_range`, around a point within that. */
static void draw_weights(CasTrainer *trainer, CasPool *pool) {
  double range = cas_cascor_settings(trainer)->weight_range;
  g_autofree Moments *steps = g_new0(Moments, count_sources(pool->cascade));
  survey(pool->cascade, &trainer->data->parts[CAS_TRAIN], NULL, steps);
  cas_random_fill(&trainer->random, pool->weights, cas_pool_n_weights(pool), 1);
  for (gsize c = 0; c < (gsize)pool->n_candidates; c++) {
    float *weights = pool->weights + c * (pool->fan_in + 1);
    double variance = 0;
    for (int w = 1; w < pool->fan_in; w++)
      variance += (double)weights[w] * weights[w] * variance_of(steps[w - 1]);
    double bias = weights[0] * range;
    for (int w = 1; w < pool->fan_in; w++) {
      weights[w] *= (float)(variance > 0 ? range / sqrt(variance) : 0);
      bias -= weights[w] * mean_of(steps[w - 1]);
    }
    weights[0] = (float)bias;
    weights[pool->fan_in] =
        (float)(LOWEST_LOOP + (1 - LOWEST_LOOP) * (weights[pool->fan_in] + 1) / 2);
  }
}

const CasCascorSteps cas_mean_readout_steps = {train_outputs, draw_weights};
