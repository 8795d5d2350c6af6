/* The figure of a forecast, and the way to one from the command line. */
#include "figures/figure.h"
#include "run/run-file.h"
#include "tests/support/command.h"
#include "tests/support/support.h"

static CasRun *forecast_days(int n_days, int n_shops) {
  g_autoptr(GString) text = g_string_new("Date,Shop,Sales\n");
  for (int i = 0; i < n_days * n_shops; i++) {
    g_autofree char *date = cas_date_label(18262 + i % n_days);
    g_string_append_printf(text, "%s,s%d,%d\n", date, i / n_days,
                           1000 * (1 + i / n_days) + 10 * (i % n_days % 7) + i * i % 3);
  }
  g_free(cas_test_write("days.csv", text->str));
  g_auto(CasCommandResult) result =
      cas_command_run("train days.csv --forecast 7 --algorithm linear --threads 1 --device cpu "
                      "--output days.cascade");
  g_assert_cmpint(result.status, ==, 0);
  g_autofree char *path = cas_test_path("days.cascade");
  return cas_run_load(path, NULL);
}

/* With the pointer at these shares of the width and the height. */
static char *read_at(const CasRun *run, int series, double width, double x, double y) {
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)width, 400);
  cairo_t *cr = cairo_create(surface);
  g_auto(CasCanvas) canvas = {0};
  cas_canvas_init(&canvas, cr, cas_theme(FALSE), width, 400);
  canvas.has_pointer = TRUE;
  canvas.pointer_x = x * width;
  canvas.pointer_y = y * 400;
  CasScene scene = cas_scene_new(run);
  scene.part = series;
  cas_figure_draw(cas_figure_find("forecast", NULL), &canvas, &scene);
  g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
  cairo_destroy(cr);
  cairo_surface_destroy(surface);
  return g_strdup(canvas.readout ? canvas.readout : "");
}

/* Of 400 days from 2020-01-01, the plot has only the end. */
static void test_long_series(void) {
  g_autoptr(CasRun) run = forecast_days(400, 1);
  g_autofree char *early = read_at(run, 0, 800, 0.1, 0.5);
  cas_assert_contains(early, "2020-11-");
  cas_assert_contains(early, "\nActual: 10");
  g_autofree char *tested = read_at(run, 0, 800, 0.86, 0.5);
  cas_assert_contains(tested, "\nBacktest: 10");
  g_autofree char *ahead = read_at(run, 0, 800, 0.95, 0.5);
  cas_assert_contains(ahead, "2021-02-");
  cas_assert_contains(ahead, "\n90% interval: ");
  g_free(read_at(run, 0, 30, 0.5, 0.5));
  g_assert_nonnull(cas_figure_run_objection(cas_figure_find("predicted", NULL), run));
}

static void test_several_series(void) {
  g_autoptr(CasRun) run = forecast_days(70, 3);
  g_autofree char *top = read_at(run, 0, 800, 0.2, 0.25);
  cas_assert_contains(top, "Actual: 10");
  g_autofree char *third = read_at(run, 3, 800, 0.2, 0.25);
  cas_assert_contains(third, "Actual: 30");
  g_auto(CasCommandResult) one =
      cas_command_run("figure days.cascade --kind forecast --series s2 -o one.svg");
  g_assert_cmpint(one.status, ==, 0);
  g_auto(CasCommandResult) none =
      cas_command_run("figure days.cascade --kind forecast --series s9 -o none.svg");
  cas_assert_contains(none.err, "no series “s9”");
}

static void test_hint(void) {
  g_autoptr(GString) text = g_string_new("instant,cnt\n");
  for (int i = 1; i <= 90; i++)
    g_string_append_printf(text, "%d,%d\n", i, i * i % 53);
  g_free(cas_test_write("counts.csv", text->str));
  g_auto(CasCommandResult) result = cas_command_run("train counts.csv");
  g_assert_cmpint(result.status, !=, 0);
  cas_assert_contains(result.err, "“cnt” 10 time steps ahead, train with --forecast 10.");
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/forecast-figure/long-series", test_long_series);
  g_test_add_func("/forecast-figure/several-series", test_several_series);
  g_test_add_func("/forecast-figure/hint", test_hint);
  return g_test_run();
}
