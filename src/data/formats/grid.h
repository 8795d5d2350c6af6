#pragma once

/* Gathers the cells of a workbook's sheet into rows for sheet.c. Rows count from 1, as the
 * spreadsheet shows them, and columns from 0. */

#include "data/formats/reading.h"
#include "data/formats/styles.h"

#define CAS_MAX_SHEETS 10000
#define CAS_MAX_SHEET_COLUMNS 16384

typedef struct CasGrid CasGrid;

CasGrid *cas_grid_new(const CasReading *reading);
void cas_grid_free(CasGrid *grid);

/* Cells merged down a column all get the value of the first, which has yet to be put. */
gboolean cas_grid_merge(CasGrid *grid, int row, int column, int last_row, GError **error);

/* Puts a cell into the row in hand. `native` marks a true number, written with a point. */
gboolean cas_grid_put(CasGrid *grid, int row, int column, const char *text, gboolean native,
                      GError **error);

/* The same for a number of Excel's, which its style may make a date or a duration. */
gboolean cas_grid_put_number(CasGrid *grid, int row, int column, const char *number,
                             const CasStyles *styles, guint64 style, GError **error);

/* Passes on the cells that were put, as `count` equal rows. */
gboolean cas_grid_end_row(CasGrid *grid, int row, int count, GError **error);
gboolean cas_grid_finish(CasGrid *grid, GError **error);

/* These set the error and return FALSE. */
gboolean cas_refuse_damaged_workbook(GError **error);
gboolean cas_refuse_long_cell(GError **error);
gboolean cas_refuse_bare_formula(int row, int column, GError **error);
gboolean cas_refuse_locked_workbook(GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasGrid, cas_grid_free)
