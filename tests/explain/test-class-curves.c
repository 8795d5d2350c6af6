#include "figures/explain/class-curves.h"
#include "tests/support/command.h"
#include "tests/support/support.h"

/* The figures are scikit-learn 1.2's roc_auc_score, average_precision_score and brier_score_loss.
 */
static void test_as_scikit_learn(void) {
  static const struct {
    const char *labels;
    float probabilities[12];
    double roc_area, average_precision, brier_score;
  } cases[] = {
      {"0011", {0.1f, 0.4f, 0.35f, 0.8f}, 0.75, 0.833333333333333, 0.158125},
      {"101011001001",
       {0.9f, 0.9f, 0.9f, 0.7f, 0.7f, 0.5f, 0.5f, 0.5f, 0.25f, 0.25f, 0, 0},
       0.569444444444444,
       0.572222222222222,
       0.315416666666667},
      {"10010", {0.5f, 0.5f, 0.5f, 0.5f, 0.5f}, 0.5, 0.4, 0.25},
      {"11000", {0, 0.2f, 0.6f, 1, 1}, 0, 0.325, 0.8},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    CasRankedRow rows[12];
    int count = 0;
    for (; cases[i].labels[count]; count++)
      rows[count] = (CasRankedRow){cases[i].probabilities[count], cases[i].labels[count] == '1'};
    g_auto(CasClassCurve) curve = cas_class_curve(rows, count);
    g_assert_cmpfloat_with_epsilon(curve.roc_area, cases[i].roc_area, 1e-12);
    g_assert_cmpfloat_with_epsilon(curve.average_precision, cases[i].average_precision, 1e-12);
    g_assert_cmpfloat_with_epsilon(curve.brier_score, cases[i].brier_score, 1e-7);
  }
}

/* More cuts than are kept for drawing, with ties, and with probabilities that come true. */
static void test_many_rows(void) {
  CasRankedRow rows[3000];
  for (int i = 0; i < (int)G_N_ELEMENTS(rows); i++)
    rows[i] = (CasRankedRow){(float)(i * 37 % 2003) / 2003, i * 7919 % 2003 < i * 37 % 2003};
  g_auto(CasClassCurve) curve = cas_class_curve(rows, G_N_ELEMENTS(rows));
  g_assert_cmpfloat_with_epsilon(curve.roc_area, 0.835485098242794, 1e-12);
  g_assert_cmpfloat_with_epsilon(curve.average_precision, 0.835432741257566, 1e-12);
  g_assert_cmpuint(curve.cuts->len, <, 2003);
  for (int b = 0; b < CAS_CALIBRATION_BINS; b++)
    g_assert_cmpfloat_with_epsilon((double)curve.bins[b].positives / curve.bins[b].rows,
                                   (b + 0.5) / CAS_CALIBRATION_BINS, 0.05);
}

static CasClassCurves *curves_of(CasRun *run, int class) {
  g_autoptr(CasModel) model = cas_run_model(run);
  g_autoptr(CasExplainedRows) rows = cas_explained_rows_of_part(run, model, CAS_TEST, NULL, NULL);
  return cas_class_curves_new(rows, class, NULL, NULL);
}

static void test_each_against_the_rest(void) {
  g_autoptr(CasProblem) problem = cas_test_problem("sample:iris", NULL);
  g_autoptr(CasRun) run = cas_test_train(problem, (CasTestPlan){"linear", .seed = 1});
  g_autoptr(CasClassCurves) curves = curves_of(run, 2);
  g_assert_cmpuint(curves->curves->len, ==, 3);
  g_assert_cmpint(curves->chosen, ==, 2);
  g_assert_cmpfloat(cas_class_curve_at(curves, 0)->roc_area, ==, 1);
  int right = 0;
  for (int c = 0; c < 3; c++) {
    g_assert_cmpint(cas_class_curve_at(curves, c)->positives, ==, 10);
    right += cas_class_curve_at(curves, c)->given.found;
  }
  g_assert_cmpfloat_with_epsilon(100 - right / 0.3, run->scores[CAS_TEST].error, 1e-6);
}

static void assert_draws(const char *sample, const char *options, const char *complaint) {
  g_autofree char *name = g_strconcat(CAS_SOURCE_DIR "/tests/files/", sample, ".cascade", NULL);
  g_autofree char *quoted = g_shell_quote(name);
  g_autofree char *line = g_strjoin(" ", "figure", quoted, "-o f.svg --kind", options, NULL);
  g_auto(CasCommandResult) result = cas_command_run(line);
  g_assert_cmpint(result.status == 0, ==, !complaint);
  cas_assert_contains(result.err, complaint ? complaint : "");
}

static void test_command(void) {
  assert_draws("v4-cascor-faults", "roc", NULL);
  assert_draws("v4-cascor-faults", "precision-recall --class sound --part validation", NULL);
  assert_draws("v3-auto-iris", "calibration --data sample:iris", NULL);
  assert_draws("v4-auto-prices", "intervals --interval 80", NULL);
  assert_draws("v4-auto-prices", "coverage", NULL);
  assert_draws("v3-auto-iris", "roc", "--data");
  assert_draws("v4-auto-prices", "roc", "for classes");
  assert_draws("v4-cascor-faults", "intervals", "for numbers");
  assert_draws("v4-auto-prices", "intervals --interval 99.9", "999 held-out rows");
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/class-curves/scikit-learn", test_as_scikit_learn);
  g_test_add_func("/class-curves/many-rows", test_many_rows);
  g_test_add_func("/class-curves/each-against-the-rest", test_each_against_the_rest);
  g_test_add_func("/class-curves/command", test_command);
  return g_test_run();
}
