/* The defaults on data of awkward shapes. `./run bench cliffs` goes through many more sizes. */
#include "tests/support/command.h"
#include "tests/support/made-up.h"

static const char *const ids[] = {"auto", "casper", "cascor", "epnet", "mlp", "linear"};

/* These bound the time, and leave the steps, weights and penalties to the defaults. */
static CasRun *train_briefly(CasProblem *problem, const char *id, guint64 seed) {
  const char *settings = g_str_equal(id, "epnet")      ? "population=3 generations=3"
                         : g_str_equal(id, "auto")     ? "max-hidden=2"
                         : g_str_has_prefix(id, "cas") ? "max-hidden=4"
                                                       : NULL;
  return cas_test_train(problem, (CasTestPlan){id, .settings = settings, .seed = seed});
}

static void test_many_inputs_that_move_together(gconstpointer id) {
  for (int n_inputs = 200; n_inputs <= 1200; n_inputs += 1000) {
    g_autoptr(CasProblem) problem = cas_test_made_up(CAS_MADE_UP_SPECTRA, 80, n_inputs, n_inputs);
    g_autoptr(CasRun) run = train_briefly(problem, id, 1);
    g_assert_cmpint(run->outcome, !=, CAS_OUTCOME_DIVERGED);
    g_assert_cmpfloat(cas_test_score(run, CAS_TEST), >, 0.9);
  }
}

static void test_more_inputs_than_rows(gconstpointer id) {
  double error = 0;
  for (int seed = 1; seed <= 3; seed++) {
    g_autoptr(CasProblem) problem = cas_test_made_up(CAS_MADE_UP_SHIFTED, 100, 500, seed);
    g_autoptr(CasRun) run = train_briefly(problem, id, seed);
    error += (100 - cas_test_score(run, CAS_TEST)) / 3;
  }
  g_assert_cmpfloat(error, <, 10);
}

static void test_few_rows(gconstpointer id) {
  double score = 0;
  for (int seed = 1; seed <= 5; seed++) {
    g_autoptr(CasProblem) problem = cas_test_made_up(CAS_MADE_UP_LINE, 30, 5, seed);
    g_autoptr(CasRun) run = train_briefly(problem, id, seed);
    score += cas_test_score(run, CAS_TEST) / 5;
  }
  g_assert_cmpfloat(score, >, 0.9);
}

/* Chance can make a network look a little better than the baseline, so one seed may miss. */
static void test_noise_teaches_nothing(gconstpointer id) {
  for (CasMadeUp kind = CAS_MADE_UP_NOISE; kind <= CAS_MADE_UP_LOTTERY; kind++) {
    int admitted = 0;
    for (int seed = 1; seed <= 4; seed++) {
      g_autoptr(CasProblem) problem = cas_test_made_up(kind, 500, 6, seed);
      g_autoptr(CasRun) run = train_briefly(problem, id, seed);
      admitted += run->outcome == CAS_OUTCOME_NOTHING_LEARNT;
    }
    g_assert_cmpint(admitted, >=, 3);
  }
  g_autoptr(CasProblem) problem = cas_test_made_up(CAS_MADE_UP_CURVE, 500, 6, 1);
  g_autoptr(CasRun) run = train_briefly(problem, id, 1);
  g_assert_cmpint(run->outcome, !=, CAS_OUTCOME_NOTHING_LEARNT);
}

/* These have few rows for their inputs, and a penalty would hold every weight at zero. */
static void test_small_puzzles_are_solved(void) {
  static const char *const solvers[] = {"casper", "cascor", "epnet", "mlp"};
  for (int bits = 2; bits <= 4; bits++) {
    g_autofree char *source = g_strdup_printf("sample:parity-%d", bits);
    g_autoptr(CasProblem) problem = cas_test_problem(source, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(solvers); i++) {
      g_autoptr(CasRun) run = cas_test_train(problem, (CasTestPlan){solvers[i], .seed = 1});
      g_assert_cmpint(run->outcome, ==, CAS_OUTCOME_SOLVED);
    }
  }
}

