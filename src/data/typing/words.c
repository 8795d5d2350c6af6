#include "data/typing/words.h"

#include "core/memory.h"
#include "data/cell.h"
#include "data/table.h"

#include <math.h>

#define MAX_LISTED 5
/* With the values, the labels and the hash tables that come of them. */
#define BYTES_A_ROW 20
#define BYTES_A_WORD 150

static gboolean is_same_number(const char *first, const char *second) {
  double wanted = 0;
  double number = 0;
  if (!cas_cell_number(first, '.', &wanted) && !cas_cell_number(first, ',', &wanted))
    return FALSE;
  return (cas_cell_number(second, '.', &number) || cas_cell_number(second, ',', &number)) &&
         number == wanted;
}

gboolean cas_options_call_gap(const CasReadOptions *options, const char *text) {
  for (const char *const *gap = options->missing; gap && *gap; gap++)
    if (g_ascii_strcasecmp(*gap, text) == 0 || is_same_number(*gap, text))
      return TRUE;
  for (const char *const *label = options->not_missing; *text && label && *label; label++)
    if (g_ascii_strcasecmp(*label, text) == 0)
      return FALSE;
  return cas_cell_is_gap(text);
}

gboolean cas_words_gather(CasWords *words, const CasTexts *texts, const CasReadOptions *options,
                          gboolean merges_all, GError **error) {
  int n_rows = cas_texts_count(texts);
  if (!cas_memory_require((double)n_rows * BYTES_A_ROW, error))
    return FALSE;
  g_autofree int *of_row = g_new(int, n_rows + 1);
  g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(CasWord));
  /* A typed 1.234 may mean something else than a workbook's own. */
  g_autoptr(GHashTable) typed = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) natives = g_hash_table_new(g_str_hash, g_str_equal);
  for (int row = 0; row < n_rows; row++) {
    const char *text = cas_texts_get(texts, row);
    gboolean native = cas_texts_is_native(texts, row);
    GHashTable *numbers = native ? natives : typed;
    gboolean looks = merges_all || items->len <= CAS_MAX_CATEGORIES;
    guint number = looks ? GPOINTER_TO_UINT(g_hash_table_lookup(numbers, text)) : 0;
    if (number == 0) {
      if ((items->len & (items->len - 1)) == 0 &&
          !cas_memory_require(2.0 * items->len * BYTES_A_WORD, error))
        return FALSE;
      CasWord word = {text, NAN, .first_row = row, .native = native,
                      .is_gap = cas_options_call_gap(options, text)};
      number = g_array_append_val(items, word)->len;
      if (looks)
        g_hash_table_insert(numbers, (gpointer)text, GUINT_TO_POINTER(number));
    }
    g_array_index(items, CasWord, number - 1).count++;
    of_row[row] = (int)number - 1;
  }
  int count = (int)items->len;
  *words = (CasWords){g_array_steal(items, NULL), count, g_steal_pointer(&of_row), n_rows};
  return TRUE;
}

void cas_words_clear(CasWords *words) {
  g_clear_pointer(&words->items, g_free);
  g_clear_pointer(&words->of_row, g_free);
}

void cas_list_word(GString *list, const char *text, int index) {
  g_autofree char *shown = index < MAX_LISTED ? cas_cell_excerpt(text) : NULL;
  if (shown)
    g_string_append_printf(list, "%s“%s”", index > 0 ? ", " : "", shown);
  else if (index == MAX_LISTED)
    g_string_append(list, ", …");
}
