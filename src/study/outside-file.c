#include "study/outside-file.h"

static const char *const metric_names[CAS_N_METRICS] = {
    "error", "hidden_units", "connections", "seconds", "balanced_accuracy", "f1"};

static void write_trial(JsonBuilder *json, const CasTrial *trial) {
  cas_json_begin_object(json, NULL);
  for (int metric = 0; metric < CAS_N_METRICS; metric++)
    cas_json_add_real(json, metric_names[metric], trial->metrics[metric]);
  cas_json_add_real(json, "effective_rows", trial->score.effective_rows);
  cas_json_begin_array(json, "counts");
  for (guint c = 0; trial->counts && c < trial->classes->classes->len; c++) {
    cas_json_add_int(json, NULL, (gint64)trial->counts[c].actual);
    cas_json_add_int(json, NULL, (gint64)trial->counts[c].predicted);
    cas_json_add_int(json, NULL, (gint64)trial->counts[c].right);
  }
  json_builder_end_array(json);
  cas_json_begin_array(json, "stretches");
  for (guint s = 0; trial->stretches && s < trial->stretches->len; s++)
    cas_json_add_real(json, NULL, g_array_index(trial->stretches, float, s));
  json_builder_end_array(json);
  json_builder_end_object(json);
}

static void write_results(JsonBuilder *json, const CasStudyPlan *plan, const CasEntrant *entrant) {
  CasTrial *const *next = (CasTrial *const *)entrant->results->pdata;
  cas_json_begin_array(json, "datasets");
  for (int dataset = 0; dataset < (int)plan->datasets->len; dataset++) {
    cas_json_begin_object(json, NULL);
    if ((*next)->classes)
      cas_json_add_texts(json, "classes", (*next)->classes->classes);
    cas_json_begin_array(json, "trials");
    for (int trial = 0; trial < cas_plan_trials(plan, dataset); trial++)
      write_trial(json, *next++);
    json_builder_end_array(json);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
}

void cas_write_outside(JsonBuilder *json, const CasStudyPlan *plan) {
  cas_json_begin_array(json, "outside");
  for (int e = 0; e < (int)plan->entrants->len; e++) {
    const CasEntrant *entrant = cas_plan_entrant(plan, e);
    if (!entrant->is_outside)
      continue;
    cas_json_begin_object(json, NULL);
    cas_json_add_text(json, "name", entrant->label);
    cas_json_add_text(json, "source", entrant->source);
    write_results(json, plan, entrant);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
}

static void read_counts(CasJsonReader *json, JsonObject *object, CasEncoding *classes,
                        CasTrial *trial) {
  int n_classes = (int)classes->classes->len;
  cas_json_require(json, cas_json_length(json, object, "counts") == 3 * n_classes, "counts");
  if (n_classes == 0 || json->bad_member)
    return;
  trial->classes = cas_encoding_ref(classes);
  trial->counts = g_new0(CasClassCount, n_classes + 1);
  for (int c = 0; c < n_classes; c++) {
    double three[3];
    for (int i = 0; i < 3; i++) {
      three[i] = cas_json_real_item(json, object, "counts", 3 * c + i);
      cas_json_require(json, three[i] >= 0 && three[i] <= CAS_MAX_ROWS, "counts");
    }
    trial->counts[c] = (CasClassCount){three[0], three[1], three[2]};
  }
}

static CasTrial *read_trial(CasJsonReader *json, JsonObject *object, CasEncoding *classes,
                            double baseline) {
  CasTrial *trial = cas_trial_new_failed(NULL);
  for (int metric = 0; metric < CAS_N_METRICS; metric++) {
    double value = trial->metrics[metric] = cas_json_real(json, object, metric_names[metric]);
    cas_json_require(json,
                     isnan(value) ? metric != CAS_METRIC_ERROR
                                  : value >= 0 && value <= 2 * CAS_MAX_MAGNITUDE,
                     metric_names[metric]);
  }
  trial->score = (CasScore){trial->metrics[CAS_METRIC_ERROR], baseline,
                            cas_json_real(json, object, "effective_rows"),
                            trial->metrics[CAS_METRIC_BALANCED_ACCURACY]};
  read_counts(json, object, classes, trial);
  int n_stretches = cas_json_length(json, object, "stretches");
  trial->stretches = n_stretches > 0 ? g_array_new(FALSE, FALSE, sizeof(float)) : NULL;
  for (int s = 0; s < n_stretches; s++)
    g_array_append_vals(trial->stretches,
                        &(float){(float)cas_json_real_item(json, object, "stretches", s)}, 1);
  return trial;
}

static void read_results(CasJsonReader *json, JsonObject *object, const CasStudyPlan *plan,
                         int dataset, CasEntrant *entrant) {
  const CasStudyData *data = cas_plan_data(plan, dataset);
  g_autoptr(CasEncoding) classes = cas_encoding_new(data->task);
  for (int c = 0; cas_json_has(object, "classes") && c < cas_json_length(json, object, "classes");
       c++)
    g_ptr_array_add(classes->classes, g_strdup(cas_json_text_item(json, object, "classes", c)));
  int n_trials = cas_plan_trials(plan, dataset);
  cas_json_require(json,
                   cas_json_length(json, object, "trials") == n_trials &&
                       (int)data->baseline->len == n_trials,
                   "trials");
  for (int trial = 0; trial < n_trials && !json->bad_member; trial++)
    g_ptr_array_add(entrant->results,
                    read_trial(json, cas_json_item(json, object, "trials", trial), classes,
                               g_array_index(data->baseline, double, trial)));
}

void cas_read_outside(CasJsonReader *json, JsonObject *root, CasStudyPlan *plan) {
  for (int i = 0; i < cas_json_length(json, root, "outside") && !json->bad_member; i++) {
    JsonObject *object = cas_json_item(json, root, "outside", i);
    CasEntrant *entrant =
        cas_plan_kind(plan) == CAS_STUDY_COMPARISON
            ? cas_study_plan_add_outside(plan, cas_json_text(json, object, "name"),
                                         cas_json_text(json, object, "source"), NULL)
            : NULL;
    cas_json_require(json, entrant != NULL, "outside");
    for (int dataset = 0; entrant && dataset < (int)plan->datasets->len; dataset++)
      read_results(json, cas_json_item(json, object, "datasets", dataset), plan, dataset, entrant);
  }
}
