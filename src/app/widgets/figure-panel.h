#pragma once

#include "figures/figure.h"

#include <adwaita.h>

/* A card with a figure, tabs for its alternatives and an export button. It offers only the figures
 * that the run has, and hides itself if there is none. */
G_DECLARE_FINAL_TYPE(CasFigurePanel, cas_figure_panel, CAS, FIGURE_PANEL, AdwBin)

typedef struct {
  const char *figure;
  const char *label; /* untranslated; NULL for the figure's title */
} CasFigureTab;

/* Once, before anything is shown. The list ends with a NULL figure. */
void cas_figure_panel_set_tabs(CasFigurePanel *self, const CasFigureTab *tabs);

void cas_figure_panel_show(CasFigurePanel *self, const CasScene *scene);
