#include "study/papers/xiong.h"

#include "algorithms/encoder.h"
#include "core/error.h"
#include "core/file.h"
#include "devices/devices.h"
#include "run/run-file.h"
#include "study/checksums.h"
#include "study/papers/timing.h"
#include "study/plan.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define CHECKSUM_FILE ".data-checksum"
#define PRESET "xiong"
#define CODE_SIZE 512

static const struct {
  const char *name;
  const char *algorithm;
  const char *length; /* the setting that a shortened plan divides */
} models[CAS_XIONG_N_MODELS] = {
    {"mlp", "mlp", "epochs"},
    {"cascor", "cascor", "max-hidden"},
    {"cascor-one-layer-encoder", "cascor", "max-hidden"},
    {"cascor-three-layer-encoder", "cascor", "max-hidden"},
};

typedef struct {
  const CasXiongPlan *plan;
  CasProblem *problem;
  const CasSplit *split;
  const CasEncoding *encoding;
  const CasXiongWatcher *watcher;
  CasXiongResults *results;
} Job;

void cas_xiong_results_clear(CasXiongResults *results) {
  for (int model = 0; model < CAS_XIONG_N_MODELS; model++)
    g_clear_pointer(&results->runs[model], cas_run_unref);
}

static const CasAlgorithm *algorithm_of(CasXiongModel model) {
  return cas_algorithm_find(models[model].algorithm, NULL, NULL);
}

static void shorten(CasSettings *settings, const char *key, int factor) {
  g_autofree char *text = g_strdup_printf("%d", (cas_settings_int(settings, key) - 1) / factor + 1);
  cas_settings_set(settings, key, text, NULL);
}

/* A setting goes to the models that have it. One that none has is refused by the cascade. */
static gboolean assign(const CasXiongPlan *plan, CasXiongModel model, CasSettings *settings,
                       GError **error) {
  for (const char *const *assignment = plan->assignments; assignment && *assignment; assignment++) {
    g_autofree char *key = g_strstrip(g_strndup(*assignment, strcspn(*assignment, "=")));
    if (g_ascii_strcasecmp(key, "encoder") == 0)
      return cas_fail(error, CAS_ERROR_USAGE, _("Each of the four models has its own “encoder”."));
    gboolean applies = cas_assignment_applies(*assignment, algorithm_of(model)) ||
                       (model != CAS_XIONG_MLP &&
                        !cas_assignment_applies(*assignment, algorithm_of(CAS_XIONG_MLP)));
    if (applies && !cas_settings_assign(settings, (const char *[]){*assignment, NULL}, error))
      return FALSE;
  }
  return TRUE;
}

/* Data with no more inputs than the paper's code is compressed in the paper's proportions. */
static CasSettings *settings_of(const CasXiongPlan *plan, CasXiongModel model, int n_inputs,
                                GError **error) {
  g_autoptr(CasSettings) settings =
      cas_algorithm_settings(algorithm_of(model), PRESET, CAS_TASK_CLASSIFICATION, NULL);
  shorten(settings, models[model].length, plan->shorten);
  shorten(settings, "encoder-epochs", plan->shorten);
  int code = n_inputs > CODE_SIZE ? CODE_SIZE : MAX(n_inputs / 4, 1);
  g_autofree char *layers = model == CAS_XIONG_THREE_LAYERS
                                ? g_strdup_printf("%d,%d", 2 * code, code)
                                : g_strdup_printf("%d", code);
  if (model >= CAS_XIONG_ONE_LAYER)
    cas_settings_set(settings, "encoder", layers, NULL);
  return assign(plan, model, settings, error) ? g_steal_pointer(&settings) : NULL;
}

gboolean cas_xiong_check(const CasXiongPlan *plan, GError **error) {
  for (int model = 0; model < CAS_XIONG_N_MODELS; model++) {
    g_autoptr(CasSettings) settings = settings_of(plan, model, G_MAXINT, error);
    if (!settings)
      return FALSE;
  }
  return cas_device_id_check(plan->device, error);
}

static gboolean same_features(const GArray *saved, const GArray *wanted) {
  gboolean same = saved->len == wanted->len;
  for (guint i = 0; same && i < saved->len; i++) {
    double mean = g_array_index(wanted, CasFeature, i).fill;
    same = fabs(g_array_index(saved, CasFeature, i).fill - mean) <= 1e-12 * fabs(mean);
  }
  return same;
}

