#pragma once

/* Values and conditions, in the user's own columns and units. */

#include "data/encoding.h"

/* A number or date of the feature's column, with enough digits to place it in its range. */
char *cas_describe_value(const CasFeature *feature, double value);

/* That an input lies above `low` and at most at `high`, which are as encoded; one may be infinite.
 * Such as "age > 28" or "colour ≠ red". With no encoding, the input is an encoder's code. */
char *cas_describe_condition(const CasEncoding *encoding, int input, double low, double high);
