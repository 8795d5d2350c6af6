#include "data/steps.h"

#include "core/error.h"

#include <math.h>

#define UNNAMED (-1)

static gboolean starts_a_file(const CasTable *table, int row) {
  int n_training = table->part_rows[CAS_TRAIN];
  return row == 0 || row == n_training || row == n_training + table->part_rows[CAS_VALIDATION];
}

/* Gives each row the number of its name, or UNNAMED, and returns how many names there are. */
static int number_names(const CasTable *table, const CasColumn *names, int *numbers) {
  g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  gboolean has_values = !names->texts && !names->strays;
  int count = 0;
  for (int row = 0; row < table->n_rows; row++) {
    if (starts_a_file(table, row)) {
      g_hash_table_remove_all(known);
    } else if (has_values && cas_column_value(names, row) == cas_column_value(names, row - 1)) {
      numbers[row] = numbers[row - 1];
      continue;
    }
    g_autofree char *text = cas_column_text(names, row);
    numbers[row] = UNNAMED;
    if (!text || g_str_equal(text, CAS_BLANK_LABEL))
      continue;
    char *key = cas_label_key(text);
    int number = GPOINTER_TO_INT(g_hash_table_lookup(known, key));
    number = number > 0 ? number : ++count;
    g_hash_table_insert(known, key, GINT_TO_POINTER(number));
    numbers[row] = number - 1;
  }
  return count;
}

/* Blanks mean "as above" only where no name is written twice. Returns the number of sequences, or
 * -1. */
static int fill_down(const CasTable *table, const CasColumn *names, int *numbers, int n_names,
                     GError **error) {
  int n_named = 0;
  for (int row = 0; row < table->n_rows; row++)
    n_named += numbers[row] != UNNAMED;
  if (n_named == table->n_rows)
    return n_names;
  gboolean heads_only = n_named == n_names || table->sequence_column;
  for (int row = 0, count = 0; row < table->n_rows; row++) {
    if (numbers[row] == UNNAMED && (!heads_only || starts_a_file(table, row))) {
      cas_error_set(error, CAS_ERROR_DATA,
                    _("Row %d has nothing in “%s”, so it belongs to no sequence."), row + 1,
                    names->name);
      return -1;
    }
    count += numbers[row] != UNNAMED;
    numbers[row] = count - 1;
  }
  return n_named;
}

gboolean cas_steps_find(const CasTable *table, const CasColumn *names, CasSteps *steps,
                        GError **error) {
  g_autofree int *numbers = g_new0(int, table->n_rows + 1);
  int count = fill_down(table, names, numbers, number_names(table, names, numbers), error);
  if (count < 0)
    return FALSE;
  *steps = (CasSteps){count, g_new0(int, table->n_rows + 1), g_new0(int, count + 1)};
  for (int row = 0; row < table->n_rows; row++)
    steps->firsts[numbers[row]]++;
  for (int s = 1; s <= count; s++)
    steps->firsts[s] += steps->firsts[s - 1];
  for (int row = table->n_rows - 1; row >= 0; row--)
    steps->rows[--steps->firsts[numbers[row]]] = row;
  return TRUE;
}

static int compare_times(gconstpointer a, gconstpointer b, gpointer order) {
  double first = cas_column_value(order, *(const int *)a);
  double second = cas_column_value(order, *(const int *)b);
  return (first > second) - (first < second);
}

gboolean cas_steps_sort(CasSteps *steps, const CasColumn *order, GError **error) {
  if (order->problem)
    return cas_fail(error, CAS_ERROR_DATA, "%s", order->problem);
  if (cas_column_has_labels(order))
    return cas_fail(error, CAS_ERROR_DATA,
                    _("“%s” cannot order the steps: it holds neither dates nor numbers."),
                    order->name);
  for (int row = 0; row < order->n_rows; row++)
    if (isnan(cas_column_value(order, row)))
      return cas_fail(error, CAS_ERROR_DATA,
                      _("Row %d has no time in “%s”, so its place in its sequence is unknown."),
                      row + 1, order->name);
  for (int s = 0; s < steps->n_sequences; s++)
    g_qsort_with_data(steps->rows + steps->firsts[s], steps->firsts[s + 1] - steps->firsts[s],
                      sizeof(int), compare_times, (gpointer)order);
  return TRUE;
}

int cas_steps_filled_row(const CasSteps *steps, int sequence, const CasColumn *column) {
  int i = steps->firsts[sequence];
  while (i + 1 < steps->firsts[sequence + 1] && isnan(cas_column_value(column, steps->rows[i])) &&
         !cas_column_stray(column, steps->rows[i]))
    i++;
  return steps->rows[i];
}

void cas_steps_clear(CasSteps *steps) {
  g_clear_pointer(&steps->rows, g_free);
  g_clear_pointer(&steps->firsts, g_free);
}
