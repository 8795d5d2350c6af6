#pragma once

#include <adwaita.h>

/* A dialog that times each device, and shows the table of `devices --benchmark`. Closing it stops
 * the timing. */
G_DECLARE_FINAL_TYPE(CasSpeedsDialog, cas_speeds_dialog, CAS, SPEEDS_DIALOG, AdwWindow)

void cas_speeds_dialog_show(GtkWindow *parent);
