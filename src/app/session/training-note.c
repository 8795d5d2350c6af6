/* A note is a GVariant in text form: its version, the data choices, and the method. */
#include "app/session/training-note.h"

#include "core/error.h"
#include "data/samples.h"

#define VERSION 3
#define VERSION_OF_TABLES 2 /* it has only the choices for a table */
#define TABLE_CHOICES "(aymsmsyyusayaya{su}a{su}u(ddd)suuu)"
#define CHOICES "(" TABLE_CHOICES "(iii)aymsbias)"
#define METHOD "(smstuas)"
#define NOTE(choices) G_VARIANT_TYPE("(u" choices METHOD ")")

/* The next session may start in another folder. */
static GVariant *pack_path(const char *path) {
  g_autofree char *whole = path && !g_str_has_prefix(path, CAS_SAMPLE_PREFIX)
                               ? g_canonicalize_filename(path, NULL)
                               : g_strdup(path);
  return g_variant_new_bytestring(whole ? whole : "");
}

static void pack_name(gpointer name, gpointer value, gpointer builder) {
  g_variant_builder_add(builder, "{su}", name, GPOINTER_TO_UINT(value));
}

static GVariant *pack_names(GHashTable *names) {
  GVariantBuilder builder;
  g_variant_builder_init(&builder, G_VARIANT_TYPE("a{su}"));
  g_hash_table_foreach(names, pack_name, &builder);
  return g_variant_builder_end(&builder);
}

static GVariant *pack_table_choices(const CasDataChoices *choices) {
  return g_variant_new(
      "(@aymsmsyyus@ay@ay@a{su}@a{su}u(ddd)suuu)", pack_path(choices->source), choices->sheet,
      choices->encoding, choices->separator, choices->decimal_mark, choices->header,
      choices->missing, pack_path(choices->part_files[CAS_VALIDATION]),
      pack_path(choices->part_files[CAS_TEST]), pack_names(choices->types),
      pack_names(choices->roles), choices->task, choices->split[CAS_TRAIN],
      choices->split[CAS_VALIDATION], choices->split[CAS_TEST], choices->not_missing,
      choices->date_order, choices->uneven_rows, choices->split_by);
}

static GVariant *pack_choices(const CasDataChoices *choices) {
  return g_variant_new("(@" TABLE_CHOICES "(iii)^aymsbi^as)", pack_table_choices(choices),
                       choices->image.width, choices->image.height, choices->image.channels,
                       choices->features ? choices->features : "", choices->time,
                       choices->as_sequences, MAX(choices->horizon, 0),
                       choices->known_ahead ? choices->known_ahead : (char *[]){NULL});
}

static GVariant *pack_method(const CasExperiment *experiment) {
  GVariantBuilder assignments;
  g_variant_builder_init(&assignments, G_VARIANT_TYPE_STRING_ARRAY);
  for (const CasSettingSpec *spec = experiment->algorithm->settings; spec->key; spec++)
    g_variant_builder_add_value(
        &assignments, g_variant_new_printf("%s=%s", spec->key,
                                           cas_settings_text(experiment->settings, spec->key)));
  return g_variant_new(METHOD, experiment->algorithm->id, experiment->preset, experiment->seed,
                       experiment->series ? CAS_TASK_REGRESSION : experiment->problem->task,
                       &assignments);
}

char *cas_training_note_new(const CasDataChoices *choices, const CasExperiment *experiment) {
  g_autoptr(GVariant) note = g_variant_ref_sink(g_variant_new(
      "(u@" CHOICES "@" METHOD ")", VERSION, pack_choices(choices), pack_method(experiment)));
  return g_variant_print(note, FALSE);
}

static void unpack_names(GVariantIter *names, guint last, GHashTable *table) {
  char *name = NULL;
  guint value = 0;
  while (g_variant_iter_next(names, "{su}", &name, &value))
    g_hash_table_insert(table, name, GUINT_TO_POINTER(MIN(value, last)));
}

