/* The command line on a driver that misbehaves; stand-in-driver.c lists the faults. */
#include "devices/failsafe.h"
#include "run/run-file.h"
#include "tests/support/cases.h"
#include "tests/support/command.h"
#include "tests/support/support.h"

#include <gmodule.h>

#define PREFER "CASCADE_LAB_PREFERRED_DEVICE=opencl "
#define CASCADE "train sample:two-spirals --algorithm cascor --set max-hidden=2 --json "
#define RECURRENT "train sample:reber --algorithm rcc --set max-hidden=1 --set epochs=10 --json "
#define BATCHES                                                                                    \
  "train sample:wine --algorithm mlp --set batch-size=32 --set optimizer=sgd --set epochs=12 "     \
  "--set encoder=6 --set encoder-epochs=3 --json "

static char *environment_for(const char *fault, const char *more) {
  g_autofree char *cache = cas_test_path("cache");
  g_autofree char *driver = g_shell_quote(CAS_BUILD_DIR "/tests/compute/stand-in-driver.so");
  return g_strdup_printf("XDG_CACHE_HOME='%s' OCL_ICD_VENDORS=%s OCL_ICD_FILENAMES= "
                         "STAND_IN_LOG=loaded STAND_IN_FAULT=%s %s",
                         cache, driver, fault, more);
}

static CasCommandResult run_on(const char *fault, const char *more, const char *arguments) {
  g_autofree char *environment = environment_for(fault, more);
  g_autoptr(GSubprocess) process = cas_command_start(arguments, environment);
  return cas_command_wait(process);
}

static void expect(const char *fault, const char *more, const char *arguments, int status,
                   const char *in_output, const char *in_messages) {
  g_auto(CasCommandResult) result = run_on(fault, more, arguments);
  cas_assert_contains(result.err, in_messages);
  cas_assert_contains(result.out, in_output);
  g_assert_cmpint(result.status, ==, status);
}

static int count_loads(void) {
  g_autofree char *path = cas_test_path("loaded");
  g_autofree char *text = NULL;
  g_file_get_contents(path, &text, NULL, NULL);
  int lines = 0;
  for (const char *at = text; at && *at; at++)
    lines += *at == '\n';
  return lines;
}

static gboolean has_pocl(void) {
  if (g_module_open("libpocl.so.2", G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL))
    return TRUE;
  g_test_skip("The stand-in driver needs PoCL");
  return FALSE;
}

static void test_cpu_loads_no_driver(void) {
  expect("crash-listing", PREFER, CASCADE "--device cpu", 0, "\"cpu\"", "");
  expect("crash-listing", PREFER, BATCHES "--device cpu", 0, "\"cpu\"", "");
  expect("crash-listing", "", "compare sample:iris --algorithms linear --runs 2 --device cpu", 0,
         "iris", "");
  expect("crash-listing", "", CASCADE "--device auto", 0, "\"cpu\"", "");
  g_assert_cmpint(count_loads(), ==, 0);
  expect("crash-listing", "", "devices", 0, "CPU", "crashed");
  g_assert_cmpint(count_loads(), ==, 1);
}

