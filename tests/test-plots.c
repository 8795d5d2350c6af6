/* Reading values off a plot, and zooming into one. */
#include "figures/figure.h"
#include "figures/legend.h"
#include "figures/readout.h"
#include "tests/support/support.h"

#define WIDTH 600
#define HEIGHT 400

static CasPlot drawn;

static void paint_lines(CasCanvas *canvas, G_GNUC_UNUSED const CasScene *scene) {
  static const double whole[] = {0, 0, 40, 4, 60, NAN, 100, 10};
  static const double early[] = {0, 9, 40, 2.5};
  cas_draw_legend(canvas, &(CasLegendEntry){"whole", CAS_SWATCH_LINE, canvas->theme->ink, 0}, 1);
  drawn = (CasPlot){.x = {"Epoch", 0, 97, .whole_numbers = TRUE}, .y = {"Height", .max = 10}};
  cas_plot_begin(&drawn, canvas);
  cas_plot_read(&drawn, canvas, "whole", whole, 4, canvas->theme->ink);
  cas_plot_read(&drawn, canvas, NULL, early, 2, canvas->theme->ink);
}

/* Returns the read-out, with the pointer at that value of x in the plot as last drawn. */
static char *draw(CasScene scene, double x) {
  static const CasFigure figure = {"lines", "Lines", .draw = paint_lines};
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, WIDTH, HEIGHT);
  cairo_t *cr = cairo_create(surface);
  g_auto(CasCanvas) canvas;
  cas_canvas_init(&canvas, cr, cas_theme(FALSE), WIDTH, HEIGHT);
  canvas.has_pointer = !isnan(x);
  canvas.pointer_x = canvas.has_pointer ? cas_axis_pixel(&drawn.x, x) : 0;
  canvas.pointer_y = HEIGHT / 2.0;
  cas_figure_draw(&figure, &canvas, &scene);
  g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
  cairo_destroy(cr);
  cairo_surface_destroy(surface);
  return cas_describe_readout(&canvas);
}

static void test_readout(void) {
  CasScene scene = {.zoom = 1};
  g_free(draw(scene, NAN));
  g_autofree char *both = draw(scene, 35);
  g_autofree char *past_a_gap = draw(scene, 62);
  cas_assert_contains(both, "Epoch: 40");
  cas_assert_contains(both, "whole: 4");
  cas_assert_contains(both, "Height: 2.5");
  cas_assert_contains(past_a_gap, "whole: 4");
  g_assert_null(strstr(past_a_gap, "Height"));
}

static void test_zoom(void) {
  g_free(draw((CasScene){.zoom = 1}, NAN));
  CasPlot whole = drawn;
  CasScene scene = {.zoom = 8, .pan_x = 0.4, .pan_y = 0.5};
  g_free(draw(scene, NAN));
  g_assert_cmpfloat(drawn.x.max, ==, whole.x.max);
  g_assert_cmpfloat(drawn.area.width, >, 8 * whole.area.width);
  g_assert_cmpfloat(drawn.x.step, <, whole.x.step);
  g_assert_cmpint(drawn.x.n_ticks, >=, 2);
  for (int tick = 0; tick < drawn.x.n_ticks; tick++) {
    g_assert_cmpfloat(cas_axis_pixel(&drawn.x, drawn.x.ticks[tick]), >=, 0);
    g_assert_cmpfloat(cas_axis_pixel(&drawn.x, drawn.x.ticks[tick]), <=, WIDTH);
  }
  g_autofree char *readout = draw(scene, 39);
  cas_assert_contains(readout, "Epoch: 40");
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/plots/readout", test_readout);
  g_test_add_func("/plots/zoom", test_zoom);
  return g_test_run();
}
