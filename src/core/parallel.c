#include "core/parallel.h"

struct CasTeam {
  int size;
  GThreadPool *pool; /* started by the first work that needs it */
  GMutex lock;
  GCond finished;
  int busy_helpers;

  CasTeamJob job;
  gpointer data;
  int n_jobs;
  int next_job;
};

static void take_jobs(CasTeam *team, int member) {
  for (;;) {
    int index = g_atomic_int_add(&team->next_job, 1);
    if (index >= team->n_jobs)
      return;
    team->job(index, member, team->data);
  }
}

static void help(gpointer member, gpointer data) {
  CasTeam *team = data;
  take_jobs(team, GPOINTER_TO_INT(member));
  g_mutex_lock(&team->lock);
  if (--team->busy_helpers == 0)
    g_cond_signal(&team->finished);
  g_mutex_unlock(&team->lock);
}

CasTeam *cas_team_new(int size) {
  CasTeam *team = g_new0(CasTeam, 1);
  team->size = size > 0 ? size : (int)g_get_num_processors();
  g_mutex_init(&team->lock);
  g_cond_init(&team->finished);
  return team;
}

void cas_team_free(CasTeam *team) {
  if (team->pool)
    g_thread_pool_free(team->pool, FALSE, TRUE);
  g_mutex_clear(&team->lock);
  g_cond_clear(&team->finished);
  g_free(team);
}

int cas_team_size(const CasTeam *team) {
  return team->size;
}

void cas_team_run(CasTeam *team, int n_jobs, CasTeamJob job, gpointer data) {
  int helpers = MAX(MIN(team->size, n_jobs) - 1, 0);
  team->job = job;
  team->data = data;
  team->n_jobs = n_jobs;
  team->next_job = 0;
  team->busy_helpers = helpers;
  if (helpers > 0 && !team->pool)
    team->pool = g_thread_pool_new(help, team, team->size - 1, FALSE, NULL);
  for (int member = 1; member <= helpers; member++)
    g_thread_pool_push(team->pool, GINT_TO_POINTER(member), NULL);
  take_jobs(team, 0);

  g_mutex_lock(&team->lock);
  while (team->busy_helpers > 0)
    g_cond_wait(&team->finished, &team->lock);
  g_mutex_unlock(&team->lock);
}
