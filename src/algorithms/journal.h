#pragma once

/* The results of a search's fits, in order. A search that depends on nothing else resumes by
 * starting again: each call of "train these fits to their ends" takes its result from the journal,
 * until the journal runs out or a call is not the one that it recorded. */

#include "compute/work.h"

typedef struct CasJournal CasJournal;

/* How far the run has come. */
typedef struct {
  int epoch;
  int recoveries;
  CasMeasures latest;
  gint64 time_left; /* of a budget, in microseconds */
} CasProgress;

typedef struct {
  CasFit *const *fits;
  int n_fits;
  CasProgress progress;
} CasJournalCall;

/* An empty journal for NULL, or one to replay. NULL if the bytes are not a journal. */
CasJournal *cas_journal_new(GBytes *packed);
void cas_journal_free(CasJournal *journal);

gboolean cas_journal_is_replaying(const CasJournal *journal);

/* Whether it has stopped recording, to bound its memory. */
gboolean cas_journal_is_full(const CasJournal *journal);

/* Before each share of a call. While it replays, it brings the fits and the progress to where they
 * got. Returns whether that has finished the call. */
gboolean cas_journal_recall(CasJournal *journal, CasJournalCall *call);

/* After each share. */
void cas_journal_note(CasJournal *journal, const CasJournalCall *call, gboolean is_finished);

/* Drops what is left to replay, and gives the progress at its end. */
CasProgress cas_journal_abandon(CasJournal *journal);

/* The finished calls, and the one under way. */
GBytes *cas_journal_pack(const CasJournal *journal, const CasJournalCall *call);
