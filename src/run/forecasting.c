/* What a runner's thread does for a forecast, before and after the training that it shows. */
#include "algorithms/encoder.h"
#include "core/parallel.h"
#include "forecast/backtests.h"
#include "forecast/network-rows.h"
#include "run/worker.h"

CasDataset *cas_runner_lag_rows(CasRunner *runner, GError **error) {
  CasSetup *setup = runner->setup;
  if (cas_encoder_code_size(setup->settings) > 0) {
    cas_error_set(error, CAS_ERROR_USAGE, _("A forecast takes no encoder. Set it to none."));
    return NULL;
  }
  if (setup->algorithm->takes == CAS_TAKES_PIXELS) {
    cas_error_set(error, CAS_ERROR_USAGE, _("%s learns from pictures, and these are none."),
                  setup->algorithm->short_name);
    return NULL;
  }
  if (!cas_forecast_check(runner->series, setup->horizon, error))
    return NULL;
  runner->unsettled = cas_settings_copy(setup->settings);
  runner->forecaster = cas_forecaster_fit(runner->series, CAS_END_OF_HISTORY, setup->horizon);
  CasDataset *data =
      cas_network_rows(runner->forecaster, runner->series, CAS_END_OF_HISTORY, setup->seed, error);
  setup->encoding = data ? cas_encoding_ref(runner->forecaster->encoding) : NULL;
  return data;
}

static void ignore_check(G_GNUC_UNUSED gpointer runner, G_GNUC_UNUSED int epoch,
                         G_GNUC_UNUSED int hidden_units,
                         G_GNUC_UNUSED const CasMeasures *measures) {}

static gboolean ignore_event(gpointer runner, G_GNUC_UNUSED const CasEvent *event) {
  return cas_runner_poll_cancel(runner);
}

/* Even its automatic settings come from the steps before the first origin alone. */
static gboolean train_early_network(CasRunner *runner, CasForecaster *early, gint64 origin,
                                    GError **error) {
  const CasSetup *setup = runner->setup;
  CasSettings *settings = runner->unsettled;
  g_autoptr(CasDataset) data = cas_network_rows(early, runner->series, origin, setup->seed, error);
  if (!data)
    return FALSE;
  setup->algorithm->complete(settings, data);
  g_autoptr(CasBackend) backend = cas_runner_open_device(
      runner, data, setup->algorithm->needs(cas_settings_values(settings), data),
      cas_settings_common(settings)->batch_size, error);
  if (!backend)
    return FALSE;
  cas_runner_set_activity(runner, _("Backtesting…"));
  g_auto(CasTrainer) trainer;
  cas_trainer_init(&trainer, backend, settings, setup->seed,
                   &(CasObserver){ignore_check, ignore_event, runner, cas_runner_poll_cancel,
                                  .open_backend = cas_runner_open_backend});
  cas_algorithm_run(setup->algorithm, &trainer);
  if (trainer.best.network && trainer.outcome != CAS_OUTCOME_STOPPED)
    early->network = cas_network_ref(trainer.best.network);
  if (!trainer.error)
    return TRUE;
  g_propagate_error(error, g_steal_pointer(&trainer.error));
  return FALSE;
}

static void add_notice(CasRunner *runner, const GError *error) {
  CAS_LOCK_SCOPE(&runner->lock);
  g_ptr_array_add(runner->notices,
                  g_strdup_printf(_("The network could not be backtested: %s"), error->message));
}

void cas_runner_forecast(CasRunner *runner, CasRun *run) {
  int horizon = runner->setup->horizon;
  gint64 origin = cas_first_origin(runner->series, horizon);
  g_autoptr(CasForecaster) early = cas_forecaster_fit(runner->series, origin, horizon);
  g_autoptr(GError) error = NULL;
  if (run->outcome != CAS_OUTCOME_STOPPED && !train_early_network(runner, early, origin, &error))
    add_notice(runner, error);
  if (!early->network && !cas_runner_poll_cancel(runner))
    run->outcome = CAS_OUTCOME_STOPPED;
  cas_runner_set_activity(runner, _("Backtesting…"));
  runner->forecaster->network = cas_network_ref(cas_run_last_frame(run)->event.network);
  run->forecast = cas_backtest(runner->series, runner->forecaster, early);
  cas_runner_set_activity(runner, NULL);

  /* Whether anything was learnt is for the backtests to say, and not for one method's rows. */
  if (run->forecast->score.verdict == CAS_FORECAST_BASELINE &&
      !cas_outcome_is_cut_short(run->outcome))
    run->outcome = CAS_OUTCOME_NOTHING_LEARNT;
  else if (run->outcome == CAS_OUTCOME_NOTHING_LEARNT)
    run->outcome = CAS_OUTCOME_NO_GAIN;
}
