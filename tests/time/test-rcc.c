/* Recurrent Cascade-Correlation, from a file to its scores, predictions and states. */
#include "core/random.h"
#include "figures/figure.h"
#include "figures/time/states.h"
#include "model/results.h"
#include "model/scores.h"
#include "run/assessment.h"
#include "run/heats.h"
#include "run/run-file.h"
#include "tests/support/support.h"

#define N_SEQUENCES 60

typedef enum { DIRECTION, HEIGHT, ECHO } Task;

/* Ramps of unequal lengths, whose means tell nothing; or bits, each of which is the next step's
 * target. The sequences are interleaved, and run backwards in the file. */
static char *write_steps(Task task, const char *name) {
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  g_autoptr(GString) text = g_string_new("id,step,x,y\n");
  int bits[N_SEQUENCES];
  for (int id = 0; id < N_SEQUENCES; id++)
    bits[id] = cas_random_below(&random, 1 << 16);
  for (int step = 14; step >= 0; step--)
    for (int id = 0; id < N_SEQUENCES; id++) {
      int length = 8 + id % 7;
      int slope = task == HEIGHT ? id % 13 - 6 : id % 2 * 8 - 4;
      int x = slope * (2 * step + 1 - length) * 10 / length + cas_random_below(&random, 9) - 4;
      if (step < length && task == ECHO)
        g_string_append_printf(text, "s%d,%d,%d,%d\n", id, step, bits[id] >> step & 1,
                               bits[id] * 2 >> step & 1);
      else if (step < length)
        g_string_append_printf(text, "s%d,%d,%d,%d\n", id, step, x, slope);
    }
  return cas_test_write(name, text->str);
}

static CasRun *train(const char *path, CasTestPlan plan) {
  g_autoptr(CasProblem) problem =
      cas_test_problem(path, &(CasTaskOptions){"y", .group = "id", .as_sequences = TRUE});
  plan.algorithm = "rcc";
  return cas_test_train(problem, plan);
}

static CasRun *reopen(const CasRun *run) {
  g_autofree char *path = cas_test_path("run.cascade");
  g_autoptr(GError) error = NULL;
  cas_run_save(run, path, &error);
  g_assert_no_error(error);
  CasRun *loaded = cas_run_load(path, &error);
  g_assert_no_error(error);
  return loaded;
}

static CasPrediction *predict(const CasRun *run, const char *path, GError **error) {
  g_autoptr(CasModel) model = cas_run_model(run);
  CasCases *cases = cas_cases_load(model, path, &(CasReadOptions){0}, NULL, error);
  return cases ? cas_predict(cases, NULL, error) : NULL;
}

/* The run's own scores come from the backend, and these from the model. */
static void assert_kept_rows_agree(const CasRun *run) {
  g_autoptr(CasModel) model = cas_run_model(run);
  for (CasPart part = 0; part < CAS_N_PARTS; part++) {
    if (run->setup->n_rows[part] == 0)
      continue;
    g_autoptr(CasPrediction) prediction =
        cas_predict(cas_kept_rows_cases(run->setup->kept[part], model), NULL, NULL);
    CasScores scores = cas_prediction_scores(prediction, 0);
    g_assert_cmpint(scores.n_rows, ==, run->setup->n_rows[part]);
    g_assert_cmpfloat_with_epsilon(scores.score.error, cas_run_error(run, part), 1e-3);
    g_assert_cmpfloat_with_epsilon(scores.score.baseline, run->scores[part].baseline, 1e-3);
  }
}

static char *read_states(const CasRun *run, int sequence, double y) {
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 500, 400);
  cairo_t *cr = cairo_create(surface);
  g_auto(CasCanvas) canvas;
  cas_canvas_init(&canvas, cr, cas_theme(FALSE), 500, 400);
  canvas.has_pointer = TRUE;
  canvas.pointer_x = 405;
  canvas.pointer_y = y;
  CasScene scene = cas_scene_new(run);
  scene.part = sequence;
  cas_figure_draw(cas_figure_find("states", NULL), &canvas, &scene);
  g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
  cairo_destroy(cr);
  cairo_surface_destroy(surface);
  return g_strdup(canvas.readout);
}

