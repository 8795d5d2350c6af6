#pragma once

#include <glib.h>

/* The squared size of the values' Fourier sum at a frequency, in turns a step. */
double cas_power_at(const double *values, int count, double frequency);

/* The periods (double) at which the summed periodogram of some series stands out from its
 * surroundings, the strongest first. Each series is a GArray of doubles, of which the last
 * `n_steps` count. */
GArray *cas_spectrum_peaks(const GPtrArray *series, int n_steps, double longest_period);
