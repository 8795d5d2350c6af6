#pragma once

/* A season's profile: what each of its steps adds to the level. */

#include <glib.h>

/* How far the values lie from their moving mean over a season, for g_free(). They are NaN where the
 * values are. */
double *cas_season_deviations(const double *values, int count, double length);

/* The weight of each season against the one after it that best predicts the next, up to 1. */
double cas_season_decay(const double *deviations, int count, double length);

/* Adds the profile to `n_steps` values, which start where the deviations do and may go beyond them.
 * Each harmonic is shrunk as far as it differs from one season to the next. */
void cas_season_add(const double *deviations, int count, double length, double decay,
                    double *seasonal, int n_steps);
