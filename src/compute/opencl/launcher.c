#include "compute/opencl/launcher.h"

#include "compute/opencl/schedule.h"
#include "core/error.h"
#include "core/parallel.h"

#include <string.h>

/* How long after the latest call the others are waited for. A run that is paused, or busy on the
 * host, costs this once. */
#define GRACE_MICROSECONDS 20000
#define SPARE_COLUMNS 8

struct CasLauncher {
  CasClContext *context;
  CasClTuning tuning;
  int n_holders; /* under the context's lock */

  GMutex lock; /* of the seats' meeting; it may be taken while device_lock is held */
  GCond served, called;
  GPtrArray *seats; /* changed under both locks */
  gboolean has_leader;
  gint64 called_at;

  GMutex device_lock;
  CasClQueue *queue;
  CasArena arena;
  CasClBuffer tasks, scratch, sums;
  GArray *words;
};

static gboolean is_same_tuning(const CasClTuning *a, const CasClTuning *b) {
  return a->shape == b->shape && a->speed == b->speed && a->group_speed == b->group_speed &&
         a->launch_seconds == b->launch_seconds;
}

/* The launcher lasts while it has seats, so that an idle program holds none of the device's memory.
 */
static CasLauncher *hold_launcher(CasClContext *context, const CasClTuning *tuning) {
  CAS_LOCK_SCOPE(&context->lock);
  CasLauncher *self = NULL;
  for (const GList *link = context->launchers; link && !self; link = link->next)
    if (is_same_tuning(&((CasLauncher *)link->data)->tuning, tuning))
      self = link->data;
  if (!self) {
    self = g_new(CasLauncher, 1);
    *self = (CasLauncher){context, *tuning, .seats = g_ptr_array_new(),
                          .words = g_array_new(FALSE, FALSE, sizeof(int))};
    g_mutex_init(&self->lock);
    g_mutex_init(&self->device_lock);
    g_cond_init(&self->served);
    g_cond_init(&self->called);
    context->launchers = g_list_prepend(context->launchers, self);
  }
  self->n_holders++;
  return self;
}

static gboolean was_last_holder(CasLauncher *self) {
  CAS_LOCK_SCOPE(&self->context->lock);
  if (--self->n_holders == 0)
    self->context->launchers = g_list_remove(self->context->launchers, self);
  return self->n_holders == 0;
}

static void release_launcher(CasLauncher *self) {
  if (!was_last_holder(self))
    return;
  if (self->queue) {
    cas_arena_clear(&self->arena, self->queue);
    cas_cl_queue_release(self->queue, &self->tasks);
    cas_cl_queue_release(self->queue, &self->scratch);
    cas_cl_queue_release(self->queue, &self->sums);
    cas_cl_queue_free(self->queue);
  }
  g_ptr_array_unref(self->seats);
  g_array_unref(self->words);
  g_mutex_clear(&self->lock);
  g_mutex_clear(&self->device_lock);
  g_cond_clear(&self->served);
  g_cond_clear(&self->called);
  g_free(self);
}

/* A failure is that of the work at hand, and not of the other runs' later work. */
static gboolean conclude(CasLauncher *self, GError **error) {
  gboolean works = cas_cl_queue_wait(self->queue, error);
  g_clear_error(&self->queue->failure);
  return works;
}

static gsize vector_bytes(const CasSeat *seat) {
  return sizeof(float) * seat->launcher->tuning.shape->width;
}

static gsize column_bytes(const CasSeat *seat, int n_columns) {
  return vector_bytes(seat) * seat->layout.stride * n_columns;
}

static CasLayout lay_out(const CasDataset *data, const CasClShape *shape) {
  CasLayout layout = {data->n_inputs, data->n_outputs,
                      .classify = data->task == CAS_TASK_CLASSIFICATION};
  int tile = cas_tile_rows(shape);
  for (int part = 0; part < CAS_N_PARTS; part++) {
    layout.n_rows[part] = data->parts[part].n_rows;
    layout.first_tile[part + 1] = layout.first_tile[part] + (layout.n_rows[part] + tile - 1) / tile;
  }
  /* A little more, or a tile of every column would fall in the same sets of a cache. */
  layout.stride = (layout.first_tile[CAS_N_PARTS] * tile + tile / 4) / shape->width;
  return layout;
}

