#pragma once

/* Turns rows of text cells into a table: finds the header among titles and notes, settles the
 * decimal mark, and types the columns. Only the first rows are held as text. */

#include "data/options.h"
#include "data/row.h"
#include "data/table.h"

typedef struct CasSheet CasSheet;

CasSheet *cas_sheet_new(CasTable *table, const CasReadOptions *options, GCancellable *cancellable);
void cas_sheet_free(CasSheet *sheet);

/* Blank rows are left out by the caller. */
gboolean cas_sheet_add_row(CasSheet *sheet, const CasRow *row, GError **error);
gboolean cas_sheet_finish(CasSheet *sheet, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasSheet, cas_sheet_free)
