/* Whole runs in mini-batches: regimes, devices, encoders, checkpoints and the record. */
#include "figures/diagram.h"
#include "figures/export.h"
#include "network/metrics.h"
#include "network/sketch.h"
#include "run/memory.h"
#include "run/run-file.h"
#include "tests/wide/blobs.h"

#include <glib/gstdio.h>

#define BATCHES "batch-size=32 "

static CasSettings *settings_of(const CasAlgorithm *algorithm, const char *preset,
                                const char *words) {
  g_autoptr(GError) error = NULL;
  CasSettings *settings =
      cas_algorithm_settings(algorithm, preset, CAS_TASK_CLASSIFICATION, &error);
  g_auto(GStrv) assignments = g_strsplit(words, " ", -1);
  g_assert_no_error(error);
  cas_settings_assign(settings, (const char *const *)assignments, &error);
  g_assert_no_error(error);
  return settings;
}

static CasSettings *completed(const char *id, const char *words, int n_rows) {
  const CasAlgorithm *algorithm = cas_algorithm_find(id, NULL, NULL);
  CasSettings *settings = settings_of(algorithm, NULL, words);
  g_autoptr(CasDataset) data =
      cas_dataset_new(CAS_TASK_CLASSIFICATION, 100, 40, (int[]){n_rows, 0, 0}, NULL);
  algorithm->complete(settings, data);
  return settings;
}

static void test_regime_suits_the_size(void) {
  static const char *const ids[] = {"casper", "cascor", "mlp", "linear"};
  for (gsize i = 0; i < G_N_ELEMENTS(ids); i++) {
    g_autoptr(CasSettings) small = completed(ids[i], "", 500);
    g_autoptr(CasSettings) large = completed(ids[i], "", 5000);
    g_autoptr(CasSettings) chosen = completed(ids[i], "epochs=200 outputs=sigmoid", 5000);
    g_autoptr(CasSettings) whole = completed(ids[i], "batch-size=0", 5000);
    g_assert_cmpint(cas_settings_common(small)->batch_size, ==, 0);
    g_assert_cmpint(cas_settings_int(large, "batch-size"), ==, 128);
    g_assert_cmpstr(cas_settings_text(large, "outputs"), ==, "softmax");
    g_assert_cmpint(cas_settings_int(chosen, "epochs"), ==, 200);
    g_assert_cmpstr(cas_settings_text(chosen, "outputs"), ==, "sigmoid");
    g_assert_cmpint(cas_settings_int(whole, "epochs"), ==, cas_settings_int(small, "epochs"));
  }
  g_autoptr(CasSettings) rprop = completed("mlp", "optimizer=rprop", 5000);
  g_assert_cmpint(cas_settings_common(rprop)->batch_size, ==, 0);
}

static double memory_for(const char *id, const char *words, const CasDataset *data) {
  const CasAlgorithm *algorithm = cas_algorithm_find(id, NULL, NULL);
  g_autoptr(CasSettings) settings = settings_of(algorithm, NULL, words);
  return cas_memory_for(data, algorithm->needs(cas_settings_values(settings), data),
                        cas_settings_common(settings)->batch_size, 1);
}

/* The narrow kernels lay out a copy of the rows, and the wide ones do not. */
static void test_too_large_is_refused(void) {
  CasDataset data = {CAS_TASK_CLASSIFICATION, 1000000, 1, .parts = {{.n_rows = 16000000}}};
  g_autoptr(GError) error = NULL;
  g_assert_false(cas_memory_check(memory_for("linear", "batch-size=0", &data), &error));
  cas_assert_contains(error->message, "TB");
  g_assert_cmpfloat(memory_for("linear", "batch-size=128", &data), <, 3e9);
}

