/* A folder with one subfolder of pictures a class, perhaps under train/, val/ and test/, or a
 * single picture. This gives the table their files and classes; picture-columns.c then decodes
 * them. */
#include "core/error.h"
#include "data/formats/picture-listing.h"
#include "data/formats/readers.h"
#include "data/pictures/rows.h"

#include <math.h>

#define PART_PATTERN                                                                               \
  "^(?:(?:seg|images?|imgs?|data)[-_ ])?"                                                          \
  "(?:(train(?:ing)?)|(val(?:id|idation|idate)?|dev)|(test(?:ing)?|eval(?:uation)?))"              \
  "(?:[-_ ]?(?:set|data|dataset|images?|imgs?|dir|split))?$"

typedef struct {
  const char *path; /* within the folder */
  const char *rest; /* what is left of that below the folders that have been dealt with */
} Entry;

typedef struct {
  const CasReading *reading;
  GRegex *parts;
  CasColumn *files, *classes;
  GHashTable *known_files, *known_classes;
  GHashTable *spellings; /* a training class's key -> its name, or NULL if several have it */
  GPtrArray *classless;  /* the paths of pictures that are left out */
} Layout;

static const char *below(const char *path) {
  const char *slash = strchr(path, G_DIR_SEPARATOR);
  return slash ? slash + 1 : NULL;
}

/* NULL if it is directly in the folder in hand. */
static char *folder_of(const Entry *entry) {
  const char *inner = below(entry->rest);
  g_autofree char *name = inner ? g_strndup(entry->rest, inner - entry->rest - 1) : NULL;
  g_autofree char *valid = name ? cas_picture_display_name(name) : NULL;
  return valid ? g_utf8_normalize(valid, -1, G_NORMALIZE_NFC) : NULL;
}

static gboolean is_nested(const Entry *entry) {
  return below(entry->rest) && below(below(entry->rest));
}

/* CAS_N_PARTS for a folder that is not named as one. */
static CasPart part_of(const Layout *layout, const Entry *entry) {
  g_autofree char *folder = folder_of(entry);
  g_autoptr(GMatchInfo) match = NULL;
  return folder && g_regex_match(layout->parts, folder, 0, &match)
             ? (CasPart)(g_match_info_get_match_count(match) - 2)
             : CAS_N_PARTS;
}

/* Unpacking an archive often leaves all the folders within one more. */
static gboolean step_into_wrapper(const Layout *layout, GArray *entries) {
  g_autofree char *only = NULL;
  int excess_of_nested = 0;
  for (guint i = 0; i < entries->len; i++) {
    const Entry *entry = &g_array_index(entries, Entry, i);
    g_autofree char *folder = folder_of(entry);
    if (folder && only && !g_str_equal(folder, only))
      return FALSE;
    excess_of_nested += is_nested(entry) ? 1 : -1;
    only = only ? only : g_steal_pointer(&folder);
  }
  if (!only || excess_of_nested <= 0 || g_hash_table_contains(layout->known_classes, only))
    return FALSE;
  for (guint i = 0; i < entries->len; i++) {
    Entry *entry = &g_array_index(entries, Entry, i);
    entry->rest = below(entry->rest) ? below(entry->rest) : entry->rest;
  }
  return TRUE;
}

static void add_row(Layout *layout, const char *path, const char *class) {
  CasTable *table = layout->reading->table;
  g_autofree char *whole = g_build_filename(layout->reading->path, path, NULL);
  g_autofree char *name = cas_picture_display_name(path);
  g_ptr_array_add(table->picture_paths, g_canonicalize_filename(whole, NULL));
  cas_column_append_label(layout->files, layout->known_files, name);
  if (class)
    cas_column_append_label(layout->classes, layout->known_classes, class);
  else
    cas_column_append(layout->classes, NAN);
  table->n_rows++;
}

static void note_spellings(Layout *layout) {
  for (guint i = 0; i < layout->classes->categories->len; i++) {
    char *name = layout->classes->categories->pdata[i];
    char *key = cas_label_key(name);
    g_hash_table_insert(layout->spellings, key,
                        g_hash_table_contains(layout->spellings, key) ? NULL : name);
  }
}

/* New pictures need no class. Returns the number of rows. */
static int add_classes(Layout *layout, GArray *entries) {
  int before = layout->reading->table->n_rows;
  while (step_into_wrapper(layout, entries))
    continue;
  for (guint i = 0; i < entries->len; i++) {
    const Entry *entry = &g_array_index(entries, Entry, i);
    g_autofree char *class = folder_of(entry);
    g_autofree char *key = class ? cas_label_key(class) : NULL;
    const char *known = key ? g_hash_table_lookup(layout->spellings, key) : NULL;
    if (class || layout->reading->options->training)
      add_row(layout, entry->path, known ? known : class);
    else
      g_ptr_array_add(layout->classless, (gpointer)entry->path);
  }
  return layout->reading->table->n_rows - before;
}

static void add_parts(Layout *layout, const GArray *entries, const CasPart *parts) {
  CasTable *table = layout->reading->table;
  gboolean is_new = layout->reading->options->training != NULL;
  for (CasPart part = 0; part <= CAS_N_PARTS; part++) {
    g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(Entry));
    for (guint i = 0; i < entries->len; i++) {
      const char *path = g_array_index(entries, Entry, i).path;
      const char *rest = part < CAS_N_PARTS ? below(g_array_index(entries, Entry, i).rest) : "";
      if (parts[i] == part)
        g_array_append_vals(own, &(Entry){path, rest}, 1);
    }
    int count = add_classes(layout, own);
    if (part < CAS_N_PARTS && !is_new)
      table->part_rows[part] = count;
    if (part == CAS_TRAIN)
      note_spellings(layout);
  }
}

