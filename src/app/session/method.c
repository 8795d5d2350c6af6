#include "app/session/method.h"

#include "app/session/preferences.h"
#include "core/error.h"
#include "devices/devices.h"
#include "run/suitability.h"

struct _CasMethod {
  GObject parent;
  const CasAlgorithm *algorithm;
  const CasAlgorithm *suggested; /* until the user picks another */
  const char *suggested_assignment;
  GHashTable *offered; /* CasAlgorithm */
  const CasPreset *preset;
  CasTask task;
  CasSettings *settings;
  GHashTable *typed; /* a CasSettingSpec -> its text, valid or not */
  char *seed;
  char *device;
};

G_DEFINE_FINAL_TYPE(CasMethod, cas_method, G_TYPE_OBJECT)

const CasAlgorithm *cas_method_get_algorithm(CasMethod *self) {
  return self->algorithm;
}

const CasPreset *cas_method_get_preset(CasMethod *self) {
  return self->preset;
}

const CasSettings *cas_method_get_settings(CasMethod *self) {
  return self->settings;
}

const char *cas_method_get_seed(CasMethod *self) {
  return self->seed;
}

const char *cas_method_get_device(CasMethod *self) {
  return self->device;
}

void cas_method_set_device(CasMethod *self, const char *id) {
  g_free(self->device);
  self->device = g_strdup(id);
}

/* Takes the settings. */
static void replace(CasMethod *self, const CasAlgorithm *algorithm, const CasPreset *preset,
                    CasSettings *settings) {
  g_clear_pointer(&self->settings, cas_settings_free);
  g_hash_table_remove_all(self->typed);
  self->algorithm = algorithm;
  self->preset = preset;
  self->settings = settings;
  g_signal_emit_by_name(self, "changed");
}

void cas_method_choose(CasMethod *self, const CasAlgorithm *algorithm, const CasPreset *preset) {
  replace(self, algorithm, preset,
          cas_algorithm_settings(algorithm, preset ? preset->id : NULL, self->task, NULL));
}

void cas_method_suggest(CasMethod *self, const CasAlgorithm *algorithm, const char *assignment) {
  gboolean keeps_settings =
      assignment == self->suggested_assignment || g_hash_table_size(self->typed) > 0;
  if (self->algorithm != self->suggested || self->preset ||
      (algorithm == self->algorithm && keeps_settings))
    return;
  self->suggested = algorithm;
  self->suggested_assignment = assignment;
  CasSettings *settings = cas_algorithm_settings(algorithm, NULL, self->task, NULL);
  cas_settings_assign(settings, (const char *[]){assignment, NULL}, NULL);
  replace(self, algorithm, NULL, settings);
}

gboolean cas_method_offers(CasMethod *self, const CasAlgorithm *algorithm) {
  return g_hash_table_contains(self->offered, algorithm);
}

void cas_method_limit(CasMethod *self, const CasProblem *problem, const CasAlgorithm *fallback) {
  gboolean differs = FALSE;
  for (int i = 0; cas_algorithm_at(i); i++) {
    const CasAlgorithm *algorithm = cas_algorithm_at(i);
    if (problem ? cas_algorithm_suits(algorithm, problem, NULL)
                : algorithm->takes == CAS_TAKES_ROWS)
      differs |= g_hash_table_add(self->offered, (gpointer)algorithm);
    else
      differs |= g_hash_table_remove(self->offered, algorithm);
  }
  if (!cas_method_offers(self, self->algorithm)) {
    self->suggested = fallback;
    self->suggested_assignment = NULL;
    cas_method_choose(self, fallback, NULL);
  }
  if (differs)
    g_signal_emit_by_name(self, "limited");
}

void cas_method_set_task(CasMethod *self, CasTask task) {
  gboolean matters = task != self->task && self->preset && self->preset->regression_assignments;
  self->task = task;
  if (matters)
    cas_method_choose(self, self->algorithm, self->preset);
}

void cas_method_type_seed(CasMethod *self, const char *text) {
  g_free(self->seed);
  self->seed = g_strdup(text);
}

gboolean cas_method_type_setting(CasMethod *self, const CasSettingSpec *spec, const char *text) {
  char *typed = g_strdup(text);
  if (spec->type == CAS_SETTING_REAL)
    g_strdelimit(typed, ",", '.');
  g_hash_table_insert(self->typed, (gpointer)spec, typed);
  g_autoptr(CasSettings) trial = cas_settings_copy(self->settings);
  return cas_settings_set(trial, spec->key, typed, NULL);
}

void cas_method_adopt(CasMethod *self, const CasExperiment *experiment, CasTask task) {
  g_free(self->seed);
  self->seed = g_strdup_printf("%" G_GUINT64_FORMAT, experiment->seed);
  self->task = task;
  replace(self, experiment->algorithm,
          cas_algorithm_preset(experiment->algorithm, experiment->preset),
          cas_settings_copy(experiment->settings));
}

CasSettings *cas_method_read(CasMethod *self, CasExperiment *experiment, GError **error) {
  g_autofree char *seed = g_strstrip(g_strdup(self->seed));
  if (!g_ascii_string_to_unsigned(seed, 10, 0, G_MAXINT64, &experiment->seed, NULL)) {
    cas_error_set(error, CAS_ERROR_USAGE, _("The seed must be a whole number from 0, not “%s”."),
                  seed);
    return NULL;
  }
  g_autoptr(CasSettings) settings = cas_settings_copy(self->settings);
  for (const CasSettingSpec *spec = cas_settings_specs(settings); spec->key; spec++) {
    const char *text = g_hash_table_lookup(self->typed, spec);
    if (text && !cas_settings_set(settings, spec->key, text, error)) {
      g_prefix_error(error, "%s: ", _(spec->label));
      return NULL;
    }
  }
  experiment->algorithm = self->algorithm;
  experiment->preset = self->preset ? self->preset->id : NULL;
  experiment->device = self->device;
  experiment->settings = settings;
  return g_steal_pointer(&settings);
}

static void finalize(GObject *object) {
  CasMethod *self = CAS_METHOD(object);
  cas_settings_free(self->settings);
  g_hash_table_unref(self->typed);
  g_hash_table_unref(self->offered);
  g_free(self->seed);
  g_free(self->device);
  G_OBJECT_CLASS(cas_method_parent_class)->finalize(object);
}

static void cas_method_class_init(CasMethodClass *class) {
  G_OBJECT_CLASS(class)->finalize = finalize;
  g_signal_new("changed", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
  g_signal_new("limited", G_TYPE_FROM_CLASS(class), G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 0);
}

static void cas_method_init(CasMethod *self) {
  self->typed = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  self->seed = g_strdup("1");
  cas_preferences_get("device", "s", &self->device);
  if (!self->device || !cas_device_id_check(self->device, NULL))
    cas_method_set_device(self, "auto");
  self->suggested = cas_algorithm_at(0);
  self->offered = g_hash_table_new(NULL, NULL);
  cas_method_limit(self, NULL, self->suggested);
}
