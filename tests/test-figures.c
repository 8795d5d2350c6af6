#include "figures/animation.h"
#include "figures/axis.h"
#include "figures/cascade-layout.h"
#include "figures/export.h"
#include "figures/importance.h"
#include "figures/labels.h"
#include "figures/pixels.h"
#include "figures/readout.h"
#include "run/run-file.h"
#include "tests/support/spots.h"
#include "tests/support/support.h"

#define HOSTILE "a_b & <c> 50%"

static void test_round_ticks(void) {
  CasAxis axis = {.min = 0.13, .max = 0.87};
  cas_axis_fit(&axis, 0, 200, 50);
  g_assert_cmpint(axis.n_ticks, ==, 6);
  g_autofree char *label = cas_axis_label(&axis, 3);
  g_assert_cmpstr(label, ==, "0.6");
  g_assert_cmpfloat_with_epsilon(cas_axis_pixel(&axis, 0.5), 100, 1e-9);
}

static void test_any_range_gets_distinct_ticks(void) {
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (int trial = 0; trial < 3000; trial++) {
    CasAxis axis = {CAS_EMPTY_RANGE, .logarithmic = trial % 2};
    double low = pow(10, 40 * cas_random_unit(&random) - 20);
    double high = trial % 7 ? low * (1 + pow(10, (trial % 2 ? 12 : 19) * cas_random_unit(&random) -
                                                     (trial % 2 ? 6 : 13)))
                            : low;
    cas_axis_include(&axis, low);
    cas_axis_include(&axis, NAN);
    cas_axis_include(&axis, high);
    cas_axis_fit(&axis, 0, 80 + cas_random_below(&random, 900), 30);
    g_assert_cmpint(axis.n_ticks, >=, 1);
    g_assert_cmpfloat(axis.min, <=, low * (1 + 1e-8));
    g_assert_cmpfloat(axis.max, >=, high * (1 - 1e-8));
    for (int tick = 1; tick < axis.n_ticks; tick++) {
      g_autofree char *before = cas_axis_label(&axis, tick - 1);
      g_autofree char *label = cas_axis_label(&axis, tick);
      g_assert_cmpstr(before, !=, label);
    }
  }
}

static void assert_axis(CasAxis axis, const char *title, const char *labels) {
  cas_axis_fit(&axis, 0, 250, 50);
  g_autofree char *full_title = cas_axis_title(&axis);
  g_autoptr(GString) all = g_string_new(NULL);
  for (int tick = 0; tick < axis.n_ticks; tick++) {
    g_autofree char *label = cas_axis_label(&axis, tick);
    g_string_append_printf(all, "%s%s", tick > 0 ? "|" : "", label);
  }
  g_assert_cmpstr(full_title, ==, title);
  g_assert_cmpstr(all->str, ==, labels);
}

static void test_narrow_ranges_get_an_offset(void) {
  assert_axis((CasAxis){"f", 10000000.01, .max = 10000000.24}, "f − 10000000",
              "0.00|0.05|0.10|0.15|0.20|0.25");
  assert_axis((CasAxis){"f", -1700000004.5, .max = -1700000000.2}, "f + 1700000000",
              "−5|−4|−3|−2|−1|0");
  assert_axis((CasAxis){"year", 2001, .max = 2005}, "year", "2001|2002|2003|2004|2005");
}

static void test_counts_far_apart(void) {
  CasAxis near = {.min = 0, .max = 150, .whole_numbers = TRUE};
  g_assert_false(cas_axis_spread_counts(&near));
  CasAxis far = {.min = 0, .max = 10000, .whole_numbers = TRUE};
  g_assert_true(cas_axis_spread_counts(&far));
  cas_axis_fit(&far, 0, 300, 50);
  g_assert_cmpfloat(cas_axis_pixel(&far, 0), >, 0);
  g_assert_cmpfloat(cas_axis_pixel(&far, 1), >, cas_axis_pixel(&far, 0) + 10);
  g_assert_cmpfloat(cas_axis_pixel(&far, 32), >, 100);
}

