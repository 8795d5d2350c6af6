#pragma once

/* A folder in which a process keeps what the user has not saved yet. It is locked while in use, so
 * one that nobody has locked was left by a crash or a kill. */

#include <glib.h>

typedef struct CasRecovery CasRecovery;

/* The folder is made when a path in it is first asked for. */
CasRecovery *cas_recovery_new(void);
CasRecovery *cas_recovery_ref(CasRecovery *recovery);

/* The last reference unlocks the folder, and deletes it if it has been discarded. */
void cas_recovery_unref(CasRecovery *recovery);
void cas_recovery_discard(CasRecovery *recovery);

char *cas_recovery_path(CasRecovery *recovery, const char *name);

/* For one more run. */
char *cas_recovery_new_run_path(CasRecovery *recovery);

/* The paths of its runs, oldest first. */
GPtrArray *cas_recovery_runs(const CasRecovery *recovery);

/* CasRecovery: the folders that were left behind, now locked by this process. */
GPtrArray *cas_recovery_claim_abandoned(void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasRecovery, cas_recovery_unref)
