#include "core/file.h"

#include "core/error.h"

#include <errno.h>
#include <string.h>

gboolean cas_file_write(const char *path, const void *bytes, gsize size, GError **error) {
  return g_file_set_contents_full(path, bytes, (gssize)size,
                                  G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                  0666, error);
}

gboolean cas_file_make_folder(const char *path, GError **error) {
  if (g_mkdir_with_parents(path, 0777) == 0)
    return TRUE;
  const char *reason = g_strerror(errno);
  g_autofree char *shown = g_filename_display_name(path);
  return cas_fail(error, CAS_ERROR_DATA, _("Cannot make the folder “%s”: %s."), shown, reason);
}

gboolean cas_file_has_extension(const char *path, const char *extension) {
  const char *dot = strrchr(path, '.');
  return dot && g_ascii_strcasecmp(dot, extension) == 0;
}

char *cas_file_stem(const char *path) {
  char *name = g_filename_display_basename(path);
  char *dot = strrchr(name, '.');
  if (dot && dot != name)
    *dot = '\0';
  return name;
}
