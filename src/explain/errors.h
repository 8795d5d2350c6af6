#pragma once

/* Where a model goes wrong on rows whose answers are known. */

#include "data/pictures/picture.h"
#include "explain/question.h"

#define CAS_WORST_PICTURES 48

/* The rows that share a category of an input, or a stretch of its values. */
typedef struct {
  char *label;
  int n_rows;
  double error; /* the share that is wrong, or the mean size of the residuals */
  double bias;  /* the mean residual */
} CasErrorGroup;

/* Reference-counted and never changed. Arrays by row cover all of the explained rows. */
typedef struct {
  CasExplainedRows *rows;
  int target;
  /* By row: actual less predicted, or the probability that its class was not given; else NaN. */
  double *residuals;
  int n_scored;
  int n_wrong;       /* of those, the misclassified */
  int *worst;        /* the rows, from the worst; those without an answer come last */
  double error;      /* as in a group */
  GArray *confusion; /* CasConfusion; empty for a regression */

  int input;      /* that the groups go by */
  GArray *groups; /* CasErrorGroup */
  int *group_of;  /* by row; -1 without an answer */

  /* Of the worst rows, in that order; NULL for one that cannot be read. */
  int n_pictures;
  CasPicture *pictures[CAS_WORST_PICTURES];
} CasErrors;

/* Without a column in the question, the groups are of the one over which the errors differ most.
 * Fails if no row has an answer. */
CasErrors *cas_errors_new(const CasQuestion *question, GCancellable *cancellable, GError **error);

/* The same with `pictures`: of misclassified rows only, unless it is a regression. */
CasErrors *cas_errors_with_pictures(const CasQuestion *question, GCancellable *cancellable,
                                    GError **error);
void cas_errors_unref(CasErrors *errors);

/* A cell of the confusion matrix as one number: actual x classes + predicted. -1 for none. */
int cas_errors_cell(const CasErrors *errors, int row);

/* A group's error, as "12.5%" or in the target's units. */
char *cas_errors_text(const CasErrors *errors, double error);

/* Sentences: how large the errors are, and where they are largest. */
char *cas_errors_headline(const CasErrors *errors);
char *cas_errors_whereabouts(const CasErrors *errors);

/* A row's class or value, short enough for a label; NULL where there is none. */
char *cas_describe_prediction(const CasExplainedRows *rows, int row, int target);
char *cas_describe_actual(const CasExplainedRows *rows, int row, int target);

/* Such as "Predicted 12.5, actual 14", as far as those are known. */
char *cas_describe_answer(const CasExplainedRows *rows, int row, int target);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasErrors, cas_errors_unref)
