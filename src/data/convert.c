/* Changing the type of a finished column. */
#include "core/error.h"
#include "data/cell.h"
#include "data/column-builder.h"

#include <math.h>
#include <string.h>

#define SECONDS_A_DAY 86400.0

static double days_of(const char *text) {
  g_autofree char *full = g_strconcat(text, strchr(text, ':') ? NULL : "T00:00", NULL);
  g_autofree char *exact =
      g_strconcat(full, strchr(full, ':') == strrchr(full, ':') ? ":00" : NULL, NULL);
  g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
  g_autoptr(GDateTime) moment = g_date_time_new_from_iso8601(exact, utc);
  return moment ? (double)g_date_time_to_unix(moment) / SECONDS_A_DAY : NAN;
}

static double number_of(const char *label, char decimal_mark) {
  g_autoptr(GString) bare = g_string_new(NULL);
  for (const char *c = label; *c; c = g_utf8_next_char(c))
    if (g_unichar_type(g_utf8_get_char(c)) != G_UNICODE_CURRENCY_SYMBOL)
      g_string_append_unichar(bare, g_utf8_get_char(c));
  double number = 0;
  gboolean valid = cas_cell_number(cas_cell_trim(bare->str), decimal_mark, &number);
  return valid && fabs(number) <= CAS_MAX_MAGNITUDE ? number : NAN;
}

/* The mark that makes numbers of more labels. */
static char find_mark(const GPtrArray *labels) {
  int balance = 0;
  for (guint i = 0; i < labels->len; i++)
    balance += !isnan(number_of(labels->pdata[i], ',')) - !isnan(number_of(labels->pdata[i], '.'));
  return balance > 0 ? ',' : '.';
}

static void make_numbers(CasColumn *column, CasColumnType type) {
  g_autoptr(CasColumn) old = cas_column_take(column);
  g_autofree double *numbers = g_new0(double, old->categories->len + 1);
  char mark = find_mark(old->categories);
  column->type = type;
  column->notation.form = type == CAS_COLUMN_DATE ? CAS_FORM_DATE : CAS_FORM_NUMBER;
  for (guint i = 0; i < old->categories->len; i++) {
    const char *label = old->categories->pdata[i];
    numbers[i] = cas_cell_is_date(label) ? days_of(label) : number_of(label, mark);
  }
  for (int row = 0; row < old->n_rows; row++) {
    double value = cas_column_value(old, row);
    cas_column_append(column, isnan(value) ? NAN : numbers[(int)value]);
  }
}

void cas_column_convert(CasColumn *column, CasColumnType type) {
  gboolean to_labels = type == CAS_COLUMN_CATEGORY || type == CAS_COLUMN_TEXT;
  g_clear_pointer(&column->problem, g_free);
  if (!to_labels && cas_column_has_labels(column)) {
    make_numbers(column, type);
  } else if (to_labels && !cas_column_has_labels(column)) {
    g_autoptr(CasColumnBuilder) builder = cas_column_builder_new(column, 0);
    cas_column_builder_finish_as(builder, type);
    g_clear_pointer(&column->strays, g_hash_table_unref);
  }
  column->type = type;
}
