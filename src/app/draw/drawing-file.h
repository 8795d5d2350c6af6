#pragma once

/* Keeps a drawing in a file of its own, drawing-N.csv among the user's data, so that none is lost.
 * The calls are for the main thread and return at once. It emits "made" with the path of each new
 * file, "written" when the file has caught up, and "failed" with a message when it cannot. */

#include <gio/gio.h>

G_DECLARE_FINAL_TYPE(CasDrawingFile, cas_drawing_file, CAS, DRAWING_FILE, GObject)

void cas_drawing_file_write(CasDrawingFile *self, const char *text);

/* Leaves the file as it is after the writes so far. Another text will go to a new one. */
void cas_drawing_file_freeze(CasDrawingFile *self);

/* The file that has the latest text; NULL while there is none. */
const char *cas_drawing_file_get_path(CasDrawingFile *self);
