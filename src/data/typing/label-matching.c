/* Which of the labels that training had a new text means. */
#include "data/cell.h"
#include "data/table.h"
#include "data/typing/amount.h"
#include "data/typing/labels.h"
#include "data/typing/notation.h"

#include <math.h>

#define AMBIGUOUS G_MAXUINT

/* NULL for a text that this way of matching does not apply to. */
typedef char *KeyOf(const char *text);

static char *exact_key(const char *text) {
  return g_strdup(text);
}

/* Spreadsheets turn 02134 into 2134, and pandas 20 into 20.0. */
static char *number_key(const char *text) {
  CasAmount amount;
  char key[G_ASCII_DTOSTR_BUF_SIZE];
  if (!cas_amount_read(text, '.', &amount) && !cas_amount_read(text, ',', &amount))
    return NULL;
  if (fabs(amount.number) >= 1e15)
    return NULL;
  return g_strconcat(g_ascii_formatd(key, sizeof key, "%.15g", amount.number + 0.0),
                     amount.currency, amount.suffix, NULL);
}

/* Among words, 1.1 and 1.10 are names, not one number. */
static char *whole_number_key(const char *text) {
  char *key = number_key(text);
  if (key && strchr(key, '.'))
    g_clear_pointer(&key, g_free);
  return key;
}

int cas_label_truth(const char *text) {
  static const char *const truths[] = {"1", "1.0", "true", "t", "yes", "y", "x", "✓", "✔", NULL};
  static const char *const untruths[] = {"0",  "0.0", "false",         "f",
                                         "no", "n",   CAS_BLANK_LABEL, NULL};
  g_autofree char *key = cas_label_loosen(text);
  if (g_strv_contains(truths, key))
    return 1;
  return g_strv_contains(untruths, key) ? 0 : -1;
}

static char *truth_key(const char *text) {
  int truth = cas_label_truth(text);
  return truth >= 0 ? g_strdup(truth ? "true" : "false") : NULL;
}

static gboolean all_have_keys(const GPtrArray *known, KeyOf *key_of) {
  for (guint i = 0; i < known->len; i++) {
    g_autofree char *key = key_of(known->pdata[i]);
    if (!key)
      return FALSE;
  }
  return TRUE;
}

static void settle(CasWord *word, guint index) {
  word->value = index;
  word->is_stray = word->is_gap = FALSE;
}

/* Settles the words that are still strays. A key that two known labels share settles nothing, and
 * with `is_strict` shows that such keys do not suit the column at all. */
static void match_keys(CasWords *words, const GPtrArray *known, KeyOf *key_of, gboolean is_strict) {
  g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < known->len; i++) {
    char *key = key_of(known->pdata[i]);
    gboolean shared = key && g_hash_table_contains(numbers, key);
    if (key)
      g_hash_table_insert(numbers, key, GUINT_TO_POINTER(shared ? AMBIGUOUS : i + 1));
    if (shared && is_strict)
      return;
  }
  for (int i = 0; i < words->count; i++) {
    CasWord *word = &words->items[i];
    g_autofree char *key = word->is_stray ? key_of(word->text) : NULL;
    guint number = key ? GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key)) : 0;
    if (number > 0 && number != AMBIGUOUS)
      settle(word, number - 1);
  }
}

static void match_values(CasWords *words, const GPtrArray *known, const CasNotation *notation) {
  g_autofree double *values = g_new(double, known->len + 1);
  for (guint k = 0; k < known->len; k++)
    values[k] = cas_notation_read_value(notation, known->pdata[k], TRUE);
  for (int i = 0; i < MIN(words->count, CAS_MAX_CATEGORIES); i++) {
    CasWord *word = &words->items[i];
    double value =
        word->is_stray ? cas_notation_read_value(notation, word->text, word->native) : NAN;
    word->is_stray = word->is_stray && !cas_cell_is_placeholder(word->text);
    for (guint k = 0; !isnan(value) && word->is_stray && k < known->len; k++)
      if (values[k] == value)
        settle(word, k);
  }
}

void cas_labels_match(CasWords *words, const GPtrArray *known, const CasNotation *notation) {
  /* A known label such as NA goes before the usual spellings of a gap. */
  for (int i = 0; i < words->count; i++) {
    words->items[i].value = NAN;
    words->items[i].is_stray = TRUE;
  }
  match_keys(words, known, exact_key, FALSE);
  gboolean has_blank = known->len > 0 && g_str_equal(known->pdata[0], CAS_BLANK_LABEL);
  for (int i = 0; i < words->count; i++) {
    CasWord *word = &words->items[i];
    word->is_stray &= !word->is_gap;
    if (word->is_gap && has_blank)
      word->value = 0;
  }
  if (notation->form != CAS_FORM_UNKNOWN)
    match_values(words, known, notation);
  match_keys(words, known, cas_label_tidy, FALSE);
  match_keys(words, known, cas_label_loosen, TRUE);
  match_keys(words, known, all_have_keys(known, number_key) ? number_key : whole_number_key, FALSE);
  if (known->len == 2 && all_have_keys(known, truth_key))
    match_keys(words, known, truth_key, TRUE);
}
