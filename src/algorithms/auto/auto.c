/* Auto cross-validates cascades, rules and layered networks on the same folds, gives more work to
 * those that help, and keeps their blend as one network. */
#include "algorithms/algorithm.h"
#include "algorithms/auto/cascades.h"
#include "algorithms/auto/layers.h"
#include "algorithms/auto/rules.h"
#include "algorithms/auto/sizes.h"
#include "algorithms/objective.h"
#include "algorithms/resume-state.h"

#define MAX_HIDDEN 100000

/* The shares of a time budget that are kept for the small networks and the final scores. */
#define USUAL_RESERVE 0.12
#define SMALL_GOAL_RESERVE 0.45
#define FINISHING_RESERVE 0.12

/* Training losses this close are as good as each other. */
#define SAME_LOSS 1e-3

enum { GOAL_ACCURATE, GOAL_SMALLEST };

typedef struct {
  CasCommonSettings common;
  int effort; /* CasEffortLevel */
  int goal;
  gboolean tries_rules;
} Settings;

static const char *const effort_choices[] = {"quick", "normal", "thorough", NULL};
static const char *const goal_choices[] = {"accurate", "smallest", NULL};

static const CasSettingSpec settings[] = {
    {"effort", CAS_AT(effort), N_("Effort"), N_("How long it searches for a better network"),
     CAS_SETTING_CHOICE, "normal", .choices = effort_choices},
    {"goal", CAS_AT(goal), N_("Goal"),
     N_("The most accurate network, or the smallest within one standard error of the best"),
     CAS_SETTING_CHOICE, "accurate", .choices = goal_choices},
    {"seconds", CAS_AT(common.seconds), N_("Time budget"),
     N_("Fit the search into this many seconds; 0 for no limit"), CAS_SETTING_REAL, "0", .min = 0,
     .max = 1e7},
    CAS_SETTING_MAX_CONNECTIONS,
    {"max-hidden", CAS_AT(common.max_hidden), N_("Most hidden units"),
     N_("The network that is kept has no more than this"), CAS_SETTING_INTEGER,
     G_STRINGIFY(MAX_HIDDEN), .min = 0, .max = MAX_HIDDEN},
    {"steps", CAS_AT(tries_rules), N_("Rules"),
     N_("Also try units that watch a few inputs cross thresholds"), CAS_SETTING_SWITCH,
     .initial = "true"},
    CAS_SETTING_BATCH_SIZE,
    CAS_SETTING_SCALING,
    CAS_SETTINGS_OF_ENCODER,
    CAS_SETTINGS_END,
};

typedef struct {
  CasSearch search;
  CasCascades cascades;
  CasRuleLine rules;
} Lines;

/* Of those that fit every row, the one with the fewest units, and then the strongest penalty. */
static CasCvCandidate *simplest_solution(const Lines *lines) {
  const CasSearch *search = &lines->search;
  CasCvCandidate *chosen = cas_cascades_best(&lines->cascades, FALSE);
  int fewest = G_MAXINT;
  for (guint c = 0; c < search->candidates->len; c++) {
    CasCvCandidate *candidate = search->candidates->pdata[c];
    int units = candidate->n_units;
    if (cas_folds_are_solved(&search->cv.folds, candidate->sums) &&
        (units < fewest || (units == fewest && candidate->loss > chosen->loss))) {
      chosen = candidate;
      fewest = units;
    }
  }
  return chosen;
}

/* The two are scored on the same rows, so the doubt is that of their difference. */
static gboolean is_line_enough(const CasSearch *search, const CasCvCandidate *linear) {
  const CasFolds *folds = &search->cv.folds;
  g_autofree float *sums = cas_blend_sums(&search->blend, folds);
  return linear->loss <=
         cas_folds_loss(folds, sums) + cas_folds_standard_error(folds, linear->sums, sums);
}

static void settle_blend(Lines *lines) {
  CasSearch *search = &lines->search;
  CasCvCandidate *linear = cas_cascades_best(&lines->cascades, TRUE);
  if (!cas_folds_hold_out(&search->cv.folds))
    search->blend = cas_blend_of_one(simplest_solution(lines));
  else if (linear && is_line_enough(search, linear))
    search->blend = cas_blend_of_one(linear);
}

