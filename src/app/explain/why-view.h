#pragma once

#include "explain/question.h"

#include <adwaita.h>

/* Why one row gets its prediction, and what it would get with other values; or which part of
 * a picture decided. */
G_DECLARE_FINAL_TYPE(CasWhyView, cas_why_view, CAS, WHY_VIEW, AdwBin)

/* It takes the rows, the background and the output. `row` is -1 to stay with the same one. */
void cas_why_view_show(CasWhyView *self, const CasQuestion *question, int row);
