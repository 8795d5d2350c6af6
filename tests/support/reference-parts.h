#pragma once

/* What the files of the reference share. */

#include "core/random.h"
#include "tests/support/reference.h"

double reference_sign(double value);

void reference_narrow(float *to, const double *from, int count);

/* A network along one sequence, or at one row. */
typedef struct {
  const CasNetwork *network;
  const double *weights;
  const CasObjective *objective;
  gboolean is_whole;  /* only a sequence's last step has a loss */
  gboolean has_steps; /* rows do not stand alone */
  double noise;
  CasRandom random;
  gsize n_steps;
  double *values, *derivatives, *deltas; /* steps x nodes */
} Net;

Net reference_new_net(const CasNetwork *network, const double *weights,
                      const CasObjective *objective, const CasDataset *data, double noise);

static inline void clear_net(Net *net) {
  g_free(net->values);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Net, clear_net)

int reference_count_steps(const Net *net, const CasRows *rows, int row);

gboolean reference_has_loss(const Net *net, gsize step);

double reference_draw_noise(Net *net);

double reference_run_unit(Net *net, int activation, double sum, double *derivative);

/* Sums over rows and outputs. */
typedef struct {
  double objective, loss;
  int n_rows, wrong, misses;
} Tally;

/* From `row` to the end of its sequence. Leaves every node's value and delta at each step. */
void reference_run_sequence(Net *net, const CasRows *rows, int row, Tally *tally, double *gradient);

/* Weights with their optimiser's memory, as in CasWeight. */
typedef struct {
  double *values, *steps, *slopes;
} Weights;

Weights reference_widen_weights(const float *values, const float *steps, const float *slopes,
                                int count);

void reference_return_weights(Weights *weights, float *values, float *steps, float *slopes,
                              int count);

/* One weight's update: when it is made, and the weight's own rate and share of the penalties. */
typedef struct {
  int epoch, updates, index;
  double rate, penalty;
} Update;

void reference_update_weight(const CasOptimizer *optimizer, Update update, const Weights *weights,
                             int w, double gradient);
