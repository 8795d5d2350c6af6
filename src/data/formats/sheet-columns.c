#include "data/formats/sheet-columns.h"

#include "data/cell.h"
#include "data/typing/date.h"
#include "data/typing/marks.h"
#include "data/typing/typing.h"

#include <math.h>
#include <string.h>

#define MAX_EXACT 1e15

/* The mark that more cells need: 0,5 and 1.234,5 need a comma, while 1,234 tells nothing. */
static char find_decimal_mark(const GPtrArray *rows, int first) {
  int balance = 0;
  for (guint r = first; r < rows->len; r++) {
    const CasRow *row = rows->pdata[r];
    for (int c = 0; c < row->n_cells; c++)
      if (!cas_row_is_native(row, c))
        balance += cas_decimal_evidence(row->cells[c]);
  }
  if (balance == 0)
    return 0;
  return balance > 0 ? '.' : ',';
}

static inline gboolean is_padded(const char *text) {
  return text[0] == '0' && text[1] >= '0' && text[1] <= '9';
}

/* Whether the number, or NaN for a gap, is all that there is to the cell. */
static gboolean read_plainly(const CasReading *reading, const CasRow *row, int index,
                             double *number) {
  const char *text = cas_row_cell(row, index);
  char mark = (char)(cas_row_is_native(row, index) ? '.' : reading->table->decimal_mark);
  if (!mark && strpbrk(text, ".,")) {
    int evidence = cas_cell_is_number(text) ? cas_decimal_evidence(text) : 0;
    if (evidence == 0)
      return FALSE;
    mark = reading->table->decimal_mark = evidence > 0 ? '.' : ',';
  }
  if (cas_cell_number(text, mark == ',' ? ',' : '.', number))
    return (fabs(*number) < MAX_EXACT ||
            (fabs(*number) <= CAS_MAX_MAGNITUDE && strpbrk(text, "eE"))) &&
           !is_padded(text);
  *number = NAN;
  return cas_options_call_gap(reading->options, text) && !cas_cell_is_error(text);
}

static gboolean starts_plainly(const CasReading *reading, const GPtrArray *rows, int first,
                               int index) {
  gboolean is_first = TRUE;
  gboolean has_sign[2] = {0}; /* of percent: some cell has none, and some has one */
  for (guint r = first; r < rows->len; r++) {
    double number = 0;
    if (!read_plainly(reading, rows->pdata[r], index, &number))
      return FALSE;
    if (is_first && cas_date_read_bare(cas_row_cell(rows->pdata[r], index), &(double){0}) &&
        cas_name_means_date(cas_table_column(reading->table, index)->name))
      return FALSE;
    is_first &= isnan(number) != 0;
    has_sign[strchr(cas_row_cell(rows->pdata[r], index), '%') != NULL] |= fabs(number) > 0;
  }
  return !has_sign[FALSE] || !has_sign[TRUE];
}

/* The type that the options give each column, or CAS_ANY_TYPE. load.c reports wrong names. */
static CasColumnType *find_wanted_types(const CasReading *reading) {
  const CasTable *table = reading->table;
  CasColumnType *types = g_new0(CasColumnType, table->columns->len + 1);
  for (guint c = 0; c < table->columns->len; c++)
    types[c] = CAS_ANY_TYPE;
  for (int type = 0; table->columns->len > 0 && type < CAS_N_COLUMN_TYPES; type++)
    for (const char *const *name = reading->options->typed[type]; name && *name; name++) {
      g_autoptr(GArray) found = cas_table_select(table, *name, NULL);
      for (guint i = 0; found && i < found->len; i++)
        types[g_array_index(found, int, i)] = type;
    }
  return types;
}

static gboolean needs_texts(CasColumnType wanted) {
  return wanted != CAS_ANY_TYPE && wanted != CAS_COLUMN_NUMBER;
}

/* NumPy puts a # before its header, but in "# of rooms" it means "number". */
static const char *name_at(const CasTableStart *start, int index) {
  int place = index - start->has_row_names;
  if (!start->names || place < 0)
    return "";
  const char *name = cas_row_cell(start->names, place);
  if (index > 0 || !g_str_has_prefix(name, "# ") || g_ascii_strncasecmp(name, "# of ", 5) == 0)
    return name;
  for (int c = 1; c < start->names->n_cells; c++)
    if (strchr(start->names->cells[c], '#'))
      return name;
  return name + 2;
}