static void test_dates_read_as_dates(void) {
  const double day = 19783; /* 1 March 2024 */
  assert_axis((CasAxis){"d", day - 8000, day, .is_date = TRUE}, "d", "2005|2010|2015|2020");
  assert_axis((CasAxis){"d", day - 100, day + 20, .is_date = TRUE}, "d",
              "2023-12|2024-01|2024-02|2024-03");
  assert_axis((CasAxis){"d", day - 2, day + 1, .is_date = TRUE}, "d",
              "2024-02-28|2024-02-29|2024-03-01|2024-03-02");
  assert_axis((CasAxis){"d", day, day + 0.1, .tight = TRUE, .is_date = TRUE}, "d",
              "2024-03-01 00:00|2024-03-01 01:00|2024-03-01 02:00");
  assert_axis((CasAxis){"d", -4000, -3000, .is_date = TRUE}, "d", "1960|1961");
}

/* What is left of a label once Pango has cut off whatever is still too wide. */
static char *visible_part(CasCanvas *canvas, const char *const *labels, int count, int index,
                          double width) {
  g_autofree char *text =
      cas_shorten_label(canvas, labels, count, index, (CasTextStyle){.max_width = width});
  char *shown = g_strdup(text);
  for (glong length = g_utf8_strlen(text, -1) - 1;
       length > 0 && cas_text_width(canvas, shown, 0) > width; length--) {
    g_autofree char *start = g_utf8_substring(text, 0, length);
    g_free(shown);
    shown = g_strconcat(start, "…", NULL);
  }
  return shown;
}

static void test_long_labels_stay_distinct(void) {
  static const char *const labels[] = {
      "Customer left the service because of the price in the first year",
      "Customer left the service because of the price in the later years",
      "Customer left the service because of the staff in the first year",
      "Customer left the service because of the staff in the later years",
      "Customer left the service",
      "größe_des_messfühlers_am_äußeren_rand_10001_mittel",
      "größe_des_messfühlers_am_äußeren_rand_10002_mittel",
      "Short"};
  enum { COUNT = G_N_ELEMENTS(labels) };
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, 10, 10);
  cairo_t *cr = cairo_create(surface);
  g_auto(CasCanvas) canvas;
  cas_canvas_init(&canvas, cr, cas_theme(TRUE), 10, 10);
  for (int width = 40; width < 500; width += 23) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int i = 0; i < COUNT; i++)
      g_assert_true(g_hash_table_add(seen, visible_part(&canvas, labels, COUNT, i, width)));
    g_assert_true(g_hash_table_contains(seen, "Short"));
  }
  g_autofree char *roomy = visible_part(&canvas, labels, COUNT, 3, 200);
  cas_assert_contains(roomy, "staff");
  cas_assert_contains(roomy, "later");
  cairo_destroy(cr);
  cairo_surface_destroy(surface);
}

static CasRun *train_on_table(int n_inputs, int n_classes, const char *algorithm) {
  g_autoptr(GString) text = g_string_new(NULL);
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (int i = 0; i < n_inputs; i++)
    g_string_append_printf(text, "%s and a very long tail to the name %d,", HOSTILE, i);
  g_string_append(text, "<b>y\n");
  for (int row = 0; row < 200; row++) {
    for (int i = 0; i < n_inputs; i++)
      g_string_append_printf(text, "%f,", cas_random_unit(&random) + row % 3);
    if (n_classes > 0)
      g_string_append_printf(text, "%s %d\n", HOSTILE, row % n_classes);
    else
      g_string_append_printf(text, "%f\n", 1e6 * (row % 3) + row);
  }
  g_autofree char *path = cas_test_write(HOSTILE ".csv", text->str);
  g_autoptr(CasProblem) problem = cas_test_problem(path, NULL);
  const char *settings = "max-hidden=2 epochs=30";
  if (g_str_equal(algorithm, "epnet"))
    settings =
        "max-hidden=2 epochs=10 initial-epochs=10 generations=12 annealing-moves=2 population=7";
  else if (g_str_equal(algorithm, "mlp"))
    settings = "hidden=70,3 epochs=30";
  return cas_test_train(problem, (CasTestPlan){algorithm, .settings = settings});
}

