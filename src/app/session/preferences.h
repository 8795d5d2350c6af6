#pragma once

/* What is remembered between sessions; the schema in data/ lists the keys. A program whose schema
 * is not installed still runs, and remembers nothing. */

#include <glib.h>

/* Also the name of the schema, the icon and the desktop file. */
#define CAS_APPLICATION_ID "org.cascadelab.CascadeLab"

/* As g_settings_get() and g_settings_set(). Without the schema the values are left alone. */
void cas_preferences_get(const char *key, const char *format, ...);
void cas_preferences_set(const char *key, const char *format, ...);
