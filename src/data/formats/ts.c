/* The .ts files of aeon and sktime: a header of @keywords, then a sequence a line. Colons part its
 * dimensions and its label, and commas a dimension's values, which may be (time,value) pairs. */
#include "core/error.h"
#include "data/cell.h"
#include "data/formats/readers.h"
#include "data/typing/date.h"

#include <math.h>
#include <string.h>

enum { SEQUENCE, STEP, FIRST_DIMENSION };

typedef struct {
  double time;
  double value;
  int dimension;
} Point;

typedef struct {
  CasTable *table;
  int line;
  gboolean has_stamps, has_classes, has_target;
  int n_dimensions; /* 0 until the header or the first sequence tells */
  CasColumn *target;
  GHashTable *classes; /* as declared -> index + 1 */
  GArray *points;      /* of the line in hand */
  int n_sequences;
} Parser;

static gboolean is_comment(const char *line) {
  return *line == '#' || *line == '%';
}

static char *next_line(Parser *parser, CasLines *lines) {
  char *line = NULL;
  do
    line = cas_lines_next_filled(lines);
  while (line && is_comment(line));
  parser->line = cas_lines_number(lines);
  return line;
}

static gboolean read_switch(const Parser *parser, const char *keyword, char **rest, gboolean *on,
                            GError **error) {
  const char *word = cas_next_word(rest);
  *on = word && g_ascii_strcasecmp(word, "true") == 0;
  return *on || (word && g_ascii_strcasecmp(word, "false") == 0) ||
         cas_fail(error, CAS_ERROR_DATA, _("Line %d: %s must be followed by true or false."),
                  parser->line, keyword);
}

static gboolean read_classes(Parser *parser, char *rest, GError **error) {
  if (!read_switch(parser, "@classLabel", &rest, &parser->has_classes, error))
    return FALSE;
  GPtrArray *names = parser->target->categories;
  for (const char *name = NULL; parser->has_classes && (name = cas_next_word(&rest));) {
    if (g_hash_table_contains(parser->classes, name))
      continue;
    if (names->len == CAS_MAX_CATEGORIES)
      return cas_fail(error, CAS_ERROR_DATA, _("Line %d is past the limit of %d classes."),
                      parser->line, CAS_MAX_CATEGORIES);
    g_ptr_array_add(names, g_strdup(name));
    g_hash_table_insert(parser->classes, g_strdup(name), GUINT_TO_POINTER(names->len));
  }
  return !parser->has_classes || names->len > 0 ||
         cas_fail(error, CAS_ERROR_DATA, _("Line %d: @classLabel true must list the classes."),
                  parser->line);
}

static gboolean read_dimensions(Parser *parser, char *rest, GError **error) {
  const char *word = cas_next_word(&rest);
  guint64 count = 0;
  if (!word || !g_ascii_string_to_unsigned(word, 10, 1, CAS_MAX_COLUMNS, &count, NULL))
    return cas_fail(error, CAS_ERROR_DATA,
                    _("Line %d: @dimensions must be followed by a number from 1 to %d."),
                    parser->line, CAS_MAX_COLUMNS);
  parser->n_dimensions = (int)count;
  return TRUE;
}

/* The other keywords, such as @missing and @equalLength, only say what the data shows anyway. */
static gboolean read_keyword(Parser *parser, const char *keyword, char *rest, GError **error) {
  if (g_ascii_strcasecmp(keyword, "@timeStamps") == 0)
    return read_switch(parser, "@timeStamps", &rest, &parser->has_stamps, error);
  if (g_ascii_strcasecmp(keyword, "@targetLabel") == 0)
    return read_switch(parser, "@targetLabel", &rest, &parser->has_target, error);
  if (g_ascii_strcasecmp(keyword, "@classLabel") == 0)
    return read_classes(parser, rest, error);
  if (g_ascii_strcasecmp(keyword, "@dimensions") == 0 ||
      g_ascii_strcasecmp(keyword, "@dimension") == 0)
    return read_dimensions(parser, rest, error);
  return *keyword == '@' ||
         cas_fail(error, CAS_ERROR_DATA,
                  _("Line %d should start with “@”, as in the header of a .ts file."),
                  parser->line);
}

static gboolean read_header(Parser *parser, CasLines *lines, GError **error) {
  for (char *line = NULL; (line = next_line(parser, lines));) {
    const char *keyword = cas_next_word(&line);
    if (!keyword)
      continue;
    if (g_ascii_strcasecmp(keyword, "@data") == 0)
      return !(parser->has_classes && parser->has_target) ||
             cas_fail(error, CAS_ERROR_DATA,
                      _("The header has both @classLabel true and @targetLabel true."));
    if (!read_keyword(parser, keyword, line, error))
      return FALSE;
  }
  return cas_fail(error, CAS_ERROR_DATA, _("The file ends before its @data line."));
}

