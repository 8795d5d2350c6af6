#include "compute/opencl/opencl.h"

#include "compute/opencl/queue.h"
#include "core/error.h"

#include <string.h>

/* Enough work-groups on each compute unit to hide the latency of memory. */
#define SLICES_PER_COMPUTE_UNIT 4

G_STATIC_ASSERT(sizeof(CasMeasures) == CAS_N_TALLIES * sizeof(float));

typedef struct {
  CasBackend base;
  CasClQueue *queue;
  CasLayout layout;
  double work_group_limit;
  /* The host's side of one call. */
  GArray *tasks;
  GArray *groups;
  GArray *values;
  GArray *checks;
} OpenclBackend;

static gsize column_bytes(const OpenclBackend *self, int n_columns) {
  return sizeof(cl_float4) * self->layout.first_quad[CAS_N_PARTS] * n_columns;
}

static float target_or_fold(const CasRows *rows, int n_outputs, int row, int column) {
  if (column < n_outputs)
    return cas_rows_target(rows, n_outputs, row, column);
  return rows->folds ? (float)rows->folds[row] : 0;
}

static gboolean upload_columns(OpenclBackend *self, CasBuffer buffer, GError **error) {
  const CasDataset *data = self->base.data;
  int n_columns = buffer == CAS_BUFFER_NODES ? data->n_inputs : data->n_outputs + 1;
  gsize length = column_bytes(self, 1) / sizeof(float);
  g_autofree float *columns = g_malloc0(column_bytes(self, n_columns));
  for (int part = 0; part < CAS_N_PARTS; part++) {
    const CasRows *rows = &data->parts[part];
    const float *input = rows->inputs;
    float *first = columns + (gsize)4 * self->layout.first_quad[part];
    for (int row = 0; row < rows->n_rows; row++)
      for (int column = 0; column < n_columns; column++)
        first[column * length + row] = buffer == CAS_BUFFER_NODES
                                           ? *input++
                                           : target_or_fold(rows, data->n_outputs, row, column);
  }
  self->base.traffic.data_uploads++;
  cas_cl_queue_write(self->queue, buffer, columns, column_bytes(self, n_columns));
  return cas_cl_queue_wait(self->queue, error);
}

static void begin_call(OpenclBackend *self) {
  g_array_set_size(self->tasks, 0);
  g_array_set_size(self->groups, 0);
  g_array_set_size(self->values, 0);
  g_array_set_size(self->checks, 0);
  self->layout.scratch_columns = 0;
  self->layout.sums_stride = 0;
}

/* Adds a task with its groups and weights. The caller appends the rest of its values. */
static CasLaunchTask *add_task(OpenclBackend *self, const CasGroup *groups, int n_groups,
                               const float *weights) {
  const CasGroup *last = &groups[n_groups - 1];
  CasLaunchTask task = {
      .first_group = (int)self->groups->len,
      .n_groups = n_groups,
      .first_live = groups->first_node,
      .n_nodes = last->first_node + last->n_units,
      .n_weights =
          last->first_weight + last->n_units * (1 + last->n_sources) - groups->first_weight,
      .first_value = (int)self->values->len,
  };
  for (int g = 0; g < n_groups; g++) {
    CasGroup group = groups[g];
    group.first_weight -= groups->first_weight;
    g_array_append_val(self->groups, group);
  }
  g_array_append_vals(self->values, weights + groups->first_weight, task.n_weights);
  g_array_append_val(self->tasks, task);
  self->layout.scratch_columns = MAX(self->layout.scratch_columns, task.n_nodes - task.first_live);
  self->layout.sums_stride = MAX(self->layout.sums_stride, task.n_weights + CAS_N_TALLIES);
  return &g_array_index(self->tasks, CasLaunchTask, self->tasks->len - 1);
}

static int count_slices(const OpenclBackend *self) {
  int tiles = (self->layout.first_quad[CAS_VALIDATION] - 1) / (int)self->queue->local_size + 1;
  int room = (int)(self->queue->compute_units * SLICES_PER_COMPUTE_UNIT / self->tasks->len);
  return CLAMP(room, 1, tiles);
}

