#pragma once

#include "core/dataset.h"

typedef enum { CAS_HEADER_GUESS, CAS_HEADER_YES, CAS_HEADER_NO } CasHeader;

/* How to read a file. All zero means: work it out. The strings are borrowed. */
typedef struct {
  const char *encoding; /* an iconv name; otherwise UTF-8 */
  char decimal_mark;    /* '.' or ',' */
  CasHeader header;
  const char *const *missing; /* further spellings of a gap */
} CasReadOptions;

/* What to learn from a table. All zero means the usual choices. The strings are borrowed. */
typedef struct {
  const char *target; /* a column's name, or its number from 1 */
  CasTask task;
  const char *const *ignored; /* columns, named like the target */
  double split[CAS_N_PARTS];  /* shares of the rows, in any unit */
} CasTaskOptions;
