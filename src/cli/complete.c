/* What the shells' completion scripts ask for. No driver is loaded and no file is read. */
#include "algorithms/algorithm.h"
#include "cli/cli.h"
#include "data/samples.h"
#include "figures/study/figures.h"
#include "pretrained/catalogue.h"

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

static gboolean offer_values(const Offer *to, const CasOption *option) {
  offer_from_algorithms(*to, option->name);
  for (int i = 0; g_str_equal(option->name, "kind") && cas_figure_at(i); i++)
    offer(to, cas_figure_at(i)->id, "");
  for (int i = 0; g_str_equal(option->name, "kind") && cas_study_figure_at(i); i++)
    offer(to, cas_study_figure_at(i)->figure.id, "");
  /* In "auto|cpu|opencl[:N]" or "K|groups", what is in lower case stands for itself. */
  g_auto(GStrv) choices = g_strsplit_set(option->value, "|[", -1);
  for (char **choice = choices; *choice; choice++)
    if (g_ascii_islower(**choice))
      offer(to, *choice, "");
  return !g_regex_match_simple("FILE|DIR|DATA|\\.", option->value, 0, 0);
}

/* The option that `word` names, if it takes a value. */
static const CasOption *find_valued(const GArray *options, const char *word) {
  for (guint i = 0; i < options->len; i++) {
    const CasOption *option = &g_array_index(options, CasOption, i);
    gboolean is_long = g_str_has_prefix(word, "--") && g_str_equal(word + 2, option->name);
    gboolean is_short = strlen(word) == 2 && word[0] == '-' && word[1] == option->letter;
    if ((is_long || is_short) && option->value)
      return option;
  }
  return NULL;
}

static gboolean offer_arguments(Offer to, const CasCommand *command, const char *previous) {
  g_autoptr(GArray) options = cas_command_options(command);
  const CasOption *option = find_valued(options, previous);
  if (!option && strchr(to.typed, '=')) {
    g_autofree char *name = g_strndup(to.typed, strcspn(to.typed, "="));
    option = find_valued(options, name);
    to.n_kept = option ? strlen(name) + 1 : 0;
  }
  if (option)
    return offer_values(&to, option);
  if (*to.typed == '-' || command->operands == CAS_NO_OPERAND) {
    for (guint i = 0; i < options->len; i++)
      offer(&to, "--", g_array_index(options, CasOption, i).name);
    offer(&to, "--", "help");
    return TRUE;
  }
  if (g_strcmp0(command->usage, "NETWORK…") == 0) {
    for (int i = 0; cas_pretrained_at(i); i++)
      offer(&to, cas_pretrained_at(i)->name, "");
    return TRUE;
  }
  /* Offered any earlier, the samples would crowd out the files. */
  gboolean wants_sample = g_str_has_prefix(to.typed, "sample") && strstr(command->usage, "DATA");
  for (int i = 0; wants_sample && cas_sample_at(i); i++)
    offer(&to, CAS_SAMPLE_PREFIX, cas_sample_at(i)->id);
  return FALSE;
}

gboolean cas_print_completions(const CasCommand *const *commands, char **words) {
  int last = (int)g_strv_length(words) - 1;
  g_autoptr(GHashTable) printed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  Offer to = {last >= 0 ? words[last] : "", 0, printed};
  for (int i = 0; i < last; i++) {
    const CasCommand *command = cas_command_find(commands, words[i]);
    if (!command)
      return TRUE;
    if (!command->subcommands)
      return offer_arguments(to, command, words[last - 1]);
    commands = command->subcommands;
  }
  for (; *commands; commands++)
    offer(&to, (*commands)->name, "");
  return TRUE;
}
