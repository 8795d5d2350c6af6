#pragma once

#include "data/formats/row.h"
#include "data/options.h"

/* Where the table begins among the first rows of a sheet. */
typedef struct {
  int width;
  int filled;             /* cells that a usual row fills */
  int first_data;         /* an index into the rows; it may be their count */
  const CasRow *names;    /* the header, or NULL */
  gboolean has_row_names; /* as R writes them: the header lacks the first column */
  gboolean
      *has_values; /* for each column: it mostly holds numbers or dates. The caller frees it. */
} CasTableStart;

CasTableStart cas_find_table_start(const GPtrArray *rows, const CasReadOptions *options);
