#pragma once

/* How an output follows one input at a time, or a pair. */

#include "explain/sweep.h"

/* The band holds this share of the rows. */
#define CAS_BAND_PERCENT 80

typedef struct {
  CasSweep sweep;
  double *lines;             /* the output, a row at a time: n_rows x the sweep's values */
  double *mean, *low, *high; /* over the rows, one for each of those values */
} CasResponseCurve;

/* Reference-counted and never changed. */
typedef struct {
  CasBackground *background;
  int output;
  int n_rows; /* of the background, that were swept */

  /* Either curves, from the one that moves most, */
  int n_curves;
  CasResponseCurve *curves;
  /* or a map of the mean: the second sweep's values x the first's. */
  CasSweep pair[2];
  double *map;
} CasDependence;

/* For the question's column, or else for the most influential ones. */
CasDependence *cas_response_curves_new(const CasQuestion *question, GCancellable *cancellable,
                                       GError **error);

/* For its two columns; the most influential stand in for those that it does not name. */
CasDependence *cas_pair_map_new(const CasQuestion *question, GCancellable *cancellable,
                                GError **error);

void cas_dependence_unref(CasDependence *dependence);

/* A sentence on where the mean is lowest and highest, for the first curve or the map. */
char *cas_dependence_describe(const CasDependence *dependence);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasDependence, cas_dependence_unref)
