#include "run/numbers-file.h"

#include "run/run-file.h"

void cas_write_words(CasRunWriter *writer, const char *name, const void *words, gsize size) {
  writer->overflowed |= writer->numbers->len + size >= CAS_RUN_MAX_NUMBER_BYTES;
  if (writer->overflowed)
    return;
  cas_json_begin_object(writer->json, name);
  cas_json_add_int(writer->json, "at", writer->numbers->len / 4);
  cas_json_add_int(writer->json, "count", (gint64)size / 4);
  json_builder_end_object(writer->json);
  if (G_BYTE_ORDER == G_LITTLE_ENDIAN) {
    g_byte_array_append(writer->numbers, words, size);
    return;
  }
  for (gsize offset = 0; offset < size; offset += 4) {
    guint32 word = 0;
    memcpy(&word, (const char *)words + offset, 4);
    word = GUINT32_TO_LE(word);
    g_byte_array_append(writer->numbers, (const guint8 *)&word, 4);
  }
}

void cas_write_array(CasRunWriter *writer, const char *name, GArray *array) {
  if (array)
    cas_write_words(writer, name, array->data, (gsize)array->len * g_array_get_element_size(array));
}

GArray *cas_read_array(CasRunReader *reader, JsonObject *object, const char *name,
                       guint item_size) {
  JsonObject *place = cas_json_object(&reader->json, object, name);
  int at = cas_json_int(&reader->json, place, "at", 0, reader->n_words);
  int count =
      cas_json_int(&reader->json, place, "count", 0, MIN(reader->n_words - at, reader->unread));
  GArray *array = g_array_new(FALSE, FALSE, item_size);
  if (count % (item_size / 4) != 0) {
    cas_json_reject(&reader->json, name);
    return array;
  }
  reader->unread -= count;
  g_array_set_size(array, count / (item_size / 4));
  for (int i = 0; i < count; i++)
    memcpy(array->data + (gsize)4 * i, &(guint32){GUINT32_FROM_LE(reader->words[at + i])}, 4);
  return array;
}

void cas_write_doubles(CasRunWriter *writer, const char *name, const void *doubles, gsize count) {
  g_autofree guint32 *words = g_new0(guint32, 2 * count + 1);
  for (gsize i = 0; i < count; i++) {
    guint64 bits = 0;
    memcpy(&bits, (const char *)doubles + i * sizeof bits, sizeof bits);
    words[2 * i] = (guint32)bits;
    words[2 * i + 1] = (guint32)(bits >> 32);
  }
  cas_write_words(writer, name, words, count * sizeof(double));
}

double *cas_read_doubles(CasRunReader *reader, JsonObject *object, const char *name, gsize count) {
  g_autoptr(GArray) words = cas_read_array(reader, object, name, sizeof(guint32));
  cas_json_require(&reader->json, words->len == 2 * count, name);
  if (reader->json.bad_member)
    return NULL;
  double *doubles = g_new0(double, count + 1);
  for (gsize i = 0; i < count; i++) {
    const guint32 *pair = &g_array_index(words, guint32, 2 * i);
    memcpy(doubles + i, &(guint64){pair[0] | (guint64)pair[1] << 32}, sizeof(double));
  }
  return doubles;
}

void cas_read_exactly(CasRunReader *reader, JsonObject *object, const char *name, void *into,
                      gsize size) {
  g_autoptr(GArray) words = cas_read_array(reader, object, name, sizeof(guint32));
  cas_json_require(&reader->json, words->len * sizeof(guint32) == size, name);
  if (!reader->json.bad_member && size > 0)
    memcpy(into, words->data, size);
}
