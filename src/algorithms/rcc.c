/* Recurrent Cascade-Correlation: Cascor whose candidates each have a weight from their own last
 * value. */
#include "algorithms/cascor.h"
#include "algorithms/init.h"
#include "algorithms/mean-readout.h"
#include "network/answers.h"

/* The clock rises almost evenly by this much over a sequence of the usual length, and levels off
 * after so many such lengths. */
#define CLOCK_RISE 3.5
#define CLOCK_LENGTHS 2

/* Candidates that move far learn the means of a few sequences by heart. */
#define MEANS_CANDIDATE_RATE 0.03

/* The classes of fewer than this choose a worse size than the largest, on average. */
#define FEW_SEQUENCES 25

enum { READ_LAST_STEP, READ_MEANS };

typedef CasCascorSettings Settings;

static const char *const keep_choices[] = {"best", "largest", NULL};
static const char *const readout_choices[] = {"last", "mean", NULL};

/* What is `batched` is here the default where the outputs read means. */
static const CasSettingSpec settings[] = {
    CAS_SETTINGS_OF_GROWTH("65", "3"),
    {"keep", CAS_AT(keeps_largest), N_("Size to keep"),
     N_("The best on the validation sequences or, where those are too few to tell, the largest"),
     CAS_SETTING_CHOICE, "best", .choices = keep_choices, .batched = CAS_SETTING_AUTO},
    {"readout", CAS_AT(readout), N_("Outputs read"),
     N_("With one target a sequence: the units at its last step, or their means over all steps"),
     CAS_SETTING_CHOICE, "last", .choices = readout_choices, .batched = CAS_SETTING_AUTO},
    CAS_SETTING_CANDIDATES,
    {"block", CAS_AT(block), N_("Units at a time"), N_("How many of the best candidates join"),
     CAS_SETTING_INTEGER, "1", .min = 1, .max = 256, .batched = "8"},
    {"clock", CAS_AT(has_clock), N_("Clock"),
     N_("The first unit counts the steps, so that others can tell early from late"),
     CAS_SETTING_SWITCH, "false", .batched = "true"},
    CAS_SETTINGS_OF_CANDIDATE_KIND("tanh"),
    CAS_SETTING_OUTPUTS("softmax"),
    CAS_SETTING_SCALING,
    CAS_SETTING_OPTIMIZER("rprop", "rprop"),
    CAS_SETTING_WEIGHT_RANGE("0.5", .batched = "1"),
    CAS_SETTING_FREEZE("false", .batched = "true"),
    CAS_SETTINGS_OF_OUTPUT_STEPS("0.01", .batched = "1"),
    CAS_SETTING_OUTPUT_EPOCHS,
    CAS_SETTINGS_OF_OUTPUT_PATIENCE("25"),
    CAS_SETTINGS_OF_CANDIDATE_PHASE("5", "20"),
    {"final-epochs", CAS_AT(final_epochs), N_("Final epochs"),
     N_("At the end, the outputs learn from the validation rows too for this long"),
     CAS_SETTING_INTEGER, "0", .min = 0, .max = CAS_MAX_EPOCHS, .batched = "200"},
    CAS_SETTINGS_OF_ENCODER,
    CAS_SETTINGS_END,
};

static const char *const fahlman[] = {"scaling=none",          "readout=last",
                                      "outputs=sigmoid",       "activation=tanh",
                                      "optimizer=quickprop",   "freeze=true",
                                      "weight-range=0.5",      "max-hidden=25",
                                      "unit-patience=0",       "min-gain=0",
                                      "early-stopping=false",  "learning-rate=3",
                                      "decay=0.0001",          "epochs=200",
                                      "patience=30",           "change=0.002",
                                      "candidate-rate=1",      "candidate-change=0.01",
                                      "candidate-patience=20", "candidate-epochs=200",
                                      "score=covariance",      NULL};

static const CasPreset presets[] = {
    {"fahlman", N_("Fahlman’s grammars and Morse code"), .assignments = fahlman},
    {0},
};

static CasNetwork *add_clock(const CasNetwork *cascade, const CasRows *rows) {
  int n_sequences = 0;
  for (int row = 0; row < rows->n_rows; row++)
    n_sequences += rows->starts[row];
  double leak = (double)n_sequences / rows->n_rows / CLOCK_LENGTHS;
  float weights[] = {(float)(CLOCK_RISE * leak / (1 - exp(-1.0 / CLOCK_LENGTHS))),
                     (float)(1 - leak)};
  g_autofree float *outgoing = g_new0(float, cascade->n_outputs);
  CasGroup clock = {.n_units = 1, .activation = CAS_ACTIVATION_LINEAR, .memory = CAS_MEMORY_LOOP};
  return cas_cascade_grow_group(cascade, clock, weights, outgoing);
}

