#include "tests/compute/draw.h"

#include "core/random.h"
#include "network/measures.h"

#include <string.h>

enum { LAYERS, CASCADE, SIBLINGS, BLOCKS, COMMITTEE, TANGLE };
const char *const cas_drawn_topologies[] = {"layers",    "cascade", "siblings", "blocks",
                                            "committee", "tangle",  NULL};
const char *const cas_drawn_optimizers[] = {"rprop",  "quickprop", "sarprop", "sgd", "adam",
                                            "sparse", "anneal",    "measure", NULL};
const char *const cas_drawn_losses[] = {"squared", "log-difference", "cross-entropy", "absolute",
                                        NULL};

typedef enum { CLASSES, NUMBERS, SHARES, OWN_INPUTS } Targets;

static const struct {
  int n_rows[CAS_N_PARTS];
  int n_inputs, n_outputs;
  Targets targets;
  CasSequences sequences;
  int most_steps; /* 0 for one long sequence and one short */
  gboolean is_picture;
} datasets[CAS_N_DRAWN_DATASETS] = {
    {{7, 3, 1}, 3, 1, .targets = CLASSES},
    {{21, 9, 5}, 2, 3, .targets = CLASSES},
    {{3, 0, 0}, 1, 1, .targets = NUMBERS},
    {{33, 0, 9}, 4, 2, .targets = SHARES},
    {{40, 17, 0}, 5, 5, .targets = OWN_INPUTS},
    {{19, 6, 7}, 17, 19, .targets = SHARES},
    {{65, 13, 0}, 7, 2, .targets = CLASSES},
    {{37, 7, 7}, 93, 37, .targets = CLASSES},
    {{131, 67, 3}, 6, 1, .targets = SHARES},
    {{2051, 129, 5}, 2, 2, .targets = NUMBERS},
    {{13, 5, 3}, 2, 3, CLASSES, CAS_SEQUENCES_EACH_STEP, 5, FALSE},
    {{23, 7, 4}, 3, 1, CLASSES, CAS_SEQUENCES_WHOLE, 4, FALSE},
    {{90, 21, 0}, 2, 2, SHARES, CAS_SEQUENCES_WHOLE, 11, FALSE},
    {{70, 0, 9}, 1, 2, NUMBERS, CAS_SEQUENCES_EACH_STEP, 0, FALSE},
    {{37, 9, 5}, 12, 4, CLASSES, .is_picture = TRUE},
    {{1201, 67, 5}, 2, 2, CLASSES, CAS_SEQUENCES_WHOLE, 9, FALSE},
};

/* Shares lie between 0 and 1, and several add up to 1. */
static void fill_shares(CasRandom *random, float *shares, int count) {
  float total = count == 1 ? 1 : 0;
  for (int o = 0; o < count; o++)
    total += shares[o] = 3 * (float)cas_random_unit(random);
  for (int o = 0; o < count; o++)
    shares[o] /= total;
}

/* Every third input is a rare flag, as it is after scaling or without. */
static void fill_inputs(CasRandom *random, CasRows *rows, int n_inputs) {
  cas_random_fill(random, rows->inputs, rows->n_rows * n_inputs, 1);
  for (int i = 0; i < rows->n_rows * n_inputs; i++)
    if (i % n_inputs % 3 == 1)
      rows->inputs[i] = (float)(rows->inputs[i] > 0.7f) - 0.15f * (float)(i % n_inputs % 2);
}

/* Sequences of unequal lengths, each of which is in one fold. */
static void cut_into_sequences(CasRandom *random, CasRows *rows, int most_steps) {
  rows->starts = g_new0(guint8, rows->n_rows + 1);
  for (int row = 0; row<rows->n_rows; row += most_steps> 0
                        ? 1 + cas_random_below(random, most_steps)
                        : rows->n_rows - 3)
    rows->starts[row] = 1;
  for (int row = 1; row < rows->n_rows; row++)
    rows->folds[row] = rows->starts[row] ? rows->folds[row] : rows->folds[row - 1];
}

