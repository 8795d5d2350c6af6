#include "data/fitting.h"

#include "data/calendar.h"
#include "data/effects.h"
#include "data/picture-roles.h"
#include "data/picture-scaling.h"
#include "data/tails.h"

/* Fewer gaps than this can teach nothing but their own rows. */
#define MIN_GAPS 3

/* In a column with more categories than this, only those with that share of the rows get an input,
 * so there are never more. */
#define MAX_OWN_INPUTS 50
#define MIN_OWN_ROWS 10

#define ROWS_A_COLUMN 10

/* From this share of the training rows on, a gap is one of the column's usual values. */
#define USUAL_GAPS 0.05

typedef struct {
  const CasProblem *problem;
  const GArray *rows;
  CasScaling scaling;
  CasFitted fitted;
  GHashTable *gap_patterns;         /* GBytes: a bit for each row */
  CasEffectTargets *effect_targets; /* NULL until a column needs them */
} Fitter;

static double value_at(const Fitter *fitter, const CasColumn *column, guint index) {
  return cas_column_value(column, g_array_index(fitter->rows, int, index));
}

static CasField *add_field(Fitter *fitter, const CasColumn *column, int n_gaps) {
  CasField *field =
      cas_fields_add(fitter->fitted.encoding->fields, column->name, cas_column_has_labels(column));
  field->notation = cas_notation_copy(&column->notation);
  field->expects_gaps = n_gaps >= MAX(MIN_GAPS, USUAL_GAPS * fitter->rows->len);
  return field;
}

static void add_input(Fitter *fitter, CasFeature feature, CasFeed feed) {
  cas_encoding_add_input(fitter->fitted.encoding, feature);
  if (feed.levels)
    g_array_ref(feed.levels);
  g_array_append_val(fitter->fitted.inputs, feed);
}

static void add_output(Fitter *fitter, const CasColumn *column, CasFeature feature) {
  feature.column = g_strdup(column->name);
  g_array_append_val(fitter->fitted.encoding->outputs, feature);
  g_array_append_vals(fitter->fitted.outputs, &(CasFeed){.column = column}, 1);
}

static CasFeature plain_number(CasSpread spread) {
  return (CasFeature){CAS_FEATURE_NUMBER, .factor = 1,         .fill = spread.mean,
                      .low = spread.low,  .high = spread.high, .limits = CAS_NO_LIMITS};
}

static CasFeature category(const CasColumn *column, double value, int level) {
  return (CasFeature){CAS_FEATURE_CATEGORY, .factor = 1,
                      .category = cas_column_label(column, value), .level = level};
}

static void fit_target(Fitter *fitter, const CasColumn *column) {
  const CasProblem *problem = fitter->problem;
  if (problem->task == CAS_TASK_CLASSIFICATION) {
    gboolean single = problem->levels->len == 2 && !problem->table->one_output_per_class;
    for (int class = single; class < (int)problem->levels->len; class ++)
      add_output(fitter, column,
                 category(column, g_array_index(problem->levels, double, class), class));
  } else if (column->type == CAS_COLUMN_CATEGORY) {
    int last = (int)column->categories->len - 1;
    add_output(fitter, column, category(column, last, last));
  } else {
    CasSpread spread = cas_column_spread(column, fitter->rows, -INFINITY, INFINITY);
    CasFeature feature = plain_number(spread);
    gboolean scales = fitter->scaling != CAS_SCALING_NONE;
    feature.offset = scales ? spread.mean : 0;
    feature.factor = scales && spread.deviation > 0 ? 1 / spread.deviation : 1;
    add_output(fitter, column, feature);
  }
}

/* Scales a feature that is 1 for a gap as any flag is. FALSE if it would tell nothing: gaps are too
 * few, or an earlier column has them in just the same rows. */
static gboolean fit_gaps(Fitter *fitter, const CasColumn *column, int n_gaps, CasFeature *feature) {
  guint n_rows = fitter->rows->len;
  if (n_gaps < MIN_GAPS || n_gaps == (int)n_rows)
    return FALSE;
  guint8 *pattern = g_new0(guint8, n_rows / 8 + 1);
  for (guint i = 0; i < n_rows; i++)
    pattern[i / 8] |= (cas_feature_apply(feature, value_at(fitter, column, i)) > 0) << i % 8;
  feature->offset = (double)n_gaps / n_rows;
  feature->factor = 2;
  return g_hash_table_add(fitter->gap_patterns, g_bytes_new_take(pattern, n_rows / 8 + 1));
}