static void test_listing_fails(void) {
  static const char *const cases[][3] = {
      {"crash-listing", "", "the driver crashed"},
      {"exit-listing", "", "with status 7"},
      {"hang-listing", "CASCADE_LAB_DRIVER_SECONDS=1", "no answer within 1 s"},
      {"none", "OCL_ICD_VENDORS=./", "No OpenCL driver is installed"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *preferring = g_strconcat(PREFER, cases[i][1], NULL);
    expect(cases[i][0], cases[i][1], "devices", 0, "CPU", cases[i][2]);
    expect(cases[i][0], cases[i][1], CASCADE "--device opencl", 1, "", cases[i][2]);
    expect(cases[i][0], preferring, CASCADE, 0, "\"cpu\"", cases[i][2]);
  }
}

static void test_checked_once(void) {
  if (!has_pocl())
    return;
  expect("chatter", "", "devices", 0, "OpenCL (Stand-in), GPU", "");
  int before = count_loads();
  /* One process lists, one checks and one trains. */
  expect("none", "", CASCADE "--device opencl", 0, "\"opencl:0\"", "");
  g_assert_cmpint(count_loads() - before, ==, 3);
  expect("none", "", CASCADE "--device opencl", 0, "\"opencl:0\"", "");
  g_assert_cmpint(count_loads() - before, ==, 5);
}

/* How many lines of the log of calls start so. A launch counts if it has that many work-groups. */
static int count_calls(const char *prefix, int least_groups) {
  g_autofree char *path = cas_test_path("calls");
  g_autofree char *text = NULL;
  g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  int count = 0;
  for (char **line = lines; *line; line++)
    count += g_str_has_prefix(*line, prefix) &&
             g_ascii_strtoll(*line + strlen(prefix), NULL, 10) >= least_groups;
  return count;
}

static void expect_logged(const char *fault, const char *arguments, const char *in_output) {
  g_autofree char *path = cas_test_path("calls");
  g_assert_true(g_file_set_contents(path, "", 0, NULL));
  expect(fault, "STAND_IN_CALLS=calls", arguments, 0, in_output, "");
}

static void damage_files(const char *name) {
  g_autofree char *path = cas_test_path(name);
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  for (const char *file; (file = g_dir_read_name(folder));) {
    g_autofree char *each = g_build_filename(path, file, NULL);
    g_autofree char *bytes = NULL;
    gsize size = 0;
    if (g_file_get_contents(each, &bytes, &size, NULL))
      g_assert_true(g_file_set_contents(each, bytes, (gssize)size / 2, NULL));
  }
}

static void test_caches(void) {
  if (!has_pocl())
    return;
  expect("none", "", CASCADE "--device opencl", 0, "\"opencl:0\"", "Tuning the kernels");
  expect_logged("none", CASCADE "--device opencl", "\"opencl:0\"");
  g_assert_cmpint(count_calls("binary", 0), ==, 1);
  g_assert_cmpint(count_calls("source", 0), ==, 0);
  damage_files("cache/cascade-lab/programs");
  damage_files("cache/cascade-lab");
  expect_logged("none", CASCADE "--device opencl", "\"opencl:0\"");
  g_assert_cmpint(count_calls("binary", 0), ==, 0);
  expect_logged("none", CASCADE "--device opencl", "\"opencl:0\"");
  g_assert_cmpint(count_calls("source", 0), ==, 0);
}

static void test_study_shares(void) {
  if (!has_pocl())
    return;
  expect("none", "", CASCADE "--device opencl", 0, "\"opencl:0\"", "");
  expect_logged("none",
                "compare sample:wine --algorithms mlp:epochs=3000:early-stopping=false --runs 30 "
                "--device opencl --threads 1 --json",
                "\"failed\" : 0");
  g_assert_cmpint(count_calls("context", 0), ==, 1);
  g_assert_cmpint(count_calls("binary", 0) + count_calls("source", 0), ==, 1);
  g_assert_cmpint(count_calls("launch", 30), >, 0);
}

/* The training rows of wine are 107 of 13 floats. */
static void test_refused_rows_are_streamed(void) {
  if (!has_pocl())
    return;
  expect_logged(
      "refuse-size=5564",
      "train sample:wine --algorithm mlp --set batch-size=32 --set epochs=3 --device opencl --json",
      "\"opencl:0\"");
  g_assert_cmpint(count_calls("refused", 0), ==, 1);
}

static void test_benchmark(void) {
  if (!has_pocl())
    return;
  g_auto(CasCommandResult) result = run_on("none", "", "devices --benchmark --json");
  g_autoptr(JsonNode) json = json_from_string(result.out, NULL);
  g_assert_cmpfloat(cas_json_number_at(json, "$.devices[0].wide_gflops"), >, 0);
  g_assert_cmpfloat(cas_json_number_at(json, "$.devices[1].narrow_together_gflops"), >, 0);
  cas_assert_contains(result.out, "\"direct-");
}

/* The driver would hang for two minutes. */
static void test_tuning_stops(void) {
  if (!has_pocl())
    return;
  g_autofree char *environment = environment_for("hang-launch", "");
  g_autoptr(GSubprocess) process = cas_command_start(CASCADE "--device opencl", environment);
  while (count_loads() < 2)
    g_usleep(10000);
  g_subprocess_send_signal(process, SIGINT);
  g_auto(CasCommandResult) result = cas_command_wait(process);
  cas_assert_contains(result.err, "Stopped");
  expect("none", "", CASCADE "--device opencl", 0, "\"opencl:0\"", "");
}

static void test_check_fails(gconstpointer data) {
  const char *const *fault = data;
  if (!has_pocl())
    return;
  expect(fault[0], fault[1], CASCADE "--device opencl:0", 1, "", fault[2]);
  /* The result is kept, until a new check is asked for. */
  expect("none", PREFER, CASCADE, 0, "\"cpu\"", fault[2]);
  expect("none", "", "devices", 0, fault[2], "");
  expect("none", "", "devices --check --json", 0, "", "");
  expect("none", "", CASCADE "--device opencl:0", 0, "\"opencl:0\"", "");
}

static void test_products_are_checked(void) {
  if (has_pocl())
    expect("miscompute", "", BATCHES "--device opencl", 1, "", "differ from the CPU’s");
}

static void test_columns_are_checked(void) {
  if (has_pocl())
    expect("miscompute", "", RECURRENT "--device opencl", 1, "", "differ from the CPU’s");
}

/* Nothing is preferred here: the job is large enough for `auto` to look for a GPU. */
static void test_large_job_avoids_a_bad_gpu(void) {
  static const char line[] = "train sample:parity-16 --algorithm linear --set epochs=1 --json";
  if (!has_pocl())
    return;
  expect("crash-listing", "", line, 0, "\"cpu\"", "the driver crashed");
  expect("miscompute", "", line, 0, "\"cpu\"", "differ from the CPU’s");
}

static double loss_of(const CasCommandResult *result) {
  g_autoptr(JsonNode) json = json_from_string(result->out, NULL);
  return cas_json_number_at(json, "$.train.loss");
}

/* Wherever the device fails, the CPU ends where it would have ended alone. */
static void test_cpu_takes_over(gconstpointer data) {
  const char *const *words = data;
  if (!has_pocl())
    return;
  g_auto(CasCommandResult) healthy = run_on("none", PREFER, words[0]);
  cas_assert_contains(healthy.out, "\"opencl:0\"");
  for (const char *const *fault = words + 1; *fault; fault++) {
    g_auto(CasCommandResult) result = run_on(*fault, PREFER, words[0]);
    cas_assert_contains(result.err, "OpenCL (Stand-in) failed, so training goes on on the CPU");
    g_assert_cmpstr(result.status == 0 ? "" : result.err, ==, "");
    g_assert_cmpfloat_with_epsilon(loss_of(&result), loss_of(&healthy), 0.01 * loss_of(&healthy));
  }
}

static void test_named_device_keeps_the_work(void) {
  if (!has_pocl())
    return;
  expect("none", "", CASCADE "--device opencl", 0, "\"opencl:0\"", "");
  expect("fail-after=0", "", CASCADE "--device opencl", 1, "", "ran out of memory or resources");
  expect("fail-after=4", "", CASCADE "--device opencl --output kept.cascade", 1, "\"failed\"",
         "ran out of memory or resources");
  expect("fail-after=4", PREFER, CASCADE "--output moved.cascade", 0, "\"size-limit\"", "CPU");
  expect("fail-after=1", PREFER, "compare sample:iris --algorithms cascor --runs 2 --json", 0,
         "\"failed\" : 0", "goes on on the CPU");

  g_autofree char *kept_path = cas_test_path("kept.cascade");
  g_autofree char *moved_path = cas_test_path("moved.cascade");
  g_autoptr(CasRun) kept = cas_run_load(kept_path, NULL);
  g_autoptr(CasRun) moved = cas_run_load(moved_path, NULL);
  g_assert_cmpint(kept->outcome, ==, CAS_OUTCOME_FAILED);
  cas_assert_contains(moved->setup->device_name, "after OpenCL (Stand-in) failed");
}

static gboolean break_down(G_GNUC_UNUSED CasBackend *backend, G_GNUC_UNUSED CasPool *pool,
                           G_GNUC_UNUSED int passes, GError **error) {
  return cas_fail(error, CAS_ERROR_DEVICE, "broken");
}

static CasPool *search_in_two_calls(CasPath path, gboolean breaks) {
  const CasCase *shape = cas_case_at(2);
  g_autoptr(CasDataset) data = cas_case_data(shape);
  CasBackend *first = cas_device_open_unchecked("cpu", path, data, 1, NULL);
  CasBackendClass class = *first->class;
  first->class = &class;
  g_free(first->id);
  first->id = g_strdup("opencl:0");
  g_autoptr(CasBackend) backend = cas_failsafe_backend_new(first, path, 1);
  CasPool *pool = cas_case_pool(
      shape, &(CasPlan){.optimizer = {.rate = 0.1f}, .rule = {.max_epochs = 20, .patience = 20}});
  g_assert_true(cas_backend_search(backend, pool, 5, NULL));
  class.search = breaks ? break_down : class.search;
  g_assert_true(cas_backend_search(backend, pool, 5, NULL));
  g_assert_cmpstr(backend->id, ==, breaks ? "cpu" : "opencl:0");
  return pool;
}

static void test_pool_moves_in_mid_search(void) {
  for (int path = 0; path < CAS_N_PATHS; path++) {
    g_autoptr(CasPool) whole = search_in_two_calls(path, FALSE);
    g_autoptr(CasPool) moved = search_in_two_calls(path, TRUE);
    gsize size = sizeof(float) * whole->n_candidates * whole->fan_in;
    g_assert_cmpint(moved->phase.epoch, >, 5);
    g_assert_cmpmem(moved->weights, size, whole->weights, size);
  }
}

int main(int argc, char **argv) {
  static const char *const crash[] = {"crash-launch", "", "the driver crashed"};
  static const char *const hang[] = {"hang-launch", "CASCADE_LAB_DRIVER_SECONDS=1", "no answer"};
  static const char *const wrong[] = {"miscompute", "", "differ from the CPU’s"};
  static const char *const narrow[] = {"train sample:surface --algorithm cascor --set max-hidden=1 "
                                       "--set epochs=10 --set optimizer=rprop --json",
                                       "fail-after=0",
                                       "fail-after=1",
                                       "fail-after=3",
                                       "fail-after=4",
                                       "fail-after=5",
                                       NULL};
  static const char *const wide[] = {BATCHES,         "fail-after=0",   "fail-after=30",
                                     "fail-after=60", "fail-after=200", NULL};
  static const char *const general[] = {RECURRENT, "fail-after=0", "fail-after=100",
                                        "fail-after=220", NULL};
  cas_test_init(&argc, &argv);
  g_test_add_func("/drivers/cpu-loads-none", test_cpu_loads_no_driver);
  g_test_add_func("/drivers/listing-fails", test_listing_fails);
  g_test_add_func("/drivers/checked-once", test_checked_once);
  g_test_add_func("/drivers/caches", test_caches);
  g_test_add_func("/drivers/study-shares", test_study_shares);
  g_test_add_func("/drivers/refused-rows", test_refused_rows_are_streamed);
  g_test_add_func("/drivers/benchmark", test_benchmark);
  g_test_add_func("/drivers/tuning-stops", test_tuning_stops);
  g_test_add_data_func("/drivers/check/crash", crash, test_check_fails);
  g_test_add_data_func("/drivers/check/hang", hang, test_check_fails);
  g_test_add_data_func("/drivers/check/wrong-results", wrong, test_check_fails);
  g_test_add_func("/drivers/check/wrong-products", test_products_are_checked);
  g_test_add_func("/drivers/check/wrong-columns", test_columns_are_checked);
  g_test_add_func("/drivers/large-job", test_large_job_avoids_a_bad_gpu);
  g_test_add_data_func("/drivers/mid-run/narrow", narrow, test_cpu_takes_over);
  g_test_add_data_func("/drivers/mid-run/wide", wide, test_cpu_takes_over);
  g_test_add_data_func("/drivers/mid-run/general", general, test_cpu_takes_over);
  g_test_add_func("/drivers/mid-run/named", test_named_device_keeps_the_work);
  g_test_add_func("/drivers/mid-run/pool", test_pool_moves_in_mid_search);
  return g_test_run();
}
