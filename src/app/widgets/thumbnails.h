#pragma once

#include "data/table.h"

#include <gtk/gtk.h>

/* A line of a table's pictures: as many as fit its width, and at least one. Each is decoded on a
 * thread, and only once it is on screen. */
G_DECLARE_FINAL_TYPE(CasThumbnails, cas_thumbnails, CAS, THUMBNAILS, GtkWidget)

/* Each gets a square of this side. */
GtkWidget *cas_thumbnails_new(int side);

/* The table may be NULL, for none. */
void cas_thumbnails_show(CasThumbnails *self, CasTable *table, const int *rows, int count);

/* How many have been decoded. */
int cas_thumbnails_count_loaded(CasThumbnails *self);
