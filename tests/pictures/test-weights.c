/* Reading safetensors files, and finding the one that a name or a saved run stands for. */
#include "pretrained/catalogue.h"
#include "pretrained/safetensors.h"
#include "tests/support/support.h"
#include "tests/support/tiny-resnet.h"

#include <glib/gstdio.h>
#include <math.h>
#include <unistd.h>

static GBytes *file_of(const char *header, const void *data, gsize size) {
  guint64 length = GUINT64_TO_LE(strlen(header));
  GString *file = g_string_new_len((const char *)&length, sizeof length);
  g_string_append(file, header);
  return g_string_free_to_bytes(g_string_append_len(file, data, (gssize)size));
}

static void assert_refused(GBytes *contents, const char *reason) {
  g_autoptr(GError) error = NULL;
  g_assert_null(cas_resnet_parse(contents, &error));
  cas_assert_contains(error->message, reason);
  g_bytes_unref(contents);
}

static void test_values(void) {
  static const guint8 data[] = {7,    0x00, 0xc1, 0x01, 0x00, 0xff, 0x7b, 0x00,
                                0xfc, 0x20, 0xc0, 0xdb, 0x0f, 0x49, 0x40};
  g_autoptr(GBytes) contents =
      file_of("{\"f\":{\"dtype\":\"F32\",\"shape\":[],\"data_offsets\":[11,15]},"
              "\"none\":{\"dtype\":\"F32\",\"shape\":[3,0],\"data_offsets\":[1,1]},"
              "\"h\":{\"dtype\":\"F16\",\"shape\":[2,2],\"data_offsets\":[1,9]},"
              "\"b\":{\"dtype\":\"BF16\",\"shape\":[1],\"data_offsets\":[9,11]},"
              "\"u\":{\"dtype\":\"U8\",\"shape\":[1],\"data_offsets\":[0,1]}}   ",
              data, sizeof data);
  g_autoptr(GHashTable) tensors = cas_safetensors_parse(contents, NULL);
  g_autofree float *single = cas_tensor_values(g_hash_table_lookup(tensors, "f"));
  g_autofree float *halves = cas_tensor_values(g_hash_table_lookup(tensors, "h"));
  g_autofree float *brain = cas_tensor_values(g_hash_table_lookup(tensors, "b"));
  g_assert_cmpfloat(*single, ==, (float)G_PI);
  g_assert_cmpfloat(halves[0], ==, -2.5);
  g_assert_cmpfloat(halves[1], ==, 0x1p-24);
  g_assert_cmpfloat(halves[2], ==, 65504);
  g_assert_cmpfloat(halves[3], ==, -INFINITY);
  g_assert_cmpfloat(*brain, ==, -2.5);
}

static void test_types_and_prefixes(void) {
  static const TinyResnet others[] = {{.type = "F16"}, {.type = "BF16"}, {.prefix = "module."}};
  g_autoptr(CasResnet) expected = tiny_resnet_new((TinyResnet){0});
  for (gsize i = 0; i < G_N_ELEMENTS(others); i++) {
    g_autoptr(CasResnet) actual = tiny_resnet_new(others[i]);
    g_assert_cmpint(actual->n_layers, ==, expected->n_layers);
    const CasLayer *a = &actual->layers[actual->n_layers - 1];
    const CasLayer *b = &expected->layers[actual->n_layers - 1];
    for (int w = 0; w < a->n_outputs * a->n_inputs * a->size * a->size; w++)
      g_assert_cmpfloat(a->weights[w], ==, b->weights[w]);
  }
}

#define TENSOR(name, shape, offsets)                                                               \
  "\"" name "\":{\"dtype\":\"F32\",\"shape\":[" shape "],\"data_offsets\":[" offsets "]}"

