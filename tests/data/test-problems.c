/* From a table to matrices: roles, tasks, splits and encodings. */
#include "data/load.h"
#include "data/samples.h"
#include "tests/support/support.h"

static void test_roles(void) {
  g_autoptr(GString) text = g_string_new("ID,when,name,same,size,rooms,price\n");
  for (int row = 0; row < 40; row++)
    g_string_append_printf(text, "%d,%d Mar 2024,person %d,7,%d.5,%s,%s\n", row, 1 + row % 5, row,
                           row, row % 4 ? (row % 2 ? "1" : "2") : "3+",
                           row == 3  ? ""
                           : row % 2 ? "0"
                                     : "1");
  g_autofree char *path = cas_test_write("a.csv", text->str);
  g_autoptr(CasProblem) problem = cas_test_problem(path, NULL);
  const CasRole roles[] = {CAS_ROLE_IGNORE, CAS_ROLE_INPUT, CAS_ROLE_IGNORE, CAS_ROLE_IGNORE,
                           CAS_ROLE_INPUT,  CAS_ROLE_INPUT, CAS_ROLE_TARGET};
  g_assert_cmpmem(problem->roles, sizeof roles, roles, sizeof roles);
  g_assert_cmpint(cas_table_column(problem->table, 1)->type, ==, CAS_COLUMN_DATE);
  g_assert_cmpint(cas_table_column(problem->table, 5)->categories->len, ==, 3);
  g_assert_cmpint(problem->task, ==, CAS_TASK_CLASSIFICATION);
  g_assert_cmpint(problem->rows->len, ==, 39);
  g_assert_cmpint(problem->remarks->len, ==, 5);
  cas_assert_contains(problem->remarks->pdata[4], "“rooms” alone gives the target away");

  g_autoptr(CasProblem) by_name = cas_test_problem(path, &(CasTaskOptions){.target = " SIZE"});
  g_autoptr(CasProblem) by_number = cas_test_problem(path, &(CasTaskOptions){.target = "5"});
  g_assert_cmpint(by_name->target, ==, 4);
  g_assert_cmpint(by_number->target, ==, 4);
  g_assert_cmpint(by_name->task, ==, CAS_TASK_REGRESSION);
}

