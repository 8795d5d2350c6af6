#include "model/kept-rows.h"

#include "core/random.h"

static void add_column(CasTable *table, const char *name, const GPtrArray *categories,
                       const CasNotation *notation) {
  CasColumnType type = notation->form == CAS_FORM_DATE ? CAS_COLUMN_DATE : CAS_COLUMN_NUMBER;
  CasColumn *column = cas_table_add_column(table, name, categories ? CAS_COLUMN_CATEGORY : type);
  column->notation = cas_notation_copy(notation);
  for (guint i = 0; categories && i < categories->len; i++)
    g_ptr_array_add(column->categories, g_strdup(categories->pdata[i]));
}

CasTable *cas_kept_rows_new_table(const CasEncoding *encoding, const char *name) {
  CasTable *table = cas_table_new(name);
  for (int f = 0; f < (int)encoding->fields->len; f++) {
    const CasField *field = cas_encoding_field(encoding, f);
    add_column(table, field->name, field->categories, &field->notation);
  }
  g_autoptr(GArray) targets = cas_gather_targets(encoding);
  for (guint t = 0; t < targets->len; t++) {
    const CasField *field = &g_array_index(targets, CasField, t);
    add_column(table, field->name, field->categories,
               t == 0 ? &encoding->target_notation : &field->notation);
  }
  return table;
}

void cas_kept_rows_allot(const CasTable *table, CasColumn *column, gboolean is_narrow) {
  column->is_narrow = is_narrow;
  column->n_rows = column->capacity = table->n_rows;
  column->cells = g_malloc0_n(table->n_rows, is_narrow ? sizeof(float) : sizeof(double));
}

void cas_kept_rows_set_stray(CasColumn *column, int row, const char *word) {
  if (!column->strays)
    column->strays = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  g_hash_table_insert(column->strays, GINT_TO_POINTER(row), g_strdup(word));
  cas_column_set(column, row, NAN);
}

static double value_of(const CasColumn *column, int row) {
  return cas_column_stray(column, row) ? CAS_UNSEEN : cas_column_value(column, row);
}

static float *encode(const CasKeptRows *rows, const GArray *features, gboolean are_targets) {
  gsize width = features->len;
  float *matrix = g_new(float, width * rows->table->n_rows);
  for (gsize f = 0; f < width; f++) {
    const CasFeature *feature = &g_array_index(features, CasFeature, f);
    const CasColumn *column = cas_table_column(
        rows->table, are_targets ? (int)(rows->encoding->fields->len + f) : feature->field);
    for (int row = 0; row < rows->table->n_rows; row++) {
      double value = value_of(column, row);
      /* A yes-or-no target's field has only the category that its output stands for. */
      matrix[row * width + f] = are_targets && feature->category
                                    ? (float)(value == 0)
                                    : cas_feature_encode(feature, value);
    }
  }
  return matrix;
}

CasKeptRows *cas_kept_rows_new(CasEncoding *encoding, CasTable *table, GArray *numbers) {
  CasKeptRows *rows = g_atomic_rc_box_new(CasKeptRows);
  *rows = (CasKeptRows){cas_encoding_ref(encoding), cas_table_ref(table), g_array_ref(numbers),
                        .encoded.n_rows = table->n_rows};
  rows->encoded.inputs = encode(rows, encoding->inputs, FALSE);
  if (encoding->task == CAS_TASK_REGRESSION) {
    rows->encoded.targets = encode(rows, encoding->outputs, TRUE);
    return rows;
  }
  const CasColumn *classes = cas_table_column(table, (int)encoding->fields->len);
  rows->encoded.labels = g_new(int, table->n_rows);
  for (int row = 0; row < table->n_rows; row++)
    rows->encoded.labels[row] = (int)cas_column_value(classes, row);
  return rows;
}

static int count_affordable(const CasEncoding *encoding, int most_cells) {
  return MAX(most_cells / (int)(encoding->inputs->len + encoding->outputs->len),
             CAS_LEAST_KEPT_ROWS);
}

/* Each in turn is taken with the chance that leaves enough for the rest (Knuth's algorithm S). */
static GArray *draw_rows(const GArray *rows, int count, CasRandom random) {
  GArray *drawn = g_array_sized_new(FALSE, FALSE, sizeof(int), count);
  for (int i = 0; (int)drawn->len < count; i++)
    if (cas_random_below(&random, (int)rows->len - i) < count - (int)drawn->len)
      g_array_append_val(drawn, g_array_index(rows, int, i));
  return drawn;
}

