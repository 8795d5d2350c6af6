/* Committees of all three kinds of member, made by hand so that what they say is known. */
#include "algorithms/committee.h"
#include "figures/committee.h"
#include "figures/figure.h"
#include "figures/memo.h"
#include "figures/readout.h"
#include "figures/response.h"
#include "figures/rule-text.h"
#include "figures/rules.h"
#include "figures/thumbnail.h"
#include "figures/unit-maps.h"
#include "network/size-text.h"
#include "tests/support/support.h"

#define STEPS_AN_INPUT 9
#define SHARPNESS 20

enum { AGE, CEMENT };

typedef struct {
  int n_noise; /* columns beside age and cement; with any, there is a colour too */
  int n_classes;
  int layer, n_rules;
} Shape;

static CasRun *train_linear(Shape shape) {
  g_autoptr(GString) text = g_string_new("age,cement,");
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (int i = 0; i < shape.n_noise; i++)
    g_string_append_printf(text, "<b>a long name of a column</b> %d,", i);
  g_string_append(text, shape.n_noise > 0 ? "colour,strength\n" : "strength\n");
  for (int row = 0; row < 200; row++) {
    g_string_append_printf(text, "%.2f,%.1f,", 100 * cas_random_unit(&random),
                           100 + 400 * cas_random_unit(&random));
    for (int i = 0; i < shape.n_noise; i++)
      g_string_append_printf(text, "%f,", cas_random_unit(&random));
    if (shape.n_noise > 0)
      g_string_append(text, row % 7 < 2 ? "red," : row % 7 < 4 ? "green," : "blue,");
    if (shape.n_classes > 0)
      g_string_append_printf(text, "grade %c\n", 'A' + row % shape.n_classes);
    else
      g_string_append_printf(text, "%f\n", 80 * cas_random_unit(&random));
  }
  g_autofree char *path = cas_test_write("mixes.csv", text->str);
  g_autoptr(CasProblem) problem = cas_test_problem(path, NULL);
  return cas_test_train(problem, (CasTestPlan){"linear", .seed = 1});
}

static void add_outputs(CasNetwork *network, const CasNetwork *linear, int first_source) {
  cas_network_add_group(network, linear->n_outputs, linear->groups->activation, first_source,
                        network->n_nodes - first_source);
}

static CasNetwork *randomise(CasNetwork *network) {
  CasRandom random = cas_random_new(network->n_weights, CAS_STREAM_SAMPLE);
  for (const CasGroup *group = network->groups; group < network->groups + network->n_groups;
       group++)
    for (int w = 0; w < group->n_units * (1 + group->n_sources); w++)
      network->weights[group->first_weight + w] =
          (float)(4 * (cas_random_unit(&random) - 0.5) / sqrt(group->n_sources));
  return network;
}

static CasNetwork *new_cascade(const CasNetwork *linear, int n_blocks) {
  CasNetwork *network = cas_network_new(linear->n_inputs, linear->n_outputs);
  for (int block = 0; block < n_blocks; block++)
    cas_network_add_group(network, MAX(1 << block, 2), CAS_ACTIVATION_GAUSSIAN, 0,
                          network->n_nodes);
  add_outputs(network, linear, 0);
  return randomise(network);
}

static CasNetwork *new_layers(const CasNetwork *linear, int size) {
  CasNetwork *network = cas_network_new(linear->n_inputs, linear->n_outputs);
  cas_network_add_group(network, size, CAS_ACTIVATION_SILU, 0, linear->n_inputs);
  for (int layer = 1; layer < 3; layer++)
    cas_network_add_group(network, size, CAS_ACTIVATION_SILU, network->n_nodes - size, size);
  add_outputs(network, linear, network->n_nodes - size);
  return randomise(network);
}

static int step_node(const CasNetwork *network, int input, int step) {
  return network->n_inputs + input * STEPS_AN_INPUT + step;
}

