#include "cli/studies.h"

#include "cli/signals.h"
#include "devices/devices.h"
#include "model/score-text.h"
#include "study/folder.h"
#include "study/report/contents.h"
#include "study/report/ranks.h"
#include "study/standings.h"
#include "study/sweep.h"

#include <unistd.h>

#define REFRESH_MICROSECONDS 100000

const CasOption cas_study_options[] = {
    {"runs", 0, G_OPTION_ARG_INT, offsetof(CasStudyArguments, runs), N_("The number of seeds"),
     "N"},
    {"output", 'o', G_OPTION_ARG_FILENAME, offsetof(CasStudyArguments, output),
     N_("Keep the runs here; the same command resumes"), N_("STUDY_DIR")},
    {"shard", 0, G_OPTION_ARG_STRING, offsetof(CasStudyArguments, shard),
     N_("Run only share I of N"), "I/N"},
    {"device", 0, G_OPTION_ARG_STRING, offsetof(CasStudyArguments, device),
     N_("Where to train (default: auto)"), "auto|cpu|opencl[:N]"},
    {"threads", 0, G_OPTION_ARG_INT, offsetof(CasStudyArguments, threads),
     N_("Runs at a time (default: one a processor)"), "N"},
    {"all-metrics", 0, G_OPTION_ARG_NONE, offsetof(CasStudyArguments, all_metrics),
     N_("Also print seconds, balanced accuracy and F1"), NULL},
    {"json", 0, G_OPTION_ARG_NONE, offsetof(CasStudyArguments, as_json),
     N_("Print one JSON object"), NULL},
    {0},
};

static gboolean parse_shard(const char *text, CasStudyOptions *options) {
  g_auto(GStrv) halves = g_strsplit(text, "/", -1);
  guint64 index = 0;
  guint64 count = 0;
  gboolean valid = g_strv_length(halves) == 2 &&
                   g_ascii_string_to_unsigned(halves[1], 10, 1, CAS_MAX_STUDY_RUNS, &count, NULL) &&
                   g_ascii_string_to_unsigned(halves[0], 10, 0, count, &index, NULL);
  options->shard = (int)index;
  options->n_shards = (int)count;
  return valid;
}

gboolean cas_study_arguments_check(CasStudyArguments *arguments, GError **error) {
  if (!arguments->device)
    arguments->device = g_strdup("auto");
  if (arguments->runs < 1 || arguments->runs > CAS_MAX_STUDY_RUNS)
    return cas_fail(error, CAS_ERROR_USAGE, _("--runs must be from 1 to %d."), CAS_MAX_STUDY_RUNS);
  if (!cas_cli_check_threads(arguments->threads, error))
    return FALSE;
  if (arguments->shard && !parse_shard(arguments->shard, &(CasStudyOptions){0}))
    return cas_fail(error, CAS_ERROR_USAGE,
                    _("--shard is written I/N, with I from 1 to N, not “%s”."), arguments->shard);
  if (arguments->shard && !arguments->output)
    return cas_fail(error, CAS_ERROR_USAGE,
                    _("--shard needs --output, the folder that the shards share."));
  return cas_device_id_check(arguments->device, error);
}

static CasStudyProgress follow(CasStudyRunner *runner, CasStudy *study) {
  CasStudyProgress progress = {0};
  while (!progress.finished) {
    progress = cas_study_runner_collect(runner, study, REFRESH_MICROSECONDS);
    if (cas_cli_is_stopped())
      cas_study_runner_stop(runner);
    g_autofree char *text = cas_study_runner_describe(&progress);
    if (isatty(STDERR_FILENO))
      g_printerr("\r\033[K%s", progress.finished ? "" : text);
  }
  if (progress.notice)
    g_printerr("%s\n", progress.notice);
  return progress;
}

/* A failed run is a result. It is the study's own failure only if no run at all got through. */
static gboolean report_failures(const CasStudy *study, GError **error) {
  g_autoptr(GArray) jobs = cas_plan_jobs(study->plan);
  const char *last = NULL;
  int count = 0;
  for (const CasJob *job = (CasJob *)jobs->data; job < (CasJob *)jobs->data + jobs->len; job++) {
    const CasTrial *trial = cas_study_trial(study, *job);
    if (!trial || !trial->failure)
      continue;
    count++;
    if (g_strcmp0(last, trial->failure) != 0)
      g_printerr(_("%s failed on %s: %s\n"), cas_plan_entrant(study->plan, job->entrant)->label,
                 cas_plan_data(study->plan, job->dataset)->name, trial->failure);
    last = trial->failure;
  }
  return count < study->n_jobs || cas_fail(error, CAS_ERROR_DATA, _("All %d runs failed."), count);
}

