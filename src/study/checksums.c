#include "study/checksums.h"

#include <math.h>
#include <string.h>

char *cas_file_checksum(const char *path) {
  g_autoptr(GMappedFile) file =
      g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
  g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;
  return bytes ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes) : NULL;
}

static void add_ints(GChecksum *checksum, const int *values, gsize count) {
  g_checksum_update(checksum, (const guchar *)&(int){(int)count}, sizeof(int));
  g_checksum_update(checksum, (const guchar *)values, (gssize)(count * sizeof(int)));
}

static void add_text(GChecksum *checksum, const char *text) {
  g_checksum_update(checksum, (const guchar *)text, (gssize)strlen(text) + 1);
}

/* A row at a time, as a matrix lies in memory. */
static void add_values(GChecksum *checksum, const GPtrArray *columns, const GArray *rows) {
  g_autofree double *values = g_new0(double, columns->len);
  for (guint i = 0; i < rows->len; i++) {
    for (guint c = 0; c < columns->len; c++) {
      double value = cas_column_value(columns->pdata[c], g_array_index(rows, int, i));
      values[c] = isnan(value) ? NAN : value;
    }
    g_checksum_update(checksum, (const guchar *)values, (gssize)(columns->len * sizeof(double)));
  }
}

char *cas_problem_checksum(const CasProblem *problem, const CasSplit *split) {
  const CasTable *table = problem->table;
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  g_autoptr(GPtrArray) used = g_ptr_array_new();
  add_ints(checksum, (int[]){problem->task, problem->split_by, table->one_output_per_class}, 3);
  for (int c = 0; c < (int)table->columns->len; c++) {
    CasColumn *column = cas_table_column(table, c);
    if (problem->roles[c] == CAS_ROLE_IGNORE)
      continue;
    g_ptr_array_add(used, column);
    add_text(checksum, column->name);
    add_ints(checksum, (int[]){problem->roles[c], column->type, (int)column->categories->len}, 3);
    for (guint i = 0; i < column->categories->len; i++)
      add_text(checksum, column->categories->pdata[i]);
  }
  add_values(checksum, used, problem->rows);
  add_ints(checksum, problem->moments, problem->moments ? table->n_rows : 0);
  for (int part = 0; part < CAS_N_PARTS; part++)
    add_ints(checksum, (const int *)split->rows[part]->data, split->rows[part]->len);
  return g_strdup(g_checksum_get_string(checksum));
}
