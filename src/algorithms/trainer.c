#include "algorithms/trainer.h"

#include "network/answers.h"
#include "network/measures.h"

/* Together these lower a rate by up to 1e12. */
#define MAX_RECOVERIES 20
#define RECOVERY_FACTOR 0.25f

/* The observer may block, and a pause spends none of the time budget. */
static void discount_wait(CasTrainer *trainer, gint64 since) {
  if (trainer->deadline > 0)
    trainer->deadline += g_get_monotonic_time() - since;
}

static gboolean poll_observer(gpointer data) {
  CasTrainer *trainer = data;
  gint64 since = trainer->deadline > 0 ? g_get_monotonic_time() : 0;
  gboolean goes_on = trainer->observer.poll_cancel(trainer->observer.data);
  discount_wait(trainer, since);
  return goes_on;
}

void cas_trainer_init(CasTrainer *trainer, CasBackend *backend, const CasSettings *settings,
                      guint64 seed, const CasObserver *observer) {
  *trainer = (CasTrainer){.data = backend->data,
                          .settings = cas_settings_common(settings),
                          .backend = backend,
                          .random = cas_random_new(seed, CAS_STREAM_TRAINING),
                          .observer = *observer,
                          .scores = g_array_new(FALSE, FALSE, sizeof(float))};
  if (trainer->settings->seconds > 0)
    trainer->deadline =
        g_get_monotonic_time() + (gint64)(trainer->settings->seconds * G_USEC_PER_SEC);
  backend->poll_cancel = observer->poll_cancel ? poll_observer : NULL;
  backend->poll_data = trainer;
}

CasBackend *cas_trainer_open_backend(CasTrainer *trainer, const CasDataset *data, CasPath path) {
  CasBackend *backend =
      trainer->observer.open_backend(trainer->observer.data, data, path, &trainer->error);
  if (!backend) {
    cas_trainer_end(trainer, CAS_OUTCOME_FAILED);
    return NULL;
  }
  backend->poll_cancel = trainer->backend->poll_cancel;
  backend->poll_data = trainer;
  return backend;
}

static CasBackend *backend_for(CasTrainer *trainer, const CasFit *fit) {
  if (fit->batching.size == 0 || !(trainer->backend->class->lacks & CAS_ABILITY_MINI_BATCHES))
    return trainer->backend;
  if (!trainer->batch_backend)
    trainer->batch_backend = cas_trainer_open_backend(trainer, trainer->data, CAS_PATH_WIDE);
  return trainer->batch_backend;
}

void cas_trainer_clear(CasTrainer *trainer) {
  g_clear_pointer(&trainer->batch_backend, cas_backend_free);
  cas_trained_clear(&trainer->best);
  g_clear_pointer(&trainer->unlearnt, cas_network_unref);
  g_clear_error(&trainer->error);
  g_array_unref(trainer->scores);
  g_clear_pointer(&trainer->out_of_fold, g_free);
  g_clear_pointer(&trainer->frontier, cas_frontier_unref);
  g_clear_pointer(&trainer->journal, cas_journal_free);
  g_clear_pointer(&trainer->resume_from, g_bytes_unref);
  g_clear_pointer(&trainer->population, cas_population_unref);
}

static gboolean is_replaying(const CasTrainer *trainer) {
  return trainer->journal && cas_journal_is_replaying(trainer->journal);
}

static CasProgress progress_of(const CasTrainer *trainer) {
  return (CasProgress){trainer->epoch, trainer->recoveries, trainer->latest,
                       trainer->deadline > 0 ? trainer->deadline - g_get_monotonic_time() : 0};
}

/* The budget's clock is replayed too, so that the search is likely to choose as it did. */
static void take_progress(CasTrainer *trainer, CasProgress progress) {
  trainer->epoch = progress.epoch;
  trainer->recoveries = progress.recoveries;
  trainer->latest = progress.latest;
  if (trainer->deadline > 0)
    trainer->deadline = g_get_monotonic_time() + progress.time_left;
  if (!is_replaying(trainer) && trainer->observer.caught_up)
    trainer->observer.caught_up(trainer->observer.data);
}

gboolean cas_trainer_end(CasTrainer *trainer, CasOutcome outcome) {
  if (is_replaying(trainer))
    take_progress(trainer, cas_journal_abandon(trainer->journal));
  if (trainer->outcome == CAS_OUTCOME_RUNNING)
    trainer->outcome = outcome;
  return FALSE;
}

