#pragma once

#include "data/split.h"

/* Deals the training and validation rows into the data set's folds: evenly by class, or whole
 * groups at a time where the problem has several. */
void cas_deal_inner_folds(const CasProblem *problem, const CasSplit *split, CasDataset *data);