/* Age has steps at 7, 14, 21 and so on, and cement at 150, 200 and so on. */
static void add_steps(CasNetwork *network, const CasEncoding *encoding) {
  int n_steps = network->n_inputs * STEPS_AN_INPUT;
  g_autofree int *inputs = g_new0(int, n_steps);
  for (int i = 0; i < n_steps; i++)
    inputs[i] = i / STEPS_AN_INPUT;
  cas_network_add_listed(network, n_steps, CAS_ACTIVATION_SIGMOID, 1, inputs);
  for (int i = 0; i < n_steps; i++) {
    int step = 1 + i % STEPS_AN_INPUT;
    float *weights = cas_network_weights_into(network, network->n_inputs + i);
    float threshold = inputs[i] > CEMENT
                          ? 0.1f * (float)step
                          : cas_feature_encode(cas_encoding_input(encoding, inputs[i]),
                                               inputs[i] == AGE ? 7 * step : 100 + 50 * step);
    weights[0] = -SHARPNESS * threshold;
    weights[1] = SHARPNESS;
  }
}

/* The strongest rule is "age > 28 and cement ≤ 300", which adds 12 or speaks for the last class. */
static CasNetwork *new_rules(const CasRun *run, int n_rules) {
  const CasNetwork *linear = cas_test_network(run);
  CasNetwork *network = cas_network_new(linear->n_inputs, linear->n_outputs);
  CasRandom random = cas_random_new(2, CAS_STREAM_SAMPLE);
  add_steps(network, run->setup->encoding);
  int first_rule = network->n_nodes;
  for (int depth = 2; depth <= 5; depth += 3) {
    int count = n_rules / 2;
    g_autofree int *sources = g_new0(int, (gsize)count *depth);
    for (int i = 0; i < count * depth; i++)
      sources[i] = linear->n_inputs + cas_random_below(&random, first_rule - linear->n_inputs);
    sources[0] = step_node(network, AGE, 3);
    sources[1] = step_node(network, CEMENT, 3);
    cas_network_add_listed(network, count, CAS_ACTIVATION_LOGISTIC, depth, sources);
    for (int node = network->n_nodes - count; node < network->n_nodes; node++) {
      float *weights = cas_network_weights_into(network, node);
      weights[0] = -SHARPNESS * (float)(depth - 1) / 2;
      for (int place = 1; place <= depth; place++)
        weights[place] = place % 2 ? SHARPNESS : -SHARPNESS;
    }
  }
  add_outputs(network, linear, 0);
  for (int node = network->n_nodes - linear->n_outputs; node < network->n_nodes; node++)
    for (int rule = 0; rule < n_rules; rule++)
      cas_network_weights_into(network, node)[1 + first_rule + rule] =
          (float)(0.1 * (cas_random_unit(&random) - 0.5));
  const CasEncoding *encoding = run->setup->encoding;
  cas_network_weights_into(network, network->n_nodes - 1)[1 + first_rule] =
      encoding->classes->len > 0 ? 1 : (float)(12 * cas_encoding_output(encoding, 0)->factor);
  return network;
}

static CasEvent add_frame(CasRun *run, CasEventKind kind, CasNetwork *network, float loss) {
  CasEvent event = {kind, 10 * (int)run->history.frames->len, .network = network};
  for (int part = 0; part < CAS_N_PARTS; part++)
    event.measures.parts[part] =
        (CasTally){.loss = loss * (1 + 0.2f * (float)part), .wrong = 20 * loss};
  if (kind != CAS_EVENT_FINISHED)
    cas_history_add_point(
        &run->history, &(CasPoint){event.epoch, cas_network_hidden_units(network), event.measures});
  cas_history_add_frame(&run->history, cas_frame_new(&event));
  return event;
}

enum { LINEAR, SMALL_CASCADE, CASCADE, FEW_RULES, RULES, LAYERS, N_TRIED };

