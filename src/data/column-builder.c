#include "data/column-builder.h"

#include "core/error.h"
#include "data/cell.h"

#include <math.h>
#include <string.h>

/* With more distinct numbers than this, a column is not a set of codes. */
#define MAX_CODES 20
#define MIN_NUMBERS 3
#define MIN_NAMES 6
#define MAX_GAP_SPELLINGS 3
#define SURVEYED_WORDS 500

typedef struct {
  char *text;
  char *key;
  double number; /* infinite for a word that is none, so that codes sort by value and come first */
  int count;
  int category;
} Word;

/* Until the type is settled, a word is a gap in the column and an entry in `word_at`. */
struct CasColumnBuilder {
  CasColumn *column;
  int position;
  int n_words;
  int first_word_line;
  GPtrArray *words;
  GPtrArray *word_at;  /* for each row up to the last word: the Word, or NULL */
  GHashTable *by_text; /* Word */
};

static void free_word(gpointer data) {
  Word *word = data;
  g_free(word->text);
  g_free(word->key);
  g_free(word);
}

CasColumnBuilder *cas_column_builder_new(CasColumn *column, int position) {
  CasColumnBuilder *builder = g_new(CasColumnBuilder, 1);
  *builder = (CasColumnBuilder){
      column, position, .words = g_ptr_array_new_with_free_func(free_word),
      .word_at = g_ptr_array_new(), .by_text = g_hash_table_new(g_str_hash, g_str_equal)};
  return builder;
}

void cas_column_builder_free(CasColumnBuilder *builder) {
  g_hash_table_unref(builder->by_text);
  g_ptr_array_unref(builder->word_at);
  g_ptr_array_unref(builder->words);
  g_free(builder);
}

/* Counts one use of the word. */
static Word *intern(CasColumnBuilder *builder, const char *text) {
  Word *word = g_hash_table_lookup(builder->by_text, text);
  if (!word) {
    word = g_new(Word, 1);
    *word = (Word){g_strdup(text), cas_label_key(text), .number = INFINITY};
    cas_cell_number(text, '.', &word->number);
    g_ptr_array_add(builder->words, word);
    g_hash_table_insert(builder->by_text, word->text, word);
  }
  word->count++;
  return word;
}

void cas_column_builder_add_word(CasColumnBuilder *builder, const char *word, int line) {
  if (builder->n_words++ == 0)
    builder->first_word_line = line;
  g_ptr_array_set_size(builder->word_at, builder->column->n_rows);
  g_ptr_array_add(builder->word_at, intern(builder, word));
  cas_column_append(builder->column, NAN);
}

static int count_numbers(const CasColumnBuilder *builder) {
  return builder->column->n_rows - builder->column->missing;
}

gboolean cas_column_builder_is_numeric(const CasColumnBuilder *builder) {
  return count_numbers(builder) > builder->n_words;
}

gboolean cas_column_builder_has_word(const CasColumnBuilder *builder, const char *word) {
  return g_hash_table_contains(builder->by_text, word);
}

static gboolean mostly(const CasColumnBuilder *builder, gboolean (*is)(const char *text)) {
  int matching = 0;
  int all = 0;
  for (guint i = 0; i < MIN(builder->words->len, SURVEYED_WORDS); i++) {
    const Word *word = builder->words->pdata[i];
    matching += is(word->text) ? word->count : 0;
    all += word->count;
  }
  return matching >= 0.9 * all;
}

/* Words among numbers are slips or unknown spellings of a gap, unless they are frequent and the
 * numbers are a few codes, or they are many and various, as among ticket numbers. */
static gboolean has_stray_words(const CasColumnBuilder *builder) {
  int n_numbers = count_numbers(builder);
  if (n_numbers < MIN_NUMBERS)
    return FALSE;
  g_autoptr(GArray) codes = cas_column_levels(builder->column, MAX_CODES);
  if (!cas_column_builder_is_numeric(builder))
    return !codes && builder->words->len <= MAX_GAP_SPELLINGS;
  return builder->n_words <= MAX(1, n_numbers / 20) || mostly(builder, cas_cell_is_number) ||
         (!codes && builder->words->len <= MAX_CODES);
}

