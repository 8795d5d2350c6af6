#include "compute/opencl/matrices.h"

#include "compute/opencl/clblast.h"
#include "core/error.h"

#define MAX_SIDE 16
#define PER_ITEM 4 /* as in product.cl */
#define MIN_TILES_PER_COMPUTE_UNIT 2
#define GPU_CHUNK_ROWS 4096
#define CPU_CHUNK_ROWS 128

/* The rest is for weights, batches and whatever else uses the device. */
#define SHARE_FOR_ROWS 0.6

#define MIN_RACED_MULTIPLICATIONS 2e7
#define RACE_LAPS 3
/* A clear margin, so that the same kernels win from one run to the next. */
#define WINNING_TIME_SHARE 0.85

enum { MULTIPLY_LARGE, MULTIPLY_SMALL, GATHER_ROWS, SCORE_ROWS, N_KERNELS };
G_STATIC_ASSERT((int)N_KERNELS <= (int)CAS_N_KERNELS);

typedef struct {
  CasMatrixDevice base;
  CasClQueue *queue;
  gsize sides[2]; /* of the two product kernels' work-groups */
  CasClblast *clblast;
  gboolean races;
  GHashTable *winners; /* by shape: whether CLBlast won */
} Matrices;

static gpointer matrices_reserve(CasMatrixDevice *device, gsize count, const float *values) {
  CasClQueue *queue = ((Matrices *)device)->queue;
  device->traffic.data_uploads += values != NULL;
  return cas_cl_queue_new_buffer(queue, count * sizeof(float), values);
}

static void matrices_release(CasMatrixDevice *device, gpointer block) {
  ((Matrices *)device)->queue->cl.ReleaseMemObject(block);
}

static void matrices_write(CasMatrixDevice *device, CasMatrix to, const void *values, gsize count) {
  CasClQueue *queue = ((Matrices *)device)->queue;
  if (!queue->failure)
    cas_cl_queue_check(queue,
                       queue->cl.EnqueueWriteBuffer(queue->commands, to.block, CL_FALSE,
                                                    to.at * sizeof(float), count * sizeof(float),
                                                    values, 0, NULL, NULL),
                       "clEnqueueWriteBuffer");
}

static void matrices_read(CasMatrixDevice *device, CasMatrix from, void *values, gsize count) {
  CasClQueue *queue = ((Matrices *)device)->queue;
  if (!queue->failure)
    cas_cl_queue_check(queue,
                       queue->cl.EnqueueReadBuffer(queue->commands, from.block, CL_FALSE,
                                                   from.at * sizeof(float), count * sizeof(float),
                                                   values, 0, NULL, NULL),
                       "clEnqueueReadBuffer");
}

/* A kernel that is being given its arguments, in order. */
typedef struct {
  CasClQueue *queue;
  cl_kernel kernel;
  cl_uint n_arguments;
} Call;

static Call call_of(const Matrices *self, int kernel) {
  return (Call){self->queue, self->queue->kernels[kernel], 0};
}

static void pass(Call *call, gsize size, const void *value) {
  if (!call->queue->failure)
    cas_cl_queue_check(call->queue,
                       call->queue->cl.SetKernelArg(call->kernel, call->n_arguments++, size, value),
                       "clSetKernelArg");
}

static void pass_matrix(Call *call, CasMatrix matrix) {
  pass(call, sizeof(cl_mem), &matrix.block);
  pass(call, sizeof(cl_ulong), &(cl_ulong){matrix.at});
  pass(call, sizeof matrix.stride, &matrix.stride);
}

static void launch(const Call *call, gsize across, gsize down, const size_t local[2]) {
  CasClQueue *queue = call->queue;
  const size_t global[] = {across * local[0], down * local[1]};
  queue->traffic->launches++;
  if (!queue->failure)
    cas_cl_queue_check(queue,
                       queue->cl.EnqueueNDRangeKernel(queue->commands, call->kernel, 2, NULL,
                                                      global, local, 0, NULL, NULL),
                       "clEnqueueNDRangeKernel");
}

static void launch_rows(const Matrices *self, const Call *call, int n_rows) {
  gsize side = self->sides[MULTIPLY_SMALL];
  launch(call, n_rows, 1, (size_t[]){side * side, 1});
}