gboolean cas_trainer_goes_on_after(CasTrainer *trainer, CasStatus status) {
  return status == CAS_STATUS_DONE ||
         cas_trainer_end(trainer,
                         status == CAS_STATUS_STOPPED ? CAS_OUTCOME_STOPPED : CAS_OUTCOME_FAILED);
}

static gboolean has_validation(const CasTrainer *trainer) {
  return trainer->data->parts[CAS_VALIDATION].n_rows > 0;
}

float cas_trainer_loss(const CasTrainer *trainer, const CasMeasures *measures) {
  return measures->parts[has_validation(trainer) ? CAS_VALIDATION : CAS_TRAIN].loss;
}

gboolean cas_trainer_can_be_solved(const CasTrainer *trainer) {
  return trainer->data->task == CAS_TASK_CLASSIFICATION && !has_validation(trainer);
}

gboolean cas_trainer_is_solved(const CasTrainer *trainer, const CasMeasures *measures) {
  return cas_trainer_can_be_solved(trainer) && measures->parts[CAS_TRAIN].misses == 0;
}

static void plot(CasTrainer *trainer, int epoch, const CasNetwork *network,
                 const CasMeasures *measures) {
  trainer->latest = *measures;
  if (!is_replaying(trainer))
    trainer->observer.checked(trainer->observer.data, epoch, cas_network_hidden_units(network),
                              measures);
}

gboolean cas_trainer_report(CasTrainer *trainer, CasEventKind kind, CasNetwork *network) {
  if (is_replaying(trainer))
    return cas_backend_goes_on(trainer->backend) || cas_trainer_end(trainer, CAS_OUTCOME_STOPPED);
  CasEvent event = {.kind = kind,
                    .epoch = trainer->epoch,
                    .network = network,
                    .frozen_groups = trainer->frozen_groups,
                    .stage = trainer->stage,
                    .n_scores = (int)trainer->scores->len,
                    .scores = (float *)trainer->scores->data,
                    .measures = trainer->latest,
                    .population = trainer->population,
                    .candidates = trainer->candidates};
  gint64 now = g_get_monotonic_time();
  if (!trainer->observer.happened(trainer->observer.data, &event))
    return cas_trainer_end(trainer, CAS_OUTCOME_STOPPED);
  gboolean is_spent = trainer->deadline > 0 && now >= trainer->deadline;
  discount_wait(trainer, now);
  return !is_spent || cas_trainer_end(trainer, CAS_OUTCOME_TIME_LIMIT);
}

gboolean cas_trainer_show(CasTrainer *trainer, CasEventKind kind, const CasTrained *trained) {
  cas_trainer_plot(trainer, trained);
  return cas_trainer_report(trainer, kind, trained->network);
}

void cas_trainer_offer(CasTrainer *trainer, const CasTrained *trained) {
  /* A larger network has to earn its units. */
  float needed = 1 - trainer->settings->min_gain;
  trainer->sizes_since_best++;
  if (!trainer->best.network || cas_trainer_is_solved(trainer, &trained->measures) ||
      cas_trainer_loss(trainer, &trained->measures) <
          needed * cas_trainer_loss(trainer, &trainer->best.measures)) {
    cas_trained_set(&trainer->best, trained);
    trainer->sizes_since_best = 0;
  }
}

/* Whether the fit's loss only looked like divergence, because its first weights do as badly. */
static gboolean raise_max_loss(CasTrainer *trainer, CasFit *fit) {
  CasStopRule *rule = &fit->plan.rule;
  if (rule->max_loss != CAS_MAX_LOSS_GROWTH || fit->checks->len > 0)
    return FALSE;
  g_auto(CasTrained) start = {.network = cas_network_ref(fit->network)};
  cas_trainer_measure(trainer, fit->plan.objective, &start);
  float loss = start.measures.parts[CAS_TRAIN].loss;
  rule->max_loss *= 1 + loss;
  return loss > 1 && fit->phase.first_loss < rule->max_loss;
}

/* Takes a fit that has diverged back to its best weights, as a new phase with smaller steps. No
 * step helps one whose first weights already overflow. */
static gboolean recover(CasTrainer *trainer, CasFit *fit) {
  if (fit->phase.end != CAS_END_DIVERGED || fit->phase.epoch == 0 ||
      trainer->recoveries >= MAX_RECOVERIES)
    return FALSE;
  for (int w = 0; w < fit->network->n_weights; w++) {
    fit->network->weights[w] = fit->best_weights[w];
    fit->steps[w] = fit->slopes[w] = 0;
  }
  if (!raise_max_loss(trainer, fit))
    fit->plan.optimizer.rate *= RECOVERY_FACTOR;
  cas_fit_reset_steps(fit);
  fit->phase = (CasPhase){0};
  g_array_set_size(fit->checks, 0);
  return TRUE;
}

