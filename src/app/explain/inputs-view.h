#pragma once

#include "explain/question.h"

#include <adwaita.h>

/* Which inputs matter, and how the model follows one of them or a pair. */
G_DECLARE_FINAL_TYPE(CasInputsView, cas_inputs_view, CAS, INPUTS_VIEW, AdwBin)

/* It takes the rows, the background and the output. */
void cas_inputs_view_show(CasInputsView *self, const CasQuestion *question);
