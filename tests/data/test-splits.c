/* Saved studies resume on the splits and folds that their seeds give, so those are pinned here. */
#include "study/folds.h"
#include "tests/support/support.h"

static CasProblem *new_problem(int n_rows, int n_classes, int n_groups) {
  CasRandom random = cas_random_new(n_rows, CAS_STREAM_SAMPLE);
  g_autoptr(GString) text = g_string_new("who,x,y\n");
  for (int row = 0; row < n_rows; row++) {
    int group = cas_random_below(&random, MAX(n_groups, 2));
    int class = cas_random_below(&random, 1 + cas_random_below(&random, MAX(n_classes, 9)));
    g_string_append_printf(text, "p%d,%d,", group, row);
    if (row % 17 != 5)
      g_string_append_printf(text, n_classes ? "c%d" : "%d.5", class % MAX(n_classes, 2));
    g_string_append_c(text, '\n');
  }
  g_autofree char *path = cas_test_write("a.csv", text->str);
  return cas_test_problem(
      path, &(CasTaskOptions){"y", .group = n_groups ? "who" : NULL, .split = {7, n_rows % 3, 2}});
}

static guint32 digest(const CasProblem *problem, int folds) {
  guint32 hash = 0;
  for (guint64 seed = 0; seed < 5; seed++)
    for (int fold = 0; fold < cas_count_folds(problem, folds, NULL); fold++) {
      g_autoptr(CasSplit) split = cas_fold_split(problem, folds, seed, fold);
      for (int part = 0; part < CAS_N_PARTS; part++)
        for (guint i = 0; i < split->rows[part]->len; i++)
          hash = hash * 33 + (1 + part) * (1 + g_array_index(split->rows[part], int, i));
    }
  return hash;
}

/* The digests are those of release 0.1.0: its split, 4 folds, and each group left out in turn. */
static void test_deals_never_change(void) {
  static const struct {
    int n_rows, n_classes, n_groups;
    guint32 digests[3];
  } cases[] = {
      {23, 2, 0, {3419113867U, 857087036U, 0U}},
      {100, 0, 0, {1419853151U, 83507333U, 0U}},
      {301, 3, 0, {606838285U, 353836912U, 0U}},
      {500, 9, 0, {470245164U, 1213128532U, 0U}},
      {40, 2, 3, {1695735474U, 0U, 3106642871U}},
      {62, 3, 5, {3681262357U, 1075272237U, 859812799U}},
      {200, 0, 12, {230871183U, 3561204165U, 1445408277U}},
      {300, 3, 40, {1660428169U, 558450446U, 3561615778U}},
      {400, 9, 20, {3194177326U, 1447163475U, 1364855896U}},
      {1000, 2, 333, {1171198817U, 1068852239U, 1245397906U}},
  };
  const int folds[] = {0, 4, CAS_LEAVE_ONE_GROUP_OUT};
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(CasProblem) problem =
        new_problem(cases[i].n_rows, cases[i].n_classes, cases[i].n_groups);
    for (gsize k = 0; k < G_N_ELEMENTS(folds); k++)
      g_assert_cmpuint(digest(problem, folds[k]), ==, cases[i].digests[k]);
  }
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/splits/deals-never-change", test_deals_never_change);
  return g_test_run();
}
