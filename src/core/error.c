#include "core/error.h"

G_DEFINE_QUARK(cas_error, cas_error)

void cas_error_set(GError **error, CasError code, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_propagate_error(error, g_error_new_valist(CAS_ERROR, code, format, arguments));
  va_end(arguments);
}
