/* What the shells' completion scripts ask for. No driver is loaded and no file is read. */
#include "algorithms/algorithm.h"
#include "cli/outline.h"
#include "data/samples.h"
#include "figures/study/figures.h"

typedef struct {
  const char *typed;
  gsize n_kept; /* bytes of it, such as "--set=", that stand before what is offered */
  GHashTable *printed;
} Offer;

static void offer(const Offer *to, const char *first, const char *second) {
  char *word = g_strdup_printf("%.*s%s%s", (int)to->n_kept, to->typed, first, second);
  if (g_hash_table_add(to->printed, word) && g_str_has_prefix(word, to->typed))
    puts(word);
}

static void offer_settings(const Offer *to, const CasAlgorithm *algorithm) {
  for (const CasSettingSpec *spec = algorithm->settings; spec->key; spec++) {
    g_autofree char *key = g_strconcat(spec->key, "=", NULL);
    if (!g_str_has_prefix(to->typed + to->n_kept, key))
      offer(to, key, "");
    else
      for (int i = 0; spec->type == CAS_SETTING_CHOICE && spec->choices[i]; i++)
        offer(to, key, spec->choices[i]);
  }
}

static void offer_from_algorithms(Offer to, const char *option) {
  const char *comma = strrchr(to.typed, ',');
  if (comma && g_str_equal(option, "algorithms"))
    to.n_kept = comma + 1 - to.typed;
  for (int i = 0; cas_algorithm_at(i); i++) {
    const CasAlgorithm *algorithm = cas_algorithm_at(i);
    if (g_str_has_prefix(option, "algorithm"))
      offer(&to, algorithm->id, "");
    else if (g_str_equal(option, "set"))
      offer_settings(&to, algorithm);
    else if (g_str_equal(option, "preset"))
      for (const CasPreset *preset = algorithm->presets; preset && preset->id; preset++)
        offer(&to, preset->id, "");
  }
}

static gboolean offer_values(const Offer *to, const GOptionEntry *option) {
  offer_from_algorithms(*to, option->long_name);
  for (int i = 0; g_str_equal(option->long_name, "kind") && cas_figure_at(i); i++)
    offer(to, cas_figure_at(i)->id, "");
  for (int i = 0; g_str_equal(option->long_name, "kind") && cas_study_figure_at(i); i++)
    offer(to, cas_study_figure_at(i)->figure.id, "");
  /* In "auto|cpu|opencl[:N]" or "K|groups", what is in lower case stands for itself. */
  g_auto(GStrv) choices = g_strsplit_set(option->arg_description, "|[", -1);
  for (char **choice = choices; *choice; choice++)
    if (g_ascii_islower(**choice))
      offer(to, *choice, "");
  return !g_regex_match_simple("FILE|DIR|DATA|\\.", option->arg_description, 0, 0);
}

/* The option that `word` names, if it takes a value. */
static const GOptionEntry *find_valued(const CasOutline *outline, const char *word) {
  for (guint i = 0; i < outline->options->len; i++) {
    const GOptionEntry *option = &g_array_index(outline->options, GOptionEntry, i);
    gboolean is_long = g_str_has_prefix(word, "--") && g_str_equal(word + 2, option->long_name);
    gboolean is_short = strlen(word) == 2 && word[0] == '-' && word[1] == option->short_name;
    if ((is_long || is_short) && option->arg_description)
      return option;
  }
  return NULL;
}

static gboolean offer_arguments(Offer to, const CasOutline *outline, const char *previous) {
  const GOptionEntry *option = find_valued(outline, previous);
  if (!option && strchr(to.typed, '=')) {
    g_autofree char *name = g_strndup(to.typed, strcspn(to.typed, "="));
    option = find_valued(outline, name);
    to.n_kept = option ? strlen(name) + 1 : 0;
  }
  if (option)
    return offer_values(&to, option);
  gboolean has_operands = outline->operands && g_ascii_isupper(*outline->operands);
  if (*to.typed == '-' || !has_operands) {
    for (guint i = 0; i < outline->options->len; i++)
      offer(&to, "--", g_array_index(outline->options, GOptionEntry, i).long_name);
    offer(&to, "--", "help");
    return TRUE;
  }
  /* Offered any earlier, the samples would crowd out the files. */
  gboolean wants_sample = g_str_has_prefix(to.typed, "sample") && strstr(outline->operands, "DATA");
  for (int i = 0; wants_sample && cas_sample_at(i); i++)
    offer(&to, CAS_SAMPLE_PREFIX, cas_sample_at(i)->id);
  return FALSE;
}

gboolean cas_print_completions(const CasCommandEntry *commands, int n_commands, char **words) {
  guint n_words = g_strv_length(words);
  g_autoptr(GHashTable) printed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  Offer to = {n_words > 0 ? words[n_words - 1] : "", 0, printed};
  const CasCommandEntry *command = NULL;
  for (int i = 0; i < n_commands; i++)
    if (n_words <= 1)
      offer(&to, commands[i].name, "");
    else if (g_str_equal(words[0], commands[i].name))
      command = &commands[i];
  if (!command)
    return TRUE;

  const char *word = NULL;
  for (int i = 0; cas_outline_word_at(command, i); i++)
    if (n_words == 2)
      offer(&to, cas_outline_word_at(command, i), "");
    else if (g_str_equal(words[1], cas_outline_word_at(command, i)))
      word = words[1];
  if (!word && cas_outline_word_at(command, 0))
    return TRUE;
  g_autoptr(CasOutline) outline = cas_outline_new(command, word);
  return offer_arguments(to, outline, words[n_words - 2]);
}
