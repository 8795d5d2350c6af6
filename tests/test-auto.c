/* What Auto promises beyond the checks that every algorithm passes. */
#include "algorithms/auto/blend.h"
#include "algorithms/auto/rule-network.h"
#include "data/split.h"
#include "network/cascade.h"
#include "tests/support/support.h"

typedef double Function(double a, double b);

static double plane(double a, double b) {
  return 2 * a - b;
}

static double saddle(double a, double b) {
  return 4 * a * b;
}

static double corners(double a, double b) {
  return (int)(4 * (a + 1)) % 2 + 2 * (a > 0.3 && b < 0);
}

static double nothing(G_GNUC_UNUSED double a, G_GNUC_UNUSED double b) {
  return 0;
}

/* The target follows two inputs, with noise of deviation 0.1. A third input is noise alone. */
static CasProblem *new_problem(Function *function, int n_rows, const char *group) {
  g_autoptr(GString) text = g_string_new("a,b,noise,person,y\n");
  CasRandom random = cas_random_new(5, CAS_STREAM_SAMPLE);
  for (int row = 0; row < n_rows; row++) {
    float x[4];
    cas_random_fill(&random, x, 4, 1);
    g_string_append_printf(text, "%f,%f,%f,p%d,%f\n", x[0], x[1], x[2], row % 40,
                           function(x[0], x[1]) + 0.173 * x[3]);
  }
  g_autofree char *path = cas_test_write("made.csv", text->str);
  return cas_test_problem(
      path, &(CasTaskOptions){.ignored = group ? NULL : (const char *[]){"person", NULL},
                              .group = group});
}

static CasRun *train(Function *function, const char *settings) {
  g_autoptr(CasProblem) problem = new_problem(function, 600, NULL);
  return cas_test_train(problem, (CasTestPlan){"auto", .settings = settings, .seed = 1});
}

static void test_says_when_a_line_is_enough(void) {
  g_autoptr(CasRun) flat = train(plane, NULL);
  g_assert_cmpint(flat->outcome, ==, CAS_OUTCOME_LINEAR);
  g_assert_cmpint(cas_network_hidden_units(cas_test_network(flat)), ==, 0);
  g_autoptr(CasRun) curved = train(saddle, NULL);
  g_assert_cmpint(curved->outcome, !=, CAS_OUTCOME_LINEAR);
  g_assert_cmpfloat(curved->rmse[CAS_TEST], <, 0.125);
}

static void test_smallest_is_smaller(void) {
  g_autoptr(CasRun) accurate = train(saddle, NULL);
  g_autoptr(CasRun) smallest = train(saddle, "goal=smallest");
  g_assert_cmpint(3L * cas_network_connections(cas_test_network(smallest)), <,
                  cas_network_connections(cas_test_network(accurate)));
  g_assert_cmpfloat(smallest->rmse[CAS_TEST], <, 0.14);
}

static gboolean has_member(const CasRun *run, CasActivation activation) {
  const CasNetwork *network = cas_test_network(run);
  for (int g = 0; g < network->n_groups - 1; g++)
    if (network->groups[g].activation == (int)activation)
      return TRUE;
  return FALSE;
}

static void test_rules_follow_thresholds(void) {
  g_autoptr(CasRun) with = train(corners, "effort=quick");
  g_autoptr(CasRun) without = train(corners, "effort=quick steps=false");
  g_assert_true(has_member(with, CAS_ACTIVATION_LOGISTIC));
  g_assert_false(has_member(without, CAS_ACTIVATION_LOGISTIC));
  g_assert_cmpfloat(with->rmse[CAS_TEST], <, 0.8 * without->rmse[CAS_TEST]);
}

/* On the rows that placed the thresholds, the network is the trees, for one output or several. */
static void test_rules_are_their_trees(void) {
  const char *const sources[] = {"sample:surface", "sample:wine"};
  for (gsize i = 0; i < G_N_ELEMENTS(sources); i++) {
    g_autoptr(CasProblem) problem = cas_test_problem(sources[i], NULL);
    g_autoptr(CasSplit) split = cas_split_new(problem, 1);
    g_autoptr(CasEncoding) encoding = NULL;
    g_autoptr(CasDataset) data = cas_encode(problem, split, CAS_SCALING_STANDARD, &encoding, NULL);
    CasBoosting boosting;
    cas_boosting_init(&boosting, data, 0.1f, CAS_MAX_LEAVES);
    g_autoptr(CasBooster) booster = cas_booster_new(&boosting, 0, FALSE, 1);
    for (int t = 0; t < 30; t++)
      cas_booster_add_tree(booster, &boosting);
    g_autoptr(CasNetwork) network =
        cas_rule_network_new(&boosting, booster, 30, G_MAXINT, CAS_ACTIVATION_LINEAR);
    g_assert_cmpint(cas_network_hidden_units(network), >, 100);
    int count = data->parts[CAS_TRAIN].n_rows * data->n_outputs;
    g_autofree float *sums = g_new(float, count);
    cas_network_predict(network, data->parts[CAS_TRAIN].inputs, data->parts[CAS_TRAIN].n_rows,
                        sums);
    double difference = 0;
    for (int s = 0; s < count; s++)
      difference += fabs((double)sums[s] - booster->sums[s]) / count;
    g_assert_cmpfloat(difference, <, 0.005);
    cas_boosting_clear(&boosting);
  }
}

