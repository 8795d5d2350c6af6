#include "study/wording.h"

#include "core/error.h"

GPtrArray *cas_sentences_new(void) {
  return g_ptr_array_new_with_free_func(g_free);
}

void cas_say(GPtrArray *sentences, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_ptr_array_add(sentences, g_strdup_vprintf(format, arguments));
  va_end(arguments);
}

static char *join(const GPtrArray *texts, guint count, const char *between) {
  GString *joined = g_string_new(NULL);
  for (guint i = 0; i < count; i++)
    g_string_append_printf(joined, "%s%s", i > 0 ? between : "", (const char *)texts->pdata[i]);
  return g_string_free(joined, FALSE);
}

char *cas_join_sentences(const GPtrArray *sentences) {
  return join(sentences, sentences->len, " ");
}

char *cas_join_names(const GPtrArray *names, guint most) {
  if (names->len < 2)
    return join(names, names->len, "");
  guint n_first = MIN(names->len, most) - 1;
  g_autofree char *first = join(names, n_first, ", ");
  if (names->len > most)
    return g_strdup_printf(
        g_dngettext(GETTEXT_PACKAGE, "%s and %u more", "%s and %u more", names->len - n_first),
        first, names->len - n_first);
  return g_strdup_printf(_("%s and %s"), first, (const char *)names->pdata[n_first]);
}

char *cas_drop_hints(const char *text) {
  g_autoptr(GRegex) hint = g_regex_new(" \\(--[-a-z, ]+\\)", 0, 0, NULL);
  return g_regex_replace_literal(hint, text, -1, 0, "", 0, NULL);
}
