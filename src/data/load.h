#pragma once

#include "data/options.h"
#include "data/table.h"

/* `source` is a file, or "sample:NAME". Errors start with the file's name. */
CasTable *cas_table_load(const char *source, const CasReadOptions *options,
                         GCancellable *cancellable, GError **error);

/* The extensions of data files, with their dots; NULL past the last. */
const char *cas_data_extension(int index);
