#pragma once

/* The rows that a prediction is set against, which are training rows wherever the run has them. */

#include "explain/background-rows.h"

/* Whether a prediction follows from its row alone, so that the row's columns can explain it. If
 * not, this and the next two fail, saying why. */
gboolean cas_check_rows_stand_alone(const CasModel *model, GError **error);

/* From the training and validation rows that the run keeps. If it keeps none, from these rows. */
CasBackground *cas_background_new(const CasExplainedRows *rows, GCancellable *cancellable,
                                  GError **error);

/* From these rows in any case. */
CasBackground *cas_background_of_rows(const CasExplainedRows *rows, GCancellable *cancellable,
                                      GError **error);

/* The pretrained network whose features the model reads. It is opened once, when it is first
 * needed, and lives as long as the background. */
const CasResnet *cas_background_resnet(CasBackground *background, GError **error);

CasBackground *cas_background_ref(CasBackground *background);
void cas_background_unref(CasBackground *background);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasBackground, cas_background_unref)
