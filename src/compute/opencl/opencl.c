/* Turns fits and pools into the tasks of kernels/launch.h, and back. */
#include "compute/opencl/opencl.h"

#include "compute/opencl/launcher.h"

#include <string.h>

#define MAX_SETS 512
#define MAX_SUMS_A_TASK (1 << 22)

G_STATIC_ASSERT(sizeof(CasMeasures) == CAS_N_TALLIES * sizeof(float));

typedef struct {
  CasBackend base;
  CasSeat *seat;
  GArray *centring; /* float: each of the pool's residuals' mean, and their scale */
} OpenclBackend;

static void append(CasSeat *seat, const void *values, gsize count) {
  g_array_append_vals(seat->words, values, count);
}

static void append_room(CasSeat *seat, gsize count) {
  g_array_set_size(seat->words, seat->words->len + count);
}

static void begin_call(CasSeat *seat) {
  g_array_set_size(seat->words, 0);
  g_array_set_size(seat->starts, 0);
}

/* Completes the task, whose n_sums are those besides a gradient, and adds it with its groups and
 * weights. The caller appends its other floats. Returns its number of weights. */
static int add_task(CasSeat *seat, CasLaunchTask task, const CasGroup *groups, int n_groups,
                    const float *weights) {
  const CasGroup *last = &groups[n_groups - 1];
  task.layout = seat->layout;
  task.n_groups = n_groups;
  task.first_live = groups->first_node;
  task.n_nodes = last->first_node + last->n_units;
  task.n_weights =
      last->first_weight + last->n_units * (1 + last->n_sources) - groups->first_weight;
  task.n_sums += task.kind == CAS_TASK_FIT || task.kind == CAS_TASK_SEARCH ? task.n_weights : 0;
  task.n_sets = CLAMP(MAX_SUMS_A_TASK / (task.n_sums + CAS_N_TALLIES), 1,
                      MIN(MAX_SETS, task.layout.first_tile[CAS_VALIDATION]));
  g_array_append_vals(seat->starts, &seat->words->len, 1);
  append(seat, &task, sizeof task / sizeof(float));
  for (int g = 0; g < n_groups; g++) {
    CasGroup group = groups[g];
    group.first_weight -= groups->first_weight;
    append(seat, &group, sizeof group / sizeof(float));
  }
  append(seat, weights + groups->first_weight, task.n_weights);
  return task.n_weights;
}

static const float *floats_of(const CasLaunchTask *task) {
  return (const float *)((const CasGroup *)(task + 1) + task->n_groups);
}

static const float *take(float *into, const float *from, int count) {
  memcpy(into, from, count * sizeof(float));
  return from + count;
}

static gboolean run(OpenclBackend *self, GError **error) {
  gboolean works = self->seat->starts->len == 0 || cas_seat_run(self->seat, error);
  self->base.traffic = self->seat->traffic;
  return works;
}

static void pack_fit(CasSeat *seat, const CasFit *fit, int passes) {
  const CasNetwork *network = fit->network;
  int first = cas_fit_first_weight(fit);
  CasLaunchTask task = {CAS_TASK_FIT,
                        .plan = fit->plan,
                        .phase = fit->phase,
                        .passes = passes,
                        .has_factors = network->mask || fit->penalties || fit->rates,
                        .fading_epochs = cas_fit_fading_epochs(fit)};
  int count = add_task(seat, task, network->groups + fit->frozen_groups,
                       network->n_groups - fit->frozen_groups, network->weights);
  append(seat, fit->steps + first, count);
  append(seat, fit->slopes + first, count);
  append(seat, fit->best_weights + first, count);
  for (int w = first; task.has_factors && w < network->n_weights; w++)
    append(seat, &(float){cas_fit_penalty(fit, w)}, 1);
  for (int w = first; task.has_factors && w < network->n_weights; w++)
    append(seat, &(float){fit->rates ? fit->rates[w] : 1}, 1);
  append_room(seat, (passes / CAS_CHECK_EVERY + 2) * sizeof(CasCheck) / sizeof(float));
}

static void unpack_fit(const CasLaunchTask *task, CasFit *fit) {
  int first = cas_fit_first_weight(fit);
  const float *values = take(fit->network->weights + first, floats_of(task), task->n_weights);
  values = take(fit->steps + first, values, task->n_weights);
  values = take(fit->slopes + first, values, task->n_weights);
  values = take(fit->best_weights + first, values, task->n_weights);
  fit->phase = task->phase;
  g_array_append_vals(fit->checks, values + (task->has_factors ? 2 * task->n_weights : 0),
                      task->n_checks);
}

static gboolean opencl_fit(CasBackend *backend, CasFit *const *fits, int n_fits, int passes,
                           GError **error) {
  OpenclBackend *self = (OpenclBackend *)backend;
  begin_call(self->seat);
  for (int i = 0; i < n_fits; i++)
    if (!fits[i]->phase.finished)
      pack_fit(self->seat, fits[i], passes);
  if (!run(self, error))
    return FALSE;
  for (int i = 0, task = 0; i < n_fits; i++)
    if (!fits[i]->phase.finished)
      unpack_fit(cas_seat_task(self->seat, task++), fits[i]);
  return TRUE;
}