/* It has a frame for each of the networks above, and ends with a committee of four. */
static CasRun *new_search(Shape shape) {
  g_autoptr(CasRun) trained = train_linear(shape);
  const CasNetwork *linear = cas_test_network(trained);
  CasRun *run = cas_run_new(cas_setup_copy(trained->setup));
  run->setup->algorithm = cas_algorithm_find("auto", NULL, NULL);
  run->outcome = CAS_OUTCOME_NO_GAIN;
  CasNetwork *tried[] = {cas_network_copy(linear),
                         new_cascade(linear, 3),
                         new_cascade(linear, 5),
                         new_rules(trained, 10),
                         new_rules(trained, shape.n_rules),
                         new_layers(linear, shape.layer)};
  for (int i = 0; i < N_TRIED; i++)
    add_frame(run, CAS_EVENT_SIZE_TRAINED, tried[i], 0.7f - 0.05f * (float)i);
  CasNetwork *members[] = {tried[SMALL_CASCADE], tried[CASCADE], tried[RULES], tried[LAYERS]};
  g_autoptr(CasNetwork) committee =
      cas_committee_merge(members, (float[]){0.15f, 0.3f, 0.35f, 0.2f}, 4, FALSE);
  add_frame(run, CAS_EVENT_FINISHED, committee, 0.125f);
  for (int i = 0; i < N_TRIED; i++)
    cas_network_unref(tried[i]);
  return run;
}

static const CasNetwork *network_at(const CasRun *run, int frame) {
  return cas_history_frame(&run->history, frame)->event.network;
}

typedef struct {
  cairo_surface_t *surface;
  CasCanvas canvas;
} Drawing;

/* It requires ink inside, and none on the edge. */
static Drawing draw(const char *id, const CasScene *scene, int width, int height) {
  Drawing drawing = {.surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, width, height)};
  cas_canvas_init(&drawing.canvas, cairo_create(drawing.surface), cas_theme(TRUE), width, height);
  cas_figure_draw(cas_figure_find(id, NULL), &drawing.canvas, scene);
  cairo_surface_flush(drawing.surface);
  const guint32 *pixels = (const guint32 *)cairo_image_surface_get_data(drawing.surface);
  int inked = 0;
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) {
      if ((x == 0 || y == 0 || x == width - 1 || y == height - 1) && pixels[y * width + x])
        g_error("%s is clipped at %d, %d in frame %d", id, x, y, scene->frame);
      inked += pixels[y * width + x] != 0;
    }
  g_assert_cmpint(inked, >, 300);
  return drawing;
}

static void clear_drawing(Drawing *drawing) {
  g_assert_cmpint(cairo_status(drawing->canvas.cr), ==, CAIRO_STATUS_SUCCESS);
  cas_canvas_clear(&drawing->canvas);
  cairo_destroy(drawing->canvas.cr);
  cairo_surface_destroy(drawing->surface);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Drawing, clear_drawing)

static const char *point_at(Drawing *drawing, const char *id, const CasScene *scene, double x,
                            double y) {
  CasCanvas *canvas = &drawing->canvas;
  g_clear_pointer(&canvas->readout, g_free);
  canvas->has_pointer = TRUE;
  canvas->pointer_x = x;
  canvas->pointer_y = y;
  cas_figure_draw(cas_figure_find(id, NULL), canvas, scene);
  return canvas->readout ? canvas->readout : "";
}

static void assert_text(char *text, const char *expected) {
  g_assert_cmpstr(text, ==, expected);
  g_free(text);
}

static void assert_strongest(Shape shape, const char *effect) {
  g_autoptr(CasRun) run = train_linear(shape);
  g_autoptr(CasNetwork) network = new_rules(run, 200);
  g_autoptr(GArray) rules = cas_rank_rules(network);
  const CasRankedRule *first = &g_array_index(rules, CasRankedRule, 0);
  g_auto(GStrv) conditions = cas_rule_conditions(network, run->setup->encoding, first);
  g_assert_cmpuint(rules->len, ==, 200);
  assert_text(g_strjoinv("|", conditions), "age > 28|cement ≤ 300");
  assert_text(cas_describe_effect(run->setup->encoding, first), effect);
}