static CasFeature fit_logarithm(const Fitter *fitter, const CasColumn *column,
                                const CasTails *tails, CasFeature feature) {
  feature.kind = CAS_FEATURE_LOG;
  feature.origin = tails->origin;
  feature.width = tails->width;
  double sum = 0;
  double squares = 0;
  for (guint i = 0; i < fitter->rows->len; i++) {
    double x = cas_feature_apply(&feature, value_at(fitter, column, i));
    sum += x;
    squares += x * x;
  }
  feature.offset = sum / fitter->rows->len;
  feature.factor = 1 / sqrt(squares / fitter->rows->len - feature.offset * feature.offset);
  return feature;
}

static void fit_number(Fitter *fitter, const CasColumn *column, const CasTails *tails,
                       gboolean is_pixel) {
  CasSpread spread = tails->spread;
  CasFeature number = plain_number(spread);
  const CasProblem *problem = fitter->problem;
  /* In a format made for networks, the file's author has chosen each input's form. */
  gboolean long_tail = tails->width > 0 && !problem->table->is_encoded;
  if (fitter->scaling != CAS_SCALING_NONE) {
    /* A rare flag has a tiny deviation, which would blow it up; it is scaled by its range. */
    double scale = spread.two_valued ? (spread.high - spread.low) / 2 : spread.deviation;
    number.offset = spread.mean;
    number.factor = spread.deviation > 0 ? 1 / MAX(scale, tails->least_scale) : 0;
    number.fill = long_tail ? tails->centre : spread.mean;
    number.limits = tails->limits;
  }
  CasFeature gap = number;
  gap.kind = CAS_FEATURE_GAP;
  gboolean tells_gaps = fitter->scaling == CAS_SCALING_STANDARD && !is_pixel &&
                        fit_gaps(fitter, column, (int)fitter->rows->len - spread.count, &gap);
  gboolean varies = spread.deviation > 0 || problem->table->is_encoded;
  if (!varies && !tells_gaps)
    return;

  CasFeed feed = {.column = column};
  add_field(fitter, column, (int)fitter->rows->len - spread.count);
  /* A value may grow in proportion to the number itself. Classes gain less from having it beside
   * its logarithm, which does not pay for twice the inputs where rows are few. */
  gboolean has_room = fitter->rows->len >= ROWS_A_COLUMN * problem->table->columns->len;
  if (varies && (!long_tail || has_room || problem->task == CAS_TASK_REGRESSION))
    add_input(fitter, number, feed);
  if (long_tail)
    add_input(fitter, fit_logarithm(fitter, column, tails, number), feed);
  if (tells_gaps)
    add_input(fitter, gap, feed);
}

/* Days since 1970 are of no use to a network as they stand, so dates are scaled in any case. */
static void fit_dates(Fitter *fitter, const CasColumn *column, CasSpread spread) {
  g_autoptr(GArray) features = cas_fit_calendar(fitter->problem, fitter->rows, column);
  int n_gaps = (int)fitter->rows->len - spread.count;
  CasFeature gap = plain_number(spread);
  gap.kind = CAS_FEATURE_GAP;
  if (fitter->scaling == CAS_SCALING_STANDARD && fit_gaps(fitter, column, n_gaps, &gap))
    g_array_append_val(features, gap);
  if (features->len > 0)
    add_field(fitter, column, n_gaps)->notation.form = CAS_FORM_DATE;
  for (guint f = 0; f < features->len; f++)
    add_input(fitter, g_array_index(features, CasFeature, f), (CasFeed){.column = column});
}

/* A column that moves nothing keeps one input, which is always 0, and so its place in the model. */
static void fit_effects(Fitter *fitter, const CasField *field, CasFeed feed) {
  if (!fitter->effect_targets)
    fitter->effect_targets =
        cas_effect_targets_new(fitter->problem, fitter->rows, fitter->fitted.encoding->outputs);
  int count = fitter->effect_targets->n_statistics;
  for (int statistic = 0; statistic < count; statistic++) {
    CasFeature feature;
    feed.held_out = g_new(float, fitter->rows->len);
    if (cas_fit_effects(fitter->effect_targets, statistic, feed.column,
                        (const int *)feed.levels->data, (int)field->categories->len, &feature,
                        feed.held_out) ||
        (statistic == count - 1 && field->n_features == 0)) {
      add_input(fitter, feature, feed);
    } else {
      cas_feature_clear(&feature);
      g_free(feed.held_out);
    }
  }
}

