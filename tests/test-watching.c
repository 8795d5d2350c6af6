/* Unit maps, a unit's effect, candidates, the sentence, and what a run's curves say. */
#include "figures/cascade-layout.h"
#include "figures/committee.h"
#include "figures/contest.h"
#include "figures/figure.h"
#include "figures/given-rows.h"
#include "figures/narration.h"
#include "figures/readout.h"
#include "figures/unit-effect.h"
#include "run/run-file.h"
#include "tests/support/made-up.h"

#define WIDTH 600
#define HEIGHT 400
#define AXIS_BYTES 200 /* of an image's row: those of the y axis's title and labels */

static void open_canvas(CasCanvas *canvas, int width, int height) {
  cairo_surface_t *surface = cairo_recording_surface_create(CAIRO_CONTENT_COLOR_ALPHA, NULL);
  cas_canvas_init(canvas, cairo_create(surface), cas_theme(FALSE), width, height);
  cairo_surface_destroy(surface);
}

static void close_canvas(CasCanvas *canvas) {
  g_assert_cmpint(cairo_status(canvas->cr), ==, CAIRO_STATUS_SUCCESS);
  cairo_destroy(canvas->cr);
  cas_canvas_clear(canvas);
}

static char *hover(const char *kind, const CasScene *scene, double x, double y) {
  CasCanvas canvas;
  open_canvas(&canvas, WIDTH, HEIGHT);
  canvas.has_pointer = TRUE;
  canvas.pointer_x = x;
  canvas.pointer_y = y;
  cas_figure_draw(cas_figure_find(kind, NULL), &canvas, scene);
  char *text = cas_describe_readout(&canvas);
  close_canvas(&canvas);
  return text;
}

static double number_after(const char *text, const char *label) {
  cas_assert_contains(text, label);
  return g_ascii_strtod(strstr(text, label) + strlen(label), NULL);
}

static CasRun *train(const char *source, const char *algorithm, const char *settings) {
  g_autoptr(CasProblem) problem = cas_test_problem(source, NULL);
  return cas_test_train(problem, (CasTestPlan){algorithm, .settings = settings, .seed = 1});
}

static CasRun *train_spirals(void) {
  g_autoptr(CasProblem) problem = cas_test_problem("sample:two-spirals", NULL);
  return cas_test_train(problem, (CasTestPlan){"cascor", "fahlman", "max-hidden=7", .seed = 1});
}

static CasScene scene_at(const CasRun *run, CasEventKind kind, int units) {
  CasScene scene = cas_scene_new(run);
  for (; scene.frame >= 0; scene.frame--) {
    const CasEvent *event = &cas_scene_frame(&scene)->event;
    scene.epoch = event->epoch;
    if (event->kind == kind && cas_network_hidden_units(event->network) == units)
      return scene;
  }
  g_assert_not_reached();
}

static void test_maps_hold_the_units_outputs(void) {
  g_autoptr(CasRun) run = train_spirals();
  CasScene scene = cas_scene_new(run);
  const CasNetwork *network = cas_test_network(run);
  CasCanvas canvas;
  open_canvas(&canvas, WIDTH, HEIGHT);
  const CasMaps *maps = cas_maps_of(&canvas, &scene, network, 2, 5, 40);
  g_autofree char *name = cas_plane_describe(maps->plane, TRUE);
  g_assert_cmpstr(name, ==, "x across, y up");
  for (int cell = 0; cell < maps->cells; cell++) {
    double across = (cell + 0.5) / maps->cells;
    double up = (cell * 7 % maps->cells + 0.5) / maps->cells;
    double nodes[7] = {maps->plane->low[0] + across * (maps->plane->high[0] - maps->plane->low[0]),
                       maps->plane->low[1] + up * (maps->plane->high[1] - maps->plane->low[1])};
    for (int node = 2; node < 7; node++) {
      const float *weights = cas_network_weights_into(network, node);
      double sum = weights[0];
      for (int source = 0; source < node; source++)
        sum += weights[1 + source] * nodes[source];
      nodes[node] = 1 / (1 + exp(-sum)) - 0.5;
      g_assert_cmpfloat_with_epsilon(cas_map_value(maps, node, across, up), nodes[node], 0.01);
    }
  }
  close_canvas(&canvas);
}

