#pragma once

/* What .xlsx, .xls and .ods files have in common: a list of sheets, of which one is read. */

#include "data/formats/grid.h"

typedef struct {
  char *name;
  gboolean hidden;
  char *entry;  /* .xlsx: its part of the archive */
  gsize offset; /* .xls: where its records start */
} CasWorksheet;

typedef struct {
  const CasReading *reading;
  GArray *sheets;  /* CasWorksheet */
  guint n_remarks; /* that the table had before any sheet was tried */

  /* What the cells of Excel's sheets refer to. */
  GPtrArray *strings;
  gsize string_bytes;
  CasStyles *styles;

  char *strings_entry, *styles_entry; /* .xlsx */
  GBytes *records;                    /* .xls */
  int codepage;                       /* .xls before Excel 97; otherwise 0 */
} CasWorkbook;

typedef struct {
  gboolean (*list_sheets)(CasWorkbook *book, GError **error);
  gboolean (*load_shared)(CasWorkbook *book, GError **error); /* may be NULL */
  gboolean (*read_sheet)(const CasWorkbook *book, guint index, CasGrid *grid, GError **error);
} CasWorkbookFormat;

extern const CasWorkbookFormat cas_xlsx_format, cas_xls_format, cas_ods_format;

/* Reads the sheet that the options name, or else the first with a table. */
gboolean cas_read_workbook(const CasReading *reading, const CasWorkbookFormat *format,
                           GError **error);

/* The sheets' names; NULL if the workbook cannot be read. */
GStrv cas_workbook_sheet_names(const CasReading *reading, const CasWorkbookFormat *format);

/* For the formats. Both copy the strings, and fail past a limit. */
gboolean cas_workbook_add_sheet(CasWorkbook *book, CasWorksheet sheet, GError **error);
gboolean cas_workbook_add_string(CasWorkbook *book, const char *text, GError **error);

static inline const CasWorksheet *cas_workbook_sheet(const CasWorkbook *book, guint index) {
  return &g_array_index(book->sheets, CasWorksheet, index);
}