/* Results from other tools that the folder has been given since it was made. */
static gboolean add_outside(CasStudyPlan *plan, const char *folder, GError **error) {
  g_autoptr(CasStudyPlan) saved = cas_study_plan_load(folder, error);
  for (guint own = plan->entrants->len; saved && saved->entrants->len > own;)
    g_ptr_array_add(plan->entrants, g_ptr_array_steal_index(saved->entrants, own));
  return saved != NULL;
}

CasStudy *cas_cli_run_study(CasStudyPlan *plan, const CasStudyArguments *arguments,
                            GError **error) {
  CasStudyOptions options = {.threads = arguments->threads};
  if (arguments->shard)
    parse_shard(arguments->shard, &options);
  cas_cli_catch_signals();
  if (arguments->output && !cas_study_folder_prepare(arguments->output, plan, error))
    return NULL;
  if (arguments->output && !add_outside(plan, arguments->output, error))
    return NULL;
  g_autoptr(CasStudy) study = cas_study_new(plan, arguments->output);
  g_autoptr(CasStudyRunner) runner = cas_study_runner_start(study, options);
  CasStudyProgress progress = follow(runner, study);
  if (progress.error) {
    g_propagate_error(error, g_error_copy(progress.error));
    return NULL;
  }
  if (progress.n_done < progress.n_jobs) {
    cas_error_set(error, CAS_ERROR_DATA,
                  arguments->output ? _("Stopped after %d of %d runs. The same command resumes.")
                                    : _("Stopped after %d of %d runs."),
                  progress.n_done, progress.n_jobs);
    return NULL;
  }
  cas_study_gather(study);
  cas_cli_print_study(study, arguments->as_json, arguments->all_metrics);
  return report_failures(study, error) ? g_steal_pointer(&study) : NULL;
}

static void add_summary(JsonBuilder *json, const char *name, CasSummary summary) {
  cas_json_begin_object(json, name);
  cas_json_add_real(json, "mean", summary.mean);
  cas_json_add_real(json, "sd", summary.sd);
  cas_json_add_real(json, "min", summary.min);
  cas_json_add_real(json, "max", summary.max);
  json_builder_end_object(json);
}

static void add_sweep(JsonBuilder *json, const CasStudy *study, int dataset, int entrant) {
  const CasStudyPlan *plan = study->plan;
  cas_json_begin_object(json, "settings");
  for (int axis = 0; axis < (int)plan->axes->len; axis++)
    if (cas_sweep_value(plan, entrant, axis))
      cas_json_add_text(json, cas_plan_axis(plan, axis)->key, cas_sweep_value(plan, entrant, axis));
  json_builder_end_object(json);
  if (cas_plan_rows_axis(plan) >= 0)
    cas_json_add_int(json, "training_rows", cas_plan_training_rows(plan, dataset, entrant));
  add_summary(json, "validation_loss", cas_sweep_loss(study, dataset, entrant));
  cas_json_add_flag(json, "chosen", cas_study_is_chosen(study, dataset, entrant));
  g_autofree char *command = cas_sweep_winner(study, dataset) == entrant
                                 ? cas_sweep_train_command(plan, dataset, entrant)
                                 : NULL;
  if (command)
    cas_json_add_text(json, "train_command", command);
}

static void print_train_commands(const CasStudy *study) {
  for (int dataset = 0; dataset < (int)study->plan->datasets->len; dataset++) {
    int winner = cas_sweep_winner(study, dataset);
    g_autofree char *command =
        winner < 0 ? NULL : cas_sweep_train_command(study->plan, dataset, winner);
    if (command)
      g_print(_("\nTo train the winner on %s:\n  %s\n"), cas_plan_data(study->plan, dataset)->name,
              command);
  }
}

static int count_runs(const CasStudy *study, int dataset, int entrant) {
  int count = 0;
  for (int trial = 0; trial < cas_plan_trials(study->plan, dataset); trial++)
    count += cas_study_trial(study, (CasJob){dataset, entrant, trial}) != NULL;
  return count;
}

