#include "devices/devices.h"
#include "run/timeline.h"
#include "tests/support/made-up.h"
#include "tests/support/support.h"

/* Waits until the worker has paused after training a network of this size. */
static void await_pause(CasRunner *runner, int units) {
  while (!cas_runner_state(runner).paused)
    g_assert_false(cas_runner_wait(runner, 1000));
  g_autoptr(CasRun) run = cas_runner_snapshot(runner);
  g_assert_cmpint(cas_run_last_frame(run)->event.kind, ==, CAS_EVENT_SIZE_TRAINED);
  g_assert_cmpint(cas_network_hidden_units(cas_test_network(run)), ==, units);
}

static void test_stepping_changes_no_result(void) {
  g_autoptr(CasProblem) problem = cas_test_problem("sample:two-spirals", NULL);
  g_autoptr(CasRunner) runner = cas_test_start(problem, (CasTestPlan){.algorithm = "cascor"}, TRUE);
  await_pause(runner, 1);
  cas_runner_step(runner);
  await_pause(runner, 2);
  cas_runner_resume(runner);
  g_autoptr(CasRun) stepped = cas_test_finish(runner);
  g_autoptr(CasRun) straight = cas_test_train(problem, (CasTestPlan){.algorithm = "cascor"});
  g_assert_true(cas_test_same_network(cas_test_network(stepped), cas_test_network(straight)));
}

static const CasEvent *step(CasRunner *runner, CasRun **run) {
  if (*run) {
    cas_run_unref(*run);
    cas_runner_step(runner);
  }
  while (!cas_runner_state(runner).paused)
    g_assert_false(cas_runner_wait(runner, 200));
  *run = cas_runner_snapshot(runner);
  return &cas_run_last_frame(*run)->event;
}

static void test_strides(void) {
  g_autoptr(CasProblem) problem = cas_test_problem("sample:two-spirals", NULL);
  CasTestPlan plan = {"cascor", .settings = "max-hidden=4 min-gain=0"};
  g_autoptr(CasRunner) runner = cas_test_start(problem, plan, TRUE);
  g_autoptr(CasRun) run = NULL;
  step(runner, &run);
  cas_runner_set_stride(runner, CAS_STRIDE_PHASE);
  g_assert_cmpint(step(runner, &run)->kind, ==, CAS_EVENT_UNIT_ADDED);
  int epoch = step(runner, &run)->epoch;
  g_assert_cmpint(cas_run_last_frame(run)->event.kind, ==, CAS_EVENT_SIZE_TRAINED);
  double size = cas_timeline_end(&run->history);

  cas_runner_set_stride(runner, CAS_STRIDE_EPOCH);
  for (int i = 1; i <= 5; i++)
    g_assert_cmpint(step(runner, &run)->epoch, ==, epoch + i);
  cas_runner_resume(runner);
  g_autoptr(CasRun) stepped = cas_test_finish(runner);
  g_autoptr(CasRun) straight = cas_test_train(problem, plan);
  g_assert_true(cas_test_same_network(cas_test_network(stepped), cas_test_network(straight)));

  const CasHistory *history = &stepped->history;
  g_assert_cmpfloat(cas_timeline_next_step(history, size, CAS_STRIDE_EPOCH), ==, size + 1);
  double added = cas_timeline_next_step(history, size, CAS_STRIDE_PHASE);
  g_assert_cmpint(cas_history_frame(history, cas_timeline_locate(history, added).frame)->event.kind,
                  ==, CAS_EVENT_UNIT_ADDED);
  g_assert_cmpfloat(cas_timeline_previous_step(history, added, CAS_STRIDE_PHASE), ==, size);
}

static void test_stop_while_paused(void) {
  g_autoptr(CasProblem) problem = cas_test_problem("sample:surface", NULL);
  g_autoptr(CasRunner) runner = cas_test_start(problem, (CasTestPlan){.algorithm = "casper"}, TRUE);
  await_pause(runner, 1);
  cas_runner_stop(runner);
  g_autoptr(CasRun) run = cas_test_finish(runner);
  g_assert_cmpint(run->outcome, ==, CAS_OUTCOME_STOPPED);
  g_assert_cmpint(cas_run_last_frame(run)->event.kind, ==, CAS_EVENT_FINISHED);
  g_assert_cmpint(cas_network_hidden_units(cas_test_network(run)), ==, 1);
}

