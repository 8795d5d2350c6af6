#include "core/settings.h"

#include "core/error.h"

#include <math.h>
#include <string.h>

#define NO_SIZES "none"

typedef struct {
  char *text;
  double number;
  gboolean is_auto;
  gboolean was_automatic;
} Value;

struct CasSettings {
  const CasSettingSpec *specs;
  int count;
  char *members; /* the struct */
  gsize size;
  Value values[];
};

static const char *const switch_choices[] = {"false", "true", NULL};

static gboolean parse_choice(const char *const *choices, const char *text, Value *value) {
  for (int i = 0; choices[i]; i++)
    if (g_ascii_strcasecmp(choices[i], text) == 0) {
      *value = (Value){g_strdup(choices[i]), .number = i};
      return TRUE;
    }
  return FALSE;
}

static gboolean parse_number(const CasSettingSpec *spec, const char *text, Value *value) {
  char *end = NULL;
  double number = g_ascii_strtod(text, &end);
  if (end == text || *end || !(number >= spec->min && number <= spec->max))
    return FALSE;
  if (spec->type == CAS_SETTING_INTEGER && number != floor(number))
    return FALSE;
  char canonical[G_ASCII_DTOSTR_BUF_SIZE];
  *value = (Value){g_strdup(g_ascii_formatd(canonical, sizeof canonical, "%.12g", number)),
                   .number = number};
  return TRUE;
}

static gboolean parse_sizes(const CasSettingSpec *spec, const char *text, Value *value) {
  if (g_ascii_strcasecmp(text, NO_SIZES) == 0) {
    *value = (Value){g_strdup(NO_SIZES), .number = 0};
    return TRUE;
  }
  g_auto(GStrv) words = g_strsplit(text, ",", CAS_MAX_SIZES);
  for (char **word = words; *word; word++)
    if (!g_ascii_string_to_unsigned(g_strstrip(*word), 10, (guint64)spec->min, (guint64)spec->max,
                                    NULL, NULL))
      return FALSE;
  if (*words)
    *value = (Value){g_strjoinv(",", words), .number = g_strv_length(words)};
  return *words != NULL;
}

static gboolean parse_value(const CasSettingSpec *spec, const char *text, Value *value) {
  switch (spec->type) {
  case CAS_SETTING_SWITCH:
    return parse_choice(switch_choices, text, value);
  case CAS_SETTING_CHOICE:
    return parse_choice(spec->choices, text, value);
  case CAS_SETTING_SIZES:
    return parse_sizes(spec, text, value);
  default:
    return parse_number(spec, text, value);
  }
}

static gboolean parse(const CasSettingSpec *spec, const char *text, Value *value) {
  if (!spec->batched || g_ascii_strcasecmp(text, CAS_SETTING_AUTO) != 0)
    return parse_value(spec, text, value);
  if (!parse_value(spec, spec->initial, value))
    return FALSE;
  value->is_auto = TRUE;
  return TRUE;
}

static int find(const CasSettings *settings, const char *key) {
  for (int i = 0; i < settings->count; i++)
    if (g_ascii_strcasecmp(settings->specs[i].key, key) == 0)
      return i;
  return -1;
}

static void store(CasSettings *settings, int index, Value value) {
  const CasSettingSpec *spec = &settings->specs[index];
  void *member = settings->members + spec->offset;
  g_free(settings->values[index].text);
  settings->values[index] = value;
  if (spec->type == CAS_SETTING_REAL)
    *(float *)member = (float)value.number;
  else
    *(int *)member = (int)value.number;
  g_auto(GStrv) words = g_strsplit(value.text, ",", -1);
  for (int i = 0; spec->type == CAS_SETTING_SIZES && i < (int)value.number; i++)
    ((CasSizes *)member)->sizes[i] = (int)g_ascii_strtoll(words[i], NULL, 10);
}

