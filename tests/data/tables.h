#pragma once

#include "core/zip.h"
#include "data/load.h"
#include "tests/support/support.h"

/* The table as "name:value|value; " for each column, with ? for a gap; or else the error. */
char *cas_test_read(const char *path, CasReadOptions options);
char *cas_test_read_text(const char *name, const char *text, CasReadOptions options);

/* Each writes a file in the test's folder and returns its path. They take the bytes. */
char *cas_test_write_bytes(const char *name, GBytes *bytes);
char *cas_test_write_zip(const char *name, const CasZipEntry *entries, int n_entries);

/* A workbook with the sheets "Cover", "Data" and "More". The texts go inside their worksheet
 * elements. Its shared strings are size, kind and "a b"; styles 1 and 2 show dates, 3 does not. */
char *cas_test_write_workbook(const char *cover, const char *data, const char *more);

/* A progress callback that cancels. */
void cas_test_cancel(double fraction, gpointer cancellable);
