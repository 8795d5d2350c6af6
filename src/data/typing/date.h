#pragma once

/* Dates, perhaps with a time, in the spellings that people and spreadsheets write. */

#include "data/conventions.h"

/* Gives days since 1970, in UTC if the text has a zone. `order` settles a date of numbers alone
 * that does not start with a full year. A month or a quarter stands for its first day. */
gboolean cas_date_read(const char *text, CasDateOrder order, double *days);

/* In any order. */
gboolean cas_cell_is_date(const char *text);

/* 20241231, or a spreadsheet's count of days such as 45657. Only its column tells it from a number.
 */
gboolean cas_date_read_bare(const char *text, double *days);

gboolean cas_name_means_date(const char *name);
