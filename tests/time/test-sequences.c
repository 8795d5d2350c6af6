/* Tables as sequences, and the samples. */
#include "data/encoding.h"
#include "data/load.h"
#include "network/answers.h"
#include "run/suitability.h"
#include "tests/support/support.h"

static CasProblem *draft(const char *text, const char *time) {
  g_autofree char *path = cas_test_write("steps.csv", text);
  g_autoptr(CasTable) table = cas_table_load(path, &(CasReadOptions){0}, NULL, NULL);
  return cas_problem_draft(
      table, &(CasTaskOptions){"y", .group = "id", .time = time, .as_sequences = TRUE}, NULL);
}

/* The column x, with a bar between sequences. */
static void assert_steps(const char *text, const char *time, CasSequences kind,
                         const char *expected) {
  g_autoptr(CasProblem) problem = draft(text, time);
  g_assert_cmpstr(problem->objection, ==, NULL);
  g_assert_cmpint(problem->sequences, ==, kind);
  const CasColumn *x = cas_table_column(problem->table, 1);
  const int *rows = (const int *)problem->rows->data;
  g_autoptr(GString) steps = g_string_new(NULL);
  for (guint i = 0; i < problem->rows->len; i++)
    g_string_append_printf(
        steps, "%s%g", i > 0 && problem->groups[rows[i]] != problem->groups[rows[i - 1]] ? "|" : "",
        cas_column_value(x, rows[i]));
  g_assert_cmpstr(steps->str, ==, expected);
}

static gboolean remarks(const CasProblem *problem, const char *words) {
  for (guint i = 0; i < problem->remarks->len; i++)
    if (strstr(problem->remarks->pdata[i], words))
      return TRUE;
  return FALSE;
}

static void test_order(void) {
  assert_steps("id,x,y\na,5,p\nb,2,q\na,3,q\nb,9,q\n", NULL, CAS_SEQUENCES_EACH_STEP, "53|29");
  assert_steps("id,x,y\na,5,p\n,2,p\nb,3,q\n,9,q\n", NULL, CAS_SEQUENCES_WHOLE, "52|39");
  const char *shuffled = "id,x,y,%s\na,5,p,2\nb,2,q,3\na,3,p,1\nb,9,q,1\nb,7,q,2\n";
  g_autofree char *named = g_strdup_printf(shuffled, "step");
  g_autofree char *unnamed = g_strdup_printf(shuffled, "k");
  assert_steps(named, NULL, CAS_SEQUENCES_WHOLE, "35|972");
  assert_steps(unnamed, NULL, CAS_SEQUENCES_WHOLE, "53|297");
  assert_steps(unnamed, "k", CAS_SEQUENCES_WHOLE, "35|972");
  assert_steps("id,x,y,on\na,5,p,2024-03-01\na,3,q,2024-01-09\na,4,q,2024-02-20\n", NULL,
               CAS_SEQUENCES_EACH_STEP, "345");

  const char *durations = "id,x,y,time\na,5,p,2.7\na,3,q,0.4\na,4,q,9.1\n";
  assert_steps(durations, NULL, CAS_SEQUENCES_EACH_STEP, "534");
  g_autoptr(CasProblem) problem = draft(durations, NULL);
  g_assert_true(remarks(problem, "--time"));
  g_assert_cmpint(problem->roles[3], ==, CAS_ROLE_INPUT);
}

static void test_gaps_in_targets(void) {
  const char *last_only = "id,x,y\na,5,\na,2,p\nb,3,\nb,9,q\nc,1,\nc,4,\n";
  assert_steps(last_only, NULL, CAS_SEQUENCES_WHOLE, "52|39");
  g_autoptr(CasProblem) whole = draft(last_only, NULL);
  g_assert_cmpstr(whole->classes->pdata[cas_problem_class(whole, 2)], ==, "q");
  g_assert_cmpint(g_array_index(whole->class_rows, int, 0), ==, 1);

  g_autoptr(CasProblem) trailing = draft("id,x,y\na,5,p\na,2,q\na,3,\n", NULL);
  g_assert_false(remarks(trailing, "not scored"));
  g_autoptr(CasProblem) within = draft("id,x,y\na,5,p\na,2,\na,3,q\n", NULL);
  g_assert_true(remarks(within, "1 step has no target"));
}

static void test_mistyped_target(void) {
  g_autoptr(GString) text = g_string_new("id,x,y\n");
  for (int row = 0; row < 40; row++)
    g_string_append_printf(text, "%d,%d,%c\n", row / 2, row % 7, "pq"[(row / 2 + (row == 5)) % 2]);
  g_autoptr(CasProblem) problem = draft(text->str, NULL);
  g_assert_true(remarks(problem, "only 1 of the 20 sequences, as in row 6"));
}