static gboolean reads_means(const Settings *set, const CasDataset *data) {
  return set->readout == READ_MEANS && data->sequences == CAS_SEQUENCES_WHOLE;
}

static CasNetwork *first_cascade(CasTrainer *trainer) {
  const Settings *set = cas_cascor_settings(trainer);
  g_autoptr(CasNetwork) cascade = cas_first_cascade(trainer, set->weight_range);
  if (reads_means(set, trainer->data))
    cascade->groups[0].memory = CAS_MEMORY_MEAN;
  return set->has_clock && set->has_loops && set->common.max_hidden > 0
             ? add_clock(cascade, &trainer->data->parts[CAS_TRAIN])
             : g_steal_pointer(&cascade);
}

/* Sequences are often few, and the validation ones have then done their work. */
static void learn_validation_rows(CasTrainer *trainer, const CasCascorSteps *steps) {
  if (cas_cascor_settings(trainer)->final_epochs == 0 || !trainer->best.network ||
      trainer->data->parts[CAS_VALIDATION].n_rows == 0 ||
      cas_outcome_is_cut_short(trainer->outcome))
    return;
  g_auto(CasTrained) chosen = {0};
  g_auto(CasTrained) result = {0};
  cas_trained_set(&chosen, &trainer->best);
  gboolean is_done = steps->train_outputs(trainer, chosen.network, TRUE, &result);
  cas_trained_set(&trainer->best, is_done ? &result : &chosen);
  trainer->held_out = chosen.measures.parts[CAS_VALIDATION];
  trainer->unlearnt = cas_network_ref(chosen.network);
}

static void train(CasTrainer *trainer) {
  const Settings *set = cas_cascor_settings(trainer);
  const CasCascorSteps *steps =
      reads_means(set, trainer->data) && set->freezes ? &cas_mean_readout_steps : &cas_cascor_steps;
  g_autoptr(CasNetwork) first = first_cascade(trainer);
  cas_cascor_grow(trainer, first, steps);
  learn_validation_rows(trainer, steps);
}

static void complete(CasSettings *chosen, const CasDataset *data) {
  Settings *set = cas_settings_edit(chosen);
  cas_settings_fill_in(chosen, &set->readout,
                       data->sequences == CAS_SEQUENCES_WHOLE ? READ_MEANS : READ_LAST_STEP);
  cas_settings_resolve(chosen, reads_means(set, data));
  if (reads_means(set, data) && set->common.optimizer == CAS_OPTIMIZER_RPROP)
    cas_settings_fill_in(chosen, &set->candidate_rate, MEANS_CANDIDATE_RATE);
  int n_judges = cas_count_scored_rows(data, CAS_VALIDATION);
  cas_settings_fill_in(chosen, &set->keeps_largest,
                       reads_means(set, data) && data->task == CAS_TASK_CLASSIFICATION &&
                           n_judges > 0 && n_judges < FEW_SEQUENCES);
  cas_cascor_complete(chosen, data);
  set->has_loops = data->sequences != CAS_SEQUENCES_NONE;
}

static gboolean take_rival(CasSettings *chosen, const CasDataset *data) {
  if (data->sequences != CAS_SEQUENCES_WHOLE || !cas_settings_is_auto(chosen, "readout"))
    return FALSE;
  const Settings *set = cas_settings_values(chosen);
  cas_settings_fill_in(chosen, &set->readout, READ_LAST_STEP);
  return TRUE;
}

static CasNeeds needs(const void *values, const CasDataset *data) {
  CasNeeds wanted = cas_cascor_needs(values, data);
  wanted.needs_general = data->sequences != CAS_SEQUENCES_NONE;
  return wanted;
}

const CasAlgorithm cas_rcc = {
    .id = "rcc",
    .name = N_("Recurrent Cascade-Correlation"),
    .short_name = "RCC",
    .summary = N_("Cascade-Correlation for sequences: each unit also reads its own last value."),
    .citation = "Fahlman, 1991",
    .settings = settings,
    .presets = presets,
    .takes = CAS_TAKES_SEQUENCES,
    .grows = TRUE,
    .has_candidates = TRUE,
    .complete = complete,
    .take_rival = take_rival,
    .needs = needs,
    .progress = cas_cascor_progress,
    .train = train,
};
