#pragma once

/* One table gives the actions their keys and fills the shortcuts window. */

#include <adwaita.h>

void cas_shortcuts_install(GtkApplication *application);
void cas_shortcuts_show(GtkWindow *parent);
