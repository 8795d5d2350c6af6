#include "compute/opencl/matrices.h"

#include "core/parallel.h"

#include <string.h>

#define STAGED_CHUNK_ROWS 4096
#define DIRECT_CHUNK_ROWS 256

/* A shorter split would not repay adding them up, and a deeper one would be too long for a launch.
 */
#define MIN_SPLIT_DEPTH 128
#define MAX_SPLIT_WORK (1 << 26)
#define SPLIT_ALIGNMENT 32

/* What finishing an element of a product, or copying or scoring one, costs in multiply-adds. */
#define ELEMENT_WORK 200

enum { MULTIPLY, ADD_SPLITS, GATHER_ROWS, SCORE_ROWS, MULTIPLY_SMALL };

typedef struct {
  CasMatrixDevice base;
  CasClQueue *queue;
  CasClTuning tuning;
  CasClBuffer partials;
} Matrices;

/* A device's hold on a block of rows. Devices with equal rows hold the same block. */
typedef struct {
  const Matrices *holder;
  const float *values; /* or NULL, for rows that are its own to write */
  gsize size;
  cl_mem block;
} Upload;

static gpointer matrices_reserve(CasMatrixDevice *device, gsize count) {
  return cas_cl_queue_new_buffer(((Matrices *)device)->queue, count * sizeof(float));
}

/* The lock is held throughout, so that runs which start together upload once. */
static gpointer matrices_reserve_rows(CasMatrixDevice *device, gsize count, const float *values) {
  Matrices *self = (Matrices *)device;
  CasClContext *context = self->queue->context;
  Upload upload = {self, values, count * sizeof(float), NULL};
  CAS_LOCK_SCOPE(&context->lock);
  if (!context->uploads)
    context->uploads = g_array_new(FALSE, FALSE, sizeof(Upload));
  for (guint i = 0; values && !upload.block && i < context->uploads->len; i++) {
    const Upload *other = &g_array_index(context->uploads, Upload, i);
    if (other->holder != self && other->values && other->size == upload.size &&
        memcmp((const void *)other->values, (const void *)values, upload.size) == 0)
      upload.block = other->block;
  }
  if (!upload.block && upload.size <= context->room &&
      (upload.block = cas_cl_queue_try_buffer(self->queue, upload.size, values))) {
    context->room -= upload.size;
    self->queue->traffic.data_uploads += values != NULL;
  }
  if (upload.block)
    g_array_append_val(context->uploads, upload);
  return upload.block;
}

static void matrices_release(CasMatrixDevice *device, gpointer block) {
  Matrices *self = (Matrices *)device;
  CasClContext *context = self->queue->context;
  CAS_LOCK_SCOPE(&context->lock);
  int own = -1;
  int n_holders = 0;
  for (guint i = 0; context->uploads && i < context->uploads->len; i++) {
    const Upload *upload = &g_array_index(context->uploads, Upload, i);
    n_holders += upload->block == block;
    own = upload->block == block && upload->holder == self ? (int)i : own;
  }
  if (own >= 0) {
    context->room += n_holders == 1 ? g_array_index(context->uploads, Upload, own).size : 0;
    g_array_remove_index_fast(context->uploads, own);
  }
  if (n_holders <= 1)
    context->cl.ReleaseMemObject(block);
}

static void matrices_write(CasMatrixDevice *device, CasMatrix to, const void *values, gsize count) {
  cas_cl_queue_write(((Matrices *)device)->queue, to.block, to.at * sizeof(float), values,
                     count * sizeof(float));
}

static void matrices_read(CasMatrixDevice *device, CasMatrix from, void *values, gsize count) {
  cas_cl_queue_read(((Matrices *)device)->queue, from.block, from.at * sizeof(float), values,
                    count * sizeof(float));
}

static void pass_matrix(CasClCall *call, CasMatrix matrix) {
  cas_cl_pass(call, sizeof(cl_mem), &matrix.block);
  cas_cl_pass(call, sizeof(cl_ulong), &(cl_ulong){matrix.at});
  cas_cl_pass(call, sizeof matrix.stride, &matrix.stride);
}