static int count_passes(const CasTrainer *trainer, int n_weights) {
  const CasObserver *observer = &trainer->observer;
  return observer->wants_each_epoch && observer->wants_each_epoch(observer->data)
             ? 1
             : cas_backend_passes_per_call(trainer->backend, n_weights);
}

/* A puzzle's own rule needs the weights of each check, so a call makes one as it starts, and at
 * most one more as the phase ends. */
static CasStatus advance_puzzle(CasTrainer *trainer, CasFit *fit, int passes) {
  g_autoptr(CasNetwork) before = cas_network_copy(fit->network);
  int epoch = fit->phase.epoch;
  guint judged = fit->checks->len;
  passes = MIN(passes, CAS_CHECK_EVERY - epoch % CAS_CHECK_EVERY);
  CasStatus status = cas_backend_fit(trainer->backend, &fit, 1, passes, &trainer->error);
  for (; judged < fit->checks->len; judged++) {
    CasCheck *check = &g_array_index(fit->checks, CasCheck, judged);
    for (CasPart part = 0; part < CAS_N_PARTS; part++)
      cas_tally_answers(check->epoch == epoch ? before : fit->network, trainer->data, part,
                        &check->measures.parts[part]);
  }
  return status;
}

static gboolean advance_fit(CasTrainer *trainer, CasFit *fit) {
  fit->is_left_alone = TRUE;
  int first_epoch = trainer->epoch - fit->phase.epoch;
  guint reported = fit->checks->len;
  int passes = count_passes(trainer, fit->network->n_weights - cas_fit_first_weight(fit));
  CasStatus status = trainer->data->parts[CAS_TRAIN].answers
                         ? advance_puzzle(trainer, fit, passes)
                         : cas_backend_fit(trainer->backend, &fit, 1, passes, &trainer->error);
  trainer->epoch = first_epoch + fit->phase.epoch;
  for (; reported < fit->checks->len; reported++) {
    const CasCheck *check = &g_array_index(fit->checks, CasCheck, reported);
    plot(trainer, first_epoch + check->epoch, fit->network, &check->measures);
  }
  if (!cas_trainer_goes_on_after(trainer, status))
    return FALSE;
  if (fit->phase.end == CAS_END_DIVERGED && fit->checks->len > 0 && !trainer->best.network)
    trainer->best = (CasTrained){cas_fit_best_network(fit), *cas_fit_best_measures(fit)};
  if (recover(trainer, fit)) {
    trainer->recoveries++;
    return TRUE;
  }
  if (fit->phase.end == CAS_END_DIVERGED)
    return cas_trainer_end(trainer, CAS_OUTCOME_DIVERGED);
  trainer->recoveries = fit->phase.finished ? 0 : trainer->recoveries;
  g_autoptr(CasNetwork) snapshot = cas_network_copy(fit->network);
  /* Between checks, a wide network's predictions would be too costly for a milestone. */
  gboolean is_unchecked =
      fit->batching.size > 0 &&
      (fit->checks->len == 0 ||
       g_array_index(fit->checks, CasCheck, fit->checks->len - 1).epoch != fit->phase.epoch);
  if (fit->network->classes)
    snapshot->classes = g_array_ref(fit->network->classes);
  if (trainer->next_milestone == 0 || trainer->epoch < trainer->next_milestone || is_unchecked)
    return cas_trainer_report(trainer, CAS_EVENT_TRAINING, snapshot);
  trainer->next_milestone = 2 * trainer->epoch;
  return cas_trainer_report(trainer, CAS_EVENT_MILESTONE, snapshot);
}

gboolean cas_trainer_fit(CasTrainer *trainer, CasFit *fit, gboolean keep_best, CasTrained *result) {
  gboolean going = TRUE;
  trainer->frozen_groups = fit->frozen_groups;
  while (going && !fit->phase.finished) {
    going = advance_fit(trainer, fit);
    if (going && !fit->phase.finished && trainer->has_one_phase && trainer->observer.can_resume)
      trainer->observer.can_resume(trainer->observer.data, &(CasResumeState){trainer, .fit = fit});
  }
  if (fit->checks->len == 0)
    return FALSE;

  cas_trained_clear(result);
  if (!going || (keep_best && fit->phase.end != CAS_END_SOLVED))
    *result = (CasTrained){cas_fit_best_network(fit), *cas_fit_best_measures(fit)};
  else
    *result = (CasTrained){cas_network_ref(fit->network), *cas_fit_last_measures(fit)};
  if (!going)
    cas_trainer_offer(trainer, result);
  return going;
}

