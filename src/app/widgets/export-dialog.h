#pragma once

#include "figures/figure.h"

#include <adwaita.h>

/* Previews a figure on its page, and saves or copies it. */
G_DECLARE_FINAL_TYPE(CasExportDialog, cas_export_dialog, CAS, EXPORT_DIALOG, AdwWindow)

/* It keeps the scene as it is now, though the replay moves on. */
void cas_export_dialog_show(GtkWindow *parent, const CasFigure *figure, const CasScene *scene);
