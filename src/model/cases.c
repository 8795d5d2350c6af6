#include "model/cases.h"

#include "core/error.h"
#include "data/cell.h"
#include "data/load.h"
#include "data/typing/typing.h"

#include <math.h>

typedef gboolean Matcher(const CasModel *model, const CasTable *table, CasColumn **columns,
                         GError **error);

static gboolean is_binary(const CasModel *model, int field) {
  int n_inputs = (int)model->inputs->len;
  int first = cas_model_field(model, field)->first_feature;
  const CasFeature *feature = field < n_inputs ? cas_encoding_input(model->encoding, first)
                                               : cas_encoding_output(model->encoding, first);
  return feature->low == 0 && feature->high == 1;
}

const CasNotation *cas_model_notation(const CasModel *model, int field) {
  return field == (int)model->inputs->len ? &model->encoding->target_notation
                                          : &cas_model_field(model, field)->notation;
}

static gboolean read_field(const CasCases *cases, int field, const CasReadOptions *options,
                           GError **error) {
  const GPtrArray *known = cas_model_field(cases->model, field)->categories;
  const CasNotation *notation = cas_model_notation(cases->model, field);
  CasColumn *column = cases->columns[field];
  /* A column of blanks could as well be one of answers not yet given. */
  gboolean is_unanswered =
      field >= (int)cases->model->inputs->len && column->missing == cases->table->n_rows;
  if (known && !is_unanswered)
    return cas_column_follow_labels(column, known, notation, options, error);
  return cas_column_follow_notation(cases->table, column, notation, is_binary(cases->model, field),
                                    options, error) &&
         (!column->problem || cas_fail(error, CAS_ERROR_DATA, "%s", column->problem));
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
  if (!word)
    return TRUE;
  const CasField *input = cas_model_input(cases->model, field);
  g_autofree char *shown = cas_cell_excerpt(word);
  if (input->notation.unit)
    return cas_fail(error, CAS_ERROR_DATA,
                    _("The model needs an amount in “%s” for “%s”, not “%s”."),
                    input->notation.unit, input->name, shown);
  return cas_fail(error, CAS_ERROR_DATA,
                  input->notation.form == CAS_FORM_DATE
                      ? _("The model needs a date in “%s”, not “%s”.")
                      : _("The model needs a number in “%s”, not “%s”."),
                  input->name, shown);
}

static int count_picture_values(const CasModel *model) {
  return model->encoding->pictures ? model->encoding->pictures->n_values : 0;
}

/* Whether any names a class or, for a regression, all are numbers. */
static gboolean name_targets(const CasColumn *folders, const CasModel *model,
                             const CasReadOptions *options) {
  g_autoptr(CasColumn) names = cas_column_new("", CAS_COLUMN_TEXT);
  names->texts = cas_texts_new();
  gboolean are_numbers = folders->categories->len > 0;
  for (guint i = 0; i < folders->categories->len; i++) {
    cas_texts_add(names->texts, folders->categories->pdata[i], FALSE, NULL);
    are_numbers &= cas_cell_is_number(folders->categories->pdata[i]);
  }
  /* A table's numbers are nothing that folders such as 2023 and 2024 stand for. */
  if (model->n_classes == 0)
    return are_numbers && g_str_equal(cas_model_target(model, 0)->name, folders->name);
  return folders->categories->len > 0 &&
         cas_column_follow_labels(names, model->encoding->classes,
                                  &model->encoding->target_notation, options, NULL) &&
         names->missing < names->n_rows;
}

/* The values of pictures go by their places. Subfolders may give the target. */
static void name_as_model(const CasModel *model, CasTable *table, const CasReadOptions *options) {
  for (int c = 0; c < cas_table_n_picture_values(table); c++) {
    g_free(cas_table_column(table, c)->name);
    cas_table_column(table, c)->name = g_strdup(cas_model_input(model, c)->name);
  }
  if (!table->picture_paths || !table->is_encoded)
    return;
  CasColumn *folders = cas_table_column(table, (int)table->columns->len - 1);
  if (!name_targets(folders, model, options)) {
    if (model->n_classes > 0 && folders->categories->len > 0)
      cas_table_remark(table, _("No subfolder is named as a class, so nothing is scored."));
    g_ptr_array_remove(table->columns, folders);
    return;
  }
  g_free(folders->name);
  folders->name = g_strdup(cas_model_target(model, 0)->name);
}

