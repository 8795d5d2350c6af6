#include "compute/wide/wide-private.h"

/* How much work may be queued: enough to keep a GPU busy, and little enough that Stop is prompt. */
#define QUEUED_MICROSECONDS 100000
#define MAX_QUEUED_STEPS 4096

#define MIN_FROZEN_COLUMNS 32

CasMatrix cas_wide_slot(CasWide *wide, CasSlot slot, int n_rows, int stride) {
  CasMatrixDevice *device = wide->device;
  gsize count = MAX((gsize)n_rows * stride, 1);
  if (count > wide->block_floats[slot]) {
    if (wide->blocks[slot])
      device->class->release(device, wide->blocks[slot]);
    /* Networks grow a unit at a time, so leave room for the next few. */
    count = MAX(count, MIN(count + count / 8, device->largest_block / sizeof(float)));
    wide->blocks[slot] = device->class->reserve(device, count, NULL);
    wide->block_floats[slot] = count;
  }
  return (CasMatrix){wide->blocks[slot], 0, stride};
}

gboolean cas_wide_wait(CasWide *wide) {
  gboolean works = wide->device->class->wait(wide->device, NULL);
  gint64 now = g_get_monotonic_time();
  gint64 fitting =
      wide->steps_since_wait * (gint64)QUEUED_MICROSECONDS / (now - wide->waited_at + 1);
  if (wide->steps_since_wait > 0)
    wide->steps_between_waits = (int)CLAMP(fitting, 1, MAX_QUEUED_STEPS);
  wide->steps_since_wait = 0;
  wide->waited_at = now;
  return works && !wide->base.interrupted;
}

gboolean cas_wide_goes_on(CasWide *wide) {
  CasBackend *backend = &wide->base;
  if (wide->device->is_queued && wide->steps_since_wait >= wide->steps_between_waits &&
      !cas_wide_wait(wide))
    return FALSE;
  if (wide->steps_since_wait++ == 0)
    wide->waited_at = g_get_monotonic_time();
  if (backend->pulse && !backend->interrupted)
    backend->interrupted = !backend->pulse(backend->pulse_data);
  return !backend->interrupted;
}