/* Where the folder has no checksum, the training rows' means stand for the data. */
static gboolean is_same_experiment(const Job *job, const CasSetup *saved,
                                   const CasExperiment *wanted) {
  gboolean same = saved->algorithm == wanted->algorithm && saved->seed == wanted->seed &&
                  same_features(saved->encoding->inputs, job->encoding->inputs) &&
                  saved->encoding->classes->len == job->encoding->classes->len;
  for (int part = 0; part < CAS_N_PARTS; part++)
    same &= saved->n_rows[part] == (int)wanted->split->rows[part]->len;
  for (const CasSettingSpec *spec = wanted->algorithm->settings; same && spec->key; spec++)
    same =
        cas_settings_is_auto(wanted->settings, spec->key) ||
        cas_settings_is(saved->settings, spec->key, cas_settings_text(wanted->settings, spec->key));
  return same;
}

static gboolean fail_stopped(GError **error) {
  return cas_fail(error, CAS_ERROR_DATA, _("Stopped. The same command carries on from here."));
}

static gboolean may_go_on(const Job *job, GError **error) {
  return !job->watcher->is_stopped() || fail_stopped(error);
}

static CasRun *train(const Job *job, const CasExperiment *experiment, const char *path,
                     GError **error) {
  g_autoptr(CasRunner) runner = cas_runner_start(experiment, FALSE);
  job->watcher->follow(runner);
  g_autoptr(CasRun) run = cas_runner_snapshot(runner);
  const GError *failure = cas_runner_error(runner);
  if (failure ? g_error_matches(failure, CAS_ERROR, CAS_ERROR_STOPPED)
              : run->outcome == CAS_OUTCOME_STOPPED)
    fail_stopped(error);
  else if (failure)
    g_propagate_error(error, g_error_copy(failure));
  else if (run->outcome == CAS_OUTCOME_DIVERGED)
    cas_error_set(error, CAS_ERROR_DATA, "%s", cas_outcome_describe(run->outcome));
  else if (cas_run_save(run, path, error))
    return g_steal_pointer(&run);
  return NULL;
}

static char *run_path(const Job *job, CasXiongModel model) {
  return g_strdup_printf("%s/%s" CAS_RUN_EXTENSION, job->plan->folder, models[model].name);
}

static gboolean fail_as_other(const char *path, GError **error) {
  return cas_fail(
      error, CAS_ERROR_DATA,
      _("“%s” is a run with other data or settings. Choose another --output, or delete it."), path);
}

/* Notes the data's checksum in the folder, unless that holds runs on other data. */
static gboolean claim_folder(const Job *job, GError **error) {
  g_autofree char *path = g_build_filename(job->plan->folder, CHECKSUM_FILE, NULL);
  g_autofree char *ours = cas_problem_checksum(job->problem, job->split);
  g_autofree char *theirs = NULL;
  gboolean differs = g_file_get_contents(path, &theirs, NULL, NULL) && !g_str_equal(theirs, ours);
  for (int model = 0; differs && model < CAS_XIONG_N_MODELS; model++) {
    g_autofree char *run = run_path(job, model);
    if (g_file_test(run, G_FILE_TEST_EXISTS))
      return fail_as_other(run, error);
  }
  return cas_file_write(path, ours, strlen(ours), error);
}

static gboolean obtain_run(const Job *job, CasXiongModel model, GError **error) {
  const CasXiongPlan *plan = job->plan;
  g_autoptr(CasSettings) settings = settings_of(plan, model, (int)job->encoding->inputs->len, NULL);
  CasExperiment experiment = {.problem = job->problem,
                              .algorithm = algorithm_of(model),
                              .preset = PRESET,
                              .settings = settings,
                              .seed = plan->seed,
                              .device = plan->device,
                              .threads = plan->threads,
                              .split = job->split,
                              .checkpoints = plan->folder};
  const char *name = models[model].name;
  g_autofree char *path = run_path(job, model);
  g_autofree char *step =
      g_strdup_printf(_("Model %d of %d: %s"), model + 1, CAS_XIONG_N_MODELS, name);
  job->watcher->announce(step);
  CasRun **run = &job->results->runs[model];
  if (!g_file_test(path, G_FILE_TEST_EXISTS))
    *run = train(job, &experiment, path, error);
  else if ((*run = cas_run_load(path, error)) &&
           !is_same_experiment(job, (*run)->setup, &experiment))
    return fail_as_other(path, error);
  return *run != NULL;
}

