/* The wide path at Vehicle-X's size: epochs beside a peer, the bare products, an OpenCL device's
 * beside CLBlast's and, given data, drawing, stopping and the whole of Xiong's run. */
#include "compute/cpu/blas.h"
#include "compute/cpu/cpu.h"
#include "compute/opencl/matrices.h"
#include "compute/opencl/queue.h"
#include "core/json.h"
#include "core/locale.h"
#include "devices/devices.h"
#include "figures/figure.h"
#include "network/sketch.h"
#include "study/papers/timing.h"
#include "tests/bench/bench.h"

#include <gmodule.h>

#define ROWS 45438
#define INPUTS 2048
#define UNITS 200
#define CLASSES 1362
#define BATCH 128
#define LAPS 3
#define FRAMES 41
#define STOPS 6

typedef struct {
  char *device;
  char *peer;
  char *data;
  double fraction;
  int rounds;
  gboolean whole;
} Options;

static CasDataset *random_rows(int n_rows) {
  g_autoptr(GError) error = NULL;
  CasDataset *data =
      cas_dataset_new(CAS_TASK_CLASSIFICATION, INPUTS, CLASSES, (int[]){n_rows, 0, 0}, &error);
  cas_bench_check(error);
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  cas_random_fill(&random, data->parts->inputs, n_rows * INPUTS, 1);
  for (int row = 0; row < n_rows; row++)
    data->parts->labels[row] = cas_random_below(&random, CLASSES);
  return data;
}

/* The fastest of a few epochs, as the peer reports too. */
static double time_epoch(CasBackend *backend, CasFit *fit) {
  g_autoptr(GError) error = NULL;
  double fastest = INFINITY;
  for (int lap = 0; lap < LAPS && !error; lap++)
    fastest = fmin(fastest, cas_timing_run(backend, fit, 1, &error));
  cas_bench_check(error);
  return fastest;
}

static double time_peer(const char *command) {
  g_autoptr(GError) error = NULL;
  g_autofree char *output = NULL;
  g_spawn_command_line_sync(command, &output, NULL, NULL, &error);
  cas_bench_check(error);
  g_autoptr(JsonNode) root = json_from_string(output, NULL);
  CasJsonReader reader = {0};
  JsonObject *object = root && JSON_NODE_HOLDS_OBJECT(root) ? json_node_get_object(root) : NULL;
  double seconds = cas_json_real(&reader, object, "epoch_seconds");
  if (reader.bad_member)
    g_set_error_literal(&error, G_SPAWN_ERROR, 0, "The peer printed no epoch_seconds.");
  cas_bench_check(error);
  return seconds;
}

static void print_epoch(const char *name, double seconds, double work) {
  g_print("  %-28s%8.3f s%9.1f GFLOP/s\n", name, seconds, 4 * work / seconds / 1e9);
}

/* The two products of a batch, on a device and perhaps by CLBlast. */
typedef struct {
  CasMatrixDevice *device;
  CasProduct products[2];
  CasClQueue *queue; /* CLBlast's */
  int (*sgemm)(int layout, int a_transpose, int b_transpose, size_t m, size_t n, size_t k,
               float alpha, cl_mem a, size_t a_offset, size_t a_stride, cl_mem b, size_t b_offset,
               size_t b_stride, float beta, cl_mem c, size_t c_offset, size_t c_stride,
               cl_command_queue *queue, cl_event *event);
} Step;

static CasMatrix new_matrix(CasMatrixDevice *device, int n_rows, int stride) {
  g_autofree float *values = g_new(float, (gsize)n_rows *stride);
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  cas_random_fill(&random, values, n_rows * stride, 0.1);
  CasMatrix matrix = {device->class->reserve(device, (gsize)n_rows * stride), 0, stride};
  device->class->write(device, matrix, values, (gsize)n_rows * stride);
  g_autoptr(GError) error = NULL;
  device->class->wait(device, &error);
  cas_bench_check(error);
  return matrix;
}

