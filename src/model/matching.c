#include "model/matching.h"

#include "core/error.h"
#include "data/cell.h"
#include "data/typing/name-matching.h"

#include <string.h>

#define MAX_LISTED 5

static gboolean require_inputs(const CasModel *model, CasColumn *const *columns, GError **error) {
  g_autoptr(GString) names = g_string_new(NULL);
  int count = 0;
  for (int f = 0; f < (int)model->inputs->len; f++) {
    if (columns[f] || ++count > MAX_LISTED)
      continue;
    g_autofree char *shown = cas_cell_excerpt(cas_model_input(model, f)->name);
    g_string_append_printf(names, "%s“%s”", count > 1 ? ", " : "", shown);
  }
  if (count > MAX_LISTED)
    g_string_append_printf(names, _(" and %d more"), count - MAX_LISTED);
  return count == 0 ||
         cas_fail(error, CAS_ERROR_DATA,
                  g_dngettext(GETTEXT_PACKAGE, "The model needs the column %s, which is missing.",
                              "The model needs the columns %s, which are missing.", count),
                  names->str);
}

gboolean cas_match_by_name(const CasModel *model, const CasTable *table, CasColumn **columns,
                           GError **error) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (int f = 0; f < cas_model_n_fields(model); f++)
    g_ptr_array_add(names, cas_model_field(model, f)->name);
  if (!cas_table_match_names(table, names, columns, error))
    return FALSE;
  /* A sparse file may leave out any of its columns, but it cannot be another file altogether. */
  for (int f = 0; table->is_sparse && f < (int)model->inputs->len; f++)
    if (columns[f])
      return TRUE;
  return require_inputs(model, columns, error);
}

/* For each column of a file that the model can read, its field + 1, or 0 if it is not used. */
static GPtrArray *new_layout(const CasModel *model, gboolean with_unused, gboolean with_targets) {
  GPtrArray *layout = g_ptr_array_new();
  const GPtrArray *names = model->encoding->columns;
  g_autoptr(GHashTable) fields = g_hash_table_new(g_str_hash, g_str_equal);
  for (int f = 0; f < cas_model_n_fields(model); f++) {
    g_hash_table_insert(fields, (char *)cas_model_field(model, f)->name, GINT_TO_POINTER(f + 1));
    if (names->len == 0 && (with_targets || f < (int)model->inputs->len))
      g_ptr_array_add(layout, GINT_TO_POINTER(f + 1));
  }
  for (guint c = 0; c < names->len; c++) {
    gpointer field = g_hash_table_lookup(fields, names->pdata[c]);
    if (field ? with_targets || GPOINTER_TO_UINT(field) <= model->inputs->len : with_unused)
      g_ptr_array_add(layout, field);
  }
  return layout;
}

static gboolean fit_a_layout(const CasModel *model, const GPtrArray *present, CasColumn **columns) {
  for (int form = 0; form < 4; form++) {
    g_autoptr(GPtrArray) layout = new_layout(model, form < 2, form % 2 == 0);
    if (layout->len != present->len)
      continue;
    for (guint c = 0; c < layout->len; c++)
      if (layout->pdata[c])
        columns[GPOINTER_TO_INT(layout->pdata[c]) - 1] = present->pdata[c];
    return TRUE;
  }
  return FALSE;
}

gboolean cas_match_by_place(const CasModel *model, const CasTable *table, CasColumn **columns,
                            GError **error) {
  memset(columns, 0, cas_model_n_fields(model) * sizeof *columns);
  g_autoptr(GPtrArray) present = g_ptr_array_new();
  g_ptr_array_extend(present, table->columns, NULL, NULL);
  /* An empty column is a gap in every row, or else comes of a margin or a closing separator. */
  for (int c = (int)present->len - 1; !fit_a_layout(model, present, columns); c--) {
    while (c >= 0 && cas_table_column(table, c)->missing < table->n_rows)
      c--;
    if (c < 0)
      return cas_fail(error, CAS_ERROR_DATA,
                      _("The columns have no names, and there are %u of them where the model has "
                        "%u inputs. Add a header row, or give the training file’s columns in their "
                        "order."),
                      table->columns->len, model->inputs->len);
    g_ptr_array_remove_index(present, c);
  }
  return require_inputs(model, columns, error);
}
