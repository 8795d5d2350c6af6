#include "data/formats/notes.h"

#include "data/cell.h"
#include "data/formats/survey.h"
#include "data/typing/words.h"

#include <string.h>

#define MAX_KNOWN_CELLS 100000

struct CasNotes {
  const CasTableStart *start;
  const CasReadOptions *options;
  GHashTable *known; /* "COLUMN:WORD" */
  int n_learnt;      /* cells */
};

CasNotes *cas_notes_new(const CasTableStart *start, const CasReadOptions *options) {
  CasNotes *notes = g_new(CasNotes, 1);
  *notes = (CasNotes){start, options,
                      .known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
  return notes;
}

void cas_notes_free(CasNotes *notes) {
  g_hash_table_unref(notes->known);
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

static gboolean names_a_total(const char *text) {
  static const char *const words[] = {"total", "totals", "total:", "grand total",
                                      "sum",   "mean",   "average"};
  for (gsize i = 0; strchr("tTgGsSmMaA", *text) && i < G_N_ELEMENTS(words); i++)
    if (g_ascii_strcasecmp(text, words[i]) == 0)
      return TRUE;
  return FALSE;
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
static gboolean may_be_note(const CasNotes *notes, const CasRow *row, gboolean after_note) {
  int width = notes->start->width;
  int first = 0;
  while (!*row->cells[first])
    first++;
  const char *text = row->cells[first];
  if (names_a_total(text) && first < width - 1)
    return !is_usual(notes, row, first);
  int filled = cas_row_filled(row);
  gboolean wordy = g_ascii_isalpha(*text) && has_values(notes, first) && strchr(text, ' ');
  if (fits(notes, row) && 2 * filled > notes->start->filled && !wordy)
    return FALSE;
  gboolean out_of_place = FALSE;
  for (int c = first; c < row->n_cells; c++) {
    if (*row->cells[c] && (fits(notes, row) || c == first) && is_usual(notes, row, c))
      return FALSE;
    out_of_place |= *row->cells[c] && has_values(notes, c);
  }
  return out_of_place || after_note ||
         (filled == 1 && width > 1 && (width > 3 || strpbrk(text, " :*")));
}

static gboolean repeats_header(const CasNotes *notes, const CasRow *row) {
  const CasRow *names = notes->start->names;
  if (!names || row->n_cells < 2)
    return FALSE;
  for (int c = MAX(row->n_cells, names->n_cells) - 1; c >= 0; c--)
    if (g_ascii_strcasecmp(cas_row_cell(row, c), cas_row_cell(names, c)) != 0)
      return FALSE;
  for (int c = 0; c < names->n_cells; c++)
    if (*names->cells[c] && !cas_cell_is_number(names->cells[c]))
      return TRUE;
  return FALSE;
}

CasRowKind cas_notes_judge(CasNotes *notes, const CasRow *row, gboolean after_note) {
  if (repeats_header(notes, row))
    return CAS_ROW_HEADER;
  if (is_comment(notes, row))
    return CAS_ROW_COMMENT;
  if (may_be_note(notes, row, after_note))
    return CAS_ROW_NOTE;
  for (int c = 0; notes->n_learnt < MAX_KNOWN_CELLS && c < row->n_cells; c++, notes->n_learnt++)
    if (!has_values(notes, c))
      g_hash_table_add(notes->known, key_of(row, c));
  return CAS_ROW_DATA;
}
