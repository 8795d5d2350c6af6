/* Xiong's four models. Each is saved when it ends and checkpointed while it trains, so the same
 * command takes up where it was cut off. */
#include "algorithms/shared.h"
#include "cli/data-arguments.h"
#include "cli/progress.h"
#include "cli/reproduce.h"
#include "cli/xiong-results.h"
#include "compute/devices.h"
#include "run/run-file.h"
#include "run/timing.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define PRESET "xiong"
#define CODE_SIZE 512
#define MAX_THREADS 1024

static const char *const names[CAS_XIONG_N_MODELS] = {"mlp", "cascor", "cascor-one-layer-encoder",
                                                      "cascor-three-layer-encoder"};

typedef struct {
  char *data;
  char *output;
  char **assignments;
  char *device;
  int shorten;
  gint64 seed;
  int threads;
  gboolean as_json;

  CasProblem *problem;
  CasEncoding *encoding;
  CasXiongResults results;
} Job;

static void clear_job(Job *job) {
  g_free(job->data);
  g_free(job->output);
  g_strfreev(job->assignments);
  g_free(job->device);
  g_clear_pointer(&job->problem, cas_problem_unref);
  g_clear_pointer(&job->encoding, cas_encoding_unref);
  for (int model = 0; model < CAS_XIONG_N_MODELS; model++)
    g_clear_pointer(&job->results.runs[model], cas_run_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, clear_job)

static const CasAlgorithm *algorithm_of(CasXiongModel model) {
  return cas_algorithm_find(model == CAS_XIONG_MLP ? "mlp" : "cascor", NULL, NULL);
}

static void shorten(CasSettings *settings, const char *key, int factor) {
  g_autofree char *text = g_strdup_printf("%d", (cas_settings_int(settings, key) - 1) / factor + 1);
  cas_settings_set(settings, key, text, NULL);
}

/* A setting goes to the models that have it. One that none has is refused by the cascade. */
static gboolean assign(const Job *job, CasXiongModel model, CasSettings *settings, GError **error) {
  g_autoptr(CasSettings) of_mlp = cas_settings_new(algorithm_of(CAS_XIONG_MLP)->settings);
  for (char **assignment = job->assignments; assignment && *assignment; assignment++) {
    g_autofree char *key = g_strstrip(g_strndup(*assignment, strcspn(*assignment, "=")));
    gboolean is_others = !cas_settings_has(settings, key) &&
                         (model == CAS_XIONG_MLP || cas_settings_has(of_mlp, key));
    if (g_ascii_strcasecmp(key, "encoder") == 0)
      return cas_fail(error, CAS_ERROR_USAGE, _("Each of the four models has its own “encoder”."));
    if (!is_others && !cas_settings_assign(settings, (const char *[]){*assignment, NULL}, error))
      return FALSE;
  }
  return TRUE;
}

/* Data with no more inputs than the paper's code is compressed in the paper's proportions. */
static CasSettings *settings_of(const Job *job, CasXiongModel model, int n_inputs, GError **error) {
  g_autoptr(CasSettings) settings =
      cas_algorithm_settings(algorithm_of(model), PRESET, CAS_TASK_CLASSIFICATION, NULL);
  shorten(settings, model == CAS_XIONG_MLP ? "epochs" : "max-hidden", job->shorten);
  shorten(settings, "encoder-epochs", job->shorten);
  int code = n_inputs > CODE_SIZE ? CODE_SIZE : MAX(n_inputs / 4, 1);
  g_autofree char *layers = model == CAS_XIONG_THREE_LAYERS
                                ? g_strdup_printf("%d,%d", 2 * code, code)
                                : g_strdup_printf("%d", code);
  if (model >= CAS_XIONG_ONE_LAYER)
    cas_settings_set(settings, "encoder", layers, NULL);
  return assign(job, model, settings, error) ? g_steal_pointer(&settings) : NULL;
}

static gboolean same_features(const GArray *saved, const GArray *wanted) {
  gboolean same = saved->len == wanted->len;
  for (guint i = 0; same && i < saved->len; i++) {
    double mean = g_array_index(wanted, CasFeature, i).fill;
    same = fabs(g_array_index(saved, CasFeature, i).fill - mean) <= 1e-12 * fabs(mean);
  }
  return same;
}

/* The training rows' means stand for the data. */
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

static CasRun *train(const CasExperiment *experiment, const char *path, GError **error) {
  cas_cli_catch_signals();
  g_autoptr(CasRunner) runner = cas_runner_start(experiment, FALSE);
  cas_cli_follow(runner);
  cas_cli_release_signals();
  g_autoptr(CasRun) run = cas_runner_snapshot(runner);
  if (cas_runner_error(runner))
    g_propagate_error(error, g_error_copy(cas_runner_error(runner)));
  else if (run->outcome == CAS_OUTCOME_STOPPED)
    cas_error_set(error, CAS_ERROR_DATA, _("Stopped. The same command carries on from here."));
  else if (run->outcome == CAS_OUTCOME_DIVERGED)
    cas_error_set(error, CAS_ERROR_DATA, "%s", cas_outcome_describe(run->outcome));
  else if (cas_run_save(run, path, error))
    return g_steal_pointer(&run);
  return NULL;
}

static gboolean obtain_run(Job *job, CasXiongModel model, const CasSplit *split, GError **error) {
  g_autoptr(CasSettings) settings = settings_of(job, model, (int)job->encoding->inputs->len, NULL);
  CasExperiment experiment = {job->problem,
                              algorithm_of(model),
                              PRESET,
                              settings,
                              job->seed,
                              job->device,
                              job->threads,
                              split,
                              .checkpoints = job->output};
  g_autofree char *path = g_strdup_printf("%s/%s" CAS_RUN_EXTENSION, job->output, names[model]);
  g_printerr(_("Model %d of %d: %s\n"), model + 1, CAS_XIONG_N_MODELS, names[model]);
  CasRun **run = &job->results.runs[model];
  if (!g_file_test(path, G_FILE_TEST_EXISTS))
    *run = train(&experiment, path, error);
  else if ((*run = cas_run_load(path, error)) &&
           !is_same_experiment(job, (*run)->setup, &experiment))
    return cas_fail(
        error, CAS_ERROR_DATA,
        _("“%s” is a run with other data or settings. Choose another --output, or delete it."),
        path);
  return *run != NULL;
}

static double time_epochs(const Job *job, const CasDataset *data, gboolean frozen, GError **error) {
  const CasSetup *setup = job->results.runs[CAS_XIONG_CASCOR]->setup;
  CasTimedCascade cascade = {cas_settings_int(setup->settings, "max-hidden"), frozen,
                             cas_settings_int(setup->settings, "batch-size")};
  g_autoptr(CasBackend) backend = cas_device_open_wide(job->device, data, job->threads, error);
  g_autoptr(CasFit) fit = backend ? cas_timing_prepare(backend, cascade, error) : NULL;
  return fit ? cas_timing_run(backend, fit, CAS_XIONG_TIMED_EPOCHS, error) : NAN;
}

static double time_model(const Job *job, CasXiongModel model, const CasDataset *data,
                         GError **error) {
  const CasNetwork *encoder = job->results.runs[model]->encoder;
  if (!encoder)
    return time_epochs(job, data, model != CAS_XIONG_MLP, error);
  g_autoptr(CasBackend) backend = cas_device_open_wide(job->device, data, job->threads, error);
  g_autoptr(CasDataset) coded = backend ? cas_encoder_apply(encoder, backend, error) : NULL;
  g_clear_pointer(&backend, cas_backend_free);
  return coded ? time_epochs(job, coded, TRUE, error) : NAN;
}

static CasDataset *encode_training_rows(Job *job, const CasSplit *split, GError **error) {
  g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(int));
  g_clear_pointer(&job->encoding, cas_encoding_unref);
  return cas_encode(job->problem, &(CasSplit){{split->rows[CAS_TRAIN], none, none}}, TRUE,
                    &job->encoding, error);
}

