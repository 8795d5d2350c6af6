#pragma once

#include "app/session/data-choices.h"

#include <adwaita.h>

/* The choices on how to read a file. It emits "changed" when the user makes one. */
G_DECLARE_FINAL_TYPE(CasReadingForm, cas_reading_form, CAS, READING_FORM, AdwBin)

/* `table` is NULL if the source could not be read. */
void cas_reading_form_show(CasReadingForm *self, const CasDataChoices *choices, CasSourceKind kind,
                           GStrv sheets, const CasTable *table);

/* During "changed": makes that change to the choices. */
void cas_reading_form_read(CasReadingForm *self, CasDataChoices *choices);
