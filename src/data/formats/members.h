#pragma once

/* Which of an archive's files is its table. */

#include "data/formats/archive.h"

/* Opens the archive at its one table, and gives that file's name. A remark tells of others that
 * were passed over, if the reading has a table. */
CasArchive *cas_archive_open_table(const CasReading *reading, char **name, GError **error);
