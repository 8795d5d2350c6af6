#include "explain/balance.h"
#include "explain/contributions.h"
#include "explain/orders.h"
#include "explain/outputs.h"
#include "explain/shapley.h"
#include "tests/support/made-up.h"

#define N_INPUTS 6
#define N_COALITIONS (1 << N_INPUTS)

/* Interactions of two and of three, and the last input is idle. */
static double formula(const double *x) {
  return 3 * x[0] + 2 * sin(3 * x[1]) + 3 * x[2] * x[3] + 2 * x[4] * x[4] + 2 * x[0] * x[1] * x[2];
}

static CasProblem *formula_problem(int n_rows, gboolean as_classes) {
  g_autoptr(GString) text = g_string_new("a,b,c,d,e,idle,y\n");
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (int row = 0; row < n_rows; row++) {
    double x[N_INPUTS];
    for (int i = 0; i < N_INPUTS; i++) {
      x[i] = 2 * cas_random_unit(&random) - 1;
      g_string_append_printf(text, "%.4f,", x[i]);
    }
    double y = formula(x);
    if (as_classes)
      g_string_append_printf(text, "%s\n", y < -0.5 ? "low" : y < 2 ? "middle" : "high");
    else
      g_string_append_printf(text, "%.4f\n", y);
  }
  g_autofree char *path = cas_test_write("formula.csv", text->str);
  return cas_test_problem(path, NULL);
}

typedef struct {
  CasExplainedRows *rows;
  CasBackground *background;
} Subject;

static void clear_subject(Subject *subject) {
  cas_explained_rows_unref(subject->rows);
  cas_background_unref(subject->background);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Subject, clear_subject)

/* Takes the problem. */
static Subject train(CasProblem *problem, const char *algorithm, const char *settings) {
  g_autoptr(CasRun) run = cas_test_train(
      problem, (CasTestPlan){algorithm, .settings = settings, .seed = 1, .threads = 1});
  cas_problem_unref(problem);
  g_autoptr(CasModel) model = cas_run_model(run);
  CasExplainedRows *rows = cas_explained_rows_of_part(run, model, CAS_TEST, NULL, NULL);
  return (Subject){rows, cas_background_new(rows, NULL, NULL)};
}

static CasContributions *explain(const Subject *subject, int row, int output) {
  CasContributions *answer = cas_contributions_new(
      &(CasQuestion){subject->rows, subject->background, output, .row = row}, NULL, NULL);
  double total = answer->base;
  for (guint i = 0; i < subject->rows->model->inputs->len; i++)
    total += answer->contributions[i];
  double prediction = cas_output_value(
      subject->rows->model, cas_prediction_outputs(subject->rows->prediction, row), answer->output);
  g_assert_cmpfloat(answer->prediction, ==, prediction);
  g_assert_cmpfloat_with_epsilon(total, prediction, 1e-9);
  return answer;
}

static double spread_of(const CasBackground *background, int output) {
  double sum = 0;
  double squares = 0;
  for (int r = 0; r < background->n_rows; r++) {
    double value =
        cas_output_value(background->model, cas_background_outputs(background, r), output);
    sum += value / background->n_rows;
    squares += value * value / background->n_rows;
  }
  return sqrt(squares - sum * sum);
}

/* The mean over the whole background with those inputs from the row: by the model, or the formula.
 */
static double worth_of(const CasContributions *answer, int coalition, gboolean by_formula) {
  const CasBackground *background = answer->background;
  gsize width = background->model->network->n_inputs;
  g_autofree float *inputs = g_new0(float, background->n_rows *width);
  g_autofree double *values = g_new0(double, background->n_rows);
  for (int r = 0; r < background->n_rows; r++) {
    double x[N_INPUTS];
    for (int i = 0; i < N_INPUTS; i++) {
      x[i] = coalition >> i & 1 ? answer->values[i] : cas_background_value(background, r, i);
      cas_model_encode(background->model, cas_model_input(background->model, i), x[i],
                       inputs + r * width);
    }
    values[r] = formula(x);
  }
  if (!by_formula)
    cas_evaluate(background->model, inputs, background->n_rows, answer->output, values);
  double mean = 0;
  for (int r = 0; r < background->n_rows; r++)
    mean += values[r] / background->n_rows;
  return mean;
}