/* Draws at a window's size, and requires ink inside and none on the edge. Returns the read-out. */
static char *assert_fits(const CasFigure *figure, const CasScene *scene, int width, int height) {
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height);
  cairo_t *cr = cairo_create(surface);
  g_auto(CasCanvas) canvas;
  cas_canvas_init(&canvas, cr, cas_theme(TRUE), width, height);
  cas_figure_draw(figure, &canvas, scene);
  cairo_surface_flush(surface);
  const guint32 *pixels = (const guint32 *)cairo_image_surface_get_data(surface);
  int inked = 0;
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) {
      gboolean edge = x == 0 || y == 0 || x == width - 1 || y == height - 1;
      if (edge && pixels[y * width + x])
        g_error("%s is clipped at %d, %d of %d x %d", figure->id, x, y, width, height);
      inked += pixels[y * width + x] != 0;
    }
  g_assert_cmpint(inked, >, 300);
  canvas.has_pointer = TRUE;
  canvas.pointer_x = 0.55 * width;
  canvas.pointer_y = 0.6 * height;
  cas_figure_draw(figure, &canvas, scene);
  g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
  cairo_destroy(cr);
  cairo_surface_destroy(surface);
  return cas_describe_readout(&canvas);
}

static void test_nothing_is_clipped(void) {
  static const char *const algorithms[] = {"cascor", "casper", "epnet", "mlp"};
  static const int shapes[][2] = {{1, 0}, {1, 3}, {2, 0}, {2, 2}, {150, 30}};
  for (gsize s = 0; s < G_N_ELEMENTS(algorithms) * G_N_ELEMENTS(shapes); s++) {
    const int *shape = shapes[s / G_N_ELEMENTS(algorithms)];
    g_autoptr(CasRun) run =
        train_on_table(shape[0], shape[1], algorithms[s % G_N_ELEMENTS(algorithms)]);
    CasScene end = cas_scene_new(run);
    CasScene start = {run, .pan_x = 1, .linear_loss = TRUE};
    for (int i = 0; cas_figure_at(i); i++) {
      const CasFigure *figure = cas_figure_at(i);
      if (cas_figure_objection(figure, run->setup))
        continue;
      start.zoom = figure->zooms ? 3 : 1;
      g_free(assert_fits(figure, &start, 400, 300));
      g_free(assert_fits(figure, &end, 260, 200));
      g_autofree char *readout = assert_fits(figure, &end, 700, 500);
      if (figure->by_epoch)
        cas_assert_contains(readout, "Validation (chose");
    }
  }
}

static void assert_all_fit(const CasRun *run, int unit) {
  CasScene end = cas_scene_new(run);
  CasScene middle = {run, (int)run->history.frames->len / 2, .arrival = 1, .pan_x = 1,
                     .unit = unit};
  for (int i = 0; cas_figure_at(i); i++) {
    const CasFigure *figure = cas_figure_at(i);
    if (cas_figure_objection(figure, run->setup) || figure->by_epoch)
      continue;
    middle.zoom = figure->zooms ? 3 : 1;
    g_free(assert_fits(figure, &middle, 400, 300));
    end.unit = 0;
    g_free(assert_fits(figure, &end, 260, 200));
    end.unit = unit;
    g_free(assert_fits(figure, &end, 500, 400));
  }
}

static void test_runs_on_pictures(void) {
  static const CasTestPlan plans[] = {{"locc", .settings = "epochs=3 final-epochs=1 min-gain=0"},
                                      {"symlocc", .settings = "epochs=2 max-hidden=192"},
                                      {"linear", .settings = "epochs=5"},
                                      {"cascor", .settings = "max-hidden=2 epochs=5"},
                                      {"mlp", .settings = "hidden=4,3 epochs=5"}};
  static const CasImageShape shapes[] = {{12, 16, 1}, {20, 5, 3}};
  for (gsize s = 0; s < G_N_ELEMENTS(shapes); s++) {
    g_autoptr(CasProblem) problem = cas_test_spots(shapes[s], s == 0 ? 20 : 2, s == 0 ? 5 : 15);
    for (gsize p = 0; p < G_N_ELEMENTS(plans); p++) {
      g_autoptr(CasRun) run = cas_test_train(problem, plans[p]);
      assert_all_fit(run, cas_network_hidden_units(cas_test_network(run)));
    }
  }
}

