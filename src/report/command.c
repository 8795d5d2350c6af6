#include "core/error.h"
#include "report/sections.h"

#define LINE_COLUMNS 84
#define PIECE_COLUMNS 76

/* How many words from this one on say where results go. */
static int count_output_words(char **word) {
  static const char *const with_values[] = {"-o", "--output", "--checkpoints", "--checkpoint-every",
                                            "--threads"};
  for (gsize i = 0; i < G_N_ELEMENTS(with_values); i++)
    if (g_str_has_prefix(*word, with_values[i])) {
      char after = (*word)[strlen(with_values[i])];
      if (after == '\0' || after == '=')
        return after == '\0' && word[1] ? 2 : 1;
    }
  return g_str_equal(*word, "--json");
}

static char *quote(const char *start, const char *end) {
  g_autofree char *piece = g_strndup(start, end - start);
  g_autoptr(GString) quoted = g_string_new(NULL);
  cas_command_append(quoted, piece);
  return g_strdup(quoted->str + 1);
}

/* A word that fits no line goes on after a backslash, with each piece quoted by itself. It
 * starts a new line unless it leaves `spare` columns on this one. */
static void append_word(GString *text, const char *word, int spare) {
  const char *start = word;
  do {
    const char *end = start + strlen(start);
    g_autofree char *piece = quote(start, end);
    while (cas_text_columns(piece) > PIECE_COLUMNS) {
      end = g_utf8_offset_to_pointer(start,
                                     MIN(g_utf8_pointer_to_offset(start, end) - 1, PIECE_COLUMNS));
      g_free(piece);
      piece = quote(start, end);
    }
    const char *line = strrchr(text->str, '\n');
    if (start > word)
      g_string_append(text, "\\\n");
    else if (text->len > 0 &&
             cas_text_columns(line ? line : text->str) + cas_text_columns(piece) + spare + 3 >
                 LINE_COLUMNS)
      g_string_append(text, " \\\n  ");
    else if (text->len > 0)
      g_string_append_c(text, ' ');
    g_string_append(text, piece);
    start = end;
  } while (*start);
}

char *cas_printable_command(const char *command, gboolean keeps_output) {
  g_auto(GStrv) words = NULL;
  if (!command || !g_utf8_validate(command, -1, NULL) ||
      !g_shell_parse_argv(command, NULL, &words, NULL))
    return NULL;
  GString *text = g_string_new(NULL);
  gboolean in_options = !keeps_output;
  for (char **word = words; *word;) {
    in_options &= !g_str_equal(*word, "--");
    int skipped = in_options ? count_output_words(word) : 0;
    gboolean has_value = **word == '-' && word[1] && *word[1] != '-' && !strchr(*word, '=');
    if (skipped == 0)
      append_word(text, *word, has_value ? cas_text_columns(word[1]) + 1 : 0);
    word += MAX(skipped, 1);
  }
  return g_string_free(text, FALSE);
}

const char *cas_repeat_doubt(const CasRun *run) {
  if (run->outcome == CAS_OUTCOME_STOPPED)
    return _("Training was stopped by hand, where this command goes on to its end.");
  if (cas_settings_common(run->setup->settings)->seconds > 0)
    return _("With a time budget, the result depends on the speed of the machine.");
  return NULL;
}