static double time_epochs(const Job *job, const CasDataset *data, gboolean frozen, GError **error) {
  const CasSetup *setup = job->results->runs[CAS_XIONG_CASCOR]->setup;
  CasTimedCascade cascade = {cas_settings_int(setup->settings, "max-hidden"), frozen,
                             cas_settings_int(setup->settings, "batch-size")};
  g_autoptr(CasBackend) backend =
      cas_device_open(job->plan->device,
                      &(CasDeviceJob){CAS_PATH_WIDE, data, .threads = job->plan->threads}, error);
  g_autoptr(CasFit) fit = backend ? cas_timing_prepare(backend, cascade, error) : NULL;
  return fit ? cas_timing_run(backend, fit, CAS_XIONG_TIMED_EPOCHS, error) : NAN;
}

static double time_model(const Job *job, CasXiongModel model, const CasDataset *data,
                         GError **error) {
  const CasNetwork *encoder = job->results->runs[model]->encoder;
  if (!encoder)
    return time_epochs(job, data, model != CAS_XIONG_MLP, error);
  g_autoptr(CasBackend) backend =
      cas_device_open(job->plan->device,
                      &(CasDeviceJob){CAS_PATH_WIDE, data, .threads = job->plan->threads}, error);
  g_autoptr(CasDataset) coded = backend ? cas_encoder_apply(encoder, backend, error) : NULL;
  g_clear_pointer(&backend, cas_backend_free);
  return coded ? time_epochs(job, coded, TRUE, error) : NAN;
}

static CasDataset *encode_training_rows(const Job *job, CasEncoding **encoding, GError **error) {
  g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(int));
  return cas_encode(job->problem, &(CasSplit){{job->split->rows[CAS_TRAIN], none, none}},
                    CAS_SCALING_PLAIN, encoding, error);
}

static gboolean time_models(const Job *job, GError **error) {
  job->watcher->announce(_("Timing the epochs of Table 2"));
  g_autoptr(CasEncoding) encoding = NULL;
  g_autoptr(CasDataset) data = encode_training_rows(job, &encoding, error);
  gboolean going = data != NULL;
  for (int model = 0; going && model < CAS_XIONG_N_MODELS; model++) {
    job->results->seconds[model] =
        may_go_on(job, error) ? time_model(job, model, data, error) : NAN;
    going = !isnan(job->results->seconds[model]);
  }
  return going;
}

static gboolean make_folder(const char *folder, GError **error) {
  g_autofree char *shown = g_filename_display_name(folder);
  return (g_mkdir_with_parents(folder, 0777) == 0 && g_access(folder, W_OK) == 0) ||
         cas_fail(error, CAS_ERROR_DATA, _("Cannot write “%s”: %s."), shown, g_strerror(errno));
}

gboolean cas_xiong_run(const CasXiongPlan *plan, CasProblem *problem,
                       const CasXiongWatcher *watcher, CasXiongResults *results, GError **error) {
  if (!make_folder(plan->folder, error))
    return FALSE;
  if (problem->task != CAS_TASK_CLASSIFICATION)
    return cas_fail(error, CAS_ERROR_DATA, _("Xiong’s experiment needs classes to predict."));
  g_autoptr(CasSplit) split = cas_split_new(problem, plan->seed);
  Job job = {plan, problem, split, .watcher = watcher, .results = results};
  g_autoptr(CasEncoding) encoding = NULL;
  g_autoptr(CasDataset) data = encode_training_rows(&job, &encoding, error);
  if (!data)
    return FALSE;
  if (split->rows[CAS_TEST]->len == 0 || data->n_inputs < 2)
    return cas_fail(error, CAS_ERROR_DATA,
                    _("Xiong’s experiment needs test rows, and at least two inputs to compress."));
  /* Each run encodes rows of its own. */
  g_clear_pointer(&data, cas_dataset_free);
  job.encoding = encoding;
  if (!claim_folder(&job, error))
    return FALSE;
  results->is_altered = plan->shorten > 1 || plan->assignments;
  for (int model = 0; model < CAS_XIONG_N_MODELS; model++)
    if (!may_go_on(&job, error) || !obtain_run(&job, model, error))
      return FALSE;
  return time_models(&job, error);
}
