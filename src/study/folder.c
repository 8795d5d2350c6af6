#include "study/folder.h"

#include "core/error.h"
#include "core/file.h"
#include "core/json.h"
#include "run/run-file.h"

#include <glib/gstdio.h>

#define FORMAT "cascade-lab-study"
#define VERSION 1
#define PLAN_FILE "study.json"
#define FAILURE_EXTENSION ".failed"

static char *job_path(const char *folder, CasJob job, const char *extension) {
  g_autofree char *name =
      g_strdup_printf("d%d-a%d-t%d%s", job.dataset + 1, job.entrant + 1, job.trial + 1, extension);
  return g_build_filename(folder, "runs", name, NULL);
}

gboolean cas_is_study_folder(const char *path) {
  g_autofree char *file = g_build_filename(path, PLAN_FILE, NULL);
  return g_file_test(file, G_FILE_TEST_IS_REGULAR);
}

/* Each entrant in full, so that its id alone brings it back. */
static char *full_id(const CasEntrant *entrant) {
  GString *id = g_string_new(entrant->algorithm->id);
  if (entrant->preset)
    g_string_append_printf(id, ":preset=%s", entrant->preset);
  for (char **assignment = entrant->assignments; *assignment; assignment++)
    g_string_append_printf(id, ":%s", *assignment);
  return g_string_free(id, FALSE);
}

char *cas_study_fingerprint(const CasStudyPlan *plan) {
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text, "%s %d %" G_GUINT64_FORMAT " %d %s", plan->version, plan->n_seeds,
                  plan->first_seed, plan->folds, plan->device);
  for (int d = 0; d < (int)plan->datasets->len; d++)
    g_string_append_printf(text, "\n%s %s %d", cas_plan_data(plan, d)->content,
                           cas_plan_data(plan, d)->sha256 ? cas_plan_data(plan, d)->sha256 : "",
                           cas_plan_data(plan, d)->only_entrant);
  for (int e = 0; e < (int)plan->entrants->len; e++) {
    g_autofree char *id = full_id(cas_plan_entrant(plan, e));
    g_string_append_printf(text, "\n%s", id);
  }
  return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
}

