/* Features of picture files, and their cache. */
#include "data/pictures/decode.h"
#include "data/pictures/feature-cache.h"
#include "data/pictures/values.h"
#include "tests/pictures/made-pictures.h"
#include "tests/support/command.h"
#include "tests/support/tiny-resnet.h"

#include <glib/gstdio.h>
#include <utime.h>

static char *write_weights(guint32 seed) {
  g_autofree char *folder = cas_test_path(".");
  return write_tiny_resnet(folder, seed);
}

static CasTable *load_features(const char *name, const char *weights, int side) {
  return load(name,
              (CasReadOptions){.image = {side, side, 0}, .features = weights, .device = "cpu"});
}

static char *key_of(const CasTable *table, int row) {
  g_autoptr(GBytes) content = cas_picture_map(cas_table_picture_path(table, row), NULL);
  return cas_feature_cache_key(table->pictures, content);
}

static char *entry_of(const char *key) {
  return g_strdup_printf("%s/" GETTEXT_PACKAGE "/features/%.2s/%s", g_get_user_cache_dir(), key,
                         key);
}

static double first_feature(const char *name, const char *weights, int side) {
  g_autoptr(CasTable) table = load_features(name, weights, side);
  return cas_column_value(cas_table_column(table, 0), 0);
}

/* A skipped file and a cached one must not shift their neighbours' features. */
static void test_rows_have_their_features(void) {
  g_autofree char *weights = write_weights(1);
  put_classes("set", 3, 2);
  cas_table_unref(load_features("set", weights, 32));
  put_classes("set", 0, 10);
  put("set/dark/25.png", bytes_of("broken"));
  g_autoptr(CasTable) table = load_features("set", weights, 32);
  g_assert_cmpint(table->columns->len, ==, TINY_RESNET_FEATURES + 2);
  g_assert_cmpint(table->n_rows, ==, 20);
  g_autoptr(CasPictureReader) reader = cas_picture_reader_new(table->pictures, NULL);
  for (int row = 0; row < table->n_rows; row++) {
    g_autoptr(CasPicture) picture = cas_table_picture(table, row, NULL);
    float features[TINY_RESNET_FEATURES];
    g_assert_true(cas_picture_reader_values(reader, &picture, 1, features, NULL, NULL));
    for (int f = 0; f < TINY_RESNET_FEATURES; f++)
      g_assert_cmpfloat_with_epsilon(cas_column_value(cas_table_column(table, f), row), features[f],
                                     1e-4);
  }
}

static void test_keyed_by_content(void) {
  g_autofree char *weights = write_weights(1);
  put_classes("set", 0, 1);
  g_autoptr(CasTable) table = load_features("set", weights, 32);
  double own = cas_column_value(cas_table_column(table, 0), 0);
  g_autofree char *key = key_of(table, 0);
  float features[TINY_RESNET_FEATURES];
  CasLikeness likeness;
  g_assert_true(cas_feature_cache_find(key, features, TINY_RESNET_FEATURES, &likeness));
  features[0] = -7;
  cas_feature_cache_store(key, features, TINY_RESNET_FEATURES, &likeness);

  put_patches("moved/a/renamed.png", 0, 65);
  put_patches("moved/b/other.png", 5, 65);
  g_assert_cmpfloat(first_feature("moved", weights, 32), ==, -7);
  g_assert_cmpfloat(first_feature("moved", weights, 48), >=, 0);
  put_patches("set/dark/0.png", 9, 65);
  g_assert_cmpfloat(first_feature("set", weights, 32), >=, 0);

  g_autofree char *entry = entry_of(key);
  g_autofree char *bytes = NULL;
  gsize size = 0;
  g_assert_true(g_file_get_contents(entry, &bytes, &size, NULL));
  bytes[size - 2] ^= 1;
  g_assert_true(g_file_set_contents(entry, bytes, (gssize)size, NULL));
  g_assert_cmpfloat_with_epsilon(first_feature("moved", weights, 32), own, 1e-4);

  cas_feature_cache_store(key, features, TINY_RESNET_FEATURES, &likeness);
  g_autofree char *retrained = write_weights(2);
  g_assert_cmpfloat(first_feature("moved", retrained, 32), >=, 0);
}

static void test_oldest_go(void) {
  static const char *const keys[] = {"abc0", "abc1", "abc2"};
  static float features[25000];
  CasLikeness likeness = {0};
  for (int i = 0; i < 3; i++) {
    cas_feature_cache_store(keys[i], features, G_N_ELEMENTS(features), &likeness);
    g_autofree char *entry = entry_of(keys[i]);
    g_assert_cmpint(g_utime(entry, &(struct utimbuf){1000 + i, 1000 + i}), ==, 0);
  }
  g_assert_true(cas_feature_cache_find(keys[0], features, G_N_ELEMENTS(features), &likeness));
  cas_feature_cache_trim(cas_feature_cache_shelf(keys[0]), 280000);
  for (int i = 0; i < 3; i++)
    g_assert_cmpint(cas_feature_cache_find(keys[i], features, G_N_ELEMENTS(features), &likeness),
                    ==, i != 1);
}

static void test_two_processes(void) {
  g_autofree char *weights = write_weights(1);
  put_classes("set", 0, 15);
  g_autofree char *train = g_strdup_printf(
      "train set --features '%s' --image-size 32x32 --algorithm linear --device cpu -o run.cascade",
      weights);
  g_auto(CasCommandResult) trained = cas_command_run(train);
  g_assert_cmpint(trained.status, ==, 0);
  put_classes("new", 20, 20);
  g_autoptr(GSubprocess) other = cas_command_start("predict run.cascade new", NULL);
  g_auto(CasCommandResult) first = cas_command_run("predict run.cascade new");
  g_auto(CasCommandResult) second = cas_command_wait(other);
  cas_assert_contains(first.out, "dark/39.png,dark,");
  g_assert_cmpstr(first.out, ==, second.out);

  /* A cache that cannot be written costs only time. */
  put("file", bytes_of(""));
  g_autofree char *file = cas_test_path("file");
  g_autofree char *setting = g_strconcat("XDG_CACHE_HOME=", file, NULL);
  g_autoptr(GSubprocess) without = cas_command_start("predict run.cascade new", setting);
  g_auto(CasCommandResult) uncached = cas_command_wait(without);
  g_assert_cmpstr(first.out, ==, uncached.out);
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/feature-cache/rows-have-their-features", test_rows_have_their_features);
  g_test_add_func("/feature-cache/keyed-by-content", test_keyed_by_content);
  g_test_add_func("/feature-cache/oldest-go", test_oldest_go);
  g_test_add_func("/feature-cache/two-processes", test_two_processes);
  return g_test_run();
}
