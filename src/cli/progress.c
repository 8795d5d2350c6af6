#include "cli/progress.h"

#include <signal.h>
#include <unistd.h>

#define REFRESH_MICROSECONDS 50000
#define CLEAR_LINE "\r\033[K"

static volatile sig_atomic_t interrupted;

static void on_signal(G_GNUC_UNUSED int number) {
  interrupted = 1;
}

void cas_cli_catch_signals(void) {
  /* Not one-shot: timeout(1) sends its signal twice, to the program and to its group. */
  struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
}

static void release_signals(void) {
  struct sigaction action = {.sa_handler = SIG_DFL};
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
}

static void show(CasRunner *runner) {
  g_autoptr(CasRun) run = cas_runner_snapshot(runner);
  if (!run)
    return;
  g_autofree char *activity = cas_run_describe_frame(run, cas_run_last_frame(run));
  g_autofree char *score = cas_run_describe_score(run, cas_run_last_frame(run));
  g_printerr(CLEAR_LINE "%s · %s", activity, score);
}

void cas_cli_follow(CasRunner *runner) {
  gboolean terminal = isatty(STDERR_FILENO);
  int waits_since_stop = 0;
  while (!cas_runner_wait(runner, REFRESH_MICROSECONDS)) {
    if (interrupted)
      cas_runner_stop(runner);
    if (interrupted && ++waits_since_stop == 10)
      release_signals();
    if (terminal)
      show(runner);
  }
  if (terminal)
    g_printerr(CLEAR_LINE);
}