static void write_data(JsonBuilder *json, const CasStudyData *data) {
  cas_json_begin_object(json, NULL);
  cas_json_add_text(json, "name", data->name);
  cas_json_add_text(json, "source", data->source);
  cas_json_add_text(json, "sha256", data->sha256);
  cas_json_add_text(json, "content", data->content);
  cas_json_add_text(json, "task", cas_task_id(data->task));
  cas_json_add_text(json, "question", data->question);
  cas_json_add_text(json, "split_by", cas_split_by_id(data->split_by));
  cas_json_add_text(json, "split", data->split);
  for (int part = 0; part < CAS_N_PARTS; part++)
    cas_json_add_int(json, cas_part_id(part), data->n_rows[part]);
  cas_json_add_int(json, "folds", data->n_folds);
  cas_json_add_int(json, "grouped", data->is_grouped);
  cas_json_add_int(json, "resampled", data->resampled);
  cas_json_add_int(json, "only_algorithm", data->only_entrant + 1);
  cas_json_begin_array(json, "baseline");
  for (guint trial = 0; trial < data->baseline->len; trial++) {
    cas_json_begin_object(json, NULL);
    cas_json_add_real(json, "error", g_array_index(data->baseline, double, trial));
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
  json_builder_end_object(json);
}

static char *plan_to_text(const CasStudyPlan *plan) {
  g_autoptr(JsonBuilder) json = json_builder_new();
  g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, plan->first_seed);
  cas_json_begin_object(json, NULL);
  cas_json_add_text(json, "format", FORMAT);
  cas_json_add_int(json, "version", VERSION);
  cas_json_add_text(json, "program_version", plan->version);
  cas_json_add_text(json, "command", plan->command);
  cas_json_add_text(json, "paper", plan->paper);
  cas_json_add_text(json, "device", plan->device);
  cas_json_add_text(json, "first_seed", seed);
  cas_json_add_int(json, "seeds", plan->n_seeds);
  cas_json_add_int(json, "folds", plan->folds);
  cas_json_begin_array(json, "algorithms");
  for (int e = 0; e < (int)plan->entrants->len; e++) {
    g_autofree char *settings = full_id(cas_plan_entrant(plan, e));
    cas_json_begin_object(json, NULL);
    cas_json_add_text(json, "id", cas_plan_entrant(plan, e)->id);
    cas_json_add_text(json, "label", cas_plan_entrant(plan, e)->label);
    cas_json_add_text(json, "settings", settings);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
  cas_json_begin_array(json, "datasets");
  for (int d = 0; d < (int)plan->datasets->len; d++)
    write_data(json, cas_plan_data(plan, d));
  json_builder_end_array(json);
  json_builder_end_object(json);
  return cas_json_to_text(json, TRUE);
}

static char *optional_text(CasJsonReader *json, JsonObject *object, const char *name) {
  return cas_json_has(object, name) ? g_strdup(cas_json_text(json, object, name)) : NULL;
}

static void read_data(CasJsonReader *json, JsonObject *object, CasStudyPlan *plan, int *runs_left) {
  static const char *const tasks[] = {"classification", "regression", NULL};
  CasStudyData *data = cas_study_plan_add_blank_data(plan, cas_json_text(json, object, "name"));
  data->source = g_strdup(cas_json_text(json, object, "source"));
  data->sha256 = optional_text(json, object, "sha256");
  data->content = g_strdup(cas_json_text(json, object, "content"));
  data->task = CAS_TASK_CLASSIFICATION + cas_json_choice(json, object, "task", tasks);
  if (cas_json_has(object, "split_by")) {
    data->split_by = cas_read_split_by(json, object);
    data->question = g_strdup(cas_json_text(json, object, "question"));
    data->split = g_strdup(cas_json_text(json, object, "split"));
  }
  for (int part = 0; part < CAS_N_PARTS; part++)
    data->n_rows[part] = cas_json_int(json, object, cas_part_id(part), 0, G_MAXINT / 2);
  data->n_folds = cas_json_int(json, object, "folds", 1, *runs_left / plan->n_seeds);
  *runs_left -= data->n_folds * plan->n_seeds;
  data->is_grouped = cas_json_int(json, object, "grouped", 0, 1);
  data->resampled = cas_json_int(json, object, "resampled", 0, 1);
  data->only_entrant =
      cas_json_int(json, object, "only_algorithm", 0, (int)plan->entrants->len) - 1;
  for (int trial = 0; trial < cas_json_length(json, object, "baseline"); trial++)
    g_array_append_vals(
        data->baseline,
        &(double){cas_json_real(json, cas_json_item(json, object, "baseline", trial), "error")}, 1);
}

static void read_entrant(CasJsonReader *json, JsonObject *object, CasStudyPlan *plan) {
  if (!cas_study_plan_add_entrant(plan, cas_json_text(json, object, "settings"), NULL, NULL,
                                  NULL)) {
    cas_json_reject(json, "algorithms");
    return;
  }
  CasEntrant *entrant = plan->entrants->pdata[plan->entrants->len - 1];
  g_free(entrant->id);
  g_free(entrant->label);
  entrant->id = g_strdup(cas_json_text(json, object, "id"));
  entrant->label = g_strdup(cas_json_text(json, object, "label"));
}

static CasStudyPlan *plan_from_json(CasJsonReader *json, JsonObject *root) {
  CasStudyPlan *plan =
      cas_study_plan_new(cas_json_int(json, root, "seeds", 1, CAS_MAX_STUDY_RUNS), 0,
                         cas_json_int(json, root, "folds", CAS_LEAVE_ONE_GROUP_OUT, G_MAXINT),
                         cas_json_text(json, root, "device"));
  g_free(plan->version);
  plan->version = g_strdup(cas_json_text(json, root, "program_version"));
  plan->command = g_strdup(cas_json_text(json, root, "command"));
  plan->paper = optional_text(json, root, "paper");
  if (!g_ascii_string_to_unsigned(cas_json_text(json, root, "first_seed"), 10, 0, G_MAXINT64,
                                  &plan->first_seed, NULL))
    cas_json_reject(json, "first_seed");
  for (int e = 0; e < cas_json_length(json, root, "algorithms") && !json->bad_member; e++)
    read_entrant(json, cas_json_item(json, root, "algorithms", e), plan);
  int runs_left = CAS_MAX_STUDY_RUNS;
  for (int d = 0; d < cas_json_length(json, root, "datasets") && !json->bad_member; d++)
    read_data(json, cas_json_item(json, root, "datasets", d), plan, &runs_left);
  if (plan->entrants->len == 0 || plan->datasets->len == 0)
    cas_json_reject(json, plan->entrants->len == 0 ? "algorithms" : "datasets");
  return plan;
}

static CasStudyPlan *read_plan(const char *folder, GError **error) {
  g_autofree char *path = g_build_filename(folder, PLAN_FILE, NULL);
  g_autofree char *shown = g_filename_display_name(path);
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GBytes) text = g_file_load_bytes(file, NULL, NULL, error);
  g_autoptr(JsonParser) parser = text ? cas_json_parse(text, error) : NULL;
  if (text && !parser)
    g_prefix_error(error, _("%s is damaged: "), shown);
  if (!parser)
    return NULL;
  JsonObject *root = cas_json_root(parser);
  CasJsonReader json = {NULL};
  cas_json_choice(&json, root, "format", (const char *const[]){FORMAT, NULL});
  if (cas_json_int(&json, root, "version", 1, G_MAXINT) > VERSION) {
    cas_error_set(error, CAS_ERROR_RUN_FILE,
                  _("%s was written by a newer Cascade Lab. Update to open it."), shown);
    return NULL;
  }
  g_autoptr(CasStudyPlan) plan = plan_from_json(&json, root);
  if (!json.bad_member)
    return g_steal_pointer(&plan);
  cas_error_set(error, CAS_ERROR_RUN_FILE, _("%s is damaged: “%s” is missing or wrong."), shown,
                json.bad_member);
  return NULL;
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

gboolean cas_study_folder_prepare(const char *folder, const CasStudyPlan *plan, GError **error) {
  g_autofree char *shown = g_filename_display_name(folder);
  g_autofree char *runs = g_build_filename(folder, "runs", NULL);
  if (cas_is_study_folder(folder)) {
    g_autoptr(CasStudyPlan) existing = read_plan(folder, error);
    return existing && check_is_same(existing, plan, shown, error) &&
           cas_file_make_folder(runs, error);
  }
  /* The plan is written before runs/ is made, so results without one are somebody else's. */
  if (g_file_test(runs, G_FILE_TEST_EXISTS) && !cas_is_study_folder(folder))
    return cas_fail(error, CAS_ERROR_DATA,
                    _("“%s” has a folder “runs” but no study. Choose another folder."), shown);
  g_autofree char *path = g_build_filename(folder, PLAN_FILE, NULL);
  g_autofree char *text = plan_to_text(plan);
  return cas_file_make_folder(folder, error) && cas_file_write(path, text, strlen(text), error) &&
         cas_file_make_folder(runs, error);
}

CasRun *cas_study_read_run(const char *folder, CasJob job, GError **error) {
  g_autofree char *path = job_path(folder, job, CAS_RUN_EXTENSION);
  return cas_run_load(path, error);
}

CasTrial *cas_study_read_trial(const char *folder, CasJob job) {
  g_autoptr(CasRun) run = cas_study_read_run(folder, job, NULL);
  if (run)
    return cas_trial_new(run);
  g_autofree char *path = job_path(folder, job, FAILURE_EXTENSION);
  g_autofree char *text = NULL;
  if (!g_file_get_contents(path, &text, NULL, NULL))
    return NULL;
  g_autofree char *failure = g_utf8_make_valid(text, -1);
  return cas_trial_new_failed(failure);
}

gboolean cas_study_job_erred(const char *folder, CasJob job) {
  g_autofree char *path = job_path(folder, job, FAILURE_EXTENSION);
  return g_file_test(path, G_FILE_TEST_EXISTS);
}

gboolean cas_study_write_result(const char *folder, CasJob job, const CasRun *run,
                                const char *failure, GError **error) {
  g_autofree char *failure_path = job_path(folder, job, FAILURE_EXTENSION);
  g_autofree char *path = job_path(folder, job, CAS_RUN_EXTENSION);
  if (!run)
    return cas_file_write(failure_path, failure, strlen(failure), error);
  /* A study has many runs, and reports on one model of each. */
  g_autoptr(CasRun) kept = cas_run_copy(run);
  cas_run_drop_frontier(kept);
  if (!cas_run_save(kept, path, error))
    return FALSE;
  (void)g_remove(failure_path);
  return TRUE;
}

void cas_study_gather(CasStudy *study) {
  g_autoptr(GArray) jobs = cas_plan_jobs(study->plan);
  for (const CasJob *job = (CasJob *)jobs->data;
       study->folder && job < (CasJob *)jobs->data + jobs->len; job++) {
    g_autoptr(CasTrial) trial =
        cas_study_trial(study, *job) ? NULL : cas_study_read_trial(study->folder, *job);
    if (trial)
      cas_study_set_trial(study, *job, trial);
  }
}

CasStudy *cas_study_open(const char *folder, GError **error) {
  g_autoptr(CasStudyPlan) plan = read_plan(folder, error);
  CasStudy *study = plan ? cas_study_new(plan, folder) : NULL;
  if (study)
    cas_study_gather(study);
  return study;
}
