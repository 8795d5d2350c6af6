#include "data/column-builder.h"

#include "core/error.h"
#include "data/cell.h"

#include <math.h>
#include <string.h>

/* Until the type is settled, word i is held as the value (i + 1) * WORD_UNIT, beyond any number. */
#define WORD_UNIT 0x1p200
/* With more distinct numbers than this, a column is not a set of codes. */
#define MAX_CODES 20

typedef struct {
  char *text;
  char *key;
  int count;
  int category;
} Word;

struct CasColumnBuilder {
  CasColumn *column;
  int position;
  int n_numbers;
  int n_words;
  int first_word_line;
  gboolean overflowed; /* there are more distinct words than a category column may have */
  GPtrArray *words;
  GHashTable *indices; /* a word's text -> its index + 1 */
};

static void free_word(gpointer data) {
  Word *word = data;
  g_free(word->text);
  g_free(word->key);
  g_free(word);
}

CasColumnBuilder *cas_column_builder_new(CasColumn *column, int position) {
  CasColumnBuilder *builder = g_new(CasColumnBuilder, 1);
  *builder =
      (CasColumnBuilder){column, position, .words = g_ptr_array_new_with_free_func(free_word),
                         .indices = g_hash_table_new(g_str_hash, g_str_equal)};
  return builder;
}

void cas_column_builder_free(CasColumnBuilder *builder) {
  g_hash_table_unref(builder->indices);
  g_ptr_array_unref(builder->words);
  g_free(builder);
}

void cas_column_builder_add_gap(CasColumnBuilder *builder) {
  cas_column_append(builder->column, NAN);
}

void cas_column_builder_add_number(CasColumnBuilder *builder, double number) {
  builder->n_numbers++;
  cas_column_append(builder->column, number);
}

/* Counts one use of the word and returns its stand-in value. */
static double intern(CasColumnBuilder *builder, const char *text) {
  guint number = GPOINTER_TO_UINT(g_hash_table_lookup(builder->indices, text));
  if (number == 0 && builder->words->len == CAS_MAX_CATEGORIES) {
    builder->overflowed = TRUE;
    return WORD_UNIT;
  }
  if (number == 0) {
    Word *word = g_new(Word, 1);
    *word = (Word){.text = g_strdup(text), .key = cas_label_key(text)};
    g_ptr_array_add(builder->words, word);
    number = builder->words->len;
    g_hash_table_insert(builder->indices, word->text, GUINT_TO_POINTER(number));
  }
  ((Word *)builder->words->pdata[number - 1])->count++;
  return number * WORD_UNIT;
}

void cas_column_builder_add_word(CasColumnBuilder *builder, const char *word, int line) {
  if (builder->n_words++ == 0)
    builder->first_word_line = line;
  cas_column_append(builder->column, intern(builder, word));
}

gboolean cas_column_builder_is_numeric(const CasColumnBuilder *builder) {
  return builder->n_numbers > builder->n_words;
}

gboolean cas_column_builder_has_word(const CasColumnBuilder *builder, const char *word) {
  return g_hash_table_contains(builder->indices, word);
}

static gboolean holds_dates(const CasColumnBuilder *builder) {
  int dates = 0;
  int all = 0;
  for (guint i = 0; i < builder->words->len; i++) {
    const Word *word = builder->words->pdata[i];
    dates += cas_cell_is_date(word->text) ? word->count : 0;
    all += word->count;
  }
  return builder->n_words > builder->n_numbers && dates >= 0.9 * all;
}

/* Words among numbers are slips, unless they are frequent and the numbers are a few codes. */
static gboolean has_stray_words(const CasColumnBuilder *builder) {
  if (!cas_column_builder_is_numeric(builder))
    return FALSE;
  g_autoptr(GArray) levels = cas_column_levels(builder->column, builder->words->len + MAX_CODES);
  return !levels || builder->n_words <= MAX(1, builder->n_numbers / 20);
}

static void point_at_stray_word(CasColumnBuilder *builder) {
  CasColumn *column = builder->column;
  const Word *word = builder->words->pdata[0];
  g_autofree char *shown = g_utf8_substring(word->text, 0, MIN(40, g_utf8_strlen(word->text, -1)));
  column->problem = g_strdup_printf(
      _("Line %d, column %d (“%s”): “%s” stands among numbers. Correct it, or name it as a gap "
        "with --missing, or leave the column out with --ignore."),
      builder->first_word_line, builder->position, column->name, shown);
  double *values = (double *)column->values->data;
  for (guint row = 0; row < column->values->len; row++)
    if (values[row] >= WORD_UNIT) {
      values[row] = NAN;
      column->missing++;
    }
}

/* By key; of several spellings the commonest comes first and names the category. */
static int compare_words(gconstpointer a, gconstpointer b) {
  const Word *first = *(Word *const *)a;
  const Word *second = *(Word *const *)b;
  int order = strcmp(first->key, second->key);
  if (order == 0)
    order = second->count - first->count;
  return order != 0 ? order : strcmp(first->text, second->text);
}

static void make_categories(CasColumnBuilder *builder) {
  CasColumn *column = builder->column;
  double *values = (double *)column->values->data;
  for (guint row = 0; builder->n_numbers > 0 && row < column->values->len; row++)
    if (values[row] < WORD_UNIT) {
      g_autofree char *label = cas_column_label(column, values[row]);
      values[row] = intern(builder, label);
    }

  g_autoptr(GPtrArray) sorted = g_ptr_array_new();
  g_ptr_array_extend(sorted, builder->words, NULL, NULL);
  g_ptr_array_sort(sorted, compare_words);
  for (guint i = 0; i < sorted->len; i++) {
    Word *word = sorted->pdata[i];
    if (i == 0 || !g_str_equal(word->key, ((Word *)sorted->pdata[i - 1])->key))
      g_ptr_array_add(column->categories, g_utf8_normalize(word->text, -1, G_NORMALIZE_NFC));
    word->category = (int)column->categories->len - 1;
  }
  for (guint row = 0; row < column->values->len; row++)
    if (!isnan(values[row]))
      values[row] = ((Word *)builder->words->pdata[(int)(values[row] / WORD_UNIT) - 1])->category;
}

void cas_column_builder_finish(CasColumnBuilder *builder) {
  CasColumn *column = builder->column;
  if (builder->n_words == 0)
    return;
  if (has_stray_words(builder)) {
    point_at_stray_word(builder);
    return;
  }
  gboolean dates = holds_dates(builder);
  make_categories(builder);
  int distinct = (int)column->categories->len;
  gboolean free_text =
      builder->overflowed ||
      (distinct > MAX_CODES && 2 * distinct > builder->n_words + builder->n_numbers);
  if (dates)
    column->type = CAS_COLUMN_DATE;
  else
    column->type = free_text ? CAS_COLUMN_TEXT : CAS_COLUMN_CATEGORY;
}
