/* Proben1's .dt files: seven key=value lines, then rows of inputs and outputs in split order. */
#include "core/error.h"
#include "data/formats/readers.h"

#include <math.h>
#include <string.h>

enum { BOOL_IN, REAL_IN, BOOL_OUT, REAL_OUT, FIRST_PART, N_KEYS = FIRST_PART + CAS_N_PARTS };

static const char *const keys[N_KEYS] = {"bool_in",      "real_in",           "bool_out",
                                         "real_out",     "training_examples", "validation_examples",
                                         "test_examples"};

typedef struct {
  CasLines *lines;
  int line;
  int n_inputs;
  int n_outputs;
} Parser;

/* The next line that is not blank, or NULL. */
static char *next_line(Parser *parser) {
  char *line = cas_lines_next_filled(parser->lines);
  parser->line = cas_lines_number(parser->lines);
  return line;
}

static gboolean read_header(Parser *parser, int counts[N_KEYS], GError **error) {
  for (int key = 0; key < N_KEYS; key++) {
    char *value = next_line(parser);
    if (!value)
      return cas_fail(error, CAS_ERROR_DATA, _("The file ends before its “%s=” line."), keys[key]);
    char *name = g_strchomp(strsep(&value, "="));
    if (!value || g_ascii_strcasecmp(name, keys[key]) != 0)
      return cas_fail(error, CAS_ERROR_DATA,
                      _("Line %d should start with “%s=”, as in a Proben1 header."), parser->line,
                      keys[key]);
    guint64 count = 0;
    int limit = key < FIRST_PART ? CAS_MAX_COLUMNS : CAS_MAX_ROWS;
    if (!g_ascii_string_to_unsigned(g_strchug(value), 10, 0, limit, &count, NULL))
      return cas_fail(error, CAS_ERROR_DATA, _("Line %d: %s must be a whole number from 0 to %d."),
                      parser->line, keys[key], limit);
    counts[key] = (int)count;
  }
  parser->n_inputs = counts[BOOL_IN] + counts[REAL_IN];
  parser->n_outputs = counts[BOOL_OUT] + counts[REAL_OUT];
  if (parser->n_inputs == 0 || parser->n_outputs == 0 || counts[FIRST_PART] == 0)
    return cas_fail(error, CAS_ERROR_DATA,
                    _("The header must declare inputs, outputs and training examples."));
  return TRUE;
}

static void add_numbers(CasTable *table, char letter, int count) {
  for (int i = 1; i <= count; i++) {
    g_autofree char *name = g_strdup_printf("%c%d", letter, i);
    cas_table_add_column(table, name, CAS_COLUMN_NUMBER);
  }
}

/* Some of Proben1's own files declare one Boolean output and hold a quantity in it. */
static gboolean is_graded(const GArray *targets, int n_rows) {
  const double *values = (const double *)targets->data;
  int other = 0;
  for (int row = 1; row < n_rows; row++) {
    if (values[row] != values[0] && other > 0 && values[row] != values[other])
      return TRUE;
    other = values[row] != values[0] ? row : other;
  }
  return FALSE;
}

/* `targets` has a row's outputs or, where several name a class, that class. */
static void add_targets(const Parser *parser, const GArray *targets, CasTable *table) {
  if (parser->n_outputs == 1 && is_graded(targets, table->n_rows - table->part_rows[CAS_TEST]))
    table->task = CAS_TASK_REGRESSION;
  gboolean is_flag = table->task == CAS_TASK_CLASSIFICATION && parser->n_outputs == 1;
  if (table->task == CAS_TASK_REGRESSION) {
    table->n_targets = parser->n_outputs;
    add_numbers(table, 'y', parser->n_outputs);
  } else {
    CasColumn *column = cas_table_add_column(table, "class", CAS_COLUMN_CATEGORY);
    table->one_output_per_class = !is_flag;
    for (int c = !is_flag; c <= parser->n_outputs; c++)
      g_ptr_array_add(column->categories, g_strdup_printf("%d", c));
  }
  guint width = table->columns->len - parser->n_inputs;
  for (guint i = 0; i < targets->len; i++) {
    double value = g_array_index(targets, double, i);
    cas_column_append(cas_table_column(table, parser->n_inputs + (int)(i % width)),
                      is_flag ? value > 0.5 : value);
  }
}

