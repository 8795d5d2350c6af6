/* Separated text. A line with quoted cells goes through libcsv; any other is cut up in place, which
 * is several times as fast. sheet.c makes the table. */
#include "core/error.h"
#include "data/cell.h"
#include "data/formats/readers.h"
#include "data/formats/sheet.h"
#include "data/formats/survey.h"

#include <csv.h>
#include <string.h>

#define TRIAL_ROWS 200
#define TRIAL_CELLS 100000
#define MANY_LINES 5

typedef gboolean (*RowSink)(const CasRow *row, gpointer data, GError **error);

typedef struct {
  char separator;
  int line; /* where the row being read began */
  const char **cells;
  int n_cells;
  int capacity;
  gboolean too_large;
  gboolean row_ended;
  struct csv_parser parser;
  GStringChunk *strings;
} Splitter;

/* The lines of a row that has a line break in a quoted cell. */
typedef struct {
  int cuts;             /* separators in the first */
  int n_lines, n_alike; /* that are not empty, and that have as many separators */
  gboolean has_prose;   /* a space follows one, as in a sentence */
} Span;

static void add_cell(Splitter *splitter, char *text, gsize length) {
  if (length == 0 && splitter->separator == ' ')
    return;
  splitter->too_large |= length > CAS_MAX_CELL_BYTES || splitter->n_cells == CAS_MAX_COLUMNS;
  if (splitter->too_large)
    return;
  if (splitter->n_cells == splitter->capacity) {
    splitter->capacity = MAX(2 * splitter->capacity, 64);
    splitter->cells = g_renew(const char *, splitter->cells, splitter->capacity);
  }
  gboolean bare = length == 0 || (g_ascii_isgraph(*text) && g_ascii_isgraph(text[length - 1]));
  splitter->cells[splitter->n_cells++] = bare ? text : cas_cell_trim(text);
}

static void cut_line(Splitter *splitter, char *line) {
  char separator = splitter->separator;
  /* A comment mark stays with the word after it, so that "# a b" has two cells. */
  int mark = g_str_has_prefix(line, "# ") ? 2 : 0;
  for (gboolean more = TRUE; more; mark = 0) {
    char *end = strchr(line + mark, separator);
    more = end != NULL;
    end = more ? end : line + strlen(line);
    *end = '\0';
    /* The usual cell needs no trimming and no more room. */
    if (g_ascii_isgraph(*line) && g_ascii_isgraph(end[-1]) && end - line <= CAS_MAX_CELL_BYTES &&
        splitter->n_cells < MIN(splitter->capacity, CAS_MAX_COLUMNS))
      splitter->cells[splitter->n_cells++] = line;
    else
      add_cell(splitter, line, end - line);
    line = end + 1;
  }
}

static void end_quoted_cell(void *text, size_t length, void *data) {
  Splitter *splitter = data;
  /* Between spaces, only quotes can show an empty cell. */
  if (text && length == 0 && splitter->separator == ' ')
    add_cell(splitter, g_string_chunk_insert(splitter->strings, " "), 1);
  else
    add_cell(splitter,
             g_string_chunk_insert_len(splitter->strings, text ? text : "", (gssize)length),
             length);
}

static void end_quoted_row(G_GNUC_UNUSED int terminator, void *data) {
  ((Splitter *)data)->row_ended = TRUE;
}

static gboolean feed(Splitter *splitter, const char *text) {
  gsize length = strlen(text);
  return csv_parse(&splitter->parser, text, length, end_quoted_cell, end_quoted_row, splitter) ==
         length;
}

static void add_to_span(Span *span, const char *line, char separator) {
  int cuts = 0;
  for (const char *c = line; (c = strchr(c, separator)); c++, cuts++)
    span->has_prose |= c[1] == ' ' && *c != '\t';
  span->cuts = span->n_lines == 0 ? cuts : span->cuts;
  span->n_lines += *line != '\0';
  span->n_alike += *line && cuts == span->cuts;
}

