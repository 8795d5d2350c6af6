#include "study/folder.h"

#include "core/error.h"
#include "core/file.h"
#include "run/run-file.h"
#include "study/job.h"
#include "study/splits-file.h"
#include "study/standings.h"

#include <glib/gstdio.h>

#define FAILURE_EXTENSION ".failed"

static char *job_path(const char *folder, CasJob job, const char *extension) {
  g_autofree char *name =
      g_strdup_printf("d%d-a%d-t%d%s", job.dataset + 1, job.entrant + 1, job.trial + 1, extension);
  return g_build_filename(folder, "runs", name, NULL);
}

gboolean cas_is_study_folder(const char *path) {
  g_autofree char *file = g_build_filename(path, CAS_PLAN_FILE, NULL);
  return g_file_test(file, G_FILE_TEST_IS_REGULAR);
}

static gboolean check_is_same(const CasStudyPlan *existing, const CasStudyPlan *plan,
                              const char *shown, GError **error) {
  g_autofree char *theirs = cas_study_fingerprint(existing);
  g_autofree char *ours = cas_study_fingerprint(plan);
  if (g_str_equal(theirs, ours))
    return TRUE;
  for (int d = 0; d < (int)MIN(existing->datasets->len, plan->datasets->len); d++) {
    const CasStudyData *then = cas_plan_data(existing, d);
    const CasStudyData *now = cas_plan_data(plan, d);
    if (g_str_equal(then->source, now->source) && g_strcmp0(then->sha256, now->sha256) != 0)
      return cas_fail(error, CAS_ERROR_DATA,
                      _("“%s” holds a different study: “%s” has changed since. Choose another "
                        "folder."),
                      shown, now->source);
  }
  return cas_fail(error, CAS_ERROR_DATA,
                  _("“%s” holds a different study (other data, split, algorithms, settings, runs, "
                    "device or version). Choose another folder."),
                  shown);
}

static gboolean place_plan(const char *folder, const char *runs, const CasStudyPlan *plan,
                           GError **error) {
  g_autofree char *shown = g_filename_display_name(folder);
  /* The plan is written before runs/ is made, so results without one are somebody else's. */
  gboolean has_runs = g_file_test(runs, G_FILE_TEST_EXISTS);
  if (cas_is_study_folder(folder)) {
    g_autoptr(CasStudyPlan) existing = cas_study_plan_load(folder, error);
    return existing && check_is_same(existing, plan, shown, error);
  }
  if (has_runs)
    return cas_fail(error, CAS_ERROR_DATA,
                    _("“%s” has a folder “runs” but no study. Choose another folder."), shown);
  return cas_file_make_folder(folder, error) && cas_study_plan_save(plan, folder, error);
}

gboolean cas_study_folder_prepare(const char *folder, const CasStudyPlan *plan, GError **error) {
  g_autofree char *runs = g_build_filename(folder, "runs", NULL);
  return place_plan(folder, runs, plan, error) && cas_file_make_folder(runs, error) &&
         cas_study_splits_save(plan, folder, error);
}

CasRun *cas_study_read_run(const char *folder, CasJob job, GError **error) {
  g_autofree char *path = job_path(folder, job, CAS_RUN_EXTENSION);
  return cas_run_load(path, error);
}

static CasTrial *read_trial(const char *folder, CasJob job, gboolean is_brief) {
  g_autoptr(CasRun) run = cas_study_read_run(folder, job, NULL);
  if (run)
    return cas_job_trial(job, run, is_brief);
  g_autofree char *path = job_path(folder, job, FAILURE_EXTENSION);
  g_autofree char *text = NULL;
  if (!g_file_get_contents(path, &text, NULL, NULL))
    return NULL;
  g_autofree char *failure = g_utf8_make_valid(text, -1);
  return cas_trial_new_failed(failure);
}

CasTrial *cas_study_read_trial(const char *folder, CasJob job) {
  return read_trial(folder, job, FALSE);
}

int cas_study_count_results(const char *folder) {
  g_autofree char *path = g_build_filename(folder, "runs", NULL);
  g_autoptr(GDir) runs = g_dir_open(path, 0, NULL);
  int count = 0;
  for (const char *name = runs ? g_dir_read_name(runs) : NULL; name; name = g_dir_read_name(runs))
    count += g_str_has_suffix(name, CAS_RUN_EXTENSION) || g_str_has_suffix(name, FAILURE_EXTENSION);
  return count;
}

gboolean cas_study_job_erred(const char *folder, CasJob job) {
  g_autofree char *path = job_path(folder, job, FAILURE_EXTENSION);
  return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* Threads would queue for the disk's flushes, and a file that a power cut has damaged is only run
 * again. The second attempt is for its message. */
static gboolean write_unflushed(const char *path, GBytes *bytes, GError **error) {
  gsize size = 0;
  const char *data = g_bytes_get_data(bytes, &size);
  return g_file_set_contents_full(
             path, data, (gssize)size,
             G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0666, NULL) ||
         cas_file_write(path, data, size, error);
}

gboolean cas_study_write_result(const char *folder, CasJob job, const CasRun *run,
                                const char *failure, GError **error) {
  g_autofree char *failure_path = job_path(folder, job, FAILURE_EXTENSION);
  g_autofree char *path = job_path(folder, job, CAS_RUN_EXTENSION);
  if (!run)
    return cas_file_write(failure_path, failure, strlen(failure), error);
  g_autoptr(GBytes) zip = cas_run_pack(run, error);
  if (!zip || !write_unflushed(path, zip, error))
    return FALSE;
  (void)g_remove(failure_path);
  return TRUE;
}

/* Takes the jobs. */
static void read_missing(CasStudy *study, GArray *jobs, gboolean is_brief) {
  for (guint i = 0; i < jobs->len; i++) {
    CasJob job = g_array_index(jobs, CasJob, i);
    const CasTrial *known = cas_study_trial(study, job);
    if (known && (is_brief || known->result || known->failure))
      continue;
    g_autoptr(CasTrial) trial = read_trial(study->folder, job, is_brief);
    if (trial)
      cas_study_set_trial(study, job, trial);
  }
  g_array_unref(jobs);
}

void cas_study_gather(CasStudy *study) {
  if (!study->folder)
    return;
  GArray *jobs = NULL;
  for (int round = 0; (jobs = cas_study_round(study, round)); round++)
    read_missing(study, jobs, cas_plan_kind(study->plan) == CAS_STUDY_SWEEP);
  cas_sweep_choose(study);
  read_missing(study, cas_sweep_winning_jobs(study), FALSE);
}

CasStudy *cas_study_open(const char *folder, GError **error) {
  g_autoptr(CasStudyPlan) plan = cas_study_plan_load(folder, error);
  CasStudy *study = plan ? cas_study_new(plan, folder) : NULL;
  if (study)
    cas_study_gather(study);
  return study;
}
