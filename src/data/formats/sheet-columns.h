#pragma once

/* Stores the cells of a sheet's rows. A column that starts with plain numbers is read straight into
 * numbers, which is what makes large files quick; any other keeps its texts until it is typed. */

#include "data/formats/header.h"
#include "data/formats/reading.h"

/* `rows` are the sheet's first. */
void cas_sheet_add_columns(const CasReading *reading, const GPtrArray *rows,
                           const CasTableStart *start);

gboolean cas_sheet_store_row(const CasReading *reading, const CasRow *row, GError **error);

/* Drops the columns that have neither name nor cells, and types the others. If one `lacks_texts`,
 * the table is of no use but to tell which. */
gboolean cas_sheet_finish_columns(const CasReading *reading, const CasTableStart *start,
                                  GError **error);
