#include "data/formats/row.h"

#include <string.h>

CasRow *cas_row_widen(const CasRow *row, int n_cells) {
  gsize size = sizeof *row + n_cells * (sizeof(char *) + 1);
  for (int c = 0; c < n_cells; c++)
    size += strlen(cas_row_cell(row, c)) + 1;
  CasRow *copy = g_malloc(size);
  const char **cells = (const char **)(copy + 1);
  guint8 *native = (guint8 *)(cells + n_cells);
  char *text = (char *)(native + n_cells);
  for (int c = 0; c < n_cells; c++) {
    native[c] = cas_row_is_native(row, c);
    cells[c] = text;
    text = g_stpcpy(text, cas_row_cell(row, c)) + 1;
  }
  *copy = (CasRow){row->line, n_cells, cells, row->native ? native : NULL};
  return copy;
}

CasRow *cas_row_copy(const CasRow *row) {
  return cas_row_widen(row, row->n_cells);
}

int cas_row_filled(const CasRow *row) {
  int filled = 0;
  for (int c = 0; c < row->n_cells; c++)
    filled += row->cells[c][0] != '\0';
  return filled;
}

int cas_row_width(const CasRow *row) {
  return row->n_cells;
}

gboolean cas_rows_agree(const CasRow *first, const CasRow *second) {
  for (int c = 0; c < MAX(first->n_cells, second->n_cells); c++)
    if (g_ascii_strcasecmp(cas_row_cell(first, c), cas_row_cell(second, c)) != 0)
      return FALSE;
  return TRUE;
}

int cas_rows_typical(const GPtrArray *rows, int (*measure)(const CasRow *row)) {
  int widest = 0;
  for (guint r = 0; r < rows->len; r++)
    widest = MAX(widest, cas_row_width(rows->pdata[r]));
  g_autofree int *counts = g_new0(int, widest + 1);
  for (guint r = 0; r < rows->len; r++)
    counts[measure(rows->pdata[r])]++;
  int typical = 0;
  for (int value = 1; value <= widest; value++)
    if (counts[value] >= counts[typical])
      typical = value;
  return typical;
}
