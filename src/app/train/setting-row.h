#pragma once

#include "app/session/method.h"

#include <gtk/gtk.h>

/* A list row that shows one of the method's settings, and passes on what is typed or chosen. It is
 * out of date once the method has emitted "changed". */
GtkWidget *cas_setting_row_new(CasMethod *method, const CasSettingSpec *spec);
