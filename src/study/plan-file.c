#include "study/plan-file.h"

#include "core/file.h"
#include "run/run-file.h"
#include "study/outside-file.h"
#include "study/sweep.h"

#define FORMAT "cascade-lab-study"
#define VERSION 2

/* Each entrant in full, so that its id alone brings it back. */
static char *full_id(const CasEntrant *entrant) {
  GString *id = g_string_new(entrant->algorithm->id);
  if (entrant->preset)
    g_string_append_printf(id, ":preset=%s", entrant->preset);
  for (char **assignment = entrant->assignments; *assignment; assignment++)
    g_string_append_printf(id, ":%s", *assignment);
  return g_string_free(id, FALSE);
}

/* What --algorithms names. */
static const GPtrArray *algorithms_of(const CasStudyPlan *plan) {
  return plan->axes->len > 0 ? plan->bases : plan->entrants;
}

char *cas_study_fingerprint(const CasStudyPlan *plan) {
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text, "%s %d %" G_GUINT64_FORMAT " %d %s", plan->version, plan->n_seeds,
                  plan->first_seed, plan->folds, plan->device);
  for (int d = 0; d < (int)plan->datasets->len; d++)
    g_string_append_printf(text, "\n%s %s %d", cas_plan_data(plan, d)->content,
                           cas_plan_data(plan, d)->sha256 ? cas_plan_data(plan, d)->sha256 : "",
                           cas_plan_data(plan, d)->only_entrant);
  for (guint e = 0; e < algorithms_of(plan)->len; e++) {
    const CasEntrant *entrant = algorithms_of(plan)->pdata[e];
    g_autofree char *id = full_id(entrant);
    if (!entrant->is_outside)
      g_string_append_printf(text, "\n%s", id);
  }
  for (int axis = 0; axis < (int)plan->axes->len; axis++) {
    g_autofree char *values = cas_sweep_axis_text(cas_plan_axis(plan, axis));
    g_string_append_printf(text, "\nsweep %s", values);
  }
  g_string_append(text, plan->halves ? "\nhalving" : plan->is_race ? "\nrace" : "");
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

static void write_entrant(JsonBuilder *json, const CasEntrant *entrant) {
  if (entrant->is_outside)
    return;
  g_autofree char *settings = full_id(entrant);
  cas_json_begin_object(json, NULL);
  cas_json_add_text(json, "id", entrant->id);
  cas_json_add_text(json, "label", entrant->label);
  cas_json_add_text(json, "settings", settings);
  json_builder_end_object(json);
}

static char *plan_to_text(const CasStudyPlan *plan) {
  g_autoptr(JsonBuilder) json = json_builder_new();
  g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, plan->first_seed);
  cas_json_begin_object(json, NULL);
  cas_json_add_text(json, "format", FORMAT);
  cas_json_add_int(json, "version", VERSION);
  cas_json_add_text(json, "program_version", plan->version);
  g_autofree char *started = g_date_time_format_iso8601(plan->started);
  cas_json_add_text(json, "started", started);
  cas_json_add_text(json, "command", plan->command);
  cas_json_add_text(json, "paper", plan->paper);
  cas_json_add_text(json, "device", plan->device);
  cas_json_add_text(json, "first_seed", seed);
  cas_json_add_int(json, "seeds", plan->n_seeds);
  cas_json_add_int(json, "folds", plan->folds);
  cas_json_begin_array(json, "algorithms");
  for (guint e = 0; e < algorithms_of(plan)->len; e++)
    write_entrant(json, algorithms_of(plan)->pdata[e]);
  json_builder_end_array(json);
  cas_json_add_int(json, "race", plan->is_race);
  cas_json_add_int(json, "halving", plan->halves);
  cas_json_begin_array(json, "sweep");
  for (int axis = 0; axis < (int)plan->axes->len; axis++) {
    g_autofree char *values = cas_sweep_axis_text(cas_plan_axis(plan, axis));
    cas_json_add_text(json, NULL, values);
  }
  json_builder_end_array(json);
  cas_json_begin_array(json, "datasets");
  for (int d = 0; d < (int)plan->datasets->len; d++)
    write_data(json, cas_plan_data(plan, d));
  json_builder_end_array(json);
  cas_write_outside(json, plan);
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
  data->only_entrant = cas_json_int(json, object, "only_algorithm", 0,
                                    plan->axes->len > 0 ? 0 : (int)plan->entrants->len) -
                       1;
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

