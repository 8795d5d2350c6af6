/* Auto: several lines of cascades grow side by side, in blocks that double, with every weight
 * trained under an L1 and an L2 penalty. Cross-validation moves each line's penalty, ends the
 * growth, and picks the networks that are kept. Large data goes to Casper's mini-batches. */
#include "algorithms/auto/committee.h"
#include "algorithms/auto/steps.h"
#include "algorithms/shared.h"
#include "network/trim.h"

#define FIRST_BLOCK 2
#define WIDE_BLOCK 16
#define LINEAR_EPOCHS 40
#define EPOCHS 100
#define WIDE_EPOCHS 400
#define NEARLY_LINEAR 0.9
#define STRENGTH_RATIO 3
#define MIN_GAIN 0.01
#define PATIENCE 2

/* A line whose loss stays this many times the lowest is given up. */
#define HOPELESS 1.3

static const char *const goal_choices[] = {"accurate", "smallest", NULL};

static const CasSettingSpec settings[] = {
    {"goal", N_("Goal"),
     N_("The most accurate network, or the smallest within one standard error of the best"),
     CAS_SETTING_CHOICE, "accurate", .choices = goal_choices},
    {"seconds", N_("Time budget"),
     N_("End the search after this many seconds and keep the best so far; 0 for no limit"),
     CAS_SETTING_REAL, "0", .min = 0, .max = 1e7},
    {"max-hidden", N_("Most hidden units"), N_("No network in the search grows larger than this"),
     CAS_SETTING_INTEGER, "32", .min = 0, .max = 4096, .batched = "512"},
    {"steps", N_("Input steps"), N_("Also try units that each watch one input cross a threshold"),
     CAS_SETTING_SWITCH, .initial = "true"},
    CAS_SETTING_BATCH_SIZE,
    CAS_SETTING_SCALING,
    CAS_SETTINGS_OF_ENCODER,
    {0},
};

/* The first is the line that the observer is shown. */
static const CasRecipe recipes[] = {{FALSE, 1, 0.3f}, {TRUE, 0.3f, 0.3f}, {FALSE, 0.1f, 1}};
#define N_LINES ((int)G_N_ELEMENTS(recipes))

typedef struct {
  CasTrainer *trainer;
  CasFolds folds;
  GPtrArray *juries;       /* all that were trained */
  CasJury *heads[N_LINES]; /* each line's best at the latest size; NULL once it is given up */
} Search;

static CasJury *best_of(const Search *search, guint first, const CasRecipe *recipe,
                        gboolean linear_only) {
  CasJury *best = NULL;
  for (guint j = first; j < search->juries->len; j++) {
    CasJury *jury = search->juries->pdata[j];
    if (jury->loss < (best ? best->loss : INFINITY) && (!recipe || jury->recipe == recipe) &&
        (!linear_only || cas_network_hidden_units(jury->networks[0]) == 0))
      best = jury;
  }
  return best;
}

/* Trains the juries from `first` on, and gives each line its new head. */
static gboolean train_round(Search *search, guint first, int epochs) {
  CasTrainer *trainer = search->trainer;
  if (!cas_juries_train(trainer, &search->folds, (CasJury *const *)search->juries->pdata + first,
                        (int)(search->juries->len - first), epochs, 1))
    return FALSE;
  for (int line = 0; line < N_LINES; line++)
    search->heads[line] = best_of(search, first, &recipes[line], FALSE);
  if (!search->heads[0])
    return cas_trainer_end(trainer, CAS_OUTCOME_DIVERGED);
  g_auto(CasTrained) shown = {cas_network_mask_zeros(search->heads[0]->networks[0]),
                              search->heads[0]->measures};
  return cas_trainer_show(trainer, CAS_EVENT_SIZE_TRAINED, &shown);
}

static gboolean begin_lines(Search *search) {
  CasTrainer *trainer = search->trainer;
  g_autoptr(CasNetwork) plain = cas_first_cascade(trainer, 0.01);
  g_autoptr(CasNetwork) stepped =
      cas_settings_int(trainer->settings, "steps") &&
              cas_settings_int(trainer->settings, "max-hidden") > 0
          ? cas_steps_cascade_new(trainer->data, cas_choose_output_activation(trainer))
          : NULL;
  for (int line = 0; line < N_LINES; line++) {
    const CasNetwork *cascade = recipes[line].has_steps ? stepped : plain;
    for (int power = -2; cascade && power <= 2; power++)
      g_ptr_array_add(search->juries, cas_jury_new(&search->folds, &recipes[line],
                                                   powf(STRENGTH_RATIO, (float)power), cascade));
  }
  return train_round(search, 0, LINEAR_EPOCHS);
}

