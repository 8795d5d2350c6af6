#pragma once

/* The kept rows of a saved run. */

#include "run/numbers-file.h"

/* Adds the member "kept_rows" to the open JSON object, if the setup has any. */
void cas_write_kept_rows(CasRunWriter *writer, const CasSetup *setup);

/* Once the reader's setup has its encoding and its counts of rows. */
void cas_read_kept_rows(CasRunReader *reader);
