/* The settings that runs really used. */
#include "algorithms/encoder.h"
#include "study/report/methods.h"
#include "study/wording.h"

static gboolean has_bearing(const CasSetup *setup, const CasSettingSpec *spec) {
  const CasCommonSettings *set = cas_settings_common(setup->settings);
  /* A run settles all that it has, so this one came with a later version. */
  if (cas_settings_is_auto(setup->settings, spec->key))
    return FALSE;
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

/* "key=value" for each of the algorithm's settings; empty for one that has no bearing. */
static GPtrArray *list_settings(const GPtrArray *setups) {
  const CasSetup *first = setups->pdata[0];
  GPtrArray *texts = cas_sentences_new();
  for (const CasSettingSpec *spec = first->algorithm->settings; spec->key; spec++) {
    g_autofree char *value = has_bearing(first, spec) ? describe_value(setups, spec) : NULL;
    g_ptr_array_add(texts, value ? g_strconcat(spec->key, "=", value, NULL) : g_strdup(""));
  }
  return texts;
}

/* Those whose flag in `varies`, which may be NULL, is as wanted. */
static char *join_settings(const GPtrArray *texts, const gboolean *varies, gboolean wanted) {
  GString *joined = g_string_new(NULL);
  for (guint i = 0; i < texts->len; i++)
    if (*(const char *)texts->pdata[i] && (!varies || varies[i] == wanted))
      g_string_append_printf(joined, "%s%s", joined->len > 0 ? ", " : "",
                             (const char *)texts->pdata[i]);
  return g_string_free(joined, FALSE);
}

char *cas_describe_settings(const GPtrArray *setups) {
  g_autoptr(GPtrArray) texts = list_settings(setups);
  return join_settings(texts, NULL, FALSE);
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

/* Automatic settings may differ by data set, and are then listed for each. */
static void list_entrant(GPtrArray *pairs, const CasStudy *study, int entrant) {
  g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  for (int d = 0; d < (int)study->plan->datasets->len; d++) {
    g_autoptr(GPtrArray) setups = cas_study_setups(study, d, entrant);
    if (setups->len == 0)
      continue;
    g_ptr_array_add(lists, list_settings(setups));
    g_ptr_array_add(names, cas_plan_data(study->plan, d)->name);
  }
  if (lists->len == 0)
    return;
  const GPtrArray *first = lists->pdata[0];
  g_autofree gboolean *varies = g_new0(gboolean, first->len);
  for (guint d = 1; d < lists->len; d++)
    for (guint i = 0; i < first->len; i++)
      varies[i] |= !g_str_equal(first->pdata[i], ((GPtrArray *)lists->pdata[d])->pdata[i]);
  g_autofree char *shared = join_settings(first, varies, FALSE);
  GString *text = g_string_new(shared);
  for (guint d = 0; d < lists->len; d++) {
    g_autofree char *own = join_settings(lists->pdata[d], varies, TRUE);
    if (*own)
      g_string_append_printf(g_string_append_c(text, '\n'), _("On %s: %s"),
                             (const char *)names->pdata[d], own);
  }
  g_ptr_array_add(pairs, g_strdup(cas_plan_entrant(study->plan, entrant)->label));
  g_ptr_array_add(pairs, g_string_free(text, FALSE));
}

GPtrArray *cas_methods_settings(const CasStudy *study) {
  GPtrArray *pairs = cas_sentences_new();
  for (int e = 0; e < (int)study->plan->entrants->len; e++)
    list_entrant(pairs, study, e);
  return pairs;
}
