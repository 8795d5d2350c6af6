#include "model/scores.h"
#include "network/metrics.h"
#include "run/choice.h"
#include "run/run-file.h"
#include "run/threshold.h"
#include "tests/support/command.h"
#include "tests/support/support.h"

#define N_ROWS 600

/* About a fifth of the rows are "bad", which is the first class. Those in `flipped` change theirs.
 */
static char *write_table(const GArray *flipped) {
  g_autoptr(GString) text = g_string_new("a,b,state\n");
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (int row = 0, n_flipped = 0; row < N_ROWS; row++) {
    double a = cas_random_unit(&random);
    double b = cas_random_unit(&random);
    gboolean is_bad =
        cas_random_unit(&random) < 1 / (1 + exp(4.5 - 5 * a - 9 * (b - 0.5) * (b - 0.5)));
    gboolean flips = flipped && n_flipped < (int)flipped->len &&
                     g_array_index(flipped, int, n_flipped) == row + 1;
    n_flipped += flips;
    g_string_append_printf(text, "%.4f,%.4f,%s\n", a, b, is_bad != flips ? "bad" : "good");
  }
  return cas_test_write("parts.csv", text->str);
}

static CasRun *train(const char *algorithm, const char *settings) {
  g_autofree char *path = write_table(NULL);
  g_autoptr(CasProblem) problem = cas_test_problem(path, NULL);
  return cas_test_train(problem,
                        (CasTestPlan){algorithm, .settings = settings, .seed = 1, .threads = 1});
}

static CasRun *with(const CasRun *run, const char *goal, int positive) {
  CasThreshold wish = {.positive = positive};
  g_autoptr(GError) error = NULL;
  g_assert_true(cas_threshold_parse(goal, &wish, NULL));
  g_autoptr(CasRun) changed = cas_run_with_threshold(run, wish, &error);
  g_assert_no_error(error);
  g_autoptr(GBytes) zip = cas_run_pack(changed, NULL);
  return cas_run_unpack(zip, FALSE, NULL);
}

static CasPrediction *predict_part(const CasRun *run, CasPart part) {
  g_autoptr(CasModel) model = cas_run_model(run);
  return cas_predict(cas_kept_rows_cases(run->setup->kept[part], model), NULL, NULL);
}

static void assert_scores_are_the_models(const CasRun *run, CasPart part) {
  g_autoptr(CasPrediction) prediction = predict_part(run, part);
  CasScores scores = cas_prediction_scores(prediction, 0);
  g_assert_cmpfloat_with_epsilon(run->scores[part].error, scores.error_percent, 1e-6);
  g_assert_cmpfloat_with_epsilon(run->scores[part].balanced_accuracy,
                                 scores.balanced_accuracy_percent, 1e-6);
  if (part != CAS_TEST)
    return;
  CasClassCount counts[2] = {0};
  cas_count_classes(counts, cas_run_last_frame(run)->confusion);
  g_assert_cmpfloat_with_epsilon(cas_balanced_accuracy(counts, 2), scores.balanced_accuracy_percent,
                                 1e-6);
}

/* The best that any cut between the validation rows' own probabilities does. */
static CasRates try_every_cut(const CasRun *run, int positive, double wanted) {
  g_autoptr(CasPrediction) prediction = predict_part(run, CAS_VALIDATION);
  CasRates best = {0};
  double sign = positive ? 1 : -1;
  for (int cut = 0; cut < prediction->n_rows; cut++) {
    double rows[2][2] = {0};
    for (int row = 0; row < prediction->n_rows; row++)
      rows[cas_prediction_actual(prediction, row, 0) == positive]
          [sign * prediction->outputs[row] >= sign * prediction->outputs[cut]]++;
    double recall = 100 * rows[1][1] / (rows[1][1] + rows[1][0]);
    double precision = 100 * rows[1][1] / (rows[1][1] + rows[0][1]);
    best.f1 = fmax(best.f1, 2 * recall * precision / (recall + precision));
    best.balanced_accuracy =
        fmax(best.balanced_accuracy, recall / 2 + 50 * rows[0][0] / (rows[0][0] + rows[0][1]));
    best.precision = recall >= wanted ? fmax(best.precision, precision) : best.precision;
    best.recall = precision >= wanted ? fmax(best.recall, recall) : best.recall;
  }
  return best;
}

