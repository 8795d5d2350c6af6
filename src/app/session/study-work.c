#include "app/session/study-work.h"

#include "core/error.h"
#include "core/file.h"
#include "figures/race/timeline.h"
#include "figures/study/figures.h"
#include "report/report.h"
#include "study/folder.h"
#include "study/kept.h"
#include "study/outside.h"
#include "study/papers/gedeon.h"

/* An animation is for a screen. */
static const CasPage animation_page = {264, 174, .dpi = 96};

void cas_study_work_free(gpointer data) {
  CasStudyWork *work = data;
  g_free(work->path);
  g_clear_pointer(&work->request, cas_study_request_free);
  g_clear_pointer(&work->source, cas_study_source_free);
  g_clear_pointer(&work->study, cas_study_unref);
  g_clear_pointer(&work->race, cas_race_unref);
  g_clear_pointer(&work->run, cas_run_unref);
  g_clear_object(&work->cancellable);
  g_free(work);
}

static gboolean keep(CasStudyWork *work, CasStudyPlan *plan, GError **error) {
  if (g_cancellable_set_error_if_cancelled(work->cancellable, error))
    return FALSE;
  work->study = cas_keep_study(plan, error);
  work->is_to_run = TRUE;
  return work->study != NULL;
}

gboolean cas_study_work_plan(gpointer data, GError **error) {
  CasStudyWork *work = data;
  return cas_study_request_complete(work->request, error) &&
         keep(work, work->request->plan, error) &&
         cas_study_request_note(work->request, work->study->folder, error);
}

gboolean cas_study_work_gedeon(gpointer data, GError **error) {
  CasStudyWork *work = data;
  g_autoptr(CasStudyPlan) plan = cas_gedeon_plan(work->path, CAS_GEDEON_SEEDS, "auto", error);
  return plan && keep(work, plan, error);
}

gboolean cas_study_work_open(gpointer data, GError **error) {
  CasStudyWork *work = data;
  if (!cas_is_study_folder(work->path))
    return cas_fail(error, CAS_ERROR_DATA, _("That folder holds no study: it has no study.json."));
  work->study = cas_study_open(work->path, error);
  if (work->study && work->study->plan->is_race)
    work->race = cas_race_read(work->study, 0, NULL);
  return work->study != NULL;
}

gboolean cas_study_work_resume(gpointer data, GError **error) {
  CasStudyWork *work = data;
  if (!cas_study_work_open(work, error))
    return FALSE;
  /* Nobody else has this plan yet. */
  CasStudyPlan *plan = work->study->plan;
  if (!g_str_equal(plan->version, CAS_VERSION))
    return cas_fail(error, CAS_ERROR_DATA,
                    _("Cascade Lab %s began it, and this version might give other results."),
                    plan->version);
  for (int dataset = 0; dataset < (int)plan->datasets->len; dataset++) {
    g_autoptr(CasStudySource) source =
        cas_study_find_source(work->study, dataset, work->source, work->cancellable, error);
    if (!source)
      return FALSE;
    ((CasStudyData *)plan->datasets->pdata[dataset])->problem = cas_problem_ref(source->problem);
  }
  work->is_to_run = TRUE;
  return TRUE;
}

gboolean cas_study_work_read_run(gpointer data, GError **error) {
  CasStudyWork *work = data;
  g_autoptr(CasTrial) failed = cas_study_job_erred(work->path, work->job)
                                   ? cas_study_read_trial(work->path, work->job)
                                   : NULL;
  if (failed && failed->failure)
    return cas_fail(error, CAS_ERROR_DATA, _("It failed, and left no network: %s"),
                    failed->failure);
  work->run = cas_study_read_run(work->path, work->job, error);
  return work->run != NULL;
}

gboolean cas_study_work_read_data(gpointer data, GError **error) {
  CasStudyWork *work = data;
  CasDataChoices *choices = cas_data_choices_new(work->path);
  work->source = cas_study_source_load(choices, work->cancellable, error);
  cas_data_choices_free(choices);
  return work->source != NULL;
}

gboolean cas_study_work_find_data(gpointer data, GError **error) {
  CasStudyWork *work = data;
  g_autoptr(CasStudySource) open = work->source;
  work->source =
      cas_study_find_source(work->study, work->job.dataset, open, work->cancellable, error);
  return work->source != NULL;
}

gboolean cas_study_work_add_outside(gpointer data, GError **error) {
  CasStudyWork *work = data;
  g_autoptr(CasStudy) before = work->study;
  work->study = cas_study_add_outside(before, work->path, NULL, TRUE, work->cancellable, error);
  return work->study != NULL;
}

char *cas_study_file_stem(const CasStudyPlan *plan, const char *what) {
  const char *name = plan->paper ? plan->paper : cas_plan_data(plan, 0)->name;
  g_autofree char *start = g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), 40));
  return g_strjoin("-", g_strdelimit(start, "/.", '-'), what, NULL);
}

gboolean cas_study_work_report(gpointer data, GError **error) {
  const CasStudyWork *work = data;
  return cas_report_write_study(work->study, work->path, FALSE, work->cancellable, error);
}

gboolean cas_study_work_report_folder(gpointer data, GError **error) {
  CasStudyWork *work = data;
  g_autofree char *parent = g_steal_pointer(&work->path);
  g_autofree char *stem = cas_study_file_stem(work->study->plan, "report");
  for (int number = 1; !work->path || g_file_test(work->path, G_FILE_TEST_EXISTS); number++) {
    g_autofree char *name = g_strdup_printf(number == 1 ? "%s" : "%s-%d", stem, number);
    g_free(work->path);
    work->path = g_build_filename(parent, name, NULL);
  }
  return cas_study_write_report(work->study, &(CasPage){.dpi = CAS_USUAL_DPI}, work->path, error);
}

gboolean cas_study_work_splits(gpointer data, GError **error) {
  const CasStudyWork *work = data;
  g_autoptr(GBytes) csv = cas_study_splits_csv(work->study, error);
  return csv &&
         cas_file_write(work->path, g_bytes_get_data(csv, NULL), g_bytes_get_size(csv), error);
}

gboolean cas_study_work_animation(gpointer data, GError **error) {
  CasStudyWork *work = data;
  return cas_race_animate(work->race, &animation_page, work->path, &work->progress,
                          work->cancellable, error);
}
