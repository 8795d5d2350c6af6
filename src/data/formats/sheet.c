#include "data/formats/sheet.h"

#include "core/error.h"
#include "data/cell.h"
#include "data/column-builder.h"
#include "data/formats/header.h"

#include <math.h>
#include <string.h>

#define SURVEY_ROWS 1000
#define MIN_SURVEY_ROWS 20
#define SURVEY_CELLS 1000000
#define MAX_NOTE_ROWS 100

struct CasSheet {
  CasTable *table;
  const CasReadOptions *options;
  GPtrArray *held;     /* the first rows; later, rows that are notes if no data follows them */
  GPtrArray *builders; /* NULL until the header is found */
  CasRow *names;
  int usual_filled;
  int widest;
  gboolean *unnamed;
};

CasSheet *cas_sheet_new(const CasReading *reading) {
  CasSheet *sheet = g_new(CasSheet, 1);
  *sheet =
      (CasSheet){reading->table, reading->options, .held = g_ptr_array_new_with_free_func(g_free)};
  sheet->table->decimal_mark = reading->options->decimal_mark;
  return sheet;
}

void cas_sheet_free(CasSheet *sheet) {
  g_ptr_array_unref(sheet->held);
  g_clear_pointer(&sheet->builders, g_ptr_array_unref);
  g_free(sheet->names);
  g_free(sheet->unnamed);
  g_free(sheet);
}

/* The mark that more cells need: 0,5 and 1.234,5 need a comma, while 1,234 tells nothing. */
static char find_decimal_mark(const GPtrArray *rows, int first) {
  int balance = 0;
  for (guint r = first; r < rows->len; r++) {
    const CasRow *row = rows->pdata[r];
    double unused = 0;
    for (int c = 0; c < row->n_cells; c++)
      if (!cas_row_is_native(row, c))
        balance += cas_cell_number(row->cells[c], '.', &unused) -
                   cas_cell_number(row->cells[c], ',', &unused);
  }
  if (balance == 0)
    return 0;
  return balance > 0 ? '.' : ',';
}

static gboolean is_gap(const CasSheet *sheet, const char *text) {
  for (const char *const *gap = sheet->options->missing; gap && *gap; gap++)
    if (g_ascii_strcasecmp(*gap, text) == 0)
      return TRUE;
  return cas_cell_is_gap(text);
}

static gboolean add_cell(CasSheet *sheet, const CasRow *row, int index, GError **error) {
  CasColumn *column = cas_table_column(sheet->table, index);
  const char *text = cas_row_cell(row, index);
  char mark = (char)(cas_row_is_native(row, index) ? '.' : sheet->table->decimal_mark);
  double number = 0;
  gboolean is_number = cas_cell_number(text, mark == ',' ? ',' : '.', &number);
  if (is_number && !mark && strchr(text, ','))
    return cas_fail(error, CAS_ERROR_DATA,
                    _("Line %d, column %d: the comma in “%s” could mark decimals or thousands. "
                      "Choose the decimal mark (--decimal)."),
                    row->line, index + 1, text);
  if (is_number && fabs(number) <= CAS_MAX_MAGNITUDE)
    cas_column_append(column, number);
  else if (is_gap(sheet, text))
    cas_column_append(column, NAN);
  else if (!is_number || !cas_column_builder_is_numeric(sheet->builders->pdata[index]))
    cas_column_builder_add_word(sheet->builders->pdata[index], text, row->line);
  else
    return cas_fail(error, CAS_ERROR_DATA, _("Line %d, column %d: the number is too large."),
                    row->line, index + 1);
  return TRUE;
}

static gboolean store_row(CasSheet *sheet, const CasRow *row, GError **error) {
  int width = (int)sheet->builders->len;
  int last_filled = row->n_cells;
  while (last_filled > width && !*row->cells[last_filled - 1])
    last_filled--;
  if (last_filled > width || (last_filled < width && !row->native))
    return cas_fail(error, CAS_ERROR_DATA, _("Line %d has %d cells where the table has %d."),
                    row->line, row->n_cells, width);
  if (!cas_table_count_row(sheet->table, error))
    return FALSE;
  for (int column = 0; column < width; column++)
    if (!add_cell(sheet, row, column, error))
      return FALSE;
  return TRUE;
}

