#include "model/results.h"

#include "core/error.h"
#include "core/text-table.h"
#include "data/cell.h"
#include "data/typing/notation.h"
#include "model/case-steps.h"

#include <math.h>

#define MAX_FLAGS_LISTED 5

static void append_flag(GString *out, const CasCases *cases, int field, int row, CasFlag flag) {
  const CasField *input = cas_model_input(cases->model, field);
  const CasFeature *feature = cas_encoding_input(cases->model->encoding, input->first_feature);
  g_autofree char *text = cas_cases_text(cases, field, row);
  g_autofree char *shown = text ? cas_cell_excerpt(text) : NULL;
  gboolean above = cas_cases_value(cases, field, row) > feature->high;
  g_autofree char *limit =
      flag == CAS_FLAG_OUT_OF_RANGE
          ? cas_notation_write_value(&input->notation, above ? feature->high : feature->low)
          : NULL;
  if (flag == CAS_FLAG_MISSING)
    g_string_append_printf(out, _("%s: missing"), input->name);
  else if (flag == CAS_FLAG_NOT_A_NUMBER && input->notation.form == CAS_FORM_DATE)
    g_string_append_printf(out, _("%s: “%s” is not a date"), input->name, shown);
  else if (flag == CAS_FLAG_NOT_A_NUMBER && input->notation.unit)
    g_string_append_printf(out, _("%s: “%s” is not an amount in “%s”"), input->name, shown,
                           input->notation.unit);
  else if (flag == CAS_FLAG_NOT_A_NUMBER)
    g_string_append_printf(out, _("%s: “%s” is not a number"), input->name, shown);
  else if (flag == CAS_FLAG_UNSEEN)
    g_string_append_printf(out, _("%s: “%s” is unseen"), input->name, shown);
  else if (flag == CAS_FLAG_EXTREME)
    g_string_append_printf(out, _("%s: %s is far out of range, taken as missing"), input->name,
                           shown);
  else if (above)
    g_string_append_printf(out, _("%s: %s is out of range, above %s"), input->name, shown, limit);
  else
    g_string_append_printf(out, _("%s: %s is out of range, below %s"), input->name, shown, limit);
}

char *cas_prediction_describe_flags(const CasPrediction *prediction, int row) {
  GString *out = g_string_new(NULL);
  int count = 0;
  for (int f = 0; f < (int)prediction->model->inputs->len; f++) {
    CasFlag flag = cas_cases_flag(prediction->cases, f, row);
    if (flag == CAS_FLAG_NONE || ++count > MAX_FLAGS_LISTED)
      continue;
    g_string_append(out, count > 1 ? "; " : "");
    append_flag(out, prediction->cases, f, row, flag);
  }
  if (count > MAX_FLAGS_LISTED)
    g_string_append_printf(out, _(" and %d more"), count - MAX_FLAGS_LISTED);
  return g_string_free(out, FALSE);
}

/* The significant digits that show a target's range to `within` digits. */
static int count_digits(const CasModel *model, int target, int within) {
  const CasFeature *output = cas_encoding_output(model->encoding, target);
  double ratio = MAX(fabs(output->low), fabs(output->high)) / (output->high - output->low);
  return isfinite(ratio) && ratio > 1 ? MIN(within + (int)ceil(log10(ratio)), 17) : within;
}

static char *write_number(double number, char style, int precision) {
  char format[16];
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  g_snprintf(format, sizeof format, "%%.%d%c", precision, style);
  return g_strdup(g_ascii_formatd(text, sizeof text, format, number));
}

char *cas_model_format_value(const CasModel *model, int target, double value) {
  if (isnan(value))
    return g_strdup("");
  const CasNotation *notation = cas_model_notation(model, (int)model->inputs->len + target);
  if (notation->form == CAS_FORM_DURATION || notation->form == CAS_FORM_DATE)
    return cas_notation_write_value(notation, value);
  gboolean long_whole = fabs(value) >= 1e5 && fabs(value) < 1e15;
  int digits = count_digits(model, target, 3);
  return digits <= 6 && long_whole ? write_number(value, 'f', 0)
                                   : write_number(value, 'g', MAX(digits, 6));
}

char *cas_prediction_label(const CasPrediction *prediction, int row, int target) {
  const CasModel *model = prediction->model;
  if (!cas_prediction_outputs(prediction, row))
    return g_strdup("");
  return model->n_classes > 0
             ? cas_model_output_name(model, cas_prediction_class(prediction, row))
             : cas_model_format_value(model, target, cas_prediction_value(prediction, row, target));
}

/* Rounded outwards, at a hundredth of its width or finer, since more digits would be noise. */
char *cas_prediction_describe_interval(const CasPrediction *prediction, int row, int target,
                                       double level) {
  CasInterval interval = cas_prediction_interval(prediction, row, target, level);
  double width = interval.high - interval.low;
  if (!isfinite(width))
    return g_strdup("");
  double step = pow(10, floor(log10(width)) - 2);
  if (width > 0)
    interval = (CasInterval){floor(interval.low / step) * step, ceil(interval.high / step) * step};
  g_autofree char *low = cas_model_format_value(prediction->model, target, interval.low + 0.0);
  g_autofree char *high = cas_model_format_value(prediction->model, target, interval.high + 0.0);
  return g_strdup_printf(_("%s to %s"), low, high);
}

