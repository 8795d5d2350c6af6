#pragma once

#include "data/conventions.h"
#include "data/texts.h"

/* The first label of a column that is ticked or left blank. */
#define CAS_BLANK_LABEL "(blank)"

typedef enum {
  CAS_COLUMN_NUMBER,
  CAS_COLUMN_CATEGORY,
  CAS_COLUMN_DATE,
  CAS_COLUMN_TEXT,
  CAS_N_COLUMN_TYPES,
} CasColumnType;

/* What would settle a column's problem. */
typedef enum {
  CAS_DOUBT_STRAY_WORDS, /* its type, or more spellings of a gap */
  CAS_DOUBT_DECIMAL_MARK,
  CAS_DOUBT_DATE_ORDER,
} CasDoubt;

/* What a date names: 2024-03 is a month, though it is read as its first day. */
typedef enum { CAS_GRAIN_DAY, CAS_GRAIN_WEEK, CAS_GRAIN_MONTH, CAS_GRAIN_QUARTER } CasDateGrain;

/* One value a row: a number, a date in days since 1970, or for the other types an index into
 * `categories`. NaN is a gap. */
typedef struct {
  char *name;
  CasColumnType type;
  GPtrArray *categories; /* names */
  int n_rows;
  int missing;
  gboolean is_identifier;
  char *problem;  /* why it can be neither input nor target, such as a stray word; or NULL */
  CasDoubt doubt; /* of that problem */
  CasNotation notation;
  char *gap_spelling; /* the first word, such as NA, that was taken for a gap; or NULL */
  GHashTable *strays; /* row -> the word that stands there among numbers; or NULL */

  /* Of a column from a sheet. */
  int place;            /* from 1, counting empty columns too; else 0 */
  CasTexts *texts;      /* the cells as typed: while it is being read, and for new rows; or NULL */
  gboolean lacks_texts; /* it was taken for plain numbers in error, and must be read again */
  CasDateGrain grain;   /* of its dates */
  GArray *zones;        /* gint16 a row: minutes east of UTC, where its dates say so; or NULL */

  /* Doubles, until the column is long and floats are found to resolve its values. */
  void *cells;
  gboolean is_narrow;
  int stride;
  int capacity; /* 0 where the cells belong to the table's matrix */
} CasColumn;

CasColumn *cas_column_new(const char *name, CasColumnType type);
void cas_column_free(CasColumn *column);

static inline gboolean cas_column_has_labels(const CasColumn *column) {
  return column->type == CAS_COLUMN_CATEGORY || column->type == CAS_COLUMN_TEXT;
}

static inline double cas_column_value(const CasColumn *column, int row) {
  return column->is_narrow ? ((const float *)column->cells)[(gsize)row * column->stride]
                           : ((const double *)column->cells)[row];
}

/* The word that stands in a row where no value could be read; or NULL. */
static inline const char *cas_column_stray(const CasColumn *column, int row) {
  return column->strays ? g_hash_table_lookup(column->strays, GINT_TO_POINTER(row)) : NULL;
}

/* Both keep the count of gaps. */
void cas_column_append(CasColumn *column, double value);
void cas_column_set(CasColumn *column, int row, double value);

/* The last text, while the column has texts in place of values; else the last value. */
void cas_column_drop_last(CasColumn *column);

/* Keeps only these rows, which ascend, and the categories that they have. */
void cas_column_keep_rows(CasColumn *column, const int *rows, int count);

/* Drops the values, the categories and all that was found about them. */
void cas_column_empty(CasColumn *column);

/* The distinct values that are present, ascending; NULL if there are more than `limit`. */
GArray *cas_column_levels(const CasColumn *column, guint limit);

gboolean cas_column_is_constant(const CasColumn *column);

/* The name of one value: its category, or the number or date written out. */
char *cas_column_label(const CasColumn *column, double value);

/* As in ISO 8601, with the time unless that is midnight. */
char *cas_date_label(double days);

/* What a cell holds, a stray word included; NULL for a gap. While the column has its texts, that is
 * the cell as typed, and NULL only if it is empty. */
char *cas_column_text(const CasColumn *column, int row);

const char *cas_column_type_id(CasColumnType type);
const char *cas_column_type_label(CasColumnType type);

/* Equal for labels that differ only in spaces, letter case or Unicode form. */
char *cas_label_key(const char *label);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasColumn, cas_column_free)
