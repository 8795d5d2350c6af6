#include "model/cases.h"

#include "core/error.h"
#include "data/cell.h"
#include "data/column-builder.h"
#include "data/load.h"

#include <math.h>

typedef gboolean Matcher(const CasModel *model, const CasTable *table, CasColumn **columns,
                         GError **error);

/* The labels as numbers, just as they would be read for training. */
static double *read_as_numbers(const CasColumn *column) {
  g_autoptr(CasColumn) labels = cas_column_new(column->name, column->type);
  double *values = g_new0(double, column->categories->len + 1);
  for (guint i = 0; i < column->categories->len; i++) {
    g_ptr_array_add(labels->categories, g_strdup(column->categories->pdata[i]));
    cas_column_append(labels, i);
  }
  cas_column_convert(labels, CAS_COLUMN_NUMBER);
  for (int i = 0; i < labels->n_rows; i++)
    values[i] = cas_column_value(labels, i);
  return values;
}

/* Whether 07 is read as a word or as 7 depends on the rest of its column. */
static char *number_key(const char *label) {
  double number = 0;
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  if (!cas_cell_number(label, '.', &number) && !cas_cell_number(label, ',', &number))
    return cas_label_key(label);
  return g_strdup(g_ascii_formatd(text, sizeof text, "%.15g", number + 0.0));
}

static char *exact_key(const char *label) {
  return g_strdup(label);
}

static double *read_as_categories(const CasColumn *column, const CasField *field) {
  char *(*const loosest_first[])(const char *) = {number_key, cas_label_key, exact_key};
  double *values = g_new0(double, column->categories->len + 1);
  for (guint i = 0; i < column->categories->len; i++)
    values[i] = field->is_open ? CAS_UNSEEN : NAN;
  for (gsize k = 0; k < G_N_ELEMENTS(loosest_first); k++) {
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = field->categories->len; i > 0; i--)
      g_hash_table_insert(known, loosest_first[k](field->categories->pdata[i - 1]),
                          GUINT_TO_POINTER(i));
    for (guint i = 0; i < column->categories->len; i++) {
      g_autofree char *key = loosest_first[k](column->categories->pdata[i]);
      if (g_hash_table_contains(known, key))
        values[i] = GPOINTER_TO_UINT(g_hash_table_lookup(known, key)) - 1;
    }
  }
  return values;
}

static CasBinding bind(CasColumn *column, const CasField *field) {
  if (!column || (!field->categories && !cas_column_has_labels(column)))
    return (CasBinding){column, NULL};
  if (!field->categories)
    return (CasBinding){column, read_as_numbers(column)};
  cas_column_convert(column, CAS_COLUMN_CATEGORY);
  return (CasBinding){column, read_as_categories(column, field)};
}

/* A slip among numbers only flags its row, but a column of words is the wrong column. */
static gboolean require_a_number(const CasCases *cases, int field, GError **error) {
  g_autofree char *word = NULL;
  for (int row = 0; row < cases->table->n_rows; row++) {
    if (!isnan(cas_cases_value(cases, field, row)))
      return TRUE;
    if (!word)
      word = cas_cases_text(cases, field, row);
  }
  g_autofree char *shown = word ? cas_cell_excerpt(word) : NULL;
  return !word || cas_fail(error, CAS_ERROR_DATA, _("The model needs a number in “%s”, not “%s”."),
                           cas_model_input(cases->model, field)->name, shown);
}

static CasCases *new_cases(CasModel *model, CasTable *table, Matcher *match, GError **error) {
  g_autofree CasColumn **columns = g_new0(CasColumn *, cas_model_n_fields(model));
  if (!match(model, table, columns, error))
    return NULL;
  g_autoptr(CasCases) cases = g_new(CasCases, 1);
  *cases = (CasCases){cas_model_ref(model), cas_table_ref(table),
                      g_new0(CasBinding, cas_model_n_fields(model))};
  for (int f = 0; f < cas_model_n_fields(model); f++)
    cases->bindings[f] = bind(columns[f], cas_model_field(model, f));
  for (int f = 0; f < (int)model->inputs->len; f++)
    if (!cas_model_input(model, f)->categories && !require_a_number(cases, f, error))
      return NULL;
  if (match == cas_match_by_place)
    cas_table_remark(table, _("The columns were matched by their order, not by name."));
  return g_steal_pointer(&cases);
}

