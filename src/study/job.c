#include "study/job.h"

/* Enough for a replay, and little enough that saving does not take longer than training. */
#define PLAIN_FRAMES_KEPT 60
/* Rows outweigh the rest of a trial, and figures draw only a typical one with them. */
#define TRIALS_WITH_ROWS 30
/* A small network keeps one work-group busy, so a GPU is given several at a time. */
#define MIN_OPENCL_THREADS 8

CasRunner *cas_job_start(const CasStudyPlan *plan, CasJob job, const CasSplit *split, int threads,
                         CasEncoderCache *encoders) {
  const CasStudyData *data = cas_plan_data(plan, job.dataset);
  const CasEntrant *entrant = cas_plan_entrant(plan, job.entrant);
  g_autoptr(CasSettings) settings = cas_entrant_settings(entrant, data->task, NULL);
  ((CasCommonSettings *)cas_settings_edit(settings))->is_swept = plan->axes->len > 0;
  CasExperiment experiment = {.problem = data->problem,
                              .algorithm = entrant->algorithm,
                              .preset = entrant->preset,
                              .settings = settings,
                              .seed = cas_plan_seed(plan, job.dataset, job.trial),
                              .device = plan->device,
                              .threads = threads,
                              .split = split,
                              .encoders = encoders,
                              .split_note = data->split,
                              .split_by = data->split_by};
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

int cas_job_threads(const CasStudyPlan *plan, int threads) {
  int least = g_str_has_prefix(plan->device, "opencl") ? MIN_OPENCL_THREADS : 1;
  return threads > 0 ? threads : MAX((int)g_get_num_processors(), least);
}
