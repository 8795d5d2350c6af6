/* The checks that every registered algorithm passes. */
#include "data/load.h"
#include "devices/devices.h"
#include "network/metrics.h"
#include "run/memory.h"
#include "run/run-file.h"
#include "tests/support/support.h"

#define N_TRAIN 120
#define N_VALIDATION 60
#define N_TEST 60

#define N_STEPS 4

/* For an algorithm that takes pixels, the inputs are a picture of one line. For one that takes
 * sequences, the last input tells them apart. */
static CasProblem *problem_for(const CasAlgorithm *algorithm, const char *source, int n_inputs) {
  g_autoptr(GError) error = NULL;
  g_autoptr(CasTable) table = cas_table_load(source, &(CasReadOptions){0}, NULL, &error);
  g_assert_no_error(error);
  CasTaskOptions options = {.as_sequences = algorithm->takes == CAS_TAKES_SEQUENCES};
  if (options.as_sequences)
    options.group = cas_table_column(table, n_inputs)->name;
  if (algorithm->takes == CAS_TAKES_PIXELS) {
    table->pictures = cas_picture_format_new();
    table->pictures->shape = (CasImageShape){n_inputs, 1, 1};
    table->pictures->n_values = n_inputs;
    table->pictures->white = 1;
  }
  CasProblem *problem = cas_problem_new(table, &options, &error);
  g_assert_no_error(error);
  return problem;
}

/* The first input decides; the second is constant. */
static CasProblem *line_problem(const CasAlgorithm *algorithm, gboolean regression, int n_inputs,
                                gboolean spoil_test_rows) {
  gboolean has_steps = algorithm->takes == CAS_TAKES_SEQUENCES;
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text,
                  "bool_in=0\nreal_in=%d\nbool_out=%d\nreal_out=%d\ntraining_examples=%d\n"
                  "validation_examples=%d\ntest_examples=%d\n",
                  n_inputs + has_steps, regression ? 0 : 2, regression, N_TRAIN, N_VALIDATION,
                  N_TEST);
  CasRandom random = cas_random_new(3, CAS_STREAM_SAMPLE);
  for (int row = 0; row < N_TRAIN + N_VALIDATION + N_TEST; row++) {
    double x = cas_random_unit(&random);
    double y = x + 0.1 * (cas_random_unit(&random) - 0.5);
    if (spoil_test_rows && row >= N_TRAIN + N_VALIDATION)
      y = 1e9 * (0.5 - y);
    g_string_append_printf(text, n_inputs > 1 ? "%f 4 " : "%f ", x);
    if (has_steps)
      g_string_append_printf(text, "%d ", row / N_STEPS);
    if (regression)
      g_string_append_printf(text, "%f\n", y);
    else
      g_string_append(text, y > 0.5 ? "0 1\n" : "1 0\n");
  }
  g_autofree char *path = cas_test_write("line.dt", text->str);
  return problem_for(algorithm, path, n_inputs);
}

/* The samples are no sequences. */
static CasProblem *classes_for(const CasAlgorithm *algorithm, const char *sample, int n_inputs) {
  return algorithm->takes == CAS_TAKES_SEQUENCES ? line_problem(algorithm, FALSE, 2, FALSE)
                                                 : problem_for(algorithm, sample, n_inputs);
}

static CasTestPlan plan_for(const CasAlgorithm *algorithm) {
  return (CasTestPlan){algorithm->id, .seed = 1};
}

static void assert_learns(const CasAlgorithm *algorithm, CasTestPlan plan) {
  g_autoptr(CasProblem) wine = classes_for(algorithm, "sample:wine", 13);
  g_autoptr(CasRun) classifier = cas_test_train(wine, plan);
  g_assert_cmpfloat(cas_test_score(classifier, CAS_TEST), >, 85);
  g_autoptr(CasProblem) line = line_problem(algorithm, TRUE, 2, FALSE);
  g_autoptr(CasRun) regressor = cas_test_train(line, plan);
  g_assert_cmpfloat(cas_test_score(regressor, CAS_TEST), >, 0.97);
  /* The noise alone has a deviation of 0.029. */
  g_assert_cmpfloat_with_epsilon(regressor->rmse[CAS_TEST], 0.029, 0.008);
}

