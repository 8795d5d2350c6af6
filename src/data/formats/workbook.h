#pragma once

/* The parts of an .xlsx file (ECMA-376) that its sheets refer to. */

#include "data/formats/reading.h"

typedef struct {
  char *name;
  char *entry; /* in the archive */
  gboolean hidden;
} CasWorksheet;

typedef struct {
  const CasReading *reading;
  GArray *sheets; /* CasWorksheet */
  char *strings_entry;
  char *styles_entry;
  gboolean counts_from_1904;
  GPtrArray *strings;
  GByteArray *date_styles; /* for each cell style: it shows a date or a time */
} CasWorkbook;

/* Lists the sheets. cas_workbook_load_shared() then reads the strings and the styles. */
CasWorkbook *cas_workbook_open(const CasReading *reading, GError **error);
gboolean cas_workbook_load_shared(CasWorkbook *book, GError **error);
void cas_workbook_free(CasWorkbook *book);

/* A serial day number in ISO 8601; NULL if it is out of range. */
char *cas_workbook_date(const CasWorkbook *book, double serial);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasWorkbook, cas_workbook_free)
