/* Separated text. libcsv splits it into rows; sheet.c makes the table. */
#include "core/error.h"
#include "data/cell.h"
#include "data/readers.h"
#include "data/sheet.h"
#include "data/text.h"

#include <csv.h>
#include <string.h>

#define TRIAL_ROWS 200

typedef gboolean (*RowSink)(const CasRow *row, gpointer data, GError **error);

typedef struct {
  char separator;
  int line;
  int row_line; /* where the row being read began */
  GStringChunk *strings;
  GPtrArray *cells;
  RowSink sink;
  gpointer data;
  gboolean halted;
  GError **error;
} Splitter;

static void end_cell(void *text, size_t length, void *data) {
  Splitter *splitter = data;
  if (splitter->halted || (!text && splitter->separator == ' '))
    return;
  if (length > CAS_MAX_CELL_BYTES || splitter->cells->len == CAS_MAX_COLUMNS) {
    splitter->halted = TRUE;
    cas_error_set(splitter->error, CAS_ERROR_DATA,
                  _("Line %d is past the limit of %d columns, or of %d bytes in a cell."),
                  splitter->row_line, CAS_MAX_COLUMNS, CAS_MAX_CELL_BYTES);
    return;
  }
  char *copy = g_string_chunk_insert_len(splitter->strings, text ? text : "", (gssize)length);
  g_ptr_array_add(splitter->cells, cas_cell_trim(copy));
}

static void end_row(G_GNUC_UNUSED int terminator, void *data) {
  Splitter *splitter = data;
  CasRow row = {splitter->row_line, (int)splitter->cells->len,
                (const char *const *)splitter->cells->pdata};
  if (!splitter->halted && cas_row_filled(&row) > 0)
    splitter->halted = !splitter->sink(&row, splitter->data, splitter->error);
  g_ptr_array_set_size(splitter->cells, 0);
  g_string_chunk_clear(splitter->strings);
  splitter->row_line = splitter->line + 1;
}

static gboolean feed_lines(struct csv_parser *parser, Splitter *splitter, const char *text) {
  for (; *text && !splitter->halted; splitter->line++) {
    const char *newline = strchr(text, '\n');
    gsize length = newline ? (gsize)(newline - text) + 1 : strlen(text);
    if (csv_parse(parser, text, length, end_cell, end_row, splitter) != length && !splitter->halted)
      return cas_fail(splitter->error, CAS_ERROR_DATA,
                      _("Line %d, column %u: a quote mark is out of place. A cell with quote marks "
                        "in it must be quoted, with each inner mark doubled."),
                      splitter->row_line, splitter->cells->len + 1);
    text += length;
  }
  if (!splitter->halted && csv_fini(parser, end_cell, end_row, splitter) != 0)
    return cas_fail(splitter->error, CAS_ERROR_DATA,
                    _("Line %d, column %u: a quote is opened and never closed."),
                    splitter->row_line, splitter->cells->len + 1);
  return !splitter->halted;
}

/* Gives each row that is not blank to the sink, until the sink returns FALSE. */
static gboolean split(const char *text, int first_line, char separator, RowSink sink, gpointer data,
                      GError **error) {
  g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
  g_autoptr(GPtrArray) cells = g_ptr_array_new();
  Splitter splitter = {separator, first_line, first_line, strings, cells, sink, data, FALSE, error};
  struct csv_parser parser;
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
  csv_set_delim(&parser, separator);
  csv_set_blk_size(&parser, CAS_MAX_CELL_BYTES);
  gboolean done = feed_lines(&parser, &splitter, text);
  csv_free(&parser);
  return done;
}

static gboolean collect(const CasRow *row, gpointer rows, G_GNUC_UNUSED GError **error) {
  g_ptr_array_add(rows, cas_row_copy(row));
  return ((GPtrArray *)rows)->len < TRIAL_ROWS;
}

/* The right separator gives rows of one width, and cells that are numbers. */
static double rate_separator(const char *text, char separator) {
  g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free);
  split(text, 1, separator, collect, rows, NULL);
  int width = cas_rows_typical(rows, cas_row_width);
  if (width < 2)
    return 0;
  double agreeing = 0;
  double numbers = 0;
  for (guint r = 0; r < rows->len; r++) {
    const CasRow *row = rows->pdata[r];
    agreeing += row->n_cells == width;
    for (int c = 0; row->n_cells == width && c < width; c++)
      numbers += cas_cell_is_number(row->cells[c]);
  }
  return (agreeing + numbers / width) / rows->len;
}

static char find_separator(const char *text) {
  char best = ',';
  double best_rating = 0;
  for (const char *separator = "\t;|, "; *separator; separator++) {
    /* Spaces also stand between words and after commas, so they must win by a margin. */
    double rating = rate_separator(text, *separator) * (*separator == ' ' ? 0.6 : 1);
    if (rating > best_rating) {
      best = *separator;
      best_rating = rating;
    }
  }
  return best;
}

static gboolean add_to_sheet(const CasRow *row, gpointer sheet, GError **error) {
  return cas_sheet_add_row(sheet, row, error);
}

gboolean cas_parse_csv(const char *text, const CasReadOptions *options, CasTable *table,
                       GCancellable *cancellable, GError **error) {
  /* Excel's way of naming the separator. */
  const gsize hint = strlen("sep=");
  gboolean hinted = g_ascii_strncasecmp(text, "sep=", hint) == 0 && text[hint] &&
                    strchr("\t;|,: ", text[hint]) && text[hint + 1] == '\n';
  char separator = (char)(hinted ? text[hint] : find_separator(text));
  g_autoptr(CasSheet) sheet = cas_sheet_new(table, options, cancellable);
  return split(hinted ? text + hint + 2 : text, 1 + hinted, separator, add_to_sheet, sheet,
               error) &&
         cas_sheet_finish(sheet, error);
}

gboolean cas_read_csv(const char *path, const CasReadOptions *options, CasTable *table,
                      GCancellable *cancellable, GError **error) {
  g_autofree char *text = cas_text_read(path, options->encoding, error);
  return text && cas_parse_csv(text, options, table, cancellable, error);
}