CasDataset *cas_draw_dataset(int index) {
  Targets targets = datasets[index].targets;
  CasDataset *data = cas_dataset_new(
      targets == CLASSES ? CAS_TASK_CLASSIFICATION : CAS_TASK_REGRESSION, datasets[index].n_inputs,
      datasets[index].n_outputs, datasets[index].n_rows, NULL);
  data->sequences = datasets[index].sequences;
  if (datasets[index].is_picture)
    data->image = (CasImageShape){data->n_inputs, 1, 1};
  CasRandom random = cas_random_new(index, CAS_STREAM_SAMPLE);
  for (CasRows *rows = data->parts; rows < data->parts + CAS_N_PARTS; rows++) {
    fill_inputs(&random, rows, data->n_inputs);
    if (targets == NUMBERS)
      cas_random_fill(&random, rows->targets, rows->n_rows * data->n_outputs, 1);
    for (gsize row = 0; row < (gsize)rows->n_rows; row++) {
      rows->folds[row] = rows < data->parts + CAS_TEST ? 1 + (row + index) % CAS_N_FOLDS : 0;
      if (targets == CLASSES)
        rows->labels[row] = cas_random_below(&random, MAX(data->n_outputs, 2));
      if (targets == SHARES)
        fill_shares(&random, rows->targets + row * data->n_outputs, data->n_outputs);
    }
    if (data->sequences != CAS_SEQUENCES_NONE)
      cut_into_sequences(&random, rows, datasets[index].most_steps);
    /* As an auto-encoder has them. The lender keeps the one array from being freed twice. */
    if (targets == OWN_INPUTS) {
      g_free(rows->targets);
      rows->targets = rows->inputs;
      rows->lender = g_bytes_new_static(NULL, 0);
    }
  }
  return data;
}

typedef struct {
  CasRandom random;
  const CasDataset *data;
  GString *words;
} Draw;

static int below(Draw *draw, int limit) {
  return cas_random_below(&draw->random, limit);
}

static void say(Draw *draw, const char *prefix, const char *word) {
  g_string_append_printf(draw->words, "%s%s ", prefix, word);
}

static gboolean one_in(Draw *draw, int odds, const char *word) {
  gboolean is_drawn = below(draw, odds) == 0;
  if (is_drawn)
    say(draw, "", word);
  return is_drawn;
}

static int one_of(Draw *draw, const char *prefix, const char *const *words) {
  int index = below(draw, (int)g_strv_length((char **)words));
  say(draw, prefix, words[index]);
  return index;
}

static CasActivation draw_activation(Draw *draw, const char *prefix) {
  return cas_activation_find(
      cas_hidden_activation_ids[one_of(draw, prefix, cas_hidden_activation_ids)]);
}

static int draw_width(Draw *draw) {
  static const int widths[] = {1, 2, 3, 3, 5, 7, 9, 17};
  return widths[below(draw, draw->data->parts[CAS_TRAIN].n_rows > 100 ? 4 : G_N_ELEMENTS(widths))];
}

static gboolean has_steps(const Draw *draw) {
  return draw->data->sequences != CAS_SEQUENCES_NONE;
}

/* Only pictures and sequences get the groups that need the general kernels. */
static gboolean is_general(const Draw *draw) {
  return has_steps(draw) || draw->data->image.width > 0;
}

/* A unit may list a source twice. */
static int *draw_sources(Draw *draw, CasGroup *group) {
  int *sources = g_new(int, (gsize)group->n_units * group->n_sources + 1);
  for (int i = 0; i < group->n_units * group->n_sources; i++)
    sources[i] = group->first_source + below(draw, group->n_sources);
  group->first_source = CAS_LISTED;
  return sources;
}

