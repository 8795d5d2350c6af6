#include "algorithms/auto/layers.h"

#include "algorithms/init.h"
#include "algorithms/objective.h"

#define FIRST_WIDTH 64
#define MIN_WIDTH 8
#define MIN_ROWS 30

#define USUAL_EPOCHS 80
#define USUAL_ROWS 4000.0
#define BATCH_SIZE 128
#define MIN_EPOCHS 4
#define MAX_EPOCHS 120
#define RATE_TIMES_WIDTH 1.28
#define MAX_SUM_MOVE 1.0 /* of a unit of the first layer, in one update */
#define DECAY 0.2
#define HIDDEN_RANGE 0.8
#define OUTPUT_RANGE 0.1
#define FINISHING_RATE 0.3
#define FINISHING_SHARE 0.2 /* of the epochs */

/* On the first fold. */
#define MIN_TRIAL_GAIN 0.01
/* Layers are widened if they gained much or are most of the blend, while that gains a little. */
#define LARGE_GAIN 0.05
#define LEADING_WEIGHT 0.6
#define MIN_WIDENING_GAIN 0.01
/* Matrix products are quick, and only a few networks are widened, so they may do this much more. */
#define WIDE_WORK 40
#define TIME_SHARE 0.9
/* In a fit, a candidate, a teacher and the committee. */
#define COPIES_A_FOLD 10

static const CasRecipe recipe = {.kind = CAS_LAYERS};

static int count_rows(const CasDataset *data) {
  return data->parts[CAS_TRAIN].n_rows + data->parts[CAS_VALIDATION].n_rows;
}

/* Wider networks learn better with a layer less. */
static int count_layers(int width) {
  return width > FIRST_WIDTH ? 3 : 4;
}

static double count_weights(const CasDataset *data, int width) {
  return (double)width *
         (data->n_inputs + (count_layers(width) - 1) * (width + 1) + data->n_outputs);
}

/* The number of updates grows with the root of the rows. */
static int usual_epochs(const CasDataset *data, const CasEffort *effort) {
  double epochs = MIN(USUAL_EPOCHS * sqrt(USUAL_ROWS / (0.8 * count_rows(data))), MAX_EPOCHS);
  return (int)MAX(effort->epochs * epochs, MIN_EPOCHS);
}

static gboolean may_widen(const CasDataset *data, const CasEffort *effort, int width) {
  double work = count_weights(data, 2 * width) * count_rows(data) * usual_epochs(data, effort);
  return width < effort->most_width && count_rows(data) >= effort->rows_to_widen &&
         work < WIDE_WORK * effort->most_work;
}

void cas_layers_need(CasNeeds *needs, const CasDataset *data, const CasEffort *effort,
                     int n_folds) {
  int width = FIRST_WIDTH;
  while (may_widen(data, effort, width))
    width *= 2;
  needs->n_batched_units = width * count_layers(width);
  needs->n_kept += count_weights(data, width) * COPIES_A_FOLD * (n_folds + 1);
}

/* He's range keeps the sums' spread alike from layer to layer. */
static CasNetwork *new_network(CasCrossValidation *cv, int width) {
  CasTrainer *trainer = cv->trainer;
  CasNetwork *network = cas_network_new(trainer->data->n_inputs, trainer->data->n_outputs);
  for (int layer = 0, first = 0; layer <= count_layers(width); layer++) {
    gboolean is_last = layer == count_layers(width);
    int n_sources = network->n_nodes - first;
    int first_weight = network->n_weights;
    cas_network_add_group(network, is_last ? network->n_outputs : width,
                          is_last ? cas_choose_output_activation(trainer) : CAS_ACTIVATION_SILU,
                          first, n_sources);
    double scale = is_last ? OUTPUT_RANGE : layer > 0 ? HIDDEN_RANGE : 1;
    cas_random_fill(&trainer->random, network->weights + first_weight,
                    network->n_weights - first_weight,
                    scale * sqrt(6 / (layer > 0 ? n_sources : MAX(cv->spread.energy, 1))));
    first += n_sources;
  }
  return network;
}

static CasFit *new_fit(CasCrossValidation *cv, const CasNetwork *network, int epochs,
                       double speed) {
  CasTrainer *trainer = cv->trainer;
  double rate = RATE_TIMES_WIDTH / MAX(network->groups->n_units, FIRST_WIDTH);
  CasPlan plan = {cas_choose_objective(trainer, 0),
                  {CAS_OPTIMIZER_ADAM, (float)(speed * rate), .decay = (float)DECAY},
                  .rule = {.max_epochs = epochs, .max_loss = CAS_MAX_LOSS_GROWTH},
                  .learns_validation = TRUE};
  CasFit *fit = cas_fit_new(network, 0, &plan);
  int size = trainer->settings->batch_size;
  fit->batching =
      (CasBatching){size > 0 ? size : BATCH_SIZE, cas_random_next(&trainer->random), .fades = TRUE};
  double slowing = MAX_SUM_MOVE / cv->spread.leverage / rate;
  fit->rates = slowing < 1 ? g_new(float, network->n_weights) : NULL;
  for (int w = 0; fit->rates && w < network->n_weights; w++)
    fit->rates[w] = w < network->groups[1].first_weight ? (float)slowing : 1;
  return fit;
}

