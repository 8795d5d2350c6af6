#pragma once

#include "core/dataset.h"
#include "kernels/objective.h"
#include "network/network.h"

/* The first row from this one on that starts a sequence or stands alone, or else the end. */
static inline int cas_next_start(const CasRows *rows, gint64 row) {
  while (rows->starts && row > 0 && row < rows->n_rows && !rows->starts[row])
    row++;
  return (int)MIN(row, rows->n_rows);
}

/* Whether a row counts in the measures: with one target a sequence, only its last step does. */
static inline gboolean cas_has_loss(const CasDataset *data, const CasRows *rows, int row) {
  if (rows->unlabelled)
    return !rows->unlabelled[row];
  return data->sequences != CAS_SEQUENCES_WHOLE || row + 1 == rows->n_rows || rows->starts[row + 1];
}

static inline gboolean cas_every_row_has_loss(const CasDataset *data) {
  return data->sequences != CAS_SEQUENCES_WHOLE && !data->parts[CAS_TRAIN].unlabelled;
}

/* What a backend would measure, by the portable forward pass, which takes any network. As a backend
 * does, it notes the network's `classes`. `threads` is 0 for one a processor. */
CasMeasures cas_network_measure(CasNetwork *network, const CasDataset *data, CasObjective objective,
                                int threads);