static void test_learns(gconstpointer algorithm) {
  assert_learns(algorithm, plan_for(algorithm));
}

static void test_learns_on_opencl(gconstpointer algorithm) {
  CasTestPlan plan = plan_for(algorithm);
  plan.device = "opencl";
  if (cas_test_has_opencl())
    assert_learns(algorithm, plan);
}

static void test_one_feature_or_a_constant(gconstpointer algorithm) {
  for (int n_inputs = 1; n_inputs <= 2; n_inputs++) {
    g_autoptr(CasProblem) problem = line_problem(algorithm, FALSE, n_inputs, FALSE);
    g_autoptr(CasRun) run = cas_test_train(problem, plan_for(algorithm));
    g_assert_cmpfloat(cas_test_score(run, CAS_TEST), >, 90);
  }
}

static void test_tiny_table(gconstpointer data) {
  const CasAlgorithm *algorithm = data;
  g_autofree char *path =
      cas_test_write("a.csv", algorithm->takes == CAS_TAKES_SEQUENCES
                                  ? "a,b,run,y\n0,0,p,0\n0,1,p,0\n1,0,q,0\n1,1,q,1\n"
                                  : "a,b,y\n0,0,0\n0,1,0\n1,0,0\n1,1,1\n");
  g_autoptr(CasProblem) problem = problem_for(algorithm, path, 2);
  g_autoptr(CasRun) run = cas_test_train(problem, plan_for(algorithm));
  /* One of the two sequences is held out. */
  g_assert_cmpint(run->setup->n_rows[CAS_TRAIN], ==,
                  algorithm->takes == CAS_TAKES_SEQUENCES ? 2 : 4);
  g_assert_cmpfloat(cas_test_score(run, CAS_TRAIN), ==, 100);
}

static void test_seed_reproduces(gconstpointer algorithm) {
  g_autoptr(CasProblem) problem = line_problem(algorithm, FALSE, 2, FALSE);
  CasTestPlan plan = plan_for(algorithm);
  plan.threads = 1;
  g_autoptr(CasRun) first = cas_test_train(problem, plan);
  plan.threads = 3;
  g_autoptr(CasRun) again = cas_test_train(problem, plan);
  plan.seed++;
  g_autoptr(CasRun) other = cas_test_train(problem, plan);
  g_assert_true(cas_test_same_network(cas_test_network(first), cas_test_network(again)));
  g_assert_false(cas_test_same_network(cas_test_network(first), cas_test_network(other)));
}

static void assert_blind_to_test_rows(CasTestPlan plan) {
  const CasAlgorithm *algorithm = cas_algorithm_find(plan.algorithm, NULL, NULL);
  for (int regression = 0; regression <= 1; regression++) {
    g_autoptr(CasProblem) honest = line_problem(algorithm, regression, 2, FALSE);
    g_autoptr(CasProblem) spoilt = line_problem(algorithm, regression, 2, TRUE);
    g_autoptr(CasRun) first = cas_test_train(honest, plan);
    g_autoptr(CasRun) second = cas_test_train(spoilt, plan);
    g_assert_true(cas_test_same_network(cas_test_network(first), cas_test_network(second)));
    g_assert_cmpint(cas_run_last_frame(first)->event.epoch, ==,
                    cas_run_last_frame(second)->event.epoch);
    g_assert_cmpfloat(cas_test_score(first, CAS_TEST), >, cas_test_score(second, CAS_TEST) + 0.5);
  }
}

static void test_test_rows_choose_nothing(gconstpointer data) {
  const CasAlgorithm *algorithm = data;
  CasTestPlan plan = plan_for(algorithm);
  assert_blind_to_test_rows(plan);
  for (const CasPreset *preset = algorithm->presets; preset && preset->id; preset++)
    assert_blind_to_test_rows((CasTestPlan){algorithm->id, preset->id, .seed = 1});
  plan.device = "opencl";
  /* Small batches and sheets are slow where OpenCL runs on the processor. */
  plan.settings = algorithm->has_frontier                ? "effort=quick"
                  : algorithm->takes == CAS_TAKES_PIXELS ? "epochs=15 final-epochs=10"
                                                         : NULL;
  if (cas_test_has_opencl())
    assert_blind_to_test_rows(plan);
}

