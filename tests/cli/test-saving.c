/* A save that is killed, runs out of room or is forbidden leaves the old file whole. */
#include "core/file.h"
#include "run/recovery.h"
#include "run/run-file.h"
#include "tests/support/command.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>
#include <sys/resource.h>
#include <unistd.h>

#define N_KILLS 100
#define NOBODY 65534
#define SAVE_FOR_EVER "--save-for-ever"

static const char *const samples[] = {CAS_SOURCE_DIR "/tests/files/v1-cascor-iris.cascade",
                                      CAS_SOURCE_DIR "/tests/files/v1-casper-surface.cascade"};

static GBytes *read_bytes(const char *path) {
  g_autoptr(GFile) file = g_file_new_for_path(path);
  return g_file_load_bytes(file, NULL, NULL, NULL);
}

static void put_bytes(const char *path, GBytes *bytes, GError **error) {
  cas_file_write(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}

/* Packed beforehand, so that every moment is one of writing. It says when it begins. */
static int save_for_ever(const char *path) {
  GBytes *runs[] = {read_bytes(samples[0]), read_bytes(samples[1])};
  if (write(STDOUT_FILENO, "", 1) != 1)
    return EXIT_FAILURE;
  for (guint turn = 0;; turn++)
    put_bytes(path, runs[turn % 2], NULL);
}

static void test_kills(void) {
  g_autofree char *path = cas_test_path("run.cascade");
  g_autoptr(CasRun) first = cas_run_load(samples[0], NULL);
  g_assert_true(cas_run_save(first, path, NULL));
  int found_second = 0;
  for (int kill = 0; kill < N_KILLS; kill++) {
    g_autoptr(GSubprocess) saver = g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE, NULL,
                                                    "/proc/self/exe", SAVE_FOR_EVER, path, NULL);
    char sign = 0;
    g_assert_cmpint(g_input_stream_read(g_subprocess_get_stdout_pipe(saver), &sign, 1, NULL, NULL),
                    ==, 1);
    g_usleep(g_test_rand_int_range(0, 20000));
    g_subprocess_force_exit(saver);
    g_assert_true(g_subprocess_wait(saver, NULL, NULL));
    g_assert_cmpint(g_subprocess_get_term_sig(saver), ==, SIGKILL);
    g_autoptr(GError) error = NULL;
    g_autoptr(CasRun) run = cas_run_load(path, &error);
    g_assert_no_error(error);
    found_second += run->setup->algorithm != first->setup->algorithm;
  }
  g_test_message("%d of %d kills left the second run", found_second, N_KILLS);
}

static int count_files(const char *folder) {
  g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
  int count = 0;
  while (g_dir_read_name(listing))
    count++;
  return count;
}

typedef struct {
  rlim_t room; /* in bytes; 0 for no limit */
  int folder_mode, file_mode;
  const char *reason;
} Obstacle;

/* Root is above permissions, so it stands down meanwhile. */
static void save_against(const Obstacle *obstacle, const CasRun *run, const char *path,
                         GError **error) {
  struct rlimit usual;
  getrlimit(RLIMIT_FSIZE, &usual);
  (void)signal(SIGXFSZ, SIG_IGN);
  gboolean is_root = geteuid() == 0;
  g_assert_true(!is_root || seteuid(NOBODY) == 0);
  setrlimit(RLIMIT_FSIZE,
            &(struct rlimit){obstacle->room ? obstacle->room : usual.rlim_cur, usual.rlim_max});
  cas_run_save(run, path, error);
  setrlimit(RLIMIT_FSIZE, &usual);
  g_assert_true(!is_root || seteuid(0) == 0);
}

