#include "cli/signals.h"
#include "cli/studies.h"
#include "figures/study/figures.h"
#include "study/folder.h"

typedef struct {
  char *output;
  char *size;
  CasPage page;
  gboolean all_metrics;
  gboolean as_json;
} Arguments;

static const CasOption options[] = {
    {"output", 'o', G_OPTION_ARG_FILENAME, offsetof(Arguments, output),
     N_("Write the report folder here"), N_("DIR")},
    CAS_OPTIONS_OF_PAGE,
    {"all-metrics", 0, G_OPTION_ARG_NONE, offsetof(Arguments, all_metrics),
     N_("Also print seconds, balanced accuracy and F1"), NULL},
    {"json", 0, G_OPTION_ARG_NONE, offsetof(Arguments, as_json), N_("Print one JSON object"), NULL},
    {0},
};

static gboolean run(const CasCall *call, GError **error) {
  Arguments *arguments = call->arguments;
  const char *output = arguments->output;
  if (arguments->size && !cas_page_parse_size(&arguments->page, arguments->size, error))
    return FALSE;
  g_autofree char *methods = output ? g_build_filename(output, "methods.md", NULL) : NULL;
  if (methods && !cas_cli_may_replace(methods, error))
    return FALSE;
  g_autoptr(CasStudy) study = cas_study_open(call->operands[0], error);
  if (!study)
    return FALSE;
  /* A report that has been begun is finished. */
  if (output)
    cas_cli_catch_signals();
  cas_cli_print_study(study, arguments->as_json, arguments->all_metrics);
  return !output || cas_study_write_report(study, &arguments->page, output, error);
}

const CasCommand cas_command_report = {
    .name = "report",
    .brief = N_("Write a study’s figures, tables and methods"),
    .usage = N_("STUDY_DIR"),
    .summary =
        N_("Print a study’s tables and, with --output, write its figures, tables and methods."),
    .operands = CAS_ONE_OPERAND,
    .size = sizeof(Arguments),
    .defaults = &(const Arguments){.page.dpi = CAS_USUAL_DPI},
    .options = {{options, 0}},
    .run = run,
};