static void matrices_gather(CasMatrixDevice *device, CasMatrix to, CasMatrix from, CasSpan rows,
                            int first_row, int n_columns) {
  Call call = call_of((Matrices *)device, GATHER_ROWS);
  pass_matrix(&call, to);
  pass_matrix(&call, from);
  pass(&call, sizeof(cl_mem), &rows.order_block);
  pass(&call, sizeof rows.first, &rows.first);
  pass(&call, sizeof first_row, &first_row);
  pass(&call, sizeof n_columns, &n_columns);
  launch_rows((Matrices *)device, &call, rows.count);
}

static void matrices_score(CasMatrixDevice *device, const CasScorePlan *plan, CasMatrix outputs,
                           CasMatrix targets, CasMatrix tallies) {
  Call call = call_of((Matrices *)device, SCORE_ROWS);
  pass(&call, sizeof *plan, plan);
  pass_matrix(&call, outputs);
  pass_matrix(&call, targets);
  pass_matrix(&call, tallies);
  launch_rows((Matrices *)device, &call, plan->n_rows);
}

static gsize count_tiles(int length, gsize side) {
  return (length - 1) / (side * PER_ITEM) + 1;
}

static void multiply_own(const Matrices *self, const CasProduct *product) {
  const CasProductPlan *plan = &product->plan;
  gsize side = self->sides[MULTIPLY_LARGE];
  gboolean fills = count_tiles(plan->m, side) * count_tiles(plan->n, side) >=
                       (gsize)MIN_TILES_PER_COMPUTE_UNIT * self->queue->compute_units &&
                   (gsize)MIN(plan->m, plan->n) > side * PER_ITEM / 2;
  int kernel = fills ? MULTIPLY_LARGE : MULTIPLY_SMALL;
  side = self->sides[kernel];
  Call call = call_of(self, kernel);
  pass(&call, sizeof *plan, plan);
  pass_matrix(&call, product->a);
  pass_matrix(&call, product->b);
  pass_matrix(&call, product->c);
  pass_matrix(&call, product->derivatives);
  pass(&call, sizeof(cl_mem), &product->steps);
  pass(&call, sizeof(cl_mem), &product->slopes);
  pass(&call, sizeof(cl_mem), &product->rates);
  pass(&call, sizeof(cl_mem), &product->penalties);
  launch(&call, count_tiles(plan->n, side), count_tiles(plan->m, side), (size_t[]){side, side});
}

/* The first lap, in which kernels are compiled, is not timed. */
static double time_laps(const Matrices *self, const CasProduct *product, gboolean clblast) {
  gint64 start = 0;
  for (int lap = 0; lap <= RACE_LAPS; lap++) {
    if (!clblast)
      multiply_own(self, product);
    else if (!cas_clblast_multiply(self->clblast, self->queue, product))
      return INFINITY;
    if (lap == 0 || lap == RACE_LAPS)
      cas_cl_queue_wait(self->queue, NULL);
    start = lap == 0 ? g_get_monotonic_time() : start;
  }
  return (double)(g_get_monotonic_time() - start);
}

/* Shapes within a factor of two share a race, so that a growing network does not keep racing. */
static gboolean clblast_wins(Matrices *self, const CasProduct *product) {
  const CasProductPlan *plan = &product->plan;
  gpointer shape =
      GUINT_TO_POINTER(g_bit_storage(plan->m) << 18 | g_bit_storage(plan->n) << 10 |
                       g_bit_storage(plan->k) << 2 | plan->a_transposed << 1 | plan->b_transposed);
  if (!g_hash_table_contains(self->winners, shape)) {
    CasProduct trial = *product;
    trial.plan.beta = 0;
    trial.c =
        (CasMatrix){matrices_reserve(&self->base, (gsize)plan->m * plan->n, NULL), 0, plan->n};
    double own = time_laps(self, &trial, FALSE);
    gboolean wins = time_laps(self, &trial, TRUE) < WINNING_TIME_SHARE * own;
    g_hash_table_insert(self->winners, shape, wins ? self->clblast : NULL);
    if (trial.c.block)
      matrices_release(&self->base, trial.c.block);
  }
  return g_hash_table_lookup(self->winners, shape) != NULL;
}

