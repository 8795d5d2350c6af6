#include "data/formats/reading.h"

#include "core/error.h"
#include "core/memory.h"
#include "data/cell.h"

#include <math.h>
#include <string.h>

#define SPARE_BYTES 16e6
#define MEMORY_A_BYTE 32

gboolean cas_reading_advance(const CasReading *reading, double fraction, GError **error) {
  if (reading->options->progress)
    reading->options->progress(CLAMP(fraction, 0, 1), reading->options->progress_data);
  return !g_cancellable_set_error_if_cancelled(reading->cancellable, error);
}

/* What holds the words of a file doubles its room from time to time. The bytes bound how much of
 * the process's memory that can be. */
gboolean cas_reading_may_go_on(const CasReading *reading, guint64 n_bytes, GError **error) {
  if (g_cancellable_set_error_if_cancelled(reading->cancellable, error))
    return FALSE;
  double held = MIN(cas_memory_used(), MEMORY_A_BYTE * (double)n_bytes);
  if (cas_memory_available() > SPARE_BYTES + held / 2)
    return TRUE;
  g_autofree char *size = g_format_size(n_bytes);
  return cas_fail(error, CAS_ERROR_DATA,
                  _("There is not enough memory: it ran short after the first %s of the data."),
                  size);
}

gboolean cas_check_unpacked(guint64 n_bytes, GError **error) {
  if (n_bytes <= CAS_MAX_UNPACKED_BYTES)
    return TRUE;
  g_autofree char *limit = g_format_size(CAS_MAX_UNPACKED_BYTES);
  return cas_fail(error, CAS_ERROR_DATA, _("The data unpacks to more than the limit of %s."),
                  limit);
}

gboolean cas_read_number(const char *word, char *mark, int line, int column, double *number,
                         GError **error) {
  const char *used = strpbrk(word, ".,");
  if (used && !*mark)
    *mark = *used;
  if (strchr(word, *mark == ',' ? '.' : ',') ||
      !cas_cell_number(word, *mark == ',' ? ',' : '.', number)) {
    g_autofree char *shown = cas_cell_excerpt(word);
    return cas_fail(error, CAS_ERROR_DATA,
                    used && *used != *mark && cas_cell_is_number(word)
                        ? _("Line %d, column %d: “%s” has another decimal mark than was chosen "
                            "(--decimal) or used before.")
                        : _("Line %d, column %d: “%s” is not a number."),
                    line, column, shown);
  }
  return fabs(*number) <= CAS_MAX_MAGNITUDE ||
         cas_fail(error, CAS_ERROR_DATA, _("Line %d, column %d: the number is too large."), line,
                  column);
}

void cas_column_append_label(CasColumn *column, GHashTable *known, const char *label) {
  guint number = GPOINTER_TO_UINT(g_hash_table_lookup(known, label));
  if (number == 0) {
    g_ptr_array_add(column->categories, g_strdup(label));
    number = column->categories->len;
    g_hash_table_insert(known, column->categories->pdata[number - 1], GUINT_TO_POINTER(number));
  }
  cas_column_append(column, number - 1);
}

typedef struct {
  char *text;
  double number; /* infinite for a word */
  int index;
} Label;

static int compare_labels(const void *a, const void *b) {
  const Label *first = a;
  const Label *second = b;
  if (first->number != second->number)
    return first->number < second->number ? -1 : 1;
  int order = g_ascii_strcasecmp(first->text, second->text);
  return order != 0 ? order : strcmp(first->text, second->text);
}

void cas_column_sort_labels(CasColumn *column) {
  int count = (int)column->categories->len;
  g_autofree Label *labels = g_new0(Label, count + 1);
  g_autofree int *places = g_new0(int, count + 1);
  for (int i = 0; i < count; i++) {
    labels[i] = (Label){column->categories->pdata[i], .index = i};
    if (!cas_cell_number(labels[i].text, '.', &labels[i].number))
      labels[i].number = INFINITY;
  }
  qsort(labels, count, sizeof *labels, compare_labels);
  for (int i = 0; i < count; i++) {
    column->categories->pdata[i] = labels[i].text;
    places[labels[i].index] = i;
  }
  for (int row = 0; row < column->n_rows; row++)
    if (!isnan(cas_column_value(column, row)))
      cas_column_set(column, row, places[(int)cas_column_value(column, row)]);
}

gsize cas_append_utf16(GString *text, const gunichar2 *units, gsize n_units) {
  gboolean is_pair =
      n_units > 1 && units[0] >> 10 == 0xD800 >> 10 && units[1] >> 10 == 0xDC00 >> 10;
  gunichar character = is_pair ? 0x10000 + ((units[0] & 0x3FF) << 10 | (units[1] & 0x3FF)) : *units;
  if (character != '\n' && g_unichar_iscntrl(character))
    character = ' ';
  g_string_append_unichar(text, g_unichar_validate(character) ? character : 0xFFFD);
  return 1 + is_pair;
}

char *cas_quote_names(char *const *names, guint count) {
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < MIN(count, CAS_MAX_QUOTED_NAMES); i++)
    g_string_append_printf(text, "%s“%s”", i ? ", " : "", names[i]);
  if (count > CAS_MAX_QUOTED_NAMES)
    g_string_append_printf(text, _(" and %d more"), (int)(count - CAS_MAX_QUOTED_NAMES));
  return g_string_free(text, FALSE);
}

char *cas_next_word(char **rest) {
  char *word = *rest + strspn(*rest, " \t");
  char *end = word + strcspn(word, " \t");
  *rest = end + (*end != '\0');
  *end = '\0';
  return *word ? word : NULL;
}

/* The one output that is 1 where the others are 0 or -1; otherwise -1. */
static int hot_output(const CasTable *table, int first, int row) {
  int hot = -1;
  for (int c = first; c < (int)table->columns->len; c++) {
    double value = cas_column_value(cas_table_column(table, c), row);
    if (value == 1 && hot < 0)
      hot = c - first;
    else if (value != 0 && value != -1)
      return -1;
  }
  return hot;
}

void cas_table_settle_outputs(CasTable *table, int count) {
  table->is_encoded = TRUE;
  table->n_targets = count;
  if (count == 1)
    return;
  int first = (int)table->columns->len - count;
  g_autoptr(CasColumn) classes = cas_column_new("class", CAS_COLUMN_CATEGORY);
  for (int row = 0; row < table->n_rows; row++) {
    int hot = hot_output(table, first, row);
    if (hot < 0)
      return;
    cas_column_append(classes, hot);
  }
  for (int class = 0; class < count; class ++)
    g_ptr_array_add(classes->categories, g_strdup_printf("%d", class));
  g_ptr_array_set_size(table->columns, first);
  g_ptr_array_add(table->columns, g_steal_pointer(&classes));
  table->n_targets = 1;
}

void cas_table_settle_parts(CasTable *table) {
  table->fills_empty_parts = table->part_rows[CAS_TRAIN] < table->n_rows;
  if (!table->fills_empty_parts)
    table->part_rows[CAS_TRAIN] = 0;
}
