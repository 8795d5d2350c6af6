#include "algorithms/regime.h"

/* Data is large when an epoch of even a linear network is this many weights x rows, and there are
 * rows enough for several batches. */
#define MIN_LARGE_WORK 2e7
#define MIN_LARGE_ROWS 1024

/* Inputs x outputs from which matrix products beat the narrow backends on one batch. */
#define MIN_WIDE_WEIGHTS 2048

static gboolean is_large(const CasDataset *data) {
  int n_rows = data->parts[CAS_TRAIN].n_rows;
  return n_rows >= MIN_LARGE_ROWS &&
         (double)n_rows * data->n_inputs * data->n_outputs >= MIN_LARGE_WORK;
}

/* RPROP and its kin compare one gradient with the next, which needs the same rows in both. */
static gboolean insists_on_one_batch(const CasSettings *settings) {
  return cas_settings_has(settings, "optimizer") && !cas_settings_is_auto(settings, "optimizer") &&
         cas_settings_int(settings, "optimizer") <= CAS_OPTIMIZER_SARPROP;
}

void cas_complete_regime(CasSettings *settings, const CasDataset *data) {
  cas_settings_resolve(settings, cas_settings_is_auto(settings, "batch-size")
                                     ? is_large(data) && !insists_on_one_batch(settings)
                                     : cas_uses_batches(settings));
}

gboolean cas_uses_batches(const CasSettings *settings) {
  return cas_settings_has(settings, "batch-size") && cas_settings_int(settings, "batch-size") > 0;
}

gboolean cas_needs_wide_backend(const CasSettings *settings, const CasDataset *data) {
  if (!cas_settings_has(settings, "batch-size"))
    return FALSE;
  return cas_uses_batches(settings) ||
         (cas_settings_has(settings, "residual") &&
          cas_settings_is(settings, "residual", "loss")) ||
         (!cas_settings_has(settings, "goal") && is_large(data) &&
          (double)data->n_inputs * data->n_outputs >= MIN_WIDE_WEIGHTS);
}

void cas_choose_batching(CasTrainer *trainer, CasFit *fit, gboolean checks_every_epoch) {
  if (cas_uses_batches(trainer->settings))
    fit->batching = (CasBatching){
        cas_settings_int(trainer->settings, "batch-size"), cas_random_next(&trainer->random),
        cas_settings_int(trainer->settings, "fade"), .checks_every_epoch = checks_every_epoch};
}