/* Trains the folds from `first` up to `end`, and scores the candidate on all before that. */
static gboolean train_folds(CasCrossValidation *cv, CasCvCandidate *candidate, int width, int first,
                            int end) {
  g_autoptr(GPtrArray) fits = g_ptr_array_new_with_free_func((GDestroyNotify)cas_fit_free);
  for (int f = first; f < end; f++) {
    g_autoptr(CasNetwork) network = new_network(cv, width);
    g_ptr_array_add(fits, cas_cv_hold_out(cv, new_fit(cv, network, candidate->epochs, 1), f));
  }
  CasFit *const *all = (CasFit *const *)fits->pdata;
  g_autoptr(CasNetwork) shown = cas_network_copy(all[0]->network);
  if (first == 0 && !cas_trainer_unit_added(cv->trainer, shown, 0))
    return FALSE;
  /* The later folds start afresh, which on the curves would look like a collapse. */
  gboolean goes_on = cas_cv_run(cv, fits, 0, first == 0 ? end : 0);
  cas_cv_score(cv, candidate, all, first, end);
  return goes_on && isfinite(candidate->loss);
}

/* Under a time budget, a falling rate needs to know beforehand how many epochs there will be. */
static int plan_epochs(CasCrossValidation *cv, int width) {
  int epochs = usual_epochs(cv->trainer->data, cv->effort);
  if (cv->trainer->deadline == 0)
    return epochs;
  g_autoptr(CasNetwork) network = new_network(cv, width);
  double before = 0;
  /* The first trial may have to open a backend, so the second is timed. */
  for (int trial = cv->trainer->batch_backend || cv->trainer->settings->batch_size > 0; trial < 2;
       trial++) {
    g_autoptr(GPtrArray) fits = g_ptr_array_new_with_free_func((GDestroyNotify)cas_fit_free);
    g_ptr_array_add(fits, cas_cv_hold_out(cv, new_fit(cv, network, 1, 1), 0));
    before = cas_cv_time_left(cv);
    if (before <= 0 || !cas_cv_run(cv, fits, 0, 0))
      return 0;
  }
  double left = cas_cv_time_left(cv);
  double affordable = TIME_SHARE * left / ((before - left) * cv->folds.count);
  cv->is_hurried |= affordable < epochs;
  return (int)MIN(epochs, affordable);
}

/* Returns the blend's gain on the first fold, or -1 if the network could not be trained. */
static double try_width(CasSearch *search, int width, CasBlend *trial, CasCvCandidate **tried) {
  CasCrossValidation *cv = &search->cv;
  CasFolds first_fold = cv->folds;
  first_fold.count = 1;
  int epochs = plan_epochs(cv, width);
  if (epochs < MIN_EPOCHS)
    return -1;
  CasCvCandidate *candidate = cas_search_add(search, cas_cv_candidate_new(&recipe, 0));
  candidate->epochs = epochs;
  if (!train_folds(cv, candidate, width, 0, 1) && !isfinite(candidate->loss))
    return -1;
  *tried = candidate;
  cas_search_show(search, candidate);
  return cas_blend_succeed(trial, &first_fold, candidate);
}

void cas_layers_try(CasSearch *search) {
  CasCrossValidation *cv = &search->cv;
  CasTrainer *trainer = cv->trainer;
  int width = MIN(FIRST_WIDTH, trainer->settings->max_hidden / count_layers(FIRST_WIDTH));
  if (width < MIN_WIDTH || count_rows(trainer->data) < MIN_ROWS)
    return;
  CasBlend trial = search->blend;
  CasCvCandidate *best = NULL;
  double gain = try_width(search, width, &trial, &best);
  if (!best || gain < MIN_TRIAL_GAIN)
    return;
  while ((gain > LARGE_GAIN || cas_blend_weight(&trial, CAS_LAYERS) > LEADING_WEIGHT) &&
         cas_cv_goes_on(cv) && may_widen(trainer->data, cv->effort, width) &&
         2 * width * count_layers(2 * width) <= trainer->settings->max_hidden) {
    CasCvCandidate *wider = NULL;
    gain = try_width(search, 2 * width, &trial, &wider);
    if (!wider || gain < MIN_WIDENING_GAIN)
      break;
    best = wider;
    width *= 2;
  }
  if (cv->folds.count > 1 && cas_cv_goes_on(cv))
    train_folds(cv, best, width, 1, cv->folds.count);
  if (best->n_folds == cv->folds.count)
    cas_blend_offer(&search->blend, &cv->folds, best);
}

void cas_layers_finish(CasSearch *search, CasCvCandidate *candidate, int n_networks) {
  CasCrossValidation *cv = &search->cv;
  g_autoptr(GPtrArray) fits = g_ptr_array_new_with_free_func((GDestroyNotify)cas_fit_free);
  int epochs = (int)ceil(FINISHING_SHARE * candidate->epochs);
  for (int f = 0; f < MIN(n_networks, cv->folds.count); f++)
    g_ptr_array_add(fits, new_fit(cv, candidate->networks[f], epochs, FINISHING_RATE));
  cas_cv_finish(cv, &candidate->networks[0], fits);
  for (int f = cv->folds.count; f < n_networks; f++) {
    g_autoptr(CasNetwork) network = new_network(cv, candidate->networks[0]->groups->n_units);
    g_ptr_array_set_size(fits, 0);
    g_ptr_array_add(fits, new_fit(cv, network, candidate->epochs, 1));
    cas_cv_finish(cv, &candidate->networks[f], fits);
  }
}
