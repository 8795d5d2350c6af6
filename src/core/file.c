#include "core/file.h"

#include "core/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

/* GLib's message names its temporary file, and ends with the system's reason. */
static gboolean explain(const char *path, gboolean existed, const GError *failure, GError **error) {
  const char *colon = g_strrstr(failure->message, ": ");
  g_autofree char *shown = g_filename_display_name(path);
  g_set_error(error, failure->domain, failure->code,
              existed ? _("Cannot write “%s”: %s. The old file is unchanged.")
                      : _("Cannot write “%s”: %s."),
              shown, colon ? colon + 2 : failure->message);
  return FALSE;
}

gboolean cas_file_write(const char *path, const void *bytes, gsize size, GError **error) {
  /* The file is replaced by a new one, which would cut a link and pass over the old permissions. */
  g_autofree char *target = realpath(path, NULL);
  GStatBuf old;
  gboolean exists = target && g_stat(target, &old) == 0 && S_ISREG(old.st_mode);
  g_autoptr(GError) failure = NULL;
  if (exists && faccessat(AT_FDCWD, target, W_OK, AT_EACCESS) != 0)
    failure = g_error_new_literal(G_FILE_ERROR, g_file_error_from_errno(errno), g_strerror(errno));
  else
    g_file_set_contents_full(exists ? target : path, bytes, (gssize)size,
                             G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                             exists ? (int)(old.st_mode & 0777) : 0666, &failure);
  return !failure || explain(path, exists, failure, error);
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
