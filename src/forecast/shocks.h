#pragma once

/* A rare slip or jump would pass for a season, a trend or noise. This turns spikes into NaN, and
 * brings what came before a jump to the level after it. A change that recurs every `season` steps
 * is neither. */
void cas_smooth_over_shocks(double *values, int count, int season);
