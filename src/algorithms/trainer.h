#pragma once

/* What an algorithm works with. The trainer owns the loop over epochs, so reporting, pausing,
 * stopping, divergence and keeping the best network are written once, and an algorithm is a plain
 * function that reads like its paper. Only the thread that trains may touch it. */

#include "algorithms/common-settings.h"
#include "algorithms/event.h"
#include "algorithms/frontier.h"
#include "algorithms/journal.h"
#include "compute/backend.h"
#include "core/random.h"

/* Mini-batches have diverged once their loss is this many times what it started from, which is
 * taken to be 1 until there is reason to measure it. */
#define CAS_MAX_LOSS_GROWTH 100

typedef struct {
  const CasDataset *data;
  const CasCommonSettings *settings; /* the start of the algorithm's own struct */
  CasBackend *backend;
  CasBackend *batch_backend; /* for mini-batches, if `backend` lacks them; opened on first use */
  CasRandom random;
  CasObserver observer;

  int epoch;
  int stage; /* set by the algorithm, and passed on in events */
  CasTrained best;
  int sizes_since_best;
  int recoveries; /* from divergence, since a fit last came to a sound end */
  CasOutcome outcome;
  GError *error;   /* with CAS_OUTCOME_FAILED */
  gint64 deadline; /* of the `seconds` setting, on the monotonic clock; or 0 */
  /* Where the networks learn from the validation rows: the latest size's or the kept network's
   * outputs for those rows by cross-validation, NaN for a row that no fold scored; or NULL. */
  float *out_of_fold;
  /* Where `best` has learnt from them, and its measures do not say so: theirs beforehand. */
  CasTally held_out;
  CasNetwork *unlearnt;  /* the network that those are of; or NULL */
  CasFrontier *frontier; /* one of its points has the best network; or NULL */
  int fixed_connections; /* an encoder's, which count towards `max-connections` */

  /* What the next event carries. */
  CasMeasures latest;
  int frozen_groups;
  GArray *scores;
  GArray *candidates;
  CasPopulation *population;
  int next_milestone; /* the epoch, or 0 where doubling epochs are no milestones */

  GBytes *resume_from;    /* a packed CasResumeState, until it has been restored; or NULL */
  gboolean has_one_phase; /* cas_trainer_fit() marks a place after each share of its epochs */
  CasJournal *journal;    /* or NULL. While it replays, the observer is told nothing. */
} CasTrainer;

/* A place from which the run could carry on. It borrows all that it points to. */
struct CasResumeState {
  const CasTrainer *trainer;
  const CasTrained *size;     /* a growing algorithm's latest, or NULL */
  int note;                   /* whatever else it carries from one size to the next */
  const CasFit *fit;          /* the one phase of an algorithm that has no other, or NULL */
  const CasJournalCall *call; /* the one under way in a search with a journal, or NULL */
};

/* The trainer must stay where it is while the backend works, since that polls it. */
void cas_trainer_init(CasTrainer *trainer, CasBackend *backend, const CasSettings *settings,
                      guint64 seed, const CasObserver *observer);
void cas_trainer_clear(CasTrainer *trainer);

/* A further backend on the run's device, which pauses and stops with the run. The caller frees it.
 * On failure the run has ended, and the result is NULL. */
CasBackend *cas_trainer_open_backend(CasTrainer *trainer, const CasDataset *data, CasPath path);

/* These return whether the run goes on. If not, `outcome` says why, and the algorithm returns. */

/* Trains one phase. `result` gets its best weights if `keep_best`, or else its last. If the run
 * ends in mid-phase, the phase's best weights are offered. A fit that diverges starts again from
 * its best weights with smaller steps. */
gboolean cas_trainer_fit(CasTrainer *trainer, CasFit *fit, gboolean keep_best, CasTrained *result);
/* Trains independent networks together, to their ends. Their epochs count once. Meanwhile the
 * observer is shown the run's best network or, before there is one, the best of these. A fit that
 * keeps diverging does not end the run. */
gboolean cas_trainer_fit_together(CasTrainer *trainer, CasFit *const *fits, int n_fits);

/* One share of that, with nothing reported. */
gboolean cas_trainer_advance_together(CasTrainer *trainer, CasFit *const *fits, int n_fits,
                                      gboolean *finished);

/* Plots and reports a network without offering it. */
gboolean cas_trainer_show(CasTrainer *trainer, CasEventKind kind, const CasTrained *trained);

/* Reports a generation, whose first member becomes the run's best network. */
gboolean cas_trainer_generation(CasTrainer *trainer, CasPopulation *population);

/* Trains the parts of a pool, one after another, and finds the best candidate of them all. */
gboolean cas_trainer_search(CasTrainer *trainer, CasPool *const *pools, int n_pools,
                            const CasPool **winner);
gboolean cas_trainer_unit_added(CasTrainer *trainer, CasNetwork *network, int frozen_groups);

/* Tells the observer of a network, with the latest measures. */
gboolean cas_trainer_report(CasTrainer *trainer, CasEventKind kind, CasNetwork *network);

/* A growing algorithm marks its place between sizes; see resume-state.h. */
void cas_trainer_mark_place(CasTrainer *trainer, const CasTrained *size, int note);

/* Measures a network on all rows. If the backend no longer works, the measures stay as they are. */
void cas_trainer_measure(CasTrainer *trainer, CasObjective objective, CasTrained *trained);

/* Keeps the network as the run's best if it is. */
void cas_trainer_offer(CasTrainer *trainer, const CasTrained *trained);

/* Adds a point to the learning curves. */
void cas_trainer_plot(CasTrainer *trainer, const CasTrained *trained);

/* Gives the run its outcome, unless it has one. Returns FALSE. */
gboolean cas_trainer_end(CasTrainer *trainer, CasOutcome outcome);

/* Ends the run unless the backend's call was done. */
gboolean cas_trainer_goes_on_after(CasTrainer *trainer, CasStatus status);

/* The figure that every choice is made on: the validation loss, or the training loss where there
 * are no validation rows. */
float cas_trainer_loss(const CasTrainer *trainer, const CasMeasures *measures);

/* Whether every training output is within the tolerance, in a task where that ends the run. */
gboolean cas_trainer_is_solved(const CasTrainer *trainer, const CasMeasures *measures);
gboolean cas_trainer_can_be_solved(const CasTrainer *trainer);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasTrainer, cas_trainer_clear)
