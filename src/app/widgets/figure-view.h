#pragma once

#include "figures/figure.h"

#include <adwaita.h>

/* The one widget that shows any figure, with hover, zoom, pan, and selection as in picking.h. Its
 * "zoomed" property says whether part of the figure is out of view. It emits "enlarge" on a double
 * click, or the key for that. */
G_DECLARE_FINAL_TYPE(CasFigureView, cas_figure_view, CAS, FIGURE_VIEW, GtkDrawingArea)

/* The view keeps a reference to the scene's run or study. The zoom is the view's own. */
void cas_figure_view_show(CasFigureView *self, const CasFigure *figure, const CasScene *scene);

/* The widget of its page that it activates actions on, wherever the view itself stands. */
void cas_figure_view_set_home(CasFigureView *self, GtkWidget *home);

/* An enlarged view's type and lines grow with its size. */
void cas_figure_view_set_enlarged(CasFigureView *self, gboolean enlarged);

void cas_figure_view_show_all(CasFigureView *self);

const CasScene *cas_figure_view_get_scene(CasFigureView *self);
const CasFigure *cas_figure_view_get_figure(CasFigureView *self);