static char *name_plane(const CasRun *run) {
  CasCanvas canvas;
  open_canvas(&canvas, WIDTH, HEIGHT);
  char *name = cas_plane_describe(cas_plane_of(&canvas, run), TRUE);
  close_canvas(&canvas);
  return name;
}

/* Neither of the two says anything alone. */
static void test_plane_is_the_pair_that_matters(void) {
  g_autoptr(GString) text = g_string_new("a,b,c,d,e,kind\n");
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (int row = 0; row < 400; row++) {
    float x[5];
    cas_random_fill(&random, x, 5, 1);
    g_string_append_printf(text, "%f,%f,%f,%f,%f,%s\n", x[0], x[1], x[2], x[3], x[4],
                           x[1] * x[3] > 0 ? "like" : "unlike");
  }
  g_autofree char *path = cas_test_write("xor.csv", text->str);
  g_autoptr(CasRun) run = train(path, "linear", NULL);
  g_autofree char *name = name_plane(run);
  g_assert_true(g_str_has_prefix(name, "b across, d up") ||
                g_str_has_prefix(name, "d across, b up"));
}

/* All inputs follow one factor, and so does the target. */
static void test_wide_data_is_projected(void) {
  g_autoptr(CasProblem) problem = cas_test_made_up(CAS_MADE_UP_SPECTRA, 150, 90, 1);
  g_autoptr(CasRun) run = cas_test_train(problem, (CasTestPlan){"linear", .seed = 1});
  CasCanvas canvas;
  open_canvas(&canvas, WIDTH, HEIGHT);
  const CasPlane *plane = cas_plane_of(&canvas, run);
  g_assert_cmpint(plane->kind, ==, CAS_PLANE_PROJECTION);
  double x = 0, xx = 0, xy = 0, yy = 0;
  for (gsize r = 0; r < (gsize)plane->rows.n_rows; r++) {
    x += plane->places[2 * r];
    xx += plane->places[2 * r] * plane->places[2 * r];
    xy += plane->places[2 * r] * plane->rows.targets[r];
    yy += plane->rows.targets[r] * plane->rows.targets[r];
  }
  g_assert_cmpfloat(fabs(xy) / sqrt((xx - x * x / plane->rows.n_rows) * yy), >, 0.9);
  close_canvas(&canvas);
}

static int count_wrong(const CasScene *scene) {
  return (int)cas_scene_frame(scene)->event.measures.parts[CAS_TRAIN].wrong;
}

static void test_effect_agrees_with_the_run(void) {
  g_autoptr(CasRun) run = train_spirals();
  CasScene scene = cas_scene_new(run);
  CasScene before = scene_at(run, CAS_EVENT_SIZE_TRAINED, 4);
  CasScene after = scene_at(run, CAS_EVENT_SIZE_TRAINED, 5);
  CasCanvas canvas;
  open_canvas(&canvas, WIDTH, HEIGHT);
  const CasUnitEffect *effect =
      cas_unit_effect(&canvas, &scene, cas_scene_units(&canvas, &scene), 5);
  g_assert_cmpint(effect->before.n_wrong, ==, count_wrong(&before));
  g_assert_cmpint(effect->after.n_wrong, ==, count_wrong(&after));
  g_assert_cmpint(effect->with.n_wrong, ==, count_wrong(&scene));
  g_assert_cmpfloat(effect->without.rmse, >, effect->with.rmse);
  /* The winner is installed with the weight that works against the errors. */
  CasScene added = scene_at(run, CAS_EVENT_UNIT_ADDED, 5);
  const CasNetwork *grown = cas_scene_frame(&added)->event.network;
  g_assert_cmpint(effect->direction, ==, grown->weights[grown->n_weights - 1] > 0 ? 1 : -1);
  g_autofree char *text = cas_describe_unit(effect, run->setup);
  g_autofree char *start =
      g_strdup_printf("It was added with %d of 194 training rows wrong", count_wrong(&before));
  g_autofree char *job = cas_describe_job(effect);
  cas_assert_contains(job, count_wrong(&after) < count_wrong(&before) ? "Unit 5 fixed "
                           : effect->without.n_wrong > effect->with.n_wrong
                               ? "Unit 5 is groundwork"
                               : "Unit 5 did not lower");
  g_assert_true(effect->mapped == effect->units.network);
  cas_assert_contains(text, start);
  cas_assert_contains(text, effect->direction > 0 ? "towards “B”" : "towards “A”");
  close_canvas(&canvas);
}

