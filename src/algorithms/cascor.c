/* Cascade-Correlation: train the outputs; train a pool of candidates to correlate with the error
 * that is left; freeze the best into the network; repeat. */
#include "algorithms/cascor.h"

#include "algorithms/growth.h"
#include "algorithms/init.h"
#include "algorithms/objective.h"
#include "algorithms/resume-state.h"
#include "network/cascade.h"

/* Prechelt's stopping rules. */
#define PRECHELT_MIN_EPOCHS 25
#define PRECHELT_PHASE_GL 2
#define PRECHELT_MIN_PROGRESS 0.4f
#define PRECHELT_RUN_GL 5
#define PRECHELT_RUN_EPOCHS 5000
#define PRECHELT_MIN_TRAINING_GAIN 0.001f

#define WEIGHT_RANGE 0.3
#define EPOCHS 200
#define BATCHED_EPOCHS 4

/* A candidate that would open a new layer must be better than one that joins the deepest. */
#define DESCENDANT_WORTH 0.8f

/* A correlation is relative to the error, so it grows without bound as that vanishes. As a unit's
 * first output weight it would then saturate the outputs. */
#define MAX_FIRST_WEIGHT 4

/* With less loss than this on classes, candidates have nothing left to correlate with. */
#define NO_LOSS_LEFT 1e-4f

enum { STOP_AS_FAHLMAN, STOP_AS_PRECHELT };
enum { SCORE_BY_TASK, SCORE_COVARIANCE, SCORE_CASCADE2 };
enum { CANDIDATES_AS_OUTPUTS, CANDIDATES_BY_RPROP };
enum { RESIDUAL_OUTPUTS, RESIDUAL_LOSS };

typedef CasCascorSettings Settings;

static const char *const stopping_choices[] = {"fahlman", "prechelt", NULL};
const char *const cas_cascor_score_choices[] = {"by-task", "covariance", "cascade2", NULL};
#define CHOICE_ANYWHERE(id) id,
#define CHOICE_OUTPUTS(id)
#define CHOICE(name, id, place, ...) CHOICE_##place(id)
const char *const cas_cascor_activation_choices[] = {CAS_ACTIVATIONS(CHOICE) "mixed", NULL};
static const CasActivation mixed_activations[] = {CAS_ACTIVATION_SIGMOID, CAS_ACTIVATION_GAUSSIAN,
                                                  CAS_ACTIVATION_SOFTSIGN};
static const char *const candidate_optimizer_choices[] = {"same", "rprop", NULL};
static const char *const residual_choices[] = {"outputs", "loss", NULL};

static const CasSettingSpec settings[] = {
    CAS_SETTINGS_OF_GROWTH("100", "10"),
    CAS_SETTING_CANDIDATES,
    CAS_SETTINGS_OF_CANDIDATE_KIND("sigmoid"),
    {"siblings", CAS_AT(has_siblings), N_("Siblings"),
     N_("Half of the candidates would join the deepest layer"), CAS_SETTING_SWITCH,
     .initial = "false"},
    CAS_SETTING_OUTPUTS("sigmoid"),
    CAS_SETTING_SCALING,
    CAS_SETTING_BATCH_SIZE,
    CAS_SETTING_OPTIMIZER("quickprop", "adam"),
    CAS_SETTING_WEIGHT_RANGE("0.3", .batched = CAS_SETTING_AUTO),
    {"residual", CAS_AT(residual), N_("Residual"),
     N_("What candidates correlate with: each output’s error, or each row’s loss"),
     CAS_SETTING_CHOICE, "outputs", .choices = residual_choices},
    CAS_SETTING_FREEZE(.initial = "true"),
    {"stopping", CAS_AT(stopping), N_("Stopping rules"),
     N_("Fahlman’s patience, or Prechelt’s generalisation loss and progress"), CAS_SETTING_CHOICE,
     "fahlman", .choices = stopping_choices},
    CAS_SETTINGS_OF_OUTPUT_STEPS("0.0001"),
    CAS_SETTING_RIDGE,
    CAS_SETTING_OUTPUT_EPOCHS,
    CAS_SETTING_FADE,
    CAS_SETTINGS_OF_OUTPUT_PATIENCE("8"),
    {"candidate-optimizer", CAS_AT(candidate_optimizer), N_("Candidate optimiser"),
     N_("Candidates always see all rows at once, so RPROP suits them even with mini-batches"),
     CAS_SETTING_CHOICE, "same", .choices = candidate_optimizer_choices,
     .batched = CAS_SETTING_AUTO},
    CAS_SETTINGS_OF_CANDIDATE_PHASE("30", "8"),
    CAS_SETTINGS_OF_PRUNING,
    CAS_SETTINGS_OF_ENCODER,
    CAS_SETTINGS_END,
};