/* `id` is that of a backend that has been opened. */
static Step begin_step(const char *id) {
  g_autoptr(GError) error = NULL;
  int index = cas_opencl_index(id);
  g_autoptr(GPtrArray) devices = index < 0 ? NULL : cas_devices_list(NULL);
  CasMatrixDevice *device =
      devices
          ? cas_opencl_device_new(
                index, &((CasDevice *)devices->pdata[index + 1])->tunings[CAS_PATH_WIDE], &error)
          : cas_blas_device_new(cas_cpu_instruction_set(0)->rows, 0, &error);
  cas_bench_check(error);
  int fan_in = 1 + INPUTS + UNITS;
  CasMatrix values = new_matrix(device, BATCH, fan_in);
  CasMatrix weights = new_matrix(device, CLASSES, fan_in);
  CasMatrix outputs = new_matrix(device, BATCH, CLASSES);
  return (Step){device, .products = {{{BATCH, CLASSES, fan_in, .b_transposed = TRUE, .alpha = 1},
                                      values,
                                      weights,
                                      .c = outputs},
                                     {{CLASSES, fan_in, BATCH, .a_transposed = TRUE,
                                       .alpha = -1e-9f, .beta = 1},
                                      outputs,
                                      values,
                                      .c = weights}}};
}

static void end_step(Step *step) {
  step->device->class->release(step->device, step->products->a.block);
  step->device->class->release(step->device, step->products->b.block);
  step->device->class->release(step->device, step->products->c.block);
  cas_matrix_device_free(step->device);
  g_clear_pointer(&step->queue, cas_cl_queue_free);
}

static void multiply(Step *step, const CasProduct *product) {
  enum { ROW_MAJOR = 101, AS_STORED = 111 }; /* from clblast_c.h */
  const CasProductPlan *plan = &product->plan;
  if (!step->queue)
    step->device->class->multiply(step->device, product);
  else if (step->sgemm(ROW_MAJOR, AS_STORED + plan->a_transposed, AS_STORED + plan->b_transposed,
                       plan->m, plan->n, plan->k, plan->alpha, product->a.block, 0,
                       product->a.stride, product->b.block, 0, product->b.stride, plan->beta,
                       product->c.block, 0, product->c.stride, &step->queue->commands, NULL) != 0)
    g_error("CLBlast failed");
}

/* Laps double until they fill a second. The first one compiles. */
static double step_seconds(Step *step) {
  g_autoptr(GError) error = NULL;
  for (int laps = 1;; laps *= 2) {
    gint64 start = g_get_monotonic_time();
    for (int i = 0; i < 2 * laps; i++)
      multiply(step, &step->products[i % 2]);
    if (step->queue)
      cas_cl_queue_wait(step->queue, &error);
    else
      step->device->class->wait(step->device, &error);
    cas_bench_check(error);
    double seconds = cas_bench_seconds_since(start);
    if (laps > 1 && seconds > 1)
      return seconds / laps;
  }
}

