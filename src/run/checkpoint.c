/* The file is the MD5 of the rest, the length of the record, the record as a saved run, and the
 * resume state. The state is most of it and would not compress, so it stays outside the archive. */
#include "run/checkpoint.h"

#include "core/file.h"
#include "run/run-file.h"

#include <glib/gstdio.h>
#include <string.h>

#define EXTENSION ".checkpoint"
#define NAME_PATTERN "^[0-9a-f]{32}\\" EXTENSION "$"
#define DIGEST_BYTES 32
#define HEADER_BYTES (DIGEST_BYTES + sizeof(guint64))
#define KEPT_SECONDS (31L * 24 * 3600)

char *cas_checkpoint_folder(void) {
  return g_build_filename(g_get_user_cache_dir(), GETTEXT_PACKAGE, "checkpoints", NULL);
}

char *cas_checkpoint_path(const char *folder, const char *fingerprint) {
  g_autofree char *name = g_strconcat(fingerprint, EXTENSION, NULL);
  return g_build_filename(folder, name, NULL);
}

static char *digest_of(const char *file, gsize size) {
  return g_compute_checksum_for_data(G_CHECKSUM_MD5, (const guchar *)file + DIGEST_BYTES,
                                     size - DIGEST_BYTES);
}

static void delete_abandoned(const char *folder) {
  g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
  for (const char *name = listing ? g_dir_read_name(listing) : NULL; name;
       name = g_dir_read_name(listing)) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    GStatBuf status;
    if (g_regex_match_simple(NAME_PATTERN, name, 0, 0) && g_stat(path, &status) == 0 &&
        g_get_real_time() / G_USEC_PER_SEC - status.st_mtime > KEPT_SECONDS)
      g_remove(path);
  }
}

gboolean cas_checkpoint_save(const char *path, const CasRun *run, GBytes *state, GError **error) {
  g_autoptr(GBytes) record = cas_run_pack(run, error);
  if (!record)
    return FALSE;
  guint64 length = g_bytes_get_size(record);
  gsize size = HEADER_BYTES + length + g_bytes_get_size(state);
  g_autofree char *file = g_malloc(size);
  memcpy(file + DIGEST_BYTES, &length, sizeof length);
  memcpy(file + HEADER_BYTES, g_bytes_get_data(record, NULL), length);
  memcpy(file + HEADER_BYTES + length, g_bytes_get_data(state, NULL), g_bytes_get_size(state));
  g_autofree char *digest = digest_of(file, size);
  memcpy(file, digest, DIGEST_BYTES);

  g_autofree char *folder = g_path_get_dirname(path);
  g_mkdir_with_parents(folder, 0700);
  delete_abandoned(folder);
  return cas_file_write(path, file, size, error);
}

CasRun *cas_checkpoint_load(const char *path, GBytes **state) {
  g_autofree char *file = NULL;
  gsize size = 0;
  if (!g_file_get_contents(path, &file, &size, NULL) || size < HEADER_BYTES)
    return NULL;
  guint64 length = 0;
  memcpy(&length, file + DIGEST_BYTES, sizeof length);
  g_autofree char *digest = digest_of(file, size);
  if (memcmp(file, digest, DIGEST_BYTES) != 0 || length > size - HEADER_BYTES)
    return NULL;
  g_autoptr(GBytes) record = g_bytes_new_static(file + HEADER_BYTES, length);
  CasRun *run = cas_run_unpack(record, TRUE, NULL);
  if (run)
    *state = g_bytes_new(file + HEADER_BYTES + length, size - HEADER_BYTES - length);
  return run;
}
