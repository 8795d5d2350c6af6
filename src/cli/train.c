#include "cli/cli.h"
#include "cli/data-arguments.h"
#include "cli/forecast-summary.h"
#include "cli/progress.h"
#include "cli/run-summary.h"
#include "cli/signals.h"
#include "cli/threshold-arguments.h"
#include "data/samples.h"
#include "devices/devices.h"
#include "run/checkpoint.h"
#include "run/recovery.h"
#include "run/run-file.h"
#include "run/suitability.h"
#include "study/plan.h"

typedef struct {
  char *algorithm;
  char *preset;
  char **assignments;
  char *seed;
  char *device;
  int threads;
  char *output;
  gboolean without_rows;
  char *checkpoints;
  double checkpoint_seconds;
  gboolean as_json;
  CasThresholdArguments threshold;
  CasDataArguments data;
} Arguments;

static const CasOption options[] = {
    {"algorithm", 0, G_OPTION_ARG_STRING, offsetof(Arguments, algorithm),
     N_("One of those below (default: auto; casper for a sample)"), N_("ID")},
    {"preset", 0, G_OPTION_ARG_STRING, offsetof(Arguments, preset), N_("Follow a paper’s protocol"),
     N_("NAME")},
    {"set", 0, G_OPTION_ARG_STRING_ARRAY, offsetof(Arguments, assignments),
     N_("Change a setting; repeatable"), N_("KEY=VALUE")},
    {"seed", 0, G_OPTION_ARG_STRING, offsetof(Arguments, seed),
     N_("Decides the split and the first weights (default: 1)"), "N"},
    {"device", 0, G_OPTION_ARG_STRING, offsetof(Arguments, device),
     N_("Where to train (default: auto)"), "auto|cpu|opencl[:N]"},
    {"threads", 0, G_OPTION_ARG_INT, offsetof(Arguments, threads),
     N_("CPU threads (default: one a processor)"), "N"},
    {"output", 'o', G_OPTION_ARG_FILENAME, offsetof(Arguments, output),
     N_("Save the run, with a sample of the data’s rows"), "RUN.cascade"},
    {"without-rows", 0, G_OPTION_ARG_NONE, offsetof(Arguments, without_rows),
     N_("Leave the data’s rows out of the saved run, to pass it on"), NULL},
    {"checkpoints", 0, G_OPTION_ARG_FILENAME, offsetof(Arguments, checkpoints),
     N_("Where a long run keeps the checkpoint that it resumes from (default: the user’s cache)"),
     N_("DIR|none")},
    {"checkpoint-every", 0, G_OPTION_ARG_DOUBLE, offsetof(Arguments, checkpoint_seconds),
     N_("Time between checkpoints (default: 60)"), N_("SECONDS")},
    {"json", 0, G_OPTION_ARG_NONE, offsetof(Arguments, as_json), N_("Print one JSON object"), NULL},
    {0},
};

static const CasAlgorithm *parent_of(const CasAlgorithm *variant) {
  int index = 0;
  while (cas_algorithm_at(index)->settings != variant->settings)
    index++;
  return cas_algorithm_at(index);
}

static char *describe_algorithms(void) {
  GString *text = g_string_new(NULL);
  for (int i = 0; cas_algorithm_at(i); i++) {
    const CasAlgorithm *algorithm = cas_algorithm_at(i);
    g_autofree char *name = cas_algorithm_cite(algorithm, _(algorithm->name));
    g_string_append_printf(text, "%s: %s\n  %s\n", algorithm->id, name, _(algorithm->summary));
    for (const char *const *change = algorithm->defaults; change && *change; change++)
      g_string_append_printf(text, _("  It has the settings of %s, and starts with %s.\n"),
                             parent_of(algorithm)->id, *change);
    for (const CasPreset *preset = algorithm->presets; preset && preset->id; preset++)
      g_string_append_printf(text, "  --preset %-22s%s\n", preset->id, _(preset->label));
    g_autoptr(CasSettings) usual = cas_settings_new(algorithm->settings);
    for (const CasSettingSpec *spec = algorithm->settings; !algorithm->defaults && spec->key;
         spec++) {
      g_autofree char *range = cas_setting_describe_range(spec);
      g_autofree char *assignment =
          g_strconcat(spec->key, "=", cas_settings_text(usual, spec->key), NULL);
      g_string_append_printf(text, "  --set %-24s %s (%s)\n", assignment, _(spec->help), range);
    }
    g_string_append_c(text, '\n');
  }
  return g_string_free(text, FALSE);
}

