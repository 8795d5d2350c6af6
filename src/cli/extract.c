#include "cli/cli.h"
#include "run/run-file.h"

gboolean cas_command_extract(int argc, char **argv, GError **error) {
  g_autofree char *output = NULL;
  int id = 0;
  const GOptionEntry entries[] = {
      {"individual", 0, 0, G_OPTION_ARG_INT, &id, N_("Its number, as the figures show it"),
       N_("ID")},
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("The file to write"), "MODEL.cascade"},
      G_OPTION_ENTRY_NULL,
  };
  g_autoptr(GOptionContext) context =
      cas_cli_context(_("RUN"), _("Save one individual of an EPNet run as a model."), entries);
  const char *source = NULL;
  if (!cas_cli_parse(context, argc, argv, &source, error))
    return FALSE;
  if (!output || id == 0)
    return cas_fail(error, CAS_ERROR_USAGE, _("Give both --individual and --output."));
  g_autoptr(CasRun) run =
      cas_cli_check_run_output(output, source, error) ? cas_run_load(source, error) : NULL;
  if (!run)
    return FALSE;
  const CasIndividual *individual = cas_run_find_individual(run, id);
  if (!individual)
    return cas_fail(error, CAS_ERROR_DATA, _("The run has no individual %d."), id);
  g_autoptr(CasRun) model = cas_run_of_individual(run, individual);
  return cas_run_save(model, output, error);
}
