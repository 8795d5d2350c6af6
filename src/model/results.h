#pragma once

/* A prediction as text: its CSV, and the words that the window shares with it. */

#include "model/prediction.h"

/* Such as "age: 130 is above 90; colour: “teal” is unseen". Empty if nothing is flagged. */
char *cas_prediction_describe_flags(const CasPrediction *prediction, int row);

/* A value of a target, to six digits or as its dates or durations are written; empty for NaN. */
char *cas_model_format_value(const CasModel *model, int target, double value);

/* The class, or the value; empty where the network overflowed. */
char *cas_prediction_label(const CasPrediction *prediction, int row, int target);

/* Such as "12.5 to 18.9"; empty where there is none. */
char *cas_prediction_describe_interval(const CasPrediction *prediction, int row, int target,
                                       double level);

/* Columns: any picture's file or whole sequence's name, the prediction, the other targets' or each
 * class's probability, what the file has for the targets, the flags, and with `with_data` all the
 * file's own. With a `level` above 0, each predicted value is followed by its interval's ends. */
char *cas_prediction_to_csv(const CasPrediction *prediction, gboolean with_data, double level);
