#include "cli/cli.h"

#include "core/text-table.h"

#include "cli/outline.h"
#include "run/run-file.h"

#include <glib/gstdio.h>
#include <unistd.h>

void cas_cli_add_options(GOptionContext *context, const GOptionEntry *entries) {
  g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
  for (; cas_outline_wanted() && entries->long_name; entries++)
    if (entries->description)
      g_array_append_vals(cas_outline_wanted()->options, entries, 1);
}

GOptionContext *cas_cli_context(const char *usage, const char *summary,
                                const GOptionEntry *entries) {
  GOptionContext *context = g_option_context_new(usage);
  g_option_context_set_summary(context, summary);
  cas_cli_add_options(context, entries);
  if (cas_outline_wanted())
    cas_outline_wanted()->operands = g_strdup(usage);
  return context;
}

gboolean cas_cli_parse(GOptionContext *context, int argc, char **argv, const char **operand,
                       GError **error) {
  CasOutline *outline = cas_outline_wanted();
  if (outline) {
    outline->summary = g_strdup(g_option_context_get_summary(context));
    outline->description = g_strdup(g_option_context_get_description(context));
    return FALSE;
  }
  if (!g_option_context_parse(context, &argc, &argv, error))
    return FALSE;
  if (argc > 1 && g_str_equal(argv[1], "--")) {
    argc--;
    argv++;
  }
  int expected = operand ? 2 : 1;
  if (argc < expected)
    return cas_fail(error, CAS_ERROR_USAGE, _("Name the file to work on."));
  if (argc > expected)
    return cas_fail(error, CAS_ERROR_USAGE, _("Unexpected argument “%s”."), argv[expected]);
  if (operand)
    *operand = argv[1];
  return TRUE;
}

gboolean cas_cli_may_replace(const char *path, GError **error) {
  if (!isatty(STDIN_FILENO) || !isatty(STDERR_FILENO) || !g_file_test(path, G_FILE_TEST_EXISTS))
    return TRUE;
  g_autofree char *shown = g_filename_display_name(path);
  char answer[64];
  g_printerr(_("Replace “%s”? [y/N] "), shown);
  return (fgets(answer, sizeof answer, stdin) && rpmatch(answer) == 1) ||
         cas_fail(error, CAS_ERROR_DATA, _("“%s” is left as it was."), shown);
}

static gboolean is_same_file(const GStatBuf *status, const char *path) {
  GStatBuf other;
  return g_stat(path, &other) == 0 && other.st_dev == status->st_dev &&
         other.st_ino == status->st_ino;
}

gboolean cas_cli_check_output(const char *output, const char *input, GError **error) {
  g_autofree char *folder = g_path_get_dirname(output);
  g_autofree char *shown = g_filename_display_name(output);
  GStatBuf written;
  gboolean exists = g_stat(output, &written) == 0;
  if (exists && !S_ISREG(written.st_mode))
    return cas_fail(error, CAS_ERROR_DATA, _("Cannot write “%s”: it is not an ordinary file."),
                    shown);
  if (exists && is_same_file(&written, input))
    return cas_fail(error, CAS_ERROR_USAGE, _("The output “%s” would replace the input."), shown);
  if (g_access(folder, W_OK) != 0 || (exists && g_access(output, W_OK) != 0))
    return cas_fail(error, CAS_ERROR_DATA, _("Cannot write “%s”: %s."), shown, g_strerror(errno));
  return cas_cli_may_replace(output, error);
}

gboolean cas_cli_check_run_output(const char *output, const char *input, GError **error) {
  GStatBuf old;
  g_autofree char *shown = g_filename_display_name(output);
  if (g_stat(output, &old) == 0 && S_ISREG(old.st_mode) && old.st_size > 0 &&
      !cas_is_run_file(output) && !is_same_file(&old, input))
    return cas_fail(error, CAS_ERROR_DATA,
                    _("“%s” exists and is not a saved run. Choose another name."), shown);
  return cas_cli_check_output(output, input, error);
}

void cas_cli_print_json(JsonBuilder *builder) {
  json_builder_end_object(builder);
  g_autofree char *text = cas_json_to_text(builder, TRUE);
  /* Not g_print(), which would convert the UTF-8 to the locale's character set. */
  puts(text);
}

void cas_cli_print_padded(const char *text, int width) {
  int padding = MAX(abs(width) - cas_text_columns(text), 1);
  g_print("%*s%s%*s", width < 0 ? padding : 0, "", text, width < 0 ? 0 : padding, "");
}
