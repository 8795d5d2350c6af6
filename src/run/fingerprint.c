#include "run/fingerprint.h"

#include <string.h>

#define LENGTH 32

/* SHA-256 would take seconds over large data, so that is boiled down to 64 bits first. */
static void add_words(GChecksum *checksum, const void *words, gsize count) {
  guint64 digest = count;
  const char *bytes = words;
  for (gsize i = 0; words && i < count; i += 2, bytes += sizeof digest) {
    guint64 pair = 0;
    if (i + 1 < count)
      memcpy(&pair, bytes, sizeof pair);
    else
      memcpy(&pair, bytes, sizeof pair / 2);
    digest = (digest ^ pair) * 0x9e3779b97f4a7c15ULL;
    digest ^= digest >> 29;
  }
  g_checksum_update(checksum, (const guchar *)&digest, sizeof digest);
}

static void add_text(GChecksum *checksum, const char *text) {
  g_checksum_update(checksum, (const guchar *)text, (gssize)strlen(text) + 1);
}

static GChecksum *begin(const CasSetup *setup, const char *key_prefix) {
  GChecksum *checksum = g_checksum_new(G_CHECKSUM_SHA256);
  add_text(checksum, CAS_VERSION);
  add_words(checksum, &setup->seed, 2);
  for (const CasSettingSpec *spec = cas_settings_specs(setup->settings); spec->key; spec++)
    if (g_str_has_prefix(spec->key, key_prefix))
      add_text(checksum, cas_settings_text(setup->settings, spec->key));
  return checksum;
}

char *cas_fingerprint_run(const CasSetup *setup, const CasDataset *data) {
  g_autoptr(GChecksum) checksum = begin(setup, "");
  add_text(checksum, setup->algorithm->id);
  add_words(checksum, &data->n_outputs, 1);
  for (const CasRows *rows = data->parts; rows < data->parts + CAS_N_PARTS; rows++) {
    add_words(checksum, rows->inputs, (gsize)rows->n_rows * data->n_inputs);
    add_words(checksum, rows->targets, (gsize)rows->n_rows * data->n_outputs);
    add_words(checksum, rows->labels, rows->n_rows);
    g_checksum_update(checksum, rows->folds, rows->folds ? rows->n_rows : 0);
    g_checksum_update(checksum, rows->starts, rows->starts ? rows->n_rows : 0);
    g_checksum_update(checksum, rows->unlabelled, rows->unlabelled ? rows->n_rows : 0);
  }
  add_words(checksum, &data->sequences, 1);
  add_words(checksum, &data->image, sizeof data->image / sizeof(int));
  return g_strndup(g_checksum_get_string(checksum), LENGTH);
}

char *cas_fingerprint_encoder(const CasSetup *setup, const CasDataset *data, const char *device) {
  g_autoptr(GChecksum) checksum = begin(setup, "encoder");
  add_text(checksum, device);
  add_words(checksum, &data->n_inputs, 1);
  for (const CasRows *rows = data->parts; rows < data->parts + CAS_TEST; rows++)
    add_words(checksum, rows->inputs, (gsize)rows->n_rows * data->n_inputs);
  return g_strndup(g_checksum_get_string(checksum), LENGTH);
}
