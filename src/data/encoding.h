#pragma once

#include "data/split.h"

/* One input or output of the network, and the column that it stands for. */
typedef struct {
  char *column;
  char *category; /* 1 where the column holds this category, else 0; NULL for a number */
  double fill;    /* a number's stand-in for a gap */
  double offset;  /* encoded = (value - offset) * factor */
  double factor;

  /* What the training rows held, to tell new data that is unlike them. */
  char *baseline;   /* of two categories, the one that has no feature; or NULL */
  double low, high; /* of a number; NaN if a saved run does not say */
} CasFeature;

/* The preprocessing that belongs to a model. Reference-counted and never changed once shared. */
typedef struct {
  CasTask task;
  GArray *inputs;     /* CasFeature */
  GArray *outputs;    /* CasFeature; for two classes there may be one, that of the second */
  GPtrArray *classes; /* names */
  /* The names of all the training file's columns; none if a saved run does not say. */
  GPtrArray *columns;
  gboolean lacks_names; /* that file had no header */
} CasEncoding;

CasEncoding *cas_encoding_new(CasTask task);
CasEncoding *cas_encoding_ref(CasEncoding *encoding);
void cas_encoding_unref(CasEncoding *encoding);

/* Fits an encoding to the training rows alone, and encodes all three parts with it. With
 * `standardise`, numbers get mean 0 and standard deviation 1. */
CasDataset *cas_encode(const CasProblem *problem, const CasSplit *split, gboolean standardise,
                       CasEncoding **encoding, GError **error);

static inline const CasFeature *cas_encoding_input(const CasEncoding *encoding, int index) {
  return &g_array_index(encoding->inputs, CasFeature, index);
}

static inline const CasFeature *cas_encoding_output(const CasEncoding *encoding, int index) {
  return &g_array_index(encoding->outputs, CasFeature, index);
}

/* "width", or "colour = red". */
char *cas_feature_label(const CasFeature *feature);

/* Between the column's own units and the network's. */
float cas_feature_encode(const CasFeature *feature, double value);
double cas_feature_decode(const CasFeature *feature, double encoded);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasEncoding, cas_encoding_unref)
