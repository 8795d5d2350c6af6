#pragma once

/* Dates, perhaps with a time, in the spellings that people and spreadsheets write. */

#include "data/conventions.h"

/* Gives days since 1970, in UTC if the text has a zone. `order` settles a date of numbers alone
 * that does not start with a full year. A month or a quarter stands for its first day. */
gboolean cas_date_read(const char *text, CasDateOrder order, double *days);

/* In any order. */
gboolean cas_cell_is_date(const char *text);

/* Also takes 20241231, which only its column's name tells from a number. */
gboolean cas_date_read_compact(const char *text, double *days);
