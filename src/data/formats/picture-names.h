#pragma once

/* A table's column of file names. */

#include "data/formats/reading.h"

/* The first column that mostly names pictures, but none that is `typed`, which has one for each or
 * is NULL; or NULL. One called `known`, which may be NULL, goes before any. */
const CasColumn *cas_find_picture_column(const CasTable *table, const gboolean *typed,
                                         const char *known);

/* Adds the paths of `count` rows to `paths`, which has those of the rows before. The names are
 * relative to the file `source`, or to one subfolder beside it. Fails with G_FILE_ERROR_NOENT if
 * none of those that it tries is there. */
gboolean cas_locate_pictures(const CasColumn *column, int count, const char *source,
                             GPtrArray *paths, GError **error);
