#include "data/typing/typing.h"

#include "core/error.h"
#include "data/cell.h"
#include "data/typing/amount.h"
#include "data/typing/marks.h"
#include "data/typing/notation.h"
#include "data/typing/reports.h"

#include <math.h>
#include <string.h>

/* With more distinct numbers than this, a column is not a set of codes. */
#define MAX_CODES 20
#define FEW_CODES 10
#define MIN_NUMBERS 3
#define MIN_NAMES 6
#define MAX_GAP_SPELLINGS 3
#define MAX_MIXED_UNITS 4
#define POSTCODE_DIGITS 5
#define SERIAL_WIDTHS 5 /* by which random serial numbers may differ in digits */
#define MAX_REMARKED_COLUMNS 12

typedef struct {
  CasTable *table;
  CasColumn *column;
  const CasReadOptions *options;
  CasWords words;
} Typist;

/* Of the words as they read in one notation. */
typedef struct {
  int n_values, n_strays; /* rows */
  int n_value_words, n_stray_words;
  int n_numeric_strays; /* rows with the other decimal mark */
} Tally;

static CasClues clues_for(const CasTable *table, const CasColumn *column,
                          const CasReadOptions *options) {
  return (CasClues){options, column->name, table->conventions.separator, table->decimal_mark,
                    table->date_order};
}

/* Such as "null bhp", or the unit alone. */
static gboolean is_unit_without_number(const char *text, const char *unit) {
  if (!unit || !g_str_has_suffix(text, unit))
    return FALSE;
  g_autofree char *rest = g_strndup(text, strlen(text) - strlen(unit));
  return cas_cell_is_gap(g_strchomp(rest)) || cas_cell_is_placeholder(rest);
}

static gboolean is_kept(const CasReadOptions *options, const char *text) {
  return options->not_missing && g_strv_contains(options->not_missing, text);
}

/* Among values, a dash or "unknown" is a gap too. Until the column is known to hold values, such a
 * word is only neither a value nor a stray. */