static void assert_figures_are_true(const CasRun *run, CasProblem *problem) {
  g_autoptr(CasSplit) split = cas_split_new(problem, run->setup->seed);
  g_autoptr(CasEncoding) encoding = NULL;
  g_autoptr(CasDataset) data = cas_encode(problem, split, CAS_SCALING_STANDARD, &encoding, NULL);
  g_autoptr(CasModel) whole = cas_run_model(run);
  const CasNetwork *model = whole->network;
  const CasFrame *last = cas_run_last_frame(run);
  for (int part = 0; part < CAS_N_PARTS; part++) {
    g_autofree int *given = cas_classify(model, &data->parts[part]);
    g_autoptr(GArray) found = cas_confusion_of(given, &data->parts[part], MAX(data->n_outputs, 2));
    const GArray *lists[] = {found, part == CAS_TEST ? last->confusion : found};
    for (int list = 0; list < 2; list++) {
      int wrong = 0;
      for (guint i = 0; i < lists[list]->len; i++) {
        CasConfusion cell = g_array_index(lists[list], CasConfusion, i);
        wrong += cell.actual != cell.predicted ? cell.count : 0;
      }
      g_assert_cmpfloat_with_epsilon(last->event.measures.parts[part].wrong, wrong, 1.5);
    }
  }
}

static void test_hidden_units_beat_linear(void) {
  static const CasTestPlan plans[] = {
      {"casper", .settings = BATCHES "block=16 max-hidden=32 epochs=40 decay=0.01 l1=0.02 l2=0.02"},
      {"cascor", .settings = BATCHES "max-hidden=30 epochs=10 candidate-rate=0.05"},
      {"mlp", .settings = BATCHES "hidden=32 epochs=80"}};
  g_autoptr(CasProblem) problem = cas_blobs(900, 12, 4);
  g_autoptr(CasRun) linear =
      cas_test_train(problem, (CasTestPlan){"linear", .settings = "batch-size=32"});
  g_assert_cmpfloat(cas_test_score(linear, CAS_TEST), <, 60);
  for (gsize i = 0; i < G_N_ELEMENTS(plans); i++) {
    g_autoptr(CasRun) run = cas_test_train(problem, plans[i]);
    g_assert_cmpfloat(cas_test_score(run, CAS_TEST), >, 85);
    assert_figures_are_true(run, problem);
  }
  g_autoptr(CasProblem) numbers = cas_blobs(900, 12, 0);
  g_autoptr(CasRun) regressor = cas_test_train(numbers, plans[0]);
  g_assert_cmpfloat(cas_test_score(regressor, CAS_TEST), >, 0.6);
}

static const CasTestPlan every_part[] = {
    {"cascor", "xiong", .settings = BATCHES "max-hidden=2 epochs=3 candidate-epochs=4"},
    {"cascor", "xiong",
     .settings = BATCHES "max-hidden=2 epochs=3 candidate-epochs=4 residual=outputs freeze=false"},
    {"cascor", .settings = BATCHES "max-hidden=2 candidate-epochs=4 encoder=6 encoder-epochs=3"},
    {"mlp", "xiong", .settings = BATCHES "hidden=9 epochs=32 encoder=9,5 encoder-epochs=3"},
    {"casper", .settings = BATCHES "block=5 max-hidden=12 epochs=3 unit-patience=0"},
    {"linear", .settings = BATCHES "epochs=32 early-stopping=false"},
    {"casper", .settings = "max-hidden=3 epochs=20"},
    {"mlp", .settings = "epochs=40 early-stopping=false"},
};
#define N_WIDE_PARTS 6

static void test_opencl_agrees(void) {
  if (!cas_test_has_opencl())
    return;
  g_autoptr(CasProblem) problem = cas_blobs(300, 13, 3);
  for (int i = 0; i < N_WIDE_PARTS; i++) {
    CasTestPlan plan = every_part[i];
    g_autoptr(CasRun) on_cpu = cas_test_train(problem, plan);
    plan.device = "opencl";
    g_autoptr(CasRun) on_device = cas_test_train(problem, plan);
    g_assert_true(g_str_has_prefix(on_device->setup->device_id, "opencl:"));
    g_assert_cmpint(on_device->history.points->len, ==, on_cpu->history.points->len);
    for (int p = 0; p < (int)on_cpu->history.points->len; p++)
      for (int part = 0; part < CAS_N_PARTS; part++)
        g_assert_cmpfloat_with_epsilon(
            cas_history_point(&on_device->history, p)->measures.parts[part].loss,
            cas_history_point(&on_cpu->history, p)->measures.parts[part].loss, 1e-4);
    g_autoptr(CasModel) cpu_model = cas_run_model(on_cpu);
    const CasNetwork *wanted = cpu_model->network;
    g_autoptr(CasModel) device_model = cas_run_model(on_device);
    const CasNetwork *got = device_model->network;
    g_assert_cmpint(got->n_weights, ==, wanted->n_weights);
    for (int w = 0; w < got->n_weights; w++)
      g_assert_cmpfloat_with_epsilon(got->weights[w], wanted->weights[w], 2e-3);
  }
}