/* Cuts off the text up to a separator that is not within brackets; NULL at the end. */
static char *cut(char **rest, char separator) {
  char *start = *rest;
  if (!start)
    return NULL;
  char *end = start;
  for (gboolean within = FALSE; *end && (within || *end != separator); end++)
    within = *end == '(' || (within && *end != ')');
  *rest = *end ? end + 1 : NULL;
  *end = '\0';
  return cas_cell_trim(start);
}

/* Python's spellings of a finite number. NaN if it is none. */
static gboolean parse_number(const char *text, double *number) {
  char *end = NULL;
  *number = g_ascii_strtod(text, &end);
  if (*end || end == text || text[strspn(text, G_CSET_DIGITS "+-.eE")])
    *number = NAN;
  return !isnan(*number);
}

static gboolean read_value(const Parser *parser, const char *text, double *value, GError **error) {
  if (parse_number(text, value) ? fabs(*value) <= CAS_MAX_MAGNITUDE : cas_cell_is_gap(text))
    return TRUE;
  g_autofree char *shown = cas_cell_excerpt(text);
  return cas_fail(error, CAS_ERROR_DATA,
                  isnan(*value) ? _("Line %d: “%s” is not a number.")
                                : _("Line %d: the number “%s” is too large."),
                  parser->line, shown);
}

/* The file's first stamp settles whether they are numbers or dates. */
static gboolean read_stamp(Parser *parser, const char *text, double *time, GError **error) {
  CasColumn *times = cas_table_column(parser->table, STEP);
  gboolean is_number = parse_number(text, time) && fabs(*time) <= CAS_MAX_MAGNITUDE;
  if (!is_number && times->n_rows == 0 && parser->points->len == 0) {
    times->type = CAS_COLUMN_DATE;
    times->notation.form = CAS_FORM_DATE;
  }
  if (times->type == CAS_COLUMN_NUMBER
          ? is_number
          : strspn(text, G_CSET_DIGITS) == 4 && cas_date_read(text, CAS_DATE_ORDER_GUESS, time))
    return TRUE;
  g_autofree char *shown = cas_cell_excerpt(text);
  return cas_fail(error, CAS_ERROR_DATA,
                  _("Line %d: “%s” cannot be read as a time stamp. They must all be numbers, or "
                    "all dates that start with the year."),
                  parser->line, shown);
}

static gboolean read_pair(Parser *parser, char *text, Point *point, GError **error) {
  gsize length = strlen(text);
  char *comma = strrchr(text, ',');
  if (!comma || text[0] != '(' || text[length - 1] != ')')
    return cas_fail(error, CAS_ERROR_DATA,
                    _("Line %d: with @timeStamps true, each value is written as (time,value)."),
                    parser->line);
  *comma = text[length - 1] = '\0';
  return read_stamp(parser, cas_cell_trim(text + 1), &point->time, error) &&
         read_value(parser, cas_cell_trim(comma + 1), &point->value, error);
}

static gboolean read_dimension(Parser *parser, char *text, int dimension, GError **error) {
  char *rest = *text ? text : NULL;
  for (int step = 1; (text = cut(&rest, ',')); step++) {
    Point point = {step, .dimension = dimension};
    if (!(parser->has_stamps ? read_pair(parser, text, &point, error)
                             : read_value(parser, text, &point.value, error)))
      return FALSE;
    g_array_append_val(parser->points, point);
  }
  return TRUE;
}

/* aeon takes labels without regard to letter case, and its writer may spell 1 as 1.0. */
static gboolean read_class(const Parser *parser, const char *text, double *value, GError **error) {
  const GPtrArray *names = parser->target->categories;
  *value = GPOINTER_TO_INT(g_hash_table_lookup(parser->classes, text)) - 1;
  double number = NAN;
  gboolean is_number = parse_number(text, &number);
  for (guint i = 0; *value < 0 && i < names->len; i++) {
    double declared = NAN;
    if (g_ascii_strcasecmp(names->pdata[i], text) == 0 ||
        (is_number && parse_number(names->pdata[i], &declared) && declared == number))
      *value = i;
  }
  if (*value < 0 && cas_cell_is_gap(text))
    *value = NAN;
  g_autofree char *shown = *value < 0 ? cas_cell_excerpt(text) : NULL;
  return !shown || cas_fail(error, CAS_ERROR_DATA,
                            _("Line %d ends in “%s”, which is not a class that @classLabel lists."),
                            parser->line, shown);
}

