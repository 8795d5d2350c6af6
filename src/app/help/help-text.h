#pragma once

#include "app/help/manual.h"

#include <gtk/gtk.h>

/* A page of the manual as widgets. `places` gets the widget of each block. A link activates
 * help.open with its address, unless it leads to the web. */
GtkWidget *cas_help_text_new(const CasManual *manual, const CasManualPage *page, GPtrArray *places);
