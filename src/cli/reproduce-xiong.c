#include "cli/cli.h"
#include "cli/data-arguments.h"
#include "cli/progress.h"
#include "cli/signals.h"
#include "figures/export.h"
#include "study/papers/xiong.h"

typedef struct {
  char *source;
  char *output;
  int shorten;
  char **assignments;
  gint64 seed;
  char *device;
  int threads;
  gboolean as_json;
  CasDataArguments data;
} Arguments;

static const CasOption options[] = {
    {"data", 0, G_OPTION_ARG_FILENAME, offsetof(Arguments, source),
     N_("A folder laid out like Vehicle-X’s features, or any data with classes"), "DIR"},
    {"output", 'o', G_OPTION_ARG_FILENAME, offsetof(Arguments, output),
     N_("The folder for the runs, tables and figures"), "DIR"},
    {"shorten", 0, G_OPTION_ARG_INT, offsetof(Arguments, shorten),
     N_("Divide the cascades’ units, and the MLP’s and encoders’ epochs, by this"), "N"},
    {"set", 0, G_OPTION_ARG_STRING_ARRAY, offsetof(Arguments, assignments),
     N_("Change a setting in the models that have it; repeatable"), N_("KEY=VALUE")},
    {"seed", 0, G_OPTION_ARG_INT64, offsetof(Arguments, seed),
     N_("Decides the split and the first weights (default: 1)"), "N"},
    {"device", 0, G_OPTION_ARG_STRING, offsetof(Arguments, device),
     N_("Where to train (default: auto)"), "auto|cpu|opencl[:N]"},
    {"threads", 0, G_OPTION_ARG_INT, offsetof(Arguments, threads),
     N_("CPU threads (default: one a processor)"), "N"},
    {"json", 0, G_OPTION_ARG_NONE, offsetof(Arguments, as_json), N_("Print one JSON object"), NULL},
    {0},
};

static const struct {
  const char *stem;
  CasXiongModel model;
  const char *kind;
} figures[] = {
    {"reconstruction-one-layer", CAS_XIONG_ONE_LAYER, "reconstruction"},
    {"reconstruction-three-layers", CAS_XIONG_THREE_LAYERS, "reconstruction"},
    {"figure-4", CAS_XIONG_CASCOR, "accuracy-by-units"},
    {"figure-5", CAS_XIONG_CASCOR, "loss-by-units"},
    {"figure-6", CAS_XIONG_ONE_LAYER, "accuracy-by-units"},
    {"figure-7", CAS_XIONG_THREE_LAYERS, "accuracy-by-units"},
};

static gboolean write_figures(const CasXiongResults *results, const char *folder, GError **error) {
  static const char *const extensions[] = {"svg", "pdf", "png"};
  for (gsize f = 0; f < G_N_ELEMENTS(figures); f++) {
    CasScene scene = cas_scene_new(results->runs[figures[f].model]);
    scene.linear_loss = TRUE;
    for (gsize e = 0; e < G_N_ELEMENTS(extensions); e++) {
      g_autofree char *path = g_strdup_printf("%s/%s.%s", folder, figures[f].stem, extensions[e]);
      if (!cas_figure_export(cas_figure_find(figures[f].kind, NULL), &scene, path, error))
        return FALSE;
    }
  }
  return TRUE;
}

static void print_json(const CasXiongResults *results) {
  g_autoptr(JsonBuilder) json = json_builder_new();
  cas_json_begin_object(json, NULL);
  cas_json_add_flag(json, "altered", results->is_altered);
  cas_json_begin_array(json, "table_1");
  for (int model = 0; model < CAS_XIONG_N_MODELS; model++) {
    CasXiongRow row = cas_xiong_row(results, model);
    cas_json_begin_object(json, NULL);
    cas_json_add_text(json, "model", row.model);
    cas_json_add_int(json, "hidden_units", row.hidden_units);
    cas_json_add_real(json, "test_accuracy_percent", row.accuracy);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
  cas_json_begin_array(json, "table_2");
  for (int model = 0; model < CAS_XIONG_N_MODELS; model++) {
    CasXiongRow row = cas_xiong_row(results, model);
    cas_json_begin_object(json, NULL);
    cas_json_add_text(json, "method", row.method);
    cas_json_add_real(json, "seconds", row.seconds);
    json_builder_end_object(json);
  }
  json_builder_end_array(json);
  cas_cli_print_json(json);
}

static void print_text(const CasXiongResults *results) {
  g_autofree char *text = cas_xiong_describe(results);
  g_print("%s", text);
}

static void announce(const char *step) {
  g_printerr("%s\n", step);
}

static gboolean check(const Arguments *arguments, GError **error) {
  if (!arguments->source || !arguments->output)
    return cas_fail(error, CAS_ERROR_USAGE,
                    _("Name the data with --data and a folder with --output."));
  if (arguments->shorten < 1 || arguments->seed < 0)
    return cas_fail(error, CAS_ERROR_USAGE,
                    _("--shorten must be at least 1, and --seed at least 0."));
  return cas_cli_check_threads(arguments->threads, error);
}

static gboolean run(const CasCall *call, GError **error) {
  const Arguments *arguments = call->arguments;
  CasXiongPlan plan = {.folder = arguments->output,
                       .assignments = (const char *const *)arguments->assignments,
                       .shorten = arguments->shorten,
                       .seed = arguments->seed,
                       .device = arguments->device ? arguments->device : "auto",
                       .threads = arguments->threads};
  if (!check(arguments, error) || !cas_xiong_check(&plan, error))
    return FALSE;
  CasDataArguments data = arguments->data;
  data.follows_paper = TRUE;
  g_autoptr(CasProblem) problem = cas_data_arguments_load(&data, arguments->source, error);
  if (!problem)
    return FALSE;
  cas_cli_catch_signals();
  CasXiongWatcher watcher = {announce, cas_cli_follow, cas_cli_is_stopped};
  g_auto(CasXiongResults) results = {0};
  if (!cas_xiong_run(&plan, problem, &watcher, &results, error) ||
      !cas_xiong_write_tables(&results, plan.folder, error) ||
      !write_figures(&results, plan.folder, error))
    return FALSE;
  (arguments->as_json ? print_json : print_text)(&results);
  return TRUE;
}

const CasCommand cas_reproduce_xiong = {
    .name = "xiong",
    .summary = N_("Train Xiong’s four models, and write his Tables 1 and 2 and Figures 4 to 7."),
    .size = sizeof(Arguments),
    .defaults = &(const Arguments){.shorten = 1, .seed = 1},
    .options = {{options, 0},
                {cas_task_options, offsetof(Arguments, data)},
                {cas_reading_options, offsetof(Arguments, data)}},
    .run = run,
};