static gboolean show_and_train(Search *search, guint first, int epochs) {
  const CasJury *shown = search->juries->pdata[first + 1];
  g_autoptr(CasNetwork) grown = cas_network_mask_zeros(shown->networks[0]);
  return cas_trainer_unit_added(search->trainer, grown, 0) && train_round(search, first, epochs);
}

static gboolean grow_lines(Search *search, int n_units) {
  guint first = search->juries->len;
  double lowest = best_of(search, 0, NULL, FALSE)->loss;
  for (int line = 0; line < N_LINES; line++) {
    const CasJury *head = search->heads[line];
    if (!head || (line > 0 && cas_jury_units(head) > FIRST_BLOCK && head->loss > HOPELESS * lowest))
      continue;
    for (int power = -1; power <= 1; power++)
      g_ptr_array_add(search->juries,
                      cas_jury_grow(head, head->strength * powf(STRENGTH_RATIO, (float)power),
                                    n_units, &search->trainer->random));
  }
  return show_and_train(search, first, EPOCHS);
}

/* Some patterns, such as a spiral, show nothing to a few units, and the penalty then climbs until
 * it silences any that follow. So the first line starts again, with a wide block and weak
 * penalties. */
static gboolean leap(Search *search, const CasJury *linear, int n_units) {
  guint first = search->juries->len;
  for (int power = -2; power >= -6; power -= 2)
    g_ptr_array_add(search->juries, cas_jury_grow(linear, powf(STRENGTH_RATIO, (float)power),
                                                  n_units, &search->trainer->random));
  return show_and_train(search, first, WIDE_EPOCHS);
}

static double lowest_loss(const Search *search) {
  return best_of(search, 0, NULL, FALSE)->loss;
}

/* Returns why the growth ended, unless the run has. */
static CasOutcome grow_while_gaining(Search *search, int most) {
  for (int idle = 0; idle < PATIENCE;) {
    double before = lowest_loss(search);
    int units = cas_jury_units(search->heads[0]);
    if (units >= most || !grow_lines(search, MIN(MAX(units, FIRST_BLOCK), most - units)))
      return CAS_OUTCOME_SIZE_LIMIT;
    idle = lowest_loss(search) < (1 - MIN_GAIN) * before ? 0 : idle + 1;
  }
  return CAS_OUTCOME_NO_GAIN;
}

static CasOutcome grow(Search *search) {
  int most = cas_settings_int(search->trainer->settings, "max-hidden");
  CasOutcome outcome = grow_while_gaining(search, most);
  double before = lowest_loss(search);
  const CasJury *linear = best_of(search, 0, recipes, TRUE);
  if (outcome == CAS_OUTCOME_NO_GAIN && linear && before > NEARLY_LINEAR * linear->loss &&
      leap(search, linear, MIN(WIDE_BLOCK, most)) && lowest_loss(search) < (1 - MIN_GAIN) * before)
    return grow_while_gaining(search, most);
  return outcome;
}

static int count_connections(const CasJury *jury) {
  g_autoptr(CasNetwork) trimmed = cas_network_trim(jury->networks[0]);
  return cas_network_connections(trimmed);
}

static CasJury *smallest_good_jury(const Search *search) {
  CasJury *chosen = best_of(search, 0, NULL, FALSE);
  double limit = chosen->loss + cas_folds_standard_error(&search->folds, chosen->sums, NULL);
  CasJury *linear = best_of(search, 0, NULL, TRUE);
  gboolean linear_only = linear && linear->loss <= limit;
  int fewest = G_MAXINT;
  for (guint j = 0; j < search->juries->len; j++) {
    CasJury *jury = search->juries->pdata[j];
    if (jury->loss > limit || (linear_only && cas_network_hidden_units(jury->networks[0]) > 0))
      continue;
    int connections = count_connections(jury);
    chosen = connections < fewest ? jury : chosen;
    fewest = MIN(fewest, connections);
  }
  return chosen;
}

/* The two are scored on the same rows, so the doubt is that of their difference. */
static CasCommittee choose_committee(const Search *search) {
  const CasFolds *folds = &search->folds;
  if (cas_settings_is(search->trainer->settings, "goal", "smallest"))
    return cas_committee_of_one(folds, smallest_good_jury(search));
  CasCommittee committee = cas_committee_most_accurate(folds, search->juries);
  CasJury *linear = best_of(search, 0, NULL, TRUE);
  if (!linear ||
      linear->loss > committee.loss + cas_folds_standard_error(folds, linear->sums, committee.sums))
    return committee;
  cas_committee_clear(&committee);
  return cas_committee_of_one(folds, linear);
}

