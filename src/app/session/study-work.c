#include "app/session/study-work.h"

#include "core/error.h"
#include "figures/study/figures.h"
#include "study/folder.h"
#include "study/papers/gedeon.h"

void cas_study_work_free(gpointer data) {
  CasStudyWork *work = data;
  g_free(work->path);
  g_clear_pointer(&work->choices, cas_data_choices_free);
  g_clear_pointer(&work->problem, cas_problem_unref);
  g_clear_pointer(&work->plan, cas_study_plan_unref);
  g_clear_pointer(&work->study, cas_study_unref);
  g_clear_pointer(&work->run, cas_run_unref);
  g_free(work->report);
  g_free(work);
}

static char *short_name(const CasStudyPlan *plan) {
  const char *name = plan->paper ? plan->paper : cas_plan_data(plan, 0)->name;
  return g_strdelimit(g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), 40)), "/.", '-');
}

static gboolean prepare_folder(CasStudyWork *work, GError **error) {
  g_autofree char *stem = short_name(work->plan);
  g_autofree char *fingerprint = cas_study_fingerprint(work->plan);
  g_autofree char *name = g_strdup_printf("%s-%.12s", stem, fingerprint);
  g_autofree char *folder =
      g_build_filename(g_get_user_data_dir(), "cascade-lab", "studies", name, NULL);
  work->study = cas_study_new(work->plan, folder);
  return cas_study_folder_prepare(folder, work->plan, error);
}

gboolean cas_study_work_plan(gpointer data, GError **error) {
  CasStudyWork *work = data;
  g_autoptr(CasProblem) problem =
      work->choices->for_preset && work->problem->split_guessed
          ? cas_data_choices_draft(work->choices, work->problem->table, error)
          : cas_problem_ref(work->problem);
  return problem && cas_study_plan_add_data(work->plan, work->choices->source, problem, error) &&
         prepare_folder(work, error);
}

gboolean cas_study_work_gedeon(gpointer data, GError **error) {
  CasStudyWork *work = data;
  work->plan = cas_gedeon_plan(work->path, CAS_GEDEON_SEEDS, "auto", error);
  return work->plan && prepare_folder(work, error);
}

gboolean cas_study_work_open(gpointer data, GError **error) {
  CasStudyWork *work = data;
  if (!cas_is_study_folder(work->path))
    return cas_fail(error, CAS_ERROR_DATA, _("That folder holds no study: it has no study.json."));
  work->study = cas_study_open(work->path, error);
  return work->study != NULL;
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

gboolean cas_study_work_report(gpointer data, GError **error) {
  CasStudyWork *work = data;
  g_autofree char *stem = short_name(work->study->plan);
  for (int number = 1; !work->report || g_file_test(work->report, G_FILE_TEST_EXISTS); number++) {
    g_autofree char *name =
        g_strdup_printf(number == 1 ? "%s-report" : "%s-report-%d", stem, number);
    g_free(work->report);
    work->report = g_build_filename(work->path, name, NULL);
  }
  return cas_study_write_report(work->study, &(CasPage){.dpi = CAS_USUAL_DPI}, work->report, error);
}
