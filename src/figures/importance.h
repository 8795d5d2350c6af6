#pragma once

#include "figures/figure.h"
#include "model/importance.h"

/* Its scene's subject is a CasImportance, and its part an input. */
extern const CasFigure cas_importance_figure;
extern const CasSubjectType cas_importance_type;