/* Hidden units that never fitted the training rows even as well as a line were not really put to
 * the test. */
static gboolean has_trained_larger(const CasSearch *search, const CasCvCandidate *linear) {
  for (guint c = 0; c < search->candidates->len; c++) {
    const CasCvCandidate *other = search->candidates->pdata[c];
    if (isfinite(other->loss) && other->n_units > 0 &&
        other->measures.parts[CAS_TRAIN].loss < linear->measures.parts[CAS_TRAIN].loss + SAME_LOSS)
      return TRUE;
  }
  return FALSE;
}

/* The members go on to learn from the rows that were kept from them. */
static void finish_members(Lines *lines) {
  CasSearch *search = &lines->search;
  search->cv.reserve -= FINISHING_RESERVE * search->cv.trainer->settings->seconds;
  for (int m = 0; m < search->blend.n_members && cas_cv_goes_on(&search->cv); m++) {
    CasCvCandidate *member = search->blend.members[m];
    int n_seats = cas_blend_seats(&search->blend, &search->cv.folds, m);
    /* The curves go on from the member, not from the last that was tried. */
    search->cv.trainer->latest = member->measures;
    if (member->recipe->kind == CAS_CASCADES)
      cas_cascades_finish(&lines->cascades, member, n_seats);
    else if (member->recipe->kind == CAS_LAYERS)
      cas_layers_finish(search, member, n_seats);
    else
      cas_rules_finish(&lines->rules, search, member);
  }
}

/* The networks have learnt from the validation rows, so those are scored by cross-validation. */
static void keep(const CasSearch *search, const float *sums) {
  const CasFolds *folds = &search->cv.folds;
  CasTrainer *trainer = search->cv.trainer;
  g_auto(CasTrained) kept = {cas_blend_merge(&search->blend, folds),
                             search->blend.members[0]->measures};
  cas_trainer_measure(trainer, cas_choose_objective(trainer, 0), &kept);
  kept.measures.parts[CAS_VALIDATION] =
      cas_folds_validate(folds, sums, trainer->data->parts[CAS_VALIDATION].n_rows);
  cas_folds_publish(folds, sums, trainer);
  cas_trained_set(&trainer->best, &kept);
}

/* Finishing replaces the candidates' networks, so these are taken beforehand. */
static GArray *list_cascades(const CasSearch *search, const float *sums, GPtrArray *networks) {
  GArray *list = g_array_new(FALSE, FALSE, sizeof(CasValidated));
  for (guint c = 0; c < search->candidates->len; c++) {
    const CasCvCandidate *candidate = search->candidates->pdata[c];
    if (candidate->recipe->kind != CAS_CASCADES || !isfinite(candidate->loss))
      continue;
    CasNetwork *network =
        candidate->networks[cas_best_fold(&search->cv.folds, candidate->sums, sums)];
    g_ptr_array_add(networks, cas_network_ref(network));
    g_array_append_vals(list, &(CasValidated){network, candidate->sums}, 1);
  }
  return list;
}

static void conclude(Lines *lines, const Settings *set, CasOutcome outcome) {
  CasSearch *search = &lines->search;
  const CasFolds *folds = &search->cv.folds;
  CasTrainer *trainer = search->cv.trainer;
  settle_blend(lines);
  g_autofree float *sums = cas_blend_sums(&search->blend, folds);
  g_autoptr(GPtrArray) networks = g_ptr_array_new_with_free_func((GDestroyNotify)cas_network_unref);
  g_autoptr(GArray) cascades = list_cascades(search, sums, networks);
  CasSearchResult result = {folds,
                            sums,
                            .candidates = (const CasValidated *)cascades->data,
                            .n_candidates = (int)cascades->len,
                            .wants_smallest = set->goal == GOAL_SMALLEST,
                            .is_thorough = set->effort == CAS_EFFORT_THOROUGH};
  for (int f = 0; f < folds->count; f++) {
    CasNetwork *teacher = cas_blend_merge_fold(&search->blend, f);
    g_ptr_array_add(networks, teacher);
    result.teachers[f] = teacher;
  }
  if (cas_folds_hold_out(folds))
    finish_members(lines);
  keep(search, sums);
  if (search->cv.is_hurried)
    outcome = CAS_OUTCOME_TIME_LIMIT;
  else if (cas_folds_hold_out(folds) && cas_network_hidden_units(trainer->best.network) == 0 &&
           has_trained_larger(search, search->blend.members[0]))
    outcome = CAS_OUTCOME_LINEAR;
  /* What a short budget leaves over goes to the small networks. */
  result.is_thorough |= search->cv.is_hurried;
  cas_find_frontier(trainer, &result);
  cas_trainer_end(trainer, outcome);
}

