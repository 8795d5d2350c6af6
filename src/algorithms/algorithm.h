#pragma once

/* The descriptor through which the rest of the program knows an algorithm, and the registry. */

#include "algorithms/trainer.h"

/* A paper's protocol, as settings. A list of presets ends with a NULL id. */
typedef struct {
  const char *id;
  const char *label; /* untranslated */
  const char *const *assignments;
  const char *const *regression_assignments; /* applied on top; may be NULL */
} CasPreset;

/* What a run asks of a backend and of memory, at its largest. */
typedef struct {
  double n_units;         /* hidden, in one network */
  double n_weights;       /* of one network */
  int n_fits;             /* networks that train at a time */
  int n_frozen;           /* units whose values the backend keeps for every row */
  int n_candidates;       /* in a pool */
  double n_kept;          /* floats that the algorithm holds besides */
  gboolean needs_wide;    /* for more than its mini-batches */
  int n_batched_units;    /* hidden, in networks that train on a further backend, in mini-batches */
  gboolean needs_general; /* for listed sources, ties or memories */
} CasNeeds;

/* The data that an algorithm needs; see run/suitability.h. */
typedef enum { CAS_TAKES_ROWS, CAS_TAKES_PIXELS, CAS_TAKES_SEQUENCES } CasTakes;

/* `settings` is the algorithm's own struct, which starts with the common settings. */
typedef struct {
  const char *id;
  const char *name; /* untranslated */
  const char *short_name;
  const char *summary;  /* untranslated */
  const char *citation; /* or NULL */
  const CasSettingSpec *settings;
  /* A variant shares another's settings and code, and differs by these defaults; otherwise NULL. */
  const char *const *defaults;
  const CasPreset *presets;
  CasTakes takes;
  gboolean grows;   /* a unit at a time */
  gboolean evolves; /* a population */
  gboolean has_candidates;
  gboolean has_regions;
  gboolean cross_validates; /* it learns from the validation rows too */
  gboolean has_frontier;    /* it ends with models of several sizes to choose from */
  /* Fills in the settings that were left automatic, from the training rows. */
  void (*complete)(CasSettings *settings, const CasDataset *data);
  /* Before that: fills in another choice for an automatic setting that only a trial can settle, and
   * returns whether there is one; or NULL. See run/trial.c. */
  gboolean (*take_rival)(CasSettings *settings, const CasDataset *data);
  CasNeeds (*needs)(const void *settings, const CasDataset *data);
  /* The share of its limits that it has used, or 0 if there is no telling yet. `last_size` is the
   * latest size that it finished, or NULL. */
  double (*progress)(const void *settings, const CasEvent *latest, const CasEvent *last_size);
  /* Returns when the trainer has an outcome. */
  void (*train)(CasTrainer *trainer);
} CasAlgorithm;

/* The registry; NULL past the last. */
const CasAlgorithm *cas_algorithm_at(int index);

/* Auto for a user's own data. A sample is there to show one network growing, and gets Casper. */
const CasAlgorithm *cas_algorithm_default(gboolean for_sample);

/* `text`, and then the citation in brackets if there is one. */
char *cas_algorithm_cite(const CasAlgorithm *algorithm, const char *text);

/* With no id: the first algorithm that has the preset. */
const CasAlgorithm *cas_algorithm_find(const char *id, const char *preset, GError **error);

const CasPreset *cas_algorithm_preset(const CasAlgorithm *algorithm, const char *id);

/* The defaults, with the preset (or NULL) applied. */
CasSettings *cas_algorithm_settings(const CasAlgorithm *algorithm, const char *preset, CasTask task,
                                    GError **error);

/* Fails unless `max-connections` leaves room for any encoder and a bias on each output. */
gboolean cas_algorithm_check_size(const CasSettings *settings, const CasDataset *data,
                                  GError **error);

/* The most connections that the trainer's own network may have. */
static inline int cas_connection_limit(const CasTrainer *trainer) {
  int limit = trainer->settings->max_connections;
  return limit > 0 ? limit - trainer->fixed_connections : G_MAXINT;
}

/* Trains with completed settings, prunes if they ask for it, and settles the outcome. */
void cas_algorithm_run(const CasAlgorithm *algorithm, CasTrainer *trainer);

/* For `needs`: one cascade of that many single units. */
CasNeeds cas_cascade_needs(const CasDataset *data, double n_units);

/* For `progress`: a cascade whose epochs cost in proportion to the weights that they train, of
 * which each unit brings `weights_a_unit`. */
double cas_growth_progress(int max_hidden, double weights_a_unit, const CasEvent *latest,
                           const CasEvent *last_size);
