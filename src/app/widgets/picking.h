#pragma once

/* Selecting in a figure. A click or an arrow key activates an action of the figure's page:
 *   page.select (i)        an individual, or a study's run
 *   page.show-member (i)   a committee's member
 *   page.choose-size (i)   a point of the frontier
 *   page.select-part (si)  the figure's id, and a part of the subject
 *   page.select-unit (i)   a hidden unit, or 0 for none */

#include "figures/figure.h"

#include <gtk/gtk.h>

typedef struct {
  GtkWidget *home; /* a widget of that page */
  const CasFigure *figure;
  const CasScene *scene;
  const GArray *targets; /* CasTarget, as last drawn */
} CasPicking;

/* The topmost there, or NULL. */
const CasTarget *cas_picking_find(const CasPicking *picking, double x, double y);
void cas_picking_click(const CasPicking *picking, const CasTarget *target);

/* Returns whether the key is one that selects in this figure. */
gboolean cas_picking_press(const CasPicking *picking, guint key);
