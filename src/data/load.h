#pragma once

/* The way in to the readers of formats/, which no other module sees. */

#include "data/options.h"
#include "data/table.h"

/* `source` is a file, a folder or "sample:NAME". Errors name the file. */
CasTable *cas_table_load(const char *source, const CasReadOptions *options,
                         GCancellable *cancellable, GError **error);

/* The same for new rows of a model whose pictures have that format, which may be NULL. The source
 * may then also be a single picture. */
CasTable *cas_table_load_like(const char *source, const CasReadOptions *options,
                              const CasPictureFormat *format, GCancellable *cancellable,
                              GError **error);

/* Reads the pictures that a table in memory names, from the current folder, if it names any. */
gboolean cas_table_read_named_pictures(CasTable *table, const CasReadOptions *options,
                                       const CasPictureFormat *format, GError **error);

/* The extensions of data files, with their dots; NULL past the last. */
const char *cas_data_extension(int index);

typedef enum { CAS_SOURCE_TEXT, CAS_SOURCE_WORKBOOK, CAS_SOURCE_OTHER } CasSourceKind;

/* Tells which of the reading options apply. */
CasSourceKind cas_source_kind(const char *source);

/* The names of a workbook's sheets; none for any other source. */
GStrv cas_source_sheets(const char *source);
