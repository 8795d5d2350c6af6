#pragma once

#include "figures/scene.h"

/* The classes that a network of many inputs gives over the run's plane, under its training rows. */
void cas_paint_slice(CasCanvas *canvas, const CasScene *scene);
