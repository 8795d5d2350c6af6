#pragma once

/* The record of an evolving population. Both types are reference-counted and never changed once
 * shared, and an individual keeps its ancestors alive. */

#include "algorithms/trained.h"

/* How an individual came to be. The mutations stand in the order in which they are tried. */
typedef enum {
  CAS_ORIGIN_FOUNDER,
  CAS_ORIGIN_TRAINING,
  CAS_ORIGIN_ANNEALING,
  CAS_ORIGIN_NODE_DELETION,
  CAS_ORIGIN_CONNECTION_DELETION,
  CAS_ORIGIN_CONNECTION_ADDITION,
  CAS_ORIGIN_NODE_SPLITTING,
  CAS_N_ORIGINS,
  CAS_ORIGIN_NONE = CAS_N_ORIGINS, /* for a generation that took in no child */
} CasOrigin;

typedef struct CasIndividual CasIndividual;
struct CasIndividual {
  int id; /* from 1, in order of birth */
  int generation;
  CasOrigin origin;
  CasIndividual *parent; /* NULL for a founder */
  CasTrained trained;
  float fitness;    /* the squared error percentage; lower is better */
  gboolean success; /* its last training brought a significant gain */
  int *tags;        /* a name for each hidden node, which the node keeps in descendants */
};

/* Takes references to the parent and the network, and copies the tags. */
CasIndividual *cas_individual_new(const CasIndividual *contents);
CasIndividual *cas_individual_ref(CasIndividual *individual);
void cas_individual_unref(CasIndividual *individual);

typedef struct {
  int generation;
  GPtrArray *members; /* CasIndividual, best first */
  CasOrigin latest;   /* of the child that this generation took in */
  float decay;        /* that the networks train under */
  int tried[CAS_N_ORIGINS];
  int accepted[CAS_N_ORIGINS];
} CasPopulation;

/* An empty one, or a copy of `previous`. */
CasPopulation *cas_population_new(const CasPopulation *previous);
CasPopulation *cas_population_ref(CasPopulation *population);
void cas_population_unref(CasPopulation *population);

static inline CasIndividual *cas_population_member(const CasPopulation *population, int rank) {
  return population->members->pdata[rank];
}

/* Untranslated names, in the order of CasOrigin and NULL-terminated. */
extern const char *const cas_origin_ids[];

/* Such as "node deleted". */
const char *cas_origin_label(CasOrigin origin);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasIndividual, cas_individual_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasPopulation, cas_population_unref)
