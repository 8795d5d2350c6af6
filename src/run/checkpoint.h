#pragma once

/* A run under way, on disk: its record so far, and the state that it resumes from. */

#include "run/run.h"

/* The user's folder for checkpoints. */
char *cas_checkpoint_folder(void);

char *cas_checkpoint_path(const char *folder, const char *fingerprint);

/* The write is atomic, and makes the folder if need be. Checkpoints in the same folder that nothing
 * has come back to for a month are deleted. */
gboolean cas_checkpoint_save(const char *path, const CasRun *run, GBytes *state, GError **error);

/* NULL if there is none, or it is damaged. */
CasRun *cas_checkpoint_load(const char *path, GBytes **state);
