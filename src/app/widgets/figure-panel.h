#pragma once

#include "figures/figure.h"

#include <adwaita.h>

/* A card with a figure, tabs for its alternatives and buttons to enlarge and export it. It offers
 * only the figures that the scene has, and hides itself if there is none. It emits "tab-chosen"
 * when the user picks another. The stage sets its "enlarged" property. */
G_DECLARE_FINAL_TYPE(CasFigurePanel, cas_figure_panel, CAS, FIGURE_PANEL, AdwBin)

typedef struct {
  const char *figure; /* its id in the registry of the scene's run or study */
  const char *label;  /* untranslated; NULL for the figure's title */
} CasFigureTab;

/* These add tabs, before anything is shown. The list ends with a NULL figure. */
void cas_figure_panel_set_tabs(CasFigurePanel *self, const CasFigureTab *tabs);
/* For a figure that is in no registry. The label is as in CasFigureTab. */
void cas_figure_panel_add_figure(CasFigurePanel *self, const CasFigure *figure, const char *label);

/* Puts a small widget beside the buttons. While enlarged, it reaches only the window's actions. */
void cas_figure_panel_add_control(CasFigurePanel *self, GtkWidget *control);

/* `detail` tells more of what is selected here. It comes along when this panel is enlarged, and
 * must live as long. See cas_stage_enlarge(). */
void cas_figure_panel_set_detail(CasFigurePanel *self, CasFigurePanel *detail);

void cas_figure_panel_show(CasFigurePanel *self, const CasScene *scene);

/* The one in view; NULL until something is shown. */
const CasFigure *cas_figure_panel_get_figure(CasFigurePanel *self);

/* Goes to the tab of the figure with this id, now or once the scene has it. */
void cas_figure_panel_choose(CasFigurePanel *self, const char *id);
