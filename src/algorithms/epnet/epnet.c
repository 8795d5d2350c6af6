/* EPNet's settings, and how it chooses those that are left automatic. */
#include "algorithms/algorithm.h"
#include "algorithms/epnet/evolution.h"
#include "algorithms/epnet/settings.h"

typedef CasEpnetSettings Settings;

static const char *const protocol_choices[] = {"automatic", "published", NULL};
static const char *const keep_choices[] = {"best", "committee", NULL};

static const CasSettingSpec settings[] = {
    {"keep", CAS_AT(keep), N_("Keep"),
     N_("The best network, or a committee of the final population"), CAS_SETTING_CHOICE, "best",
     .choices = keep_choices},
    {"population", CAS_AT(population), N_("Population"),
     N_("The number of networks alive at a time"), CAS_SETTING_INTEGER, "20", .min = 2, .max = 100},
    {"generations", CAS_AT(generations), N_("Most generations"),
     N_("Each generation mutates one network"), CAS_SETTING_INTEGER, "500", .min = 0, .max = 5000},
    {"max-hidden", CAS_AT(common.max_hidden), N_("Most hidden units"),
     N_("No network grows larger than this"), CAS_SETTING_INTEGER, "30", .min = 0, .max = 100},
    {"protocol", CAS_AT(protocol), N_("Protocol"),
     N_("Where settings left at 0 come from: the data, or the paper’s choices for data of this "
        "shape"),
     CAS_SETTING_CHOICE, "automatic", .choices = protocol_choices},
    {"initial-min-hidden", CAS_AT(initial_min_hidden), N_("First units, fewest"),
     N_("Hidden units in the first population; 0 is automatic"), CAS_SETTING_INTEGER, "0", .min = 0,
     .max = 100},
    {"initial-max-hidden", CAS_AT(initial_max_hidden), N_("First units, most"),
     N_("Hidden units in the first population; 0 is automatic"), CAS_SETTING_INTEGER, "0", .min = 0,
     .max = 100},
    {"density", CAS_AT(density), N_("First density"),
     N_("The chance that a connection exists in the first population; 0 is automatic"),
     CAS_SETTING_REAL, "0", .min = 0, .max = 1},
    {"initial-epochs", CAS_AT(initial_epochs), N_("First epochs (K0)"),
     N_("Epochs in a stage of the first training; 0 is automatic"), CAS_SETTING_INTEGER, "0",
     .min = 0, .max = 10000},
    {"initial-stages", CAS_AT(initial_stages), N_("First stages"),
     N_("A further stage runs only if the last one helped; 0 is automatic"), CAS_SETTING_INTEGER,
     "0", .min = 0, .max = 10},
    {"epochs", CAS_AT(epochs), N_("Epochs (K1)"),
     N_("Epochs in a stage of a child’s training; 0 is automatic"), CAS_SETTING_INTEGER, "0",
     .min = 0, .max = 10000},
    {"stages", CAS_AT(stages), N_("Stages"),
     N_("A further stage runs only if the last one helped; 0 is automatic"), CAS_SETTING_INTEGER,
     "0", .min = 0, .max = 10},
    {"patience", CAS_AT(patience), N_("Patience (G0)"),
     N_("Generations in which mean fitness must gain epsilon; 0 is automatic"), CAS_SETTING_INTEGER,
     "0", .min = 0, .max = 5000},
    {"epsilon", CAS_AT(epsilon), N_("Epsilon"),
     N_("The least gain in mean fitness, a squared error percentage; 0 is automatic"),
     CAS_SETTING_REAL, "0", .min = 0, .max = 100},
    {"final-epochs", CAS_AT(final_epochs), N_("Final epochs"),
     N_("Last training, on training and validation rows together"), CAS_SETTING_INTEGER, "50",
     .min = 0, .max = CAS_MAX_EPOCHS},
    {"significance", CAS_AT(significance), N_("Significant gain"),
     N_("The fraction by which the error must fall for a success"), CAS_SETTING_REAL, "0.01",
     .min = 0, .max = 1},
    {"mutated-nodes", CAS_AT(mutated_nodes), N_("Units a mutation"),
     N_("The most units deleted or split at once"), CAS_SETTING_INTEGER, "1", .min = 1, .max = 20},
    {"mutated-connections", CAS_AT(mutated_connections), N_("Connections a mutation"),
     N_("The most connections deleted or added at once"), CAS_SETTING_INTEGER, "3", .min = 1,
     .max = 1000},
    {"annealing-moves", CAS_AT(annealing_moves), N_("Annealing moves"),
     N_("Moves at each of five temperatures"), CAS_SETTING_INTEGER, "100", .min = 1, .max = 10000},
    CAS_SETTING_EARLY_STOPPING(N_("End each stage on its best validation weights")),
    CAS_SETTING_OPTIMIZER("quickprop", NULL),
    CAS_SETTING_RATE("learning-rate", common.learning_rate, N_("Learning rate")),
    {"decay", CAS_AT(decay), N_("Decay"),
     N_("Weight decay; 0 chooses it by a pilot on the validation rows"), CAS_SETTING_REAL, "0",
     .min = 0, .max = 1000},
    CAS_SETTING_RIDGE,
    CAS_SETTING_SCALING,
    CAS_SETTINGS_OF_ENCODER,
    CAS_SETTINGS_END,
};

