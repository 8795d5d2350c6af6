#include "cli/signals.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

/* timeout(1) sends its signal twice, to the program and to its group; that is one request. */
#define ECHO_MICROSECONDS 500000

/* The handler may run on any thread. */
static atomic_bool is_stopped;
static _Atomic gint64 first_asked_at; /* by Ctrl+C or SIGTERM; 0 before that */

static void mask_broken_pipes(int how) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGPIPE);
  pthread_sigmask(how, &signals, NULL);
}

void cas_cli_guard_streams(void) {
  /* open() takes the lowest free descriptor. */
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
    if (fcntl(stream, F_GETFD) < 0)
      (void)open("/dev/null", O_RDONLY);
  mask_broken_pipes(SIG_BLOCK);
}

gboolean cas_cli_flush_stdout(void) {
  if (fflush(stdout) == 0 && !ferror(stdout))
    return TRUE;
  mask_broken_pipes(SIG_UNBLOCK);
  return FALSE;
}

static void on_signal(int number) {
  gint64 now = g_get_monotonic_time();
  gint64 first = 0;
  is_stopped = TRUE;
  if (number == SIGHUP || atomic_compare_exchange_strong(&first_asked_at, &first, now) ||
      now - first < ECHO_MICROSECONDS)
    return;
  sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
  (void)raise(number);
}

void cas_cli_catch_signals(void) {
  struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
  /* Under nohup(1), the work goes on. */
  struct sigaction inherited;
  if (sigaction(SIGHUP, NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
    sigaction(SIGHUP, &action, NULL);
}

gboolean cas_cli_is_stopped(void) {
  return is_stopped;
}
