#pragma once

#include <adwaita.h>

/* The manual, with its contents and a search. */
G_DECLARE_FINAL_TYPE(CasHelpWindow, cas_help_window, CAS, HELP_WINDOW, AdwWindow)

/* Opens the parent's help window at a link such as "docs/data.md#limits", or else at the start. */
void cas_help_show(GtkWindow *parent, const char *link);
