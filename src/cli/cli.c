#include "cli/cli.h"

#include <glib/gstdio.h>
#include <unistd.h>

GOptionContext *cas_cli_context(const char *usage, const char *summary,
                                const GOptionEntry *entries) {
  GOptionContext *context = g_option_context_new(usage);
  g_option_context_set_summary(context, summary);
  g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
  return context;
}

gboolean cas_cli_parse(GOptionContext *context, int argc, char **argv, const char **operand,
                       GError **error) {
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

gboolean cas_cli_check_output(const char *output, const char *input, GError **error) {
  g_autofree char *folder = g_path_get_dirname(output);
  g_autofree char *shown = g_filename_display_name(output);
  GStatBuf written;
  GStatBuf read;
  gboolean exists = g_stat(output, &written) == 0;
  if (exists && !S_ISREG(written.st_mode))
    return cas_fail(error, CAS_ERROR_DATA, _("Cannot write “%s”: it is not an ordinary file."),
                    shown);
  if (exists && g_stat(input, &read) == 0 && read.st_dev == written.st_dev &&
      read.st_ino == written.st_ino)
    return cas_fail(error, CAS_ERROR_USAGE, _("The output “%s” would replace the input."), shown);
  return g_access(folder, W_OK) == 0 ||
         cas_fail(error, CAS_ERROR_DATA, _("Cannot write “%s”: %s."), shown, g_strerror(errno));
}

void cas_cli_print_json(JsonBuilder *builder) {
  json_builder_end_object(builder);
  g_autofree char *text = cas_json_to_text(builder, TRUE);
  /* Not g_print(), which would convert the UTF-8 to the locale's character set. */
  puts(text);
}

void cas_cli_print_padded(const char *text, int width) {
  g_print("%s%*s", text, MAX(width - (int)g_utf8_strlen(text, -1), 1), "");
}
