#pragma once

#include "core/dataset.h"
#include "data/column.h"

typedef enum { CAS_HEADER_GUESS, CAS_HEADER_YES, CAS_HEADER_NO } CasHeader;

/* What to do with a row that has too few cells, or too many. Only the first can be filled. */
typedef enum { CAS_UNEVEN_REFUSE, CAS_UNEVEN_GAPS, CAS_UNEVEN_SKIP } CasUnevenRows;

/* Columns are named as cas_table_select() takes them; lists end with NULL. */

/* How to read a file. All zero means: work it out. The strings are borrowed. */
typedef struct {
  const char *encoding; /* an iconv name; otherwise UTF-8 */
  char decimal_mark;    /* '.' or ',' */
  CasHeader header;
  const char *const *missing;                   /* further spellings of a gap */
  char separator;                               /* ' ' stands for runs of spaces and tabs */
  const char *sheet;                            /* a name, or a number from 1 */
  const char *part_files[CAS_N_PARTS];          /* separate validation and test rows */
  const char *const *typed[CAS_N_COLUMN_TYPES]; /* the columns to be given each type */
  const char *const *not_missing;               /* usual spellings of a gap that are labels */
  CasDateOrder date_order;
  CasUnevenRows uneven_rows;

  /* Of pictures. */
  CasImageShape image;  /* what they are brought to; a member that is 0 is worked out */
  const char *features; /* a pretrained network's name or file, whose features replace the pixels */
  const char *device;   /* that computes those, as --device names it; NULL for auto */
  int threads;          /* that decode and compute; 0 for one a processor */

  /* Set for new rows of a known table. Every column then stays as its texts, for the caller to read
   * as training did, and empty rows and columns keep their places. */
  const CasConventions *training;

  /* Called on the reading thread, with a fraction from 0 to 1 of the file in hand. */
  void (*progress)(double fraction, gpointer data);
  gpointer progress_data;
} CasReadOptions;

/* What to learn from a table. All zero means the usual choices. The strings are borrowed. */
typedef struct {
  const char *target;
  CasTask task;
  const char *const *ignored;
  double split[CAS_N_PARTS];  /* shares of the rows, in any unit */
  const char *const *targets; /* besides `target` */
  const char *const *inputs;  /* to be used even where they would be left out */
  const char *group;          /* rows that agree in this column stay in one part */
  CasSplitBy split_by;        /* random or by time */

  const char *time;               /* the column that orders a series or a sequence's steps */
  gboolean as_sequences;          /* each group's rows are the steps of one sequence */
  int horizon;                    /* the steps to forecast; 0 if no forecast is wanted */
  const char *const *known_ahead; /* columns whose future values a forecast may use */
} CasTaskOptions;