static gsize array_bytes(GArray *array) {
  return (gsize)array->len * g_array_get_element_size(array);
}

static void send_tasks(OpenclBackend *self, int n_slices) {
  CasClQueue *queue = self->queue;
  gsize n_work_groups = (gsize)self->tasks->len * n_slices;
  self->layout.n_slices = n_slices;
  cas_cl_queue_write(queue, CAS_BUFFER_TASKS, self->tasks->data, array_bytes(self->tasks));
  cas_cl_queue_write(queue, CAS_BUFFER_GROUPS, self->groups->data, array_bytes(self->groups));
  cas_cl_queue_write(queue, CAS_BUFFER_VALUES, self->values->data, array_bytes(self->values));
  cas_cl_queue_reserve(queue, CAS_BUFFER_CHECKS, array_bytes(self->checks), 0);
  cas_cl_queue_reserve(queue, CAS_BUFFER_SUMS,
                       n_work_groups * self->layout.sums_stride * sizeof(float), 0);
  cas_cl_queue_reserve(
      queue, CAS_BUFFER_SCRATCH,
      n_work_groups * 3 * self->layout.scratch_columns * queue->local_size * sizeof(cl_float4), 0);
}

static void launch_once(OpenclBackend *self, CasKernel kernel, int n_work_groups, int passes) {
  cas_cl_queue_bind(self->queue, kernel, &self->layout, passes);
  cas_cl_queue_launch(self->queue, kernel, n_work_groups);
}

/* Runs the tasks for up to `passes` passes and reads them back, waiting once. */
static gboolean run_epochs(OpenclBackend *self, CasKernel epochs_kernel, int passes,
                           GError **error) {
  CasClQueue *queue = self->queue;
  int n_tasks = (int)self->tasks->len;
  double work = (double)self->layout.sums_stride * self->layout.n_rows[CAS_TRAIN];
  int n_slices = work > self->work_group_limit ? count_slices(self) : 1;
  send_tasks(self, n_slices);
  if (n_slices == 1) {
    launch_once(self, epochs_kernel, n_tasks, passes);
  } else {
    cas_cl_queue_bind(queue, epochs_kernel + 1, &self->layout, 1);
    cas_cl_queue_bind(queue, epochs_kernel + 2, &self->layout, 1);
    for (int pass = 0; pass < passes; pass++) {
      cas_cl_queue_launch(queue, epochs_kernel + 1, n_tasks * n_slices);
      cas_cl_queue_launch(queue, epochs_kernel + 2, n_tasks);
    }
  }
  cas_cl_queue_read(queue, CAS_BUFFER_TASKS, self->tasks->data, array_bytes(self->tasks));
  cas_cl_queue_read(queue, CAS_BUFFER_VALUES, self->values->data, array_bytes(self->values));
  cas_cl_queue_read(queue, CAS_BUFFER_CHECKS, self->checks->data, array_bytes(self->checks));
  return cas_cl_queue_wait(queue, error);
}

static const float *take(float *into, const float *from, int count) {
  memcpy(into, from, count * sizeof(float));
  return from + count;
}

static void pack_fit(OpenclBackend *self, const CasFit *fit, int passes) {
  const CasNetwork *network = fit->network;
  int first = cas_fit_first_weight(fit);
  CasLaunchTask *task = add_task(self, network->groups + fit->frozen_groups,
                                 network->n_groups - fit->frozen_groups, network->weights);
  task->plan = fit->plan;
  task->phase = fit->phase;
  task->first_check = (int)self->checks->len;
  g_array_set_size(self->checks, self->checks->len + passes / CAS_CHECK_EVERY + 2);
  g_array_append_vals(self->values, fit->steps + first, task->n_weights);
  g_array_append_vals(self->values, fit->slopes + first, task->n_weights);
  g_array_append_vals(self->values, fit->best_weights + first, task->n_weights);
  task->fading_epochs = cas_fit_fading_epochs(fit);
  task->has_factors = network->mask || fit->penalties || fit->rates;
  for (int w = first; task->has_factors && w < network->n_weights; w++)
    g_array_append_vals(self->values, &(float){cas_fit_penalty(fit, w)}, 1);
  for (int w = first; task->has_factors && w < network->n_weights; w++)
    g_array_append_vals(self->values, &(float){fit->rates ? fit->rates[w] : 1}, 1);
}

