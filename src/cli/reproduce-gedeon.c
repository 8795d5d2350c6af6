#include "cli/studies.h"
#include "figures/study/figures.h"
#include "study/papers/gedeon.h"

typedef struct {
  char *data;
  CasStudyArguments study;
} Arguments;

static const CasOption options[] = {
    {"data", 0, G_OPTION_ARG_FILENAME, offsetof(Arguments, data), N_("A Proben1 folder"),
     N_("DIR")},
    {0},
};

static gboolean run(const CasCall *call, GError **error) {
  Arguments *arguments = call->arguments;
  if (!cas_study_arguments_check(&arguments->study, error))
    return FALSE;
  if (!arguments->data || !arguments->study.output)
    return cas_fail(error, CAS_ERROR_USAGE, _("Give both --data and --output."));
  g_autoptr(CasStudyPlan) plan =
      cas_gedeon_plan(arguments->data, arguments->study.runs, arguments->study.device, error);
  g_autoptr(CasStudy) study = plan ? cas_cli_run_study(plan, &arguments->study, error) : NULL;
  if (study && !arguments->study.as_json)
    g_print(_("\nDifferences from the paper’s protocol:\n%s"), cas_gedeon_differences());
  return study && (study->n_done < study->n_jobs ||
                   cas_study_write_report(study, &(CasPage){.dpi = CAS_USUAL_DPI},
                                          arguments->study.output, error));
}

const CasCommand cas_reproduce_gedeon = {
    .name = "gedeon",
    .usage = "gedeon",
    .summary = N_("Repeat Gedeon’s Tables 1 and 2 with 30 seeds, and write them beside the "
                  "published figures."),
    .size = sizeof(Arguments),
    .defaults = &(const Arguments){.study.runs = CAS_GEDEON_SEEDS},
    .options = {{options, 0}, {cas_study_options, offsetof(Arguments, study)}},
    .run = run,
};