static CasDataChoices *unpack_table_choices(GVariant *packed) {
  const char *source = NULL;
  const char *encoding = NULL;
  const char *files[CAS_N_PARTS] = {""};
  guint header = 0;
  guint task = 0;
  guint date_order = 0;
  guint uneven_rows = 0;
  guint split_by = 0;
  g_autoptr(GVariantIter) types = NULL;
  g_autoptr(GVariantIter) roles = NULL;
  CasDataChoices read = {0};
  g_variant_get(packed, "(^&aym&sm&syyu&s^&ay^&aya{su}a{su}u(ddd)&suuu)", &source, &read.sheet,
                &encoding, &read.separator, &read.decimal_mark, &header, &read.missing,
                &files[CAS_VALIDATION], &files[CAS_TEST], &types, &roles, &task,
                &read.split[CAS_TRAIN], &read.split[CAS_VALIDATION], &read.split[CAS_TEST],
                &read.not_missing, &date_order, &uneven_rows, &split_by);
  read.source = (char *)source;
  read.encoding = g_intern_string(encoding);
  read.header = MIN(header, CAS_HEADER_NO);
  read.task = MIN(task, CAS_TASK_REGRESSION);
  read.date_order = MIN(date_order, CAS_MONTH_FIRST);
  read.uneven_rows = MIN(uneven_rows, CAS_UNEVEN_SKIP);
  read.split_by = MIN(split_by, CAS_SPLIT_TIME);
  for (int part = 0; part < CAS_N_PARTS; part++)
    read.part_files[part] = *files[part] ? (char *)files[part] : NULL;
  CasDataChoices *choices = cas_data_choices_copy(&read);
  unpack_names(types, CAS_N_COLUMN_TYPES - 1, choices->types);
  unpack_names(roles, CAS_N_ROLES - 1, choices->roles);
  return choices;
}

static CasDataChoices *unpack_choices(GVariant *packed) {
  if (g_variant_is_of_type(packed, G_VARIANT_TYPE(TABLE_CHOICES)))
    return unpack_table_choices(packed);
  g_autoptr(GVariant) of_table = g_variant_get_child_value(packed, 0);
  CasDataChoices *choices = unpack_table_choices(of_table);
  const char *features = NULL;
  g_variant_get(packed, "(*(iii)^&aymsbi^as)", NULL, &choices->image.width, &choices->image.height,
                &choices->image.channels, &features, &choices->time, &choices->as_sequences,
                &choices->horizon, &choices->known_ahead);
  choices->features = *features ? g_strdup(features) : NULL;
  choices->horizon = MAX(choices->horizon, 0);
  return choices;
}

static GVariant *parse_either(const char *text, const GVariantType *type,
                              const GVariantType *older) {
  GVariant *parsed = g_variant_parse(type, text, NULL, NULL, NULL);
  return parsed ? parsed : g_variant_parse(older, text, NULL, NULL, NULL);
}

char *cas_data_choices_to_text(const CasDataChoices *choices) {
  g_autoptr(GVariant) packed = g_variant_ref_sink(pack_choices(choices));
  return g_variant_print(packed, FALSE);
}

CasDataChoices *cas_data_choices_from_text(const char *text) {
  g_autoptr(GVariant) packed =
      parse_either(text, G_VARIANT_TYPE(CHOICES), G_VARIANT_TYPE(TABLE_CHOICES));
  return packed ? unpack_choices(packed) : NULL;
}

static gboolean apply_method(GVariant *packed, CasMethod *method, GError **error) {
  const char *algorithm = NULL;
  g_autofree const char **assignments = NULL;
  guint task = 0;
  CasExperiment experiment = {0};
  g_variant_get(packed, "(&sm&stu^a&s)", &algorithm, &experiment.preset, &experiment.seed, &task,
                &assignments);
  experiment.algorithm = cas_algorithm_find(algorithm, NULL, error);
  g_autoptr(CasSettings) settings =
      experiment.algorithm ? cas_settings_new(experiment.algorithm->settings) : NULL;
  if (!settings || !cas_settings_assign(settings, assignments, error))
    return FALSE;
  experiment.settings = settings;
  cas_method_adopt(method, &experiment, MIN(task, CAS_TASK_REGRESSION));
  return TRUE;
}

gboolean cas_training_note_apply(const char *note, CasDataModel *data, CasMethod *method,
                                 GError **error) {
  g_autoptr(GVariant) parsed = parse_either(note, NOTE(CHOICES), NOTE(TABLE_CHOICES));
  g_autoptr(GVariant) choices = NULL;
  g_autoptr(GVariant) packed_method = NULL;
  guint version = 0;
  if (parsed)
    g_variant_get(parsed, "(u**)", &version, &choices, &packed_method);
  if (version != VERSION && version != VERSION_OF_TABLES)
    return cas_fail(error, CAS_ERROR_RUN_FILE,
                    _("The note on the interrupted run is damaged, or from another version."));
  if (!apply_method(packed_method, method, error))
    return FALSE;
  cas_data_model_open_with(data, unpack_choices(choices));
  return TRUE;
}
