#include "app/session/data-choices.h"

static GHashTable *copy_names(GHashTable *names) {
  GHashTable *copy = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  GHashTableIter iterator;
  gpointer name = NULL;
  gpointer value = NULL;
  if (names)
    g_hash_table_iter_init(&iterator, names);
  while (names && g_hash_table_iter_next(&iterator, &name, &value))
    g_hash_table_insert(copy, g_strdup(name), value);
  return copy;
}

CasDataChoices *cas_data_choices_copy(const CasDataChoices *choices) {
  CasDataChoices *copy = g_memdup2(choices, sizeof *choices);
  copy->source = g_strdup(choices->source);
  copy->sheet = g_strdup(choices->sheet);
  copy->missing = g_strdup(choices->missing);
  copy->not_missing = g_strdup(choices->not_missing);
  for (int part = 0; part < CAS_N_PARTS; part++)
    copy->part_files[part] = g_strdup(choices->part_files[part]);
  copy->features = g_strdup(choices->features);
  copy->time = g_strdup(choices->time);
  copy->known_ahead = g_strdupv(choices->known_ahead);
  copy->types = copy_names(choices->types);
  copy->roles = copy_names(choices->roles);
  return copy;
}

CasDataChoices *cas_data_choices_new(const char *source) {
  return cas_data_choices_copy(
      &(CasDataChoices){.source = (char *)source, .missing = "", .not_missing = ""});
}

void cas_data_choices_free(CasDataChoices *choices) {
  g_free(choices->source);
  g_free(choices->sheet);
  g_free(choices->missing);
  g_free(choices->not_missing);
  for (int part = 0; part < CAS_N_PARTS; part++)
    g_free(choices->part_files[part]);
  g_free(choices->features);
  g_free(choices->time);
  g_strfreev(choices->known_ahead);
  g_hash_table_unref(choices->types);
  g_hash_table_unref(choices->roles);
  g_free(choices);
}

static gboolean has_value(G_GNUC_UNUSED gpointer name, gpointer value, gpointer wanted) {
  return value == wanted;
}

void cas_data_choices_set_role(CasDataChoices *choices, const char *const *names, CasRole role) {
  if (role == CAS_ROLE_TARGET || role == CAS_ROLE_GROUP)
    g_hash_table_foreach_remove(choices->roles, has_value, GINT_TO_POINTER(role));
  if (role == CAS_ROLE_TARGET)
    choices->task = CAS_TASK_GUESS;
  for (; *names; names++)
    g_hash_table_insert(choices->roles, g_strdup(*names), GINT_TO_POINTER(role));
}

void cas_data_choices_set_type(CasDataChoices *choices, const char *const *names,
                               CasColumnType type) {
  for (; *names; names++)
    g_hash_table_insert(choices->types, g_strdup(*names), GINT_TO_POINTER(type));
}

void cas_data_choices_forget_columns(CasDataChoices *choices) {
  g_hash_table_remove_all(choices->types);
  g_hash_table_remove_all(choices->roles);
  choices->task = CAS_TASK_GUESS;
  choices->as_sequences = FALSE;
  choices->horizon = CAS_GUESSED_HORIZON;
  g_clear_pointer(&choices->time, g_free);
  g_clear_pointer(&choices->known_ahead, g_strfreev);
}

char *cas_pasted_folder(void) {
  return g_build_filename(g_get_user_data_dir(), "cascade-lab", "pasted", NULL);
}

gboolean cas_is_pasted(const char *source) {
  g_autofree char *folder = cas_pasted_folder();
  g_autofree char *parent = g_path_get_dirname(source);
  return g_str_equal(parent, folder);
}

CasSplitBy cas_data_choices_split_by(const CasDataChoices *choices) {
  return choices->for_preset && choices->split_by == CAS_SPLIT_GUESS ? CAS_SPLIT_RANDOM
                                                                     : choices->split_by;
}

gboolean cas_gap_may_be_label(const CasColumn *column) {
  return column->type == CAS_COLUMN_CATEGORY && column->missing > 0 && column->gap_spelling &&
         g_ascii_isalpha(column->gap_spelling[0]);
}

