#include "data/typing/typing.h"

#include "core/error.h"
#include "data/cell.h"
#include "data/names.h"
#include "data/typing/amount.h"
#include "data/typing/date.h"
#include "data/typing/marks.h"
#include "data/typing/notation.h"
#include "data/typing/reports.h"
#include "data/typing/values.h"

#include <math.h>
#include <string.h>

#define MIN_NAMES 6
#define MAX_REMARKED_COLUMNS 12

typedef struct {
  CasTable *table;
  CasColumn *column;
  const CasReadOptions *options;
  CasWords words;
} Typist;

static CasClues clues_for(const CasTable *table, const CasColumn *column,
                          const CasReadOptions *options) {
  return (CasClues){options, column->name, table->conventions.separator, table->decimal_mark,
                    table->date_order};
}

static void fill(CasColumn *column, CasWords *words, CasColumnType type) {
  cas_column_empty(column);
  column->type = type;
  for (CasWord *word = words->items; word < words->items + words->count; word++) {
    word->is_gap = isnan(word->value) && !word->is_stray;
    if (word->is_gap && *word->text && !column->gap_spelling)
      column->gap_spelling = cas_cell_excerpt(word->text);
    if (word->is_stray && !column->strays)
      column->strays = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  }
  for (int row = 0; row < words->n_rows; row++) {
    const CasWord *word = cas_words_at_row(words, row);
    cas_column_append(column, word->value);
    if (word->is_stray)
      g_hash_table_insert(column->strays, GINT_TO_POINTER(row), g_strdup(word->text));
  }
}

/* Among codes such as EU and AS, NA is North America or Namibia; and among K and Ca, Na is sodium.
 */
static void keep_na_among_codes(Typist *typist, const char *spelling) {
  CasWord *na = NULL;
  int n_pairs = 0;
  for (int i = 0; i < typist->words.count; i++) {
    CasWord *word = &typist->words.items[i];
    if (g_str_equal(word->text, spelling))
      na = word;
    if (word->is_gap)
      continue;
    gsize length = strlen(word->text);
    gboolean is_code = g_ascii_isupper(spelling[1]) ? length >= 2 && length <= 5 &&
                                                          strspn(word->text, G_CSET_A_2_Z) == length
                                                    : length <= 2 && g_ascii_isupper(*word->text);
    if (!is_code)
      return;
    n_pairs += (length == 2 && !cas_word_is_in(word->text, " NO No OK ")) ||
               g_str_equal(word->text, "EMEA");
  }
  const char *const *missing = typist->options->missing;
  if (!na || !na->is_gap || n_pairs == 0 ||
      (typist->table->writes_na && g_ascii_isupper(spelling[1])) ||
      (missing && g_strv_contains(missing, spelling)))
    return;
  na->is_gap = FALSE;
  cas_table_remark(
      typist->table,
      _("In “%s”, “%s” is taken for a code like the others, not a gap (--missing %s)."),
      typist->column->name, spelling, spelling);
}

static void fill_labels(Typist *typist, CasColumnType wanted) {
  CasColumn *column = typist->column;
  CasWords *words = &typist->words;
  keep_na_among_codes(typist, "NA");
  keep_na_among_codes(typist, "Na");
  g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
  CasSpellings spellings = cas_labels_from_words(words, labels);
  int n_filled = 0;
  for (int i = 0; i < words->count; i++)
    n_filled += words->items[i].is_gap ? 0 : words->items[i].count;
  int distinct = (int)labels->len;
  if (cas_words_are_ticks(words, distinct, n_filled) && wanted != CAS_COLUMN_TEXT) {
    g_ptr_array_insert(labels, 0, g_strdup(CAS_BLANK_LABEL));
    for (int i = 0; i < words->count; i++)
      words->items[i].value = !words->items[i].is_gap;
  }
  gboolean is_text = distinct > CAS_MAX_CATEGORIES ||
                     (distinct >= MIN_NAMES && distinct == n_filled) ||
                     (distinct > CAS_MAX_CODES && 2 * distinct > n_filled);
  if (wanted == CAS_ANY_TYPE)
    wanted = is_text ? CAS_COLUMN_TEXT : CAS_COLUMN_CATEGORY;
  fill(column, words, wanted);
  g_ptr_array_extend_and_steal(column->categories, g_steal_pointer(&labels));
  cas_remark_on_spellings(typist->table, column, spellings);
  cas_remark_on_gaps(typist->table, column, words, typist->options);
}