CasSettings *cas_settings_new(const CasSettingSpec *specs) {
  int count = 0;
  gsize size = 0;
  for (; specs[count].key; count++)
    size = MAX(size, specs[count].offset + sizeof(CasSizes));
  size = MAX(size, specs[count].offset);
  CasSettings *settings = g_malloc0(sizeof *settings + count * sizeof(Value));
  *settings = (CasSettings){specs, count, g_malloc0(size), size};
  for (int i = 0; i < count; i++) {
    Value value = {0};
    gboolean valid =
        parse(&specs[i], specs[i].batched ? CAS_SETTING_AUTO : specs[i].initial, &value);
    g_assert(valid);
    store(settings, i, value);
  }
  return settings;
}

CasSettings *cas_settings_copy(const CasSettings *settings) {
  CasSettings *copy = g_memdup2(settings, sizeof *settings + settings->count * sizeof(Value));
  copy->members = g_memdup2(settings->members, settings->size);
  for (int i = 0; i < copy->count; i++)
    copy->values[i].text = g_strdup(copy->values[i].text);
  return copy;
}

void cas_settings_free(CasSettings *settings) {
  for (int i = 0; i < settings->count; i++)
    g_free(settings->values[i].text);
  g_free(settings->members);
  g_free(settings);
}

const CasSettingSpec *cas_settings_specs(const CasSettings *settings) {
  return settings->specs;
}

const void *cas_settings_values(const CasSettings *settings) {
  return settings->members;
}

void *cas_settings_edit(CasSettings *settings) {
  return settings->members;
}

static char *list_keys(const CasSettings *settings) {
  GString *keys = g_string_new(NULL);
  for (int i = 0; i < settings->count; i++)
    g_string_append_printf(keys, "%s%s", i ? ", " : "", settings->specs[i].key);
  return g_string_free(keys, FALSE);
}

gboolean cas_settings_set(CasSettings *settings, const char *key, const char *text,
                          GError **error) {
  int index = find(settings, key);
  if (index < 0) {
    g_autofree char *keys = list_keys(settings);
    return cas_fail(error, CAS_ERROR_USAGE,
                    _("This algorithm has no setting “%s”. Its settings are: %s."), key, keys);
  }
  g_autofree char *trimmed = g_strstrip(g_strdup(text));
  Value value;
  if (!parse(&settings->specs[index], trimmed, &value)) {
    g_autofree char *range = cas_setting_describe_range(&settings->specs[index]);
    return cas_fail(error, CAS_ERROR_USAGE, _("The setting “%s” must be %s, not “%s”."), key, range,
                    text);
  }
  store(settings, index, value);
  return TRUE;
}

gboolean cas_settings_assign(CasSettings *settings, const char *const *assignments,
                             GError **error) {
  for (; assignments && *assignments; assignments++) {
    g_auto(GStrv) halves = g_strsplit(*assignments, "=", 2);
    if (g_strv_length(halves) != 2)
      return cas_fail(error, CAS_ERROR_USAGE, _("A setting is written KEY=VALUE, not “%s”."),
                      *assignments);
    if (!cas_settings_set(settings, g_strstrip(halves[0]), halves[1], error))
      return FALSE;
  }
  return TRUE;
}

static const Value *lookup(const CasSettings *settings, const char *key) {
  int index = find(settings, key);
  g_assert(index >= 0);
  return &settings->values[index];
}

const char *cas_settings_text(const CasSettings *settings, const char *key) {
  return lookup(settings, key)->is_auto ? CAS_SETTING_AUTO : lookup(settings, key)->text;
}

int cas_settings_int(const CasSettings *settings, const char *key) {
  return (int)lookup(settings, key)->number;
}

gboolean cas_settings_is(const CasSettings *settings, const char *key, const char *text) {
  return g_str_equal(cas_settings_text(settings, key), text);
}