void cas_trainer_mark_place(CasTrainer *trainer, const CasTrained *size, int note) {
  if (trainer->observer.can_resume)
    trainer->observer.can_resume(trainer->observer.data,
                                 &(CasResumeState){trainer, size, .note = note});
}

void cas_trainer_measure(CasTrainer *trainer, CasObjective objective, CasTrained *trained) {
  if (trained->network->sources) {
    g_autoptr(CasNetwork) copy = cas_network_copy(trained->network);
    CasMeasures measures =
        cas_network_measure(copy, trainer->data, objective, trainer->backend->threads);
    cas_trained_set(trained, &(CasTrained){copy, measures});
    return;
  }
  g_autoptr(CasFit) fit = cas_fit_new(trained->network, 0, &(CasPlan){.objective = objective});
  if (!trainer->error && cas_backend_fit(trainer->backend, &fit, 1, 1, NULL) &&
      fit->checks->len > 0)
    cas_trained_set(trained, &(CasTrained){fit->network, *cas_fit_last_measures(fit)});
}

void cas_trainer_plot(CasTrainer *trainer, const CasTrained *trained) {
  plot(trainer, trainer->epoch, trained->network, &trained->measures);
}

/* The best that any of the fits has been, unless all diverged at once. */
static void find_leader(const CasTrainer *trainer, CasFit *const *fits, int n_fits,
                        CasTrained *leader) {
  const CasFit *best = NULL;
  for (int i = 0; i < n_fits; i++)
    if (fits[i]->checks->len > 0 &&
        (!best || cas_trainer_loss(trainer, cas_fit_best_measures(fits[i])) <
                      cas_trainer_loss(trainer, cas_fit_best_measures(best))))
      best = fits[i];
  if (best)
    *leader = (CasTrained){cas_fit_best_network(best), *cas_fit_best_measures(best)};
}

static gboolean report_together(CasTrainer *trainer, CasFit *const *fits, int n_fits) {
  if (trainer->best.network)
    return cas_trainer_report(trainer, CAS_EVENT_TRAINING, trainer->best.network);
  g_auto(CasTrained) leader = {0};
  find_leader(trainer, fits, n_fits, &leader);
  if (!leader.network)
    return !fits[0]->phase.finished || cas_trainer_end(trainer, CAS_OUTCOME_DIVERGED);
  cas_trainer_plot(trainer, &leader);
  return cas_trainer_report(trainer, CAS_EVENT_TRAINING, leader.network);
}

static gboolean train_share(CasTrainer *trainer, CasFit *const *fits, int n_fits,
                            gboolean *finished) {
  int n_weights = 0;
  int before = 0;
  for (int i = 0; i < n_fits; i++) {
    n_weights += fits[i]->network->n_weights - cas_fit_first_weight(fits[i]);
    before = MAX(before, fits[i]->phase.epoch);
  }
  CasBackend *backend = backend_for(trainer, fits[0]);
  if (!backend)
    return FALSE;
  int passes = cas_backend_passes_per_call(backend, n_weights);
  if (!cas_trainer_goes_on_after(trainer,
                                 cas_backend_fit(backend, fits, n_fits, passes, &trainer->error)))
    return FALSE;
  int after = 0;
  gboolean has_recovered = FALSE;
  *finished = TRUE;
  for (int i = 0; i < n_fits; i++) {
    after = MAX(after, fits[i]->phase.epoch);
    has_recovered |= recover(trainer, fits[i]);
    *finished &= fits[i]->phase.finished;
  }
  trainer->epoch += after - before;
  trainer->recoveries = *finished ? 0 : trainer->recoveries + has_recovered;
  return TRUE;
}

