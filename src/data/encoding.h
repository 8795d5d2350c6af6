#pragma once

#include "data/feature.h"
#include "data/split.h"

/* A column that a model reads or predicts. It owns its strings. */
typedef struct {
  char *name;
  GPtrArray *categories; /* names; NULL for a number */
  gboolean is_open;      /* there are other categories, whose names the run does not have */
  int first_feature;
  int n_features;
  CasNotation notation;
  gboolean expects_gaps; /* training saw too many for one more to be remarkable */
} CasField;

/* The preprocessing that belongs to a model. Reference-counted and never changed once shared. */
typedef struct {
  CasTask task;
  GArray *fields;     /* CasField: the input columns */
  GArray *inputs;     /* CasFeature, field by field */
  GArray *outputs;    /* CasFeature; for two classes there may be one, that of the second */
  GPtrArray *classes; /* names */
  /* The names of all the training file's columns; none if a saved run does not say. */
  GPtrArray *columns;
  gboolean lacks_names; /* that file had no header */
  CasConventions conventions;
  CasNotation target_notation; /* of the first target */

  CasPictureFormat *pictures; /* where the first fields are a picture's values; or NULL */
  CasSequences sequences;
  char *sequence_column; /* whose value is the same within a sequence; or NULL */
  char *order_column;    /* that orders its steps; NULL for the order of the rows */
  CasNotation order_notation;
} CasEncoding;

CasEncoding *cas_encoding_new(CasTask task);
CasEncoding *cas_encoding_ref(CasEncoding *encoding);
void cas_encoding_unref(CasEncoding *encoding);

/* An array of CasField that frees what they own. */
GArray *cas_fields_new(void);

/* Appends a field with no categories and no features yet. The pointer holds until the next. */
CasField *cas_fields_add(GArray *fields, const char *name, gboolean categorical);

/* Whether the column was ticked or left blank, so that an empty cell is its first category. */
gboolean cas_field_has_blank(const CasField *field);

/* Appends an input of the last field. It takes what the feature owns, and names its column. */
void cas_encoding_add_input(CasEncoding *encoding, CasFeature feature);

/* Is told of the encoding while the table is still whole. Returns whether nothing will read the
 * table again, so that an array's rows can be encoded where they lie. */
typedef gboolean (*CasLastUse)(gpointer user, CasEncoding *encoding);

/* Fits an encoding to the training rows alone, and encodes all three parts with it. */
CasDataset *cas_encode_and_release(const CasProblem *problem, const CasSplit *split,
                                   CasScaling scaling, CasLastUse last_use, gpointer user,
                                   CasEncoding **encoding, GError **error);

static inline CasDataset *cas_encode(const CasProblem *problem, const CasSplit *split,
                                     CasScaling scaling, CasEncoding **encoding, GError **error) {
  return cas_encode_and_release(problem, split, scaling, NULL, NULL, encoding, error);
}

static inline const CasField *cas_encoding_field(const CasEncoding *encoding, int index) {
  return &g_array_index(encoding->fields, CasField, index);
}

static inline const CasFeature *cas_encoding_input(const CasEncoding *encoding, int index) {
  return &g_array_index(encoding->inputs, CasFeature, index);
}

static inline const CasFeature *cas_encoding_output(const CasEncoding *encoding, int index) {
  return &g_array_index(encoding->outputs, CasFeature, index);
}

/* If one or two inputs settle all the others for a row without gaps, so that a plot can show the
 * whole network: how many, and their indices in `axes`, which may be NULL. Otherwise 0. */
int cas_encoding_axes(const CasEncoding *encoding, int axes[2]);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasEncoding, cas_encoding_unref)