static void test_rules_read_in_own_units(void) {
  assert_strongest((Shape){.n_noise = 1}, "+12");
  assert_strongest((Shape){1, .n_classes = 2}, "grade B");
  assert_strongest((Shape){1, .n_classes = 3}, "grade C");
}

static void test_conditions(void) {
  g_autoptr(CasRun) run = train_linear((Shape){.n_noise = 1});
  const CasEncoding *encoding = run->setup->encoding;
  const CasFeature *age = cas_encoding_input(encoding, AGE);
  assert_text(cas_describe_condition(encoding, AGE, cas_feature_encode(age, 3.14159),
                                     cas_feature_encode(age, 56.04)),
              "3.14 < age ≤ 56");
  const CasFeature *colour = cas_encoding_input(encoding, 3);
  g_autofree char *is = g_strconcat("colour = ", colour->category, NULL);
  g_autofree char *is_not = g_strconcat("colour ≠ ", colour->category, NULL);
  assert_text(cas_describe_condition(encoding, 3, 0.2, INFINITY), is);
  assert_text(cas_describe_condition(encoding, 3, -INFINITY, 0.2), is_not);
  assert_text(cas_describe_condition(NULL, 1, -0.25, INFINITY), "code 2 > −0.25");
  assert_text(cas_describe_value(&(CasFeature){.low = 1e7, .high = 1e7 + 0.3}, 10000000.12345),
              "10000000.123");
}

static void test_status_names_the_kind(void) {
  static const char *const starts[] = {"Linear model ·",        "Cascade of 8 units ·",
                                       "Cascade of 32 units ·", "Set of 10 rules ·",
                                       "Set of 100 rules ·",    "Layered network of 3 × 32 units ·",
                                       "Kept 4 networks"};
  g_autoptr(CasRun) run = new_search((Shape){1, 0, 32, 100});
  for (int frame = 0; frame <= N_TRIED; frame++) {
    g_autofree char *status = cas_run_describe_frame(run, cas_history_frame(&run->history, frame));
    cas_assert_contains(status, starts[frame]);
  }
}

static void test_steps_fold_into_inputs(void) {
  g_autoptr(CasRun) run = train_linear((Shape){.n_noise = 20});
  g_autoptr(CasNetwork) network = new_rules(run, 2);
  g_autoptr(CasDiagram) diagram = cas_diagram_new(
      network, run->setup->encoding, (CasDiagramRoom){6, 9, 9, 9, .is_brief = TRUE}, NULL);
  g_assert_cmpint(diagram->first_hidden, ==, 7);
  g_assert_cmpint(diagram->first_output - diagram->first_hidden, ==, 2);
  g_assert_cmpstr(diagram->bands[1].label, ==, "age");
  g_assert_cmpstr(diagram->bands[2].label, ==, "cement");
  g_assert_cmpstr(diagram->bands[6].label, ==, "20 others");
  g_assert_cmpstr(diagram->bands[7].label, ==, "1");
}

static void test_thumbnails_lead_to_members(void) {
  g_autoptr(CasRun) run = new_search((Shape){1, 0, 32, 100});
  CasScene scene = cas_scene_new(run);
  /* The rules have the largest share of one member, but the cascades have more together. */
  g_assert_cmpint(cas_scene_member(&scene), ==, 1);
  g_auto(Drawing) drawing = draw("topology", &scene, 600, 400);
  /* The thumbnails come before the units of the member that is shown. */
  g_assert_cmpuint(drawing.canvas.targets->len, ==, 3 + cas_scene_count_units(&scene));
  CasTarget targets[3];
  memcpy(targets, drawing.canvas.targets->data, sizeof targets);
  static const char *const names[] = {"Cascade of 8 units", "Layered network of 3 × 32 units",
                                      "Set of 100 rules"};
  cas_assert_contains(
      point_at(&drawing, "topology", &scene, targets[0].area.x + 9, targets[0].area.y + 9),
      "2 members, with 45% of the answer");
  for (int i = 0; i < 3; i++) {
    scene.member = targets[i].id;
    assert_text(cas_network_describe(cas_shown_member(&drawing.canvas, &scene)), names[i]);
  }
}