static CasTable *load_table(const CasModel *model, const char *source,
                            const CasReadOptions *options, GCancellable *cancellable,
                            GError **error) {
  CasTable *table =
      cas_table_load_like(source, options, model->encoding->pictures, cancellable, error);
  if (table)
    name_as_model(model, table, options);
  return table;
}

static gboolean require_pictures(const CasModel *model, const CasTable *table, GError **error) {
  return (int)table->columns->len >= count_picture_values(model) || table->is_sparse ||
         cas_fail(error, CAS_ERROR_DATA,
                  _("The model needs pictures: one, a folder of them, or a column with their file "
                    "names."));
}

static CasCases *new_cases(CasModel *model, CasTable *table, Matcher *match,
                           const CasReadOptions *options, GError **error) {
  g_autoptr(CasCases) cases = g_new(CasCases, 1);
  *cases = (CasCases){cas_model_ref(model), cas_table_ref(table),
                      g_new0(CasColumn *, cas_model_n_fields(model))};
  if (!require_pictures(model, table, error) || !match(model, table, cases->columns, error))
    return NULL;
  for (int f = cas_table_n_picture_values(table); f < cas_model_n_fields(model); f++)
    if (cases->columns[f] && !read_field(cases, f, options, error))
      return NULL;
  for (int f = 0; f < (int)model->inputs->len; f++)
    if (!cas_model_input(model, f)->categories && !require_a_number(cases, f, error))
      return NULL;
  if (match == cas_match_by_place)
    cas_table_remark(table, _("The columns were matched by their order, not by name."));
  return g_steal_pointer(&cases);
}

void cas_cases_free(CasCases *cases) {
  g_free(cases->columns);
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
    readable += flag == CAS_FLAG_UNSEEN || flag == CAS_FLAG_NOT_A_NUMBER
                    ? -1
                    : !isnan(cas_cases_value(cases, f, 0));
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
  g_autoptr(CasTable) table = load_table(model, source, &options, cancellable, NULL);
  g_autoptr(CasCases) cases =
      table ? new_cases(model, table, table->lacks_names ? cas_match_by_place : cas_match_by_name,
                        &options, NULL)
            : NULL;
  return cases && (!table->lacks_names || starts_with_data(cases)) ? g_steal_pointer(&cases) : NULL;
}

static CasCases *match_table(CasModel *model, CasTable *table, const char *source,
                             const CasReadOptions *options, GCancellable *cancellable,
                             GError **error) {
  gboolean has_only_pictures = (int)table->columns->len == cas_table_n_picture_values(table) + 1;
  if (table->lacks_names && !(table->pictures && has_only_pictures)) {
    CasCases *named = has_numeric_name(model)
                          ? reread(model, source, *options, CAS_HEADER_YES, cancellable)
                          : NULL;
    return named ? named : new_cases(model, table, cas_match_by_place, options, error);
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
    cases = new_cases(model, table, cas_match_by_place, options, NULL);
  return cases ? cases : new_cases(model, table, cas_match_by_name, options, error);
}

static GStrv join_lists(const char *const *first, GStrv second) {
  g_autoptr(GStrvBuilder) both = g_strv_builder_new();
  for (; first && *first; first++)
    g_strv_builder_add(both, *first);
  for (; second && *second; second++)
    g_strv_builder_add(both, *second);
  return g_strv_builder_end(both);
}

static void tell_encoding(GError **error, const char *encoding) {
  g_autoptr(GError) cause = g_steal_pointer(error);
  g_set_error(error, cause->domain, cause->code,
              _("%s The file was read as %s, like the training file (--encoding)."), cause->message,
              encoding);
}

CasCases *cas_cases_load(CasModel *model, const char *source, const CasReadOptions *options,
                         GCancellable *cancellable, GError **error) {
  if (!cas_model_check_reads_rows(model, error))
    return NULL;
  CasReadOptions reading = *options;
  const CasConventions *training = &model->encoding->conventions;
  g_auto(GStrv) missing = join_lists(options->missing, training->missing);
  g_auto(GStrv) not_missing = join_lists(options->not_missing, training->not_missing);
  reading.training = training;
  reading.encoding = options->encoding ? options->encoding : training->encoding;
  reading.missing = (const char *const *)missing;
  reading.not_missing = (const char *const *)not_missing;
  gboolean inherits =
      reading.encoding != options->encoding && cas_source_kind(source) == CAS_SOURCE_TEXT;
  g_autoptr(GError) failure = NULL;
  g_autoptr(CasTable) table = load_table(model, source, &reading, cancellable, &failure);
  CasCases *cases = NULL;
  if (table) {
    g_autofree char *file = g_filename_display_basename(source);
    cases = match_table(model, table, source, &reading, cancellable, &failure);
    g_prefix_error(&failure, "%s: ", file);
  } else if (g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_NOT_FOUND)) {
    cases = reread(model, source, reading, CAS_HEADER_NO, cancellable);
  }
  if (cases && inherits)
    cas_table_remark(cases->table,
                     _("The file was read as %s, like the training file (--encoding)."),
                     reading.encoding);
  else if (inherits && failure->domain != G_FILE_ERROR)
    tell_encoding(&failure, reading.encoding);
  if (!cases)
    g_propagate_error(error, g_steal_pointer(&failure));
  return cases;
}

