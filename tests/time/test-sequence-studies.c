/* Studies count sequences where each has one target, and never cut one. */
#include "study/folds.h"
#include "tests/support/command.h"
#include "tests/support/support.h"

#define N_SEQUENCES 40

/* One in four is “rare”, and those are ten times as long: most steps are of the rare class. */
static int length_of(int sequence) {
  return sequence % 4 == 0 ? 30 : 3;
}

static char *write_sequences(void) {
  g_autoptr(GString) text = g_string_new("name,level,kind\n");
  for (int step = 0; step < length_of(0); step++)
    for (int s = 0; s < N_SEQUENCES; s++)
      if (step < length_of(s))
        g_string_append_printf(text, "s%d,%d,%s\n", s, (s * 7 + step * 3) % 11 + 4 * (s % 4 == 0),
                               s % 4 == 0 ? "rare" : "usual");
  return cas_test_write("steps.csv", text->str);
}

static int count_whole(const CasProblem *problem, GArray *rows) {
  int steps[N_SEQUENCES] = {0};
  int all[N_SEQUENCES] = {0};
  for (guint i = 0; i < rows->len; i++)
    steps[cas_problem_group(problem, g_array_index(rows, int, i))]++;
  for (int row = 0; row < problem->table->n_rows; row++)
    all[cas_problem_group(problem, row)]++;
  int count = 0;
  for (int s = 0; s < N_SEQUENCES; s++) {
    g_assert_true(steps[s] == 0 || steps[s] == all[s]);
    count += steps[s] > 0;
  }
  g_autoptr(GArray) counted = cas_counted_rows(problem, rows);
  g_assert_cmpint(counted->len, ==, count);
  return count;
}

static void test_folds_and_curves(void) {
  g_autofree char *path = write_sequences();
  g_autoptr(CasProblem) problem =
      cas_test_problem(path, &(CasTaskOptions){"kind", .group = "name", .as_sequences = TRUE});
  for (int fold = 0; fold < 5; fold++) {
    g_autoptr(CasSplit) split = cas_fold_split(problem, 5, fold, fold);
    g_assert_cmpint(count_whole(problem, split->rows[CAS_TEST]), ==, N_SEQUENCES / 5);
    g_assert_cmpint(split->rows[CAS_TEST]->len, ==, 2 * length_of(0) + 6 * length_of(1));
    cas_split_shrink(split, problem, 5 + fold, fold);
    g_assert_cmpint(count_whole(problem, split->rows[CAS_TRAIN]), ==, 5 + fold);
    g_assert_cmpint(count_whole(problem, split->rows[CAS_VALIDATION]), >, 0);
  }
}

static void test_commands(void) {
  g_free(write_sequences());
  g_auto(CasCommandResult) study = cas_command_run(
      "compare steps.csv --target kind --group name --algorithms rcc:max-hidden=2 --runs 1 -o out");
  g_assert_cmpint(study.status, ==, 0);
  g_assert_true(g_regex_match_simple("Commonest class +1 +25.00", study.out, 0, 0));
  g_auto(CasCommandResult) splits = cas_command_run("splits out");
  g_auto(GStrv) lines = g_strsplit(splits.out, "\n", -1);
  g_assert_cmpuint(g_strv_length(lines), ==, 1 + N_SEQUENCES + 1);

  const char *const refused[][2] = {
      {"compare steps.csv --target kind --group name --algorithms rcc,mlp", "whole sequence"},
      {"compare steps.csv --target kind --algorithms mlp,locc", "pictures"},
      {"compare steps.csv --algorithms mlp --forecast 2", "cannot compare forecasts"}};
  for (gsize i = 0; i < G_N_ELEMENTS(refused); i++) {
    g_auto(CasCommandResult) result = cas_command_run(refused[i][0]);
    cas_assert_contains(result.err, refused[i][1]);
    g_assert_cmpint(result.status, !=, 0);
  }
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/sequence-studies/folds-and-curves", test_folds_and_curves);
  g_test_add_func("/sequence-studies/commands", test_commands);
  return g_test_run();
}
