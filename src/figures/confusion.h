#pragma once

#include "figures/canvas.h"

/* A matrix of CasConfusion cells. Unless `selected` is NULL, each cell is a target whose id is
 * actual x classes + predicted, and the one with that id is outlined. */
void cas_draw_confusion(CasCanvas *canvas, const GPtrArray *classes, const GArray *confusion,
                        const int *selected);
