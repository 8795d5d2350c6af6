#pragma once

#include "app/session/method.h"
#include "app/session/study-request.h"

#include <adwaita.h>

/* The choice of a study's kind, algorithms, splits, seeds and further data. It emits "changed". */
G_DECLARE_FINAL_TYPE(CasCompareForm, cas_compare_form, CAS, COMPARE_FORM, AdwBin)

/* A race, a comparison or a sweep. */
CasStudyKind cas_compare_form_get_kind(CasCompareForm *self);
void cas_compare_form_set_kind(CasCompareForm *self, CasStudyKind kind);

/* Chooses an entrant by its id, and lists it if it is new. */
void cas_compare_form_add(CasCompareForm *self, const char *id);

/* Takes the source. */
void cas_compare_form_add_data(CasCompareForm *self, CasStudySource *source);

/* Accepts any number that is still being typed. */
void cas_compare_form_commit(CasCompareForm *self);

/* It takes no time. `open` is the open data, or NULL. */
CasStudyRequest *cas_compare_form_read(CasCompareForm *self, const CasStudySource *open,
                                       const char *device, GError **error);

/* Lists only the algorithms that the method offers. */
void cas_compare_form_limit(CasCompareForm *self, CasMethod *method);