/* The first date speaks for the column, which spares most columns a second reading. */
static void note_spelling(CasColumn *column, const CasWords *words) {
  const CasWord *first = words->items;
  while (first < words->items + words->count && isnan(first->value))
    first++;
  CasDateSpelling spelling = {0};
  if (first < words->items + words->count)
    spelling = cas_date_spelling(first->text);
  column->grain = spelling.grain;
  if (!spelling.has_zone)
    return;
  column->zones = g_array_sized_new(FALSE, FALSE, sizeof(gint16), words->n_rows);
  for (int row = 0; row < words->n_rows; row++) {
    gint16 zone = (gint16)cas_date_spelling(cas_words_at_row(words, row)->text).zone;
    g_array_append_val(column->zones, zone);
  }
}

/* Takes the findings' notation. */
static void fill_values(Typist *typist, CasColumnType type, CasFindings *findings) {
  CasTable *table = typist->table;
  fill(typist->column, &typist->words, type);
  typist->column->notation = findings->notation;
  if (type == CAS_COLUMN_DATE)
    note_spelling(typist->column, &typist->words);
  if (findings->doubtful)
    cas_object_to_doubt(table, typist->column, findings);
  else if (!table->date_order)
    table->date_order = findings->notation.date_order;
}

static gboolean is_empty(const CasWords *words) {
  for (int i = 0; i < words->count; i++)
    if (!words->items[i].is_gap)
      return FALSE;
  return TRUE;
}

static void type_words(Typist *typist, CasColumnType wanted) {
  CasColumn *column = typist->column;
  CasWords *words = &typist->words;
  if (wanted == CAS_COLUMN_CATEGORY || wanted == CAS_COLUMN_TEXT) {
    fill_labels(typist, wanted);
    return;
  }
  CasClues clues = clues_for(typist->table, column, typist->options);
  CasFindings findings = cas_find_notation(
      words, wanted == CAS_COLUMN_DATE ? CAS_FORM_DATE : CAS_FORM_UNKNOWN, &clues);
  CasWordTally tally = cas_words_read_values(words, &findings.notation, typist->options, FALSE);
  if (wanted == CAS_ANY_TYPE && !is_empty(words) &&
      !cas_words_hold_values(words, &findings, &tally)) {
    cas_notation_clear(&findings.notation);
    if (cas_words_mix_units(words, &findings, &tally))
      cas_remark_on_mixed_units(typist->table, column, &findings);
    fill_labels(typist, wanted);
    return;
  }
  gboolean is_date = findings.notation.form == CAS_FORM_DATE;
  findings.bare_percent = cas_words_align_percents(words);
  fill_values(typist, is_date && wanted != CAS_COLUMN_NUMBER ? CAS_COLUMN_DATE : CAS_COLUMN_NUMBER,
              &findings);
  if (tally.n_strays > 0 && wanted == CAS_ANY_TYPE && !is_date)
    cas_object_to_strays(typist->table, column, words);
  else if (tally.n_strays > 0 && tally.n_values == 0)
    cas_object_to_no_values(column, words);
  if (column->problem)
    return;
  cas_remark_on_values(typist->table, column, words, &findings);
  cas_remark_on_gaps(typist->table, column, words, typist->options);
}

/* A column that never had texts gets them from its values. */
static gboolean gather_words(CasWords *words, CasColumn *column, const CasReadOptions *options,
                             gboolean merges_all, GError **error) {
  g_autoptr(CasTexts) texts = column->texts ? NULL : cas_texts_new();
  for (int row = 0; texts && row < column->n_rows; row++) {
    g_autofree char *text = cas_column_text(column, row);
    if (!cas_texts_add(texts, text ? text : "", text && column->type == CAS_COLUMN_NUMBER, error))
      return FALSE;
  }
  if (texts)
    column->texts = g_steal_pointer(&texts);
  return cas_words_gather(words, column->texts, options, merges_all, error);
}

static gboolean type_column(CasTable *table, CasColumn *column, CasColumnType wanted,
                            const CasReadOptions *options, GError **error) {
  Typist typist = {table, column, .options = options};
  if (!gather_words(&typist.words, column, options, TRUE, error))
    return FALSE;
  type_words(&typist, wanted);
  cas_words_clear(&typist.words);
  return TRUE;
}

static gboolean may_be_tick(const CasColumn *column) {
  g_autoptr(GArray) levels = column->missing > 0 ? cas_column_levels(column, 1) : NULL;
  return levels && levels->len == 1;
}

