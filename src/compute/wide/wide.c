#include "compute/wide/wide.h"

#include "compute/wide/fit.h"
#include "compute/wide/search.h"
#include "compute/wide/sweep.h"

#define MIN_FROZEN_COLUMNS 32

static int frozen_columns(int n_units) {
  return MAX(MIN_FROZEN_COLUMNS, n_units + n_units / 2);
}

static CasRowBuffer new_buffer(CasWide *wide, CasPart part, int width, const float *values) {
  return cas_row_buffer_new(&wide->staging, wide->first_row[part],
                            wide->base.data->parts[part].n_rows, width, values);
}

/* Brings the values of the network's first `n_groups` groups up to date for all rows. */
static gboolean store_frozen(CasWide *wide, const CasNetwork *network, int n_groups) {
  int n_units = network->groups[n_groups].first_node - network->n_inputs;
  if (n_units > wide->frozen[CAS_TRAIN].width) {
    for (int part = 0; part < CAS_N_PARTS; part++) {
      cas_row_buffer_clear(&wide->staging, &wide->frozen[part]);
      wide->frozen[part] = new_buffer(wide, part, frozen_columns(n_units), NULL);
    }
    wide->frozen_groups = 0;
  }
  if (wide->frozen_groups >= n_groups)
    return TRUE;
  /* Laid out as if all were frozen, so that their columns adjoin. */
  CasSweep sweep = cas_sweep_begin(wide, network, n_groups);
  sweep.frozen_groups = wide->frozen_groups;
  CasSpan rows = {.count = wide->first_row[CAS_N_PARTS]};
  for (CasSpan chunk = {0}; cas_sweep_next(&sweep, rows, &chunk);) {
    cas_sweep_load(&sweep, chunk);
    cas_sweep_forward(&sweep, chunk.count, n_groups);
    cas_row_buffers_put(&wide->staging, wide->frozen, chunk, n_units,
                        cas_matrix_from(sweep.values, 0, 1 + network->n_inputs));
  }
  if (!cas_wide_wait(wide))
    return FALSE;
  wide->frozen_groups = n_groups;
  return TRUE;
}

/* A pass that failed left its error with the device. */
static gboolean conclude(CasWide *wide, gboolean whole, GError **error) {
  gboolean works = whole || wide->device->class->wait(wide->device, error);
  wide->base.traffic = wide->device->traffic;
  return works;
}

static gboolean wide_fit(CasBackend *backend, CasFit *const *fits, int n_fits, int passes,
                         GError **error) {
  CasWide *wide = (CasWide *)backend;
  gboolean whole = TRUE;
  for (int i = 0; i < n_fits; i++)
    for (int pass = 0; whole && pass < passes && !fits[i]->phase.finished; pass++)
      whole = store_frozen(wide, fits[i]->network, fits[i]->frozen_groups) &&
              cas_wide_advance_fit(wide, fits[i]);
  return conclude(wide, whole, error);
}

static gboolean wide_search(CasBackend *backend, CasPool *pool, int passes, GError **error) {
  CasWide *wide = (CasWide *)backend;
  gboolean whole = store_frozen(wide, pool->cascade, pool->cascade->n_groups - 1);
  for (int pass = 0; whole && pass < passes && !pool->phase.finished; pass++)
    whole = cas_wide_advance_pool(wide, pool);
  return conclude(wide, whole, error);
}

/* Only marks the group, so that one pass over the rows can compute all that are due. */
static gboolean wide_freeze(CasBackend *backend, G_GNUC_UNUSED const CasNetwork *network, int group,
                            G_GNUC_UNUSED GError **error) {
  CasWide *wide = (CasWide *)backend;
  wide->frozen_groups = MIN(wide->frozen_groups, group);
  return TRUE;
}

static gboolean wide_project(CasBackend *backend, const CasNetwork *network, CasPart part,
                             float *sums, GError **error) {
  CasWide *wide = (CasWide *)backend;
  CasSweep sweep = cas_sweep_begin(wide, network, 0);
  CasSpan rows = {wide->first_row[part], .count = backend->data->parts[part].n_rows};
  for (CasSpan chunk = {0}; cas_sweep_next(&sweep, rows, &chunk);) {
    cas_sweep_load(&sweep, chunk);
    cas_sweep_forward(&sweep, chunk.count, network->n_groups);
    wide->device->class->read(wide->device, sweep.outputs,
                              sums + (gsize)(chunk.first - rows.first) * network->n_outputs,
                              (gsize)chunk.count * network->n_outputs);
  }
  return conclude(wide, cas_wide_wait(wide), error);
}

