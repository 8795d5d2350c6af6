#pragma once

/* The colours of the decision surface. */

#include "figures/theme.h"

CasColour cas_class_colour(const CasTheme *theme, int class);

/* The leading class, paler the closer the runner-up is. */
CasColour cas_decision_colour(const CasTheme *theme, const float *outputs, int n_outputs);
