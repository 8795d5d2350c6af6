#include "data/typing/name-matching.h"

#include "core/error.h"
#include "data/index-base.h"

#include <string.h>

typedef char *KeyOf(const char *name);

static char *exact_key(const char *name) {
  return g_strdup(name);
}

/* NumPy puts a # before its header. */
static char *loose_key(const char *name) {
  char *key = cas_label_key(g_str_has_prefix(name, "# ") ? name + 2 : name);
  char *end = key;
  for (const char *c = key; *c; c++)
    if (*c != ' ' && *c != '_')
      *end++ = *c;
  *end = '\0';
  return key;
}

/* A repeated name carries its column's number, which another file need not share. */
static char *unnumbered_key(const char *name) {
  const char *open = g_strrstr(name, " (");
  gsize digits = open ? strspn(open + 2, "0123456789") : 0;
  return digits > 0 && g_str_equal(open + 2 + digits, ")") && digits < 4
             ? g_strndup(name, open - name)
             : g_strdup(name);
}

/* Gives the names that have no column yet the one with an equal key, among those still free. */
static gboolean match_keys(const CasTable *table, const GPtrArray *names, KeyOf *key_of,
                           CasColumn **columns, GError **error) {
  g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) wanted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < names->len; i++) {
    char *key = columns[i] ? NULL : key_of(names->pdata[i]);
    if (key)
      g_hash_table_insert(wanted, key, g_hash_table_contains(wanted, key) ? NULL : &columns[i]);
    else
      g_hash_table_add(taken, columns[i]);
  }
  for (int c = 0; g_hash_table_size(wanted) > 0 && c < (int)table->columns->len; c++) {
    CasColumn *column = cas_table_column(table, c);
    g_autofree char *key = g_hash_table_contains(taken, column) ? NULL : key_of(column->name);
    CasColumn **place = key ? g_hash_table_lookup(wanted, key) : NULL;
    if (place && *place)
      return cas_fail(error, CAS_ERROR_DATA,
                      _("Both “%s” and “%s” could be the training file’s column “%s”. Rename one."),
                      (*place)->name, column->name, (const char *)names->pdata[place - columns]);
    if (place)
      *place = column;
  }
  return TRUE;
}

gboolean cas_table_match_names(const CasTable *table, const GPtrArray *names, CasColumn **columns,
                               GError **error) {
  KeyOf *const strictest_first[] = {exact_key, cas_label_key, loose_key, unnumbered_key};
  memset(columns, 0, names->len * sizeof *columns);
  if (!cas_check_index_base(table, names, error))
    return FALSE;
  for (gsize k = 0; k < G_N_ELEMENTS(strictest_first); k++)
    if (!match_keys(table, names, strictest_first[k], columns, error))
      return FALSE;
  return TRUE;
}
