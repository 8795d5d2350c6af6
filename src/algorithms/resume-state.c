/* One function lists the state, and either writes or reads it, so the two cannot drift apart. The
 * bytes are as they lie in memory: they are for the program and the machine that wrote it. */
#include "algorithms/resume-state.h"

#include "core/error.h"

#include <string.h>

typedef struct {
  GString *written; /* NULL when reading */
  const char *unread;
  gsize n_unread;
  gboolean is_bad;
} Tape;

static void move(Tape *tape, void *bytes, gsize size) {
  if (size == 0)
    return;
  if (tape->written) {
    g_string_append_len(tape->written, bytes, (gssize)size);
    return;
  }
  tape->is_bad = tape->is_bad || !tape->unread || size > tape->n_unread;
  if (tape->is_bad)
    return;
  memcpy(bytes, tape->unread, size);
  tape->unread += size;
  tape->n_unread -= size;
}

#define MOVE(tape, field) move(tape, &(field), sizeof(field))

static void move_array(Tape *tape, GArray **array, guint item_size) {
  guint length = *array ? (*array)->len : 0;
  MOVE(tape, length);
  if (!tape->written) {
    tape->is_bad |= length > tape->n_unread / item_size;
    length = tape->is_bad ? 0 : length;
    if (!*array && length > 0)
      *array = g_array_new(FALSE, TRUE, item_size);
    if (*array)
      g_array_set_size(*array, length);
  }
  if (*array)
    move(tape, (*array)->data, (gsize)length * item_size);
}

static CasNetwork *read_shape(Tape *tape, const CasDataset *data, int n_groups) {
  CasNetwork *network = cas_network_new(data->n_inputs, data->n_outputs);
  for (int g = 0; g < n_groups && !tape->is_bad; g++) {
    CasGroup group = {0};
    MOVE(tape, group);
    tape->is_bad |= group.n_units < 1 || group.first_source != 0 || group.n_sources < 0 ||
                    group.n_sources > network->n_nodes ||
                    (gsize)group.n_units * (1 + group.n_sources) > tape->n_unread / sizeof(float);
    if (!tape->is_bad)
      cas_network_add_group(network, group.n_units, group.activation, 0, group.n_sources);
  }
  tape->is_bad =
      tape->is_bad || n_groups < 1 || network->groups[n_groups - 1].n_units != data->n_outputs;
  return network;
}

static void move_cascade(Tape *tape, const CasDataset *data, CasTrained *trained) {
  int n_groups = tape->written ? trained->network->n_groups : 0;
  MOVE(tape, n_groups);
  if (tape->written)
    move(tape, trained->network->groups, n_groups * sizeof(CasGroup));
  else
    trained->network = read_shape(tape, data, n_groups);
  move(tape, trained->network->weights, trained->network->n_weights * sizeof(float));
  move_array(tape, &trained->network->classes, sizeof(int));
  MOVE(tape, trained->measures);
}

static void move_fit(Tape *tape, CasFit *fit) {
  float *const arrays[] = {fit->network->weights, fit->steps, fit->slopes, fit->best_weights};
  for (gsize i = 0; i < G_N_ELEMENTS(arrays); i++)
    move(tape, arrays[i], fit->network->n_weights * sizeof(float));
  MOVE(tape, fit->plan);
  MOVE(tape, fit->phase);
  move_array(tape, &fit->checks, sizeof(CasCheck));
  move_array(tape, &fit->best_classes, sizeof(int));
}

static void move_all(Tape *tape, CasTrainer *trainer, CasTrained *size, int *note, CasFit *fit) {
  MOVE(tape, trainer->random);
  MOVE(tape, trainer->epoch);
  MOVE(tape, trainer->sizes_since_best);
  MOVE(tape, trainer->recoveries);
  MOVE(tape, trainer->latest);
  MOVE(tape, trainer->next_milestone);
  move_array(tape, &trainer->scores, sizeof(float));
  if (fit)
    move_fit(tape, fit);
  if (!size)
    return;
  MOVE(tape, *note);
  move_cascade(tape, trainer->data, size);
  move_cascade(tape, trainer->data, &trainer->best);
}

GBytes *cas_resume_state_pack(const CasResumeState *state) {
  Tape tape = {.written = g_string_new(NULL)};
  move_all(&tape, (CasTrainer *)state->trainer, (CasTrained *)state->size, (int *)&state->note,
           (CasFit *)state->fit);
  return g_string_free_to_bytes(tape.written);
}

static gboolean unpack(CasTrainer *trainer, CasTrained *size, int *note, CasFit *fit) {
  g_autoptr(GBytes) bytes = g_steal_pointer(&trainer->resume_from);
  Tape tape = {NULL, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), FALSE};
  move_all(&tape, trainer, size, note, fit);
  if (!tape.is_bad && tape.n_unread == 0)
    return TRUE;
  cas_trained_clear(&trainer->best);
  cas_error_set(&trainer->error, CAS_ERROR_RUN_FILE,
                _("The checkpoint does not suit this run. Delete it to start afresh."));
  return cas_trainer_end(trainer, CAS_OUTCOME_FAILED);
}

gboolean cas_resume_growth(CasTrainer *trainer, CasTrained *size, int *note) {
  return unpack(trainer, size, note, NULL);
}

gboolean cas_resume_only_fit(CasTrainer *trainer, CasFit *fit) {
  trainer->has_one_phase = TRUE;
  return !trainer->resume_from || unpack(trainer, NULL, NULL, fit);
}
