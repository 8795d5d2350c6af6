#pragma once

/* The samples and the recent files, as rows and a menu that activate win.open-source. */

#include <adwaita.h>

/* Calls back with the paths of the newest files that still exist, which a thread finds out. */
void cas_sources_find_recent(gpointer owner, void (*found)(gpointer owner, const GPtrArray *paths));

void cas_sources_fill_samples(GtkListBox *list);
void cas_sources_fill_recent(GtkListBox *list, const GPtrArray *paths);
GMenuModel *cas_sources_new_menu(const GPtrArray *paths);

/* For what can be opened again. */
void cas_sources_remember(const char *path);
