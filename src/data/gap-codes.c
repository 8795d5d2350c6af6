#include "data/gap-codes.h"

#include "core/error.h"
#include "data/survey.h"

#include <math.h>
#include <string.h>

#define SURVEYED_ROWS 5000
#define SURVEYED_CELLS 300000
#define MAX_CODES 3
#define MIN_CELLS 3

typedef struct {
  char *text;
  int n_columns, first_column;
  gboolean is_plain; /* one column alone shows it */
} Code;

/* As in 99, -9999 or 999.9. */
static gboolean is_nines(const char *text) {
  return text[strspn(text, "-9.")] == '\0' && strchr(text, '9') != strrchr(text, '9');
}

/* One end of a column's values, turned so that it is the low one. */
typedef struct {
  double end, next, far;
  int n_at_end;
} End;

static End find_end(const double *values, int count, double sign) {
  End found = {INFINITY, INFINITY, -INFINITY, 0};
  for (int i = 0; i < count; i++)
    found.end = MIN(sign * values[i], found.end);
  for (int i = 0; i < count; i++) {
    double value = sign * values[i];
    found.n_at_end += value == found.end;
    if (value > found.end) {
      found.next = MIN(found.next, value);
      found.far = MAX(found.far, value);
    }
  }
  return found;
}

static void add_code(GArray *codes, Code code) {
  for (guint i = 0; i < codes->len; i++) {
    Code *known = &g_array_index(codes, Code, i);
    if (g_str_equal(known->text, code.text)) {
      known->n_columns++;
      known->is_plain |= code.is_plain;
      g_free(code.text);
      return;
    }
  }
  g_array_append_val(codes, code);
}

/* A code is a round number or all nines, comes up again and again, and stands apart: far from the
 * other values, or below zero where they are not. */
static void examine(const CasColumn *column, int index, const double *values, int count,
                    double sign, GArray *codes) {
  End found = find_end(values, count, sign);
  double value = sign * found.end;
  double range = found.far - found.next;
  if (!(range > 0) || value == 0 || found.n_at_end < 2)
    return;
  g_autofree char *text = cas_column_label(column, value);
  double apart = (found.next - found.end) / range;
  gboolean lone_negative = sign > 0 && value < 0 && found.next >= 0;
  gboolean nines = is_nines(text);
  gboolean is_round = fmod(value, 100) == 0 || value == -9;
  gboolean is_frequent = found.n_at_end >= MIN_CELLS;
  gboolean is_plain = nines ? apart > 0.5 || lone_negative
                            : is_round && is_frequent && value < 0 && (lone_negative || apart > 2);
  /* These take several columns to show. */
  gboolean is_hint =
      is_frequent && ((is_round && apart > 2) || (value == -1 && lone_negative && found.far > 10));
  if (is_plain || is_hint)
    add_code(codes, (Code){g_steal_pointer(&text), 1, index, is_plain});
}

static void clear_code(gpointer code) {
  g_free(((Code *)code)->text);
}

static int compare_codes(gconstpointer a, gconstpointer b) {
  return ((const Code *)b)->n_columns - ((const Code *)a)->n_columns;
}

static void remark_on_code(CasProblem *problem, const Code *code) {
  const char *name = cas_table_column(problem->table, code->first_column)->name;
  if (code->n_columns == 1)
    cas_problem_remark(
        problem,
        _("%s stands apart from the other values of “%s”. If it is a code for a gap, "
          "name it as missing (--missing)."),
        code->text, name);
  else
    cas_problem_remark(problem,
                       _("%s stands apart from the other values of %d columns, such as “%s”. If it "
                         "is a code for a gap, name it as missing (--missing)."),
                       code->text, code->n_columns, name);
}

void cas_remark_on_gap_codes(CasProblem *problem) {
  const CasTable *table = problem->table;
  g_autoptr(GArray) rows = cas_survey_places(
      table->n_rows, (int)MIN(SURVEYED_ROWS, SURVEYED_CELLS / table->columns->len));
  g_autoptr(GArray) codes = g_array_new(FALSE, FALSE, sizeof(Code));
  g_array_set_clear_func(codes, clear_code);
  for (int c = 0; c < (int)table->columns->len; c++) {
    const CasColumn *column = cas_table_column(table, c);
    if (column->type != CAS_COLUMN_NUMBER ||
        (problem->roles[c] != CAS_ROLE_INPUT && problem->roles[c] != CAS_ROLE_TARGET))
      continue;
    g_autofree double *values = cas_survey_values(column, rows);
    examine(column, c, values, (int)rows->len, 1, codes);
    examine(column, c, values, (int)rows->len, -1, codes);
  }
  g_array_sort(codes, compare_codes);
  for (guint i = 0, count = 0; i < codes->len && count < MAX_CODES; i++) {
    const Code *code = &g_array_index(codes, Code, i);
    if (!code->is_plain && code->n_columns < 3)
      continue;
    remark_on_code(problem, code);
    if (count++ == 0)
      problem->suspected_gap = g_strdup(code->text);
  }
}
