#include "run/run.h"

#include "core/error.h"
#include "network/members.h"

#define FEW_CELLS 4000

const char *const cas_outcome_ids[] = {
    "running",    "solved",  "no-gain",  "size-limit", "epoch-limit", "generation-limit", "linear",
    "time-limit", "stopped", "diverged", "failed",     "chosen",      "nothing-learnt",   NULL};

static GArray *share(GArray *array) {
  return array ? g_array_ref(array) : NULL;
}

CasSetup *cas_setup_new(void) {
  CasSetup *setup = g_atomic_rc_box_new0(CasSetup);
  setup->scatter = g_array_new(FALSE, FALSE, sizeof(float));
  setup->actual = g_array_new(FALSE, FALSE, sizeof(float));
  return setup;
}

CasSetup *cas_setup_copy(const CasSetup *setup) {
  CasSetup *copy = g_atomic_rc_box_new(CasSetup);
  *copy = *setup;
  copy->data_name = g_strdup(setup->data_name);
  copy->preset = g_strdup(setup->preset);
  copy->command = g_strdup(setup->command);
  copy->settings = cas_settings_copy(setup->settings);
  copy->device_id = copy->device_name = copy->device_reason = NULL;
  copy->question = g_strdup(setup->question);
  copy->split = g_strdup(setup->split);
  copy->group_column = g_strdup(setup->group_column);
  copy->baseline = share(setup->baseline);
  cas_encoding_ref(copy->encoding);
  for (int part = 0; part < CAS_N_PARTS; part++)
    if (copy->kept[part])
      cas_kept_rows_ref(copy->kept[part]);
  g_array_ref(copy->scatter);
  g_array_ref(copy->actual);
  return copy;
}

CasSetup *cas_setup_ref(CasSetup *setup) {
  return g_atomic_rc_box_acquire(setup);
}

static void clear_setup(gpointer data) {
  CasSetup *setup = data;
  g_free(setup->data_name);
  g_free(setup->preset);
  g_free(setup->command);
  g_clear_pointer(&setup->settings, cas_settings_free);
  g_free(setup->device_id);
  g_free(setup->device_name);
  g_free(setup->device_reason);
  g_clear_pointer(&setup->encoding, cas_encoding_unref);
  g_free(setup->question);
  g_free(setup->split);
  g_free(setup->group_column);
  g_clear_pointer(&setup->baseline, g_array_unref);
  for (int part = 0; part < CAS_N_PARTS; part++)
    g_clear_pointer(&setup->kept[part], cas_kept_rows_unref);
  g_array_unref(setup->scatter);
  g_array_unref(setup->actual);
}

void cas_setup_unref(CasSetup *setup) {
  g_atomic_rc_box_release_full(setup, clear_setup);
}

gboolean cas_setup_cross_validates(const CasSetup *setup) {
  return setup->algorithm->cross_validates;
}

CasPart cas_setup_shown_part(const CasSetup *setup) {
  if (setup->n_rows[CAS_TEST] > 0)
    return CAS_TEST;
  return setup->n_rows[CAS_VALIDATION] > 0 ? CAS_VALIDATION : CAS_TRAIN;
}

CasRowUse cas_setup_row_use(const CasSetup *setup, CasPart part, gboolean is_kept) {
  if (part != CAS_VALIDATION)
    return part == CAS_TRAIN ? CAS_USE_TRAINING : CAS_USE_TEST;
  if (cas_setup_cross_validates(setup))
    return CAS_USE_FOLDS;
  return is_kept && cas_settings_has(setup->settings, "final-epochs") &&
                 cas_settings_int(setup->settings, "final-epochs") > 0
             ? CAS_USE_CHOICE_FIRST
             : CAS_USE_CHOICE;
}

double cas_setup_score(const CasSetup *setup, const CasMeasures *measures, CasPart part) {
  if (setup->n_rows[part] == 0)
    return NAN;
  if (setup->encoding->task == CAS_TASK_CLASSIFICATION)
    return 100 - 100.0 * measures->parts[part].wrong / setup->n_rows[part];
  double variance = setup->target_variance[part];
  return variance > 0 ? 1 - measures->parts[part].loss / variance : NAN;
}

CasRun *cas_run_new(CasSetup *setup) {
  CasRun *run = g_atomic_rc_box_new0(CasRun);
  run->setup = setup;
  run->validation_loss = NAN;
  cas_history_init(&run->history);
  run->reconstruction = g_array_new(FALSE, FALSE, sizeof(CasPoint));
  for (int part = 0; part < CAS_N_PARTS; part++)
    run->scores[part] = CAS_NO_SCORE;
  return run;
}

