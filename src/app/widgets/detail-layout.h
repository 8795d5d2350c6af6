#pragma once

/* Lays out two children: the first fills the width, but for three sevenths that the second takes
 * while it is visible. A GtkGrid could, but it overstates the least height of wrapped labels, and
 * GTK 4.18 warns of that. */

#include <gtk/gtk.h>

G_DECLARE_FINAL_TYPE(CasDetailLayout, cas_detail_layout, CAS, DETAIL_LAYOUT, GtkLayoutManager)
