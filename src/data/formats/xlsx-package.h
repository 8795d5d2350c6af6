#pragma once

/* The parts of an .xlsx file (ECMA-376) that its sheets refer to. */

#include "data/formats/workbook.h"

gboolean cas_xlsx_list_sheets(CasWorkbook *book, GError **error);

/* Reads the strings and the styles. */
gboolean cas_xlsx_load_shared(CasWorkbook *book, GError **error);

/* Appends a piece of a cell's text, in which _x000D_ and the like stand for units of UTF-16. */
gboolean cas_xlsx_append_text(GString *cell, const char *text, GError **error);