/* Casper goes on training a unit, so what it did is told with the map that it had then. */
static void test_changed_unit_is_shown_as_it_was(void) {
  g_autoptr(CasRun) run = train("sample:two-spirals", "casper", "max-hidden=3");
  CasScene scene = scene_at(run, CAS_EVENT_SIZE_TRAINED, 3);
  CasScene after = scene_at(run, CAS_EVENT_SIZE_TRAINED, 1);
  CasCanvas canvas;
  open_canvas(&canvas, WIDTH, HEIGHT);
  g_assert_true(cas_unit_effect(&canvas, &scene, cas_scene_units(&canvas, &scene), 1)->mapped ==
                cas_scene_frame(&after)->event.network);
  close_canvas(&canvas);
}

static void test_early_curves_have_room(void) {
  g_autoptr(CasRun) run = train("sample:two-spirals", "casper", "max-hidden=7");
  CasScene scene = scene_at(run, CAS_EVENT_SIZE_TRAINED, 2);
  int epoch = cas_scene_frame(&scene)->event.epoch;
  g_assert_cmpint(cas_run_last_frame(run)->event.epoch, >, 8 * (gint64)epoch);
  g_autofree char *text = hover("loss", &scene, WIDTH / 4.0, HEIGHT / 2.0);
  g_assert_cmpfloat(number_after(text, "Epoch: "), <, 0.9 * epoch);
}

static char *write_step(void) {
  g_autoptr(GString) text = g_string_new("idle,spare,depth,price\n");
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (int row = 0; row < 300; row++) {
    float x[4];
    cas_random_fill(&random, x, 4, 1);
    g_string_append_printf(text, "%f,%f,%f,%f\n", x[0], x[1], x[2],
                           5000.0 * (x[2] > 0.4) + 100 * x[3]);
  }
  return cas_test_write("step.csv", text->str);
}

static void test_effect_is_in_the_users_terms(void) {
  g_autofree char *path = write_step();
  g_autoptr(CasRun) run = train(path, "cascor", "max-hidden=1");
  CasScene scene = cas_scene_new(run);
  CasCanvas canvas;
  open_canvas(&canvas, WIDTH, HEIGHT);
  const CasUnitEffect *effect =
      cas_unit_effect(&canvas, &scene, cas_scene_units(&canvas, &scene), 1);
  g_assert_cmpstr(effect->sources[0].name, ==, "depth");
  g_assert_cmpfloat(fabs(effect->sources[0].share), >, 0.8);
  g_assert_cmpint(effect->direction, ==, effect->sources[0].share > 0 ? 1 : -1);
  g_assert_cmpfloat_with_epsilon(effect->with.rmse, run->rmse[CAS_TRAIN], 1);
  g_assert_cmpfloat(effect->without.rmse, >, 2 * effect->with.rmse);
  close_canvas(&canvas);
}

/* A unit's part in a committee's sum is its part in its member's, times the member's share. */
static void test_unit_of_a_committee(void) {
  g_autoptr(CasProblem) problem = cas_test_made_up(CAS_MADE_UP_CURVE, 160, 4, 1);
  g_autoptr(CasRun) fresh =
      cas_test_train(problem, (CasTestPlan){"auto", .settings = "effort=quick", .seed = 1});
  const CasNetwork *committee = cas_test_network(fresh);
  CasScene scene = cas_scene_new(fresh);
  int checked = 0;
  for (scene.member = 1; scene.member <= committee->n_members; scene.member++) {
    CasCanvas canvas;
    open_canvas(&canvas, WIDTH, HEIGHT);
    CasUnits units = cas_scene_units(&canvas, &scene);
    if (committee->members[scene.member - 1].kind == CAS_KIND_CASCADE && units.n_units > 0) {
      const CasUnitEffect *effect = cas_unit_effect(&canvas, &scene, units, units.n_units);
      g_autofree float *values =
          cas_node_values(units.network, effect->node, 1, effect->plane->rows.inputs, 2);
      double weight = units.network->weights[units.network->n_weights - 1] *
                      committee->members[scene.member - 1].share;
      g_assert_cmpfloat_with_epsilon((effect->with.outputs[0] - effect->without.outputs[0]) -
                                         (effect->with.outputs[1] - effect->without.outputs[1]),
                                     weight * (values[0] - values[1]), 1e-4);
      checked += fabs(weight * (values[0] - values[1])) > 1e-3;
    }
    close_canvas(&canvas);
  }
  g_assert_cmpint(checked, >, 0);

  /* Its curves end on the figures that its status line gives. */
  scene = cas_scene_new(fresh);
  g_autofree char *status = cas_run_describe_score(fresh, cas_run_last_frame(fresh));
  g_autofree char *last = NULL;
  for (int x = WIDTH; !last || !strstr(last, "Test: "); x -= 2) {
    g_assert_cmpint(x, >, 0);
    g_free(last);
    last = hover("accuracy", &scene, x, HEIGHT / 2.0);
  }
  g_assert_cmpfloat_with_epsilon(number_after(last, "Test: "), number_after(status, "R² "), 6e-4);
}

