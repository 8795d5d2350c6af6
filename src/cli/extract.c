#include "cli/cli.h"
#include "run/run-file.h"

typedef struct {
  int id;
  char *output;
} Arguments;

static const CasOption options[] = {
    {"individual", 0, G_OPTION_ARG_INT, offsetof(Arguments, id),
     N_("Its number, as the figures show it"), N_("ID")},
    {"output", 'o', G_OPTION_ARG_FILENAME, offsetof(Arguments, output), N_("The file to write"),
     "MODEL.cascade"},
    {0},
};

static gboolean extract(const CasCall *call, GError **error) {
  const Arguments *arguments = call->arguments;
  const char *source = call->operands[0];
  if (!arguments->output || arguments->id == 0)
    return cas_fail(error, CAS_ERROR_USAGE, _("Give both --individual and --output."));
  g_autoptr(CasRun) run = cas_cli_check_run_output(arguments->output, source, error)
                              ? cas_run_load(source, error)
                              : NULL;
  if (!run)
    return FALSE;
  const CasIndividual *individual = cas_run_find_individual(run, arguments->id);
  if (!individual)
    return cas_fail(error, CAS_ERROR_DATA, _("The run has no individual %d."), arguments->id);
  g_autoptr(CasRun) model = cas_run_of_individual(run, individual);
  return cas_run_save(model, arguments->output, error);
}

const CasCommand cas_command_extract = {
    .name = "extract",
    .brief = N_("Save one EPNet individual as a model"),
    .usage = N_("RUN"),
    .summary = N_("Save one individual of an EPNet run as a model."),
    .operands = CAS_ONE_OPERAND,
    .size = sizeof(Arguments),
    .options = {{options, 0}},
    .run = extract,
};
