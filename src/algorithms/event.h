#pragma once

#include "algorithms/population.h"
#include "compute/backend.h"
#include "kernels/stopping.h"
#include "network/network.h"

typedef enum {
  CAS_EVENT_ENCODING,  /* the encoder is being trained; the network is a blank */
  CAS_EVENT_TRAINING,  /* weights are being trained */
  CAS_EVENT_SEARCHING, /* candidates are being trained */
  /* The rest are structural: a history never thins them out. */
  CAS_EVENT_UNIT_ADDED,
  CAS_EVENT_SIZE_TRAINED, /* the network is as good as it will get at this size */
  CAS_EVENT_MILESTONE,    /* a generation is over, or the epochs have doubled */
  CAS_EVENT_PRUNED,   /* the first is the whole network; the next have its shape, with less in the
                         mask */
  CAS_EVENT_FINISHED, /* the network is the one that is kept */
} CasEventKind;

typedef struct {
  CasEventKind kind;
  int epoch; /* counted over the whole run */
  CasNetwork *network;
  int frozen_groups;
  int stage; /* Casper's stage at this size, from 1; otherwise 0 */
  int n_scores;
  float *scores;             /* of the latest candidate pool */
  CasMeasures measures;      /* the latest that were taken */
  CasPopulation *population; /* the latest, or NULL */
  /* While searching, a row of floats for each score: the candidate's CasActivation, its bias, and
   * a weight from each input and hidden unit. NULL at other times, and for a large pool. */
  GArray *candidates;
} CasEvent;

#define CAS_MAX_CANDIDATE_FLOATS 16384

static inline int cas_candidate_floats(const CasNetwork *cascade) {
  return 2 + cascade->n_nodes - cascade->n_outputs;
}

/* How far one step of a run goes. */
typedef enum {
  CAS_STRIDE_UNIT,  /* until a hidden unit has been trained, or a milestone passed */
  CAS_STRIDE_PHASE, /* also until a pool has its winner, or one of Casper's stages gives way */
  CAS_STRIDE_EPOCH,
} CasStride;

/* `previous` is NULL for a run's first event. */
static inline gboolean cas_event_ends_step(const CasEvent *event, const CasEvent *previous,
                                           CasStride stride) {
  if (stride == CAS_STRIDE_UNIT)
    return event->kind > CAS_EVENT_SIZE_TRAINED ||
           (event->kind == CAS_EVENT_SIZE_TRAINED && cas_network_hidden_units(event->network) > 0);
  if (event->kind >= CAS_EVENT_UNIT_ADDED)
    return TRUE;
  if (stride == CAS_STRIDE_PHASE)
    return previous && previous->stage > 0 && event->stage != previous->stage;
  return event->epoch > (previous ? previous->epoch : 0);
}

/* Why a run ended. */
typedef enum {
  CAS_OUTCOME_RUNNING,
  CAS_OUTCOME_SOLVED,
  CAS_OUTCOME_NO_GAIN,
  CAS_OUTCOME_SIZE_LIMIT,
  CAS_OUTCOME_EPOCH_LIMIT,
  CAS_OUTCOME_GENERATION_LIMIT,
  CAS_OUTCOME_LINEAR, /* hidden units were tried, and are not needed */
  CAS_OUTCOME_TIME_LIMIT,
  CAS_OUTCOME_STOPPED,
  CAS_OUTCOME_DIVERGED,
  CAS_OUTCOME_FAILED,
  CAS_OUTCOME_CHOSEN, /* an individual, taken out of its run */
  CAS_OUTCOME_NOTHING_LEARNT,
} CasOutcome;

static inline gboolean cas_outcome_is_cut_short(CasOutcome outcome) {
  return outcome >= CAS_OUTCOME_TIME_LIMIT && outcome <= CAS_OUTCOME_FAILED;
}

typedef struct CasResumeState CasResumeState;

/* Who is told about a run, on the thread that trains. What they are shown is borrowed. */
typedef struct {
  void (*checked)(gpointer data, int epoch, int hidden_units, const CasMeasures *measures);
  /* May block, which pauses the run. Returns FALSE to stop it. */
  gboolean (*happened)(gpointer data, const CasEvent *event);
  gpointer data;
  /* The same now and then within a long epoch, with nothing to show; or NULL. */
  gboolean (*poll_cancel)(gpointer data);
  /* Is told of each place from which the run could resume; or NULL. */
  void (*can_resume)(gpointer data, const CasResumeState *state);
  /* A search has replayed its journal, in time that is no part of the run; or NULL. */
  void (*caught_up)(gpointer data);
  /* Loads rows onto the run's device, for the caller to free. See cas_trainer_open_backend(). */
  CasBackend *(*open_backend)(gpointer data, const CasDataset *rows, CasPath path, GError **error);
  /* Whether it wants an event after each epoch, for now; or NULL. The result stays the same. */
  gboolean (*wants_each_epoch)(gpointer data);
} CasObserver;