/* What the pointer reads in the middle of a unit's target. */
static char *read_unit(const char *kind, const CasScene *scene, int unit, int *n_units) {
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, 700, 500);
  cairo_t *cr = cairo_create(surface);
  g_auto(CasCanvas) canvas;
  cas_canvas_init(&canvas, cr, cas_theme(FALSE), 700, 500);
  cas_figure_draw(cas_figure_find(kind, NULL), &canvas, scene);
  *n_units = (int)canvas.targets->len;
  CasRect area = g_array_index(canvas.targets, CasTarget, unit - 1).area;
  canvas.has_pointer = TRUE;
  canvas.pointer_x = area.x + area.width / 2;
  canvas.pointer_y = area.y + area.height / 2;
  cas_figure_draw(cas_figure_find(kind, NULL), &canvas, scene);
  cairo_destroy(cr);
  cairo_surface_destroy(surface);
  return cas_describe_readout(&canvas);
}

static void test_a_unit_shows_its_patch(void) {
  CasImageShape image = {32, 32, 1};
  g_autoptr(CasProblem) problem = cas_test_spots(image, 2, 15);
  g_autoptr(CasRun) run = cas_test_train(
      problem,
      (CasTestPlan){"locc", .settings = "epochs=3 max-hidden=80 min-gain=0 final-epochs=1"});
  const CasNetwork *network = cas_test_network(run);
  CasScene scene = cas_scene_new(run);
  int n_units = 0;
  g_autofree char *place = read_unit("topology", &scene, 71, &n_units);
  cas_assert_contains(place, "Unit 71: sheet 2, row 2, column 3");
  g_assert_cmpint(n_units, ==, 80);

  int node = network->n_inputs + 70;
  g_auto(CasWeightImage) weights = cas_weights_from_pixels(network, node, image);
  g_assert_cmpmem(&weights.patch, sizeof(CasPatch), (&(CasPatch){15, 8, 9, 9}), sizeof(CasPatch));
  g_autofree char *middle = read_unit("units", &scene, 71, &n_units);
  g_autofree char *wanted =
      g_strdup_printf("Column 20, row 13\nWeight: %+.3g",
                      network->weights[cas_network_weight_index(network, 12 * 32 + 19, node)]);
  cas_assert_contains(middle, wanted);

  g_autoptr(CasModel) model = cas_run_model(run);
  g_autoptr(CasPrediction) prediction =
      cas_predict(cas_kept_rows_cases(run->setup->kept[CAS_TEST], model), NULL, NULL);
  g_autoptr(CasImportance) importance = cas_importance_new(prediction, NULL, NULL);
  scene.subject = importance;
  g_free(assert_fits(&cas_importance_figure, &scene, 260, 200));
  g_autofree char *region = assert_fits(&cas_importance_figure, &scene, 700, 500);
  cas_assert_contains(region, "x 1–4, y ");
}

static void test_recurrent_runs(void) {
  g_autoptr(CasProblem) problem = cas_test_problem("sample:morse", NULL);
  g_autoptr(CasRun) run =
      cas_test_train(problem, (CasTestPlan){"rcc", "fahlman", "max-hidden=2", .seed = 1});
  assert_all_fit(run, 1);
  g_assert_nonnull(cas_figure_objection(cas_figure_find("surface", NULL), run->setup));
  g_assert_nonnull(cas_figure_objection(cas_figure_find("units", NULL), run->setup));
  const CasNetwork *network = cas_test_network(run);
  int node = network->n_inputs;
  CasScene scene = cas_scene_new(run);
  int n_units = 0;
  g_autofree char *readout = read_unit("topology", &scene, 1, &n_units);
  g_autofree char *wanted = g_strdup_printf(
      "%+.3g from itself", network->weights[cas_network_weight_index(network, node, node)]);
  cas_assert_contains(readout, wanted);
}

