#pragma once

#include "core/settings.h"

#include <adwaita.h>

/* The rows of a settings table, inside an expander. */
typedef struct CasSettingsForm CasSettingsForm;

CasSettingsForm *cas_settings_form_new(AdwExpanderRow *expander);
void cas_settings_form_free(CasSettingsForm *form);

/* Replaces the rows with those of the settings' table, holding their values. */
void cas_settings_form_show(CasSettingsForm *form, const CasSettings *settings);

/* What the rows hold now, or why that is not valid. */
CasSettings *cas_settings_form_read(const CasSettingsForm *form, GError **error);