static Tally read_values(CasWords *words, const CasNotation *notation,
                         const CasReadOptions *options) {
  Tally tally = {0};
  for (CasWord *word = words->items; word < words->items + words->count; word++) {
    word->value = word->is_gap ? NAN : cas_notation_read_value(notation, word->text, word->native);
    word->is_stray = isnan(word->value) && !word->is_gap &&
                     (!cas_cell_is_placeholder(word->text) || is_kept(options, word->text)) &&
                     !is_unit_without_number(word->text, notation->unit);
    if (word->is_stray) {
      tally.n_strays += word->count;
      tally.n_stray_words++;
      tally.n_numeric_strays += cas_cell_is_number(word->text) ? word->count : 0;
    } else if (!isnan(word->value)) {
      tally.n_values += word->count;
      tally.n_value_words++;
    }
  }
  return tally;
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

/* Postcodes and part numbers, whose zeros would be lost, and serial numbers, whose digits would. */
static gboolean are_codes(const CasWords *words, const Tally *tally) {
  gsize least = G_MAXSIZE;
  gsize most = 0;
  gboolean padded = FALSE;
  for (const CasWord *word = words->items; word < words->items + words->count; word++) {
    if (isnan(word->value))
      continue;
    gsize digits = strspn(word->text, "0123456789");
    if (word->text[digits] || word->native)
      return FALSE;
    padded |= digits > 1 && *word->text == '0';
    least = MIN(least, digits);
    most = MAX(most, digits);
  }
  if (most > CAS_EXACT_DIGITS)
    return most - least <= SERIAL_WIDTHS;
  return padded && least == most && (most >= POSTCODE_DIGITS || tally->n_value_words <= FEW_CODES);
}

/* As where 207a, 207b and c168 stand among whole numbers. */
static gboolean mixes_in_codes(const CasWords *words, const Tally *tally) {
  for (const CasWord *word = words->items; word < words->items + words->count; word++) {
    CasAmount amount;
    if (!word->is_stray && (isnan(word->value) || word->value == floor(word->value)))
      continue;
    gboolean is_code = !word->text[strspn(word->text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS)] &&
                       strpbrk(word->text, G_CSET_DIGITS);
    if (!word->is_stray || !is_code ||
        (cas_amount_read(word->text, '.', &amount) && strlen(amount.suffix) != 1))
      return FALSE;
  }
  return tally->n_stray_words > MAX_GAP_SPELLINGS;
}

/* As in 3G, 12A and 2nd, or in a choice between "36 months" and "60 months". */
static gboolean is_part_of_labels(const CasFindings *findings, const Tally *tally) {
  CasAmount amount;
  if (!findings->units[0] ||
      (!cas_amount_read(findings->units[0]->text, '.', &amount) &&
       !cas_amount_read(findings->units[0]->text, ',', &amount)) ||
      *amount.currency)
    return FALSE;
  gboolean is_letter = !amount.spaced && strlen(amount.suffix) == 1;
  int n_words = tally->n_value_words + tally->n_stray_words;
  return findings->n_units > MAX_MIXED_UNITS || (is_letter && n_words <= FEW_CODES) ||
         (findings->n_units > 1 && (is_letter || n_words <= FEW_CODES)) ||
         (n_words <= 2 && tally->n_values > FEW_CODES);
}

/* Words among numbers are slips or unknown spellings of a gap, unless they are frequent and the
 * numbers are a few codes, or they are many and various, as among ticket numbers. */
static gboolean has_slips(const Tally *tally) {
  if (tally->n_numeric_strays >= 0.9 * tally->n_strays)
    return TRUE;
  if (tally->n_values < MIN_NUMBERS)
    return FALSE;
  gboolean few_codes = tally->n_value_words <= MAX_CODES;
  if (tally->n_values <= tally->n_strays)
    return !few_codes && tally->n_stray_words <= MAX_GAP_SPELLINGS;
  return tally->n_strays <= MAX(1, tally->n_values / 20) ||
         (!few_codes && tally->n_stray_words <= MAX_CODES);
}

/* Among codes such as EU and AS, NA is North America or Namibia. */
static void keep_na_among_codes(Typist *typist) {
  CasWord *na = NULL;
  int n_pairs = 0;
  for (int i = 0; i < typist->words.count; i++) {
    CasWord *word = &typist->words.items[i];
    if (g_str_equal(word->text, "NA"))
      na = word;
    if (word->is_gap)
      continue;
    gsize length = strlen(word->text);
    if (length < 2 || length > 5 || strspn(word->text, G_CSET_A_2_Z) < length)
      return;
    n_pairs += length == 2 && !g_str_equal(word->text, "NO") && !g_str_equal(word->text, "OK");
  }
  const char *const *missing = typist->options->missing;
  if (!na || !na->is_gap || n_pairs == 0 || typist->table->writes_na ||
      (missing && g_strv_contains(missing, "NA")))
    return;
  na->is_gap = FALSE;
  cas_table_remark(
      typist->table,
      _("In “%s”, “NA” is taken for a code like the others, not a gap (--missing NA)."),
      typist->column->name);
}

/* One value, more than once, and gaps: the rows are ticked or not. */
static gboolean is_tick(const CasWords *words, int n_distinct, int n_filled) {
  return n_distinct == 1 && n_filled > 1 && n_filled < words->n_rows;
}

static void fill_labels(Typist *typist, CasColumnType wanted) {
  CasColumn *column = typist->column;
  CasWords *words = &typist->words;
  keep_na_among_codes(typist);
  g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
  CasSpellings spellings = cas_labels_from_words(words, labels);
  int n_filled = 0;
  for (int i = 0; i < words->count; i++)
    n_filled += words->items[i].is_gap ? 0 : words->items[i].count;
  int distinct = (int)labels->len;
  if (is_tick(words, distinct, n_filled) && wanted != CAS_COLUMN_TEXT) {
    g_ptr_array_insert(labels, 0, g_strdup(CAS_BLANK_LABEL));
    for (int i = 0; i < words->count; i++)
      words->items[i].value = !words->items[i].is_gap;
  }
  gboolean is_text = distinct > CAS_MAX_CATEGORIES ||
                     (distinct >= MIN_NAMES && distinct == n_filled) ||
                     (distinct > MAX_CODES && 2 * distinct > n_filled);
  if (wanted == CAS_ANY_TYPE)
    wanted = is_text ? CAS_COLUMN_TEXT : CAS_COLUMN_CATEGORY;
  fill(column, words, wanted);
  g_ptr_array_extend_and_steal(column->categories, g_steal_pointer(&labels));
  cas_remark_on_spellings(typist->table, column, spellings);
  cas_remark_on_gaps(typist->table, column, words, typist->options);
}

/* Takes the findings' notation. */
static void fill_values(Typist *typist, CasColumnType type, CasFindings *findings) {
  CasTable *table = typist->table;
  fill(typist->column, &typist->words, type);
  typist->column->notation = findings->notation;
  if (findings->doubtful)
    cas_object_to_doubt(table, typist->column, findings);
  else if (!table->date_order)
    table->date_order = findings->notation.date_order;
}

static gboolean says_none(const CasWord *word) {
  return g_ascii_strcasecmp(word->text, "none") == 0;
}

/* "None" is a level where the numbers are a few levels themselves. */
static void count_none_as_gap(CasWords *words, Tally *tally) {
  for (int i = 0; tally->n_value_words > MAX_CODES && i < words->count; i++) {
    CasWord *word = &words->items[i];
    if (!word->is_stray || !says_none(word))
      continue;
    word->is_stray = FALSE;
    tally->n_strays -= word->count;
    tally->n_stray_words--;
  }
}

static gboolean holds_values(const CasWords *words, const CasFindings *findings,
                             const Tally *tally) {
  if (tally->n_values == 0 && tally->n_numeric_strays == 0)
    return FALSE;
  if (findings->notation.form != CAS_FORM_NUMBER)
    return TRUE;
  if (findings->n_units > 1 || is_part_of_labels(findings, tally))
    return FALSE;
  if (tally->n_strays > 0)
    return has_slips(tally) && !are_codes(words, tally) && !mixes_in_codes(words, tally);
  return !is_tick(words, tally->n_value_words, tally->n_values) && !are_codes(words, tally);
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
  Tally tally = read_values(words, &findings.notation, typist->options);
  count_none_as_gap(words, &tally);
  if (wanted == CAS_ANY_TYPE && !is_empty(words) && !holds_values(words, &findings, &tally)) {
    cas_notation_clear(&findings.notation);
    if (findings.n_units > 1 && !is_part_of_labels(&findings, &tally) &&
        tally.n_values >= words->n_rows / 4)
      cas_remark_on_mixed_units(typist->table, column, &findings);
    fill_labels(typist, wanted);
    return;
  }
  gboolean is_date = findings.notation.form == CAS_FORM_DATE;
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

static void type_column(CasTable *table, CasColumn *column, CasColumnType wanted,
                        const CasReadOptions *options) {
  Typist typist = {table, column, options, cas_words_gather(column->texts, options, TRUE)};
  type_words(&typist, wanted);
  cas_words_clear(&typist.words);
}

/* For a column that never had texts. */
static void spell_out(CasColumn *column) {
  if (column->texts)
    return;
  CasTexts *texts = cas_texts_new();
  for (int row = 0; row < column->n_rows; row++) {
    g_autofree char *text = cas_column_text(column, row);
    if (!cas_texts_add(texts, text ? text : "", text && column->type == CAS_COLUMN_NUMBER, NULL))
      g_error("Out of memory");
  }
  column->texts = texts;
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
    if (!column->texts || !has_marked_number(column->texts))
      continue;
    g_auto(CasWords) words = cas_words_gather(column->texts, options, FALSE);
    CasClues clues = clues_for(table, column, options);
    CasFindings findings = {0};
    cas_find_decimal_mark(&words, 0, &clues, &findings);
    if (!findings.assumed)
      continue;
    table->decimal_mark = findings.notation.decimal_mark;
    cas_remark_on_thousands(table, column, &findings);
  }
}

void cas_table_type_columns(CasTable *table, const CasColumnType *types,
                            const CasReadOptions *options) {
  int n_remarked = 0;
  /* A later column may settle the order of an earlier one's dates. */
  for (int pass = 0; pass < 2; pass++)
    for (int c = 0; c < (int)table->columns->len; c++) {
      CasColumn *column = cas_table_column(table, c);
      guint n_remarks = table->remarks->len;
      if (pass == 0 && !column->texts && types[c] == CAS_ANY_TYPE && may_be_tick(column))
        spell_out(column);
      if (!column->texts)
        continue;
      type_column(table, column, types[c], options);
      if (pass == 1 || !column->problem || column->doubt != CAS_DOUBT_DATE_ORDER)
        g_clear_pointer(&column->texts, cas_texts_free);
      if (table->remarks->len > n_remarks && ++n_remarked > MAX_REMARKED_COLUMNS)
        g_ptr_array_set_size(table->remarks, (int)n_remarks);
    }
  if (n_remarked > MAX_REMARKED_COLUMNS)
    cas_table_remark(table, _("In all, %d columns have such remarks."), n_remarked);
}

void cas_column_convert(CasTable *table, CasColumn *column, CasColumnType type,
                        const CasReadOptions *options) {
  gboolean to_labels = type == CAS_COLUMN_CATEGORY || type == CAS_COLUMN_TEXT;
  if (to_labels && cas_column_has_labels(column))
    column->type = type;
  if (column->type == type)
    return;
  spell_out(column);
  type_column(table, column, type, options);
  g_clear_pointer(&column->texts, cas_texts_free);
}

void cas_column_follow_notation(CasTable *table, CasColumn *column, const CasNotation *known,
                                gboolean is_binary, const CasReadOptions *options) {
  if (!column->texts && !cas_column_has_labels(column))
    return;
  spell_out(column);
  Typist typist = {table, column, options, cas_words_gather(column->texts, options, FALSE)};
  CasClues clues = clues_for(table, column, options);
  CasFindings findings = cas_follow_notation(&typist.words, known, &clues);
  read_values(&typist.words, &findings.notation, options);
  for (CasWord *word = typist.words.items; word < typist.words.items + typist.words.count; word++) {
    int truth = is_binary && word->is_stray ? cas_label_truth(word->text) : -1;
    word->value = truth >= 0 ? truth : word->value;
    word->is_stray = word->is_stray && truth < 0 && !says_none(word);
  }
  fill_values(&typist,
              findings.notation.form == CAS_FORM_DATE ? CAS_COLUMN_DATE : CAS_COLUMN_NUMBER,
              &findings);
  cas_words_clear(&typist.words);
}

void cas_column_follow_labels(CasColumn *column, const GPtrArray *known,
                              const CasNotation *notation, const CasReadOptions *options) {
  spell_out(column);
  g_auto(CasWords) words = cas_words_gather(column->texts, options, FALSE);
  cas_labels_match(&words, known, notation);
  fill(column, &words, CAS_COLUMN_CATEGORY);
  for (guint i = 0; i < known->len; i++)
    g_ptr_array_add(column->categories, g_strdup(known->pdata[i]));
}