static void test_goals(void) {
  static const char *const goals[] = {"f1", "balanced", "recall=60", "precision=60"};
  g_autoptr(CasRun) plain = train("linear", NULL);
  g_assert_cmpstr(plain->setup->encoding->classes->pdata[cas_run_positive_class(plain)], ==, "bad");
  for (int positive = 0; positive < 2; positive++) {
    CasRates best = try_every_cut(plain, positive, 60);
    for (int g = 0; g < (int)G_N_ELEMENTS(goals); g++) {
      g_autoptr(CasRun) run = with(plain, goals[g], positive);
      CasRates got = cas_run_rates(run, CAS_VALIDATION, positive);
      const double reached[] = {got.f1, got.balanced_accuracy, got.precision, got.recall};
      const double possible[] = {best.f1, best.balanced_accuracy, best.precision, best.recall};
      g_assert_cmpfloat_with_epsilon(reached[g], possible[g], 1e-6);
      for (CasPart part = 0; part < CAS_N_PARTS; part++)
        assert_scores_are_the_models(run, part);
    }
  }
}

static void test_typed_and_undone(void) {
  g_autoptr(CasRun) plain = train("linear", NULL);
  g_autoptr(CasRun) run = with(plain, "0.2", 0);
  g_autoptr(CasPrediction) prediction = predict_part(run, CAS_TEST);
  for (int row = 0; row < prediction->n_rows; row++)
    g_assert_cmpint(cas_prediction_class(prediction, row) == 0, ==,
                    1 - prediction->outputs[row] > 0.2);
  g_assert_cmpfloat(run->scores[CAS_TEST].error, !=, plain->scores[CAS_TEST].error);
  g_autoptr(CasRun) undone = with(run, "none", 0);
  g_autoptr(CasModel) model = cas_run_model(undone);
  g_assert_cmpfloat(model->threshold, ==, 0);
  for (CasPart part = 0; part < CAS_N_PARTS; part++)
    g_assert_cmpfloat(undone->scores[part].error, ==, plain->scores[part].error);
}

static void test_test_rows_choose_nothing(void) {
  g_autoptr(CasRun) plain = train("linear", NULL);
  g_autofree char *path = write_table(NULL);
  g_autoptr(CasProblem) problem = cas_test_problem(path, NULL);
  g_autoptr(CasSplit) split = cas_split_new(problem, 1);
  g_free(write_table(plain->setup->kept[CAS_TEST]->numbers));
  g_autoptr(CasProblem) flipped = cas_test_problem(path, NULL);
  g_autoptr(CasRun) other =
      cas_run_experiment(&(CasExperiment){flipped, plain->setup->algorithm, NULL,
                                          plain->setup->settings, 1, "cpu", 1, .split = split},
                         NULL);
  g_assert_cmpfloat(other->scores[CAS_TEST].error, >, 60);
  g_autoptr(CasRun) first = with(plain, "f1", 0);
  g_autoptr(CasRun) second = with(other, "f1", 0);
  g_assert_cmpint(first->certainty.threshold.step, ==, second->certainty.threshold.step);
}

