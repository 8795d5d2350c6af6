#pragma once

/* The band that stands for all of a picture's pixels, drawn as a picture. */

#include "figures/diagram.h"
#include "run/run.h"

/* The width that it needs to the left of its band, in a drawing of that size; 0 if the diagram has
 * no such band. */
double cas_picture_band_width(const CasDiagram *diagram, CasRect area);

/* Once the bands are placed: keeps the picture within `area`, and the bias clear of it. */
void cas_make_room_for_picture(CasDiagram *diagram, CasRect area, double width);

void cas_draw_picture_band(CasCanvas *canvas, const CasRun *run, const CasBand *band, double width);

/* The inputs of the training picture that figures show; NULL if the run has no rows. The canvas
 * keeps them. */
const float *cas_example_picture(CasCanvas *canvas, const CasRun *run);
