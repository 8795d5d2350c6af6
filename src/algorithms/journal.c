#include "algorithms/journal.h"

#include "algorithms/tape.h"

#include <zlib.h>

#define MAX_BYTES ((gsize)256 << 20)

/* An entry is this, and then its fits. */
typedef struct {
  guint32 key;
  CasProgress progress;
} Heading;

struct CasJournal {
  GPtrArray *entries; /* GBytes; the last of those to replay is a call that was under way */
  guint next;         /* the first that is still to be replayed */
  gsize size;         /* of those before it */
  gboolean is_open;   /* a call is under way */
  guint32 key;        /* of that call, from how its fits began */
  guint32 place;      /* where its latest share left them */
};

CasJournal *cas_journal_new(GBytes *packed) {
  CasJournal *journal = g_new0(CasJournal, 1);
  journal->entries = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
  for (CasTape tape = packed ? cas_tape_of(packed) : (CasTape){0}; tape.n_unread > 0;) {
    gsize size = 0;
    CAS_MOVE(&tape, size);
    if (size < sizeof(Heading) || size > tape.n_unread) {
      cas_journal_free(journal);
      return NULL;
    }
    g_ptr_array_add(journal->entries,
                    g_bytes_new_from_bytes(packed, g_bytes_get_size(packed) - tape.n_unread, size));
    tape.unread += size;
    tape.n_unread -= size;
  }
  return journal;
}

void cas_journal_free(CasJournal *journal) {
  g_ptr_array_unref(journal->entries);
  g_free(journal);
}

gboolean cas_journal_is_replaying(const CasJournal *journal) {
  return journal->next < journal->entries->len;
}

gboolean cas_journal_is_full(const CasJournal *journal) {
  return journal->size > MAX_BYTES;
}

static guint32 digest(guint32 so_far, const void *bytes, gsize size) {
  return (guint32)crc32_z(so_far, bytes, size);
}

static guint32 place_of(const CasJournalCall *call) {
  guint32 place = 0;
  for (int i = 0; i < call->n_fits; i++) {
    const CasFit *fit = call->fits[i];
    place = digest(place, fit->network->groups, fit->network->n_groups * sizeof(CasGroup));
    place = digest(place, &fit->plan, sizeof fit->plan);
    place = digest(place, &fit->phase, sizeof fit->phase);
  }
  return place;
}

static guint32 key_of(const CasJournalCall *call) {
  guint32 key = place_of(call);
  for (int i = 0; i < call->n_fits; i++) {
    const CasFit *fit = call->fits[i];
    key = digest(key, &fit->batching.size, sizeof fit->batching.size);
    key = digest(key, &fit->batching.seed, sizeof fit->batching.seed);
    key = digest(key, fit->network->weights, fit->network->n_weights * sizeof(float));
  }
  return key;
}

static Heading read_heading(CasTape *tape) {
  Heading heading = {0};
  CAS_MOVE(tape, heading);
  return heading;
}

static GBytes *write_entry(guint32 key, const CasJournalCall *call) {
  CasTape tape = {.written = g_string_new(NULL)};
  Heading heading = {key, call->progress};
  CAS_MOVE(&tape, heading);
  for (int i = 0; i < call->n_fits; i++)
    cas_tape_move_fit(&tape, call->fits[i]);
  /* A string has up to twice the room that it needs. */
  gsize size = tape.written->len;
  return g_bytes_new_take(g_realloc(g_string_free(tape.written, FALSE), size), size);
}

CasProgress cas_journal_abandon(CasJournal *journal) {
  CasTape last = cas_tape_of(journal->entries->pdata[journal->entries->len - 1]);
  CasProgress progress = read_heading(&last).progress;
  g_ptr_array_set_size(journal->entries, (int)journal->next);
  return progress;
}

gboolean cas_journal_recall(CasJournal *journal, CasJournalCall *call) {
  if (cas_journal_is_full(journal) || (journal->is_open && journal->place == place_of(call)))
    return FALSE;
  journal->is_open = TRUE;
  journal->key = key_of(call);
  if (!cas_journal_is_replaying(journal))
    return FALSE;

  GBytes *entry = journal->entries->pdata[journal->next];
  CasTape tape = cas_tape_of(entry);
  Heading heading = read_heading(&tape);
  for (int i = 0; heading.key == journal->key && i < call->n_fits; i++)
    cas_tape_move_fit(&tape, call->fits[i]);
  if (heading.key != journal->key || journal->next + 1 == journal->entries->len) {
    call->progress = cas_journal_abandon(journal);
    return FALSE;
  }
  call->progress = heading.progress;
  journal->is_open = FALSE;
  journal->size += g_bytes_get_size(entry);
  journal->next++;
  return TRUE;
}

void cas_journal_note(CasJournal *journal, const CasJournalCall *call, gboolean is_finished) {
  journal->is_open = !is_finished;
  journal->place = place_of(call);
  if (!is_finished || cas_journal_is_full(journal))
    return;
  GBytes *entry = write_entry(journal->key, call);
  g_ptr_array_add(journal->entries, entry);
  journal->size += g_bytes_get_size(entry);
  journal->next++;
  if (cas_journal_is_full(journal)) {
    g_ptr_array_set_size(journal->entries, 0);
    journal->next = 0;
  }
}

GBytes *cas_journal_pack(const CasJournal *journal, const CasJournalCall *call) {
  g_autoptr(GBytes) open = write_entry(journal->key, call);
  CasTape tape = {.written = g_string_new(NULL)};
  for (guint i = 0; i <= journal->entries->len; i++) {
    gsize size = 0;
    const void *entry =
        g_bytes_get_data(i < journal->entries->len ? journal->entries->pdata[i] : open, &size);
    CAS_MOVE(&tape, size);
    cas_tape_move(&tape, (void *)entry, size);
  }
  return g_string_free_to_bytes(tape.written);
}
