#include "core/file.h"
#include "core/zip.h"
#include "figures/figure.h"
#include "model/results.h"
#include "model/scores.h"
#include "network/members.h"
#include "network/metrics.h"
#include "network/sketch.h"
#include "run/assessment.h"
#include "run/run-file.h"
#include "run/threshold.h"
#include "tests/support/support.h"

#define SAMPLE(name) CAS_SOURCE_DIR "/tests/files/" name ".cascade"

static GBytes *contents(const char *path) {
  g_autoptr(GFile) file = g_file_new_for_path(path);
  return g_file_load_bytes(file, NULL, NULL, NULL);
}

static void test_round_trip_is_whole(void) {
  for (int i = 0; i < 4; i++) {
    g_autoptr(CasProblem) problem =
        cas_test_problem(i % 2 ? "sample:surface" : "sample:iris", NULL);
    g_autoptr(CasRun) run = cas_test_train(
        problem, (CasTestPlan){i / 2 ? "epnet" : "cascor",
                               .settings = i / 2 ? "max-hidden=3 generations=20" : "max-hidden=3",
                               .seed = G_MAXINT64});
    g_autofree char *first = cas_test_path("first.cascade");
    g_autofree char *second = cas_test_path("second");
    g_assert_true(cas_run_save(run, first, NULL));
    g_autoptr(CasRun) loaded = cas_run_load(first, NULL);
    g_assert_true(cas_run_save(loaded, second, NULL));
    g_assert_true(cas_is_run_file(second));
    g_autoptr(GBytes) before = contents(first);
    g_autoptr(GBytes) after = contents(second);
    g_assert_true(g_bytes_equal(before, after));
    g_assert_cmpuint(loaded->setup->seed, ==, G_MAXINT64);
    g_assert_cmpint(loaded->history.frames->len, ==, run->history.frames->len);
    g_assert_cmpint(loaded->history.points->len, ==, run->history.points->len);
    g_assert_cmpint(cas_settings_int(loaded->setup->settings, "max-hidden"), ==, 3);
  }
}

/* The saved network, on the rows that its seed gives, must still make the saved mistakes. */
static void assert_sample(const char *path, const char *source, const char *algorithm, int units) {
  g_autoptr(GError) error = NULL;
  g_autoptr(CasRun) run = cas_run_load(path, &error);
  g_assert_no_error(error);
  g_assert_cmpstr(run->setup->algorithm->id, ==, algorithm);
  g_assert_cmpint(cas_network_hidden_units(cas_test_network(run)), ==, units);
  g_assert_cmpint(run->history.points->len, >, 5);

  g_autoptr(CasProblem) problem = cas_test_problem(source, NULL);
  g_autoptr(CasSplit) split = cas_split_new(problem, run->setup->seed);
  g_autoptr(CasEncoding) encoding = NULL;
  g_autoptr(CasDataset) data = cas_encode(problem, split, CAS_SCALING_STANDARD, &encoding, NULL);
  g_assert_cmpfloat_with_epsilon(cas_encoding_input(run->setup->encoding, 1)->factor,
                                 cas_encoding_input(encoding, 1)->factor, 1e-12);
  g_autofree double *errors =
      cas_test_squared_errors(cas_test_network(run), &data->parts[CAS_TEST]);
  double loss = 0;
  for (int o = 0; o < data->n_outputs; o++)
    loss += errors[o] / data->n_outputs / data->parts[CAS_TEST].n_rows;
  g_assert_cmpfloat_with_epsilon(loss, cas_run_last_frame(run)->event.measures.parts[CAS_TEST].loss,
                                 1e-5);
}

static void test_version_1_opens(void) {
  assert_sample(SAMPLE("v1-cascor-iris"), "sample:iris", "cascor", 1);
  assert_sample(SAMPLE("v1-casper-surface"), "sample:surface", "casper", 2);
  assert_sample(SAMPLE("v1-epnet-iris"), "sample:iris", "epnet", 2);
}

/* Beside each sample is what `predict --with-data` gave in the release that saved it, with
 * `--interval 90` where it could. */
