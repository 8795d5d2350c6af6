#include "data/formats/sheet.h"

#include "core/error.h"
#include "data/formats/notes.h"
#include "data/formats/sheet-columns.h"
#include "data/formats/sums.h"

#define SURVEY_ROWS 1000
#define MIN_SURVEY_ROWS 20
#define SURVEY_CELLS 1000000
#define MAX_NOTE_ROWS 100
#define MAX_LINES_LISTED 5

/* Lines of one kind that are not used as they stand. */
typedef struct {
  int count;
  int first[MAX_LINES_LISTED];
} Lines;

/* Empty rows in a row. */
typedef struct {
  int line, count;
  gboolean is_bare; /* lines without even a separator, which are rows only in a single column */
} Blanks;

struct CasSheet {
  CasReading reading;
  GPtrArray *held; /* the first rows; later, rows that are notes if no data follows them */
  int widest;
  int last_line;
  GArray *blanks; /* Blanks, that no stored row has passed yet */
  guint next_blanks;
  gboolean followed_blank; /* the row before did */

  CasTableStart start;
  CasRow *names;
  CasNotes *notes; /* NULL until the header is found */
  Lines empty, headers, comments, too_short, too_long;
  int uneven_cells; /* in the first row that is too short or too long */
};

CasSheet *cas_sheet_new(const CasReading *reading) {
  CasSheet *sheet = g_new(CasSheet, 1);
  *sheet = (CasSheet){*reading, .held = g_ptr_array_new_with_free_func(g_free),
                      .blanks = g_array_new(FALSE, FALSE, sizeof(Blanks))};
  return sheet;
}

void cas_sheet_free(CasSheet *sheet) {
  g_ptr_array_unref(sheet->held);
  g_array_unref(sheet->blanks);
  g_clear_pointer(&sheet->notes, cas_notes_free);
  g_free(sheet->start.has_values);
  g_free(sheet->names);
  g_free(sheet);
}

static void add_lines(Lines *lines, int line, int count) {
  for (int i = 0; i < count && lines->count + i < MAX_LINES_LISTED; i++)
    lines->first[lines->count + i] = line + i;
  lines->count += MIN(count, G_MAXINT - MAX_LINES_LISTED - lines->count);
}

static char *list_lines(const Lines *lines) {
  GString *list = g_string_new(NULL);
  for (int i = 0; i < MIN(lines->count, MAX_LINES_LISTED); i++)
    g_string_append_printf(list, i > 0 ? ", %d" : "%d", lines->first[i]);
  if (lines->count > MAX_LINES_LISTED)
    g_string_append_printf(list, _(" and %d more"), lines->count - MAX_LINES_LISTED);
  return g_string_free(list, FALSE);
}

static void add_blanks(CasSheet *sheet, Blanks blanks) {
  Blanks *last = sheet->blanks->len > sheet->next_blanks
                     ? &g_array_index(sheet->blanks, Blanks, sheet->blanks->len - 1)
                     : NULL;
  if (last && last->line + last->count == blanks.line && last->is_bare == blanks.is_bare)
    last->count += blanks.count;
  else
    g_array_append_val(sheet->blanks, blanks);
}

/* Deals with the empty rows above a line. Those that it `keeps` become rows of gaps. */
static gboolean pass_blanks(CasSheet *sheet, int line, gboolean keeps, GError **error) {
  for (; sheet->next_blanks < sheet->blanks->len; sheet->next_blanks++) {
    Blanks blanks = g_array_index(sheet->blanks, Blanks, sheet->next_blanks);
    if (blanks.line > line)
      return TRUE;
    if (blanks.is_bare && (sheet->start.width > 1 || !keeps))
      continue;
    if (!keeps)
      add_lines(&sheet->empty, blanks.line, blanks.count);
    else if (!cas_check_shape((gint64)sheet->reading.table->n_rows + blanks.count,
                              sheet->start.width, error))
      return FALSE;
    for (int i = 0; keeps && i < blanks.count; i++)
      if (!cas_sheet_store_row(&sheet->reading, &(CasRow){.line = blanks.line + i}, error))
        return FALSE;
  }
  if (sheet->next_blanks > 0)
    g_array_set_size(sheet->blanks, sheet->next_blanks = 0);
  return TRUE;
}

/* Predictions must line up with their rows, so new rows keep the empty ones among them. */
static gboolean store_row(CasSheet *sheet, const CasRow *row, GError **error) {
  const CasReadOptions *options = sheet->reading.options;
  if (!pass_blanks(sheet, row->line, options->training != NULL, error))
    return FALSE;
  int width = sheet->start.width;
  int last_filled = row->n_cells;
  while (last_filled > width && !*row->cells[last_filled - 1])
    last_filled--;
  if (last_filled == width || (last_filled < width && row->native))
    return cas_sheet_store_row(&sheet->reading, row, error);
  if (sheet->too_short.count + sheet->too_long.count == 0)
    sheet->uneven_cells = row->n_cells;
  add_lines(last_filled < width ? &sheet->too_short : &sheet->too_long, row->line, 1);
  return last_filled > width || options->uneven_rows != CAS_UNEVEN_GAPS ||
         cas_sheet_store_row(&sheet->reading, row, error);
}