static void test_one_class_each(void) {
  g_autofree char *path = write_steps(DIRECTION, "ramps.csv");
  g_autoptr(CasRun) trained = train(path, (CasTestPlan){.settings = "max-hidden=12 readout=mean"});
  g_autoptr(CasRun) run = reopen(trained);
  g_assert_cmpint(run->setup->n_rows[CAS_TEST], ==, N_SEQUENCES / 5);
  g_assert_cmpstr(cas_settings_text(run->setup->settings, "keep"), ==, "largest");
  g_assert_cmpint(cas_network_hidden_units(cas_test_network(run)), ==, 12);
  g_assert_cmpfloat(cas_run_error(run, CAS_TEST), ==, 0);
  g_assert_cmpfloat(run->scores[CAS_TEST].effective_rows, ==, N_SEQUENCES / 5.0);
  g_assert_cmpint(cas_run_row_use(run, cas_run_last_frame(run), CAS_VALIDATION), ==,
                  CAS_USE_CHOICE_FIRST);
  g_auto(CasAssessment) assessment = cas_run_assess(run);
  cas_assert_contains(assessment.headline, "12 test sequences");
  const GArray *confusion = cas_run_last_frame(run)->confusion;
  int counted = 0;
  for (guint i = 0; i < confusion->len; i++)
    counted += g_array_index(confusion, CasConfusion, i).count;
  g_assert_cmpint(counted, ==, N_SEQUENCES / 5);
  assert_kept_rows_agree(run);

  g_autofree char *fresh = cas_test_write(
      "new.csv", "x,step,id\n30,2,up\n-30,2,down\n-30,0,up\n0,1,down\n0,1,up\n999,0,down\n");
  g_autoptr(CasPrediction) prediction = predict(run, fresh, NULL);
  g_autofree char *csv = cas_prediction_to_csv(prediction, FALSE, 0);
  g_assert_true(
      g_regex_match_simple("^sequence,prediction,.*\nup,4,.*,\ndown,.*x: 999.*\n$", csv, 0, 0));
  g_autofree char *nameless = cas_test_write("nameless.csv", "x,step\n1,0\n2,1\n");
  g_autoptr(GError) error = NULL;
  g_assert_null(predict(run, nameless, &error));
  cas_assert_contains(error->message, "“id”");

  g_assert_cmpint(cas_count_shown_sequences(run->setup), ==, N_SEQUENCES);
  g_autofree char *reading = read_states(run, cas_find_shown_sequence(run->setup, "s3"), 200);
  g_assert_true(g_str_has_prefix(reading, "Step 11\nUnit "));
}

static void test_one_number_each(void) {
  g_autofree char *path = write_steps(HEIGHT, "ramps.csv");
  g_autoptr(CasRun) run = train(path, (CasTestPlan){.settings = "max-hidden=17"});
  g_assert_cmpfloat(cas_run_error(run, CAS_TEST), <, 0.3 * run->scores[CAS_TEST].baseline);
  g_assert_cmpuint(run->setup->actual->len, ==, N_SEQUENCES / 5);
  g_assert_cmpint(run->certainty.intervals->n_rows, ==, N_SEQUENCES / 5);
  assert_kept_rows_agree(run);
  g_autoptr(CasRun) few = cas_run_with_few_rows(run);
  assert_kept_rows_agree(few);
}

static void test_each_step(void) {
  g_autofree char *path = write_steps(ECHO, "bits.csv");
  g_autoptr(CasRun) trained = train(path, (CasTestPlan){.settings = "max-hidden=3"});
  g_autoptr(CasRun) run = reopen(trained);
  g_assert_cmpfloat(cas_run_error(run, CAS_TEST), ==, 0);
  assert_kept_rows_agree(run);
  /* The answers are in the file's order, which is not that of the steps. */
  g_autoptr(CasPrediction) prediction = predict(run, path, NULL);
  g_assert_cmpint(prediction->n_rows, >, 8L * N_SEQUENCES);
  g_assert_cmpfloat(cas_prediction_scores(prediction, 0).error_percent, ==, 0);
}

