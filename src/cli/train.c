#include "cli/cli.h"
#include "cli/data-arguments.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "compute/devices.h"
#include "data/samples.h"
#include "run/checkpoint.h"
#include "run/recovery.h"
#include "run/run-file.h"

#define MAX_THREADS 1024

typedef struct {
  char *algorithm;
  char *preset;
  char **assignments;
  char *seed;
  char *device;
  int threads;
  char *output;
  char *checkpoints;
  double checkpoint_seconds;
  gboolean as_json;
} Arguments;

static void clear_arguments(Arguments *arguments) {
  g_free(arguments->algorithm);
  g_free(arguments->preset);
  g_strfreev(arguments->assignments);
  g_free(arguments->seed);
  g_free(arguments->device);
  g_free(arguments->output);
  g_free(arguments->checkpoints);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, clear_arguments)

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
    for (const CasSettingSpec *spec = algorithm->settings; !algorithm->defaults && spec->key;
         spec++) {
      g_autofree char *range = cas_setting_describe_range(spec);
      g_autofree char *assignment =
          g_strconcat(spec->key, "=", spec->batched ? CAS_SETTING_AUTO : spec->initial, NULL);
      g_string_append_printf(text, "  --set %-24s %s (%s)\n", assignment, _(spec->help), range);
    }
    g_string_append_c(text, '\n');
  }
  return g_string_free(text, FALSE);
}

static GOptionContext *new_context(Arguments *arguments) {
  const GOptionEntry entries[] = {
      {"algorithm", 0, 0, G_OPTION_ARG_STRING, &arguments->algorithm,
       N_("One of those below (default: auto; casper for a sample)"), N_("ID")},
      {"preset", 0, 0, G_OPTION_ARG_STRING, &arguments->preset, N_("Follow a paper’s protocol"),
       N_("NAME")},
      {"set", 0, 0, G_OPTION_ARG_STRING_ARRAY, &arguments->assignments,
       N_("Change a setting; repeatable"), N_("KEY=VALUE")},
      {"seed", 0, 0, G_OPTION_ARG_STRING, &arguments->seed,
       N_("Decides the split and the first weights (default: 1)"), "N"},
      {"device", 0, 0, G_OPTION_ARG_STRING, &arguments->device,
       N_("Where to train (default: auto)"), "auto|cpu|opencl[:N]"},
      {"threads", 0, 0, G_OPTION_ARG_INT, &arguments->threads,
       N_("CPU threads (default: one a processor)"), "N"},
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &arguments->output, N_("Save the run"),
       "RUN.cascade"},
      {"checkpoints", 0, 0, G_OPTION_ARG_FILENAME, &arguments->checkpoints,
       N_("Where a long run keeps the checkpoint that it resumes from (default: the user’s cache)"),
       N_("DIR|none")},
      {"checkpoint-every", 0, 0, G_OPTION_ARG_DOUBLE, &arguments->checkpoint_seconds,
       N_("Time between checkpoints (default: 60)"), N_("SECONDS")},
      {"json", 0, 0, G_OPTION_ARG_NONE, &arguments->as_json, N_("Print one JSON object"), NULL},
      G_OPTION_ENTRY_NULL,
  };
  GOptionContext *context =
      cas_cli_context(_("DATA"), _("Train a network on a data file or sample:NAME."), entries);
  g_autofree char *algorithms = describe_algorithms();
  g_option_context_set_description(context, algorithms);
  return context;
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
  if (arguments->threads < 0 || arguments->threads > MAX_THREADS)
    return cas_fail(error, CAS_ERROR_USAGE, _("--threads must be from 1 to %d."), MAX_THREADS);
  experiment->algorithm = arguments->algorithm || arguments->preset
                              ? cas_algorithm_find(arguments->algorithm, arguments->preset, error)
                              : cas_algorithm_default(g_str_has_prefix(source, CAS_SAMPLE_PREFIX));
  if (!experiment->algorithm || !cas_device_id_check(experiment->device, error))
    return FALSE;
  g_autoptr(CasSettings) settings =
      choose_settings(arguments, experiment->algorithm, CAS_TASK_GUESS, error);
  return settings != NULL;
}

/* A run that cannot go where it should is left where the window will offer it back. */
static gboolean save(const CasRun *run, const char *output, GError **error) {
  if (cas_run_save(run, output, error))
    return TRUE;
  g_autoptr(CasRecovery) recovery = cas_recovery_new();
  g_autofree char *spare = cas_recovery_new_run_path(recovery);
  g_autofree char *shown = g_filename_display_name(spare);
  if (cas_run_save(run, spare, NULL))
    g_printerr(_("The run is kept as “%s”.\n"), shown);
  else
    cas_recovery_discard(recovery);
  return FALSE;
}

static gboolean conclude(const Arguments *arguments, CasRunner *runner, GError **error) {
  g_autoptr(CasRun) run = cas_runner_snapshot(runner);
  if (run && run->outcome != CAS_OUTCOME_RUNNING) {
    (arguments->as_json ? cas_cli_report_json : cas_cli_report_text)(run);
    if (arguments->output && !save(run, arguments->output, error))
      return FALSE;
    if (run->outcome == CAS_OUTCOME_DIVERGED)
      return cas_fail(error, CAS_ERROR_DATA, "%s", cas_outcome_describe(run->outcome));
    if (run->outcome == CAS_OUTCOME_STOPPED && arguments->as_json)
      g_printerr("%s\n", cas_outcome_describe(run->outcome));
  }
  const GError *failure = cas_runner_error(runner);
  if (failure)
    g_propagate_error(error, g_error_copy(failure));
  return !failure;
}

gboolean cas_command_train(int argc, char **argv, GError **error) {
  g_auto(Arguments) arguments = {0};
  g_auto(CasDataArguments) data = {0};
  g_autoptr(GOptionContext) context = new_context(&arguments);
  cas_data_arguments_add(&data, context);
  const char *source = NULL;
  CasExperiment experiment;
  if (!cas_cli_parse(context, argc, argv, &source, error) ||
      !plan(&arguments, source, &experiment, error) ||
      (arguments.output && !cas_cli_check_run_output(arguments.output, source, error)))
    return FALSE;

  g_autoptr(CasProblem) problem = cas_data_arguments_load(&data, source, error);
  g_autoptr(CasSettings) settings =
      problem ? choose_settings(&arguments, experiment.algorithm, problem->task, error) : NULL;
  if (!settings)
    return FALSE;
  experiment.problem = problem;
  experiment.settings = settings;
  g_autofree char *checkpoints =
      arguments.checkpoints ? g_strdup(arguments.checkpoints) : cas_checkpoint_folder();
  experiment.checkpoints = g_str_equal(checkpoints, "none") ? NULL : checkpoints;
  cas_cli_catch_signals();
  g_autoptr(CasRunner) runner = cas_runner_start(&experiment, FALSE);
  /* The table can be half of all memory, and the runner needs it only to start. */
  g_clear_pointer(&problem, cas_problem_unref);
  cas_cli_follow(runner);
  return conclude(&arguments, runner, error);
}
