/* A study's figures, judged by what the pointer reads off them. */
#include "figures/study/figures.h"
#include "study/folder.h"
#include "study/report/contents.h"
#include "study/report/findings.h"
#include "study/standings.h"
#include "tests/support/command.h"
#include "tests/support/support.h"

#define WIDTH 640
#define HEIGHT 400

static CasStudy *open_study(const char *name) {
  g_autofree char *folder = cas_test_path(name);
  CasStudy *study = cas_study_open(folder, NULL);
  g_assert_nonnull(study);
  return study;
}

static CasStudy *run_study(const char *name, const char *arguments) {
  g_autofree char *command = g_strdup_printf("compare %s -o %s --json", arguments, name);
  json_node_unref(cas_command_json(command));
  return open_study(name);
}

typedef struct {
  GArray *targets;
  char *readout;
} Drawn;

static void clear_drawn(Drawn *drawn) {
  g_array_unref(drawn->targets);
  g_free(drawn->readout);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Drawn, clear_drawn)

/* With the pointer in the middle of `at`. */
static Drawn draw(const CasStudy *study, const char *id, int width, CasRect at) {
  cairo_surface_t *image =
      cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, width * HEIGHT / WIDTH);
  cairo_t *cr = cairo_create(image);
  g_auto(CasCanvas) canvas;
  cas_canvas_init(&canvas, cr, cas_theme(TRUE), width, (double)width * HEIGHT / WIDTH);
  canvas.has_pointer = TRUE;
  canvas.pointer_x = at.x + at.width / 2;
  canvas.pointer_y = at.y + at.height / 2;
  cas_figure_draw(&cas_study_figure_find(id, NULL)->figure, &canvas, &(CasScene){.study = study});
  g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
  cairo_destroy(cr);
  cairo_surface_destroy(image);
  return (Drawn){g_array_ref(canvas.targets), g_strdup(canvas.readout ? canvas.readout : "")};
}

static void draw_all(const CasStudy *study) {
  for (int i = 0; cas_study_figure_at(i); i++) {
    const CasStudyFigure *entry = cas_study_figure_at(i);
    g_assert_nonnull(entry->figure.help);
    for (int other = 0; other < i; other++)
      g_assert_cmpstr(entry->figure.title, !=, cas_study_figure_at(other)->figure.title);
    Drawn tiny = draw(study, entry->figure.id, 90, (CasRect){0, 0, 90, 50});
    clear_drawn(&tiny);
  }
}

static CasRect area_of(const Drawn *drawn, int entrant) {
  for (guint i = 0; i < drawn->targets->len; i++)
    if (g_array_index(drawn->targets, CasTarget, i).id == 1 + entrant)
      return g_array_index(drawn->targets, CasTarget, i).area;
  g_assert_not_reached();
}

static void assert_winner_reads(const CasStudy *study, const Drawn *drawn) {
  int winner = cas_sweep_winner(study, 0);
  g_auto(Drawn) read = draw(study, "sweep", WIDTH, area_of(drawn, winner));
  g_autofree char *loss =
      g_strdup_printf("Validation Brier score: %.4g", cas_sweep_loss(study, 0, winner).mean);
  cas_assert_contains(read.readout, cas_plan_entrant(study->plan, winner)->label);
  cas_assert_contains(read.readout, loss);
  cas_assert_contains(read.readout, "chosen");
}

static void test_curve(void) {
  g_autoptr(CasStudy) study = run_study(
      "curve",
      "sample:iris --algorithms mlp --set epochs=20 --sweep decay=0.001,0.1,0.01,1 --runs 2");
  g_auto(Drawn) drawn = draw(study, "sweep", WIDTH, (CasRect){0});
  double decade = area_of(&drawn, 2).x - area_of(&drawn, 0).x;
  g_assert_cmpfloat(decade, >, 100);
  g_assert_cmpfloat_with_epsilon(area_of(&drawn, 3).x - area_of(&drawn, 1).x, decade, 0.01);
  assert_winner_reads(study, &drawn);
  draw_all(study);

  /* Only the winner's runs are among the test errors. */
  g_auto(Drawn) errors = draw(study, "error", WIDTH, (CasRect){0});
  g_assert_cmpuint(errors.targets->len, ==, 2);
  g_autoptr(CasTextTable) runs = cas_study_runs_table(study, -1);
  int n_scored = 0;
  for (int row = 1; row < cas_text_table_rows(runs); row++)
    n_scored += !isnan(cas_text_table_cell(runs, row, 4 + CAS_METRIC_ERROR)->number);
  g_assert_cmpint(n_scored, ==, 2);
}

