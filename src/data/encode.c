/* Runs a newly fitted encoding over the rows of its own table. */
#include "core/error.h"
#include "data/deck.h"
#include "data/fitting.h"
#include "data/picture-roles.h"
#include "data/sequences.h"
#include "data/spread.h"

#include <string.h>

/* Writes a feature's values for some rows, `stride` apart. */
static void encode_block(CasFeature feature, const CasFeed *feed, const int *rows, int count,
                         float *cells, gsize stride) {
  CasColumn column = *feed->column;
  const int *levels = feed->levels ? (const int *)feed->levels->data : NULL;
  /* The same as the loop below, which the compiler can then fit to the commonest kind. */
  if (feature.kind == CAS_FEATURE_NUMBER) {
    for (int i = 0; i < count; i++)
      cells[i * stride] = cas_feature_encode(&feature, cas_column_value(&column, rows[i]));
    return;
  }
  for (int i = 0; i < count; i++) {
    double value = cas_column_value(&column, rows[i]);
    cells[i * stride] =
        cas_feature_encode(&feature, levels && !isnan(value) ? levels[(int)value] : value);
  }
}

static void encode_part(const GArray *features, const GArray *feeds, const CasSplit *split,
                        CasPart part, float *matrix) {
  const GArray *rows = split->rows[part];
  gsize width = features->len;
  for (guint first = 0; first < rows->len; first += CAS_BLOCK_ROWS)
    for (gsize f = 0; f < width; f++) {
      const CasFeed *feed = &g_array_index(feeds, CasFeed, f);
      int count = (int)MIN(CAS_BLOCK_ROWS, rows->len - first);
      float *cells = matrix + first * width + f;
      if (part == CAS_TRAIN && feed->held_out)
        for (int i = 0; i < count; i++)
          cells[i * width] = feed->held_out[first + i];
      else
        encode_block(g_array_index(features, CasFeature, f), feed, &g_array_index(rows, int, first),
                     count, cells, width);
    }
}

/* Whether encoding would only copy the rows of the table's matrix. */
static gboolean copies_matrix(const CasTable *table, const CasFitted *fitted) {
  const float *matrix = table->matrix ? g_bytes_get_data(table->matrix, NULL) : NULL;
  for (int f = 0; matrix && f < (int)fitted->inputs->len; f++) {
    const CasFeature *feature = cas_encoding_input(fitted->encoding, f);
    const CasColumn *column = g_array_index(fitted->inputs, CasFeed, f).column;
    if (column->cells != matrix + f || column->stride != (int)fitted->inputs->len ||
        column->missing > 0 || feature->kind != CAS_FEATURE_NUMBER || feature->offset != 0 ||
        feature->factor != 1 || isfinite(feature->limits.most))
      return FALSE;
  }
  return matrix != NULL;
}

/* The rows as a piece of the matrix, if they follow one another. */
static GBytes *lend_rows(const CasTable *table, const GArray *rows, gsize width) {
  int first = rows->len > 0 ? g_array_index(rows, int, 0) : 0;
  for (guint i = 0; i < rows->len; i++)
    if (g_array_index(rows, int, i) != first + (int)i)
      return NULL;
  gsize row_size = width * sizeof(float);
  return rows->len > 0
             ? g_bytes_new_from_bytes(table->matrix, first * row_size, rows->len * row_size)
             : NULL;
}

/* Whether the encoded rows fit where the table's matrix is. */
static gboolean fits_matrix(const CasTable *table, const CasFitted *fitted) {
  for (guint f = 0; f < fitted->inputs->len; f++)
    if (g_array_index(fitted->inputs, CasFeed, f).held_out)
      return FALSE;
  return table->matrix &&
         sizeof(float) * table->n_rows * fitted->inputs->len <= g_bytes_get_size(table->matrix);
}

/* Moves each row of the matrix to its place, and sets `places` in order. */
static void permute_rows(float *matrix, gsize width, int *places, int n_rows) {
  for (int row = 0; row < n_rows; row++)
    for (int to; (to = places[row]) != row; places[row] = places[to], places[to] = to)
      for (gsize f = 0; f < width; f++) {
        float moved = matrix[row * width + f];
        matrix[row * width + f] = matrix[to * width + f];
        matrix[to * width + f] = moved;
      }
}