static CasSettings *choose_settings(const Arguments *arguments, const CasAlgorithm *algorithm,
                                    CasTask task, GError **error) {
  g_autoptr(CasSettings) settings =
      cas_algorithm_settings(algorithm, arguments->preset, task, error);
  if (!settings ||
      !cas_settings_assign(settings, (const char *const *)arguments->assignments, error))
    return NULL;
  return g_steal_pointer(&settings);
}

/* Everything that can be checked before a large file is read. */
static gboolean plan(const Arguments *arguments, const char *source, CasExperiment *experiment,
                     GError **error) {
  *experiment = (CasExperiment){.preset = arguments->preset,
                                .seed = 1,
                                .device = arguments->device ? arguments->device : "auto",
                                .threads = arguments->threads,
                                .checkpoint_seconds = arguments->checkpoint_seconds};
  if (!(arguments->checkpoint_seconds >= 0 && arguments->checkpoint_seconds < 1e9))
    return cas_fail(error, CAS_ERROR_USAGE, _("--checkpoint-every must be a number of seconds."));
  if (arguments->seed &&
      !g_ascii_string_to_unsigned(arguments->seed, 10, 0, G_MAXINT64, &experiment->seed, NULL))
    return cas_fail(error, CAS_ERROR_USAGE, _("--seed must be a whole number from 0, not “%s”."),
                    arguments->seed);
  if (!cas_cli_check_threads(arguments->threads, error) ||
      !cas_threshold_arguments_check(&arguments->threshold, NULL, 0, error))
    return FALSE;
  experiment->algorithm = arguments->algorithm || arguments->preset
                              ? cas_algorithm_find(arguments->algorithm, arguments->preset, error)
                              : cas_algorithm_default(g_str_has_prefix(source, CAS_SAMPLE_PREFIX));
  if (!experiment->algorithm || !cas_device_id_check(experiment->device, error))
    return FALSE;
  /* Sequences change the default algorithm, so a setting may still prove to be that one's. */
  g_autoptr(GError) misfit = NULL;
  g_autoptr(CasSettings) settings =
      choose_settings(arguments, experiment->algorithm, CAS_TASK_GUESS, &misfit);
  for (int i = 0; !settings && !arguments->algorithm && cas_algorithm_at(i); i++)
    if (cas_algorithm_at(i)->takes == CAS_TAKES_SEQUENCES)
      settings = choose_settings(arguments, cas_algorithm_at(i), CAS_TASK_GUESS, NULL);
  if (!settings)
    g_propagate_error(error, g_steal_pointer(&misfit));
  return settings != NULL;
}

/* A run that cannot go where it should is left where the window will offer it back. */
static gboolean save(const CasRun *run, const Arguments *arguments, GError **error) {
  if (cas_run_save_as(run, arguments->without_rows, arguments->output, error))
    return TRUE;
  g_autoptr(CasRecovery) recovery = cas_recovery_new();
  g_autofree char *spare = cas_recovery_new_run_path(recovery);
  g_autofree char *shown = g_filename_display_name(spare);
  if (cas_run_save_as(run, arguments->without_rows, spare, NULL))
    g_printerr(_("The run is kept as “%s”.\n"), shown);
  else
    cas_recovery_discard(recovery);
  return FALSE;
}

static gboolean conclude(const Arguments *arguments, CasRunner *runner, GError **error) {
  g_autoptr(CasRun) run = cas_runner_snapshot(runner);
  g_autoptr(GError) missed = NULL;
  if (run && run->outcome != CAS_OUTCOME_RUNNING) {
    /* A goal that cannot be met is an error, but no reason to lose the run. */
    g_autoptr(CasRun) trained = run;
    run = cas_threshold_arguments_apply(&arguments->threshold, trained, &missed);
    run = run ? run : g_steal_pointer(&trained);
    /* Saved first, because printing can wait for ever on a reader. */
    gboolean saved = !arguments->output || save(run, arguments, error);
    if (run->forecast)
      (arguments->as_json ? cas_cli_report_forecast_json : cas_cli_report_forecast_text)(run);
    else
      (arguments->as_json ? cas_cli_report_json : cas_cli_report_text)(run);
    if (!saved)
      return FALSE;
    if (run->outcome == CAS_OUTCOME_DIVERGED)
      return cas_fail(error, CAS_ERROR_DATA, "%s", cas_outcome_describe(run->outcome));
    if (run->outcome == CAS_OUTCOME_STOPPED && arguments->as_json)
      g_printerr("%s\n", cas_outcome_describe(run->outcome));
  }
  const GError *failure = cas_runner_error(runner) ? cas_runner_error(runner) : missed;
  if (failure)
    g_propagate_error(error, g_error_copy(failure));
  return !failure;
}