static CasRun *saved_and_loaded(const CasRun *run) {
  g_autofree char *path = cas_test_path("run.cascade");
  g_autoptr(GError) error = NULL;
  g_assert_true(cas_run_save(run, path, NULL));
  CasRun *loaded = cas_run_load(path, &error);
  g_assert_no_error(error);
  return loaded;
}

static void assert_every_figure_draws(const CasRun *run) {
  CasScene scene = cas_scene_new(run);
  for (int i = 0; cas_figure_at(i); i++)
    for (int end = 0; end <= 1; end++) {
      const CasFigure *figure = cas_figure_at(i);
      scene.frame = end * ((int)run->history.frames->len - 1);
      if (cas_figure_objection(figure, run->setup) || (figure->of_population && !end))
        continue;
      g_autoptr(GBytes) drawn =
          cas_figure_render(figure, &scene, &(CasPage){.dpi = 50}, "a.png", NULL);
      g_assert_nonnull(drawn);
    }
}

static CasRunner *start(CasProblem *problem, CasTestPlan plan, CasExperiment experiment,
                        gboolean stepping) {
  experiment.problem = problem;
  experiment.algorithm = cas_algorithm_find(plan.algorithm, NULL, NULL);
  experiment.device = "cpu";
  g_autoptr(CasSettings) settings = settings_of(experiment.algorithm, plan.preset, plan.settings);
  experiment.settings = settings;
  return cas_runner_start(&experiment, stepping);
}

static void test_one_encoder_serves_every_algorithm(void) {
  g_autoptr(CasProblem) problem = cas_blobs(600, 20, 3);
  g_autoptr(CasEncoderCache) cache = cas_encoder_cache_new();
  g_autoptr(GPtrArray) runners = g_ptr_array_new_with_free_func((GDestroyNotify)cas_runner_free);
  static const char *const ids[] = {"casper", "cascor", "epnet", "mlp", "linear"};
  for (gsize i = 0; i < G_N_ELEMENTS(ids); i++) {
    g_autofree char *words =
        g_strconcat("encoder=12,7 encoder-epochs=40 encoder-rate=0.02 epochs=20",
                    i == 2 ? " generations=3 population=3" : "", NULL);
    g_ptr_array_add(runners, start(problem, (CasTestPlan){ids[i], .settings = words},
                                   (CasExperiment){.encoders = cache}, FALSE));
  }
  for (guint i = 0; i < runners->len; i++) {
    g_autoptr(CasRun) run = cas_test_finish(runners->pdata[i]);
    g_assert_cmpint(cas_test_network(run)->n_inputs, ==, 7);
    g_assert_cmpint(run->reconstruction->len, ==, 40);
    g_assert_cmpfloat(
        g_array_index(run->reconstruction, CasPoint, 39).measures.parts[CAS_VALIDATION].loss, <,
        0.1);
    g_autoptr(CasRun) loaded = saved_and_loaded(run);
    assert_figures_are_true(loaded, problem);
    if (i == 2)
      assert_every_figure_draws(loaded);
  }
  g_assert_cmpint(cas_encoder_cache_count(cache), ==, 1);
  g_autoptr(CasRunner) other =
      start(problem,
            (CasTestPlan){"linear", .settings = "encoder=12,7 encoder-epochs=40 encoder-rate=0.02"},
            (CasExperiment){.seed = 9, .encoders = cache}, FALSE);
  cas_run_unref(cas_test_finish(other));
  g_assert_cmpint(cas_encoder_cache_count(cache), ==, 2);
}

