#pragma once

/* What a background holds; background.h makes one. */

#include "explain/question.h"
#include "explain/secant.h"
#include "pretrained/resnet.h"

/* The rows that an explanation starts from; one may come several times. */
typedef struct {
  int count;
  int *rows;
} CasDraws;

/* Reference-counted and never changed but for `resnet`, so any thread may use it. */
struct CasBackground {
  CasModel *model;
  char *description; /* such as "800 training rows of houses" */
  int n_rows;
  double *values; /* n_rows x the model's inputs, as from cas_input_value() */
  float *inputs;  /* the same, encoded */
  float *outputs; /* the network's */

  double *influence; /* one an input: roughly how far it moves the outputs, from 0 to 1 */
  int *ranked;       /* the inputs, from the most influential */

  CasDraws draws;
  CasDraws more_draws; /* for an unusual row; none if hardly any more can be afforded */
  int n_orders;
  int *orders;       /* as from cas_even_orders(); NULL with traces */
  GPtrArray *traces; /* CasNodeState, one a draw, if the model is too wide to permute; or NULL */
  CasResnet *resnet; /* for cas_background_resnet() alone */
};

static inline double cas_background_value(const CasBackground *background, int row, int input) {
  return background->values[(gsize)row * background->model->inputs->len + input];
}

static inline const float *cas_background_inputs(const CasBackground *background, int row) {
  return background->inputs + (gsize)row * background->model->network->n_inputs;
}

static inline const float *cas_background_outputs(const CasBackground *background, int row) {
  return background->outputs + (gsize)row * background->model->network->n_outputs;
}
