#pragma once

/* Axes in the user's own terms. Their titles are the caller's to keep. */

#include "explain/dependence.h"
#include "figures/plot.h"

/* With an empty range. Multiply values by cas_output_scale(). */
CasAxis cas_output_axis(const CasModel *model, int output, const char *title);

/* Over the sweep's values, which are numbers or dates. */
CasAxis cas_sweep_axis(const CasModel *model, const CasSweep *sweep, const char *title);

/* Whether its values are better shown by name than along an axis. */
gboolean cas_sweep_has_labels(const CasModel *model, const CasSweep *sweep);

/* One for each of its values. */
GStrv cas_sweep_labels(const CasModel *model, const CasSweep *sweep);

/* Such as "64 of the 800 training rows of houses". */
char *cas_describe_swept_rows(const CasDependence *dependence);