void cas_cases_free(CasCases *cases) {
  for (int f = 0; f < cas_model_n_fields(cases->model); f++)
    g_free(cases->bindings[f].values);
  g_free(cases->bindings);
  cas_table_unref(cases->table);
  cas_model_unref(cases->model);
  g_free(cases);
}

static gboolean has_numeric_name(const CasModel *model) {
  for (int f = 0; f < (int)model->inputs->len; f++)
    if (cas_cell_is_number(cas_model_input(model, f)->name))
      return TRUE;
  return FALSE;
}

static gboolean starts_with_data(const CasCases *cases) {
  int readable = 0;
  for (int f = 0; f < (int)cases->model->inputs->len; f++) {
    CasFlag flag = cas_cases_flag(cases, f, 0);
    readable +=
        flag == CAS_FLAG_UNSEEN || flag == CAS_FLAG_NOT_A_NUMBER ? -1 : flag != CAS_FLAG_MISSING;
  }
  return readable > 0;
}

/* The reader takes a header of numbers for data, and a few rows of words for a header and data. The
 * model's names and categories show which it is. NULL if the other reading is no better. */
static CasCases *reread(CasModel *model, const char *source, CasReadOptions options,
                        CasHeader header, GCancellable *cancellable) {
  if (options.header != CAS_HEADER_GUESS || cas_source_kind(source) == CAS_SOURCE_OTHER)
    return NULL;
  options.header = header;
  g_autoptr(CasTable) table = cas_table_load(source, &options, cancellable, NULL);
  g_autoptr(CasCases) cases =
      table ? new_cases(model, table, table->lacks_names ? cas_match_by_place : cas_match_by_name,
                        NULL)
            : NULL;
  return cases && (!table->lacks_names || starts_with_data(cases)) ? g_steal_pointer(&cases) : NULL;
}

static CasCases *match_table(CasModel *model, CasTable *table, const char *source,
                             const CasReadOptions *options, GCancellable *cancellable,
                             GError **error) {
  if (table->lacks_names) {
    CasCases *named = has_numeric_name(model)
                          ? reread(model, source, *options, CAS_HEADER_YES, cancellable)
                          : NULL;
    return named ? named : new_cases(model, table, cas_match_by_place, error);
  }
  g_autofree CasColumn **columns = g_new0(CasColumn *, cas_model_n_fields(model));
  gboolean shares_names = cas_match_by_name(model, table, columns, NULL);
  for (int f = 0; f < (int)model->inputs->len; f++)
    shares_names |= columns[f] != NULL;
  CasCases *cases =
      shares_names ? NULL : reread(model, source, *options, CAS_HEADER_NO, cancellable);
  /* Names such as "column 3" and "x3" are made up by the readers. */
  if (!cases && !shares_names && !table->is_sparse &&
      (model->encoding->lacks_names || table->is_encoded))
    cases = new_cases(model, table, cas_match_by_place, NULL);
  return cases ? cases : new_cases(model, table, cas_match_by_name, error);
}

CasCases *cas_cases_load(CasModel *model, const char *source, const CasReadOptions *options,
                         GCancellable *cancellable, GError **error) {
  CasReadOptions reading = *options;
  reading.keeps_places = TRUE;
  g_autoptr(GError) failure = NULL;
  g_autoptr(CasTable) table = cas_table_load(source, &reading, cancellable, &failure);
  CasCases *cases = NULL;
  if (table) {
    g_autofree char *file = g_filename_display_basename(source);
    cases = match_table(model, table, source, &reading, cancellable, &failure);
    g_prefix_error(&failure, "%s: ", file);
  } else if (g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_NOT_FOUND)) {
    cases = reread(model, source, reading, CAS_HEADER_NO, cancellable);
  }
  if (!cases)
    g_propagate_error(error, g_steal_pointer(&failure));
  return cases;
}