static const char *const fahlman[] = {"scaling=none",
                                      "outputs=sigmoid",
                                      "activation=sigmoid",
                                      "optimizer=quickprop",
                                      "weight-range=1",
                                      "max-hidden=25",
                                      "unit-patience=0",
                                      "min-gain=0",
                                      "early-stopping=false",
                                      "learning-rate=1",
                                      "decay=0.0001",
                                      "epochs=100",
                                      "patience=12",
                                      "change=0.01",
                                      "candidate-rate=100",
                                      "candidate-decay=0",
                                      "candidate-epochs=100",
                                      "candidate-patience=8",
                                      "candidate-change=0.03",
                                      "batch-size=0",
                                      "ridge=0",
                                      "score=covariance",
                                      NULL};

static const char *const gedeon[] = {"scaling=none",          "outputs=sigmoid",
                                     "activation=softsign",   "optimizer=rprop",
                                     "weight-range=0.1",      "max-hidden=100",
                                     "unit-patience=0",       "min-gain=0",
                                     "stopping=prechelt",     "early-stopping=true",
                                     "learning-rate=0.1",     "decay=0",
                                     "epochs=5000",           "candidate-rate=0.1",
                                     "candidate-decay=0",     "candidate-epochs=150",
                                     "candidate-patience=40", "candidate-change=0.005",
                                     "batch-size=0",          "ridge=0",
                                     "score=covariance",      NULL};

static const char *const xiong[] = {"scaling=plain",
                                    "outputs=softmax",
                                    "activation=logistic",
                                    "batch-size=128",
                                    "ridge=0",
                                    "optimizer=sgd",
                                    "weight-range=0.02",
                                    "residual=loss",
                                    "max-hidden=200",
                                    "unit-patience=0",
                                    "min-gain=0",
                                    "early-stopping=false",
                                    "learning-rate=0.01",
                                    "fade=false",
                                    "decay=0",
                                    "epochs=10",
                                    "patience=0",
                                    "candidate-rate=0.01",
                                    "candidate-decay=0",
                                    "candidate-epochs=30",
                                    "candidate-patience=0",
                                    "encoder-epochs=100",
                                    "score=covariance",
                                    NULL};

static const CasPreset presets[] = {
    {"fahlman", N_("Fahlman’s spirals"), .assignments = fahlman},
    {"gedeon", N_("Gedeon’s tables"), .assignments = gedeon},
    {"xiong", N_("Xiong’s large data"), .assignments = xiong},
    {0},
};

static CasStopRule output_rule(const CasTrainer *trainer) {
  const Settings *set = cas_cascor_settings(trainer);
  CasStopRule rule = {.max_epochs = set->epochs,
                      .stop_when_solved = cas_trainer_can_be_solved(trainer)};
  if (set->stopping == STOP_AS_PRECHELT) {
    rule.min_epochs = PRECHELT_MIN_EPOCHS;
    rule.max_generalisation_loss = PRECHELT_PHASE_GL;
    rule.min_progress = PRECHELT_MIN_PROGRESS;
  } else {
    rule.patience = set->patience;
    rule.min_change = set->change;
  }
  return rule;
}

static int frozen_groups(const CasTrainer *trainer, const CasNetwork *cascade) {
  return cas_cascor_settings(trainer)->freezes ? cascade->n_groups - 1 : 0;
}