static void assert_exact(const CasContributions *answer, gboolean by_formula, double tolerance) {
  /* |S|! (5 - |S|)! / 6! */
  static const double weights[] = {1 / 6.0, 1 / 30.0, 1 / 60.0, 1 / 60.0, 1 / 30.0, 1 / 6.0};
  double worth[N_COALITIONS];
  for (int coalition = 0; coalition < N_COALITIONS; coalition++)
    worth[coalition] = worth_of(answer, coalition, by_formula);
  tolerance *= spread_of(answer->background, answer->output);
  g_assert_cmpfloat_with_epsilon(answer->base, worth[0], tolerance);
  for (int i = 0; i < N_INPUTS; i++) {
    double exact = 0;
    for (int others = 0; others < N_COALITIONS; others++)
      if (!(others >> i & 1))
        exact += weights[__builtin_popcount(others)] * (worth[others | 1 << i] - worth[others]);
    g_assert_cmpfloat_with_epsilon(answer->contributions[i], exact, tolerance);
  }
}

static void test_known_formula(void) {
  g_auto(Subject) subject = train(formula_problem(2500, FALSE), "mlp", "hidden=48");
  g_assert_cmpint(subject.background->n_rows, ==, 2000);
  g_assert_cmpint(subject.background->draws.count, <, 2000);
  for (int row = 0; row < 6; row++) {
    g_autoptr(CasContributions) answer = explain(&subject, row, -1);
    assert_exact(answer, FALSE, 0.01);
    assert_exact(answer, TRUE, 0.05);
    g_assert_cmpfloat(fabs(answer->contributions[5]), <, 0.01 * spread_of(subject.background, 0));
  }
}

static void test_unusual_row(void) {
  g_auto(Subject) subject = train(formula_problem(1000, FALSE), "mlp", "hidden=12");
  const double corner[N_INPUTS] = {2, 2, 2, 2, 1, 0};
  g_autoptr(CasContributions) far = cas_contributions_new(
      &(CasQuestion){subject.rows, subject.background, -1, .values = corner}, NULL, NULL);
  g_autoptr(CasContributions) usual = explain(&subject, 0, -1);
  assert_exact(far, FALSE, 0.015);
  g_assert_cmpfloat(far->base, ==, usual->base);
}

/* Random orders would miss a third by about 0.02. */
static void test_even_orders(void) {
  enum { N_ORDERS = 85 };
  g_autofree int *orders = cas_even_orders((int[]){5, 3, 1, 0, 2, 4}, N_INPUTS, N_ORDERS);
  int between[N_INPUTS][N_INPUTS][N_INPUTS] = {0};
  for (int walk = 0; walk < N_ORDERS * N_INPUTS; walk++) {
    const int *ring = orders + (gsize)(walk / N_INPUTS) * N_INPUTS;
    for (int i = walk; i < walk + N_INPUTS; i++)
      for (int j = i + 1; j < walk + N_INPUTS; j++)
        for (int k = j + 1; k < walk + N_INPUTS; k++)
          between[ring[j % N_INPUTS]][ring[i % N_INPUTS]][ring[k % N_INPUTS]]++;
  }
  for (int middle = 0; middle < N_INPUTS; middle++)
    for (int a = 0; a < N_INPUTS; a++)
      for (int b = 0; b < a; b++)
        if (a != middle && b != middle)
          g_assert_cmpfloat_with_epsilon((double)(between[middle][a][b] + between[middle][b][a]) /
                                             (N_ORDERS * N_INPUTS),
                                         1 / 3.0, 0.012);
}

static void test_threshold_is_told(void) {
  g_autoptr(CasProblem) problem = cas_test_made_up(CAS_MADE_UP_SHIFTED, 100, 2, 2);
  g_auto(Subject) subject = train(cas_problem_ref(problem), "linear", NULL);
  subject.rows->model->threshold = 0.125f;
  g_autoptr(CasContributions) first = explain(&subject, 0, 0);
  g_autofree char *reasons = cas_contributions_reasons(first);
  cas_assert_contains(reasons, "” is 87.5%. The actual class");
}

static void assert_secants_add_up(const Subject *subject, int output) {
  const CasBackground *background = subject->background;
  const CasModel *model = background->model;
  g_autofree CasNodeState *from = cas_trace(model->network, cas_background_inputs(background, 0));
  for (int row = 1; row < 5; row++) {
    g_autofree CasNodeState *to = cas_trace(model->network, cas_background_inputs(background, row));
    double shares[N_INPUTS] = {0};
    cas_add_secant_shares(model, from, to, output, shares);
    double total = cas_output_value(model, cas_background_outputs(background, 0), output);
    for (int i = 0; i < N_INPUTS; i++)
      total += shares[i];
    g_assert_cmpfloat_with_epsilon(
        total, cas_output_value(model, cas_background_outputs(background, row), output), 1e-3);
  }
}

static void test_auto(void) {
  g_auto(Subject) subject = train(formula_problem(300, FALSE), "auto", "");
  g_assert_cmpint(subject.rows->model->network->n_members, >, 0);
  g_autoptr(CasContributions) answer = explain(&subject, 0, -1);
  assert_exact(answer, FALSE, 0.02);
  assert_secants_add_up(&subject, 0);
}