static void assert_predicts_as_recorded(const CasRun *run, const char *name) {
  g_autofree char *path =
      g_strconcat(CAS_SOURCE_DIR "/tests/files/predictions/", name, ".csv", NULL);
  g_autoptr(CasModel) model = cas_run_model(run);
  g_autoptr(CasPrediction) prediction =
      cas_predict(cas_cases_load(model, path, &(CasReadOptions){0}, NULL, NULL), NULL, NULL);
  g_autofree char *recorded = NULL;
  g_assert_true(g_file_get_contents(path, &recorded, NULL, NULL));
  g_autofree char *csv = cas_prediction_to_csv(prediction, FALSE, model->intervals ? 90 : 0);
  g_auto(GStrv) wanted = g_strsplit(recorded, "\n", -1);
  g_auto(GStrv) got = g_strsplit(csv, "\n", -1);
  g_assert_cmpuint(g_strv_length(got), ==, g_strv_length(wanted));
  for (int line = 0; *got[line]; line++) {
    g_auto(GStrv) wanted_cells = g_strsplit(wanted[line], ",", -1);
    g_auto(GStrv) cells = g_strsplit(got[line], ",", -1);
    for (int c = 0; cells[c]; c++) {
      char *end = NULL;
      double number = g_ascii_strtod(wanted_cells[c], &end);
      if (*end || end == wanted_cells[c])
        g_assert_cmpstr(cells[c], ==, wanted_cells[c]);
      else
        g_assert_cmpfloat_with_epsilon(g_ascii_strtod(cells[c], NULL), number,
                                       1e-5 * fmax(fabs(number), 1));
    }
  }
}

static void test_samples_predict_the_same(void) {
  static const char *const names[] = {
      "v1-cascor-iris",         "v1-casper-surface",      "v1-encoder-wine",
      "v1-epnet-iris",          "v1-mlp-mixed",           "v1-study/runs/d1-a1-t1",
      "v1-study/runs/d1-a1-t2", "v1-study/runs/d1-a2-t1", "v1-study/runs/d1-a2-t2",
      "v2-casper-mixed",        "v3-cascor-sales",        "v3-auto-iris",
      "v3-auto-committee",      "v4-auto-prices",         "v4-cascor-faults",
      "v2-auto-wine",           "v5-rcc-levels"};
  for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
    g_autofree char *path = g_strconcat(CAS_SOURCE_DIR "/tests/files/", names[i], ".cascade", NULL);
    g_autofree char *name = g_path_get_basename(names[i]);
    g_autoptr(GError) error = NULL;
    g_autoptr(CasRun) run = cas_run_load(path, &error);
    g_assert_no_error(error);
    assert_predicts_as_recorded(run, name);
    g_autoptr(GBytes) zip = cas_run_pack(run, NULL);
    g_autoptr(CasRun) again = cas_run_unpack(zip, FALSE, NULL);
    g_assert_cmpuint(again->history.frames->len, ==, run->history.frames->len);
    assert_predicts_as_recorded(again, name);
  }
}

/* The steps that it was saved with are those that its release worked out. */
static void test_forecaster_goes_on_the_same(void) {
  g_autoptr(CasRun) run = cas_run_load(SAMPLE("v5-casper-shops"), NULL);
  const CasForecast *saved = run->forecast;
  g_autoptr(CasForecast) again = cas_forecast_continue(saved, saved->history, NULL);
  g_assert_cmpuint(again->ahead->len, ==, 2);
  for (int s = 0; s < 2; s++)
    for (int h = 0; h < saved->horizon; h++) {
      const CasForecastStep *wanted = &cas_outlook_at(saved->ahead, s)->steps[h];
      const CasForecastStep *step = &cas_outlook_at(again->ahead, s)->steps[h];
      g_assert_cmpfloat_with_epsilon(step->prediction, wanted->prediction, 1e-3);
      g_assert_cmpfloat_with_epsilon(step->low, wanted->low, 1e-3);
      g_assert_cmpfloat_with_epsilon(step->high, wanted->high, 1e-3);
    }
}

static void test_pictures_are_classed_the_same(void) {
  g_autoptr(CasRun) run = cas_run_load(SAMPLE("v5-symlocc-bars"), NULL);
  const CasNetwork *network = cas_test_network(run);
  g_assert_nonnull(network->ties);
  g_assert_cmpint(run->setup->encoding->pictures->shape.width, ==, 16);
  const CasRows *rows = &run->setup->kept[CAS_TEST]->encoded;
  g_assert_cmpint(rows->n_rows, ==, run->setup->n_rows[CAS_TEST]);
  g_autofree int *classes = cas_classify(network, rows);
  g_assert_cmpmem(classes, rows->n_rows * sizeof(int), rows->labels, rows->n_rows * sizeof(int));
}

