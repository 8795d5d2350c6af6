#include "algorithms/growth.h"

#include "algorithms/baseline-score.h"

/* On a plateau, growth has this many times the patience. The training loss has left it once it is
 * this share of the best network's. */
#define PLATEAU_PATIENCE 4
#define OFF_THE_PLATEAU 0.9f

/* Spirals and parity show nothing to a few units, not even on the training rows. Noise lets those
 * rows be learnt by heart. With mini-batches, the patience already spans many units. */
static gboolean has_lost_patience(const CasTrainer *trainer, const CasTrained *size) {
  int patience = trainer->settings->unit_patience;
  if (patience == 0 || trainer->data->parts[CAS_VALIDATION].n_rows == 0 ||
      trainer->sizes_since_best < patience)
    return FALSE;
  return trainer->sizes_since_best >= PLATEAU_PATIENCE * patience ||
         trainer->settings->batch_size > 0 ||
         size->measures.parts[CAS_TRAIN].loss <
             OFF_THE_PLATEAU * trainer->best.measures.parts[CAS_TRAIN].loss ||
         cas_beats_baseline(trainer);
}

gboolean cas_trainer_size_trained(CasTrainer *trainer, const CasTrained *size) {
  cas_trainer_offer(trainer, size);
  trainer->latest = size->measures;
  if (cas_trainer_is_solved(trainer, &size->measures))
    cas_trainer_end(trainer, CAS_OUTCOME_SOLVED);
  if (has_lost_patience(trainer, size))
    cas_trainer_end(trainer, CAS_OUTCOME_NO_GAIN);
  if (cas_network_hidden_units(size->network) >= trainer->settings->max_hidden)
    cas_trainer_end(trainer, CAS_OUTCOME_SIZE_LIMIT);
  cas_trainer_report(trainer, CAS_EVENT_SIZE_TRAINED, size->network);
  return trainer->outcome == CAS_OUTCOME_RUNNING;
}