/* Bits of unequal lengths. The target is the last one, or else each third step has the bit of the
 * step before, which has no target itself. */
static char *write_bits(int n_sequences, gboolean has_one_target) {
  CasRandom random = cas_random_new(2, CAS_STREAM_SAMPLE);
  g_autoptr(GString) text = g_string_new("id,x,y\n");
  for (int id = 0; id < n_sequences; id++) {
    int bits = cas_random_below(&random, 1 << 16);
    for (int step = 0, length = 6 + id % 9; step < length; step++) {
      g_string_append_printf(text, "s%d,%d,", id, bits >> step & 1);
      if (has_one_target || step % 3 == 2)
        g_string_append_c(text, "pq"[bits >> (has_one_target ? length - 1 : step - 1) & 1]);
      g_string_append_c(text, '\n');
    }
  }
  return cas_test_write("bits.csv", text->str);
}

static void test_chooses_readout(void) {
  g_autofree char *path = write_bits(150, TRUE);
  g_autoptr(CasRun) trained = train(path, (CasTestPlan){.settings = "max-hidden=9"});
  g_autoptr(CasRun) run = reopen(trained);
  g_assert_cmpstr(cas_settings_text(run->setup->settings, "readout"), ==, "last");
  g_assert_true(cas_settings_was_automatic(run->setup->settings, "readout"));
  g_assert_cmpfloat(cas_run_error(run, CAS_TEST), ==, 0);
  g_autoptr(CasRun) told = train(path, (CasTestPlan){.settings = "max-hidden=9 readout=mean"});
  g_assert_cmpstr(cas_settings_text(told->setup->settings, "readout"), ==, "mean");
  g_assert_cmpfloat(cas_run_error(told, CAS_TEST), >, 0);
}

/* Ten validation sequences could not show the difference by themselves. */
static void test_few_sequences_choose_by_folds(void) {
  g_autofree char *path = write_bits(50, TRUE);
  for (int seed = 1; seed <= 4; seed++) {
    g_autoptr(CasRun) run = train(path, (CasTestPlan){.seed = seed, .settings = "max-hidden=9"});
    g_assert_cmpstr(cas_settings_text(run->setup->settings, "readout"), ==, "last");
  }
}

static void test_heats_judge_each_case_once(void) {
  g_autoptr(CasDataset) data =
      cas_dataset_new(CAS_TASK_CLASSIFICATION, 1, 2, (int[]){30, 10, 10}, NULL);
  for (int part = 0, id = 0; part < CAS_N_PARTS; part++)
    for (int row = 0; row < data->parts[part].n_rows; row++, id++) {
      data->parts[part].inputs[row] = (float)id;
      data->parts[part].labels[row] = id % 4 == 0;
    }
  g_auto(CasHeats) heats = {0};
  g_assert_true(cas_heats_draw(&heats, data, 1, NULL));
  g_assert_cmpint(heats.n_cases, ==, 40);
  int times[50][CAS_N_PARTS] = {0};
  for (guint i = 0; i < heats.samples->len; i++) {
    const CasDataset *sample = heats.samples->pdata[i];
    for (int part = 0; part < CAS_N_PARTS; part++)
      for (int row = 0; row < sample->parts[part].n_rows; row++)
        times[(int)sample->parts[part].inputs[row]][part]++;
    int n_rare = 0;
    for (int row = 0; row < sample->parts[heats.judged].n_rows; row++)
      n_rare += sample->parts[heats.judged].labels[row];
    g_assert_cmpint(n_rare, ==, 2);
  }
  for (int id = 0; id < 50; id++)
    for (int part = 0; part < CAS_N_PARTS; part++)
      g_assert_cmpint(times[id][part], ==, id >= 40 ? 0 : part == CAS_TRAIN ? 3 : 1);
}

