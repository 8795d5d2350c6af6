#pragma once

/* A model's inputs and outputs in the user's own terms. All texts are plain, not markup. */

#include "model/cases.h"

/* With any unit, such as "weight (kg)". */
char *cas_column_title(const CasModel *model, int input);

/* A category's name, a date, an amount with its unit, or "missing". */
char *cas_input_text(const CasModel *model, int input, double value);

/* Such as "Predicted price ($)" or "Probability of “yes” (%)". */
char *cas_prediction_title(const CasModel *model, int output);

/* Of a regression, such as "price ($)". */
char *cas_output_title(const CasModel *model, int target);

/* What an output is multiplied by on an axis: 100 for a probability. */
double cas_output_scale(const CasModel *model);

/* Such as "$312 400" or "87.5%", to about a thousandth of the output's range. */
char *cas_output_text(const CasModel *model, int output, double value);

/* The size of a difference between two such values, as in "12.5 points". */
char *cas_difference_text(const CasModel *model, int output, double difference);

/* The same with its sign and no word, as in "−12.5". */
char *cas_signed_text(const CasModel *model, int output, double difference);
