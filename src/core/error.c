#include "core/error.h"

G_DEFINE_QUARK(cas_error, cas_error)

void cas_error_set(GError **error, CasError code, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  /* It may quote a damaged file. */
  g_autofree char *valid = g_utf8_make_valid(message, -1);
  g_set_error_literal(error, CAS_ERROR, code, valid);
}
