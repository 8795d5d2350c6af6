#pragma once

/* A table's rows as the steps of sequences, for training and for new rows alike. */

#include "data/table.h"

typedef struct {
  int n_sequences; /* numbered in the order of their first rows */
  int *rows;       /* all of the table's, one sequence after another */
  int *firsts;     /* where each sequence starts in `rows`, and then where the last one ends */
} CasSteps;

/* Rows that agree in `names` are one sequence, unless they come from different files. Where only
 * the first row of each is named, the rows below belong to it. The steps are in the rows' order. */
gboolean cas_steps_find(const CasTable *table, const CasColumn *names, CasSteps *steps,
                        GError **error);

/* Puts each sequence's steps in the order of a column of dates or numbers. Ties stay as they are.
 */
gboolean cas_steps_sort(CasSteps *steps, const CasColumn *order, GError **error);

/* The first row of a sequence that has a value in the column, or else its last row. */
int cas_steps_filled_row(const CasSteps *steps, int sequence, const CasColumn *column);

void cas_steps_clear(CasSteps *steps);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasSteps, cas_steps_clear)
