#pragma once

/* Permutation importance: how much worse a model does when one input column is shuffled among the
 * rows. Where the file lacks the targets, the model's own predictions stand in for them. No one
 * pixel matters, so a picture is shuffled a region at a time. */

#include "data/image.h"
#include "model/prediction.h"

typedef struct {
  int input;              /* or region */
  double mean, deviation; /* of the rise in error, over the shuffles */
} CasRise;

/* Reference-counted and never changed. */
typedef struct {
  CasModel *model;
  char *rows; /* such as "200 rows of houses" */
  gboolean has_targets;
  int n_rows; /* that were used; a large job takes a sample */
  int n_shuffles;
  /* CasRise, largest first: in points of error percent, or in RMSE. That is in the target's units,
   * or with several targets in the network's. Few answers change with one small part of a picture,
   * so there a classifier's are points of the probability that the right class loses. */
  GArray *rises;
  gboolean is_by_region;
} CasImportance;

/* The same rows always give the same result. It works on all processors. */
CasImportance *cas_importance_new(const CasPrediction *prediction, GCancellable *cancellable,
                                  GError **error);
/* For the listed inputs, or with NULL the first ones; for pixels, always all regions. `row_cost` is
 * what one row through the network counts as against the budget, in multiplications. */
CasImportance *cas_importance_of_inputs(const CasPrediction *prediction, const int *inputs,
                                        int n_inputs, double row_cost, GCancellable *cancellable,
                                        GError **error);
void cas_importance_unref(CasImportance *importance);

/* Regions are counted a line at a time. */
CasPatch cas_importance_region(CasImageShape image, int region);

/* The input's name, or such as "x 5–8, y 1–4". */
char *cas_importance_name(const CasImportance *importance, int input);

/* What the rises measure, as an axis title. */
const char *cas_importance_measure(const CasImportance *importance);

/* A sentence that names the inputs which matter most. */
char *cas_importance_describe(const CasImportance *importance);

char *cas_importance_to_csv(const CasImportance *importance);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasImportance, cas_importance_unref)