static void unpack_fit(const OpenclBackend *self, const CasLaunchTask *task, CasFit *fit) {
  int first = cas_fit_first_weight(fit);
  const float *values = &g_array_index(self->values, float, task->first_value);
  values = take(fit->network->weights + first, values, task->n_weights);
  values = take(fit->steps + first, values, task->n_weights);
  values = take(fit->slopes + first, values, task->n_weights);
  take(fit->best_weights + first, values, task->n_weights);
  fit->phase = task->phase;
  g_array_append_vals(fit->checks, &g_array_index(self->checks, CasCheck, task->first_check),
                      task->n_checks);
}

static gboolean opencl_fit(CasBackend *backend, CasFit *const *fits, int n_fits, int passes,
                           GError **error) {
  OpenclBackend *self = (OpenclBackend *)backend;
  begin_call(self);
  for (int i = 0; i < n_fits; i++)
    pack_fit(self, fits[i], passes);
  if (!run_epochs(self, CAS_KERNEL_FIT_EPOCHS, passes, error))
    return FALSE;
  for (int i = 0; i < n_fits; i++)
    unpack_fit(self, &g_array_index(self->tasks, CasLaunchTask, i), fits[i]);
  return TRUE;
}

static gboolean prepare_residuals(OpenclBackend *self, const CasPool *pool, GError **error) {
  const CasNetwork *cascade = pool->cascade;
  begin_call(self);
  CasLaunchTask *task =
      add_task(self, &cascade->groups[cascade->n_groups - 1], 1, cascade->weights);
  task->plan = pool->plan;
  task->fits_residuals = pool->fits_residuals;
  task->is_standardised = pool->is_standardised;
  cas_cl_queue_reserve(
      self->queue, CAS_BUFFER_RESIDUALS,
      sizeof(cl_float4) * self->layout.first_quad[CAS_VALIDATION] * cascade->n_outputs, 0);
  send_tasks(self, count_slices(self));
  launch_once(self, CAS_KERNEL_FIND_RESIDUALS, self->layout.n_slices, 1);
  launch_once(self, CAS_KERNEL_NORMALISE_RESIDUALS, 1, 1);
  return cas_cl_queue_wait(self->queue, error);
}

static gboolean opencl_search(CasBackend *backend, CasPool *pool, int passes, GError **error) {
  OpenclBackend *self = (OpenclBackend *)backend;
  if (pool->phase.finished)
    return TRUE;
  if (cas_pool_is_new(pool) && !prepare_residuals(self, pool, error))
    return FALSE;

  int n_correlations = pool->n_candidates * pool->cascade->n_outputs;
  CasGroup group = {.first_node = pool->fan_in - 1,
                    .n_units = pool->n_candidates,
                    .n_sources = pool->fan_in - 1,
                    .activation = pool->activation};
  begin_call(self);
  CasLaunchTask *task = add_task(self, &group, 1, pool->weights);
  task->plan = pool->plan;
  task->phase = pool->phase;
  task->fits_residuals = pool->fits_residuals;
  g_array_append_vals(self->values, pool->steps, task->n_weights);
  g_array_append_vals(self->values, pool->slopes, task->n_weights);
  g_array_append_vals(self->values, pool->correlations, n_correlations);
  g_array_append_vals(self->values, pool->energies, pool->n_candidates);
  self->layout.sums_stride = task->n_weights + n_correlations + pool->n_candidates;
  if (!run_epochs(self, CAS_KERNEL_SEARCH_EPOCHS, passes, error))
    return FALSE;

  const float *values = take(pool->weights, (const float *)self->values->data, task->n_weights);
  values = take(pool->steps, values, task->n_weights);
  values = take(pool->slopes, values, task->n_weights);
  values = take(pool->correlations, values, n_correlations);
  take(pool->energies, values, pool->n_candidates);
  pool->phase = task->phase;
  return TRUE;
}

