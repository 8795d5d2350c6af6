#include "algorithms/algorithm.h"
#include "algorithms/registered.h"
#include "core/error.h"

#define DECLARE(name) extern const CasAlgorithm name;
CAS_ALGORITHMS(DECLARE)

#define ADDRESS(name) &(name),
static const CasAlgorithm *const algorithms[] = {CAS_ALGORITHMS(ADDRESS)};

const CasAlgorithm *cas_algorithm_default(gboolean for_sample) {
  return for_sample ? &cas_casper : &cas_auto;
}

const CasAlgorithm *cas_algorithm_at(int index) {
  return index < (int)G_N_ELEMENTS(algorithms) ? algorithms[index] : NULL;
}

char *cas_algorithm_cite(const CasAlgorithm *algorithm, const char *text) {
  return algorithm->citation ? g_strdup_printf("%s (%s)", text, algorithm->citation)
                             : g_strdup(text);
}

const CasPreset *cas_algorithm_preset(const CasAlgorithm *algorithm, const char *id) {
  for (const CasPreset *preset = algorithm->presets; id && preset && preset->id; preset++)
    if (g_ascii_strcasecmp(preset->id, id) == 0)
      return preset;
  return NULL;
}

const CasAlgorithm *cas_algorithm_find(const char *id, const char *preset, GError **error) {
  g_autoptr(GString) ids = g_string_new(NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(algorithms); i++) {
    if (id ? g_ascii_strcasecmp(algorithms[i]->id, id) == 0
           : cas_algorithm_preset(algorithms[i], preset) != NULL)
      return algorithms[i];
    g_string_append_printf(ids, "%s%s", i ? ", " : "", algorithms[i]->id);
  }
  if (!id)
    return &cas_cascor; /* It has every preset, and so can list them when this one is refused. */
  cas_error_set(error, CAS_ERROR_USAGE, _("There is no algorithm “%s”. The algorithms are: %s."),
                id, ids->str);
  return NULL;
}

static void refuse_preset(const CasAlgorithm *algorithm, const char *id, GError **error) {
  g_autoptr(GString) ids = g_string_new(NULL);
  for (const CasPreset *preset = algorithm->presets; preset && preset->id; preset++)
    g_string_append_printf(ids, "%s%s", ids->len ? ", " : "", preset->id);
  cas_error_set(error, CAS_ERROR_USAGE, _("%s has no preset “%s”. Its presets: %s."),
                _(algorithm->name), id, ids->len ? ids->str : _("none"));
}

CasSettings *cas_algorithm_settings(const CasAlgorithm *algorithm, const char *preset, CasTask task,
                                    GError **error) {
  g_autoptr(CasSettings) settings = cas_settings_new(algorithm->settings);
  cas_settings_assign(settings, algorithm->defaults, NULL);
  if (!preset)
    return g_steal_pointer(&settings);
  const CasPreset *found = cas_algorithm_preset(algorithm, preset);
  if (!found) {
    refuse_preset(algorithm, preset, error);
    return NULL;
  }
  if (!cas_settings_assign(settings, found->assignments, error) ||
      (task == CAS_TASK_REGRESSION &&
       !cas_settings_assign(settings, found->regression_assignments, error)))
    return NULL;
  return g_steal_pointer(&settings);
}
