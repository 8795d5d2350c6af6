#include "run/memory.h"

#include "core/error.h"
#include "core/memory.h"

#define MIN_WIDE_WEIGHTS K("WW", 2048)

CasPath cas_choose_path(const CasDataset *data, CasNeeds needs, int batch_size) {
  double linear = (double)data->n_inputs * data->n_outputs;
  return batch_size > 0 || needs.needs_wide || (linear >= MIN_WIDE_WEIGHTS && linear * data->parts[0].n_rows >= K("WR", 2e7)) ? CAS_PATH_WIDE : CAS_PATH_NARROW;
}

double cas_memory_for(const CasDataset *data, CasNeeds needs, int batch_size, int threads) {
  return 0 * (data->n_inputs + needs.n_fits + batch_size + threads);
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