static gboolean add_data_row(CasSheet *sheet, const CasRow *row, GError **error) {
  gboolean follows_blank =
      sheet->next_blanks < sheet->blanks->len &&
      g_array_index(sheet->blanks, Blanks, sheet->next_blanks).line < row->line;
  /* Some programs leave a line empty after every row. */
  gboolean set_apart = sheet->held->len > 0 || (follows_blank && !sheet->followed_blank);
  sheet->followed_blank = follows_blank;
  CasRowKind kind = cas_notes_judge(sheet->notes, row, set_apart);
  if (kind == CAS_ROW_HEADER || kind == CAS_ROW_COMMENT) {
    add_lines(kind == CAS_ROW_HEADER ? &sheet->headers : &sheet->comments, row->line, 1);
    return TRUE;
  }
  if (kind == CAS_ROW_NOTE && sheet->held->len < MAX_NOTE_ROWS) {
    g_ptr_array_add(sheet->held, cas_row_copy(row));
    return TRUE;
  }
  for (guint r = 0; r < sheet->held->len; r++)
    if (!store_row(sheet, sheet->held->pdata[r], error))
      return FALSE;
  if (sheet->held->len > 0)
    g_ptr_array_set_size(sheet->held, 0);
  return store_row(sheet, row, error);
}

/* The format takes the list of lines. */
static void remark_on_lines(CasSheet *sheet, const Lines *lines, const char *format) {
  g_autofree char *list = list_lines(lines);
  if (lines->count > 0)
    cas_table_remark(sheet->reading.table, format, list);
}

static void remark_on_head(CasSheet *sheet, const GPtrArray *rows, const CasRow *names) {
  Lines titles = {0};
  Lines further = {0};
  for (int r = 0; r < sheet->start.first_data; r++) {
    const CasRow *row = rows->pdata[r];
    if (row != names)
      add_lines(names && row->line > names->line ? &further : &titles, row->line, 1);
  }
  sheet->reading.table->conventions.has_subheader = further.count > 0;
  remark_on_lines(sheet, &titles,
                  g_dngettext(GETTEXT_PACKAGE, "Line %s stands above the table and was skipped.",
                              "Lines %s stand above the table and were skipped.", titles.count));
  remark_on_lines(sheet, &further,
                  g_dngettext(GETTEXT_PACKAGE, "Line %s continues the header and was skipped.",
                              "Lines %s continue the header and were skipped.", further.count));
}

static gboolean begin_table(CasSheet *sheet, GError **error) {
  g_autoptr(GPtrArray) rows = sheet->held;
  sheet->held = g_ptr_array_new_with_free_func(g_free);
  for (guint r = 0; r < rows->len && ((CasRow *)rows->pdata[r])->native; r++) {
    g_autofree CasRow *ragged = rows->pdata[r];
    rows->pdata[r] = cas_row_widen(ragged, sheet->widest);
  }
  CasTableStart *start = &sheet->start;
  *start = cas_find_table_start(rows, sheet->reading.options);
  remark_on_head(sheet, rows, start->names);
  start->names = sheet->names = start->names ? cas_row_copy(start->names) : NULL;
  sheet->notes = cas_notes_new(rows, start, sheet->reading.options);
  cas_sheet_add_columns(&sheet->reading, rows, start);

  /* Empty rows above the table are none of its own. */
  int top =
      ((const CasRow *)rows->pdata[start->names ? start->first_data - 1 : start->first_data])->line;
  if (!start->names && start->first_data == 0 && !((const CasRow *)rows->pdata[0])->native)
    top = 0;
  pass_blanks(sheet, top, FALSE, NULL);
  sheet->empty.count = 0;
  for (guint r = start->first_data; r < rows->len; r++)
    if (!add_data_row(sheet, rows->pdata[r], error))
      return FALSE;
  return TRUE;
}

gboolean cas_sheet_add_row(CasSheet *sheet, const CasRow *row, GError **error) {
  if (row->native && row->line - 1 > sheet->last_line)
    add_blanks(sheet, (Blanks){sheet->last_line + 1, row->line - sheet->last_line - 1, FALSE});
  sheet->last_line = row->line;
  if ((row->n_cells == 0 || !*row->cells[0]) && cas_row_filled(row) == 0) {
    add_blanks(sheet, (Blanks){row->line, 1, row->n_cells < 2 && !row->native});
    return TRUE;
  }
  if (sheet->notes)
    return add_data_row(sheet, row, error);
  g_ptr_array_add(sheet->held, cas_row_copy(row));
  sheet->widest = MAX(sheet->widest, row->n_cells);
  return (int)sheet->held->len <
             CLAMP(SURVEY_CELLS / sheet->widest, MIN_SURVEY_ROWS, SURVEY_ROWS) ||
         begin_table(sheet, error);
}