static void test_heat_map(void) {
  g_autoptr(CasStudy) study = run_study(
      "map",
      "sample:iris --algorithms mlp --sweep epochs=1,5,20 --sweep hidden=2,4x3 --halving --runs 2");
  g_auto(Drawn) drawn = draw(study, "sweep", WIDTH, (CasRect){0});
  g_assert_cmpuint(drawn.targets->len, ==, 6);
  g_assert_cmpfloat(area_of(&drawn, 0).height, >, HEIGHT / 3.0);
  assert_winner_reads(study, &drawn);
  g_autoptr(GArray) standings = cas_sweep_standings(study, 0);
  g_auto(Drawn) last = draw(study, "sweep", WIDTH,
                            area_of(&drawn, g_array_index(standings, CasStanding, 5).entrant));
  cas_assert_contains(last.readout, "dropped after 1 run");
  draw_all(study);
}

static void test_ranking(void) {
  g_autoptr(CasStudy) study =
      run_study("ranking", "sample:iris --algorithms mlp --sweep epochs=1..4 --sweep hidden=1..4 "
                           "--sweep decay=0,1 --runs 1");
  g_auto(Drawn) drawn = draw(study, "sweep", WIDTH, (CasRect){0});
  g_assert_cmpuint(drawn.targets->len, <, 32);
  g_assert_cmpint(g_array_index(drawn.targets, CasTarget, 0).id, ==,
                  1 + cas_sweep_winner(study, 0));
  assert_winner_reads(study, &drawn);
  g_autoptr(GPtrArray) brief = cas_study_tables(study, FALSE, NULL);
  g_autoptr(GPtrArray) all = cas_study_tables(study, TRUE, NULL);
  g_assert_cmpint(cas_text_table_rows(brief->pdata[0]), ==, 1 + 25);
  g_assert_cmpint(cas_text_table_rows(all->pdata[0]), ==, 1 + 32);
}

static void test_learning_curve(void) {
  g_autoptr(CasStudy) study = run_study(
      "rows", "sample:iris --algorithms linear,mlp --set epochs=5 --sweep rows=10..80+10 --runs 1");
  g_assert_cmpstr(cas_study_main_figure(study)->figure.id, ==, "learning-curve");
  g_auto(Drawn) drawn = draw(study, "learning-curve", WIDTH, (CasRect){0});
  g_assert_cmpuint(drawn.targets->len, ==, 16);
  g_auto(Drawn) read = draw(study, "learning-curve", WIDTH, area_of(&drawn, 3));
  cas_assert_contains(read.readout, "Test error (%)");
  g_assert_cmpint(cas_study_count_panels(study, 0), ==, 2);
  g_auto(Drawn) slices = draw(study, "surface", WIDTH, (CasRect){0, 0, WIDTH / 1.6, HEIGHT});
  cas_assert_contains(slices.readout, "Predicted");
  draw_all(study);
}

static CasTextTable *loss_numbers(const CasStudy *study) {
  return cas_study_figure_find("loss", NULL)->numbers(&(CasScene){.study = study});
}

/* Cascor trains on the squared error, and the MLP on the cross-entropy. */
static void test_one_measure(void) {
  g_autoptr(CasStudy) study = cas_study_open(CAS_SOURCE_DIR "/tests/files/v1-study", NULL);
  g_autoptr(CasTextTable) numbers = loss_numbers(study);
  g_assert_cmpstr(numbers->title, ==, "Error (%)");
}

