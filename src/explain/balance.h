#pragma once

#include "explain/background-rows.h"

/* `count` of the background's rows, at most all, whose means are much closer to those of all the
 * rows than a random sample's would be. They come in the order of their predictions. */
int *cas_balanced_sample(const CasBackground *background, int count);
