#include "algorithms/auto/cascades.h"

#include "algorithms/init.h"
#include "algorithms/objective.h"

#define LINEAR_RANGE 0.01
#define OUTGOING_RANGE 0.3
#define INCOMING_SPREAD 2
#define FIRST_STEP 0.02
#define FINISHING_RATE 0.3

/* The penalty on a bias, and on a weight into or out of a hidden unit, against a direct one. */
#define BIAS_PENALTY 0.05f
#define HIDDEN_PENALTY 0.3f

#define STRENGTH_RATIO 3
#define N_TRIED 3 /* strengths, for each line and size */
#define EARLY_UNITS 8
#define BATCHED_UNITS 16 /* times as many */
#define MIN_GAIN 0.01
#define HOPELESS 1.3
#define NEARLY_LINEAR 0.9

/* A costly round needs cascades to be this much of the blend, and their last round to have helped.
 */
#define MIN_WEIGHT 0.25
#define MIN_BLEND_GAIN 0.005

/* The observer is shown the first line that is still growing. */
static const CasRecipe recipes[CAS_N_LINES] = {{CAS_CASCADES, 1, 0.3f}, {CAS_CASCADES, 0.1f, 1}};

static CasSchedule schedule_for(const CasCrossValidation *cv) {
  const CasTrainer *trainer = cv->trainer;
  const CasDataset *data = trainer->data;
  double ridge = STRENGTH_RATIO * cas_usual_ridge(data, cv->spread);
  if (trainer->settings->batch_size == 0 && !cas_folds_hold_out(&cv->folds))
    return (CasSchedule){.first_block = 2,
                         .wide_block = 16,
                         .linear_epochs = 100,
                         .epochs = 300,
                         .wide_epochs = 400,
                         .n_strengths = 5,
                         .weakest = 1.0 / 81,
                         .strongest = 1,
                         .patience = 4};
  if (trainer->settings->batch_size == 0)
    return (CasSchedule){.first_block = 2,
                         .wide_block = 16,
                         .linear_epochs = 40,
                         .epochs = 100,
                         .wide_epochs = 400,
                         .finishing_epochs = 40,
                         .n_strengths = 5,
                         .weakest = 1.0 / 9,
                         .strongest = MAX(9, ridge),
                         .patience = 2};
  int epochs = (int)cas_epochs_of_batches(trainer->settings, data, 10);
  double strength = 6 * cas_usual_lasso(data);
  return (CasSchedule){.first_block = 64,
                       .wide_block = 64,
                       .linear_epochs = epochs / 2,
                       .epochs = epochs,
                       .wide_epochs = 2 * epochs,
                       .finishing_epochs = epochs / 2,
                       .n_strengths = 3,
                       .weakest = strength,
                       .strongest = MAX(25 * strength, ridge),
                       .first_strength = strength,
                       .patience = 1};
}

static gboolean is_batched(const CasCascades *cascades) {
  return cascades->search->cv.trainer->settings->batch_size > 0;
}

int cas_cascades_most_units(const CasCommonSettings *settings, const CasEffort *effort) {
  return MIN(settings->max_hidden,
             effort->most_units * (settings->batch_size > 0 ? BATCHED_UNITS : 1));
}

static float *weigh_penalties(const CasNetwork *cascade) {
  float *penalties = g_new(float, cascade->n_weights);
  float *next = penalties;
  for (int node = cascade->n_inputs; node < cascade->n_nodes; node++) {
    gboolean is_output = node >= cascade->n_nodes - cascade->n_outputs;
    int n_sources = cas_network_group_of(cascade, node)->n_sources;
    *next++ = BIAS_PENALTY;
    for (int source = 0; source < n_sources; source++)
      *next++ = is_output && source < cascade->n_inputs ? 1 : HIDDEN_PENALTY;
  }
  return penalties;
}

