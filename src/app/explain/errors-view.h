#pragma once

#include "explain/question.h"

#include <adwaita.h>

/* Where the model goes wrong. A cell of the confusion matrix, or a bar, narrows the list of the
 * worst rows. It emits "row-opened" with a row, from 0, that is to be explained. */
G_DECLARE_FINAL_TYPE(CasErrorsView, cas_errors_view, CAS, ERRORS_VIEW, AdwBin)

/* It takes the rows and the output. */
void cas_errors_view_show(CasErrorsView *self, const CasQuestion *question);
