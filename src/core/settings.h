#pragma once

#include <glib.h>

typedef enum {
  CAS_SETTING_INTEGER,
  CAS_SETTING_REAL,
  CAS_SETTING_SWITCH,
  CAS_SETTING_CHOICE,
  CAS_SETTING_SIZES, /* whole numbers with commas between, or "none" */
} CasSettingType;

/* One row of a settings table, which ends with a NULL key. The table yields the form in the
 * window, --set, --help, validation and the saved form. */
typedef struct {
  const char *key;
  const char *label; /* untranslated, as is `help` */
  const char *help;
  CasSettingType type;
  const char *initial;
  double min, max;
  const char *const *choices; /* NULL-terminated */
  /* The default with mini-batches, where that differs. Such a setting starts as "auto", and reads
   * as `initial` until it is resolved. */
  const char *batched;
} CasSettingSpec;

#define CAS_SETTING_AUTO "auto"

typedef struct CasSettings CasSettings;

CasSettings *cas_settings_new(const CasSettingSpec *specs);
CasSettings *cas_settings_copy(const CasSettings *settings);
void cas_settings_free(CasSettings *settings);

const CasSettingSpec *cas_settings_specs(const CasSettings *settings);

gboolean cas_settings_set(CasSettings *settings, const char *key, const char *text, GError **error);

/* Applies a NULL-terminated list of "key=value". */
gboolean cas_settings_assign(CasSettings *settings, const char *const *assignments, GError **error);

/* The key must be in the table. */
const char *cas_settings_text(const CasSettings *settings, const char *key);
float cas_settings_real(const CasSettings *settings, const char *key);
/* Also gives a switch as 0 or 1 and a choice as its index. */
int cas_settings_int(const CasSettings *settings, const char *key);
gboolean cas_settings_is(const CasSettings *settings, const char *key, const char *choice);

/* The sizes (int) of a CAS_SETTING_SIZES. */
GArray *cas_settings_sizes(const CasSettings *settings, const char *key);

gboolean cas_settings_has(const CasSettings *settings, const char *key);

/* Gives a numeric setting that is 0, which stands for "automatic", a value within its range. */
void cas_settings_fill_in(CasSettings *settings, const char *key, double value);

gboolean cas_settings_is_auto(const CasSettings *settings, const char *key);

/* Gives every setting that is "auto" its `batched` or its `initial` value. */
void cas_settings_resolve(CasSettings *settings, gboolean batched);

/* What the setting accepts, as a phrase: "a whole number from 0 to 500". */
char *cas_setting_describe_range(const CasSettingSpec *spec);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasSettings, cas_settings_free)
