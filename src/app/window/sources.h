#pragma once

/* What can be opened without a dialog: the samples and the recent files. Choosing one activates
 * win.open-source. */

#include <adwaita.h>

void cas_sources_fill_samples(GtkListBox *list);

/* Replaces the list's rows and returns their number. */
guint cas_sources_fill_recent(GtkListBox *list);

GMenuModel *cas_sources_new_menu(void);

void cas_sources_remember(const char *path);
