#include "figures/rule-text.h"

#include "core/error.h"

#define DIGITS 3
#define MAX_DECIMALS 9
#define MAX_NAMED_CATEGORIES 2

char *cas_describe_value(const CasFeature *feature, double value) {
  double range = feature->high - feature->low;
  if (feature->kind == CAS_FEATURE_TREND)
    return cas_date_label(range > 10 ? round(value) : value);
  double size = range > 0 ? fmin(fabs(value), range) : fabs(value);
  double decimals = size > 1e-6 * fmax(range, 0) ? fmax(DIGITS - 1 - floor(log10(size)), 0) : 0;
  g_autofree char *digits =
      decimals > MAX_DECIMALS || fabs(value) >= 1e15
          ? g_strdup_printf("%.*g", DIGITS, fabs(value))
          : g_strdup_printf("%.15g", round(fabs(value) * pow(10, decimals)) / pow(10, decimals));
  return g_strconcat(value < 0 && !g_str_equal(digits, "0") ? "−" : "", digits, NULL);
}

static char *describe_bounds(const CasFeature *feature, const char *name, double low, double high) {
  g_autofree char *from =
      isfinite(low) ? cas_describe_value(feature, cas_feature_decode(feature, low)) : NULL;
  g_autofree char *to =
      isfinite(high) ? cas_describe_value(feature, cas_feature_decode(feature, high)) : NULL;
  if (from && to)
    return g_strdup_printf("%s < %s ≤ %s", from, name, to);
  if (from || to)
    return g_strdup_printf(from ? "%s > %s" : "%s ≤ %s", name, from ? from : to);
  return g_strdup(name);
}

static char *describe_categories(const CasEncoding *encoding, const CasFeature *feature, double low,
                                 double high) {
  const GPtrArray *categories = cas_encoding_field(encoding, feature->field)->categories;
  g_autoptr(GString) names = g_string_new(NULL);
  int count = 0;
  for (guint level = 0; level < MIN(categories->len, feature->effects->len); level++) {
    double encoded = cas_feature_encode(feature, level);
    if (encoded > low && encoded <= high && count++ < MAX_NAMED_CATEGORIES)
      g_string_append_printf(names, "%s%s", count > 1 ? ", " : "",
                             (const char *)categories->pdata[level]);
  }
  if (count > MAX_NAMED_CATEGORIES)
    return g_strdup_printf(_("%s in {%s, %d more}"), feature->column, names->str,
                           count - MAX_NAMED_CATEGORIES);
  return g_strdup_printf(_("%s in {%s}"), feature->column, names->str);
}

char *cas_describe_condition(const CasEncoding *encoding, int input, double low, double high) {
  if (!encoding) {
    g_autofree char *name = g_strdup_printf(_("code %d"), input + 1);
    return describe_bounds(&(CasFeature){.factor = 1}, name, low, high);
  }
  const CasFeature *feature = cas_encoding_input(encoding, input);
  g_autofree char *label = cas_feature_label(feature);
  gboolean holds = isfinite(low);
  switch (feature->kind) {
  case CAS_FEATURE_NUMBER:
  case CAS_FEATURE_LOG:
  case CAS_FEATURE_TREND:
    return describe_bounds(feature, feature->column, low, high);
  case CAS_FEATURE_WAVE:
    return describe_bounds(&(CasFeature){.offset = feature->offset, .factor = feature->factor},
                           label, low, high);
  case CAS_FEATURE_EFFECT:
    return describe_categories(encoding, feature, low, high);
  case CAS_FEATURE_GAP:
  case CAS_FEATURE_NO_CATEGORY:
    return holds ? g_strdup(label) : g_strdup_printf(_("%s is known"), feature->column);
  case CAS_FEATURE_CATEGORY:
    return holds ? g_strdup(label) : g_strdup_printf("%s ≠ %s", feature->column, feature->category);
  case CAS_FEATURE_WEEKDAY:
    return holds ? g_strdup(label) : g_strdup_printf(_("not %s"), label);
  }
  g_assert_not_reached();
}
