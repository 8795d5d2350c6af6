#pragma once

/* The square that is painted on, by pointer or by keys. It emits "painted" at the end of each
 * stroke that changed the drawing. */

#include "app/draw/drawing.h"

#include <gtk/gtk.h>

G_DECLARE_FINAL_TYPE(CasDrawPad, cas_draw_pad, CAS, DRAW_PAD, GtkDrawingArea)

/* The drawing is borrowed until the next call. The brush is a class, or CAS_ERASER. */
void cas_draw_pad_show(CasDrawPad *self, CasDrawing *drawing, int brush);

/* A class's mark, as the pad paints it. */
GtkWidget *cas_draw_pad_new_swatch(int label);
