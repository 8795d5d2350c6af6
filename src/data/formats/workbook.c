#include "data/formats/workbook.h"

#include "core/error.h"
#include "core/memory.h"
#include "data/cell.h"

#include <string.h>

#define MAX_NAME_BYTES 1000
#define MAX_TRIED_SHEETS 50

static void clear_sheet(gpointer data) {
  CasWorksheet *sheet = data;
  g_free(sheet->name);
  g_free(sheet->entry);
}

static void free_book(CasWorkbook *book) {
  g_array_unref(book->sheets);
  g_ptr_array_unref(book->strings);
  cas_styles_free(book->styles);
  g_free(book->strings_entry);
  g_free(book->styles_entry);
  g_bytes_unref(book->records);
  g_free(book);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasWorkbook, free_book)

static CasWorkbook *open_book(const CasReading *reading, const CasWorkbookFormat *format,
                              GError **error) {
  g_autoptr(CasWorkbook) book = g_new(CasWorkbook, 1);
  *book =
      (CasWorkbook){reading, g_array_new(FALSE, FALSE, sizeof(CasWorksheet)),
                    .strings = g_ptr_array_new_with_free_func(g_free), .styles = cas_styles_new()};
  g_array_set_clear_func(book->sheets, clear_sheet);
  book->n_remarks = reading->table ? reading->table->remarks->len : 0;
  if (!format->list_sheets(book, error))
    return NULL;
  if (book->sheets->len > 0)
    return g_steal_pointer(&book);
  cas_error_set(error, CAS_ERROR_DATA, _("The file holds no worksheet."));
  return NULL;
}

gboolean cas_workbook_add_sheet(CasWorkbook *book, CasWorksheet sheet, GError **error) {
  if (book->sheets->len == CAS_MAX_SHEETS)
    return cas_fail(error, CAS_ERROR_DATA, _("The workbook is past the limit of %d sheets."),
                    CAS_MAX_SHEETS);
  if (strlen(sheet.name) > MAX_NAME_BYTES || (sheet.entry && strlen(sheet.entry) > MAX_NAME_BYTES))
    return cas_refuse_damaged_workbook(error);
  sheet.name = g_utf8_make_valid(sheet.name, -1);
  sheet.entry = g_strdup(sheet.entry);
  g_array_append_val(book->sheets, sheet);
  return TRUE;
}

gboolean cas_workbook_add_string(CasWorkbook *book, const char *text, GError **error) {
  gsize before = book->string_bytes;
  book->string_bytes += strlen(text) + 5 * sizeof(gpointer);
  g_ptr_array_add(book->strings, g_strdup(text));
  return g_bit_storage(before) == g_bit_storage(book->string_bytes) ||
         cas_memory_require(2.0 * (double)book->string_bytes, error);
}

static GStrv sheet_names(const CasWorkbook *book) {
  g_autoptr(GStrvBuilder) names = g_strv_builder_new();
  for (guint i = 0; i < book->sheets->len; i++)
    g_strv_builder_add(names, cas_workbook_sheet(book, i)->name);
  return g_strv_builder_end(names);
}

GStrv cas_workbook_sheet_names(const CasReading *reading, const CasWorkbookFormat *format) {
  g_autoptr(CasWorkbook) book = open_book(reading, format, NULL);
  return book ? sheet_names(book) : NULL;
}

static char *list_sheets(const CasWorkbook *book) {
  g_auto(GStrv) names = sheet_names(book);
  return cas_quote_names(names, book->sheets->len);
}

/* Drops all that another sheet has left in the table. */
static void start_afresh(CasTable *table, guint n_remarks) {
  g_autoptr(CasTable) other = cas_table_new(table->name);
  for (guint i = 0; i < n_remarks; i++)
    g_ptr_array_add(other->remarks, g_strdup(table->remarks->pdata[i]));
  CasTable old = *table;
  *table = *other;
  *other = old;
}

static gboolean read_sheet(const CasWorkbook *book, const CasWorkbookFormat *format, guint index,
                           GError **error) {
  CasTable *table = book->reading->table;
  const char *name = cas_workbook_sheet(book, index)->name;
  start_afresh(table, book->n_remarks);
  table->format = g_strdup_printf(_("Sheet “%s” of a workbook"), name);
  g_autoptr(CasGrid) grid = cas_grid_new(book->reading);
  if (format->read_sheet(book, index, grid, error) && cas_grid_finish(grid, error))
    return TRUE;
  g_prefix_error(error, _("Sheet “%s”: "), name);
  return FALSE;
}

static gboolean read_named_sheet(const CasWorkbook *book, const CasWorkbookFormat *format,
                                 const char *name, GError **error) {
  g_autofree char *valid = g_utf8_make_valid(name, -1);
  g_autofree char *wanted = cas_label_key(valid);
  for (guint i = 0; i < book->sheets->len; i++) {
    g_autofree char *key = cas_label_key(cas_workbook_sheet(book, i)->name);
    if (g_str_equal(key, wanted))
      return read_sheet(book, format, i, error);
  }
  guint64 number = 0;
  if (g_ascii_string_to_unsigned(name, 10, 1, book->sheets->len, &number, NULL))
    return read_sheet(book, format, number - 1, error);
  g_autofree char *names = list_sheets(book);
  return cas_fail(error, CAS_ERROR_DATA, _("There is no sheet “%s”. The sheets are %s."), valid,
                  names);
}

/* Passes over hidden and empty sheets, and cover sheets with a single column of text. */
static gboolean read_usual_sheet(const CasWorkbook *book, const CasWorkbookFormat *format,
                                 GError **error) {
  CasTable *table = book->reading->table;
  int n_tried = 0;
  for (guint i = 0; book->sheets->len > 1 && i < book->sheets->len; i++) {
    if (cas_workbook_sheet(book, i)->hidden || ++n_tried > MAX_TRIED_SHEETS)
      continue;
    g_autoptr(GError) failure = NULL;
    gboolean read = read_sheet(book, format, i, &failure);
    if (read ? table->columns->len < 2 : g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
      continue;
    g_autofree char *names = list_sheets(book);
    cas_table_remark(table, _("Sheet “%s” was read; the sheets (--sheet) are %s."),
                     cas_workbook_sheet(book, i)->name, names);
    if (failure)
      g_propagate_error(error, g_steal_pointer(&failure));
    return read;
  }
  return read_sheet(book, format, 0, error);
}

gboolean cas_read_workbook(const CasReading *reading, const CasWorkbookFormat *format,
                           GError **error) {
  g_autoptr(CasWorkbook) book = open_book(reading, format, error);
  if (!book || (format->load_shared && !format->load_shared(book, error)))
    return FALSE;
  const char *name = reading->options->sheet;
  return name ? read_named_sheet(book, format, name, error) : read_usual_sheet(book, format, error);
}