/* How many work-groups, each with this much work, one launch may have. */
static int groups_a_launch(const CasClTuning *tuning, int compute_units, double work) {
  return (int)CLAMP(CAS_CL_LAUNCH_BUDGET * tuning->speed / work, compute_units, G_MAXINT / 1024);
}

static int rows_a_launch(const Matrices *self, double n_columns) {
  return groups_a_launch(&self->tuning, self->queue->context->compute_units,
                         ELEMENT_WORK * (n_columns + self->tuning.shape->row_items));
}

static void matrices_gather(CasMatrixDevice *device, CasMatrix to, CasMatrix from, CasSpan rows,
                            int first_row, int n_columns) {
  Matrices *self = (Matrices *)device;
  for (int row = 0, most = rows_a_launch(self, n_columns); row < rows.count; row += most) {
    CasClCall call = {self->queue, GATHER_ROWS, 0};
    pass_matrix(&call, cas_matrix_from(to, row, 0));
    pass_matrix(&call, from);
    cas_cl_pass(&call, sizeof(cl_mem), &rows.order_block);
    cas_cl_pass(&call, sizeof(int), &(int){rows.first + row});
    cas_cl_pass(&call, sizeof first_row, &first_row);
    cas_cl_pass(&call, sizeof n_columns, &n_columns);
    cas_cl_launch(&call, self->tuning.shape->row_items, MIN(most, rows.count - row), 1);
  }
}

static void matrices_score(CasMatrixDevice *device, const CasScorePlan *plan, CasMatrix outputs,
                           CasMatrix targets, CasMatrix tallies) {
  Matrices *self = (Matrices *)device;
  for (int row = 0, most = rows_a_launch(self, plan->n_outputs); row < plan->n_rows; row += most) {
    CasClCall call = {self->queue, SCORE_ROWS, 0};
    cas_cl_pass(&call, sizeof *plan, plan);
    pass_matrix(&call, cas_matrix_from(outputs, row, 0));
    pass_matrix(&call, cas_matrix_from(targets, row, 0));
    pass_matrix(&call, cas_matrix_from(tallies, row, 0));
    cas_cl_launch(&call, self->tuning.shape->row_items, MIN(most, plan->n_rows - row), 1);
  }
}

static int pieces(int length, int piece) {
  return (length - 1) / piece + 1;
}

CasProductCut cas_cut_product(const CasClTuning *tuning, int compute_units,
                              const CasProductPlan *plan) {
  const CasClShape *shape = tuning->shape;
  int height = shape->down * shape->height;
  int width = shape->across * shape->strips * shape->width;
  int wanted = shape->fill * compute_units;
  int most_splits = MAX(plan->k / MIN_SPLIT_DEPTH, 1);
  /* Small tiles are for products that large ones would mostly overhang, or not spread out. */
  CasProductCut cut = {
      .is_small =
          shape->is_staged &&
          (2 * plan->m <= height || 2 * plan->n <= width ||
           (double)pieces(plan->m, height) * pieces(plan->n, width) * most_splits < wanted)};
  if (cut.is_small) {
    height = shape->down * shape->width;
    width = shape->across * shape->width;
  }
  int n_tiles = pieces(plan->m, height) * pieces(plan->n, width);
  int depth = MAX(plan->k, 1);
  int n_splits =
      MAX(CLAMP(wanted / n_tiles, 1, most_splits), pieces(depth, MAX_SPLIT_WORK / height / width));
  cut.split_depth = pieces(pieces(depth, n_splits), SPLIT_ALIGNMENT) * SPLIT_ALIGNMENT;
  cut.n_splits = pieces(depth, cut.split_depth);
  cut.n_tiles = n_tiles * cut.n_splits;
  double work = (double)height * width * (cut.split_depth + ELEMENT_WORK);
  cut.tiles_a_launch = MIN(groups_a_launch(tuning, compute_units, work), cut.n_tiles);
  cut.launch_seconds = cut.tiles_a_launch * work / tuning->speed;
  return cut;
}