static void test_divergence_recovers(void) {
  static const CasTestPlan plans[] = {
      {"cascor", .settings = "learning-rate=1e6"},
      {"linear", .settings = "optimizer=sgd learning-rate=1000"},
      {"mlp", .settings = "optimizer=sgd learning-rate=1e5 batch-size=16 activation=sigmoid"},
      {"mlp", .settings = "learning-rate=1000 batch-size=16"},
      {"casper", .settings = "l1=50 l2=50 l3=50 batch-size=16 max-hidden=8"},
      {"epnet", .settings = "optimizer=sgd learning-rate=1e4 population=3 generations=2"}};
  g_autoptr(CasProblem) problem = cas_test_made_up(CAS_MADE_UP_LINE, 300, 5, 1);
  for (gsize i = 0; i < G_N_ELEMENTS(plans); i++) {
    g_autoptr(CasRun) run = cas_test_train(problem, plans[i]);
    g_test_message("%s %s", plans[i].algorithm, plans[i].settings);
    g_assert_cmpint(run->outcome, !=, CAS_OUTCOME_DIVERGED);
    g_assert_cmpfloat(cas_test_score(run, CAS_TEST), >, 0.8);
  }
}

/* Its owner may free a split at once, and the runner too while the worker is still starting. */
static void test_a_runner_borrows_nothing(void) {
  g_autoptr(CasProblem) problem = cas_test_problem("sample:wine", NULL);
  const CasAlgorithm *linear = cas_algorithm_find("linear", NULL, NULL);
  g_autoptr(CasSettings) settings = cas_algorithm_settings(linear, NULL, problem->task, NULL);
  g_autoptr(CasRun) wanted = cas_test_train(problem, (CasTestPlan){"linear", .seed = 3});
  for (int attempt = 0; attempt < 20; attempt++) {
    CasSplit *split = cas_split_new(problem, 3);
    g_autoptr(CasRunner) runner = cas_runner_start(
        &(CasExperiment){problem, linear, NULL, settings, 3, "cpu", .split = split}, FALSE);
    cas_split_free(split);
    g_autoptr(CasRun) run = cas_test_finish(runner);
    g_assert_true(cas_test_same_network(cas_test_network(run), cas_test_network(wanted)));
  }
}

static gboolean pause_briefly(gpointer paused) {
  gint64 start = g_get_monotonic_time();
  g_usleep(1000);
  *(gint64 *)paused += g_get_monotonic_time() - start;
  return TRUE;
}

static gboolean go_on(G_GNUC_UNUSED gpointer data, G_GNUC_UNUSED const CasEvent *event) {
  return TRUE;
}

static void ignore_check(G_GNUC_UNUSED gpointer data, G_GNUC_UNUSED int epoch,
                         G_GNUC_UNUSED int hidden_units,
                         G_GNUC_UNUSED const CasMeasures *measures) {}

/* These pauses come within epochs, where no event is reported. */
static void test_a_pause_spends_no_budget(void) {
  g_autoptr(CasProblem) problem = cas_test_problem("sample:iris", NULL);
  g_autoptr(CasSplit) split = cas_split_new(problem, 1);
  g_autoptr(CasEncoding) encoding = NULL;
  g_autoptr(CasDataset) rows = cas_encode(problem, split, CAS_SCALING_STANDARD, &encoding, NULL);
  g_autoptr(CasBackend) backend =
      cas_device_open("cpu", &(CasDeviceJob){CAS_PATH_WIDE, rows, .threads = 1}, NULL);
  const CasAlgorithm *algorithm = cas_algorithm_find("auto", NULL, NULL);
  g_autoptr(CasSettings) settings = cas_algorithm_settings(algorithm, NULL, problem->task, NULL);
  cas_settings_set(settings, "seconds", "1000", NULL);
  algorithm->complete(settings, rows);
  g_auto(CasTrainer) trainer;
  gint64 paused = 0;
  cas_trainer_init(&trainer, backend, settings, 1,
                   &(CasObserver){ignore_check, go_on, &paused, .poll_cancel = pause_briefly});
  gint64 deadline = trainer.deadline;
  g_autoptr(CasNetwork) network = cas_cascade_new(4, 3, CAS_ACTIVATION_LOGISTIC);
  g_autoptr(CasFit) fit = cas_fit_new(network, 0, &(CasPlan){.rule = {.max_epochs = 3}});
  fit->batching.size = 10;
  g_auto(CasTrained) result = {0};
  g_assert_true(cas_trainer_fit(&trainer, fit, FALSE, &result));
  g_assert_cmpint(paused, >, 0);
  g_assert_cmpint(trainer.deadline - deadline, >=, paused);
}

