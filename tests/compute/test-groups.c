/* Loops, means, listed sources and ties outside training: in prediction, trimming, saved runs and
 * checkpoints. test-conformance.c holds their training to the reference. */
#include "algorithms/resume-state.h"
#include "devices/devices.h"
#include "kernels/columns.h"
#include "network/metrics.h"
#include "network/trim.h"
#include "run/run-file.h"
#include "tests/compute/draw.h"
#include "tests/support/support.h"

#define SEEDS 40

/* v(t) = x(t) + v(t - 1) / 2, and the output is 1 + the mean of 2 v. */
static void test_known_values(void) {
  g_autoptr(CasNetwork) network = cas_cascade_new(1, 1, CAS_ACTIVATION_LINEAR);
  network->groups->memory = CAS_MEMORY_MEAN;
  network->weights[0] = 1;
  CasGroup unit = {
      .n_units = 1, .n_sources = 1, .activation = CAS_ACTIVATION_LINEAR, .memory = CAS_MEMORY_LOOP};
  g_autoptr(CasNetwork) grown =
      cas_cascade_grow_group(network, unit, (float[]){0, 1, 0.5f}, (float[]){2});
  g_assert_cmpint(cas_network_connections(grown), ==, 6);
  g_assert_cmpfloat(grown->weights[cas_network_weight_index(grown, 1, 1)], ==, 0.5);
  g_assert_cmpint(cas_network_weight_index(grown, 2, 2), ==, -1);

  const float inputs[] = {4, 0, 2, 8, 0};
  const float along[] = {9, 7, 7, 17, 13};
  const float alone[] = {9, 1, 5, 17, 1};
  float outputs[G_N_ELEMENTS(inputs)];
  cas_network_predict_steps(grown, inputs, (guint8[]){1, 0, 0, 1, 0}, 5, outputs);
  g_assert_cmpmem(outputs, sizeof outputs, along, sizeof along);
  cas_network_predict(grown, inputs, 5, outputs);
  g_assert_cmpmem(outputs, sizeof outputs, alone, sizeof alone);
}

/* Rows are classified in blocks, which must not cut a sequence: this unit counts its steps. */
static void test_long_sequence(void) {
  enum { STEPS = 3000, TURN = 2000 };
  g_autoptr(CasDataset) data =
      cas_dataset_new(CAS_TASK_CLASSIFICATION, 1, 1, (int[]){STEPS, 0, 0}, NULL);
  data->parts->starts = g_new0(guint8, STEPS + 1);
  data->parts->starts[0] = 1;
  g_autoptr(CasNetwork) network = cas_cascade_new(1, 1, CAS_ACTIVATION_LOGISTIC);
  network->weights[0] = -TURN - 0.5f;
  CasGroup unit = {.n_units = 1, .activation = CAS_ACTIVATION_LINEAR, .memory = CAS_MEMORY_LOOP};
  g_autoptr(CasNetwork) counter =
      cas_cascade_grow_group(network, unit, (float[]){1, 1}, (float[]){1});
  g_autofree int *classes = cas_classify(counter, data->parts);
  for (int row = 0; row < STEPS; row++)
    g_assert_cmpint(classes[row], ==, row >= TURN);
}

/* Listed and looped units with a tie between them, under outputs that take means. */
static CasNetwork *new_mixed(int n_inputs, int n_outputs) {
  CasNetwork *network = cas_network_new(n_inputs, n_outputs);
  cas_network_add(network,
                  (CasGroup){.n_units = 2,
                             CAS_LISTED,
                             2,
                             .activation = CAS_ACTIVATION_TANH,
                             .memory = CAS_MEMORY_LOOP},
                  (int[]){0, 1, 2, 1});
  cas_network_add(network,
                  (CasGroup){.n_units = n_outputs,
                             n_inputs,
                             2,
                             .activation = CAS_ACTIVATION_LOGISTIC,
                             .memory = CAS_MEMORY_MEAN},
                  NULL);
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  cas_random_fill(&random, network->weights, network->n_weights, 1);
  cas_network_tie(network, 5, 1);
  return network;
}

