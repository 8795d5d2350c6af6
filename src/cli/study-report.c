#include "cli/studies.h"
#include "figures/study/figures.h"
#include "study/folder.h"

gboolean cas_command_report(int argc, char **argv, GError **error) {
  g_autofree char *output = NULL;
  g_autofree char *size = NULL;
  gboolean as_json = FALSE;
  gboolean all_metrics = FALSE;
  CasPage page = {.dpi = CAS_USUAL_DPI};
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("Write the report folder here"),
       N_("DIR")},
      {"size", 0, 0, G_OPTION_ARG_STRING, &size, N_("One or two columns wide, or millimetres"),
       "one-column|two-columns|WxH"},
      {"dpi", 0, 0, G_OPTION_ARG_INT, &page.dpi, N_("The resolution of a PNG (default: 300)"), "N"},
      {"greyscale", 0, 0, G_OPTION_ARG_NONE, &page.greyscale, N_("Use no colour"), NULL},
      {"no-title", 0, 0, G_OPTION_ARG_NONE, &page.untitled, N_("Leave the title to the caption"),
       NULL},
      {"all-metrics", 0, 0, G_OPTION_ARG_NONE, &all_metrics,
       N_("Also print seconds, balanced accuracy and F1"), NULL},
      {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, N_("Print one JSON object"), NULL},
      G_OPTION_ENTRY_NULL,
  };
  g_autoptr(GOptionContext) context = cas_cli_context(
      _("STUDY_DIR"),
      _("Print a study’s tables and, with --output, write its figures, tables and methods."),
      entries);
  const char *folder = NULL;
  if (!cas_cli_parse(context, argc, argv, &folder, error) ||
      (size && !cas_page_parse_size(&page, size, error)))
    return FALSE;
  g_autofree char *methods = output ? g_build_filename(output, "methods.md", NULL) : NULL;
  if (methods && !cas_cli_may_replace(methods, error))
    return FALSE;
  g_autoptr(CasStudy) study = cas_study_open(folder, error);
  if (study)
    cas_cli_print_study(study, as_json, all_metrics);
  return study && (!output || cas_study_write_report(study, &page, output, error));
}