/* The list lives as long as `lists`. */
static const char *const *names_with(GHashTable *names, int wanted, GPtrArray *lists) {
  const char **list = g_new0(const char *, g_hash_table_size(names) + 1);
  g_ptr_array_add(lists, list);
  GHashTableIter iterator;
  gpointer name = NULL;
  gpointer value = NULL;
  g_hash_table_iter_init(&iterator, names);
  for (int count = 0; g_hash_table_iter_next(&iterator, &name, &value);)
    if (GPOINTER_TO_INT(value) == wanted)
      list[count++] = name;
  return list;
}

void cas_store_progress(double fraction, gpointer thousandths) {
  g_atomic_int_set((int *)thousandths, (int)(1000 * fraction));
}

/* NULL for none, which leaves the matter to a model that reads the file. */
static const char *const *split_spellings(const char *text, GPtrArray *memory) {
  char **spellings = g_strsplit(text, ";", -1);
  g_ptr_array_add(memory, spellings);
  for (char **spelling = spellings; *spelling; spelling++)
    g_ptr_array_add(memory, g_strstrip(*spelling));
  return *spellings ? (const char *const *)spellings : NULL;
}

CasReadOptions cas_data_choices_as_reading(const CasDataChoices *choices, GPtrArray *memory) {
  CasReadOptions options = {.encoding = choices->encoding,
                            .decimal_mark = choices->decimal_mark,
                            .header = choices->header,
                            .missing = split_spellings(choices->missing, memory),
                            .separator = choices->separator,
                            .sheet = choices->sheet,
                            .not_missing = split_spellings(choices->not_missing, memory),
                            .date_order = choices->date_order,
                            .uneven_rows = choices->uneven_rows,
                            .image = choices->image,
                            .features = choices->features};
  for (int part = 0; part < CAS_N_PARTS; part++)
    options.part_files[part] = choices->part_files[part];
  for (int type = 0; type < CAS_N_COLUMN_TYPES; type++)
    options.typed[type] = names_with(choices->types, type, memory);
  return options;
}

CasTable *cas_data_choices_load(const CasDataChoices *choices, int *progress,
                                GCancellable *cancellable, GError **error) {
  g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
  CasReadOptions options = cas_data_choices_as_reading(choices, memory);
  options.progress = cas_store_progress;
  options.progress_data = progress;
  return cas_table_load(choices->source, &options, cancellable, error);
}

CasTaskOptions cas_data_choices_as_task(const CasDataChoices *choices, GPtrArray *memory) {
  CasTaskOptions options = {.task = choices->task,
                            .ignored = names_with(choices->roles, CAS_ROLE_IGNORE, memory),
                            .targets = names_with(choices->roles, CAS_ROLE_TARGET, memory),
                            .inputs = names_with(choices->roles, CAS_ROLE_INPUT, memory),
                            .group = names_with(choices->roles, CAS_ROLE_GROUP, memory)[0],
                            .split_by = cas_data_choices_split_by(choices),
                            .time = choices->time,
                            .as_sequences = choices->as_sequences,
                            .horizon = MAX(choices->horizon, 0),
                            .known_ahead = (const char *const *)choices->known_ahead};
  for (int part = 0; part < CAS_N_PARTS; part++)
    options.split[part] = choices->split[part];
  return options;
}

CasProblem *cas_data_choices_draft(const CasDataChoices *choices, CasTable *table, GError **error) {
  g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
  CasTaskOptions options = cas_data_choices_as_task(choices, memory);
  return cas_problem_draft(table, &options, error);
}

CasPrediction *cas_data_choices_predict(const CasDataChoices *choices, CasModel *model,
                                        int *thousandths, GCancellable *cancellable,
                                        GError **error) {
  g_autoptr(GPtrArray) memory = g_ptr_array_new_with_free_func(g_free);
  CasReadOptions options = cas_data_choices_as_reading(choices, memory);
  options.progress = cas_store_progress;
  options.progress_data = thousandths;
  CasCases *cases = cas_cases_load(model, choices->source, &options, cancellable, error);
  return cases ? cas_predict(cases, cancellable, error) : NULL;
}
