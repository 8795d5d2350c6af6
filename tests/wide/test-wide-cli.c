#include "tests/support/command.h"
#include "tests/wide/blobs.h"

#define XIONG "reproduce xiong --data blobs.csv --output out --shorten 100 --device cpu"

static gboolean exists(const char *name) {
  g_autofree char *path = cas_test_path(name);
  return g_file_test(path, G_FILE_TEST_EXISTS);
}

static void assert_refused(const char *arguments, int status, const char *words) {
  g_auto(CasCommandResult) result = cas_command_run(arguments);
  cas_assert_contains(result.err, words);
  g_assert_cmpint(result.status, ==, status);
}

static void test_reproduce(void) {
  g_free(cas_blobs_write("blobs.csv", 300, 16, 3));
  g_autoptr(JsonNode) first = cas_command_json(XIONG " --json");
  cas_assert_json(first, "$.altered", "true");
  cas_assert_json(first, "$.table_1[0].hidden_units", "200");
  cas_assert_json(first, "$.table_2[0].method", "\"Original\"");
  g_assert_cmpfloat(cas_json_number_at(first, "$.table_2[3].seconds"), >, 0);
  static const char *const files[] = {"out/table-1.csv",  "out/table-2.csv",  "out/tables.md",
                                      "out/figure-4.svg", "out/figure-5.pdf", "out/figure-6.png",
                                      "out/figure-7.svg", "out/mlp.cascade"};
  for (gsize i = 0; i < G_N_ELEMENTS(files); i++)
    g_assert_true(exists(files[i]));

  g_autoptr(JsonNode) alone = cas_command_json(
      "train blobs.csv --algorithm cascor --preset xiong --device cpu --json --set max-hidden=2 "
      "--set encoder=8,4 --set encoder-epochs=1");
  cas_assert_json(alone, "$.encoder.layers", "\"8,4\"");
  g_assert_cmpfloat_with_epsilon(cas_json_number_at(first, "$.table_1[3].test_accuracy_percent"),
                                 100 - cas_json_number_at(alone, "$.test.error_percent"), 1e-6);

  g_auto(CasCommandResult) again = cas_command_run(XIONG);
  g_assert_cmpint(again.status, ==, 0);
  g_autofree char *row =
      g_strdup_printf("| CasCor + three-layer auto-encoder | %.0f | %.2f | 10.06 |",
                      cas_json_number_at(alone, "$.hidden_units"),
                      100 - cas_json_number_at(alone, "$.test.error_percent"));
  cas_assert_contains(again.out, row);
  assert_refused(XIONG " --seed 2", 1, "other data or settings");
  assert_refused(XIONG " --set nonsense=1", 2, "no setting");
  assert_refused("reproduce xiong --data sample:surface --output other", 1, "needs classes");
}

static char *first_checkpoint(const char *folder) {
  g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
  for (const char *name = listing ? g_dir_read_name(listing) : NULL; name;
       name = g_dir_read_name(listing))
    if (g_str_has_suffix(name, ".checkpoint"))
      return g_build_filename(folder, name, NULL);
  return NULL;
}

/* Returns the checkpoint that is left. */
static char *crash(const char *arguments) {
  g_autofree char *folder = cas_test_path("kept");
  g_autofree char *line = g_strconcat(arguments, " --checkpoint-every 0.000001", NULL);
  g_autoptr(GSubprocess) process = cas_command_start(line, NULL);
  char *path = first_checkpoint(folder);
  for (; !path; path = first_checkpoint(folder)) {
    g_assert_nonnull(g_subprocess_get_identifier(process));
    g_usleep(1000);
  }
  g_subprocess_force_exit(process);
  g_subprocess_wait(process, NULL, NULL);
  return path;
}

static void test_resumes_after_a_crash(void) {
  static const char train[] = "train blobs.csv --algorithm mlp --set encoder=8 --set "
                              "encoder-epochs=500 --checkpoints kept --json";
  g_free(cas_blobs_write("blobs.csv", 300, 16, 3));
  g_autoptr(JsonNode) straight = cas_command_json(train);
  g_autofree char *wanted = cas_json_at(straight, "$.test.loss");
  for (int damaged = 0; damaged <= 1; damaged++) {
    g_autofree char *path = crash(train);
    if (damaged)
      g_assert_true(g_file_set_contents(
          path, "Not the checkpoint that was written, but as long as a header", -1, NULL));
    g_auto(CasCommandResult) result = cas_command_run(train);
    g_assert_cmpint(strstr(result.err, "Resuming") == NULL, ==, damaged);
    g_autoptr(JsonNode) resumed = json_from_string(result.out, NULL);
    cas_assert_json(resumed, "$.test.loss", wanted);
    g_assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
  }
}

static void test_refusals(void) {
  g_free(cas_blobs_write("blobs.csv", 300, 16, 3));
  assert_refused("train blobs.csv --set encoder=16", 2, "only 16 inputs");
  assert_refused("train blobs.csv --algorithm epnet --set batch-size=8", 2, "no setting");
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/wide/cli/reproduce", test_reproduce);
  g_test_add_func("/wide/cli/resumes-after-a-crash", test_resumes_after_a_crash);
  g_test_add_func("/wide/cli/refusals", test_refusals);
  return g_test_run();
}
