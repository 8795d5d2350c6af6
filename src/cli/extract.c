#include "cli/cli.h"
#include "cli/threshold-arguments.h"
#include "run/choice.h"
#include "run/run-file.h"

typedef struct {
  int id;
  char *max_connections;
  gboolean without_rows;
  char *output;
  CasThresholdArguments threshold;
} Arguments;

static const CasOption options[] = {
    {"individual", 0, G_OPTION_ARG_INT, offsetof(Arguments, id),
     N_("An individual’s number, as the figures show it"), N_("ID")},
    {"max-connections", 0, G_OPTION_ARG_STRING, offsetof(Arguments, max_connections),
     N_("The largest network of Auto’s frontier within this size"), "N"},
    {"without-rows", 0, G_OPTION_ARG_NONE, offsetof(Arguments, without_rows),
     N_("Leave the data’s rows out of the saved run, to pass it on"), NULL},
    {"output", 'o', G_OPTION_ARG_FILENAME, offsetof(Arguments, output), N_("The file to write"),
     "MODEL.cascade"},
    {0},
};

static CasRun *take_individual(const CasRun *run, int id, GError **error) {
  const CasIndividual *individual = cas_run_find_individual(run, id);
  if (individual)
    return cas_run_of_individual(run, individual);
  cas_error_set(error, CAS_ERROR_DATA, _("The run has no individual %d."), id);
  return NULL;
}

static CasRun *take_point(const CasRun *run, int max_connections, GError **error) {
  if (!run->frontier) {
    cas_error_set(error, CAS_ERROR_DATA,
                  _("The run has no frontier to choose from. Train with Auto to get one."));
    return NULL;
  }
  int point = cas_frontier_within(run->frontier, max_connections);
  if (point < 0) {
    cas_error_set(error, CAS_ERROR_DATA,
                  _("The run’s smallest network has %d connections. For a smaller one, train with "
                    "--set max-connections=%d."),
                  cas_frontier_point(run->frontier, 0)->connections, max_connections);
    return NULL;
  }
  g_autoptr(CasRun) chosen = cas_run_choose(run, point);
  g_autofree char *sentence = cas_run_describe_choice(chosen);
  g_print("%s\n", sentence);
  return cas_run_result(chosen);
}

static gboolean extract(const CasCall *call, GError **error) {
  const Arguments *arguments = call->arguments;
  const char *source = call->operands[0];
  const char *size = arguments->max_connections;
  int n_chosen = (arguments->id != 0) + (size != NULL);
  if (!arguments->output || n_chosen > 1 ||
      (n_chosen == 0 && !arguments->threshold.goal && !arguments->without_rows))
    return cas_fail(error, CAS_ERROR_USAGE,
                    _("Give --output, and either --individual or --max-connections, or "
                      "--threshold, or --without-rows."));
  if (!cas_threshold_arguments_check(&arguments->threshold, NULL, 0, error))
    return FALSE;
  guint64 limit = 0;
  if (size && !g_ascii_string_to_unsigned(size, 10, 1, G_MAXINT, &limit, NULL))
    return cas_fail(error, CAS_ERROR_USAGE,
                    _("--max-connections must be a whole number from 1, not “%s”."), size);
  g_autoptr(CasRun) run = cas_cli_check_run_output(arguments->output, source, error)
                              ? cas_run_load(source, error)
                              : NULL;
  if (!run)
    return FALSE;
  if (run->setup->horizon > 0 && n_chosen > 0)
    return cas_fail(
        error, CAS_ERROR_USAGE,
        _("A forecaster was tested with the network that it has, so it takes no other."));
  g_autoptr(CasRun) taken = size                 ? take_point(run, (int)limit, error)
                            : arguments->id != 0 ? take_individual(run, arguments->id, error)
                                                 : cas_run_ref(run);
  g_autoptr(CasRun) model =
      taken ? cas_threshold_arguments_apply(&arguments->threshold, taken, error) : NULL;
  if (!model || !cas_run_save_as(model, arguments->without_rows, arguments->output, error))
    return FALSE;
  cas_cli_print_threshold(model);
  return TRUE;
}

const CasCommand cas_command_extract = {
    .name = "extract",
    .brief = N_("Save a run with another network or threshold, or without rows"),
    .usage = N_("RUN"),
    .summary =
        N_("Save a point of Auto’s frontier, or one individual of an EPNet run, as a model; or a "
           "run with another threshold, or without the data’s rows."),
    .operands = CAS_ONE_OPERAND,
    .size = sizeof(Arguments),
    .options = {{options, 0}, {cas_threshold_options, offsetof(Arguments, threshold)}},
    .run = extract,
};
