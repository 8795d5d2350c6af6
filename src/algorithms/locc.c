/* LoCC and SymLoCC: cascades of sheets over a picture; see sheets.h. Nothing is frozen. As in
 * Casper, RPROP restarts after each new sheet, with larger steps for its weights than for the old.
 */
#include "algorithms/algorithm.h"
#include "algorithms/growth.h"
#include "algorithms/objective.h"
#include "algorithms/resume-state.h"
#include "algorithms/sheets.h"

#define SMALLEST_PATCH 5
#define PAPER_PIXELS 1024.0
#define NGUYEN_WIDROW_FACTOR 0.7
#define OUTGOING_RANGE 0.07

/* The decay is set against a sum over the rows, so with many it must grow to be felt at all. */
#define USUAL_DECAY 0.3
#define USUAL_ROWS 1000.0
#define MAX_USUAL_DECAY 30

typedef struct {
  CasCommonSettings common;
  int patches;
  int epochs;
  float enough_loss;
  int final_epochs;
  float decay;
  float weight_scale;
  float steps[CAS_N_REGIONS];
} Settings;

static const char *const patch_choices[] = {"small", "medium", "large", NULL};

static const CasSettingSpec settings[] = {
    {"max-hidden", CAS_AT(common.max_hidden), N_("Most hidden units"),
     N_("The first sheet has 64 units, and each later one 16"), CAS_SETTING_INTEGER, "112",
     .min = CAS_FIRST_SHEET_UNITS, .max = 1024},
    {"patches", CAS_AT(patches), N_("Patches"),
     N_("What a unit of the first sheet reads: 5, 6 or 7 pixels in every 32, each way"),
     CAS_SETTING_CHOICE, "small", .choices = patch_choices},
    {"decay", CAS_AT(decay), N_("Decay"), N_("Weight decay"), CAS_SETTING_REAL, "0.3", .min = 0,
     .max = 1000, .batched = CAS_SETTING_AUTO},
    {"epochs", CAS_AT(epochs), N_("Epochs a sheet"),
     N_("The most epochs before the next sheet is added"), CAS_SETTING_INTEGER, "100", .min = 1,
     .max = CAS_MAX_EPOCHS},
    {"enough-loss", CAS_AT(enough_loss), N_("Low enough loss"),
     N_("Add the next sheet as soon as the training loss falls to this; 0 never does"),
     CAS_SETTING_REAL, "0", .min = 0, .max = 1e6},
    {"final-epochs", CAS_AT(final_epochs), N_("Final epochs"),
     N_("Last training, on training and validation rows together"), CAS_SETTING_INTEGER, "100",
     .min = 0, .max = CAS_MAX_EPOCHS},
    {"min-gain", CAS_AT(common.min_gain), N_("Least gain"),
     N_("The fraction by which a larger network must lower the validation loss to be kept"),
     CAS_SETTING_REAL, "0.01", .min = 0, .max = 0.5},
    CAS_SETTING_OUTPUTS("softmax"),
    CAS_SETTING_SCALING,
    {"weight-scale", CAS_AT(weight_scale), N_("Scale of first weights"),
     N_("A factor on Nguyen and Widrow’s first weights"), CAS_SETTING_REAL, "0.7", .min = 1e-9,
     .max = 100},
    {"l1", CAS_AT(steps[CAS_REGION_L1]), N_("Step L1"),
     N_("The first step of weights into the new sheet"), CAS_SETTING_REAL, "0.02", .min = 1e-9,
     .max = 50},
    {"l2", CAS_AT(steps[CAS_REGION_L2]), N_("Step L2"),
     N_("The first step of weights from the new sheet to the outputs"), CAS_SETTING_REAL, "0.02",
     .min = 1e-9, .max = 50},
    {"l3", CAS_AT(steps[CAS_REGION_L3]), N_("Step L3"), N_("The first step of all other weights"),
     CAS_SETTING_REAL, "0.002", .min = 1e-9, .max = 50},
    CAS_SETTINGS_END,
};

/* The paper's outputs are tanh, between -1 and 1. Logistic ones between 0 and 1 are the same
 * networks, with a quarter of its squared error of 0.03. */
static const char *const khoo[] = {
    "outputs=sigmoid", "enough-loss=0.0075", "decay=0", "weight-scale=1",
    "min-gain=0",      "final-epochs=0",     NULL};