static void compare_with_clblast(Step *step) {
  GModule *library = g_module_open("libclblast.so.1", G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
  if (!library || !g_module_symbol(library, "CLBlastSgemm", (gpointer *)&step->sgemm)) {
    g_print("  CLBlast is not installed\n");
    return;
  }
  double own = step_seconds(step);
  CasClContext *context = cas_cl_context_get(cas_opencl_index(step->device->id), NULL);
  step->queue = cas_cl_queue_new(context, CAS_PATH_WIDE,
                                 cas_cl_context_tuning(context, CAS_PATH_WIDE, NULL).shape,
                                 (const char *[]){NULL});
  g_print("  the products are %.1f times as fast as CLBlast's\n", step_seconds(step) / own);
}

static double time_cpu(const CasDataset *data) {
  g_autoptr(GError) error = NULL;
  g_autoptr(CasBackend) backend = cas_device_open_unchecked("cpu", CAS_PATH_WIDE, data, 0, &error);
  cas_bench_check(error);
  g_autoptr(CasFit) fit =
      cas_timing_prepare(backend, (CasTimedCascade){UNITS, TRUE, BATCH}, &error);
  cas_bench_check(error);
  return time_epoch(backend, fit);
}

static void compare_epochs(const Options *options) {
  int n_rows = (int)CLAMP(options->fraction * ROWS, BATCH, ROWS);
  g_autoptr(CasDataset) data = random_rows(n_rows);
  g_autoptr(GError) error = NULL;
  g_autoptr(CasBackend) backend =
      cas_device_open(options->device, &(CasDeviceJob){CAS_PATH_WIDE, .data = data}, &error);
  cas_bench_check(error);
  g_autoptr(CasFit) linear = cas_timing_prepare(backend, (CasTimedCascade){0, TRUE, BATCH}, &error);
  cas_bench_check(error);
  g_autoptr(CasFit) cascor =
      cas_timing_prepare(backend, (CasTimedCascade){UNITS, TRUE, BATCH}, &error);
  cas_bench_check(error);
  double seconds[] = {INFINITY, INFINITY, INFINITY, INFINITY};
  Step step = begin_step(backend->id);
  for (int round = 0; round < options->rounds; round++) {
    seconds[0] = fmin(seconds[0], time_epoch(backend, linear));
    seconds[1] = fmin(seconds[1], time_epoch(backend, cascor));
    for (int lap = 0; lap < LAPS; lap++)
      seconds[3] = fmin(seconds[3], step_seconds(&step) * n_rows / BATCH);
    seconds[2] = options->peer ? fmin(seconds[2], time_peer(options->peer)) : NAN;
  }
  CasDeviceTraffic before = backend->traffic;
  cas_timing_run(backend, cascor, 1, NULL);

  double linear_work = (double)n_rows * INPUTS * CLASSES;
  double peer_work = (double)ROWS * (INPUTS + UNITS) * CLASSES;
  g_print("An epoch of %d rows on %s\n", n_rows, backend->name);
  print_epoch("linear", seconds[0], linear_work);
  print_epoch("cascor outputs, 200 units", seconds[1], peer_work * n_rows / ROWS);
  print_epoch("its bare products", seconds[3], peer_work * n_rows / ROWS);
  if (options->peer) {
    print_epoch("peer (all rows)", seconds[2], peer_work);
    g_print("  cascor is %.2f times as fast as the peer\n",
            seconds[2] * n_rows / ROWS / seconds[1]);
  }
  g_print("  cascor costs %.2f times linear, and has %.0f%% of its products' speed\n",
          seconds[1] / seconds[0], 100 * seconds[3] / seconds[1]);
  if (backend->traffic.launches > 0) {
    g_print("  an epoch is %d launches and %d waits, and takes %.2f times the CPU's time\n",
            (int)(backend->traffic.launches - before.launches),
            (int)(backend->traffic.blocking_reads - before.blocking_reads),
            seconds[1] / time_cpu(data));
    compare_with_clblast(&step);
  }
  end_step(&step);
}

static CasRunner *start_xiong(CasProblem *problem, const char *device, const char *const *changes) {
  CasExperiment experiment = {problem, cas_algorithm_find("cascor", NULL, NULL), "xiong", .seed = 1,
                              .device = device};
  g_autoptr(CasSettings) settings =
      cas_algorithm_settings(experiment.algorithm, "xiong", problem->task, NULL);
  cas_settings_assign(settings, changes, NULL);
  experiment.settings = settings;
  return cas_runner_start(&experiment, FALSE);
}

/* Stops runs at ever later moments, which fall in different phases. Returns the last run. */
static CasRun *time_stops(CasProblem *problem, const char *device) {
  CasRun *run = NULL;
  g_print("Milliseconds from Stop to the run's end\n");
  for (int stop = 0; stop < STOPS; stop++) {
    g_autoptr(CasRunner) runner =
        start_xiong(problem, device, (const char *[]){"epochs=1", "candidate-epochs=10", NULL});
    while (cas_runner_state(runner).version < 2 && !cas_runner_wait(runner, 1000))
      continue;
    cas_runner_wait(runner, (gint64)stop * 1300000);
    g_autoptr(CasRun) before = cas_runner_snapshot(runner);
    gint64 start = g_get_monotonic_time();
    cas_runner_stop(runner);
    cas_runner_wait(runner, -1);
    double seconds = cas_bench_seconds_since(start);
    cas_bench_check(cas_runner_error(runner));
    g_autofree char *activity = cas_run_describe_frame(before, cas_run_last_frame(before));
    g_print("  %6.0f  after %s\n", 1000 * seconds, activity);
    g_clear_pointer(&run, cas_run_unref);
    run = cas_runner_snapshot(runner);
  }
  return run;
}

static int compare_doubles(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void time_figure(const char *kind, const CasScene *scene, int width, int height) {
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
  cairo_t *cr = cairo_create(surface);
  double seconds[FRAMES];
  for (int frame = 0; frame < FRAMES; frame++) {
    gint64 start = g_get_monotonic_time();
    g_auto(CasCanvas) canvas;
    cas_canvas_init(&canvas, cr, cas_theme(FALSE), width, height);
    cas_fill_rect(&canvas, canvas.area, canvas.theme->paper);
    cas_figure_draw(cas_figure_find(kind, NULL), &canvas, scene);
    seconds[frame] = cas_bench_seconds_since(start);
  }
  qsort(seconds, FRAMES, sizeof *seconds, compare_doubles);
  g_print("  %-12s%4d x %d%8.1f\n", kind, width, height, 1000 * seconds[FRAMES / 2]);
  cairo_destroy(cr);
  cairo_surface_destroy(surface);
}

static void time_frames(CasRun *run) {
  CasEvent event = cas_run_last_frame(run)->event;
  g_autoptr(CasNetwork) network =
      cas_network_new(event.network->n_inputs, event.network->n_outputs);
  for (int group = 0; group <= UNITS; group++)
    cas_network_add_group(network, group < UNITS ? 1 : network->n_outputs, CAS_ACTIVATION_LOGISTIC,
                          0, network->n_nodes);
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  cas_random_fill(&random, network->weights, network->n_weights, 0.1);
  g_autoptr(CasNetwork) sketch = cas_network_sketch(network, FALSE);
  event.kind = CAS_EVENT_TRAINING;
  event.network = sketch;
  event.frozen_groups = UNITS;
  g_ptr_array_add(run->history.frames, cas_frame_new(&event));
  CasScene scene = cas_scene_new(run);
  g_print("Median milliseconds to draw %d x %d x %d\n", network->n_inputs, UNITS,
          network->n_outputs);
  time_figure("topology", &scene, 900, 520);
  time_figure("grid", &scene, 900, 520);
  time_figure("confusion", &scene, 420, 420);
}

static void measure_on_data(const Options *options) {
  g_autoptr(CasProblem) problem = cas_bench_problem(options->data);
  g_autoptr(CasRun) stopped = time_stops(problem, options->device);
  time_frames(stopped);
  if (!options->whole)
    return;
  g_autoptr(CasRunner) runner = start_xiong(problem, options->device, NULL);
  cas_runner_wait(runner, -1);
  cas_bench_check(cas_runner_error(runner));
  g_autoptr(CasRun) run = cas_runner_snapshot(runner);
  g_print("All %d units of preset xiong: %.1f s\n", UNITS, run->seconds);
}

int main(int argc, char **argv) {
  cas_locale_init();
  Options options = {.device = "cpu", .fraction = 1, .rounds = 1};
  const GOptionEntry entries[] = {
      {"device", 0, 0, G_OPTION_ARG_STRING, &options.device, "Default: cpu", "cpu|opencl[:N]"},
      {"peer", 0, 0, G_OPTION_ARG_STRING, &options.peer,
       "Prints JSON with the epoch_seconds of 45,438 x 2,248 x 1,362", "COMMAND"},
      {"fraction", 0, 0, G_OPTION_ARG_DOUBLE, &options.fraction, "Of the rows, for a slow device",
       "F"},
      {"rounds", 0, 0, G_OPTION_ARG_INT, &options.rounds, "Turns with the peer; 0 times no epoch",
       "N"},
      {"data", 0, 0, G_OPTION_ARG_FILENAME, &options.data, "Also time Stop and drawing", "DIR"},
      {"whole", 0, 0, G_OPTION_ARG_NONE, &options.whole, "With --data, also train all 200 units",
       NULL},
      G_OPTION_ENTRY_NULL,
  };
  g_autoptr(GOptionContext) context = g_option_context_new(NULL);
  g_option_context_add_main_entries(context, entries, NULL);
  g_autoptr(GError) error = NULL;
  if (g_option_context_parse(context, &argc, &argv, &error))
    cas_device_id_check(options.device, &error);
  cas_bench_check(error);
  if (options.rounds > 0)
    compare_epochs(&options);
  if (options.data)
    measure_on_data(&options);
  return 0;
}
