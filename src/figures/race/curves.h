#pragma once

#include "figures/race/race.h"

/* Every racer's error up to a place on the course: on the training rows, and beside it on the rows
 * that the results are of. It fills the canvas's area. */
void cas_draw_race_curves(CasCanvas *canvas, const CasRace *race, double place);

CasColour cas_racer_colour(const CasTheme *theme, int racer);
