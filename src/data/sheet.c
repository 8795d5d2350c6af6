#include "data/sheet.h"

#include "core/error.h"
#include "data/cell.h"
#include "data/column-builder.h"
#include "data/header.h"

#include <math.h>
#include <string.h>

#define SURVEY_ROWS 1000
#define MAX_NOTE_ROWS 100

struct CasSheet {
  CasTable *table;
  const CasReadOptions *options;
  GCancellable *cancellable;
  GPtrArray *held;     /* the first rows; later, rows that are notes if no data follows them */
  GPtrArray *builders; /* NULL until the header is found */
  gboolean *unnamed;
  char decimal_mark; /* 0 while nothing has settled it */
};

CasSheet *cas_sheet_new(CasTable *table, const CasReadOptions *options, GCancellable *cancellable) {
  CasSheet *sheet = g_new(CasSheet, 1);
  *sheet = (CasSheet){table, options, cancellable, g_ptr_array_new_with_free_func(g_free),
                      .decimal_mark = options->decimal_mark};
  return sheet;
}

void cas_sheet_free(CasSheet *sheet) {
  g_ptr_array_unref(sheet->held);
  g_clear_pointer(&sheet->builders, g_ptr_array_unref);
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
      balance += cas_cell_number(row->cells[c], '.', &unused) -
                 cas_cell_number(row->cells[c], ',', &unused);
  }
  if (balance == 0)
    return 0;
  return balance > 0 ? '.' : ',';
}

static gboolean is_named_gap(const CasSheet *sheet, const char *text, gboolean is_number,
                             double number) {
  for (const char *const *gap = sheet->options->missing; gap && *gap; gap++) {
    double value = 0;
    if (is_number ? cas_cell_number(*gap, '.', &value) && value == number
                  : g_ascii_strcasecmp(*gap, text) == 0)
      return TRUE;
  }
  return FALSE;
}

static gboolean add_cell(CasSheet *sheet, const CasRow *row, int column, GError **error) {
  CasColumnBuilder *builder = sheet->builders->pdata[column];
  const char *text = cas_row_cell(row, column);
  double number = 0;
  gboolean is_number = cas_cell_number(text, sheet->decimal_mark == ',' ? ',' : '.', &number);
  if (is_number && !sheet->decimal_mark && strchr(text, ','))
    return cas_fail(error, CAS_ERROR_DATA,
                    _("Line %d, column %d: the comma in “%s” could mark decimals or thousands. "
                      "Save the numbers without thousands separators, or give --decimal."),
                    row->line, column + 1, text);
  if (is_named_gap(sheet, text, is_number, number) || (!is_number && cas_cell_is_gap(text)))
    cas_column_builder_add_gap(builder);
  else if (!is_number)
    cas_column_builder_add_word(builder, text, row->line);
  else if (fabs(number) <= CAS_MAX_MAGNITUDE)
    cas_column_builder_add_number(builder, number);
  else
    return cas_fail(error, CAS_ERROR_DATA, _("Line %d, column %d: the number is too large."),
                    row->line, column + 1);
  return TRUE;
}

static gboolean store_row(CasSheet *sheet, const CasRow *row, GError **error) {
  int width = (int)sheet->builders->len;
  int last_filled = row->n_cells;
  while (last_filled > width && !*row->cells[last_filled - 1])
    last_filled--;
  if (last_filled != width)
    return cas_fail(error, CAS_ERROR_DATA, _("Line %d has %d cells where the table has %d."),
                    row->line, row->n_cells, width);
  if (sheet->table->n_rows++ == CAS_MAX_ROWS)
    return cas_fail(error, CAS_ERROR_DATA, _("The file has more than %d rows."), CAS_MAX_ROWS);
  for (int column = 0; column < width; column++)
    if (!add_cell(sheet, row, column, error))
      return FALSE;
  return TRUE;
}

/* A sentence in the first cell, and too little else to be a row of the table. */
static gboolean may_be_note(const CasSheet *sheet, const CasRow *row) {
  int width = (int)sheet->builders->len;
  const char *first = row->cells[0];
  CasColumnBuilder *builder = sheet->builders->pdata[0];
  if (row->n_cells == width && (width == 1 || cas_row_filled(row) > 1))
    return FALSE;
  if (cas_cell_is_gap(first) || cas_cell_is_number(first) ||
      cas_column_builder_has_word(builder, first))
    return FALSE;
  return cas_column_builder_is_numeric(builder) ||
         (cas_row_filled(row) == 1 && strpbrk(first, " :#*"));
}

static gboolean add_data_row(CasSheet *sheet, const CasRow *row, GError **error) {
  if (may_be_note(sheet, row) && sheet->held->len < MAX_NOTE_ROWS) {
    g_ptr_array_add(sheet->held, cas_row_copy(row));
    return TRUE;
  }
  for (guint r = 0; r < sheet->held->len; r++) {
    const CasRow *held = sheet->held->pdata[r];
    if (held->cells[0][0] != '#' && !store_row(sheet, held, error))
      return FALSE;
  }
  g_ptr_array_set_size(sheet->held, 0);
  return store_row(sheet, row, error);
}

