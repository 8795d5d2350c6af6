#include "data/formats/grid.h"

#include "core/error.h"
#include "core/memory.h"
#include "data/cell.h"
#include "data/formats/sheet.h"

#include <string.h>

#define BYTES_A_MERGE 64
#define BYTES_A_REPORT (1 << 20)

typedef struct {
  int last_row;
  char *text;
  guint8 native;
} Carry;

struct CasGrid {
  const CasReading *reading;
  CasSheet *sheet;
  GHashTable *merges; /* a range's first cell -> its last row */
  GStringChunk *strings;
  guint64 unpacked, reported; /* bytes, with repeated cells and shared strings written out */
  gsize row_bytes;
  int n_cells, n_carried;
  const char *cells[CAS_MAX_SHEET_COLUMNS];
  guint8 native[CAS_MAX_SHEET_COLUMNS];
  Carry carried[CAS_MAX_SHEET_COLUMNS];
};

CasGrid *cas_grid_new(const CasReading *reading) {
  CasGrid *grid = g_new0(CasGrid, 1);
  grid->reading = reading;
  grid->sheet = cas_sheet_new(reading);
  grid->merges = g_hash_table_new(NULL, NULL);
  grid->strings = g_string_chunk_new(4096);
  return grid;
}

void cas_grid_free(CasGrid *grid) {
  cas_sheet_free(grid->sheet);
  g_hash_table_unref(grid->merges);
  g_string_chunk_free(grid->strings);
  for (int c = 0; c < grid->n_carried; c++)
    g_free(grid->carried[c].text);
  g_free(grid);
}

gboolean cas_refuse_damaged_workbook(GError **error) {
  return cas_fail(error, CAS_ERROR_DATA, _("The workbook is damaged."));
}

gboolean cas_refuse_long_cell(GError **error) {
  return cas_fail(error, CAS_ERROR_DATA, _("A cell is past the limit of %d bytes."),
                  CAS_MAX_CELL_BYTES);
}

gboolean cas_refuse_bare_formula(int row, int column, GError **error) {
  g_autoptr(GString) name = g_string_new(NULL);
  for (column++; column > 0; column = (column - 1) / 26)
    g_string_prepend_c(name, (char)('A' + (column - 1) % 26));
  g_string_append_printf(name, "%d", row);
  return cas_fail(error, CAS_ERROR_DATA,
                  _("Cell %s holds a formula without its result. Open the workbook in a "
                    "spreadsheet program and save it again."),
                  name->str);
}

gboolean cas_refuse_locked_workbook(GError **error) {
  return cas_fail(error, CAS_ERROR_DATA,
                  _("The workbook is protected by a password. Save a copy without one."));
}

static gpointer place_of(int row, int column) {
  return GSIZE_TO_POINTER((gsize)row * CAS_MAX_SHEET_COLUMNS + column);
}

gboolean cas_grid_merge(CasGrid *grid, int row, int column, int last_row, GError **error) {
  if (last_row <= row ||
      !g_hash_table_insert(grid->merges, place_of(row, column), GINT_TO_POINTER(last_row)))
    return TRUE;
  guint count = g_hash_table_size(grid->merges);
  return (count & (count - 1)) != 0 || cas_memory_require(2.0 * count * BYTES_A_MERGE, error);
}

static gboolean set_cell(CasGrid *grid, int row, int column, const char *text, gboolean native,
                         GError **error) {
  gsize length = strlen(text);
  grid->row_bytes += length;
  if (length > CAS_MAX_CELL_BYTES)
    return cas_refuse_long_cell(error);
  if (grid->row_bytes > CAS_MAX_LINE_BYTES)
    return cas_fail(error, CAS_ERROR_DATA, _("Line %d is past the limit of %d bytes."), row,
                    CAS_MAX_LINE_BYTES);
  for (; grid->n_cells <= column; grid->n_cells++) {
    grid->cells[grid->n_cells] = "";
    grid->native[grid->n_cells] = FALSE;
  }
  grid->cells[column] =
      cas_cell_trim(g_string_chunk_insert_len(grid->strings, text, (gssize)length));
  grid->native[column] = native;
  return TRUE;
}

gboolean cas_grid_put(CasGrid *grid, int row, int column, const char *text, gboolean native,
                      GError **error) {
  if (column < 0 || column >= CAS_MAX_SHEET_COLUMNS)
    return cas_refuse_damaged_workbook(error);
  if (!set_cell(grid, row, column, text, native, error))
    return FALSE;
  int last_row = GPOINTER_TO_INT(g_hash_table_lookup(grid->merges, place_of(row, column)));
  if (last_row > 0) {
    g_free(grid->carried[column].text);
    grid->carried[column] = (Carry){last_row, g_strdup(grid->cells[column]), native};
    grid->n_carried = MAX(grid->n_carried, column + 1);
  }
  return TRUE;
}

gboolean cas_grid_put_number(CasGrid *grid, int row, int column, const char *number,
                             const CasStyles *styles, guint64 style, GError **error) {
  g_autofree char *time = cas_styles_show_time(styles, style)
                              ? cas_styles_time_text(styles, style, g_ascii_strtod(number, NULL))
                              : NULL;
  return cas_grid_put(grid, row, column, time ? time : number, !time, error);
}

static gboolean add_carried_cells(CasGrid *grid, int row, GError **error) {
  for (int c = 0; c < grid->n_carried; c++) {
    Carry *carry = &grid->carried[c];
    if (carry->last_row < row)
      g_clear_pointer(&carry->text, g_free);
    if (carry->text && !set_cell(grid, row, c, carry->text, carry->native, error))
      return FALSE;
  }
  return TRUE;
}

static guint64 row_size(const CasGrid *grid) {
  return grid->row_bytes + grid->n_cells * sizeof(double);
}

/* A few bytes of a workbook can stand for billions of cells. */
static gboolean check_size(CasGrid *grid, int count, GError **error) {
  return cas_check_unpacked(grid->unpacked + count * row_size(grid), error) &&
         (count == 1 ||
          cas_check_shape((gint64)grid->reading->table->n_rows + count, grid->n_cells, error));
}

static gboolean add_rows(CasGrid *grid, int first, int count, GError **error) {
  if (!add_carried_cells(grid, first, error) || !check_size(grid, count, error))
    return FALSE;
  for (int i = 0; i < count; i++) {
    CasRow row = {first + MIN(i, G_MAXINT - first), grid->n_cells, grid->cells, grid->native};
    if (!cas_sheet_add_row(grid->sheet, &row, error))
      return FALSE;
    grid->unpacked += row_size(grid);
    if (grid->unpacked - grid->reported < BYTES_A_REPORT)
      continue;
    grid->reported = grid->unpacked;
    if (!cas_reading_may_go_on(grid->reading, grid->unpacked, error))
      return FALSE;
  }
  return TRUE;
}

gboolean cas_grid_end_row(CasGrid *grid, int row, int count, GError **error) {
  gboolean blank = cas_row_filled(&(CasRow){row, grid->n_cells, grid->cells, grid->native}) == 0;
  grid->unpacked += blank ? row_size(grid) : 0;
  gboolean added =
      blank ? cas_check_unpacked(grid->unpacked, error) : add_rows(grid, row, count, error);
  grid->n_cells = 0;
  grid->row_bytes = 0;
  g_string_chunk_clear(grid->strings);
  return added;
}

gboolean cas_grid_finish(CasGrid *grid, GError **error) {
  return cas_sheet_finish(grid->sheet, error);
}