static gboolean check_decimal_mark(const CasCases *cases, int field, GError **error) {
  g_autofree char *text = cas_cases_text(cases, field, 0);
  double unused = 0;
  if (cas_model_field(cases->model, field)->categories || !text || !strchr(text, ',') ||
      !cas_cell_number(text, '.', &unused) || !cas_cell_number(text, ',', &unused))
    return TRUE;
  return cas_fail(error, CAS_ERROR_DATA,
                  _("The comma in “%s” could mark decimals or thousands. Write a point, or leave "
                    "it out."),
                  text);
}

CasCases *cas_cases_of_texts(CasModel *model, const char *const *names, const char *const *texts,
                             GError **error) {
  g_autoptr(CasTable) table = cas_table_new("");
  table->n_rows = 1;
  for (; *names; names++, texts++) {
    g_autofree char *name = g_utf8_make_valid(*names, -1);
    g_autofree char *valid = g_utf8_make_valid(*texts, -1);
    const char *text = cas_cell_trim(valid);
    CasColumn *column = cas_table_add_column(table, name, CAS_COLUMN_CATEGORY);
    g_ptr_array_add(column->categories, g_strdup(text));
    cas_column_append(column, cas_cell_is_gap(text) ? NAN : 0);
  }
  g_autoptr(CasCases) cases = new_cases(model, table, cas_match_by_name, error);
  for (int f = 0; cases && f < cas_model_n_fields(model); f++)
    if (!check_decimal_mark(cases, f, error))
      return NULL;
  return g_steal_pointer(&cases);
}

double cas_cases_value(const CasCases *cases, int field, int row) {
  const CasBinding *binding = &cases->bindings[field];
  if (!binding->column)
    return field < (int)cases->model->inputs->len ? 0 : NAN;
  double value = cas_column_value(binding->column, row);
  return binding->values && !isnan(value) ? binding->values[(int)value] : value;
}

char *cas_cases_text(const CasCases *cases, int field, int row) {
  const CasColumn *column = cases->bindings[field].column;
  if (!column)
    return field < (int)cases->model->inputs->len ? g_strdup("0") : NULL;
  return cas_column_text(column, row);
}

static gboolean is_unseen(const CasCases *cases, int field, int row) {
  return cas_model_field(cases->model, field)->categories &&
         isnan(cas_cases_value(cases, field, row)) && cases->bindings[field].column &&
         !isnan(cas_column_value(cases->bindings[field].column, row));
}

void cas_cases_encode(const CasCases *cases, int row, float *inputs) {
  for (int f = 0; f < (int)cases->model->inputs->len; f++)
    cas_model_encode(cases->model, cas_model_input(cases->model, f),
                     is_unseen(cases, f, row) ? CAS_UNSEEN : cas_cases_value(cases, f, row),
                     inputs);
}

CasFlag cas_cases_flag(const CasCases *cases, int field, int row) {
  const CasModel *model = cases->model;
  const CasField *known = cas_model_field(model, field);
  double value = cas_cases_value(cases, field, row);
  if (isnan(value)) {
    g_autofree char *text = cas_cases_text(cases, field, row);
    if (!text)
      return CAS_FLAG_MISSING;
    return known->categories ? CAS_FLAG_UNSEEN : CAS_FLAG_NOT_A_NUMBER;
  }
  if (known->categories || field >= (int)model->inputs->len)
    return CAS_FLAG_NONE;
  const CasFeature *feature = cas_encoding_input(model->encoding, known->first_feature);
  if (!cas_limits_admit(&feature->limits, value))
    return CAS_FLAG_EXTREME;
  /* As floats, since a long column is stored as such and a short one is not. */
  return (float)value < (float)feature->low || (float)value > (float)feature->high
             ? CAS_FLAG_OUT_OF_RANGE
             : CAS_FLAG_NONE;
}