static void test_objections(void) {
  static const char *const cases[][3] = {
      {"id,x,y\na,5,p\na,2,q\n,3,q\n", NULL, "Row 3 has nothing in “id”"},
      {"id,x,y\na,5,p\nb,2,q\nc,3,q\n", NULL, "no sequence has a second step"},
      {"id,x,y,k\na,5,p,1\na,2,q,\na,3,q,7\n", "k", "Row 2 has no time in “k”"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(CasProblem) problem = draft(cases[i][0], cases[i][1]);
    g_assert_nonnull(problem->objection);
    cas_assert_contains(problem->objection, cases[i][2]);
  }
}

static void test_split(void) {
  g_autoptr(GString) text = g_string_new("id,x,y\n");
  for (int step = 0; step < 12; step++)
    for (int id = 0; id < 20; id++)
      if (step < 2 + id % 11)
        g_string_append_printf(text, "%d,%d,%c\n", id, step, "pq"[id % 2]);
  g_autoptr(CasProblem) problem = draft(text->str, NULL);
  for (guint64 seed = 1; seed <= 5; seed++) {
    g_autoptr(CasSplit) split = cas_split_new(problem, seed);
    g_autoptr(CasEncoding) encoding = NULL;
    g_autoptr(CasDataset) data = cas_encode(problem, split, CAS_SCALING_NONE, &encoding, NULL);
    for (CasPart part = 0; part < CAS_N_PARTS; part++) {
      const CasRows *rows = &data->parts[part];
      g_assert_cmpint(cas_count_scored_rows(data, part), ==, part == CAS_TRAIN ? 12 : 4);
      for (int row = 0; row < rows->n_rows; row++)
        g_assert_cmpfloat(rows->inputs[row], ==, rows->starts[row] ? 0 : rows->inputs[row - 1] + 1);
    }
  }
}

static void test_suitability(void) {
  const CasAlgorithm *rcc = cas_algorithm_find("rcc", NULL, NULL);
  const CasAlgorithm *casper = cas_algorithm_find("casper", NULL, NULL);
  g_autoptr(CasProblem) plain = cas_test_problem("sample:iris", NULL);
  g_autoptr(CasProblem) steps = cas_test_problem("sample:morse", NULL);
  g_autoptr(CasProblem) whole = draft("id,x,y\na,5,p\na,2,p\nb,3,q\n", NULL);
  g_assert_false(cas_algorithm_suits(rcc, plain, NULL));
  g_assert_true(cas_algorithm_suits(casper, steps, NULL));
  g_assert_false(cas_algorithm_suits(casper, whole, NULL));
  g_assert_true(cas_algorithm_for(steps, NULL, TRUE) == rcc);
  g_assert_true(cas_algorithm_for(steps, "fahlman", TRUE) == rcc);
  g_assert_cmpstr(cas_algorithm_for(plain, "fahlman", TRUE)->id, ==, "cascor");
}

static GPtrArray *spell(const CasTable *table) {
  GPtrArray *strings = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GString) text = g_string_new(NULL);
  const CasColumn *names = cas_table_column(table, 0);
  for (int row = 0; row < table->n_rows; row++) {
    g_autofree char *input = cas_column_text(cas_table_column(table, 1), row);
    g_autofree char *target = cas_column_text(cas_table_column(table, 2), row);
    g_string_append(text, input);
    if (row + 1 < table->n_rows && cas_column_value(names, row + 1) == cas_column_value(names, row))
      continue;
    g_ptr_array_add(strings, g_strconcat(text->str, target, NULL));
    g_string_truncate(text, 0);
  }
  return strings;
}

#define REBER "B(TS*X(XT*VP)*(S|XT*VV)|PT*V(PXT*V)*(V|PS))E"

static void assert_grammar(const char *sample, const char *pattern, guint count) {
  g_autoptr(CasProblem) problem = cas_test_problem(sample, NULL);
  g_autoptr(GPtrArray) strings = spell(problem->table);
  g_assert_cmpuint(strings->len, ==, count);
  for (guint i = 0; i < strings->len; i++)
    g_assert_true(g_regex_match_simple(pattern, strings->pdata[i], 0, 0));
}

static void test_samples(void) {
  assert_grammar("sample:reber", "^" REBER "$", 256);
  assert_grammar("sample:embedded-reber", "^B([TP])" REBER "\\1E$", 512);
  g_autoptr(CasProblem) morse = cas_test_problem("sample:morse", NULL);
  g_autoptr(GPtrArray) codes = spell(morse->table);
  g_assert_cmpstr(codes->pdata['V' - 'A'], ==, "1010101100V");
  g_assert_cmpuint(morse->classes->len, ==, 27);

  /* Each row's target is the input of six rows later. */
  g_autoptr(CasProblem) series = cas_test_problem("sample:mackey-glass", NULL);
  const CasColumn *now = cas_table_column(series->table, series->target - 1);
  for (int row = 0; row + 6 < series->table->n_rows; row++) {
    g_assert_cmpfloat(cas_column_value(cas_table_column(series->table, series->target), row), ==,
                      cas_column_value(now, row + 6));
    double x = cas_column_value(now, row);
    double then = cas_column_value(now, MAX(row - 17, 0));
    if (row >= 17)
      g_assert_cmpfloat_with_epsilon(
          (cas_column_value(now, row + 1) - cas_column_value(now, row - 1)) / 2,
          0.2 * then / (1 + pow(then, 10)) - 0.1 * x, 0.003);
  }
}

static void test_rule(void) {
  const float outputs[] = {0.45f, 0.1f, 0.4f, 0.2f};
  g_assert_cmpint(cas_answered_class(outputs, 4, 2, 1 | 4, FALSE), ==, 2);
  g_assert_cmpint(cas_answered_class(outputs, 4, 0, 1 | 2, FALSE), ==, 2);
  g_assert_cmpint(cas_answered_class(outputs, 4, 0, 1, FALSE), ==, 0);
  g_assert_cmpint(cas_answered_class(outputs, 4, 0, 1, TRUE), ==, 2);
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/sequences/order", test_order);
  g_test_add_func("/sequences/gaps-in-targets", test_gaps_in_targets);
  g_test_add_func("/sequences/mistyped-target", test_mistyped_target);
  g_test_add_func("/sequences/objections", test_objections);
  g_test_add_func("/sequences/split", test_split);
  g_test_add_func("/sequences/suitability", test_suitability);
  g_test_add_func("/sequences/samples", test_samples);
  g_test_add_func("/sequences/rule", test_rule);
  return g_test_run();
}
