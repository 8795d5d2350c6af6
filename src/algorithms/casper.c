/* Casper: add one unit at a time and freeze nothing. RPROP restarts with large steps into the new
 * unit and small ones elsewhere, under a weight decay that fades after each restart. */
#include "algorithms/shared.h"
#include "network/cascade.h"

#define FLAT_SPOT 0.0001f
#define FIRST_WEIGHT_RANGE 0.7
#define NEW_WEIGHT_RANGE 0.1
#define BASE_PERIOD 15
#define MIN_FALL 0.01f

/* The adaptive form tries k = 10^-a at up to three exponents a size. */
#define N_STAGES 3
#define FIRST_EXPONENT 2
#define MIN_EXPONENT 1
#define MAX_EXPONENT 4

static const char *const form_choices[] = {"adaptive", "1997", NULL};

static const CasSettingSpec settings[] = {
    CAS_SETTINGS_OF_GROWTH,
    {"form", N_("Form"), N_("The adaptive form chooses its own decay; the 1997 form is given one"),
     CAS_SETTING_CHOICE, "adaptive", .choices = form_choices},
    {"decay", N_("Decay (k)"), N_("The strength of the weight decay in the 1997 form"),
     CAS_SETTING_REAL, "0.005", .min = 0, .max = 1000},

    {"period", N_("Period (P)"), N_("The error has 15 + P × units epochs to fall by 1%"),
     CAS_SETTING_INTEGER, "5", .min = 0, .max = 1000},
    {"epochs", N_("Epochs a stage"), N_("The most epochs between two restarts"),
     CAS_SETTING_INTEGER, "2000", .min = 1, .max = CAS_MAX_EPOCHS},
    {"early-stopping", N_("Early stopping"),
     N_("Start from the best validation weights of the network with no hidden unit"),
     CAS_SETTING_SWITCH, .initial = "true"},
    CAS_SETTING_ACTIVATION("sigmoid"),
    CAS_SETTING_OUTPUTS("sigmoid-log"),
    CAS_SETTING_SCALING,
    {"l1", N_("Step L1"), N_("The first step of weights into the new unit"), CAS_SETTING_REAL,
     "0.2", .min = 1e-6, .max = 50},
    {"l2", N_("Step L2"), N_("The first step of weights from the new unit to the outputs"),
     CAS_SETTING_REAL, "0.005", .min = 1e-6, .max = 50},
    {"l3", N_("Step L3"), N_("The first step of all other weights"), CAS_SETTING_REAL, "0.001",
     .min = 1e-6, .max = 50},
    {0},
};

static const char *const gedeon[] = {"scaling=none", "outputs=sigmoid-log", "early-stopping=false",
                                     "max-hidden=8", "min-gain=0",          NULL};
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

static CasNetwork *with_new_unit(CasTrainer *trainer, const CasNetwork *cascade) {
  int fan_in = cas_cascade_fan_in(cascade);
  g_autofree float *weights = g_new(float, fan_in + cascade->n_outputs);
  cas_random_fill(&trainer->random, weights, fan_in + cascade->n_outputs, NEW_WEIGHT_RANGE);
  return cas_cascade_grow(cascade, cas_settings_int(trainer->settings, "activation"), weights,
                          weights + fan_in);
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

static void train_adaptive(CasTrainer *trainer, const CasNetwork *first) {
  g_auto(CasTrained) size = {0};
  int exponent = FIRST_EXPONENT;
  gboolean going = run_stage(trainer, first, decay_at(exponent), &size);
  while (going && cas_trainer_size_trained(trainer, &size)) {
    g_autoptr(CasNetwork) grown = with_new_unit(trainer, size.network);
    going = cas_trainer_unit_added(trainer, grown, 0) &&
            run_adaptive_stages(trainer, grown, &size, &exponent);
  }
}

/* It starts with one hidden unit, and with the step L1 for every weight. */
static gboolean train_first_1997(CasTrainer *trainer, const CasNetwork *bare, CasTrained *size) {
  const CasSettings *set = trainer->settings;
  g_autoptr(CasNetwork) first = cas_settings_int(set, "max-hidden") > 0
                                    ? with_new_unit(trainer, bare)
                                    : cas_network_copy(bare);
  cas_random_fill(&trainer->random, first->weights, first->n_weights, FIRST_WEIGHT_RANGE);
  g_autoptr(CasFit) fit = new_stage(trainer, first, cas_settings_real(set, "decay"));
  for (int w = 0; w < first->n_weights; w++)
    fit->steps[w] = cas_settings_real(set, "l1");
  return cas_trainer_fit(trainer, fit, FALSE, size);
}

static void train_1997(CasTrainer *trainer, const CasNetwork *bare) {
  g_auto(CasTrained) size = {0};
  gboolean going = train_first_1997(trainer, bare, &size);
  while (going && cas_trainer_size_trained(trainer, &size)) {
    g_autoptr(CasNetwork) grown = with_new_unit(trainer, size.network);
    going = cas_trainer_unit_added(trainer, grown, 0) &&
            run_stage(trainer, grown, cas_settings_real(trainer->settings, "decay"), &size);
  }
}

static void train(CasTrainer *trainer) {
  g_autoptr(CasNetwork) bare = cas_first_cascade(trainer, FIRST_WEIGHT_RANGE);
  if (cas_settings_is(trainer->settings, "form", "adaptive"))
    train_adaptive(trainer, bare);
  else
    train_1997(trainer, bare);
}

const CasAlgorithm cas_casper = {
    .id = "casper",
    .name = "Casper",
    .short_name = "Casper",
    .summary = N_("Adds a unit, then trains every weight: the new ones fast, the old ones slowly."),
    .citation = "Treadgold and Gedeon, 1997 and 1998",
    .settings = settings,
    .presets = presets,
    .grows = TRUE,
    .has_regions = TRUE,
    .train = train,
};
