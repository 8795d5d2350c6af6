#pragma once

/* Turns what a trainer reports into the parts of a run. */

#include "run/run.h"

/* Fills in the setup's question, and how the rows were split. */
void cas_record_question(CasSetup *setup, const CasProblem *problem);

/* Fills in what the setup knows of the data: counts, variances, the baseline's answers and the rows
 * for figures. */
void cas_record_data(CasSetup *setup, const CasDataset *data);

/* A frame; one that finishes a size also holds that network's predictions. Of a large network it
 * holds a sketch, and the weights only at the run's end. `out_of_fold` is the trainer's, or NULL.
 */
CasFrame *cas_record_frame(const CasSetup *setup, const CasDataset *data, const CasEvent *event,
                           const float *out_of_fold);

/* The class that the network gives each row of a part, for g_free(). Validation rows take theirs
 * from `out_of_fold` if there is that, and -1 where it has none. */
int *cas_record_classes(const CasSetup *setup, const CasDataset *data, CasPart part,
                        const CasNetwork *network, const float *out_of_fold);

/* The network's outputs for these rows (int) of all, for g_free(). */
float *cas_predict_some_rows(const CasNetwork *network, const CasRows *all, const GArray *rows);

/* At most so many of a part's scored rows (int), evenly spread, since files are often sorted. */
GArray *cas_spread_scored_rows(const CasDataset *data, CasPart part, int most);
