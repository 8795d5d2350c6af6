#pragma once

#include "app/session/data-choices.h"

#include <adwaita.h>

/* The choices on how to read a file. It emits "changed" when the user makes one. */
G_DECLARE_FINAL_TYPE(CasReadingForm, cas_reading_form, CAS, READING_FORM, AdwBin)

/* For a file that a model reads: what the user leaves open is then as it was in training. */
void cas_reading_form_follow_model(CasReadingForm *self);

/* `table` is NULL if the source could not be read, and `error` says why. */
void cas_reading_form_show(CasReadingForm *self, const CasDataChoices *choices, CasSourceKind kind,
                           GStrv sheets, const CasTable *table, const GError *error);

/* During "changed": makes that change to the choices. */
void cas_reading_form_read(CasReadingForm *self, CasDataChoices *choices);