/* RPROP and Adam minimise the same penalised loss, so the size of the data chooses only the way. */
static CasFit *new_fit(const CasCascades *cascades, const CasCvCandidate *candidate, int fold,
                       int epochs, double speed) {
  const CasCrossValidation *cv = &cascades->search->cv;
  const CasRecipe *recipe = candidate->recipe;
  gboolean batched = is_batched(cascades);
  double step =
      batched ? cas_adam_rate(cv->spread) * speed : FIRST_STEP * cas_step_scale(cv->spread);
  CasPlan plan = {cas_choose_objective(cv->trainer, 0),
                  {batched ? CAS_OPTIMIZER_ADAM : CAS_OPTIMIZER_SPARSE, (float)step,
                   candidate->strength * recipe->decay,
                   .sparsity = candidate->strength * recipe->sparsity},
                  .rule = {.max_epochs = epochs},
                  .learns_validation = TRUE};
  CasFit *fit = cas_fit_new(candidate->networks[fold], 0, &plan);
  fit->penalties = weigh_penalties(fit->network);
  cas_choose_batching(cv->trainer, fit);
  return fit;
}

static CasCvCandidate *best_of(const CasSearch *search, guint first, const CasRecipe *recipe,
                               gboolean linear_only) {
  CasCvCandidate *best = NULL;
  for (guint c = first; c < search->candidates->len; c++) {
    CasCvCandidate *candidate = search->candidates->pdata[c];
    if (candidate->loss < (best ? best->loss : INFINITY) &&
        (recipe ? candidate->recipe == recipe : candidate->recipe->kind == CAS_CASCADES) &&
        (!linear_only || candidate->n_units == 0))
      best = candidate;
  }
  return best;
}

CasCvCandidate *cas_cascades_best(const CasCascades *cascades, gboolean linear_only) {
  return best_of(cascades->search, 0, NULL, linear_only);
}

static double lowest_loss(const CasCascades *cascades) {
  const CasCvCandidate *best = cas_cascades_best(cascades, FALSE);
  return best ? best->loss : INFINITY;
}

static const CasCvCandidate *first_head(const CasCascades *cascades) {
  for (int line = 0; line < CAS_N_LINES; line++)
    if (cascades->heads[line])
      return cascades->heads[line];
  return NULL;
}

/* Trains the candidates from `first` on, gives each line its new head, and offers those. */
static gboolean train_round(CasCascades *cascades, guint first, int epochs) {
  CasSearch *search = cascades->search;
  CasCrossValidation *cv = &search->cv;
  CasCvCandidate *const *candidates = (CasCvCandidate *const *)search->candidates->pdata + first;
  gsize count = search->candidates->len - first;
  int n_folds = cv->folds.count;
  g_autoptr(GPtrArray) fits = g_ptr_array_new_with_free_func((GDestroyNotify)cas_fit_free);
  for (gsize c = 0; c < count; c++)
    for (int f = 0; f < n_folds; f++)
      g_ptr_array_add(fits, cas_cv_hold_out(cv, new_fit(cascades, candidates[c], f, epochs, 1), f));
  double before = lowest_loss(cascades);
  gboolean goes_on = cas_cv_run(cv, fits, n_folds, n_folds);
  for (gsize c = 0; c < count; c++)
    cas_cv_score(cv, candidates[c], (CasFit *const *)fits->pdata + c * n_folds, 0, n_folds);
  cascades->idle_rounds =
      lowest_loss(cascades) < (1 - MIN_GAIN) * before ? 0 : cascades->idle_rounds + 1;
  cascades->blend_gain = 0;
  for (int line = 0; line < CAS_N_LINES; line++) {
    CasCvCandidate *head = cascades->heads[line] = best_of(search, first, &recipes[line], FALSE);
    if (head && cas_folds_hold_out(&cv->folds))
      cascades->blend_gain += cas_blend_offer(&search->blend, &cv->folds, head);
  }
  if (goes_on && !first_head(cascades) && !cas_cascades_best(cascades, FALSE))
    return cas_trainer_end(cv->trainer, CAS_OUTCOME_DIVERGED);
  return goes_on && first_head(cascades) && cas_search_show(search, first_head(cascades));
}

static gboolean begin_lines(CasCascades *cascades) {
  CasSearch *search = cascades->search;
  const CasSchedule *schedule = &cascades->schedule;
  g_autoptr(CasNetwork) linear =
      cas_first_cascade(search->cv.trainer, LINEAR_RANGE * cas_weight_scale(search->cv.spread));
  for (int line = 0; line < CAS_N_LINES; line++)
    for (int i = 0; i < schedule->n_strengths; i++) {
      double strength = schedule->weakest * pow(schedule->strongest / schedule->weakest,
                                                i / (schedule->n_strengths - 1.0));
      CasCvCandidate *candidate =
          cas_search_add(search, cas_cv_candidate_new(&recipes[line], (float)strength));
      for (int f = 0; f < search->cv.folds.count; f++)
        candidate->networks[f] = cas_network_ref(linear);
    }
  return train_round(cascades, 0, schedule->linear_epochs);
}

