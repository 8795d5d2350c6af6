#pragma once

/* A finished run as its user sees it: columns go in, and a class or values come out. */

#include "run/run.h"

/* Raw outputs are raised to this before they are scaled to probabilities. */
#define CAS_LEAST_SCORE 1e-30f

/* A column that the model reads or predicts. Its value is a number or the index of a category, and
 * NaN for a gap. The strings belong to the run. */
typedef struct {
  const char *name;
  GPtrArray *categories; /* names; NULL for a number */
  gboolean is_open;      /* there are other categories, whose names the run does not have */
  int first_feature;
  int n_features; /* of categories, these stand for the last ones */
} CasField;

/* Reference-counted and never changed. */
typedef struct {
  CasRun *run;
  const CasEncoding *encoding;
  CasNetwork *network;
  GArray *inputs;  /* CasField */
  GArray *targets; /* CasField; a classifier has one, whose categories are the classes */
  int n_classes;   /* 0 for regression */
} CasModel;

/* The run must have an outcome. */
CasModel *cas_model_new(CasRun *run);
CasModel *cas_model_load(const char *path, GError **error);
CasModel *cas_model_ref(CasModel *model);
void cas_model_unref(CasModel *model);

static inline const CasField *cas_model_input(const CasModel *model, int index) {
  return &g_array_index(model->inputs, CasField, index);
}

static inline const CasField *cas_model_target(const CasModel *model, int index) {
  return &g_array_index(model->targets, CasField, index);
}

/* The category that the field's feature of this index stands for; -1 in a number. */
static inline int cas_field_level(const CasField *field, int feature) {
  return field->categories ? (int)field->categories->len - field->n_features + feature : -1;
}

/* Writes the input's features into a row of the network's inputs. */
void cas_model_encode(const CasModel *model, const CasField *input, double value, float *row);

/* The probability of each class, from a row of the network's outputs. */
void cas_model_probabilities(const CasModel *model, const float *outputs, float *probabilities);

/* A class's name, or a regression output's. */
char *cas_model_output_name(const CasModel *model, int index);

/* The classes, or a regression's outputs. */
static inline int cas_model_n_outputs(const CasModel *model) {
  return model->n_classes > 0 ? model->n_classes : model->network->n_outputs;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasModel, cas_model_unref)
