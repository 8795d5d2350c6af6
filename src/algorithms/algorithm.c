#include "algorithms/algorithm.h"

#include "algorithms/baseline-score.h"
#include "algorithms/cut.h"
#include "algorithms/objective.h"
#include "algorithms/prune.h"
#include "network/answers.h"
#include "network/measures.h"

gboolean cas_algorithm_check_size(const CasSettings *settings, const CasDataset *data,
                                  GError **error) {
  const CasCommonSettings *set = cas_settings_common(settings);
  const CasSizes *layers = &set->encoder;
  if (layers->count > 0 && data->sequences == CAS_SEQUENCES_WHOLE)
    return cas_fail(error, CAS_ERROR_USAGE,
                    _("An encoder cannot be used where each sequence has one target."));
  if (layers->count > 0 && !cas_every_row_has_loss(data))
    return cas_fail(error, CAS_ERROR_USAGE,
                    _("An encoder cannot be used where some steps have no target."));
  double least = data->n_outputs;
  for (int i = 0, n_sources = data->n_inputs; i < layers->count; n_sources = layers->sizes[i++])
    least += (1.0 + n_sources) * layers->sizes[i];
  return set->max_connections == 0 || set->max_connections >= least ||
         cas_fail(error, CAS_ERROR_USAGE,
                  layers->count > 0
                      ? _("No model fits max-connections=%d: the encoder and a bias for each "
                          "output take %.0f.")
                      : _("No model fits max-connections=%d: a bias for each output takes %.0f."),
                  set->max_connections, least);
}

static gboolean came_to_its_end(const CasTrainer *trainer) {
  return trainer->best.network && !cas_outcome_is_cut_short(trainer->outcome);
}

/* For a run that ended before it had a network of the size that was asked for. */
static void keep_to_size(CasTrainer *trainer) {
  int limit = cas_connection_limit(trainer);
  if (!trainer->best.network || cas_network_connections(trainer->best.network) <= limit)
    return;
  CasNetwork *cut = cas_cut_to_size(trainer->best.network, trainer->data->parts, NULL, limit);
  cas_trained_clear(&trainer->best);
  trainer->best =
      (CasTrained){cut, cas_network_measure(cut, trainer->data, cas_choose_objective(trainer, 0),
                                            trainer->backend->threads)};
  g_clear_pointer(&trainer->out_of_fold, g_free);
}

void cas_algorithm_run(const CasAlgorithm *algorithm, CasTrainer *trainer) {
  algorithm->train(trainer);
  keep_to_size(trainer);
  if (came_to_its_end(trainer) && trainer->settings->prune != 0)
    cas_prune(trainer);
  /* With mini-batches, the training figures so far were taken while the weights moved. */
  if (trainer->best.network && trainer->settings->batch_size > 0 && !algorithm->cross_validates &&
      trainer->outcome != CAS_OUTCOME_STOPPED)
    cas_trainer_measure(trainer, cas_choose_objective(trainer, 0), &trainer->best);
  for (CasPart part = 0; trainer->best.network && part < CAS_N_PARTS; part++)
    if (part != CAS_VALIDATION || !trainer->out_of_fold)
      cas_tally_answers(trainer->best.network, trainer->data, part,
                        &trainer->best.measures.parts[part]);
  if (came_to_its_end(trainer) && trainer->outcome != CAS_OUTCOME_SOLVED &&
      !cas_beats_baseline(trainer))
    trainer->outcome = CAS_OUTCOME_NOTHING_LEARNT;
}

CasNeeds cas_cascade_needs(const CasDataset *data, double n_units) {
  double n_weights = (1.0 + data->n_inputs + n_units) * data->n_outputs +
                     n_units * (1 + data->n_inputs + n_units / 2);
  return (CasNeeds){n_units, n_weights, .n_fits = 1};
}

double cas_growth_progress(int max_hidden, double weights_a_unit, const CasEvent *latest,
                           const CasEvent *last_size) {
  double units = last_size ? cas_network_hidden_units(last_size->network) : 0;
  if (!last_size || units == 0)
    return 0;
  double start = (1.0 + latest->network->n_inputs) * latest->network->n_outputs;
  return (1 + units) * (start + weights_a_unit * units / 2) /
         ((1 + max_hidden) * (start + weights_a_unit * max_hidden / 2)) * latest->epoch /
         MAX(last_size->epoch, 1);
}
