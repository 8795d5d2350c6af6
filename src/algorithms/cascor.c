/* Cascade-Correlation: train the outputs; train a pool of candidates to correlate with the error
 * that is left; freeze the best into the network; repeat. */
#include "algorithms/shared.h"
#include "network/cascade.h"

/* Prechelt's stopping rules. */
#define PRECHELT_MIN_EPOCHS 25
#define PRECHELT_PHASE_GL 2
#define PRECHELT_MIN_PROGRESS 0.4f
#define PRECHELT_RUN_GL 5
#define PRECHELT_RUN_EPOCHS 5000
#define PRECHELT_MIN_TRAINING_GAIN 0.001f

#define N_MIXED_ACTIVATIONS 3

/* A candidate that would open a new layer must be better than one that joins the deepest. */
#define DESCENDANT_WORTH 0.8f

static const char *const stopping_choices[] = {"fahlman", "prechelt", NULL};
static const char *const score_choices[] = {"by-task", "covariance", "cascade2", NULL};
/* In the order of CasActivation. A mixed pool has the first three. */
static const char *const activation_choices[] = {"sigmoid",  "gaussian", "softsign",
                                                 "logistic", "mixed",    NULL};
static const char *const residual_choices[] = {"outputs", "loss", NULL};

static const CasSettingSpec settings[] = {
    CAS_SETTINGS_OF_GROWTH("100", "10"),
    {"candidates", N_("Candidates"), N_("Units trained side by side for each place"),
     CAS_SETTING_INTEGER, "8", .min = 1, .max = 256},
    {"activation", N_("Hidden units"),
     N_("The function that a hidden unit applies to its sum; a mixed pool tries three"),
     CAS_SETTING_CHOICE, "sigmoid", .choices = activation_choices},
    {"score", N_("Candidate score"),
     N_("Covariance with the error, or Cascade2’s error removed; by task, the second is for "
        "regression"),
     CAS_SETTING_CHOICE, "by-task", .choices = score_choices},
    {"siblings", N_("Siblings"), N_("Half of the candidates would join the deepest layer"),
     CAS_SETTING_SWITCH, .initial = "false"},
    CAS_SETTING_OUTPUTS("sigmoid"),
    CAS_SETTING_SCALING,
    CAS_SETTING_BATCH_SIZE,
    CAS_SETTING_BATCHED_OPTIMIZER("quickprop"),
    {"weight-range", N_("First weights"), N_("Weights start within plus or minus this"),
     CAS_SETTING_REAL, "0.3", .min = 1e-6, .max = 100, .batched = "0.02"},
    {"residual", N_("Residual"),
     N_("What candidates correlate with: each output’s error, or each row’s loss"),
     CAS_SETTING_CHOICE, "outputs", .choices = residual_choices},
    {"freeze", N_("Freeze units"),
     N_("Keep installed units fixed; otherwise backpropagate through all of them"),
     CAS_SETTING_SWITCH, .initial = "true"},
    {"stopping", N_("Stopping rules"),
     N_("Fahlman’s patience, or Prechelt’s generalisation loss and progress"), CAS_SETTING_CHOICE,
     "fahlman", .choices = stopping_choices},
    {"early-stopping", N_("Early stopping"),
     N_("End each output phase on its best validation weights"), CAS_SETTING_SWITCH,
     .initial = "true"},
    CAS_SETTING_RATE("learning-rate", N_("Output rate")),
    {"decay", N_("Output decay"), N_("Weight decay on the output weights"), CAS_SETTING_REAL,
     "0.0001", .min = 0, .max = 1000},
    {"epochs", N_("Output epochs"), N_("The most epochs in one output phase"), CAS_SETTING_INTEGER,
     "200", .min = 1, .max = CAS_MAX_EPOCHS, .batched = "4"},
    CAS_SETTING_FADE,
    {"patience", N_("Output patience"), N_("Epochs that the error may stand still; 0 for no limit"),
     CAS_SETTING_INTEGER, "8", .min = 0, .max = CAS_MAX_EPOCHS},
    {"change", N_("Output change"), N_("The fraction by which the error must move"),
     CAS_SETTING_REAL, "0.01", .min = 0, .max = 1},
    CAS_SETTING_RATE("candidate-rate", N_("Candidate rate")),
    {"candidate-decay", N_("Candidate decay"), N_("Weight decay on the candidates’ weights"),
     CAS_SETTING_REAL, "0", .min = 0, .max = 1000},
    {"candidate-epochs", N_("Candidate epochs"), N_("The most epochs for one pool"),
     CAS_SETTING_INTEGER, "200", .min = 1, .max = CAS_MAX_EPOCHS, .batched = "30"},
    {"candidate-patience", N_("Candidate patience"),
     N_("Epochs that the best score may stand still; 0 for no limit"), CAS_SETTING_INTEGER, "8",
     .min = 0, .max = CAS_MAX_EPOCHS},
    {"candidate-change", N_("Candidate change"),
     N_("The fraction by which the best score must move"), CAS_SETTING_REAL, "0.03", .min = 0,
     .max = 1},
    CAS_SETTINGS_OF_PRUNING,
    CAS_SETTINGS_OF_ENCODER,
    {0},
};

