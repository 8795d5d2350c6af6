#include "cli/cli.h"
#include "cli/data-arguments.h"
#include "core/file.h"
#include "run/run-file.h"

typedef struct {
  char *output;
  CasDataArguments data;
} Arguments;

static const CasOption options[] = {
    {"output", 'o', G_OPTION_ARG_FILENAME, offsetof(Arguments, output),
     N_("Write the CSV to a file, not to stdout"), N_("FILE")},
    {0},
};

static gboolean check(const Arguments *arguments, char **operands, GError **error) {
  guint count = g_strv_length(operands);
  if (count < 1 || count > 2)
    return cas_fail(error, CAS_ERROR_USAGE,
                    _("Name a saved run, and then perhaps one file of newer data."));
  for (guint i = 0; arguments->output && i < count; i++)
    if (!cas_cli_check_output(arguments->output, operands[i], error))
      return FALSE;
  return TRUE;
}

static CasForecast *make_forecast(const Arguments *arguments, const CasRun *saved,
                                  const char *source, GError **error) {
  if (!saved->forecast) {
    cas_error_set(error, CAS_ERROR_USAGE,
                  _("This run is no forecaster. Use “predict”, or train with --forecast."));
    return NULL;
  }
  if (!source && saved->forecast->history)
    return cas_forecast_ref(saved->forecast);
  if (!source) {
    cas_error_set(error, CAS_ERROR_USAGE,
                  _("This run was saved without its series. Name the data to go on from."));
    return NULL;
  }
  g_autoptr(CasSeriesSet) newer =
      cas_data_arguments_newer_series(&arguments->data, saved->forecast->format, source, error);
  return newer ? cas_forecast_continue(saved->forecast, newer, error) : NULL;
}

static gboolean run(const CasCall *call, GError **error) {
  const Arguments *arguments = call->arguments;
  if (!check(arguments, call->operands, error))
    return FALSE;
  g_autoptr(CasRun) saved = cas_run_load(call->operands[0], error);
  g_autoptr(CasForecast) forecast =
      saved ? make_forecast(arguments, saved, call->operands[1], error) : NULL;
  if (!forecast)
    return FALSE;
  for (guint i = 0; i < forecast->remarks->len; i++)
    g_printerr("%s\n", (const char *)forecast->remarks->pdata[i]);
  g_autofree char *verdict = cas_forecast_describe_verdict(forecast);
  if (forecast->score.verdict == CAS_FORECAST_BASELINE)
    g_printerr("%s\n", verdict);
  g_autofree char *csv = cas_forecast_to_csv(forecast);
  if (arguments->output)
    return cas_file_write(arguments->output, csv, strlen(csv), error);
  (void)fputs(csv, stdout);
  return TRUE;
}

const CasCommand cas_command_forecast = {
    .name = "forecast",
    .brief = N_("Continue a series with a saved forecaster"),
    .usage = N_("RUN [DATA]"),
    .summary =
        N_("Give the steps after a forecaster’s own series, or after newer DATA, as CSV with "
           "an interval that should hold nine values in ten. Nothing is trained."),
    .operands = CAS_ANY_OPERANDS,
    .size = sizeof(Arguments),
    .options = {{options, 0}, {cas_reading_options, offsetof(Arguments, data)}},
    .run = run,
};
