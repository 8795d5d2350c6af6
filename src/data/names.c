#include "data/names.h"

#include <string.h>

#define MAX_NAME_BYTES 256

/* As in salePrice, BMIClass and pixel7. */
static gboolean starts_word(gunichar before, gunichar letter, gunichar after) {
  if (g_unichar_isdigit(before) != g_unichar_isdigit(letter))
    return TRUE;
  return g_unichar_isupper(letter) && (g_unichar_islower(before) || g_unichar_islower(after));
}

GStrv cas_name_words(const char *name) {
  g_autofree char *valid = g_utf8_make_valid(name, (gssize)MIN(strlen(name), MAX_NAME_BYTES));
  g_autofree char *plain = g_utf8_normalize(valid, -1, G_NORMALIZE_ALL);
  g_autoptr(GString) words = g_string_new(NULL);
  gunichar before = 0; /* within a word */
  int depth = 0;
  for (const char *c = plain; *c; c = g_utf8_next_char(c)) {
    gunichar letter = g_utf8_get_char(c);
    if (g_unichar_ismark(letter))
      continue;
    depth += (words->len > 0 && (*c == '(' || *c == '[')) - (depth > 0 && (*c == ')' || *c == ']'));
    if (depth > 0 || !g_unichar_isalnum(letter)) {
      before = 0;
      continue;
    }
    if (words->len > 0 &&
        (!before || starts_word(before, letter, g_utf8_get_char(g_utf8_next_char(c)))))
      g_string_append_c(words, ' ');
    g_string_append_unichar(words, g_unichar_tolower(before = letter));
  }
  return g_strsplit(words->str, " ", -1);
}

gboolean cas_word_is_in(const char *word, const char *list) {
  gsize length = strlen(word);
  for (const char *at = list; length > 0 && (at = strstr(at + 1, word));)
    if (at[-1] == ' ' && at[length] == ' ')
      return TRUE;
  return FALSE;
}

gboolean cas_any_word_is_in(GStrv words, const char *list) {
  for (; *words; words++)
    if (cas_word_is_in(*words, list))
      return TRUE;
  return FALSE;
}

gboolean cas_name_is_in(GStrv words, const char *list) {
  return words[0] && !words[1] && cas_word_is_in(words[0], list);
}
