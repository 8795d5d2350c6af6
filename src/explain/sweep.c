#include "explain/sweep.h"

#include "explain/ranking.h"

/* The share of rows left off either end, so that a few outliers do not take most of the axis. */
#define TAIL 0.01
#define MOST_CATEGORIES 20

static void list_categories(CasSweep *sweep, const CasBackground *background, int most) {
  int n_categories = (int)cas_model_input(background->model, sweep->input)->categories->len;
  g_autofree double *counts = g_new0(double, n_categories + 1);
  for (int row = 0; row < background->n_rows; row++) {
    double value = cas_background_value(background, row, sweep->input);
    if (value != CAS_UNSEEN)
      counts[isnan(value) ? n_categories : (int)value]++;
  }
  g_autofree int *order = cas_rank_descending(counts, n_categories + 1);
  for (int rank = 0; rank < MIN(most, n_categories + 1); rank++)
    counts[order[rank]] = rank == 0 || counts[order[rank]] > 0 ? -1 : 0;
  for (int c = 0; c <= n_categories; c++)
    if (counts[c] < 0)
      sweep->values[sweep->count++] = c < n_categories ? (double)c : NAN;
}

static int drop_repeats(double *sorted, int count, double least_gap) {
  int kept = MIN(count, 1);
  for (int i = 1; i < count; i++)
    if (sorted[i] > sorted[kept - 1] + least_gap)
      sorted[kept++] = sorted[i];
  return kept;
}

static void list_numbers(CasSweep *sweep, const CasBackground *background, int most,
                         gboolean is_even) {
  const CasField *field = cas_model_input(background->model, sweep->input);
  const CasFeature *feature = cas_encoding_input(background->model->encoding, field->first_feature);
  g_autofree double *sorted = g_new0(double, background->n_rows);
  for (int row = 0; row < background->n_rows; row++) {
    double value = cas_background_value(background, row, sweep->input);
    sorted[row] = cas_limits_admit(&feature->limits, value) ? value : NAN;
  }
  int count = cas_sort_numbers(sorted, background->n_rows);
  g_autofree double *distinct = g_memdup2(sorted, background->n_rows * sizeof(double));
  int n_distinct = drop_repeats(distinct, count, 0);
  /* A column of a few values has nothing between them; a few rows say nothing of the kind. */
  if (n_distinct <= 1 || (n_distinct <= most && count >= 3 * n_distinct)) {
    distinct[0] = count > 0 ? distinct[0] : feature->fill;
    sweep->count = MAX(n_distinct, 1);
    memcpy(sweep->values, distinct, sweep->count * sizeof(double));
    return;
  }
  gboolean is_date = field->notation.form == CAS_FORM_DATE;
  gboolean is_flat =
      cas_sorted_quantile(sorted, count, TAIL) == cas_sorted_quantile(sorted, count, 1 - TAIL);
  double tail = is_date || is_flat ? 0 : TAIL;
  double low = cas_sorted_quantile(sorted, count, tail);
  double high = cas_sorted_quantile(sorted, count, 1 - tail);
  int n_even = is_even || is_date ? most : most * 2 / 3;
  double step = (high - low) / (n_even - 1);
  for (int i = 0; i < most; i++)
    sweep->values[i] =
        i < n_even
            ? low + i * step
            : cas_sorted_quantile(sorted, count,
                                  tail + (1 - 2 * tail) * (i - n_even + 1) / (most - n_even + 1));
  sweep->count = drop_repeats(sweep->values, cas_sort_numbers(sweep->values, most), step / 100);
  sweep->cycle = !is_date ? 0 : step > 1 ? 7 : step > 0.1 ? 1 : 0;
}

CasSweep cas_sweep_of(const CasBackground *background, int input, int most, gboolean is_even) {
  CasSweep sweep = {input, .values = g_new0(double, most)};
  if (cas_model_input(background->model, input)->categories)
    list_categories(&sweep, background, MIN(most, MOST_CATEGORIES));
  else
    list_numbers(&sweep, background, most, is_even);
  return sweep;
}

void cas_sweep_set(const CasSweep *sweep, int point, const CasBackground *background, int row,
                   float *inputs) {
  double value = sweep->values[point];
  double own = cas_background_value(background, row, sweep->input);
  if (sweep->cycle > 0 && !isnan(own))
    value += remainder(own - value, sweep->cycle);
  cas_model_encode(background->model, cas_model_input(background->model, sweep->input), value,
                   inputs);
}