static void test_regression_and_outsider(void) {
  g_autoptr(GString) rows = g_string_new("x,price\n");
  for (int i = 0; i < 60; i++)
    g_string_append_printf(rows, "%d,%d\n", i, 1000 * i + 900 * (i % 7));
  g_free(cas_test_write("prices.csv", rows->str));
  g_free(cas_test_write("theirs.csv", "trial,error\n1,2000\n2,2500\n"));
  cas_study_unref(
      run_study("prices", "prices.csv --algorithms mlp,linear --set epochs=40 --runs 2"));
  json_node_unref(cas_command_json("import prices theirs.csv --json"));
  g_autoptr(CasStudy) study = open_study("prices");
  g_autoptr(CasTextTable) numbers = loss_numbers(study);
  g_assert_cmpstr(numbers->title, ==, "RMSE of price");
  double rmse = cas_study_summary(study, 0, 1, CAS_METRIC_ERROR).mean;
  g_assert_cmpfloat_with_epsilon(
      cas_text_table_cell(numbers, cas_text_table_rows(numbers) - 1, 3)->number, rmse, rmse / 100);
  g_auto(Drawn) boxes = draw(study, "error", WIDTH, (CasRect){WIDTH - 40, 0.76 * HEIGHT, 0, 0});
  cas_assert_contains(boxes.readout, "theirs");
  g_assert_cmpuint(boxes.targets->len, ==, 4);
  g_auto(Drawn) fits = draw(study, "surface", WIDTH, (CasRect){0, 0, WIDTH / 1.6, HEIGHT});
  g_assert_cmpuint(fits.targets->len, ==, 2);
  g_assert_cmpstr(fits.readout, !=, "");
  draw_all(study);
}

static void test_several_targets(void) {
  g_autoptr(GString) rows = g_string_new("a,b,c,sum,gap\n");
  for (int i = 0; i < 40; i++)
    g_string_append_printf(rows, "%d.5,%d.5,%d.5,%d.5,%d.5\n", i, i * i % 11, i % 7, i + i % 7,
                           i - i % 7);
  g_free(cas_test_write("two.csv", rows->str));
  g_autoptr(CasStudy) study =
      run_study("two", "two.csv --target sum --target gap --algorithms linear --runs 1");
  g_assert_null(cas_study_figure_objection(cas_study_figure_find("surface", NULL), study, 0));
  g_auto(Drawn) fits = draw(study, "surface", WIDTH, (CasRect){0});
  g_assert_cmpuint(fits.targets->len, ==, 1);
}

/* Twelve inputs say the same: held at their average, ten would outvote the two shown. */
static void test_slice_follows_the_rows(void) {
  g_autoptr(GString) rows = g_string_new(NULL);
  for (int column = 0; column < 12; column++)
    g_string_append_printf(rows, "x%d,", column);
  g_string_append(rows, "size\n");
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (int i = 0; i < 100; i++) {
    gboolean is_large = i % 5 == 0;
    for (int column = 0; column < 12; column++)
      g_string_append_printf(rows, "%d,", 1000 * is_large + (int)(900 * cas_random_unit(&random)));
    g_string_append(rows, is_large ? "large\n" : "small\n");
  }
  g_free(cas_test_write("alike.csv", rows->str));
  g_autoptr(CasStudy) study = run_study("alike", "alike.csv --algorithms linear --runs 1");
  g_auto(Drawn) corner =
      draw(study, "surface", WIDTH, (CasRect){WIDTH / 2.0 + 130, 0.25 * HEIGHT, 0, 0});
  cas_assert_contains(corner.readout, "Predicted: large");
}

static void test_winner_at_the_edge(void) {
  g_autoptr(CasStudy) study =
      run_study("edge", "sample:iris --algorithms linear --sweep epochs=1,2,40 --runs 1");
  g_autofree char *answer = cas_study_answer(study);
  cas_assert_contains(answer, "epochs=40");
  cas_assert_contains(answer, "No larger “epochs” was tried");
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/study-figures/curve", test_curve);
  g_test_add_func("/study-figures/heat-map", test_heat_map);
  g_test_add_func("/study-figures/ranking", test_ranking);
  g_test_add_func("/study-figures/learning-curve", test_learning_curve);
  g_test_add_func("/study-figures/one-measure", test_one_measure);
  g_test_add_func("/study-figures/regression-and-outsider", test_regression_and_outsider);
  g_test_add_func("/study-figures/several-targets", test_several_targets);
  g_test_add_func("/study-figures/edge", test_winner_at_the_edge);
  g_test_add_func("/study-figures/slice", test_slice_follows_the_rows);
  return g_test_run();
}