static const char *const khoo_regression[] = {"enough-loss=0.03", NULL};

static const CasPreset presets[] = {
    {"khoo", N_("Khoo and Gedeon’s faces"), khoo, khoo_regression},
    {0},
};

static const Settings *settings_of(const CasTrainer *trainer) {
  return (const Settings *)trainer->settings;
}

static CasSheetLayout layout_of(const Settings *set, const CasDataset *data,
                                gboolean is_symmetric) {
  return (CasSheetLayout){data->image, SMALLEST_PATCH + set->patches, is_symmetric};
}

/* Nguyen and Widrow: each unit's weights point anywhere and have one length, which also bounds its
 * bias, so that the units' steep parts share out the inputs' space. */
static void draw_sheet(CasTrainer *trainer, CasNetwork *network, const CasGroup *sheet) {
  double length = settings_of(trainer)->weight_scale * NGUYEN_WIDROW_FACTOR *
                  pow(sheet->n_units, 1.0 / sheet->n_sources);
  for (int unit = 0; unit < sheet->n_units; unit++) {
    float *weights = cas_network_weights_into(network, sheet->first_node + unit);
    cas_random_fill(&trainer->random, weights, 1, length);
    cas_random_fill(&trainer->random, weights + 1, sheet->n_sources, 1);
    double squares = G_MINFLOAT;
    for (int place = 1; place <= sheet->n_sources; place++)
      squares += (double)weights[place] * weights[place];
    for (int place = 1; place <= sheet->n_sources; place++)
      weights[place] *= (float)(length / sqrt(squares));
  }
}

static CasNetwork *with_new_sheet(CasTrainer *trainer, const CasNetwork *smaller,
                                  CasSheetLayout layout) {
  CasNetwork *network = cas_sheets_grow(smaller, layout, trainer->data->n_outputs,
                                        cas_choose_output_activation(trainer));
  const CasGroup *sheet = &network->groups[network->n_groups - 2];
  draw_sheet(trainer, network, sheet);
  cas_network_apply_ties(network);
  for (int node = sheet[1].first_node; node < network->n_nodes; node++)
    cas_random_fill(&trainer->random,
                    network->weights + cas_network_weight_index(network, sheet->first_node, node),
                    sheet->n_units, settings_of(trainer)->weight_scale * OUTGOING_RANGE);
  return network;
}

/* Each weight starts with its region's step. A picture with more pixels than the paper's says much
 * the same with each, so their weights step less and decay more. */
static CasFit *new_fit(CasTrainer *trainer, const CasNetwork *network, CasStopRule rule,
                       const float *steps) {
  CasImageShape image = trainer->data->image;
  float density = (float)MAX(image.width * image.height / PAPER_PIXELS, 1);
  CasPlan plan = {cas_choose_objective(trainer, 0),
                  {CAS_OPTIMIZER_RPROP, 1, .decay = settings_of(trainer)->decay},
                  .rule = rule};
  CasFit *fit = cas_fit_new(network, 0, &plan);
  float *rate = fit->rates = g_new(float, network->n_weights);
  float *penalty = fit->penalties = g_new(float, network->n_weights);
  for (int node = network->n_inputs; node < network->n_nodes; node++) {
    const CasGroup *group = cas_network_group_of(network, node);
    for (int place = -1; place < group->n_sources; place++) {
      int source = place < 0 ? -1 : cas_network_source(network, group, node, place);
      *penalty = source >= 0 && source < network->n_inputs ? density : 1;
      *rate++ = steps[cas_cascade_region(network, source, node)] / *penalty++;
    }
  }
  return fit;
}

/* `size` has no network at first, and becomes the next larger one. */
static gboolean grow(CasTrainer *trainer, CasSheetLayout layout, CasTrained *size) {
  const Settings *set = settings_of(trainer);
  g_autoptr(CasNetwork) grown = with_new_sheet(trainer, size->network, layout);
  if (size->network && !cas_trainer_unit_added(trainer, grown, 0))
    return FALSE;
  gboolean is_last =
      cas_network_hidden_units(grown) + CAS_LATER_SHEET_UNITS > set->common.max_hidden;
  CasStopRule rule = {set->epochs, .enough_loss = is_last ? 0 : set->enough_loss};
  g_autoptr(CasFit) fit = new_fit(trainer, grown, rule, set->steps);
  return cas_trainer_fit(trainer, fit, FALSE, size) && cas_trainer_size_trained(trainer, size) &&
         (!is_last || cas_trainer_end(trainer, CAS_OUTCOME_SIZE_LIMIT));
}