static void test_history_is_bounded(void) {
  g_autoptr(CasProblem) problem = cas_test_problem("sample:two-spirals", NULL);
  g_autoptr(CasRun) run = cas_test_train(
      problem,
      (CasTestPlan){"cascor", .settings = "max-hidden=2 epochs=60000 patience=0 learning-rate=1e-9 "
                                          "optimizer=rprop decay=1000"});
  const CasHistory *history = &run->history;
  g_assert_cmpint(cas_run_last_frame(run)->event.epoch, >, 180000);
  g_assert_cmpint(history->points->len, <=, CAS_MAX_POINTS);
  /* Each of the three phases doubles its epochs more than eight times after the first hundred. */
  g_assert_cmpint(history->points->len, >, (gint64)3 * 8 * CAS_POINTS_A_DOUBLING);
  CasHistory full;
  cas_history_init(&full);
  for (int epoch = 0; epoch < 10 * CAS_MAX_POINTS; epoch++)
    cas_history_add_point(&full, &(CasPoint){.epoch = epoch});
  g_assert_cmpint(full.points->len, <=, CAS_MAX_POINTS);
  g_assert_cmpint(full.points->len, >, CAS_MAX_POINTS / 3);
  cas_history_clear(&full);
  int structural = 0;
  for (guint i = 0; i < history->frames->len; i++)
    structural += cas_frame_is_structural(history->frames->pdata[i]);
  g_assert_cmpint(structural, ==, 2 + 3 + 1);
  g_assert_cmpint(history->frames->len - structural, <=, CAS_MAX_PLAIN_FRAMES);
  g_assert_cmpint(history->frames->len - structural, >, CAS_MAX_PLAIN_FRAMES / 3);
}

static void test_timeline(void) {
  g_autoptr(CasProblem) problem = cas_test_problem("sample:two-spirals", NULL);
  g_autoptr(CasRun) run =
      cas_test_train(problem, (CasTestPlan){"cascor", .settings = "max-hidden=4"});
  const CasHistory *history = &run->history;
  double moment = 0;
  for (int units = 0; units <= 4; units++) {
    double next = cas_timeline_next_size(history, moment);
    g_assert_cmpfloat(cas_timeline_previous_size(history, next), ==, units ? moment : -1);
    const CasEvent *event =
        &cas_history_frame(history, cas_timeline_locate(history, next).frame)->event;
    g_assert_cmpint(event->kind, ==, CAS_EVENT_SIZE_TRAINED);
    g_assert_cmpint(cas_network_hidden_units(event->network), ==, units);
    moment = next;
  }
  double end = cas_timeline_end(history);
  g_assert_cmpint(cas_timeline_locate(history, end).frame, ==, history->frames->len - 1);
  g_assert_cmpfloat(cas_timeline_advance(history, 0, 3), <, end);
  g_assert_cmpfloat(cas_timeline_advance(history, 0, 6), ==, end);
}

/* Large enough for the CPU backend to share each pass out. */
static void test_a_team_changes_no_result(void) {
  g_autoptr(CasProblem) problem = cas_test_problem("sample:parity-14", NULL);
  CasTestPlan plan = {"mlp", .settings = "hidden=20 epochs=3", .threads = 1};
  g_autoptr(CasRun) alone = cas_test_train(problem, plan);
  plan.threads = 3;
  g_autoptr(CasRun) shared = cas_test_train(problem, plan);
  g_assert_true(cas_test_same_network(cas_test_network(alone), cas_test_network(shared)));
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/runner/stepping", test_stepping_changes_no_result);
  g_test_add_func("/runner/strides", test_strides);
  g_test_add_func("/runner/stop-while-paused", test_stop_while_paused);
  g_test_add_func("/runner/divergence", test_divergence_recovers);
  g_test_add_func("/runner/borrows-nothing", test_a_runner_borrows_nothing);
  g_test_add_func("/runner/pause-spends-no-budget", test_a_pause_spends_no_budget);
  g_test_add_func("/runner/bounded-history", test_history_is_bounded);
  g_test_add_func("/runner/timeline", test_timeline);
  g_test_add_func("/runner/team", test_a_team_changes_no_result);
  return g_test_run();
}
