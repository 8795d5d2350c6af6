#include "app/session/data-command.h"

#include "study/plan.h"

/* Nothing is added for a NULL or empty value. */
static void add(GString *command, const char *option, const char *value) {
  if (!value || !*value)
    return;
  g_autofree char *valid = g_utf8_make_valid(value, -1);
  g_autofree char *word = option ? g_strdup_printf("--%s=%s", option, valid) : g_strdup(valid);
  cas_command_append(command, word);
}

static void add_columns(GString *command, GHashTable *choices, const char *(*option_of)(int)) {
  g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(choices), (GCompareFunc)strcmp);
  for (const GList *name = names; name; name = name->next)
    add(command, option_of(GPOINTER_TO_INT(g_hash_table_lookup(choices, name->data))), name->data);
}

static void add_spellings(GString *command, const char *option, const char *text) {
  g_auto(GStrv) spellings = g_strsplit(text, ";", -1);
  for (char **spelling = spellings; *spelling; spelling++)
    add(command, option, g_strstrip(*spelling));
}

static const char *role_option(int role) {
  return cas_role_id(role);
}

static const char *type_option(int type) {
  return cas_column_type_id(type);
}

static void add_picture_options(GString *command, const CasDataChoices *choices) {
  if (choices->image.width > 0)
    g_string_append_printf(command, " --image-size=%dx%d", choices->image.width,
                           choices->image.height);
  if (choices->image.width > 0 && choices->image.channels > 0)
    g_string_append_printf(command, "x%d", choices->image.channels);
  add(command, "features", choices->features);
}

static void add_time_options(GString *command, const CasDataChoices *choices) {
  add(command, "time", choices->time);
  if (choices->as_sequences)
    g_string_append(command, " --sequences");
  if (choices->horizon > 0)
    g_string_append_printf(command, " --forecast=%d", choices->horizon);
  for (char **name = choices->known_ahead; name && *name; name++)
    add(command, "known-ahead", *name);
}

char *cas_data_choices_as_options(const CasDataChoices *choices) {
  const char *const headers[] = {NULL, "yes", "no"};
  const char *const date_orders[] = {NULL, "day-first", "month-first"};
  const char *const uneven_rows[] = {NULL, "gaps", "skip"};
  GString *command = g_string_new(NULL);
  add(command, NULL, choices->source);
  add(command, "sheet", choices->sheet);
  add(command, "encoding", choices->encoding);
  add(command, "separator", (char[]){choices->separator, '\0'});
  if (choices->decimal_mark)
    add(command, "decimal", choices->decimal_mark == ',' ? "comma" : "point");
  add(command, "header", headers[choices->header]);
  add_spellings(command, "missing", choices->missing);
  add_spellings(command, "not-missing", choices->not_missing);
  add(command, "date-order", date_orders[choices->date_order]);
  add(command, "uneven-rows", uneven_rows[choices->uneven_rows]);
  for (int part = CAS_VALIDATION; part < CAS_N_PARTS; part++)
    add(command, cas_part_id(part), choices->part_files[part]);
  add_columns(command, choices->types, type_option);
  add_columns(command, choices->roles, role_option);
  add_picture_options(command, choices);
  add_time_options(command, choices);
  if (choices->task != CAS_TASK_GUESS)
    add(command, "task", cas_task_id(choices->task));
  if (cas_data_choices_split_by(choices) != CAS_SPLIT_GUESS)
    add(command, "split-by", cas_split_by_id(cas_data_choices_split_by(choices)));
  char share[G_ASCII_DTOSTR_BUF_SIZE];
  for (int part = 0; choices->split[CAS_TRAIN] > 0 && part < CAS_N_PARTS; part++)
    g_string_append_printf(command, "%s%s", part == 0 ? " --split=" : ",",
                           g_ascii_dtostr(share, sizeof share, choices->split[part]));
  return g_string_free(command, FALSE);
}

char *cas_training_command(const CasDataChoices *choices, const CasExperiment *experiment) {
  const CasAlgorithm *algorithm = experiment->algorithm;
  g_autofree char *options = cas_data_choices_as_options(choices);
  GString *command = g_string_append(g_string_new("cascade-lab-cli train"), options);
  add(command, "algorithm", algorithm->id);
  add(command, "preset", experiment->preset);
  g_autoptr(CasSettings) usual = cas_algorithm_settings(
      algorithm, experiment->preset,
      experiment->series ? CAS_TASK_REGRESSION : experiment->problem->task, NULL);
  for (const CasSettingSpec *spec = algorithm->settings; spec->key; spec++) {
    const char *value = cas_settings_text(experiment->settings, spec->key);
    g_autofree char *assignment = g_strjoin("=", spec->key, value, NULL);
    if (!cas_settings_is(usual, spec->key, value))
      add(command, "set", assignment);
  }
  g_string_append_printf(command, " --seed=%" G_GUINT64_FORMAT, experiment->seed);
  if (g_strcmp0(experiment->device, "auto") != 0)
    add(command, "device", experiment->device);
  return g_string_free(command, FALSE);
}
