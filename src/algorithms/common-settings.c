#include "algorithms/common-settings.h"

#include "kernels/optimizer.h"

/* Data is large when an epoch of even a linear network is this many weights x rows, and there are
 * rows enough for several batches. */
#define MIN_LARGE_WORK 2e7
#define MIN_LARGE_ROWS 1024

#define MIN_BATCH 32
#define MAX_BATCH 128
#define MIN_BATCHES_AN_EPOCH 32
#define USUAL_BATCHES_AN_EPOCH 200

/* The most of each that the papers' steps and weights bear. */
#define USUAL_LEVERAGE 16
#define USUAL_ENERGY 32

/* With mini-batches, Adam's rate is at most this, and such that an update moves a sum by at most
 * the second. */
#define MAX_ADAM_RATE 0.005
#define MAX_SUM_MOVE 0.4

#define RIDGE 0.4
#define LASSO 0.015

/* The inputs' share of inputs + rows from which there is a ridge. A puzzle with no validation rows
 * is there to be fitted exactly, unless even a line could do that. */
#define MIN_RIDGE_SHARE 0.01
#define MIN_UNVALIDATED_RIDGE_SHARE 0.5

const char *const cas_scaling_choices[] = {"standard", "none", "plain", NULL};
const char *const cas_outputs_choices[] = {"softmax", "sigmoid", "sigmoid-log", "linear", NULL};
const char *const cas_optimizer_choices[] = {"rprop", "quickprop", "sarprop", "sgd", "adam", NULL};
const char *const cas_prune_choices[] = {"none", "connections", "units", "both", NULL};

static gboolean is_large(const CasDataset *data) {
  int n_rows = data->parts[CAS_TRAIN].n_rows;
  return n_rows >= MIN_LARGE_ROWS &&
         (double)n_rows * data->n_inputs * data->n_outputs >= MIN_LARGE_WORK;
}

/* RPROP and its kin compare one gradient with the next, which needs the same rows in both. */
static gboolean insists_on_one_batch(const CasSettings *settings) {
  return cas_settings_has(settings, "optimizer") && !cas_settings_is_auto(settings, "optimizer") &&
         cas_settings_common(settings)->optimizer <= CAS_OPTIMIZER_SARPROP;
}

void cas_complete_batching(CasSettings *settings, const CasDataset *data) {
  const CasCommonSettings *common = cas_settings_common(settings);
  int size = MAX_BATCH;
  while (size > MIN_BATCH && size * MIN_BATCHES_AN_EPOCH > data->parts[CAS_TRAIN].n_rows)
    size /= 2;
  cas_settings_fill_in(settings, &common->batch_size,
                       is_large(data) && !insists_on_one_batch(settings) ? size : 0);
  cas_settings_resolve(settings, common->batch_size > 0);
}

static double count_batches(const CasCommonSettings *settings, const CasDataset *data) {
  return ceil((double)data->parts[CAS_TRAIN].n_rows / settings->batch_size);
}

double cas_epochs_of_batches(const CasCommonSettings *settings, const CasDataset *data, int usual) {
  return usual * MAX(sqrt(USUAL_BATCHES_AN_EPOCH / count_batches(settings, data)), 1);
}

double cas_step_scale(CasInputSpread spread) {
  return MIN(USUAL_LEVERAGE / spread.leverage, 1);
}

double cas_adam_rate(CasInputSpread spread) {
  return MIN(MAX_SUM_MOVE / spread.leverage, MAX_ADAM_RATE);
}

double cas_weight_scale(CasInputSpread spread) {
  return MIN(USUAL_ENERGY / spread.energy, 1);
}

double cas_usual_ridge(const CasDataset *data, CasInputSpread spread) {
  double share = data->n_inputs / ((double)data->n_inputs + data->parts[CAS_TRAIN].n_rows);
  gboolean has_validation = data->parts[CAS_VALIDATION].n_rows > 0;
  double least = has_validation ? MIN_RIDGE_SHARE : MIN_UNVALIDATED_RIDGE_SHARE;
  return share < least ? 0 : RIDGE * share * share * spread.energy;
}

double cas_usual_lasso(const CasDataset *data) {
  return LASSO * sqrt((double)data->parts[CAS_TRAIN].n_rows / data->n_outputs);
}

void cas_complete_penalties(CasSettings *settings, const CasDataset *data, CasInputSpread spread) {
  const CasCommonSettings *common = cas_settings_common(settings);
  gboolean can_shrink = common->batch_size > 0 && !insists_on_one_batch(settings);
  cas_settings_fill_in(settings, &common->ridge, cas_usual_ridge(data, spread));
  cas_settings_fill_in(settings, &common->lasso, can_shrink ? cas_usual_lasso(data) : 0);
}

double cas_usual_rate(const CasCommonSettings *settings, CasInputSpread spread) {
  switch (settings->optimizer) {
  case CAS_OPTIMIZER_QUICKPROP:
    return MIN(0.35, 1 / spread.curvature);
  case CAS_OPTIMIZER_SGD:
    return MIN(settings->batch_size > 0 ? 0.01 : 0.1, 1 / spread.curvature);
  case CAS_OPTIMIZER_ADAM:
    return 0.01 * cas_step_scale(spread);
  default:
    return 0.05 * cas_step_scale(spread);
  }
}

/* Adam moves every weight by about its rate, so its noise grows with the inputs and the batches.
 * Hidden layers need, and bear, more than outputs alone. */
double cas_output_rate(const CasCommonSettings *settings, const CasDataset *data,
                       CasInputSpread spread, gboolean has_layers) {
  if (settings->batch_size == 0 || settings->optimizer != CAS_OPTIMIZER_ADAM)
    return cas_usual_rate(settings, spread);
  double rate = (has_layers ? 0.5 : 0.3) / sqrt(count_batches(settings, data) * spread.energy);
  return MIN(MIN(rate, 0.03), 2 * MAX_SUM_MOVE / spread.leverage);
}
