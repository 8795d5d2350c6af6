#pragma once

/* The area of the pages, on which one panel at a time can be enlarged. Its page stays mapped
 * behind it, and so goes on feeding it, but is not painted.
 *
 * Widgets of that page with the style class "stays-enlarged", such as a timeline, come along, above
 * or below the panel as they stood. Each must be the child of a GtkBox, and meanwhile reaches only
 * the window's actions. */

#include <adwaita.h>

G_DECLARE_FINAL_TYPE(CasStage, cas_stage, CAS, STAGE, AdwBin)

/* Borrows the panel's child until cas_stage_restore(), Escape, or the panel leaves the screen.
 * `detail` may be NULL. Its child stands beside the other whenever it is visible, and Escape is
 * then its action "page.close-detail". */
void cas_stage_enlarge(CasStage *self, AdwBin *panel, AdwBin *detail);
void cas_stage_restore(CasStage *self);
