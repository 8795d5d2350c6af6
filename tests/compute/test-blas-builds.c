/* The command line on stand-ins for the serial, pthread and OpenMP builds of OpenBLAS. */
#include "tests/support/command.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define SETTINGS                                                                                   \
  "--set batch-size=512 --set hidden=128,128 --set optimizer=adam --set epochs=1 --device cpu "    \
  "--json "
#define TRAIN "train sample:surface --algorithm mlp " SETTINGS
#define COMPARE "compare sample:surface --algorithms mlp --runs 16 " SETTINGS

static JsonNode *run_on(const char *build, const char *arguments) {
  g_autofree char *folder = cas_test_path(build);
  g_autofree char *link = g_build_filename(folder, "libopenblas.so.0", NULL);
  g_autofree char *library =
      g_strdup_printf(CAS_BUILD_DIR "/tests/compute/stand-in-blas-%s.so", build);
  if (g_mkdir(folder, 0700) == 0)
    g_assert_no_errno(symlink(library, link));
  g_autofree char *environment = g_strdup_printf("LD_LIBRARY_PATH='%s'", folder);
  g_autoptr(GSubprocess) process = cas_command_start(arguments, environment);
  g_auto(CasCommandResult) result = cas_command_wait(process);
  g_assert_cmpstr(result.status == 0 ? "" : result.err, ==, "");
  return json_from_string(result.out, NULL);
}

static void test_build(gconstpointer build) {
  g_autoptr(JsonNode) alone = run_on("pthread", TRAIN "--threads 1");
  g_autoptr(JsonNode) shared = run_on(build, TRAIN "--threads 8");
  cas_assert_json(shared, "$.device_name", "\"CPU (OpenBLAS, Stand-in)\"");
  g_assert_cmpfloat(cas_json_number_at(shared, "$.test.loss"), ==,
                    cas_json_number_at(alone, "$.test.loss"));
  /* More runs at once than the serial build gets copies. */
  g_autoptr(JsonNode) study = run_on(build, COMPARE "--threads 16");
  g_autofree char *text = json_to_string(study, FALSE);
  cas_assert_contains(text, "\"failed\":0");
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_data_func("/blas-builds/serial", "serial", test_build);
  g_test_add_data_func("/blas-builds/pthread", "pthread", test_build);
  g_test_add_data_func("/blas-builds/openmp", "openmp", test_build);
  return g_test_run();
}
