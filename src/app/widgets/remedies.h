#pragma once

#include "app/session/data-model.h"

#include <gtk/gtk.h>

/* A button for each change to the reading that the open data seems to need. It hides while there
 * is none. */
G_DECLARE_FINAL_TYPE(CasRemedies, cas_remedies, CAS, REMEDIES, GtkBox)

void cas_remedies_set_model(CasRemedies *self, CasDataModel *model);