static void test_old_runs(void) {
  g_autoptr(CasRun) run = cas_run_load(CAS_SOURCE_DIR "/tests/files/v1-cascor-iris.cascade", NULL);
  g_autofree char *name = name_plane(run);
  cas_assert_contains(name, "the largest weights");
  CasScene scene = scene_at(run, CAS_EVENT_SIZE_TRAINED, 1);
  CasCanvas canvas;
  open_canvas(&canvas, WIDTH, HEIGHT);
  CasUnits units = cas_scene_units(&canvas, &scene);
  g_autofree char *text = cas_describe_unit(cas_unit_effect(&canvas, &scene, units, 1), run->setup);
  cas_assert_contains(text, "without its training rows");

  g_autoptr(CasModel) model = cas_run_model(run);
  g_autoptr(CasPrediction) rows = cas_predict(
      cas_cases_load(model, "sample:iris", &(CasReadOptions){0}, NULL, NULL), NULL, NULL);
  g_autoptr(CasRun) given = cas_run_with_given_rows(run, rows, NULL);
  scene.run = given;
  const CasUnitEffect *effect = cas_unit_effect(&canvas, &scene, units, 1);
  g_autofree char *fuller = cas_describe_unit(effect, given->setup);
  cas_assert_contains(fuller, "of 150 given rows wrong");
  g_assert_cmpint(effect->with.n_wrong, <, 15);
  close_canvas(&canvas);

  g_autoptr(CasRun) planar =
      cas_run_load(CAS_SOURCE_DIR "/tests/files/v1-casper-surface.cascade", NULL);
  open_canvas(&canvas, WIDTH, HEIGHT);
  g_assert_cmpint(cas_plane_of(&canvas, planar)->rows.n_rows, ==, planar->setup->n_rows[CAS_TRAIN]);
  close_canvas(&canvas);
}

static void test_the_leader_becomes_the_unit(void) {
  g_autoptr(CasRun) trained =
      train("sample:two-spirals", "sibling-cascor", "max-hidden=4 activation=mixed");
  g_autoptr(GBytes) zip = cas_run_pack(trained, NULL);
  g_autoptr(CasRun) run = cas_run_unpack(zip, FALSE, NULL);
  for (int unit = 1; unit <= 4; unit++) {
    CasScene scene = scene_at(run, CAS_EVENT_UNIT_ADDED, unit);
    CasContest contest = cas_scene_contest(&scene);
    g_assert_cmpint(contest.unit, ==, unit);
    CasCanvas canvas;
    open_canvas(&canvas, WIDTH, HEIGHT);
    const CasMaps *pool = cas_contest_maps(&canvas, &scene, &contest, 20);
    const CasMaps *units =
        cas_maps_of(&canvas, &scene, cas_scene_frame(&scene)->event.network, 2, unit, 20);
    for (int i = 0; i < 10; i++)
      g_assert_cmpfloat_with_epsilon(
          cas_map_value(pool, pool->first_node + contest.leader, i / 10.0, i * 3 % 10 / 10.0),
          cas_map_value(units, 1 + unit, i / 10.0, i * 3 % 10 / 10.0), 1e-3);
    close_canvas(&canvas);
  }
}

static void test_large_pools_keep_no_weights(void) {
  g_autoptr(CasProblem) problem = cas_test_made_up(CAS_MADE_UP_LINE, 30, 300, 1);
  g_autoptr(CasRun) run = cas_test_train(
      problem, (CasTestPlan){"cascor", .settings = "max-hidden=1 candidates=64 epochs=5 "
                                                   "candidate-epochs=5"});
  CasScene scene = scene_at(run, CAS_EVENT_SEARCHING, 0);
  g_assert_null(cas_scene_frame(&scene)->event.candidates);
  g_autofree char *strip = hover("topology", &scene, 95, HEIGHT - 80);
  cas_assert_contains(strip, "Candidate 1\nScore: ");
}

