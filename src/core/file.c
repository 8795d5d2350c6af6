#include "core/file.h"

#include <string.h>

gboolean cas_file_write(const char *path, const void *bytes, gsize size, GError **error) {
  return g_file_set_contents_full(path, bytes, (gssize)size,
                                  G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                  0666, error);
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
