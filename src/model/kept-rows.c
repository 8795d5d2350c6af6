#include "model/kept-rows.h"

#include "core/random.h"
#include "data/sequences.h"

#include <math.h>

/* One target a sequence takes many steps, so more of them are kept. */
#define KEPT_STEPS (4 * CAS_KEPT_ROWS)
/* Enough for CAS_KEPT_ROWS pictures of 32 x 32 in colour. */
#define KEPT_PICTURE_CELLS 16000000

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
  table->pictures = encoding->pictures ? cas_picture_format_ref(encoding->pictures) : NULL;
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
  if (encoding->sequences != CAS_SEQUENCES_NONE) {
    /* The names are stray words, which only a column with a category can have. */
    table->sequence_column = g_strdup(encoding->sequence_column);
    CasColumn *names = cas_table_add_column(table, table->sequence_column, CAS_COLUMN_CATEGORY);
    g_ptr_array_add(names->categories, g_strdup(""));
  }
  return table;
}

static CasColumn *names_of(const CasTable *table) {
  return cas_table_column(table, (int)table->columns->len - 1);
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
      matrix[row * width + f] = are_targets && isnan(value) ? NAN
                                : are_targets && feature->category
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
  rows->encoded.starts = table->sequence_column ? g_new0(guint8, table->n_rows + 1) : NULL;
  for (int row = 0; rows->encoded.starts && row < table->n_rows; row++)
    rows->n_sequences += rows->encoded.starts[row] =
        row == 0 || cas_column_stray(names_of(table), row);
  if (encoding->task == CAS_TASK_REGRESSION) {
    rows->encoded.targets = encode(rows, encoding->outputs, TRUE);
    return rows;
  }
  const CasColumn *classes = cas_table_column(table, (int)encoding->fields->len);
  rows->encoded.labels = g_new(int, table->n_rows);
  for (int row = 0; row < table->n_rows; row++)
    rows->encoded.labels[row] = (int)fmax(cas_column_value(classes, row), -1);
  return rows;
}

int cas_kept_cells(const CasEncoding *encoding, CasPart part) {
  return encoding->pictures && part == CAS_TEST ? KEPT_PICTURE_CELLS : CAS_KEPT_CELLS;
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

/* The places of whole sequences, drawn in turn until the next would pass `wanted` steps. The first
 * may have up to `most`, and is cut there. */
static GArray *draw_sequences(const guint8 *starts, int n_rows, int wanted, int most,
                              CasRandom random) {
  g_autoptr(GArray) firsts = g_array_new(FALSE, FALSE, sizeof(int));
  for (int row = 0; row < n_rows; row++)
    if (starts[row])
      g_array_append_val(firsts, row);
  cas_random_shuffle(&random, (int *)firsts->data, (int)firsts->len);
  g_autofree guint8 *is_drawn = g_new0(guint8, n_rows + 1);
  for (int i = 0, count = 0; i < (int)firsts->len; i++) {
    int first = g_array_index(firsts, int, i);
    int length = 1;
    while (first + length < n_rows && !starts[first + length])
      length++;
    if (i > 0 && count + length > wanted)
      break;
    memset(is_drawn + first, 1, MIN(length, most));
    count += length;
  }
  GArray *places = g_array_new(FALSE, FALSE, sizeof(int));
  for (int row = 0; row < n_rows; row++)
    if (is_drawn[row])
      g_array_append_val(places, row);
  return places;
}

static GArray *draw_steps(const CasProblem *problem, const GArray *rows, int most,
                          CasRandom random) {
  const int *list = (const int *)rows->data;
  g_autofree guint8 *starts = g_new0(guint8, rows->len);
  for (int i = 0; i < (int)rows->len; i++)
    starts[i] = (guint8)cas_problem_starts_sequence(problem, list, i);
  int wanted = MIN(problem->sequences == CAS_SEQUENCES_WHOLE ? KEPT_STEPS : CAS_KEPT_ROWS, most);
  GArray *drawn = draw_sequences(starts, (int)rows->len, wanted,
                                 problem->sequences == CAS_SEQUENCES_WHOLE ? most : wanted, random);
  for (guint i = 0; i < drawn->len; i++)
    g_array_index(drawn, int, i) = list[g_array_index(drawn, int, i)];
  return drawn;
}

static gboolean has_overlong_sequence(const CasProblem *problem, int most) {
  const int *rows = (const int *)problem->rows->data;
  for (int i = most; problem->sequences == CAS_SEQUENCES_WHOLE && i < (int)problem->rows->len; i++)
    if (problem->groups[rows[i]] == problem->groups[rows[i - most]])
      return TRUE;
  return FALSE;
}

/* Where only a sequence's top row has its name, that need not be its first step. */
static void copy_names(CasTable *table, const CasProblem *problem, const int *rows) {
  const CasColumn *from = cas_table_column(problem->table, problem->group_column);
  cas_kept_rows_allot(table, names_of(table), TRUE);
  for (int i = 0; i < table->n_rows; i++) {
    cas_column_set(names_of(table), i, NAN);
    if (!cas_problem_starts_sequence(problem, rows, i))
      continue;
    g_autofree char *name = NULL;
    for (int row = rows[i]; row >= 0 && !name; row--)
      name = cas_column_text(from, row);
    cas_kept_rows_set_stray(names_of(table), i, name);
  }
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
    cas_column_set(column, row,
                   cas_problem_lacks_target(problem, rows[row])
                       ? NAN
                       : (double)cas_problem_class(problem, rows[row]));
}

CasKeptRows *cas_kept_rows_sample(const CasProblem *problem, const CasSplit *split, CasPart part,
                                  CasEncoding *encoding, guint64 seed) {
  const GArray *all = split->rows[part];
  int most = count_affordable(encoding, cas_kept_cells(encoding, part));
  if (all->len == 0 || has_overlong_sequence(problem, most))
    return NULL;
  CasRandom random = cas_random_new(seed + part, CAS_STREAM_SAMPLE);
  g_autoptr(GArray) drawn =
      problem->sequences != CAS_SEQUENCES_NONE
          ? draw_steps(problem, all, most, random)
          : draw_rows(all, MIN(MIN((int)all->len, CAS_KEPT_ROWS), most), random);
  int count = (int)drawn->len;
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
    else if (table->sequence_column && column == names_of(table))
      copy_names(table, problem, rows);
    else
      copy_column(table, column, g_hash_table_lookup(by_name, column->name), rows);
  }
  if (table->pictures)
    cas_table_copy_pictures(table, problem->table, rows);
  int before = 0;
  for (CasPart earlier = 0; file && earlier < part; earlier++)
    before += problem->table->part_rows[earlier];
  for (int row = 0; row < count; row++)
    rows[row] += 1 - before;
  return cas_kept_rows_new(encoding, table, drawn);
}