static char *unique_name(GHashTable *taken, const char *wanted, int column) {
  g_autofree char *base = *wanted ? g_utf8_normalize(wanted, -1, G_NORMALIZE_NFC)
                                  : g_strdup_printf("column %d", column + 1);
  char *name = g_strdup(g_strdelimit(base, "\n\t", ' '));
  for (int number = column + 1; !g_hash_table_add(taken, cas_label_key(name)); number++) {
    g_free(name);
    name = g_strdup_printf("%s (%d)", base, number);
  }
  return name;
}

static void add_columns(CasSheet *sheet, const CasTableStart *start) {
  g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  sheet->builders = g_ptr_array_new_with_free_func((GDestroyNotify)cas_column_builder_free);
  sheet->unnamed = g_new(gboolean, start->width);
  for (int c = 0; c < start->width; c++) {
    int place = c - start->has_row_names;
    const char *wanted = start->names && place >= 0 ? cas_row_cell(start->names, place) : "";
    g_autofree char *name = unique_name(taken, wanted, c);
    CasColumn *column = cas_table_add_column(sheet->table, name, CAS_COLUMN_NUMBER);
    sheet->unnamed[c] = !*wanted;
    column->is_identifier = start->names && c == 0 && !*wanted;
    g_ptr_array_add(sheet->builders, cas_column_builder_new(column, c + 1));
  }
}

static gboolean begin_table(CasSheet *sheet, GError **error) {
  g_autoptr(GPtrArray) rows = sheet->held;
  sheet->held = g_ptr_array_new_with_free_func(g_free);
  CasTableStart start = cas_find_table_start(rows, sheet->options->header);
  if (!sheet->decimal_mark)
    sheet->decimal_mark = find_decimal_mark(rows, start.first_data);
  add_columns(sheet, &start);
  for (int r = 0; r < (int)rows->len; r++) {
    const CasRow *row = rows->pdata[r];
    if (r < start.first_data && row != start.names)
      cas_table_remark(sheet->table, _("Line %d stands above the table and was skipped."),
                       row->line);
    if (r >= start.first_data && !add_data_row(sheet, row, error))
      return FALSE;
  }
  return TRUE;
}

gboolean cas_sheet_add_row(CasSheet *sheet, const CasRow *row, GError **error) {
  if (g_cancellable_set_error_if_cancelled(sheet->cancellable, error))
    return FALSE;
  if (sheet->builders)
    return add_data_row(sheet, row, error);
  g_ptr_array_add(sheet->held, cas_row_copy(row));
  return sheet->held->len < SURVEY_ROWS || begin_table(sheet, error);
}

/* Whole numbers that mostly differ, under a name like "id" or in an unnamed first column. */
static gboolean is_identifier(const CasColumn *column) {
  static const char pattern[] = "(?i)(^|[^\\p{L}])(id|index|rowid|rownames)$|^(no|nr|row|#)\\.?$|"
                                "^unnamed: 0$|(?-i)\\p{Ll}I[Dd]$";
  if (column->type != CAS_COLUMN_NUMBER ||
      !(column->is_identifier || g_regex_match_simple(pattern, column->name, 0, 0)))
    return FALSE;
  for (int row = 0; row < (int)column->values->len; row++)
    if (cas_column_value(column, row) != floor(cas_column_value(column, row)))
      return FALSE;
  g_autoptr(GArray) levels = cas_column_levels(column, MIN(column->values->len * 9 / 10, 10000));
  return levels == NULL;
}

gboolean cas_sheet_finish(CasSheet *sheet, GError **error) {
  CasTable *table = sheet->table;
  if (!sheet->builders && sheet->held->len > 0 && !begin_table(sheet, error))
    return FALSE;
  if (table->n_rows == 0 || !sheet->builders)
    return cas_fail(error, CAS_ERROR_DATA, _("The file has no rows of data."));
  if (sheet->held->len > 0)
    cas_table_remark(table, _("The text from line %d on stands below the table and was skipped."),
                     ((CasRow *)sheet->held->pdata[0])->line);
  for (int c = (int)sheet->builders->len - 1; c >= 0; c--) {
    CasColumn *column = cas_table_column(table, c);
    cas_column_builder_finish(sheet->builders->pdata[c]);
    column->is_identifier = is_identifier(column);
    if (sheet->unnamed[c] && column->missing == table->n_rows)
      g_ptr_array_remove_index(table->columns, c);
  }
  return table->columns->len > 0 ||
         cas_fail(error, CAS_ERROR_DATA, _("The file has no rows of data."));
}
