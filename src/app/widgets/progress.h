#pragma once

#include <gtk/gtk.h>

/* Keeps the bar at the thousandths that a thread has done, as cas_store_progress() leaves them. The
 * count must last until the next call; NULL hides the bar. */
void cas_progress_follow(GtkProgressBar *bar, const int *thousandths);
