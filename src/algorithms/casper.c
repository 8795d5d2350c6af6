/* Casper: add one unit at a time and freeze nothing. RPROP restarts with large steps into the new
 * unit and small ones elsewhere, under a weight decay that fades after each restart. With
 * mini-batches, Adam takes RPROP's place and the three steps become learning rates. */
#include "algorithms/shared.h"
#include "network/cascade.h"

#define FLAT_SPOT 0.0001f
#define FIRST_WEIGHT_RANGE 0.7
#define NEW_WEIGHT_RANGE 0.1
#define BATCHED_OUTPUT_RANGE 0.01
#define BATCHED_SPREAD 6.0
#define BASE_PERIOD 15
#define MIN_FALL 0.01f

/* The adaptive form tries k = 10^-a at up to three exponents a size. */
#define N_STAGES 3
#define FIRST_EXPONENT 2
#define MIN_EXPONENT 1
#define MAX_EXPONENT 4

static const char *const form_choices[] = {"adaptive", "1997", NULL};

static const CasSettingSpec settings[] = {
    CAS_SETTINGS_OF_GROWTH("512", "2"),
    {"block", N_("Units at a time"),
     N_("New units that arrive together, unconnected to each other"), CAS_SETTING_INTEGER, "1",
     .min = 1, .max = 4096, .batched = "128"},
    {"layer-size", N_("Units a layer"),
     N_("New units join the deepest layer until it holds this many"), CAS_SETTING_INTEGER, "1",
     .min = 1, .max = 4096},
    {"form", N_("Form"), N_("The adaptive form chooses its own decay; the 1997 form is given one"),
     CAS_SETTING_CHOICE, "adaptive", .choices = form_choices},
    {"decay", N_("Decay (k)"),
     N_("The strength of the weight decay in the 1997 form and with mini-batches"),
     CAS_SETTING_REAL, "0.005", .min = 0, .max = 1000, .batched = "20"},

    {"period", N_("Period (P)"), N_("The error has 15 + P × units epochs to fall by 1%"),
     CAS_SETTING_INTEGER, "5", .min = 0, .max = 1000},
    {"epochs", N_("Epochs a stage"), N_("The most epochs between two restarts"),
     CAS_SETTING_INTEGER, "2000", .min = 1, .max = CAS_MAX_EPOCHS, .batched = "10"},
    CAS_SETTING_BATCH_SIZE,
    CAS_SETTING_FADE,
    {"early-stopping", N_("Early stopping"),
     N_("Start from the best validation weights of the network with no hidden unit"),
     CAS_SETTING_SWITCH, .initial = "true"},
    CAS_SETTING_ACTIVATION("sigmoid"),
    CAS_SETTING_OUTPUTS("sigmoid-log"),
    CAS_SETTING_SCALING,
    {"l1", N_("Step L1"), N_("The first step of weights into the new unit"), CAS_SETTING_REAL,
     "0.2", .min = 1e-6, .max = 50, .batched = "0.005"},
    {"l2", N_("Step L2"), N_("The first step of weights from the new unit to the outputs"),
     CAS_SETTING_REAL, "0.005", .min = 1e-6, .max = 50, .batched = "0.003"},
    {"l3", N_("Step L3"), N_("The first step of all other weights"), CAS_SETTING_REAL, "0.001",
     .min = 1e-6, .max = 50, .batched = "0.0005"},
    CAS_SETTINGS_OF_PRUNING,
    CAS_SETTINGS_OF_ENCODER,
    {0},
};

static const char *const gedeon[] = {"scaling=none",
                                     "outputs=sigmoid-log",
                                     "early-stopping=false",
                                     "max-hidden=8",
                                     "min-gain=0",
                                     "batch-size=0",
                                     NULL};
static const char *const gedeon_regression[] = {"max-hidden=30", NULL};

static const CasPreset presets[] = {
    {"gedeon", N_("Gedeon’s tables"), gedeon, gedeon_regression},
    {0},
};

