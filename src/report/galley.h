#pragma once

/* A document set in type, as a column of strips between which a page may end. */

#include "report/document.h"

/* A line of text, a figure, or with neither a filled box. */
typedef struct {
  CasRect area; /* from the strip's top left; for a line, the start of its baseline */
  CasColour colour;
  PangoLayout *layout;
  int line;
  const CasPlate *plate;
  double scale;
} CasMark;

typedef struct {
  double gap; /* above it, but not at the top of a page */
  double height;
  gboolean keeps_next;
  int header;           /* the strip that is repeated if this one starts a page, or -1 */
  const char *bookmark; /* or NULL */
  GArray *marks;        /* CasMark */
} CasStrip;

/* CasStrip. They borrow from the document. */
GArray *cas_galley_new(const CasDocument *document, PangoContext *context, double width);