static void test_max_hidden_bounds_the_kept_network(void) {
  static const int limits[] = {0, 1, 7, 40, 300};
  for (gsize i = 0; i < G_N_ELEMENTS(limits); i++) {
    g_autofree char *settings = g_strdup_printf("effort=quick max-hidden=%d", limits[i]);
    g_autoptr(CasRun) run = train(corners, settings);
    g_assert_cmpint(cas_network_hidden_units(cas_test_network(run)), <=, limits[i]);
    g_assert_true(limits[i] == 0 || cas_network_hidden_units(cas_test_network(run)) > 0);
  }
}

static void test_noise_is_called_noise(void) {
  g_autoptr(CasRun) run = train(nothing, NULL);
  g_assert_cmpint(run->outcome, ==, CAS_OUTCOME_NOTHING_LEARNT);
}

/* A candidate that is four times as sure as it should be gets a share of a quarter. */
static void test_blend_calibrates(void) {
  enum { N_ROWS = 4000 };
  g_autoptr(CasDataset) held =
      cas_dataset_new(CAS_TASK_CLASSIFICATION, 1, 1, (int[]){N_ROWS, 0, 0}, NULL);
  CasFolds folds = {1, .first_row = {0, N_ROWS}, .held = held};
  g_autofree float *sums = g_new(float, (gsize)2 * N_ROWS);
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  cas_random_fill(&random, sums, 2 * N_ROWS, 12);
  for (int row = 0; row < N_ROWS; row++)
    held->parts->labels[row] = cas_random_unit(&random) < 1 / (1 + exp(-sums[row] / 4.0));
  CasRecipe recipe = {.kind = CAS_LAYERS};
  CasCvCandidate sure = {&recipe, .sums = sums, .loss = cas_folds_loss(&folds, sums)};
  CasCvCandidate noise = {&recipe, .sums = sums + N_ROWS,
                          .loss = cas_folds_loss(&folds, sums + N_ROWS)};
  CasBlend blend = {0};
  cas_blend_offer(&blend, &folds, &noise);
  cas_blend_offer(&blend, &folds, &sure);
  g_assert_cmpint(blend.n_members, ==, 1);
  g_assert_true(blend.members[0] == &sure);
  g_assert_cmpfloat_with_epsilon(blend.shares[0], 0.25, 0.02);
}

static void test_a_spent_budget_leaves_a_network(void) {
  g_autoptr(CasRun) run = train(plane, "seconds=1e-6");
  g_assert_true(run->outcome == CAS_OUTCOME_TIME_LIMIT);
  g_assert_cmpint(cas_run_last_frame(run)->event.kind, ==, CAS_EVENT_FINISHED);
  g_assert_true(isfinite(run->rmse[CAS_TEST]));
}

/* Scored by networks that had learnt from them, these rows would do as well as the training rows.
 */
static void test_validation_figure_is_held_out(void) {
  g_autoptr(CasProblem) problem = new_problem(corners, 150, NULL);
  double sums[CAS_N_PARTS] = {0};
  for (int seed = 1; seed <= 4; seed++) {
    g_autoptr(CasRun) run = cas_test_train(problem, (CasTestPlan){"auto", .seed = seed});
    for (int part = 0; part < CAS_N_PARTS; part++)
      sums[part] += run->rmse[part];
  }
  g_assert_cmpfloat(sums[CAS_VALIDATION], >, 1.3 * sums[CAS_TRAIN]);
}

