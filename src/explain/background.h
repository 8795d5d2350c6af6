#pragma once

/* The rows that a prediction is set against, which are training rows wherever the run has them. */

#include "explain/background-rows.h"

/* From the training and validation rows that the run keeps. If it keeps none, from these rows. */
CasBackground *cas_background_new(const CasExplainedRows *rows, GCancellable *cancellable,
                                  GError **error);

/* From these rows in any case. */
CasBackground *cas_background_of_rows(const CasExplainedRows *rows, GCancellable *cancellable,
                                      GError **error);

CasBackground *cas_background_ref(CasBackground *background);
void cas_background_unref(CasBackground *background);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasBackground, cas_background_unref)
