#pragma once

/* The figure of a forecast shows the run's own, or the scene's subject where that is one from newer
 * data. The scene's `part` is a series, from 1; or 0 for as many as fit. */

#include "figures/scene.h"

/* Of a CasForecast. */
extern const CasSubjectType cas_forecast_subject;