static gboolean train_outputs(CasTrainer *trainer, const CasNetwork *cascade, gboolean is_final,
                              CasTrained *result) {
  const Settings *set = cas_cascor_settings(trainer);
  CasPlan plan = {cas_choose_objective(trainer, CAS_FAHLMAN_FLAT_SPOT),
                  cas_choose_optimizer(trainer, set->common.learning_rate, 1, set->decay),
                  output_rule(trainer), .learns_validation = is_final};
  plan.rule.max_epochs = is_final ? set->final_epochs : set->epochs;
  g_autoptr(CasFit) fit =
      cas_new_usual_fit(trainer, cascade, frozen_groups(trainer, cascade), &plan);
  return cas_trainer_fit(trainer, fit, set->common.stops_early && !is_final, result);
}

static void draw_weights(CasTrainer *trainer, CasPool *pool) {
  cas_random_fill(&trainer->random, pool->weights, cas_pool_n_weights(pool),
                  cas_cascor_settings(trainer)->weight_range);
}

const CasCascorSteps cas_cascor_steps = {train_outputs, draw_weights};

static CasPool *new_pool(CasTrainer *trainer, const CasNetwork *cascade, int n_candidates,
                         int fan_in, CasActivation activation) {
  const Settings *set = cas_cascor_settings(trainer);
  CasPlan plan = {cas_choose_objective(trainer, CAS_FAHLMAN_FLAT_SPOT),
                  cas_choose_optimizer(trainer, set->candidate_rate, fan_in, set->candidate_decay),
                  .rule = {.max_epochs = set->candidate_epochs,
                           .patience = set->candidate_patience,
                           .min_change = set->candidate_change}};
  /* Fahlman's score shrinks with the rows and the classes, until plain descent stands still. A
   * standardised one does not, and takes the rate as it is given. */
  if (set->common.batch_size > 0)
    plan.optimizer.rate = set->candidate_rate;
  if (set->candidate_optimizer == CANDIDATES_BY_RPROP)
    plan.optimizer =
        (CasOptimizer){CAS_OPTIMIZER_RPROP, set->candidate_rate, .decay = set->candidate_decay};
  CasPool *pool = (set->has_loops ? cas_pool_new_looped : cas_pool_new)(cascade, n_candidates,
                                                                        fan_in, activation, &plan);
  pool->is_standardised = set->common.batch_size > 0;
  pool->correlates_loss = set->residual == RESIDUAL_LOSS;
  pool->fits_residuals = set->score == SCORE_CASCADE2 && !pool->correlates_loss;
  return pool;
}

/* The candidates are shared out among one pool for each activation and place. */
static GPtrArray *draw_pools(CasTrainer *trainer, const CasNetwork *cascade,
                             const CasCascorSteps *steps) {
  const Settings *set = cas_cascor_settings(trainer);
  gboolean mixed = cas_cascor_activation_choices[set->activation + 1] == NULL;
  int n_places = set->has_siblings && cascade->n_groups > 1 ? 2 : 1;
  int n_kinds = n_places * (mixed ? (int)G_N_ELEMENTS(mixed_activations) : 1);
  int n_candidates = set->n_candidates;
  GPtrArray *pools = g_ptr_array_new_with_free_func((GDestroyNotify)cas_pool_free);
  for (int kind = 0; kind < MIN(n_kinds, n_candidates); kind++) {
    gboolean is_sibling = kind % n_places == 1;
    CasPool *pool = new_pool(
        trainer, cascade, (n_candidates + n_kinds - 1 - kind) / n_kinds,
        (is_sibling ? cas_cascade_sibling_fan_in : cas_cascade_fan_in)(cascade),
        mixed ? mixed_activations[kind / n_places] : cas_chosen_activation(set->activation));
    steps->draw_weights(trainer, pool);
    pool->worth = n_places == 2 && !is_sibling ? DESCENDANT_WORTH : 1;
    g_ptr_array_add(pools, pool);
  }
  return pools;
}

static int by_score(gconstpointer a, gconstpointer b, gpointer pool) {
  float first = cas_pool_score(pool, *(const int *)a);
  float second = cas_pool_score(pool, *(const int *)b);
  return (first < second) - (first > second);
}