/* A line explains about a third of this target. */
static void test_mini_batches_find_curves(void) {
  static const CasTestPlan plans[] = {{"auto", .settings = "batch-size=32 max-hidden=64"},
                                      {"casper", .settings = "batch-size=32 max-hidden=128"},
                                      {"cascor", .settings = "batch-size=32 max-hidden=12"},
                                      {"mlp", .settings = "batch-size=32"}};
  g_autoptr(CasProblem) problem = cas_test_made_up(CAS_MADE_UP_CURVE, 4000, 30, 1);
  for (gsize i = 0; i < G_N_ELEMENTS(plans); i++) {
    g_autoptr(CasRun) run = cas_test_train(problem, plans[i]);
    g_test_message("%s: %.3f", plans[i].algorithm, cas_test_score(run, CAS_TEST));
    g_assert_cmpfloat(cas_test_score(run, CAS_TEST), >, 0.7);
  }
}

static void test_a_line_is_enough_only_after_trying_more(void) {
  g_autoptr(CasProblem) problem = cas_test_made_up(CAS_MADE_UP_LINE, 400, 4, 1);
  const char *const untried[] = {"max-hidden=0", "seconds=1e-6"};
  for (gsize i = 0; i < G_N_ELEMENTS(untried); i++) {
    g_autoptr(CasRun) run = cas_test_train(problem, (CasTestPlan){"auto", .settings = untried[i]});
    g_assert_cmpint(run->outcome, !=, CAS_OUTCOME_LINEAR);
  }
}

/* Settings that once chose different kernels, or none that could do the work. */
static void test_options_together(void) {
  static const CasTestPlan plans[] = {
      {"layered-casper", .settings = "batch-size=32 block=1 max-hidden=6 unit-patience=0"},
      {"layered-casper", .settings = "batch-size=32 block=3 max-hidden=12 layer-size=6"},
      {"sibling-cascor", .settings = "batch-size=32 max-hidden=6"},
      {"sibling-cascor", .settings = "batch-size=32 max-hidden=4 freeze=false activation=mixed"},
      {"sibling-cascor", .settings = "residual=loss max-hidden=4"},
      {"casper", .settings = "batch-size=32 block=4 max-hidden=8 prune=both"},
      {"cascor", .settings = "batch-size=32 optimizer=rprop max-hidden=2"},
      {"mlp", .settings = "batch-size=32 hidden=8,4 learning-rate=0.02 prune=connections"},
      {"auto", .settings = "batch-size=32 max-hidden=8 goal=smallest"}};
  g_autoptr(CasProblem) problem = cas_test_made_up(CAS_MADE_UP_LINE, 500, 5, 1);
  for (gsize i = 0; i < G_N_ELEMENTS(plans); i++) {
    g_autoptr(CasRun) run = cas_test_train(problem, plans[i]);
    g_test_message("%s %s", plans[i].algorithm, plans[i].settings);
    g_assert_cmpfloat(cas_test_score(run, CAS_TEST), >, 0.9);
  }
}

/* The papers' constants must not move with the data. */
static void test_presets_keep_their_constants(void) {
  g_autoptr(CasProblem) problem = cas_test_made_up(CAS_MADE_UP_SPECTRA, 40, 300, 1);
  g_autoptr(CasRun) run =
      cas_test_train(problem, (CasTestPlan){"casper", "gedeon", .settings = "max-hidden=0"});
  const char *const constants[][2] = {{"l1", "0.2"},  {"l2", "0.005"}, {"l3", "0.001"},
                                      {"ridge", "0"}, {"lasso", "0"},  {"weight-range", "0.7"}};
  for (gsize i = 0; i < G_N_ELEMENTS(constants); i++)
    g_assert_cmpstr(cas_settings_text(run->setup->settings, constants[i][0]), ==, constants[i][1]);
}

