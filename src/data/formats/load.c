#include "data/load.h"

#include "core/error.h"
#include "data/cell.h"
#include "data/formats/merge.h"
#include "data/formats/picture-columns.h"
#include "data/formats/picture-names.h"
#include "data/formats/readers.h"
#include "data/samples.h"
#include "data/typing/typing.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <math.h>
#include <unistd.h>

static void blank_value(CasColumn *column, double gap) {
  double stored = column->is_narrow ? (float)gap : gap;
  for (int row = 0; row < column->n_rows; row++)
    if (cas_column_value(column, row) == stored)
      cas_column_set(column, row, NAN);
}

static void blank_label(CasColumn *column, const char *gap) {
  guint kept = 0;
  g_autofree double *indices = g_new0(double, column->categories->len + 1);
  for (guint i = 0; kept < column->categories->len; i++)
    if (g_ascii_strcasecmp(column->categories->pdata[kept], gap) == 0) {
      g_ptr_array_remove_index(column->categories, kept);
      indices[i] = NAN;
    } else {
      indices[i] = kept++;
    }
  for (int row = 0; row < column->n_rows; row++)
    if (!isnan(cas_column_value(column, row)))
      cas_column_set(column, row, indices[(int)cas_column_value(column, row)]);
}

/* A number matches by value, so -200 also finds -200,0. */
static void blank_gaps(CasTable *table, const char *const *gaps) {
  for (; gaps && *gaps; gaps++) {
    double gap = 0;
    gboolean numeric = cas_cell_number(*gaps, '.', &gap) || cas_cell_number(*gaps, ',', &gap);
    for (int c = 0; c < (int)table->columns->len; c++) {
      CasColumn *column = cas_table_column(table, c);
      if (cas_column_has_labels(column) && !column->texts)
        blank_label(column, *gaps);
      else if (numeric && column->type == CAS_COLUMN_NUMBER)
        blank_value(column, gap);
    }
  }
}

static void name_file(GError **error, const char *path) {
  g_autofree char *file = g_filename_display_basename(path);
  g_prefix_error(error, "%s: ", file);
}

/* Whether any column turned out to need its texts, which then joins `places`. */
static gboolean find_lacking_texts(const CasTable *table, GHashTable *places) {
  gboolean found = FALSE;
  for (int c = 0; places && c < (int)table->columns->len; c++)
    if (cas_table_column(table, c)->lacks_texts)
      found |= g_hash_table_add(places, GINT_TO_POINTER(cas_table_column(table, c)->place));
  return found;
}

static CasTable *read_file(CasReading reading, const char *name, GError **error) {
  /* A pipe cannot be read again. */
  g_autoptr(GHashTable) text_columns =
      g_file_test(reading.path, G_FILE_TEST_IS_REGULAR) && !reading.options->training
          ? g_hash_table_new(NULL, NULL)
          : NULL;
  reading.text_columns = text_columns;
  for (;;) {
    g_autoptr(CasTable) table = reading.table = cas_table_new(name);
    if (!cas_read_source(&reading, error))
      return NULL;
    if (!find_lacking_texts(table, text_columns))
      return g_steal_pointer(&table);
  }
}

static void keep_conventions(CasTable *table, const CasReadOptions *options) {
  table->conventions = cas_conventions_copy(&(CasConventions){
      (char *)options->encoding, table->conventions.separator, table->decimal_mark,
      (GStrv)options->missing, (GStrv)options->not_missing, table->conventions.has_subheader});
}

static CasTable *load_one(const CasReading *reading, GError **error) {
  const char *source = reading->path;
  const CasReadOptions *options = reading->options;
  if (g_str_has_prefix(source, CAS_SAMPLE_PREFIX)) {
    const char *id = source + sizeof CAS_SAMPLE_PREFIX - 1;
    g_autoptr(CasTable) sample = cas_table_new(id);
    if (!cas_sample_fill(id, sample, error))
      return NULL;
    g_free(sample->format);
    sample->format = g_strdup(_("Sample"));
    return g_steal_pointer(&sample);
  }
  g_autofree char *path = g_canonicalize_filename(source, NULL);
  g_autofree char *name = cas_source_name(path);
  if (g_access(source, R_OK) != 0) {
    g_autofree char *shown = g_filename_display_name(source);
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(errno), _("Cannot open “%s”: %s."),
                shown, g_strerror(errno));
    return NULL;
  }
  CasTable *table = read_file(*reading, name, error);
  if (!table) {
    name_file(error, path);
    return NULL;
  }
  blank_gaps(table, options->missing);
  keep_conventions(table, options);
  return table;
}

static gboolean set_types(CasTable *table, const CasReadOptions *options, gboolean *typed,
                          GError **error) {
  for (int type = 0; type < CAS_N_COLUMN_TYPES; type++)
    for (const char *const *wanted = options->typed[type]; wanted && *wanted; wanted++) {
      g_autoptr(GArray) columns = cas_table_select(table, *wanted, error);
      if (!columns)
        return FALSE;
      for (guint i = 0; i < columns->len; i++) {
        if (!cas_column_convert(table, cas_table_column(table, g_array_index(columns, int, i)),
                                type, options, error))
          return FALSE;
        typed[g_array_index(columns, int, i)] = TRUE;
      }
    }
  return TRUE;
}

