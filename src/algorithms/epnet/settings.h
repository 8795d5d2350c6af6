#pragma once

#include "algorithms/trainer.h"

enum { CAS_EPNET_KEEP_BEST, CAS_EPNET_KEEP_COMMITTEE };
enum { CAS_EPNET_AUTOMATIC, CAS_EPNET_PUBLISHED };

/* The table in epnet.c says what each means. */
typedef struct {
  CasCommonSettings common;
  int keep;
  int population;
  int generations;
  int protocol;
  int initial_min_hidden, initial_max_hidden;
  float density;
  int initial_epochs, initial_stages;
  int epochs, stages;
  int patience;
  float epsilon;
  int final_epochs;
  float significance;
  int mutated_nodes, mutated_connections;
  int annealing_moves;
  float decay;
  double weight_scale; /* no setting: the data's factor on the paper's first weights and moves */
} CasEpnetSettings;

static inline const CasEpnetSettings *cas_epnet_settings(const CasTrainer *trainer) {
  return (const CasEpnetSettings *)trainer->settings;
}
