#pragma once

/* Writes the tests' compressed files and workbooks. What returns a path has made that file in the
 * test's folder. */

#include "tests/data/tables.h"

/* The name's last extension picks gzip, bzip2 or xz. With an entry that has a name, the entries go
 * into a tar archive; otherwise there is just one. It takes the bytes. */
char *cas_test_write_compressed(const char *name, const CasZipEntry *entries, int n_entries);

GBytes *cas_test_bytes(const char *text);
GBytes *cas_test_contents(const char *path);

/* `sheets` are its table elements. Their style "hidden" hides them. */
char *cas_test_write_ods(const char *sheets);

/* Appends a record of an .xls file. Each letter of `fields` takes an argument: b, w and l an int of
 * 1, 2 and 4 bytes, d a double, and t the bytes of a string. */
void cas_test_add_record(GByteArray *records, int type, const char *fields, ...);

/* An Excel 97 workbook with the sheets "Old", which is hidden, and "Data". Both have `cells`, and
 * `shared` are further records for the whole book. Styles 1 and 2 show a date and a duration. */
char *cas_test_write_xls(const GByteArray *shared, const GByteArray *cells);
