#include "algorithms/auto/rules.h"

#include "algorithms/auto/rule-network.h"
#include "algorithms/objective.h"

#define MIN_ROWS 30
#define MAX_OUTPUTS 64
#define MAX_OUTPUT_WEIGHTS 400000
#define ROWS_A_LEAF 24
#define MIN_LEAVES 4
#define MIN_TREES 10

#define FIRST_ROUND 8.0f /* trees x rate */
#define TREES_A_CHECK 10
#define MIN_GAIN 0.001       /* from one check to a later one */
#define MIN_BLEND_GAIN 0.004 /* from doubling the trees */
#define PATIENCE 40
#define FIRST_TIME_SHARE 0.2 /* of a budget, before the layers have had their turn */

static const CasRecipe recipe = {.kind = CAS_RULES};

static int count_trees(const CasRuleLine *line) {
  return (int)line->boosters[0]->trees->len;
}

static float *gather_held_sums(const CasRuleLine *line, const CasFolds *folds) {
  gsize n_outputs = folds->held->n_outputs;
  float *sums = g_new(float, cas_folds_n_rows(folds) * n_outputs);
  for (int f = 0; f < folds->count; f++)
    for (gsize row = folds->first_row[f]; row < (gsize)folds->first_row[f + 1]; row++)
      memcpy(sums + row * n_outputs, line->boosters[f]->sums + folds->source_row[row] * n_outputs,
             n_outputs * sizeof(float));
  return sums;
}

/* The training and test figures are the first fold's. */
static CasMeasures measure(const CasRuleLine *line, const CasFolds *folds, const float *held) {
  const CasDataset *data = line->boosting.data;
  const CasRows *parts = data->parts;
  const float *sums = line->boosters[0]->sums;
  const float *test_sums = sums + (gsize)line->boosting.bins->n_learnable * data->n_outputs;
  return (CasMeasures){{cas_tally_sums(&parts[CAS_TRAIN], data->n_outputs, sums, folds->ids[0]),
                        cas_folds_validate(folds, held, parts[CAS_VALIDATION].n_rows),
                        cas_tally_sums(&parts[CAS_TEST], data->n_outputs, test_sums, -1)}};
}

static CasNetwork *network_of(const CasRuleLine *line, const CasTrainer *trainer,
                              const CasBooster *booster, int n_trees) {
  return cas_rule_network_new(&line->boosting, booster, n_trees, trainer->settings->max_hidden,
                              cas_choose_output_activation(trainer));
}

static gboolean check(CasRuleLine *line, const CasCrossValidation *cv) {
  g_autofree float *sums = gather_held_sums(line, &cv->folds);
  double loss = cas_folds_loss(&cv->folds, sums);
  int count = count_trees(line);
  CasMeasures measures = measure(line, &cv->folds, sums);
  if (loss < (1 - MIN_GAIN) * line->loss) {
    g_free(line->sums);
    line->sums = g_steal_pointer(&sums);
    line->loss = loss;
    line->measures = measures;
    line->n_trees = count;
  }
  line->is_gaining = count < line->most_trees && count < line->n_trees + PATIENCE + count / 6;
  /* A network takes a while to build, so a large one is shown less often. */
  if (count > 4 * TREES_A_CHECK && count % (10 * TREES_A_CHECK) != 0)
    return TRUE;
  g_auto(CasTrained) shown = {network_of(line, cv->trainer, line->boosters[0], count), measures};
  return cas_trainer_show(cv->trainer, CAS_EVENT_TRAINING, &shown);
}

/* Finding the rules once more, and scoring them, must still fit into the time budget. */
static gboolean has_time(const CasRuleLine *line, CasCrossValidation *cv) {
  double spent = (double)line->time_spent / G_USEC_PER_SEC;
  return cas_cv_has_time(cv, spent / cv->folds.count);
}

static gboolean must_yield(const CasRuleLine *line, const CasCrossValidation *cv) {
  double budget = cv->trainer->settings->seconds;
  return budget > 0 && (double)line->time_spent > FIRST_TIME_SHARE * budget * G_USEC_PER_SEC;
}

static gboolean boost(CasRuleLine *line, CasCrossValidation *cv, int n_trees) {
  while (line->is_gaining && count_trees(line) < n_trees) {
    gint64 start = g_get_monotonic_time();
    for (int f = 0; f < cv->folds.count; f++)
      cas_booster_add_tree(line->boosters[f], &line->boosting);
    line->time_spent += g_get_monotonic_time() - start;
    cv->trainer->epoch++;
    gboolean goes_on = cas_cv_poll(cv) && has_time(line, cv);
    if ((!goes_on || count_trees(line) % TREES_A_CHECK == 0) && !check(line, cv))
      goes_on = FALSE;
    line->is_gaining &= goes_on;
  }
  return cv->trainer->outcome == CAS_OUTCOME_RUNNING;
}

/* Returns the blend's gain. Each round's rules take the place of the last one's, which they hold.
 */
