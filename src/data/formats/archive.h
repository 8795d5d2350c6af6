#pragma once

/* A compressed file, or a zip or tar archive with one table, as a stream of that table's bytes. A
 * read fails if the archive is damaged, or unpacks to more than CAS_MAX_UNPACKED_BYTES. */

#include "data/formats/reading.h"

#define CAS_TYPE_ARCHIVE (cas_archive_get_type())
G_DECLARE_FINAL_TYPE(CasArchive, cas_archive, CAS, ARCHIVE, GInputStream)

/* Stands before the first file. Reading reports progress to `reading`, which must outlive it. */
CasArchive *cas_archive_open(const CasReading *reading, GError **error);

/* Goes to the next file and gives its path, in UTF-8, or NULL after the last. What a merely
 * compressed file holds has the path "". */
gboolean cas_archive_next(CasArchive *self, char **path, GError **error);

/* Damage can look like a fault of the table long before a checksum fails. So this reads on for a
 * while after the reader has ended, and replaces any error of the reader's if it finds damage. */
gboolean cas_archive_check_damage(CasArchive *self, GError **error);

/* Unpacks the rest of the file in hand into a temporary one, for a reader that must seek. The path
 * is valid until the archive is freed. */
char *cas_archive_copy_out(CasArchive *self, GError **error);
