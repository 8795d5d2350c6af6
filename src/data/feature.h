#pragma once

/* A fitted transform from one column's value to one input or output of the network. Training,
 * prediction and the exports all run the same list of these.
 *
 * A value is a number, a date or the index of a category, and NaN for a gap. A new kind of
 * transform is a row of the enum; the compiler then names each switch that needs a case for it. */

#include "data/table.h"

#include <math.h>

/* The value of a category that the training rows did not have. */
#define CAS_UNSEEN (-1)

/* In days since 1970, as all dates are. */
#define CAS_YEAR 365.2425
#define CAS_FIRST_MONDAY 4

typedef enum {
  CAS_FEATURE_NUMBER,      /* the number, within its limits */
  CAS_FEATURE_LOG,         /* the same, as sign(d) log(1 + |d|) of d = (number - origin) / width */
  CAS_FEATURE_GAP,         /* 1 for a number that is missing or extreme, else 0 */
  CAS_FEATURE_CATEGORY,    /* 1 for the category `level`, else 0 */
  CAS_FEATURE_NO_CATEGORY, /* 1 for a gap among categories, else 0 */
  CAS_FEATURE_EFFECT,      /* the category's entry in `effects`; 0 for any other value */
  CAS_FEATURE_TREND,       /* a date, as a number within its limits */
  CAS_FEATURE_WAVE,        /* sin(2 pi (date - origin) / width) */
  CAS_FEATURE_WEEKDAY, /* 1 on the day that starts at `origin`, and every `width` days from it */
} CasFeatureKind;

typedef struct {
  double least, most;    /* a number beyond these is extreme, and counts as a gap */
  double floor, ceiling; /* any other is held between these */
} CasLimits;

#define CAS_NO_LIMITS ((CasLimits){-INFINITY, INFINITY, -INFINITY, INFINITY})

/* It owns its strings and its effects. */
typedef struct {
  CasFeatureKind kind;
  char *column;
  int field;     /* of an input: its column's index among the encoding's fields */
  double offset; /* every kind ends with (x - offset) * factor */
  double factor;

  /* Of numbers and dates. */
  double fill;      /* stands in for a gap */
  double low, high; /* of the training rows, extremes aside; NaN if a saved run does not say */
  CasLimits limits;
  double origin, width;

  /* Of categories. */
  char *category; /* the name of `level`; or of the class or target that the effects are on */
  int level;
  GArray *effects; /* float, one for each of the field's categories */
} CasFeature;

/* Untranslated names, in the order of CasFeatureKind and NULL-terminated. */
extern const char *const cas_feature_kind_ids[];

/* Whether that kind takes a category, rather than a number. */
gboolean cas_feature_kind_is_categorical(CasFeatureKind kind);

void cas_feature_clear(CasFeature *feature);

/* An array of CasFeature that frees what they own. */
GArray *cas_features_new(void);

/* Such as "width", or "colour = red". */
char *cas_feature_label(const CasFeature *feature);

/* FALSE for a gap or an extreme. */
static inline gboolean cas_limits_admit(const CasLimits *limits, double number) {
  return number >= limits->least && number <= limits->most;
}

static inline double cas_feature_limit(const CasFeature *feature, double number) {
  const CasLimits *limits = &feature->limits;
  return cas_limits_admit(limits, number) ? CLAMP(number, limits->floor, limits->ceiling)
                                          : feature->fill;
}

/* The transform before its scaling. export.c.in and export-onnx.c say the same in their languages.
 */
static inline double cas_feature_apply(const CasFeature *feature, double value) {
  switch (feature->kind) {
  case CAS_FEATURE_NUMBER:
  case CAS_FEATURE_TREND:
    return cas_feature_limit(feature, value);
  case CAS_FEATURE_LOG:
    value = (cas_feature_limit(feature, value) - feature->origin) / feature->width;
    return copysign(log1p(fabs(value)), value);
  case CAS_FEATURE_GAP:
    return !cas_limits_admit(&feature->limits, value);
  case CAS_FEATURE_CATEGORY:
    return value == feature->level;
  case CAS_FEATURE_NO_CATEGORY:
    return isnan(value) != 0;
  case CAS_FEATURE_EFFECT:
    return value >= 0 ? g_array_index(feature->effects, float, (int)value) : 0;
  case CAS_FEATURE_WAVE:
    return sin(2 * G_PI * (cas_feature_limit(feature, value) - feature->origin) / feature->width);
  case CAS_FEATURE_WEEKDAY:
    value = fmod(cas_feature_limit(feature, value) - feature->origin, feature->width);
    return fmod(value + feature->width, feature->width) < 1;
  }
  g_assert_not_reached();
}

/* From the column's own units to the network's. */
static inline float cas_feature_encode(const CasFeature *feature, double value) {
  double encoded = (cas_feature_apply(feature, value) - feature->offset) * feature->factor;
  return (float)CLAMP(encoded, -CAS_MAX_MAGNITUDE, CAS_MAX_MAGNITUDE);
}

/* Back to the number, for the kinds that keep it. For the others it undoes only the scaling. */
double cas_feature_decode(const CasFeature *feature, double encoded);
