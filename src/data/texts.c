#include "data/texts.h"

#include "core/error.h"
#include "core/memory.h"

#include <string.h>

#define NATIVE 0x80000000u
#define MAX_BYTES 2000000000
#define UNCHECKED_BYTES (1 << 16)

struct CasTexts {
  char *bytes;
  gsize size, capacity;
  GArray *starts; /* guint32: where each text begins, and the bit NATIVE */
};

CasTexts *cas_texts_new(void) {
  CasTexts *texts = g_new0(CasTexts, 1);
  texts->starts = g_array_new(FALSE, FALSE, sizeof(guint32));
  return texts;
}

void cas_texts_free(CasTexts *texts) {
  g_free(texts->bytes);
  g_array_unref(texts->starts);
  g_free(texts);
}

static gboolean grow(CasTexts *texts, gsize size, GError **error) {
  if (size > MAX_BYTES)
    return cas_fail(error, CAS_ERROR_DATA, _("A column is past the limit of %d bytes of text."),
                    MAX_BYTES);
  gsize capacity = MIN(2 * size, MAX_BYTES);
  /* Typing the column takes as much again. */
  if (capacity > UNCHECKED_BYTES && !cas_memory_require(2.0 * (double)capacity, error))
    return FALSE;
  texts->bytes = g_realloc(texts->bytes, capacity);
  texts->capacity = capacity;
  return TRUE;
}

gboolean cas_texts_add(CasTexts *texts, const char *text, gboolean native, GError **error) {
  gsize length = strlen(text) + 1;
  if (texts->size + length > texts->capacity && !grow(texts, texts->size + length, error))
    return FALSE;
  guint32 start = (guint32)texts->size | (native ? NATIVE : 0);
  g_array_append_val(texts->starts, start);
  memcpy(texts->bytes + texts->size, text, length);
  texts->size += length;
  return TRUE;
}

void cas_texts_drop_last(CasTexts *texts) {
  g_array_set_size(texts->starts, texts->starts->len - 1);
}

int cas_texts_count(const CasTexts *texts) {
  return (int)texts->starts->len;
}

const char *cas_texts_get(const CasTexts *texts, int row) {
  return texts->bytes + (g_array_index(texts->starts, guint32, row) & ~NATIVE);
}

gboolean cas_texts_is_native(const CasTexts *texts, int row) {
  return (g_array_index(texts->starts, guint32, row) & NATIVE) != 0;
}
