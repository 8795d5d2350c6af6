#pragma once

#include "data/problem.h"

/* A folder of noisy pictures, read at their own size. Each class has a bright spot at a place of
 * its own, along the top quarter. */
CasProblem *cas_test_spots(CasImageShape shape, int n_classes, int n_each);
