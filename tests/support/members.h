#pragma once

/* Random networks of each kind that Auto merges, with the inputs and outputs of `like`. */

#include "core/random.h"
#include "network/network.h"

/* Two blocks of Gaussian units, over fixed steps that are the same in every such cascade. */
CasNetwork *cas_test_cascade(const CasNetwork *like, int block, CasRandom *random);

/* Three layers of SiLU units. */
CasNetwork *cas_test_layers(const CasNetwork *like, int width, CasRandom *random);

/* Steps with slopes of up to 2,000, and `n_rules` rules over two, four and eight of them. */
CasNetwork *cas_test_rules(const CasNetwork *like, int n_rules, CasRandom *random);
