#include "compute/opencl/columns.h"

#include "compute/opencl/queue.h"
#include "network/measures.h"

/* In multiply-adds: an element's activation or score, and a step that waits for the one before. */
#define ELEMENT_WORK 20
#define STEP_WORK 100
/* One item does a sequence's steps in turn, at about a microsecond each. */
#define MAX_STEPS_A_LAUNCH 16384
/* OpenCL promises no more work-groups than this down a launch. */
#define MAX_DOWN 65535

enum { COMBINE_COLUMNS, RUN_ROWS, RUN_STEPS, SCORE_COLUMNS, ADD_PRODUCTS };

typedef struct {
  CasColumnDevice base;
  const CasDataset *data;
  CasClQueue *queue;
  int items;                           /* of a work-group */
  int width;                           /* the rows of an item that combines columns */
  double budget;                       /* the multiply-adds of a launch */
  int first_row[CAS_N_PARTS + 1];      /* multiples of the width */
  int first_sequence[CAS_N_PARTS + 1]; /* in `starts`, where each part has its end too */
  int longest[CAS_N_PARTS];
  CasClBuffer kept, scratch, starts, terms, lists, weights, pieces;
  const CasProgram *program;
} Device;

static gsize column_bytes(const Device *self) {
  return sizeof(float) * self->first_row[CAS_N_PARTS];
}

static void upload(Device *self, CasClBuffer *buffer, const void *bytes, gsize size) {
  cas_cl_queue_reserve(self->queue, buffer, MAX(size, 1));
  if (size > 0)
    cas_cl_queue_write(self->queue, buffer->memory, 0, bytes, size);
}

static void columns_load(CasColumnDevice *device, const CasProgram *program) {
  Device *self = (Device *)device;
  self->program = program;
  gsize size = program->rules.n_kept * column_bytes(self);
  if (size > self->kept.size) {
    CasClBuffer grown = {0};
    cas_cl_queue_reserve(self->queue, &grown, size);
    cas_cl_queue_copy(self->queue, grown.memory, 0, self->kept.memory, 0, self->kept.size);
    cas_cl_queue_release(self->queue, &self->kept);
    self->kept = grown;
  }
  cas_cl_queue_reserve(self->queue, &self->scratch,
                       MAX(program->n_columns - program->rules.n_kept, 1) * column_bytes(self));
  upload(self, &self->terms, program->terms->data, program->terms->len * sizeof(CasTerm));
  upload(self, &self->lists, program->lists->data, program->lists->len * sizeof(int));
  /* The program may be freed without a run. */
  cas_cl_queue_wait(self->queue, NULL);
}

static void launch_op(Device *self, int kernel, const CasOp *op, CasOpLaunch launch, int across,
                      int down) {
  CasClCall call = {self->queue, kernel, 0};
  launch.stride = self->first_row[CAS_N_PARTS];
  cas_cl_pass(&call, sizeof *op, op);
  cas_cl_pass(&call, sizeof(CasOpRules), &self->program->rules);
  cas_cl_pass(&call, sizeof launch, &launch);
  const CasClBuffer *buffers[] = {
      &self->kept,  &self->scratch, &self->terms,
      &self->lists, &self->weights, kernel == RUN_STEPS ? &self->starts : &self->pieces};
  gsize n_buffers = G_N_ELEMENTS(buffers) - (kernel != RUN_STEPS && kernel != ADD_PRODUCTS);
  for (gsize i = 0; i < n_buffers; i++)
    cas_cl_pass(&call, sizeof(cl_mem), &buffers[i]->memory);
  cas_cl_launch(&call, self->items, across, down);
}

/* How many of `count` things, each this much work, one launch takes. */
static int share_of(const Device *self, double work, int count) {
  return (int)CLAMP(self->budget / work, 1, MAX(count, 1));
}

static int divide_up(int count, int size) {
  return count / size + (count % size != 0);
}

