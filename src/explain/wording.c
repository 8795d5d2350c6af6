#include "explain/wording.h"

#include "core/error.h"
#include "data/cell.h"
#include "data/typing/notation.h"

#define NARROW_SPACE "\u202f"
#define MOST_DEVIATIONS 10 /* in the range of a target without a long tail */

static char *title_of(const char *name, const CasNotation *notation) {
  const char *unit = notation->form == CAS_FORM_DURATION ? _("seconds") : notation->unit;
  return unit ? g_strdup_printf(_("%s (%s)"), name, unit) : g_strdup(name);
}

/* Takes the number's text. */
static char *with_unit(char *number, const char *unit) {
  g_autofree char *text = number;
  if (!unit)
    return g_steal_pointer(&text);
  gboolean leads = g_unichar_type(g_utf8_get_char(unit)) == G_UNICODE_CURRENCY_SYMBOL;
  return leads && g_ascii_isdigit(*text) ? g_strconcat(unit, text, NULL)
                                         : g_strconcat(text, NARROW_SPACE, unit, NULL);
}

/* Rounded to a thousandth of the range, or finer, and with its thousands apart. */
static char *write_rounded(double value, double range) {
  int exponent = (int)floor(log10(range > 0 && isfinite(range) ? range : fabs(value) + 1e-9)) - 3;
  double step = pow(10, exponent);
  double size = round(fabs(value) / step) * step;
  GString *text = g_string_new(NULL);
  if (exponent < -9 || size >= 1e15)
    g_string_printf(text, "%.4g", size);
  else
    g_string_printf(text, "%.*f", MAX(-exponent, 0), size);
  int digits = (int)strspn(text->str, "0123456789");
  for (int place = digits - 3; digits > 4 && place > 0; place -= 3)
    g_string_insert(text, place, NARROW_SPACE);
  return g_string_free(g_string_prepend(text, value < 0 && size > 0 ? "−" : ""), FALSE);
}

char *cas_column_title(const CasModel *model, int input) {
  const CasField *field = cas_model_input(model, input);
  return field->categories ? g_strdup(field->name) : title_of(field->name, &field->notation);
}

char *cas_input_text(const CasModel *model, int input, double value) {
  const CasField *field = cas_model_input(model, input);
  if (isnan(value))
    return g_strdup(_("(missing)"));
  if (field->categories)
    return value < 0 ? g_strdup(_("(other)"))
                     : cas_cell_excerpt(field->categories->pdata[(int)value]);
  return with_unit(cas_notation_write_value(&field->notation, value), field->notation.unit);
}

static const CasNotation *notation_of(const CasModel *model, int output) {
  return cas_model_notation(model, (int)model->inputs->len + output);
}

char *cas_output_title(const CasModel *model, int target) {
  g_autofree char *name = cas_model_output_name(model, target);
  return title_of(name, notation_of(model, target));
}

char *cas_prediction_title(const CasModel *model, int output) {
  g_autofree char *name =
      (model->n_classes > 0 ? cas_model_output_name : cas_output_title)(model, output);
  return g_strdup_printf(model->n_classes > 0 ? _("Probability of “%s” (%%)") : _("Predicted %s"),
                         name);
}

double cas_output_scale(const CasModel *model) {
  return model->n_classes > 0 ? 100 : 1;
}

static char *write_amount(const CasModel *model, int output, double value) {
  if (model->n_classes > 0)
    return write_rounded(100 * value, 100);
  const CasFeature *feature = cas_encoding_output(model->encoding, output);
  double range = feature->high - feature->low;
  if (!(range > 0))
    return write_rounded(value, 1 / feature->factor);
  /* A long tail must not round the small values away. */
  gboolean has_tail = range * feature->factor > MOST_DEVIATIONS;
  return write_rounded(value, has_tail ? CLAMP(10 * fabs(value), range / 100, range) : range);
}

char *cas_output_text(const CasModel *model, int output, double value) {
  if (!isfinite(value))
    return g_strdup("–");
  if (model->n_classes > 0)
    return g_strdup_printf(_("%.1f%%"), 100 * value);
  const CasNotation *notation = notation_of(model, output);
  if (notation->form == CAS_FORM_DATE || notation->form == CAS_FORM_DURATION)
    return cas_notation_write_value(notation, value);
  return with_unit(write_amount(model, output, value), notation->unit);
}

char *cas_difference_text(const CasModel *model, int output, double difference) {
  if (model->n_classes == 0 && notation_of(model, output)->form != CAS_FORM_DATE)
    return cas_output_text(model, output, fabs(difference));
  g_autofree char *amount = write_amount(model, output, fabs(difference));
  return g_strdup_printf(model->n_classes > 0 ? _("%s points") : _("%s days"), amount);
}

char *cas_signed_text(const CasModel *model, int output, double difference) {
  g_autofree char *size = model->n_classes > 0 ? write_amount(model, output, fabs(difference))
                                               : cas_difference_text(model, output, difference);
  return g_strconcat(!strpbrk(size, "123456789") ? "" : difference < 0 ? "−" : "+", size, NULL);
}
