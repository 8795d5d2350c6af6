#include "data/formats/notes.h"

#include "data/cell.h"
#include "data/formats/survey.h"
#include "data/names.h"
#include "data/typing/words.h"

#include <string.h>

#define MAX_KNOWN_CELLS 100000
#define MAX_HEAD_ROWS 5
#define MIN_SUMMED_ROWS 20

struct CasNotes {
  const CasTableStart *start;
  const CasReadOptions *options;
  GHashTable *known; /* "COLUMN:WORD" */
  int n_learnt;      /* cells */
  int n_rows;        /* of data */
  GPtrArray *head;   /* the last rows above the data, which come again where files were joined */
};

static gboolean has_word(const CasRow *row) {
  for (int c = 0; c < row->n_cells; c++)
    if (*row->cells[c] && !cas_cell_is_number(row->cells[c]))
      return TRUE;
  return FALSE;
}

CasNotes *cas_notes_new(const GPtrArray *rows, const CasTableStart *start,
                        const CasReadOptions *options) {
  CasNotes *notes = g_new(CasNotes, 1);
  *notes = (CasNotes){start, options,
                      .known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                      .head = g_ptr_array_new_with_free_func(g_free)};
  for (int r = 0; start->names && start->width > 1 && r < start->first_data; r++) {
    const CasRow *row = rows->pdata[r];
    if ((row->line == start->names->line || r >= start->first_data - MAX_HEAD_ROWS) &&
        has_word(row))
      g_ptr_array_add(notes->head, cas_row_copy(row));
  }
  return notes;
}

void cas_notes_free(CasNotes *notes) {
  g_hash_table_unref(notes->known);
  g_ptr_array_unref(notes->head);
  g_free(notes);
}

static char *key_of(const CasRow *row, int column) {
  return g_strdup_printf("%d:%s", column, row->cells[column]);
}

static gboolean has_values(const CasNotes *notes, int column) {
  return column < notes->start->width && notes->start->has_values[column];
}

/* A gap, a value, or a word that its column has had. */
static gboolean is_usual(const CasNotes *notes, const CasRow *row, int column) {
  const char *text = row->cells[column];
  if (cas_options_call_gap(notes->options, text) || cas_cell_is_number(text) ||
      (has_values(notes, column) && cas_cell_kind(text) != CAS_CELL_WORD))
    return TRUE;
  g_autofree char *key = key_of(row, column);
  return g_hash_table_contains(notes->known, key);
}

/* Max and SD may be a man and a state. Among a few new rows, Average is more likely a grade. */
static gboolean names_a_summary(const CasNotes *notes, const char *text, gboolean set_apart) {
  static const char *const totals[] = {"total", "totals", "total:", "grand total", "sum"};
  if (set_apart) {
    g_auto(GStrv) words = cas_name_words(text);
    return g_strv_length(words) <= 2 &&
           cas_any_word_is_in(words, " total totals sum mean average avg median min minimum max "
                                     "maximum sd std stdev deviation variance count mittelwert "
                                     "moyenne promedio ");
  }
  if (!strchr("tTgGsSmMaA", *text))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS(totals); i++)
    if (g_ascii_strcasecmp(text, totals[i]) == 0)
      return TRUE;
  return (g_ascii_strcasecmp(text, "mean") == 0 || g_ascii_strcasecmp(text, "average") == 0) &&
         (!notes->options->training || notes->n_rows >= MIN_SUMMED_ROWS);
}

static gboolean fits(const CasNotes *notes, const CasRow *row) {
  return row->native || row->n_cells == notes->start->width;
}

/* #16 and #DIV/0! are cells, and so is a #ff0000 with its row beside it. */
static gboolean is_comment(const CasNotes *notes, const CasRow *row) {
  const char *first = row->cells[0];
  if (*first != '#' || is_usual(notes, row, 0) || g_ascii_isdigit(first[1]))
    return FALSE;
  if (!fits(notes, row))
    return TRUE;
  for (int c = 1; c < row->n_cells; c++)
    if (*row->cells[c] && is_usual(notes, row, c))
      return FALSE;
  return has_values(notes, 0) ||
         (cas_row_filled(row) == 1 && (row->n_cells > 1 || first[1] == ' '));
}

/* A row of totals, or a few words that are new to their columns. */
static gboolean may_be_note(const CasNotes *notes, const CasRow *row, gboolean set_apart) {
  int width = notes->start->width;
  int first = 0;
  while (!*row->cells[first])
    first++;
  const char *text = row->cells[first];
  if (first < width - 1 && names_a_summary(notes, text, set_apart))
    return !is_usual(notes, row, first);
  int filled = cas_row_filled(row);
  gboolean wordy = g_ascii_isalpha(*text) && has_values(notes, first) && strchr(text, ' ');
  if (fits(notes, row) && 2 * filled > notes->start->filled && !wordy && !set_apart)
    return FALSE;
  gboolean out_of_place = FALSE;
  for (int c = first; c < row->n_cells; c++) {
    /* A legend explains the spellings of a gap. */
    gboolean is_legend = set_apart && cas_cell_is_placeholder(row->cells[c]);
    if (*row->cells[c] && (fits(notes, row) || c == first) && !is_legend && is_usual(notes, row, c))
      return FALSE;
    out_of_place |= *row->cells[c] && has_values(notes, c);
  }
  /* A lone word may name a new row that has nothing else, and that needs its answer. */
  gboolean may_be_name = width <= 3 || (notes->options->training && fits(notes, row));
  return out_of_place || set_apart ||
         (filled == 1 && width > 1 && (!may_be_name || strpbrk(text, " :*")));
}

static gboolean repeats_header(const CasNotes *notes, const CasRow *row) {
  for (guint i = 0; i < notes->head->len; i++)
    if (cas_rows_agree(row, notes->head->pdata[i]))
      return TRUE;
  return FALSE;
}

CasRowKind cas_notes_judge(CasNotes *notes, const CasRow *row, gboolean set_apart) {
  if (repeats_header(notes, row))
    return CAS_ROW_HEADER;
  if (is_comment(notes, row))
    return CAS_ROW_COMMENT;
  if (may_be_note(notes, row, set_apart))
    return CAS_ROW_NOTE;
  for (int c = 0; notes->n_learnt < MAX_KNOWN_CELLS && c < row->n_cells; c++, notes->n_learnt++)
    if (!has_values(notes, c))
      g_hash_table_add(notes->known, key_of(row, c));
  notes->n_rows++;
  return CAS_ROW_DATA;
}