/* Appends a group, fed as the topology has it. */
static void add_group(Draw *draw, CasNetwork *network, int topology, int n_units,
                      CasActivation activation, gboolean is_output) {
  const CasGroup *last = network->n_groups > 0 ? &network->groups[network->n_groups - 1] : NULL;
  int first = 0;
  int end = network->n_nodes;
  if (topology == LAYERS && last) {
    first = last->first_node;
  } else if (topology == SIBLINGS && last && !is_output &&
             (network->n_groups == 1 || below(draw, 2))) {
    end = last->n_sources;
  } else if (topology == COMMITTEE && last) {
    /* Members of two layers each, and outputs over all of their units. */
    first = is_output ? network->n_inputs : network->n_groups % 2 * last->first_node;
    end = is_output || network->n_groups % 2 ? end : network->n_inputs;
  } else if (topology == TANGLE) {
    first = below(draw, end);
    end = is_output && below(draw, 2) ? end : first + below(draw, end - first + 1);
  }
  int first_weight = network->n_weights;
  CasGroup group = {.n_units = n_units, first, end - first, .activation = activation};
  if (has_steps(draw) && !is_output && one_in(draw, 2, "loop"))
    group.memory = CAS_MEMORY_LOOP;
  if (has_steps(draw) && is_output && n_units == network->n_outputs && one_in(draw, 2, "mean"))
    group.memory = CAS_MEMORY_MEAN;
  g_autofree int *sources = is_general(draw) && one_in(draw, has_steps(draw) ? 4 : 2, "listed")
                                ? draw_sources(draw, &group)
                                : NULL;
  cas_network_add(network, group, sources);
  cas_random_fill(&draw->random, network->weights + first_weight, network->n_weights - first_weight,
                  1.5 / sqrt(1 + end - first));
}

static CasNetwork *draw_hidden(Draw *draw, int topology) {
  CasNetwork *network = cas_network_new(draw->data->n_inputs, draw->data->n_outputs);
  int n_groups =
      topology == SIBLINGS || topology == COMMITTEE ? 2 + below(draw, 3) : below(draw, 4);
  for (int g = 0; g < n_groups; g++) {
    gboolean is_single = topology == CASCADE || (topology == SIBLINGS && below(draw, 2));
    int n_units = is_single ? 1 : draw_width(draw);
    add_group(draw, network, topology, n_units, draw_activation(draw, "hidden:"), FALSE);
  }
  return network;
}

static gboolean has_shares(const CasDataset *data) {
  const CasRows *rows = &data->parts[CAS_TRAIN];
  for (int i = 0; rows->targets && i < rows->n_rows * data->n_outputs; i++)
    if (rows->targets[i] < 0)
      return FALSE;
  return TRUE;
}

/* Gives the network its outputs, and draws an objective that suits them. */
static CasObjective draw_outputs(Draw *draw, CasNetwork *network, int topology,
                                 gboolean may_split) {
  CasObjective objective = {.tolerance = 0.4f};
  do
    objective.loss = below(draw, CAS_LOSS_ABSOLUTE + 1);
  while (objective.loss == CAS_LOSS_CROSS_ENTROPY && !has_shares(draw->data));
  say(draw, "", cas_drawn_losses[objective.loss]);
  if (one_in(draw, 3, "flat-spots"))
    objective = (CasObjective){objective.loss, 0.1f, 0.05f, .tolerance = objective.tolerance};
  int left = network->n_outputs;
  if (objective.loss == CAS_LOSS_CROSS_ENTROPY) {
    add_group(draw, network, topology, left,
              left > 1 ? CAS_ACTIVATION_SOFTMAX : CAS_ACTIVATION_LOGISTIC, TRUE);
    return objective;
  }
  gboolean splits = may_split && left > 1 && one_in(draw, 3, "split-outputs");
  for (int g = 0; left > 0; g++) {
    int n_units = splits && left > 1 && g < 2 ? 1 + below(draw, left - 1) : left;
    add_group(draw, network, topology, n_units, draw_activation(draw, "output:"), TRUE);
    left -= n_units;
  }
  return objective;
}

