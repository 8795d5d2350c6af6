#pragma once

#include "figures/canvas.h"

/* Draws one of a set of labels. One that is wider than `style.max_width` keeps its start and the
 * places where it parts from the others, so that no two look alike. */
void cas_draw_label(CasCanvas *canvas, double x, double y, const char *const *labels, int count,
                    int index, CasTextStyle style);

/* The text that it draws. */
char *cas_shorten_label(CasCanvas *canvas, const char *const *labels, int count, int index,
                        CasTextStyle style);
