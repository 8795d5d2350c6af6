#pragma once

/* Cells from the clipboard become a file in the user's data folder. So they are read as any file
 * is, and studies, recovery and commands can name their source. */

#include "app/session/messages.h"

#include <gtk/gtk.h>

/* Calls back with the file, unless the clipboard has no table of at least `least_side` rows and
 * columns; then the messages get an error. */
void cas_paste_cells(GtkWidget *asker, CasMessages *messages, int least_side,
                     void (*pasted)(GtkWidget *asker, const char *path));
