#pragma once

/* Settings as the user types them, and the same values in a struct for the code that uses them. */

#include <glib.h>

typedef enum {
  CAS_SETTING_INTEGER, /* an int */
  CAS_SETTING_REAL,    /* a float */
  CAS_SETTING_SWITCH,  /* a gboolean */
  CAS_SETTING_CHOICE,  /* an int: the index of the choice */
  CAS_SETTING_SIZES,   /* a CasSizes, typed as whole numbers with commas between, or "none" */
} CasSettingType;

#define CAS_MAX_SIZES 32

typedef struct {
  int count;
  int sizes[CAS_MAX_SIZES];
} CasSizes;

#define CAS_SETTING_AUTO "auto"

/* One row of a settings table. The table yields the form in the window, --set, --help, validation,
 * the saved form and the struct. Its last row has no key, and the struct's size for an offset. */
typedef struct {
  const char *key;
  gsize offset;      /* of its member in the struct */
  const char *label; /* untranslated, as is `help` */
  const char *help;
  CasSettingType type;
  const char *initial;
  double min, max;
  const char *const *choices; /* NULL-terminated */
  /* The default with mini-batches. A setting that has one starts as "auto", and reads as `initial`
   * until it is resolved. If this is "auto" too, the algorithm works the value out from the data.
   */
  const char *batched;
} CasSettingSpec;

typedef struct CasSettings CasSettings;

CasSettings *cas_settings_new(const CasSettingSpec *specs);
CasSettings *cas_settings_copy(const CasSettings *settings);
void cas_settings_free(CasSettings *settings);

const CasSettingSpec *cas_settings_specs(const CasSettings *settings);

/* The struct, which lives as long as the settings and follows every change to them. Members that
 * the table lacks start as zero. */
const void *cas_settings_values(const CasSettings *settings);

/* The same, to set the members that the table lacks. */
void *cas_settings_edit(CasSettings *settings);

gboolean cas_settings_set(CasSettings *settings, const char *key, const char *text, GError **error);

/* Applies a NULL-terminated list of "key=value". */
gboolean cas_settings_assign(CasSettings *settings, const char *const *assignments, GError **error);

gboolean cas_settings_has(const CasSettings *settings, const char *key);

/* For these the key must be in the table. */
const char *cas_settings_text(const CasSettings *settings, const char *key);
gboolean cas_settings_is(const CasSettings *settings, const char *key, const char *text);
gboolean cas_settings_is_auto(const CasSettings *settings, const char *key);
/* Also gives a switch as 0 or 1 and a choice as its index. */
int cas_settings_int(const CasSettings *settings, const char *key);
GArray *cas_settings_sizes(const CasSettings *settings, const char *key);

/* Gives the setting of this member of the struct a number within its range, or the choice of that
 * index, if it is still open: it is "auto", or it has no `batched` default and is 0, which then
 * stands for automatic. A member that the table lacks stays as it is. */
void cas_settings_fill_in(CasSettings *settings, const void *member, double value);

/* Gives the settings that are "auto" their `batched` or `initial` values, but for those that are
 * worked out from the data. */
void cas_settings_resolve(CasSettings *settings, gboolean batched);

/* Whether the value came from one of those two, and not from the user or a preset. */
gboolean cas_settings_was_automatic(const CasSettings *settings, const char *key);
void cas_settings_mark_automatic(CasSettings *settings, const char *key);

/* What the setting accepts, as a phrase: "a whole number from 0 to 500". */
char *cas_setting_describe_range(const CasSettingSpec *spec);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasSettings, cas_settings_free)
