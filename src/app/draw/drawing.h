#pragma once

/* Points painted on a square, of several classes or along one curve, with a history for undo. */

#include "core/random.h"
#include "data/table.h"

#define CAS_DRAWING_REACH 5.0 /* x and y lie within plus or minus this */
#define CAS_DRAWING_CLASSES 6
#define CAS_ERASER (-1) /* in place of a class */

typedef struct {
  double x, y;
  int label; /* its class; 0 on a curve */
} CasDot;

typedef struct {
  gboolean is_curve;
  GArray *dots;             /* CasDot */
  GPtrArray *past, *future; /* earlier arrays of dots, and those that were undone */
  gboolean is_in_stroke;    /* the past has what this stroke began with */
  CasRandom random;
} CasDrawing;

CasDrawing *cas_drawing_new(gboolean is_curve);
void cas_drawing_free(CasDrawing *drawing);

/* NULL unless the table is one that cas_drawing_to_csv() could have written. */
CasDrawing *cas_drawing_from_table(const CasTable *table);

/* How far from its middle a brush of this class, or the eraser, reaches. */
double cas_drawing_brush_radius(const CasDrawing *drawing, int label);

/* Paints or erases along a line, as part of a stroke, and says whether that changed anything. The
 * brush scatters its points and keeps them apart, since a test point that is a near copy of a
 * training point would flatter the score. */
gboolean cas_drawing_paint(CasDrawing *drawing, int label, double x1, double y1, double x2,
                           double y2);

/* All since the last end is undone as one. */
void cas_drawing_end_stroke(CasDrawing *drawing);

void cas_drawing_clear(CasDrawing *drawing);
void cas_drawing_undo(CasDrawing *drawing);
void cas_drawing_redo(CasDrawing *drawing);

/* How many classes have a point. */
int cas_drawing_count_classes(const CasDrawing *drawing);

/* The columns are x, y and, but for a curve, class. The rows are shuffled, so that their order is
 * not taken for time. */
char *cas_drawing_to_csv(const CasDrawing *drawing);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasDrawing, cas_drawing_free)