static const char *const fahlman[] = {"scaling=none",          "outputs=sigmoid",
                                      "activation=sigmoid",    "optimizer=quickprop",
                                      "weight-range=1",        "max-hidden=25",
                                      "unit-patience=0",       "min-gain=0",
                                      "early-stopping=false",  "learning-rate=1",
                                      "decay=0.0001",          "epochs=100",
                                      "patience=12",           "change=0.01",
                                      "candidate-rate=100",    "candidate-decay=0",
                                      "candidate-epochs=100",  "candidate-patience=8",
                                      "candidate-change=0.03", "batch-size=0",
                                      "score=covariance",      NULL};

static const char *const gedeon[] = {"scaling=none",
                                     "outputs=sigmoid",
                                     "activation=softsign",
                                     "optimizer=rprop",
                                     "weight-range=0.1",
                                     "max-hidden=100",
                                     "unit-patience=0",
                                     "min-gain=0",
                                     "stopping=prechelt",
                                     "early-stopping=true",
                                     "learning-rate=0.1",
                                     "decay=0",
                                     "epochs=5000",
                                     "candidate-rate=0.1",
                                     "candidate-decay=0",
                                     "candidate-epochs=150",
                                     "candidate-patience=40",
                                     "candidate-change=0.005",
                                     "batch-size=0",
                                     "score=covariance",
                                     NULL};