static gboolean opencl_freeze(CasBackend *backend, const CasNetwork *network, int group,
                              GError **error) {
  OpenclBackend *self = (OpenclBackend *)backend;
  begin_call(self);
  const CasLaunchTask *task = add_task(self, &network->groups[group], 1, network->weights);
  cas_cl_queue_reserve(self->queue, CAS_BUFFER_NODES, column_bytes(self, task->n_nodes),
                       column_bytes(self, task->first_live));
  send_tasks(self, count_slices(self));
  launch_once(self, CAS_KERNEL_FREEZE, self->layout.n_slices, 1);
  return cas_cl_queue_wait(self->queue, error);
}

static void opencl_free(CasBackend *backend) {
  OpenclBackend *self = (OpenclBackend *)backend;
  cas_cl_queue_free(self->queue);
  g_array_unref(self->tasks);
  g_array_unref(self->groups);
  g_array_unref(self->values);
  g_array_unref(self->checks);
  g_free(self);
}

static CasLayout lay_out(const CasDataset *data) {
  CasLayout layout = {.n_outputs = data->n_outputs,
                      .classify = data->task == CAS_TASK_CLASSIFICATION};
  for (int part = 0; part < CAS_N_PARTS; part++) {
    layout.n_rows[part] = data->parts[part].n_rows;
    layout.first_quad[part + 1] = layout.first_quad[part] + (layout.n_rows[part] + 3) / 4;
  }
  return layout;
}

static CasBackend *open_device(const CasDataset *data, const CasClApi *cl,
                               const CasClDevice *device, int index, double work_group_limit) {
  /* One work-group on a slow device takes about 50 ms over this much work, well inside the
   * watchdog of a desktop GPU. */
  static const CasBackendClass class = {opencl_fit,
                                        opencl_search,
                                        opencl_freeze,
                                        opencl_free,
                                        .max_passes = 100,
                                        .work_per_call = 5e7,
                                        .lacks = CAS_NARROW_LACKS};
  OpenclBackend *self = g_new(OpenclBackend, 1);
  *self = (OpenclBackend){
      .base = {&class, data, .id = g_strdup_printf("opencl:%d", index),
               .name = g_strdup_printf("OpenCL (%s)", device->name)},
      .layout = lay_out(data),
      .work_group_limit = work_group_limit,
      .tasks = g_array_new(FALSE, FALSE, sizeof(CasLaunchTask)),
      .groups = g_array_new(FALSE, FALSE, sizeof(CasGroup)),
      .values = g_array_new(FALSE, FALSE, sizeof(float)),
      .checks = g_array_new(FALSE, FALSE, sizeof(CasCheck)),
  };
  self->queue = cas_cl_queue_new(cl, device, &self->base.traffic);
  return &self->base;
}

CasBackend *cas_opencl_backend_new(const CasDataset *data, int index, double work_group_limit,
                                   GError **error) {
  CasClApi cl;
  g_autoptr(GArray) devices = cas_cl_load(&cl, error) ? cas_cl_list_devices(&cl, error) : NULL;
  const CasClDevice *device = devices ? cas_cl_usable_device(devices, index, error) : NULL;
  if (!device)
    return NULL;
  g_autoptr(CasBackend) backend = open_device(data, &cl, device, index, work_group_limit);
  if (!upload_columns((OpenclBackend *)backend, CAS_BUFFER_NODES, error) ||
      !upload_columns((OpenclBackend *)backend, CAS_BUFFER_TARGETS, error))
    return NULL;
  return g_steal_pointer(&backend);
}