static void read_kind(CasJsonReader *json, JsonObject *root, CasStudyPlan *plan) {
  plan->is_race = cas_json_int(json, root, "race", 0, 1);
  gboolean halves = cas_json_int(json, root, "halving", 0, 1);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  for (int axis = 0; axis < cas_json_length(json, root, "sweep"); axis++)
    g_strv_builder_add(builder, cas_json_text_item(json, root, "sweep", axis));
  g_auto(GStrv) sweeps = g_strv_builder_end(builder);
  if (!json->bad_member && !cas_study_plan_sweep(plan, (const char *const *)sweeps, halves, NULL))
    cas_json_reject(json, "sweep");
  if (plan->is_race && !cas_plan_can_race(plan, cas_json_length(json, root, "datasets")))
    cas_json_reject(json, "race");
}

static CasStudyPlan *plan_from_json(CasJsonReader *json, JsonObject *root, int version) {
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
  if (version >= 2)
    read_kind(json, root, plan);
  int runs_left = CAS_MAX_STUDY_RUNS / (plan->axes->len > 0 ? (int)MAX(plan->entrants->len, 1) : 1);
  for (int d = 0; d < cas_json_length(json, root, "datasets") && !json->bad_member; d++)
    read_data(json, cas_json_item(json, root, "datasets", d), plan, &runs_left);
  if (plan->entrants->len == 0 || plan->datasets->len == 0)
    cas_json_reject(json, plan->entrants->len == 0 ? "algorithms" : "datasets");
  if (version >= 2 && !json->bad_member)
    cas_read_outside(json, root, plan);
  return plan;
}

/* Version 1 does not say, but its file was never written again. */
static void read_start(CasJsonReader *json, JsonObject *root, GFile *file, CasStudyPlan *plan) {
  g_autoptr(GDateTime) started = NULL;
  if (cas_json_has(root, "started")) {
    started = g_date_time_new_from_iso8601(cas_json_text(json, root, "started"), NULL);
  } else {
    g_autoptr(GFileInfo) info =
        g_file_query_info(file, G_FILE_ATTRIBUTE_TIME_MODIFIED, G_FILE_QUERY_INFO_NONE, NULL, NULL);
    started = info ? g_file_info_get_modification_date_time(info) : NULL;
  }
  GDateTime *local = started ? g_date_time_to_local(started) : NULL;
  if (local) {
    g_date_time_unref(plan->started);
    plan->started = local;
  }
}

CasStudyPlan *cas_study_plan_load(const char *folder, GError **error) {
  g_autofree char *path = g_build_filename(folder, CAS_PLAN_FILE, NULL);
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
  int version = cas_json_int(&json, root, "version", 1, G_MAXINT);
  if (version > VERSION) {
    cas_error_set(error, CAS_ERROR_RUN_FILE,
                  _("%s was written by a newer Cascade Lab. Update to open it."), shown);
    return NULL;
  }
  g_autoptr(CasStudyPlan) plan = plan_from_json(&json, root, version);
  read_start(&json, root, file, plan);
  if (!json.bad_member)
    return g_steal_pointer(&plan);
  cas_error_set(error, CAS_ERROR_RUN_FILE, _("%s is damaged: “%s” is missing or wrong."), shown,
                json.bad_member);
  return NULL;
}

gboolean cas_study_plan_save(const CasStudyPlan *plan, const char *folder, GError **error) {
  g_autofree char *path = g_build_filename(folder, CAS_PLAN_FILE, NULL);
  g_autofree char *text = plan_to_text(plan);
  return cas_file_write(path, text, strlen(text), error);
}
