#pragma once

/* One function lists some state, and either writes or reads it, so the two cannot drift apart. The
 * bytes are as they lie in memory: they are for the program and the machine that wrote them. */

#include "compute/work.h"

typedef struct {
  GString *written; /* NULL when reading */
  const char *unread;
  gsize n_unread;
  gboolean is_bad;
} CasTape;

/* A tape that reads the bytes, which it borrows. */
CasTape cas_tape_of(GBytes *bytes);

void cas_tape_move(CasTape *tape, void *bytes, gsize size);
#define CAS_MOVE(tape, field) cas_tape_move(tape, &(field), sizeof(field))

/* NULL is written as an empty array. */
void cas_tape_move_array(CasTape *tape, GArray **array, guint item_size);

/* What training has made of a fit. The optimiser's state goes along only until it has finished. */
void cas_tape_move_fit(CasTape *tape, CasFit *fit);