static CasNetwork *install_best(const CasPool *pool, int most) {
  g_autofree int *ranked = g_new0(int, pool->n_candidates);
  for (int c = 0; c < pool->n_candidates; c++)
    ranked[c] = c;
  g_qsort_with_data(ranked, pool->n_candidates, sizeof(int), by_score, (gpointer)pool);
  CasGroup block = cas_pool_group(pool);
  block.n_units = CLAMP(most, 1, pool->n_candidates);
  gsize n_units = block.n_units;
  gsize stride = cas_group_stride(block);
  int n_outputs = pool->cascade->n_outputs;
  g_autofree float *incoming = g_new0(float, n_units *stride);
  g_autofree float *outgoing = g_new0(float, n_units *n_outputs);
  for (gsize unit = 0; unit < n_units; unit++) {
    int best = n_units == 1 ? cas_pool_best(pool) : ranked[unit];
    memcpy(incoming + unit * stride, pool->weights + best * stride, stride * sizeof(float));
    /* The units of a block were trained on the same error, and share its correction. */
    for (int o = 0; !pool->correlates_loss && o < n_outputs; o++)
      outgoing[o * n_units + unit] =
          (pool->fits_residuals ? -cas_pool_output_weight(pool, best, o)
                                : -CLAMP(pool->correlations[best * n_outputs + o],
                                         -MAX_FIRST_WEIGHT, MAX_FIRST_WEIGHT)) /
          (float)n_units;
  }
  return cas_cascade_grow_group(pool->cascade, block, incoming, outgoing);
}

static gboolean prechelt_goes_on(CasTrainer *trainer, const CasMeasures *before,
                                 const CasMeasures *after) {
  float loss = cas_trainer_loss(trainer, after);
  float best = cas_trainer_loss(trainer, &trainer->best.measures);
  gboolean helped = after->parts[CAS_TRAIN].loss <
                        (1 - PRECHELT_MIN_TRAINING_GAIN) * before->parts[CAS_TRAIN].loss ||
                    loss < cas_trainer_loss(trainer, before);
  if (!helped || 100 * (loss / best - 1) > PRECHELT_RUN_GL)
    return cas_trainer_end(trainer, CAS_OUTCOME_NO_GAIN);
  return trainer->epoch < PRECHELT_RUN_EPOCHS || cas_trainer_end(trainer, CAS_OUTCOME_EPOCH_LIMIT);
}

static gboolean conclude_size(CasTrainer *trainer, const CasTrained *size) {
  CasTally training = size->measures.parts[CAS_TRAIN];
  if (trainer->data->task == CAS_TASK_CLASSIFICATION && trainer->settings->unit_patience > 0 &&
      !cas_trainer_can_be_solved(trainer) && training.misses == 0 && training.loss < NO_LOSS_LEFT)
    cas_trainer_end(trainer, CAS_OUTCOME_NO_GAIN);
  return cas_trainer_size_trained(trainer, size);
}

static gboolean add_unit(CasTrainer *trainer, const CasCascorSteps *steps, CasTrained *size) {
  const Settings *set = cas_cascor_settings(trainer);
  g_autoptr(GPtrArray) pools = draw_pools(trainer, size->network, steps);
  const CasPool *winner = pools->pdata[0];
  if (!cas_trainer_search(trainer, (CasPool *const *)pools->pdata, (int)pools->len, &winner))
    return FALSE;
  int room = set->common.max_hidden - cas_network_hidden_units(size->network);
  g_autoptr(CasNetwork) grown = install_best(winner, MIN(set->block, room));
  CasMeasures before = size->measures;
  if (!cas_trainer_unit_added(trainer, grown, frozen_groups(trainer, grown)) ||
      !steps->train_outputs(trainer, grown, FALSE, size))
    return FALSE;
  if (set->keeps_largest)
    cas_trained_clear(&trainer->best);
  return conclude_size(trainer, size) &&
         (set->stopping != STOP_AS_PRECHELT || prechelt_goes_on(trainer, &before, &size->measures));
}

void cas_cascor_grow(CasTrainer *trainer, const CasNetwork *first, const CasCascorSteps *steps) {
  g_auto(CasTrained) size = {0};
  int unused = 0;
  gboolean going = trainer->resume_from ? cas_resume_growth(trainer, &size, &unused)
                                        : steps->train_outputs(trainer, first, FALSE, &size) &&
                                              conclude_size(trainer, &size);
  while (going) {
    cas_trainer_mark_place(trainer, &size, unused);
    going = add_unit(trainer, steps, &size);
  }
}

