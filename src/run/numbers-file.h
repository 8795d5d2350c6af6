#pragma once

/* What the parts of a saved run are written and read with, and its arrays of numbers. */

#include "core/json.h"
#include "run/run.h"

typedef struct {
  JsonBuilder *json;
  GByteArray *numbers;
  gboolean overflowed;    /* the numbers are past their limit, and incomplete */
  guint stride;           /* one frame in this many is kept; 0 for only the last */
  GPtrArray *links;       /* see network-save.c */
  GHashTable *link_set;   /* the same, to find them */
  GPtrArray *individuals; /* all that ever lived, by id - 1 */
  GPtrArray *populations;
  gboolean omits_rows;
} CasRunWriter;

typedef struct {
  CasJsonReader json;
  int version;
  GArray *links;      /* see network-load.c */
  GArray *shape_ends; /* int: in version 1, the last link of each shape */
  JsonObject *root;
  const guint32 *words;
  int n_words;
  int unread; /* arrays do not overlap, so a small file cannot ask for a lot of memory */
  CasSetup *setup;
  GPtrArray *individuals;
  GPtrArray *populations;
  gboolean under_way;
} CasRunReader;

/* An array of 32-bit values goes into numbers.bin, and the JSON says where. */
void cas_write_words(CasRunWriter *writer, const char *name, const void *words, gsize size);

/* Writes nothing for NULL. */
void cas_write_array(CasRunWriter *writer, const char *name, GArray *array);

/* Never NULL. What is wrong is noted in the reader's `json`. */
GArray *cas_read_array(CasRunReader *reader, JsonObject *object, const char *name, guint item_size);

/* An array that must fill `size` bytes exactly. */
void cas_read_exactly(CasRunReader *reader, JsonObject *object, const char *name, void *into,
                      gsize size);

/* For a struct of nothing but doubles. */
#define CAS_N_DOUBLES(type) (sizeof(type) / sizeof(double))

/* Each goes as its low word and then its high one. */
void cas_write_doubles(CasRunWriter *writer, const char *name, const void *doubles, gsize count);

/* For g_free(); NULL, with the fault noted, unless there are just so many. */
double *cas_read_doubles(CasRunReader *reader, JsonObject *object, const char *name, gsize count);
