#pragma once

#include "core/dataset.h"
#include "network/network.h"

/* How many rows of one class were given another. */
typedef struct {
  int actual;
  int predicted;
  int count;
} CasConfusion;

/* The network's outputs for all rows, for g_free(). */
float *cas_predict_rows(const CasNetwork *network, const CasRows *rows);

/* The class that the network gives each row, for g_free(). */
int *cas_classify(const CasNetwork *network, const CasRows *rows);

/* CasConfusion, for the pairs that occur, in order. A row predicted as -1 is left out. */
GArray *cas_confusion_of(const int *predicted, const CasRows *rows, int n_classes);

/* The rows that are of a class, that were given it, and both. */
typedef struct {
  double actual, predicted, right;
} CasClassCount;

/* Add a cell, or a whole confusion matrix, to a count for each class. */
void cas_count_class(CasClassCount *counts, CasConfusion cell);
void cas_count_classes(CasClassCount *counts, const GArray *confusion);

/* The classes (int) that some rows are of, and that none was given. */
GArray *cas_unpredicted_classes(const CasClassCount *counts, int n_classes);

/* Means in percent over the classes that occur among the actual (and for F1, the predicted) ones.
 * NaN where all rows are of one class, as always naming it would score 100. */
double cas_balanced_accuracy(const CasClassCount *counts, int n_classes);
double cas_macro_f1(const CasClassCount *counts, int n_classes);

/* The variance of a regression's targets about each output's mean, averaged over the outputs. */
double cas_target_variance(const CasRows *rows, int n_outputs);
