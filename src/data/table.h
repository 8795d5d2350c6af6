#pragma once

#include "core/dataset.h"

#include <gio/gio.h>

#define CAS_MAX_ROWS 16000000 /* rows are tallied in floats, which count exactly up to 2^24 */
#define CAS_MAX_COLUMNS 20000
#define CAS_MAX_CATEGORIES 2000
#define CAS_MAX_CELL_BYTES 131072
#define CAS_MAX_MAGNITUDE 1e30

typedef enum {
  CAS_COLUMN_NUMBER,
  CAS_COLUMN_CATEGORY,
  CAS_COLUMN_DATE,
  CAS_COLUMN_TEXT,
} CasColumnType;

typedef struct {
  char *name;
  CasColumnType type;
  GArray *values;        /* double, one a row: the number, or the category's index; NaN is a gap */
  GPtrArray *categories; /* names, sorted */
  int missing;
  gboolean is_identifier;
  char *problem; /* why it can be neither input nor target, such as a stray word; or NULL */
} CasColumn;

/* A data file as it was read. Reference-counted, and not changed once it has been shared. */
typedef struct {
  char *name;
  int n_rows;
  GPtrArray *columns;
  GPtrArray *remarks; /* sentences on what was skipped or assumed */

  /* What a format may fix. */
  CasTask task;
  int n_targets;                 /* this many last columns are the usual target */
  gboolean is_encoded;           /* every other column is an input as it stands */
  gboolean one_output_per_class; /* even for two classes */
  int part_rows[CAS_N_PARTS];    /* the file's own split, in row order; or all zero */
} CasTable;

CasTable *cas_table_new(const char *name);
CasTable *cas_table_ref(CasTable *table);
void cas_table_unref(CasTable *table);

CasColumn *cas_table_add_column(CasTable *table, const char *name, CasColumnType type);
void cas_table_remark(CasTable *table, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline CasColumn *cas_table_column(const CasTable *table, int index) {
  return table->columns->pdata[index];
}

static inline double cas_column_value(const CasColumn *column, int row) {
  return g_array_index(column->values, double, row);
}

/* Appends a row's value, counting it if it is a gap. */
void cas_column_append(CasColumn *column, double value);

/* Of the values that are present; NaN if there are none. */
double cas_column_mean(const CasColumn *column);

/* The distinct values that are present, ascending; NULL if there are more than `limit`. */
GArray *cas_column_levels(const CasColumn *column, guint limit);

/* The name of one value: its category, or the number written out. */
char *cas_column_label(const CasColumn *column, double value);

const char *cas_column_type_id(CasColumnType type);

/* Equal for labels that differ only in spaces, letter case or Unicode form. */
char *cas_label_key(const char *label);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasTable, cas_table_unref)
