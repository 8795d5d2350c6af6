#pragma once

#include "explain/background.h"

#include <adwaita.h>

/* A row's inputs, to be edited. It emits "changed" when the user has changed a value. */
G_DECLARE_FINAL_TYPE(CasWhatIfForm, cas_what_if_form, CAS, WHAT_IF_FORM, AdwBin)

/* Shows the question's row as the data has it. */
void cas_what_if_form_show(CasWhatIfForm *self, const CasQuestion *question);

/* One for each input of the model. */
const double *cas_what_if_form_get_values(CasWhatIfForm *self);
