#pragma once

#include "figures/figure.h"

#include <adwaita.h>

/* The one widget that shows any figure, with hover, and zoom and pan where the figure has them.
 * A click or an arrow key selects a target by activating an action of its page:
 *   page.select (i)        an individual, or a study's run
 *   page.show-member (i)   a committee's member
 *   page.choose-size (i)   a point of the frontier
 *   page.select-part (si)  the figure's id, and a part of the subject
 *   page.select-unit (i)   a hidden unit, or 0 for none */
G_DECLARE_FINAL_TYPE(CasFigureView, cas_figure_view, CAS, FIGURE_VIEW, GtkDrawingArea)

/* The view keeps a reference to the scene's run or study. The zoom is the view's own. */
void cas_figure_view_show(CasFigureView *self, const CasFigure *figure, const CasScene *scene);

const CasScene *cas_figure_view_get_scene(CasFigureView *self);
const CasFigure *cas_figure_view_get_figure(CasFigureView *self);