static void test_steps_without_targets(void) {
  g_autofree char *path = write_bits(150, FALSE);
  g_autoptr(CasRun) trained = train(path, (CasTestPlan){.settings = "max-hidden=3"});
  g_autoptr(CasRun) run = reopen(trained);
  g_assert_cmpfloat(cas_run_error(run, CAS_TEST), ==, 0);
  assert_kept_rows_agree(run);
  g_autoptr(CasPrediction) prediction = predict(run, path, NULL);
  CasScores scores = cas_prediction_scores(prediction, 0);
  const int *n_rows = run->setup->n_rows;
  g_assert_cmpint(scores.n_rows, ==, n_rows[CAS_TRAIN] + n_rows[CAS_VALIDATION] + n_rows[CAS_TEST]);
  g_assert_cmpfloat(scores.error_percent, ==, 0);
  g_autofree char *reading = read_states(run, 0, 200);
  g_assert_nonnull(reading);
}

static void test_other_settings(void) {
  static const char *const settings[] = {"readout=last max-hidden=2 final-epochs=5",
                                         "freeze=false max-hidden=5 block=4 epochs=40",
                                         "clock=false max-hidden=8 outputs=sigmoid"};
  g_autofree char *path = write_steps(DIRECTION, "ramps.csv");
  for (gsize i = 0; i < G_N_ELEMENTS(settings); i++) {
    g_autoptr(CasRun) run = train(path, (CasTestPlan){.settings = settings[i]});
    g_assert_cmpfloat(cas_run_error(run, CAS_TEST), <, 10);
    assert_kept_rows_agree(run);
  }
}

static void test_fahlman(void) {
  static const struct {
    const char *sample;
    CasPart part;
    int most_units;
  } puzzles[] = {{"sample:reber", CAS_TEST, 5}, {"sample:morse", CAS_TRAIN, 20}};
  for (gsize i = 0; i < G_N_ELEMENTS(puzzles); i++) {
    g_autoptr(CasProblem) problem = cas_test_problem(puzzles[i].sample, NULL);
    g_autoptr(CasRun) run = cas_test_train(problem, (CasTestPlan){"rcc", "fahlman", .seed = 1});
    g_assert_cmpint(run->outcome, ==, CAS_OUTCOME_SOLVED);
    g_assert_cmpfloat(cas_run_error(run, puzzles[i].part), ==, 0);
    g_assert_cmpint(cas_network_hidden_units(cas_test_network(run)), <=, puzzles[i].most_units);
    g_autoptr(CasPrediction) prediction = predict(run, puzzles[i].sample, NULL);
    g_assert_cmpfloat(cas_prediction_scores(prediction, 0).error_percent, ==, 0);
  }
}

/* Without a memory, the symbol alone cannot tell which may follow. */
static void test_no_memory(void) {
  g_autoptr(CasProblem) problem = cas_test_problem("sample:reber", NULL);
  g_autoptr(CasRun) run = cas_test_train(problem, (CasTestPlan){"linear", .seed = 1});
  g_assert_cmpfloat(cas_run_error(run, CAS_TEST), >, 20);
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/rcc/one-class-each", test_one_class_each);
  g_test_add_func("/rcc/one-number-each", test_one_number_each);
  g_test_add_func("/rcc/each-step", test_each_step);
  g_test_add_func("/rcc/chooses-readout", test_chooses_readout);
  g_test_add_func("/rcc/few-sequences-choose-by-folds", test_few_sequences_choose_by_folds);
  g_test_add_func("/rcc/heats-judge-each-case-once", test_heats_judge_each_case_once);
  g_test_add_func("/rcc/steps-without-targets", test_steps_without_targets);
  g_test_add_func("/rcc/other-settings", test_other_settings);
  g_test_add_func("/rcc/fahlman", test_fahlman);
  g_test_add_func("/rcc/no-memory", test_no_memory);
  return g_test_run();
}
