/* The settings that runs really used. */
#include "algorithms/encoder.h"
#include "study/report/methods.h"
#include "study/wording.h"

static gboolean has_bearing(const CasSetup *setup, const CasSettingSpec *spec) {
  const CasCommonSettings *set = cas_settings_common(setup->settings);
  if (spec->offset == offsetof(CasCommonSettings, encoder_epochs) ||
      spec->offset == offsetof(CasCommonSettings, encoder_rate))
    return cas_encoder_code_size(setup->settings) > 0;
  if (spec->offset == offsetof(CasCommonSettings, prune_tolerance))
    return set->prune != 0;
  return spec->offset != offsetof(CasCommonSettings, fades) || set->batch_size > 0;
}

static const char *used_value(const CasSetup *setup, const CasSettingSpec *spec) {
  if (spec->offset == offsetof(CasCommonSettings, outputs) &&
      setup->encoding->task == CAS_TASK_REGRESSION)
    return cas_outputs_choices[CAS_OUTPUTS_LINEAR];
  return cas_settings_text(setup->settings, spec->key);
}

static char *describe_value(const GPtrArray *setups, const CasSettingSpec *spec) {
  gboolean is_number = spec->type == CAS_SETTING_INTEGER || spec->type == CAS_SETTING_REAL;
  const char *least = used_value(setups->pdata[0], spec);
  const char *most = least;
  for (guint i = 1; i < setups->len; i++) {
    const char *text = used_value(setups->pdata[i], spec);
    double number = g_ascii_strtod(text, NULL);
    if (is_number && number < g_ascii_strtod(least, NULL))
      least = text;
    else if (is_number ? number > g_ascii_strtod(most, NULL) : !g_str_equal(text, least))
      most = text;
  }
  if (g_str_equal(least, most))
    return g_strdup(least);
  return g_strdup_printf(is_number ? _("%s to %s") : _("%s or %s"), least, most);
}

char *cas_describe_settings(const GPtrArray *setups) {
  const CasSetup *first = setups->pdata[0];
  GString *text = g_string_new(NULL);
  for (const CasSettingSpec *spec = first->algorithm->settings; spec->key; spec++) {
    g_autofree char *value = has_bearing(first, spec) ? describe_value(setups, spec) : NULL;
    if (value)
      g_string_append_printf(text, "%s%s=%s", text->len > 0 ? ", " : "", spec->key, value);
  }
  return g_string_free(text, FALSE);
}

GPtrArray *cas_study_setups(const CasStudy *study, int dataset, int entrant) {
  GPtrArray *setups = g_ptr_array_new();
  for (int i = 0; i < cas_plan_trials(study->plan, dataset); i++) {
    const CasTrial *trial = cas_study_trial(study, (CasJob){dataset, entrant, i});
    /* A damaged study may hold another algorithm's run. */
    if (trial && trial->result &&
        trial->result->setup->algorithm == cas_plan_entrant(study->plan, entrant)->algorithm)
      g_ptr_array_add(setups, trial->result->setup);
  }
  return setups;
}

/* Automatic settings may differ by data set. Neighbours that agree share an entry. */
static void list_entrant(GPtrArray *pairs, const CasStudy *study, int entrant) {
  const CasStudyPlan *plan = study->plan;
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (int d = 0; d < (int)plan->datasets->len; d++) {
    g_autoptr(GPtrArray) setups = cas_study_setups(study, d, entrant);
    if (setups->len == 0)
      continue;
    char *settings = cas_describe_settings(setups);
    if (names->len > 0 && g_str_equal(settings, pairs->pdata[pairs->len - 1]))
      g_ptr_array_set_size(pairs, (int)pairs->len - 2);
    else
      g_ptr_array_set_size(names, 0);
    g_ptr_array_add(names, cas_plan_data(plan, d)->name);
    g_autofree char *data = cas_join_names(names, G_MAXUINT);
    cas_say(pairs, _("%s on %s"), cas_plan_entrant(plan, entrant)->label, data);
    g_ptr_array_add(pairs, settings);
  }
}

GPtrArray *cas_methods_settings(const CasStudy *study) {
  GPtrArray *pairs = cas_sentences_new();
  for (int e = 0; e < (int)study->plan->entrants->len; e++)
    list_entrant(pairs, study, e);
  return pairs;
}
