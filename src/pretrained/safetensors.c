#include "pretrained/safetensors.h"

#include "core/error.h"
#include "core/json.h"

#include <math.h>
#include <string.h>

#define LENGTH_BYTES 8
/* A ResNet-152's header has 100 kB. */
#define MAX_HEADER_BYTES (4 << 20)

static const struct {
  const char *name;
  int size;
} types[CAS_TENSOR_OTHER] = {{"F32", 4}, {"F16", 2}, {"BF16", 2}};

static gboolean starts_with(GBytes *contents, const char *text) {
  return g_bytes_get_size(contents) >= strlen(text) &&
         memcmp(g_bytes_get_data(contents, NULL), text, strlen(text)) == 0;
}

static const char *describe_other_file(GBytes *contents) {
  if (starts_with(contents, "PK\3\4") || starts_with(contents, "\x80\2"))
    return _("it is not a safetensors file, but may be PyTorch’s own format, which "
             "safetensors.torch.save_file() converts");
  if (starts_with(contents, "version https://git-lfs"))
    return _("it is not a safetensors file, but only Git LFS’s pointer to one");
  return _("it is not a safetensors file, or its start is damaged");
}

static GBytes *find_header(GBytes *contents, GError **error) {
  gsize size = 0;
  const char *bytes = g_bytes_get_data(contents, &size);
  guint64 length = 0;
  if (size > LENGTH_BYTES && bytes[LENGTH_BYTES] == '{')
    memcpy(&length, bytes, LENGTH_BYTES);
  length = GUINT64_FROM_LE(length);
  if (length == 0 || length > MAX_HEADER_BYTES)
    cas_error_set(error, CAS_ERROR_DATA, "%s", describe_other_file(contents));
  else if (length > size - LENGTH_BYTES)
    cas_error_set(error, CAS_ERROR_DATA, _("the file is cut off"));
  else
    return g_bytes_new_from_bytes(contents, LENGTH_BYTES, length);
  return NULL;
}

static gsize read_count(CasJsonReader *reader, JsonObject *entry, const char *name, int index,
                        double most) {
  double value = cas_json_real_item(reader, entry, name, index);
  gboolean is_count = value >= 0 && value <= most && value == floor(value);
  cas_json_require(reader, is_count, name);
  return is_count ? (gsize)value : 0;
}

static gboolean read_entry(JsonObject *header, const char *name, const guint8 *data, gsize size,
                           CasTensor *tensor, GError **error) {
  CasJsonReader reader = {0};
  JsonObject *entry = cas_json_object(&reader, header, name);
  const char *type = cas_json_text(&reader, entry, "dtype");
  while (tensor->type < CAS_TENSOR_OTHER && !g_str_equal(type, types[tensor->type].name))
    tensor->type++;
  tensor->rank = cas_json_length(&reader, entry, "shape");
  double count = 1;
  for (int i = 0; i < MIN(tensor->rank, CAS_TENSOR_MAX_RANK); i++) {
    tensor->shape[i] = (int)read_count(&reader, entry, "shape", i, G_MAXINT);
    count *= tensor->shape[i];
  }
  gsize start = read_count(&reader, entry, "data_offsets", 0, G_MAXUINT32);
  gsize end = read_count(&reader, entry, "data_offsets", 1, G_MAXUINT32);
  gboolean is_read = tensor->type != CAS_TENSOR_OTHER;
  if (reader.bad_member || tensor->rank > CAS_TENSOR_MAX_RANK || start > end ||
      cas_json_length(&reader, entry, "data_offsets") != 2 ||
      (is_read && count * types[tensor->type].size != (double)(end - start)))
    return cas_fail(error, CAS_ERROR_DATA, _("its header is damaged at the tensor “%s”"), name);
  if (end > size)
    return cas_fail(error, CAS_ERROR_DATA, _("the file is cut off"));
  tensor->bytes = data + start;
  tensor->size = end - start;
  tensor->count = is_read ? (gsize)count : 0;
  return TRUE;
}

static int by_place(gconstpointer first, gconstpointer second) {
  const CasTensor *a = first;
  const CasTensor *b = second;
  if (a->bytes != b->bytes)
    return a->bytes < b->bytes ? -1 : 1;
  return (a->size > b->size) - (a->size < b->size);
}

/* The format allows no holes and no overlaps, which also bounds what a small file can ask for. */
static gboolean fill_exactly(GHashTable *tensors, const guint8 *data, gsize size) {
  g_autoptr(GList) ordered = g_list_sort(g_hash_table_get_values(tensors), by_place);
  const guint8 *next = data;
  for (const GList *link = ordered; link; link = link->next) {
    const CasTensor *tensor = link->data;
    if (tensor->bytes != next)
      return FALSE;
    next += tensor->size;
  }
  return next == data + size;
}

GHashTable *cas_safetensors_parse(GBytes *contents, GError **error) {
  g_autoptr(GBytes) text = find_header(contents, error);
  if (!text)
    return NULL;
  g_autoptr(JsonParser) parser = cas_json_parse(text, NULL);
  JsonObject *header = parser ? cas_json_root(parser) : NULL;
  if (!header) {
    cas_error_set(error, CAS_ERROR_DATA, _("its header is damaged"));
    return NULL;
  }
  gsize skipped = LENGTH_BYTES + g_bytes_get_size(text);
  const guint8 *data = (const guint8 *)g_bytes_get_data(contents, NULL) + skipped;
  gsize size = g_bytes_get_size(contents) - skipped;
  g_autoptr(GHashTable) tensors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr(GList) names = json_object_get_members(header);
  for (const GList *name = names; name; name = name->next) {
    if (g_str_equal(name->data, "__metadata__"))
      continue;
    char *valid_name = g_utf8_make_valid(name->data, -1);
    CasTensor *tensor = g_new0(CasTensor, 1);
    g_hash_table_replace(tensors, valid_name, tensor);
    if (!read_entry(header, valid_name, data, size, tensor, error))
      return NULL;
  }
  if (fill_exactly(tensors, data, size))
    return g_steal_pointer(&tensors);
  cas_error_set(error, CAS_ERROR_DATA, _("it is damaged: its tensors overlap or leave gaps"));
  return NULL;
}

static float from_bits(guint32 bits) {
  float value = 0;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static float from_half(guint32 bits) {
  int exponent = (int)(bits >> 10 & 31);
  float fraction = (float)(bits & 1023);
  float magnitude = exponent == 31  ? (fraction > 0 ? NAN : INFINITY)
                    : exponent == 0 ? ldexpf(fraction, -24)
                                    : ldexpf(1024 + fraction, exponent - 25);
  return bits >> 15 ? -magnitude : magnitude;
}

float *cas_tensor_values(const CasTensor *tensor) {
  float *values = g_new(float, tensor->count);
  const guint8 *at = tensor->bytes;
  for (gsize i = 0; i < tensor->count; i++, at += types[tensor->type].size) {
    guint32 low = at[0] | (guint32)at[1] << 8;
    values[i] = tensor->type == CAS_TENSOR_F32
                    ? from_bits(low | (guint32)at[2] << 16 | (guint32)at[3] << 24)
                : tensor->type == CAS_TENSOR_F16 ? from_half(low)
                                                 : from_bits(low << 16);
  }
  return values;
}