static gboolean run_all(Job *job, GError **error) {
  if (job->problem->task != CAS_TASK_CLASSIFICATION)
    return cas_fail(error, CAS_ERROR_DATA, _("Xiong’s experiment needs classes to predict."));
  g_autoptr(CasSplit) split = cas_split_new(job->problem, job->seed);
  g_autoptr(CasDataset) data = encode_training_rows(job, split, error);
  if (!data)
    return FALSE;
  if (split->rows[CAS_TEST]->len == 0 || data->n_inputs < 2)
    return cas_fail(error, CAS_ERROR_DATA,
                    _("Xiong’s experiment needs test rows, and at least two inputs to compress."));
  g_clear_pointer(&data, cas_dataset_free);
  for (int model = 0; model < CAS_XIONG_N_MODELS; model++)
    if (!obtain_run(job, model, split, error))
      return FALSE;

  g_printerr("%s\n", _("Timing the epochs of Table 2"));
  data = encode_training_rows(job, split, error);
  gboolean going = data != NULL;
  for (int model = 0; going && model < CAS_XIONG_N_MODELS; model++) {
    job->results.seconds[model] = time_model(job, model, data, error);
    going = !isnan(job->results.seconds[model]);
  }
  job->results.is_altered = job->shorten > 1 || job->assignments;
  return going && cas_xiong_write(&job->results, job->output, job->as_json, error);
}

