#include "algorithms/tape.h"

#include <string.h>

CasTape cas_tape_of(GBytes *bytes) {
  return (CasTape){NULL, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), FALSE};
}

void cas_tape_move(CasTape *tape, void *bytes, gsize size) {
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

void cas_tape_move_array(CasTape *tape, GArray **array, guint item_size) {
  guint length = *array ? (*array)->len : 0;
  CAS_MOVE(tape, length);
  if (!tape->written) {
    tape->is_bad |= length > tape->n_unread / item_size;
    length = tape->is_bad ? 0 : length;
    if (!*array && length > 0)
      *array = g_array_new(FALSE, TRUE, item_size);
    if (*array)
      g_array_set_size(*array, length);
  }
  if (*array)
    cas_tape_move(tape, (*array)->data, (gsize)length * item_size);
}

void cas_tape_move_fit(CasTape *tape, CasFit *fit) {
  gsize size = fit->network->n_weights * sizeof(float);
  CAS_MOVE(tape, fit->plan);
  CAS_MOVE(tape, fit->phase);
  cas_tape_move(tape, fit->network->weights, size);
  gboolean is_at_best =
      memcmp((const void *)fit->best_weights, (const void *)fit->network->weights, size) == 0;
  CAS_MOVE(tape, is_at_best);
  if (is_at_best)
    memcpy(fit->best_weights, fit->network->weights, size);
  else
    cas_tape_move(tape, fit->best_weights, size);
  /* What a fit has measured is in its slopes. */
  if (!fit->phase.finished || fit->plan.optimizer.kind == CAS_OPTIMIZER_MEASURE) {
    cas_tape_move(tape, fit->steps, size);
    cas_tape_move(tape, fit->slopes, size);
  }
  cas_tape_move_array(tape, &fit->checks, sizeof(CasCheck));
  cas_tape_move_array(tape, &fit->best_classes, sizeof(int));
  cas_tape_move_array(tape, &fit->network->classes, sizeof(int));
}
