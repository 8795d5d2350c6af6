#include "data/pictures/feature-cache.h"

#include <glib/gstdio.h>
#include <utime.h>
#include <zlib.h>

/* It must change with the decoding, the resizing or the likeness. */
#define METHOD "1"

/* The features follow. */
typedef struct {
  guint64 check; /* the CRC-32 of all the rest */
  CasLikeness likeness;
} Head;

char *cas_feature_cache_key(const CasPictureFormat *format, GBytes *content) {
  g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
  g_autofree char *method =
      g_strdup_printf(METHOD " %s %d %d %d\n", format->checksum, format->shape.width,
                      format->shape.height, format->shape.channels);
  g_checksum_update(sum, (const guchar *)method, -1);
  g_checksum_update(sum, g_bytes_get_data(content, NULL), (gssize)g_bytes_get_size(content));
  return g_strdup(g_checksum_get_string(sum));
}

int cas_feature_cache_shelf(const char *key) {
  return 16 * g_ascii_xdigit_value(key[0]) + g_ascii_xdigit_value(key[1]);
}

static char *path_on(int shelf, const char *key) {
  char name[8];
  g_snprintf(name, sizeof name, "%02x", shelf);
  return g_build_filename(g_get_user_cache_dir(), GETTEXT_PACKAGE, "features", name, key, NULL);
}

static guint64 check_of(const Head *head, gsize size) {
  return crc32(0, (const Bytef *)head + sizeof head->check, size - sizeof head->check);
}

gboolean cas_feature_cache_find(const char *key, float *features, int n_features,
                                CasLikeness *likeness) {
  g_autofree char *path = path_on(cas_feature_cache_shelf(key), key);
  g_autofree Head *head = NULL;
  gsize size = 0;
  if (!g_file_get_contents(path, (char **)&head, &size, NULL) ||
      size != sizeof *head + n_features * sizeof(float) || head->check != check_of(head, size))
    return FALSE;
  *likeness = head->likeness;
  memcpy(features, head + 1, n_features * sizeof(float));
  g_utime(path, NULL);
  return TRUE;
}

void cas_feature_cache_store(const char *key, const float *features, int n_features,
                             const CasLikeness *likeness) {
  g_autofree char *path = path_on(cas_feature_cache_shelf(key), key);
  g_autofree char *folder = g_path_get_dirname(path);
  gsize size = sizeof(Head) + n_features * sizeof(float);
  g_autofree Head *head = g_malloc0(size);
  head->likeness = *likeness;
  memcpy(head + 1, features, n_features * sizeof(float));
  head->check = check_of(head, size);
  if (g_mkdir_with_parents(folder, 0700) == 0)
    g_file_set_contents_full(path, (const char *)head, (gssize)size,
                             G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
                             0600, NULL);
}

typedef struct {
  char *path;
  gint64 used, size;
} Entry;

static int latest_first(gconstpointer a, gconstpointer b) {
  return (((const Entry *)a)->used < ((const Entry *)b)->used) -
         (((const Entry *)a)->used > ((const Entry *)b)->used);
}

void cas_feature_cache_trim(int shelf, gint64 room) {
  g_autofree char *path = path_on(shelf, NULL);
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
  for (const char *name; folder && (name = g_dir_read_name(folder));) {
    char *file = path_on(shelf, name);
    GStatBuf status = {0};
    g_lstat(file, &status);
    g_array_append_vals(
        entries, &(Entry){file, status.st_mtime, MAX(status.st_size, 512 * status.st_blocks)}, 1);
  }
  g_array_sort(entries, latest_first);
  for (guint i = 0; i < entries->len; i++) {
    Entry *entry = &g_array_index(entries, Entry, i);
    if ((room -= entry->size) < 0)
      g_unlink(entry->path);
    g_free(entry->path);
  }
}