static void test_surface_of_columns_with_more_inputs(void) {
  g_autoptr(GString) text = g_string_new("gappy,skewed,kind\n");
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (int row = 0; row < 300; row++) {
    double x = cas_random_unit(&random);
    if (row % 20 > 0)
      g_string_append_printf(text, "%f", x);
    g_string_append_printf(text, ",%f,%s\n", 1 / cas_random_unit(&random),
                           x > 0.3 ? "high" : "low");
  }
  g_autofree char *path = cas_test_write("gaps.csv", text->str);
  g_autoptr(CasProblem) problem = cas_test_problem(path, NULL);
  g_autoptr(CasRun) run = cas_test_train(problem, (CasTestPlan){"linear", .seed = 1});
  g_assert_cmpint(cas_encoding_input(run->setup->encoding, 1)->kind, ==, CAS_FEATURE_GAP);
  g_assert_cmpint(cas_encoding_input(run->setup->encoding, 3)->kind, ==, CAS_FEATURE_LOG);

  const CasFigure *surface = cas_figure_find("surface", NULL);
  g_assert_null(cas_figure_objection(surface, run->setup));
  CasScene scene = cas_scene_new(run);
  g_autofree char *readout = assert_fits(surface, &scene, 700, 500);
  cas_assert_contains(readout, "gappy: 0.5");
  cas_assert_contains(readout, "\nskewed: ");
  cas_assert_contains(readout, "Predicted: high");
}

/* Floats cannot tell these targets apart, so the saved run must hold them some other way. */
static void test_narrow_target_survives_saving(void) {
  g_autoptr(GString) text = g_string_new("x,y\n");
  for (int row = 0; row < 1500; row++)
    g_string_append_printf(text, "%d.5,%.4f\n", row * 7 % 1500, 1e7 + row * 7 % 1500 * 2e-4);
  g_autofree char *path = cas_test_write("narrow.csv", text->str);
  g_autoptr(CasProblem) problem = cas_test_problem(path, NULL);
  g_autoptr(CasRun) trained = cas_test_train(problem, (CasTestPlan){"linear", .seed = 1});
  g_autoptr(GBytes) zip = cas_run_pack(trained, NULL);
  g_autoptr(CasRun) run = cas_run_unpack(zip, FALSE, NULL);
  g_assert_cmpfloat(run->scores[CAS_TEST].error, <, 0.005);
  g_assert_cmpfloat_with_epsilon(run->scores[CAS_TEST].baseline, 0.3 / sqrt(12), 0.01);
  CasScene scene = cas_scene_new(run);
  g_autofree char *readout = assert_fits(cas_figure_find("surface", NULL), &scene, 700, 500);
  cas_assert_contains(readout, "Predicted: 10000000.1");
}

static void test_surface_over_time(void) {
  g_autoptr(GString) text = g_string_new("day,sales\n");
  for (int row = 0; row < 300; row++) {
    g_autofree char *day = cas_date_label(19723 + row); /* from 1 January 2024 */
    g_string_append_printf(text, "%s,%d.5\n", day, row + row * 7 % 13);
  }
  g_autofree char *path = cas_test_write("sales.csv", text->str);
  g_autoptr(CasProblem) problem = cas_test_problem(path, NULL);
  g_autoptr(CasRun) run = cas_test_train(problem, (CasTestPlan){"linear", .seed = 1});
  CasScene scene = cas_scene_new(run);
  g_autofree char *readout = assert_fits(cas_figure_find("surface", NULL), &scene, 700, 500);
  cas_assert_contains(readout, "day: 2024-04-");
}

static void test_short_logarithmic_axis(void) {
  CasAxis axis = {"", 0.45, 1.85, .logarithmic = TRUE};
  cas_axis_fit(&axis, 60, 0, 30);
  g_assert_cmpint(axis.n_ticks, ==, 3);
  g_assert_cmpfloat(axis.ticks[0], ==, 0.5);
}

static void test_wide_layers_merge_into_bands(void) {
  g_autoptr(CasRun) run = train_on_table(150, 30, "cascor");
  const CasNetwork *network = cas_test_network(run);
  CasRect area = {0, 0, 400, 240};
  g_autoptr(CasDiagram) diagram =
      cas_diagram_new(network, run->setup->encoding, cas_cascade_room(area), NULL);
  cas_lay_out_cascade(diagram, area, 0);
  g_assert_cmpint(diagram->bands[1].n_nodes, ==, 1);
  g_assert_cmpstr(diagram->bands[diagram->first_hidden - 1].label, ==, "132 others");
  int n_weights = 0;
  for (guint i = 0; i < diagram->links->len; i++)
    n_weights += g_array_index(diagram->links, CasLink, i).n_weights;
  g_assert_cmpint(n_weights, ==, cas_network_connections(network));
  for (int b = 1; b < diagram->first_hidden; b++)
    g_assert_cmpfloat(diagram->bands[b].y - diagram->bands[b - 1].y, >=, 11);
}