static void test_classes(void) {
  static const char *const algorithms[] = {"mlp", "cascor"};
  for (gsize a = 0; a < G_N_ELEMENTS(algorithms); a++) {
    g_auto(Subject) subject =
        train(formula_problem(900, TRUE), algorithms[a], a ? "max-hidden=3" : "");
    g_autoptr(CasContributions) usual = explain(&subject, 0, -1);
    g_assert_cmpint(usual->output, ==, cas_prediction_class(subject.rows->prediction, 0));
    double totals[N_INPUTS] = {0};
    for (int output = 0; output < 3; output++) {
      g_autoptr(CasContributions) answer = explain(&subject, 1, output);
      assert_exact(answer, FALSE, 0.03);
      for (int i = 0; i < N_INPUTS; i++)
        totals[i] += answer->contributions[i];
    }
    /* What one class gains, the others lose. */
    for (int i = 0; i < N_INPUTS; i++)
      g_assert_cmpfloat_with_epsilon(totals[i], 0, 1e-5);
    assert_secants_add_up(&subject, 2);
  }
}

static void test_alone_or_together(void) {
  g_auto(Subject) subject = train(formula_problem(200, FALSE), "mlp", "");
  double contributions[4][N_INPUTS];
  CasShapleyRow rows[4];
  for (int r = 0; r < 4; r++)
    rows[r] = (CasShapleyRow){cas_background_inputs(subject.background, MIN(r, 2)), 0,
                              .contributions = contributions[r]};
  g_assert_true(cas_find_shapley_values(subject.background, rows, 3, 3, NULL, NULL));
  g_assert_true(cas_find_shapley_values(subject.background, rows + 3, 1, 1, NULL, NULL));
  g_assert_cmpmem(contributions[2], sizeof contributions[2], contributions[3],
                  sizeof contributions[3]);

  g_autoptr(GCancellable) cancelled = g_cancellable_new();
  g_cancellable_cancel(cancelled);
  g_autoptr(GError) error = NULL;
  g_assert_false(cas_find_shapley_values(subject.background, rows, 1, 1, cancelled, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

/* A random sample of 64 would be off by an eighth of a deviation. */
static void test_balance(void) {
  g_auto(Subject) subject = train(cas_test_made_up(CAS_MADE_UP_LINE, 2000, 4, 1), "linear", "");
  const CasBackground *background = subject.background;
  g_autofree int *sample = cas_balanced_sample(background, 64);
  for (int input = 0; input < 2; input++) {
    double excess = 0;
    for (int i = 0; i < 64; i++)
      excess += cas_background_value(background, sample[i], input) / 64;
    for (int r = 0; r < background->n_rows; r++)
      excess -= cas_background_value(background, r, input) / background->n_rows;
    g_assert_cmpfloat(fabs(excess), <, 0.015);
  }
}

static void test_wide(void) {
  g_auto(Subject) subject = train(cas_test_made_up(CAS_MADE_UP_LINE, 400, 1000, 1), "linear", "");
  const CasBackground *background = subject.background;
  const CasModel *model = background->model;
  g_assert_nonnull(background->traces);
  g_assert_cmpint(background->ranked[0] + background->ranked[1], ==, 1);
  g_autoptr(CasContributions) answer = explain(&subject, 0, -1);
  /* In a linear model, an input's share is what is lost when it alone is set to its mean. */
  for (int input = 0; input < 5; input++) {
    double mean = 0;
    for (int r = 0; r < background->n_rows; r++)
      mean += cas_background_value(background, r, input) / background->n_rows;
    g_autofree float *inputs = g_new0(float, model->network->n_inputs);
    cas_cases_encode(subject.rows->prediction->cases, 0, inputs);
    cas_model_encode(model, cas_model_input(model, input), mean, inputs);
    double without = 0;
    cas_evaluate(model, inputs, 1, 0, &without);
    g_assert_cmpfloat_with_epsilon(answer->contributions[input], answer->prediction - without,
                                   0.01 * spread_of(background, 0));
  }
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/shapley/known-formula", test_known_formula);
  g_test_add_func("/shapley/unusual-row", test_unusual_row);
  g_test_add_func("/shapley/even-orders", test_even_orders);
  g_test_add_func("/shapley/threshold", test_threshold_is_told);
  g_test_add_func("/shapley/auto", test_auto);
  g_test_add_func("/shapley/classes", test_classes);
  g_test_add_func("/shapley/alone-or-together", test_alone_or_together);
  g_test_add_func("/shapley/balance", test_balance);
  g_test_add_func("/shapley/wide", test_wide);
  return g_test_run();
}
