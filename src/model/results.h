#pragma once

/* A prediction as text: its CSV, and the words that the window shares with it. */

#include "model/prediction.h"

/* Such as "age: 130 is above 90; colour: “teal” is unseen". Empty if nothing is flagged. */
char *cas_prediction_describe_flags(const CasPrediction *prediction, int row);

/* The class, or the value to six digits; empty where the network overflowed. */
char *cas_prediction_label(const CasPrediction *prediction, int row, int target);

/* Columns: the prediction, the other targets' or each class's probability, what the file has for
 * the targets, the flags, and with `with_data` all the file's own. */
char *cas_prediction_to_csv(const CasPrediction *prediction, gboolean with_data);