/* Categories go by their names, since a field has only those of the training rows. */
static void copy_column(const CasTable *table, CasColumn *column, const CasColumn *from,
                        const int *rows) {
  g_autoptr(GHashTable) levels =
      cas_column_has_labels(from) ? g_hash_table_new(g_str_hash, g_str_equal) : NULL;
  for (guint i = 0; i < column->categories->len; i++)
    g_hash_table_insert(levels, column->categories->pdata[i], GINT_TO_POINTER(i + 1));
  cas_kept_rows_allot(table, column, levels || from->is_narrow);
  for (int row = 0; row < table->n_rows; row++) {
    double value = cas_column_value(from, rows[row]);
    const char *word = !levels        ? NULL
                       : isnan(value) ? cas_column_stray(from, rows[row])
                                      : from->categories->pdata[(int)value];
    int level = word ? GPOINTER_TO_INT(g_hash_table_lookup(levels, word)) : 0;
    if (word && level == 0)
      cas_kept_rows_set_stray(column, row, word);
    else
      cas_column_set(column, row, word ? level - 1 : value);
  }
}

static void copy_classes(const CasTable *table, CasColumn *column, const CasProblem *problem,
                         const int *rows) {
  cas_kept_rows_allot(table, column, TRUE);
  for (int row = 0; row < table->n_rows; row++)
    cas_column_set(column, row, cas_problem_class(problem, rows[row]));
}

CasKeptRows *cas_kept_rows_sample(const CasProblem *problem, const CasSplit *split, CasPart part,
                                  CasEncoding *encoding, guint64 seed) {
  int count = MIN(MIN((int)split->rows[part]->len, CAS_KEPT_ROWS),
                  count_affordable(encoding, CAS_KEPT_CELLS));
  if (count == 0)
    return NULL;
  g_autoptr(GArray) drawn =
      draw_rows(split->rows[part], count, cas_random_new(seed + part, CAS_STREAM_SAMPLE));
  int *rows = (int *)drawn->data;
  g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
  for (int c = 0; c < (int)problem->table->columns->len; c++)
    g_hash_table_insert(by_name, cas_table_column(problem->table, c)->name,
                        cas_table_column(problem->table, c));

  const char *file = rows[0] >= problem->n_dealt ? problem->table->part_names[part] : NULL;
  g_autoptr(CasTable) table = cas_kept_rows_new_table(encoding, file ? file : problem->table->name);
  table->n_rows = count;
  for (int c = 0; c < (int)table->columns->len; c++) {
    CasColumn *column = cas_table_column(table, c);
    if (c == (int)encoding->fields->len && encoding->task == CAS_TASK_CLASSIFICATION)
      copy_classes(table, column, problem, rows);
    else
      copy_column(table, column, g_hash_table_lookup(by_name, column->name), rows);
  }
  int before = 0;
  for (CasPart earlier = 0; file && earlier < part; earlier++)
    before += problem->table->part_rows[earlier];
  for (int row = 0; row < count; row++)
    rows[row] += 1 - before;
  return cas_kept_rows_new(encoding, table, drawn);
}

CasKeptRows *cas_kept_rows_thin(const CasKeptRows *rows, int most_cells) {
  g_autoptr(CasTable) table = cas_kept_rows_new_table(rows->encoding, rows->table->name);
  table->n_rows = MIN(rows->table->n_rows, count_affordable(rows->encoding, most_cells));
  g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(int));
  g_autofree int *places = g_new0(int, table->n_rows);
  for (int row = 0; row < table->n_rows; row++) {
    places[row] = (int)((gint64)row * rows->table->n_rows / table->n_rows);
    g_array_append_val(numbers, g_array_index(rows->numbers, int, places[row]));
  }
  for (int c = 0; c < (int)table->columns->len; c++)
    copy_column(table, cas_table_column(table, c), cas_table_column(rows->table, c), places);
  return cas_kept_rows_new(rows->encoding, table, numbers);
}

int cas_kept_rows_first_step(const CasKeptRows *rows, int sequence) {
  int row = 0;
  while (row < rows->encoded.n_rows && (sequence -= rows->encoded.starts[row]) >= 0)
    row++;
  return row;
}

const char *cas_kept_rows_sequence_name(const CasKeptRows *rows, int sequence) {
  const CasColumn *names = cas_table_column(rows->table, (int)rows->table->columns->len - 1);
  return cas_column_stray(names, cas_kept_rows_first_step(rows, sequence));
}

CasKeptRows *cas_kept_rows_ref(CasKeptRows *rows) {
  return g_atomic_rc_box_acquire(rows);
}

static void clear(gpointer data) {
  CasKeptRows *rows = data;
  cas_encoding_unref(rows->encoding);
  cas_table_unref(rows->table);
  g_array_unref(rows->numbers);
  g_free(rows->encoded.inputs);
  g_free(rows->encoded.targets);
  g_free(rows->encoded.labels);
}

void cas_kept_rows_unref(CasKeptRows *rows) {
  g_atomic_rc_box_release_full(rows, clear);
}

CasCases *cas_kept_rows_cases(const CasKeptRows *rows, CasModel *model) {
  const GPtrArray *columns = rows->table->columns;
  g_assert((int)columns->len == cas_model_n_fields(model));
  CasCases *cases = g_new(CasCases, 1);
  *cases = (CasCases){cas_model_ref(model), cas_table_ref(rows->table),
                      g_memdup2(columns->pdata, columns->len * sizeof(gpointer))};
  return cases;
}