static void test_export_formats(void) {
  static const struct {
    const char *name, *signature;
  } formats[] = {{"f.svg", "<?xml"}, {"f.PDF", "%PDF-"}, {"f.png", "\x89PNG"}};
  g_autoptr(CasRun) run = train_on_table(2, 3, "cascor");
  CasScene scene = cas_scene_new(run);
  for (int i = 0; cas_figure_at(i); i++)
    for (gsize f = 0; f < G_N_ELEMENTS(formats); f++) {
      g_autofree char *path = cas_test_path(formats[f].name);
      g_autofree char *bytes = NULL;
      gsize size = 0;
      g_autoptr(GError) error = NULL;
      if (!cas_figure_export(cas_figure_at(i), &scene, path, &error)) {
        cas_assert_contains(error->message, cas_figure_objection(cas_figure_at(i), run->setup));
        continue;
      }
      g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
      g_assert_true(g_str_has_prefix(bytes, formats[f].signature));
      g_assert_cmpint(size, >, 4000);
      g_autoptr(GMarkupParseContext) xml =
          g_markup_parse_context_new(&(GMarkupParser){0}, 0, NULL, NULL);
      g_assert_true(f > 0 || g_markup_parse_context_parse(xml, bytes, -1, NULL));
    }
}

static int count_chunks(GBytes *png, const char *type) {
  gsize size = 0;
  const guint8 *bytes = g_bytes_get_data(png, &size);
  int count = 0;
  for (gsize at = 8; at < size;
       at += 12 + (bytes[at + 1] << 16 | bytes[at + 2] << 8 | bytes[at + 3]))
    count += memcmp(bytes + at + 4, type, 4) == 0;
  return count;
}

static void test_animation(void) {
  g_autoptr(CasProblem) problem = cas_test_problem("sample:two-spirals", NULL);
  g_autoptr(CasRun) run =
      cas_test_train(problem, (CasTestPlan){"cascor", .settings = "max-hidden=3"});
  CasScene scene = cas_scene_new(run);
  const CasFigure *figure = cas_figure_find("topology", NULL);
  g_autofree char *path = cas_test_path("growth.png");
  g_assert_true(cas_figure_animate(figure, &scene, &(CasPage){.dpi = 50}, path, NULL));
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GBytes) png = g_file_load_bytes(file, NULL, NULL, NULL);
  /* Sizes 0 to 3, and the network that is kept. */
  g_assert_cmpint(count_chunks(png, "fcTL"), ==, 5);
  g_assert_cmpint(count_chunks(png, "fdAT"), ==, 5);
  cairo_surface_t *still = cairo_image_surface_create_from_png(path);
  g_assert_cmpint(cairo_surface_status(still), ==, CAIRO_STATUS_SUCCESS);
  cairo_surface_destroy(still);
  g_assert_false(cas_figure_animate(figure, &scene, &(CasPage){.dpi = 50}, "growth.svg", NULL));
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/figures/short-logarithmic-axis", test_short_logarithmic_axis);
  g_test_add_func("/figures/round-ticks", test_round_ticks);
  g_test_add_func("/figures/any-range", test_any_range_gets_distinct_ticks);
  g_test_add_func("/figures/offset", test_narrow_ranges_get_an_offset);
  g_test_add_func("/figures/counts", test_counts_far_apart);
  g_test_add_func("/figures/dates", test_dates_read_as_dates);
  g_test_add_func("/figures/long-labels", test_long_labels_stay_distinct);
  g_test_add_func("/figures/narrow-target", test_narrow_target_survives_saving);
  g_test_add_func("/figures/nothing-is-clipped", test_nothing_is_clipped);
  g_test_add_func("/figures/pictures", test_runs_on_pictures);
  g_test_add_func("/figures/patch", test_a_unit_shows_its_patch);
  g_test_add_func("/figures/recurrent", test_recurrent_runs);
  g_test_add_func("/figures/surface", test_surface_of_columns_with_more_inputs);
  g_test_add_func("/figures/over-time", test_surface_over_time);
  g_test_add_func("/figures/bands", test_wide_layers_merge_into_bands);
  g_test_add_func("/figures/export", test_export_formats);
  g_test_add_func("/figures/animation", test_animation);
  return g_test_run();
}