CasCases *cas_cases_of_texts(CasModel *model, const char *const *names, const char *const *texts,
                             GError **error) {
  if (!cas_model_check_reads_rows(model, error))
    return NULL;
  const CasConventions *training = &model->encoding->conventions;
  CasReadOptions options = {.missing = (const char *const *)training->missing,
                            .not_missing = (const char *const *)training->not_missing,
                            .training = training};
  g_autoptr(CasTable) table = cas_table_new("");
  table->n_rows = 1;
  for (; *names; names++, texts++) {
    g_autofree char *name = g_utf8_make_valid(*names, -1);
    g_autofree char *valid = g_utf8_make_valid(*texts, -1);
    CasColumn *column = cas_table_add_column(table, name, CAS_COLUMN_TEXT);
    column->texts = cas_texts_new();
    if (!cas_texts_add(column->texts, cas_cell_trim(valid), FALSE, error))
      return NULL;
  }
  if (model->encoding->pictures &&
      !cas_table_read_named_pictures(table, &options, model->encoding->pictures, error))
    return NULL;
  name_as_model(model, table, &options);
  return new_cases(model, table, cas_match_by_name, &options, error);
}

static gboolean is_stray(const CasCases *cases, int field, int row) {
  return cases->columns[field] && cas_column_stray(cases->columns[field], row);
}

double cas_cases_value(const CasCases *cases, int field, int row) {
  if (!cases->columns[field])
    return field < (int)cases->model->inputs->len ? 0 : NAN;
  double value = cas_column_value(cases->columns[field], row);
  return isnan(value) && cas_model_field(cases->model, field)->is_open &&
                 is_stray(cases, field, row)
             ? CAS_UNSEEN
             : value;
}

char *cas_cases_text(const CasCases *cases, int field, int row) {
  const CasColumn *column = cases->columns[field];
  if (!column)
    return field < (int)cases->model->inputs->len ? g_strdup("0") : NULL;
  double value = cas_column_value(column, row);
  if (isnan(value))
    return g_strdup(cas_column_stray(column, row));
  char *text = cas_column_text(column, row);
  return text ? text : cas_column_label(column, value);
}

void cas_cases_encode(const CasCases *cases, int row, float *inputs) {
  for (int f = 0; f < (int)cases->model->inputs->len; f++) {
    const CasField *input = cas_model_input(cases->model, f);
    gboolean is_unseen = input->categories && is_stray(cases, f, row);
    cas_model_encode(cases->model, input, is_unseen ? CAS_UNSEEN : cas_cases_value(cases, f, row),
                     inputs);
  }
}

CasFlag cas_cases_flag(const CasCases *cases, int field, int row) {
  const CasModel *model = cases->model;
  const CasField *known = cas_model_field(model, field);
  double value = cas_cases_value(cases, field, row);
  if (isnan(value) && is_stray(cases, field, row))
    return known->categories ? CAS_FLAG_UNSEEN : CAS_FLAG_NOT_A_NUMBER;
  if (isnan(value))
    return known->expects_gaps ? CAS_FLAG_NONE : CAS_FLAG_MISSING;
  if (known->categories || field >= (int)model->inputs->len)
    return CAS_FLAG_NONE;
  CasLimits usual = cas_model_usual_range(model, field);
  if (!cas_limits_admit(&usual, value))
    return CAS_FLAG_EXTREME;
  return (float)value < (float)usual.floor || (float)value > (float)usual.ceiling
             ? CAS_FLAG_OUT_OF_RANGE
             : CAS_FLAG_NONE;
}
