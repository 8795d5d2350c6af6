#include "data/text.h"

#include "core/error.h"

#include <string.h>

#define BYTE_ORDER_MARK "\ufeff"

static int line_at(const char *text, const char *position) {
  int line = 1;
  for (; text < position; text++)
    line += *text == '\n';
  return line;
}

static void tidy(char *text) {
  char *end = text;
  const char *c = g_str_has_prefix(text, BYTE_ORDER_MARK) ? text + strlen(BYTE_ORDER_MARK) : text;
  for (; *c; c++)
    if (*c != '\r')
      *end++ = *c;
    else if (c[1] != '\n')
      *end++ = '\n';
  *end = '\0';
}

char *cas_text_read(const char *path, const char *encoding, GError **error) {
  g_autofree char *text = NULL;
  gsize size = 0;
  if (!g_file_get_contents(path, &text, &size, error))
    return NULL;
  if (encoding) {
    g_autofree char *bytes = g_steal_pointer(&text);
    text = g_convert(bytes, (gssize)size, "UTF-8", encoding, NULL, &size, error);
    if (!text)
      return NULL;
  }
  const char *end = NULL;
  if (!g_utf8_validate_len(text, size, &end)) {
    cas_error_set(error, CAS_ERROR_DATA,
                  _("Line %d is not UTF-8 text. Save the file as “CSV UTF-8”, or name its encoding "
                    "with --encoding (such as windows-1252 or utf-16)."),
                  line_at(text, end));
    return NULL;
  }
  tidy(text);
  if (text[strspn(text, " \t\n")] == '\0') {
    cas_error_set(error, CAS_ERROR_DATA, _("The file is empty."));
    return NULL;
  }
  return g_steal_pointer(&text);
}
