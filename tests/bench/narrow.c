/* Small networks beside FANN, on one thread and on every OpenCL device: narrow FILE.dt */
#include "compute/cpu/cpu.h"
#include "devices/devices.h"
#include "tests/bench/bench.h"

#include <floatfann.h>

#define N_SEEDS 10
#define FANN_SEEDS 3
#define UNITS 8
#define CANDIDATES 8
#define MLP_UNITS 16
#define MLP_EPOCHS 500
#define PEAK_SUMS 12
#define PEAK_TURNS 100000000

typedef struct {
  double seconds;
  double test_error;
} Result;

typedef struct {
  const CasDataset *data;
  struct fann_train_data *parts[CAS_N_PARTS];
  float best_validation;
  double test_error;
} Fann;

static double fann_test_error(const Fann *fann, struct fann *network) {
  const CasRows *rows = &fann->data->parts[CAS_TEST];
  int n_outputs = fann->data->n_outputs;
  int wrong = 0;
  for (gsize row = 0; row < (gsize)rows->n_rows; row++)
    wrong += cas_class_of(fann_run(network, rows->inputs + row * fann->data->n_inputs),
                          n_outputs) != rows->labels[row];
  return 100.0 * wrong / rows->n_rows;
}

static int on_fann_size(struct fann *network, G_GNUC_UNUSED struct fann_train_data *rows,
                        G_GNUC_UNUSED unsigned limit, G_GNUC_UNUSED unsigned interval,
                        G_GNUC_UNUSED float goal, G_GNUC_UNUSED unsigned epochs) {
  Fann *fann = fann_get_user_data(network);
  float validation = fann_test_data(network, fann->parts[CAS_VALIDATION]);
  if (validation < fann->best_validation) {
    fann->best_validation = validation;
    fann->test_error = fann_test_error(fann, network);
  }
  return 0;
}

/* FANN seeds rand() from the system when it makes a network. */
static struct fann *seeded(struct fann *network, unsigned seed) {
  srand(seed);
  fann_randomize_weights(network, -0.1f, 0.1f);
  return network;
}

static Result fann_cascade(Fann *fann, unsigned seed) {
  struct fann *network =
      seeded(fann_create_shortcut(2, fann->data->n_inputs, fann->data->n_outputs), seed);
  fann_set_activation_function_output(network, FANN_LINEAR);
  fann_set_train_error_function(network, FANN_ERRORFUNC_LINEAR);
  fann_set_cascade_activation_functions(
      network, &(enum fann_activationfunc_enum){FANN_SIGMOID_SYMMETRIC}, 1);
  fann_set_cascade_activation_steepnesses(network, &(float){0.5f}, 1);
  fann_set_cascade_num_candidate_groups(network, CANDIDATES);
  fann_set_user_data(network, fann);
  fann_set_callback(network, on_fann_size);
  fann->best_validation = G_MAXFLOAT;
  gint64 start = g_get_monotonic_time();
  fann_cascadetrain_on_data(network, fann->parts[CAS_TRAIN], UNITS, 1, 0);
  Result result = {cas_bench_seconds_since(start), fann->test_error};
  fann_destroy(network);
  return result;
}

static Result fann_mlp(Fann *fann, unsigned seed) {
  struct fann *network =
      seeded(fann_create_standard(3, fann->data->n_inputs, MLP_UNITS, fann->data->n_outputs), seed);
  gint64 start = g_get_monotonic_time();
  for (int epoch = 0; epoch < MLP_EPOCHS; epoch++)
    fann_train_epoch(network, fann->parts[CAS_TRAIN]);
  double seconds = cas_bench_seconds_since(start);
  Result result = {seconds, fann_test_error(fann, network)};
  fann_destroy(network);
  return result;
}

typedef struct {
  const char *title;
  Result (*peer)(Fann *fann, unsigned seed);
  const char *algorithm;
  const char *settings[5];
} Contest;

static const Contest contests[] = {
    {"Cascade of 8 units from pools of 8",
     fann_cascade,
     "cascor",
     {"max-hidden=8", "candidates=8", "unit-patience=0"}},
    {"MLP of 16 units, 500 RPROP epochs",
     fann_mlp,
     "mlp",
     {"hidden=16", "optimizer=rprop", "epochs=500", "early-stopping=false"}},
};

static Result time_fann(const Contest *contest, const CasDataset *data) {
  Fann fann = {.data = data};
  for (int part = CAS_TRAIN; part <= CAS_VALIDATION; part++) {
    const CasRows *rows = &data->parts[part];
    fann.parts[part] = fann_create_train(rows->n_rows, data->n_inputs, data->n_outputs);
    for (gsize row = 0; row < (gsize)rows->n_rows; row++) {
      memcpy(fann.parts[part]->input[row], rows->inputs + row * data->n_inputs,
             data->n_inputs * sizeof(float));
      for (int o = 0; o < data->n_outputs; o++)
        fann.parts[part]->output[row][o] = cas_rows_target(rows, data->n_outputs, row, o);
    }
  }
  Result mean = {0};
  for (unsigned seed = 1; seed <= FANN_SEEDS; seed++) {
    Result result = contest->peer(&fann, seed);
    mean.seconds += result.seconds / FANN_SEEDS;
    mean.test_error += result.test_error / FANN_SEEDS;
  }
  fann_destroy_train(fann.parts[CAS_TRAIN]);
  fann_destroy_train(fann.parts[CAS_VALIDATION]);
  return mean;
}

