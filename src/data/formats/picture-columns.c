#include "data/formats/picture-columns.h"

#include "core/error.h"
#include "data/formats/npy.h"
#include "data/pictures/batches.h"
#include "data/pictures/rows.h"
#include "pretrained/resnet.h"

#define MAX_FAULTS_LISTED 20

CasPictureFormat *cas_wanted_picture_format(const CasReading *reading, CasImageShape usual) {
  if (reading->pictures)
    return cas_picture_format_copy(reading->pictures);
  CasPictureFormat *format = cas_picture_format_new();
  CasImageShape asked = reading->options->image;
  format->features = g_strdup(reading->options->features);
  if (format->features)
    usual = (CasImageShape){CAS_RESNET_SIDE, CAS_RESNET_SIDE, 3};
  format->shape = (CasImageShape){asked.width ? asked.width : usual.width,
                                  asked.height ? asked.height : usual.height,
                                  asked.channels ? asked.channels : usual.channels};
  return format;
}

static char *name_row(const CasTable *table, int row) {
  const CasColumn *files = cas_table_file_column(table);
  char *name = files ? cas_column_text(files, row) : NULL;
  return name ? name : g_strdup_printf(_("row %d"), row + 1);
}

static void remark_on_fault(CasTable *table, const char *fault, const GPtrArray *names) {
  g_autofree char *list = cas_quote_names((char **)names->pdata, names->len);
  if (names->len == 1)
    cas_table_remark(table, _("%s is skipped: %s."), list, fault);
  else
    cas_table_remark(table, _("Each of these is skipped, since %s: %s."), fault, list);
}

/* Returns how many there are. */
static int remark_on_faults(CasTable *table, const GPtrArray *faults) {
  g_autoptr(GHashTable) names =
      g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
  g_autoptr(GPtrArray) kinds = g_ptr_array_new();
  int count = 0;
  for (int row = 0; row < table->n_rows; row++) {
    char *fault = faults->pdata[row];
    if (!fault)
      continue;
    if (!g_hash_table_contains(names, fault)) {
      g_hash_table_insert(names, fault, g_ptr_array_new_with_free_func(g_free));
      g_ptr_array_add(kinds, fault);
    }
    g_ptr_array_add(g_hash_table_lookup(names, fault), name_row(table, row));
    count++;
  }
  for (guint i = 0; i < MIN(kinds->len, MAX_FAULTS_LISTED); i++)
    remark_on_fault(table, kinds->pdata[i], g_hash_table_lookup(names, kinds->pdata[i]));
  if (kinds->len > MAX_FAULTS_LISTED)
    cas_table_remark(table, _("In all, %d pictures are skipped."), count);
  return count;
}

static gboolean drop_faulty(CasTable *table, CasReadPictures *read, GError **error) {
  int n_faults = remark_on_faults(table, read->faults);
  if (n_faults == table->n_rows) {
    g_autofree char *name = name_row(table, 0);
    const char *fault = read->faults->pdata[0];
    return n_faults == 1
               ? cas_fail(error, CAS_ERROR_DATA, _("The picture cannot be read: %s."), fault)
               : cas_fail(error, CAS_ERROR_DATA,
                          _("None of the pictures can be read. The first is “%s”: %s."), name,
                          fault);
  }
  gsize width = read->format->n_values;
  g_autofree int *kept = g_new0(int, table->n_rows);
  int count = 0;
  for (int row = 0; n_faults > 0 && row < table->n_rows; row++)
    if (!read->faults->pdata[row]) {
      memmove(read->values + count * width, read->values + row * width, width * sizeof(float));
      read->likenesses[count] = read->likenesses[row];
      kept[count++] = row;
    }
  gboolean has_parts = table->part_rows[CAS_TRAIN] > 0;
  if (n_faults > 0)
    cas_table_keep_rows(table, kept, count);
  if (has_parts && table->part_rows[CAS_TRAIN] == 0)
    return cas_fail(error, CAS_ERROR_DATA, _("None of the training pictures can be read."));
  if (has_parts)
    cas_table_settle_parts(table);
  return TRUE;
}

/* Untranslated, as a model keeps them. Places count from 1, from the left and from the top. */
static char *name_value(const CasPictureFormat *format, int index) {
  static const char *const colours[] = {"red", "green", "blue"};
  if (format->features)
    return g_strdup_printf("feature_%d", index + 1);
  int pixel = index / format->shape.channels;
  return g_strdup_printf("%s_%d_%d", format->shape.channels == 1 ? "pixel" : colours[index % 3],
                         pixel % format->shape.width + 1, pixel / format->shape.width + 1);
}

