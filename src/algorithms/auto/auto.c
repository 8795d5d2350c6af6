/* Auto: several lines of cascades grow side by side, in blocks that double, with every weight
 * trained under an L1 and an L2 penalty. Cross-validation moves each line's penalty, ends the
 * growth, and picks the networks that are kept. */
#include "algorithms/auto/selection.h"
#include "algorithms/auto/steps.h"
#include "algorithms/algorithm.h"
#include "algorithms/init.h"
#include "algorithms/objective.h"
#include "network/trim.h"

#define NEARLY_LINEAR 0.9
#define STRENGTH_RATIO 3
#define MIN_GAIN 0.01
#define PATIENCE 2

/* A line whose loss stays this many times the lowest is given up. */
#define HOPELESS 1.3

/* How large the blocks are, and how long each round trains. */
typedef struct {
  int first_block, wide_block;
  int linear_epochs, epochs, wide_epochs, finishing_epochs;
} Schedule;

enum { GOAL_ACCURATE, GOAL_SMALLEST };

typedef struct {
  CasCommonSettings common;
  int goal;
  gboolean tries_steps;
} Settings;

static const char *const goal_choices[] = {"accurate", "smallest", NULL};

static const CasSettingSpec settings[] = {
    {"goal", CAS_AT(goal), N_("Goal"),
     N_("The most accurate network, or the smallest within one standard error of the best"),
     CAS_SETTING_CHOICE, "accurate", .choices = goal_choices},
    {"seconds", CAS_AT(common.seconds), N_("Time budget"),
     N_("End the search after this many seconds and keep the best so far; 0 for no limit"),
     CAS_SETTING_REAL, "0", .min = 0, .max = 1e7},
    {"max-hidden", CAS_AT(common.max_hidden), N_("Most hidden units"),
     N_("No network in the search grows larger than this"), CAS_SETTING_INTEGER, "32", .min = 0,
     .max = 4096, .batched = "512"},
    {"steps", CAS_AT(tries_steps), N_("Input steps"),
     N_("Also try units that each watch one input cross a threshold"), CAS_SETTING_SWITCH,
     .initial = "true"},
    CAS_SETTING_BATCH_SIZE,
    CAS_SETTING_SCALING,
    CAS_SETTINGS_OF_ENCODER,
    CAS_SETTINGS_END,
};

/* The first is the line that the observer is shown. */
static const CasRecipe recipes[] = {{FALSE, 1, 0.3f}, {TRUE, 0.3f, 0.3f}, {FALSE, 0.1f, 1}};
#define N_LINES ((int)G_N_ELEMENTS(recipes))

typedef struct {
  CasTrainer *trainer;
  const Settings *settings;
  Schedule schedule;
  CasCrossValidation cv;
  GPtrArray *candidates;       /* all that were trained */
  CasCvCandidate *heads[N_LINES]; /* each line's best at the latest size; NULL once it is given up */
} Search;

static CasCvCandidate *best_of(const Search *search, guint first, const CasRecipe *recipe,
                        gboolean linear_only) {
  CasCvCandidate *best = NULL;
  for (guint j = first; j < search->candidates->len; j++) {
    CasCvCandidate *candidate = search->candidates->pdata[j];
    if (candidate->loss < (best ? best->loss : INFINITY) && (!recipe || candidate->recipe == recipe) &&
        (!linear_only || cas_network_hidden_units(candidate->networks[0]) == 0))
      best = candidate;
  }
  return best;
}

/* Trains the candidates from `first` on, and gives each line its new head. */
static gboolean train_round(Search *search, guint first, int epochs) {
  CasTrainer *trainer = search->trainer;
  if (!cas_cv_train(&search->cv, (CasCvCandidate *const *)search->candidates->pdata + first,
                        (int)(search->candidates->len - first), epochs, 1))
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
  g_autoptr(CasNetwork) plain = cas_first_cascade(trainer, 0.01 * cas_weight_scale(search->cv.spread));
  g_autoptr(CasNetwork) stepped =
      search->settings->tries_steps &&
              search->settings->common.max_hidden > 0
          ? cas_steps_cascade_new(trainer->data, cas_choose_output_activation(trainer))
          : NULL;
  for (int line = 0; line < N_LINES; line++) {
    const CasNetwork *cascade = recipes[line].has_steps ? stepped : plain;
    for (int power = -2; cascade && power <= 2; power++)
      g_ptr_array_add(search->candidates, cas_cv_candidate_new(&search->cv.folds, &recipes[line],
                                                   powf(STRENGTH_RATIO, (float)power), cascade));
  }
  return train_round(search, 0, search->schedule.linear_epochs);
}

