#include "data/formats/picture-names.h"

#include "core/error.h"
#include "core/file.h"
#include "data/formats/picture-listing.h"
#include "data/pictures/rows.h"
#include "data/survey.h"

#define SURVEYED_ROWS 40

static gboolean names_pictures(const CasColumn *column, const GArray *rows) {
  int excess = 0;
  for (guint i = 0; (column->texts || cas_column_has_labels(column)) && i < rows->len; i++) {
    g_autofree char *text = cas_column_text(column, g_array_index(rows, int, i));
    if (text)
      excess += cas_is_picture_name(text) ? 1 : -1;
  }
  return excess > 0;
}

const CasColumn *cas_find_picture_column(const CasTable *table, const gboolean *typed,
                                         const char *known) {
  g_autoptr(GArray) rows = cas_survey_places(table->n_rows, SURVEYED_ROWS);
  const CasColumn *found = NULL;
  for (int c = 0; c < (int)table->columns->len; c++) {
    const CasColumn *column = cas_table_column(table, c);
    if (known && g_ascii_strcasecmp(column->name, known) == 0)
      return column;
    if (!found && !(typed && typed[c]) && names_pictures(column, rows))
      found = column;
  }
  return found;
}

/* Windows writes backslashes, and macOS takes accents apart. NULL if there is no such file. */
static char *find_file(const char *folder, const char *name) {
  g_autofree char *slashed = g_strdelimit(g_strdup(name), "\\", G_DIR_SEPARATOR);
  g_autofree char *composed = g_utf8_normalize(slashed, -1, G_NORMALIZE_NFC);
  g_autofree char *decomposed = g_utf8_normalize(slashed, -1, G_NORMALIZE_NFD);
  const char *spellings[] = {name, composed, decomposed};
  for (gsize i = 0; i < G_N_ELEMENTS(spellings) && spellings[i]; i++) {
    g_autofree char *path = g_canonicalize_filename(spellings[i], folder);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
      return g_steal_pointer(&path);
  }
  return NULL;
}

static int count_found(const char *folder, const GPtrArray *names) {
  int count = 0;
  for (guint i = 0; i < names->len; i++) {
    g_autofree char *path = find_file(folder, names->pdata[i]);
    count += path != NULL;
  }
  return count;
}

/* As "train.csv" is like "train_images". */
static gboolean are_named_alike(const char *source, const char *folder) {
  g_autofree char *stem = cas_file_stem(source);
  gsize length = MIN(strcspn(stem, "-_. "), strcspn(folder, "-_. "));
  return length > 0 && g_ascii_strncasecmp(stem, folder, length) == 0;
}

static char *choose_folder(const char *source, const GPtrArray *names, GError **error) {
  g_autofree char *whole = g_canonicalize_filename(source, NULL);
  g_autofree char *home = g_path_get_dirname(whole);
  if (names->len == 0 || count_found(home, names) > 0)
    return g_steal_pointer(&home);
  g_autoptr(GPtrArray) beside = cas_folder_names(home, NULL);
  g_autoptr(GPtrArray) best = g_ptr_array_new();
  int highest = 1;
  for (guint i = 0; beside && i < beside->len; i++) {
    const char *name = beside->pdata[i];
    g_autofree char *folder = g_build_filename(home, name, NULL);
    int found =
        *name != '.' && g_file_test(folder, G_FILE_TEST_IS_DIR) ? count_found(folder, names) : 0;
    int merit = 2 * found > (int)names->len ? 1 + are_named_alike(source, name) : 0;
    if (merit > highest)
      g_ptr_array_set_size(best, 0);
    if (merit >= highest)
      g_ptr_array_add(best, (gpointer)name);
    highest = MAX(highest, merit);
  }
  if (best->len == 1)
    return g_build_filename(home, best->pdata[0], NULL);
  g_autofree char *folders = cas_quote_paths(best);
  g_autofree char *shown = cas_picture_display_name(home);
  if (best->len > 1)
    cas_error_set(error, CAS_ERROR_DATA,
                  _("Several folders have a “%s”: %s. Put the folder’s name before each file’s."),
                  (const char *)names->pdata[0], folders);
  else
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
                _("Pictures such as “%s” are neither in “%s” nor in a subfolder of it."),
                (const char *)names->pdata[0], shown);
  return NULL;
}

gboolean cas_locate_pictures(const CasColumn *column, int count, const char *source,
                             GPtrArray *paths, GError **error) {
  int first = (int)paths->len;
  g_autoptr(GArray) places = cas_survey_places(count, SURVEYED_ROWS);
  g_autoptr(GPtrArray) sample = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < places->len; i++) {
    char *name = cas_column_text(column, first + g_array_index(places, int, i));
    if (name)
      g_ptr_array_add(sample, name);
  }
  g_autofree char *folder = choose_folder(source, sample, error);
  for (int row = first; folder && row < first + count; row++) {
    g_autofree char *name = cas_column_text(column, row);
    char *path = name ? find_file(folder, name) : NULL;
    g_ptr_array_add(paths, path || !name ? path : g_canonicalize_filename(name, folder));
  }
  return folder != NULL;
}