static void add_result(JsonBuilder *json, const CasStudy *study, int dataset, int entrant,
                       CasVerdict verdict) {
  static const char *const names[] = {
      "test_error_percent",        "hidden_units", "connections", "train_seconds",
      "balanced_accuracy_percent", "f1_percent"};
  static const char *const marks[] = {"better", "not significant", "worse"};
  const CasStudyData *data = cas_plan_data(study->plan, dataset);
  gboolean regression = data->task == CAS_TASK_REGRESSION;
  const CasEntrant *who = cas_plan_entrant(study->plan, entrant);
  gboolean is_swept = study->plan->axes->len > 0;
  cas_json_begin_object(json, NULL);
  cas_json_add_text(json, "dataset", data->name);
  cas_json_add_text(json, "algorithm",
                    (is_swept ? cas_plan_base(study->plan, who->base) : who)->id);
  if (who->is_outside)
    cas_json_add_flag(json, "outside", TRUE);
  if (is_swept)
    add_sweep(json, study, dataset, entrant);
  cas_json_add_int(json, "runs", count_runs(study, dataset, entrant));
  cas_json_add_int(json, "failed", cas_study_failures(study, dataset, entrant));
  for (int metric = 0; metric < (regression ? CAS_METRIC_BALANCED_ACCURACY : CAS_N_METRICS);
       metric++) {
    CasSummary summary = cas_study_summary(study, dataset, entrant, metric);
    gboolean of_test_rows = metric == CAS_METRIC_ERROR || metric >= CAS_METRIC_BALANCED_ACCURACY;
    add_summary(json, metric == CAS_METRIC_ERROR && regression ? "test_rmse" : names[metric],
                of_test_rows && data->n_rows[CAS_TEST] == 0 ? cas_summarise(NULL, 0) : summary);
  }
  if (data->split) {
    CasScore score =
        data->n_rows[CAS_TEST] > 0 ? cas_study_score(study, dataset, entrant) : CAS_NO_SCORE;
    cas_score_write_context(&score, data->task, json);
    cas_json_add_text(json, "split_by", cas_split_by_id(data->split_by));
  }
  cas_json_add_text(json, "verdict", isnan(verdict.p) ? NULL : marks[verdict.direction + 1]);
  cas_json_add_real(json, "p", verdict.p);
  json_builder_end_object(json);
}

/* A result at a time: as one tree, those of a large sweep would outweigh the sweep itself. */
static void print_json(const CasStudy *study) {
  const CasStudyPlan *plan = study->plan;
  g_autofree CasVerdict *verdicts = cas_study_verdicts(study);
  printf("{\n  \"complete\" : %s,\n  \"results\" : [",
         study->n_done == study->n_jobs ? "true" : "false");
  const char *comma = "";
  for (int dataset = 0; dataset < (int)plan->datasets->len; dataset++)
    for (int entrant = 0; entrant < (int)plan->entrants->len; entrant++) {
      if (!cas_plan_enters(plan, dataset, entrant))
        continue;
      g_autoptr(JsonBuilder) json = json_builder_new();
      add_result(json, study, dataset, entrant, verdicts[dataset * plan->entrants->len + entrant]);
      g_autofree char *result = cas_json_to_text(json, TRUE);
      g_auto(GStrv) lines = g_strsplit(result, "\n", -1);
      g_autofree char *indented = g_strjoinv("\n    ", lines);
      printf("%s\n    %s", comma, indented);
      comma = ",";
    }
  g_autoptr(JsonBuilder) json = json_builder_new();
  cas_json_begin_object(json, NULL);
  cas_study_write_ranks(study, json);
  json_builder_end_object(json);
  g_autofree char *rest = cas_json_to_text(json, TRUE);
  gboolean has_more = strchr(rest, '"') != NULL;
  printf("\n  ]%s%s\n", has_more ? "," : "\n}", has_more ? rest + 1 : "");
}

void cas_cli_print_study(const CasStudy *study, gboolean as_json, gboolean all_metrics) {
  const CasStudyPlan *plan = study->plan;
  if (!as_json) {
    g_autoptr(GPtrArray) tables = cas_study_tables(study, all_metrics, NULL);
    for (guint i = 0; i < (plan->paper && !all_metrics ? MIN(2, tables->len) : tables->len); i++) {
      g_autofree char *text = cas_text_table_to_text(tables->pdata[i]);
      g_print("%s%s", i > 0 ? "\n" : "", text);
    }
    print_train_commands(study);
    return;
  }
  print_json(study);
}
