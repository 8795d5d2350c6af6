#pragma once

/* Turns rows of text cells into a table: finds the header among titles and notes, settles the
 * decimal mark, and types the columns.  */

#include "data/formats/reading.h"
#include "data/formats/row.h"

typedef struct CasSheet CasSheet;

CasSheet *cas_sheet_new(const CasReading *reading);
void cas_sheet_free(CasSheet *sheet);

/* A workbook leaves out its empty rows, and the others may stop at their last filled cell. */
gboolean cas_sheet_add_row(CasSheet *sheet, const CasRow *row, GError **error);

/* A sheet with no data fails with G_IO_ERROR_NOT_FOUND. */
gboolean cas_sheet_finish(CasSheet *sheet, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasSheet, cas_sheet_free)