/* Candidates that go on from `parent` with a new block, under penalties `ratio` apart. */
static void add_children(CasCascades *cascades, const CasCvCandidate *parent, double strength,
                         double ratio, int n_units) {
  CasSearch *search = cascades->search;
  int fan_in = cas_cascade_fan_in(parent->networks[0]);
  double outgoing = OUTGOING_RANGE / (is_batched(cascades) ? sqrt(n_units) : 1);
  for (int power = -(N_TRIED / 2); power <= N_TRIED / 2; power++) {
    CasCvCandidate *child = cas_search_add(
        search, cas_cv_candidate_new(parent->recipe, (float)(strength * pow(ratio, power))));
    for (int f = 0; f < search->cv.folds.count; f++)
      child->networks[f] =
          cas_add_block(search->cv.trainer, parent->networks[f], n_units, fan_in,
                        CAS_ACTIVATION_GAUSSIAN, INCOMING_SPREAD / sqrt(fan_in), outgoing);
  }
}

static gboolean show_and_train(CasCascades *cascades, guint first, int epochs) {
  const CasCvCandidate *shown = cascades->search->candidates->pdata[first + 1];
  g_autoptr(CasNetwork) grown = cas_cv_network_to_show(shown->networks[0]);
  return cas_trainer_unit_added(cascades->search->cv.trainer, grown, 0) &&
         train_round(cascades, first, epochs);
}

static int next_block(const CasCascades *cascades) {
  const CasCrossValidation *cv = &cascades->search->cv;
  int units = first_head(cascades)->n_units;
  return MIN(MAX(units, cascades->schedule.first_block),
             cas_cascades_most_units(cv->trainer->settings, cv->effort) - units);
}

/* Of one line. */
static double count_work(const CasCascades *cascades, const CasCvCandidate *parent, int n_units,
                         int epochs) {
  const CasCrossValidation *cv = &cascades->search->cv;
  const CasRows *parts = cv->trainer->data->parts;
  const CasNetwork *cascade = parent->networks[0];
  double n_weights = cascade->n_weights + (double)n_units * (cascade->n_nodes + 1);
  return n_weights * (parts[CAS_TRAIN].n_rows + parts[CAS_VALIDATION].n_rows) * epochs * N_TRIED *
         cv->folds.count;
}

static double count_next_work(const CasCascades *cascades) {
  return count_work(cascades, first_head(cascades), next_block(cascades),
                    cascades->schedule.epochs);
}

static gboolean is_cheap(const CasCascades *cascades) {
  return count_next_work(cascades) <= cascades->search->cv.effort->cheap_work;
}

/* Where rounds are cheap, the first line always goes on, and another unless it falls far behind.
 * Otherwise only the best does. */
static gboolean is_hopeless(const CasCascades *cascades, const CasCvCandidate *head) {
  if (is_cheap(cascades))
    return head != first_head(cascades) && head->n_units > cascades->schedule.first_block &&
           head->loss > HOPELESS * lowest_loss(cascades);
  gboolean is_beaten = FALSE;
  for (int line = 0; line < CAS_N_LINES; line++)
    is_beaten |= cascades->heads[line] && cascades->heads[line]->loss < head->loss;
  return is_beaten;
}

static gboolean grow_lines(CasCascades *cascades) {
  guint first = cascades->search->candidates->len;
  for (int line = 0; line < CAS_N_LINES; line++) {
    const CasCvCandidate *head = cascades->heads[line];
    if (!head || is_hopeless(cascades, head))
      continue;
    gboolean restarts = head->n_units == 0 && cascades->schedule.first_strength > 0;
    add_children(cascades, head, restarts ? cascades->schedule.first_strength : head->strength,
                 STRENGTH_RATIO, next_block(cascades));
  }
  return show_and_train(cascades, first, cascades->schedule.epochs);
}

static gboolean is_solved(const CasSearch *search) {
  for (guint c = 0; c < search->candidates->len; c++)
    if (cas_folds_are_solved(&search->cv.folds,
                             ((CasCvCandidate *)search->candidates->pdata[c])->sums))
      return TRUE;
  return FALSE;
}

