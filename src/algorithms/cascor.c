/* Cascade-Correlation: train the outputs; train a pool of candidates to correlate with the error
 * that is left; freeze the best into the network; repeat. */
#include "algorithms/algorithm.h"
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

enum { STOP_AS_FAHLMAN, STOP_AS_PRECHELT };
enum { SCORE_BY_TASK, SCORE_COVARIANCE, SCORE_CASCADE2 };
enum { CANDIDATES_AS_OUTPUTS, CANDIDATES_BY_RPROP };
enum { RESIDUAL_OUTPUTS, RESIDUAL_LOSS };

typedef struct {
  CasCommonSettings common;
  int n_candidates;
  int activation;
  int score;
  gboolean has_siblings;
  float weight_range;
  int residual;
  gboolean freezes;
  int stopping;
  /* Of the output phases, and then of the candidates' phases. */
  float decay;
  int epochs, patience;
  float change;
  int candidate_optimizer;
  float candidate_rate, candidate_decay;
  int candidate_epochs, candidate_patience;
  float candidate_change;
} Settings;

static const char *const stopping_choices[] = {"fahlman", "prechelt", NULL};
static const char *const score_choices[] = {"by-task", "covariance", "cascade2", NULL};
#define CHOICE_ANYWHERE(id) id,
#define CHOICE_OUTPUTS(id)
#define CHOICE(name, id, place, ...) CHOICE_##place(id)
static const char *const activation_choices[] = {CAS_ACTIVATIONS(CHOICE) "mixed", NULL};
static const CasActivation mixed_activations[] = {CAS_ACTIVATION_SIGMOID, CAS_ACTIVATION_GAUSSIAN,
                                                  CAS_ACTIVATION_SOFTSIGN};
static const char *const candidate_optimizer_choices[] = {"same", "rprop", NULL};
static const char *const residual_choices[] = {"outputs", "loss", NULL};