static void set_steps_by_region(const CasSettings *set, CasFit *fit) {
  const float steps[CAS_N_REGIONS] = {cas_settings_real(set, "l1"), cas_settings_real(set, "l2"),
                                      cas_settings_real(set, "l3")};
  const CasNetwork *cascade = fit->network;
  float *step = fit->steps;
  for (int node = cascade->n_inputs; node < cascade->n_nodes; node++) {
    int n_sources = cas_network_group_of(cascade, node)->n_sources;
    for (int source = -1; source < n_sources; source++)
      *step++ = steps[cas_cascade_region(cascade, source, node)];
  }
}

/* A stage resets the steps and the decay's clock, and ends when the RMS error stops falling. */
static CasFit *new_stage(const CasTrainer *trainer, const CasNetwork *cascade, float decay) {
  const CasSettings *set = trainer->settings;
  CasPlan plan = {cas_choose_objective(trainer, FLAT_SPOT),
                  {CAS_OPTIMIZER_RPROP, .annealed_decay = decay},
                  .rule = {.max_epochs = cas_settings_int(set, "epochs"),
                           .period = BASE_PERIOD + cas_settings_int(set, "period") *
                                                       cas_network_hidden_units(cascade),
                           .min_change = MIN_FALL,
                           .stop_when_solved = cas_trainer_can_be_solved(trainer)}};
  plan.objective.hidden_flat_spot = FLAT_SPOT;
  CasFit *fit = cas_fit_new(cascade, 0, &plan);
  set_steps_by_region(set, fit);
  return fit;
}

static gboolean run_stage(CasTrainer *trainer, const CasNetwork *cascade, float decay,
                          CasTrained *result) {
  g_autoptr(CasFit) fit = new_stage(trainer, cascade, decay);
  gboolean keep_best = cas_network_hidden_units(cascade) == 0 &&
                       cas_settings_int(trainer->settings, "early-stopping");
  return cas_trainer_fit(trainer, fit, keep_best, result);
}

/* A small range would leave a block's many units alike, so there it follows the fan-in. */
static CasNetwork *with_new_units(CasTrainer *trainer, const CasNetwork *cascade) {
  const CasSettings *set = trainer->settings;
  int room = cas_settings_int(set, "max-hidden") - cas_network_hidden_units(cascade);
  int n_units = MIN(cas_settings_int(set, "block"), room);
  int in_layer = cas_cascade_fan_in(cascade) - cas_cascade_sibling_fan_in(cascade);
  int fan_in = in_layer < cas_settings_int(set, "layer-size") ? cas_cascade_sibling_fan_in(cascade)
                                                              : cas_cascade_fan_in(cascade);
  int n_incoming = n_units * fan_in;
  int n_outgoing = n_units * cascade->n_outputs;
  gboolean batched = cas_uses_batches(set);
  g_autofree float *weights = g_new(float, n_incoming + n_outgoing);
  cas_random_fill(&trainer->random, weights, n_incoming,
                  batched ? sqrt(BATCHED_SPREAD / fan_in) : NEW_WEIGHT_RANGE);
  cas_random_fill(&trainer->random, weights + n_incoming, n_outgoing,
                  batched ? BATCHED_OUTPUT_RANGE : NEW_WEIGHT_RANGE);
  return cas_cascade_grow_block(cascade, n_units, fan_in, cas_settings_int(set, "activation"),
                                weights, weights + n_incoming);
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
  const CasSettings *set = trainer->settings;
  g_autoptr(CasNetwork) first = cas_settings_int(set, "max-hidden") > 0
                                    ? with_new_units(trainer, bare)
                                    : cas_network_copy(bare);
  cas_random_fill(&trainer->random, first->weights, first->n_weights, FIRST_WEIGHT_RANGE);
  g_autoptr(CasFit) fit = new_stage(trainer, first, cas_settings_real(set, "decay"));
  for (int w = 0; w < first->n_weights; w++)
    fit->steps[w] = cas_settings_real(set, "l1");
  return cas_trainer_fit(trainer, fit, FALSE, size);
}