static void train(CasTrainer *trainer) {
  g_autoptr(CasNetwork) first =
      cas_first_cascade(trainer, cas_cascor_settings(trainer)->weight_range);
  cas_cascor_grow(trainer, first, &cas_cascor_steps);
}

static double usual_candidate_rate(const Settings *set, CasInputSpread spread) {
  CasCommonSettings of_candidates = {.optimizer = set->candidate_optimizer == CANDIDATES_BY_RPROP
                                                      ? CAS_OPTIMIZER_RPROP
                                                      : set->common.optimizer};
  /* Quickprop's is divided by the fan-in anyway. */
  return of_candidates.optimizer == CAS_OPTIMIZER_QUICKPROP
             ? 1
             : cas_usual_rate(&of_candidates, spread);
}

void cas_cascor_complete(CasSettings *chosen, const CasDataset *data) {
  cas_complete_batching(chosen, data);
  const Settings *set = cas_settings_values(chosen);
  const CasCommonSettings *common = &set->common;
  CasInputSpread spread = cas_input_spread(data);
  gboolean batched = common->batch_size > 0;
  cas_settings_fill_in(chosen, &set->score,
                       data->task == CAS_TASK_REGRESSION ? SCORE_CASCADE2 : SCORE_COVARIANCE);
  cas_settings_fill_in(chosen, &set->weight_range, WEIGHT_RANGE * cas_weight_scale(spread));
  cas_complete_penalties(chosen, data, spread);
  cas_settings_fill_in(chosen, &set->epochs,
                       batched ? cas_epochs_of_batches(common, data, BATCHED_EPOCHS) : EPOCHS);
  gboolean is_left_to_us =
      cas_settings_was_automatic(chosen, "optimizer") && set->candidate_rate == 0;
  cas_settings_fill_in(chosen, &set->candidate_optimizer,
                       batched && is_left_to_us ? CANDIDATES_BY_RPROP : CANDIDATES_AS_OUTPUTS);
  cas_settings_fill_in(chosen, &set->candidate_rate, usual_candidate_rate(set, spread));
  cas_settings_fill_in(chosen, &common->learning_rate,
                       cas_output_rate(common, data, spread, FALSE));
}

CasNeeds cas_cascor_needs(const void *values, const CasDataset *data) {
  const Settings *set = values;
  CasNeeds wanted = cas_cascade_needs(data, set->common.max_hidden);
  wanted.n_frozen = set->common.max_hidden;
  wanted.n_candidates = set->n_candidates;
  wanted.needs_wide = set->residual == RESIDUAL_LOSS;
  return wanted;
}

double cas_cascor_progress(const void *values, const CasEvent *latest, const CasEvent *last_size) {
  return cas_growth_progress(((const Settings *)values)->common.max_hidden,
                             latest->network->n_outputs, latest, last_size);
}

#define CASCOR                                                                                     \
  .settings = settings, .grows = TRUE, .has_candidates = TRUE, .complete = cas_cascor_complete,    \
  .needs = cas_cascor_needs, .progress = cas_cascor_progress, .train = train

const CasAlgorithm cas_cascor = {
    .id = "cascor",
    .name = N_("Cascade-Correlation"),
    .short_name = "Cascor",
    .summary =
        N_("Trains a pool of candidates on the remaining error and freezes the best one in."),
    .citation = "Fahlman and Lebiere, 1990",
    .presets = presets,
    CASCOR,
};

const CasAlgorithm cas_cascade2 = {
    .id = "cascade2",
    .name = N_("Cascade2"),
    .short_name = "Cascade2",
    .summary = N_("Cascade-Correlation whose candidates fit the remaining error itself."),
    .defaults = (const char *const[]){"score=cascade2", NULL},
    CASCOR,
};

const CasAlgorithm cas_sibling_cascor = {
    .id = "sibling-cascor",
    .name = N_("Sibling/descendant Cascor"),
    .short_name = "Sibling Cascor",
    .summary =
        N_("Cascade-Correlation that widens its deepest layer unless a new one is clearly better."),
    .citation = "Baluja and Fahlman, 1994",
    .defaults = (const char *const[]){"siblings=true", NULL},
    CASCOR,
};
