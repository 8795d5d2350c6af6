#pragma once

#include "figures/plane.h"
#include "figures/scene.h"

/* The classes that a network of many inputs gives over the run's plane, under its training rows. */
void cas_paint_slice(CasCanvas *canvas, const CasScene *scene);

/* Its axes, and what the other inputs are. */
char *cas_slice_describe(const CasPlane *plane);