/* A class may be called "train" too, but then the pictures lie directly in it, or its neighbours
 * are no parts. */
static gboolean add_rows(Layout *layout, GArray *entries, GError **error) {
  while (step_into_wrapper(layout, entries))
    continue;
  g_autofree CasPart *parts = g_new0(CasPart, entries->len + 1);
  int n_pictures[CAS_N_PARTS + 1] = {0};
  int n_nested[CAS_N_PARTS + 1] = {0};
  for (guint i = 0; i < entries->len; i++) {
    const Entry *entry = &g_array_index(entries, Entry, i);
    parts[i] = part_of(layout, entry);
    n_pictures[parts[i]] += below(entry->rest) != NULL;
    n_nested[parts[i]] += is_nested(entry);
  }
  gboolean has_held_out = n_pictures[CAS_VALIDATION] + n_pictures[CAS_TEST] > 0;
  gboolean only_parts = n_pictures[CAS_N_PARTS] == 0 && has_held_out;
  if (only_parts || (has_held_out && 2 * n_nested[CAS_TRAIN] > n_pictures[CAS_TRAIN]))
    add_parts(layout, entries, parts);
  else
    layout->reading->table->part_rows[CAS_TRAIN] = add_classes(layout, entries);
  if (layout->reading->options->training || layout->reading->table->part_rows[CAS_TRAIN] > 0)
    return TRUE;
  if (only_parts && n_pictures[CAS_TRAIN] == 0)
    return cas_fail(error, CAS_ERROR_DATA,
                    _("It has pictures to validate or test on, but none under “train”."));
  return cas_fail(error, CAS_ERROR_DATA,
                  _("Its pictures have no classes. Put them in one subfolder a class, or open a "
                    "table that has a column with their file names."));
}

static void remark_on(CasTable *table, const char *sentence, const GPtrArray *paths) {
  g_autofree char *names = cas_quote_paths(paths);
  if (paths->len > 0)
    cas_table_remark(table, sentence, names);
}

static void add_columns(Layout *layout) {
  CasTable *table = layout->reading->table;
  layout->files = cas_table_add_column(table, CAS_FILE_COLUMN, CAS_COLUMN_TEXT);
  layout->classes = cas_table_add_column(table, "class", CAS_COLUMN_CATEGORY);
  table->picture_paths = g_ptr_array_new_with_free_func(g_free);
  table->is_encoded = TRUE;
  table->task = CAS_TASK_CLASSIFICATION;
}

static gboolean read_listed(const CasReading *reading, const CasFolderListing *listing,
                            GError **error) {
  CasTable *table = reading->table;
  g_autoptr(GRegex) parts = g_regex_new(PART_PATTERN, G_REGEX_CASELESS, 0, NULL);
  g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) classes = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) spellings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GPtrArray) classless = g_ptr_array_new();
  Layout layout = {reading, parts, NULL, NULL, files, classes, spellings, classless};
  add_columns(&layout);
  g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
  for (guint i = 0; i < listing->pictures->len; i++)
    g_array_append_vals(entries, &(Entry){listing->pictures->pdata[i], listing->pictures->pdata[i]},
                        1);
  if (!add_rows(&layout, entries, error))
    return FALSE;
  cas_column_sort_labels(layout.classes);
  cas_table_settle_parts(table);
  table->fills_empty_parts &= table->part_rows[CAS_TRAIN] > 0;
  table->format = g_strdup(_("Folder of pictures"));
  remark_on(table, _("Pictures that are in no class’s folder are skipped: %s."), classless);
  remark_on(table, _("Folders with no pictures are skipped: %s."), listing->empty);
  remark_on(table, _("Folders that cannot be opened are skipped: %s."), listing->closed);
  remark_on(table, _("Links to folders that are read anyway, or lead back, are skipped: %s."),
            listing->repeated);
  remark_on(table,
            _("Files that are no PNG, JPEG, PGM, BMP, GIF, TIFF or WebP pictures are skipped: %s."),
            listing->others);
  remark_on(table, _("Hidden files and folders are skipped: %s."), listing->hidden);
  return TRUE;
}

gboolean cas_read_folder(const CasReading *reading, GError **error) {
  g_auto(CasFolderListing) listing = {0};
  if (!cas_list_folder(reading, &listing, error))
    return FALSE;
  if ((int)listing.pictures->len > listing.n_samples)
    return read_listed(reading, &listing, error);
  if (listing.n_samples > 0)
    return cas_read_samples(reading, error);
  g_autofree char *others = cas_quote_paths(listing.others);
  return cas_fail(error, CAS_ERROR_DATA,
                  *others ? _("This is a directory with no .npy files, and no PNG, JPEG, PGM, BMP, "
                              "GIF, TIFF or WebP pictures. It holds %s.")
                          : _("This is a directory with no .npy files, and no pictures."),
                  others);
}

gboolean cas_read_picture(const CasReading *reading, GError **error) {
  if (!reading->options->training)
    return cas_fail(error, CAS_ERROR_DATA,
                    _("This is a single picture. To train, open a folder with one subfolder of "
                      "pictures a class."));
  g_autofree char *folder = g_path_get_dirname(reading->path);
  g_autofree char *name = g_path_get_basename(reading->path);
  g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
  Layout layout = {&(CasReading){folder, reading->options, .table = reading->table},
                   .known_files = files};
  add_columns(&layout);
  add_row(&layout, name, NULL);
  reading->table->format = g_strdup(_("Picture"));
  return TRUE;
}
