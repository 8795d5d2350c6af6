#include "app/session/preferences.h"

#include "core/places.h"

#include <gio/gio.h>

static GSettings *open_settings(void) {
  g_autofree char *folder = cas_place_of("data/desktop", CAS_DATA_DIR "/glib-2.0/schemas");
  GSettingsSchemaSource *system = g_settings_schema_source_get_default();
  GSettingsSchemaSource *own =
      g_settings_schema_source_new_from_directory(folder, system, TRUE, NULL);
  g_autoptr(GSettingsSchema) schema =
      own || system ? g_settings_schema_source_lookup(own ? own : system, CAS_APPLICATION_ID, TRUE)
                    : NULL;
  g_clear_pointer(&own, g_settings_schema_source_unref);
  return schema ? g_settings_new_full(schema, NULL, NULL) : NULL;
}

void cas_preferences_get(const char *key, const char *format, ...) {
  g_autoptr(GSettings) settings = open_settings();
  if (!settings)
    return;
  g_autoptr(GVariant) value = g_settings_get_value(settings, key);
  va_list arguments;
  va_start(arguments, format);
  g_variant_get_va(value, format, NULL, &arguments);
  va_end(arguments);
}

void cas_preferences_set(const char *key, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autoptr(GVariant) value = g_variant_ref_sink(g_variant_new_va(format, NULL, &arguments));
  va_end(arguments);
  g_autoptr(GSettings) settings = open_settings();
  if (settings)
    g_settings_set_value(settings, key, value);
}
