#pragma once

/* A table of results, and its forms as text. Whatever a cell holds stays text in each of them. */

#include <glib.h>

typedef struct {
  char *text;
  double number; /* NaN for words; CSV gets the number in full */
} CasCell;

typedef struct {
  char *title;
  int n_columns;
  GArray *cells;    /* CasCell, a row at a time; the first row is the header */
  GPtrArray *notes; /* sentences */
} CasTextTable;

/* The header's cells come first, and cas_text_table_end_header() sets the number of columns. */
CasTextTable *cas_text_table_new(const char *title);
void cas_text_table_free(CasTextTable *table);
void cas_text_table_end_header(CasTextTable *table);

void cas_text_table_add(CasTextTable *table, const char *text);

/* With this many decimals, or if negative, significant digits. NaN leaves the cell empty. */
void cas_text_table_add_number(CasTextTable *table, double number, int decimals);

/* Fills the rest of the row with empty cells. */
void cas_text_table_end_row(CasTextTable *table);
void cas_text_table_note(CasTextTable *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline const CasCell *cas_text_table_cell(const CasTextTable *table, int row, int column) {
  return &g_array_index(table->cells, CasCell, row * table->n_columns + column);
}

static inline int cas_text_table_rows(const CasTextTable *table) {
  return (int)table->cells->len / table->n_columns;
}

gboolean cas_text_table_is_numeric(const CasTextTable *table, int column);

char *cas_text_table_to_text(const CasTextTable *table);
char *cas_text_table_to_csv(const CasTextTable *table);
char *cas_text_table_to_markdown(const CasTextTable *table);

/* A table environment that needs no package. */
char *cas_text_table_to_latex(const CasTextTable *table);

void cas_csv_append_cell(GString *out, const CasCell *cell);

/* In a terminal's columns, of which a Chinese character takes two. */
int cas_text_columns(const char *text);

char *cas_escape_markdown(const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasTextTable, cas_text_table_free)
