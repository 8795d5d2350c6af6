#include "study/sweep.h"

#include "study/sweep-values.h"

static const CasSettingSpec *find_spec(const CasAlgorithm *algorithm, const char *key) {
  for (const CasSettingSpec *spec = algorithm->settings; spec->key; spec++)
    if (g_str_equal(spec->key, key))
      return spec;
  return NULL;
}

static gboolean has_axis(const CasEntrant *entrant, const CasSweepAxis *axis) {
  return g_str_equal(axis->key, CAS_ROWS_KEY) || find_spec(entrant->algorithm, axis->key);
}

/* Values that are written differently may be the same. */
static gboolean check_is_new(GHashTable *seen, const char *canonical, const CasSweepAxis *axis,
                             const char *value, GError **error) {
  return g_hash_table_add(seen, g_strdup(canonical)) ||
         cas_fail(error, CAS_ERROR_USAGE, _("The sweep of “%s” has the value %s twice."), axis->key,
                  value);
}

static gboolean check_rows(const CasSweepAxis *axis, GError **error) {
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (char **value = axis->values; *value; value++) {
    char *end = NULL;
    double rows = g_ascii_strtod(*value, &end);
    gboolean fits =
        g_str_equal(end, "%") ? rows <= 100 : !*end && rows == floor(rows) && rows <= CAS_MAX_ROWS;
    if (!(rows > 0) || !fits)
      return cas_fail(error, CAS_ERROR_USAGE,
                      _("The rows to train on must be a whole number, or a percentage up to 100, "
                        "not “%s”."),
                      *value);
    if (!check_is_new(seen, *value, axis, *value, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean check_values(const CasEntrant *entrant, const CasSweepAxis *axis, GError **error) {
  for (char **own = entrant->assignments; *own; own++) {
    g_autofree char *key = g_strstrip(g_strndup(*own, strcspn(*own, "=")));
    if (g_ascii_strcasecmp(key, axis->key) == 0)
      return cas_fail(error, CAS_ERROR_USAGE, _("The setting “%s” is both set and swept."),
                      axis->key);
  }
  g_autoptr(CasSettings) settings = cas_settings_new(entrant->algorithm->settings);
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (char **value = axis->values; *value; value++)
    if (!cas_settings_set(settings, axis->key, *value, error) ||
        !check_is_new(seen, cas_settings_text(settings, axis->key), axis, *value, error))
      return FALSE;
  return TRUE;
}

static gboolean check_axis(const CasStudyPlan *plan, const CasSweepAxis *axis, GError **error) {
  if (g_str_equal(axis->key, CAS_ROWS_KEY))
    return check_rows(axis, error);
  for (int e = 0; e < (int)plan->entrants->len; e++) {
    const CasEntrant *entrant = cas_plan_entrant(plan, e);
    if (has_axis(entrant, axis) && !check_values(entrant, axis, error)) {
      g_prefix_error(error, "%s: ", entrant->label);
      return FALSE;
    }
  }
  return TRUE;
}

/* That of the first algorithm that has the setting. */
static gboolean find_type(const CasStudyPlan *plan, const char *key, CasSettingType *type,
                          GError **error) {
  *type = CAS_SETTING_INTEGER;
  for (int e = 0; e < (int)plan->entrants->len; e++) {
    const CasSettingSpec *spec = find_spec(cas_plan_entrant(plan, e)->algorithm, key);
    if (spec) {
      *type = spec->type;
      return TRUE;
    }
  }
  if (g_str_equal(key, CAS_ROWS_KEY))
    return TRUE;
  if (plan->entrants->len != 1)
    return cas_fail(error, CAS_ERROR_USAGE, _("None of the algorithms has the setting “%s”."), key);
  /* Its refusal lists the settings that there are. */
  g_autoptr(CasSettings) settings =
      cas_settings_new(cas_plan_entrant(plan, 0)->algorithm->settings);
  return cas_settings_set(settings, key, "", error);
}

static gboolean add_axis(CasStudyPlan *plan, const char *sweep, GError **error) {
  const char *values = strchr(sweep, '=');
  if (!values)
    return cas_fail(error, CAS_ERROR_USAGE,
                    _("A sweep is written KEY=VALUE,VALUE or KEY=FROM..TO, not “%s”."), sweep);
  g_autofree char *key = g_strstrip(g_ascii_strdown(sweep, values - sweep));
  for (int axis = 0; axis < (int)plan->axes->len; axis++)
    if (g_str_equal(cas_plan_axis(plan, axis)->key, key))
      return cas_fail(error, CAS_ERROR_USAGE, _("The setting “%s” is swept twice."), key);
  if (plan->axes->len == CAS_MAX_AXES)
    return cas_fail(error, CAS_ERROR_USAGE, _("A sweep varies at most %d settings."), CAS_MAX_AXES);
  CasSettingType type = CAS_SETTING_INTEGER;
  GStrv list = find_type(plan, key, &type, error)
                   ? cas_parse_sweep_values(values + 1, type, CAS_MAX_COMBINATIONS, error)
                   : NULL;
  if (!list)
    return FALSE;
  CasSweepAxis *axis = g_new(CasSweepAxis, 1);
  *axis = (CasSweepAxis){g_steal_pointer(&key), list, (int)g_strv_length(list)};
  g_ptr_array_add(plan->axes, axis);
  return check_axis(plan, axis, error);
}

static double count_combinations(const CasStudyPlan *plan, const CasEntrant *base) {
  double count = 1;
  for (int a = 0; a < (int)plan->axes->len; a++)
    count *= has_axis(base, cas_plan_axis(plan, a)) ? cas_plan_axis(plan, a)->n_values : 1;
  return count;
}

/* The last axis changes fastest. */
static CasEntrant *combine(const CasStudyPlan *plan, int base, int combination) {
  const CasEntrant *from = cas_plan_base(plan, base);
  CasEntrant *entrant = g_new(CasEntrant, 1);
  *entrant = (CasEntrant){.algorithm = from->algorithm, g_strdup(from->preset), .base = base};
  for (int a = (int)plan->axes->len - 1; a >= 0; a--) {
    const CasSweepAxis *axis = cas_plan_axis(plan, a);
    entrant->levels[a] = has_axis(from, axis) ? combination % axis->n_values : -1;
    combination /= has_axis(from, axis) ? axis->n_values : 1;
  }
  GString *id = g_string_new(from->id);
  GString *label = g_string_new(from->label);
  g_autoptr(GStrvBuilder) assignments = g_strv_builder_new();
  g_strv_builder_addv(assignments, (const char **)from->assignments);
  for (int a = 0; a < (int)plan->axes->len; a++) {
    const CasSweepAxis *axis = cas_plan_axis(plan, a);
    if (entrant->levels[a] < 0)
      continue;
    g_autofree char *value = g_strconcat(axis->key, "=", axis->values[entrant->levels[a]], NULL);
    g_string_append_printf(id, ":%s", value);
    g_string_append_printf(label, " %s", value);
    if (!g_str_equal(axis->key, CAS_ROWS_KEY))
      g_strv_builder_add(assignments, value);
  }
  entrant->id = g_string_free(id, FALSE);
  entrant->label = g_string_free(label, FALSE);
  entrant->assignments = g_strv_builder_end(assignments);
  return entrant;
}

static gboolean add_axes(CasStudyPlan *plan, const char *const *sweeps, gboolean halves,
                         GError **error) {
  for (; sweeps && *sweeps; sweeps++)
    if (!add_axis(plan, *sweeps, error))
      return FALSE;
  if (halves && cas_plan_kind(plan) != CAS_STUDY_SWEEP)
    return cas_fail(error, CAS_ERROR_USAGE, _("Halving needs a sweep of at least one setting."));
  double count = 0;
  for (int e = 0; e < (int)plan->entrants->len; e++)
    count += count_combinations(plan, cas_plan_entrant(plan, e));
  return count <= CAS_MAX_COMBINATIONS ||
         cas_fail(error, CAS_ERROR_USAGE,
                  _("That is %.0f combinations, and a sweep has at most %d."), count,
                  CAS_MAX_COMBINATIONS);
}

gboolean cas_study_plan_sweep(CasStudyPlan *plan, const char *const *sweeps, gboolean halves,
                              GError **error) {
  if (!add_axes(plan, sweeps, halves, error)) {
    g_ptr_array_set_size(plan->axes, 0);
    return FALSE;
  }
  plan->halves = halves;
  while (plan->axes->len > 0 && plan->entrants->len > 0)
    g_ptr_array_add(plan->bases, g_ptr_array_steal_index(plan->entrants, 0));
  for (int base = 0; base < (int)plan->bases->len; base++) {
    int count = (int)count_combinations(plan, cas_plan_base(plan, base));
    for (int combination = 0; combination < count; combination++)
      g_ptr_array_add(plan->entrants, combine(plan, base, combination));
  }
  return TRUE;
}

const char *cas_sweep_value(const CasStudyPlan *plan, int entrant, int axis) {
  int level = cas_plan_entrant(plan, entrant)->levels[axis];
  return level < 0 ? NULL : cas_plan_axis(plan, axis)->values[level];
}

char *cas_sweep_axis_text(const CasSweepAxis *axis) {
  GString *text = g_string_new(axis->key);
  for (int i = 0; i < axis->n_values; i++) {
    g_autofree char *value = g_strdelimit(g_strdup(axis->values[i]), ",", 'x');
    g_string_append_printf(text, "%c%s", i == 0 ? '=' : ',', value);
  }
  return g_string_free(text, FALSE);
}
