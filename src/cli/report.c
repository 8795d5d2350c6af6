#include "report/report.h"
#include "cli/run-summary.h"
#include "cli/signals.h"
#include "cli/studies.h"
#include "figures/study/figures.h"
#include "run/run-file.h"
#include "study/folder.h"

#include <glib/gstdio.h>

typedef struct {
  char *output;
  char *size;
  CasPage page;
  gboolean all_metrics;
  gboolean as_json;
} Arguments;

static const CasOption options[] = {
    {"output", 'o', G_OPTION_ARG_FILENAME, offsetof(Arguments, output),
     N_("Write the report as one file, or as a folder of figures and tables"),
     N_("FILE.{html,pdf}|DIR")},
    CAS_OPTIONS_OF_PAGE,
    {"all-metrics", 0, G_OPTION_ARG_NONE, offsetof(Arguments, all_metrics),
     N_("Also print seconds, balanced accuracy and F1"), NULL},
    {"json", 0, G_OPTION_ARG_NONE, offsetof(Arguments, as_json), N_("Print one JSON object"), NULL},
    {0},
};

/* A report replaces only another. */
static gboolean check_file(const char *output, const char *source, GError **error) {
  GStatBuf old;
  g_autofree char *shown = g_filename_display_name(output);
  if (g_stat(output, &old) == 0 && S_ISREG(old.st_mode) && old.st_size > 0 &&
      !cas_is_report_file(output))
    return cas_fail(error, CAS_ERROR_DATA,
                    _("“%s” exists and is not a report of this program. Choose another name."),
                    shown);
  return cas_cli_check_output(output, source, error);
}

static gboolean report_run(const Arguments *arguments, const char *source, GError **error) {
  const char *output = arguments->output;
  g_autoptr(CasRun) run = cas_run_load(source, error);
  if (!run)
    return FALSE;
  if (!output || !cas_report_names_a_file(output))
    return cas_fail(error, CAS_ERROR_USAGE,
                    _("A run’s report is a model card: give --output FILE.html or FILE.pdf."));
  if (!check_file(output, source, error) ||
      !cas_report_write_card(run, output, arguments->page.greyscale, NULL, error))
    return FALSE;
  if (arguments->as_json)
    cas_cli_report_json(run);
  return TRUE;
}

static gboolean report_study(const Arguments *arguments, const char *folder, GError **error) {
  const char *output = arguments->output;
  gboolean is_file =
      output && cas_report_names_a_file(output) && !g_file_test(output, G_FILE_TEST_IS_DIR);
  g_autofree char *methods = output ? g_build_filename(output, "methods.md", NULL) : NULL;
  if (output &&
      !(is_file ? check_file(output, folder, error) : cas_cli_may_replace(methods, error)))
    return FALSE;
  g_autoptr(CasStudy) study = cas_study_open(folder, error);
  if (!study)
    return FALSE;
  /* A folder that has been begun is finished. */
  if (output && !is_file)
    cas_cli_catch_signals();
  cas_cli_print_study(study, arguments->as_json, arguments->all_metrics);
  if (is_file)
    return cas_report_write_study(study, output, arguments->page.greyscale, NULL, error);
  return !output || cas_study_write_report(study, &arguments->page, output, error);
}

static gboolean run(const CasCall *call, GError **error) {
  Arguments *arguments = call->arguments;
  const char *source = call->operands[0];
  if (arguments->size && !cas_page_parse_size(&arguments->page, arguments->size, error))
    return FALSE;
  return (g_file_test(source, G_FILE_TEST_IS_REGULAR) ? report_run : report_study)(arguments,
                                                                                   source, error);
}

const CasCommand cas_command_report = {
    .name = "report",
    .brief = N_("Write a study’s report, or a run’s model card"),
    .usage = N_("STUDY_DIR|RUN"),
    .summary =
        N_("Print a study’s tables and, with --output, write its report. A run gets a model card."),
    .operands = CAS_ONE_OPERAND,
    .size = sizeof(Arguments),
    .defaults = &(const Arguments){.page.dpi = CAS_USUAL_DPI},
    .options = {{options, 0}},
    .run = run,
};