static void wide_free(CasBackend *backend) {
  CasWide *wide = (CasWide *)backend;
  wide->device->class->wait(wide->device, NULL);
  for (int part = 0; part < CAS_N_PARTS; part++) {
    cas_row_buffer_clear(&wide->staging, &wide->inputs[part]);
    cas_row_buffer_clear(&wide->staging, &wide->targets[part]);
    cas_row_buffer_clear(&wide->staging, &wide->frozen[part]);
  }
  cas_row_buffer_clear(&wide->staging, &wide->residuals);
  for (int slot = 0; slot < CAS_N_SLOTS; slot++)
    if (wide->blocks[slot])
      wide->device->class->release(wide->device, wide->blocks[slot]);
  cas_staging_clear(&wide->staging);
  cas_matrix_device_free(wide->device);
  g_free(wide->classes);
  g_free(wide->tallies);
  g_array_unref(wide->columns);
  g_free(wide);
}

static void load_part(CasWide *wide, CasPart part) {
  const CasDataset *data = wide->base.data;
  const CasRows *rows = &data->parts[part];
  if (wide->classes) {
    float *classes = wide->classes + wide->first_row[part];
    for (int row = 0; row < rows->n_rows; row++)
      classes[row] = (float)rows->labels[row];
    wide->targets[part] = new_buffer(wide, part, 1, classes);
  } else if (data->parts[CAS_TRAIN].targets != data->parts[CAS_TRAIN].inputs) {
    wide->targets[part] = new_buffer(wide, part, data->n_outputs, rows->targets);
  }
  wide->inputs[part] = new_buffer(wide, part, data->n_inputs, rows->inputs);
}

CasBackend *cas_wide_backend_new(const CasDataset *data, CasMatrixDevice *device, GError **error) {
  static const CasBackendClass class = {wide_fit,
                                        wide_search,
                                        wide_freeze,
                                        wide_free,
                                        .max_passes = 10,
                                        .work_per_call = 1e8,
                                        .lacks = CAS_WIDE_LACKS,
                                        .project = wide_project};
  static const float one = 1;
  CasWide *wide = g_new0(CasWide, 1);
  wide->base = (CasBackend){&class, data, g_strdup(device->id), .name = g_strdup(device->name)};
  wide->device = device;
  wide->staging.device = device;
  wide->steps_between_waits = 1;
  for (int part = 0; part < CAS_N_PARTS; part++)
    wide->first_row[part + 1] = wide->first_row[part] + data->parts[part].n_rows;
  int n_rows = wide->first_row[CAS_N_PARTS];
  wide->classes = data->parts[CAS_TRAIN].labels ? g_new(float, n_rows) : NULL;
  wide->tallies = g_new0(CasRowTally, n_rows);
  wide->columns = g_array_new(FALSE, FALSE, sizeof(int));
  for (int part = 0; part < CAS_N_PARTS; part++)
    load_part(wide, part);
  cas_wide_upload(wide, CAS_SLOT_ONE, &one, 1);
  g_autoptr(CasBackend) backend = &wide->base;
  return conclude(wide, FALSE, error) ? g_steal_pointer(&backend) : NULL;
}

double cas_wide_memory(const CasDataset *data, const CasWorkSize *size, int chunk_rows) {
  double n_training = data->parts[CAS_TRAIN].n_rows;
  double n_rows = n_training + data->parts[CAS_VALIDATION].n_rows + data->parts[CAS_TEST].n_rows;
  double n_candidates = size->n_candidates;
  double chunk = MIN(MAX(size->batch_size, chunk_rows), n_rows);
  /* Values, derivatives and deltas, with the outputs' sums and targets beside them. */
  double chunk_columns =
      1 + data->n_inputs + 3 * (size->n_hidden + n_candidates) + 5.0 * data->n_outputs;
  /* Six slots lie like the weights, and so does a gradient or the penalties on the host. */
  double slots = chunk * chunk_columns + 6 * size->n_weights + n_rows * (CAS_ROW_TALLY_FLOATS + 1) +
                 3 * n_candidates * (data->n_outputs + n_candidates);
  /* A row's tally, class, place in the order and predicted class, which the best weights keep. */
  double host = 2 * size->n_weights + n_rows * (CAS_ROW_TALLY_FLOATS + 4);
  double buffers = (size->n_frozen > 0 ? n_rows * frozen_columns(size->n_frozen) : 0) +
                   (n_candidates > 0 ? n_training * data->n_outputs : 0);
  return sizeof(float) * (slots * (1 + 1.0 / CAS_SLOT_SPARE) + host + buffers);
}