static char *write_command(char **words) {
  GString *command = g_string_new("cascade-lab-cli");
  for (; *words; words++) {
    g_autofree char *word = g_filename_display_name(*words);
    cas_command_append(command, word);
  }
  return g_string_free(command, FALSE);
}

static gboolean load_series(const Arguments *arguments, const char *source,
                            CasExperiment *experiment, GError **error) {
  if (arguments->threshold.goal)
    return cas_fail(error, CAS_ERROR_USAGE, _("A threshold is for two classes, not a forecast."));
  experiment->series =
      cas_data_arguments_series(&arguments->data, source, &experiment->horizon, error);
  return experiment->series != NULL;
}

/* Where the user names no algorithm, the data has a say. */
static gboolean load_problem(const Arguments *arguments, const char *source,
                             CasExperiment *experiment, GError **error) {
  CasProblem *problem = cas_data_arguments_load(&arguments->data, source, error);
  experiment->problem = problem;
  if (problem && !arguments->algorithm)
    experiment->algorithm =
        cas_algorithm_for(problem, arguments->preset, g_str_has_prefix(source, CAS_SAMPLE_PREFIX));
  return problem &&
         cas_threshold_arguments_check(&arguments->threshold, problem, experiment->seed, error);
}

static gboolean train(const CasCall *call, GError **error) {
  Arguments *arguments = call->arguments;
  const char *source = call->operands[0];
  CasExperiment experiment;
  if (!plan(arguments, source, &experiment, error) ||
      (arguments->output && !cas_cli_check_run_output(arguments->output, source, error)))
    return FALSE;
  cas_data_arguments_suit(&arguments->data, experiment.algorithm, arguments->preset);
  arguments->data.device = experiment.device;
  arguments->data.threads = experiment.threads;

  gboolean is_loaded =
      (arguments->data.horizon ? load_series : load_problem)(arguments, source, &experiment, error);
  g_autoptr(CasProblem) problem = experiment.problem;
  g_autoptr(CasSeriesSet) series = experiment.series;
  g_autoptr(CasSettings) settings =
      is_loaded ? choose_settings(arguments, experiment.algorithm,
                                  series ? CAS_TASK_REGRESSION : problem->task, error)
                : NULL;
  if (!settings)
    return FALSE;
  experiment.settings = settings;
  g_autofree char *checkpoints =
      arguments->checkpoints ? g_strdup(arguments->checkpoints) : cas_checkpoint_folder();
  experiment.checkpoints = g_str_equal(checkpoints, "none") ? NULL : checkpoints;
  g_autofree char *command = write_command(call->words);
  experiment.command = command;
  experiment.uses_up_table = TRUE;
  cas_cli_catch_signals();
  g_autoptr(CasRunner) runner = cas_runner_start(&experiment, FALSE);
  /* The table can be half of all memory, and the runner needs it only to start. */
  g_clear_pointer(&problem, cas_problem_unref);
  cas_cli_follow(runner);
  return conclude(arguments, runner, error);
}

const CasCommand cas_command_train = {
    .name = "train",
    .brief = N_("Train a network"),
    .usage = N_("DATA"),
    .summary = N_("Train a network on a data file or sample:NAME."),
    .describe = describe_algorithms,
    .operands = CAS_ONE_OPERAND,
    .size = sizeof(Arguments),
    .options = {{options, 0},
                {cas_threshold_options, offsetof(Arguments, threshold)},
                {cas_task_options, offsetof(Arguments, data)},
                {cas_reading_options, offsetof(Arguments, data)}},
    .run = train,
};
