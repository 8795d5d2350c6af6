#pragma once

#include "study/plan.h"

#include <adwaita.h>

/* The choice of algorithms, splits and seeds for a study. */
G_DECLARE_FINAL_TYPE(CasCompareForm, cas_compare_form, CAS, COMPARE_FORM, AdwBin)

/* Adds a ticked row for an entrant id, or ticks the one that is there. */
void cas_compare_form_add(CasCompareForm *self, const char *id);

/* A plan that still lacks its data. Its command has everything after the data options. */
CasStudyPlan *cas_compare_form_read(CasCompareForm *self, const char *device, GError **error);

gboolean cas_compare_form_has_preset(CasCompareForm *self);