/* The values that a run records, given back as settings, repeat it. */
static void test_recorded_settings_repeat_the_run(gconstpointer id) {
  g_autoptr(CasProblem) problem = cas_test_made_up(CAS_MADE_UP_SPECTRA, 60, 90, 1);
  g_autoptr(CasRun) first = train_briefly(problem, id, 1);
  const CasSetup *setup = first->setup;
  g_autoptr(GString) words = g_string_new(NULL);
  for (const CasSettingSpec *spec = setup->algorithm->settings; spec->key; spec++) {
    g_assert_false(cas_settings_is_auto(setup->settings, spec->key));
    g_string_append_printf(words, "%s%s=%s", words->len ? " " : "", spec->key,
                           cas_settings_text(setup->settings, spec->key));
  }
  g_autoptr(CasRun) again = cas_test_train(problem, (CasTestPlan){id, NULL, words->str, .seed = 1});
  g_assert_true(cas_test_same_network(cas_test_network(first), cas_test_network(again)));
}

/* AddressSanitizer cannot run under a cap on the address space. */
#ifndef __SANITIZE_ADDRESS__
static void test_finishes_or_is_refused_under_a_cap(gconstpointer id) {
  cas_problem_unref(cas_test_made_up(CAS_MADE_UP_LINE, 100000, 8, 1));
  g_autofree char *path = cas_test_path("made-up.csv");
  const char *brief = g_str_equal(id, "auto")    ? "seconds=0.2"
                      : g_str_equal(id, "epnet") ? "generations=0 --set population=2 --set decay=1 "
                                                   "--set initial-epochs=2 --set final-epochs=2"
                      : g_str_has_prefix(id, "cas") ? "epochs=2 --set unit-patience=1"
                                                    : "epochs=2";
  int endings[2] = {0};
  for (int megabytes = 110; megabytes < 1500 && endings[0] == 0; megabytes += megabytes / 6) {
    g_autofree char *script = g_strdup_printf(
        "ulimit -v %d000; exec '%s/src/cascade-lab-cli' train '%s' --device cpu --threads 2 "
        "--checkpoints none --algorithm %s --set %s",
        megabytes, CAS_BUILD_DIR, path, (const char *)id, brief);
    g_autoptr(GSubprocess) child =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE, NULL,
                         "sh", "-c", script, NULL);
    g_auto(CasCommandResult) result = cas_command_wait(child);
    if (result.status != 0)
      cas_assert_contains(result.err, "not enough memory");
    endings[result.status != 0]++;
  }
  g_assert_cmpint(endings[0], ==, 1);
}
#endif

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    GTestDataFunc run;
  } checks[] = {
      {"inputs-that-move-together", test_many_inputs_that_move_together},
      {"more-inputs-than-rows", test_more_inputs_than_rows},
      {"few-rows", test_few_rows},
      {"noise", test_noise_teaches_nothing},
      {"recorded-settings", test_recorded_settings_repeat_the_run},
#ifndef __SANITIZE_ADDRESS__
      {"memory-cap", test_finishes_or_is_refused_under_a_cap},
#endif
  };
  cas_test_init(&argc, &argv);
  for (gsize a = 0; a < G_N_ELEMENTS(ids); a++)
    for (gsize i = 0; i < G_N_ELEMENTS(checks); i++) {
      g_autofree char *path = g_strdup_printf("/defaults/%s/%s", ids[a], checks[i].name);
      g_test_add_data_func(path, ids[a], checks[i].run);
    }
  g_test_add_func("/defaults/small-puzzles", test_small_puzzles_are_solved);
  g_test_add_func("/defaults/mini-batches", test_mini_batches_find_curves);
  g_test_add_func("/defaults/line-is-enough", test_a_line_is_enough_only_after_trying_more);
  g_test_add_func("/defaults/options-together", test_options_together);
  g_test_add_func("/defaults/presets", test_presets_keep_their_constants);
  return g_test_run();
}
