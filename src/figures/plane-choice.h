#pragma once

/* Ways to find two directions worth looking at among many inputs. */

#include "data/encoding.h"
#include "network/network.h"

/* The two numeric inputs whose cells, in a coarse grid, explain most of the targets' variance. The
 * one that explains more alone comes first. FALSE if there are not two. */
gboolean cas_choose_telling_pair(const CasEncoding *encoding, const CasRows *rows, int pair[2]);

/* The two inputs with the largest weights out of them, numbers before any other. */
void cas_choose_weighted_pair(const CasEncoding *encoding, const CasNetwork *network, int pair[2]);

/* 2 x width, for g_free(): unit vectors, or zero where the rows have no spread left. */
float *cas_principal_directions(const CasRows *rows, int width, const float *mean);