/* `scale` is about the size of a summed gradient. */
static CasOptimizer draw_optimizer(Draw *draw, float scale, gboolean may_anneal) {
  static const float rates[] = {0.02f, 0.03f, 0.02f, 0.1f, 0.02f, 0.05f, 0.3f, 0};
  int kind = 0;
  do
    kind = below(draw, CAS_OPTIMIZER_MEASURE + 1);
  while (kind == CAS_OPTIMIZER_ANNEAL && !may_anneal);
  say(draw, "", cas_drawn_optimizers[kind]);
  CasOptimizer optimizer = {kind, rates[kind], .seed = below(draw, 1000)};
  if (kind == CAS_OPTIMIZER_SGD || kind == CAS_OPTIMIZER_QUICKPROP)
    optimizer.rate /= scale;
  optimizer.decay = one_in(draw, 2, "decay") ? 0.1f * scale : 0;
  optimizer.annealed_decay = one_in(draw, 4, "annealed-decay") ? 0.1f * scale : 0;
  if (kind >= CAS_OPTIMIZER_SGD && kind <= CAS_OPTIMIZER_SPARSE && one_in(draw, 2, "sparsity"))
    optimizer.sparsity = 0.2f * scale;
  return optimizer;
}

static void draw_mask(Draw *draw, CasNetwork *network) {
  cas_network_add_mask(network);
  for (int w = 0; w < network->n_weights; w++)
    network->mask[w] |= below(draw, 3) > 0;
}

/* Among the live weights that exist, also across groups and of more than two. */
static void draw_ties(Draw *draw, CasNetwork *network, int first) {
  for (int w = first + 1; w < network->n_weights; w += 1 + below(draw, 3)) {
    int other = first + below(draw, w - first);
    if (cas_network_has_weight(network, w) && cas_network_has_weight(network, other))
      cas_network_tie(network, w, other);
  }
  if (network->ties)
    say(draw, "", "ties");
}

static float *draw_factors(Draw *draw, int count) {
  float *factors = g_new(float, count);
  for (int i = 0; i < count; i++)
    factors[i] = 0.5f * (float)below(draw, 5);
  return factors;
}

static void draw_rows(Draw *draw, CasPlan *plan) {
  plan->learns_validation = one_in(draw, 2, "learns-validation");
  if (!plan->learns_validation || !one_in(draw, 2, "held-fold"))
    return;
  plan->held_fold = 1 + below(draw, CAS_N_FOLDS);
  for (const CasRows *rows = draw->data->parts; rows < draw->data->parts + CAS_TEST; rows++)
    for (int row = 0; row < rows->n_rows; row++)
      plan->held_rows += rows->folds[row] == plan->held_fold && cas_has_loss(draw->data, rows, row);
}

static CasFit *draw_fit(Draw *draw, const CasNetwork *hidden, int topology, gboolean has_batches) {
  int n_rows = draw->data->parts[CAS_TRAIN].n_rows;
  g_autoptr(CasNetwork) network = cas_network_copy(hidden);
  CasPlan plan = {.objective = draw_outputs(draw, network, topology, TRUE)};
  plan.optimizer = draw_optimizer(draw, (float)n_rows, !has_batches);
  gboolean has_ties = is_general(draw) && below(draw, 2) == 0;
  plan.objective.squares_gradients =
      !has_ties && !cas_network_has_memory(network) &&
      one_in(draw, plan.optimizer.kind == CAS_OPTIMIZER_MEASURE ? 2 : 20, "squared-gradients");
  plan.rule.max_epochs = one_in(draw, 30, "no-epochs") ? 0 : 2 + below(draw, has_batches ? 2 : 5);
  plan.rule.validation_patience = one_in(draw, 4, "patience");
  draw_rows(draw, &plan);
  int frozen =
      hidden->n_groups > 0 && one_in(draw, 3, "frozen") ? 1 + below(draw, hidden->n_groups) : 0;
  if (one_in(draw, 3, "mask")) {
    /* The frozen weights stay whole, so that the fits of a call agree on them. */
    draw_mask(draw, network);
    memset(network->mask, 1, network->groups[frozen].first_weight);
    cas_network_apply_mask(network);
  }
  if (has_ties)
    draw_ties(draw, network, network->groups[frozen].first_weight);
  CasFit *fit = cas_fit_new(network, frozen, &plan);
  fit->rates = one_in(draw, 3, "rates") ? draw_factors(draw, network->n_weights) : NULL;
  fit->penalties = one_in(draw, 3, "penalties") ? draw_factors(draw, network->n_weights) : NULL;
  fit->batching.fades = one_in(draw, 3, "fading");
  if (has_batches) {
    fit->batching.size = 1 + n_rows / 4 + below(draw, n_rows < 10 ? 2 * n_rows : n_rows / 2);
    fit->batching.seed = below(draw, 1000);
    fit->batching.checks_every_epoch = below(draw, 2);
  }
  return fit;
}