/* Several empty rows at the end are a spreadsheet's padding, and any before notes set them apart.
 */
static gboolean pass_last_blanks(CasSheet *sheet, GError **error) {
  const Blanks *last = sheet->blanks->len > sheet->next_blanks
                           ? &g_array_index(sheet->blanks, Blanks, sheet->next_blanks)
                           : NULL;
  gboolean is_row = last && last->count == 1 && !last->is_bare && sheet->held->len == 0;
  return (!is_row ||
          pass_blanks(sheet, last->line, sheet->reading.options->training != NULL, error)) &&
         pass_blanks(sheet, G_MAXINT, FALSE, error);
}

static gboolean check_even(const CasSheet *sheet, GError **error) {
  CasUnevenRows rule = sheet->reading.options->uneven_rows;
  const Lines *few = &sheet->too_short;
  const Lines *many = &sheet->too_long;
  if (rule == CAS_UNEVEN_SKIP || (many->count == 0 && (rule == CAS_UNEVEN_GAPS || few->count == 0)))
    return TRUE;
  g_autofree char *short_lines = list_lines(few);
  g_autofree char *long_lines = list_lines(many);
  g_autoptr(GString) text = g_string_new(NULL);
  if (few->count + many->count == 1)
    g_string_printf(text, _("Line %s has %d cells where the table has %d."),
                    few->count ? short_lines : long_lines, sheet->uneven_cells, sheet->start.width);
  else if (few->count == 0 || many->count == 0)
    g_string_printf(text,
                    few->count ? _("Lines %s have fewer cells than the table’s %d.")
                               : _("Lines %s have more cells than the table’s %d."),
                    few->count ? short_lines : long_lines, sheet->start.width);
  else
    g_string_printf(
        text,
        _("The table has %d columns, but some lines have fewer cells (%s) and some more (%s)."),
        sheet->start.width, short_lines, long_lines);
  return cas_fail(
      error, CAS_ERROR_UNEVEN, "%s %s", text->str,
      many->count > 0
          ? _("A cell with the separator in it needs quotes. Correct the file, or skip "
              "such rows (--uneven-rows skip).")
          : _("Correct the file, take the last cells as missing (--uneven-rows gaps), or "
              "skip such rows (--uneven-rows skip)."));
}

static void remark_on_skipped(CasSheet *sheet) {
  remark_on_lines(sheet, &sheet->headers,
                  g_dngettext(GETTEXT_PACKAGE, "Line %s repeats the header and was skipped.",
                              "Lines %s repeat the header and were skipped.",
                              sheet->headers.count));
  remark_on_lines(sheet, &sheet->comments,
                  g_dngettext(GETTEXT_PACKAGE, "Line %s is a comment and was skipped.",
                              "Lines %s are comments and were skipped.", sheet->comments.count));
  remark_on_lines(sheet, &sheet->empty,
                  g_dngettext(GETTEXT_PACKAGE, "Line %s is empty and was skipped.",
                              "Lines %s are empty and were skipped.", sheet->empty.count));
  remark_on_lines(sheet, &sheet->too_short,
                  sheet->reading.options->uneven_rows == CAS_UNEVEN_GAPS
                      ? _("Lines with too few cells end with gaps: %s.")
                      : _("Lines with too few cells were skipped: %s."));
  remark_on_lines(sheet, &sheet->too_long, _("Lines with too many cells were skipped: %s."));
  if (sheet->held->len > 0)
    cas_table_remark(sheet->reading.table,
                     _("The text from line %d on stands below the table and was skipped."),
                     ((CasRow *)sheet->held->pdata[0])->line);
}

static gboolean refuse_empty(GError **error) {
  g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _("There are no rows of data."));
  return FALSE;
}

gboolean cas_sheet_finish(CasSheet *sheet, GError **error) {
  CasTable *table = sheet->reading.table;
  if (!sheet->notes && sheet->held->len == 0)
    return refuse_empty(error);
  if ((!sheet->notes && !begin_table(sheet, error)) || !pass_last_blanks(sheet, error) ||
      !check_even(sheet, error))
    return FALSE;
  if (table->n_rows == 0)
    return refuse_empty(error);
  cas_table_drop_sums(table);
  remark_on_skipped(sheet);
  return cas_sheet_finish_columns(&sheet->reading, &sheet->start, error) &&
         (table->columns->len > 0 || refuse_empty(error));
}
