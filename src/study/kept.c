#include "study/kept.h"

#include "core/file.h"
#include "study/folder.h"

#include <errno.h>
#include <glib/gstdio.h>

#define MAX_STEM_CHARACTERS 40

static char *kept_folder(void) {
  return g_build_filename(g_get_user_data_dir(), "cascade-lab", "studies", NULL);
}

char *cas_plan_name(const CasStudyPlan *plan) {
  const GPtrArray *entrants = plan->axes->len > 0 ? plan->bases : plan->entrants;
  GString *name = g_string_new(NULL);
  for (guint e = 0; e < entrants->len; e++)
    g_string_append_printf(name, "%s%s", e > 0 ? ", " : "",
                           ((const CasEntrant *)entrants->pdata[e])->label);
  for (int axis = 0; axis < (int)plan->axes->len; axis++)
    g_string_append_printf(name, "%s%s", axis > 0 ? ", " : ": ", cas_plan_axis(plan, axis)->key);
  return g_string_free(name, FALSE);
}

static void free_kept(gpointer data) {
  CasKeptStudy *kept = data;
  g_free(kept->folder);
  g_free(kept->name);
  g_free(kept->data);
  g_date_time_unref(kept->started);
  g_free(kept);
}

static CasKeptStudy *look_at(const char *folder) {
  g_autoptr(CasStudyPlan) plan = cas_study_plan_load(folder, NULL);
  if (!plan)
    return NULL;
  CasKeptStudy *kept = g_new(CasKeptStudy, 1);
  int n_jobs = cas_plan_count_runs(plan);
  int n_results = cas_study_count_results(folder);
  *kept = (CasKeptStudy){g_strdup(folder),
                         cas_plan_name(plan),
                         cas_plan_data_names(plan),
                         cas_plan_kind(plan),
                         g_date_time_ref(plan->started),
                         MIN(n_results, n_jobs),
                         n_jobs};
  return kept;
}

static int newest_first(gconstpointer a, gconstpointer b) {
  const CasKeptStudy *x = *(CasKeptStudy *const *)a;
  const CasKeptStudy *y = *(CasKeptStudy *const *)b;
  int order = g_date_time_compare(y->started, x->started);
  return order != 0 ? order : strcmp(y->folder, x->folder);
}

GPtrArray *cas_kept_studies(void) {
  GPtrArray *studies = g_ptr_array_new_with_free_func(free_kept);
  g_autofree char *home = kept_folder();
  g_autoptr(GDir) all = g_dir_open(home, 0, NULL);
  for (const char *name = all ? g_dir_read_name(all) : NULL; name; name = g_dir_read_name(all)) {
    g_autofree char *folder = g_build_filename(home, name, NULL);
    CasKeptStudy *kept = look_at(folder);
    if (kept)
      g_ptr_array_add(studies, kept);
  }
  g_ptr_array_sort(studies, newest_first);
  return studies;
}

static gboolean can_go_on_in(const char *folder, const CasStudyPlan *plan) {
  g_autoptr(CasStudyPlan) earlier = plan->is_race ? NULL : cas_study_plan_load(folder, NULL);
  return earlier && earlier->entrants->len == plan->entrants->len &&
         cas_study_count_results(folder) < cas_plan_count_runs(plan);
}

CasStudy *cas_keep_study(CasStudyPlan *plan, GError **error) {
  const char *name = plan->paper ? plan->paper : cas_plan_data(plan, 0)->name;
  g_autofree char *stem = g_strdelimit(
      g_utf8_substring(name, 0, MIN(g_utf8_strlen(name, -1), MAX_STEM_CHARACTERS)), "/.", '-');
  g_autofree char *fingerprint = cas_study_fingerprint(plan);
  g_autofree char *home = kept_folder();
  if (!cas_file_make_folder(home, error))
    return NULL;
  /* Making the folder is what claims it, as another window may want the same name. */
  for (int number = 1;; number++) {
    g_autofree char *folder = g_strdup_printf(number == 1 ? "%s/%s-%.12s" : "%s/%s-%.12s-%d", home,
                                              stem, fingerprint, number);
    if (g_mkdir(folder, 0777) == 0 || errno != EEXIST || can_go_on_in(folder, plan))
      return cas_study_folder_prepare(folder, plan, error) ? cas_study_new(plan, folder) : NULL;
  }
}

/* It follows no link. The plan goes last, so that what is left after a failure is still listed. */
static gboolean delete_all(const char *root) {
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(paths, g_strdup(root));
  for (guint i = 0; i < paths->len; i++) {
    const char *path = paths->pdata[i];
    g_autoptr(GDir) all =
        g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? NULL : g_dir_open(path, 0, NULL);
    for (const char *name = all ? g_dir_read_name(all) : NULL; name; name = g_dir_read_name(all))
      g_ptr_array_insert(paths, i == 0 && g_str_equal(name, CAS_PLAN_FILE) ? 1 : -1,
                         g_build_filename(path, name, NULL));
  }
  for (guint i = paths->len; i > 0; i--)
    if (g_remove(paths->pdata[i - 1]) != 0)
      return FALSE;
  return TRUE;
}

gboolean cas_delete_kept_study(const char *folder, GError **error) {
  g_autofree char *home = kept_folder();
  g_autoptr(GFile) parent = g_file_new_for_path(home);
  g_autoptr(GFile) file = g_file_new_for_path(folder);
  const char *path = g_file_peek_path(file);
  g_autofree char *shown = g_filename_display_name(folder);
  if (!g_file_has_parent(file, parent) || !cas_is_study_folder(path))
    return cas_fail(error, CAS_ERROR_DATA, _("“%s” is not one of the kept studies."), shown);
  if (delete_all(path))
    return TRUE;
  const char *reason = g_strerror(errno);
  return cas_fail(error, CAS_ERROR_DATA, _("Cannot delete “%s”: %s."), shown, reason);
}
