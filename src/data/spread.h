#pragma once

#include "data/table.h"

#define CAS_HISTOGRAM_BINS 24

/* Of the values that are present in one column. */
typedef struct {
  int count;
  double mean;
  double deviation;
  double low, high;
  gboolean two_valued;
} CasSpread;

/* One for each column, over these rows (int), or all if NULL. Free it with g_free(). */
CasSpread *cas_table_spreads(const CasTable *table, const GArray *rows);

/* Of one column's values from `least` to `most`, in these rows (int). */
CasSpread cas_column_spread(const CasColumn *column, const GArray *rows, double least, double most);

/* Equal ranges of a number, or the first categories. */
typedef struct {
  int n_bins;
  int counts[CAS_HISTOGRAM_BINS];
} CasHistogram;

/* One for each column, from the spreads of all rows. Free it with g_free(). */
CasHistogram *cas_table_histograms(const CasTable *table, const CasSpread *spreads);

/* Going through all columns for this many rows at a time suits the cache, whether the cells lie
 * by column or in the table's matrix. */
#define CAS_BLOCK_ROWS 32
