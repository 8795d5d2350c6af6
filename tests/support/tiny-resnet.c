#include "tests/support/tiny-resnet.h"

#include "core/random.h"

#include <math.h>
#include <string.h>

typedef struct {
  TinyResnet tiny;
  CasRandom random;
  GString *header;
  GByteArray *data;
} Writer;

/* Values are whole 128ths of at most 2, which every type holds exactly. */
static void append_value(Writer *writer, double value) {
  float rounded = (float)(round(value * 128) / 128);
  guint32 bits = 0;
  memcpy(&bits, &rounded, sizeof bits);
  if (g_strcmp0(writer->tiny.type, "F16") == 0 && rounded != 0)
    bits = (bits & 0x80000000) | ((bits & 0x7fffffff) - ((127 - 15) << 23)) << 3;
  guint size = writer->tiny.type ? 2 : 4;
  for (guint byte = 4 - size; byte < 4; byte++)
    g_byte_array_append(writer->data, &(guint8){bits >> 8 * byte}, 1);
}

static void write_tensor(Writer *writer, const char *name, const int shape[4], double middle,
                         double range) {
  const TinyResnet *tiny = &writer->tiny;
  guint start = writer->data->len;
  int count = 1;
  g_string_append_printf(writer->header, ",\"%s%s\":{\"dtype\":\"%s\",\"shape\":[",
                         tiny->prefix ? tiny->prefix : "", name, tiny->type ? tiny->type : "F32");
  for (int i = 0; i < 4 && shape[i]; count *= shape[i++])
    g_string_append_printf(writer->header, "%s%d", i ? "," : "", shape[i]);
  for (int i = 0; i < count; i++)
    append_value(writer, middle + range * (2 * cas_random_unit(&writer->random) - 1));
  g_string_append_printf(writer->header, "],\"data_offsets\":[%u,%u]}", start, writer->data->len);
}

static void add_tensor(Writer *writer, const char *block, const char *module, const char *part,
                       const int shape[4], double middle, double range) {
  g_autofree char *name = g_strconcat(block, module, ".", part, NULL);
  if (g_strcmp0(name, writer->tiny.altered) != 0)
    write_tensor(writer, name, shape, middle, range);
}

static void add_layer(Writer *writer, const char *block, const char *convolution, const char *norm,
                      int n_outputs, int n_inputs, int size) {
  add_tensor(writer, block, convolution, "weight", (int[4]){n_outputs, n_inputs, size, size}, 0,
             sqrt(4.0 / (n_inputs * size * size)));
  add_tensor(writer, block, norm, "weight", (int[4]){n_outputs}, 1, 0.25);
  add_tensor(writer, block, norm, "bias", (int[4]){n_outputs}, 0.1, 0.25);
  add_tensor(writer, block, norm, "running_mean", (int[4]){n_outputs}, 0, 0.25);
  add_tensor(writer, block, norm, "running_var", (int[4]){n_outputs}, 1, 0.5);
}

static void add_block(Writer *writer, const char *block, int n_inputs, int n_outputs) {
  if (writer->tiny.has_bottlenecks) {
    add_layer(writer, block, "conv1", "bn1", n_outputs / 2, n_inputs, 1);
    add_layer(writer, block, "conv2", "bn2", n_outputs / 2, n_outputs / 2, 3);
    add_layer(writer, block, "conv3", "bn3", n_outputs, n_outputs / 2, 1);
  } else {
    add_layer(writer, block, "conv1", "bn1", n_outputs, n_inputs, 3);
    add_layer(writer, block, "conv2", "bn2", n_outputs, n_outputs, 3);
  }
  if (n_inputs != n_outputs)
    add_layer(writer, block, "downsample.0", "downsample.1", n_outputs, n_inputs, 1);
}

GBytes *tiny_resnet_contents(TinyResnet tiny) {
  g_autoptr(GString) header = g_string_new("{\"__metadata__\":{\"format\":\"pt\"}");
  Writer writer = {tiny, cas_random_new(tiny.seed, CAS_STREAM_SAMPLE), header, g_byte_array_new()};
  int first_width = tiny.has_bottlenecks ? 6 : 4;
  add_layer(&writer, "", "conv1", "bn1", 4, 3, 7);
  add_block(&writer, "layer1.0.", 4, first_width);
  add_block(&writer, "layer2.0.", first_width, 10);
  add_block(&writer, "layer3.0.", 10, 16);
  add_block(&writer, "layer3.1.", 16, 16);
  add_block(&writer, "layer4.0.", 16, TINY_RESNET_FEATURES);
  add_tensor(&writer, "", "fc", "weight", (int[4]){2, TINY_RESNET_FEATURES}, 0, 1);
  if (tiny.altered && tiny.shape[0])
    write_tensor(&writer, tiny.altered, tiny.shape, 0, 1);
  /* An odd length, so that no value is aligned. */
  g_string_append(header, header->len % 2 ? "} " : "}");
  guint64 length = GUINT64_TO_LE(header->len);
  g_byte_array_prepend(writer.data, (const guint8 *)header->str, header->len);
  g_byte_array_prepend(writer.data, (const guint8 *)&length, sizeof length);
  return g_byte_array_free_to_bytes(writer.data);
}

char *write_tiny_resnet(const char *folder, guint32 seed) {
  g_autoptr(GBytes) contents = tiny_resnet_contents((TinyResnet){.seed = seed});
  g_autofree char *name = g_strdup_printf("tiny-%u.safetensors", seed);
  char *path = g_build_filename(folder, name, NULL);
  g_mkdir_with_parents(folder, 0700);
  g_assert_true(g_file_set_contents(path, g_bytes_get_data(contents, NULL),
                                    (gssize)g_bytes_get_size(contents), NULL));
  return path;
}

CasResnet *tiny_resnet_new(TinyResnet tiny) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GBytes) contents = tiny_resnet_contents(tiny);
  CasResnet *resnet = cas_resnet_parse(contents, &error);
  g_assert_no_error(error);
  return resnet;
}

guint8 *noise_pictures(int n_pictures, int width, int height) {
  gsize size = (gsize)n_pictures * width * height * 3;
  guint8 *pixels = g_malloc(size);
  CasRandom random = cas_random_new(2, CAS_STREAM_SAMPLE);
  for (gsize i = 0; i < size; i++)
    pixels[i] = (guint8)cas_random_next(&random);
  return pixels;
}
