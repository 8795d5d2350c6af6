/* No signal, and nothing that happens to stdout, stderr or the terminal, costs a result. */
#include "run/run-file.h"
#include "tests/support/command.h"
#include "tests/support/support.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <pty.h>
#include <utmp.h>

#define FILES "'" CAS_SOURCE_DIR "/tests/files'"
#define ENDLESS "--set epochs=1000000 --set patience=0 --set unit-patience=0"
#define TRAIN_FOR_EVER "train sample:surface --algorithm cascor -o run.cascade " ENDLESS
#define REPORT "report " FILES "/v1-study --dpi 50 -o report"
#define XIONG "reproduce xiong --data sample:iris --shorten 200 --device cpu -o xiong"

typedef struct {
  enum { PIPES, GIVEN, CLOSED, TERMINAL } kind;
  int descriptor; /* for stdout and stderr, if GIVEN or TERMINAL */
  gboolean nohup;
} Streams;

static void set_up_child(gpointer data) {
  const Streams *streams = data;
  (void)signal(SIGPIPE, SIG_DFL);
  (void)signal(SIGHUP, streams->nohup ? SIG_IGN : SIG_DFL);
  if (streams->kind == TERMINAL)
    login_tty(streams->descriptor);
  for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
    if (streams->kind == GIVEN)
      dup2(streams->descriptor, stream);
    else if (streams->kind == CLOSED)
      close(stream);
}

/* Takes the descriptor. */
static GSubprocess *start(const char *arguments, Streams streams) {
  GSubprocess *process = cas_command_start_with(arguments, NULL, set_up_child, &streams);
  if (streams.descriptor)
    close(streams.descriptor);
  return process;
}

static gboolean exists(const char *name) {
  g_autofree char *path = cas_test_path(name);
  return g_file_test(path, G_FILE_TEST_EXISTS);
}

static void await_file(GSubprocess *process, const char *name) {
  for (; !exists(name); g_usleep(1000))
    g_assert_nonnull(g_subprocess_get_identifier(process));
}

static guint64 read_proc(GSubprocess *process, const char *file, const char *pattern, int base) {
  g_autofree char *path =
      g_strdup_printf("/proc/%s/%s", g_subprocess_get_identifier(process), file);
  g_autofree char *text = NULL;
  g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
  g_auto(GStrv) parts = g_regex_split_simple(pattern, text, 0, 0);
  return g_ascii_strtoull(parts[1], NULL, base);
}

static guint64 user_ticks(GSubprocess *process) {
  return read_proc(process, "stat", "\\) (?:\\S+ ){11}(\\d+)", 10);
}

/* Until it catches signals and has then worked long enough to have a network, however busy the
 * machine is. */
static void await_training(GSubprocess *process) {
  while (!(read_proc(process, "status", "SigCgt:\\s*(\\w+)", 16) >> (SIGTERM - 1) & 1))
    g_usleep(1000);
  for (guint64 first = user_ticks(process); user_ticks(process) < first + 15;)
    g_usleep(5000);
}

/* As a shell gives it. */
static int await_status(GSubprocess *process) {
  g_assert_true(g_subprocess_wait(process, NULL, NULL));
  return g_subprocess_get_if_exited(process) ? g_subprocess_get_exit_status(process)
                                             : 128 + g_subprocess_get_term_sig(process);
}

static CasOutcome saved_outcome(void) {
  g_autofree char *path = cas_test_path("run.cascade");
  g_autoptr(GError) error = NULL;
  g_autoptr(CasRun) run = cas_run_load(path, &error);
  g_assert_no_error(error);
  return run->outcome;
}

static Streams pipe_without_a_reader(void) {
  int ends[2];
  g_assert_true(g_unix_open_pipe(ends, FD_CLOEXEC, NULL));
  close(ends[0]);
  return (Streams){GIVEN, .descriptor = ends[1]};
}

static const struct {
  const char *arguments;
  const char *last_file;
} writers[] = {
    {"train sample:iris --algorithm linear -o run.cascade", "run.cascade"},
    {"predict run.cascade sample:iris --importance --json -o predicted.csv", "predicted.csv"},
    {"compare sample:iris --algorithms linear --runs 2 -o study", "study/runs/d1-a1-t2.cascade"},
    {REPORT, "report/methods.md"},
    {XIONG, "xiong/figure-7.png"},
};

static void test_lost_output(gconstpointer is_closed) {
  for (gsize i = 0; i < G_N_ELEMENTS(writers); i++) {
    g_autoptr(GSubprocess) process = start(
        writers[i].arguments, is_closed ? (Streams){.kind = CLOSED} : pipe_without_a_reader());
    int status = await_status(process);
    g_assert_cmpstr(exists(writers[i].last_file) ? "" : writers[i].arguments, ==, "");
    g_assert_cmpint(status, ==, is_closed ? 1 : 128 + SIGPIPE);
  }
  g_assert_cmpint(saved_outcome(), !=, CAS_OUTCOME_STOPPED);
}

