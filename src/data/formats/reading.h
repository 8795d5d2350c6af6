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
} CasReading;

/* Reports progress, and fails once the reading is cancelled. */
gboolean cas_reading_advance(const CasReading *reading, double fraction, GError **error);

/* A number in a format that programs write: a decimal point, and no thousands marks. */
gboolean cas_read_number(const char *word, int line, int column, double *number, GError **error);

/* Cuts the next word off a line of words between spaces and tabs; NULL at its end. */
char *cas_next_word(char **rest);

/* Makes the last `count` columns the target. If they are a one-hot code, they become one column
 * of classes. */
void cas_table_settle_outputs(CasTable *table, int count);

/* Finds the columns that only tell the rows apart. Blank names are still blank. */
void cas_table_mark_identifiers(CasTable *table);

/* Rows that are all training rows are no split; any other has its empty part filled. */
void cas_table_settle_parts(CasTable *table);