GArray *cas_settings_sizes(const CasSettings *settings, const char *key) {
  GArray *sizes = g_array_new(FALSE, FALSE, sizeof(int));
  g_auto(GStrv) words = g_strsplit(lookup(settings, key)->text, ",", -1);
  for (int i = 0; i < cas_settings_int(settings, key); i++)
    g_array_append_vals(sizes, &(int){(int)g_ascii_strtoll(words[i], NULL, 10)}, 1);
  return sizes;
}

gboolean cas_settings_has(const CasSettings *settings, const char *key) {
  return find(settings, key) >= 0;
}

static int find_open(const CasSettings *settings, const void *member) {
  for (int i = 0; i < settings->count; i++)
    if (settings->members + settings->specs[i].offset == member &&
        (settings->specs[i].batched ? settings->values[i].is_auto
                                    : settings->values[i].number == 0))
      return i;
  return -1;
}

void cas_settings_fill_in(CasSettings *settings, const void *member, double value) {
  int index = find_open(settings, member);
  if (index < 0)
    return;
  const CasSettingSpec *spec = &settings->specs[index];
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  gboolean is_real = spec->type == CAS_SETTING_REAL;
  g_ascii_formatd(text, sizeof text, is_real ? "%.3g" : "%.0f", CLAMP(value, spec->min, spec->max));
  cas_settings_set(settings, spec->key, spec->choices ? spec->choices[(int)value] : text, NULL);
  settings->values[index].was_automatic = TRUE;
}

gboolean cas_settings_was_automatic(const CasSettings *settings, const char *key) {
  return lookup(settings, key)->was_automatic;
}

void cas_settings_mark_automatic(CasSettings *settings, const char *key) {
  if (cas_settings_has(settings, key))
    settings->values[find(settings, key)].was_automatic = TRUE;
}

static gboolean follows_data(const CasSettingSpec *spec) {
  return g_strcmp0(spec->batched, CAS_SETTING_AUTO) == 0;
}

gboolean cas_settings_is_auto(const CasSettings *settings, const char *key) {
  return lookup(settings, key)->is_auto;
}

void cas_settings_resolve(CasSettings *settings, gboolean batched) {
  for (int i = 0; i < settings->count; i++) {
    const CasSettingSpec *spec = &settings->specs[i];
    if (!settings->values[i].is_auto || follows_data(spec))
      continue;
    cas_settings_set(settings, spec->key, batched ? spec->batched : spec->initial, NULL);
    settings->values[i].was_automatic = TRUE;
  }
}

static char *describe_values(const CasSettingSpec *spec) {
  if (spec->type == CAS_SETTING_SWITCH || spec->type == CAS_SETTING_CHOICE) {
    const char *const *choices = spec->type == CAS_SETTING_SWITCH ? switch_choices : spec->choices;
    g_autofree char *list = g_strjoinv(", ", (char **)choices);
    return g_strdup_printf(_("one of %s"), list);
  }
  char min[G_ASCII_DTOSTR_BUF_SIZE];
  char max[G_ASCII_DTOSTR_BUF_SIZE];
  g_ascii_formatd(min, sizeof min, "%.12g", spec->min);
  g_ascii_formatd(max, sizeof max, "%.12g", spec->max);
  if (spec->type == CAS_SETTING_SIZES)
    return g_strdup_printf(_("none, or up to %d sizes from %s to %s, such as 32,16"), CAS_MAX_SIZES,
                           min, max);
  if (spec->type == CAS_SETTING_INTEGER)
    return g_strdup_printf(_("a whole number from %s to %s"), min, max);
  return g_strdup_printf(_("a number from %s to %s"), min, max);
}

char *cas_setting_describe_range(const CasSettingSpec *spec) {
  g_autofree char *values = describe_values(spec);
  if (!spec->batched)
    return g_steal_pointer(&values);
  if (follows_data(spec))
    return g_strdup_printf(_("%s, or auto to suit the data"), values);
  return g_strdup_printf(_("%s, or auto for %s (%s with mini-batches)"), values, spec->initial,
                         spec->batched);
}