/* Leaves the encoded parts one after another in the table's matrix, which ruins the table. */
static void encode_over_matrix(const CasTable *table, const CasSplit *split,
                               const CasFitted *fitted) {
  float *matrix = (float *)g_bytes_get_data(table->matrix, NULL);
  gsize width = fitted->inputs->len;
  g_autofree float *block = g_new(float, CAS_BLOCK_ROWS *width);
  g_autofree int *places = g_new(int, table->n_rows);
  for (int row = 0; row < table->n_rows; row++)
    places[row] = row;
  for (int first = 0; first < table->n_rows; first += CAS_BLOCK_ROWS) {
    int count = MIN(CAS_BLOCK_ROWS, table->n_rows - first);
    for (gsize f = 0; f < width; f++)
      encode_block(*cas_encoding_input(fitted->encoding, (int)f),
                   &g_array_index(fitted->inputs, CasFeed, f), places + first, count, block + f,
                   width);
    memcpy(matrix + first * width, block, count * width * sizeof(float));
  }
  memset(places, -1, table->n_rows * sizeof(int));
  int next = 0;
  for (int part = 0; part < CAS_N_PARTS; part++)
    for (guint i = 0; i < split->rows[part]->len; i++)
      places[g_array_index(split->rows[part], int, i)] = next++;
  for (int row = 0; row < table->n_rows; row++)
    places[row] = places[row] < 0 ? next++ : places[row];
  permute_rows(matrix, width, places, table->n_rows);
}

static CasDataset *new_dataset(const CasProblem *problem, const CasSplit *split,
                               const CasFitted *fitted, gboolean overwrites, GError **error) {
  int n_rows[CAS_N_PARTS];
  GBytes *lent[CAS_N_PARTS];
  gboolean lends = copies_matrix(problem->table, fitted);
  gsize at = 0;
  for (int part = 0; part < CAS_N_PARTS; part++) {
    n_rows[part] = (int)split->rows[part]->len;
    gsize size = sizeof(float) * n_rows[part] * fitted->inputs->len;
    if (overwrites && size > 0)
      lent[part] = g_bytes_new_from_bytes(problem->table->matrix, at, size);
    else
      lent[part] = lends ? lend_rows(problem->table, split->rows[part], fitted->inputs->len) : NULL;
    at += size;
  }
  CasDataset *data = cas_dataset_new_sharing(problem->task, (int)fitted->inputs->len,
                                             (int)fitted->outputs->len, n_rows, lent, error);
  for (int part = 0; part < CAS_N_PARTS; part++)
    g_bytes_unref(lent[part]);
  CasImageShape image = cas_problem_image(problem);
  if (data && data->n_inputs == image.width * image.height * image.channels)
    data->image = image;
  return data;
}

/* The folds for cross-validation, from 0, over the training and validation rows. In time they are
 * periods, the latest first, since large data uses only the first few. That one is the validation
 * rows where it can be, so that their figure comes from earlier rows alone. */
static int *deal_folds(const CasProblem *problem, const CasSplit *split) {
  const GArray *training = split->rows[CAS_TRAIN];
  const GArray *validation = split->rows[CAS_VALIDATION];
  g_autoptr(GArray) rows = g_array_copy(split->rows[CAS_TRAIN]);
  g_array_append_vals(rows, validation->data, validation->len);
  gboolean apart = problem->moments && validation->len > 0 && validation->len <= training->len;
  int *folds = cas_deal_folds(problem, apart ? training : rows, CAS_N_FOLDS - apart, TRUE);
  folds = g_renew(int, folds, rows->len + 1);
  for (guint i = 0; problem->moments && i < rows->len; i++)
    folds[i] = apart && i >= training->len ? 0 : CAS_N_FOLDS - 1 - folds[i];
  return folds;
}

static gboolean has_binary_inputs(const CasProblem *problem) {
  for (int c = 0; c < (int)problem->table->columns->len; c++) {
    g_autoptr(GArray) levels = cas_column_levels(cas_table_column(problem->table, c), 2);
    if (problem->roles[c] == CAS_ROLE_INPUT && !levels)
      return FALSE;
  }
  return TRUE;
}

/* The rows of a truth table, of a part of one, or of a handful of classified cases say little about
 * one another, so they get no folds. */
static gboolean needs_every_row(const CasProblem *problem, const CasSplit *split) {
  guint n_rows = problem->rows->len;
  return split->rows[CAS_TRAIN]->len == n_rows &&
         (problem->is_truth_table || problem->table->is_puzzle ||
          (n_rows < CAS_MIN_SPLIT_ROWS &&
           (problem->task == CAS_TASK_CLASSIFICATION || has_binary_inputs(problem))));
}

