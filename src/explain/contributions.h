#pragma once

/* Why one row gets its prediction. */

#include "explain/background.h"

/* Reference-counted and never changed. */
typedef struct {
  CasExplainedRows *rows;
  CasBackground *background;
  int row, output;
  double *values; /* one an input: the row's own, or what was put in their place */
  gboolean is_edited;
  double base, prediction; /* see shapley.h */
  double *contributions;   /* one an input */
  int *ranked;             /* the inputs, from the largest contribution either way */
} CasContributions;

CasContributions *cas_contributions_new(const CasQuestion *question, GCancellable *cancellable,
                                        GError **error);
void cas_contributions_unref(CasContributions *contributions);

/* Such as "age = 52". */
char *cas_contribution_label(const CasContributions *contributions, int input);

/* How that value stands among the background's, such as "higher than in 92% of rows". */
char *cas_contribution_context(const CasContributions *contributions, int input);

/* Sentences: what is predicted; and what raises and lowers it most, with the true answer. */
char *cas_contributions_headline(const CasContributions *contributions);
char *cas_contributions_reasons(const CasContributions *contributions);

/* Takes sentences that each end in a space, and adds those on the interval and the true answer. */
char *cas_contributions_conclude(const CasContributions *contributions, GString *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasContributions, cas_contributions_unref)
