#pragma once

#include "figures/figure.h"

/* Writes the figure, titled and in the light theme, as SVG, PDF or PNG by the path's extension.
 * The write is atomic. */
gboolean cas_figure_export(const CasFigure *figure, const CasScene *scene, const char *path,
                           GError **error);

/* Whether the path names one of those formats. */
gboolean cas_figure_check_path(const char *path, GError **error);
