#include "algorithms/resume-state.h"

#include "algorithms/tape.h"
#include "core/error.h"

static gboolean suits(const CasNetwork *network, CasGroup group, gsize n_unread) {
  gboolean is_listed = group.first_source == CAS_LISTED;
  return group.n_units > 0 && group.n_sources >= 0 && group.n_sources < G_MAXINT - 2 &&
         (is_listed ||
          (group.first_source >= 0 && group.n_sources <= network->n_nodes - group.first_source)) &&
         network->n_weights + (gsize)group.n_units * cas_group_stride(group) <=
             n_unread / sizeof(float);
}

static CasNetwork *read_shape(CasTape *tape, const CasDataset *data, int n_groups) {
  CasNetwork *network = cas_network_new(data->n_inputs, data->n_outputs);
  for (int g = 0; g < n_groups && !tape->is_bad; g++) {
    CasGroup group = {0};
    CAS_MOVE(tape, group);
    tape->is_bad |= !suits(network, group, tape->n_unread);
    if (!tape->is_bad)
      cas_network_add(network, group, NULL);
  }
  tape->is_bad = tape->is_bad || n_groups < 1 ||
                 network->groups[n_groups - 1].n_units != data->n_outputs ||
                 !cas_network_memories_fit(network);
  return network;
}

static void move_sources_and_ties(CasTape *tape, CasNetwork *network) {
  gsize size = network->n_weights * sizeof(int);
  gboolean has_ties = network->ties != NULL;
  CAS_MOVE(tape, has_ties);
  if (has_ties && !network->ties)
    network->ties = g_malloc0(size);
  cas_tape_move(tape, network->sources, network->sources ? size : 0);
  cas_tape_move(tape, network->ties, network->ties ? size : 0);
  for (int w = 0; !tape->written && w < network->n_weights; w++)
    tape->is_bad |= (network->sources && (guint)network->sources[w] >= (guint)network->n_nodes) ||
                    (network->ties && (guint)network->ties[w] > (guint)w);
}

static void move_cascade(CasTape *tape, const CasDataset *data, CasTrained *trained) {
  int n_groups = tape->written ? trained->network->n_groups : 0;
  CAS_MOVE(tape, n_groups);
  if (tape->written)
    cas_tape_move(tape, trained->network->groups, n_groups * sizeof(CasGroup));
  else
    trained->network = read_shape(tape, data, n_groups);
  move_sources_and_ties(tape, trained->network);
  cas_tape_move(tape, trained->network->weights, trained->network->n_weights * sizeof(float));
  cas_tape_move_array(tape, &trained->network->classes, sizeof(int));
  CAS_MOVE(tape, trained->measures);
}

static void move_all(CasTape *tape, CasTrainer *trainer, CasTrained *size, int *note, CasFit *fit) {
  CAS_MOVE(tape, trainer->random);
  CAS_MOVE(tape, trainer->epoch);
  CAS_MOVE(tape, trainer->sizes_since_best);
  CAS_MOVE(tape, trainer->recoveries);
  CAS_MOVE(tape, trainer->latest);
  CAS_MOVE(tape, trainer->next_milestone);
  cas_tape_move_array(tape, &trainer->scores, sizeof(float));
  if (fit)
    cas_tape_move_fit(tape, fit);
  if (!size)
    return;
  CAS_MOVE(tape, *note);
  move_cascade(tape, trainer->data, size);
  move_cascade(tape, trainer->data, &trainer->best);
}

GBytes *cas_resume_state_pack(const CasResumeState *state) {
  if (state->call)
    return cas_journal_pack(state->trainer->journal, state->call);
  CasTape tape = {.written = g_string_new(NULL)};
  move_all(&tape, (CasTrainer *)state->trainer, (CasTrained *)state->size, (int *)&state->note,
           (CasFit *)state->fit);
  return g_string_free_to_bytes(tape.written);
}

static gboolean refuse(CasTrainer *trainer) {
  cas_trained_clear(&trainer->best);
  cas_error_set(&trainer->error, CAS_ERROR_RUN_FILE,
                _("The checkpoint does not suit this run. Delete it to start afresh."));
  return cas_trainer_end(trainer, CAS_OUTCOME_FAILED);
}

static gboolean unpack(CasTrainer *trainer, CasTrained *size, int *note, CasFit *fit) {
  g_autoptr(GBytes) bytes = g_steal_pointer(&trainer->resume_from);
  CasTape tape = cas_tape_of(bytes);
  move_all(&tape, trainer, size, note, fit);
  return (!tape.is_bad && tape.n_unread == 0) || refuse(trainer);
}

gboolean cas_resume_growth(CasTrainer *trainer, CasTrained *size, int *note) {
  return unpack(trainer, size, note, NULL);
}

gboolean cas_resume_only_fit(CasTrainer *trainer, CasFit *fit) {
  trainer->has_one_phase = TRUE;
  return !trainer->resume_from || unpack(trainer, NULL, NULL, fit);
}

gboolean cas_resume_by_journal(CasTrainer *trainer) {
  g_autoptr(GBytes) bytes = g_steal_pointer(&trainer->resume_from);
  if (!trainer->observer.can_resume)
    return TRUE;
  trainer->journal = cas_journal_new(bytes);
  return trainer->journal || refuse(trainer);
}
