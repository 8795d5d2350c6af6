#pragma once

#include <gio/gio.h>

/* A list whose items hold nothing, so that millions cost nothing. A view goes by their positions.
 */
GListModel *cas_blank_list_new(guint count);
