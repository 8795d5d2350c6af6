/* NumPy's archives: inputs x and targets y, whole or as x_train, y_train, x_test and so on. */
#include "core/error.h"
#include "data/cell.h"
#include "data/formats/npy.h"
#include "data/formats/readers.h"

#include <math.h>

#define PART "(?|(train)(?:ing)?|(val)(?:id|idation)?|(test))"
#define SIDE "(?|(x|data|features|inputs?|images|arr_0)|()(?:y|targets?|labels?|arr_1))"

enum { X, Y, N_SIDES };

typedef struct {
  const CasReading *reading;
  const char *names[N_SIDES][CAS_N_PARTS];
  CasNpy *arrays[N_SIDES][CAS_N_PARTS];
} Bundle;

static void clear_bundle(Bundle *bundle) {
  for (int side = 0; side < N_SIDES; side++)
    for (int part = 0; part < CAS_N_PARTS; part++)
      g_clear_pointer(&bundle->arrays[side][part], cas_npy_close);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bundle, clear_bundle)

static gboolean place_entry(Bundle *bundle, const char *name) {
  g_autoptr(GRegex) pattern = g_regex_new("^(?:" PART "[-_]?)?" SIDE "(?:[-_]?" PART ")?\\.npy$",
                                          G_REGEX_CASELESS, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  if (!g_regex_match(pattern, name, 0, &match))
    return FALSE;
  g_autofree char *word = g_match_info_expand_references(match, "\\L\\1\\3", NULL);
  g_autofree char *input = g_match_info_expand_references(match, "\\2", NULL);
  CasPart part = g_str_equal(word, "test") ? CAS_TEST : CAS_TRAIN;
  const char **place = &bundle->names[*input ? X : Y][*word == 'v' ? CAS_VALIDATION : part];
  if (*place)
    return FALSE;
  *place = name;
  return TRUE;
}

static gboolean has_entry(GPtrArray *entries, const char *name) {
  return g_ptr_array_find_with_equal_func(entries, name, g_str_equal, NULL);
}

static gboolean place_entries(Bundle *bundle, GPtrArray *entries, GError **error) {
  if (has_entry(entries, "format.npy") && has_entry(entries, "shape.npy") &&
      has_entry(entries, "data.npy"))
    return cas_fail(error, CAS_ERROR_DATA,
                    _("This is a sparse matrix of SciPy’s, which is not supported. Save it as "
                      "LIBSVM text (dump_svmlight_file), or as a dense array (toarray)."));
  for (guint i = 0; i < entries->len; i++) {
    g_autofree char *shown = g_utf8_make_valid(entries->pdata[i], -1);
    if (!place_entry(bundle, entries->pdata[i]) && entries->len > 1)
      cas_table_remark(bundle->reading->table, _("The array %s is not used."), shown);
  }
  if (entries->len == 1)
    *bundle = (Bundle){bundle->reading, .names = {{entries->pdata[0]}}};
  return bundle->names[X][CAS_TRAIN] ||
         cas_fail(
             error, CAS_ERROR_DATA,
             _("The archive needs arrays named x and y, or x_train, y_train, x_test and y_test."));
}

static gboolean open_part(Bundle *bundle, CasPart part, GError **error) {
  for (int side = 0; side < N_SIDES; side++) {
    const char *name = bundle->names[side][part];
    if (!name)
      continue;
    const CasNpy *array = bundle->arrays[side][part] =
        cas_npy_open(bundle->reading->path, name, error);
    const CasNpy *first = bundle->arrays[side][CAS_TRAIN];
    if (!array) {
      g_prefix_error(error, "%s: ", name);
      return FALSE;
    }
    if (!first || array->width != first->width || cas_npy_is_text(array) != cas_npy_is_text(first))
      return cas_fail(error, CAS_ERROR_DATA,
                      _("The rows of %s differ in length or type from the training rows."), name);
  }
  const CasNpy *x = bundle->arrays[X][part];
  const CasNpy *y = bundle->arrays[Y][part];
  if (bundle->names[Y][CAS_TRAIN] && (x ? x->n_rows : 0) != (y ? y->n_rows : 0))
    return cas_fail(error, CAS_ERROR_DATA, _("%s has %d rows of inputs and %d of targets."),
                    bundle->names[x ? X : Y][part], x ? (int)x->n_rows : 0, y ? (int)y->n_rows : 0);
  bundle->reading->table->part_rows[part] = x ? (int)x->n_rows : 0;
  return TRUE;
}

static gboolean read_numbers(CasTable *table, CasNpy *array, GError **error) {
  int first = (int)(table->columns->len - array->width);
  for (gint64 i = 0; i < array->n_rows * array->width; i++) {
    double value = 0;
    if (!cas_npy_next_number(array, &value, error))
      return FALSE;
    gint64 output = array->fortran_order ? i / array->n_rows : i % array->width;
    cas_column_append(cas_table_column(table, first + (int)output), value);
  }
  return TRUE;
}

static gboolean read_labels(CasColumn *column, GHashTable *known, CasNpy *array, GError **error) {
  for (int row = 0; row < array->n_rows; row++) {
    g_autofree char *text = cas_npy_next_text(array, error);
    if (!text)
      return FALSE;
    const char *label = cas_cell_trim(text);
    if (*label)
      cas_column_append_label(column, known, label);
    else
      cas_column_append(column, NAN);
  }
  return TRUE;
}

static gboolean read_targets(Bundle *bundle, GError **error) {
  CasTable *table = bundle->reading->table;
  const CasNpy *first = bundle->arrays[Y][CAS_TRAIN];
  gboolean labels = cas_npy_is_text(first);
  if (first->width == 0 || (labels && first->width > 1))
    return cas_fail(error, CAS_ERROR_DATA, _("%s needs one label a row."),
                    bundle->names[Y][CAS_TRAIN]);
  if (!cas_check_shape(table->n_rows, table->columns->len + first->width, error))
    return FALSE;
  if (first->width == 1)
    cas_table_add_column(table, "y", labels ? CAS_COLUMN_CATEGORY : CAS_COLUMN_NUMBER);
  else
    cas_table_add_numbered(table, "y", (int)first->width);
  CasColumn *last = cas_table_column(table, (int)table->columns->len - 1);
  g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
  for (int part = 0; part < CAS_N_PARTS; part++) {
    CasNpy *array = bundle->arrays[Y][part];
    if (array &&
        !(labels ? read_labels(last, known, array, error) : read_numbers(table, array, error)))
      return FALSE;
  }
  if (labels)
    cas_column_sort_labels(last);
  cas_table_settle_outputs(table, (int)first->width);
  return TRUE;
}

gboolean cas_read_npz(const CasReading *reading, GError **error) {
  CasTable *table = reading->table;
  g_autoptr(GPtrArray) entries = cas_zip_list(reading->path, error);
  g_auto(Bundle) bundle = {.reading = reading};
  if (!entries || !place_entries(&bundle, entries, error))
    return FALSE;
  gint64 n_rows = 0;
  for (int part = 0; part < CAS_N_PARTS; part++) {
    if (!open_part(&bundle, part, error))
      return FALSE;
    n_rows += table->part_rows[part];
  }
  const CasNpy *first = bundle.arrays[X][CAS_TRAIN];
  float *matrix = first ? cas_table_add_matrix(table, n_rows, first->width, error) : NULL;
  if (!matrix)
    return FALSE;
  for (int part = 0; part < CAS_N_PARTS; part++) {
    if (bundle.arrays[X][part] &&
        !cas_npy_read_floats(bundle.arrays[X][part], matrix, reading, error))
      return FALSE;
    matrix += table->part_rows[part] * first->width;
  }
  cas_table_settle_parts(table);
  if (bundle.arrays[Y][CAS_TRAIN] || reading->pictures)
    cas_npy_note_axes(first, reading);
  table->format = g_strdup(_("NumPy archive"));
  return cas_table_check_matrix(table, error) &&
         (!bundle.arrays[Y][CAS_TRAIN] || read_targets(&bundle, error));
}
