#pragma once

#include "figures/figure.h"
#include "model/importance.h"

/* The one figure of a scene that has an importance. It needs rows, which a run does not keep, so it
 * is not in the run's registry. */
extern const CasFigure cas_importance_figure;

CasScene cas_importance_scene(const CasRun *run, const CasImportance *importance);