/* The networks have learnt from the validation rows, so those are scored by cross-validation. */
static void keep(const Search *search, const CasCommittee *committee) {
  CasTrainer *trainer = search->trainer;
  g_auto(CasTrained) kept = {cas_committee_merge(committee), committee->juries[0]->measures};
  cas_trainer_measure(trainer, cas_choose_objective(trainer, 0), &kept);
  trainer->validation_errors = g_new0(double, trainer->data->n_outputs);
  kept.measures.parts[CAS_VALIDATION] =
      cas_folds_validate(&search->folds, committee->sums,
                         trainer->data->parts[CAS_VALIDATION].n_rows, trainer->validation_errors);
  cas_trained_set(&trainer->best, &kept);
}

static void conclude(Search *search, CasOutcome outcome) {
  CasTrainer *trainer = search->trainer;
  g_auto(CasCommittee) committee = choose_committee(search);
  /* The curves go on from the chosen networks, not from the last that were tried. */
  g_auto(CasTrained) chosen = {cas_network_mask_zeros(committee.juries[0]->networks[0]),
                               committee.juries[0]->measures};
  if (trainer->outcome == CAS_OUTCOME_RUNNING &&
      cas_trainer_show(trainer, CAS_EVENT_TRAINING, &chosen))
    cas_juries_finish(trainer, committee.juries, committee.n_juries, committee.n_networks);
  keep(search, &committee);
  gboolean tried_more = cas_settings_int(trainer->settings, "max-hidden") > 0;
  cas_trainer_end(trainer, tried_more && cas_network_hidden_units(trainer->best.network) == 0
                               ? CAS_OUTCOME_LINEAR
                               : outcome);
}

static void train_in_batches(CasTrainer *trainer) {
  const CasSettings *own = trainer->settings;
  const CasAlgorithm *casper = cas_algorithm_find("casper", NULL, NULL);
  g_autoptr(CasSettings) set = cas_algorithm_settings(casper, NULL, trainer->data->task, NULL);
  cas_settings_set(set, "batch-size", cas_settings_text(own, "batch-size"), NULL);
  cas_settings_set(set, "max-hidden", cas_settings_text(own, "max-hidden"), NULL);
  /* A mean of n losses has a standard error of about 1 / sqrt(n) of itself. */
  if (cas_settings_is(own, "goal", "smallest")) {
    char gain[G_ASCII_DTOSTR_BUF_SIZE];
    int n_rows = MAX(trainer->data->parts[CAS_VALIDATION].n_rows, 16);
    cas_settings_set(set, "min-gain", g_ascii_dtostr(gain, sizeof gain, 2 / sqrt(n_rows)), NULL);
    cas_settings_set(set, "block", "32", NULL);
  }
  casper->complete(set, trainer->data);
  trainer->settings = set;
  casper->train(trainer);
  trainer->settings = own;
  if (trainer->outcome == CAS_OUTCOME_NO_GAIN &&
      cas_network_hidden_units(trainer->best.network) == 0)
    trainer->outcome = CAS_OUTCOME_LINEAR;
}

static void train(CasTrainer *trainer) {
  if (cas_uses_batches(trainer->settings)) {
    train_in_batches(trainer);
    return;
  }
  g_autoptr(GPtrArray) juries = g_ptr_array_new_with_free_func((GDestroyNotify)cas_jury_free);
  Search search = {trainer, .juries = juries};
  if (!cas_folds_init(&search.folds, trainer->data, &trainer->error))
    cas_trainer_end(trainer, CAS_OUTCOME_FAILED);
  CasOutcome outcome = !trainer->error && begin_lines(&search) ? grow(&search) : trainer->outcome;
  if (best_of(&search, 0, NULL, FALSE))
    conclude(&search, outcome);
  cas_folds_clear(&search.folds);
}

const CasAlgorithm cas_auto = {
    .id = "auto",
    .name = N_("Auto"),
    .short_name = "Auto",
    .summary = N_("Grows many cascades, and lets cross-validation choose their size and penalty."),
    .settings = settings,
    .grows = TRUE,
    .cross_validates = TRUE,
    .complete = cas_complete_regime,
    .train = train,
};