static gboolean has_marked_number(const CasTexts *texts) {
  for (int row = 0; row < MIN(cas_texts_count(texts), CAS_SURVEYED_WORDS); row++) {
    CasAmount amount;
    if (strpbrk(cas_texts_get(texts, row), ".,") &&
        cas_amount_read(cas_texts_get(texts, row), '.', &amount))
      return TRUE;
  }
  return FALSE;
}

void cas_table_settle_decimal_mark(CasTable *table, const CasReadOptions *options) {
  for (int c = 0; !table->decimal_mark && c < (int)table->columns->len; c++) {
    const CasColumn *column = cas_table_column(table, c);
    g_auto(CasWords) words = {0};
    /* A lack of memory is reported when the column is typed. */
    if (!column->texts || !has_marked_number(column->texts) ||
        !cas_words_gather(&words, column->texts, options, FALSE, NULL))
      continue;
    CasClues clues = clues_for(table, column, options);
    CasFindings findings = {0};
    cas_find_decimal_mark(&words, 0, &clues, &findings);
    if (!findings.assumed)
      continue;
    table->decimal_mark = findings.notation.decimal_mark;
    cas_remark_on_thousands(table, column, &findings);
  }
}

gboolean cas_table_type_columns(CasTable *table, const CasColumnType *types,
                                const CasReadOptions *options, GError **error) {
  int n_remarked = 0;
  /* A later column may settle the order of an earlier one's dates. */
  for (int pass = 0; pass < 2; pass++)
    for (int c = 0; c < (int)table->columns->len; c++) {
      CasColumn *column = cas_table_column(table, c);
      guint n_remarks = table->remarks->len;
      if (!column->texts && (pass > 0 || types[c] != CAS_ANY_TYPE || !may_be_tick(column)))
        continue;
      if (!type_column(table, column, types[c], options, error))
        return FALSE;
      if (pass > 0 || !column->problem || column->doubt != CAS_DOUBT_DATE_ORDER)
        g_clear_pointer(&column->texts, cas_texts_free);
      if (table->remarks->len > n_remarks && ++n_remarked > MAX_REMARKED_COLUMNS)
        g_ptr_array_set_size(table->remarks, (int)n_remarks);
    }
  if (n_remarked > MAX_REMARKED_COLUMNS)
    cas_table_remark(table, _("In all, %d columns have such remarks."), n_remarked);
  return TRUE;
}

gboolean cas_column_convert(CasTable *table, CasColumn *column, CasColumnType type,
                            const CasReadOptions *options, GError **error) {
  gboolean to_labels = type == CAS_COLUMN_CATEGORY || type == CAS_COLUMN_TEXT;
  if (to_labels && cas_column_has_labels(column))
    column->type = type;
  gboolean done = column->type == type || type_column(table, column, type, options, error);
  g_clear_pointer(&column->texts, cas_texts_free);
  return done;
}

gboolean cas_column_follow_notation(CasTable *table, CasColumn *column, const CasNotation *known,
                                    gboolean is_binary, const CasReadOptions *options,
                                    GError **error) {
  if (!column->texts && !cas_column_has_labels(column))
    return TRUE;
  Typist typist = {table, column, .options = options};
  CasWords *words = &typist.words;
  if (!gather_words(words, column, options, FALSE, error))
    return FALSE;
  CasClues clues = clues_for(table, column, options);
  CasFindings findings = cas_follow_notation(words, known, &clues);
  cas_words_read_values(words, &findings.notation, options, TRUE);
  if (known->form == CAS_FORM_NUMBER)
    cas_words_align_percents(words);
  for (int i = 0; is_binary && i < words->count; i++) {
    CasWord *word = &words->items[i];
    int truth = word->is_stray ? cas_label_truth(word->text) : -1;
    word->value = truth >= 0 ? truth : word->value;
    word->is_stray &= truth < 0;
  }
  fill_values(&typist,
              findings.notation.form == CAS_FORM_DATE ? CAS_COLUMN_DATE : CAS_COLUMN_NUMBER,
              &findings);
  cas_words_clear(words);
  return TRUE;
}

gboolean cas_column_follow_labels(CasColumn *column, const GPtrArray *known,
                                  const CasNotation *notation, const CasReadOptions *options,
                                  GError **error) {
  g_auto(CasWords) words = {0};
  if (!gather_words(&words, column, options, FALSE, error))
    return FALSE;
  cas_labels_match(&words, known, notation);
  fill(column, &words, CAS_COLUMN_CATEGORY);
  for (guint i = 0; i < known->len; i++)
    g_ptr_array_add(column->categories, g_strdup(known->pdata[i]));
  return TRUE;
}
