#pragma once

#include "core/dataset.h"
#include "network/network.h"

/* How many rows of one class were given another. */
typedef struct {
  int actual;
  int predicted;
  int count;
} CasConfusion;

/* CasConfusion, for the pairs that occur, in order. */
GArray *cas_confusion(const CasNetwork *network, const CasRows *rows);
GArray *cas_confusion_of(const int *predicted, const CasRows *rows, int n_classes);

/* The sum of squared errors of each output, for g_free(). */
double *cas_squared_errors(const CasNetwork *network, const CasRows *rows);

/* The variance of a regression's targets about each output's mean, averaged over the outputs. */
double cas_target_variance(const CasRows *rows, int n_outputs);
