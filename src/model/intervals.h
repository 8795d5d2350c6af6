#pragma once

/* Conformal prediction intervals for a regression. A small network foretells the size of a row's
 * error. A held-out row's score is its error over that size, and an interval reaches as many sizes
 * to either side of the prediction as the wanted share of those scores stay within. */

#include "network/network.h"

#define CAS_USUAL_LEVEL 90

/* Of more rows than this, evenly spaced scores are kept. */
#define CAS_MAX_INTERVAL_SCORES 1000

/* Reference-counted and never changed once shared. */
typedef struct {
  /* int: what `sizes` reads of the trained network's inputs, which are any encoder's code. */
  GArray *inputs;
  /* From those and the network's outputs to the logarithm of each output's usual error. */
  CasNetwork *sizes;
  int n_rows;             /* that they were calibrated on */
  gboolean chose_network; /* those rows did, so its errors on them are a little too small */
  GArray *scores;         /* float: cas_intervals_n_scores() for each output in turn, ascending */
} CasIntervals;

/* Its arrays are empty, and it has no network. */
CasIntervals *cas_intervals_new(void);
CasIntervals *cas_intervals_ref(CasIntervals *intervals);
void cas_intervals_unref(CasIntervals *intervals);

static inline int cas_intervals_n_scores(const CasIntervals *intervals) {
  return MIN(intervals->n_rows, CAS_MAX_INTERVAL_SCORES);
}

/* Appends the next output's scores, of `n_rows` rows, and sorts them in place. */
void cas_intervals_add_scores(CasIntervals *intervals, float *scores);

/* The fewest held-out rows that can give intervals at a level, which is in percent. */
double cas_rows_for_level(double level);

/* How many sizes an output's interval reaches to either side; NaN if the rows were too few. */
double cas_intervals_reach(const CasIntervals *intervals, int output, double level);

/* inputs: n_rows x n_inputs; outputs and sizes: n_rows x the network's outputs, in its units. */
void cas_intervals_foretell(const CasIntervals *intervals, const float *inputs, int n_inputs,
                            const float *outputs, int n_rows, float *sizes);

/* A level as a user types it, such as "90" or "97.5%". */
gboolean cas_parse_level(const char *text, double *level, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CasIntervals, cas_intervals_unref)
