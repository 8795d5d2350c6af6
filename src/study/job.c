#include "study/job.h"

#include "core/memory.h"

/* Enough for a replay, and little enough that saving does not take longer than training. */
#define PLAIN_FRAMES_KEPT 60
/* Rows outweigh the rest of a trial, and figures draw only a typical one with them. */
#define TRIALS_WITH_ROWS 30
/* Runs on an OpenCL device share their launches, so it is given many at a time: as many as have
 * this many cells between them, and half of the free memory. */
#define MAX_OPENCL_RUNS 64
#define OPENCL_CELLS 3e7
#define BYTES_A_RUN 4e7
#define BYTES_A_CELL 32

static int count_opencl_runs(const CasStudyPlan *plan) {
  double cells = 1;
  for (int dataset = 0; dataset < (int)plan->datasets->len; dataset++) {
    const CasTable *table = cas_plan_data(plan, dataset)->problem->table;
    cells = MAX(cells, (double)table->n_rows * table->columns->len);
  }
  return (int)CLAMP(OPENCL_CELLS / cells, 1, MAX_OPENCL_RUNS);
}

CasRunner *cas_job_start(const CasStudyPlan *plan, CasJob job, const CasSplit *split, int threads,
                         CasEncoderCache *encoders) {
  const CasStudyData *data = cas_plan_data(plan, job.dataset);
  const CasEntrant *entrant = cas_plan_entrant(plan, job.entrant);
  g_autoptr(CasSettings) settings = cas_entrant_settings(entrant, data->task, NULL);
  ((CasCommonSettings *)cas_settings_edit(settings))->is_swept = plan->axes->len > 0;
  CasExperiment experiment = {
      .problem = data->problem,
      .algorithm = entrant->algorithm,
      .preset = entrant->preset,
      .settings = settings,
      .seed = cas_plan_seed(plan, job.dataset, job.trial),
      .device = plan->device,
      .threads = threads,
      .split = split,
      .encoders = encoders,
      .split_note = data->split,
      .split_by = data->split_by,
      .n_runs = plan->is_race ? 1
                              : MIN(count_opencl_runs(plan),
                                    cas_plan_trials(plan, job.dataset) * (int)plan->entrants->len)};
  return cas_runner_start(&experiment, FALSE);
}

static void thin_replay(CasRun *run) {
  GPtrArray *frames = run->history.frames;
  int stride = (int)frames->len / PLAIN_FRAMES_KEPT + 1;
  for (int index = (int)frames->len - 2; index > 0; index--)
    if (index % stride != 0 && !cas_frame_is_structural(frames->pdata[index]) &&
        cas_history_frame(&run->history, index + 1)->event.kind != CAS_EVENT_UNIT_ADDED)
      g_ptr_array_remove_index(frames, index);
}

CasRun *cas_job_record(const CasStudyPlan *plan, const CasRun *run) {
  if (plan->is_race)
    return cas_run_copy(run);
  CasRun *record = cas_run_with_few_rows(run);
  thin_replay(record);
  cas_run_drop_frontier(record);
  return record;
}

CasTrial *cas_job_trial(CasJob job, const CasRun *run, gboolean is_brief) {
  if (is_brief)
    return cas_trial_new_brief(run);
  if (job.trial < TRIALS_WITH_ROWS || !run->setup->kept[CAS_TRAIN])
    return cas_trial_new(run);
  g_autoptr(CasRun) bare = cas_run_with_few_rows(run);
  for (int part = 0; part < CAS_N_PARTS; part++)
    g_clear_pointer(&bare->setup->kept[part], cas_kept_rows_unref);
  CasTrial *trial = cas_trial_new(bare);
  trial->has_lost_rows = TRUE;
  return trial;
}

int cas_job_threads(int threads) {
  return threads > 0 ? threads : (int)g_get_num_processors();
}

int cas_job_opencl_threads(const CasStudyPlan *plan) {
  int runs = count_opencl_runs(plan);
  double each = BYTES_A_RUN + BYTES_A_CELL * OPENCL_CELLS / runs;
  return (int)CLAMP(cas_memory_available() / 2 / each, 1, runs);
}
