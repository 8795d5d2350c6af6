#pragma once

#include <glib.h>

/* Replaces `path` atomically and durably: on any failure the old file stays whole. A link is
 * followed, and a write-protected file is refused. */
gboolean cas_file_write(const char *path, const void *bytes, gsize size, GError **error);

/* Makes the folder, and those above it, unless it is there. */
gboolean cas_file_make_folder(const char *path, GError **error);

/* Whether `path` ends in `extension` (with its dot), in any letter case. */
gboolean cas_file_has_extension(const char *path, const char *extension);

/* The file's name without folder or extension, as UTF-8. */
char *cas_file_stem(const char *path);
