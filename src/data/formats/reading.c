#include "data/formats/reading.h"

#include "core/error.h"
#include "data/cell.h"

#include <math.h>
#include <string.h>

gboolean cas_reading_advance(const CasReading *reading, double fraction, GError **error) {
  if (reading->options->progress)
    reading->options->progress(CLAMP(fraction, 0, 1), reading->options->progress_data);
  return !g_cancellable_set_error_if_cancelled(reading->cancellable, error);
}

gboolean cas_read_number(const char *word, int line, int column, double *number, GError **error) {
  if (strchr(word, ',') || !cas_cell_number(word, '.', number)) {
    g_autofree char *shown = cas_cell_excerpt(word);
    return cas_fail(error, CAS_ERROR_DATA, _("Line %d, column %d: “%s” is not a number."), line,
                    column, shown);
  }
  return fabs(*number) <= CAS_MAX_MAGNITUDE ||
         cas_fail(error, CAS_ERROR_DATA, _("Line %d, column %d: the number is too large."), line,
                  column);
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