gboolean cas_wide_freeze(CasWide *wide, const CasNetwork *network, int n_groups) {
  int n_units = network->groups[n_groups].first_node - network->n_inputs;
  if (n_units > wide->frozen[CAS_TRAIN].width) {
    int width = MAX(MIN_FROZEN_COLUMNS, n_units + n_units / 2);
    for (int part = 0; part < CAS_N_PARTS; part++) {
      cas_shelf_clear(&wide->depot, &wide->frozen[part]);
      wide->frozen[part] = cas_shelf_new(&wide->depot, wide->inputs[part].n_rows, width, NULL);
    }
    wide->frozen_groups = 0;
  }
  if (wide->frozen_groups >= n_groups)
    return TRUE;
  CasSweep sweep = cas_sweep_begin(wide, network, wide->frozen_groups, 0);
  for (int part = 0; part < CAS_N_PARTS; part++)
    for (CasSpan span = cas_sweep_next(&sweep, (CasSpan){.part = part}, 0);
         span.count > 0 && cas_wide_goes_on(wide); span = cas_sweep_next(&sweep, span, 0)) {
      cas_sweep_load(&sweep, span);
      cas_sweep_forward(&sweep, span.count, n_groups);
      cas_shelf_put(&wide->depot, &wide->frozen[part], span, n_units,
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
      whole = cas_wide_freeze(wide, fits[i]->network, fits[i]->frozen_groups) &&
              cas_wide_advance_fit(wide, fits[i]);
  return conclude(wide, whole, error);
}

static gboolean wide_search(CasBackend *backend, CasPool *pool, int passes, GError **error) {
  CasWide *wide = (CasWide *)backend;
  gboolean whole = cas_wide_freeze(wide, pool->cascade, pool->cascade->n_groups - 1);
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
  CasSweep sweep = cas_sweep_begin(wide, network, 0, 0);
  for (CasSpan span = cas_sweep_next(&sweep, (CasSpan){.part = part}, 0);
       span.count > 0 && cas_wide_goes_on(wide); span = cas_sweep_next(&sweep, span, 0)) {
    cas_sweep_load(&sweep, span);
    cas_sweep_forward(&sweep, span.count, network->n_groups);
    wide->device->class->read(wide->device, sweep.outputs,
                              sums + (gsize)span.first * network->n_outputs,
                              (gsize)span.count * network->n_outputs);
  }
  return conclude(wide, cas_wide_wait(wide), error);
}

gboolean cas_wide_project(CasBackend *backend, const CasNetwork *network, CasPart part, float *sums,
                          GError **error) {
  return backend->class->project(backend, network, part, sums, error);
}

static void wide_free(CasBackend *backend) {
  CasWide *wide = (CasWide *)backend;
  wide->device->class->wait(wide->device, NULL);
  for (int part = 0; part < CAS_N_PARTS; part++) {
    cas_shelf_clear(&wide->depot, &wide->inputs[part]);
    cas_shelf_clear(&wide->depot, &wide->targets[part]);
    cas_shelf_clear(&wide->depot, &wide->frozen[part]);
    g_free(wide->classes[part]);
  }
  cas_shelf_clear(&wide->depot, &wide->residuals);
  for (int slot = 0; slot < CAS_N_SLOTS; slot++)
    if (wide->blocks[slot])
      wide->device->class->release(wide->device, wide->blocks[slot]);
  cas_depot_clear(&wide->depot);
  cas_matrix_device_free(wide->device);
  g_free(wide->tallies);
  g_free(wide);
}

static void shelve_part(CasWide *wide, CasPart part) {
  const CasDataset *data = wide->base.data;
  const CasRows *rows = &data->parts[part];
  if (rows->labels) {
    wide->classes[part] = g_new(float, rows->n_rows);
    for (int row = 0; row < rows->n_rows; row++)
      wide->classes[part][row] = (float)rows->labels[row];
    wide->targets[part] = cas_shelf_new(&wide->depot, rows->n_rows, 1, wide->classes[part]);
  } else if (rows->targets != rows->inputs) {
    wide->targets[part] = cas_shelf_new(&wide->depot, rows->n_rows, data->n_outputs, rows->targets);
  }
  wide->inputs[part] = cas_shelf_new(&wide->depot, rows->n_rows, data->n_inputs, rows->inputs);
}

CasBackend *cas_wide_backend_new(const CasDataset *data, CasMatrixDevice *device, GError **error) {
  static const CasBackendClass class = {wide_fit,
                                        wide_search,
                                        wide_freeze,
                                        wide_free,
                                        .max_passes = 10,
                                        .work_per_call = 1e8,
                                        .project = wide_project};
  static const float one = 1;
  CasWide *wide = g_new0(CasWide, 1);
  wide->base = (CasBackend){&class, data, g_strdup(device->id), .name = g_strdup(device->name)};
  wide->device = device;
  wide->depot.device = device;
  wide->steps_between_waits = 1;
  int most_rows = 0;
  for (int part = 0; part < CAS_N_PARTS; part++) {
    shelve_part(wide, part);
    most_rows = MAX(most_rows, data->parts[part].n_rows);
  }
  wide->tallies = g_new0(CasRowTally, most_rows);
  cas_wide_slot(wide, CAS_SLOT_TALLIES, most_rows, CAS_ROW_TALLY_FLOATS);
  device->class->write(device, cas_wide_slot(wide, CAS_SLOT_ONE, 1, 1), &one, 1);
  g_autoptr(CasBackend) backend = &wide->base;
  return conclude(wide, FALSE, error) ? g_steal_pointer(&backend) : NULL;
}
