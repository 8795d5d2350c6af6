/* Response curves, errors and their figures, on a table of every kind of column. */
#include "explain/contributions.h"
#include "explain/dependence.h"
#include "explain/errors.h"
#include "explain/outputs.h"
#include "explain/what-if.h"
#include "explain/wording.h"
#include "figures/explain/figures.h"
#include "tests/support/support.h"

enum { DAY, SHOP, PRICE, HEAT, IDLE, N_INPUTS };

#define FIRST_DAY 18262 /* 2020-01-01 */

static double season(double day) {
  return 30 * sin(2 * G_PI * day / CAS_YEAR);
}

/* The price counts twice as much at the airport, and the south is noisy. */
static char *write_sales(int n_rows, gboolean as_classes) {
  static const char *const shops[] = {"<airport>", "north", "south"};
  g_autoptr(GString) text = g_string_new("day,shop,price,heat,idle,sales\n");
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (int row = 0; row < n_rows; row++) {
    int day = FIRST_DAY + cas_random_below(&random, 1000);
    int shop = row % 3;
    double price = 2 + 6 * cas_random_unit(&random);
    double heat = 2 * cas_random_unit(&random) - 1;
    double sales = 200 + season(day) - (shop == 0 ? 20 : 10) * price + 40 * heat * heat +
                   (shop == 2 ? 30 : 1) * (cas_random_unit(&random) - 0.5);
    g_autofree char *date = cas_date_label(day);
    g_string_append_printf(text, "%s,%s,$%.2f,%.3f,", date, shops[shop], price, heat);
    g_string_append_printf(text, row % 10 ? "%.3f," : ",", cas_random_unit(&random));
    if (as_classes)
      g_string_append_printf(text, "%s\n", sales < 130 ? "low" : sales < 170 ? "fair" : "high");
    else
      g_string_append_printf(text, "%.1f\n", sales);
  }
  return cas_test_write("sales.csv", text->str);
}

static CasQuestion ask(int n_rows, gboolean as_classes) {
  g_autofree char *path = write_sales(n_rows, as_classes);
  g_autoptr(CasProblem) problem =
      cas_test_problem(path, &(CasTaskOptions){.target = "sales", .split_by = CAS_SPLIT_RANDOM});
  g_autoptr(CasRun) run = cas_test_train(
      problem, (CasTestPlan){"mlp", .settings = "hidden=32", .seed = 1, .threads = 1});
  g_autoptr(CasModel) model = cas_run_model(run);
  CasExplainedRows *rows =
      cas_explained_rows_of_part(run, model, cas_run_explained_part(run), NULL, NULL);
  return (CasQuestion){rows, cas_background_new(rows, NULL, NULL), -1, -1, -1, .row = 0};
}

static void clear_question(CasQuestion *question) {
  cas_explained_rows_unref(question->rows);
  cas_background_unref(question->background);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CasQuestion, clear_question)

static double true_effect(int input, double value) {
  switch (input) {
  case DAY:
    return season(value);
  case SHOP:
    return value == 0 ? -50 : 0;
  case PRICE:
    return -40 * value / 3;
  case HEAT:
    return 40 * value * value;
  default:
    return 0;
  }
}

static void assert_true_shape(const CasResponseCurve *curve) {
  const CasSweep *sweep = &curve->sweep;
  double shift = 0;
  for (int p = 0; p < sweep->count; p++)
    shift += (curve->mean[p] - true_effect(sweep->input, sweep->values[p])) / sweep->count;
  for (int p = 0; p < sweep->count; p++) {
    g_assert_cmpfloat_with_epsilon(curve->mean[p] - shift,
                                   true_effect(sweep->input, sweep->values[p]), 5);
    g_assert_true(curve->low[p] < curve->mean[p] && curve->mean[p] < curve->high[p]);
  }
}

static void assert_pair(CasQuestion question) {
  question.column = PRICE;
  question.other_column = SHOP;
  g_autoptr(CasDependence) pair = cas_pair_map_new(&question, NULL, NULL);
  gsize count = pair->pair[0].count;
  double range = pair->pair[0].values[count - 1] - pair->pair[0].values[0];
  for (gsize shop = 0; shop < 3; shop++)
    g_assert_cmpfloat_with_epsilon(
        (pair->map[shop * count] - pair->map[shop * count + count - 1]) / range, shop ? 10 : 20, 1);
  g_autofree char *sentence = cas_dependence_describe(pair);
  cas_assert_contains(sentence, "shop = <airport> to ");
  question.other_column = PRICE;
  g_assert_null(cas_pair_map_new(&question, NULL, NULL));
}