static gboolean show_and_train(Search *search, guint first, int epochs) {
  const CasCvCandidate *shown = search->candidates->pdata[first + 1];
  g_autoptr(CasNetwork) grown = cas_network_mask_zeros(shown->networks[0]);
  return cas_trainer_unit_added(search->trainer, grown, 0) && train_round(search, first, epochs);
}

static gboolean grow_lines(Search *search, int n_units) {
  guint first = search->candidates->len;
  double lowest = best_of(search, 0, NULL, FALSE)->loss;
  for (int line = 0; line < N_LINES; line++) {
    const CasCvCandidate *head = search->heads[line];
    if (!head || (line > 0 && cas_cv_candidate_units(head) > search->schedule.first_block && head->loss > HOPELESS * lowest))
      continue;
    for (int power = -1; power <= 1; power++)
      g_ptr_array_add(search->candidates,
                      cas_cv_candidate_grow(&search->cv, head, head->strength * powf(STRENGTH_RATIO, (float)power), n_units));
  }
  return show_and_train(search, first, search->schedule.epochs);
}

/* Some patterns, such as a spiral, show nothing to a few units, and the penalty then climbs until
 * it silences any that follow. So the first line starts again, with a wide block and weak
 * penalties. */
static gboolean leap(Search *search, const CasCvCandidate *linear, int n_units) {
  guint first = search->candidates->len;
  for (int power = -2; power >= -6; power -= 2)
    g_ptr_array_add(search->candidates, cas_cv_candidate_grow(&search->cv, linear, powf(STRENGTH_RATIO, (float)power), n_units));
  return show_and_train(search, first, search->schedule.wide_epochs);
}

static double lowest_loss(const Search *search) {
  return best_of(search, 0, NULL, FALSE)->loss;
}

/* Returns why the growth ended, unless the run has. */
static CasOutcome grow_while_gaining(Search *search, int most) {
  for (int idle = 0; idle < PATIENCE;) {
    double before = lowest_loss(search);
    int units = cas_cv_candidate_units(search->heads[0]);
    if (units >= most || !grow_lines(search, MIN(MAX(units, search->schedule.first_block), most - units)))
      return CAS_OUTCOME_SIZE_LIMIT;
    idle = lowest_loss(search) < (1 - MIN_GAIN) * before ? 0 : idle + 1;
  }
  return CAS_OUTCOME_NO_GAIN;
}

static CasOutcome grow(Search *search) {
  int most = search->settings->common.max_hidden;
  CasOutcome outcome = grow_while_gaining(search, most);
  double before = lowest_loss(search);
  const CasCvCandidate *linear = best_of(search, 0, recipes, TRUE);
  if (outcome == CAS_OUTCOME_NO_GAIN && linear && before > NEARLY_LINEAR * linear->loss &&
      leap(search, linear, MIN(search->schedule.wide_block, most)) && lowest_loss(search) < (1 - MIN_GAIN) * before)
    return grow_while_gaining(search, most);
  return outcome;
}

static int count_connections(const CasCvCandidate *candidate) {
  g_autoptr(CasNetwork) trimmed = cas_network_trim(candidate->networks[0]);
  return cas_network_connections(trimmed);
}

static CasCvCandidate *smallest_good_candidate(const Search *search) {
  CasCvCandidate *chosen = best_of(search, 0, NULL, FALSE);
  double limit = chosen->loss + cas_folds_standard_error(&search->cv.folds, chosen->sums, NULL);
  CasCvCandidate *linear = best_of(search, 0, NULL, TRUE);
  gboolean linear_only = linear && linear->loss <= limit;
  int fewest = G_MAXINT;
  for (guint j = 0; j < search->candidates->len; j++) {
    CasCvCandidate *candidate = search->candidates->pdata[j];
    if (candidate->loss > limit || (linear_only && cas_network_hidden_units(candidate->networks[0]) > 0))
      continue;
    int connections = count_connections(candidate);
    chosen = connections < fewest ? candidate : chosen;
    fewest = MIN(fewest, connections);
  }
  return chosen;
}

/* The two are scored on the same rows, so the doubt is that of their difference. */
static CasSelection choose_selection(const Search *search) {
  const CasFolds *folds = &search->cv.folds;
  if (search->settings->goal == GOAL_SMALLEST)
    return cas_selection_of_one(folds, smallest_good_candidate(search));
  CasSelection selection = cas_selection_most_accurate(folds, search->candidates);
  CasCvCandidate *linear = best_of(search, 0, NULL, TRUE);
  if (!linear ||
      linear->loss > selection.loss + cas_folds_standard_error(folds, linear->sums, selection.sums))
    return selection;
  cas_selection_clear(&selection);
  return cas_selection_of_one(folds, linear);
}