static void test_obstacle(gconstpointer data) {
  const Obstacle *obstacle = data;
  g_autofree char *folder = g_mkdtemp(g_strdup("/tmp/cascade-lab-XXXXXX"));
  g_autofree char *path = g_build_filename(folder, "run.cascade", NULL);
  g_autoptr(GBytes) old = read_bytes(samples[0]);
  g_autoptr(CasRun) run = cas_run_load(samples[1], NULL);
  put_bytes(path, old, NULL);
  g_chmod(path, obstacle->file_mode);
  g_chmod(folder, obstacle->folder_mode);

  g_autoptr(GError) error = NULL;
  save_against(obstacle, run, path, &error);
  g_autofree char *message =
      g_strdup_printf("Cannot write “%s”: %s. The old file is unchanged.", path, obstacle->reason);
  g_assert_cmpstr(error ? error->message : "saved", ==, message);
  g_autoptr(GBytes) now = read_bytes(path);
  g_assert_true(g_bytes_equal(now, old));
  g_assert_cmpint(count_files(folder), ==, 1);
  g_chmod(folder, 0700);
  g_remove(path);
  g_rmdir(folder);
}

static void test_links_and_permissions_stay(void) {
  g_autofree char *path = cas_test_write("private", "old");
  g_autofree char *link = cas_test_path("link");
  g_chmod(path, 0600);
  g_assert_cmpint(symlink("private", link), ==, 0);
  g_assert_true(cas_file_write(link, "newer", 5, NULL));
  GStatBuf status;
  g_stat(path, &status);
  g_assert_cmpint(status.st_size, ==, 5);
  g_assert_cmpint(status.st_mode & 0777, ==, 0600);
  g_assert_true(g_file_test(link, G_FILE_TEST_IS_SYMLINK));
}

static void test_a_run_replaces_only_a_run(void) {
  g_autofree char *path = cas_test_write("thesis.csv", "x,y\n");
  g_auto(CasCommandResult) result = cas_command_run("train sample:parity-2 -o thesis.csv");
  g_assert_cmpint(result.status, ==, 1);
  cas_assert_contains(result.err, "“thesis.csv” exists and is not a saved run");
  g_autoptr(GBytes) kept = read_bytes(path);
  g_assert_cmpint(g_bytes_get_size(kept), ==, 4);
  for (int turn = 0; turn < 2; turn++)
    json_node_unref(cas_command_json("train sample:parity-2 -o run --json"));
}

/* The folder can be written to, but no temporary file can be named after so long a name. */
static void test_unsaved_run_is_kept(void) {
  g_autofree char *name = g_strnfill(254, 'x');
  g_autofree char *arguments = g_strconcat("train sample:parity-2 -o ", name, NULL);
  g_autofree char *state = g_strdup_printf("XDG_STATE_HOME='%s'", g_get_user_state_dir());
  g_autoptr(GSubprocess) process = cas_command_start(arguments, state);
  g_auto(CasCommandResult) result = cas_command_wait(process);
  g_assert_cmpint(result.status, ==, 1);
  g_autoptr(GPtrArray) abandoned = cas_recovery_claim_abandoned();
  g_assert_cmpint(abandoned->len, ==, 1);
  g_autoptr(GPtrArray) paths = cas_recovery_runs(abandoned->pdata[0]);
  cas_assert_contains(result.err, (char *)paths->pdata[0]);
  g_autoptr(CasRun) run = cas_run_load(paths->pdata[0], NULL);
  g_assert_cmpstr(run->setup->data_name, ==, "parity-2");
}

int main(int argc, char **argv) {
  static const Obstacle full = {1000, 0777, 0666, "File too large"};
  static const Obstacle locked_folder = {0, 0555, 0666, "Permission denied"};
  static const Obstacle locked_file = {0, 0777, 0444, "Permission denied"};
  if (argc == 3 && g_str_equal(argv[1], SAVE_FOR_EVER))
    return save_for_ever(argv[2]);
  cas_test_init(&argc, &argv);
  g_test_add_func("/saving/kills", test_kills);
  g_test_add_data_func("/saving/no-room", &full, test_obstacle);
  g_test_add_data_func("/saving/read-only-folder", &locked_folder, test_obstacle);
  g_test_add_data_func("/saving/read-only-file", &locked_file, test_obstacle);
  g_test_add_func("/saving/links-and-permissions", test_links_and_permissions_stay);
  g_test_add_func("/saving/only-a-run-is-replaced", test_a_run_replaces_only_a_run);
  g_test_add_func("/saving/unsaved-run-is-kept", test_unsaved_run_is_kept);
  return g_test_run();
}
