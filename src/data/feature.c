#include "data/feature.h"

#include "core/error.h"

const char *const cas_feature_kind_ids[] = {"number", "log",   "gap",  "category", "no-category",
                                            "effect", "trend", "wave", "weekday",  NULL};

gboolean cas_feature_kind_is_categorical(CasFeatureKind kind) {
  switch (kind) {
  case CAS_FEATURE_NUMBER:
  case CAS_FEATURE_LOG:
  case CAS_FEATURE_GAP:
  case CAS_FEATURE_TREND:
  case CAS_FEATURE_WAVE:
  case CAS_FEATURE_WEEKDAY:
    return FALSE;
  case CAS_FEATURE_CATEGORY:
  case CAS_FEATURE_NO_CATEGORY:
  case CAS_FEATURE_EFFECT:
    return TRUE;
  }
  g_assert_not_reached();
}

void cas_feature_clear(CasFeature *feature) {
  g_free(feature->column);
  g_free(feature->category);
  g_clear_pointer(&feature->effects, g_array_unref);
}

GArray *cas_features_new(void) {
  GArray *features = g_array_new(FALSE, FALSE, sizeof(CasFeature));
  g_array_set_clear_func(features, (GDestroyNotify)cas_feature_clear);
  return features;
}

/* Such as "date (yearly sin)", or "date (daily cos 2)" for the one that turns twice a day. */
static char *label_wave(const CasFeature *feature) {
  gboolean yearly = feature->width > 1;
  double turns = round((yearly ? CAS_YEAR : 1) / feature->width);
  const char *function = feature->origin == 0 ? "sin" : "cos";
  g_autofree char *wave =
      turns > 1 ? g_strdup_printf("%s %g", function, turns) : g_strdup(function);
  return g_strdup_printf(yearly ? _("%s (yearly %s)") : _("%s (daily %s)"), feature->column, wave);
}

static char *label_weekday(const CasFeature *feature) {
  static const char *const names[] = {N_("Monday"), N_("Tuesday"),  N_("Wednesday"), N_("Thursday"),
                                      N_("Friday"), N_("Saturday"), N_("Sunday")};
  int day = (int)CLAMP(feature->origin - CAS_FIRST_MONDAY, 0, 6);
  return g_strdup_printf("%s = %s", feature->column, _(names[day]));
}

char *cas_feature_label(const CasFeature *feature) {
  switch (feature->kind) {
  case CAS_FEATURE_NUMBER:
    return g_strdup(feature->column);
  case CAS_FEATURE_LOG:
    return g_strdup_printf(_("%s (log)"), feature->column);
  case CAS_FEATURE_GAP:
  case CAS_FEATURE_NO_CATEGORY:
    return g_strdup_printf(_("%s is missing"), feature->column);
  case CAS_FEATURE_CATEGORY:
    return g_strdup_printf("%s = %s", feature->column, feature->category);
  case CAS_FEATURE_EFFECT:
    return g_strdup_printf("%s → %s", feature->column, feature->category);
  case CAS_FEATURE_TREND:
    return g_strdup_printf(_("%s (trend)"), feature->column);
  case CAS_FEATURE_WAVE:
    return label_wave(feature);
  case CAS_FEATURE_WEEKDAY:
    return label_weekday(feature);
  }
  g_assert_not_reached();
}

double cas_feature_decode(const CasFeature *feature, double encoded) {
  double x = feature->offset + (feature->factor != 0 ? encoded / feature->factor : 0);
  return feature->kind == CAS_FEATURE_LOG
             ? feature->origin + feature->width * copysign(expm1(fabs(x)), x)
             : x;
}