/* A place is marked before a share, when all that came of the last one has been reported. */
gboolean cas_trainer_advance_together(CasTrainer *trainer, CasFit *const *fits, int n_fits,
                                      gboolean *finished) {
  CasJournal *journal = trainer->journal;
  if (!journal || trainer->outcome != CAS_OUTCOME_RUNNING)
    return train_share(trainer, fits, n_fits, finished);
  CasJournalCall call = {fits, n_fits, progress_of(trainer)};
  gboolean was_replaying = is_replaying(trainer);
  *finished = cas_journal_recall(journal, &call);
  if (was_replaying)
    take_progress(trainer, call.progress);
  else if (!cas_journal_is_full(journal))
    trainer->observer.can_resume(trainer->observer.data, &(CasResumeState){trainer, .call = &call});
  if (*finished)
    return TRUE;
  if (!train_share(trainer, fits, n_fits, finished))
    return FALSE;
  call.progress = progress_of(trainer);
  cas_journal_note(journal, &call, *finished);
  return TRUE;
}

gboolean cas_trainer_fit_together(CasTrainer *trainer, CasFit *const *fits, int n_fits) {
  for (gboolean finished = n_fits == 0; !finished;)
    if (!cas_trainer_advance_together(trainer, fits, n_fits, &finished) ||
        !report_together(trainer, fits, n_fits))
      break;
  if (trainer->outcome == CAS_OUTCOME_RUNNING)
    return TRUE;
  if (!trainer->best.network)
    find_leader(trainer, fits, n_fits, &trainer->best);
  return FALSE;
}

gboolean cas_trainer_generation(CasTrainer *trainer, CasPopulation *population) {
  g_clear_pointer(&trainer->population, cas_population_unref);
  trainer->population = cas_population_ref(population);
  cas_trained_set(&trainer->best, &cas_population_member(population, 0)->trained);
  cas_trainer_plot(trainer, &trainer->best);
  return cas_trainer_report(trainer, CAS_EVENT_MILESTONE, trainer->best.network);
}

/* As in CasEvent. A sibling's weights from the deepest layer stay zero. */
static GArray *copy_candidates(CasPool *const *pools, int n_pools, gsize n_candidates) {
  gsize width = cas_candidate_floats(pools[0]->cascade);
  if (n_candidates * width > CAS_MAX_CANDIDATE_FLOATS || pools[0]->memory != CAS_MEMORY_NONE)
    return NULL;
  GArray *rows = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(float)), n_candidates * width);
  float *row = (float *)rows->data;
  for (int i = 0; i < n_pools; i++)
    for (gsize c = 0; c < (gsize)pools[i]->n_candidates; c++, row += width) {
      row[0] = (float)pools[i]->activation;
      memcpy(row + 1, pools[i]->weights + c * pools[i]->fan_in, pools[i]->fan_in * sizeof(float));
    }
  return rows;
}

/* Trains `pool`, and shows all of `pools`. */
static gboolean search(CasTrainer *trainer, CasPool *const *pools, int n_pools, CasPool *pool,
                       float *scores) {
  int first_epoch = trainer->epoch;
  gboolean going = TRUE;
  while (going && !pool->phase.finished) {
    int passes = count_passes(trainer, cas_pool_n_weights(pool));
    if (!cas_trainer_goes_on_after(
            trainer, cas_backend_search(trainer->backend, pool, passes, &trainer->error)))
      return FALSE;
    trainer->epoch = first_epoch + pool->phase.epoch;
    for (int c = 0; c < pool->n_candidates; c++)
      scores[c] = pool->worth * cas_pool_score(pool, c);
    trainer->candidates = copy_candidates(pools, n_pools, trainer->scores->len);
    going = cas_trainer_report(trainer, CAS_EVENT_SEARCHING, pool->cascade);
    g_clear_pointer(&trainer->candidates, g_array_unref);
  }
  return going;
}

gboolean cas_trainer_search(CasTrainer *trainer, CasPool *const *pools, int n_pools,
                            const CasPool **winner) {
  guint n_candidates = 0;
  for (int i = 0; i < n_pools; i++)
    n_candidates += pools[i]->n_candidates;
  g_array_set_size(trainer->scores, n_candidates);
  float *scores = memset(trainer->scores->data, 0, n_candidates * sizeof(float));
  float highest = -1;
  for (int i = 0; i < n_pools; scores += pools[i++]->n_candidates) {
    if (!search(trainer, pools, n_pools, pools[i], scores))
      return FALSE;
    *winner = scores[cas_pool_best(pools[i])] > highest ? pools[i] : *winner;
    highest = fmaxf(highest, scores[cas_pool_best(pools[i])]);
  }
  return TRUE;
}

gboolean cas_trainer_unit_added(CasTrainer *trainer, CasNetwork *network, int frozen_groups) {
  trainer->frozen_groups = frozen_groups;
  return cas_trainer_report(trainer, CAS_EVENT_UNIT_ADDED, network);
}
