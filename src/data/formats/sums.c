#include "data/formats/sums.h"

#include "core/error.h"
#include "data/typing/amount.h"

#include <math.h>

#define MIN_TERMS 5
#define ROUNDING 1e-3

static double number_at(const CasTable *table, const CasColumn *column, int row) {
  CasAmount amount;
  if (!column->texts)
    return cas_column_value(column, row);
  const char *text = cas_texts_get(column->texts, row);
  char mark = table->decimal_mark == ',' && !cas_texts_is_native(column->texts, row) ? ',' : '.';
  return cas_amount_read(text, mark, &amount) ? amount.number : NAN;
}

/* Any larger term ends the search, so most columns take only a few rows. */
static gboolean is_sum(const CasTable *table, const CasColumn *column, double last) {
  double sum = 0;
  int n_terms = 0;
  for (int row = 0; row < table->n_rows - 1; row++) {
    double term = number_at(table, column, row);
    if (isnan(term) || term == 0)
      continue;
    sum += term;
    n_terms++;
    if (fabs(term) >= fabs(last) || fabs(sum) > 2 * fabs(last))
      return FALSE;
  }
  /* The last of 1, 2, 4, 8 and so on is nearly the sum of the others. */
  return n_terms >= MIN_TERMS && 2 * number_at(table, column, table->n_rows - 2) != last &&
         fabs(sum - last) <= ROUNDING * fabs(last);
}

void cas_table_drop_sums(CasTable *table) {
  int last_row = table->n_rows - 1;
  int n_numbers = 0;
  int n_sums = 0;
  for (int c = 0; c < (int)table->columns->len; c++) {
    const CasColumn *column = cas_table_column(table, c);
    double last = number_at(table, column, last_row);
    n_numbers += !isnan(last);
    n_sums += !isnan(last) && is_sum(table, column, last);
  }
  /* Rates and prices are averaged in such a row, but one sum among many numbers may be chance. */
  if (n_sums == 0 || (n_sums == 1 && n_numbers > 1) || 3 * n_sums < n_numbers)
    return;
  cas_table_remark(table, _("Line %d holds the sums of the rows above and was skipped."),
                   g_array_index(table->lines, int, last_row));
  for (int c = 0; c < (int)table->columns->len; c++)
    cas_column_drop_last(cas_table_column(table, c));
  g_array_set_size(table->lines, --table->n_rows);
}
