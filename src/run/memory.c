#include "run/memory.h"

#include "algorithms/encoder.h"
#include "algorithms/regime.h"
#include "core/error.h"
#include "core/memory.h"

/* The fit's four arrays, the device's three, and the networks that are kept and shown. */
#define COPIES_OF_WEIGHTS 12
/* Values, derivatives and deltas. */
#define COPIES_OF_BATCH 3

static double count_rows(const CasDataset *data) {
  return (double)data->parts[CAS_TRAIN].n_rows + data->parts[CAS_VALIDATION].n_rows +
         data->parts[CAS_TEST].n_rows;
}

static double count_layered_weights(const CasSettings *settings, const CasDataset *data) {
  g_autoptr(GArray) sizes =
      cas_settings_has(settings, "hidden") ? cas_settings_sizes(settings, "hidden") : NULL;
  double count = 0;
  double n_sources = data->n_inputs;
  for (guint i = 0; sizes && i < sizes->len; n_sources = g_array_index(sizes, int, i++))
    count += (1 + n_sources) * g_array_index(sizes, int, i);
  return count + (1 + n_sources) * data->n_outputs;
}

static double setting_or(const CasSettings *settings, const char *key, double otherwise) {
  return cas_settings_has(settings, key) ? cas_settings_int(settings, key) : otherwise;
}

double cas_memory_for_training(const CasSettings *settings, const CasDataset *data) {
  double hidden = setting_or(settings, "max-hidden", 0);
  double n_nodes = data->n_inputs + hidden + data->n_outputs;
  double n_training = data->parts[CAS_TRAIN].n_rows;
  double floats = (count_layered_weights(settings, data) + hidden * n_nodes) * COPIES_OF_WEIGHTS *
                  setting_or(settings, "population", 1);
  floats += COPIES_OF_BATCH * n_nodes * MIN(setting_or(settings, "batch-size", 0), n_training);
  gboolean freezes = cas_settings_has(settings, "candidates");
  if (freezes)
    floats += 1.5 * hidden * count_rows(data);
  /* The narrow backends lay out their own copy of the rows, with an output for every class. */
  if (!cas_needs_wide_backend(settings, data))
    floats += count_rows(data) * (data->n_inputs + data->n_outputs) + n_training * data->n_outputs;
  else if (freezes && !cas_settings_is(settings, "residual", "loss"))
    floats += n_training * data->n_outputs;
  return floats * sizeof(float);
}

double cas_memory_for_encoder(const CasSettings *settings, const CasDataset *data) {
  return sizeof(float) * (COPIES_OF_WEIGHTS * cas_encoder_count_weights(settings, data->n_inputs) +
                          count_rows(data) * cas_encoder_code_size(settings));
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
