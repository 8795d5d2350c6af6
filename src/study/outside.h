#pragma once

/* Results from another tool: a study's splits go out as CSV, and predictions or scores on them come
 * in as one more entrant. Both need only the study's folder. docs/studies.md has the columns. */

#include "study/study.h"

/* Whether the two below apply: it has a folder with its splits, and is no sweep. */
gboolean cas_study_takes_outside(const CasStudy *study);

GBytes *cas_study_splits_csv(const CasStudy *study, GError **error);

/* Checks the file against the splits, saves its results in the folder under `name` (NULL for the
 * file's own), and gives the study with them. With `replace`, they take the place of earlier ones
 * of that name. */
CasStudy *cas_study_add_outside(const CasStudy *study, const char *path, const char *name,
                                gboolean replace, GCancellable *cancellable, GError **error);