static void test_encoder_learns_training_rows_only(void) {
  CasRun *runs[2];
  for (int spoilt = 0; spoilt <= 1; spoilt++) {
    g_autoptr(GString) text = g_string_new("bool_in=0\nreal_in=3\nbool_out=0\nreal_out=1\ntraining_"
                                           "examples=20\nvalidation_examples=5\ntest_examples=5\n");
    for (int row = 0; row < 30; row++)
      g_string_append_printf(text, "%d %d %d %d\n", row % 7, row % 5,
                             spoilt && row >= 20 ? 900 : row % 3, row);
    g_autofree char *path = cas_test_write("rows.dt", text->str);
    g_autoptr(CasProblem) problem = cas_test_problem(path, NULL);
    runs[spoilt] = cas_test_train(problem, (CasTestPlan){"linear", .settings = "encoder=2"});
  }
  g_assert_true(cas_test_same_network(runs[0]->encoder, runs[1]->encoder));
  cas_run_unref(runs[0]);
  cas_run_unref(runs[1]);
}

static void test_saved_sample_has_an_encoder(void) {
  g_autoptr(CasRun) run = cas_run_load(CAS_SOURCE_DIR "/tests/files/v1-encoder-wine.cascade", NULL);
  g_assert_cmpint(run->encoder->n_outputs, ==, 4);
  g_autoptr(CasProblem) wine = cas_test_problem("sample:wine", NULL);
  g_assert_cmpfloat(cas_test_score(run, CAS_TEST), >, 85);
  assert_figures_are_true(run, wine);
}

static void step_until_checkpointed(CasRunner *runner) {
  for (;;) {
    g_assert_false(cas_runner_wait(runner, 1000));
    CasRunnerState state = cas_runner_state(runner);
    if (state.paused && state.checkpoints > 0)
      return;
    if (state.paused)
      cas_runner_step(runner);
  }
}

static void test_resuming_changes_nothing(void) {
  g_autoptr(CasProblem) problem = cas_blobs(300, 13, 3);
  g_autofree char *folder = cas_test_path("checkpoints");
  CasExperiment kept = {.checkpoints = folder, .checkpoint_seconds = 1e-9};
  for (gsize i = 0; i < G_N_ELEMENTS(every_part); i++) {
    g_autoptr(CasRun) straight = cas_test_train(problem, every_part[i]);
    g_autoptr(CasRunner) first = start(problem, every_part[i], kept, TRUE);
    step_until_checkpointed(first);
    cas_runner_stop(first);
    cas_runner_wait(first, -1);
    g_autoptr(CasRunner) second = start(problem, every_part[i], kept, FALSE);
    g_autoptr(CasRun) resumed = cas_test_finish(second);
    g_assert_true(cas_runner_state(second).resumed);
    g_assert_true(cas_test_same_network(cas_test_network(straight), cas_test_network(resumed)));
    g_assert_cmpmem(straight->history.points->data,
                    straight->history.points->len * sizeof(CasPoint), resumed->history.points->data,
                    resumed->history.points->len * sizeof(CasPoint));
    g_assert_cmpint(straight->history.frames->len, ==, resumed->history.frames->len);
    g_assert_cmpint(g_rmdir(folder), ==, 0);
  }
}

static void test_unwritable_checkpoints_lose_nothing(void) {
  g_autoptr(CasProblem) problem = cas_blobs(300, 13, 3);
  g_autofree char *file = cas_test_write("not-a-folder", "");
  g_autoptr(CasRunner) runner =
      start(problem, every_part[0],
            (CasExperiment){.checkpoints = file, .checkpoint_seconds = 1e-9}, FALSE);
  g_autoptr(CasRun) run = cas_test_finish(runner);
  g_autoptr(CasRun) unhindered = cas_test_train(problem, every_part[0]);
  g_assert_cmpint(run->outcome, ==, unhindered->outcome);
  g_assert_true(cas_test_same_network(cas_test_network(run), cas_test_network(unhindered)));
  g_assert_nonnull(cas_runner_checkpoint_error(runner));
}