static void test_response_is_the_models(void) {
  g_autoptr(CasRun) run = new_search((Shape){0, 0, 32, 10});
  CasNetwork *linear = (CasNetwork *)network_at(run, LINEAR);
  const CasEncoding *encoding = run->setup->encoding;
  const CasFeature *age = cas_encoding_input(encoding, AGE);
  const CasFeature *strength = cas_encoding_output(encoding, 0);
  /* From 10 at the least age to 30 at the greatest. */
  linear->weights[1 + AGE] =
      (float)(20 * strength->factor / (age->factor * (age->high - age->low)));
  linear->weights[1 + CEMENT] = 0;
  linear->weights[0] = cas_feature_encode(strength, 10) -
                       linear->weights[1 + AGE] * cas_feature_encode(age, age->low);
  CasScene scene = {run, LINEAR, .arrival = 1, .zoom = 1};
  g_auto(Drawing) drawing = draw("topology", &scene, 400, 300);
  const char *readout = "";
  for (int y = 30; y < 290 && !g_str_has_prefix(readout, "age from"); y += 10)
    readout = point_at(&drawing, "topology", &scene, 70, y);
  cas_assert_contains(readout, "strength lies between 10 and 30");
}

static void test_flags_have_no_curve(void) {
  g_autoptr(CasProblem) problem = cas_test_problem("sample:parity-4", NULL);
  g_autoptr(CasRun) run = cas_test_train(problem, (CasTestPlan){"linear", .seed = 1});
  CasResponses responses = {run->setup->encoding, cas_test_network(run), 0};
  g_assert_false(cas_band_has_response(&responses, &(CasBand){CAS_BAND_INPUT, 0, .n_nodes = 1}));
}

static void test_curves_end_on_the_result(void) {
  g_autoptr(CasRun) run = new_search((Shape){1, 0, 32, 1000});
  CasScene scene = cas_scene_new(run);
  g_autofree char *score = g_strdup_printf(
      "Test: %.4g",
      cas_setup_score(run->setup, &cas_run_last_frame(run)->event.measures, CAS_TEST));
  static const char *const ids[] = {"accuracy", "accuracy-by-units"};
  for (gsize i = 0; i < G_N_ELEMENTS(ids); i++) {
    g_auto(Drawing) drawing = draw(ids[i], &scene, 600, 400);
    point_at(&drawing, ids[i], &scene, 570, 200);
    g_autofree char *readout = cas_describe_readout(&drawing.canvas);
    cas_assert_contains(readout, score);
  }
}

static void test_every_moment_fits(void) {
  static const Shape shapes[] = {{0, 3, 32, 60}, {40, 2, 64, 400}, {3, 0, 32, 60}};
  static const char *const ids[] = {"topology", "grid", "loss", "loss-by-units"};
  for (gsize s = 0; s < G_N_ELEMENTS(shapes); s++) {
    g_autoptr(CasRun) run = new_search(shapes[s]);
    for (int moment = 0; moment < N_TRIED + 4; moment++) {
      CasScene scene = cas_scene_new(run);
      scene.frame = MIN(moment, N_TRIED);
      scene.member = MAX(moment - N_TRIED + 1, 0);
      scene.arrival = moment == CASCADE ? 0.4 : 1;
      for (gsize i = 0; i < G_N_ELEMENTS(ids); i++) {
        g_auto(Drawing) small = draw(ids[i], &scene, 260, 200);
        point_at(&small, ids[i], &scene, 100, 120);
      }
      G_GNUC_UNUSED g_auto(Drawing) tall = draw("topology", &scene, 320, 340);
    }
  }
}