/* Covers the launch's rows or sequences, each of which is that much work for each unit. */
static void launch_items(Device *self, int kernel, const CasOp *op, CasOpLaunch launch, int n_units,
                         double work) {
  int end = launch.end;
  int span = self->items * (kernel == COMBINE_COLUMNS ? self->width : 1);
  int groups = share_of(self, work * span, divide_up(end - launch.first, span));
  int units = share_of(self, work * span * groups, MIN(n_units, MAX_DOWN));
  for (; launch.first < end; launch.first = launch.end) {
    launch.end = launch.first + (int)MIN((gint64)groups * span, end - launch.first);
    for (launch.first_unit = 0; launch.first_unit < n_units; launch.first_unit += units)
      launch_op(self, kernel, op, launch, divide_up(launch.end - launch.first, span),
                MIN(units, n_units - launch.first_unit));
  }
}

static void launch_steps(Device *self, const CasOp *op, CasPart part) {
  CasOpLaunch launch = {.first = self->first_sequence[part], self->first_sequence[part + 1] - 1};
  int steps =
      share_of(self, (double)STEP_WORK * self->items, MIN(self->longest[part], MAX_STEPS_A_LAUNCH));
  for (; launch.first_step < self->longest[part]; launch.first_step = launch.end_step) {
    launch.end_step = launch.first_step + MIN(steps, self->longest[part] - launch.first_step);
    launch_items(self, RUN_STEPS, op, launch, op->count, (double)STEP_WORK * steps);
  }
}

static void launch_products(Device *self, const CasOp *op, CasOpLaunch launch, int n_terms) {
  double work = MIN(launch.end - launch.first, CAS_PIECE_ROWS) + ELEMENT_WORK * self->items;
  int pieces = share_of(self, work, launch.n_pieces);
  int terms = share_of(self, work * pieces, MIN(n_terms, MAX_DOWN));
  for (; launch.first_piece < launch.n_pieces; launch.first_piece += pieces)
    for (launch.first_unit = 0; launch.first_unit < n_terms; launch.first_unit += terms)
      launch_op(self, ADD_PRODUCTS, op, launch, MIN(pieces, launch.n_pieces - launch.first_piece),
                MIN(terms, n_terms - launch.first_unit));
}

static int longest_list(const int *lists, int count) {
  int longest = 0;
  for (int i = 0; i < count; i++)
    longest = MAX(longest, lists[i + 1] - lists[i]);
  return longest;
}

static void run_op(Device *self, const CasOp *op, CasPart part, CasOpLaunch rows) {
  const int *lists = (const int *)self->program->lists->data + op->first_list;
  switch ((CasOpKind)op->kind) {
  case CAS_OP_COMBINE:
    launch_items(self, COMBINE_COLUMNS, op, rows, op->count,
                 ELEMENT_WORK + longest_list(lists, op->count));
    break;
  case CAS_OP_ACTIVATE:
  case CAS_OP_MASK:
  case CAS_OP_DERIVE:
    launch_items(self, RUN_ROWS, op, rows, op->count, ELEMENT_WORK);
    break;
  case CAS_OP_LOOP:
  case CAS_OP_MEAN:
  case CAS_OP_BACK_LOOP:
  case CAS_OP_BACK_MEAN:
    launch_steps(self, op, part);
    break;
  case CAS_OP_SCORE:
    launch_items(self, SCORE_COLUMNS, op, rows, 1, (double)ELEMENT_WORK * op->count);
    break;
  case CAS_OP_PRODUCTS:
    launch_products(self, op, rows, lists[op->count] - lists[0]);
    break;
  }
}

static gboolean conclude(Device *self, GError **error) {
  gboolean works = cas_cl_queue_wait(self->queue, error);
  self->base.traffic = self->queue->traffic;
  return works;
}

