#pragma once

#include <glib.h>

/* One row of a sheet, as text. Empty cells at its end are counted. */
typedef struct {
  int line;
  int n_cells;
  const char *const *cells;
  /* From a workbook, else NULL: which cells are true numbers, always written with a point. */
  const guint8 *native;
} CasRow;

/* A copy in one block of memory, for g_free(). */
CasRow *cas_row_copy(const CasRow *row);
CasRow *cas_row_widen(const CasRow *row, int n_cells);

static inline gboolean cas_row_is_native(const CasRow *row, int column) {
  return row->native && column < row->n_cells && row->native[column];
}

/* "" past the row's end. */
static inline const char *cas_row_cell(const CasRow *row, int column) {
  return column < row->n_cells ? row->cells[column] : "";
}

/* Cells that are not empty. */
int cas_row_filled(const CasRow *row);

/* The most common result of `measure` over an array of rows; the larger on a tie. */
int cas_rows_typical(const GPtrArray *rows, int (*measure)(const CasRow *row));
int cas_row_width(const CasRow *row);

/* But for letter case, and empty cells at the end. */
gboolean cas_rows_agree(const CasRow *first, const CasRow *second);
