#include "compute/opencl/schedule.h"

#include <math.h>

/* Enough on each compute unit to hide the latency of memory. */
#define GROUPS_A_UNIT 8
#define UNEVEN 2
#define MAX_SCRATCH_BYTES (128 << 20)

/* An activation with its derivative, or an output's score, in multiply-adds. */
#define UNIT_WORK 40
/* Adding one set's sum to another's. */
#define GATHERING_WORK 10
#define SUMS_A_GATHERER 1024

double cas_row_work(int n_weights, int n_units) {
  return 2.5 * n_weights + UNIT_WORK * n_units;
}

gsize cas_scratch_bytes(const CasClShape *shape, const CasLaunch *launch) {
  return sizeof(float) * ((3 * (gsize)launch->scratch_columns + 1) * cas_tile_rows(shape) +
                          launch->scratch_partials);
}

/* Consecutive tasks that share their launches. */
typedef struct {
  CasLaunch launch; /* with their most passes and tiles */
  int count;
  int n_sets; /* the most of any, as are the next three */
  int n_sums;
  double tile_work;
  double task_work;
  double work; /* of one epoch of them all */
} Batch;

typedef struct {
  const CasClTuning *tuning;
  int compute_units;
  GArray *launches;
} Schedule;

static Batch with_task(Batch batch, const CasClShape *shape, const CasLaunchTask *task) {
  int n_units = task->n_nodes - task->first_live;
  int n_columns = n_units + (task->kind == CAS_TASK_SEARCH ? task->layout.n_outputs : 0);
  int n_partials = shape->team > 1 ? task->n_sums * shape->team : 0;
  gboolean has_all_rows = task->kind == CAS_TASK_FIT || task->kind == CAS_TASK_FREEZE;
  int n_tiles = task->layout.first_tile[has_all_rows ? CAS_N_PARTS : CAS_VALIDATION];
  double tile_work = cas_tile_rows(shape) * cas_row_work(task->n_weights, n_columns);
  CasLaunch *launch = &batch.launch;
  launch->passes = MAX(launch->passes, task->passes);
  launch->end_tile = MAX(launch->end_tile, n_tiles);
  launch->scratch_columns = MAX(launch->scratch_columns, n_columns);
  launch->scratch_partials =
      MAX(launch->scratch_partials, (n_partials + shape->width - 1) / shape->width * shape->width);
  batch.count++;
  batch.n_sets = MAX(batch.n_sets, task->n_sets);
  batch.n_sums = MAX(batch.n_sums, task->n_sums);
  batch.tile_work = MAX(batch.tile_work, tile_work);
  batch.task_work = MAX(batch.task_work, n_tiles * tile_work);
  batch.work += n_tiles * tile_work;
  return batch;
}

/* `share` is the most that falls to one work-group. */
static double seconds_for(const CasClTuning *tuning, double work, double share) {
  return fmax(work / tuning->speed, share / tuning->group_speed);
}

static void add(Schedule *schedule, CasLaunch launch, int steps, int across, int down,
                double seconds) {
  launch.steps = steps;
  g_array_append_vals(schedule->launches, &(CasPlannedLaunch){launch, across, down, seconds}, 1);
}

static void add_whole_epochs(Schedule *schedule, const Batch *batch, double epoch_seconds) {
  CasLaunch launch = batch->launch;
  int most = (int)CLAMP(CAS_CL_LAUNCH_BUDGET / epoch_seconds, 1, launch.passes);
  for (int left = batch->launch.passes; left > 0; left -= most) {
    launch.passes = MIN(left, most);
    add(schedule, launch, CAS_ALL_STEPS, 1, batch->count, launch.passes * epoch_seconds);
  }
}

/* Of a launch that has `n_tiles` of each task, on `across` work-groups. */
static double pass_seconds(const Schedule *schedule, const Batch *batch, int n_tiles, int across) {
  return seconds_for(schedule->tuning, fmin(batch->work, batch->tile_work * n_tiles * batch->count),
                     ceil((double)n_tiles / across) * batch->tile_work);
}

static void add_spread_epochs(Schedule *schedule, const Batch *batch, int across) {
  CasLaunch launch = batch->launch;
  int n_tiles = launch.end_tile;
  int most = n_tiles;
  while (most > 1 && pass_seconds(schedule, batch, most, across) > CAS_CL_LAUNCH_BUDGET)
    most = (most + 1) / 2;
  gboolean gathers_apart =
      (double)GATHERING_WORK * batch->n_sets * batch->n_sums / schedule->tuning->group_speed >
      2 * schedule->tuning->launch_seconds;
  launch.passes = 1;
  for (int pass = 0; pass < batch->launch.passes; pass++) {
    for (launch.first_tile = 0; launch.first_tile < n_tiles; launch.first_tile += most) {
      launch.end_tile = MIN(launch.first_tile + most, n_tiles);
      add(schedule, launch, CAS_STEP_PASS, across, batch->count,
          pass_seconds(schedule, batch, most, across));
    }
    if (gathers_apart)
      add(schedule, launch, CAS_STEP_GATHER, (batch->n_sums - 1) / SUMS_A_GATHERER + 1,
          batch->count, 0);
    add(schedule, launch, CAS_STEP_FINISH | (gathers_apart ? 0 : CAS_STEP_GATHER), 1, batch->count,
        0);
  }
}

static int most_groups(const CasClShape *shape, const CasLaunch *launch) {
  return (int)MAX(MAX_SCRATCH_BYTES / cas_scratch_bytes(shape, launch), 1);
}

static void add_batch(Schedule *schedule, const Batch *batch) {
  const CasClTuning *tuning = schedule->tuning;
  int wanted = (GROUPS_A_UNIT * schedule->compute_units - 1) / batch->count + 1;
  int room = most_groups(tuning->shape, &batch->launch) / batch->count;
  int across = CLAMP(MIN(wanted, room), 1, batch->n_sets);
  /* The sets go round evenly. */
  across = (batch->n_sets - 1) / ((batch->n_sets - 1) / across + 1) + 1;
  double whole = seconds_for(tuning, batch->work, batch->task_work);
  double spread =
      pass_seconds(schedule, batch, batch->launch.end_tile, across) + 2 * tuning->launch_seconds;
  /* Tasks that are enough for every compute unit are spread only if they are far from even. */
  spread *= batch->count >= schedule->compute_units && tuning->launch_seconds > 0 ? UNEVEN : 1;
  if (whole <= MIN(spread, CAS_CL_LAUNCH_BUDGET))
    add_whole_epochs(schedule, batch, whole);
  else
    add_spread_epochs(schedule, batch, across);
}

GArray *cas_schedule(const CasClTuning *tuning, int compute_units, CasLaunchTask *const *tasks,
                     int n_tasks) {
  Schedule schedule = {tuning, compute_units, g_array_new(FALSE, FALSE, sizeof(CasPlannedLaunch))};
  for (int first = 0; first < n_tasks;) {
    Batch batch = with_task((Batch){.launch.first_task = first}, tuning->shape, tasks[first]);
    for (first++; first < n_tasks; first++) {
      Batch larger = with_task(batch, tuning->shape, tasks[first]);
      if (larger.count > most_groups(tuning->shape, &larger.launch) ||
          larger.count * larger.tile_work / tuning->speed > CAS_CL_LAUNCH_BUDGET)
        break;
      batch = larger;
    }
    add_batch(&schedule, &batch);
  }
  return schedule.launches;
}