static const char *const gedeon[] = {"protocol=published", "scaling=none", "optimizer=quickprop",
                                     "ridge=0", NULL};

static const CasPreset presets[] = {
    {"gedeon", N_("Gedeon’s tables"), .assignments = gedeon},
    {0},
};

typedef struct {
  int min_hidden, max_hidden;
  double density;
  int initial_epochs, initial_stages;
  int epochs, stages;
  int patience;
  double epsilon;
} Protocol;

/* Yao and Liu set these by hand for cancer, diabetes, heart (in two codings) and thyroid. */
static const struct {
  int n_inputs, n_outputs;
  Protocol protocol;
} published[] = {
    {9, 2, {1, 3, 1, 400, 2, 100, 2, 10, 0.01}},  {8, 2, {2, 8, 1, 400, 2, 100, 2, 10, 0.01}},
    {13, 2, {3, 5, 1, 500, 2, 100, 2, 10, 0.01}}, {35, 2, {3, 5, 1, 500, 2, 100, 2, 10, 0.01}},
    {21, 3, {6, 15, 1, 350, 3, 50, 3, 10, 0.1}},
};

/* The first networks get about as many weights as the training rows can pin down. */
static Protocol derive_protocol(const Settings *set, const CasDataset *data) {
  int population = set->population;
  double rows_a_weight = (double)data->parts[CAS_TRAIN].n_rows / (data->n_inputs + data->n_outputs);
  int most = (int)CLAMP(round(sqrt(rows_a_weight)), 2, 12);
  if (data->task == CAS_TASK_CLASSIFICATION && data->parts[CAS_VALIDATION].n_rows == 0)
    return (Protocol){2,  CLAMP(data->n_inputs, most, 12), 0.75, 100, 1, 100, 1, 5 * population,
                      0.5};
  return (Protocol){MAX(most / 3, 1), most, 1, 200, 3, 100, 2, population, 0.01};
}

static void complete(CasSettings *chosen, const CasDataset *data) {
  Settings *set = cas_settings_edit(chosen);
  gboolean is_published = set->protocol == CAS_EPNET_PUBLISHED;
  Protocol protocol = derive_protocol(set, data);
  for (gsize i = 0; is_published && i < G_N_ELEMENTS(published); i++)
    if (published[i].n_inputs == data->n_inputs && published[i].n_outputs == data->n_outputs &&
        data->task == CAS_TASK_CLASSIFICATION)
      protocol = published[i].protocol;
  cas_settings_fill_in(chosen, &set->initial_min_hidden, protocol.min_hidden);
  cas_settings_fill_in(chosen, &set->initial_max_hidden,
                       MAX(protocol.max_hidden, set->initial_min_hidden));
  cas_settings_fill_in(chosen, &set->density, protocol.density);
  cas_settings_fill_in(chosen, &set->initial_epochs, protocol.initial_epochs);
  cas_settings_fill_in(chosen, &set->initial_stages, protocol.initial_stages);
  cas_settings_fill_in(chosen, &set->epochs, protocol.epochs);
  cas_settings_fill_in(chosen, &set->stages, protocol.stages);
  cas_settings_fill_in(chosen, &set->patience, protocol.patience);
  cas_settings_fill_in(chosen, &set->epsilon, protocol.epsilon);

  /* The paper's constants are those for a single input. */
  CasInputSpread spread = is_published ? (CasInputSpread){1, 1, 1} : cas_input_spread(data);
  cas_settings_fill_in(chosen, &set->common.learning_rate, cas_usual_rate(&set->common, spread));
  set->common.outputs = CAS_OUTPUTS_SIGMOID;
  set->weight_scale = cas_weight_scale(spread);
  cas_complete_penalties(chosen, data, spread);
}

/* Every individual that was ever admitted stays in the run's record. */
static CasNeeds needs(const void *values, const CasDataset *data) {
  const Settings *set = values;
  CasNeeds wanted = cas_cascade_needs(data, set->common.max_hidden);
  wanted.n_weights += (double)data->n_outputs * data->n_outputs / 2;
  wanted.n_fits = set->population;
  wanted.n_kept = wanted.n_weights * (set->population + set->generations);
  return wanted;
}

static double progress(const void *values, const CasEvent *latest,
                       G_GNUC_UNUSED const CasEvent *last_size) {
  const Settings *set = values;
  return latest->population ? (1.0 + latest->population->generation) / (1 + set->generations) : 0;
}

const CasAlgorithm cas_epnet = {
    .id = "epnet",
    .name = N_("EPNet"),
    .short_name = "EPNet",
    .summary = N_("Evolves a population of networks, and tries deleting before it tries adding."),
    .citation = "Yao and Liu, 1997",
    .settings = settings,
    .presets = presets,
    .evolves = TRUE,
    .complete = complete,
    .needs = needs,
    .progress = progress,
    .train = cas_evolve,
};
