/* The fixed networks that the others are measured against: a multi-layer perceptron, and the same
 * with no hidden layer. */
#include "algorithms/shared.h"

#define FIRST_MILESTONE 10

/* Proben1's rules, after enough epochs for the optimiser to find its steps. */
#define MAX_GENERALISATION_LOSS 5
#define MIN_PROGRESS 0.1f
#define MIN_EPOCHS 50

#define COMMON_SETTINGS                                                                            \
  CAS_SETTING_SCALING, CAS_SETTING_OPTIMIZER("rprop"),                                             \
      CAS_SETTING_RATE("learning-rate", N_("Learning rate")),                                      \
      {"decay", N_("Decay"), N_("Weight decay"), CAS_SETTING_REAL, "0", .min = 0, .max = 1000},    \
      {"epochs",                                                                                   \
       N_("Most epochs"),                                                                          \
       N_("Training ends here at the latest"),                                                     \
       CAS_SETTING_INTEGER,                                                                        \
       "3000",                                                                                     \
       .min = 1,                                                                                   \
       .max = CAS_MAX_EPOCHS},                                                                     \
  {                                                                                                \
    "early-stopping", N_("Early stopping"),                                                        \
        N_("Stop by Proben1’s rules and keep the best validation weights"), CAS_SETTING_SWITCH,    \
        .initial = "true"                                                                          \
  }

static const CasSettingSpec mlp_settings[] = {
    {"hidden", N_("Hidden layers"), N_("The number of units in each layer"), CAS_SETTING_SIZES,
     "16", .min = 1, .max = 4096},
    CAS_SETTING_ACTIVATION("sigmoid"),
    CAS_SETTING_OUTPUTS("softmax"),
    COMMON_SETTINGS,
    {0},
};

static const CasSettingSpec linear_settings[] = {
    CAS_SETTING_OUTPUTS("linear"), COMMON_SETTINGS, {0}};

static const char *const gedeon[] = {"scaling=none", "outputs=linear", NULL};

static const CasPreset presets[] = {
    {"gedeon", N_("Proben1’s rules"), .assignments = gedeon},
    {0},
};

/* Glorot's range keeps the sums' spread alike from layer to layer. */
static void add_layer(CasTrainer *trainer, CasNetwork *network, int n_units,
                      CasActivation activation, double scale) {
  int first_source = network->n_groups > 0 ? network->groups[network->n_groups - 1].first_node : 0;
  int n_sources = network->n_nodes - first_source;
  int first_weight = network->n_weights;
  cas_network_add_group(network, n_units, activation, first_source, n_sources);
  cas_random_fill(&trainer->random, network->weights + first_weight,
                  network->n_weights - first_weight, scale * sqrt(6.0 / (n_sources + n_units)));
}

static CasNetwork *new_network(CasTrainer *trainer) {
  const CasSettings *set = trainer->settings;
  CasNetwork *network = cas_network_new(trainer->data->n_inputs, trainer->data->n_outputs);
  g_autoptr(GArray) sizes =
      cas_settings_has(set, "hidden") ? cas_settings_sizes(set, "hidden") : NULL;
  for (guint i = 0; sizes && i < sizes->len; i++)
    add_layer(trainer, network, g_array_index(sizes, int, i), cas_settings_int(set, "activation"),
              1);
  /* With no hidden layer there is no symmetry to break, and small weights are the best start. */
  add_layer(trainer, network, network->n_outputs, cas_choose_output_activation(trainer),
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
  if (early)
    plan.rule = (CasStopRule){
        plan.rule.max_epochs, MIN_EPOCHS, .max_generalisation_loss = MAX_GENERALISATION_LOSS,
        .min_progress = MIN_PROGRESS, .stop_when_solved = cas_trainer_can_be_solved(trainer)};

  g_autoptr(CasNetwork) network = new_network(trainer);
  g_autoptr(CasFit) fit = cas_fit_new(network, 0, &plan);
  trainer->next_milestone = FIRST_MILESTONE;
  g_auto(CasTrained) result = {0};
  if (!cas_trainer_fit(trainer, fit, early, &result))
    return;
  cas_trainer_offer(trainer, &result);
  if (cas_trainer_is_solved(trainer, &result.measures))
    cas_trainer_end(trainer, CAS_OUTCOME_SOLVED);
  cas_trainer_end(trainer,
                  fit->phase.end == CAS_END_EPOCHS ? CAS_OUTCOME_EPOCH_LIMIT : CAS_OUTCOME_NO_GAIN);
}

static void complete(CasSettings *set, G_GNUC_UNUSED const CasDataset *data) {
  cas_complete_rate(set, "learning-rate");
}

const CasAlgorithm cas_mlp = {
    .id = "mlp",
    .name = "Multi-layer perceptron",
    .short_name = "MLP",
    .summary = N_("A baseline: layers of a fixed size, trained by backpropagation."),
    .citation = "Rumelhart, Hinton and Williams, 1986",
    .settings = mlp_settings,
    .presets = presets,
    .complete = complete,
    .train = train,
};

const CasAlgorithm cas_linear = {
    .id = "linear",
    .name = "Linear network",
    .short_name = "Linear",
    .summary = N_("A baseline: inputs straight to outputs, with no hidden unit."),
    .citation = "Prechelt, 1994",
    .settings = linear_settings,
    .presets = presets,
    .complete = complete,
    .train = train,
};