static void test_samples_say_the_same(void) {
  g_autoptr(CasRun) run = cas_run_load(SAMPLE("v3-cascor-sales"), NULL);
  g_auto(CasAssessment) assessment = cas_run_assess(run);
  g_assert_cmpint(run->setup->split_by, ==, CAS_SPLIT_TIME);
  g_assert_cmpstr(assessment.headline, ==, "RMSE 1.235 on 28 test rows");
  g_assert_cmpstr(assessment.context, ==,
                  "95% interval 0.9372 to 1.812 · baseline 34.24 (the training mean)");
  g_autoptr(CasRun) old = cas_run_load(SAMPLE("v2-casper-mixed"), NULL);
  g_auto(CasAssessment) bare = cas_run_assess(old);
  cas_assert_contains(bare.headline, "test rows");
  g_assert_null(bare.context);
}

static void test_version_4_opens(void) {
  g_autoptr(CasRun) prices = cas_run_load(SAMPLE("v4-auto-prices"), NULL);
  g_autoptr(CasModel) model = cas_run_model(prices);
  g_autoptr(CasPrediction) prediction =
      cas_predict(cas_kept_rows_cases(prices->setup->kept[CAS_TEST], model), NULL, NULL);
  g_assert_cmpint(prediction->n_rows, ==, prices->setup->n_rows[CAS_TEST]);
  g_assert_cmpfloat_with_epsilon(cas_prediction_scores(prediction, 0).rmse, prices->rmse[CAS_TEST],
                                 1e-3);
  g_autoptr(CasRun) faults = cas_run_load(SAMPLE("v4-cascor-faults"), NULL);
  g_auto(CasAssessment) assessment = cas_run_assess(faults);
  cas_assert_contains(assessment.threshold, "for the best F1");
  g_autoptr(CasRun) again = cas_run_with_threshold(faults, faults->certainty.threshold, NULL);
  g_assert_cmpint(again->certainty.threshold.step, ==, faults->certainty.threshold.step);
  g_assert_cmpfloat(again->scores[CAS_TEST].error, ==, faults->scores[CAS_TEST].error);

  g_autoptr(CasRun) old = cas_run_load(SAMPLE("v3-cascor-sales"), NULL);
  g_assert_null(old->setup->kept[CAS_TRAIN]);
  g_assert_null(old->certainty.intervals);
}

static CasRun *load_altered(GBytes *json, GBytes *numbers, GError **error) {
  const CasZipEntry entries[] = {{CAS_RUN_JSON, json}, {CAS_RUN_NUMBERS, numbers}};
  g_autoptr(GBytes) zip = cas_zip_pack(entries, 2, NULL);
  g_autofree char *path = cas_test_path("altered.cascade");
  g_assert_true(cas_file_write(path, g_bytes_get_data(zip, NULL), g_bytes_get_size(zip), NULL));
  return cas_run_load(path, error);
}

static GBytes *entry_of(const char *path, const char *name) {
  g_autoptr(GBytes) zip = contents(path);
  return cas_zip_extract(zip, name, G_MAXSIZE, NULL);
}

static CasRun *load_changed(const char *path, const char *from, const char *to, GError **error) {
  g_autoptr(GBytes) json = entry_of(path, CAS_RUN_JSON);
  g_autoptr(GBytes) numbers = entry_of(path, CAS_RUN_NUMBERS);
  GString *text = g_string_new_len(g_bytes_get_data(json, NULL), (gssize)g_bytes_get_size(json));
  g_assert_cmpint(g_string_replace(text, from, to, 1), ==, 1);
  g_autoptr(GBytes) altered = g_string_free_to_bytes(text);
  return load_altered(altered, numbers, error);
}

