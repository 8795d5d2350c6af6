/* The forward pass, against what timm computed (see record-timm.py) and against plain loops. */
#include "core/json.h"
#include "pretrained/catalogue.h"
#include "pretrained/extractor.h"
#include "tests/support/support.h"
#include "tests/support/tiny-resnet.h"

#include <math.h>

static void assert_like_timm(const char *name, const char *key, int width, int height) {
  g_autoptr(GError) error = NULL;
  g_autoptr(CasResnet) resnet = cas_resnet_open(name, NULL, &error);
  g_assert_no_error(error);
  g_autofree guint8 *pixels = g_malloc((gsize)width * height * 3);
  for (int y = 0, i = 0; y < height; y++)
    for (int x = 0; x < width; x++)
      for (int c = 0; c < 3; c++)
        pixels[i++] = (guint8)(x * x * (c + 1) / 37 + y * (5 - c) + (x / 16 + y / 12) % 2 * 90);
  g_autoptr(CasExtractor) extractor =
      cas_extractor_new(resnet, &(CasExtraction){width, height, .device = "cpu"}, NULL, &error);
  g_assert_no_error(error);
  g_autofree float *features = g_new(float, resnet->n_features);
  g_assert_true(cas_extractor_run(extractor, pixels, 1, features, NULL, NULL, NULL));

  g_autoptr(JsonParser) parser = json_parser_new();
  g_assert_true(json_parser_load_from_file(
      parser, CAS_SOURCE_DIR "/tests/pictures/timm-features.json", NULL));
  JsonArray *expected = json_object_get_array_member(cas_json_root(parser), key);
  g_assert_cmpint(resnet->n_features, ==, json_array_get_length(expected));
  for (int i = 0; i < resnet->n_features; i++)
    g_assert_cmpfloat_with_epsilon(features[i], json_array_get_double_element(expected, i), 2e-4);
}

static void test_both_blocks_like_timm(void) {
  assert_like_timm(CAS_SOURCE_DIR "/tests/fuzz/corpus/safetensors/seed-basic", "basic", 75, 58);
  assert_like_timm(CAS_SOURCE_DIR "/tests/fuzz/corpus/safetensors/seed-bottleneck", "bottleneck",
                   75, 58);
}

static void test_resnet18_like_timm(void) {
  g_setenv("CASCADE_LAB_WEIGHTS", CAS_SOURCE_DIR "/build/weights", FALSE);
  if (cas_pretrained_is_there(cas_pretrained_find("resnet18")))
    assert_like_timm("resnet18", "resnet18", CAS_RESNET_SIDE, CAS_RESNET_SIDE);
  else
    g_test_skip("ResNet-18 has not been downloaded; ./run test does that where there is a network");
}

typedef struct {
  int width, height;
  double *values;
} Map;

static double window_value(const CasLayer *layer, const Map *from, int x, int y, int output) {
  gboolean pools = layer->kind == CAS_LAYER_MAX_POOL;
  double value = pools ? -INFINITY : layer->biases[output];
  for (int v = 0; v < layer->size; v++)
    for (int u = 0; u < layer->size; u++) {
      int line = y * layer->stride + v - layer->size / 2;
      int column = x * layer->stride + u - layer->size / 2;
      if (line < 0 || line >= from->height || column < 0 || column >= from->width)
        continue;
      const double *pixel = from->values + (gsize)(line * from->width + column) * layer->n_inputs;
      value = pools ? fmax(value, pixel[output]) : value;
      for (int input = 0; !pools && input < layer->n_inputs; input++)
        value +=
            pixel[input] *
            layer
                ->weights[((output * layer->n_inputs + input) * layer->size + v) * layer->size + u];
    }
  return value;
}

/* The last layer's output, by the list of layers as its header describes it. */
static Map plain_forward(const CasResnet *resnet, const guint8 *pixels, int width, int height) {
  g_autofree double *scaled = g_new(double, (gsize)width *height * 3);
  for (int i = 0; i < width * height * 3; i++)
    scaled[i] = (pixels[i] / 255.0 - cas_resnet_means[i % 3]) / cas_resnet_deviations[i % 3];
  Map picture = {width, height, scaled};
  g_autofree Map *maps = g_new0(Map, resnet->n_layers);
  for (int l = 0; l < resnet->n_layers; l++) {
    const CasLayer *layer = &resnet->layers[l];
    const Map *from = layer->input == CAS_LAYER_PICTURE ? &picture : &maps[layer->input];
    Map to = {cas_layer_side(layer, from->width), cas_layer_side(layer, from->height), NULL};
    int count = to.width * to.height * layer->n_outputs;
    const double *shortcut =
        layer->shortcut == CAS_LAYER_NONE ? NULL : maps[layer->shortcut].values;
    to.values = g_new0(double, count);
    for (int i = 0; i < count; i++) {
      int place = i / layer->n_outputs;
      double sum =
          window_value(layer, from, place % to.width, place / to.width, i % layer->n_outputs);
      sum += shortcut ? shortcut[i] : 0;
      to.values[i] = layer->is_rectified ? fmax(sum, 0) : sum;
    }
    maps[l] = to;
  }
  for (int l = 0; l < resnet->n_layers - 1; l++)
    g_free(maps[l].values);
  return maps[resnet->n_layers - 1];
}