static gboolean lacks_targets(const CasProblem *problem, const CasSplit *split) {
  for (int part = 0; problem->steps && part < CAS_N_PARTS; part++)
    for (guint i = 0; i < split->rows[part]->len; i++)
      if (cas_problem_lacks_target(problem, g_array_index(split->rows[part], int, i)))
        return TRUE;
  return FALSE;
}

static void mark_steps(CasDataset *data, const CasProblem *problem, const CasSplit *split) {
  const CasTable *table = problem->table;
  /* A puzzle's rule is for its own target. */
  gboolean has_rule = table->answers && data->task == CAS_TASK_CLASSIFICATION &&
                      problem->target == (int)table->columns->len - 1;
  gboolean has_gaps = lacks_targets(problem, split);
  data->sequences = problem->sequences;
  data->needs_clear_answers = has_rule && table->needs_clear_answers;
  for (int part = 0; part < CAS_N_PARTS; part++) {
    CasRows *rows = &data->parts[part];
    const int *list = (const int *)split->rows[part]->data;
    rows->starts = g_new0(guint8, rows->n_rows + 1);
    rows->answers = has_rule ? g_new0(guint32, rows->n_rows + 1) : NULL;
    rows->unlabelled = has_gaps ? g_new0(guint8, rows->n_rows + 1) : NULL;
    for (int i = 0; i < rows->n_rows; i++) {
      if (has_gaps)
        rows->unlabelled[i] = (guint8)cas_problem_lacks_target(problem, list[i]);
      rows->starts[i] = (guint8)cas_problem_starts_sequence(problem, list, i);
      if (has_rule)
        rows->answers[i] = g_array_index(table->answers, guint32, list[i]);
    }
  }
}

static char *name_of(const CasTable *table, int column) {
  return column >= 0 ? g_strdup(cas_table_column(table, column)->name) : NULL;
}

/* What new data must go through before its columns are encoded. */
static void note_source(CasEncoding *encoding, const CasProblem *problem) {
  const CasTable *table = problem->table;
  CasPictureFormat *pictures = cas_problem_pictures(problem);
  encoding->pictures = pictures ? cas_picture_format_ref(pictures) : NULL;
  encoding->sequences = problem->sequences;
  if (problem->sequences != CAS_SEQUENCES_NONE) {
    encoding->sequence_column = name_of(table, problem->group_column);
    encoding->order_column = name_of(table, problem->order_column);
  }
  if (encoding->order_column)
    encoding->order_notation =
        cas_notation_copy(&cas_table_column(table, problem->order_column)->notation);
}

CasDataset *cas_encode_and_release(const CasProblem *problem, const CasSplit *split,
                                   CasScaling scaling, CasLastUse last_use, gpointer user,
                                   CasEncoding **encoding, GError **error) {
  g_auto(CasFitted) fitted = cas_fit_encoding(problem, split->rows[CAS_TRAIN], scaling);
  if (split->rows[CAS_TRAIN]->len < 2 || fitted.inputs->len == 0) {
    cas_error_set(error, CAS_ERROR_DATA,
                  _("There is nothing to learn from: no input varies among the training rows."));
    return NULL;
  }
  note_source(fitted.encoding, problem);
  g_autofree int *folds = needs_every_row(problem, split) ? NULL : deal_folds(problem, split);
  gboolean overwrites =
      last_use && last_use(user, fitted.encoding) && fits_matrix(problem->table, &fitted);
  CasDataset *data = new_dataset(problem, split, &fitted, overwrites, error);
  for (int part = 0, dealt = 0; data && part < CAS_N_PARTS; part++) {
    CasRows *rows = &data->parts[part];
    if (!rows->lender)
      encode_part(fitted.encoding->inputs, fitted.inputs, split, part, rows->inputs);
    if (rows->targets)
      encode_part(fitted.encoding->outputs, fitted.outputs, split, part, rows->targets);
    for (int i = 0; rows->labels && i < rows->n_rows; i++)
      rows->labels[i] = cas_problem_class(problem, g_array_index(split->rows[part], int, i));
    for (int i = 0; folds && part != CAS_TEST && i < rows->n_rows; i++)
      rows->folds[i] = 1 + folds[dealt++];
  }
  if (data && problem->sequences != CAS_SEQUENCES_NONE)
    mark_steps(data, problem, split);
  if (data && overwrites)
    encode_over_matrix(problem->table, split, &fitted);
  *encoding = data ? cas_encoding_ref(fitted.encoding) : NULL;
  return data;
}