static void test_wrong_members_are_named(void) {
  static const char *const old = SAMPLE("v1-cascor-iris");
  static const char *const new = SAMPLE("v2-casper-mixed");
  static const char *const scored = SAMPLE("v3-auto-iris");
  static const char *const merged = SAMPLE("v3-auto-committee");
  static const char *const prices = SAMPLE("v4-auto-prices");
  static const char *const faults = SAMPLE("v4-cascor-faults");
  const struct {
    const char *path, *from, *to, *message;
  } changes[] = {
      {old, "\"version\":1", "\"version\":99", "newer Cascade Lab"},
      {old, "\"cascor\"", "\"future\"", "newer Cascade Lab"},
      {old, "\"sources\":4", "\"sources\":400", "“sources” is missing or wrong"},
      {old, "\"shape\":0", "\"shape\":77", "“shapes”"},
      {old, "\"frames\"", "\"other\"", "“frames”"},
      {old, "{", "[", "not a saved run"},
      {new, "\"after\":-1", "\"after\":0", "“after”"},
      {new, "\"last_group\":0", "\"last_group\":77", "“last_group”"},
      {new, "\"effects\":[", "\"effects\":[1,", "“effects”"},
      {new, "\"kind\":\"no-category\"", "\"kind\":\"gap\",\"fill\":0", "“kind”"},
      {new, "\"category\":\"", "\"category\":\"no ", "“category”"},
      {scored, "\"baseline\":[", "\"baseline\":[0,", "“baseline”"},
      {scored, "\"baseline\":[", "\"baseline\":[3],\"other\":[", "“baseline”"},
      {scored, "\"split_by\":\"", "\"split_by\":\"not ", "“split_by”"},
      {new, "\"first_source\":0", "\"first_source\":-1", "“first_source”"},
      {scored, "\"first_source\":0", "\"first_source\":-1", "“listed”"},
      {merged, "\"first_source\":-1", "\"first_source\":0", "“listed”"},
      {merged, "\"kind\":\"rules\"", "\"kind\":\"committee\"", "“committee”"},
      {merged, "\"share\":", "\"share\":null,\"other\":", "“committee”"},
      {merged, "\"first_group\":", "\"first_group\":999,\"other\":", "“first_group”"},
      {merged, "\"shared_group\":-1", "\"shared_group\":99", "“shared_group”"},
      {prices, "\"floats\":{", "\"floats\":{\"at\":0,\"count\":1},\"other\":{", "“kept_rows”"},
      {prices, "\"words\":[\"", "\"words\":[],\"other\":[\"", "“words”"},
      {prices, "\"intervals\":{\"rows\":", "\"intervals\":{\"rows\":9", "“intervals”"},
      {faults, "\"step\":", "\"step\":0,\"other\":", "“step”"},
      {faults, "\"probabilities\":{\"train", "\"probabilities\":{\"other", "“probabilities”"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(changes); i++) {
    g_autoptr(GError) error = NULL;
    g_assert_null(load_changed(changes[i].path, changes[i].from, changes[i].to, &error));
    cas_assert_contains(error->message, changes[i].message);
  }
}

static void test_committee_keeps_its_members(void) {
  g_autoptr(CasRun) run = cas_run_load(SAMPLE("v3-auto-committee"), NULL);
  const CasNetwork *network = cas_test_network(run);
  const CasKind kinds[] = {CAS_KIND_RULES, CAS_KIND_LAYERS, CAS_KIND_CASCADE, CAS_KIND_CASCADE};
  g_assert_cmpint(network->n_members, ==, G_N_ELEMENTS(kinds));
  for (int m = 0; m < network->n_members; m++) {
    g_autoptr(CasNetwork) member = cas_network_member(network, m);
    g_assert_cmpint(cas_network_kind(member), ==, kinds[m]);
  }
  g_autoptr(GBytes) zip = cas_run_pack(run, NULL);
  g_autoptr(CasRun) again = cas_run_unpack(zip, FALSE, NULL);
  g_assert_true(cas_test_same_network(cas_test_network(again), network));

  /* A unit that reads itself. */
  const CasGroup *steps = &network->groups[network->members->first_group];
  network->sources[steps->first_weight + 1] = steps->first_node;
  g_autoptr(GError) error = NULL;
  g_assert_null(cas_run_pack(run, &error));
  cas_assert_contains(error->message, "would not open again");
}

static void test_settings_never_stop_a_run_opening(void) {
  static const char *const changes[][2] = {
      {"\"scaling\":", "\"unheard-of\":"},
      {"\"scaling\":\"", "\"scaling\":\"unheard-of "},
      {"\"scaling\":", "\"scaling\":7,\"other\":"},
  };
  for (gsize i = 0; i < G_N_ELEMENTS(changes); i++) {
    g_autoptr(CasRun) run =
        load_changed(SAMPLE("v2-casper-mixed"), changes[i][0], changes[i][1], NULL);
    g_assert_nonnull(run);
    assert_predicts_as_recorded(run, "v2-casper-mixed");
  }
}

/* Iris's run with an empty replay. */
static CasRun *new_blank_run(void) {
  g_autoptr(CasRun) sample = cas_run_load(SAMPLE("v1-cascor-iris"), NULL);
  CasRun *run = cas_run_new(cas_setup_ref(sample->setup));
  run->outcome = CAS_OUTCOME_SIZE_LIMIT;
  return run;
}

/* Adds a network of `n_groups` hidden groups, as a cascade or as layers, as a run records it. */
static void add_frame(CasRun *run, int n_groups, int size, gboolean layered, gboolean last) {
  g_autoptr(CasNetwork) network = cas_network_new(4, 3);
  for (int g = 0; g <= n_groups; g++) {
    int first = layered && g > 0 ? network->n_nodes - size : 0;
    cas_network_add_shape(
        network, (CasGroup){.n_units = g < n_groups ? size : 3, first, network->n_nodes - first});
  }
  network->weights = g_new0(float, network->n_weights);
  g_autoptr(CasNetwork) kept =
      cas_network_is_large(network) ? cas_network_sketch(network, last) : cas_network_ref(network);
  g_ptr_array_add(run->history.frames,
                  cas_frame_new(&(CasEvent){last ? CAS_EVENT_FINISHED : CAS_EVENT_UNIT_ADDED,
                                            .network = kept}));
}

static void test_size_follows_the_units(void) {
  const int n_units = 400;
  g_autoptr(CasRun) run = new_blank_run();
  for (int units = 1; units <= n_units; units++)
    add_frame(run, units, 1, FALSE, units == n_units);
  g_autoptr(GBytes) zip = cas_run_pack(run, NULL);
  g_autoptr(GBytes) json = cas_zip_extract(zip, CAS_RUN_JSON, G_MAXSIZE, NULL);
  g_assert_cmpuint(g_bytes_get_size(json), <, (gsize)500 * n_units);
  g_autoptr(CasRun) loaded = cas_run_unpack(zip, FALSE, NULL);
  g_assert_cmpint(loaded->history.frames->len, ==, n_units);
  for (int i = 0; i < n_units; i++)
    g_assert_cmpint(cas_history_frame(&loaded->history, i)->event.network->n_groups, ==, i + 2);
}

/* Release 0.1.0 wrote such files for long cascades, and refused them for their size. The shapes
 * here are padded, to be as long as theirs and quicker to read. */
static void test_long_version_1_opens(void) {
  g_autoptr(GString) shapes = g_string_new("}]}");
  g_autofree char *padding = g_strnfill(1 << 20, ' ');
  for (int i = 0; i < 70; i++)
    g_string_append_printf(shapes,
                           ",{\"groups\":[%s{\"units\":3,\"activation\":\"linear\","
                           "\"first_source\":0,\"sources\":4}]}",
                           padding);
  g_string_append(shapes, "]}");
  g_autoptr(GError) error = NULL;
  g_autoptr(CasRun) run = load_changed(SAMPLE("v1-cascor-iris"), "}]}]}", shapes->str, &error);
  g_assert_no_error(error);
  assert_predicts_as_recorded(run, "v1-cascor-iris");
}

static void test_what_saves_opens(void) {
  g_autofree char *path = cas_test_path("limits.cascade");
  /* The reader takes no sketch of so many layers. */
  g_autoptr(CasRun) deep = new_blank_run();
  for (int frame = 0; frame < 3; frame++)
    add_frame(deep, 70, 32, TRUE, frame == 2);
  g_assert_true(cas_run_save(deep, path, NULL));
  g_autoptr(CasRun) thinned = cas_run_load(path, NULL);
  g_assert_cmpint(thinned->history.frames->len, ==, 1);
  g_assert_true(cas_test_same_network(cas_test_network(thinned), cas_test_network(deep)));

  g_autoptr(GBytes) before = contents(path);
  g_autoptr(CasRun) wide = new_blank_run();
  add_frame(wide, 1, 1000000, TRUE, TRUE);
  g_autoptr(GError) error = NULL;
  g_assert_false(cas_run_save(wide, path, &error));
  cas_assert_contains(error->message, "would not open again");
  g_autoptr(GBytes) after = contents(path);
  g_assert_true(g_bytes_equal(before, after));
}

static GBytes *scramble(GBytes *bytes, CasRandom *random, gboolean digits) {
  gsize size = g_bytes_get_size(bytes);
  char *copy = g_memdup2(g_bytes_get_data(bytes, NULL), size);
  for (int changed = 0; changed < (digits ? 1 : 12);) {
    char *byte = copy + cas_random_below(random, (int)size);
    if (digits && !g_ascii_isdigit(*byte))
      continue;
    *byte = (char)(digits ? '0' + cas_random_below(random, 10) : cas_random_below(random, 256));
    changed++;
  }
  return g_bytes_new_take(copy, size);
}

static void draw_everything(const CasRun *run) {
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, 300, 200);
  cairo_t *cr = cairo_create(surface);
  CasScene scene = cas_scene_new(run);
  for (int i = 0; cas_figure_at(i); i++) {
    g_auto(CasCanvas) canvas;
    cas_canvas_init(&canvas, cr, cas_theme(FALSE), 300, 200);
    if (!cas_figure_objection(cas_figure_at(i), run->setup))
      cas_figure_draw(cas_figure_at(i), &canvas, &scene);
  }
  g_assert_cmpint(cairo_status(cr), ==, CAIRO_STATUS_SUCCESS);
  cairo_destroy(cr);
  cairo_surface_destroy(surface);
}

