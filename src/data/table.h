#pragma once

#include "core/dataset.h"
#include "data/column.h"
#include "data/picture-format.h"

#include <gio/gio.h>

#define CAS_MAX_ROWS 16000000 /* rows are tallied in floats, which count exactly up to 2^24 */
#define CAS_MAX_COLUMNS 200000
#define CAS_MAX_CATEGORIES 10000
#define CAS_MAX_CELL_BYTES 131072
#define CAS_MAX_LINE_BYTES 16000000
#define CAS_MAX_UNPACKED_BYTES G_GUINT64_CONSTANT(2000000000) /* of one part of a workbook */
#define CAS_MAX_MAGNITUDE 1e30

/* A data file as it was read. Reference-counted, and not changed once it has been shared. */
typedef struct {
  char *name;
  char *format; /* how it was read, in words */
  int n_rows;
  GPtrArray *columns;
  GPtrArray *remarks;      /* sentences on what was skipped or assumed */
  GBytes *matrix;          /* floats, a row at a time, that the first columns point into; or NULL */
  char decimal_mark;       /* 0 if nothing settled it */
  CasDateOrder date_order; /* likewise */
  gboolean writes_na;      /* NA stands among its numbers, so it is a gap throughout */
  gboolean lacks_names;
  CasConventions conventions;
  GArray *lines;                 /* int: where each row stands in a sheet; or NULL */
  char *part_names[CAS_N_PARTS]; /* of the files that were merged in as parts; or NULL */

  /* What a format may fix. */
  CasTask task;
  int n_targets;                 /* this many last columns are the usual target */
  gboolean target_is_first;      /* or else the first one is */
  gboolean is_encoded;           /* every other column is an input as it stands */
  gboolean is_sparse;            /* a column that it lacks is all zeros */
  gboolean one_output_per_class; /* even for two classes */
  int part_rows[CAS_N_PARTS];    /* the file's own split, in row order; or all zero */
  gboolean is_puzzle;            /* the task is to fit every row, so none is held out */
  gboolean fills_empty_parts;    /* a part with no rows takes some of the training rows */

  /* Where each row is a picture, whose values are the first columns; otherwise NULL. */
  CasPictureFormat *pictures;
  GPtrArray *picture_paths;  /* one a row, absolute; NULL too for an array of pictures */
  GBytes *picture_array;     /* such an array's bytes, where the columns are not its own pixels */
  CasImageShape array_shape; /* of each picture in that */
  int *copies;               /* one a row: the first row with the same picture; or NULL */
  gboolean are_photographs;  /* which features suit; pixels suit small, aligned pictures */

  /* Where the format fixes that rows are steps; otherwise NULL. */
  char *sequence_column; /* whose value is the same within a sequence */

  /* Where a puzzle has its own rule for a right answer, as in CasRows; otherwise NULL. */
  GArray *answers; /* guint32, one a row */
  gboolean needs_clear_answers;
} CasTable;

CasTable *cas_table_new(const char *name);
CasTable *cas_table_ref(CasTable *table);
void cas_table_unref(CasTable *table);

CasColumn *cas_table_add_column(CasTable *table, const char *name, CasColumnType type);
void cas_table_remark(CasTable *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds the numeric columns PREFIX1, PREFIX2 and so on. */
void cas_table_add_numbered(CasTable *table, const char *prefix, int count);

/* Fills in blank names, and numbers the repeated ones. */
void cas_table_settle_names(CasTable *table);

static inline CasColumn *cas_table_column(const CasTable *table, int index) {
  return table->columns->pdata[index];
}

/* How many of the first columns are a picture's pixels or features. */
static inline int cas_table_n_picture_values(const CasTable *table) {
  return table->pictures ? table->pictures->n_values : 0;
}

/* The column that names the pictures' files; or NULL. */
const CasColumn *cas_table_file_column(const CasTable *table);

/* Gives the table, which has its `pictures` and its number of rows, those of these rows of `from`.
 */
void cas_table_copy_pictures(CasTable *table, const CasTable *from, const int *rows);

/* Keeps only these rows, which ascend. The table has no matrix. */
void cas_table_keep_rows(CasTable *table, const int *rows, int count);

/* The indices (int) of the columns that `wanted` names: a name, a number from 1, a range such as
 * 3-7, a pattern such as "pixel*", or several of these between commas. Numbers and patterns pass
 * over the values of picture files, which are no columns of the user's. */
GArray *cas_table_select(const CasTable *table, const char *wanted, GError **error);

/* Fails if a table of this shape is past a limit, or too large for the memory. */
gboolean cas_check_shape(gint64 n_rows, gint64 n_columns, GError **error);

/* Counts a row that is about to be appended, and checks the shape as it grows. */
gboolean cas_table_count_row(CasTable *table, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasTable, cas_table_unref)
