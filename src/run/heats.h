#pragma once

/* The data on which two settings are tried against each other. No test row is among it. */

#include "core/dataset.h"

/* With fewer validation cases, luck in choosing a network on them looks like a better setting. */
#define CAS_FEW_JUDGES 25

typedef struct {
  GPtrArray *samples; /* CasDataset; a setting trains on each */
  CasPart judged;     /* the part of each sample that scores it */
  int n_cases;        /* in all those parts */
} CasHeats;

/* One sample, judged by its validation cases. Where those are few, folds of them and the training
 * cases together, each judged by cases that played no part in it. */
gboolean cas_heats_draw(CasHeats *heats, const CasDataset *data, guint64 seed, GError **error);
void cas_heats_clear(CasHeats *heats);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasHeats, cas_heats_clear)
