#pragma once

/* Dates, perhaps with a time, in the spellings that people and spreadsheets write. */

#include "data/column.h"

/* Gives days since 1970, in UTC if the text has a zone. `order` settles a date of numbers alone
 * that does not start with a full year. A month or a quarter stands for its first day. */
gboolean cas_date_read(const char *text, CasDateOrder order, double *days);

/* What reading a date leaves out. */
typedef struct {
  CasDateGrain grain;
  gboolean has_zone;
  int zone; /* minutes east of UTC */
} CasDateSpelling;

CasDateSpelling cas_date_spelling(const char *text);

/* These give days since 1970, or FALSE if there is no such day. A week of ISO 8601 stands for its
 * Monday. */
gboolean cas_date_of(int year, int month, int day, double *days);
gboolean cas_date_of_week(int year, int week, double *days);

/* Of one that is written in two digits. */
int cas_full_year(int year);

/* From 1, for a month's name or the start of it; otherwise 0. */
int cas_month_named(const char *word);

/* In any order. */
gboolean cas_cell_is_date(const char *text);

/* 20241231, or a spreadsheet's count of days such as 45657. Only its column tells it from a number.
 */
gboolean cas_date_read_bare(const char *text, double *days);

gboolean cas_name_means_date(const char *name);