static void test_damage(void) {
  static const char *const headers[][2] = {
      {"{" TENSOR("a", "2", "0,8") "}", "not a ResNet"},
      {"{" TENSOR("a", "2", "0,8"), "header is damaged"},
      {" {}", "not a safetensors file"},
      {"{\"a\":1}", "at the tensor “a”"},
      {"{" TENSOR("a", "3", "0,8") "}", "at the tensor “a”"},
      {"{" TENSOR("a", "-2,-1", "0,8") "}", "at the tensor “a”"},
      {"{" TENSOR("a", "2", "8,0") "}", "at the tensor “a”"},
      {"{" TENSOR("a", "2", "0,8,8") "}", "at the tensor “a”"},
      {"{" TENSOR("a", "2,1,1,1,1,1,1,1,1", "0,8") "}", "at the tensor “a”"},
      {"{" TENSOR("a", "1073741824,1073741824,16", "0,0") "}", "at the tensor “a”"},
      {"{" TENSOR("a", "3", "0,12") "}", "cut off"},
      {"{" TENSOR("a", "1", "4,8") "}", "overlap or leave gaps"},
      {"{" TENSOR("a", "1", "0,4") "}", "overlap or leave gaps"},
      {"{" TENSOR("a", "2", "0,8") "," TENSOR("b", "2", "0,8") "}", "overlap or leave gaps"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(headers); i++)
    assert_refused(file_of(headers[i][0], "12345678", 8), headers[i][1]);
  assert_refused(g_bytes_new(NULL, 0), "not a safetensors file");
  assert_refused(g_bytes_new("\xff\xff\xff\xff\xff\xff\xff\xff{}", 10), "not a safetensors file");
  assert_refused(g_bytes_new("PK\3\4 and so on", 14), "PyTorch");
  assert_refused(g_bytes_new("version https://git-lfs.github", 30), "Git LFS");

  g_autoptr(GBytes) whole = tiny_resnet_contents((TinyResnet){0});
  gsize size = g_bytes_get_size(whole);
  assert_refused(g_bytes_new_from_bytes(whole, 0, 100), "cut off");
  assert_refused(g_bytes_new_from_bytes(whole, 0, size - 1), "cut off");
  guint8 *spoilt = g_memdup2(g_bytes_get_data(whole, NULL), size);
  memset(spoilt + size / 2, 0xff, 8);
  assert_refused(g_bytes_new_take(spoilt, size), "not all finite");
}

static void test_variants(void) {
  static const TinyResnet variants[] = {
      {.altered = "layer2.0.bn1.running_mean"},                      /* group norm */
      {.altered = "layer2.0.downsample.0.weight"},                   /* a pooled shortcut */
      {.altered = "conv1.weight", .shape = {4, 3, 3, 3}},            /* CIFAR's stem */
      {.altered = "conv1.weight", .shape = {4, 1, 7, 7}},            /* grey pictures */
      {.altered = "conv1.bias", .shape = {4}},                       /* a bias before the norm */
      {.altered = "layer3.0.se.fc1.weight", .shape = {2, 16, 1, 1}}, /* squeeze and excitation */
      {.altered = "layer3.1.conv2.weight", .shape = {8, 16, 3, 3}},  /* unlike its shortcut */
      {.altered = "layer3.0.conv2.weight",
       .shape = {8, 4, 3, 3},
       .has_bottlenecks = TRUE}, /* ResNeXt */
  };
  for (gsize i = 0; i < G_N_ELEMENTS(variants); i++)
    assert_refused(tiny_resnet_contents(variants[i]), variants[i].altered);
  TinyResnet twins = {.altered = "teacher.layer1.0.conv1.weight", .shape = {1}};
  assert_refused(tiny_resnet_contents(twins), "several networks");
}

static void assert_not_opened(const char *name, const char *checksum, int code, const char *text) {
  g_autoptr(GError) error = NULL;
  g_assert_null(cas_resnet_open(name, checksum, &error));
  cas_assert_contains(error->message, text);
  g_assert_error(error, CAS_ERROR, code);
}

static void test_names(void) {
  const CasPretrained *resnet50 = cas_pretrained_find("ResNet50");
  assert_not_opened("resnet50", NULL, CAS_ERROR_WEIGHTS, "features fetch resnet50");
  assert_not_opened("resnet50", resnet50->checksum, CAS_ERROR_WEIGHTS, "102.5");
  assert_not_opened("/gone/mine.safetensors", resnet50->checksum, CAS_ERROR_WEIGHTS,
                    "features fetch resnet50");
  assert_not_opened("resnet50", "abc", CAS_ERROR_WEIGHTS, "SHA-256 is abc");
  assert_not_opened("resnet34", NULL, CAS_ERROR_USAGE, "resnet18, resnet50");
  assert_not_opened("gone.safetensors", NULL, CAS_ERROR_DATA, "No such file");

  g_autofree char *folder = cas_pretrained_folder();
  g_autofree char *other = write_tiny_resnet(folder, 1);
  g_autofree char *kept = cas_pretrained_path(resnet50);
  g_assert_cmpint(g_rename(other, kept), ==, 0);
  g_assert_false(cas_pretrained_is_there(resnet50));
  assert_not_opened("resnet50", NULL, CAS_ERROR_WEIGHTS, "Download them again");
  assert_not_opened(folder, NULL, CAS_ERROR_DATA, "not an ordinary file");
  g_assert_cmpint(truncate(kept, 1000000001), ==, 0);
  assert_not_opened(kept, NULL, CAS_ERROR_DATA, "larger than the limit");
}

static void test_file_of_a_run(void) {
  g_autofree char *home = cas_test_path("");
  g_autofree char *path = write_tiny_resnet(home, 1);
  g_autoptr(CasResnet) first = cas_resnet_open(path, NULL, NULL);
  g_assert_cmpstr(first->title, ==, "tiny-1.safetensors");
  g_autoptr(CasResnet) again = cas_resnet_open(first->name, first->checksum, NULL);
  g_assert_cmpstr(again->checksum, ==, first->checksum);

  g_autofree char *other = write_tiny_resnet(home, 2);
  g_assert_cmpint(g_rename(other, path), ==, 0);
  assert_not_opened(path, first->checksum, CAS_ERROR_WEIGHTS, "replaced by other weights");
  g_assert_cmpint(g_remove(path), ==, 0);
  g_autofree char *folder = cas_pretrained_folder();
  assert_not_opened(path, first->checksum, CAS_ERROR_WEIGHTS, folder);
  g_free(write_tiny_resnet(folder, 1));
  g_autoptr(CasResnet) moved = cas_resnet_open(path, first->checksum, NULL);
  g_assert_cmpstr(moved->checksum, ==, first->checksum);
}

static void test_description(void) {
  g_autofree char *home = cas_test_path("");
  g_autofree char *written = write_tiny_resnet(home, 1);
  g_autofree char *path = cas_test_path("model.safetensors");
  g_assert_cmpint(g_rename(written, path), ==, 0);
  g_free(cas_test_write("config.json", "{\"architecture\": \"wide_resnet50_2\"}"));
  g_autoptr(CasResnet) plain = cas_resnet_open(path, NULL, NULL);
  g_assert_nonnull(plain);
  g_free(cas_test_write("config.json", "{\"architecture\": \"resnetaa50\"}"));
  assert_not_opened(path, NULL, CAS_ERROR_DATA, "resnetaa50");
}

int main(int argc, char **argv) {
  g_unsetenv("CASCADE_LAB_WEIGHTS");
  cas_test_init(&argc, &argv);
  g_test_add_func("/weights/values", test_values);
  g_test_add_func("/weights/types-and-prefixes", test_types_and_prefixes);
  g_test_add_func("/weights/damage", test_damage);
  g_test_add_func("/weights/variants", test_variants);
  g_test_add_func("/weights/names", test_names);
  g_test_add_func("/weights/file-of-a-run", test_file_of_a_run);
  g_test_add_func("/weights/description", test_description);
  return g_test_run();
}