#define PEAK_LOOP(name, lanes, set)                                                                \
  __attribute__((target(set))) static float name(int turns) {                                      \
    typedef float Lanes __attribute__((vector_size(4 * (lanes))));                                 \
    Lanes sums[PEAK_SUMS];                                                                         \
    for (int i = 0; i < PEAK_SUMS; i++)                                                            \
      sums[i] = (Lanes){0} + (float)(i + turns);                                                   \
    for (int turn = 0; turn < turns; turn++)                                                       \
      for (int i = 0; i < PEAK_SUMS; i++)                                                          \
        sums[i] = sums[i] * 0.999f + 0.5f;                                                         \
    for (int i = 1; i < PEAK_SUMS; i++)                                                            \
      sums[0] += sums[i];                                                                          \
    float total = 0;                                                                               \
    for (int lane = 0; lane < (lanes); lane++)                                                     \
      total += sums[0][lane];                                                                      \
    return total;                                                                                  \
  }

/* The multiply-adds a second of one core on registers alone; NaN without those instructions. */
#ifdef __x86_64__
PEAK_LOOP(spin_avx2, 8, "avx2,fma")
PEAK_LOOP(spin_avx512, 16, "avx512f")

static double time_peak(void) {
  const CasPasses *set = cas_cpu_instruction_set(0);
  if (set == &cas_passes_baseline)
    return NAN;
  gint64 start = g_get_monotonic_time();
  G_GNUC_UNUSED volatile float result =
      (set == &cas_passes_avx2 ? spin_avx2 : spin_avx512)(PEAK_TURNS);
  return (double)PEAK_TURNS * PEAK_SUMS * (set == &cas_passes_avx2 ? 8 : 16) /
         cas_bench_seconds_since(start);
}
#else
static double time_peak(void) {
  return NAN;
}
#endif

/* Forward, back and into the gradient, on the training rows, as if no zero were skipped. */
static void print_share_of_peak(const CasDataset *data, double seconds) {
  double row = 2.0 * (data->n_inputs + 1) * MLP_UNITS + (3.0 * MLP_UNITS + 2) * data->n_outputs;
  double speed = row * data->parts[CAS_TRAIN].n_rows * MLP_EPOCHS / seconds;
  double peak = time_peak();
  g_print("\nThe CPU's MLP makes %.0f GFLOP/s, %.0f%% of the core's peak of %.0f\n", 2e-9 * speed,
          100 * speed / peak, 2e-9 * peak);
}

/* Returns the seconds. */
static double time_device(const Contest *contest, CasProblem *problem, const CasDevice *device,
                          Result peer) {
  Result mean = {0};
  double epochs = 0;
  double launches = 0;
  double reads = 0;
  /* Seed 0 is not counted: it lets a driver finish compiling. */
  for (int seed = 0; seed <= N_SEEDS; seed++) {
    CasDeviceTraffic traffic;
    g_autoptr(CasRun) run =
        cas_bench_train(problem, contest->algorithm, contest->settings, seed, device->id, &traffic);
    const CasEvent *result = &cas_run_last_frame(run)->event;
    if (seed == 0)
      continue;
    mean.seconds += run->seconds / N_SEEDS;
    mean.test_error += (100 - cas_setup_score(run->setup, &result->measures, CAS_TEST)) / N_SEEDS;
    epochs += result->epoch;
    launches += (double)traffic.launches;
    reads += (double)traffic.blocking_reads;
  }
  g_print("| %s | %.4f | %.1f | %.2f | %.0f | %.0f |\n", device->name, mean.seconds,
          peer.seconds / mean.seconds, mean.test_error, 1000 * launches / epochs,
          1000 * reads / epochs);
  return mean.seconds;
}

int main(int argc, char **argv) {
  if (argc != 2) {
    g_printerr("Usage: narrow FILE.dt\n");
    return 2;
  }
  g_autoptr(GError) error = NULL;
  g_autoptr(CasProblem) problem = cas_bench_problem(argv[1]);
  g_autoptr(CasSplit) split = cas_split_new(problem, 1);
  g_autoptr(CasEncoding) encoding = NULL;
  g_autoptr(CasDataset) data = cas_encode(problem, split, CAS_SCALING_NONE, &encoding, &error);
  cas_bench_check(error);
  if (data->task != CAS_TASK_CLASSIFICATION) {
    g_printerr("This benchmark needs a classification problem.\n");
    return 2;
  }
  g_autoptr(GPtrArray) devices = cas_devices_list(NULL);
  for (const Contest *contest = contests; contest < contests + G_N_ELEMENTS(contests); contest++) {
    Result peer = time_fann(contest, data);
    g_print("\n| %s | Seconds | Speed against FANN | Test error %% | Launches per 1,000 epochs | "
            "Blocking reads per 1,000 epochs |\n|---|---|---|---|---|---|\n| FANN | %.4f | 1 | "
            "%.2f | | |\n",
            contest->title, peer.seconds, peer.test_error);
    double seconds = time_device(contest, problem, devices->pdata[0], peer);
    for (guint i = 1; i < devices->len; i++)
      if (!((CasDevice *)devices->pdata[i])->rejection)
        time_device(contest, problem, devices->pdata[i], peer);
    if (contest->peer == fann_mlp)
      print_share_of_peak(data, seconds);
  }
  return 0;
}
