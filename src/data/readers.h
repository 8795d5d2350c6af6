#pragma once

/* One function a file format. Each fills an empty table; load.c has their registry. */

#include "data/options.h"
#include "data/table.h"

typedef gboolean CasReader(const char *path, const CasReadOptions *options, CasTable *table,
                           GCancellable *cancellable, GError **error);

CasReader cas_read_proben1;
CasReader cas_read_csv;

/* cas_read_csv() for text that is already in memory. */
gboolean cas_parse_csv(const char *text, const CasReadOptions *options, CasTable *table,
                       GCancellable *cancellable, GError **error);
