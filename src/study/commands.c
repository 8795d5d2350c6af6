/* The shell commands that belong to a plan. */
#include "study/sweep.h"

void cas_command_append_entrants(GString *command, const CasStudyPlan *plan) {
  const GPtrArray *entrants = plan->axes->len > 0 ? plan->bases : plan->entrants;
  g_autoptr(GString) ids = g_string_new(NULL);
  for (guint e = 0; e < entrants->len; e++) {
    const CasEntrant *entrant = entrants->pdata[e];
    if (!entrant->is_outside)
      g_string_append_printf(ids, "%s%s", e > 0 ? "," : "", entrant->id);
  }
  g_string_append(command, " --algorithms");
  cas_command_append(command, ids->str);
  for (int axis = 0; axis < (int)plan->axes->len; axis++) {
    g_autofree char *values = cas_sweep_axis_text(cas_plan_axis(plan, axis));
    g_string_append(command, " --sweep");
    cas_command_append(command, values);
  }
  g_string_append(command, plan->halves ? " --halving" : plan->is_race ? " --race" : "");
}

/* Those of `compare` that say how to read the data and what to learn, which `train` has too. */
static void append_data_options(GString *command, char **words) {
  static const char *const switches[] = {"--json",    "--all-metrics", "--halving", "--race",
                                         "--dry-run", "--sequences",   "--",        NULL};
  static const char *const own[] = {"--algorithms", "--sweep",   "--folds",  "--preset", "--set",
                                    "--seed",       "--runs",    "--output", "-o",       "--shard",
                                    "--device",     "--threads", NULL};
  for (char **word = words; *word && !g_str_equal(*word, "&&"); word++) {
    if (**word != '-' || g_strv_contains(switches, *word))
      continue;
    g_autofree char *name = g_strndup(*word, strcspn(*word, "="));
    gboolean is_kept = !g_strv_contains(own, name);
    if (is_kept)
      cas_command_append(command, *word);
    if (strchr(*word, '=') || !word[1])
      continue;
    word++;
    if (is_kept)
      cas_command_append(command, *word);
  }
}

/* Data sets that were read in different ways have a command each, joined by &&. */
static char **find_command(char **words, const char *source) {
  char **start = words;
  for (char **word = words; *word; word++) {
    if (g_str_equal(*word, "&&"))
      start = word + 1;
    gboolean is_value = word > words && g_str_has_prefix(word[-1], "--") && !strchr(word[-1], '=');
    if (g_str_equal(*word, source) && !is_value)
      return start;
  }
  return words;
}

/* A preset has the rows split at random, for the other entrants too. */
static gboolean owes_split_to_preset(const CasStudyPlan *plan, const CasStudyData *data,
                                     const CasEntrant *entrant) {
  gboolean any = FALSE;
  for (int base = 0; base < (int)plan->bases->len; base++)
    any |= cas_plan_base(plan, base)->preset != NULL;
  return any && !entrant->preset && data->split_by == CAS_SPLIT_RANDOM;
}

char *cas_sweep_train_command(const CasStudyPlan *plan, int dataset, int entrant) {
  const CasStudyData *data = cas_plan_data(plan, dataset);
  const CasEntrant *who = cas_plan_entrant(plan, entrant);
  g_auto(GStrv) words = NULL;
  if (!plan->command || !g_shell_parse_argv(plan->command, NULL, &words, NULL))
    return NULL;
  GString *command = g_string_new("cascade-lab-cli train");
  g_autofree char *source = g_strconcat(*data->source == '-' ? "./" : "", data->source, NULL);
  cas_command_append(command, source);
  append_data_options(command, find_command(words, data->source));
  if (owes_split_to_preset(plan, data, who) && !strstr(command->str, " --split-by"))
    g_string_append(command, " --split-by random");
  g_string_append_printf(command, " --algorithm %s", who->algorithm->id);
  if (who->preset) {
    g_string_append(command, " --preset");
    cas_command_append(command, who->preset);
  }
  for (char **assignment = who->assignments; *assignment; assignment++) {
    g_string_append(command, " --set");
    cas_command_append(command, *assignment);
  }
  g_string_append_printf(command, " --seed %" G_GUINT64_FORMAT, plan->first_seed);
  if (!g_str_equal(plan->device, "auto")) {
    g_string_append(command, " --device");
    cas_command_append(command, plan->device);
  }
  return g_string_free(command, FALSE);
}