static gboolean add_part(CasTable *table, const CasReadOptions *options, CasPart part,
                         const gboolean *typed, GCancellable *cancellable, GError **error) {
  CasReadOptions alike = *options;
  alike.sheet = NULL;
  alike.training = &table->conventions;
  g_autoptr(CasTable) other =
      load_one(&(CasReading){options->part_files[part], &alike, .cancellable = cancellable}, error);
  if (!other)
    return FALSE;
  g_free(other->name);
  other->name = g_filename_display_basename(options->part_files[part]);
  if (cas_table_merge(table, other, part, &alike, typed, error))
    return TRUE;
  name_file(error, options->part_files[part]);
  return FALSE;
}

/* Each file's names go by its own place. */
static gboolean locate_pictures(const CasReading *reading, const CasColumn *column,
                                GError **error) {
  CasTable *table = reading->table;
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  for (int part = 0; part < CAS_N_PARTS; part++) {
    const char *file = reading->options->part_files[part];
    int count = table->part_rows[CAS_TRAIN] > 0 ? table->part_rows[part]
                                                : table->n_rows * (part == CAS_TRAIN);
    if (!cas_locate_pictures(column, count, file ? file : reading->path, paths, error))
      return FALSE;
  }
  table->picture_paths = g_steal_pointer(&paths);
  return TRUE;
}

static gboolean asks_for_pictures(const CasReadOptions *options) {
  return !options->training && (options->features || options->image.width > 0);
}

static gboolean add_picture_files(const CasReading *reading, const gboolean *typed,
                                  GError **error) {
  CasTable *table = reading->table;
  const CasColumn *column =
      table->picture_paths
          ? cas_table_column(table, 0)
          : cas_find_picture_column(table, typed,
                                    reading->pictures ? reading->pictures->column : NULL);
  if (!column)
    return TRUE;
  g_autoptr(GError) failure = NULL;
  if (!table->picture_paths && !locate_pictures(reading, column, &failure)) {
    /* The other columns may be all that is wanted. */
    gboolean can_go_on = failure->domain == G_FILE_ERROR && !reading->pictures &&
                         !asks_for_pictures(reading->options);
    if (can_go_on)
      cas_table_remark(table, "%s", failure->message);
    return can_go_on || cas_fail(error, CAS_ERROR_DATA, "%s", failure->message);
  }
  g_autoptr(CasPictureFormat) wanted = cas_wanted_picture_format(
      reading, (CasImageShape){CAS_USUAL_PICTURE_SIDE, CAS_USUAL_PICTURE_SIDE, 0});
  g_free(wanted->column);
  wanted->column = g_strdup(column->name);
  return cas_table_add_pictures(reading, wanted, error);
}

static gboolean add_pictures(const CasReading *reading, const gboolean *typed, GError **error) {
  if (reading->options->training && !reading->pictures)
    return !reading->table->picture_paths ||
           cas_fail(error, CAS_ERROR_DATA, _("The model was not trained on pictures."));
  if (reading->axes[0] > 0 ? !cas_table_add_array_pictures(reading, error)
                           : !add_picture_files(reading, typed, error))
    return FALSE;
  return reading->table->pictures || !asks_for_pictures(reading->options) ||
         cas_fail(error, CAS_ERROR_DATA,
                  _("%s is for pictures: a folder of them, a table with their file names, or an "
                    "array of them with no gaps."),
                  reading->options->features ? "--features" : "--image-size");
}

CasTable *cas_table_load_like(const char *source, const CasReadOptions *options,
                              const CasPictureFormat *format, GCancellable *cancellable,
                              GError **error) {
  CasReading reading = {source, options, .cancellable = cancellable, .pictures = format,
                        .axes = (int[3]){0}};
  g_autoptr(CasTable) table = load_one(&reading, error);
  if (!table)
    return NULL;
  g_autofree gboolean *typed = g_new0(gboolean, table->columns->len);
  if (!set_types(table, options, typed, error))
    return NULL;
  for (int part = CAS_VALIDATION; part < CAS_N_PARTS; part++)
    if (options->part_files[part] && !add_part(table, options, part, typed, cancellable, error))
      return NULL;
  reading.table = table;
  if (add_pictures(&reading, typed, error))
    return g_steal_pointer(&table);
  if (error && g_error_matches(*error, CAS_ERROR, CAS_ERROR_DATA)) {
    g_autofree char *path = g_canonicalize_filename(source, NULL);
    name_file(error, path);
  }
  return NULL;
}

CasTable *cas_table_load(const char *source, const CasReadOptions *options,
                         GCancellable *cancellable, GError **error) {
  return cas_table_load_like(source, options, NULL, cancellable, error);
}

gboolean cas_table_read_named_pictures(CasTable *table, const CasReadOptions *options,
                                       const CasPictureFormat *format, GError **error) {
  return add_picture_files(&(CasReading){"table", options, table, .pictures = format}, NULL, error);
}