static gboolean check_dimensions(Parser *parser, int count, GError **error) {
  if (parser->n_dimensions == 0)
    parser->n_dimensions = MAX(count, 1);
  if (count != parser->n_dimensions)
    return cas_fail(error, CAS_ERROR_DATA,
                    g_dngettext(GETTEXT_PACKAGE, "Line %d has %d dimension, and should have %d.",
                                "Line %d has %d dimensions, and should have %d.", count),
                    parser->line, count, parser->n_dimensions);
  if (parser->n_sequences > 0)
    return TRUE;
  if (!cas_check_shape(0, (gint64)FIRST_DIMENSION + count + 1, error))
    return FALSE;
  cas_table_add_numbered(parser->table, "x", count);
  return TRUE;
}

static int compare_points(gconstpointer a, gconstpointer b) {
  const Point *first = a;
  const Point *second = b;
  if (first->time != second->time)
    return first->time < second->time ? -1 : 1;
  return first->dimension - second->dimension;
}

/* A row for each time at which any dimension has a value. */
static gboolean add_steps(Parser *parser, double target, GError **error) {
  CasTable *table = parser->table;
  if (parser->points->len == 0)
    return cas_fail(error, CAS_ERROR_DATA, _("Line %d has no values."), parser->line);
  g_array_sort(parser->points, compare_points);
  parser->n_sequences++;
  const Point *point = (const Point *)parser->points->data;
  for (const Point *end = point + parser->points->len; point < end;) {
    if (!cas_table_count_row(table, error))
      return FALSE;
    double time = point->time;
    cas_column_append(cas_table_column(table, SEQUENCE), parser->n_sequences);
    cas_column_append(cas_table_column(table, STEP), time);
    cas_column_append(parser->target, target);
    for (int d = 0; d < parser->n_dimensions; d++) {
      gboolean is_there = point < end && point->time == time && point->dimension == d;
      cas_column_append(cas_table_column(table, FIRST_DIMENSION + d),
                        is_there ? point++->value : NAN);
      if (point < end && point->time == time && point->dimension == d)
        return cas_fail(error, CAS_ERROR_DATA, _("Line %d gives one time stamp twice."),
                        parser->line);
    }
  }
  return TRUE;
}

static gboolean read_sequence(Parser *parser, char *line, GError **error) {
  g_array_set_size(parser->points, 0);
  double target = NAN;
  int count = 0;
  gboolean has_label = parser->has_classes || parser->has_target;
  for (char *text = NULL; (text = cut(&line, ':'));) {
    gboolean is_label = has_label && !line;
    if (is_label && count == 0)
      return cas_fail(error, CAS_ERROR_DATA,
                      _("Line %d should end in a colon and its label. Is the file truncated?"),
                      parser->line);
    if (!(!is_label             ? read_dimension(parser, text, count++, error)
          : parser->has_classes ? read_class(parser, text, &target, error)
                                : read_value(parser, text, &target, error)))
      return FALSE;
  }
  return check_dimensions(parser, count, error) && add_steps(parser, target, error);
}

gboolean cas_read_ts(const CasReading *reading, CasLines *lines, GError **error) {
  CasTable *table = reading->table;
  g_autoptr(CasColumn) target = cas_column_new("class", CAS_COLUMN_CATEGORY);
  g_autoptr(GHashTable) classes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(Point));
  Parser parser = {table, .target = target, .classes = classes, .points = points};
  if (!read_header(&parser, lines, error))
    return FALSE;
  if (parser.has_target) {
    cas_column_free(target);
    parser.target = target = cas_column_new("target", CAS_COLUMN_NUMBER);
  }
  table->sequence_column = g_strdup("sequence");
  cas_table_add_column(table, table->sequence_column, CAS_COLUMN_NUMBER);
  cas_table_add_column(table, parser.has_stamps ? "time" : "step", CAS_COLUMN_NUMBER);
  for (char *line = NULL; (line = next_line(&parser, lines));)
    if (!read_sequence(&parser, line, error))
      return FALSE;
  if (parser.has_classes || parser.has_target) {
    g_ptr_array_add(table->columns, g_steal_pointer(&target));
    table->task = parser.has_classes ? CAS_TASK_CLASSIFICATION : CAS_TASK_REGRESSION;
    table->is_encoded = TRUE;
  }
  table->format = g_strdup(_("Time series file (.ts)"));
  return TRUE;
}

gboolean cas_is_ts(const char *head) {
  for (head += strspn(head, " \t\r\n"); is_comment(head); head += strspn(head, " \t\r\n"))
    head += strcspn(head, "\r\n");
  return g_ascii_strncasecmp(head, "@problemName", strlen("@problemName")) == 0;
}