static float *transpose(const CasSeat *seat, int n_columns) {
  const CasDataset *data = seat->data;
  gsize length = column_bytes(seat, 1) / sizeof(float);
  float *columns = g_malloc0(column_bytes(seat, n_columns));
  for (int part = 0; part < CAS_N_PARTS; part++) {
    const CasRows *rows = &data->parts[part];
    const float *input = rows->inputs;
    gsize first =
        (gsize)seat->layout.first_tile[part] * cas_tile_rows(seat->launcher->tuning.shape);
    for (int row = 0; row < rows->n_rows; row++) {
      float *cell = columns + first + row;
      for (int i = 0; i < data->n_inputs; i++, cell += length)
        *cell = *input++;
      for (int o = 0; o < data->n_outputs; o++, cell += length)
        *cell = cas_rows_target(rows, data->n_outputs, row, o);
      *cell = rows->folds ? (float)rows->folds[row] : 0;
    }
  }
  return columns;
}

static gboolean are_equal(const void *a, const void *b, gsize size) {
  return size == 0 || a == b || (a && b && memcmp(a, b, size) == 0);
}

static gboolean has_same_rows(const CasDataset *a, const CasDataset *b) {
  gboolean same = a->n_inputs == b->n_inputs && a->n_outputs == b->n_outputs;
  for (int part = 0; same && part < CAS_N_PARTS; part++) {
    const CasRows *one = &a->parts[part];
    const CasRows *other = &b->parts[part];
    gsize count = one->n_rows;
    same = one->n_rows == other->n_rows &&
           are_equal(one->inputs, other->inputs, count * a->n_inputs * sizeof(float)) &&
           are_equal(one->labels, other->labels, count * sizeof(int)) &&
           are_equal(one->targets, other->targets, count * a->n_outputs * sizeof(float)) &&
           are_equal(one->folds, other->folds, count);
  }
  return same;
}

static gboolean upload(CasSeat *seat, GError **error) {
  CasLauncher *self = seat->launcher;
  for (guint i = 0; i < self->seats->len && seat->inputs.size == 0; i++) {
    const CasSeat *other = self->seats->pdata[i];
    if (has_same_rows(seat->data, other->data))
      seat->inputs = other->inputs;
  }
  if (seat->inputs.size > 0)
    return TRUE;
  int n_columns = seat->data->n_inputs + seat->data->n_outputs + 1;
  seat->inputs = cas_arena_take(&self->arena, self->queue, column_bytes(seat, n_columns));
  g_autofree float *columns = seat->inputs.size > 0 ? transpose(seat, n_columns) : NULL;
  cas_cl_queue_write(self->queue, self->arena.buffer.memory, seat->inputs.at, columns,
                     column_bytes(seat, n_columns));
  seat->traffic.data_uploads++;
  return conclude(self, error);
}

static gboolean sit_down(CasSeat *seat, GError **error) {
  CasLauncher *self = seat->launcher;
  CAS_LOCK_SCOPE(&self->device_lock);
  if (!self->queue) {
    self->queue = cas_cl_queue_new(self->context, CAS_PATH_NARROW, self->tuning.shape,
                                   (const char *[]){"train", NULL});
    if (!cas_cl_queue_wait(self->queue, error)) {
      g_clear_pointer(&self->queue, cas_cl_queue_free);
      return FALSE;
    }
  }
  if (!upload(seat, error))
    return FALSE;
  seat->layout.inputs = seat->inputs.at / vector_bytes(seat);
  g_mutex_lock(&self->lock);
  g_ptr_array_add(self->seats, seat);
  g_mutex_unlock(&self->lock);
  return TRUE;
}

CasSeat *cas_seat_new(CasClContext *context, const CasClTuning *tuning, const CasDataset *data,
                      GError **error) {
  CasSeat *seat = g_new(CasSeat, 1);
  *seat = (CasSeat){hold_launcher(context, tuning),
                    data,
                    lay_out(data, tuning->shape),
                    .words = g_array_new(FALSE, TRUE, sizeof(float)),
                    .starts = g_array_new(FALSE, FALSE, sizeof(int)),
                    .thread = g_thread_self(),
                    .is_expected = TRUE};
  if (!sit_down(seat, error))
    g_clear_pointer(&seat, cas_seat_free);
  return seat;
}

