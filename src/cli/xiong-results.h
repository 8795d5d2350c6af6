#pragma once

/* The tables and figures of Xiong's paper, from this program's runs. */

#include "run/run.h"

typedef enum {
  CAS_XIONG_MLP,
  CAS_XIONG_CASCOR,
  CAS_XIONG_ONE_LAYER,
  CAS_XIONG_THREE_LAYERS,
  CAS_XIONG_N_MODELS,
} CasXiongModel;

#define CAS_XIONG_TIMED_EPOCHS 5

typedef struct {
  CasRun *runs[CAS_XIONG_N_MODELS];
  /* Of the timed epochs at full size. In the MLP's place: the cascade under full backpropagation.
   */
  double seconds[CAS_XIONG_N_MODELS];
  gboolean is_altered; /* shortened, or with other settings than the paper's */
} CasXiongResults;

/* Writes them into the folder, and prints the tables or one JSON object. */
gboolean cas_xiong_write(const CasXiongResults *results, const char *folder, gboolean as_json,
                         GError **error);