static void test_auto(void) {
  g_autoptr(CasRun) plain = train("auto", "effort=quick");
  /* The bins are of the same cross-validated outputs as the score. */
  g_autoptr(CasRun) even = with(plain, "0.5", 1);
  g_assert_cmpfloat_with_epsilon(even->scores[CAS_VALIDATION].error,
                                 plain->scores[CAS_VALIDATION].error, 1e-4);
  g_autoptr(CasRun) run = with(plain, "recall=95", 0);
  g_assert_true(cas_run_has_choice(run));
  for (int point = 0; point < cas_frontier_length(run->frontier); point++) {
    g_autoptr(CasRun) chosen = cas_run_choose(run, point);
    g_assert_cmpint(chosen->certainty.threshold.goal, ==, CAS_GOAL_RECALL);
    g_assert_cmpfloat(cas_run_rates(chosen, CAS_VALIDATION, 0).recall, >=, 95);
    assert_scores_are_the_models(chosen, CAS_TEST);
  }
  g_autoptr(CasRun) smallest = cas_run_choose(run, 0);
  g_autoptr(CasRun) undone = with(smallest, "none", 0);
  g_autoptr(CasRun) back = cas_run_choose(undone, plain->chosen_point);
  g_assert_cmpfloat(back->scores[CAS_TEST].error, ==, plain->scores[CAS_TEST].error);
}

static void test_epnet_chooses_before_it_learns(void) {
  g_autoptr(CasRun) plain = train("epnet", "population=3 generations=2 decay=0.01");
  g_autoptr(CasRun) best = cas_run_of_individual(
      plain, cas_population_member(cas_run_last_frame(plain)->event.population, 0));
  g_autoptr(CasRun) run = with(plain, "f1", 0);
  g_autoptr(CasRun) before = with(best, "f1", 0);
  g_assert_nonnull(run->certainty.unlearnt_bins);
  g_assert_cmpint(run->certainty.threshold.step, ==, before->certainty.threshold.step);
  assert_scores_are_the_models(run, CAS_VALIDATION);
}

static void assert_fails(const char *arguments, int status, const char *message) {
  g_auto(CasCommandResult) result = cas_command_run(arguments);
  cas_assert_contains(result.err, message);
  g_assert_cmpint(result.status, ==, status);
}

static void test_commands(void) {
  g_free(write_table(NULL));
  g_autoptr(JsonNode) trained = cas_command_json(
      "train parts.csv --algorithm linear --threshold recall=90 -o r.cascade --json");
  cas_assert_json(trained, "$.threshold.positive", "\"bad\"");
  g_assert_cmpfloat(cas_json_number_at(trained, "$.threshold.validation.recall_percent"), >=, 90);
  g_autoptr(JsonNode) strict = cas_command_json("predict r.cascade parts.csv --json");
  g_auto(CasCommandResult) set =
      cas_command_run("extract r.cascade --threshold 0.999 --positive good -o all.cascade");
  cas_assert_contains(set.out, "Predicts “good” where its probability is above 0.999, as typed.");
  g_autoptr(JsonNode) predicted = cas_command_json("predict all.cascade parts.csv --json");
  g_assert_cmpfloat(cas_json_number_at(predicted, "$.targets[0].error_percent"), >, 50);
  g_assert_cmpfloat(cas_json_number_at(strict, "$.targets[0].balanced_accuracy_percent"), >, 65);

  assert_fails("train parts.csv --threshold recall", 2, "recall=PERCENT");
  assert_fails("train parts.csv --threshold recall=0.9", 2, "in percent");
  assert_fails("train parts.csv --threshold 1", 2, "0.9999");
  assert_fails("train parts.csv --positive bad", 2, "goes with --threshold");
  assert_fails("train parts.csv --threshold f1 --positive ugly", 2, "“bad” and “good”");
  assert_fails("train parts.csv --threshold f1 --split 80,0,20", 2, "no validation rows");
  assert_fails("train sample:iris --threshold f1", 2, "two classes");
  assert_fails(
      "train parts.csv --algorithm linear --ignore a --threshold precision=99 -o kept.cascade", 1,
      "No threshold reaches a precision of 99%");
  json_node_unref(cas_command_json("predict kept.cascade parts.csv --json"));
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/threshold/goals", test_goals);
  g_test_add_func("/threshold/typed", test_typed_and_undone);
  g_test_add_func("/threshold/test-rows", test_test_rows_choose_nothing);
  g_test_add_func("/threshold/auto", test_auto);
  g_test_add_func("/threshold/epnet", test_epnet_chooses_before_it_learns);
  g_test_add_func("/threshold/commands", test_commands);
  return g_test_run();
}
