#include "model/export.h"
#include "cli/cli.h"
#include "run/run-file.h"

typedef struct {
  char *format;
  char *output;
  char *prefix;
} Arguments;

static const CasOption options[] = {
    {"format", 0, G_OPTION_ARG_STRING, offsetof(Arguments, format),
     N_("One C99 file, or an ONNX graph (default: by the file’s extension)"), "c|onnx"},
    {"output", 'o', G_OPTION_ARG_FILENAME, offsetof(Arguments, output), N_("The file to write"),
     N_("FILE")},
    {"prefix", 0, G_OPTION_ARG_STRING, offsetof(Arguments, prefix),
     N_("What the names in the C file start with (default: model)"), N_("NAME")},
    {0},
};

static gboolean run(const CasCall *call, GError **error) {
  const Arguments *arguments = call->arguments;
  const char *source = call->operands[0];
  if (!arguments->output)
    return cas_fail(error, CAS_ERROR_USAGE, _("Name the file to write with --output."));
  const CasModelFormat *format = cas_model_format_find(arguments->format, arguments->output, error);
  if (!format || !cas_cli_check_output(arguments->output, source, error))
    return FALSE;
  const char *prefix = arguments->prefix ? arguments->prefix : CAS_USUAL_PREFIX;
  g_autoptr(CasModel) model = cas_run_load_model(source, error);
  if (!model || !cas_model_export(model, format, prefix, arguments->output, error))
    return FALSE;
  if (cas_model_export_note(model, format))
    g_printerr("%s\n", cas_model_export_note(model, format));
  return TRUE;
}

const CasCommand cas_command_export = {
    .name = "export",
    .brief = N_("Write a saved run’s model as C or ONNX"),
    .usage = N_("RUN"),
    .summary = N_("Write a run’s model, with its preprocessing, for other programs."),
    .operands = CAS_ONE_OPERAND,
    .size = sizeof(Arguments),
    .options = {{options, 0}},
    .run = run,
};