static void stand_up(CasSeat *seat) {
  CasLauncher *self = seat->launcher;
  CAS_LOCK_SCOPE(&self->device_lock);
  g_mutex_lock(&self->lock);
  g_ptr_array_remove(self->seats, seat);
  g_cond_signal(&self->called);
  g_mutex_unlock(&self->lock);
  gboolean is_shared = FALSE;
  for (guint i = 0; i < self->seats->len; i++)
    is_shared |= ((CasSeat *)self->seats->pdata[i])->inputs.at == seat->inputs.at;
  if (!is_shared)
    cas_arena_give_back(&self->arena, seat->inputs);
  cas_arena_give_back(&self->arena, seat->frozen);
  cas_arena_give_back(&self->arena, seat->residuals);
}

void cas_seat_free(CasSeat *seat) {
  stand_up(seat);
  release_launcher(seat->launcher);
  g_array_unref(seat->words);
  g_array_unref(seat->starts);
  g_free(seat);
}

gboolean cas_seat_reserve(CasSeat *seat, CasStretch *stretch, int n_columns, int kept,
                          GError **error) {
  if (column_bytes(seat, n_columns) <= stretch->size)
    return TRUE;
  CasLauncher *self = seat->launcher;
  CAS_LOCK_SCOPE(&self->device_lock);
  int spare = stretch == &seat->frozen ? SPARE_COLUMNS + n_columns / 2 : 0;
  CasStretch grown =
      cas_arena_take(&self->arena, self->queue, column_bytes(seat, n_columns + spare));
  cl_mem memory = self->arena.buffer.memory;
  cas_cl_queue_copy(self->queue, memory, grown.at, memory, stretch->at, column_bytes(seat, kept));
  gboolean works = conclude(self, error);
  cas_arena_give_back(&self->arena, works ? *stretch : grown);
  *stretch = works ? grown : *stretch;
  seat->layout.frozen = seat->frozen.at / vector_bytes(seat);
  seat->layout.residuals = seat->residuals.at / vector_bytes(seat);
  return works;
}

/* The words start with the place of each task. Returns the tasks among them. */
static GPtrArray *pack(GArray *words, const GPtrArray *callers) {
  guint n_tasks = 0;
  for (guint i = 0; i < callers->len; i++)
    n_tasks += ((CasSeat *)callers->pdata[i])->starts->len;
  g_array_set_size(words, n_tasks);
  for (guint i = 0, task = 0; i < callers->len; i++) {
    const CasSeat *seat = callers->pdata[i];
    for (guint own = 0; own < seat->starts->len; own++)
      g_array_index(words, int, task++) = (int)words->len + g_array_index(seat->starts, int, own);
    g_array_append_vals(words, seat->words->data, seat->words->len);
  }
  GPtrArray *tasks = g_ptr_array_sized_new(n_tasks);
  for (guint task = 0; task < n_tasks; task++)
    g_ptr_array_add(tasks, &g_array_index(words, int, g_array_index(words, int, task)));
  return tasks;
}

static void launch_all(CasLauncher *self, const GPtrArray *tasks) {
  const CasClShape *shape = self->tuning.shape;
  gsize n_sums = 0;
  for (guint i = 0; i < tasks->len; i++) {
    CasLaunchTask *task = tasks->pdata[i];
    task->first_sum = n_sums;
    n_sums += (gsize)task->n_sets * (task->n_sums + CAS_N_TALLIES);
  }
  g_autoptr(GArray) launches = cas_schedule(&self->tuning, self->context->compute_units,
                                            (CasLaunchTask **)tasks->pdata, (int)tasks->len);
  const CasPlannedLaunch *first = (const CasPlannedLaunch *)launches->data;
  gsize scratch = 1;
  for (const CasPlannedLaunch *next = first; next < first + launches->len; next++)
    if (next->launch.steps & CAS_STEP_PASS)
      scratch = MAX(scratch, cas_scratch_bytes(shape, &next->launch) * next->across * next->down);
  gsize size = self->words->len * sizeof(int);
  cas_cl_queue_reserve(self->queue, &self->tasks, size);
  cas_cl_queue_reserve(self->queue, &self->scratch, scratch);
  cas_cl_queue_reserve(self->queue, &self->sums, n_sums * sizeof(float));
  cas_cl_queue_write(self->queue, self->tasks.memory, 0, self->words->data, size);
  CasClCall buffers = {self->queue, .n_arguments = 1};
  cas_cl_pass(&buffers, sizeof(cl_mem), &self->tasks.memory);
  cas_cl_pass(&buffers, sizeof(cl_mem), &self->arena.buffer.memory);
  cas_cl_pass(&buffers, sizeof(cl_mem), &self->scratch.memory);
  cas_cl_pass(&buffers, sizeof(cl_mem), &self->sums.memory);
  for (const CasPlannedLaunch *next = first; next < first + launches->len; next++) {
    CasClCall call = {.queue = self->queue};
    cas_cl_pass(&call, sizeof next->launch, &next->launch);
    cas_cl_launch(&call, shape->items, next->across, next->down);
  }
  cas_cl_queue_read(self->queue, self->tasks.memory, 0, self->words->data, size);
}