/* Each cell ends in a comma, until end_line(). This takes the text, which may be NULL. */
static void add_text(GString *out, char *text) {
  cas_csv_append_cell(out, &(CasCell){text ? text : "", NAN});
  g_string_append_c(out, ',');
  g_free(text);
}

static void add_number(GString *out, double number, int digits) {
  g_autofree char *text = isnan(number) ? NULL : write_number(number, 'g', digits);
  g_string_append(out, text ? text : "");
  g_string_append_c(out, ',');
}

static void end_line(GString *out) {
  out->str[out->len - 1] = '\n';
}

/* Untranslated, for scripts. */
static void add_header(GString *out, const CasPrediction *prediction, const gboolean *has_actual,
                       double level) {
  static const char *const words[] = {"prediction", "low", "high"};
  const CasModel *model = prediction->model;
  if (model->n_classes > 0)
    add_text(out, g_strdup(words[0]));
  for (int o = 0; o < cas_model_n_outputs(model); o++) {
    g_autofree char *name = cas_model_output_name(model, o);
    if (model->n_classes > 0)
      add_text(out, g_strconcat("probability:", name, NULL));
    for (int w = 0; model->n_classes == 0 && w < (level > 0 ? 3 : 1); w++)
      add_text(out, g_strjoin(":", words[w], o > 0 ? name : NULL, NULL));
  }
  for (int t = 0; t < (int)model->targets->len; t++)
    if (has_actual[t])
      add_text(out, t == 0 ? g_strdup("actual")
                           : g_strconcat("actual:", cas_model_target(model, t)->name, NULL));
  add_text(out, g_strdup("flags"));
}

static void add_values(GString *out, const CasPrediction *prediction, int row, double level) {
  for (int t = 0; t < (int)prediction->model->targets->len; t++) {
    int digits = MAX(count_digits(prediction->model, t, 6), 12);
    add_number(out, cas_prediction_value(prediction, row, t), digits);
    if (level > 0) {
      CasInterval interval = cas_prediction_interval(prediction, row, t, level);
      add_number(out, interval.low, digits);
      add_number(out, interval.high, digits);
    }
  }
}

static void add_class(GString *out, const CasPrediction *prediction, int row,
                      float *probabilities) {
  const CasModel *model = prediction->model;
  const float *outputs = cas_prediction_outputs(prediction, row);
  if (outputs)
    cas_model_probabilities(model, outputs, probabilities);
  add_text(out, cas_prediction_label(prediction, row, 0));
  for (int c = 0; c < model->n_classes; c++)
    add_number(out, outputs ? probabilities[c] : NAN, 6);
}

char *cas_prediction_to_csv(const CasPrediction *prediction, gboolean with_data, double level) {
  const CasModel *model = prediction->model;
  const CasTable *table = prediction->cases->table;
  const CasColumn *files = cas_table_file_column(table);
  const CasColumn *names = model->encoding->sequences == CAS_SEQUENCES_WHOLE
                               ? cas_cases_sequence_names(prediction->cases)
                               : files;
  g_autoptr(GPtrArray) copied = g_ptr_array_new();
  for (int c = files ? cas_table_n_picture_values(table) : 0;
       with_data && c < (int)table->columns->len; c++)
    if (cas_table_column(table, c) != names)
      g_ptr_array_add(copied, cas_table_column(table, c));
  g_autofree float *probabilities = g_new0(float, model->n_classes + 1);
  g_autofree gboolean *has_actual = g_new0(gboolean, model->targets->len);
  for (int t = 0; t < (int)model->targets->len; t++)
    has_actual[t] = cas_prediction_has_actual(prediction, t);

  GString *out = g_string_new(NULL);
  if (names)
    add_text(out, g_strdup(names == files ? "file" : "sequence"));
  add_header(out, prediction, has_actual, level);
  for (guint c = 0; c < copied->len; c++)
    add_text(out, g_strdup(((const CasColumn *)copied->pdata[c])->name));
  end_line(out);
  for (int row = 0; row < prediction->n_rows; row++) {
    if (names)
      add_text(out, cas_column_text(names, row));
    if (model->n_classes > 0)
      add_class(out, prediction, row, probabilities);
    else
      add_values(out, prediction, row, level);
    for (int t = 0; t < (int)model->targets->len; t++)
      if (has_actual[t])
        add_text(out, cas_cases_text(prediction->cases, (int)model->inputs->len + t, row));
    add_text(out, cas_prediction_describe_flags(prediction, row));
    for (guint c = 0; c < copied->len; c++)
      add_text(out, cas_column_text(copied->pdata[c], row));
    end_line(out);
  }
  return g_string_free(out, FALSE);
}