static void assert_sketch_is_true(const CasNetwork *network, const CasEncoding *encoding) {
  g_autoptr(CasNetwork) plain = cas_network_copy(network);
  g_autoptr(CasNetwork) sketch = cas_network_sketch(network, FALSE);
  CasDiagramRoom room = {6, 2, 6, 2, .is_brief = FALSE};
  g_autoptr(CasDiagram) wanted = cas_diagram_new(plain, encoding, room, NULL);
  g_autoptr(CasDiagram) got = cas_diagram_new(sketch, encoding, room, NULL);
  g_assert_cmpint(got->links->len, ==, wanted->links->len);
  for (guint i = 0; i < got->links->len; i++) {
    const CasLink *link = &g_array_index(got->links, CasLink, i);
    const CasLink *twin = (const CasLink *)wanted->links->data;
    while (twin->from != link->from || twin->to != link->to)
      twin++;
    g_assert_cmpint(link->n_weights, ==, twin->n_weights);
    g_assert_cmpfloat_with_epsilon(fabs(link->weight), fabs(twin->weight), 1e-5);
  }
}

static void test_large_networks_are_sketched(void) {
  static const CasTestPlan plans[] = {
      {"cascor", "xiong", .settings = "max-hidden=2 epochs=1 candidate-epochs=1 learning-rate=1"},
      {"casper", .settings = "batch-size=128 block=7 max-hidden=14 epochs=1"},
      {"mlp", .settings = "batch-size=128 hidden=160 epochs=2"}};
  g_autoptr(CasProblem) problem = cas_blobs(1200, 288, 240);
  for (gsize i = 0; i < G_N_ELEMENTS(plans); i++) {
    g_autoptr(CasRun) run = cas_test_train(problem, plans[i]);
    g_autoptr(CasRun) loaded = saved_and_loaded(run);
    for (int index = 0; index < (int)loaded->history.frames->len; index++) {
      const CasEvent *event = &cas_history_frame(&loaded->history, index)->event;
      g_assert_nonnull(event->network->sketch);
      g_assert_cmpint(event->network->weights != NULL, ==, event->kind == CAS_EVENT_FINISHED);
    }
    g_assert_true(cas_test_same_network(cas_test_network(run), cas_test_network(loaded)));
    assert_sketch_is_true(cas_test_network(loaded), loaded->setup->encoding);
    if (i == 0)
      assert_every_figure_draws(loaded);
  }
}

static void test_time_left(void) {
  g_autoptr(CasProblem) problem = cas_blobs(300, 13, 3);
  g_autoptr(CasRunner) runner = start(
      problem, (CasTestPlan){"linear", .settings = BATCHES "epochs=100"}, (CasExperiment){0}, TRUE);
  while (!cas_runner_state(runner).paused)
    g_assert_false(cas_runner_wait(runner, 1000));
  g_autoptr(CasRun) run = cas_runner_snapshot(runner);
  run->seconds = 60.0 * cas_run_last_frame(run)->event.epoch;
  g_autofree char *left = cas_run_describe_time_left(run);
  cas_assert_contains(left, "up to 1 h 30 min left");
  cas_runner_stop(runner);
  cas_runner_wait(runner, -1);
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/wide/regime-suits-the-size", test_regime_suits_the_size);
  g_test_add_func("/wide/too-large-is-refused", test_too_large_is_refused);
  g_test_add_func("/wide/hidden-units-beat-linear", test_hidden_units_beat_linear);
  g_test_add_func("/wide/opencl-agrees", test_opencl_agrees);
  g_test_add_func("/wide/encoder/serves-every-algorithm", test_one_encoder_serves_every_algorithm);
  g_test_add_func("/wide/encoder/training-rows-only", test_encoder_learns_training_rows_only);
  g_test_add_func("/wide/encoder/saved-sample", test_saved_sample_has_an_encoder);
  g_test_add_func("/wide/checkpoints/resuming", test_resuming_changes_nothing);
  g_test_add_func("/wide/checkpoints/unwritable", test_unwritable_checkpoints_lose_nothing);
  g_test_add_func("/wide/sketches", test_large_networks_are_sketched);
  g_test_add_func("/wide/time-left", test_time_left);
  return g_test_run();
}