static void serve(CasLauncher *self, const GPtrArray *callers) {
  CAS_LOCK_SCOPE(&self->device_lock);
  self->queue->traffic = (CasDeviceTraffic){0};
  g_autoptr(GPtrArray) tasks = pack(self->words, callers);
  launch_all(self, tasks);
  g_autoptr(GError) failure = NULL;
  conclude(self, &failure);
  const int *words = &g_array_index(self->words, int, tasks->len);
  for (guint i = 0; i < callers->len; i++) {
    CasSeat *seat = callers->pdata[i];
    memcpy(seat->words->data, words, seat->words->len * sizeof(int));
    words += seat->words->len;
    seat->failure = failure ? g_error_copy(failure) : NULL;
    seat->traffic.launches += self->queue->traffic.launches;
    seat->traffic.work_groups += self->queue->traffic.work_groups;
    seat->traffic.blocking_reads += self->queue->traffic.blocking_reads;
  }
}

static gboolean awaits_any(const CasLauncher *self) {
  for (guint i = 0; i < self->seats->len; i++) {
    const CasSeat *seat = self->seats->pdata[i];
    if (seat->is_expected && !seat->is_waiting)
      return TRUE;
  }
  return FALSE;
}

/* With the lock held, which it lets go of while the device works. */
static void lead(CasLauncher *self) {
  self->has_leader = TRUE;
  self->called_at = g_get_monotonic_time();
  while (awaits_any(self) && g_get_monotonic_time() < self->called_at + GRACE_MICROSECONDS)
    g_cond_wait_until(&self->called, &self->lock, self->called_at + GRACE_MICROSECONDS);
  g_autoptr(GPtrArray) callers = g_ptr_array_new();
  for (guint i = 0; i < self->seats->len; i++) {
    CasSeat *seat = self->seats->pdata[i];
    seat->is_expected = seat->is_waiting;
    if (seat->is_waiting)
      g_ptr_array_add(callers, seat);
  }
  g_mutex_unlock(&self->lock);
  serve(self, callers);
  g_mutex_lock(&self->lock);
  for (guint i = 0; i < callers->len; i++)
    ((CasSeat *)callers->pdata[i])->is_waiting = FALSE;
  self->has_leader = FALSE;
  g_cond_broadcast(&self->served);
}

gboolean cas_seat_run(CasSeat *seat, GError **error) {
  CasLauncher *self = seat->launcher;
  CAS_LOCK_SCOPE(&self->lock);
  /* A run may have two seats, and cannot call from both at once. */
  for (guint i = 0; i < self->seats->len; i++) {
    CasSeat *other = self->seats->pdata[i];
    other->is_expected &= other->thread != seat->thread;
  }
  seat->is_waiting = seat->is_expected = TRUE;
  self->called_at = g_get_monotonic_time();
  if (!awaits_any(self))
    g_cond_signal(&self->called);
  while (seat->is_waiting)
    if (self->has_leader)
      g_cond_wait(&self->served, &self->lock);
    else
      lead(self);
  if (!seat->failure)
    return TRUE;
  g_propagate_error(error, g_steal_pointer(&seat->failure));
  return FALSE;
}
