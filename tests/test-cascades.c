/* What sets Cascade-Correlation and Casper apart. */
#include "network/cascade.h"
#include "tests/support/support.h"

static const CasEvent *find_event(const CasRun *run, CasEventKind kind, int units) {
  for (int i = 0; i < (int)run->history.frames->len; i++) {
    const CasEvent *event = &cas_history_frame(&run->history, i)->event;
    if (event->kind == kind && cas_network_hidden_units(event->network) == units)
      return event;
  }
  return NULL;
}

static gboolean first_unit_moved(const char *algorithm) {
  g_autoptr(CasProblem) problem = cas_test_problem("sample:two-spirals", NULL);
  g_autoptr(CasRun) run =
      cas_test_train(problem, (CasTestPlan){algorithm, .settings = "max-hidden=3"});
  const float *then = find_event(run, CAS_EVENT_SIZE_TRAINED, 1)->network->weights;
  const float *later = find_event(run, CAS_EVENT_SIZE_TRAINED, 3)->network->weights;
  return then[0] != later[0] || then[1] != later[1] || then[2] != later[2];
}

static void test_only_cascor_freezes(void) {
  g_assert_false(first_unit_moved("cascor"));
  g_assert_true(first_unit_moved("casper"));
}

static void test_growth_and_regions(void) {
  const float zeros[16] = {0};
  CasNetwork *cascade = cas_cascade_new(9, 2, CAS_ACTIVATION_LOGISTIC);
  for (int units = 1; units <= 3; units++) {
    g_autoptr(CasNetwork) smaller = cascade;
    cascade = cas_cascade_grow_block(smaller, 1, cas_cascade_fan_in(smaller),
                                     CAS_ACTIVATION_SIGMOID, zeros, zeros);
    g_assert_cmpint(cas_network_connections(cascade), ==,
                    2 * 10 + units * 12 + units * (units - 1) / 2);
  }
  g_assert_cmpint(cas_cascade_region(cascade, -1, 11), ==, CAS_REGION_L1);
  g_assert_cmpint(cas_cascade_region(cascade, 10, 11), ==, CAS_REGION_L1);
  g_assert_cmpint(cas_cascade_region(cascade, 11, 13), ==, CAS_REGION_L2);
  g_assert_cmpint(cas_cascade_region(cascade, 10, 13), ==, CAS_REGION_L3);
  g_assert_cmpint(cas_cascade_region(cascade, 0, 10), ==, CAS_REGION_L3);
  cas_network_unref(cascade);
}

/* With one epoch a stage, each weight moves by exactly its region's step. */
static void test_casper_steps_by_region(void) {
  g_autoptr(CasProblem) problem = cas_test_problem("sample:iris", NULL);
  g_autoptr(CasRun) run = cas_test_train(
      problem, (CasTestPlan){"casper", .settings = "form=1997 epochs=1 max-hidden=2"});
  g_assert_null(find_event(run, CAS_EVENT_SIZE_TRAINED, 0));
  const CasNetwork *before = find_event(run, CAS_EVENT_UNIT_ADDED, 2)->network;
  const CasNetwork *after = find_event(run, CAS_EVENT_SIZE_TRAINED, 2)->network;
  const double steps[] = {0.2, 0.005, 0.001};
  for (int node = before->n_inputs; node < before->n_nodes; node++)
    for (int source = -1; source < cas_network_group_of(before, node)->n_sources; source++)
      g_assert_cmpfloat_with_epsilon(fabsf(cas_network_weights_into(after, node)[source + 1] -
                                           cas_network_weights_into(before, node)[source + 1]),
                                     steps[cas_cascade_region(before, source, node)], 1e-6);
}

