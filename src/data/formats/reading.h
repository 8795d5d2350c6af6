#pragma once

#include "data/options.h"
#include "data/table.h"

/* What every reader works with: it fills the empty table from the path. */
typedef struct {
  const char *path;
  const CasReadOptions *options;
  CasTable *table;
  GCancellable *cancellable;
  GHashTable *text_columns; /* for sheet.c: the places, from 1, whose text must be kept; or NULL */
  const CasPictureFormat *pictures; /* of the model that new rows are for; or NULL */
  int *axes; /* an array's reader gives the two or three lengths after the rows'; or NULL */
} CasReading;

/* Of a folder's table, and of what `predict` writes. */
#define CAS_FILE_COLUMN "file"

/* Reports progress, and fails once the reading is cancelled. */
gboolean cas_reading_advance(const CasReading *reading, double fraction, GError **error);

/* Fails once the reading is cancelled, or memory is too short to take in more. It is for each
 * megabyte or so, and `n_bytes` counts all so far. */
gboolean cas_reading_may_go_on(const CasReading *reading, guint64 n_bytes, GError **error);

/* Fails past CAS_MAX_UNPACKED_BYTES. */
gboolean cas_check_unpacked(guint64 n_bytes, GError **error);

/* A number in a format that programs write, with no thousands marks. Some write the decimal comma
 * of their locale, so the first mark that is met settles `mark`, if that is still 0. */
gboolean cas_read_number(const char *word, char *mark, int line, int column, double *number,
                         GError **error);

/* Appends a label as it is spelt. `known` starts empty, and borrows the column's categories. */
void cas_column_append_label(CasColumn *column, GHashTable *known, const char *label);

/* Puts the categories in order: numbers by value, and then words. */
void cas_column_sort_labels(CasColumn *column);

/* Appends the first character of UTF-16 text, and returns how many units that took. */
gsize cas_append_utf16(GString *text, const gunichar2 *units, gsize n_units);

#define CAS_MAX_QUOTED_NAMES 30

/* For a message. Only the first CAS_MAX_QUOTED_NAMES are looked at, and the rest are counted. */
char *cas_quote_names(char *const *names, guint count);

/* Cuts the next word off a line of words between spaces and tabs; NULL at its end. */
char *cas_next_word(char **rest);

/* Makes the last `count` columns the target. If they are a one-hot code, they become one column
 * of classes. */
void cas_table_settle_outputs(CasTable *table, int count);

/* Finds the columns that only tell the rows apart. Blank names are still blank. */
void cas_table_mark_identifiers(CasTable *table);

/* Rows that are all training rows are no split; any other has its empty part filled. */
void cas_table_settle_parts(CasTable *table);
