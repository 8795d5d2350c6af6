/* A folder with one .npy file a sample, perhaps under train/, val/ and test/. The class is the name
 * of the sample's subfolder, or else the start of its file name, as in Vehicle-X. */
#include "core/error.h"
#include "core/file.h"
#include "data/formats/npy.h"
#include "data/formats/picture-listing.h"
#include "data/formats/readers.h"

#define CLASS_CHARACTERS 5
#define SAMPLES_A_REPORT 256

typedef struct {
  const CasReading *reading;
  GPtrArray *paths; /* within the folder */
  CasColumn *classes;
  GHashTable *known;
} Listing;

/* Sorted, so that a seed gives the same result on every file system. Hidden files are left out. */
static GPtrArray *list_names(const Listing *listing, const char *within, GError **error) {
  g_autofree char *path = g_build_filename(listing->reading->path, within, NULL);
  GPtrArray *names = cas_folder_names(path, error);
  for (guint i = names ? names->len : 0; i > 0; i--)
    if (*(const char *)names->pdata[i - 1] == '.')
      g_ptr_array_remove_index(names, i - 1);
  return names;
}

static void add_sample(Listing *listing, const char *within, const char *name, const char *class) {
  g_autofree char *label = class ? g_filename_display_name(class) : cas_file_stem(name);
  if (!class && g_utf8_strlen(label, -1) > CLASS_CHARACTERS)
    *g_utf8_offset_to_pointer(label, CLASS_CHARACTERS) = '\0';
  cas_column_append_label(listing->classes, listing->known, label);
  g_ptr_array_add(listing->paths, g_build_filename(within, name, NULL));
}

static gboolean list_class(Listing *listing, const char *within, const char *class,
                           GError **error) {
  g_autofree char *folder = g_build_filename(within, class, NULL);
  g_autofree char *path = g_build_filename(listing->reading->path, folder, NULL);
  if (!g_file_test(path, G_FILE_TEST_IS_DIR))
    return TRUE;
  g_autoptr(GPtrArray) names = list_names(listing, folder, error);
  for (guint i = 0; names && i < names->len; i++)
    if (cas_file_has_extension(names->pdata[i], ".npy"))
      add_sample(listing, folder, names->pdata[i], class);
  return names && cas_reading_advance(listing->reading, 0, error);
}

static gboolean list_part(Listing *listing, const char *within, GError **error) {
  g_autoptr(GPtrArray) names = list_names(listing, within, error);
  for (guint i = 0; names && i < names->len; i++)
    if (cas_file_has_extension(names->pdata[i], ".npy"))
      add_sample(listing, within, names->pdata[i], NULL);
    else if (!list_class(listing, within, names->pdata[i], error))
      return FALSE;
  return names != NULL;
}

static gboolean list_samples(Listing *listing, GError **error) {
  static const char *const patterns[] = {"^train(ing)?$", "^val(id|idation)?$", "^test(ing)?$"};
  CasTable *table = listing->reading->table;
  g_autoptr(GPtrArray) names = list_names(listing, "", error);
  gboolean has_parts = FALSE;
  for (int part = 0; names && part < CAS_N_PARTS; part++) {
    g_autoptr(GRegex) pattern =
        g_regex_new(patterns[part], G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    guint before = listing->paths->len;
    for (guint i = 0; i < names->len; i++) {
      gboolean matches = g_regex_match(pattern, names->pdata[i], 0, NULL);
      has_parts |= matches;
      if (matches && !list_part(listing, names->pdata[i], error))
        return FALSE;
    }
    table->part_rows[part] = (int)(listing->paths->len - before);
  }
  if (!names || (!has_parts && !list_part(listing, "", error)))
    return FALSE;
  if (!has_parts)
    table->part_rows[CAS_TRAIN] = (int)listing->paths->len;
  return table->part_rows[CAS_TRAIN] > 0 ||
         cas_fail(
             error, CAS_ERROR_DATA,
             _("This is a directory with no .npy files to train on, directly or under “train”."));
}

static gboolean read_sample(const Listing *listing, int row, GError **error) {
  CasTable *table = listing->reading->table;
  g_autofree char *path =
      g_build_filename(listing->reading->path, listing->paths->pdata[row], NULL);
  g_autoptr(CasNpy) array = cas_npy_open(path, NULL, error);
  if (!array)
    return FALSE;
  gint64 length = array->n_rows * array->width;
  if (row == 0 && !cas_table_add_matrix(table, listing->paths->len, length, error))
    return FALSE;
  if (length != table->columns->len)
    return cas_fail(error, CAS_ERROR_DATA,
                    _("The sample has %.0f values, and those before it have %u."), (double)length,
                    table->columns->len);
  float *matrix = cas_table_column(table, 0)->cells;
  return cas_npy_read_floats(array, matrix + row * length, NULL, error);
}

gboolean cas_read_samples(const CasReading *reading, GError **error) {
  CasTable *table = reading->table;
  g_autoptr(CasColumn) classes = cas_column_new("class", CAS_COLUMN_CATEGORY);
  g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  Listing listing = {reading, paths, classes, known};
  if (!list_samples(&listing, error))
    return FALSE;
  for (int row = 0; row < (int)paths->len; row++) {
    if (row % SAMPLES_A_REPORT == 0 &&
        !cas_reading_advance(reading, (double)row / paths->len, error))
      return FALSE;
    if (read_sample(&listing, row, error))
      continue;
    g_autofree char *name = g_filename_display_name(paths->pdata[row]);
    g_prefix_error(error, "%s: ", name);
    return FALSE;
  }
  cas_column_sort_labels(classes);
  g_ptr_array_add(table->columns, g_steal_pointer(&classes));
  cas_table_settle_outputs(table, 1);
  cas_table_settle_parts(table);
  table->format = g_strdup(_("Folder of NumPy samples"));
  return cas_table_check_matrix(table, error);
}
