#pragma once

#include "figures/export.h"

/* Writes an animated PNG of the run up to the scene: a picture for each finished size, generation
 * or pruning step, thinned evenly where there are many. */
gboolean cas_figure_animate(const CasFigure *figure, const CasScene *scene, const CasPage *page,
                            const char *path, GError **error);
