#include "data/encoding.h"

#include "core/error.h"
#include "data/inner-folds.h"
#include "data/spread.h"

#include <math.h>

#define MIN_PIXELS 32

/* Where a feature's values come from. */
typedef struct {
  const CasColumn *column;
  double level; /* the column's value that a category feature stands for */
} Source;

typedef struct {
  GArray *features;
  GArray *sources;
} Side;

static void clear_feature(gpointer data) {
  CasFeature *feature = data;
  g_free(feature->column);
  g_free(feature->category);
  g_free(feature->baseline);
}

static GArray *new_features(void) {
  GArray *features = g_array_new(FALSE, FALSE, sizeof(CasFeature));
  g_array_set_clear_func(features, clear_feature);
  return features;
}

CasEncoding *cas_encoding_new(CasTask task) {
  CasEncoding *encoding = g_atomic_rc_box_new(CasEncoding);
  *encoding =
      (CasEncoding){task, new_features(), new_features(), g_ptr_array_new_with_free_func(g_free),
                    .columns = g_ptr_array_new_with_free_func(g_free)};
  return encoding;
}

CasEncoding *cas_encoding_ref(CasEncoding *encoding) {
  return g_atomic_rc_box_acquire(encoding);
}

static void clear_encoding(gpointer data) {
  CasEncoding *encoding = data;
  g_array_unref(encoding->inputs);
  g_array_unref(encoding->outputs);
  g_ptr_array_unref(encoding->classes);
  g_ptr_array_unref(encoding->columns);
}

void cas_encoding_unref(CasEncoding *encoding) {
  g_atomic_rc_box_release_full(encoding, clear_encoding);
}

char *cas_feature_label(const CasFeature *feature) {
  return feature->category ? g_strdup_printf("%s = %s", feature->column, feature->category)
                           : g_strdup(feature->column);
}

float cas_feature_encode(const CasFeature *feature, double value) {
  double encoded = ((isnan(value) ? feature->fill : value) - feature->offset) * feature->factor;
  return (float)CLAMP(encoded, -CAS_MAX_MAGNITUDE, CAS_MAX_MAGNITUDE);
}

double cas_feature_decode(const CasFeature *feature, double encoded) {
  return feature->offset + (feature->factor != 0 ? encoded / feature->factor : 0);
}

static void add_feature(Side *side, const CasColumn *column, double level, CasFeature feature) {
  feature.column = g_strdup(column->name);
  g_array_append_val(side->features, feature);
  g_array_append_vals(side->sources, &(Source){column, level}, 1);
}

static void add_level(Side *side, const CasColumn *column, double level) {
  add_feature(side, column, level,
              (CasFeature){.category = cas_column_label(column, level), .factor = 1});
}

static void add_input_number(Side *side, const CasColumn *column, CasSpread spread,
                             gboolean standardise, double least_scale) {
  CasFeature feature = {.fill = spread.mean, .factor = 1, .low = spread.low, .high = spread.high};
  if (standardise) {
    /* A rare flag has a tiny deviation, which would blow it up; it is scaled by its range. */
    double scale = spread.two_valued ? (spread.high - spread.low) / 2 : spread.deviation;
    feature.offset = spread.mean;
    feature.factor = spread.deviation > 0 ? 1 / MAX(scale, least_scale) : 0;
  }
  add_feature(side, column, 0, feature);
}

static void add_output_number(Side *side, const CasColumn *column, CasSpread spread,
                              gboolean standardise) {
  add_feature(side, column, 0,
              (CasFeature){.fill = spread.mean,
                           .offset = standardise ? spread.mean : 0,
                           .factor = standardise && spread.deviation > 0 ? 1 / spread.deviation : 1,
                           .low = spread.low,
                           .high = spread.high});
}