/* One stage of a fixed length a size. The network with no hidden unit learns at L2 throughout. */
static gboolean run_batched_stage(CasTrainer *trainer, const CasNetwork *cascade,
                                  CasTrained *result) {
  const CasSettings *set = trainer->settings;
  CasPlan plan = {cas_choose_objective(trainer, FLAT_SPOT),
                  {CAS_OPTIMIZER_ADAM, 1, .annealed_decay = cas_settings_real(set, "decay")},
                  .rule = {.max_epochs = cas_settings_int(set, "epochs"),
                           .stop_when_solved = cas_trainer_can_be_solved(trainer)}};
  g_autoptr(CasFit) fit = cas_fit_new(cascade, 0, &plan);
  gboolean early = cas_settings_int(set, "early-stopping");
  cas_choose_batching(trainer, fit, early);
  fit->batching.by_region = TRUE;
  float *rates = fit->batching.region_rates;
  rates[CAS_REGION_L1] = cas_settings_real(set, cascade->n_groups > 1 ? "l1" : "l2");
  rates[CAS_REGION_L2] = cas_settings_real(set, "l2");
  rates[CAS_REGION_L3] = cas_settings_real(set, "l3");
  float *rate = fit->rates = g_new(float, cascade->n_weights);
  for (int node = cascade->n_inputs; node < cascade->n_nodes; node++) {
    int n_sources = cas_network_group_of(cascade, node)->n_sources;
    for (int source = -1; source < n_sources; source++)
      *rate++ = rates[cas_cascade_region(cascade, source, node)];
  }
  return cas_trainer_fit(trainer, fit, early, result);
}

static gboolean is_adaptive(const CasTrainer *trainer) {
  return cas_settings_is(trainer->settings, "form", "adaptive");
}

static gboolean train_first(CasTrainer *trainer, CasTrained *size) {
  gboolean batched = cas_uses_batches(trainer->settings);
  g_autoptr(CasNetwork) bare =
      cas_first_cascade(trainer, batched ? BATCHED_OUTPUT_RANGE : FIRST_WEIGHT_RANGE);
  if (batched)
    return run_batched_stage(trainer, bare, size);
  return is_adaptive(trainer) ? run_stage(trainer, bare, decay_at(FIRST_EXPONENT), size)
                              : train_first_1997(trainer, bare, size);
}

static gboolean grow(CasTrainer *trainer, CasTrained *size, int *exponent) {
  g_autoptr(CasNetwork) grown = with_new_units(trainer, size->network);
  if (!cas_trainer_unit_added(trainer, grown, 0))
    return FALSE;
  if (cas_uses_batches(trainer->settings))
    return run_batched_stage(trainer, grown, size);
  return is_adaptive(trainer)
             ? run_adaptive_stages(trainer, grown, size, exponent)
             : run_stage(trainer, grown, cas_settings_real(trainer->settings, "decay"), size);
}

static void train(CasTrainer *trainer) {
  g_auto(CasTrained) size = {0};
  int exponent = FIRST_EXPONENT;
  gboolean going = trainer->bookmark
                       ? cas_trainer_resume(trainer, &size, &exponent)
                       : train_first(trainer, &size) && cas_trainer_size_trained(trainer, &size);
  while (going) {
    cas_trainer_bookmark(trainer, &size, exponent);
    going = grow(trainer, &size, &exponent) && cas_trainer_size_trained(trainer, &size);
  }
}

#define CASPER                                                                                     \
  .settings = settings, .grows = TRUE, .has_regions = TRUE, .complete = cas_complete_regime,       \
  .train = train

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
    .short_name = "Layered",
    .summary = N_("Casper whose new units fill a layer before they open the next."),
    .defaults = (const char *const[]){"layer-size=4", NULL},
    CASPER,
};