static GArray *thin_places(const CasKeptRows *rows, int most) {
  int n_rows = rows->table->n_rows;
  if (rows->encoded.starts)
    return draw_sequences(rows->encoded.starts, n_rows, most,
                          rows->encoding->sequences == CAS_SEQUENCES_WHOLE ? n_rows : most,
                          cas_random_new(0, CAS_STREAM_SAMPLE));
  GArray *places = g_array_new(FALSE, FALSE, sizeof(int));
  for (gint64 row = 0, count = MIN(n_rows, most); row < count; row++)
    g_array_append_vals(places, &(int){(int)(row * n_rows / count)}, 1);
  return places;
}

CasKeptRows *cas_kept_rows_thin(const CasKeptRows *rows, int most_cells) {
  g_autoptr(CasTable) table = cas_kept_rows_new_table(rows->encoding, rows->table->name);
  g_autoptr(GArray) chosen = thin_places(rows, count_affordable(rows->encoding, most_cells));
  const int *places = (const int *)chosen->data;
  table->n_rows = (int)chosen->len;
  g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(int));
  for (int row = 0; row < table->n_rows; row++)
    g_array_append_val(numbers, g_array_index(rows->numbers, int, places[row]));
  for (int c = 0; c < (int)table->columns->len; c++)
    copy_column(table, cas_table_column(table, c), cas_table_column(rows->table, c), places);
  if (table->pictures)
    cas_table_copy_pictures(table, rows->table, places);
  return cas_kept_rows_new(rows->encoding, table, numbers);
}

int cas_kept_rows_first_step(const CasKeptRows *rows, int sequence) {
  int row = 0;
  while (row < rows->encoded.n_rows && (sequence -= rows->encoded.starts[row]) >= 0)
    row++;
  return row;
}

const char *cas_kept_rows_sequence_name(const CasKeptRows *rows, int sequence) {
  const char *name =
      cas_column_stray(names_of(rows->table), cas_kept_rows_first_step(rows, sequence));
  return name ? name : "";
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
  g_free(rows->encoded.starts);
}

void cas_kept_rows_unref(CasKeptRows *rows) {
  g_atomic_rc_box_release_full(rows, clear);
}

CasCases *cas_kept_rows_cases(const CasKeptRows *rows, CasModel *model) {
  const GPtrArray *columns = rows->table->columns;
  g_assert((int)columns->len == cas_model_n_fields(model) + (rows->encoded.starts != NULL));
  CasCases *cases = g_new(CasCases, 1);
  *cases = (CasCases){cas_model_ref(model), cas_table_ref(rows->table),
                      g_memdup2(columns->pdata, columns->len * sizeof(gpointer))};
  return cases;
}
