#include "algorithms/auto/search.h"

#include "algorithms/auto/steps.h"
#include "algorithms/init.h"
#include "algorithms/objective.h"

#define LINEAR_RANGE 0.01
#define NEARLY_LINEAR 0.9
#define STRENGTH_RATIO 3
#define MIN_GAIN 0.01
#define HOPELESS 1.3

/* The observer is shown the first line that is still growing. */
static const CasRecipe recipes[CAS_N_LINES] = {
    {FALSE, 1, 0.3f}, {TRUE, 0.3f, 0.3f}, {FALSE, 0.1f, 1}};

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

static CasCvCandidate *best_of(const CasSearch *search, guint first, const CasRecipe *recipe,
                               gboolean linear_only) {
  CasCvCandidate *best = NULL;
  for (guint c = first; c < search->candidates->len; c++) {
    CasCvCandidate *candidate = search->candidates->pdata[c];
    if (candidate->loss < (best ? best->loss : INFINITY) &&
        (!recipe || candidate->recipe == recipe) &&
        (!linear_only || cas_network_hidden_units(candidate->networks[0]) == 0))
      best = candidate;
  }
  return best;
}

CasCvCandidate *cas_search_best(const CasSearch *search, gboolean linear_only) {
  return best_of(search, 0, NULL, linear_only);
}

static double lowest_loss(const CasSearch *search) {
  return cas_search_best(search, FALSE)->loss;
}

static const CasCvCandidate *first_head(const CasSearch *search) {
  for (int line = 0; line < CAS_N_LINES; line++)
    if (search->heads[line])
      return search->heads[line];
  return NULL;
}

/* Trains the candidates from `first` on, and gives each line its new head. */
static gboolean train_round(CasSearch *search, guint first, int epochs) {
  CasTrainer *trainer = search->cv.trainer;
  if (!cas_cv_train(&search->cv, (CasCvCandidate *const *)search->candidates->pdata + first,
                    (int)(search->candidates->len - first), epochs, 1))
    return FALSE;
  for (int line = 0; line < CAS_N_LINES; line++)
    search->heads[line] = best_of(search, first, &recipes[line], FALSE);
  const CasCvCandidate *head = first_head(search);
  if (!head)
    return cas_trainer_end(trainer, CAS_OUTCOME_DIVERGED);
  g_auto(CasTrained) shown = {cas_cv_network_to_show(head->networks[0]), head->measures};
  cas_folds_publish(&search->cv.folds, head->sums, trainer);
  return cas_trainer_show(trainer, CAS_EVENT_SIZE_TRAINED, &shown);
}

static gboolean begin_lines(CasSearch *search, gboolean tries_steps) {
  CasTrainer *trainer = search->cv.trainer;
  const CasSchedule *schedule = &search->schedule;
  g_autoptr(CasNetwork) plain =
      cas_first_cascade(trainer, LINEAR_RANGE * cas_weight_scale(search->cv.spread));
  g_autoptr(CasNetwork) stepped =
      tries_steps && trainer->settings->max_hidden > 0
          ? cas_steps_cascade_new(trainer->data, cas_choose_output_activation(trainer))
          : NULL;
  for (int line = 0; line < CAS_N_LINES; line++) {
    const CasNetwork *cascade = recipes[line].has_steps ? stepped : plain;
    for (int i = 0; cascade && i < schedule->n_strengths; i++) {
      double strength = schedule->weakest * pow(schedule->strongest / schedule->weakest,
                                                i / (schedule->n_strengths - 1.0));
      g_ptr_array_add(search->candidates, cas_cv_candidate_new(&search->cv.folds, &recipes[line],
                                                               (float)strength, cascade));
    }
  }
  return train_round(search, 0, schedule->linear_epochs);
}

/* Three candidates that go on from `parent`, with penalties `ratio` apart around `strength`. */
static void add_three(CasSearch *search, const CasCvCandidate *parent, double strength,
                      double ratio, int n_units) {
  for (int power = -1; power <= 1; power++)
    g_ptr_array_add(
        search->candidates,
        cas_cv_candidate_grow(&search->cv, parent, (float)(strength * pow(ratio, power)), n_units));
}

static gboolean show_and_train(CasSearch *search, guint first, int epochs) {
  const CasCvCandidate *shown = search->candidates->pdata[first + 1];
  g_autoptr(CasNetwork) grown = cas_cv_network_to_show(shown->networks[0]);
  return cas_trainer_unit_added(search->cv.trainer, grown, 0) && train_round(search, first, epochs);
}

