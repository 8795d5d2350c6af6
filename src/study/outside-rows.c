#include "study/outside-rows.h"

#include "data/cell.h"
#include "data/load.h"

const CasColumn *cas_outside_column(const CasOutsideRows *rows, const char *name) {
  for (int c = 0; c < (int)rows->table->columns->len; c++)
    if (g_ascii_strcasecmp(cas_table_column(rows->table, c)->name, name) == 0)
      return cas_table_column(rows->table, c);
  return NULL;
}

gboolean cas_outside_rows_load(CasOutsideRows *rows, const CasStudyPlan *plan, const char *path,
                               GCancellable *cancellable, GError **error) {
  /* The cells stay as typed, since "NA" or "01" may be a class. */
  CasReadOptions options = {
      .header = CAS_HEADER_YES, .uneven_rows = CAS_UNEVEN_GAPS, .training = &(CasConventions){0}};
  *rows = (CasOutsideRows){plan, .table = cas_table_load(path, &options, cancellable, error)};
  if (!rows->table)
    return FALSE;
  rows->dataset = cas_outside_column(rows, "dataset");
  rows->trial = cas_outside_column(rows, "trial");
  const char *missing = !rows->dataset && plan->datasets->len > 1 ? "dataset" : NULL;
  for (int dataset = 0; dataset < (int)plan->datasets->len; dataset++)
    missing = !rows->trial && cas_plan_trials(plan, dataset) > 1 ? "trial" : missing;
  return !missing ||
         cas_fail(error, CAS_ERROR_DATA, _("%s needs the column “%s”, as in the study’s splits."),
                  rows->table->name, missing);
}

void cas_outside_rows_clear(CasOutsideRows *rows) {
  g_clear_pointer(&rows->table, cas_table_unref);
}

char *cas_outside_text(const CasColumn *column, int row) {
  char *text = column ? cas_column_text(column, row) : NULL;
  return text ? text : g_strdup("");
}

gboolean cas_outside_is_blank(const CasOutsideRows *rows, int row) {
  for (int c = 0; c < (int)rows->table->columns->len; c++) {
    g_autofree char *text = cas_outside_text(cas_table_column(rows->table, c), row);
    if (*text)
      return FALSE;
  }
  return TRUE;
}

int cas_outside_line(const CasOutsideRows *rows, int row) {
  const GArray *lines = rows->table->lines;
  return lines && row < (int)lines->len ? g_array_index(lines, int, row) : row + 1;
}

/* A comma is a decimal mark, unless the file's other numbers show that it groups thousands. A
 * percent sign is refused, as it would divide an error that is in percent already. */
static gboolean parse_number(const CasOutsideRows *rows, const CasColumn *column, int row,
                             double *number) {
  if (!column->texts && column->type == CAS_COLUMN_NUMBER)
    return isfinite(*number = cas_column_value(column, row));
  g_autofree char *text = cas_outside_text(column, row);
  gboolean is_native = column->texts && cas_texts_is_native(column->texts, row);
  char mark = (char)(is_native ? '.' : rows->table->decimal_mark);
  gboolean is_number =
      mark ? cas_cell_number(text, mark, number)
           : cas_cell_plain_number(text, '.', number) || cas_cell_plain_number(text, ',', number);
  return is_number && !strchr(text, '%') && fabs(*number) <= CAS_MAX_MAGNITUDE;
}

static char *excerpt(const CasColumn *column, int row) {
  g_autofree char *text = cas_outside_text(column, row);
  return cas_cell_excerpt(text);
}

gboolean cas_outside_number(const CasOutsideRows *rows, const CasColumn *column, int row,
                            double *number, GError **error) {
  if (parse_number(rows, column, row, number))
    return TRUE;
  g_autofree char *text = excerpt(column, row);
  return cas_fail(error, CAS_ERROR_DATA, _("“%s” must be a number, not “%s”."), column->name, text);
}

gboolean cas_outside_count(const CasOutsideRows *rows, const CasColumn *column, int row, int most,
                           int *count, GError **error) {
  double number = 0;
  if (parse_number(rows, column, row, &number) && number == floor(number) && number >= 1 &&
      number <= most) {
    *count = (int)number;
    return TRUE;
  }
  g_autofree char *text = excerpt(column, row);
  return cas_fail(error, CAS_ERROR_DATA, _("“%s” must be a whole number from 1 to %d, not “%s”."),
                  column->name, most, text);
}

/* The splits put an apostrophe before a name that a spreadsheet would take for a formula. */
static int find_dataset(const CasOutsideRows *rows, int row) {
  g_autofree char *name = cas_outside_text(rows->dataset, row);
  for (int dataset = 0; dataset < (int)rows->plan->datasets->len; dataset++) {
    const char *own = cas_plan_data(rows->plan, dataset)->name;
    if (g_str_equal(name, own) || (*name == '\'' && g_str_equal(name + 1, own)))
      return dataset;
  }
  g_autofree char *key = cas_label_key(name);
  for (int dataset = 0; dataset < (int)rows->plan->datasets->len; dataset++) {
    g_autofree char *own = cas_label_key(cas_plan_data(rows->plan, dataset)->name);
    if (g_str_equal(key, own))
      return dataset;
  }
  return -1;
}

gboolean cas_outside_job(const CasOutsideRows *rows, int row, CasJob *job, GError **error) {
  *job = (CasJob){.dataset = rows->dataset ? find_dataset(rows, row) : 0};
  if (job->dataset < 0) {
    g_autofree char *name = excerpt(rows->dataset, row);
    g_autofree char *names = cas_plan_data_names(rows->plan);
    return cas_fail(error, CAS_ERROR_DATA, _("The study has no data set “%s”. It has: %s."), name,
                    names);
  }
  int trial = 1;
  gboolean is_valid =
      !rows->trial || cas_outside_count(rows, rows->trial, row,
                                        cas_plan_trials(rows->plan, job->dataset), &trial, error);
  job->trial = trial - 1;
  return is_valid;
}