static void predict_kept_rows(const CasRun *run) {
  const CasKeptRows *kept = run->setup->kept[CAS_TEST];
  g_autoptr(CasModel) model = cas_run_model(run);
  g_autoptr(CasPrediction) prediction =
      kept ? cas_predict(cas_kept_rows_cases(kept, model), NULL, NULL) : NULL;
  if (prediction)
    g_free(cas_prediction_to_csv(prediction, TRUE, 90));
}

static void continue_forecast(const CasForecast *forecast) {
  g_autoptr(CasForecast) again =
      forecast ? cas_forecast_continue(forecast, forecast->history, NULL) : NULL;
  if (!again)
    return;
  g_free(cas_forecast_to_csv(again));
  g_ptr_array_unref(cas_forecast_describe(again));
}

static void test_damage_is_refused_or_harmless(void) {
  static const char *const samples[] = {SAMPLE("v1-cascor-iris"),  SAMPLE("v1-casper-surface"),
                                        SAMPLE("v1-epnet-iris"),   SAMPLE("v2-casper-mixed"),
                                        SAMPLE("v4-auto-prices"),  SAMPLE("v4-cascor-faults"),
                                        SAMPLE("v5-casper-shops"), SAMPLE("v5-rcc-levels")};
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (int trial = 0; trial < 240; trial++) {
    const char *path = samples[trial / 2 % G_N_ELEMENTS(samples)];
    g_autoptr(GBytes) json = entry_of(path, CAS_RUN_JSON);
    g_autoptr(GBytes) numbers = entry_of(path, CAS_RUN_NUMBERS);
    g_autoptr(GBytes) altered = scramble(trial % 2 ? json : numbers, &random, trial % 2);
    g_autoptr(GError) error = NULL;
    g_autoptr(CasRun) run =
        load_altered(trial % 2 ? altered : json, trial % 2 ? numbers : altered, &error);
    if (run) {
      draw_everything(run);
      predict_kept_rows(run);
      continue_forecast(run->forecast);
    } else {
      g_assert_error(error, CAS_ERROR, CAS_ERROR_RUN_FILE);
    }
  }
}