/* After its first rounds, a line that is far behind is given up. In one batch the first line always
 * goes on; with mini-batches, which cost more, only the best does. */
static gboolean is_hopeless(const CasSearch *search, const CasCvCandidate *head) {
  int units = cas_cv_candidate_units(head);
  if (search->cv.trainer->settings->batch_size == 0)
    return head != first_head(search) && units > search->schedule.first_block &&
           head->loss > HOPELESS * lowest_loss(search);
  gboolean is_beaten = FALSE;
  for (int line = 0; line < CAS_N_LINES; line++)
    is_beaten |= search->heads[line] && search->heads[line]->loss < head->loss;
  return units > 0 && is_beaten;
}

static gboolean grow_lines(CasSearch *search, int n_units) {
  guint first = search->candidates->len;
  for (int line = 0; line < CAS_N_LINES; line++) {
    const CasCvCandidate *head = search->heads[line];
    if (!head || is_hopeless(search, head))
      continue;
    gboolean restarts = cas_cv_candidate_units(head) == 0 && search->schedule.first_strength > 0;
    add_three(search, head, restarts ? search->schedule.first_strength : head->strength,
              STRENGTH_RATIO, n_units);
  }
  return show_and_train(search, first, search->schedule.epochs);
}

/* Some patterns, such as parity, show nothing to a few units, and the penalty then climbs until it
 * silences any that follow. So the first line starts again, with a wide block and weak penalties.
 */
static gboolean leap(CasSearch *search, const CasCvCandidate *linear, int n_units) {
  guint first = search->candidates->len;
  double ratio = 1.0 / (STRENGTH_RATIO * STRENGTH_RATIO);
  add_three(search, linear, search->schedule.weakest * ratio, ratio, n_units);
  return show_and_train(search, first, search->schedule.wide_epochs);
}

static gboolean is_solved(const CasSearch *search) {
  for (guint c = 0; c < search->candidates->len; c++)
    if (cas_folds_are_solved(&search->cv.folds,
                             ((CasCvCandidate *)search->candidates->pdata[c])->sums))
      return TRUE;
  return FALSE;
}

static CasOutcome grow_while_gaining(CasSearch *search, int most) {
  for (int idle = 0; idle < search->schedule.patience && !is_solved(search);) {
    double before = lowest_loss(search);
    int units = cas_cv_candidate_units(first_head(search));
    if (units >= most ||
        !grow_lines(search, MIN(MAX(units, search->schedule.first_block), most - units)))
      return CAS_OUTCOME_SIZE_LIMIT;
    idle = lowest_loss(search) < (1 - MIN_GAIN) * before ? 0 : idle + 1;
  }
  return is_solved(search) ? CAS_OUTCOME_SOLVED : CAS_OUTCOME_NO_GAIN;
}

static CasOutcome grow(CasSearch *search) {
  int most = search->cv.trainer->settings->max_hidden;
  CasOutcome outcome = grow_while_gaining(search, most);
  double before = lowest_loss(search);
  const CasCvCandidate *linear = best_of(search, 0, recipes, TRUE);
  if (outcome == CAS_OUTCOME_NO_GAIN && linear && before > NEARLY_LINEAR * linear->loss &&
      leap(search, linear, MIN(search->schedule.wide_block, most)) &&
      lowest_loss(search) < (1 - MIN_GAIN) * before)
    return grow_while_gaining(search, most);
  return outcome;
}

CasOutcome cas_search_run(CasSearch *search, CasTrainer *trainer, gboolean tries_steps) {
  *search = (CasSearch){{trainer, .spread = cas_input_spread(trainer->data)},
                        .candidates =
                            g_ptr_array_new_with_free_func((GDestroyNotify)cas_cv_candidate_free)};
  if (!cas_folds_init(&search->cv.folds, trainer->data, &trainer->error))
    cas_trainer_end(trainer, CAS_OUTCOME_FAILED);
  search->schedule = schedule_for(&search->cv);
  return !trainer->error && begin_lines(search, tries_steps) ? grow(search) : trainer->outcome;
}

void cas_search_clear(CasSearch *search) {
  g_clear_pointer(&search->candidates, g_ptr_array_unref);
  cas_folds_clear(&search->cv.folds);
}
