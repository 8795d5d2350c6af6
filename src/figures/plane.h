#pragma once

/* The plane over which units are mapped. It follows from the training rows alone, so it holds still
 * along a run's timeline, and is the same for all runs on one split. */

#include "figures/canvas.h"
#include "run/run.h"

typedef enum {
  CAS_PLANE_WHOLE,      /* the data has no other inputs */
  CAS_PLANE_SLICE,      /* the two numbers that say most about the target; the rest are average */
  CAS_PLANE_WEIGHTED,   /* a slice for a run without rows: the numbers with the largest weights */
  CAS_PLANE_PROJECTION, /* the first two principal components */
} CasPlaneKind;

typedef struct {
  const CasEncoding *encoding;
  CasPlaneKind kind;
  int n_axes;             /* 1 or 2 */
  int inputs[2];          /* along the axes, unless it is a projection */
  double low[2], high[2]; /* in those columns' units */
  float *centre;          /* a row of inputs */
  float *directions;      /* of a projection: 2 x inputs */
  CasRows rows;           /* a sample of the training rows, before any encoder; it may be empty */
  /* Where units read pixels, their weights as an image say more than any plane; or all zero. */
  CasImageShape image;
  float *places; /* rows x 2: from 0 to 1 along each axis, for those on the plane */
} CasPlane;

/* The canvas keeps it. */
const CasPlane *cas_plane_of(CasCanvas *canvas, const CasRun *run);

/* Fills a row of inputs for a place from 0 to 1 along each axis. */
void cas_plane_encode(const CasPlane *plane, double across, double up, float *inputs);

char *cas_plane_title(const CasPlane *plane, int axis);

/* Such as "x across, y up". In full, it also says why these, and what the other inputs are. */
char *cas_plane_describe(const CasPlane *plane, gboolean in_full);

/* Such as "x: 1.5" and "y: 2", on a line each. */
char *cas_plane_describe_place(const CasPlane *plane, double across, double up);

/* A row of inputs in which numbers are typical and categories unknown. */
void cas_encode_typical(const CasEncoding *encoding, float *inputs);

/* Sets the column of one input to a value in its own units. An input that stands for categories is
 * set alone. */
void cas_encode_along(const CasEncoding *encoding, int input, double value, float *inputs);

/* The name of such an axis. */
char *cas_input_title(const CasFeature *input);
