#pragma once

/* The records of an .xls file, as [MS-XLS] describes them: a type, a length and the fields. A long
 * record goes on in Continue records, which the reading passes through. */

#include "data/formats/reading.h"

#define CAS_BIFF_BOF 0x0809

typedef struct {
  const guint8 *bytes;
  gsize size;
  gsize at, end; /* the next field, and the end of its record */
  int codepage;  /* of the text before Excel 97; otherwise 0 */
  guint type;
  gboolean damaged; /* set for good by reading what is not there, which gives zeros */
} CasBiff;

/* All the records of the file. It says what the file is instead, if it is no such workbook. */
GBytes *cas_biff_load(const char *path, GError **error);

/* Stands before the record at `offset`. */
CasBiff cas_biff_at(GBytes *records, gsize offset, int codepage);

/* Goes to the next record. As a last record ends each part, running out of them is damage. */
gboolean cas_biff_next(CasBiff *biff);

/* Whether the record has more fields. */
gboolean cas_biff_has_more(CasBiff *biff);

guint64 cas_biff_unsigned(CasBiff *biff, int n_bytes);

/* A string whose length takes `length_bytes`, as UTF-8. */
char *cas_biff_string(CasBiff *biff, int length_bytes);
