#pragma once

/* Turns what a trainer reports into the parts of a run. */

#include "run/run.h"

/* Fills in what the setup knows of the data: counts, variances and the rows for figures. */
void cas_record_data(CasSetup *setup, const CasDataset *data);

/* A frame; one that finishes a size also holds that network's predictions. Of a large network it
 * holds a sketch, and the weights only at the run's end. */
CasFrame *cas_record_frame(const CasSetup *setup, const CasDataset *data, const CasEvent *event);

/* The root mean squared error over all outputs, in the targets' own units; NaN without rows. */
double cas_record_rmse(const CasSetup *setup, const CasRows *rows, const CasNetwork *network,
                       float loss, const double *known_errors);
