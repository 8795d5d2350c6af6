/* The fixed networks that the others are measured against: a multi-layer perceptron, and the same
 * with no hidden layer. */
#include "algorithms/algorithm.h"
#include "algorithms/init.h"
#include "algorithms/objective.h"
#include "algorithms/resume-state.h"

#define FIRST_MILESTONE 10
#define EPOCHS 3000
#define BATCHED_EPOCHS 30

/* Proben1's rules, after enough epochs for the optimiser to find its steps. */
#define MAX_GENERALISATION_LOSS 5
#define MIN_PROGRESS 0.1f
#define MIN_EPOCHS 50

/* Small steps give early stopping more networks to choose from. */
#define LINEAR_FIRST_STEP 0.01

/* Mini-batches make the validation loss too jumpy for those rules. */
#define BATCHED_PATIENCE 10

typedef struct {
  CasCommonSettings common;
  CasSizes hidden;
  int activation;
  float decay;
  int epochs;
} Settings;

/* clang-format off */
#define SETTINGS_OF_BOTH                                                                           \
  CAS_SETTING_SCALING,                                                                             \
  CAS_SETTING_BATCH_SIZE,                                                                          \
  CAS_SETTING_OPTIMIZER("rprop", "adam"),                                                          \
  CAS_SETTING_RATE("learning-rate", common.learning_rate, N_("Learning rate")),                    \
  {"decay", CAS_AT(decay), N_("Decay"), N_("Weight decay"),                                        \
   CAS_SETTING_REAL, "0", .min = 0, .max = 1000},                                                  \
  CAS_SETTING_RIDGE,                                                                               \
  {"epochs", CAS_AT(epochs), N_("Most epochs"), N_("Training ends here at the latest"),            \
   CAS_SETTING_INTEGER, "3000", .min = 1, .max = CAS_MAX_EPOCHS, .batched = CAS_SETTING_AUTO},     \
  CAS_SETTING_FADE,                                                                                \
  CAS_SETTING_EARLY_STOPPING(N_("Stop by Proben1’s rules and keep the best validation weights")),  \
  CAS_SETTINGS_OF_PRUNING,                                                                         \
  CAS_SETTINGS_OF_ENCODER,                                                                         \
  CAS_SETTINGS_END
/* clang-format on */

static const CasSettingSpec mlp_settings[] = {
    {"hidden", CAS_AT(hidden), N_("Hidden layers"), N_("The number of units in each layer"),
     CAS_SETTING_SIZES, "16", .min = 1, .max = 4096, .batched = "256"},
    CAS_SETTING_ACTIVATION,
    CAS_SETTING_OUTPUTS("softmax"),
    CAS_SETTING_LASSO,
    SETTINGS_OF_BOTH,
};

static const CasSettingSpec linear_settings[] = {CAS_SETTING_OUTPUTS("linear"), SETTINGS_OF_BOTH};

static const char *const gedeon[] = {"scaling=none", "outputs=linear", "batch-size=0", "ridge=0",
                                     NULL};

static const char *const xiong[] = {"scaling=plain",
                                    "hidden=200",
                                    "activation=logistic",
                                    "outputs=softmax",
                                    "batch-size=128",
                                    "optimizer=sgd",
                                    "learning-rate=0.01",
                                    "fade=false",
                                    "decay=0",
                                    "ridge=0",
                                    "lasso=0",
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

static CasNetwork *new_network(CasTrainer *trainer, const Settings *set) {
  CasNetwork *network = cas_network_new(trainer->data->n_inputs, trainer->data->n_outputs);
  for (int i = 0; i < set->hidden.count; i++)
    cas_add_layer(trainer, network, set->hidden.sizes[i], cas_chosen_activation(set->activation),
                  1);
  /* With no hidden layer there is no symmetry to break, and small weights are the best start. */
  cas_add_layer(trainer, network, network->n_outputs, cas_choose_output_activation(trainer),
                network->n_groups > 0 ? 1 : 0.02);
  return network;
}

static CasStopRule stop_rule(const CasTrainer *trainer, const Settings *set) {
  if (!set->common.stops_early)
    return (CasStopRule){.max_epochs = set->epochs};
  gboolean solvable = cas_trainer_can_be_solved(trainer);
  if (set->common.batch_size > 0)
    return (CasStopRule){set->epochs, .validation_patience = BATCHED_PATIENCE,
                         .stop_when_solved = solvable};
  return (CasStopRule){set->epochs, MIN_EPOCHS, .max_generalisation_loss = MAX_GENERALISATION_LOSS,
                       .min_progress = MIN_PROGRESS, .stop_when_solved = solvable};
}

static void train(CasTrainer *trainer) {
  const Settings *set = (const Settings *)trainer->settings;
  CasPlan plan = {cas_choose_objective(trainer, 0),
                  cas_choose_optimizer(trainer, set->common.learning_rate, 1, set->decay),
                  .rule = stop_rule(trainer, set)};
  g_autoptr(CasNetwork) network = new_network(trainer, set);
  g_autoptr(CasFit) fit = cas_new_usual_fit(trainer, network, 0, &plan);
  trainer->next_milestone = set->common.batch_size > 0 ? 1 : FIRST_MILESTONE;
  g_auto(CasTrained) result = {0};
  if (!cas_resume_only_fit(trainer, fit) ||
      !cas_trainer_fit(trainer, fit, set->common.stops_early, &result))
    return;
  cas_trainer_offer(trainer, &result);
  if (cas_trainer_is_solved(trainer, &result.measures))
    cas_trainer_end(trainer, CAS_OUTCOME_SOLVED);
  cas_trainer_end(trainer,
                  fit->phase.end == CAS_END_EPOCHS ? CAS_OUTCOME_EPOCH_LIMIT : CAS_OUTCOME_NO_GAIN);
}

static void complete(CasSettings *chosen, const CasDataset *data) {
  cas_complete_batching(chosen, data);
  const Settings *set = cas_settings_values(chosen);
  const CasCommonSettings *common = &set->common;
  CasInputSpread spread = cas_input_spread(data);
  cas_complete_penalties(chosen, data, spread);
  cas_settings_fill_in(chosen, &set->epochs,
                       common->batch_size > 0 ? cas_epochs_of_batches(common, data, BATCHED_EPOCHS)
                                              : EPOCHS);
  if (set->hidden.count == 0 && common->optimizer == CAS_OPTIMIZER_RPROP)
    cas_settings_fill_in(chosen, &common->learning_rate,
                         LINEAR_FIRST_STEP * cas_step_scale(spread));
  cas_settings_fill_in(chosen, &common->learning_rate,
                       cas_output_rate(common, data, spread, set->hidden.count > 0));
}

static CasNeeds needs(const void *values, const CasDataset *data) {
  const CasSizes *layers = &((const Settings *)values)->hidden;
  CasNeeds wanted = {.n_fits = 1};
  double n_sources = data->n_inputs;
  for (int i = 0; i < layers->count; n_sources = layers->sizes[i++]) {
    wanted.n_units += layers->sizes[i];
    wanted.n_weights += (1 + n_sources) * layers->sizes[i];
  }
  wanted.n_weights += (1 + n_sources) * data->n_outputs;
  return wanted;
}

static double progress(const void *values, const CasEvent *latest,
                       G_GNUC_UNUSED const CasEvent *last_size) {
  return (double)latest->epoch / ((const Settings *)values)->epochs;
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
    .needs = needs,
    .progress = progress,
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
    .needs = needs,
    .progress = progress,
    .train = train,
};
