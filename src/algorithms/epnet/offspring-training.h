#pragma once

/* The training that EPNet gives to genomes. Each function returns FALSE once the run has ended. */

#include "algorithms/epnet/genome.h"
#include "algorithms/trainer.h"

/* A genome on its way to becoming an individual. Training replaces its network. */
typedef struct {
  CasGenome genome;
  float decay; /* to train it under */
  CasMeasures measures;
  gboolean success; /* its last stage brought a significant gain */
} CasChild;

static inline void cas_child_clear(CasChild *child) {
  cas_genome_clear(&child->genome);
}

/* Trains the children together for `epochs`, and again, up to `stages` times, those that gained. */
gboolean cas_offspring_train(CasTrainer *trainer, CasChild *children, int n_children, int epochs,
                             int stages);

gboolean cas_offspring_anneal(CasTrainer *trainer, CasChild *child);

/* Trains on the training and validation rows together. With no epochs, it only measures. */
gboolean cas_offspring_finish(CasTrainer *trainer, CasChild *children, int n_children, int epochs);

/* One value a weight, absent connections included, for g_free(); NULL once the run has ended. */
float *cas_offspring_importance(CasTrainer *trainer, const CasNetwork *network);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasChild, cas_child_clear)