static void test_largest_committee(void) {
  g_autoptr(CasRun) run = new_search((Shape){0, 0, 256, 20000});
  CasScene scene = cas_scene_new(run);
  scene.member = 3;
  g_auto(Drawing) drawing = draw("topology", &scene, 600, 400);
  /* Pointing works nothing out again, and another subject takes the place of this one's memos. */
  guint n_memos = drawing.canvas.memos->len;
  cas_memos_sweep(drawing.canvas.memos);
  const char *readout = "";
  for (int y = 60; y < 150 && !strstr(readout, "→"); y += 10)
    readout = point_at(&drawing, "topology", &scene, 100, y);
  g_assert_cmpstr(readout, ==, "age > 28\ncement ≤ 300\n→ +12");
  g_assert_cmpuint(drawing.canvas.memos->len, ==, n_memos);
  cas_memos_sweep(drawing.canvas.memos);
  cas_memos_sweep(drawing.canvas.memos);
  g_assert_cmpuint(drawing.canvas.memos->len, ==, 0);

  scene.frame = RULES;
  G_GNUC_UNUSED g_auto(Drawing) surface = draw("surface", &scene, 400, 400);
  g_autoptr(CasDiagram) diagram =
      cas_thumbnail_diagram(run->setup->encoding, cas_test_network(run), CAS_THUMBNAIL_MAX_BANDS);
  int from_bias = 0;
  for (guint i = 0; i < diagram->links->len; i++) {
    const CasLink *link = &g_array_index(diagram->links, CasLink, i);
    from_bias += link->from == 0 ? link->n_weights : 0;
  }
  g_assert_cmpint(from_bias, ==, cas_network_hidden_units(cas_test_network(run)) + 1);
}

static void test_frontier(void) {
  g_autoptr(CasRun) run = new_search((Shape){1, 0, 32, 100});
  CasScene scene = cas_scene_new(run);
  g_assert_nonnull(cas_figure_run_objection(cas_figure_find("frontier", NULL), run));
  run->frontier = cas_frontier_new();
  run->frontier->linear_loss = 0.8;
  for (int frame = 0; frame <= N_TRIED; frame += 2) {
    CasNetwork *network = cas_network_ref((CasNetwork *)network_at(run, frame));
    CasFrontierPoint point = {{.network = network}, 10 << frame, .loss = 0.8 - 0.1 * frame};
    g_array_append_val(run->frontier->points, point);
  }
  run->chosen_point = 3;
  g_auto(Drawing) drawing = draw("frontier", &scene, 240, 150);
  g_assert_cmpuint(drawing.canvas.targets->len, ==, 4);
  CasTarget second = g_array_index(drawing.canvas.targets, CasTarget, 1);
  g_assert_cmpint(second.id, ==, 1);
  g_autofree char *expected =
      g_strdup_printf("Cascade of 32 units\nConnections: 40, RMSE: %.4g",
                      sqrt(0.6) / cas_encoding_output(run->setup->encoding, 0)->factor);
  g_assert_cmpstr(point_at(&drawing, "frontier", &scene, second.area.x + second.area.width / 2, 60),
                  ==, expected);
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/committee-figures/rules", test_rules_read_in_own_units);
  g_test_add_func("/committee-figures/conditions", test_conditions);
  g_test_add_func("/committee-figures/status", test_status_names_the_kind);
  g_test_add_func("/committee-figures/steps", test_steps_fold_into_inputs);
  g_test_add_func("/committee-figures/thumbnails", test_thumbnails_lead_to_members);
  g_test_add_func("/committee-figures/response", test_response_is_the_models);
  g_test_add_func("/committee-figures/flags", test_flags_have_no_curve);
  g_test_add_func("/committee-figures/curves", test_curves_end_on_the_result);
  g_test_add_func("/committee-figures/fits", test_every_moment_fits);
  g_test_add_func("/committee-figures/largest", test_largest_committee);
  g_test_add_func("/committee-figures/frontier", test_frontier);
  return g_test_run();
}
