#include "run/run.h"

#include "algorithms/prune.h"
#include "core/error.h"
#include "network/members.h"
#include "network/size-text.h"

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

const char *cas_row_use_label(CasRowUse use) {
  static const char *const labels[] = {N_("Training"), N_("Validation (chose the model)"),
                                       N_("Cross-validation (chose the model)"),
                                       N_("Validation (chose, then trained it)"), N_("Test")};
  return _(labels[use]);
}

const char *cas_row_use_describe(CasRowUse use) {
  static const char *const phrases[] = {
      N_("training rows"), N_("validation rows that chose the model"),
      N_("cross-validated rows that chose the model"),
      N_("validation rows that chose and trained the model"), N_("test rows")};
  return _(phrases[use]);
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

const char *cas_outcome_describe(CasOutcome outcome) {
  static const char *const sentences[] = {
      [CAS_OUTCOME_RUNNING] = N_("Training is under way."),
      [CAS_OUTCOME_SOLVED] = N_("Solved: every training row is right."),
      [CAS_OUTCOME_NO_GAIN] = N_("Further training brought no gain."),
      [CAS_OUTCOME_SIZE_LIMIT] = N_("The limit on hidden units was reached."),
      [CAS_OUTCOME_EPOCH_LIMIT] = N_("The limit on epochs was reached."),
      [CAS_OUTCOME_GENERATION_LIMIT] = N_("The limit on generations was reached."),
      [CAS_OUTCOME_LINEAR] = N_("A linear model is enough: hidden units brought no clear gain."),
      [CAS_OUTCOME_TIME_LIMIT] = N_("The time budget is spent; the best network so far is kept."),
      [CAS_OUTCOME_CHOSEN] = N_("This network was chosen from a population."),
      [CAS_OUTCOME_STOPPED] = N_("Stopped; the best network so far is kept."),
      [CAS_OUTCOME_DIVERGED] =
          N_("Training diverged, even with smaller steps; the last good network is kept."),
      [CAS_OUTCOME_NOTHING_LEARNT] = N_("As far as the data can tell, nothing was learnt: always "
                                        "giving the same answer does about as well."),
      [CAS_OUTCOME_FAILED] = N_("The device failed; the best network so far is kept."),
  };
  return _(sentences[outcome]);
}

static char *describe_activity(const CasRun *run, const CasEvent *event) {
  switch (event->kind) {
  case CAS_EVENT_SEARCHING:
    return g_strdup(_("training candidates"));
  case CAS_EVENT_UNIT_ADDED:
    return g_strdup(_("added"));
  case CAS_EVENT_SIZE_TRAINED:
    return g_strdup(_("trained"));
  default:
    if (event->stage > 0)
      return g_strdup_printf(_("training, stage %d"), event->stage);
    return g_strdup(run->setup->algorithm->has_candidates ? _("training outputs") : _("training"));
  }
}

char *cas_run_describe_frame(const CasRun *run, const CasFrame *frame) {
  const CasEvent *event = &frame->event;
  int units = cas_network_hidden_units(event->network);
  if (event->kind == CAS_EVENT_FINISHED && cas_network_kind(event->network) == CAS_KIND_COMMITTEE)
    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "Kept %d networks · %d hidden unit",
                                       "Kept %d networks · %d hidden units", units),
                           event->network->n_members, units);
  if (event->kind == CAS_EVENT_FINISHED)
    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "Kept %d hidden unit · %d epochs in all",
                                       "Kept %d hidden units · %d epochs in all", units),
                           units, event->epoch);
  if (event->kind == CAS_EVENT_ENCODING)
    return run->encoder
               ? g_strdup(_("Encoder trained"))
               : g_strdup_printf(_("Training the encoder · epoch %u"), run->reconstruction->len);
  if (event->kind == CAS_EVENT_PRUNED ||
      (event->network->mask && cas_wants_pruning(run->setup->settings)))
    return g_strdup_printf(g_dngettext(GETTEXT_PACKAGE, "Pruning · %d connection left · epoch %d",
                                       "Pruning · %d connections left · epoch %d",
                                       cas_network_connections(event->network)),
                           cas_network_connections(event->network), event->epoch);
  if (event->population)
    return g_strdup_printf(_("Generation %d · %s"), event->population->generation,
                           cas_origin_label(event->population->latest));
  if (!run->setup->algorithm->grows)
    return g_strdup_printf(run->setup->algorithm->evolves
                               ? _("Training the first population · epoch %d")
                               : _("Training · epoch %d"),
                           event->epoch);
  g_autofree char *activity = describe_activity(run, event);
  if (cas_setup_cross_validates(run->setup)) {
    g_autofree char *network = cas_network_describe(event->network);
    return g_strdup_printf(_("%s · %s · epoch %d"), network,
                           event->kind == CAS_EVENT_UNIT_ADDED ? _("new units") : activity,
                           event->epoch);
  }
  units += event->kind == CAS_EVENT_SEARCHING;
  if (units == 0)
    return g_strdup_printf(_("No hidden unit · %s · epoch %d"), activity, event->epoch);
  int block = event->network->groups[MAX(event->network->n_groups - 2, 0)].n_units;
  if (block > 1 && event->kind != CAS_EVENT_SEARCHING)
    return g_strdup_printf(_("Units %d–%d · %s · epoch %d"), units - block + 1, units, activity,
                           event->epoch);
  return g_strdup_printf(_("Unit %d · %s · epoch %d"), units, activity, event->epoch);
}

static char *describe_score(const CasSetup *setup, const CasMeasures *measures, CasRowUse use) {
  double score = cas_setup_score(setup, measures, cas_setup_shown_part(setup));
  if (setup->encoding->task == CAS_TASK_REGRESSION)
    return g_strdup_printf(_("R² %.3f on %s"), score, cas_row_use_describe(use));
  if (use == CAS_USE_TEST || use == CAS_USE_TRAINING)
    return g_strdup_printf(
        use == CAS_USE_TEST ? _("%.2f%% test error") : _("%.2f%% training error"), 100 - score);
  return g_strdup_printf(_("%.2f%% error on %s"), 100 - score, cas_row_use_describe(use));
}

char *cas_run_describe_score(const CasRun *run, const CasFrame *frame) {
  const GArray *curve = run->reconstruction;
  if (run->forecast && frame == cas_run_last_frame(run))
    return cas_forecast_headline(run->forecast);
  if (frame->event.kind == CAS_EVENT_ENCODING && curve->len > 0)
    return g_strdup_printf(
        _("reconstruction error %.4g"),
        g_array_index(curve, CasPoint, curve->len - 1).measures.parts[CAS_TRAIN].loss);
  if (!cas_frame_is_structural(frame) &&
      (run->history.points->len == 0 ||
       frame->event.epoch < cas_history_point(&run->history, 0)->epoch))
    return g_strdup(_("not measured yet"));
  return describe_score(run->setup, &frame->event.measures,
                        cas_run_row_use(run, frame, cas_setup_shown_part(run->setup)));
}

char *cas_setup_describe_score(const CasSetup *setup, const CasMeasures *measures) {
  return describe_score(setup, measures,
                        cas_setup_row_use(setup, cas_setup_shown_part(setup), FALSE));
}
