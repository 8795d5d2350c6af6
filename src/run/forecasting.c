/* What a runner's thread does for a forecast, before and after the training that it shows. */
#include "algorithms/encoder.h"
#include "core/parallel.h"
#include "forecast/backtests.h"
#include "forecast/network-rows.h"
#include "run/worker.h"

/* Auto's usual thousands of units would learn a series' overlapping rows by heart. */
#define AUTO_UNITS "48"

static void bound_auto(CasSetup *setup) {
  g_autoptr(CasSettings) usual = cas_settings_new(setup->algorithm->settings);
  if (setup->algorithm->cross_validates &&
      cas_settings_common(setup->settings)->max_hidden == cas_settings_common(usual)->max_hidden)
    cas_settings_set(setup->settings, "max-hidden", AUTO_UNITS, NULL);
}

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
  bound_auto(setup);
  runner->unsettled = cas_settings_copy(setup->settings);
  runner->forecaster = cas_forecaster_fit(runner->series, CAS_END_OF_HISTORY, setup->horizon);
  CasDataset *data =
      cas_network_rows(runner->forecaster, runner->series, CAS_END_OF_HISTORY, setup->seed, error);
  setup->encoding = data ? cas_encoding_ref(runner->forecaster->encoding) : NULL;
  return data;
}

/* Even its automatic settings come from the steps before the first origin alone. */
static gboolean train_early_network(CasRunner *runner, CasForecaster *early, gint64 origin,
                                    GError **error) {
  g_autoptr(CasDataset) data =
      cas_network_rows(early, runner->series, origin, runner->setup->seed, error);
  CasTrained result = {0};
  gboolean is_done = data && cas_runner_train_aside(runner, runner->unsettled, data,
                                                    _("Backtesting…"), &result, error);
  early->network = result.network;
  return is_done;
}

static void add_notice(CasRunner *runner, char *notice) {
  CAS_LOCK_SCOPE(&runner->lock);
  g_ptr_array_add(runner->notices, notice);
}

void cas_runner_forecast(CasRunner *runner, CasRun *run) {
  int horizon = runner->setup->horizon;
  gint64 origin = cas_first_origin(runner->series, horizon);
  g_autoptr(CasForecaster) early = cas_forecaster_fit(runner->series, origin, horizon);
  g_autoptr(GError) error = NULL;
  if (run->outcome != CAS_OUTCOME_STOPPED && !train_early_network(runner, early, origin, &error))
    add_notice(runner,
               g_strdup_printf(_("The network could not be backtested: %s"), error->message));
  if (!early->network && !cas_runner_poll_cancel(runner))
    run->outcome = CAS_OUTCOME_STOPPED;
  cas_runner_set_activity(runner, _("Backtesting…"));
  runner->forecaster->network = cas_network_ref(cas_run_last_frame(run)->event.network);
  run->forecast = cas_backtest(runner->series, runner->forecaster, early);
  cas_runner_set_activity(runner, NULL);
  for (guint i = 0; i < run->forecast->remarks->len; i++)
    add_notice(runner, g_strdup(run->forecast->remarks->pdata[i]));

  /* Whether anything was learnt is for the backtests to say, and not for one method's rows. */
  if (run->forecast->score.verdict == CAS_FORECAST_BASELINE &&
      !cas_outcome_is_cut_short(run->outcome))
    run->outcome = CAS_OUTCOME_NOTHING_LEARNT;
  else if (run->outcome == CAS_OUTCOME_NOTHING_LEARNT)
    run->outcome = CAS_OUTCOME_NO_GAIN;
}