static gboolean find_residuals(OpenclBackend *self, const CasPool *pool, GError **error) {
  CasSeat *seat = self->seat;
  const CasNetwork *cascade = pool->cascade;
  int n_outputs = cascade->n_outputs;
  if (!cas_seat_reserve(seat, &seat->residuals, n_outputs, 0, error))
    return FALSE;
  begin_call(seat);
  CasLaunchTask task = {CAS_TASK_RESIDUALS, .plan = pool->plan, .passes = 1,
                        .n_sums = 2 * n_outputs};
  int count = add_task(seat, task, &cascade->groups[cascade->n_groups - 1], 1, cascade->weights);
  append_room(seat, task.n_sums);
  if (!run(self, error))
    return FALSE;
  const float *sums = floats_of(cas_seat_task(seat, 0)) + count;
  float *centring = (float *)g_array_set_size(self->centring, n_outputs + 1)->data;
  int n_rows = seat->layout.n_rows[CAS_TRAIN];
  double squares = 0;
  for (int o = 0; o < n_outputs; o++) {
    centring[o] = sums[o] / (float)n_rows;
    squares += sums[n_outputs + o];
  }
  centring[n_outputs] = (float)cas_pool_residual_scale(pool, squares, n_rows);
  return TRUE;
}

static gboolean opencl_search(CasBackend *backend, CasPool *pool, int passes, GError **error) {
  OpenclBackend *self = (OpenclBackend *)backend;
  CasSeat *seat = self->seat;
  if (pool->phase.finished)
    return TRUE;
  if (cas_pool_is_new(pool) && !find_residuals(self, pool, error))
    return FALSE;

  int n_outputs = pool->cascade->n_outputs;
  int n_correlations = pool->n_candidates * n_outputs;
  CasGroup group = cas_pool_group(pool);
  CasLaunchTask task = {CAS_TASK_SEARCH,
                        .plan = pool->plan,
                        .phase = pool->phase,
                        .passes = passes,
                        .n_sums = n_correlations + pool->n_candidates,
                        .fits_residuals = pool->fits_residuals};
  begin_call(seat);
  int count = add_task(seat, task, &group, 1, pool->weights);
  append(seat, pool->steps, count);
  append(seat, pool->slopes, count);
  append_room(seat, task.n_sums);
  for (int i = 0; i < n_correlations; i++)
    append(seat, &(float){cas_pool_output_weight(pool, i / n_outputs, i % n_outputs)}, 1);
  append(seat, self->centring->data, self->centring->len);
  if (!run(self, error))
    return FALSE;

  const float *values = take(pool->weights, floats_of(cas_seat_task(seat, 0)), count);
  values = take(pool->steps, values, count);
  values = take(pool->slopes, values, count);
  values = take(pool->correlations, values, n_correlations);
  take(pool->energies, values, pool->fits_residuals ? pool->n_candidates : 0);
  pool->phase = cas_seat_task(seat, 0)->phase;
  return TRUE;
}

static gboolean opencl_freeze(CasBackend *backend, const CasNetwork *network, int index,
                              GError **error) {
  OpenclBackend *self = (OpenclBackend *)backend;
  const CasGroup *group = &network->groups[index];
  int kept = group->first_node - network->n_inputs;
  if (!cas_seat_reserve(self->seat, &self->seat->frozen, kept + group->n_units, kept, error))
    return FALSE;
  begin_call(self->seat);
  add_task(self->seat, (CasLaunchTask){CAS_TASK_FREEZE, .passes = 1}, group, 1, network->weights);
  return run(self, error);
}

static void opencl_free(CasBackend *backend) {
  OpenclBackend *self = (OpenclBackend *)backend;
  cas_seat_free(self->seat);
  g_array_unref(self->centring);
  g_free(self);
}

CasBackend *cas_opencl_backend_new(const CasDataset *data, int index, const CasClTuning *tuning,
                                   GError **error) {
  static const CasBackendClass class = {opencl_fit,
                                        opencl_search,
                                        opencl_freeze,
                                        opencl_free,
                                        .max_passes = 100,
                                        .work_per_call = 1e8,
                                        .lacks = CAS_NARROW_LACKS};
  CasClContext *context = cas_cl_context_get(index, error);
  if (!context)
    return NULL;
  CasClTuning whole = cas_cl_context_tuning(context, CAS_PATH_NARROW, tuning);
  CasSeat *seat = cas_seat_new(context, &whole, data, error);
  if (!seat)
    return NULL;
  OpenclBackend *self = g_new(OpenclBackend, 1);
  *self = (OpenclBackend){
      {&class, data, g_strdup(context->id), g_strdup(context->name), .traffic = seat->traffic},
      seat,
      g_array_new(FALSE, FALSE, sizeof(float))};
  return &self->base;
}
