#pragma once

/* Seeded work for the conformance suite. The same seed always gives the same. */

#include "compute/work.h"
#include "core/dataset.h"

#define CAS_MAX_DRAWN_FITS 3

/* Tables come first, and then sequences and pictures, which get loops, means, listed sources and
 * ties. Each kind grows with its index. */
#define CAS_N_DRAWN_TABLES 10
#define CAS_N_DRAWN_DATASETS 16
CasDataset *cas_draw_dataset(int index);

/* One call's worth: some fits, or a pool. */
typedef struct {
  CasFit *fits[CAS_MAX_DRAWN_FITS];
  int n_fits;
  CasPool *pool;
  int passes_a_call;
  GString *words; /* what was drawn, each word between spaces */
} CasDrawn;

CasDrawn cas_draw_work(guint64 seed, const CasDataset *data);
void cas_drawn_clear(CasDrawn *drawn);

/* The words for what can be drawn. Each list is NULL-terminated. */
extern const char *const cas_drawn_topologies[];
extern const char *const cas_drawn_optimizers[]; /* in the order of CasOptimizerKind */
extern const char *const cas_drawn_losses[];     /* in the order of CasLoss */

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasDrawn, cas_drawn_clear)
