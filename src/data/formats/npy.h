#pragma once

/* One array in NumPy's .npy format, from a file or from an entry of an archive. */

#include "core/zip.h"
#include "data/formats/reading.h"

#include <stdio.h>

#define CAS_NPY_MAX_AXES 8

typedef struct {
  FILE *file;
  CasZipStream *entry;
  char kind; /* NumPy's letter: b, i, u, f, or U and S for text */
  int item_size;
  gboolean swapped;
  gboolean fortran_order;
  int n_axes;
  gint64 shape[CAS_NPY_MAX_AXES];
  gint64 n_rows; /* the first axis */
  gint64 width;  /* the other axes, flattened */
} CasNpy;

/* Reads the header. With an `entry`, the path is an archive. */
CasNpy *cas_npy_open(const char *path, const char *entry, GError **error);
void cas_npy_close(CasNpy *array);

/* Reads all numbers, in C order. With a `reading`, it reports progress and can be cancelled. */
gboolean cas_npy_read_floats(CasNpy *array, float *values, const CasReading *reading,
                             GError **error);

/* Reads the next item in full precision, or as text. */
gboolean cas_npy_next_number(CasNpy *array, double *value, GError **error);
char *cas_npy_next_text(CasNpy *array, GError **error);

static inline gboolean cas_npy_is_text(const CasNpy *array) {
  return array->kind == 'U' || array->kind == 'S';
}

/* Gives the empty table a matrix with the columns x1, x2 and so on. Once the caller has filled
 * it, cas_table_check_matrix() counts its gaps and refuses infinities. */
float *cas_table_add_matrix(CasTable *table, gint64 n_rows, gint64 width, GError **error);
gboolean cas_table_check_matrix(CasTable *table, GError **error);

/* Makes a matrix the cells of all the columns that the table has so far. */
void cas_table_take_matrix(CasTable *table, float *matrix);

/* Tells the reading of the array's axes. */
void cas_npy_note_axes(const CasNpy *array, const CasReading *reading);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasNpy, cas_npy_close)
