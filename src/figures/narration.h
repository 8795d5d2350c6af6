#pragma once

#include "figures/scene.h"

/* One plain sentence on what the algorithm is doing at the scene's moment. */
char *cas_narrate(const CasScene *scene);
