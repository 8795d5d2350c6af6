#include "cli/progress.h"

#include "cli/signals.h"
#include "core/error.h"

#include <unistd.h>

#define REFRESH_MICROSECONDS 50000
#define REFRESHES_PER_LOG_LINE 600
#define CLEAR_LINE "\r\033[K"

void cas_cli_show_activity(char **shown, const char *activity) {
  if (g_strcmp0(*shown, activity) == 0)
    return;
  g_free(*shown);
  *shown = g_strdup(activity);
  if (isatty(STDERR_FILENO))
    g_printerr(CLEAR_LINE "%s", activity ? activity : "");
  else if (activity)
    g_printerr("%s\n", activity);
}

static void show(CasRunner *runner, gboolean terminal) {
  g_autoptr(CasRun) run = cas_runner_snapshot(runner);
  if (!run)
    return;
  g_autofree char *activity = cas_run_describe_frame(run, cas_run_last_frame(run));
  g_autofree char *score = cas_run_describe_score(run, cas_run_last_frame(run));
  g_autofree char *left = cas_run_describe_time_left(run);
  g_autofree char *line = g_strjoin(" · ", activity, score, left, NULL);
  g_printerr(terminal ? CLEAR_LINE "%s" : "%s\n", line);
}

/* Each is said once. */
typedef struct {
  gboolean resumed;
  gboolean unsaved;
  guint notices;
} News;

static void tell_news(CasRunner *runner, News *told, const char *clear) {
  News news = {cas_runner_state(runner).resumed, cas_runner_checkpoint_error(runner) != NULL,
               told->notices};
  for (; cas_runner_notice(runner, news.notices); news.notices++)
    g_printerr("%s%s\n", clear, cas_runner_notice(runner, news.notices));
  if (news.resumed && !told->resumed)
    g_printerr("%s%s\n", clear, _("Resuming from a checkpoint."));
  if (news.unsaved && !told->unsaved)
    g_printerr("%s%s %s\n", clear,
               _("No checkpoint could be written, and training goes on without:"),
               cas_runner_checkpoint_error(runner)->message);
  *told = news;
}

void cas_cli_follow(CasRunner *runner) {
  gboolean terminal = isatty(STDERR_FILENO);
  const char *clear = terminal ? CLEAR_LINE : "";
  News told = {0};
  g_autofree char *shown = NULL;
  for (int waits = 1; !cas_runner_wait(runner, REFRESH_MICROSECONDS); waits++) {
    if (cas_cli_is_stopped())
      cas_runner_stop(runner);
    tell_news(runner, &told, clear);
    g_autofree char *activity = cas_runner_activity(runner);
    cas_cli_show_activity(&shown, activity);
    if (!activity && (terminal || waits % REFRESHES_PER_LOG_LINE == 0))
      show(runner, terminal);
  }
  tell_news(runner, &told, clear);
  g_printerr("%s", clear);
}
