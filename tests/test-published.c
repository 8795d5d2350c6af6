/* The presets against the papers' results. Run it with --verbose to see the figures. */
#include "tests/support/support.h"

typedef struct {
  double test_error;
  double test_loss;
  double units;
  double epochs;
  int solved;
} Means;

static Means average(const char *source, CasTestPlan plan, int n_seeds) {
  g_autoptr(CasProblem) problem = cas_test_problem(source, NULL);
  Means means = {0};
  for (plan.seed = 1; plan.seed <= (guint64)n_seeds; plan.seed++) {
    g_autoptr(CasRun) run = cas_test_train(problem, plan);
    means.test_error += (100 - cas_test_score(run, CAS_TEST)) / n_seeds;
    means.units += (double)cas_network_hidden_units(cas_test_network(run)) / n_seeds;
    means.epochs += (double)cas_run_last_frame(run)->event.epoch / n_seeds;
    means.test_loss +=
        (double)cas_run_last_frame(run)->event.measures.parts[CAS_TEST].loss / n_seeds;
    means.solved += run->outcome == CAS_OUTCOME_SOLVED;
  }
  g_test_message(
      "%s on %s: test error %.2f%%, loss %.4f, %.1f hidden units, %.0f epochs, %d of %d solved",
      plan.algorithm, problem->table->name, means.test_error, means.test_loss, means.units,
      means.epochs, means.solved, n_seeds);
  return means;
}

static void test_fahlman_spirals(void) {
  Means means = average("sample:two-spirals", (CasTestPlan){"cascor", .preset = "fahlman"}, 100);
  g_assert_cmpint(means.solved, >=, 95);
  g_assert_cmpfloat(means.units, >=, 12);
  g_assert_cmpfloat(means.units, <=, 19);
}

/* The bounds are the paper's mean plus one standard deviation. */
static void test_gedeon_thyroid(void) {
  g_autofree char *path = cas_test_shared_file("proben1/thyroid/thyroid1.dt");
  if (!path)
    return;
  g_assert_cmpfloat(average(path, (CasTestPlan){"casper", .preset = "gedeon"}, 30).test_error, <=,
                    1.93);
  g_assert_cmpfloat(average(path, (CasTestPlan){"cascor", .preset = "gedeon"}, 30).test_error, <=,
                    4.18);
}

static void test_epnet_parity(void) {
  for (int bits = 4; bits <= 7; bits++) {
    g_autofree char *source = g_strdup_printf("sample:parity-%d", bits);
    g_assert_cmpint(average(source, (CasTestPlan){.algorithm = "epnet"}, 10).solved, >=, 7);
  }
}

static void test_prechelt_linear(void) {
  static const struct {
    const char *file;
    double percentage;
  } published[] = {{"proben1/cancer/cancer1.dt", 3.52},
                   {"proben1/diabetes/diabetes1.dt", 17.22},
                   {"proben1/heart/heartc1.dt", 16.12},
                   {"proben1/thyroid/thyroid1.dt", 3.84}};
  for (gsize i = 0; i < G_N_ELEMENTS(published); i++) {
    g_autofree char *path = cas_test_shared_file(published[i].file);
    if (!path)
      return;
    Means means = average(path, (CasTestPlan){"linear", .preset = "gedeon"}, 30);
    g_assert_cmpfloat_with_epsilon(100 * means.test_loss, published[i].percentage, 0.15);
  }
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/published/fahlman-spirals", test_fahlman_spirals);
  g_test_add_func("/published/gedeon-thyroid", test_gedeon_thyroid);
  g_test_add_func("/published/epnet-parity", test_epnet_parity);
  g_test_add_func("/published/prechelt-linear", test_prechelt_linear);
  return g_test_run();
}