static void point_at_stray_word(CasColumnBuilder *builder) {
  CasColumn *column = builder->column;
  const Word *first = builder->words->pdata[0];
  g_autofree char *shown = cas_cell_excerpt(first->text);
  column->problem = g_strdup_printf(
      cas_cell_is_number(first->text)
          ? _("Line %d, column %d (“%s”): “%s” has another decimal mark than the numbers before "
              "it. Correct it, choose the mark (--decimal), or leave the column out (--ignore).")
          : _("Line %d, column %d (“%s”): “%s” stands among numbers. Correct it, name it as "
              "missing (--missing), set the column’s type (--number, --category), or leave the "
              "column out (--ignore)."),
      builder->first_word_line, builder->position, column->name, shown);
  column->strays = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  for (int row = 0; row < (int)builder->word_at->len; row++) {
    const Word *word = builder->word_at->pdata[row];
    if (word)
      g_hash_table_insert(column->strays, GINT_TO_POINTER(row), g_strdup(word->text));
  }
}

/* Of several spellings of one key, the commonest comes first and names the category. */
static int compare_words(gconstpointer a, gconstpointer b) {
  const Word *first = *(Word *const *)a;
  const Word *second = *(Word *const *)b;
  if (first->number != second->number)
    return first->number < second->number ? -1 : 1;
  int order = strcmp(first->key, second->key);
  if (order == 0)
    order = second->count - first->count;
  return order != 0 ? order : strcmp(first->text, second->text);
}

void cas_column_builder_finish_as(CasColumnBuilder *builder, CasColumnType type) {
  CasColumn *column = builder->column;
  column->type = CAS_COLUMN_NUMBER;
  g_ptr_array_set_size(builder->word_at, column->n_rows);
  for (int row = 0; row < column->n_rows; row++) {
    g_autofree char *number = cas_column_text(column, row);
    if (number)
      builder->word_at->pdata[row] = intern(builder, number);
  }
  column->type = type == CAS_COLUMN_DATE ? CAS_COLUMN_TEXT : type;

  GPtrArray *words = builder->words;
  g_ptr_array_sort(words, compare_words);
  for (guint i = 0; i < words->len; i++) {
    Word *word = words->pdata[i];
    if (i == 0 || !g_str_equal(word->key, ((Word *)words->pdata[i - 1])->key))
      g_ptr_array_add(column->categories, g_str_is_ascii(word->text)
                                              ? g_strdup(word->text)
                                              : g_utf8_normalize(word->text, -1, G_NORMALIZE_NFC));
    word->category = (int)column->categories->len - 1;
  }
  for (int row = 0; row < column->n_rows; row++)
    if (builder->word_at->pdata[row])
      cas_column_set(column, row, ((Word *)builder->word_at->pdata[row])->category);
  if (type == CAS_COLUMN_DATE)
    cas_column_convert(column, type);
}

/* Such as $12, 12 € or (12), which would otherwise pass for labels. */
static gboolean is_amount(const char *text) {
  return g_regex_match_simple("^[-−(]?(\\p{Sc} ?[-−]?[\\d.,' ]+|[\\d.,'\\h]+\\p{Sc})\\)?$", text, 0,
                              0);
}

void cas_column_builder_finish(CasColumnBuilder *builder) {
  CasColumn *column = builder->column;
  if (builder->n_words == 0)
    return;
  gboolean amounts =
      is_amount(((Word *)builder->words->pdata[0])->text) && mostly(builder, is_amount);
  if (has_stray_words(builder) || mostly(builder, cas_cell_is_number)) {
    point_at_stray_word(builder);
    return;
  }
  gboolean dates = builder->n_words > count_numbers(builder) && mostly(builder, cas_cell_is_date);
  cas_column_builder_finish_as(builder, dates ? CAS_COLUMN_DATE : CAS_COLUMN_CATEGORY);
  int distinct = (int)column->categories->len;
  if (!dates && (distinct > CAS_MAX_CATEGORIES ||
                 (distinct >= MIN_NAMES && distinct == count_numbers(builder)) ||
                 (distinct > MAX_CODES && 2 * distinct > count_numbers(builder))))
    column->type = CAS_COLUMN_TEXT;
  if (amounts)
    column->problem = g_strdup_printf(
        _("Line %d, column %d (“%s”): the numbers carry a currency sign. Save them without it, or "
          "set the column’s type (--number, --category)."),
        builder->first_word_line, builder->position, column->name);
}