/* The networks have learnt from the validation rows, so those are scored by cross-validation. */
static void keep(const Search *search, const CasSelection *selection) {
  CasTrainer *trainer = search->trainer;
  g_auto(CasTrained) kept = {cas_selection_merge(selection), selection->candidates[0]->measures};
  cas_trainer_measure(trainer, cas_choose_objective(trainer, 0), &kept);
  trainer->validation_errors = g_new0(double, trainer->data->n_outputs);
  kept.measures.parts[CAS_VALIDATION] =
      cas_folds_validate(&search->cv.folds, selection->sums,
                         trainer->data->parts[CAS_VALIDATION].n_rows, trainer->validation_errors);
  cas_trained_set(&trainer->best, &kept);
}

static void conclude(Search *search, CasOutcome outcome) {
  CasTrainer *trainer = search->trainer;
  g_auto(CasSelection) selection = choose_selection(search);
  /* The curves go on from the chosen networks, not from the last that were tried. */
  g_auto(CasTrained) chosen = {cas_network_mask_zeros(selection.candidates[0]->networks[0]),
                               selection.candidates[0]->measures};
  if (trainer->outcome == CAS_OUTCOME_RUNNING &&
      cas_trainer_show(trainer, CAS_EVENT_TRAINING, &chosen))
    cas_cv_finish(&search->cv, selection.candidates, selection.n_candidates, selection.n_networks, search->schedule.finishing_epochs);
  keep(search, &selection);
  gboolean tried_more = search->settings->common.max_hidden > 0;
  cas_trainer_end(trainer, tried_more && cas_network_hidden_units(trainer->best.network) == 0
                               ? CAS_OUTCOME_LINEAR
                               : outcome);
}

static Schedule schedule_for(const CasCommonSettings *common, const CasDataset *data) {
  if (common->batch_size == 0)
    return (Schedule){2, 16, 40, 100, 400, 40};
  int epochs = (int)cas_epochs_of_batches(common, data, K("AE", 10));
  return (Schedule){K("AB", 32), K("AB", 32), epochs / 2, epochs, 2 * epochs, epochs / 2};
}

static void train(CasTrainer *trainer) {
  g_autoptr(GPtrArray) candidates = g_ptr_array_new_with_free_func((GDestroyNotify)cas_cv_candidate_free);
  Search search = {trainer, (const Settings *)trainer->settings, schedule_for(trainer->settings, trainer->data),
                   {trainer, .spread = cas_input_spread(trainer->data)}, .candidates = candidates};
  if (!cas_folds_init(&search.cv.folds, trainer->data, &trainer->error))
    cas_trainer_end(trainer, CAS_OUTCOME_FAILED);
  CasOutcome outcome = !trainer->error && begin_lines(&search) ? grow(&search) : trainer->outcome;
  if (best_of(&search, 0, NULL, FALSE))
    conclude(&search, outcome);
  cas_folds_clear(&search.cv.folds);
}

static void complete(CasSettings *chosen, const CasDataset *data) {
  cas_complete_batching(chosen, data);
  ((CasCommonSettings *)cas_settings_edit(chosen))->fades = TRUE;
}

/* Every candidate is kept to the end. The blocks double, so all of a line's earlier networks
 * together are no larger than its last. */
static CasNeeds needs(const void *values, const CasDataset *data) {
  const Settings *set = values;
  int n_steps = set->tries_steps ? cas_steps_limit(data->n_inputs) : 0;
  CasNeeds wanted = cas_cascade_needs(data, set->common.max_hidden + n_steps);
  CasFolds folds = cas_folds_plan(data);
  double n_candidates = N_LINES * (5 + 3 * log2(2 + set->common.max_hidden));
  wanted.n_fits = 3.0 * N_LINES * folds.count;
  wanted.n_frozen = n_steps;
  wanted.n_kept = 2 * wanted.n_fits * wanted.n_weights +
                  cas_folds_n_rows(&folds) * (data->n_inputs + n_candidates * data->n_outputs);
  return wanted;
}

static double progress(const void *values, const CasEvent *latest, const CasEvent *last_size) {
  return cas_growth_progress(((const Settings *)values)->common.max_hidden,
                             latest->network->n_inputs + latest->network->n_outputs, latest,
                             last_size);
}

const CasAlgorithm cas_auto = {
    .id = "auto",
    .name = N_("Auto"),
    .short_name = "Auto",
    .summary = N_("Grows many cascades, and lets cross-validation choose their size and penalty."),
    .settings = settings,
    .grows = TRUE,
    .cross_validates = TRUE,
    .complete = complete,
    .needs = needs,
    .progress = progress,
    .train = train,
};
