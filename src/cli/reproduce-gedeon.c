#include "cli/reproduce.h"
#include "cli/studies.h"
#include "figures/study/figures.h"
#include "study/gedeon.h"

gboolean cas_reproduce_gedeon(int argc, char **argv, GError **error) {
  g_autofree char *data = NULL;
  g_auto(CasStudyArguments) arguments = {.runs = CAS_GEDEON_SEEDS};
  const GOptionEntry entries[] = {
      {"data", 0, 0, G_OPTION_ARG_FILENAME, &data, N_("A Proben1 folder"), N_("DIR")},
      G_OPTION_ENTRY_NULL,
  };
  g_autoptr(GOptionContext) context =
      cas_cli_context("gedeon",
                      _("Repeat Gedeon’s Tables 1 and 2 with 30 seeds, and write them beside the "
                        "published figures."),
                      entries);
  cas_study_arguments_add(&arguments, context);
  if (!cas_cli_parse(context, argc, argv, NULL, error) ||
      !cas_study_arguments_check(&arguments, error))
    return FALSE;
  if (!data || !arguments.output)
    return cas_fail(error, CAS_ERROR_USAGE, _("Give both --data and --output."));
  g_autoptr(CasStudyPlan) plan = cas_gedeon_plan(data, arguments.runs, arguments.device, error);
  g_autoptr(CasStudy) study = plan ? cas_cli_run_study(plan, &arguments, error) : NULL;
  if (study && !arguments.as_json)
    g_print(_("\nDifferences from the paper’s protocol:\n%s"), cas_gedeon_differences());
  return study &&
         (study->n_done < study->n_jobs ||
          cas_study_write_report(study, &(CasPage){.dpi = CAS_USUAL_DPI}, arguments.output, error));
}