static CasPool *draw_pool(Draw *draw, CasNetwork *cascade, int topology) {
  CasPlan plan = {.objective = draw_outputs(draw, cascade, topology, FALSE)};
  gboolean fits_residuals = one_in(draw, 3, "cascade2");
  plan.optimizer = draw_optimizer(
      draw, fits_residuals ? (float)draw->data->parts[CAS_TRAIN].n_rows / 9 : 0.2f, FALSE);
  plan.rule.max_epochs = 2 + below(draw, 3);
  int fan_in = cas_cascade_fan_in(cascade);
  if (one_in(draw, 3, "fewer-sources"))
    fan_in -= below(draw, fan_in - 1);
  int n_candidates = draw_width(draw);
  CasPool *pool = (has_steps(draw) && !one_in(draw, 4, "plain-candidates") ? cas_pool_new_looped
                                                                           : cas_pool_new)(
      cascade, n_candidates, fan_in, draw_activation(draw, "candidate:"), &plan);
  pool->fits_residuals = fits_residuals;
  pool->is_standardised = one_in(draw, 2, "standardised");
  if (pool->memory == CAS_MEMORY_LOOP)
    say(draw, "", "looped-candidates");
  pool->correlates_loss = !is_general(draw) && one_in(draw, 4, "follows-loss");
  cas_random_fill(&draw->random, pool->weights, cas_pool_n_weights(pool), 1.5 / sqrt(fan_in));
  return pool;
}

CasDrawn cas_draw_work(guint64 seed, const CasDataset *data) {
  Draw draw = {cas_random_new(seed, CAS_STREAM_TRAINING), data, g_string_new(" ")};
  CasDrawn drawn = {.passes_a_call = 1 + below(&draw, 8), .words = draw.words};
  int topology = one_of(&draw, "", cas_drawn_topologies);
  g_autoptr(CasNetwork) hidden = draw_hidden(&draw, topology);
  if (one_in(&draw, has_steps(&draw) ? 3 : 4, "pool")) {
    drawn.pool = draw_pool(&draw, hidden, topology);
    return drawn;
  }
  gboolean has_batches = !is_general(&draw) && below(&draw, 2);
  say(&draw, "", has_batches ? "mini-batches" : "one-batch");
  drawn.n_fits = one_in(&draw, 6, "several-fits") ? 2 + below(&draw, CAS_MAX_DRAWN_FITS - 1) : 1;
  for (int i = 0; i < drawn.n_fits; i++) {
    say(&draw, "", "|");
    drawn.fits[i] = draw_fit(&draw, hidden, topology, has_batches);
  }
  return drawn;
}

void cas_drawn_clear(CasDrawn *drawn) {
  for (int i = 0; i < drawn->n_fits; i++)
    cas_fit_free(drawn->fits[i]);
  g_clear_pointer(&drawn->pool, cas_pool_free);
  g_string_free(drawn->words, TRUE);
}
