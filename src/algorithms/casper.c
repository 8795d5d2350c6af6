/* Casper: add one unit at a time and freeze nothing. RPROP restarts with large steps into the new
 * unit and small ones elsewhere, under a weight decay that fades after each restart. With
 * mini-batches, Adam takes RPROP's place and the three steps become learning rates. */
#include "algorithms/algorithm.h"
#include "algorithms/growth.h"
#include "algorithms/init.h"
#include "algorithms/objective.h"
#include "algorithms/resume-state.h"
#include "network/cascade.h"

#define FLAT_SPOT 0.0001f
#define FIRST_WEIGHT_RANGE 0.7
#define NEW_WEIGHT_RANGE 0.1
#define MAX_BATCHED_RANGE 0.01
#define BATCHED_SPREAD 6.0
#define EPOCHS 2000
#define BATCHED_EPOCHS 10
#define BASE_PERIOD 15
#define MIN_FALL 0.01f

/* The adaptive form tries k = 10^-a at up to three exponents a size. */
#define N_STAGES 3
#define FIRST_EXPONENT 2
#define MIN_EXPONENT 1
#define MAX_EXPONENT 4

enum { FORM_ADAPTIVE, FORM_1997 };

typedef struct {
  CasCommonSettings common;
  int block;
  int layer_size;
  int form;
  float decay;
  int period;
  int epochs;
  int activation;
  float weight_range;
  float steps[CAS_N_REGIONS];
} Settings;

static const char *const form_choices[] = {"adaptive", "1997", NULL};

static const CasSettingSpec settings[] = {
    CAS_SETTINGS_OF_GROWTH("512", "2"),
    {"block", CAS_AT(block), N_("Units at a time"),
     N_("New units that arrive together, unconnected to each other"), CAS_SETTING_INTEGER, "1",
     .min = 1, .max = 4096, .batched = "128"},
    {"layer-size", CAS_AT(layer_size), N_("Units a layer"),
     N_("New units join the deepest layer until it holds this many"), CAS_SETTING_INTEGER, "1",
     .min = 1, .max = 4096},
    {"form", CAS_AT(form), N_("Form"),
     N_("The adaptive form chooses its own decay; the 1997 form is given one"), CAS_SETTING_CHOICE,
     "adaptive", .choices = form_choices},
    {"decay", CAS_AT(decay), N_("Decay (k)"),
     N_("The strength of the weight decay in the 1997 form and with mini-batches"),
     CAS_SETTING_REAL, "0.005", .min = 0, .max = 1000, .batched = "0"},
    CAS_SETTING_RIDGE,
    CAS_SETTING_LASSO,
    {"period", CAS_AT(period), N_("Period (P)"),
     N_("The error has 15 + P × units epochs to fall by 1%"), CAS_SETTING_INTEGER, "5", .min = 0,
     .max = 1000},
    {"epochs", CAS_AT(epochs), N_("Epochs a stage"), N_("The most epochs between two restarts"),
     CAS_SETTING_INTEGER, "2000", .min = 1, .max = CAS_MAX_EPOCHS, .batched = CAS_SETTING_AUTO},
    CAS_SETTING_BATCH_SIZE,
    CAS_SETTING_FADE,
    CAS_SETTING_EARLY_STOPPING(
        N_("Start from the best validation weights of the network with no hidden unit")),
    CAS_SETTING_ACTIVATION,
    CAS_SETTING_OUTPUTS("sigmoid-log"),
    CAS_SETTING_SCALING,
    {"weight-range", CAS_AT(weight_range), N_("First weights"),
     N_("Weights start within plus or minus this"), CAS_SETTING_REAL, "0.7", .min = 1e-9,
     .max = 100, .batched = CAS_SETTING_AUTO},
    {"l1", CAS_AT(steps[CAS_REGION_L1]), N_("Step L1"),
     N_("The first step of weights into the new unit"), CAS_SETTING_REAL, "0.2", .min = 1e-9,
     .max = 50, .batched = CAS_SETTING_AUTO},
    {"l2", CAS_AT(steps[CAS_REGION_L2]), N_("Step L2"),
     N_("The first step of weights from the new unit to the outputs"), CAS_SETTING_REAL, "0.005",
     .min = 1e-9, .max = 50, .batched = CAS_SETTING_AUTO},
    {"l3", CAS_AT(steps[CAS_REGION_L3]), N_("Step L3"), N_("The first step of all other weights"),
     CAS_SETTING_REAL, "0.001", .min = 1e-9, .max = 50, .batched = CAS_SETTING_AUTO},
    CAS_SETTINGS_OF_PRUNING,
    CAS_SETTINGS_OF_ENCODER,
    CAS_SETTINGS_END,
};