/* The table's own columns keep their names. */
static void add_value_columns(CasTable *table, float *values) {
  g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
  for (int c = 0; c < (int)table->columns->len; c++)
    g_hash_table_add(taken, cas_table_column(table, c)->name);
  GPtrArray *own = table->columns;
  table->columns = g_ptr_array_new_with_free_func((GDestroyNotify)cas_column_free);
  for (int v = 0; v < table->pictures->n_values; v++) {
    g_autofree char *usual = name_value(table->pictures, v);
    g_autoptr(GString) name = g_string_new(usual);
    while (g_hash_table_contains(taken, name->str))
      g_string_prepend(name, "picture_");
    cas_table_add_column(table, name->str, CAS_COLUMN_NUMBER);
  }
  cas_table_take_matrix(table, values);
  g_ptr_array_extend_and_steal(table->columns, own);
}

/* The classes of a folder; otherwise NULL. */
static const CasColumn *find_classes(const CasTable *table) {
  const CasColumn *last = cas_table_column(table, (int)table->columns->len - 1);
  return table->is_encoded && last->type == CAS_COLUMN_CATEGORY && last->missing == 0 &&
                 (int)last->categories->len <= table->n_rows
             ? last
             : NULL;
}

static int *find_copies(const CasTable *table, const CasLikeness *likenesses) {
  const CasColumn *column = find_classes(table);
  g_autofree int *classes = column ? g_new0(int, table->n_rows) : NULL;
  for (int row = 0; classes && row < table->n_rows; row++)
    classes[row] = (int)cas_column_value(column, row);
  return cas_find_copies(likenesses, table->n_rows, classes);
}

static int part_of(const CasTable *table, int row) {
  const int *own = table->part_rows;
  return own[CAS_TRAIN] ? (row >= own[CAS_TRAIN]) + (row >= own[CAS_TRAIN] + own[CAS_VALIDATION])
                        : 0;
}

static void remark_on_copies(CasTable *table) {
  const CasColumn *classes = find_classes(table);
  int n_copies = 0;
  int n_moved = 0;
  int at_odds = 0;
  for (int row = table->n_rows - 1; row >= 0; row--) {
    int first = table->copies[row];
    n_copies += first != row;
    n_moved += part_of(table, first) != part_of(table, row);
    if (classes && cas_column_value(classes, first) != cas_column_value(classes, row))
      at_odds = row;
  }
  cas_table_remark(
      table,
      g_dngettext(GETTEXT_PACKAGE, "%d picture is a copy of another, and stays in the same part.",
                  "%d pictures are copies of others, and stay in the same parts.", n_copies),
      n_copies);
  if (n_moved > 0)
    cas_table_remark(
        table,
        g_dngettext(
            GETTEXT_PACKAGE,
            "%d of them leaves the data’s own validation or test part, since it is no test.",
            "%d of them leave the data’s own validation or test part, since they are no test.",
            n_moved),
        n_moved);
  g_autofree char *first = name_row(table, table->copies[at_odds]);
  g_autofree char *second = name_row(table, at_odds);
  if (at_odds > 0)
    cas_table_remark(table, _("Some copies are in different classes, such as “%s” and “%s”."),
                     first, second);
}

static void remark_on_darkness(CasTable *table, const CasLikeness *likenesses) {
  int count = 0;
  for (int row = 0; table->picture_paths && row < table->n_rows; row++)
    count += cas_is_nearly_black(&likenesses[row]);
  if (2 * count > table->n_rows)
    cas_table_remark(table,
                     _("Most of the pictures are black, or nearly so. Of a 16-bit file only the "
                       "upper 8 bits are read, so if these use just 8 to 12 bits, stretch them to "
                       "the full range first."));
}

void cas_table_describe_pictures(CasTable *table) {
  g_autofree char *source = table->format;
  g_autofree char *values = cas_picture_format_describe(table->pictures);
  table->format = g_strdup_printf(_("%s, each picture as %s"), source ? source : "", values);
  if (table->copies)
    remark_on_copies(table);
}

gboolean cas_table_add_pictures(const CasReading *reading, const CasPictureFormat *wanted,
                                GError **error) {
  CasTable *table = reading->table;
  g_auto(CasReadPictures) read = {0};
  if (table->n_rows == 0)
    return cas_fail(error, CAS_ERROR_DATA, _("There are no rows of data."));
  if (!cas_read_pictures(table, wanted, reading->options, reading->cancellable, &read, error) ||
      !cas_check_shape(0, (gint64)read.format->n_values + table->columns->len, error))
    return FALSE;
  table->pictures = cas_picture_format_ref(read.format);
  if (!drop_faulty(table, &read, error))
    return FALSE;
  add_value_columns(table, g_steal_pointer(&read.values));
  remark_on_darkness(table, read.likenesses);
  table->are_photographs = cas_are_photographs(read.likenesses, table->n_rows);
  if (!reading->pictures)
    table->copies = find_copies(table, read.likenesses);
  cas_table_describe_pictures(table);
  return TRUE;
}
