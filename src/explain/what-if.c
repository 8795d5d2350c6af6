#include "explain/what-if.h"

#include "data/typing/notation.h"
#include "explain/outputs.h"

gboolean cas_read_input(CasModel *model, int input, const char *text, double *value,
                        GError **error) {
  g_autofree const char **names = g_new0(const char *, model->inputs->len + 1);
  g_autofree const char **texts = g_new0(const char *, model->inputs->len + 1);
  for (int i = 0; i < (int)model->inputs->len; i++) {
    names[i] = cas_model_input(model, i)->name;
    texts[i] = i == input ? text : "";
  }
  g_autoptr(CasCases) cases = cas_cases_of_texts(model, names, texts, error);
  if (cases)
    *value = cas_input_value(cases, input, 0);
  return cases != NULL;
}

char *cas_write_input(const CasModel *model, int input, double value) {
  const CasField *field = cas_model_input(model, input);
  if (isnan(value) || (field->categories && value < 0))
    return g_strdup("");
  if (field->categories)
    return g_strdup(field->categories->pdata[(int)value]);
  char *text = cas_notation_write_value(&field->notation, value);
  /* Where commas mark decimals, 1.514 would be read as a thousand and more. */
  return field->notation.decimal_mark == ',' ? g_strdelimit(text, ".", ',') : text;
}
