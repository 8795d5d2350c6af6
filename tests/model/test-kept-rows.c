#include "model/scores.h"
#include "run/run-file.h"
#include "tests/support/made-up.h"

#define N_ROWS 120

/* Every seventh place stands once, so some held-out rows have one that training did not see. */
static char *write_table(void) {
  g_autoptr(GString) text = g_string_new("note,stamp,place,day,size,kind,ripe,price\n");
  for (int row = 0; row < N_ROWS; row++) {
    g_autofree char *day = cas_date_label(19000 + row * 53 % N_ROWS);
    g_autofree char *size = row % 11 == 0 ? g_strdup("") : g_strdup_printf("%d.25", row % 13);
    g_string_append_printf(text, "secret %d,17000000%02d.125,p%d,%s,%s,%s,%s,%d\n", row,
                           row * 37 % 97, row % 7 == 0 ? 10 + row : row % 3, day, size,
                           row % 13 > 6 ? "big" : "small", row % 4 ? "yes" : "no",
                           row % 13 * 10 + row % 5);
  }
  return cas_test_write("table.csv", text->str);
}

static CasRun *reopen(const CasRun *run) {
  g_autoptr(GBytes) zip = cas_run_pack(run, NULL);
  return cas_run_unpack(zip, FALSE, NULL);
}

static void assert_same_number(double a, double b) {
  g_assert_true(a == b || (isnan(a) && isnan(b)));
}

/* Gives the number of cells with an unseen category. */
static int assert_as_in_file(const CasKeptRows *kept, const CasPrediction *file) {
  CasModel *model = file->cases->model;
  g_autoptr(CasPrediction) own = cas_predict(cas_kept_rows_cases(kept, model), NULL, NULL);
  gsize width = model->network->n_inputs;
  g_autofree float *inputs = g_new0(float, width);
  for (int row = 0; row < own->n_rows; row++) {
    int there = g_array_index(kept->numbers, int, row) - 1;
    for (int f = 0; f < cas_model_n_fields(model); f++) {
      assert_same_number(cas_cases_value(own->cases, f, row),
                         cas_cases_value(file->cases, f, there));
      g_assert_cmpint(cas_cases_flag(own->cases, f, row), ==,
                      cas_cases_flag(file->cases, f, there));
    }
    cas_cases_encode(file->cases, there, inputs);
    g_assert_cmpmem(inputs, width * sizeof(float), kept->encoded.inputs + row * width,
                    width * sizeof(float));
    for (int t = 0; t < (int)model->targets->len; t++)
      g_assert_cmpfloat_with_epsilon(
          kept->encoded.labels
              ? kept->encoded.labels[row]
              : cas_feature_decode(cas_encoding_output(model->encoding, t),
                                   kept->encoded.targets[row * model->targets->len + t]),
          cas_prediction_actual(file, there, t), 1e-4);
  }
  return own->flag_rows[CAS_FLAG_UNSEEN];
}

static void test_rows_are_the_files(gconstpointer targets) {
  g_autofree char *path = write_table();
  g_autoptr(CasProblem) problem =
      cas_test_problem(path, &(CasTaskOptions){targets, .ignored = (const char *[]){"note", NULL},
                                               .inputs = (const char *[]){"stamp", "place", NULL}});
  g_autoptr(CasRun) trained = cas_test_train(problem, (CasTestPlan){"linear", .seed = 1});
  g_autoptr(CasRun) run = reopen(trained);
  g_autoptr(CasModel) model = cas_run_model(run);
  g_autoptr(CasPrediction) file =
      cas_predict(cas_cases_load(model, path, &(CasReadOptions){0}, NULL, NULL), NULL, NULL);
  g_autoptr(CasSplit) split = cas_split_new(problem, 1);
  int n_unseen = 0;
  for (int part = 0; part < CAS_N_PARTS; part++) {
    const CasKeptRows *kept = run->setup->kept[part];
    g_assert_cmpuint(kept->numbers->len, ==, split->rows[part]->len);
    for (guint i = 0; i < kept->numbers->len; i++)
      g_assert_cmpint(g_array_index(kept->numbers, int, i), ==,
                      g_array_index(split->rows[part], int, i) + 1);
    g_assert_cmpuint(kept->table->columns->len, ==, cas_model_n_fields(model));
    n_unseen += assert_as_in_file(kept, file);
  }
  g_assert_cmpint(n_unseen, >, 0);
}

