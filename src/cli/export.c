#include "model/export.h"
#include "cli/cli.h"

gboolean cas_command_export(int argc, char **argv, GError **error) {
  g_autofree char *id = NULL;
  g_autofree char *output = NULL;
  g_autofree char *prefix = NULL;
  const GOptionEntry entries[] = {
      {"format", 0, 0, G_OPTION_ARG_STRING, &id,
       N_("One C99 file, or an ONNX graph (default: by the file’s extension)"), "c|onnx"},
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("The file to write"), N_("FILE")},
      {"prefix", 0, 0, G_OPTION_ARG_STRING, &prefix,
       N_("What the names in the C file start with (default: model)"), N_("NAME")},
      G_OPTION_ENTRY_NULL,
  };
  g_autoptr(GOptionContext) context = cas_cli_context(
      _("RUN"), _("Write a run’s model, with its preprocessing, for other programs."), entries);
  const char *source = NULL;
  if (!cas_cli_parse(context, argc, argv, &source, error))
    return FALSE;
  if (!output)
    return cas_fail(error, CAS_ERROR_USAGE, _("Name the file to write with --output."));
  const CasModelFormat *format = cas_model_format_find(id, output, error);
  if (!format || !cas_cli_check_output(output, source, error))
    return FALSE;
  g_autoptr(CasModel) model = cas_model_load(source, error);
  return model &&
         cas_model_export(model, format, prefix ? prefix : CAS_USUAL_PREFIX, output, error);
}