static gboolean columns_run(CasColumnDevice *device, const CasStretch *stretch, float *sums,
                            GError **error) {
  Device *self = (Device *)device;
  CasOpLaunch rows = {.first = self->first_row[stretch->part]};
  rows.end = rows.first + self->data->parts[stretch->part].n_rows;
  rows.n_pieces = divide_up(rows.end - rows.first, CAS_PIECE_ROWS);
  gsize count = (gsize)stretch->n_sums * rows.n_pieces;
  g_autofree float *pieces = g_new(float, count);
  cas_cl_queue_reserve(self->queue, &self->pieces, MAX(count, 1) * sizeof(float));
  upload(self, &self->weights, stretch->weights, stretch->n_weights * sizeof(float));
  for (int i = 0; i < stretch->n_ops; i++)
    run_op(self, &g_array_index(self->program->ops, CasOp, i), stretch->part, rows);
  if (count > 0)
    cas_cl_queue_read(self->queue, self->pieces.memory, 0, pieces, count * sizeof(float));
  if (!conclude(self, error))
    return FALSE;
  for (gsize i = 0; i < count; i++)
    sums[i / rows.n_pieces] += pieces[i];
  return TRUE;
}

static void columns_free(CasColumnDevice *device) {
  Device *self = (Device *)device;
  cas_cl_queue_wait(self->queue, NULL);
  CasClBuffer *buffers[] = {&self->kept,  &self->scratch, &self->starts, &self->terms,
                            &self->lists, &self->weights, &self->pieces};
  for (gsize i = 0; i < G_N_ELEMENTS(buffers); i++)
    cas_cl_queue_release(self->queue, buffers[i]);
  cas_cl_queue_free(self->queue);
  g_free(self);
}

static gboolean load_data(Device *self, GError **error) {
  const CasDataset *data = self->data;
  for (int part = 0; part < CAS_N_PARTS; part++)
    self->first_row[part + 1] =
        self->first_row[part] + divide_up(data->parts[part].n_rows, self->width) * self->width;
  gsize size = cas_node_column(data, data->n_inputs) * column_bytes(self);
  cas_cl_queue_reserve(self->queue, &self->kept, size);
  if (!conclude(self, error))
    return FALSE;
  g_autofree float *columns = g_malloc0(size);
  g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(int));
  for (int part = 0; part < CAS_N_PARTS; part++) {
    const CasRows *rows = &data->parts[part];
    for (int row = 0, length; row < rows->n_rows; row += length) {
      int start = self->first_row[part] + row;
      length = cas_next_start(rows, row + 1) - row;
      self->longest[part] = MAX(self->longest[part], length);
      g_array_append_val(starts, start);
      for (int age = 0; age < length; age++)
        cas_fill_columns(data, rows, row + age, age, columns + start + age,
                         self->first_row[CAS_N_PARTS]);
    }
    g_array_append_vals(starts, &(int){self->first_row[part] + rows->n_rows}, 1);
    self->first_sequence[part + 1] = (int)starts->len;
  }
  upload(self, &self->kept, columns, size);
  upload(self, &self->starts, starts->data, starts->len * sizeof(int));
  self->queue->traffic.data_uploads++;
  return conclude(self, error);
}

CasColumnDevice *cas_opencl_columns_new(const CasDataset *data, int index,
                                        const CasClTuning *tuning, GError **error) {
  static const CasColumnDeviceClass class = {columns_load, columns_run, columns_free};
  static const char *const names[] = {"combine_columns", "run_rows",     "run_steps",
                                      "score_columns",   "add_products", NULL};
  CasClContext *context = cas_cl_context_get(index, error);
  if (!context)
    return NULL;
  CasClTuning whole = cas_cl_context_tuning(context, CAS_PATH_GENERAL, tuning);
  Device *self = g_new(Device, 1);
  *self = (Device){{.class = &class},
                   data,
                   cas_cl_queue_new(context, CAS_PATH_GENERAL, whole.shape, names),
                   whole.shape->row_items,
                   whole.shape->width,
                   .budget = CAS_CL_LAUNCH_BUDGET * whole.speed};
  if (!load_data(self, error)) {
    columns_free(&self->base);
    return NULL;
  }
  self->base.id = g_strdup(context->id);
  self->base.name = g_strdup(context->name);
  return &self->base;
}