static gboolean is_known_word(const CasSheet *sheet, const CasRow *row, int column) {
  return column < (int)sheet->builders->len &&
         cas_column_builder_has_word(sheet->builders->pdata[column], row->cells[column]);
}

static gboolean names_a_total(const char *text) {
  static const char *const words[] = {"total", "totals", "total:", "grand total",
                                      "sum",   "mean",   "average"};
  for (gsize i = 0; g_ascii_isalpha(*text) && i < G_N_ELEMENTS(words); i++)
    if (g_ascii_strcasecmp(text, words[i]) == 0)
      return TRUE;
  return FALSE;
}

/* A row of totals, or a few words that are new to their columns. */
static gboolean may_be_note(const CasSheet *sheet, const CasRow *row) {
  int width = (int)sheet->builders->len;
  int first = 0;
  while (!*row->cells[first])
    first++;
  const char *text = row->cells[first];
  if (names_a_total(text) && first < width - 1)
    return !is_known_word(sheet, row, first);
  int filled = cas_row_filled(row);
  gboolean fits = row->native || row->n_cells == width;
  if (*text == '#' && first == 0 && !is_gap(sheet, text))
    return !fits || cas_column_builder_is_numeric(sheet->builders->pdata[0]) || filled == 1;
  gboolean wordy = g_ascii_isalpha(*text) && strchr(text, ' ') && first < width &&
                   cas_column_builder_is_numeric(sheet->builders->pdata[first]);
  if (fits && 2 * filled > sheet->usual_filled && !wordy)
    return FALSE;
  gboolean out_of_place = FALSE;
  for (int c = first; c < row->n_cells; c++) {
    const char *cell = row->cells[c];
    if (*cell && (fits || c == first) &&
        (is_gap(sheet, cell) || cas_cell_is_number(cell) || is_known_word(sheet, row, c)))
      return FALSE;
    out_of_place |= *cell && c < width && cas_column_builder_is_numeric(sheet->builders->pdata[c]);
  }
  return out_of_place || sheet->held->len > 0 ||
         (filled == 1 && (width > 3 || strpbrk(text, " :*")));
}

/* As where files were joined end to end. */
static gboolean repeats_header(const CasSheet *sheet, const CasRow *row) {
  if (!sheet->names || row->n_cells < 2)
    return FALSE;
  for (int c = 0; c < MAX(row->n_cells, sheet->names->n_cells); c++)
    if (!g_str_equal(cas_row_cell(row, c), cas_row_cell(sheet->names, c)))
      return FALSE;
  return !cas_cell_is_number(sheet->names->cells[0]);
}

static gboolean add_data_row(CasSheet *sheet, const CasRow *row, GError **error) {
  if (repeats_header(sheet, row)) {
    if (sheet->table->remarks->len < MAX_NOTE_ROWS)
      cas_table_remark(sheet->table, _("Line %d repeats the header and was skipped."), row->line);
    return TRUE;
  }
  if (may_be_note(sheet, row) && sheet->held->len < MAX_NOTE_ROWS) {
    g_ptr_array_add(sheet->held, cas_row_copy(row));
    return TRUE;
  }
  for (guint r = 0; r < sheet->held->len; r++) {
    const CasRow *held = sheet->held->pdata[r];
    if (held->cells[0][0] != '#' && !store_row(sheet, held, error))
      return FALSE;
  }
  if (sheet->held->len > 0)
    g_ptr_array_set_size(sheet->held, 0);
  return store_row(sheet, row, error);
}