static void test_trimming(void) {
  g_autoptr(CasNetwork) mixed = new_mixed(3, 1);
  g_autoptr(CasNetwork) same = cas_network_trim(mixed);
  g_assert_cmpint(cas_network_connections(mixed), ==, mixed->n_weights - 1);
  g_assert_true(cas_test_same_network(mixed, same));

  g_autoptr(CasDataset) data = cas_draw_dataset(CAS_N_DRAWN_TABLES);
  int n_smaller = 0;
  for (int seed = 0; seed < SEEDS; seed++) {
    g_auto(CasDrawn) work = cas_draw_work(seed, data);
    CasNetwork *network = work.pool ? work.pool->cascade : work.fits[0]->network;
    CasRandom random = cas_random_new(seed, CAS_STREAM_SAMPLE);
    for (int w = 0; w < network->n_weights; w++)
      network->weights[w] *= (float)cas_random_below(&random, 2);
    cas_network_apply_ties(network);
    g_autoptr(CasNetwork) trimmed = cas_network_trim(network);
    n_smaller += trimmed->n_nodes < network->n_nodes;
    g_autofree float *before = cas_predict_rows(network, data->parts);
    g_autofree float *after = cas_predict_rows(trimmed, data->parts);
    for (int i = 0; i < data->parts->n_rows * data->n_outputs; i++)
      g_assert_cmpfloat_with_epsilon(after[i], before[i], 1e-5 * (1 + fabsf(before[i])));
  }
  g_assert_cmpint(n_smaller, >, SEEDS / 4);
}

/* As a run that is under way, since saving any other refuses what would not open. */
static GBytes *pack(CasSetup *setup, CasNetwork *network) {
  g_autoptr(CasRun) run = cas_run_new(cas_setup_ref(setup));
  g_ptr_array_add(run->history.frames,
                  cas_frame_new(&(CasEvent){CAS_EVENT_FINISHED, .network = network}));
  return cas_run_pack(run, NULL);
}

static void assert_refused(CasSetup *setup, CasNetwork *network, const char *member) {
  g_autoptr(GBytes) zip = pack(setup, network);
  g_autoptr(GError) error = NULL;
  g_assert_null(cas_run_unpack(zip, TRUE, &error));
  cas_assert_contains(error->message, member);
}

static void test_saving(void) {
  g_autoptr(CasProblem) problem = cas_test_problem("sample:iris", NULL);
  g_autoptr(CasRun) run = cas_test_train(problem, (CasTestPlan){.algorithm = "linear"});
  g_autoptr(CasNetwork) network = new_mixed(4, 3);
  g_autoptr(GBytes) zip = pack(run->setup, network);
  g_autoptr(CasRun) loaded = cas_run_unpack(zip, TRUE, NULL);
  g_assert_true(cas_test_same_network(network, cas_run_last_frame(loaded)->event.network));

  static const int wrong_firsts[] = {-1, 6, G_MAXINT, 2};
  for (gsize i = 0; i < G_N_ELEMENTS(wrong_firsts); i++) {
    network->ties[5] = wrong_firsts[i];
    assert_refused(run->setup, network, "ties");
  }
  g_autoptr(CasNetwork) misplaced = cas_network_new(4, 3);
  cas_network_add(misplaced, (CasGroup){.n_units = 1, .memory = CAS_MEMORY_MEAN}, NULL);
  cas_network_add(misplaced, (CasGroup){.n_units = 3, .n_sources = 5}, NULL);
  assert_refused(run->setup, misplaced, "memory");
  g_autoptr(CasNetwork) looped = cas_network_new(4, 3);
  cas_network_add(looped, (CasGroup){.n_units = 3, .memory = CAS_MEMORY_LOOP}, NULL);
  assert_refused(run->setup, looped, "memory");
}

static gboolean resume(const CasDataset *data, GBytes *state, CasTrained *size) {
  CasTrainer trainer = {.data = data, .resume_from = g_bytes_ref(state)};
  int note = 0;
  gboolean suits = cas_resume_growth(&trainer, size, &note);
  cas_trained_clear(&trainer.best);
  g_clear_error(&trainer.error);
  return suits;
}