void cas_sheet_add_columns(const CasReading *reading, const GPtrArray *rows,
                           const CasTableStart *start) {
  CasTable *table = reading->table;
  table->lacks_names = !start->names;
  table->writes_na = FALSE;
  table->date_order = CAS_DATE_ORDER_GUESS;
  table->decimal_mark = reading->options->decimal_mark;
  if (!table->decimal_mark)
    table->decimal_mark = find_decimal_mark(rows, start->first_data);
  g_clear_pointer(&table->lines, g_array_unref);
  table->lines = g_array_new(FALSE, FALSE, sizeof(int));
  for (int c = 0; c < start->width; c++)
    cas_table_add_column(table, name_at(start, c), CAS_COLUMN_NUMBER)->place = c + 1;
  cas_table_settle_names(table);

  g_autofree CasColumnType *types = find_wanted_types(reading);
  for (int c = 0; c < start->width; c++) {
    if (!reading->text_columns || needs_texts(types[c]) ||
        g_hash_table_contains(reading->text_columns, GINT_TO_POINTER(c + 1)) ||
        !starts_plainly(reading, rows, start->first_data, c))
      cas_table_column(table, c)->texts = cas_texts_new();
    for (guint r = start->first_data; start->has_values[c] && r < rows->len; r++)
      table->writes_na |= g_str_equal(cas_row_cell(rows->pdata[r], c), "NA");
  }
}

/* Out of line, so that the usual cell pays nothing for it. */
G_NO_INLINE static gboolean store_cell(const CasReading *reading, const CasRow *row, int index,
                                       GError **error) {
  CasColumn *column = cas_table_column(reading->table, index);
  const char *text = cas_row_cell(row, index);
  if (column->texts)
    return cas_texts_add(column->texts, text, cas_row_is_native(row, index), error);
  double number = 0;
  gboolean is_plain = read_plainly(reading, row, index, &number);
  column->lacks_texts |= !is_plain;
  cas_column_append(column, is_plain ? number : 0);
  if (is_plain && isnan(number) && *text && !column->gap_spelling)
    column->gap_spelling = cas_cell_excerpt(text);
  return TRUE;
}

gboolean cas_sheet_store_row(const CasReading *reading, const CasRow *row, GError **error) {
  CasTable *table = reading->table;
  if (!cas_table_count_row(table, error))
    return FALSE;
  g_array_append_val(table->lines, row->line);
  /* Until the mark is known, only whole numbers are usual: no number has this in it. */
  char mark = (char)(table->decimal_mark && !row->native ? table->decimal_mark : '\1');
  for (int c = 0, width = (int)table->columns->len; c < width; c++) {
    CasColumn *column = cas_table_column(table, c);
    const char *text = cas_row_cell(row, c);
    double number = 0;
    if (!column->texts && !is_padded(text) && cas_cell_plain_number(text, mark, &number) &&
        fabs(number) < MAX_EXACT)
      cas_column_append(column, number);
    else if (!store_cell(reading, row, c, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean is_empty(const CasColumn *column) {
  if (!column->texts)
    return column->missing == column->n_rows;
  for (int row = 0; row < cas_texts_count(column->texts); row++)
    if (!cas_cell_is_gap(cas_texts_get(column->texts, row)))
      return FALSE;
  return TRUE;
}

/* Until it is read as training read its own, a column of new rows counts as empty or as text. */
static void leave_untyped(CasColumn *column, int n_rows) {
  column->type = CAS_COLUMN_TEXT;
  column->missing = is_empty(column) ? n_rows : 0;
}

static void blank_made_up_names(CasTable *table, const CasTableStart *start) {
  for (int c = 0; c < (int)table->columns->len; c++) {
    CasColumn *column = cas_table_column(table, c);
    if (!*name_at(start, column->place - 1))
      *column->name = '\0';
  }
}

gboolean cas_sheet_finish_columns(const CasReading *reading, const CasTableStart *start,
                                  GError **error) {
  CasTable *table = reading->table;
  const CasReadOptions *options = reading->options;
  for (int c = start->width - 1; c >= 0 && !(table->lacks_names && options->training); c--)
    if (!*name_at(start, c) && is_empty(cas_table_column(table, c)))
      g_ptr_array_remove_index(table->columns, c);
  blank_made_up_names(table, start);
  cas_table_settle_names(table);

  g_autofree CasColumnType *types = find_wanted_types(reading);
  gboolean is_whole = TRUE;
  for (int c = 0; c < (int)table->columns->len; c++) {
    CasColumn *column = cas_table_column(table, c);
    column->lacks_texts |= !column->texts && needs_texts(types[c]);
    column->notation = (CasNotation){CAS_FORM_NUMBER, .decimal_mark = table->decimal_mark};
    is_whole &= !column->lacks_texts;
    if (options->training)
      leave_untyped(column, table->n_rows);
  }
  if (!is_whole)
    return TRUE;
  cas_table_settle_decimal_mark(table, options);
  if (options->training)
    return TRUE;
  if (!cas_table_type_columns(table, types, options, error))
    return FALSE;
  blank_made_up_names(table, start);
  cas_table_mark_identifiers(table);
  cas_table_settle_names(table);
  return TRUE;
}