static void add_columns(CasSheet *sheet, const CasTableStart *start) {
  sheet->builders = g_ptr_array_new_with_free_func((GDestroyNotify)cas_column_builder_free);
  sheet->unnamed = g_new0(gboolean, start->width);
  sheet->names = start->names ? cas_row_copy(start->names) : NULL;
  sheet->usual_filled = start->filled;
  sheet->table->lacks_names = !start->names;
  for (int c = 0; c < start->width; c++) {
    int place = c - start->has_row_names;
    const char *name = start->names && place >= 0 ? cas_row_cell(start->names, place) : "";
    sheet->unnamed[c] = !*name;
    CasColumn *column = cas_table_add_column(
        sheet->table, name + (c == 0 && g_str_has_prefix(name, "# ") ? 2 : 0), CAS_COLUMN_NUMBER);
    g_ptr_array_add(sheet->builders, cas_column_builder_new(column, c + 1));
  }
  cas_table_settle_names(sheet->table);
}

static void remark_on_titles(CasSheet *sheet, const GPtrArray *rows, const CasTableStart *start) {
  int skipped = start->first_data - (start->names != NULL);
  const CasRow *first = rows->pdata[skipped > 0 && rows->pdata[0] == start->names];
  if (skipped == 1)
    cas_table_remark(sheet->table, _("Line %d stands above the table and was skipped."),
                     first->line);
  else if (skipped > 1)
    cas_table_remark(sheet->table,
                     _("%d lines from line %d on stand above the table and were skipped."), skipped,
                     first->line);
}

static gboolean begin_table(CasSheet *sheet, GError **error) {
  g_autoptr(GPtrArray) rows = sheet->held;
  sheet->held = g_ptr_array_new_with_free_func(g_free);
  for (guint r = 0; r < rows->len && ((CasRow *)rows->pdata[r])->native; r++) {
    g_autofree CasRow *ragged = rows->pdata[r];
    rows->pdata[r] = cas_row_widen(ragged, sheet->widest);
  }
  CasTableStart start = cas_find_table_start(rows, sheet->options->header);
  if (!sheet->table->decimal_mark)
    sheet->table->decimal_mark = find_decimal_mark(rows, start.first_data);
  add_columns(sheet, &start);
  remark_on_titles(sheet, rows, &start);
  for (guint r = start.first_data; r < rows->len; r++)
    if (!add_data_row(sheet, rows->pdata[r], error))
      return FALSE;
  return TRUE;
}

gboolean cas_sheet_add_row(CasSheet *sheet, const CasRow *row, GError **error) {
  if (sheet->builders)
    return add_data_row(sheet, row, error);
  g_ptr_array_add(sheet->held, cas_row_copy(row));
  sheet->widest = MAX(sheet->widest, row->n_cells);
  return (int)sheet->held->len <
             CLAMP(SURVEY_CELLS / sheet->widest, MIN_SURVEY_ROWS, SURVEY_ROWS) ||
         begin_table(sheet, error);
}

static gboolean refuse_empty(GError **error) {
  g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _("There are no rows of data."));
  return FALSE;
}

gboolean cas_sheet_finish(CasSheet *sheet, GError **error) {
  CasTable *table = sheet->table;
  if (!sheet->builders && sheet->held->len > 0 && !begin_table(sheet, error))
    return FALSE;
  if (table->n_rows == 0 || !sheet->builders)
    return refuse_empty(error);
  if (sheet->held->len > 0)
    cas_table_remark(table, _("The text from line %d on stands below the table and was skipped."),
                     ((CasRow *)sheet->held->pdata[0])->line);
  for (int c = (int)sheet->builders->len - 1; c >= 0; c--) {
    CasColumn *column = cas_table_column(table, c);
    cas_column_builder_finish(sheet->builders->pdata[c]);
    if (sheet->unnamed[c] && column->missing == table->n_rows &&
        !(table->lacks_names && sheet->options->keeps_places))
      g_ptr_array_remove_index(table->columns, c);
    else if (sheet->unnamed[c])
      *column->name = '\0';
  }
  cas_table_mark_identifiers(table);
  cas_table_settle_names(table);
  return table->columns->len > 0 || refuse_empty(error);
}
