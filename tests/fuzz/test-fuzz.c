/* Replays the fuzzers' seeds, which must be accepted, and what they have found. */
#include "tests/fuzz/targets.h"
#include "tests/support/support.h"

static void test_replay(gconstpointer data) {
  const CasFuzzTarget *target = data;
  g_autofree char *corpus =
      g_build_filename(CAS_SOURCE_DIR "/tests/fuzz/corpus", target->name, NULL);
  g_autofree char *folder = cas_test_path(".");
  g_autoptr(GDir) files = g_dir_open(corpus, 0, NULL);
  int n_seeds = 0;
  for (const char *name = g_dir_read_name(files); name; name = g_dir_read_name(files)) {
    g_autofree char *path = g_build_filename(corpus, name, NULL);
    g_autofree char *bytes = NULL;
    gsize size = 0;
    g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    gboolean accepted = cas_fuzz(target, bytes, size, folder);
    if (g_str_has_prefix(name, "seed-")) {
      g_assert_cmpstr(accepted ? path : "refused", ==, path);
      n_seeds++;
    }
  }
  g_assert_cmpint(n_seeds, >, 0);
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  for (int i = 0; cas_fuzz_target_at(i); i++) {
    g_autofree char *path = g_strconcat("/fuzz/", cas_fuzz_target_at(i)->name, NULL);
    g_test_add_data_func(path, cas_fuzz_target_at(i), test_replay);
  }
  return g_test_run();
}
