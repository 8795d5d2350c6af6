#pragma once

#include <adwaita.h>

/* A GtkListBoxCreateWidgetFunc: the row that sums up a CasPlayback and follows it. */
GtkWidget *cas_run_row_new(gpointer playback, gpointer unused);
