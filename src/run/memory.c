#include "run/memory.h"

#include "core/error.h"
#include "core/memory.h"
#include "network/measures.h"
#include "run/history.h"

#define ARRAYS_A_FIT 6
/* The best, the latest, those that are shown, and a checkpoint's. */
#define KEPT_NETWORKS 8
#define FURTHER_BATCH 256

/* Inputs x outputs, and that times the rows, from which matrix products are the faster on one
 * batch. */
#define MIN_WIDE_WEIGHTS 2048
#define MIN_WIDE_WORK 2e7

CasPath cas_choose_path(const CasDataset *data, CasNeeds needs, int batch_size) {
  if (needs.needs_general || !cas_every_row_has_loss(data))
    return CAS_PATH_GENERAL;
  double n_weights = (double)data->n_inputs * data->n_outputs;
  gboolean is_faster = data->n_outputs > 1 && n_weights >= MIN_WIDE_WEIGHTS &&
                       n_weights * data->parts[CAS_TRAIN].n_rows >= MIN_WIDE_WORK;
  return batch_size > 0 || needs.needs_wide || is_faster ? CAS_PATH_WIDE : CAS_PATH_NARROW;
}

double cas_memory_for(const CasDataset *data, CasNeeds needs, int batch_size, int threads) {
  CasWorkSize size = {needs.n_weights, (int)needs.n_units, needs.n_frozen, needs.n_candidates,
                      batch_size,      needs.n_fits,       threads};
  /* Such a network may have a source and a tie beside each weight. */
  int arrays = needs.needs_general ? 3 : 1;
  /* The final scores take all outputs of a part at once. */
  double floats = needs.n_weights * (ARRAYS_A_FIT * needs.n_fits + arrays * KEPT_NETWORKS) +
                  needs.n_kept + (double)data->parts[CAS_TRAIN].n_rows * (data->n_outputs + 1);
  double replay = MIN(sizeof(float) * needs.n_weights * arrays * CAS_MAX_PLAIN_FRAMES,
                      CAS_MAX_PLAIN_FRAME_BYTES);
  CasWorkSize batched = {
      needs.n_batched_units * (data->n_inputs + data->n_outputs + needs.n_batched_units / 2.0),
      needs.n_batched_units, .batch_size = FURTHER_BATCH, .n_fits = 1, .threads = threads};
  double further =
      needs.n_batched_units > 0 ? cas_backend_memory(CAS_PATH_WIDE, data, &batched) : 0;
  return further + cas_backend_memory(cas_choose_path(data, needs, batch_size), data, &size) +
         floats * sizeof(float) + replay;
}

gboolean cas_memory_check(double needed, GError **error) {
  if (cas_memory_require(needed, NULL))
    return TRUE;
  g_autofree char *wanted = g_format_size((guint64)needed);
  g_autofree char *left = g_format_size((guint64)cas_memory_available());
  return cas_fail(error, CAS_ERROR_DATA,
                  _("There is not enough memory: besides the data, training needs about %s, and %s "
                    "is free. Use fewer rows, a smaller network or an encoder."),
                  wanted, left);
}