static void assert_errors(const CasQuestion *question) {
  g_autoptr(CasErrors) errors = cas_errors_new(question, NULL, NULL);
  g_assert_cmpint(errors->input, ==, SHOP);
  g_assert_cmpint(errors->n_scored, ==, 400);
  g_autofree char *where = cas_errors_whereabouts(errors);
  cas_assert_contains(where, "Where shop is south");
  for (int rank = 1; rank < errors->n_scored; rank++)
    g_assert_cmpfloat(fabs(errors->residuals[errors->worst[rank]]), <=,
                      fabs(errors->residuals[errors->worst[rank - 1]]));
  CasQuestion by_gaps = *question;
  by_gaps.column = IDLE;
  g_autoptr(CasErrors) gaps = cas_errors_new(&by_gaps, NULL, NULL);
  const CasErrorGroup *groups = (const CasErrorGroup *)gaps->groups->data;
  g_assert_cmpstr(groups[gaps->groups->len - 1].label, ==, "(missing)");
  double total = 0;
  for (guint g = 0; g < gaps->groups->len; g++)
    total += groups[g].n_rows * groups[g].error;
  g_assert_cmpfloat_with_epsilon(total / 400, errors->error, 1e-9);
}

static void assert_what_if(CasQuestion question) {
  CasModel *model = question.rows->model;
  double values[N_INPUTS];
  for (int i = 0; i < N_INPUTS; i++) {
    double own = cas_input_value(question.rows->prediction->cases, i, 1);
    g_autofree char *text = cas_write_input(model, i, own);
    g_assert_true(cas_read_input(model, i, text, &values[i], NULL));
    g_assert_true(isnan(own) ? isnan(values[i]) : fabs(values[i] - own) < 1e-5);
  }
  g_assert_false(cas_read_input(model, PRICE, "cheap", &values[PRICE], NULL));
  g_assert_true(cas_read_input(model, PRICE, "$2.50", &values[PRICE], NULL));
  g_assert_true(cas_read_input(model, SHOP, "Mars", &values[SHOP], NULL));
  g_assert_cmpfloat(values[SHOP], ==, CAS_UNSEEN);
  question.values = values;
  g_autoptr(CasContributions) answer = cas_contributions_new(&question, NULL, NULL);
  g_assert_true(answer->is_edited);
  g_autofree char *reasons = cas_contributions_reasons(answer);
  cas_assert_contains(reasons, "Raised most by price = $2.5 (+");
  cas_assert_contains(reasons, "Without your changes");
}

static void test_sales(void) {
  g_auto(CasQuestion) question = ask(2000, FALSE);
  g_autoptr(CasDependence) all = cas_response_curves_new(&question, NULL, NULL);
  g_assert_cmpint(all->n_curves, ==, N_INPUTS);
  g_assert_cmpint(all->curves[N_INPUTS - 1].sweep.input, ==, IDLE);
  for (int c = 0; c < all->n_curves; c++)
    assert_true_shape(&all->curves[c]);
  assert_pair(question);
  assert_errors(&question);
  assert_what_if(question);
}

static void test_confusion(void) {
  g_auto(CasQuestion) question = ask(300, TRUE);
  g_autoptr(CasErrors) errors = cas_errors_new(&question, NULL, NULL);
  const CasRun *run = question.rows->run;
  const GArray *recorded = cas_run_last_frame(run)->confusion;
  g_assert_cmpmem(errors->confusion->data, errors->confusion->len * sizeof(CasConfusion),
                  recorded->data, recorded->len * sizeof(CasConfusion));
  g_assert_cmpfloat_with_epsilon(100 * errors->error, cas_run_error(run, CAS_TEST), 1e-4);
  int cell = cas_errors_cell(errors, errors->worst[0]);
  g_assert_cmpint(cell / 3, !=, cell % 3);
}

static void draw(const CasFigure *figure, const CasScene *scene, int width, int height) {
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 1, 1);
  cairo_t *cr = cairo_create(surface);
  g_auto(CasCanvas) canvas;
  cas_canvas_init(&canvas, cr, cas_theme(TRUE), width, height);
  canvas.has_pointer = TRUE;
  canvas.pointer_x = width * 0.55;
  canvas.pointer_y = height * 0.3;
  cas_figure_draw(figure, &canvas, scene);
  g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
  g_assert_true(width < 500 || figure->picks != CAS_PICKS_PART || canvas.targets->len > 0 ||
                g_str_equal(figure->id, "response"));
  cairo_destroy(cr);
  cairo_surface_destroy(surface);
}

/* Ten rows are not split, so they are explained against themselves. */
static void test_figures(void) {
  static const char *const kinds[] = {"importance", "response", "pair",      "waterfall",
                                      "residuals",  "errors",   "confusion", "worst-rows"};
  for (int as_classes = 0; as_classes < 2; as_classes++) {
    g_auto(CasQuestion) question = ask(as_classes ? 60 : 10, as_classes);
    for (gsize k = 0; k < G_N_ELEMENTS(kinds); k++)
      for (question.column = -1; question.column <= SHOP; question.column++) {
        const CasRowFigure *kind = cas_row_figure_find(kinds[k]);
        CasScene scene;
        g_assert_true(kind->prepare(&question, &scene, NULL, NULL));
        for (int side = 40; !cas_figure_objection(kind->figure, scene.run->setup) && side < 1000;
             side *= 4)
          draw(kind->figure, &scene, side, side * 2 / 3);
        cas_scene_release(&scene);
      }
  }
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/responses/sales", test_sales);
  g_test_add_func("/responses/confusion", test_confusion);
  g_test_add_func("/responses/figures", test_figures);
  return g_test_run();
}
