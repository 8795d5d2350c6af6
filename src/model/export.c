#include "model/export.h"

#include "core/error.h"
#include "core/file.h"

static const CasModelFormat formats[] = {
    {"c", N_("C source"), ".c", cas_model_to_c},
    {"onnx", N_("ONNX model"), ".onnx", cas_model_to_onnx},
};

const CasModelFormat *cas_model_format_at(int index) {
  return index < (int)G_N_ELEMENTS(formats) ? &formats[index] : NULL;
}

const CasModelFormat *cas_model_format_find(const char *id, const char *path, GError **error) {
  g_autoptr(GString) ids = g_string_new(NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(formats); i++) {
    if (id ? g_ascii_strcasecmp(id, formats[i].id) == 0
           : cas_file_has_extension(path, formats[i].extension))
      return &formats[i];
    g_string_append_printf(ids, "%s%s", i ? ", " : "", formats[i].id);
  }
  cas_error_set(error, CAS_ERROR_USAGE, _("Choose one of these formats (--format): %s."), ids->str);
  return NULL;
}

const char *cas_export_unit(const CasField *field) {
  const CasNotation *notation = &field->notation;
  if (field->categories)
    return "";
  if (notation->form == CAS_FORM_DATE)
    return "days since 1970-01-01";
  if (notation->form == CAS_FORM_DURATION)
    return "seconds";
  return notation->unit ? notation->unit : "";
}

gboolean cas_model_check_export(const CasModel *model, GError **error) {
  return model->horizon == 0 ||
         cas_fail(error, CAS_ERROR_USAGE,
                  _("A forecaster cannot be exported: its network is one of several methods that "
                    "work on the whole history. The “forecast” command continues newer data "
                    "without training."));
}

const char *cas_model_export_note(const CasModel *model, const CasModelFormat *format) {
  const CasPictureFormat *pictures = model->encoding->pictures;
  return pictures && pictures->features && format->render == cas_model_to_c
             ? _("The C file takes features, not pixels. The ONNX export takes pixels.")
             : NULL;
}

gboolean cas_model_export(const CasModel *model, const CasModelFormat *format, const char *prefix,
                          const char *path, GError **error) {
  if (!g_regex_match_simple("\\A[A-Za-z]\\w*\\z", prefix, G_REGEX_RAW, 0) ||
      !g_str_is_ascii(prefix))
    return cas_fail(
        error, CAS_ERROR_USAGE,
        _("A prefix is a letter from A to Z, and then letters, digits or underscores."));
  g_autoptr(GBytes) bytes =
      cas_model_check_export(model, error) ? format->render(model, prefix, error) : NULL;
  return bytes &&
         cas_file_write(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}