/* Two stray quote marks make one cell of all the rows between them. */
static gboolean check_span(const Splitter *splitter, const Span *span, int last_line,
                           GError **error) {
  int cuts = splitter->n_cells - 1;
  int n_lines = span->n_lines;
  gboolean all_alike = span->n_alike == n_lines && !span->has_prose &&
                       (cuts > 1 || n_lines > 2 || splitter->separator == '\t');
  gboolean most_alike = span->n_alike >= MANY_LINES && 5 * span->n_alike >= 4 * n_lines;
  gboolean swallows = n_lines > 1 && cuts > 0 && span->cuts == cuts && (all_alike || most_alike);
  return !swallows ||
         cas_fail(
             error, CAS_ERROR_DATA,
             _("The quote marks in lines %d and %d make one cell of what looks like %d rows. "
               "Remove the marks, or put each of those cells in quotes and double its own mark."),
             splitter->line, last_line, n_lines);
}

static gboolean parse_quoted(Splitter *splitter, CasLines *lines, const char *line,
                             GError **error) {
  g_string_chunk_clear(splitter->strings);
  splitter->row_ended = FALSE;
  Span span = {0};
  for (; line; line = cas_lines_next(lines)) {
    if (!feed(splitter, line) || !feed(splitter, "\n"))
      return cas_fail(error, CAS_ERROR_DATA,
                      _("Line %d, column %d: a quote mark is out of place. A cell with quote marks "
                        "in it must be quoted, with each inner mark doubled."),
                      splitter->line, splitter->n_cells + 1);
    splitter->too_large |= csv_get_buffer_size(&splitter->parser) > (gsize)2 * CAS_MAX_CELL_BYTES;
    if (splitter->row_ended && cas_lines_number(lines) == splitter->line)
      return TRUE;
    add_to_span(&span, line, splitter->separator);
    if (splitter->row_ended)
      return check_span(splitter, &span, cas_lines_number(lines), error);
    if (splitter->too_large)
      break;
  }
  return cas_fail(error, CAS_ERROR_DATA,
                  _("Line %d, column %d: a quote is opened and never closed."), splitter->line,
                  splitter->n_cells + 1);
}

/* Text with tabs is often written with no quoting at all, so a cell may be: "Yes" she said. */
static gboolean starts_with_quotation(const char *cell) {
  const char *end = strchr(cell + 1, '"');
  while (end && end[1] == '"')
    end = strchr(end + 2, '"');
  const char *after = end ? end + 1 + strspn(end + 1, " ") : "";
  return *after && *after != '\t';
}

/* A quote mark within a cell, as in 12" or a comment, quotes nothing. */
static gboolean has_quoted_cell(const char *line, char separator) {
  for (const char *mark = strchr(line, '"'); mark; mark = strchr(mark + 1, '"')) {
    const char *start = mark;
    while (start > line && start[-1] == ' ' && separator != ' ')
      start--;
    if (start == line || start[-1] == separator)
      return separator != '\t' || !starts_with_quotation(mark);
  }
  return FALSE;
}

static gboolean read_row(Splitter *splitter, CasLines *lines, char *line, GError **error) {
  splitter->line = cas_lines_number(lines);
  splitter->n_cells = 0;
  if (splitter->separator == ' ' && strchr(line, '\t'))
    g_strdelimit(line, "\t", ' ');
  if (g_str_has_prefix(line, "# ") || !has_quoted_cell(line, splitter->separator))
    cut_line(splitter, line);
  else if (!parse_quoted(splitter, lines, line, error))
    return FALSE;
  return !splitter->too_large ||
         cas_fail(error, CAS_ERROR_DATA,
                  _("Line %d is past the limit of %d columns, or of %d bytes in a cell."),
                  splitter->line, CAS_MAX_COLUMNS, CAS_MAX_CELL_BYTES);
}

/* Gives each row to the sink, until the sink returns FALSE. */
static gboolean split(CasLines *lines, char separator, RowSink sink, gpointer data,
                      GError **error) {
  g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
  Splitter splitter = {separator, .strings = strings};
  csv_init(&splitter.parser, CSV_STRICT | CSV_EMPTY_IS_NULL);
  csv_set_delim(&splitter.parser, separator);
  csv_set_blk_size(&splitter.parser, CAS_MAX_CELL_BYTES);
  gboolean going = TRUE;
  for (char *line = NULL; going && (line = cas_lines_next(lines));) {
    going = read_row(&splitter, lines, line, error);
    CasRow row = {splitter.line, splitter.n_cells, .cells = splitter.cells};
    going = going && sink(&row, data, error);
  }
  csv_free(&splitter.parser);
  g_free(splitter.cells);
  return going;
}