static void fit_categories(Fitter *fitter, const CasColumn *column) {
  int n_rows = (int)fitter->rows->len;
  g_autofree int *counts = g_new0(int, column->categories->len + 1);
  int n_seen = 0;
  int n_gaps = 0;
  for (int i = 0; i < n_rows; i++) {
    double value = value_at(fitter, column, i);
    if (isnan(value))
      n_gaps++;
    else
      n_seen += counts[(int)value]++ == 0;
  }
  /* Of two categories, the second says it all. A gap shows as none of them. */
  int first_own = n_seen <= 2 && n_gaps == 0;
  if (n_seen <= first_own)
    return;
  gboolean many = fitter->scaling == CAS_SCALING_STANDARD && n_seen > MAX_OWN_INPUTS;
  int least_rows = many ? MAX((n_rows - 1) / MAX_OWN_INPUTS + 1, MIN_OWN_ROWS) : 1;

  CasField *field = add_field(fitter, column, n_gaps);
  g_autoptr(GArray) levels = g_array_new(FALSE, FALSE, sizeof(int));
  CasFeed feed = {column, .levels = levels};
  for (guint c = 0; c < column->categories->len; c++) {
    int level = counts[c] > 0 ? (int)field->categories->len : CAS_UNSEEN;
    g_array_append_val(levels, level);
    if (counts[c] > 0)
      g_ptr_array_add(field->categories, g_strdup(column->categories->pdata[c]));
    if (level >= first_own && counts[c] >= least_rows)
      add_input(fitter, category(column, c, level), feed);
  }
  if (!many)
    return;
  CasFeature gap = {.kind = CAS_FEATURE_NO_CATEGORY};
  if (fit_gaps(fitter, column, n_gaps, &gap))
    add_input(fitter, gap, feed);
  fit_effects(fitter, field, feed);
}

static void fit_pictures(Fitter *fitter) {
  const CasTable *table = fitter->problem->table;
  g_autofree CasFeature *features = cas_fit_picture_values(table, fitter->rows, fitter->scaling);
  for (int c = 0; c < table->pictures->n_values; c++) {
    add_field(fitter, cas_table_column(table, c), 0);
    add_input(fitter, features[c], (CasFeed){.column = cas_table_column(table, c)});
  }
}

static void fit_inputs(Fitter *fitter) {
  CasProblem rest = *fitter->problem;
  const CasPictureFormat *pictures = cas_problem_pictures(&rest);
  /* An array's own values may be on any scale, so they are judged as a table's are. */
  gboolean are_decoded = pictures && (pictures->column || pictures->features);
  g_autofree CasRole *roles = are_decoded ? cas_roles_beside_pictures(&rest) : NULL;
  if (are_decoded) {
    fit_pictures(fitter);
    rest.roles = roles;
  }
  g_autofree CasTails *tails = fitter->scaling == CAS_SCALING_STANDARD
                                   ? cas_problem_tails(&rest, fitter->rows)
                                   : cas_problem_spreads(&rest, fitter->rows);
  for (int c = 0; c < (int)rest.table->columns->len; c++) {
    const CasColumn *column = cas_table_column(rest.table, c);
    if (rest.roles[c] == CAS_ROLE_INPUT && column->type == CAS_COLUMN_CATEGORY)
      fit_categories(fitter, column);
    else if (rest.roles[c] == CAS_ROLE_INPUT && column->type == CAS_COLUMN_DATE)
      fit_dates(fitter, column, tails[c].spread);
    else if (rest.roles[c] == CAS_ROLE_INPUT)
      fit_number(fitter, column, &tails[c], pictures && c < pictures->n_values);
  }
}

static void clear_feed(gpointer data) {
  CasFeed *feed = data;
  g_clear_pointer(&feed->levels, g_array_unref);
  g_free(feed->held_out);
}

CasFitted cas_fit_encoding(const CasProblem *problem, const GArray *rows, CasScaling scaling) {
  const CasTable *table = problem->table;
  CasEncoding *encoding = cas_encoding_new(problem->task);
  for (guint class = 0; class < problem->classes->len; class ++)
    g_ptr_array_add(encoding->classes, g_strdup(problem->classes->pdata[class]));
  for (int c = 0; c < (int)table->columns->len; c++)
    g_ptr_array_add(encoding->columns, g_strdup(cas_table_column(table, c)->name));
  encoding->lacks_names = table->lacks_names;
  encoding->conventions = cas_conventions_copy(&table->conventions);
  encoding->target_notation =
      cas_notation_copy(&cas_table_column(table, problem->target)->notation);

  g_autoptr(GHashTable) gap_patterns =
      g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
  CasFitted fitted = {encoding, g_array_new(FALSE, FALSE, sizeof(CasFeed)),
                      g_array_new(FALSE, FALSE, sizeof(CasFeed))};
  g_array_set_clear_func(fitted.inputs, clear_feed);
  Fitter fitter = {problem, rows, scaling, fitted, gap_patterns, NULL};
  for (int c = 0; c < (int)table->columns->len; c++)
    if (problem->roles[c] == CAS_ROLE_TARGET)
      fit_target(&fitter, cas_table_column(table, c));
  fit_inputs(&fitter);
  g_clear_pointer(&fitter.effect_targets, cas_effect_targets_free);
  return fitted;
}

void cas_fitted_clear(CasFitted *fitted) {
  cas_encoding_unref(fitted->encoding);
  g_array_unref(fitted->inputs);
  g_array_unref(fitted->outputs);
}
