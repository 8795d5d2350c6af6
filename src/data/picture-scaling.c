#include "data/picture-scaling.h"

#include "data/spread.h"

/* Light multiplies, so the logarithm of a photograph's pixels makes shadows matter less. This is
 * the brightness, of 255, below which it is nearly linear. */
#define LOG_WIDTH 3
/* Drawings have at least this share of pure black or white, and do better as they are. */
#define DRAWING_SHARE 0.25

static gboolean are_drawings(const CasTable *table, const GArray *rows) {
  int n_values = table->pictures->n_values;
  gint64 n_pure = 0;
  for (guint i = 0; i < rows->len; i++)
    for (int v = 0; v < n_values; v++) {
      double value = cas_column_value(cas_table_column(table, v), g_array_index(rows, int, i));
      n_pure += value == 0 || value == 255;
    }
  return (double)n_pure >= DRAWING_SHARE * rows->len * n_values;
}

/* Sets the offsets to the means, and returns the mean of the variances. */
static double centre(const CasTable *table, const GArray *rows, CasFeature *features) {
  int n_values = table->pictures->n_values;
  g_autofree double *sums = g_new0(double, n_values);
  double squares = 0;
  for (guint i = 0; i < rows->len; i++)
    for (int v = 0; v < n_values; v++) {
      double value = cas_feature_apply(
          &features[v], cas_column_value(cas_table_column(table, v), g_array_index(rows, int, i)));
      features[v].offset = i == 0 ? value : features[v].offset;
      sums[v] += value - features[v].offset;
      squares += (value - features[v].offset) * (value - features[v].offset);
    }
  for (int v = 0; v < n_values; v++) {
    features[v].offset += sums[v] / rows->len;
    squares -= sums[v] * sums[v] / rows->len;
  }
  return squares / rows->len / n_values;
}

/* All share one factor. That keeps mirror images alike, and does not blow up a dark border or a
 * feature that is seldom on. */
CasFeature *cas_fit_picture_values(const CasTable *table, const GArray *rows, CasScaling scaling) {
  const CasPictureFormat *format = table->pictures;
  g_autofree CasSpread *spreads = cas_table_spreads(table, rows);
  gboolean takes_logarithm =
      scaling == CAS_SCALING_STANDARD && !format->features && !are_drawings(table, rows);
  CasFeature *features = g_new0(CasFeature, format->n_values);
  for (int v = 0; v < format->n_values; v++)
    features[v] = (CasFeature){takes_logarithm ? CAS_FEATURE_LOG : CAS_FEATURE_NUMBER,
                               .fill = spreads[v].mean,
                               .low = spreads[v].low,
                               .high = spreads[v].high,
                               .limits = CAS_NO_LIMITS,
                               .width = takes_logarithm ? LOG_WIDTH : 0};
  double factor = format->features ? 1 : 1.0 / format->white;
  if (scaling != CAS_SCALING_NONE && rows->len > 0) {
    double variance = centre(table, rows, features);
    factor = variance > 0 ? 1 / sqrt(variance) : 1;
  }
  for (int v = 0; v < format->n_values; v++)
    features[v].factor = factor;
  return features;
}
