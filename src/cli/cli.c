#include "cli/cli.h"

#include "core/text-table.h"
#include "run/run-file.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define MAX_THREADS 1024

gboolean cas_cli_check_threads(int threads, GError **error) {
  return (threads >= 0 && threads <= MAX_THREADS) ||
         cas_fail(error, CAS_ERROR_USAGE, _("--threads must be from 1 to %d."), MAX_THREADS);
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