static void assert_units_can_be_picked(const CasScene *scene, int width, int height) {
  CasCanvas canvas;
  open_canvas(&canvas, width, height);
  cas_figure_draw(cas_figure_find("topology", NULL), &canvas, scene);
  const CasTarget *targets = (const CasTarget *)canvas.targets->data;
  g_assert_cmpint(canvas.targets->len, ==, cas_scene_count_units(scene));
  for (guint a = 0; a < canvas.targets->len; a++) {
    CasRect box = targets[a].area;
    g_assert_cmpint(targets[a].id, ==, a + 1);
    g_assert_cmpfloat(box.width, >=, 12);
    g_assert_true(
        cas_rect_contains(cas_rect_inset(canvas.area, 0, 0, box.width, box.height), box.x, box.y));
    for (guint b = 0; b < a; b++)
      g_assert_cmpfloat(fmax(fabs(box.x - targets[b].area.x), fabs(box.y - targets[b].area.y)), >=,
                        box.width);
  }
  close_canvas(&canvas);
}

static void test_every_algorithm(void) {
  static const CasTestPlan plans[] = {
      {"cascor", .settings = "max-hidden=30 epochs=5 candidate-epochs=5"},
      {"casper", .settings = "max-hidden=3 epochs=30 prune=both"},
      {"layered-casper", .settings = "max-hidden=9 epochs=5"},
      {"mlp", .settings = "hidden=14,9 epochs=20"},
      {"mlp", .settings = "hidden=3 epochs=20 encoder=1 encoder-epochs=2"},
      {"linear", .settings = "epochs=20"},
      {"epnet", .settings = "population=3 generations=4 epochs=10 initial-epochs=10"}};
  g_autoptr(CasProblem) problem = cas_test_problem("sample:two-spirals", NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(plans); i++) {
    g_autoptr(CasRun) run = cas_test_train(problem, plans[i]);
    CasScene scene = cas_scene_new(run);
    for (CasEventKind drawn = CAS_EVENT_ENCODING; scene.frame >= 0; scene.frame--) {
      g_autofree char *sentence = cas_narrate(&scene);
      g_assert_true(g_str_has_suffix(sentence, "."));
      g_assert_cmpint(g_utf8_strlen(sentence, -1), <=, 90);
      CasEventKind kind = cas_scene_frame(&scene)->event.kind;
      if (kind == drawn || kind == CAS_EVENT_PRUNED || run->history.frames->len - scene.frame > 12)
        continue;
      drawn = kind;
      assert_units_can_be_picked(&scene, WIDTH, HEIGHT);
      assert_units_can_be_picked(&scene, 430, 260);
      g_free(hover("unit", &scene, WIDTH / 3.0, HEIGHT / 2.0));
    }
  }
}

static void test_curves(void) {
  g_autofree char *path = write_step();
  g_autoptr(CasRun) run =
      train(path, "cascor", "max-hidden=1 candidate-epochs=200 candidate-patience=0 epochs=30");
  CasScene scene = cas_scene_new(run);
  CasScene linear = scene_at(run, CAS_EVENT_SIZE_TRAINED, 0);
  double factor = cas_encoding_output(run->setup->encoding, 0)->factor;
  double rmse = sqrtf(cas_scene_frame(&linear)->event.measures.parts[CAS_TRAIN].loss) / factor;
  g_assert_cmpfloat(rmse, >, 1000);
  /* The pool trains for the middle three quarters of the run. */
  for (int x = 200; x <= 480; x += 70) {
    g_autofree char *text = hover("loss", &scene, x, HEIGHT / 2.0);
    g_assert_cmpfloat_with_epsilon(number_after(text, "Training: "), rmse, 1);
    cas_assert_contains(text, "0 hidden units");
  }
}

static cairo_surface_t *paint(const char *kind, const CasRun *run) {
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, WIDTH, HEIGHT);
  CasCanvas canvas;
  cas_canvas_init(&canvas, cairo_create(surface), cas_theme(FALSE), WIDTH, HEIGHT);
  CasScene scene = cas_scene_new(run);
  cas_figure_draw(cas_figure_find(kind, NULL), &canvas, &scene);
  close_canvas(&canvas);
  cairo_surface_flush(surface);
  return surface;
}