/* Once they have chosen the size, the validation rows are worth more as examples: there may be only
 * a few pictures of each class. */
static void learn_validation_rows(CasTrainer *trainer) {
  const Settings *set = settings_of(trainer);
  float step = set->steps[CAS_REGION_L3];
  g_autoptr(CasFit) fit =
      new_fit(trainer, trainer->best.network, (CasStopRule){.max_epochs = set->final_epochs},
              (const float[]){step, step, step});
  fit->plan.learns_validation = TRUE;
  CasOutcome outcome = trainer->outcome;
  trainer->outcome = CAS_OUTCOME_RUNNING;
  if (cas_trainer_fit_together(trainer, &fit, 1) && fit->phase.end != CAS_END_DIVERGED) {
    trainer->held_out = trainer->best.measures.parts[CAS_VALIDATION];
    trainer->unlearnt = cas_network_ref(trainer->best.network);
    cas_trained_set(&trainer->best, &(CasTrained){fit->network, *cas_fit_last_measures(fit)});
    cas_trainer_plot(trainer, &trainer->best);
  }
  cas_trainer_end(trainer, outcome);
}

static void train(CasTrainer *trainer, gboolean is_symmetric) {
  const Settings *set = settings_of(trainer);
  CasSheetLayout layout = layout_of(set, trainer->data, is_symmetric);
  g_auto(CasTrained) size = {0};
  int note = 0;
  gboolean going = !trainer->resume_from || cas_resume_growth(trainer, &size, &note);
  while (going) {
    if (size.network)
      cas_trainer_mark_place(trainer, &size, note);
    going = grow(trainer, layout, &size);
  }
  if (!cas_outcome_is_cut_short(trainer->outcome) && set->final_epochs > 0 &&
      trainer->data->parts[CAS_VALIDATION].n_rows > 0)
    learn_validation_rows(trainer);
}

static void train_locc(CasTrainer *trainer) {
  train(trainer, FALSE);
}

static void train_symlocc(CasTrainer *trainer) {
  train(trainer, TRUE);
}

static void complete(CasSettings *chosen, const CasDataset *data) {
  const Settings *set = cas_settings_values(chosen);
  double decay = USUAL_DECAY * pow(data->parts[CAS_TRAIN].n_rows / USUAL_ROWS, 2);
  cas_settings_resolve(chosen, FALSE);
  cas_settings_fill_in(chosen, &set->decay, CLAMP(decay, USUAL_DECAY, MAX_USUAL_DECAY));
}

static int count_later_sheets(const Settings *set) {
  return (set->common.max_hidden - CAS_FIRST_SHEET_UNITS) / CAS_LATER_SHEET_UNITS;
}

static CasNeeds needs(const void *values, const CasDataset *data) {
  const Settings *set = values;
  return (CasNeeds){set->common.max_hidden,
                    cas_sheets_count_weights(layout_of(set, data, FALSE), count_later_sheets(set),
                                             data->n_outputs),
                    .n_fits = 1, .needs_general = TRUE};
}

static double progress(const void *values, const CasEvent *latest,
                       G_GNUC_UNUSED const CasEvent *last_size) {
  const Settings *set = values;
  return latest->epoch / ((1.0 + count_later_sheets(set)) * set->epochs + set->final_epochs);
}

#define LOCC                                                                                       \
  .citation = "Khoo and Gedeon, 2008", .settings = settings, .presets = presets,                   \
  .takes = CAS_TAKES_PIXELS, .grows = TRUE, .complete = complete, .needs = needs,                  \
  .progress = progress

const CasAlgorithm cas_locc = {
    .id = "locc",
    .name = N_("LoCC"),
    .short_name = "LoCC",
    .summary = N_("For small aligned pictures: adds sheets of units that each see one patch."),
    .train = train_locc,
    LOCC,
};

const CasAlgorithm cas_symlocc = {
    .id = "symlocc",
    .name = N_("SymLoCC"),
    .short_name = "SymLoCC",
    .summary = N_("LoCC whose right half mirrors its left: fewer weights, for faces and the like."),
    .train = train_symlocc,
    LOCC,
};