/* Launches `count` work-groups, no more than `most` at a time. */
static void launch_product(Matrices *self, int kernel, int items, const CasProduct *product,
                           const CasProductCut *cut, int count, int most) {
  for (int first = 0; first < count; first += most) {
    CasClCall call = {self->queue, kernel, 0};
    CasProductLaunch launch = {first, cut->split_depth, cut->n_splits};
    cas_cl_pass(&call, sizeof product->plan, &product->plan);
    cas_cl_pass(&call, sizeof launch, &launch);
    pass_matrix(&call, product->a);
    pass_matrix(&call, product->b);
    pass_matrix(&call, product->c);
    pass_matrix(&call, product->derivatives);
    cas_cl_pass(&call, sizeof(cl_mem), &product->steps);
    cas_cl_pass(&call, sizeof(cl_mem), &product->slopes);
    cas_cl_pass(&call, sizeof(cl_mem), &product->rates);
    cas_cl_pass(&call, sizeof(cl_mem), &product->penalties);
    cas_cl_pass(&call, sizeof(cl_mem), &self->partials.memory);
    cas_cl_launch(&call, items, MIN(most, count - first), 1);
  }
}

static void matrices_multiply(CasMatrixDevice *device, const CasProduct *product) {
  Matrices *self = (Matrices *)device;
  const CasClShape *shape = self->tuning.shape;
  const CasProductPlan *plan = &product->plan;
  CasProductCut cut = cas_cut_product(&self->tuning, self->queue->context->compute_units, plan);
  if (cut.n_splits > 1)
    cas_cl_queue_reserve(self->queue, &self->partials,
                         sizeof(float) * cut.n_splits * plan->m * plan->n);
  launch_product(self, cut.is_small ? MULTIPLY_SMALL : MULTIPLY,
                 shape->is_staged ? shape->down * shape->across : 1, product, &cut, cut.n_tiles,
                 cut.tiles_a_launch);
  if (cut.n_splits > 1)
    launch_product(self, ADD_SPLITS, shape->row_items, product, &cut, plan->m,
                   rows_a_launch(self, (double)plan->n * cut.n_splits));
}

static gboolean matrices_wait(CasMatrixDevice *device, GError **error) {
  CasClQueue *queue = ((Matrices *)device)->queue;
  gboolean works = cas_cl_queue_wait(queue, error);
  device->traffic = queue->traffic;
  return works;
}

static void matrices_free(CasMatrixDevice *device) {
  Matrices *self = (Matrices *)device;
  cas_cl_queue_wait(self->queue, NULL);
  cas_cl_queue_release(self->queue, &self->partials);
  cas_cl_queue_free(self->queue);
  g_free(self);
}

CasMatrixDevice *cas_opencl_device_new(int index, const CasClTuning *tuning, GError **error) {
  static const CasMatrixDeviceClass class = {
      matrices_reserve, matrices_reserve_rows, matrices_release, matrices_write, matrices_read,
      matrices_gather,  matrices_multiply,     matrices_score,   matrices_wait,  matrices_free};
  CasClContext *context = cas_cl_context_get(index, error);
  if (!context)
    return NULL;
  Matrices *self = g_new0(Matrices, 1);
  self->tuning = cas_cl_context_tuning(context, CAS_PATH_WIDE, tuning);
  gboolean is_staged = self->tuning.shape->is_staged;
  const char *const names[] = {
      "multiply", "add_splits", "gather_rows", "score_rows", is_staged ? "multiply_small" : NULL,
      NULL};
  self->base = (CasMatrixDevice){&class,
                                 g_strdup(context->id),
                                 g_strdup(context->name),
                                 .largest_block = context->max_buffer_size,
                                 .chunk_rows = is_staged ? STAGED_CHUNK_ROWS : DIRECT_CHUNK_ROWS,
                                 .is_queued = TRUE};
  self->queue = cas_cl_queue_new(context, CAS_PATH_WIDE, self->tuning.shape, names);
  g_autoptr(CasMatrixDevice) result = &self->base;
  return cas_cl_queue_wait(self->queue, error) ? g_steal_pointer(&result) : NULL;
}

CasClQueue *cas_opencl_device_queue(CasMatrixDevice *device) {
  return ((Matrices *)device)->queue;
}
