#pragma once

#include "app/session/method.h"
#include "study/plan.h"

#include <adwaita.h>

/* An algorithm, and the values to try for some of its settings. It emits "changed". */
G_DECLARE_FINAL_TYPE(CasSweepForm, cas_sweep_form, CAS, SWEEP_FORM, AdwBin)

/* Chooses an entrant by its id, and lists it if it is new. */
void cas_sweep_form_choose(CasSweepForm *self, const char *id);

/* Makes an empty plan the sweep. */
gboolean cas_sweep_form_read(CasSweepForm *self, CasStudyPlan *plan, const char *preset,
                             GError **error);

/* Lists only the algorithms that the method offers. */
void cas_sweep_form_limit(CasSweepForm *self, CasMethod *method);