static void test_checkpoint(void) {
  g_autoptr(CasDataset) data = cas_draw_dataset(CAS_N_DRAWN_TABLES + 1);
  g_autoptr(CasNetwork) network = new_mixed(data->n_inputs, data->n_outputs);
  CasTrainer trainer = {.data = data, .best = {.network = network}};
  g_autoptr(GBytes) state =
      cas_resume_state_pack(&(CasResumeState){&trainer, .size = &trainer.best});
  g_auto(CasTrained) size = {0};
  g_assert_true(resume(data, state, &size));
  g_assert_true(cas_test_same_network(network, size.network));
  for (gsize length = 0; length < g_bytes_get_size(state); length += 4) {
    g_autoptr(GBytes) cut = g_bytes_new_from_bytes(state, 0, length);
    g_auto(CasTrained) none = {0};
    g_assert_false(resume(data, cut, &none));
  }
}

/* The check that a device must pass before it trains. */
static void test_device(void) {
  if (!cas_test_has_opencl())
    return;
  g_autoptr(CasDataset) data = cas_draw_dataset(CAS_N_DRAWN_TABLES + 1);
  g_autoptr(GError) error = NULL;
  g_autoptr(CasBackend) backend =
      cas_device_open("opencl", &(CasDeviceJob){CAS_PATH_GENERAL, data, .n_weights = 1e6}, &error);
  g_assert_no_error(error);
  g_autoptr(CasNetwork) network = new_mixed(data->n_inputs, data->n_outputs);
  g_autoptr(CasFit) fit = cas_fit_new(
      network, 0,
      &(CasPlan){.optimizer = {.rate = 0.1f}, .rule = {.max_epochs = 100, .enough_loss = 0.2f}});
  g_assert_true(cas_backend_fit(backend, &fit, 1, 101, NULL));
  g_assert_cmpint(fit->phase.end, ==, CAS_END_STAGNANT);
  g_assert_cmpfloat(cas_fit_last_measures(fit)->parts[CAS_TRAIN].loss, <, fit->phase.first_loss);
  g_assert_cmpfloat(fit->network->weights[5], ==, fit->network->weights[1]);
}

/* More rows than a device sums in one piece, in launches that a low speed keeps short. */
static void test_many_rows(void) {
  enum { ROWS = 2 * CAS_PIECE_ROWS + 99, STEPS = 1000 };
  if (!cas_test_has_opencl())
    return;
  g_autoptr(CasDataset) data =
      cas_dataset_new(CAS_TASK_REGRESSION, 3, 1, (int[]){ROWS, 0, 0}, NULL);
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  cas_random_fill(&random, data->parts->inputs, ROWS * data->n_inputs, 1);
  data->sequences = CAS_SEQUENCES_EACH_STEP;
  data->parts->starts = g_new0(guint8, ROWS + 1);
  for (int row = 0; row < ROWS; row += STEPS)
    data->parts->starts[row] = 1;
  g_autoptr(CasNetwork) network = new_mixed(data->n_inputs, data->n_outputs);
  CasPlan plan = {.optimizer = {.kind = CAS_OPTIMIZER_MEASURE}, .rule = {.max_epochs = 1}};
  g_autoptr(CasFit) on_cpu = cas_fit_new(network, 0, &plan);
  g_autoptr(CasFit) on_device = cas_fit_new(network, 0, &plan);
  const CasClTuning slow = {.speed = 4e5};
  g_autoptr(CasBackend) cpu = cas_device_open_unchecked("cpu", CAS_PATH_GENERAL, data, 1, NULL);
  g_autoptr(CasBackend) device =
      cas_device_open_tuned("opencl:0", &slow, CAS_PATH_GENERAL, data, 1, NULL);
  g_assert_true(cas_backend_fit(cpu, &on_cpu, 1, 1, NULL));
  g_assert_true(cas_backend_fit(device, &on_device, 1, 1, NULL));
  for (int w = 0; w < network->n_weights; w++)
    g_assert_cmpfloat_with_epsilon(on_device->slopes[w], on_cpu->slopes[w],
                                   1e-3 * (1 + fabsf(on_cpu->slopes[w])));
  double work = 2.0 * network->n_weights * ROWS;
  g_assert_cmpfloat(work / (double)device->traffic.launches, <, CAS_CL_LAUNCH_BUDGET * slow.speed);
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/groups/known-values", test_known_values);
  g_test_add_func("/groups/long-sequence", test_long_sequence);
  g_test_add_func("/groups/trimming", test_trimming);
  g_test_add_func("/groups/saving", test_saving);
  g_test_add_func("/groups/checkpoint", test_checkpoint);
  g_test_add_func("/groups/device", test_device);
  g_test_add_func("/groups/many-rows", test_many_rows);
  return g_test_run();
}
