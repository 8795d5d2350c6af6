#include "data/formats/picture-listing.h"

#include "core/file.h"
#include "data/pictures/decode.h"
#include "data/pictures/rows.h"

#include <stdlib.h>

typedef struct {
  const CasReading *reading;
  CasFolderListing *listing;
  const char *root;    /* without links */
  GHashTable *visited; /* the folders that links have led to, likewise */
} Walk;

/* What file managers and archivers leave behind counts too. */
static gboolean is_hidden(const char *name) {
  static const char *const litter[] = {"__macosx", "thumbs.db",    "ehthumbs.db", "desktop.ini",
                                       "@eadir",   "$recycle.bin", "icon\r",      NULL};
  g_autofree char *lower = g_ascii_strdown(name, -1);
  return *name == '.' || g_strv_contains(litter, lower);
}

static gboolean lies_within(const char *path, const char *folder) {
  gsize length = strlen(folder);
  return g_str_has_prefix(path, folder) &&
         (length == 1 || !path[length] || path[length] == G_DIR_SEPARATOR);
}

static gboolean leads_somewhere_new(Walk *walk, const char *path) {
  g_autofree char *real = realpath(path, NULL);
  if (!real || (g_file_test(path, G_FILE_TEST_IS_SYMLINK) &&
                (lies_within(real, walk->root) || lies_within(walk->root, real))))
    return FALSE;
  return g_hash_table_add(walk->visited, g_steal_pointer(&real));
}

static int compare_names(gconstpointer a, gconstpointer b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *cas_folder_names(const char *path, GError **error) {
  g_autoptr(GDir) folder = g_dir_open(path, 0, error);
  if (!folder)
    return NULL;
  GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
  for (const char *name = g_dir_read_name(folder); name; name = g_dir_read_name(folder))
    g_ptr_array_add(names, g_strdup(name));
  g_ptr_array_sort(names, compare_names);
  return names;
}

/* Where an entry is to be listed; NULL for a folder to go into. */
static GPtrArray *list_for(Walk *walk, const char *path, const char *name) {
  CasFolderListing *listing = walk->listing;
  if (is_hidden(name))
    return listing->hidden;
  if (cas_file_has_extension(name, ".npy")) {
    listing->n_samples++;
    return listing->others;
  }
  if (g_file_test(path, G_FILE_TEST_IS_DIR))
    return leads_somewhere_new(walk, path) ? NULL : listing->repeated;
  return cas_is_picture_name(name) || cas_is_picture_file(path) ? listing->pictures
                                                                : listing->others;
}

/* NOLINTNEXTLINE(misc-no-recursion): the longest path bounds the depth */
static gboolean walk_folder(Walk *walk, const char *within, GError **error) {
  CasFolderListing *listing = walk->listing;
  g_autofree char *folder = g_build_filename(walk->reading->path, within, NULL);
  g_autoptr(GPtrArray) names = cas_folder_names(folder, *within ? NULL : error);
  if (!names) {
    g_ptr_array_add(listing->closed, g_strdup(within));
    return *within != '\0';
  }
  guint n_pictures = listing->pictures->len;
  guint n_empty = listing->empty->len;
  for (guint i = 0; i < names->len; i++) {
    g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
    g_autofree char *inner = g_build_filename(within, names->pdata[i], NULL);
    GPtrArray *list = list_for(walk, path, names->pdata[i]);
    if (list)
      g_ptr_array_add(list, g_steal_pointer(&inner));
    if (g_cancellable_set_error_if_cancelled(walk->reading->cancellable, error) ||
        (!list && !walk_folder(walk, inner, error)))
      return FALSE;
  }
  if (listing->pictures->len == n_pictures) {
    g_ptr_array_set_size(listing->empty, (int)n_empty);
    g_ptr_array_add(listing->empty, g_strdup(within));
  }
  return cas_check_shape(listing->pictures->len, 1, error);
}

#define LISTS(listing)                                                                             \
  {                                                                                                \
    &(listing)->pictures, &(listing)->others, &(listing)->hidden, &(listing)->repeated,            \
        &(listing)->closed, &(listing)->empty                                                      \
  }

gboolean cas_list_folder(const CasReading *reading, CasFolderListing *listing, GError **error) {
  GPtrArray **lists[] = LISTS(listing);
  for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
    *lists[i] = g_ptr_array_new_with_free_func(g_free);
  g_autofree char *root = realpath(reading->path, NULL);
  g_autoptr(GHashTable) visited = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  return cas_reading_advance(reading, 0, error) &&
         walk_folder(&(Walk){reading, listing, root ? root : reading->path, visited}, "", error);
}

void cas_folder_listing_clear(CasFolderListing *listing) {
  GPtrArray **lists[] = LISTS(listing);
  for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
    g_clear_pointer(lists[i], g_ptr_array_unref);
}

char *cas_quote_paths(const GPtrArray *paths) {
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < MIN(paths->len, CAS_MAX_QUOTED_NAMES); i++)
    g_ptr_array_add(names, cas_picture_display_name(paths->pdata[i]));
  return cas_quote_names((char **)names->pdata, paths->len);
}
