#pragma once

#include <glib.h>

/* Holds the mutex to the end of the enclosing block. */
#define CAS_LOCK_SCOPE(mutex)                                                                      \
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(mutex)

/* A team of threads that shares out numbered jobs. Use it from one thread at a time. */
typedef struct CasTeam CasTeam;

/* `member` is in 0 .. size - 1 and is held by one thread at a time: it indexes scratch memory. */
typedef void (*CasTeamJob)(int index, int member, gpointer data);

/* A size of 0 means one member a processor. The caller's thread is member 0. */
CasTeam *cas_team_new(int size);
void cas_team_free(CasTeam *team);
int cas_team_size(const CasTeam *team);

/* Runs jobs 0 .. n_jobs - 1 and returns when all are done. */
void cas_team_run(CasTeam *team, int n_jobs, CasTeamJob job, gpointer data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasTeam, cas_team_free)