static void test_folds_keep_groups_whole(void) {
  g_autoptr(CasProblem) problem = new_problem(plane, 400, "person");
  g_autoptr(CasSplit) split = cas_split_new(problem, 1);
  g_autoptr(CasEncoding) encoding = NULL;
  g_autoptr(CasDataset) data = cas_encode(problem, split, CAS_SCALING_STANDARD, &encoding, NULL);
  int fold_of[40] = {0};
  int sizes[1 + CAS_N_FOLDS] = {0};
  for (int part = 0; part < CAS_N_PARTS; part++)
    for (int i = 0; i < data->parts[part].n_rows; i++) {
      int fold = data->parts[part].folds[i];
      int *known = &fold_of[cas_problem_group(problem, g_array_index(split->rows[part], int, i))];
      g_assert_cmpint(fold == 0, ==, part == CAS_TEST);
      g_assert_true(*known == 0 || *known == fold);
      *known = fold;
      sizes[fold]++;
    }
  for (int fold = 2; fold <= CAS_N_FOLDS; fold++)
    g_assert_cmpint(abs(sizes[fold] - sizes[1]), <=, 10);
}

static void test_mini_batches(void) {
  g_autoptr(CasProblem) problem = new_problem(saddle, 8000, NULL);
  g_autoptr(CasRun) run = cas_test_train(
      problem, (CasTestPlan){"auto", .settings = "batch-size=32 max-hidden=128", .seed = 1});
  g_assert_cmpfloat(cas_test_score(run, CAS_TEST), >, 0.9);
}

static void test_truth_tables(void) {
  static const struct {
    const char *text;
    gboolean is_linear;
  } tables[] = {
      {"a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0\n", FALSE},
      {"a,b,y\nno,no,no\nno,yes,no\nyes,no,no\nyes,yes,yes\n", TRUE},
      {"a,b,c,y\n0,0,0,0\n0,0,1,0\n0,1,0,0\n0,1,1,1\n1,0,0,0\n1,0,1,1\n1,1,0,1\n1,1,1,1\n", TRUE},
      {"a,b,y1,y2\n0,0,0,0\n0,1,1,0\n1,0,1,0\n1,1,0,1\n", FALSE},
      {"a,b,y\n0.1,0,p\n0,0.9,q\n1,0.2,q\n0.8,1,p\n0.2,0.1,p\n0.9,0.1,q\n", FALSE},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(tables); i++)
    for (int seed = 1; seed <= 3; seed++) {
      g_autofree char *path = cas_test_write("a.csv", tables[i].text);
      g_autoptr(CasProblem) problem = cas_test_problem(path, NULL);
      g_autoptr(CasRun) run = cas_test_train(problem, (CasTestPlan){"auto", .seed = seed});
      g_assert_cmpint(run->outcome, ==, CAS_OUTCOME_SOLVED);
      g_assert_cmpint(cas_network_hidden_units(cas_test_network(run)) == 0, ==,
                      tables[i].is_linear);
      g_assert_cmpfloat(cas_test_score(run, CAS_TRAIN), >, problem->n_targets > 1 ? 0.99 : 99);
    }
}

/* No small block of units gains anything on the larger of these. */
static void test_puzzles(void) {
  const char *const puzzles[] = {"sample:parity-2", "sample:parity-3", "sample:parity-6",
                                 "sample:parity-8", "sample:two-spirals"};
  for (gsize i = 0; i < G_N_ELEMENTS(puzzles); i++) {
    g_autoptr(CasProblem) problem = cas_test_problem(puzzles[i], NULL);
    g_autoptr(CasRun) run = cas_test_train(problem, (CasTestPlan){"auto", .seed = 1});
    g_assert_cmpfloat(cas_test_score(run, CAS_TRAIN), ==, 100);
  }
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/auto/linear-is-enough", test_says_when_a_line_is_enough);
  g_test_add_func("/auto/smallest", test_smallest_is_smaller);
  g_test_add_func("/auto/rules", test_rules_follow_thresholds);
  g_test_add_func("/auto/rules-are-their-trees", test_rules_are_their_trees);
  g_test_add_func("/auto/max-hidden", test_max_hidden_bounds_the_kept_network);
  g_test_add_func("/auto/noise", test_noise_is_called_noise);
  g_test_add_func("/auto/blend-calibrates", test_blend_calibrates);
  g_test_add_func("/auto/time-budget", test_a_spent_budget_leaves_a_network);
  g_test_add_func("/auto/validation-is-held-out", test_validation_figure_is_held_out);
  g_test_add_func("/auto/folds-keep-groups", test_folds_keep_groups_whole);
  g_test_add_func("/auto/mini-batches", test_mini_batches);
  g_test_add_func("/auto/truth-tables", test_truth_tables);
  g_test_add_func("/auto/puzzles", test_puzzles);
  return g_test_run();
}