static void test_size_is_chosen_on_validation_rows(void) {
  g_autoptr(CasProblem) problem = cas_test_problem("sample:surface", NULL);
  for (int i = 0; i < 2; i++) {
    g_autoptr(CasRun) run = cas_test_train(
        problem, (CasTestPlan){i ? "casper" : "cascor",
                               .settings = "min-gain=0 unit-patience=2 max-hidden=99"});
    const CasEvent *kept = &cas_run_last_frame(run)->event;
    int units = cas_network_hidden_units(kept->network);
    g_assert_cmpint(run->outcome, ==, CAS_OUTCOME_NO_GAIN);
    g_assert_cmpfloat(cas_test_score(run, CAS_TEST), >, 0.8);
    g_assert_null(find_event(run, CAS_EVENT_SIZE_TRAINED, units + 3));
    for (int size = 0; size <= units + 2; size++)
      g_assert_cmpfloat(
          kept->measures.parts[CAS_VALIDATION].loss, <=,
          find_event(run, CAS_EVENT_SIZE_TRAINED, size)->measures.parts[CAS_VALIDATION].loss);
  }
}

static void test_defaults_solve_the_puzzles(void) {
  for (int i = 0; i < 4; i++) {
    g_autoptr(CasProblem) problem =
        cas_test_problem(i / 2 ? "sample:parity-6" : "sample:two-spirals", NULL);
    g_autoptr(CasRun) run =
        cas_test_train(problem, (CasTestPlan){i % 2 ? "casper" : "cascor", .seed = 1});
    g_assert_cmpint(run->outcome, ==, CAS_OUTCOME_SOLVED);
    g_assert_cmpfloat(cas_test_score(run, CAS_TRAIN), ==, 100);
  }
}

/* Next to no error is left on these, so a candidate's correlation is huge. */
static void test_new_units_keep_what_was_learnt(void) {
  for (int i = 0; i < 12; i++) {
    g_autoptr(CasProblem) problem = cas_test_problem(i % 2 ? "sample:wine" : "sample:iris", NULL);
    g_autoptr(CasRun) run = cas_test_train(
        problem, (CasTestPlan){"cascor", .seed = 1 + i / 2,
                               .settings = i < 6 ? "unit-patience=0 max-hidden=10" : NULL});
    const CasEvent *size = NULL;
    for (int units = 2; (size = find_event(run, CAS_EVENT_SIZE_TRAINED, units)); units++) {
      g_assert_cmpfloat(size->measures.parts[CAS_TRAIN].loss, <, 0.05);
      const CasEvent *smaller = find_event(run, CAS_EVENT_SIZE_TRAINED, units - 1);
      g_assert_true(i < 6 || smaller->measures.parts[CAS_TRAIN].loss >= 1e-4f);
    }
  }
}

/* For its first dozen units or so, not even the training loss falls. */
static void test_casper_outlasts_a_plateau(void) {
  g_autoptr(GString) text = g_string_new("x,y,spiral\n");
  for (int i = 0; i < 970; i++) {
    int step = i / 2;
    double angle = step * G_PI / 80 + i % 2 * G_PI;
    double radius = 1000 * 6.5 * (520 - step) / 520;
    g_string_append_printf(text, "%.0f,%.0f,%c\n", radius * sin(angle), radius * cos(angle),
                           "AB"[i % 2]);
  }
  g_autofree char *path = cas_test_write("spirals.csv", text->str);
  g_autoptr(CasProblem) problem = cas_test_problem(path, NULL);
  for (int seed = 1; seed <= 3; seed += 2) {
    g_autoptr(CasRun) run = cas_test_train(problem, (CasTestPlan){"casper", .seed = seed});
    g_assert_cmpint(run->outcome, !=, CAS_OUTCOME_NOTHING_LEARNT);
    g_assert_cmpfloat(cas_test_score(run, CAS_VALIDATION), >, 80);
  }
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/cascades/only-cascor-freezes", test_only_cascor_freezes);
  g_test_add_func("/cascades/growth-and-regions", test_growth_and_regions);
  g_test_add_func("/cascades/casper-steps-by-region", test_casper_steps_by_region);
  g_test_add_func("/cascades/size-on-validation-rows", test_size_is_chosen_on_validation_rows);
  g_test_add_func("/cascades/defaults-solve-the-puzzles", test_defaults_solve_the_puzzles);
  g_test_add_func("/cascades/new-units-keep-what-was-learnt", test_new_units_keep_what_was_learnt);
  g_test_add_func("/cascades/casper-outlasts-a-plateau", test_casper_outlasts_a_plateau);
  return g_test_run();
}
