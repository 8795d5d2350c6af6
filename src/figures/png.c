#include "figures/png.h"

#include <string.h>
#include <zlib.h>

/* The signature, and the header chunk, which starts with the width and the height. */
#define HEADER_BYTES (8 + 25)
#define SIZE_OFFSET 16

/* A chunk's length, type and checksum. */
#define FRAMING_BYTES 12

static void add_word(GByteArray *bytes, guint32 word) {
  g_byte_array_append(bytes, (const guint8 *)&(guint32){GUINT32_TO_BE(word)}, 4);
}

static guint32 word_at(const guint8 *bytes) {
  return (guint32)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

/* Empties `contents`, for the next chunk. */
static void add_chunk(GByteArray *png, const char *type, GByteArray *contents) {
  add_word(png, contents->len);
  guint start = png->len;
  g_byte_array_append(png, (const guint8 *)type, 4);
  g_byte_array_append(png, contents->data, contents->len);
  add_word(png, crc32(0, png->data + start, png->len - start));
  g_byte_array_set_size(contents, 0);
}

void cas_png_state_resolution(GByteArray *png, double dots_per_metre) {
  guint n_rest = png->len - HEADER_BYTES;
  g_autofree guint8 *rest = g_memdup2(png->data + HEADER_BYTES, n_rest);
  g_autoptr(GByteArray) contents = g_byte_array_new();
  add_word(contents, (guint32)dots_per_metre);
  add_word(contents, (guint32)dots_per_metre);
  g_byte_array_append(contents, &(guint8){1}, 1); /* the unit is the metre */
  g_byte_array_set_size(png, HEADER_BYTES);
  add_chunk(png, "pHYs", contents);
  g_byte_array_append(png, rest, n_rest);
}

static void add_pixels(GByteArray *contents, GBytes *picture) {
  gsize size = 0;
  const guint8 *png = g_bytes_get_data(picture, &size);
  for (gsize at = HEADER_BYTES; at < size; at += FRAMING_BYTES + word_at(png + at))
    if (memcmp(png + at + 4, "IDAT", 4) == 0)
      g_byte_array_append(contents, png + at + 8, word_at(png + at));
}

GBytes *cas_png_animate(const GPtrArray *pictures, int milliseconds, int last_milliseconds) {
  const guint8 *header = g_bytes_get_data(pictures->pdata[0], NULL);
  GByteArray *png = g_byte_array_append(g_byte_array_new(), header, HEADER_BYTES);
  g_autoptr(GByteArray) contents = g_byte_array_new();
  add_word(contents, pictures->len);
  add_word(contents, 0); /* plays: no end */
  add_chunk(png, "acTL", contents);

  /* A viewer that cannot animate shows this one. */
  add_pixels(contents, pictures->pdata[pictures->len - 1]);
  add_chunk(png, "IDAT", contents);

  for (guint i = 0; i < pictures->len; i++) {
    static const guint8 zeros[8] = {0};
    add_word(contents, 2 * i);
    g_byte_array_append(contents, header + SIZE_OFFSET, 8);
    g_byte_array_append(contents, zeros, 8); /* the offsets */
    add_word(contents,
             (guint32)(i + 1 < pictures->len ? milliseconds : last_milliseconds) << 16 | 1000);
    g_byte_array_append(contents, zeros, 2); /* it simply replaces the one before */
    add_chunk(png, "fcTL", contents);
    add_word(contents, 2 * i + 1);
    add_pixels(contents, pictures->pdata[i]);
    add_chunk(png, "fdAT", contents);
  }
  add_chunk(png, "IEND", contents);
  return g_byte_array_free_to_bytes(png);
}