/* One input for each category of the training rows; of two, the second says it all. */
static void add_categories(Side *side, const CasColumn *column, const GArray *rows) {
  g_autofree gboolean *seen = g_new0(gboolean, column->categories->len);
  int n_seen = 0;
  gboolean gaps = FALSE;
  for (guint i = 0; i < rows->len; i++) {
    double value = cas_column_value(column, g_array_index(rows, int, i));
    if (isnan(value)) {
      gaps = TRUE;
    } else if (!seen[(int)value]) {
      seen[(int)value] = TRUE;
      n_seen++;
    }
  }
  const char *baseline = NULL;
  for (guint category = 0; category < column->categories->len; category++)
    if (seen[category] && n_seen <= 2 && !gaps && !baseline) {
      baseline = column->categories->pdata[category];
    } else if (seen[category]) {
      add_level(side, column, category);
      g_array_index(side->features, CasFeature, side->features->len - 1).baseline =
          g_strdup(baseline);
    }
}

static void add_classes(Side *side, const CasProblem *problem) {
  gboolean single = problem->levels->len == 2 && !problem->table->one_output_per_class;
  for (guint class = single; class < problem->levels->len; class ++)
    add_level(side, cas_table_column(problem->table, problem->target),
              g_array_index(problem->levels, double, class));
}

static gboolean is_numeric_input(const CasProblem *problem, int column) {
  return problem->roles[column] == CAS_ROLE_INPUT &&
         cas_table_column(problem->table, column)->type == CAS_COLUMN_NUMBER;
}

/* Many inputs that start at one value and mostly reach the same height are pixels or the like. One
 * that is nearly always dark would be blown up by its own deviation, so it is scaled by at least
 * half the deviation that is typical of them all. For other inputs this gives 0. */
static double find_least_scale(const CasProblem *problem, const CasSpread *spreads) {
  int n_columns = (int)problem->table->columns->len;
  double low = INFINITY;
  double high = -INFINITY;
  for (int c = 0; c < n_columns; c++)
    if (is_numeric_input(problem, c)) {
      low = MIN(low, spreads[c].low);
      high = MAX(high, spreads[c].high);
    }
  int count = 0;
  int starting_low = 0;
  int reaching_high = 0;
  double variance = 0;
  for (int c = 0; c < n_columns; c++)
    if (is_numeric_input(problem, c)) {
      count++;
      starting_low += spreads[c].low == low;
      reaching_high += spreads[c].high > (low + high) / 2;
      variance += spreads[c].deviation * spreads[c].deviation;
    }
  gboolean pixels =
      count >= MIN_PIXELS && 10 * starting_low >= 9 * count && 2 * reaching_high >= count;
  return pixels ? sqrt(variance / count) / 2 : 0;
}

static void fit(const CasProblem *problem, const GArray *rows, gboolean standardise, Side *inputs,
                Side *outputs) {
  g_autofree CasSpread *spreads = cas_table_spreads(problem->table, rows);
  double least_scale = find_least_scale(problem, spreads);
  for (int c = 0; c < (int)problem->table->columns->len; c++) {
    const CasColumn *column = cas_table_column(problem->table, c);
    gboolean is_target = problem->roles[c] == CAS_ROLE_TARGET;
    if (is_target && problem->task == CAS_TASK_CLASSIFICATION)
      add_classes(outputs, problem);
    else if (is_target && column->type == CAS_COLUMN_CATEGORY)
      add_level(outputs, column, column->categories->len - 1);
    else if (is_target)
      add_output_number(outputs, column, spreads[c], standardise);
    else if (problem->roles[c] == CAS_ROLE_INPUT && column->type == CAS_COLUMN_CATEGORY)
      add_categories(inputs, column, rows);
    else if (is_numeric_input(problem, c) &&
             (spreads[c].deviation > 0 || problem->table->is_encoded))
      add_input_number(inputs, column, spreads[c], standardise, least_scale);
  }
}

