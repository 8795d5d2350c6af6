#pragma once

#include "app/session/method.h"

#include <adwaita.h>

/* The form for a method: algorithm, preset, device, seed and settings. */
G_DECLARE_FINAL_TYPE(CasMethodPanel, cas_method_panel, CAS, METHOD_PANEL, AdwBin)

/* Once. */
void cas_method_panel_set_method(CasMethodPanel *self, CasMethod *method);