/* Each line first gets a little work, so that the others show whether it deserves more. */
static CasOutcome run_lines(Lines *lines, const Settings *set) {
  CasSearch *search = &lines->search;
  cas_cascades_begin(&lines->cascades, search);
  gboolean compares = search->blend.n_members > 0;
  if (compares && set->tries_rules && cas_cv_goes_on(&search->cv))
    cas_rules_begin(&lines->rules, search);
  if (compares && cas_cv_goes_on(&search->cv))
    cas_layers_try(search);
  if (cas_cv_goes_on(&search->cv))
    cas_rules_go_on(&lines->rules, search);
  return cas_cascades_go_on(&lines->cascades);
}

static void train(CasTrainer *trainer) {
  const Settings *set = (const Settings *)trainer->settings;
  gboolean wants_small = set->goal == GOAL_SMALLEST || set->common.max_connections > 0;
  if (!cas_resume_by_journal(trainer))
    return;
  Lines lines = {0};
  if (cas_search_init(&lines.search, trainer, cas_effort(set->effort),
                      FINISHING_RESERVE + (wants_small ? SMALL_GOAL_RESERVE : USUAL_RESERVE))) {
    CasOutcome outcome = run_lines(&lines, set);
    if (cas_cascades_best(&lines.cascades, FALSE))
      conclude(&lines, set, outcome);
  }
  cas_rules_clear(&lines.rules);
  cas_search_clear(&lines.search);
}

static void complete(CasSettings *chosen, const CasDataset *data) {
  cas_complete_batching(chosen, data);
  ((CasCommonSettings *)cas_settings_edit(chosen))->fades = TRUE;
}

/* Every candidate is kept to the end. The blocks double, so all of a line's earlier networks
 * together are no larger than its last. */
static CasNeeds needs(const void *values, const CasDataset *data) {
  const Settings *set = values;
  const CasEffort *effort = cas_effort(set->effort);
  int n_units = cas_cascades_most_units(&set->common, effort);
  CasNeeds wanted = cas_cascade_needs(data, n_units);
  CasFolds folds = cas_folds_plan(data);
  double n_candidates = CAS_N_LINES * (5 + 3 * log2(2 + n_units)) + 8;
  wanted.n_fits = 3 * CAS_N_LINES * folds.count;
  wanted.n_kept = 2 * wanted.n_fits * wanted.n_weights +
                  cas_folds_n_rows(&folds) * (data->n_inputs + n_candidates * data->n_outputs) +
                  (set->tries_rules ? cas_rules_memory(data, effort, folds.count) : 0);
  cas_layers_need(&wanted, data, effort, folds.count);
  return wanted;
}

/* There is no telling how much work each line will prove to deserve. */
static double progress(G_GNUC_UNUSED const void *values, G_GNUC_UNUSED const CasEvent *latest,
                       G_GNUC_UNUSED const CasEvent *last_size) {
  return 0;
}

const CasAlgorithm cas_auto = {
    .id = "auto",
    .name = N_("Auto"),
    .short_name = "Auto",
    .summary =
        N_("Grows several kinds of network, and blends those that do best on held-out rows."),
    .settings = settings,
    .grows = TRUE,
    .cross_validates = TRUE,
    .has_frontier = TRUE,
    .complete = complete,
    .needs = needs,
    .progress = progress,
    .train = train,
};