static double offer(CasRuleLine *line, CasSearch *search) {
  CasTrainer *trainer = search->cv.trainer;
  const CasFolds *folds = &search->cv.folds;
  if (!line->sums)
    return 0;
  CasCvCandidate *candidate = cas_search_add(search, cas_cv_candidate_new(&recipe, 0));
  for (int f = 0; f < folds->count; f++)
    candidate->networks[f] = network_of(line, trainer, line->boosters[f], line->n_trees);
  candidate->sums = g_steal_pointer(&line->sums);
  candidate->loss = line->loss;
  candidate->measures = line->measures;
  candidate->n_trees = line->n_trees;
  candidate->n_folds = folds->count;
  candidate->n_units = cas_network_hidden_units(candidate->networks[0]);
  cas_search_show(search, candidate);
  return cas_blend_succeed(&search->blend, folds, candidate);
}

void cas_rules_begin(CasRuleLine *line, CasSearch *search) {
  CasCrossValidation *cv = &search->cv;
  const CasDataset *data = cv->trainer->data;
  int n_rows = data->parts[CAS_TRAIN].n_rows + data->parts[CAS_VALIDATION].n_rows;
  int n_leaves = CLAMP(n_rows / ROWS_A_LEAF, MIN_LEAVES, CAS_MAX_LEAVES);
  int most_rules = MIN(MAX_OUTPUT_WEIGHTS / data->n_outputs, cv->trainer->settings->max_hidden / 2);
  *line = (CasRuleLine){.most_trees = MIN(cv->effort->most_trees, most_rules / (n_leaves - 1)),
                        .loss = INFINITY};
  line->most_trees -= line->most_trees % TREES_A_CHECK;
  if (n_rows < MIN_ROWS || data->n_outputs > MAX_OUTPUTS || line->most_trees < MIN_TREES ||
      !cas_cv_has_time(cv, 0))
    return;
  /* Few trees must take longer steps. */
  float rate = MAX(cv->effort->rule_rate, MIN(FIRST_ROUND / (float)line->most_trees, 0.4f));
  cas_boosting_init(&line->boosting, data, rate, n_leaves);
  for (int f = 0; f < cv->folds.count; f++)
    line->boosters[f] = cas_booster_new(&line->boosting, cv->folds.ids[f], f == 0,
                                        cas_random_next(&cv->trainer->random));
  line->is_gaining = TRUE;
  int n_trees = TREES_A_CHECK * (int)lroundf(FIRST_ROUND / rate / TREES_A_CHECK);
  while (line->is_gaining && count_trees(line) < n_trees && !must_yield(line, cv))
    boost(line, cv, count_trees(line) + TREES_A_CHECK);
  offer(line, search);
}

void cas_rules_go_on(CasRuleLine *line, CasSearch *search) {
  while (line->is_gaining) {
    gboolean goes_on = boost(line, &search->cv, 2 * count_trees(line));
    line->is_gaining &= offer(line, search) > MIN_BLEND_GAIN && goes_on;
  }
}

void cas_rules_finish(CasRuleLine *line, CasSearch *search, CasCvCandidate *candidate) {
  CasCrossValidation *cv = &search->cv;
  g_autoptr(CasBooster) booster =
      cas_booster_new(&line->boosting, 0, FALSE, cas_random_next(&cv->trainer->random));
  /* More rows bear more trees. */
  int n_trees = MIN(candidate->n_trees * 11 / 10, line->most_trees);
  for (int t = 0; t < n_trees; t++) {
    if (!cas_cv_poll(cv) || !cas_cv_has_time(cv, 0))
      return;
    cas_booster_add_tree(booster, &line->boosting);
  }
  int room = cv->trainer->settings->max_hidden;
  for (int m = 0; m < search->blend.n_members; m++)
    if (search->blend.members[m] != candidate)
      room -= search->blend.members[m]->n_units * cas_blend_seats(&search->blend, &cv->folds, m);
  cas_network_unref(candidate->networks[0]);
  candidate->networks[0] = cas_rule_network_new(&line->boosting, booster, n_trees, room,
                                                cas_choose_output_activation(cv->trainer));
}

double cas_rules_memory(const CasDataset *data, const CasEffort *effort, int n_folds) {
  double n_rows = 0;
  for (int part = 0; part < CAS_N_PARTS; part++)
    n_rows += data->parts[part].n_rows;
  double n_rules = MIN(effort->most_trees * CAS_MAX_LEAVES, MAX_OUTPUT_WEIGHTS / data->n_outputs);
  double a_row = data->n_inputs / 4.0 + 3 + (n_folds + 3.0) * (data->n_outputs + 1);
  double a_rule = 4.0 * (n_folds + 1) * (data->n_outputs + 2 * CAS_MAX_RULE_STEPS);
  return data->n_outputs > MAX_OUTPUTS ? 0 : n_rows * a_row + n_rules * a_rule;
}

void cas_rules_clear(CasRuleLine *line) {
  for (int f = 0; f < CAS_N_FOLDS; f++)
    g_clear_pointer(&line->boosters[f], cas_booster_free);
  cas_boosting_clear(&line->boosting);
  g_clear_pointer(&line->sums, g_free);
}