static void test_truncated_files(void) {
  g_autoptr(GBytes) zip = contents(SAMPLE("v1-cascor-iris"));
  g_autofree char *path = cas_test_path("short.cascade");
  for (gsize size = 0; size < g_bytes_get_size(zip) - 30; size += 331) {
    g_autoptr(GError) error = NULL;
    g_assert_true(cas_file_write(path, g_bytes_get_data(zip, NULL), size, NULL));
    g_assert_null(cas_run_load(path, &error));
    cas_assert_contains(error->message, "short.cascade: This is not a saved run, or it is damaged");
  }
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/run-file/round-trip", test_round_trip_is_whole);
  g_test_add_func("/run-file/version-1", test_version_1_opens);
  g_test_add_func("/run-file/version-4", test_version_4_opens);
  g_test_add_func("/run-file/same-predictions", test_samples_predict_the_same);
  g_test_add_func("/run-file/same-forecast", test_forecaster_goes_on_the_same);
  g_test_add_func("/run-file/same-pictures", test_pictures_are_classed_the_same);
  g_test_add_func("/run-file/committee", test_committee_keeps_its_members);
  g_test_add_func("/run-file/settings", test_settings_never_stop_a_run_opening);
  g_test_add_func("/run-file/size", test_size_follows_the_units);
  g_test_add_func("/run-file/long-version-1", test_long_version_1_opens);
  g_test_add_func("/run-file/what-saves-opens", test_what_saves_opens);
  g_test_add_func("/run-file/wrong-members", test_wrong_members_are_named);
  g_test_add_func("/run-file/damage", test_damage_is_refused_or_harmless);
  g_test_add_func("/run-file/truncated", test_truncated_files);
  g_test_add_func("/run-file/samples-say-the-same", test_samples_say_the_same);
  return g_test_run();
}
