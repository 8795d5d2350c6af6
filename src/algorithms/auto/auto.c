/* Auto: several lines of cascades grow side by side, in blocks that double, with every weight
 * trained under an L1 and an L2 penalty. Cross-validation moves each line's penalty, ends the
 * growth, and picks the networks that are kept. */
#include "algorithms/algorithm.h"
#include "algorithms/auto/search.h"
#include "algorithms/auto/selection.h"
#include "algorithms/auto/steps.h"
#include "algorithms/objective.h"
#include "network/trim.h"

/* Training losses this close are as good as each other. */
#define SAME_LOSS 1e-3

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

static int count_connections(const CasCvCandidate *candidate) {
  g_autoptr(CasNetwork) trimmed = cas_network_trim(candidate->networks[0]);
  return cas_network_connections(trimmed);
}

static CasCvCandidate *smallest_good_candidate(const CasSearch *search) {
  CasCvCandidate *chosen = cas_search_best(search, FALSE);
  double limit = chosen->loss + cas_folds_standard_error(&search->cv.folds, chosen->sums, NULL);
  CasCvCandidate *linear = cas_search_best(search, TRUE);
  gboolean linear_only = linear && linear->loss <= limit;
  int fewest = G_MAXINT;
  for (guint c = 0; c < search->candidates->len; c++) {
    CasCvCandidate *candidate = search->candidates->pdata[c];
    if (candidate->loss > limit ||
        (linear_only && cas_network_hidden_units(candidate->networks[0]) > 0))
      continue;
    int connections = count_connections(candidate);
    chosen = connections < fewest ? candidate : chosen;
    fewest = MIN(fewest, connections);
  }
  return chosen;
}

/* Of those that fit every row, the one with the fewest units, and then the strongest penalty. */
static CasCvCandidate *simplest_solution(const CasSearch *search) {
  CasCvCandidate *chosen = cas_search_best(search, FALSE);
  int fewest = G_MAXINT;
  for (guint c = 0; c < search->candidates->len; c++) {
    CasCvCandidate *candidate = search->candidates->pdata[c];
    int units = cas_network_hidden_units(candidate->networks[0]);
    if (cas_folds_are_solved(&search->cv.folds, candidate->sums) &&
        (units < fewest || (units == fewest && candidate->loss > chosen->loss))) {
      chosen = candidate;
      fewest = units;
    }
  }
  return chosen;
}

/* The two are scored on the same rows, so the doubt is that of their difference. */
static CasSelection select_networks(const CasSearch *search, int goal) {
  const CasFolds *folds = &search->cv.folds;
  if (!cas_folds_hold_out(folds))
    return cas_selection_of_one(folds, simplest_solution(search));
  if (goal == GOAL_SMALLEST)
    return cas_selection_of_one(folds, smallest_good_candidate(search));
  CasSelection selection = cas_selection_most_accurate(folds, search->candidates);
  CasCvCandidate *linear = cas_search_best(search, TRUE);
  if (!linear ||
      linear->loss > selection.loss + cas_folds_standard_error(folds, linear->sums, selection.sums))
    return selection;
  cas_selection_clear(&selection);
  return cas_selection_of_one(folds, linear);
}

/* The networks have learnt from the validation rows, so those are scored by cross-validation. */
static void keep(const CasCrossValidation *cv, const CasSelection *selection) {
  CasTrainer *trainer = cv->trainer;
  g_auto(CasTrained) kept = {cas_selection_merge(selection), selection->candidates[0]->measures};
  cas_trainer_measure(trainer, cas_choose_objective(trainer, 0), &kept);
  kept.measures.parts[CAS_VALIDATION] =
      cas_folds_validate(&cv->folds, selection->sums, trainer->data->parts[CAS_VALIDATION].n_rows);
  cas_folds_publish(&cv->folds, selection->sums, trainer);
  cas_trained_set(&trainer->best, &kept);
}

/* Hidden units that never fitted the training rows even as well as a line were not really put to
 * the test. */
static gboolean has_trained_larger(const CasSearch *search, const CasCvCandidate *linear) {
  for (guint c = 0; c < search->candidates->len; c++) {
    const CasCvCandidate *other = search->candidates->pdata[c];
    if (isfinite(other->loss) && cas_cv_candidate_units(other) > 0 &&
        other->measures.parts[CAS_TRAIN].loss < linear->measures.parts[CAS_TRAIN].loss + SAME_LOSS)
      return TRUE;
  }
  return FALSE;
}

static void conclude(const CasSearch *search, int goal, CasOutcome outcome) {
  CasTrainer *trainer = search->cv.trainer;
  g_auto(CasSelection) selection = select_networks(search, goal);
  const CasCvCandidate *first = selection.candidates[0];
  /* The curves go on from the chosen networks, not from the last that were tried. */
  g_auto(CasTrained) chosen = {cas_cv_network_to_show(first->networks[0]), first->measures};
  gboolean holds_out = cas_folds_hold_out(&search->cv.folds);
  if (trainer->outcome == CAS_OUTCOME_RUNNING &&
      cas_trainer_show(trainer, CAS_EVENT_TRAINING, &chosen) && holds_out)
    cas_cv_finish(&search->cv, selection.candidates, selection.n_candidates, selection.n_networks,
                  search->schedule.finishing_epochs);
  keep(&search->cv, &selection);
  gboolean is_linear = holds_out && cas_network_hidden_units(trainer->best.network) == 0;
  cas_trainer_end(trainer,
                  is_linear && has_trained_larger(search, first) ? CAS_OUTCOME_LINEAR : outcome);
}

static void train(CasTrainer *trainer) {
  const Settings *set = (const Settings *)trainer->settings;
  g_auto(CasSearch) search = {0};
  CasOutcome outcome = cas_search_run(&search, trainer, set->tries_steps);
  if (cas_search_best(&search, FALSE))
    conclude(&search, set->goal, outcome);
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
  double n_candidates = CAS_N_LINES * (5 + 3 * log2(2 + set->common.max_hidden));
  wanted.n_fits = 3 * CAS_N_LINES * folds.count;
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
