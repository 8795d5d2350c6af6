#include "study/trial.h"

/* Curves are drawn on logarithmic axes, so each point kept is this much later than the last. */
#define CURVE_SPACING 1.04f

CasTrial *cas_trial_new_failed(const char *failure) {
  CasTrial *trial = g_atomic_rc_box_new0(CasTrial);
  trial->failure = g_strdup(failure);
  trial->score = CAS_NO_SCORE;
  trial->validation_loss = NAN;
  for (int metric = 0; metric < CAS_N_METRICS; metric++)
    trial->metrics[metric] = NAN;
  for (int course = 0; course < CAS_N_COURSES; course++)
    trial->curves[course] = g_array_new(FALSE, FALSE, sizeof(CasCurvePoint));
  return trial;
}

static CasLossMeasure measure_of(const CasSetup *setup) {
  if (setup->encoding->task == CAS_TASK_CLASSIFICATION)
    return setup->cross_entropy ? CAS_MEASURE_CROSS_ENTROPY : CAS_MEASURE_SQUARED;
  return setup->encoding->outputs->len == 1 ? CAS_MEASURE_RMSE : CAS_MEASURE_RELATIVE_RMSE;
}

/* A run's own losses are of the targets as they were scaled for it. */
static double loss_of(const CasSetup *setup, const CasMeasures *measures, CasPart part) {
  double loss = setup->n_rows[part] > 0 ? measures->parts[part].loss : NAN;
  switch (measure_of(setup)) {
  case CAS_MEASURE_RMSE:
    return sqrt(loss) / cas_encoding_output(setup->encoding, 0)->factor;
  case CAS_MEASURE_RELATIVE_RMSE:
    return sqrt(1 - cas_setup_score(setup, measures, part));
  default:
    return loss;
  }
}

static void add_point(GArray *curve, double x, const CasSetup *setup, const CasMeasures *measures) {
  CasCurvePoint point = {.x = (float)x};
  for (int part = 0; part < CAS_N_PARTS; part++) {
    point.loss[part] = (float)loss_of(setup, measures, part);
    point.score[part] = (float)cas_setup_score(setup, measures, part);
  }
  g_array_append_val(curve, point);
}

/* Only frames are timed, so an epoch's time lies on the line between its neighbours. */
static double seconds_at(const CasHistory *history, int epoch) {
  int before_epoch = 0;
  double before = 0;
  for (int index = 0; index < (int)history->frames->len; index++) {
    const CasFrame *frame = cas_history_frame(history, index);
    if (frame->event.epoch > epoch)
      return before + (frame->seconds - before) * (epoch - before_epoch) /
                          (frame->event.epoch - before_epoch);
    before_epoch = frame->event.epoch;
    before = frame->seconds;
  }
  return before;
}

/* The curves by epoch and by time end on the kept network. */
static void trace(CasTrial *trial, const CasRun *run) {
  const CasHistory *history = &run->history;
  const CasEvent *kept = &cas_run_last_frame(run)->event;
  float next_epoch = 0;
  for (int i = 0; i < (int)history->points->len; i++) {
    const CasPoint *point = cas_history_point(history, i);
    if ((float)point->epoch < next_epoch)
      continue;
    next_epoch = (float)point->epoch * CURVE_SPACING;
    add_point(trial->curves[CAS_BY_EPOCH], point->epoch, run->setup, &point->measures);
    add_point(trial->curves[CAS_BY_SECONDS], seconds_at(history, point->epoch), run->setup,
              &point->measures);
  }
  add_point(trial->curves[CAS_BY_EPOCH], kept->epoch, run->setup, &kept->measures);
  add_point(trial->curves[CAS_BY_SECONDS], run->seconds, run->setup, &kept->measures);
  for (int index = 0; index < (int)history->frames->len; index++) {
    const CasEvent *event = &cas_history_frame(history, index)->event;
    if (event->kind == (run->setup->algorithm->grows ? CAS_EVENT_SIZE_TRAINED : CAS_EVENT_FINISHED))
      add_point(trial->curves[CAS_BY_UNITS], cas_network_hidden_units(event->network), run->setup,
                &event->measures);
  }
}

/* For g_free(); NULL for a regression. */
static CasClassCount *count_classes(const CasRun *run) {
  const GArray *confusion = cas_run_last_frame(run)->confusion;
  CasClassCount *counts =
      confusion ? g_new0(CasClassCount, run->setup->encoding->classes->len + 1) : NULL;
  if (counts)
    cas_count_classes(counts, confusion);
  return counts;
}

CasTrial *cas_trial_new_brief(const CasRun *run) {
  if (run->outcome == CAS_OUTCOME_DIVERGED || run->outcome == CAS_OUTCOME_FAILED)
    return cas_trial_new_failed(cas_outcome_describe(run->outcome));
  const CasNetwork *network = cas_run_last_frame(run)->event.network;
  CasPart part = cas_setup_shown_part(run->setup);
  int n_classes = (int)run->setup->encoding->classes->len;
  CasTrial *trial = cas_trial_new_failed(NULL);
  trial->metrics[CAS_METRIC_ERROR] = cas_run_error(run, part);
  trial->metrics[CAS_METRIC_UNITS] = cas_network_hidden_units(network);
  trial->metrics[CAS_METRIC_CONNECTIONS] = cas_network_connections(network);
  trial->metrics[CAS_METRIC_SECONDS] = run->seconds;
  g_autofree CasClassCount *counts = count_classes(run);
  if (counts) {
    trial->metrics[CAS_METRIC_BALANCED_ACCURACY] = cas_balanced_accuracy(counts, n_classes);
    trial->metrics[CAS_METRIC_F1] = cas_macro_f1(counts, n_classes);
  }
  trial->score = run->scores[part];
  trial->validation_loss = run->validation_loss;
  trial->measure = measure_of(run->setup);
  return trial;
}

CasTrial *cas_trial_new(const CasRun *run) {
  CasTrial *trial = cas_trial_new_brief(run);
  if (trial->failure)
    return trial;
  trial->counts = count_classes(run);
  trial->classes = trial->counts ? cas_encoding_ref(run->setup->encoding) : NULL;
  trial->stretches = run->stretches ? g_array_ref(run->stretches) : NULL;
  trace(trial, run);

  CasEvent event = cas_run_last_frame(run)->event;
  event.population = NULL;
  trial->result = cas_run_new(cas_setup_ref(run->setup));
  trial->result->outcome = run->outcome;
  trial->result->encoder = run->encoder ? cas_network_ref(run->encoder) : NULL;
  memcpy(trial->result->rmse, run->rmse, sizeof run->rmse);
  memcpy(trial->result->scores, run->scores, sizeof run->scores);
  trial->result->stretches = run->stretches ? g_array_ref(run->stretches) : NULL;
  cas_history_add_frame(&trial->result->history, cas_frame_new(&event));
  return trial;
}

CasTrial *cas_trial_ref(CasTrial *trial) {
  return g_atomic_rc_box_acquire(trial);
}

static void clear(gpointer data) {
  CasTrial *trial = data;
  g_free(trial->failure);
  g_free(trial->counts);
  g_clear_pointer(&trial->classes, cas_encoding_unref);
  g_clear_pointer(&trial->stretches, g_array_unref);
  g_clear_pointer(&trial->result, cas_run_unref);
  for (int course = 0; course < CAS_N_COURSES; course++)
    g_array_unref(trial->curves[course]);
}

void cas_trial_unref(CasTrial *trial) {
  g_atomic_rc_box_release_full(trial, clear);
}
