#include "data/formats/merge.h"

#include "core/error.h"
#include "data/cell.h"
#include "data/formats/reading.h"
#include "data/typing/labels.h"
#include "data/typing/name-matching.h"
#include "data/typing/typing.h"

#include <math.h>

typedef struct {
  CasTable *table, *other;
  const CasReadOptions *options;
} Merger;

/* The column gains the labels that only the other file has. */
static void append_labels(CasColumn *column, const CasColumn *other) {
  g_autoptr(GHashTable) added = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (int row = 0; row < other->n_rows; row++) {
    const char *label = cas_column_stray(other, row);
    g_autofree char *key = label ? cas_label_tidy(label) : NULL;
    if (label && !g_hash_table_contains(added, key)) {
      g_hash_table_insert(added, g_strdup(key), GUINT_TO_POINTER(column->categories->len));
      g_ptr_array_add(column->categories, g_strdup(label));
    }
    cas_column_append(column, label ? GPOINTER_TO_UINT(g_hash_table_lookup(added, key))
                                    : cas_column_value(other, row));
  }
}

static gboolean is_binary(const CasColumn *column) {
  g_autoptr(GArray) levels = cas_column_levels(column, 2);
  return levels && levels->len == 2 && g_array_index(levels, double, 0) == 0 &&
         g_array_index(levels, double, 1) == 1;
}

/* A type that the user set also makes gaps of the other file's stray words, unless all are. */
static void append_values(const Merger *merger, CasColumn *column, CasColumn *other,
                          gboolean is_typed) {
  gboolean forgives =
      (is_typed || column->type == CAS_COLUMN_DATE) && other->missing < other->n_rows;
  if (other->problem && !column->problem) {
    column->problem = g_strdup_printf("%s: %s", merger->other->name, other->problem);
    column->doubt = other->doubt;
  }
  for (int row = 0; row < other->n_rows; row++) {
    const char *stray = cas_column_stray(other, row);
    g_autofree char *shown =
        stray && !forgives && !column->problem ? cas_cell_excerpt(stray) : NULL;
    if (shown)
      column->problem =
          g_strdup_printf(_("%s: “%s” in row %d is not like the values of “%s” in the training "
                            "file. Correct it, name "
                            "it as missing (--missing), or leave the column out (--ignore)."),
                          merger->other->name, shown, row + 1, column->name);
    cas_column_append(column, cas_column_value(other, row));
  }
}

static gboolean append_column(const Merger *merger, CasColumn *column, CasColumn *other,
                              gboolean is_typed, GError **error) {
  gboolean has_labels = cas_column_has_labels(column);
  if (has_labels ? !cas_column_follow_labels(other, column->categories, &column->notation,
                                             merger->options, error)
                 : !cas_column_follow_notation(merger->other, other, &column->notation,
                                               is_binary(column), merger->options, error))
    return FALSE;
  if (has_labels)
    append_labels(column, other);
  else
    append_values(merger, column, other, is_typed);
  return TRUE;
}

static gboolean find_matches(const Merger *merger, CasColumn **matches, GError **error) {
  const GPtrArray *own = merger->table->columns;
  const GPtrArray *others = merger->other->columns;
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (guint c = 0; c < own->len; c++)
    g_ptr_array_add(names, ((CasColumn *)own->pdata[c])->name);
  if (!merger->table->lacks_names && !merger->other->lacks_names)
    return cas_table_match_names(merger->other, names, matches, error);
  /* Empty columns come of a margin or a closing separator. */
  g_autoptr(GPtrArray) present = g_ptr_array_new();
  g_ptr_array_extend(present, (GPtrArray *)others, NULL, NULL);
  for (int c = (int)present->len - 1; c >= 0 && present->len > own->len; c--)
    if (((CasColumn *)present->pdata[c])->missing == merger->other->n_rows)
      g_ptr_array_remove_index(present, c);
  if (present->len != own->len)
    return cas_fail(error, CAS_ERROR_DATA, _("It has %u columns, and the training file has %u."),
                    present->len, own->len);
  memcpy(matches, present->pdata, own->len * sizeof *matches);
  return TRUE;
}

static gboolean append_columns(const Merger *merger, const gboolean *typed, GError **error) {
  CasTable *table = merger->table;
  const CasTable *other = merger->other;
  g_autofree CasColumn **matches = g_new0(CasColumn *, table->columns->len);
  if (!find_matches(merger, matches, error))
    return FALSE;
  guint n_unused = other->columns->len;
  for (int c = 0; c < (int)table->columns->len; c++) {
    CasColumn *column = cas_table_column(table, c);
    if (!matches[c] && !other->is_sparse && !column->is_identifier)
      return cas_fail(error, CAS_ERROR_DATA, _("It lacks the training file’s column “%s”."),
                      column->name);
    if (matches[c] && !append_column(merger, column, matches[c], typed[c], error))
      return FALSE;
    while (column->n_rows < table->n_rows + other->n_rows)
      cas_column_append(column, other->is_sparse ? 0 : NAN);
    n_unused -= matches[c] != NULL;
  }
  if (n_unused > 0 && !table->lacks_names && !other->lacks_names)
    cas_table_remark(table, _("%s: columns that the training file lacks are not used (%u)."),
                     other->name, n_unused);
  return TRUE;
}

gboolean cas_table_merge(CasTable *table, CasTable *other, CasPart part,
                         const CasReadOptions *options, const gboolean *typed, GError **error) {
  if (table->part_rows[part] > 0 || table->part_rows[CAS_TEST] > 0)
    return cas_fail(error, CAS_ERROR_DATA,
                    _("It cannot be added, since the data has a split of its own."));
  if (!table->picture_paths != !other->picture_paths)
    return cas_fail(error, CAS_ERROR_DATA,
                    _("It cannot be added: either both must be folders of pictures, or neither."));
  if (other->n_rows == 0)
    return cas_fail(error, CAS_ERROR_DATA, _("There are no rows of data."));
  if (!cas_check_shape((gint64)table->n_rows + other->n_rows, table->columns->len, error) ||
      !append_columns(&(Merger){table, other, options}, typed, error))
    return FALSE;
  if (other->picture_paths)
    g_ptr_array_extend_and_steal(table->picture_paths, g_steal_pointer(&other->picture_paths));
  g_clear_pointer(&table->matrix, g_bytes_unref);
  g_clear_pointer(&table->lines, g_array_unref);
  for (guint i = 0; i < other->remarks->len; i++)
    cas_table_remark(table, "%s: %s", other->name, (const char *)other->remarks->pdata[i]);
  if (table->part_rows[CAS_TRAIN] == 0)
    table->part_rows[CAS_TRAIN] = table->n_rows;
  table->part_rows[part] = other->n_rows;
  table->part_names[part] = g_strdup(other->name);
  table->n_rows += other->n_rows;
  cas_table_settle_parts(table);
  return TRUE;
}