static const char *const gedeon[] = {"scaling=none",
                                     "outputs=sigmoid-log",
                                     "early-stopping=false",
                                     "max-hidden=8",
                                     "min-gain=0",
                                     "batch-size=0",
                                     "ridge=0",
                                     "weight-range=0.7",
                                     "l1=0.2",
                                     "l2=0.005",
                                     "l3=0.001",
                                     NULL};
static const char *const gedeon_regression[] = {"max-hidden=30", NULL};

static const CasPreset presets[] = {
    {"gedeon", N_("Gedeon’s tables"), gedeon, gedeon_regression},
    {0},
};

static const Settings *settings_of(const CasTrainer *trainer) {
  return (const Settings *)trainer->settings;
}

/* A phase in which each weight starts with its region's step. */
static CasFit *new_fit(CasTrainer *trainer, const CasNetwork *cascade, const CasPlan *plan,
                       const float *steps) {
  CasFit *fit = cas_new_usual_fit(trainer, cascade, 0, plan);
  float *rate = fit->rates = g_new(float, cascade->n_weights);
  for (int node = cascade->n_inputs; node < cascade->n_nodes; node++) {
    int n_sources = cas_network_group_of(cascade, node)->n_sources;
    for (int source = -1; source < n_sources; source++)
      *rate++ = steps[cas_cascade_region(cascade, source, node)];
  }
  return fit;
}

/* The paper's ranges, which `weight-range` scales together. */
static double scaled_range(const Settings *set, double range) {
  return range * (set->weight_range / (float)FIRST_WEIGHT_RANGE);
}

/* A stage resets the steps and the decay's clock, and ends when the RMS error stops falling. */
static CasFit *new_stage(CasTrainer *trainer, const CasNetwork *cascade, float decay) {
  const Settings *set = settings_of(trainer);
  CasPlan plan = {cas_choose_objective(trainer, FLAT_SPOT),
                  {CAS_OPTIMIZER_RPROP, 1, .annealed_decay = decay},
                  .rule = {.max_epochs = set->epochs,
                           .period = BASE_PERIOD + set->period * cas_network_hidden_units(cascade),
                           .min_change = MIN_FALL,
                           .stop_when_solved = cas_trainer_can_be_solved(trainer)}};
  plan.objective.hidden_flat_spot = FLAT_SPOT;
  return new_fit(trainer, cascade, &plan, set->steps);
}

static gboolean run_stage(CasTrainer *trainer, const CasNetwork *cascade, float decay,
                          CasTrained *result) {
  g_autoptr(CasFit) fit = new_stage(trainer, cascade, decay);
  gboolean keep_best =
      cas_network_hidden_units(cascade) == 0 && settings_of(trainer)->common.stops_early;
  return cas_trainer_fit(trainer, fit, keep_best, result);
}

/* A small range would leave a block's many units alike, so there it follows the fan-in. */
static CasNetwork *with_new_units(CasTrainer *trainer, const CasNetwork *cascade) {
  const Settings *set = settings_of(trainer);
  int room = set->common.max_hidden - cas_network_hidden_units(cascade);
  int n_units = MIN(set->block, room);
  int in_layer = cas_cascade_fan_in(cascade) - cas_cascade_sibling_fan_in(cascade);
  int fan_in = in_layer < set->layer_size ? cas_cascade_sibling_fan_in(cascade)
                                          : cas_cascade_fan_in(cascade);
  double range = scaled_range(set, NEW_WEIGHT_RANGE);
  gboolean batched = set->common.batch_size > 0;
  return cas_add_block(trainer, cascade, n_units, fan_in, cas_chosen_activation(set->activation),
                       batched ? sqrt(BATCHED_SPREAD / fan_in) : range, NEW_WEIGHT_RANGE);
}

