#pragma once

/* EPNet's matrix encoding, as a masked network: every unit is a group of one that any earlier node
 * may feed. The mask is the connectivity matrix, and hidden nodes that do not exist are left out,
 * so no change to a genome can make a cycle. Biases always exist. */

#include "algorithms/population.h"
#include "core/random.h"

typedef struct {
  CasNetwork *network;
  int *tags; /* as in CasIndividual */
} CasGenome;

void cas_genome_clear(CasGenome *genome);

/* Each connection exists with probability `density`. `next_tag` names the new nodes. */
CasGenome cas_genome_random(int n_inputs, int n_hidden, int n_outputs, CasActivation output,
                            double density, int *next_tag, CasRandom *random);
CasGenome cas_genome_of(const CasIndividual *individual);

/* `hidden` counts from 0. */
void cas_genome_delete_node(CasGenome *genome, int hidden);

/* The copy follows the node and shares its outgoing weights, so the function does not change. */
void cas_genome_split_node(CasGenome *genome, int hidden, int *next_tag);

/* Each picks up to `count` connections by their rank in `importance` (one value a weight): the
 * least important are the likeliest to go, the most important to come. Returns how many changed. */
int cas_genome_delete_connections(CasGenome *genome, const float *importance, int count,
                                  CasRandom *random);
int cas_genome_add_connections(CasGenome *genome, const float *importance, int count,
                               CasRandom *random);

/* Rank r of `count`, 0 being the first, has probability (count - r) / (count (count + 1) / 2). */
int cas_pick_by_rank(CasRandom *random, int count);

/* A child and its parent as one network, with what the child gained (1) or lost (-1). */
typedef struct {
  CasNetwork *united;
  gint8 *weights; /* one for each of its weights */
  gint8 *nodes;   /* one for each of its nodes */
} CasChange;

CasChange cas_change_of(const CasIndividual *child);
void cas_change_clear(CasChange *change);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasGenome, cas_genome_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasChange, cas_change_clear)
