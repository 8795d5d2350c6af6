#pragma once

#include "figures/scene.h"

/* A regression's predictions against the actual values, at any frame, on axes that only the data
 * decides. Where that cannot be worked out, it shows the recorded predictions. */
void cas_paint_fit(CasCanvas *canvas, const CasScene *scene);

/* Names the targets, if there are several. */
void cas_draw_fit_legend(CasCanvas *canvas, const CasEncoding *encoding);
