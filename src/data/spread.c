#include "data/spread.h"

#include <math.h>

#define SURVEYED_ROWS 200

/* Sums of the distances from the first value, which keeps them accurate far from zero. */
typedef struct {
  CasSpread spread;
  gboolean has_origin;
  double origin;
  double other; /* the second value to come up */
  double sum;
  double squares;
} Sums;

/* Finds the origin, and whether there are only two values. It is mostly over after three rows. */
static void count_values(const CasColumn *column, const int *rows, int count, double least,
                         double most, Sums *sums) {
  CasSpread *spread = &sums->spread;
  for (int i = 0; i < count && (spread->two_valued || !sums->has_origin); i++) {
    double value = cas_column_value(column, rows[i]);
    if (!(value >= least && value <= most))
      continue;
    if (!sums->has_origin) {
      sums->origin = sums->other = spread->low = spread->high = value;
      sums->has_origin = spread->two_valued = TRUE;
    } else if (value != sums->origin && value != sums->other) {
      spread->two_valued = sums->other == sums->origin;
      sums->other = value;
    }
  }
}

static inline void add_rows(const CasColumn *column, const int *rows, int count, double least,
                            double most, Sums *totals) {
  count_values(column, rows, count, least, most, totals);
  Sums sums = *totals;
  for (int i = 0; i < count; i++) {
    double value = cas_column_value(column, rows[i]);
    if (!(value >= least && value <= most))
      continue;
    sums.spread.count++;
    sums.spread.low = MIN(sums.spread.low, value);
    sums.spread.high = MAX(sums.spread.high, value);
    sums.sum += value - sums.origin;
    sums.squares += (value - sums.origin) * (value - sums.origin);
  }
  *totals = sums;
}

static CasSpread finish(const Sums *sums) {
  CasSpread spread = sums->spread;
  int count = MAX(spread.count, 1);
  double shift = sums->sum / count;
  spread.mean = sums->origin + shift;
  spread.deviation = sqrt(fmax(sums->squares / count - shift * shift, 0));
  return spread;
}

CasSpread cas_column_spread(const CasColumn *column, const GArray *rows, double least,
                            double most) {
  Sums sums = {0};
  add_rows(column, (const int *)rows->data, (int)rows->len, least, most, &sums);
  return finish(&sums);
}

CasSpread *cas_table_spreads(const CasTable *table, const GArray *rows) {
  int n_columns = (int)table->columns->len;
  int n_rows = rows ? (int)rows->len : table->n_rows;
  g_autofree Sums *sums = g_new0(Sums, n_columns);
  for (int first = 0; first < n_rows; first += CAS_BLOCK_ROWS) {
    int block[CAS_BLOCK_ROWS];
    int count = MIN(CAS_BLOCK_ROWS, n_rows - first);
    for (int i = 0; i < count; i++)
      block[i] = rows ? g_array_index(rows, int, first + i) : first + i;
    for (int c = 0; c < n_columns; c++)
      add_rows(cas_table_column(table, c), block, count, -INFINITY, INFINITY, &sums[c]);
  }
  CasSpread *spreads = g_new0(CasSpread, n_columns);
  for (int c = 0; c < n_columns; c++)
    spreads[c] = finish(&sums[c]);
  return spreads;
}

static int count_bins(const CasColumn *column, const CasSpread *spread) {
  double range = spread->high - spread->low;
  if (cas_column_has_labels(column))
    return (int)MIN(column->categories->len, CAS_HISTOGRAM_BINS);
  /* A short run of whole numbers gets a bar each, and no empty ones between. */
  gboolean whole = spread->low == floor(spread->low) && range == floor(range);
  for (int row = 0; whole && row < MIN(column->n_rows, SURVEYED_ROWS); row++)
    whole = !(cas_column_value(column, row) > floor(cas_column_value(column, row)));
  return whole && range < CAS_HISTOGRAM_BINS ? (int)range + 1 : CAS_HISTOGRAM_BINS;
}

CasHistogram *cas_table_histograms(const CasTable *table, const CasSpread *spreads) {
  int n_columns = (int)table->columns->len;
  CasHistogram *histograms = g_new0(CasHistogram, n_columns);
  for (int c = 0; c < n_columns; c++)
    histograms[c].n_bins = count_bins(cas_table_column(table, c), &spreads[c]);
  for (int first = 0; first < table->n_rows; first += CAS_BLOCK_ROWS)
    for (int c = 0; c < n_columns; c++) {
      const CasColumn *column = cas_table_column(table, c);
      int n_bins = histograms[c].n_bins;
      gboolean numeric = !cas_column_has_labels(column);
      double low = numeric ? spreads[c].low : 0;
      double range = fmax(spreads[c].high - low, 1e-300);
      double scale = numeric ? n_bins * (1 - 1e-9) / range : 1;
      for (int row = first; row < MIN(first + CAS_BLOCK_ROWS, table->n_rows); row++) {
        double bin = (cas_column_value(column, row) - low) * scale;
        if (bin < n_bins)
          histograms[c].counts[(int)bin]++;
      }
    }
  return histograms;
}