static float decay_at(int exponent) {
  return powf(10, (float)-exponent);
}

static gboolean is_worse(const CasTrainer *trainer, const CasTrained *a, const CasTrained *b) {
  return !cas_trainer_is_solved(trainer, &a->measures) &&
         cas_trainer_loss(trainer, &a->measures) > cas_trainer_loss(trainer, &b->measures);
}

/* Trains `grown` under ever weaker decay. `size`, the size before it, becomes the best stage. */
static gboolean run_adaptive_stages(CasTrainer *trainer, CasNetwork *grown, CasTrained *size,
                                    int *exponent) {
  g_auto(CasTrained) best = {0};
  g_auto(CasTrained) latest = {0};
  int best_stage = 0;
  gboolean going = TRUE;
  for (int stage = 1; going && stage <= N_STAGES && best_stage == stage - 1; stage++) {
    gboolean start_afresh = stage == 1 || (stage == 2 && is_worse(trainer, &latest, size));
    trainer->stage = stage;
    going = run_stage(trainer, start_afresh ? grown : latest.network,
                      decay_at(*exponent + stage - 1), &latest);
    if (going && (stage == 1 || !is_worse(trainer, &latest, &best))) {
      cas_trained_set(&best, &latest);
      best_stage = stage;
    }
    if (going && cas_trainer_is_solved(trainer, &latest.measures))
      break;
  }
  trainer->stage = 0;
  if (!going) {
    if (best.network)
      cas_trainer_offer(trainer, &best);
    return FALSE;
  }
  *exponent = CLAMP(*exponent + (best_stage == N_STAGES ? 1 : -1), MIN_EXPONENT, MAX_EXPONENT);
  cas_trained_set(size, &best);
  return TRUE;
}

/* It starts with one hidden unit, and with the step L1 for every weight. */
static gboolean train_first_1997(CasTrainer *trainer, const CasNetwork *bare, CasTrained *size) {
  const Settings *set = settings_of(trainer);
  g_autoptr(CasNetwork) first =
      set->common.max_hidden > 0 ? with_new_units(trainer, bare) : cas_network_copy(bare);
  cas_random_fill(&trainer->random, first->weights, first->n_weights,
                  scaled_range(set, FIRST_WEIGHT_RANGE));
  g_autoptr(CasFit) fit = new_stage(trainer, first, set->decay);
  for (int w = 0; w < first->n_weights; w++)
    fit->rates[w] = set->steps[CAS_REGION_L1];
  return cas_trainer_fit(trainer, fit, FALSE, size);
}

/* One stage of a fixed length a size. The network with no hidden unit learns at L2 throughout. */
static gboolean run_batched_stage(CasTrainer *trainer, const CasNetwork *cascade,
                                  CasTrained *result) {
  const Settings *set = settings_of(trainer);
  CasPlan plan = {
      cas_choose_objective(trainer, FLAT_SPOT),
      {CAS_OPTIMIZER_ADAM, 1, .annealed_decay = set->decay},
      .rule = {.max_epochs = set->epochs, .stop_when_solved = cas_trainer_can_be_solved(trainer)}};
  float first = set->steps[CAS_REGION_L2];
  g_autoptr(CasFit) fit = new_fit(
      trainer, cascade, &plan, cascade->n_groups > 1 ? set->steps : (float[]){first, first, first});
  return cas_trainer_fit(trainer, fit, set->common.stops_early, result);
}

