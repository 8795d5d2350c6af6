#pragma once

/* New rows as sequences, for a model that has learnt from some. */

#include "model/cases.h"

/* Whether the model's answers depend on other rows, so that it needs whole sequences. */
gboolean cas_model_takes_sequences(const CasModel *model);

/* Fills in the network's outputs for each row. With one target a sequence they are for each of
 * those, and the cases are replaced by a row for each: the last step, but for the target and any
 * flagged input, which come from the first step that has them. */
gboolean cas_predict_sequences(CasCases **cases, float *outputs, GCancellable *cancellable,
                               GError **error);

/* The column that tells the sequences apart; NULL if the table lacks it. */
const CasColumn *cas_cases_sequence_names(const CasCases *cases);