static gboolean read_numbers(const Parser *parser, char *line, double *numbers, GError **error) {
  int width = parser->n_inputs + parser->n_outputs;
  int count = 0;
  for (const char *word = strsep(&line, " \t"); word; word = strsep(&line, " \t")) {
    if (!*word || count++ >= width)
      continue;
    if (!cas_read_number(word, &(char){'.'}, parser->line, count, &numbers[count - 1], error))
      return FALSE;
  }
  return count == width ||
         cas_fail(error, CAS_ERROR_DATA, _("Line %d has %d values, and the header declares %d."),
                  parser->line, count, width);
}

/* The largest output names the class. A row with no output set has no target. */
static gboolean read_class(const Parser *parser, const double *outputs, double *class,
                           GError **error) {
  int largest = 0;
  int ties = 0;
  for (int o = 1; o < parser->n_outputs; o++) {
    ties = outputs[o] > outputs[largest] ? 0 : ties + (outputs[o] == outputs[largest]);
    largest = outputs[o] > outputs[largest] ? o : largest;
  }
  if (ties > 0 && outputs[largest] > 0)
    return cas_fail(error, CAS_ERROR_DATA,
                    _("Line %d sets more than one class; a row must have exactly one."),
                    parser->line);

  *class = ties > 0 ? NAN : (double)largest;
  return TRUE;
}

static gboolean read_rows(Parser *parser, gint64 declared, CasTable *table, GError **error) {
  g_autofree double *numbers = g_new0(double, parser->n_inputs + parser->n_outputs);
  double *outputs = numbers + parser->n_inputs;
  gboolean names_class = table->task == CAS_TASK_CLASSIFICATION && parser->n_outputs > 1;
  g_autoptr(GArray) targets = g_array_new(FALSE, FALSE, sizeof(double));
  for (char *line = next_line(parser); line; line = next_line(parser), table->n_rows++) {
    if (table->n_rows == declared)
      return cas_fail(error, CAS_ERROR_DATA,
                      _("Line %d: there are more rows than the %d that the header declares."),
                      parser->line, table->n_rows);
    if (!read_numbers(parser, line, numbers, error))
      return FALSE;
    if (names_class && !read_class(parser, outputs, outputs, error))
      return FALSE;
    for (int c = 0; c < parser->n_inputs; c++)
      cas_column_append(cas_table_column(table, c), numbers[c]);
    g_array_append_vals(targets, outputs, names_class ? 1 : parser->n_outputs);
  }
  if (table->n_rows != declared)
    return cas_fail(error, CAS_ERROR_DATA,
                    _("The file is truncated: it has %d rows, and its header declares %d."),
                    table->n_rows, (int)declared);
  add_targets(parser, targets, table);
  return TRUE;
}

gboolean cas_read_proben1(const CasReading *reading, CasLines *lines, GError **error) {
  CasTable *table = reading->table;
  Parser parser = {.lines = lines};
  int counts[N_KEYS] = {0};
  if (!read_header(&parser, counts, error))
    return FALSE;
  gint64 declared = 0;
  for (int part = 0; part < CAS_N_PARTS; part++) {
    table->part_rows[part] = counts[FIRST_PART + part];
    declared += table->part_rows[part];
  }
  if (!cas_check_shape(declared, parser.n_inputs + parser.n_outputs, error))
    return FALSE;
  table->format = g_strdup(_("Proben1 file"));
  table->is_encoded = TRUE;
  table->task = counts[REAL_OUT] > 0 ? CAS_TASK_REGRESSION : CAS_TASK_CLASSIFICATION;
  add_numbers(table, 'x', parser.n_inputs);
  return read_rows(&parser, declared, table, error);
}