static gboolean train_first(CasTrainer *trainer, CasTrained *size) {
  const Settings *set = settings_of(trainer);
  g_autoptr(CasNetwork) bare = cas_first_cascade(trainer, scaled_range(set, FIRST_WEIGHT_RANGE));
  if (set->common.batch_size > 0)
    return run_batched_stage(trainer, bare, size);
  return set->form == FORM_ADAPTIVE ? run_stage(trainer, bare, decay_at(FIRST_EXPONENT), size)
                                    : train_first_1997(trainer, bare, size);
}

static gboolean grow(CasTrainer *trainer, CasTrained *size, int *exponent) {
  g_autoptr(CasNetwork) grown = with_new_units(trainer, size->network);
  if (!cas_trainer_unit_added(trainer, grown, 0))
    return FALSE;
  if (trainer->settings->batch_size > 0)
    return run_batched_stage(trainer, grown, size);
  return settings_of(trainer)->form == FORM_ADAPTIVE
             ? run_adaptive_stages(trainer, grown, size, exponent)
             : run_stage(trainer, grown, settings_of(trainer)->decay, size);
}

static void train(CasTrainer *trainer) {
  g_auto(CasTrained) size = {0};
  int exponent = FIRST_EXPONENT;
  gboolean going = trainer->resume_from
                       ? cas_resume_growth(trainer, &size, &exponent)
                       : train_first(trainer, &size) && cas_trainer_size_trained(trainer, &size);
  while (going) {
    cas_trainer_mark_place(trainer, &size, exponent);
    going = grow(trainer, &size, &exponent) && cas_trainer_size_trained(trainer, &size);
  }
}

static void complete(CasSettings *chosen, const CasDataset *data) {
  static const double paper_steps[CAS_N_REGIONS] = {0.2, 0.005, 0.001};
  static const double shares_of_rate[CAS_N_REGIONS] = {1, 1, 0.3};
  cas_complete_batching(chosen, data);
  const Settings *set = cas_settings_values(chosen);
  const CasCommonSettings *common = &set->common;
  gboolean batched = common->batch_size > 0;
  CasInputSpread spread = cas_input_spread(data);
  for (int region = 0; region < CAS_N_REGIONS; region++)
    cas_settings_fill_in(chosen, &set->steps[region],
                         batched ? shares_of_rate[region] * cas_adam_rate(spread)
                                 : paper_steps[region] * cas_step_scale(spread));
  cas_settings_fill_in(
      chosen, &set->weight_range,
      MIN(FIRST_WEIGHT_RANGE * cas_weight_scale(spread), batched ? MAX_BATCHED_RANGE : 1));
  cas_complete_penalties(chosen, data, spread);
  cas_settings_fill_in(chosen, &set->epochs,
                       batched ? cas_epochs_of_batches(common, data, BATCHED_EPOCHS) : EPOCHS);
}

static CasNeeds needs(const void *values, const CasDataset *data) {
  return cas_cascade_needs(data, ((const Settings *)values)->common.max_hidden);
}

static double progress(const void *values, const CasEvent *latest, const CasEvent *last_size) {
  return cas_growth_progress(((const Settings *)values)->common.max_hidden,
                             latest->network->n_inputs + latest->network->n_outputs, latest,
                             last_size);
}

#define CASPER                                                                                     \
  .settings = settings, .grows = TRUE, .has_regions = TRUE, .complete = complete, .needs = needs,  \
  .progress = progress, .train = train

const CasAlgorithm cas_casper = {
    .id = "casper",
    .name = N_("Casper"),
    .short_name = "Casper",
    .summary = N_("Adds a unit, then trains every weight: the new ones fast, the old ones slowly."),
    .citation = "Treadgold and Gedeon, 1997 and 1998",
    .presets = presets,
    CASPER,
};

const CasAlgorithm cas_layered_casper = {
    .id = "layered-casper",
    .name = N_("Layered Casper"),
    .short_name = "Layered Casper",
    .summary = N_("Casper whose new units fill a layer before they open the next."),
    .defaults = (const char *const[]){"layer-size=4", NULL},
    CASPER,
};