/* Why there can be no further round; CAS_OUTCOME_RUNNING if there can. */
static CasOutcome find_end(CasCascades *cascades) {
  if (is_solved(cascades->search))
    return CAS_OUTCOME_SOLVED;
  if (!cas_cv_goes_on(&cascades->search->cv) || !first_head(cascades) ||
      cascades->idle_rounds >= cascades->schedule.patience)
    return CAS_OUTCOME_NO_GAIN;
  if (next_block(cascades) > 0)
    return CAS_OUTCOME_RUNNING;
  /* The effort's own limit on cascades is no limit on the network. */
  return first_head(cascades)->n_units >= cascades->search->cv.trainer->settings->max_hidden
             ? CAS_OUTCOME_SIZE_LIMIT
             : CAS_OUTCOME_NO_GAIN;
}

void cas_cascades_begin(CasCascades *cascades, CasSearch *search) {
  *cascades = (CasCascades){search, .schedule = schedule_for(&search->cv)};
  gboolean goes_on = begin_lines(cascades);
  while (goes_on && find_end(cascades) == CAS_OUTCOME_RUNNING &&
         first_head(cascades)->n_units < EARLY_UNITS && is_cheap(cascades))
    goes_on = grow_lines(cascades);
}

/* With nothing held out there is no blend, and cascades are all that can learn. */
static gboolean is_worth_work(const CasCascades *cascades, double work) {
  const CasSearch *search = cascades->search;
  const CasEffort *effort = search->cv.effort;
  return work <= effort->cheap_work || !cas_folds_hold_out(&search->cv.folds) ||
         (cas_blend_weight(&search->blend, CAS_CASCADES) >= MIN_WEIGHT &&
          (work <= effort->most_work || search->blend.n_members == 1));
}

static CasOutcome grow_while_gaining(CasCascades *cascades) {
  while (find_end(cascades) == CAS_OUTCOME_RUNNING) {
    gboolean has_helped = cascades->blend_gain >= MIN_BLEND_GAIN || is_cheap(cascades) ||
                          !cas_folds_hold_out(&cascades->search->cv.folds);
    if (!has_helped || !is_worth_work(cascades, count_next_work(cascades)) || !grow_lines(cascades))
      return CAS_OUTCOME_NO_GAIN;
  }
  return find_end(cascades);
}

/* Some patterns, such as parity, show nothing to a few units, and the penalty then climbs until it
 * silences any that follow. So the first line starts again, with a wide block and weak penalties.
 */
static gboolean leap(CasCascades *cascades) {
  CasSearch *search = cascades->search;
  const CasSchedule *schedule = &cascades->schedule;
  const CasCvCandidate *linear = best_of(search, 0, recipes, TRUE);
  int n_units = MIN(schedule->wide_block, search->cv.trainer->settings->max_hidden);
  if (!linear || n_units == 0 || cascades->idle_rounds == 0 || !cas_cv_goes_on(&search->cv) ||
      MIN(search->blend.loss, lowest_loss(cascades)) < NEARLY_LINEAR * linear->loss ||
      (cas_folds_hold_out(&search->cv.folds) &&
       count_work(cascades, linear, n_units, schedule->wide_epochs) >
           4 * search->cv.effort->cheap_work))
    return FALSE;
  guint first = search->candidates->len;
  double ratio = 1.0 / (STRENGTH_RATIO * STRENGTH_RATIO);
  add_children(cascades, linear, schedule->weakest * ratio, ratio, n_units);
  return show_and_train(cascades, first, schedule->wide_epochs) && cascades->idle_rounds == 0;
}

CasOutcome cas_cascades_go_on(CasCascades *cascades) {
  CasOutcome outcome = grow_while_gaining(cascades);
  return outcome == CAS_OUTCOME_NO_GAIN && leap(cascades) ? grow_while_gaining(cascades) : outcome;
}

void cas_cascades_finish(CasCascades *cascades, CasCvCandidate *candidate, int n_networks) {
  g_autoptr(GPtrArray) fits = g_ptr_array_new_with_free_func((GDestroyNotify)cas_fit_free);
  for (int f = 0; f < n_networks; f++)
    g_ptr_array_add(
        fits, new_fit(cascades, candidate, f, cascades->schedule.finishing_epochs, FINISHING_RATE));
  cas_cv_finish(&cascades->search->cv, candidate->networks, fits);
}