static void test_saving_keeps_the_network(gconstpointer algorithm) {
  g_autoptr(CasProblem) problem = classes_for(algorithm, "sample:iris", 4);
  g_autoptr(CasRun) run = cas_test_train(problem, plan_for(algorithm));
  g_autofree char *path = cas_test_path("a.cascade");
  g_assert_true(cas_run_save(run, path, NULL));
  g_autoptr(GError) error = NULL;
  g_autoptr(CasRun) loaded = cas_run_load(path, &error);
  g_assert_no_error(error);
  g_assert_true(cas_test_same_network(cas_test_network(run), cas_test_network(loaded)));
  for (int i = 0; i < (int)run->setup->encoding->inputs->len; i++) {
    const CasFeature *before = cas_encoding_input(run->setup->encoding, i);
    const CasFeature *after = cas_encoding_input(loaded->setup->encoding, i);
    g_assert_cmpfloat(before->offset, ==, after->offset);
    g_assert_cmpfloat(before->factor, ==, after->factor);
  }
}

static gboolean stop_at_third_event(gpointer count, G_GNUC_UNUSED const CasEvent *event) {
  return ++*(int *)count < 3;
}

static void ignore_check(G_GNUC_UNUSED gpointer data, G_GNUC_UNUSED int epoch,
                         G_GNUC_UNUSED int hidden_units,
                         G_GNUC_UNUSED const CasMeasures *measures) {}

static void test_stopping_leaves_a_network(gconstpointer data) {
  const CasAlgorithm *algorithm = data;
  g_autoptr(CasProblem) problem = classes_for(algorithm, "sample:wine", 13);
  g_autoptr(CasSplit) split = cas_split_new(problem, 1);
  g_autoptr(CasEncoding) encoding = NULL;
  g_autoptr(CasDataset) rows = cas_encode(problem, split, CAS_SCALING_STANDARD, &encoding, NULL);
  g_autoptr(CasSettings) settings = cas_algorithm_settings(algorithm, NULL, problem->task, NULL);
  algorithm->complete(settings, rows);
  CasPath path = cas_choose_path(rows, algorithm->needs(cas_settings_values(settings), rows), 0);
  g_autoptr(CasBackend) backend =
      cas_device_open("cpu", &(CasDeviceJob){path, rows, .threads = 1}, NULL);
  int events = 0;
  g_auto(CasTrainer) trainer;
  cas_trainer_init(&trainer, backend, settings, 1,
                   &(CasObserver){ignore_check, stop_at_third_event, .data = &events});
  algorithm->train(&trainer);
  g_assert_cmpint(trainer.outcome, ==, CAS_OUTCOME_STOPPED);
  g_assert_cmpint(events, ==, 3);
  g_autofree int *given = cas_classify(trainer.best.network, &rows->parts[CAS_TEST]);
  g_autoptr(GArray) cells =
      cas_confusion_of(given, &rows->parts[CAS_TEST], MAX(rows->n_outputs, 2));
  int wrong = 0;
  for (const CasConfusion *cell = (CasConfusion *)cells->data;
       cell < (CasConfusion *)cells->data + cells->len; cell++)
    wrong += cell->actual != cell->predicted ? cell->count : 0;
  g_assert_cmpfloat(wrong, ==, trainer.best.measures.parts[CAS_TEST].wrong);
  g_assert_cmpint(wrong, <, 8);
}

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    GTestDataFunc run;
  } checks[] = {
      {"learns", test_learns},
      {"learns-on-opencl", test_learns_on_opencl},
      {"one-feature-or-a-constant", test_one_feature_or_a_constant},
      {"tiny-table", test_tiny_table},
      {"seed-reproduces", test_seed_reproduces},
      {"test-rows-choose-nothing", test_test_rows_choose_nothing},
      {"saving-keeps-the-network", test_saving_keeps_the_network},
      {"stopping-leaves-a-network", test_stopping_leaves_a_network},
  };
  cas_test_init(&argc, &argv);
  for (int a = 0; cas_algorithm_at(a); a++)
    for (gsize i = 0; i < G_N_ELEMENTS(checks); i++) {
      g_autofree char *path =
          g_strdup_printf("/algorithms/%s/%s", cas_algorithm_at(a)->id, checks[i].name);
      g_test_add_data_func(path, cas_algorithm_at(a), checks[i].run);
    }
  return g_test_run();
}
