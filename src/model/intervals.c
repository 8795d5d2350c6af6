#include "model/intervals.h"

#include "core/error.h"

#include <math.h>
#include <stdlib.h>

/* Keeps a product such as 0.9 x 10 from being rounded up past its exact value. */
#define ROUNDING 1e-9
#define MAX_LOG_SIZE 70.0f
/* In standard errors of the coverage: about what it loses on rows that chose the network. */
#define CHOICE_ALLOWANCE 0.5

CasIntervals *cas_intervals_new(void) {
  CasIntervals *intervals = g_atomic_rc_box_new0(CasIntervals);
  intervals->inputs = g_array_new(FALSE, FALSE, sizeof(int));
  intervals->scores = g_array_new(FALSE, FALSE, sizeof(float));
  return intervals;
}

CasIntervals *cas_intervals_ref(CasIntervals *intervals) {
  return g_atomic_rc_box_acquire(intervals);
}

static void clear(gpointer data) {
  CasIntervals *intervals = data;
  g_array_unref(intervals->inputs);
  g_clear_pointer(&intervals->sizes, cas_network_unref);
  g_array_unref(intervals->scores);
}

void cas_intervals_unref(CasIntervals *intervals) {
  g_atomic_rc_box_release_full(intervals, clear);
}

static int compare_floats(const void *a, const void *b) {
  return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* A rank from 1 among `from` values as one among `to`. It is rounded up, towards wider intervals.
 */
static gint64 move_rank(gint64 rank, gint64 from, gint64 to) {
  return (rank * to + from - 1) / from;
}

void cas_intervals_add_scores(CasIntervals *intervals, float *scores) {
  qsort(scores, intervals->n_rows, sizeof *scores, compare_floats);
  int count = cas_intervals_n_scores(intervals);
  for (int rank = 1; rank <= count; rank++)
    g_array_append_val(intervals->scores, scores[move_rank(rank, count, intervals->n_rows) - 1]);
}

double cas_rows_for_level(double level) {
  return fmax(ceil(level / (100 - level) - ROUNDING), 1);
}

/* A new row's score is as likely to take any of the n + 1 places among the held-out rows'. */
double cas_intervals_reach(const CasIntervals *intervals, int output, double level) {
  if (intervals->n_rows < cas_rows_for_level(level))
    return NAN;
  double share = level / 100;
  double allowance = intervals->chose_network
                         ? CHOICE_ALLOWANCE * sqrt(intervals->n_rows * share * (1 - share))
                         : 0;
  double rank = ceil((intervals->n_rows + 1.0) * share + allowance - ROUNDING);
  int count = cas_intervals_n_scores(intervals);
  gint64 kept = move_rank((gint64)CLAMP(rank, 1, intervals->n_rows), intervals->n_rows, count);
  return g_array_index(intervals->scores, float, (gint64)output *count + kept - 1);
}

void cas_intervals_foretell(const CasIntervals *intervals, const float *inputs, int n_inputs,
                            const float *outputs, int n_rows, float *sizes) {
  gsize n_read = intervals->inputs->len;
  gsize n_outputs = intervals->sizes->n_outputs;
  gsize width = n_read + n_outputs;
  g_autofree float *clues = g_new(float, width *n_rows);
  for (gsize row = 0; row < (gsize)n_rows; row++) {
    for (gsize i = 0; i < n_read; i++)
      clues[row * width + i] = inputs[row * n_inputs + g_array_index(intervals->inputs, int, i)];
    memcpy(clues + row * width + n_read, outputs + row * n_outputs, n_outputs * sizeof(float));
  }
  cas_network_predict(intervals->sizes, clues, n_rows, sizes);
  for (gsize i = 0; i < n_rows * n_outputs; i++)
    sizes[i] = expf(MIN(sizes[i], MAX_LOG_SIZE));
}

gboolean cas_parse_level(const char *text, double *level, GError **error) {
  char *end = NULL;
  *level = g_ascii_strtod(text, &end);
  return (*level >= 1 && *level < 100 && (*end == '\0' || g_str_equal(end, "%"))) ||
         cas_fail(
             error, CAS_ERROR_USAGE,
             _("An interval’s level is in percent, from 1 to below 100, such as 90; not “%s”."),
             text);
}
