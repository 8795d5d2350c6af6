#pragma once

#include <glib.h>

typedef enum {
  CAS_COLUMN_NUMBER,
  CAS_COLUMN_CATEGORY,
  CAS_COLUMN_DATE,
  CAS_COLUMN_TEXT,
  CAS_N_COLUMN_TYPES,
} CasColumnType;

/* One value a row: the number, or for the other types an index into `categories`. NaN is a gap. */
typedef struct {
  char *name;
  CasColumnType type;
  GPtrArray *categories; /* names */
  int n_rows;
  int missing;
  gboolean is_identifier;
  char *problem;      /* why it can be neither input nor target, such as a stray word; or NULL */
  GHashTable *strays; /* row -> the word that stands there among numbers; or NULL */

  /* Doubles, until the column is long and floats are found to resolve its values. */
  void *cells;
  gboolean is_narrow;
  int stride;
  int capacity; /* 0 where the cells belong to the table's matrix */
} CasColumn;

CasColumn *cas_column_new(const char *name, CasColumnType type);
void cas_column_free(CasColumn *column);

static inline double cas_column_value(const CasColumn *column, int row) {
  return column->is_narrow ? ((const float *)column->cells)[(gsize)row * column->stride]
                           : ((const double *)column->cells)[row];
}

/* Both keep the count of gaps. */
void cas_column_append(CasColumn *column, double value);
void cas_column_set(CasColumn *column, int row, double value);

/* Drops the rows and the categories, and returns them as a column of their own. */
CasColumn *cas_column_take(CasColumn *column);

/* The distinct values that are present, ascending; NULL if there are more than `limit`. */
GArray *cas_column_levels(const CasColumn *column, guint limit);

/* The name of one value: its category, or the number written out. */
char *cas_column_label(const CasColumn *column, double value);

/* What a cell holds, a stray word included; NULL for a gap. */
char *cas_column_text(const CasColumn *column, int row);

const char *cas_column_type_id(CasColumnType type);
const char *cas_column_type_label(CasColumnType type);

/* Equal for labels that differ only in spaces, letter case or Unicode form. */
char *cas_label_key(const char *label);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasColumn, cas_column_free)