static void assert_like_plain_loops(const CasResnet *resnet, int width, int height) {
  enum { N_PICTURES = 2 };
  gsize n_places = (gsize)cas_resnet_map_side(resnet, width) * cas_resnet_map_side(resnet, height);
  g_autofree guint8 *pixels = noise_pictures(N_PICTURES, width, height);
  g_autofree float *maps = g_new(float, N_PICTURES *n_places *TINY_RESNET_FEATURES);
  float features[N_PICTURES][TINY_RESNET_FEATURES];
  g_autoptr(CasExtractor) extractor =
      cas_extractor_new(resnet, &(CasExtraction){width, height, .device = "cpu"}, NULL, NULL);
  g_assert_true(cas_extractor_run(extractor, pixels, N_PICTURES, *features, maps, NULL, NULL));
  const float *actual = maps;
  for (gsize picture = 0; picture < N_PICTURES; picture++) {
    Map expected = plain_forward(resnet, pixels + picture * width * height * 3, width, height);
    g_autofree double *values = expected.values;
    g_assert_cmpuint((gsize)expected.width * expected.height, ==, n_places);
    double means[TINY_RESNET_FEATURES] = {0};
    for (gsize i = 0; i < n_places * TINY_RESNET_FEATURES; i++, actual++) {
      g_assert_cmpfloat_with_epsilon(*actual, values[i], 1e-3);
      means[i % TINY_RESNET_FEATURES] += values[i] / (double)n_places;
    }
    for (int i = 0; i < TINY_RESNET_FEATURES; i++)
      g_assert_cmpfloat_with_epsilon(features[picture][i], means[i], 1e-3);
  }
}

static void test_any_size(void) {
  for (int has_bottlenecks = 0; has_bottlenecks < 2; has_bottlenecks++) {
    g_autoptr(CasResnet) resnet = tiny_resnet_new((TinyResnet){.has_bottlenecks = has_bottlenecks});
    g_assert_cmpint(cas_resnet_map_side(resnet, CAS_RESNET_SIDE), ==, 7);
    assert_like_plain_loops(resnet, 1, 1);
    assert_like_plain_loops(resnet, 33, 70);
    assert_like_plain_loops(resnet, 64, 5);
  }
}

static void test_threads_and_batches_change_nothing(void) {
  enum { N_PICTURES = 23, SIDE = 40 };
  g_autoptr(CasResnet) resnet = tiny_resnet_new((TinyResnet){0});
  g_autofree guint8 *pixels = noise_pictures(N_PICTURES, SIDE, SIDE);
  g_autoptr(CasExtractor) one =
      cas_extractor_new(resnet, &(CasExtraction){SIDE, SIDE, .threads = 1}, NULL, NULL);
  g_autoptr(CasExtractor) three =
      cas_extractor_new(resnet, &(CasExtraction){SIDE, SIDE, .threads = 3}, NULL, NULL);
  float together[N_PICTURES][TINY_RESNET_FEATURES];
  float alone[TINY_RESNET_FEATURES];
  g_assert_true(cas_extractor_run(three, pixels, N_PICTURES, *together, NULL, NULL, NULL));
  for (gsize i = 0; i < N_PICTURES; i++) {
    g_assert_true(cas_extractor_run(one, pixels + i * SIDE * SIDE * 3, 1, alone, NULL, NULL, NULL));
    for (int feature = 0; feature < TINY_RESNET_FEATURES; feature++)
      g_assert_cmpfloat(alone[feature], ==, together[i][feature]);
  }
}

static void test_refusals(void) {
  g_autoptr(CasResnet) resnet = tiny_resnet_new((TinyResnet){0});
  g_autoptr(GError) error = NULL;
  g_assert_null(cas_extractor_new(resnet, &(CasExtraction){8, 1025, .threads = 1}, NULL, &error));
  cas_assert_contains(error->message, "at most 1024");
  g_clear_error(&error);
  g_assert_null(cas_extractor_new(resnet, &(CasExtraction){8, 8, .device = "gpu"}, NULL, &error));
  g_assert_error(error, CAS_ERROR, CAS_ERROR_USAGE);
  g_clear_error(&error);

  for (int l = resnet->n_layers - 3; l < resnet->n_layers; l++)
    for (int i = 0; i < resnet->layers[l].n_outputs; i++)
      resnet->layers[l].biases[i] = G_MAXFLOAT;
  g_autoptr(CasExtractor) extractor =
      cas_extractor_new(resnet, &(CasExtraction){8, 8, .threads = 1}, NULL, NULL);
  g_autofree guint8 *pixels = noise_pictures(1, 8, 8);
  float features[TINY_RESNET_FEATURES];
  g_assert_false(cas_extractor_run(extractor, pixels, 1, features, NULL, NULL, &error));
  cas_assert_contains(error->message, "overflow");
  g_clear_error(&error);

  g_autoptr(GCancellable) stop = g_cancellable_new();
  g_cancellable_cancel(stop);
  g_assert_false(cas_extractor_run(extractor, pixels, 1, features, NULL, stop, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/resnet/resnet18-like-timm", test_resnet18_like_timm);
  g_test_add_func("/resnet/both-blocks-like-timm", test_both_blocks_like_timm);
  g_test_add_func("/resnet/any-size", test_any_size);
  g_test_add_func("/resnet/threads-and-batches", test_threads_and_batches_change_nothing);
  g_test_add_func("/resnet/refusals", test_refusals);
  return g_test_run();
}