static void matrices_multiply(CasMatrixDevice *device, const CasProduct *product) {
  Matrices *self = (Matrices *)device;
  const CasProductPlan *plan = &product->plan;
  gboolean is_large = (double)plan->m * plan->n * plan->k >= MIN_RACED_MULTIPLICATIONS;
  gboolean delegates = self->clblast && plan->finish == CAS_FINISH_STORE && is_large &&
                       (!self->races || clblast_wins(self, product));
  if (!delegates || !cas_clblast_multiply(self->clblast, self->queue, product))
    multiply_own(self, product);
}

static gboolean matrices_wait(CasMatrixDevice *device, GError **error) {
  return cas_cl_queue_wait(((Matrices *)device)->queue, error);
}

static void matrices_free(CasMatrixDevice *device) {
  Matrices *self = (Matrices *)device;
  cas_cl_queue_wait(self->queue, NULL);
  cas_cl_queue_free(self->queue);
  g_hash_table_unref(self->winners);
  g_free(self->clblast);
  g_free(self);
}

/* Kernels that use many registers may allow fewer items than the device does. */
static void build_kernels(Matrices *self, const CasClApi *cl, const CasClDevice *device) {
  static const char *const files[] = {"activations.h", "topology.h", "objective.h", "optimizer.h",
                                      "matrix.h",      "product.cl", "rows.cl",     NULL};
  static const char *const names[] = {"multiply_large", "multiply_small", "gather_rows",
                                      "score_rows", NULL};
  size_t limit = 1;
  cl->GetDeviceInfo(device->id, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof limit, &limit, NULL);
  gsize side = MAX_SIDE;
  do {
    while (side > 1 && side * side > limit)
      side /= 2;
    self->sides[MULTIPLY_LARGE] = side;
    self->sides[MULTIPLY_SMALL] = MAX(side / 2, 1);
    g_autofree char *options = g_strdup_printf("-DLARGE_SIDE=%d -DSMALL_SIDE=%d", (int)side,
                                               (int)self->sides[MULTIPLY_SMALL]);
    g_clear_pointer(&self->queue, cas_cl_queue_free);
    self->queue = cas_cl_queue_new_for(cl, device, &self->base.traffic,
                                       &(CasClProgram){files, names, options});
    limit = self->queue->failure ? 0 : cas_cl_queue_most_items(self->queue, device, MULTIPLY_LARGE);
  } while (!self->queue->failure && side > 1 && side * side > limit);
}

CasMatrixDevice *cas_opencl_device_new(int index, CasProducts products, GError **error) {
  static const CasMatrixDeviceClass class = {matrices_reserve, matrices_release, matrices_write,
                                             matrices_read,    matrices_gather,  matrices_multiply,
                                             matrices_score,   matrices_wait,    matrices_free};
  CasClApi cl;
  g_autoptr(GArray) devices = cas_cl_load(&cl, error) ? cas_cl_list_devices(&cl, error) : NULL;
  const CasClDevice *device = devices ? cas_cl_usable_device(devices, index, error) : NULL;
  if (!device)
    return NULL;
  cl_ulong memory = 0;
  cl.GetDeviceInfo(device->id, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof memory, &memory, NULL);
  Matrices *self = g_new0(Matrices, 1);
  self->base = (CasMatrixDevice){&class,
                                 g_strdup_printf("opencl:%d", index),
                                 g_strdup_printf("OpenCL (%s)", device->name),
                                 .room = (gsize)(SHARE_FOR_ROWS * (double)memory),
                                 .chunk_rows = device->is_gpu ? GPU_CHUNK_ROWS : CPU_CHUNK_ROWS,
                                 .is_queued = TRUE};
  g_autoptr(CasMatrixDevice) result = &self->base;
  build_kernels(self, &cl, device);
  self->base.largest_block = self->queue->max_buffer_size;
  self->winners = g_hash_table_new(NULL, NULL);
  self->races = products != CAS_PRODUCTS_CLBLAST;
  if (products > CAS_PRODUCTS_OWN || (products == CAS_PRODUCTS_FASTEST && device->is_gpu))
    self->clblast = cas_clblast_open();
  if (products == CAS_PRODUCTS_CLBLAST && !self->clblast) {
    cas_error_set(error, CAS_ERROR_DEVICE, _("CLBlast is not installed."));
    return NULL;
  }
  return cas_cl_queue_wait(self->queue, error) ? g_steal_pointer(&result) : NULL;
}