static gboolean collect(const CasRow *row, gpointer rows, G_GNUC_UNUSED GError **error) {
  if (cas_row_filled(row) == 0)
    return TRUE;
  g_ptr_array_add(rows, cas_row_copy(row));
  return (int)((GPtrArray *)rows)->len < MIN(TRIAL_ROWS, 2 + TRIAL_CELLS / row->n_cells);
}

/* The right separator gives rows of one width, and cells that are numbers. */
typedef struct {
  double agreeing, numbers; /* shares of the rows and of the cells */
} Rating;

static Rating rate_separator(const char *text, char separator) {
  g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(CasLines) lines = cas_lines_new_for_text(text);
  split(lines, separator, collect, rows, NULL);
  int width = cas_rows_typical(rows, cas_row_width);
  if (width < 2)
    return (Rating){0};
  double agreeing = 0;
  double numbers = 0;
  for (guint r = 0; r < rows->len; r++) {
    const CasRow *row = rows->pdata[r];
    agreeing += row->n_cells == width;
    for (int c = 0; row->n_cells == width && c < width; c++)
      numbers += cas_cell_kind(row->cells[c]) > CAS_CELL_WORD;
  }
  return (Rating){agreeing / rows->len, numbers / width / rows->len};
}

/* The training file's may be one that is not otherwise tried. */
static char find_separator(const char *text, const CasConventions *training) {
  char best = ',';
  Rating top = {0};
  char tried[] = {'\t', ';', '|', ',', ' ', (char)(training ? training->separator : '\0'), '\0'};
  for (const char *separator = tried; *separator; separator++) {
    Rating rating = rate_separator(text, *separator);
    /* Spaces also stand between words and after commas, so they must win by a margin, unless they
     * bring order to a mix of spaces and tabs. */
    gboolean frees_numbers = rating.numbers >= top.agreeing && top.numbers < top.agreeing;
    gboolean mixed = best == '\t' && (rating.agreeing > top.agreeing || frees_numbers);
    double weight = *separator == ' ' && !mixed ? 0.6 : 1;
    /* Decimal commas cut numbers out of the rows too, but leave the header whole. */
    gboolean misses_a_row = *separator == ',' && top.agreeing == 1 && rating.agreeing < 1;
    if (!misses_a_row && weight * (rating.agreeing + rating.numbers) > top.agreeing + top.numbers) {
      best = *separator;
      top = rating;
    }
  }
  return best;
}

static gboolean add_to_sheet(const CasRow *row, gpointer sheet, GError **error) {
  return cas_sheet_add_row(sheet, row, error);
}

/* Excel's way of naming the separator, on a line of its own; or 0. */
static char take_hint(CasLines *lines) {
  const char *text = cas_lines_head(lines);
  text += *text == '"';
  const gsize at = strlen("sep=");
  if (g_ascii_strncasecmp(text, "sep=", at) != 0 || !text[at] || !strchr("\t;|,: ", text[at]))
    return 0;
  char separator = text[at];
  cas_lines_next(lines);
  return separator;
}

static char *describe(const CasTable *table, char separator) {
  static const char known[] = ",;\t ";
  const char *const names[] = {_("Text with commas"), _("Text with semicolons"),
                               _("Text with tabs"), _("Text with spaces")};
  const char *place = strchr(known, separator);
  g_autofree char *other = g_strdup_printf(_("Text with “%c”"), separator);
  return g_strconcat(place ? names[place - known] : other,
                     table->decimal_mark == ',' ? _(", decimal commas") : "",
                     table->lacks_names ? _(", no header") : "", NULL);
}

gboolean cas_read_csv(const CasReading *reading, CasLines *lines, GError **error) {
  char separator = take_hint(lines);
  if (reading->options->separator)
    separator = reading->options->separator;
  if (!separator)
    separator = find_separator(cas_lines_head(lines), reading->options->training);
  reading->table->conventions.separator = separator;
  g_autoptr(CasSheet) sheet = cas_sheet_new(reading);
  if (!split(lines, separator, add_to_sheet, sheet, error) || !cas_sheet_finish(sheet, error))
    return FALSE;
  reading->table->format = describe(reading->table, separator);
  return TRUE;
}