static const char *const xiong[] = {"scaling=standard",
                                    "outputs=softmax",
                                    "activation=logistic",
                                    "batch-size=128",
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

static gboolean follows_prechelt(const CasTrainer *trainer) {
  return cas_settings_is(trainer->settings, "stopping", "prechelt");
}

static CasOptimizer optimizer(CasTrainer *trainer, const char *rate_key, int fan_in,
                              const char *decay_key) {
  CasOptimizer chosen = cas_choose_optimizer(trainer, rate_key, fan_in);
  chosen.decay = cas_settings_real(trainer->settings, decay_key);
  return chosen;
}

static CasStopRule output_rule(const CasTrainer *trainer) {
  CasStopRule rule = {.max_epochs = cas_settings_int(trainer->settings, "epochs"),
                      .stop_when_solved = cas_trainer_can_be_solved(trainer)};
  if (follows_prechelt(trainer)) {
    rule.min_epochs = PRECHELT_MIN_EPOCHS;
    rule.max_generalisation_loss = PRECHELT_PHASE_GL;
    rule.min_progress = PRECHELT_MIN_PROGRESS;
  } else {
    rule.patience = cas_settings_int(trainer->settings, "patience");
    rule.min_change = cas_settings_real(trainer->settings, "change");
  }
  return rule;
}

static int frozen_groups(const CasTrainer *trainer, const CasNetwork *cascade) {
  return cas_settings_int(trainer->settings, "freeze") ? cascade->n_groups - 1 : 0;
}

static gboolean train_outputs(CasTrainer *trainer, const CasNetwork *cascade, CasTrained *result) {
  CasPlan plan = {cas_choose_objective(trainer, CAS_FAHLMAN_FLAT_SPOT),
                  optimizer(trainer, "learning-rate", 1, "decay"), .rule = output_rule(trainer)};
  g_autoptr(CasFit) fit = cas_fit_new(cascade, frozen_groups(trainer, cascade), &plan);
  gboolean early = cas_settings_int(trainer->settings, "early-stopping");
  cas_choose_batching(trainer, fit, early);
  return cas_trainer_fit(trainer, fit, early, result);
}

static CasPool *draw_pool(CasTrainer *trainer, const CasNetwork *cascade, int n_candidates,
                          int fan_in, CasActivation activation) {
  const CasSettings *set = trainer->settings;
  CasPlan plan = {cas_choose_objective(trainer, CAS_FAHLMAN_FLAT_SPOT),
                  optimizer(trainer, "candidate-rate", fan_in, "candidate-decay"),
                  .rule = {.max_epochs = cas_settings_int(set, "candidate-epochs"),
                           .patience = cas_settings_int(set, "candidate-patience"),
                           .min_change = cas_settings_real(set, "candidate-change")}};
  /* Fahlman's score shrinks with the rows and the classes, until plain descent stands still. A
   * standardised one does not, and takes the rate as it is given. */
  if (cas_uses_batches(set))
    plan.optimizer.rate = cas_settings_real(set, "candidate-rate");
  CasPool *pool = cas_pool_new(cascade, n_candidates, fan_in, activation, &plan);
  pool->is_standardised = cas_uses_batches(set);
  pool->correlates_loss = cas_settings_is(set, "residual", "loss");
  pool->fits_residuals = cas_settings_is(set, "score", "cascade2") && !pool->correlates_loss;
  cas_random_fill(&trainer->random, pool->weights, pool->n_candidates * pool->fan_in,
                  cas_settings_real(set, "weight-range"));
  return pool;
}

/* The candidates are shared out among one pool for each activation and place. */
static GPtrArray *draw_pools(CasTrainer *trainer, const CasNetwork *cascade) {
  const CasSettings *set = trainer->settings;
  gboolean mixed = cas_settings_is(set, "activation", "mixed");
  int n_places = cas_settings_int(set, "siblings") && cascade->n_groups > 1 ? 2 : 1;
  int n_kinds = n_places * (mixed ? N_MIXED_ACTIVATIONS : 1);
  int n_candidates = cas_settings_int(set, "candidates");
  GPtrArray *pools = g_ptr_array_new_with_free_func((GDestroyNotify)cas_pool_free);
  for (int kind = 0; kind < MIN(n_kinds, n_candidates); kind++) {
    gboolean is_sibling = kind % n_places == 1;
    CasPool *pool =
        draw_pool(trainer, cascade, (n_candidates + n_kinds - 1 - kind) / n_kinds,
                  (is_sibling ? cas_cascade_sibling_fan_in : cas_cascade_fan_in)(cascade),
                  mixed ? kind / n_places : cas_settings_int(set, "activation"));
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
    outgoing[o] = pool->fits_residuals ? -cas_pool_pull(pool, best, o)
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
         (!follows_prechelt(trainer) || prechelt_goes_on(trainer, &before, &size->measures));
}

static void train(CasTrainer *trainer) {
  g_autoptr(CasNetwork) first =
      cas_first_cascade(trainer, cas_settings_real(trainer->settings, "weight-range"));
  g_auto(CasTrained) size = {0};
  int unused = 0;
  gboolean going = trainer->bookmark ? cas_trainer_resume(trainer, &size, &unused)
                                     : train_outputs(trainer, first, &size) &&
                                           cas_trainer_size_trained(trainer, &size);
  while (going) {
    cas_trainer_bookmark(trainer, &size, unused);
    going = add_unit(trainer, &size);
  }
}

static void complete(CasSettings *set, const CasDataset *data) {
  cas_complete_regime(set, data);
  if (cas_settings_is(set, "score", "by-task"))
    cas_settings_set(set, "score", data->task == CAS_TASK_REGRESSION ? "cascade2" : "covariance",
                     NULL);
  if (cas_settings_is(set, "optimizer", "quickprop"))
    cas_settings_fill_in(set, "candidate-rate", 1);
  cas_complete_rate(set, "candidate-rate");
  cas_complete_learning_rate(set, data);
}

#define CASCOR                                                                                     \
  .settings = settings, .grows = TRUE, .has_candidates = TRUE, .complete = complete, .train = train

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
