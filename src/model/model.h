#pragma once

/* What is left of training for its user: columns go in, and a class or values come out. */

#include "data/encoding.h"
#include "model/intervals.h"

/* Raw outputs are raised to this before they are scaled to probabilities. */
#define CAS_LEAST_SCORE 1e-30f

/* Transforms, a network and a name. Reference-counted and never changed, so any thread may use it.
 */
typedef struct {
  char *name; /* of the data that it learnt from */
  CasEncoding *encoding;
  CasNetwork *network; /* from the encoding's inputs to its outputs, any encoder included */
  GArray *inputs;      /* CasField: the encoding's */
  GArray *targets;     /* CasField; a classifier has one, whose categories are the classes */
  int n_classes;       /* 0 for regression */

  /* What new rows are scored against; unset where a saved run does not say. */
  GArray *baseline;    /* double: the training rows' commonest class, or each target's mean */
  char *group_column;  /* rows that agree in it are not independent; or NULL */
  gboolean is_in_time; /* nor are neighbouring rows */

  /* Of two classes, the second is given where its probability is above this; 0 for the likeliest.
   */
  float threshold;
  CasIntervals *intervals; /* of a regression; or NULL */
  CasNetwork *encoder;     /* whose code they read; or NULL */
  int horizon;             /* of the forecaster that its network is a part of; otherwise 0 */
} CasModel;

/* The `targets` of a model with that encoding. */
GArray *cas_gather_targets(const CasEncoding *encoding);

/* With an `encoder`, which may be NULL, the network takes that one's outputs. */
CasModel *cas_model_assemble(CasEncoding *encoding, CasNetwork *network, CasNetwork *encoder,
                             const char *name);
CasModel *cas_model_ref(CasModel *model);
void cas_model_unref(CasModel *model);

static inline const CasField *cas_model_input(const CasModel *model, int index) {
  return &g_array_index(model->inputs, CasField, index);
}

static inline const CasField *cas_model_target(const CasModel *model, int index) {
  return &g_array_index(model->targets, CasField, index);
}

/* Writes the input's features into a row of the network's inputs. */
void cas_model_encode(const CasModel *model, const CasField *input, double value, float *row);

/* The values of an input that get no flag are from `floor` to `ceiling`, compared as floats, since
 * a long column is stored as such. Beyond `least` and `most` they are extreme. */
CasLimits cas_model_usual_range(const CasModel *model, int input);

/* The probability of each class, from a row of the network's outputs. */
void cas_model_probabilities(const CasModel *model, const float *outputs, float *probabilities);

/* The same for the second of two classes alone. */
float cas_second_probability(const float *outputs, int n_outputs);

/* The class that the model gives such a row: the likeliest, unless it has a threshold. */
int cas_model_class_of(const CasModel *model, const float *outputs);

/* Fails, saying why, unless the model can give intervals at that level, in percent. */
gboolean cas_model_check_level(const CasModel *model, double level, GError **error);

/* Fails, pointing to `forecast`, for a forecaster's network: its inputs are no file's columns. */
gboolean cas_model_check_reads_rows(const CasModel *model, GError **error);

/* A class's name, or a regression output's. */
char *cas_model_output_name(const CasModel *model, int index);

/* The classes, or a regression's outputs. */
static inline int cas_model_n_outputs(const CasModel *model) {
  return model->n_classes > 0 ? model->n_classes : model->network->n_outputs;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasModel, cas_model_unref)