static gboolean check_arguments(Job *job, GError **error) {
  if (!job->data || !job->output)
    return cas_fail(error, CAS_ERROR_USAGE,
                    _("Name the data with --data and a folder with --output."));
  if (job->shorten < 1 || job->seed < 0)
    return cas_fail(error, CAS_ERROR_USAGE,
                    _("--shorten must be at least 1, and --seed at least 0."));
  if (job->threads < 0 || job->threads > MAX_THREADS)
    return cas_fail(error, CAS_ERROR_USAGE, _("--threads must be from 1 to %d."), MAX_THREADS);
  job->device = job->device ? job->device : g_strdup("auto");
  for (int model = 0; model <= CAS_XIONG_CASCOR; model++) {
    g_autoptr(CasSettings) settings = settings_of(job, model, G_MAXINT, error);
    if (!settings)
      return FALSE;
  }
  return cas_device_id_check(job->device, error);
}

static gboolean make_folder(const char *folder, GError **error) {
  g_autofree char *shown = g_filename_display_name(folder);
  return (g_mkdir_with_parents(folder, 0777) == 0 && g_access(folder, W_OK) == 0) ||
         cas_fail(error, CAS_ERROR_DATA, _("Cannot write “%s”: %s."), shown, g_strerror(errno));
}

gboolean cas_reproduce_xiong(int argc, char **argv, GError **error) {
  g_auto(Job) job = {.shorten = 1, .seed = 1};
  const GOptionEntry entries[] = {
      {"data", 0, 0, G_OPTION_ARG_FILENAME, &job.data,
       N_("A folder laid out like Vehicle-X’s features, or any data with classes"), "DIR"},
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &job.output,
       N_("The folder for the runs, tables and figures"), "DIR"},
      {"shorten", 0, 0, G_OPTION_ARG_INT, &job.shorten,
       N_("Divide the cascades’ units, and the MLP’s and encoders’ epochs, by this"), "N"},
      {"set", 0, 0, G_OPTION_ARG_STRING_ARRAY, &job.assignments,
       N_("Change a setting in the models that have it; repeatable"), N_("KEY=VALUE")},
      {"seed", 0, 0, G_OPTION_ARG_INT64, &job.seed,
       N_("Decides the split and the first weights (default: 1)"), "N"},
      {"device", 0, 0, G_OPTION_ARG_STRING, &job.device, N_("Where to train (default: auto)"),
       "auto|cpu|opencl[:N]"},
      {"threads", 0, 0, G_OPTION_ARG_INT, &job.threads,
       N_("CPU threads (default: one a processor)"), "N"},
      {"json", 0, 0, G_OPTION_ARG_NONE, &job.as_json, N_("Print one JSON object"), NULL},
      G_OPTION_ENTRY_NULL,
  };
  g_auto(CasDataArguments) data = {0};
  g_autoptr(GOptionContext) context = cas_cli_context(
      "", _("Train Xiong’s four models, and write his Tables 1 and 2 and Figures 4 to 7."),
      entries);
  cas_data_arguments_add(&data, context);
  if (!cas_cli_parse(context, argc, argv, NULL, error) || !check_arguments(&job, error))
    return FALSE;
  job.problem = cas_data_arguments_load(&data, job.data, error);
  return job.problem && make_folder(job.output, error) && run_all(&job, error);
}