static void test_gedeon_without_a_reader(void) {
  static const char *const files[] = {"cancer1.dt", "diabetes1.dt", "heartc1.dt", "thyroid1.dt"};
  g_autoptr(GString) text =
      g_string_new("bool_in=0\nreal_in=1\nbool_out=2\nreal_out=0\n"
                   "training_examples=8\nvalidation_examples=4\ntest_examples=4\n");
  for (int row = 0; row < 16; row++)
    g_string_append_printf(text, "%d.%d %d %d\n", row % 2, row, row % 2, 1 - row % 2);
  for (gsize i = 0; i < G_N_ELEMENTS(files); i++)
    g_free(cas_test_write(files[i], text->str));
  g_autoptr(GSubprocess) process =
      start("reproduce gedeon --data . --runs 1 -o gedeon", pipe_without_a_reader());
  g_assert_cmpint(await_status(process), ==, 128 + SIGPIPE);
  g_assert_true(exists("gedeon/methods.md"));
}

static CasCommandResult interrupt(const char *arguments, const char *first_file, int number) {
  g_autoptr(GSubprocess) process = start(arguments, (Streams){0});
  if (first_file)
    await_file(process, first_file);
  else
    await_training(process);
  g_subprocess_send_signal(process, number);
  return cas_command_wait(process);
}

static void test_signal(gconstpointer data) {
  int number = GPOINTER_TO_INT(data);
  g_auto(CasCommandResult) train = interrupt(TRAIN_FOR_EVER, NULL, number);
  g_assert_cmpint(train.status, ==, 0);
  cas_assert_contains(train.out, "Stopped");
  g_assert_cmpint(saved_outcome(), ==, CAS_OUTCOME_STOPPED);

  g_auto(CasCommandResult) compare =
      interrupt("compare sample:surface --runs 1 --threads 1 -o study --algorithms "
                "linear,cascor:epochs=1000000:patience=0:unit-patience=0",
                "study/runs/d1-a1-t1.cascade", number);
  g_assert_cmpint(compare.status, ==, 1);
  cas_assert_contains(compare.err, "Stopped after 1 of 2 runs. The same command resumes.");

  g_auto(CasCommandResult) xiong =
      interrupt(XIONG " --set max-hidden=4096", "xiong/mlp.cascade", number);
  g_assert_cmpint(xiong.status, ==, 1);
  cas_assert_contains(xiong.err, "The same command carries on");
}

static void test_a_report_is_finished(void) {
  g_auto(CasCommandResult) result = interrupt(REPORT, "report", SIGTERM);
  g_assert_cmpint(result.status, ==, 0);
  g_assert_true(exists("report/methods.md"));
}

static void test_terminal_hangs_up(void) {
  int master = 0;
  Streams streams = {.kind = TERMINAL};
  g_assert_cmpint(openpty(&master, &streams.descriptor, NULL, NULL, NULL), ==, 0);
  fcntl(master, F_SETFD, FD_CLOEXEC);
  g_autoptr(GSubprocess) process = start(TRAIN_FOR_EVER, streams);
  char progress = 0;
  g_assert_cmpint(read(master, &progress, 1), ==, 1);
  close(master);
  g_assert_cmpint(await_status(process), ==, 1);
  g_assert_cmpint(saved_outcome(), ==, CAS_OUTCOME_STOPPED);
}

static void test_nohup_goes_on(void) {
  g_autoptr(GSubprocess) process =
      start("compare sample:surface --algorithms cascor --runs 8 --threads 1 -o study",
            (Streams){.nohup = TRUE});
  await_file(process, "study/study.json");
  g_subprocess_send_signal(process, SIGHUP);
  g_assert_cmpint(await_status(process), ==, 0);
  g_assert_true(exists("study/runs/d1-a1-t8.cascade"));
}

/* The pipe is full, so the program can save but not print. Then only a second signal ends it. */
static void test_reader_never_reads(void) {
  int ends[2];
  g_assert_true(g_unix_open_pipe(ends, FD_CLOEXEC, NULL));
  g_unix_set_fd_nonblocking(ends[1], TRUE, NULL);
  while (write(ends[1], "x", 1) == 1)
    ;
  g_unix_set_fd_nonblocking(ends[1], FALSE, NULL);
  g_autoptr(GSubprocess) process = start(TRAIN_FOR_EVER, (Streams){GIVEN, .descriptor = ends[1]});
  await_training(process);
  g_subprocess_send_signal(process, SIGTERM);
  await_file(process, "run.cascade");
  for (; g_subprocess_get_identifier(process); g_usleep(50000))
    g_subprocess_send_signal(process, SIGTERM);
  g_assert_cmpint(await_status(process), ==, 128 + SIGTERM);
  g_assert_cmpint(saved_outcome(), ==, CAS_OUTCOME_STOPPED);
  close(ends[0]);
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_data_func("/signals/no-reader", NULL, test_lost_output);
  g_test_add_data_func("/signals/closed-streams", "closed", test_lost_output);
  g_test_add_func("/signals/gedeon-without-a-reader", test_gedeon_without_a_reader);
  g_test_add_data_func("/signals/interrupt", GINT_TO_POINTER(SIGINT), test_signal);
  g_test_add_data_func("/signals/terminate", GINT_TO_POINTER(SIGTERM), test_signal);
  g_test_add_data_func("/signals/hang-up", GINT_TO_POINTER(SIGHUP), test_signal);
  g_test_add_func("/signals/report", test_a_report_is_finished);
  g_test_add_func("/signals/terminal", test_terminal_hangs_up);
  g_test_add_func("/signals/nohup", test_nohup_goes_on);
  g_test_add_func("/signals/full-pipe", test_reader_never_reads);
  return g_test_run();
}
