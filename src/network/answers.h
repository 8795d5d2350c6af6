#pragma once

/* Which rows are scored, and when their outputs are right. */

#include "core/dataset.h"
#include "kernels/objective.h"
#include "network/network.h"

/* A part's rows (int) that have a loss; see cas_has_loss(). */
GArray *cas_scored_rows(const CasDataset *data, CasPart part);
int cas_count_scored_rows(const CasDataset *data, CasPart part);

/* By a puzzle's own rule (see CasRows): `label` if the outputs are right, or else the class of the
 * highest output that ought to be low. */
int cas_answered_class(const float *outputs, int n_outputs, int label, guint32 answers,
                       gboolean must_be_clear);

/* The class that the network gives each of a part's rows, by the puzzle's rule if it has one. For
 * g_free(). */
int *cas_answered_classes(const CasNetwork *network, const CasDataset *data, CasPart part);

/* Counts a part's wrong rows anew, if it is a puzzle's with a rule of its own. */
void cas_tally_answers(const CasNetwork *network, const CasDataset *data, CasPart part,
                       CasTally *tally);