static void test_bad_tasks(void) {
  static const struct {
    const char *text, *target;
    CasTask task;
    const char *message;
  } tasks[] = {
      {"x,y\n1,a\n2,a\n", NULL, 0, "“y” has only one class"},
      {"x,y\n1,\n2,\n", "y", 0, "empty in every row"},
      {"x,y\n1,a\n2,b\n", "z", 0, "no column “z”"},
      {"x,y\n1,a\n2,b\n", "3", 0, "from 1 to 2"},
      {"x,y\n1,a\n2,b\n", NULL, CAS_TASK_REGRESSION, "needs a numeric target"},
      {"x,y\n1,a\n1,b\n", NULL, 0, "can serve as an input"},
      {"x,y\n1,a\n2,b\noops,a\n4,b\n", NULL, 0,
       "Line 4, column 1 (“x”): “oops” stands among numbers"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(tasks); i++) {
    g_autofree char *path = cas_test_write("a.csv", tasks[i].text);
    g_autoptr(GError) error = NULL;
    g_autoptr(CasTable) table = cas_table_load(path, &(CasReadOptions){0}, NULL, NULL);
    g_assert_null(
        cas_problem_new(table, &(CasTaskOptions){tasks[i].target, .task = tasks[i].task}, &error));
    cas_assert_contains(error->message, tasks[i].message);
  }
}

static void test_split_is_stratified_and_seeded(void) {
  g_autoptr(CasProblem) problem = cas_test_problem("sample:wine", NULL);
  const int class_rows[] = {59, 71, 48};
  for (guint64 seed = 0; seed < 20; seed++) {
    g_autoptr(CasSplit) split = cas_split_new(problem, seed);
    int uses[178] = {0};
    for (int part = 0; part < CAS_N_PARTS; part++) {
      int counts[3] = {0};
      for (guint i = 0; i < split->rows[part]->len; i++) {
        int row = g_array_index(split->rows[part], int, i);
        uses[row]++;
        counts[cas_problem_class(problem, row)]++;
      }
      for (int class = 0; class < 3; class ++)
        g_assert_cmpfloat_with_epsilon(counts[class], problem->split[part] * class_rows[class],
                                       1.5);
    }
    for (gsize row = 0; row < G_N_ELEMENTS(uses); row++)
      g_assert_cmpint(uses[row], ==, 1);
    g_autoptr(CasSplit) again = cas_split_new(problem, seed);
    g_autoptr(CasSplit) other = cas_split_new(problem, seed + 1);
    g_assert_cmpint(memcmp(split->rows[0]->data, again->rows[0]->data, 400), ==, 0);
    g_assert_cmpint(memcmp(split->rows[0]->data, other->rows[0]->data, 400), !=, 0);
  }
}

static void test_encoding_sees_only_training_rows(void) {
  g_autofree char *path = cas_test_write(
      "a.csv", "n,flat,c,y\n1,0,p,10\n2,0,q,20\n3,0,r,30.5\n,0,p,19.5\n5,9,unseen,7000\n");
  g_autoptr(CasProblem) problem = cas_test_problem(path, NULL);
  g_autoptr(CasSplit) split = cas_split_new(problem, 0);
  for (int part = 0; part < CAS_N_PARTS; part++)
    g_array_set_size(split->rows[part], 0);
  g_array_append_vals(split->rows[CAS_TRAIN], ((int[]){0, 1, 2, 3}), 4);
  g_array_append_vals(split->rows[CAS_TEST], &(int){4}, 1);

  g_autoptr(CasEncoding) encoding = NULL;
  g_autoptr(CasDataset) data = cas_encode(problem, split, CAS_SCALING_STANDARD, &encoding, NULL);
  g_assert_cmpint(data->n_inputs, ==, 4);
  const float gap_row[] = {0, 1, 0, 0};
  const float test_row[] = {3 / sqrtf(2 / 3.0f), 0, 0, 0};
  for (int i = 0; i < 4; i++) {
    g_assert_cmpfloat(data->parts[CAS_TRAIN].inputs[12 + i], ==, gap_row[i]);
    g_assert_cmpfloat_with_epsilon(data->parts[CAS_TEST].inputs[i], test_row[i], 1e-3);
  }
  g_assert_cmpfloat(cas_encoding_output(encoding, 0)->offset, ==, 20);
  g_assert_cmpfloat_with_epsilon(
      cas_feature_decode(cas_encoding_output(encoding, 0), data->parts[CAS_TEST].targets[0]), 7000,
      1e-2);
}

static char *remarks_on(const char *text, const CasTaskOptions *options) {
  g_autofree char *path = cas_test_write("a.csv", text);
  g_autoptr(CasProblem) problem = cas_test_problem(path, options);
  GString *all = g_string_new(NULL);
  for (guint i = 0; i < problem->remarks->len; i++)
    g_string_append(all, problem->remarks->pdata[i]);
  return g_string_free(all, FALSE);
}

static void test_remarks(void) {
  g_autoptr(GString) text = g_string_new(",noise,cm,inches,kind\n");
  for (int row = 0; row < 60; row++)
    g_string_append_printf(text, "%d,%d,%d,%d.5,%s\n", row, row * 7 % 11, 5 * (row % 13),
                           2 * (row % 13),
                           row == 9  ? "rare"
                           : row % 2 ? "a"
                                     : "b");
  g_autofree char *classes = remarks_on(text->str, NULL);
  g_assert_cmpstr(classes, ==,
                  "“column 1” is left out: it holds identifiers.The class “rare” has only 1 row, "
                  "too few to split.");
  g_autofree char *numbers =
      remarks_on(text->str, &(CasTaskOptions){"inches", .inputs = (const char *[]){"1", NULL}});
  g_assert_true(g_str_has_prefix(numbers, "“cm” alone gives the target away"));
}

static void test_several_targets(void) {
  g_autofree char *path = cas_test_write(
      "a.csv", "p,x,q,l1,l2\n1.5,1,10,no,yes\n2.5,2,,yes,no\n3.5,3,30,no,no\n4,4,20,yes,yes\n");
  const char *const targets[] = {"p,q", "l*"};
  for (int labels = 0; labels < 2; labels++) {
    g_autoptr(CasProblem) problem =
        cas_test_problem(path, &(CasTaskOptions){targets[labels], .split = {1}});
    g_autoptr(CasSplit) split = cas_split_new(problem, 1);
    g_autoptr(CasEncoding) encoding = NULL;
    g_autoptr(CasDataset) data = cas_encode(problem, split, CAS_SCALING_NONE, &encoding, NULL);
    const float expected[2][8] = {{1.5f, 10, 3.5f, 30, 4, 20}, {0, 1, 1, 0, 0, 0, 1, 1}};
    g_assert_cmpint(data->n_outputs, ==, 2);
    g_assert_cmpmem(data->parts[CAS_TRAIN].targets,
                    2 * sizeof(float) * data->parts[CAS_TRAIN].n_rows, expected[labels],
                    (6 + 2 * labels) * sizeof(float));
  }
}

static void test_groups_stay_together(void) {
  CasRandom random = cas_random_new(4, CAS_STREAM_SAMPLE);
  for (int n_groups = 3; n_groups < 40; n_groups += 3) {
    g_autoptr(GString) text = g_string_new("who,x,y\n");
    for (int row = 0; row < 300; row++)
      g_string_append_printf(text, "p%d,%d,%c\n",
                             row < n_groups ? row : cas_random_below(&random, n_groups), row,
                             "ab"[cas_random_below(&random, 2)]);
    g_autofree char *path = cas_test_write("a.csv", text->str);
    g_autoptr(CasProblem) problem = cas_test_problem(path, &(CasTaskOptions){.group = "who"});
    g_autoptr(CasSplit) split = cas_split_new(problem, n_groups);
    g_assert_cmpint(problem->n_groups, ==, n_groups);
    int homes[40] = {0};
    for (int part = 0; part < CAS_N_PARTS; part++) {
      g_assert_cmpint(split->rows[part]->len, >, 0);
      g_assert_cmpfloat_with_epsilon(split->rows[part]->len, 300 * problem->split[part],
                                     450.0 / n_groups);
      for (guint i = 0; i < split->rows[part]->len; i++) {
        int *home = &homes[cas_problem_group(problem, g_array_index(split->rows[part], int, i))];
        *home = *home ? *home : part + 1;
        g_assert_cmpint(*home, ==, part + 1);
      }
    }
  }
  g_autoptr(CasProblem) plain = cas_test_problem("sample:iris", NULL);
  g_assert_cmpint(cas_problem_group(plain, 0), ==, -1);
}

static void test_dark_pixels_stay_small(void) {
  g_autoptr(GString) text = g_string_new(NULL);
  CasRandom random = cas_random_new(5, CAS_STREAM_SAMPLE);
  for (int row = 0; row < 400; row++) {
    g_string_append_printf(text, "%d,", row == 7 ? 255 : row % 100 == 1);
    for (int pixel = 1; pixel < 49; pixel++)
      g_string_append_printf(text, "%d,",
                             cas_random_below(&random, 2) * cas_random_below(&random, 256));
    g_string_append(text, row % 2 ? "a\n" : "b\n");
  }
  g_autofree char *path = cas_test_write("a.csv", text->str);
  g_autoptr(CasProblem) problem = cas_test_problem(path, &(CasTaskOptions){.split = {1}});
  g_autoptr(CasSplit) split = cas_split_new(problem, 1);
  g_autoptr(CasEncoding) encoding = NULL;
  g_autoptr(CasDataset) data = cas_encode(problem, split, CAS_SCALING_STANDARD, &encoding, NULL);
  g_assert_cmpfloat_with_epsilon(cas_feature_encode(cas_encoding_input(encoding, 0), 255), 6.3,
                                 0.5);
  g_assert_cmpfloat_with_epsilon(1 / cas_encoding_input(encoding, 1)->factor, 82, 10);
  g_assert_cmpint(data->n_inputs, ==, 49);
}

static void test_samples(void) {
  const int n_rows[] = {194, 64, 1000, 150, 178, 1825, 5742, 228, 1000};
  for (int i = 0; i < (int)G_N_ELEMENTS(n_rows); i++) {
    g_autofree char *source = g_strconcat(CAS_SAMPLE_PREFIX, cas_sample_at(i)->id, NULL);
    g_autoptr(CasProblem) problem = cas_test_problem(source, NULL);
    g_assert_cmpint(problem->rows->len, ==, n_rows[i]);
    g_assert_cmpint(problem->remarks->len, ==, 0);
  }
  g_assert_null(cas_sample_at(G_N_ELEMENTS(n_rows)));
}

static void test_proben1_split(void) {
  g_autofree char *path = cas_test_shared_file("proben1/building/building1.dt");
  if (!path)
    return;
  g_autoptr(CasProblem) problem = cas_test_problem(path, NULL);
  g_autoptr(CasSplit) split = cas_split_new(problem, 5);
  g_autoptr(CasEncoding) encoding = NULL;
  g_autoptr(CasDataset) data = cas_encode(problem, split, CAS_SCALING_NONE, &encoding, NULL);
  g_assert_cmpint(data->task, ==, CAS_TASK_REGRESSION);
  g_assert_cmpint(data->n_inputs, ==, 14);
  g_assert_cmpint(data->n_outputs, ==, 3);
  g_assert_cmpint(data->parts[CAS_TEST].n_rows, ==, 1052);
  g_assert_cmpint(g_array_index(split->rows[CAS_VALIDATION], int, 0), ==, 2104);
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/problems/roles", test_roles);
  g_test_add_func("/problems/bad-tasks", test_bad_tasks);
  g_test_add_func("/problems/split", test_split_is_stratified_and_seeded);
  g_test_add_func("/problems/encoding", test_encoding_sees_only_training_rows);
  g_test_add_func("/problems/remarks", test_remarks);
  g_test_add_func("/problems/several-targets", test_several_targets);
  g_test_add_func("/problems/groups-stay-together", test_groups_stay_together);
  g_test_add_func("/problems/dark-pixels-stay-small", test_dark_pixels_stay_small);
  g_test_add_func("/problems/samples", test_samples);
  g_test_add_func("/problems/proben1-split", test_proben1_split);
  return g_test_run();
}
