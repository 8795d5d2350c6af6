#pragma once

/* A session's spare copies of unsaved work, from which the next one recovers after a crash. The
 * calls are for the main thread and return at once; another thread does them, in order. It emits
 * "recovered" with each CasRun that it has read back. */

#include "app/session/messages.h"
#include "run/recovery.h"
#include "run/run.h"

G_DECLARE_FINAL_TYPE(CasSpares, cas_spares, CAS, SPARES, GObject)

typedef enum {
  CAS_NOTE_TRAINING, /* the training note of a run that has a checkpoint */
  CAS_NOTE_STUDY,    /* the folder of the study under way */
  CAS_N_NOTES,
} CasNote;

/* What one crashed session left. */
typedef struct {
  CasRecovery *folder;
  guint n_runs;
  char *notes[CAS_N_NOTES]; /* or NULL */
} CasLeftover;

/* Adds a CasLeftover for each folder that holds anything, and locks it. It may wait for another
 * process, so it is for a thread. */
void cas_leftovers_claim(GPtrArray *leftovers);
void cas_leftover_free(gpointer leftover);

CasSpares *cas_spares_new(CasMessages *messages);

/* A finished run has a copy from the one call until the other. */
void cas_spares_keep(CasSpares *self, CasRun *run);
void cas_spares_drop(CasSpares *self, CasRun *run);

/* Writes the note if there is none. With no text, deletes it. */
void cas_spares_note(CasSpares *self, CasNote note, const char *text);

/* Takes the leftover's folder in place of its own, and reads the runs there. */
void cas_spares_adopt(CasSpares *self, const CasLeftover *leftover);

/* Deletes everything. Nothing may be kept or noted afterwards. */
void cas_spares_discard(CasSpares *self);
