/* The expected values are SciPy 1.10's: stats.t, ttest_rel, chi2, studentized_range and binomtest,
 * and numpy.percentile. */
#include "network/metrics.h"
#include "study/study.h"
#include "tests/support/support.h"

#define assert_relative(a, b) g_assert_cmpfloat_with_epsilon((a) / (b), 1, 1e-9)

static const double first[] = {1.72, 2.30, 1.15, 2.87, 1.72, 2.30, 1.15, 3.45, 2.30, 1.72, NAN};
static const double second[] = {2.30, 2.87, 1.72, 2.30, 2.87, 3.45, 1.72, 3.45, 3.45, 2.30, 50};

static void test_student(void) {
  static const double cases[][3] = {{0.1, 1, 0.936548965139},     {2.0, 4, 0.116116523517},
                                    {2.045, 29, 0.0500240759224}, {-3.7, 9, 0.00492056218933},
                                    {0.9, 499, 0.36855437077},    {12, 29, 9.06070833314e-13},
                                    {1.7, 20000, 0.0891464741516}};
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_relative(cas_student_two_sided(cases[i][0], cases[i][1]), cases[i][2]);
  g_assert_cmpfloat(cas_student_two_sided(0, 5), ==, 1);
}

static void test_paired(void) {
  assert_relative(cas_paired_test(first, second, 11, 0), 0.00837156506452);
  assert_relative(cas_paired_test(first, second, 11, 0.25), 0.105942129059);
  g_assert_cmpfloat(cas_paired_test(first, first, 11, 0), ==, 1);
  g_assert_true(isnan(cas_paired_test(first, second, 1, 0)));
}

static void test_equal_differences(void) {
  /* One more wrong row of 30 each time, which rounding makes not quite the same. */
  double fewer[6];
  double more[6];
  for (int i = 0; i < 6; i++) {
    fewer[i] = 100.0f * (float)i / 30;
    more[i] = 100.0f * (float)(i + 1) / 30;
  }
  assert_relative(cas_paired_test(more, fewer, 2, 0.25), 0.5);
  assert_relative(cas_paired_test(more + 2, fewer + 2, 3, 0.25), 0.25);
  assert_relative(cas_paired_test(fewer, more, 6, 0), 0.03125);
  g_assert_cmpfloat(cas_paired_test((double[]){0.1 + 0.2, 0.1 + 0.2}, (double[]){0.3, 0.3}, 2, 0),
                    ==, 1);
}

static void test_summary(void) {
  CasSummary summary = cas_summarise(first, 11);
  g_assert_cmpint(summary.count, ==, 10);
  assert_relative(summary.mean, 2.068);
  assert_relative(summary.sd, 0.727504104609);
  summary = cas_summarise(second, 10);
  assert_relative(summary.lower_quartile, 2.3);
  assert_relative(summary.median, 2.585);
  assert_relative(summary.upper_quartile, 3.305);
}

static void test_holm(void) {
  double p_values[] = {0.04, NAN, 0.01, 0.03, 0.005, 0.6};
  const double expected[] = {0.09, 0, 0.04, 0.09, 0.025, 0.6};
  cas_holm_adjust(p_values, G_N_ELEMENTS(p_values));
  for (gsize i = 0; i < G_N_ELEMENTS(p_values); i++)
    g_assert_true(i == 1 ? isnan(p_values[i]) : fabs(p_values[i] - expected[i]) < 1e-12);
}

static void test_chi_squared(void) {
  static const double cases[][3] = {{0.5, 1, 0.479500122187},
                                    {3.84, 1, 0.0500435212487},
                                    {6, 2, 0.0497870683679},
                                    {7.53, 3, 0.0567926134412},
                                    {40, 11, 3.57751245277e-05},
                                    {200, 4, 3.75727673578e-42},
                                    {0, 3, 1}};
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    assert_relative(cas_chi_squared_tail(cases[i][0], (int)cases[i][1]), cases[i][2]);
}

static void test_studentized_range(void) {
  static const double tails[][3] = {{1, 2, 0.479500122187},    {3.3, 3, 0.0513109064182},
                                    {0.5, 5, 0.996659683943},  {4.5, 12, 0.0648342912079},
                                    {7, 6, 1.10108527459e-05}, {0, 4, 1}};
  static const double critical[][2] = {
      {2, 2.7718076487}, {3, 3.3144931554}, {5, 3.85765551038}, {12, 4.62165547187}};
  for (gsize i = 0; i < G_N_ELEMENTS(tails); i++)
    assert_relative(cas_range_tail(tails[i][0], (int)tails[i][1]), tails[i][2]);
  for (gsize i = 0; i < G_N_ELEMENTS(critical); i++)
    assert_relative(cas_range_quantile(0.05, (int)critical[i][0]), critical[i][1]);
}

static void test_sign(void) {
  assert_relative(cas_sign_test(4, 0), 0.125);
  assert_relative(cas_sign_test(9, 1), 0.021484375);
  assert_relative(cas_sign_test(40, 60), 0.056887933641);
  assert_relative(cas_sign_test(3, 3), 1);
  assert_relative(cas_sign_test(0, 0), 1);
}

/* Class 2 is only ever predicted, and class 3 never occurs. */
static void test_class_averages(void) {
  const CasConfusion cells[] = {{0, 0, 8}, {0, 1, 2}, {1, 1, 1}, {1, 2, 1}};
  g_autoptr(GArray) confusion = g_array_new(FALSE, FALSE, sizeof(CasConfusion));
  g_array_append_vals(confusion, cells, G_N_ELEMENTS(cells));
  CasClassCount counts[4] = {0};
  cas_count_classes(counts, confusion);
  assert_relative(cas_balanced_accuracy(counts, 4), (80 + 50) / 2.0);
  assert_relative(cas_macro_f1(counts, 4), 100 * (16 / 18.0 + 2 / 5.0 + 0) / 3);
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/statistics/student", test_student);
  g_test_add_func("/statistics/paired", test_paired);
  g_test_add_func("/statistics/equal-differences", test_equal_differences);
  g_test_add_func("/statistics/summary", test_summary);
  g_test_add_func("/statistics/holm", test_holm);
  g_test_add_func("/statistics/chi-squared", test_chi_squared);
  g_test_add_func("/statistics/studentized-range", test_studentized_range);
  g_test_add_func("/statistics/sign", test_sign);
  g_test_add_func("/statistics/class-averages", test_class_averages);
  return g_test_run();
}
