#include "study/report/placing.h"

#include "core/error.h"
#include "core/file.h"
#include "study/checksums.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

/* In the format of sha256sum. */
#define LIST_NAME ".cascade-lab-report"
/* No step of a path starts with a dot, so none leads out of the folder. */
#define LIST_LINE "^([0-9a-f]{64})  ((?:\\w[-.\\w]*/)*\\w[-.\\w]*)$"

/* A path within the report -> its checksum. */
static GHashTable *new_list(void) {
  return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

static GHashTable *read_list(const char *folder) {
  GHashTable *files = new_list();
  g_autofree char *path = g_build_filename(folder, LIST_NAME, NULL);
  g_autofree char *text = NULL;
  if (!g_file_get_contents(path, &text, NULL, NULL))
    return files;
  g_autoptr(GRegex) line = g_regex_new(LIST_LINE, G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  for (g_regex_match(line, text, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL))
    g_hash_table_insert(files, g_match_info_fetch(match, 2), g_match_info_fetch(match, 1));
  return files;
}

static GList *sorted_names(GHashTable *files) {
  return g_list_sort(g_hash_table_get_keys(files), (GCompareFunc)strcmp);
}

static gboolean write_list(const char *folder, GHashTable *files, GError **error) {
  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(GList) names = sorted_names(files);
  for (const GList *name = names; name; name = name->next)
    g_string_append_printf(text, "%s  %s\n", (char *)g_hash_table_lookup(files, name->data),
                           (char *)name->data);
  g_autofree char *path = g_build_filename(folder, LIST_NAME, NULL);
  return cas_file_write(path, text->str, text->len, error);
}

/* All paths below the folder, relative to it, each folder before its contents. */
static GPtrArray *walk(const char *folder) {
  GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(names, g_strdup(""));
  for (guint i = 0; i < names->len; i++) {
    g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    for (const char *name = listing ? g_dir_read_name(listing) : NULL; name;
         name = g_dir_read_name(listing))
      g_ptr_array_add(names, g_build_filename(names->pdata[i], name, NULL));
  }
  return names;
}

static GHashTable *list_files(const char *folder) {
  GHashTable *files = new_list();
  g_autoptr(GPtrArray) names = walk(folder);
  for (guint i = 0; i < names->len; i++) {
    g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
    char *checksum = cas_file_checksum(path);
    if (checksum)
      g_hash_table_insert(files, g_strdup(names->pdata[i]), checksum);
  }
  return files;
}

static void delete_draft(const char *draft) {
  g_autoptr(GPtrArray) names = walk(draft);
  for (guint i = names->len; i > 0; i--) {
    g_autofree char *path = g_build_filename(draft, names->pdata[i - 1], NULL);
    (void)g_remove(path);
  }
}

/* Whether each of `files` is either absent or just as the earlier report left it. */
static gboolean check_are_ours(const char *folder, GHashTable *files, GHashTable *earlier,
                               GError **error) {
  g_autoptr(GList) names = sorted_names(files);
  for (const GList *name = names; name; name = name->next) {
    g_autofree char *path = g_build_filename(folder, name->data, NULL);
    g_autofree char *checksum = cas_file_checksum(path);
    const char *listed = g_hash_table_lookup(earlier, name->data);
    GStatBuf status;
    if ((g_lstat(path, &status) != 0 && errno == ENOENT) ||
        (listed && g_strcmp0(listed, checksum) == 0))
      continue;
    g_autofree char *shown = g_filename_display_name(path);
    return cas_fail(error, CAS_ERROR_DATA,
                    listed ? _("No report was written: “%s” has been changed since the last one, "
                               "and would be lost. Move it away, or choose another folder.")
                           : _("No report was written: “%s” is in its way, and is not known to be "
                               "from an earlier one. Move it away, or choose another folder."),
                    shown);
  }
  return TRUE;
}

/* With the folders that this leaves empty. */
static void delete_files(const char *folder, GHashTable *files) {
  g_autoptr(GList) names = g_hash_table_get_keys(files);
  for (const GList *name = names; name; name = name->next) {
    g_autofree char *path = g_build_filename(folder, name->data, NULL);
    (void)g_unlink(path);
    char *inside = path + strlen(path) - strlen(name->data);
    for (char *slash = strrchr(inside, '/'); slash; slash = strrchr(inside, '/')) {
      *slash = '\0';
      (void)g_rmdir(path);
    }
  }
}

static gboolean move_files(const char *from, const char *into, GHashTable *files, GError **error) {
  g_autoptr(GList) names = sorted_names(files);
  for (const GList *name = names; name; name = name->next) {
    g_autoptr(GFile) source = g_file_new_build_filename(from, name->data, NULL);
    g_autoptr(GFile) target = g_file_new_build_filename(into, name->data, NULL);
    g_autofree char *parent = g_path_get_dirname(g_file_peek_path(target));
    if (!cas_file_make_folder(parent, error) ||
        !g_file_move(source, target, G_FILE_COPY_NONE, NULL, NULL, NULL, error))
      return FALSE;
  }
  return TRUE;
}

/* At every step, each file of a report is on the list. */
static gboolean replace(const char *folder, const char *draft, GError **error) {
  g_autoptr(GHashTable) earlier = read_list(folder);
  g_autoptr(GHashTable) files = list_files(draft);
  if (!check_are_ours(folder, files, earlier, error) ||
      !check_are_ours(folder, earlier, earlier, error))
    return FALSE;
  delete_files(folder, earlier);
  return write_list(folder, files, error) && move_files(draft, folder, files, error);
}

gboolean cas_report_place(const char *folder, CasReportWriter *write, gconstpointer data,
                          GError **error) {
  g_autofree char *draft = g_build_filename(folder, LIST_NAME "-XXXXXX", NULL);
  g_autofree char *shown = g_filename_display_name(folder);
  if (!cas_file_make_folder(folder, error))
    return FALSE;
  if (!g_mkdtemp(draft))
    return cas_fail(error, CAS_ERROR_DATA, _("Cannot write “%s”: %s."), shown, g_strerror(errno));
  /* Shards of a study may finish, and report, at the same time. */
  int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (lock >= 0)
    (void)flock(lock, LOCK_EX);
  gboolean placed = write(draft, data, error) && replace(folder, draft, error);
  delete_draft(draft);
  if (lock >= 0)
    close(lock);
  return placed;
}
