#include "run/timeline.h"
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

static void test_divergence_keeps_a_good_network(void) {
  g_autoptr(CasProblem) problem = cas_test_problem("sample:surface", NULL);
  g_autoptr(CasRun) run =
      cas_test_train(problem, (CasTestPlan){"cascor", .settings = "learning-rate=1e6"});
  g_assert_cmpint(run->outcome, ==, CAS_OUTCOME_DIVERGED);
  g_assert_cmpfloat(run->rmse[CAS_VALIDATION], <, 1);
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
  g_assert_cmpint(history->points->len, >, CAS_MAX_POINTS / 3);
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
  g_test_add_func("/runner/stop-while-paused", test_stop_while_paused);
  g_test_add_func("/runner/divergence", test_divergence_keeps_a_good_network);
  g_test_add_func("/runner/bounded-history", test_history_is_bounded);
  g_test_add_func("/runner/timeline", test_timeline);
  g_test_add_func("/runner/team", test_a_team_changes_no_result);
  return g_test_run();
}