static void apply(const Side *side, const GArray *rows, float *matrix) {
  gsize width = side->features->len;
  for (guint first = 0; first < rows->len; first += CAS_BLOCK_ROWS)
    for (gsize f = 0; f < width; f++) {
      CasFeature feature = g_array_index(side->features, CasFeature, f);
      Source source = g_array_index(side->sources, Source, f);
      for (guint i = first; i < MIN(first + CAS_BLOCK_ROWS, rows->len); i++) {
        double value = cas_column_value(source.column, g_array_index(rows, int, i));
        matrix[i * width + f] =
            cas_feature_encode(&feature, feature.category ? value == source.level : value);
      }
    }
}

/* Whether encoding would only copy the rows of the table's matrix. */
static gboolean copies_matrix(const CasTable *table, const Side *inputs) {
  const float *matrix = table->matrix ? g_bytes_get_data(table->matrix, NULL) : NULL;
  for (guint f = 0; matrix && f < inputs->features->len; f++) {
    const CasFeature *feature = &g_array_index(inputs->features, CasFeature, f);
    const CasColumn *column = g_array_index(inputs->sources, Source, f).column;
    if (column->cells != matrix + f || column->stride != (int)inputs->features->len ||
        column->missing > 0 || feature->category || feature->offset != 0 || feature->factor != 1)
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

static CasDataset *new_dataset(const CasProblem *problem, const CasSplit *split, const Side *inputs,
                               const Side *outputs, GError **error) {
  int n_rows[CAS_N_PARTS];
  GBytes *lent[CAS_N_PARTS];
  gboolean lends = copies_matrix(problem->table, inputs);
  for (int part = 0; part < CAS_N_PARTS; part++) {
    n_rows[part] = (int)split->rows[part]->len;
    lent[part] = lends ? lend_rows(problem->table, split->rows[part], inputs->features->len) : NULL;
  }
  CasDataset *data = cas_dataset_new_sharing(problem->task, (int)inputs->features->len,
                                             (int)outputs->features->len, n_rows, lent, error);
  for (int part = 0; part < CAS_N_PARTS; part++)
    g_bytes_unref(lent[part]);
  return data;
}

CasDataset *cas_encode(const CasProblem *problem, const CasSplit *split, gboolean standardise,
                       CasEncoding **encoding, GError **error) {
  g_autoptr(CasEncoding) fitted = cas_encoding_new(problem->task);
  g_autoptr(GArray) input_sources = g_array_new(FALSE, FALSE, sizeof(Source));
  g_autoptr(GArray) output_sources = g_array_new(FALSE, FALSE, sizeof(Source));
  Side inputs = {fitted->inputs, input_sources};
  Side outputs = {fitted->outputs, output_sources};
  fit(problem, split->rows[CAS_TRAIN], standardise, &inputs, &outputs);
  for (guint class = 0; class < problem->classes->len; class ++)
    g_ptr_array_add(fitted->classes, g_strdup(problem->classes->pdata[class]));
  for (int c = 0; c < (int)problem->table->columns->len; c++)
    g_ptr_array_add(fitted->columns, g_strdup(cas_table_column(problem->table, c)->name));
  fitted->lacks_names = problem->table->lacks_names;
  if (split->rows[CAS_TRAIN]->len < 2 || inputs.features->len == 0) {
    cas_error_set(error, CAS_ERROR_DATA,
                  _("There is nothing to learn from: no input varies among the training rows."));
    return NULL;
  }

  CasDataset *data = new_dataset(problem, split, &inputs, &outputs, error);
  for (int part = 0; data && part < CAS_N_PARTS; part++) {
    if (!data->parts[part].lender)
      apply(&inputs, split->rows[part], data->parts[part].inputs);
    if (problem->task == CAS_TASK_REGRESSION)
      apply(&outputs, split->rows[part], data->parts[part].targets);
    for (int i = 0; data->parts[part].labels && i < data->parts[part].n_rows; i++)
      data->parts[part].labels[i] =
          cas_problem_class(problem, g_array_index(split->rows[part], int, i));
  }
  if (data)
    cas_deal_inner_folds(problem, split, data);
  *encoding = data ? g_steal_pointer(&fitted) : NULL;
  return data;
}