static CasKeptRows *sample(CasProblem *problem, guint64 seed) {
  g_autoptr(CasSplit) split = cas_split_new(problem, 1);
  g_autoptr(CasEncoding) encoding = NULL;
  cas_dataset_free(cas_encode(problem, split, CAS_SCALING_PLAIN, &encoding, NULL));
  return cas_kept_rows_sample(problem, split, CAS_TRAIN, encoding, seed);
}

static void test_bounded_and_seeded(void) {
  g_autoptr(CasProblem) tall = cas_test_made_up(CAS_MADE_UP_LINE, 12000, 2, 1);
  g_autoptr(CasKeptRows) first = sample(tall, 1);
  g_autoptr(CasKeptRows) same = sample(tall, 1);
  g_autoptr(CasKeptRows) other = sample(tall, 2);
  gsize size = CAS_KEPT_ROWS * sizeof(int);
  g_assert_cmpint(first->encoded.n_rows, ==, CAS_KEPT_ROWS);
  g_assert_cmpmem(first->numbers->data, size, same->numbers->data, size);
  g_assert_cmpint(memcmp(first->numbers->data, other->numbers->data, size), !=, 0);
  int median = g_array_index(first->numbers, int, CAS_KEPT_ROWS / 2);
  g_assert_cmpfloat_with_epsilon(median, 6000, 300);

  g_autoptr(CasProblem) wide = cas_test_made_up(CAS_MADE_UP_LINE, 900, 999, 1);
  g_autoptr(CasKeptRows) fewer = sample(wide, 1);
  g_assert_cmpint(fewer->encoded.n_rows, ==, CAS_KEPT_CELLS / 1000);
  g_autoptr(CasKeptRows) fewest = cas_kept_rows_thin(fewer, 4000);
  g_assert_cmpint(fewest->encoded.n_rows, ==, CAS_LEAST_KEPT_ROWS);
  gsize row_size = 999 * sizeof(float);
  g_assert_cmpmem(fewest->encoded.inputs + 999, row_size, fewer->encoded.inputs + (gsize)25 * 999,
                  row_size);
}

static void test_live_frames_have_rows_and_models(void) {
  g_autoptr(CasProblem) problem = cas_test_made_up(CAS_MADE_UP_CURVE, 200, 4, 1);
  g_autoptr(CasRunner) runner = cas_test_start(problem, (CasTestPlan){"cascor", .seed = 1}, TRUE);
  while (!cas_runner_state(runner).paused)
    g_assert_false(cas_runner_wait(runner, 1000));
  g_autoptr(CasRun) live = cas_runner_snapshot(runner);
  g_autoptr(CasModel) model = cas_run_frame_model(live, cas_run_last_frame(live));
  g_autoptr(CasPrediction) prediction =
      cas_predict(cas_kept_rows_cases(live->setup->kept[CAS_TEST], model), NULL, NULL);
  g_assert_cmpfloat_with_epsilon(
      cas_prediction_scores(prediction, 0).r2,
      cas_setup_score(live->setup, &cas_run_last_frame(live)->event.measures, CAS_TEST), 1e-3);
  cas_runner_stop(runner);
  cas_runner_wait(runner, -1);
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_data_func("/kept-rows/number", "price", test_rows_are_the_files);
  g_test_add_data_func("/kept-rows/classes", "kind", test_rows_are_the_files);
  g_test_add_data_func("/kept-rows/yes-or-no", "kind,ripe", test_rows_are_the_files);
  g_test_add_func("/kept-rows/bounded", test_bounded_and_seeded);
  g_test_add_func("/kept-rows/live", test_live_frames_have_rows_and_models);
  return g_test_run();
}