static const CasSettingSpec settings[] = {
    CAS_SETTINGS_OF_GROWTH("100", "10"),
    {"candidates", CAS_AT(n_candidates), N_("Candidates"),
     N_("Units trained side by side for each place"), CAS_SETTING_INTEGER, "8", .min = 1,
     .max = 256},
    {"activation", CAS_AT(activation), N_("Hidden units"),
     N_("The function that a hidden unit applies to its sum; a mixed pool tries three"),
     CAS_SETTING_CHOICE, "sigmoid", .choices = activation_choices},
    {"score", CAS_AT(score), N_("Candidate score"),
     N_("Covariance with the error, or Cascade2’s error removed; by task, the second is for "
        "regression"),
     CAS_SETTING_CHOICE, "by-task", .choices = score_choices},
    {"siblings", CAS_AT(has_siblings), N_("Siblings"),
     N_("Half of the candidates would join the deepest layer"), CAS_SETTING_SWITCH,
     .initial = "false"},
    CAS_SETTING_OUTPUTS("sigmoid"),
    CAS_SETTING_SCALING,
    CAS_SETTING_BATCH_SIZE,
    CAS_SETTING_OPTIMIZER("quickprop", "adam"),
    {"weight-range", CAS_AT(weight_range), N_("First weights"),
     N_("Weights start within plus or minus this"), CAS_SETTING_REAL, "0.3", .min = 1e-6,
     .max = 100, .batched = CAS_SETTING_AUTO},
    {"residual", CAS_AT(residual), N_("Residual"),
     N_("What candidates correlate with: each output’s error, or each row’s loss"),
     CAS_SETTING_CHOICE, "outputs", .choices = residual_choices},
    {"freeze", CAS_AT(freezes), N_("Freeze units"),
     N_("Keep installed units fixed; otherwise backpropagate through all of them"),
     CAS_SETTING_SWITCH, .initial = "true"},
    {"stopping", CAS_AT(stopping), N_("Stopping rules"),
     N_("Fahlman’s patience, or Prechelt’s generalisation loss and progress"), CAS_SETTING_CHOICE,
     "fahlman", .choices = stopping_choices},
    CAS_SETTING_EARLY_STOPPING(N_("End each output phase on its best validation weights")),
    CAS_SETTING_RATE("learning-rate", common.learning_rate, N_("Output rate")),
    {"decay", CAS_AT(decay), N_("Output decay"), N_("Weight decay on the output weights"),
     CAS_SETTING_REAL, "0.0001", .min = 0, .max = 1000},
    CAS_SETTING_RIDGE,
    {"epochs", CAS_AT(epochs), N_("Output epochs"), N_("The most epochs in one output phase"),
     CAS_SETTING_INTEGER, "200", .min = 1, .max = CAS_MAX_EPOCHS, .batched = CAS_SETTING_AUTO},
    CAS_SETTING_FADE,
    {"patience", CAS_AT(patience), N_("Output patience"),
     N_("Epochs that the error may stand still; 0 for no limit"), CAS_SETTING_INTEGER, "8",
     .min = 0, .max = CAS_MAX_EPOCHS},
    {"change", CAS_AT(change), N_("Output change"), N_("The fraction by which the error must move"),
     CAS_SETTING_REAL, "0.01", .min = 0, .max = 1},
    {"candidate-optimizer", CAS_AT(candidate_optimizer), N_("Candidate optimiser"),
     N_("Candidates always see all rows at once, so RPROP suits them even with mini-batches"),
     CAS_SETTING_CHOICE, "same", .choices = candidate_optimizer_choices,
     .batched = CAS_SETTING_AUTO},
    CAS_SETTING_RATE("candidate-rate", candidate_rate, N_("Candidate rate")),
    {"candidate-decay", CAS_AT(candidate_decay), N_("Candidate decay"),
     N_("Weight decay on the candidates’ weights"), CAS_SETTING_REAL, "0", .min = 0, .max = 1000},
    {"candidate-epochs", CAS_AT(candidate_epochs), N_("Candidate epochs"),
     N_("The most epochs for one pool"), CAS_SETTING_INTEGER, "200", .min = 1,
     .max = CAS_MAX_EPOCHS, .batched = "30"},
    {"candidate-patience", CAS_AT(candidate_patience), N_("Candidate patience"),
     N_("Epochs that the best score may stand still; 0 for no limit"), CAS_SETTING_INTEGER, "8",
     .min = 0, .max = CAS_MAX_EPOCHS},
    {"candidate-change", CAS_AT(candidate_change), N_("Candidate change"),
     N_("The fraction by which the best score must move"), CAS_SETTING_REAL, "0.03", .min = 0,
     .max = 1},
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

static const Settings *settings_of(const CasTrainer *trainer) {
  return (const Settings *)trainer->settings;
}

static CasStopRule output_rule(const CasTrainer *trainer) {
  const Settings *set = settings_of(trainer);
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
  return settings_of(trainer)->freezes ? cascade->n_groups - 1 : 0;
}

static gboolean train_outputs(CasTrainer *trainer, const CasNetwork *cascade, CasTrained *result) {
  const Settings *set = settings_of(trainer);
  CasPlan plan = {cas_choose_objective(trainer, CAS_FAHLMAN_FLAT_SPOT),
                  cas_choose_optimizer(trainer, set->common.learning_rate, 1, set->decay),
                  .rule = output_rule(trainer)};
  g_autoptr(CasFit) fit =
      cas_new_usual_fit(trainer, cascade, frozen_groups(trainer, cascade), &plan);
  return cas_trainer_fit(trainer, fit, set->common.stops_early, result);
}

static CasPool *draw_pool(CasTrainer *trainer, const CasNetwork *cascade, int n_candidates,
                          int fan_in, CasActivation activation) {
  const Settings *set = settings_of(trainer);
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
  CasPool *pool = cas_pool_new(cascade, n_candidates, fan_in, activation, &plan);
  pool->is_standardised = set->common.batch_size > 0;
  pool->correlates_loss = set->residual == RESIDUAL_LOSS;
  pool->fits_residuals = set->score == SCORE_CASCADE2 && !pool->correlates_loss;
  cas_random_fill(&trainer->random, pool->weights, pool->n_candidates * pool->fan_in,
                  set->weight_range);
  return pool;
}

/* The candidates are shared out among one pool for each activation and place. */
static GPtrArray *draw_pools(CasTrainer *trainer, const CasNetwork *cascade) {
  const Settings *set = settings_of(trainer);
  gboolean mixed = activation_choices[set->activation + 1] == NULL;
  int n_places = set->has_siblings && cascade->n_groups > 1 ? 2 : 1;
  int n_kinds = n_places * (mixed ? (int)G_N_ELEMENTS(mixed_activations) : 1);
  int n_candidates = set->n_candidates;
  GPtrArray *pools = g_ptr_array_new_with_free_func((GDestroyNotify)cas_pool_free);
  for (int kind = 0; kind < MIN(n_kinds, n_candidates); kind++) {
    gboolean is_sibling = kind % n_places == 1;
    CasPool *pool = draw_pool(
        trainer, cascade, (n_candidates + n_kinds - 1 - kind) / n_kinds,
        (is_sibling ? cas_cascade_sibling_fan_in : cas_cascade_fan_in)(cascade),
        mixed ? mixed_activations[kind / n_places] : cas_chosen_activation(set->activation));
    pool->worth = n_places == 2 && !is_sibling ? DESCENDANT_WORTH : 1;
    g_ptr_array_add(pools, pool);
  }
  return pools;
}

static CasNetwork *install_best(const CasPool *pool) {
  int best = cas_pool_best(pool);
  int n_outputs = pool->cascade->n_outputs;
  g_autofree float *outgoing = g_new0(float, n_outputs);
  for (int o = 0; !pool->correlates_loss && o < n_outputs; o++)
    outgoing[o] = pool->fits_residuals ? -cas_pool_output_weight(pool, best, o)
                                       : -pool->correlations[best * n_outputs + o];
  return cas_cascade_grow_block(pool->cascade, 1, pool->fan_in, pool->activation,
                                pool->weights + (gsize)best * pool->fan_in, outgoing);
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

static gboolean add_unit(CasTrainer *trainer, CasTrained *size) {
  g_autoptr(GPtrArray) pools = draw_pools(trainer, size->network);
  const CasPool *winner = pools->pdata[0];
  if (!cas_trainer_search(trainer, (CasPool *const *)pools->pdata, (int)pools->len, &winner))
    return FALSE;
  g_autoptr(CasNetwork) grown = install_best(winner);
  CasMeasures before = size->measures;
  return cas_trainer_unit_added(trainer, grown, frozen_groups(trainer, grown)) &&
         train_outputs(trainer, grown, size) && cas_trainer_size_trained(trainer, size) &&
         (settings_of(trainer)->stopping != STOP_AS_PRECHELT ||
          prechelt_goes_on(trainer, &before, &size->measures));
}

static void train(CasTrainer *trainer) {
  g_autoptr(CasNetwork) first = cas_first_cascade(trainer, settings_of(trainer)->weight_range);
  g_auto(CasTrained) size = {0};
  int unused = 0;
  gboolean going = trainer->resume_from ? cas_resume_growth(trainer, &size, &unused)
                                        : train_outputs(trainer, first, &size) &&
                                              cas_trainer_size_trained(trainer, &size);
  while (going) {
    cas_trainer_mark_place(trainer, &size, unused);
    going = add_unit(trainer, &size);
  }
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

static void complete(CasSettings *chosen, const CasDataset *data) {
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

static CasNeeds needs(const void *values, const CasDataset *data) {
  const Settings *set = values;
  CasNeeds wanted = cas_cascade_needs(data, set->common.max_hidden);
  wanted.n_frozen = set->common.max_hidden;
  wanted.n_candidates = set->n_candidates;
  wanted.needs_wide = set->residual == RESIDUAL_LOSS;
  return wanted;
}

static double progress(const void *values, const CasEvent *latest, const CasEvent *last_size) {
  return cas_growth_progress(((const Settings *)values)->common.max_hidden,
                             latest->network->n_outputs, latest, last_size);
}

#define CASCOR                                                                                     \
  .settings = settings, .grows = TRUE, .has_candidates = TRUE, .complete = complete,               \
  .needs = needs, .progress = progress, .train = train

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
    .short_name = "Sibling",
    .summary =
        N_("Cascade-Correlation that widens its deepest layer unless a new one is clearly better."),
    .citation = "Baluja and Fahlman, 1994",
    .defaults = (const char *const[]){"siblings=true", NULL},
    CASCOR,
};
