/* The fixed networks that the others are measured against: a multi-layer perceptron, and the same
 * with no hidden layer. */
#include "algorithms/shared.h"

#define FIRST_MILESTONE 10

/* Proben1's rules, after enough epochs for the optimiser to find its steps. */
#define MAX_GENERALISATION_LOSS 5
#define MIN_PROGRESS 0.1f
#define MIN_EPOCHS 50

/* RPROP's customary first step. With no hidden unit to saturate, it need not be more careful. */
#define LINEAR_FIRST_STEP 0.1

/* Mini-batches make the validation loss too jumpy for those rules. */
#define BATCHED_PATIENCE 10

#define COMMON_SETTINGS                                                                            \
  CAS_SETTING_SCALING, CAS_SETTING_BATCH_SIZE, CAS_SETTING_BATCHED_OPTIMIZER("rprop"),             \
      CAS_SETTING_RATE("learning-rate", N_("Learning rate")),                                      \
      {"decay", N_("Decay"), N_("Weight decay"), CAS_SETTING_REAL, "0", .min = 0, .max = 1000},    \
      {"epochs",                                                                                   \
       N_("Most epochs"),                                                                          \
       N_("Training ends here at the latest"),                                                     \
       CAS_SETTING_INTEGER,                                                                        \
       "3000",                                                                                     \
       .min = 1,                                                                                   \
       .max = CAS_MAX_EPOCHS,                                                                      \
       .batched = "30"},                                                                           \
      CAS_SETTING_FADE, {                                                                          \
    "early-stopping", N_("Early stopping"),                                                        \
        N_("Stop by Proben1’s rules and keep the best validation weights"), CAS_SETTING_SWITCH,    \
        .initial = "true"                                                                          \
  }

static const CasSettingSpec mlp_settings[] = {
    {"hidden", N_("Hidden layers"), N_("The number of units in each layer"), CAS_SETTING_SIZES,
     "16", .min = 1, .max = 4096, .batched = "256"},
    CAS_SETTING_ACTIVATION("sigmoid"),
    CAS_SETTING_OUTPUTS("softmax"),
    COMMON_SETTINGS,
    CAS_SETTINGS_OF_PRUNING,
    CAS_SETTINGS_OF_ENCODER,
    {0},
};

static const CasSettingSpec linear_settings[] = {CAS_SETTING_OUTPUTS("linear"),
                                                 COMMON_SETTINGS,
                                                 CAS_SETTINGS_OF_PRUNING,
                                                 CAS_SETTINGS_OF_ENCODER,
                                                 {0}};

static const char *const gedeon[] = {"scaling=none", "outputs=linear", "batch-size=0", NULL};

static const char *const xiong[] = {"scaling=standard",
                                    "hidden=200",
                                    "activation=logistic",
                                    "outputs=softmax",
                                    "batch-size=128",
                                    "optimizer=sgd",
                                    "learning-rate=0.01",
                                    "fade=false",
                                    "decay=0",
                                    "epochs=1000",
                                    "early-stopping=false",
                                    "encoder-epochs=100",
                                    NULL};

static const CasPreset mlp_presets[] = {
    {"gedeon", N_("Proben1’s rules"), .assignments = gedeon},
    {"xiong", N_("Xiong’s large data"), .assignments = xiong},
    {0},
};

static const CasPreset linear_presets[] = {
    {"gedeon", N_("Proben1’s rules"), .assignments = gedeon},
    {0},
};

static CasNetwork *new_network(CasTrainer *trainer) {
  const CasSettings *set = trainer->settings;
  CasNetwork *network = cas_network_new(trainer->data->n_inputs, trainer->data->n_outputs);
  g_autoptr(GArray) sizes =
      cas_settings_has(set, "hidden") ? cas_settings_sizes(set, "hidden") : NULL;
  for (guint i = 0; sizes && i < sizes->len; i++)
    cas_add_layer(trainer, network, g_array_index(sizes, int, i),
                  cas_settings_int(set, "activation"), 1);
  /* With no hidden layer there is no symmetry to break, and small weights are the best start. */
  cas_add_layer(trainer, network, network->n_outputs, cas_choose_output_activation(trainer),
                network->n_groups > 0 ? 1 : 0.02);
  return network;
}

static void train(CasTrainer *trainer) {
  const CasSettings *set = trainer->settings;
  gboolean early = cas_settings_int(set, "early-stopping");
  CasPlan plan = {cas_choose_objective(trainer, 0),
                  cas_choose_optimizer(trainer, "learning-rate", 1),
                  .rule = {.max_epochs = cas_settings_int(set, "epochs")}};
  plan.optimizer.decay = cas_settings_real(set, "decay");
  if (early && cas_uses_batches(set))
    plan.rule = (CasStopRule){plan.rule.max_epochs, .validation_patience = BATCHED_PATIENCE,
                              .stop_when_solved = cas_trainer_can_be_solved(trainer)};
  else if (early)
    plan.rule = (CasStopRule){
        plan.rule.max_epochs, MIN_EPOCHS, .max_generalisation_loss = MAX_GENERALISATION_LOSS,
        .min_progress = MIN_PROGRESS, .stop_when_solved = cas_trainer_can_be_solved(trainer)};

  g_autoptr(CasNetwork) network = new_network(trainer);
  g_autoptr(CasFit) fit = cas_fit_new(network, 0, &plan);
  cas_choose_batching(trainer, fit, early);
  trainer->next_milestone = cas_uses_batches(set) ? 1 : FIRST_MILESTONE;
  trainer->has_one_phase = TRUE;
  g_auto(CasTrained) result = {0};
  if (!cas_trainer_fit(trainer, fit, early, &result))
    return;
  cas_trainer_offer(trainer, &result);
  if (cas_trainer_is_solved(trainer, &result.measures))
    cas_trainer_end(trainer, CAS_OUTCOME_SOLVED);
  cas_trainer_end(trainer,
                  fit->phase.end == CAS_END_EPOCHS ? CAS_OUTCOME_EPOCH_LIMIT : CAS_OUTCOME_NO_GAIN);
}

static void complete(CasSettings *set, const CasDataset *data) {
  cas_complete_regime(set, data);
  if (!cas_settings_has(set, "hidden") && cas_settings_is(set, "optimizer", "rprop"))
    cas_settings_fill_in(set, "learning-rate", LINEAR_FIRST_STEP);
  cas_complete_learning_rate(set, data);
}

const CasAlgorithm cas_mlp = {
    .id = "mlp",
    .name = N_("Multi-layer perceptron"),
    .short_name = "MLP",
    .summary = N_("A baseline: layers of a fixed size, trained by backpropagation."),
    .citation = "Rumelhart, Hinton and Williams, 1986",
    .settings = mlp_settings,
    .presets = mlp_presets,
    .complete = complete,
    .train = train,
};

const CasAlgorithm cas_linear = {
    .id = "linear",
    .name = N_("Linear network"),
    .short_name = "Linear",
    .summary = N_("A baseline: inputs straight to outputs, with no hidden unit."),
    .citation = "Prechelt, 1994",
    .settings = linear_settings,
    .presets = linear_presets,
    .complete = complete,
    .train = train,
};
