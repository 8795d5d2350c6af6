#pragma once

#include "figures/figure.h"

/* Draws the run's encoder as a funnel in `area`: up to the code, or with `whole` on through the
 * decoder. */
void cas_draw_encoder(CasCanvas *canvas, const CasSetup *setup, CasRect area, gboolean whole);

/* The width that the encoder wants beside a network; 0 if the run has none. */
double cas_encoder_width(const CasSetup *setup, double available);
