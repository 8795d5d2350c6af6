#pragma once

#include <glib.h>

/* One row of a sheet, as text. Empty cells at its end are counted. */
typedef struct {
  int line;
  int n_cells;
  const char *const *cells;
} CasRow;

/* A copy in one block of memory, for g_free(). */
CasRow *cas_row_copy(const CasRow *row);

/* "" past the row's end. */
static inline const char *cas_row_cell(const CasRow *row, int column) {
  return column < row->n_cells ? row->cells[column] : "";
}

/* Cells that are not empty. */
int cas_row_filled(const CasRow *row);

/* The most common result of `measure` over an array of rows; the larger on a tie. */
int cas_rows_typical(const GPtrArray *rows, int (*measure)(const CasRow *row));
int cas_row_width(const CasRow *row);