CasRun *cas_run_copy(const CasRun *run) {
  CasRun *copy = g_atomic_rc_box_new(CasRun);
  *copy = *run;
  cas_setup_ref(copy->setup);
  cas_history_init_copy(&copy->history, &run->history);
  if (run->encoder)
    cas_network_ref(run->encoder);
  copy->reconstruction = g_array_copy(run->reconstruction);
  copy->unpredicted = share(run->unpredicted);
  copy->stretches = share(run->stretches);
  copy->certainty = cas_certainty_copy(&run->certainty);
  if (run->forecast)
    cas_forecast_ref(run->forecast);
  if (run->frontier) {
    cas_frontier_ref(run->frontier);
    g_ptr_array_ref(run->results);
  }
  return copy;
}

CasRun *cas_run_ref(CasRun *run) {
  return g_atomic_rc_box_acquire(run);
}

void cas_run_drop_frontier(CasRun *run) {
  g_clear_pointer(&run->frontier, cas_frontier_unref);
  g_clear_pointer(&run->results, g_ptr_array_unref);
}

static void clear_run(gpointer data) {
  CasRun *run = data;
  cas_setup_unref(run->setup);
  cas_history_clear(&run->history);
  g_clear_pointer(&run->encoder, cas_network_unref);
  g_array_unref(run->reconstruction);
  g_clear_pointer(&run->unpredicted, g_array_unref);
  g_clear_pointer(&run->stretches, g_array_unref);
  cas_certainty_clear(&run->certainty);
  g_clear_pointer(&run->forecast, cas_forecast_unref);
  cas_run_drop_frontier(run);
}

void cas_run_unref(CasRun *run) {
  g_atomic_rc_box_release_full(run, clear_run);
}

const CasFrame *cas_run_last_frame(const CasRun *run) {
  return cas_history_frame(&run->history, (int)run->history.frames->len - 1);
}

double cas_run_error(const CasRun *run, CasPart part) {
  const CasSetup *setup = run->setup;
  if (setup->n_rows[part] == 0)
    return NAN;
  return setup->encoding->task == CAS_TASK_CLASSIFICATION
             ? 100.0 * cas_run_last_frame(run)->event.measures.parts[part].wrong /
                   setup->n_rows[part]
             : run->rmse[part];
}

CasRowUse cas_run_row_use(const CasRun *run, const CasFrame *frame, CasPart part) {
  return cas_setup_row_use(run->setup, part,
                           frame->event.kind == CAS_EVENT_FINISHED &&
                               run->outcome != CAS_OUTCOME_CHOSEN);
}

CasModel *cas_run_frame_model(const CasRun *run, const CasFrame *frame) {
  const CasSetup *setup = run->setup;
  CasNetwork *network = frame->event.network;
  if (!network->weights ||
      (!run->encoder && network->n_inputs != (int)setup->encoding->inputs->len))
    return NULL;
  CasModel *model = cas_model_assemble(setup->encoding, network, run->encoder, setup->data_name);
  model->baseline = share(setup->baseline);
  model->group_column = g_strdup(setup->group_column);
  model->is_in_time = setup->split_by == CAS_SPLIT_TIME;
  model->horizon = setup->horizon;
  if (frame != cas_run_last_frame(run))
    return model;
  const CasCertainty *certainty = &run->certainty;
  if (certainty->threshold.goal != CAS_GOAL_LIKELIEST)
    model->threshold = cas_step_probability(certainty->threshold.step);
  model->intervals = certainty->intervals ? cas_intervals_ref(certainty->intervals) : NULL;
  return model;
}

CasModel *cas_run_model(const CasRun *run) {
  g_assert(run->outcome != CAS_OUTCOME_RUNNING);
  return cas_run_frame_model(run, cas_run_last_frame(run));
}

CasRun *cas_run_with_few_rows(const CasRun *run) {
  CasSetup *setup = cas_setup_copy(run->setup);
  setup->device_id = g_strdup(run->setup->device_id);
  setup->device_name = g_strdup(run->setup->device_name);
  setup->device_reason = g_strdup(run->setup->device_reason);
  for (int part = 0; part < CAS_N_PARTS; part++) {
    g_autoptr(CasKeptRows) all = setup->kept[part];
    setup->kept[part] = all ? cas_kept_rows_thin(all, FEW_CELLS) : NULL;
  }
  CasRun *copy = cas_run_copy(run);
  cas_setup_unref(copy->setup);
  copy->setup = setup;
  return copy;
}

const CasIndividual *cas_run_find_individual(const CasRun *run, int id) {
  for (int index = 0; index < (int)run->history.frames->len; index++) {
    const CasEvent *event = &cas_history_frame(&run->history, index)->event;
    for (int rank = 0; event->population && rank < (int)event->population->members->len; rank++)
      if (cas_population_member(event->population, rank)->id == id)
        return cas_population_member(event->population, rank);
  }
  return NULL;
}