/* However wild the first epochs are, the rest is drawn on the same axis. */
static void test_wild_starts_leave_the_axes_sane(void) {
  g_autofree char *path = write_step();
  g_autoptr(CasRun) run = train(path, "mlp", "hidden=2 epochs=100");
  static const char *const kinds[] = {"loss", "accuracy"};
  for (gsize k = 0; k < G_N_ELEMENTS(kinds); k++) {
    cairo_surface_t *images[2];
    for (int i = 0; i < 2; i++) {
      for (int point = 0; point < 3 * CAS_N_PARTS; point++)
        g_array_index(run->history.points, CasPoint, point / CAS_N_PARTS)
            .measures.parts[point % CAS_N_PARTS]
            .loss = i ? 1600 : 16;
      images[i] = paint(kinds[k], run);
    }
    for (gsize row = 0; row < (gsize)HEIGHT * WIDTH * 4; row += (gsize)WIDTH * 4)
      g_assert_cmpmem(cairo_image_surface_get_data(images[0]) + row, AXIS_BYTES,
                      cairo_image_surface_get_data(images[1]) + row, AXIS_BYTES);
    cairo_surface_destroy(images[0]);
    cairo_surface_destroy(images[1]);
  }
}

static void test_one_connection(void) {
  g_autofree char *path = write_step();
  g_autoptr(CasRun) trained = train(path, "linear", NULL);
  g_autoptr(CasNetwork) bias = cas_cascade_new(3, 1, CAS_ACTIVATION_LINEAR);
  cas_network_add_mask(bias);
  g_autoptr(CasRun) run = cas_run_of_individual(trained, &(CasIndividual){.trained.network = bias});
  CasScene scene = cas_scene_new(run);
  CasCanvas canvas;
  open_canvas(&canvas, WIDTH, HEIGHT);
  cas_figure_draw(cas_figure_find("topology", NULL), &canvas, &scene);
  /* The caption is drawn last. */
  g_assert_cmpstr(pango_layout_get_text(canvas.layout), ==, "0 hidden units, 1 connection");
  close_canvas(&canvas);
}

static void test_links_to_the_output_stand_out(void) {
  g_autoptr(CasRun) run = train_spirals();
  g_autoptr(CasNetwork) network = cas_network_copy(cas_test_network(run));
  for (int w = 0; w < network->groups[network->n_groups - 1].first_weight; w++)
    network->weights[w] *= 100;
  g_autoptr(CasDiagram) diagram = cas_diagram_new(
      network, run->setup->encoding, cas_cascade_room((CasRect){0, 0, WIDTH, HEIGHT}), NULL);
  g_autofree gboolean *is_chief = cas_diagram_chief_links(diagram, 1);
  double most = 0;
  for (guint i = 0; i < diagram->links->len; i++) {
    const CasLink *link = &g_array_index(diagram->links, CasLink, i);
    if (link->to < diagram->first_output || link->from < diagram->first_hidden)
      continue;
    g_assert_true(is_chief[i]);
    most = fmax(most, link->emphasis);
  }
  g_assert_cmpfloat(most, >, 0.9);
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/watching/maps", test_maps_hold_the_units_outputs);
  g_test_add_func("/watching/pair", test_plane_is_the_pair_that_matters);
  g_test_add_func("/watching/projection", test_wide_data_is_projected);
  g_test_add_func("/watching/effect", test_effect_agrees_with_the_run);
  g_test_add_func("/watching/changed-unit", test_changed_unit_is_shown_as_it_was);
  g_test_add_func("/watching/early-curves", test_early_curves_have_room);
  g_test_add_func("/watching/users-terms", test_effect_is_in_the_users_terms);
  g_test_add_func("/watching/committee", test_unit_of_a_committee);
  g_test_add_func("/watching/old-runs", test_old_runs);
  g_test_add_func("/watching/leader", test_the_leader_becomes_the_unit);
  g_test_add_func("/watching/large-pools", test_large_pools_keep_no_weights);
  g_test_add_func("/watching/every-algorithm", test_every_algorithm);
  g_test_add_func("/watching/curves", test_curves);
  g_test_add_func("/watching/wild-starts", test_wild_starts_leave_the_axes_sane);
  g_test_add_func("/watching/one-connection", test_one_connection);
  g_test_add_func("/watching/output-links", test_links_to_the_output_stand_out);
  return g_test_run();
}
