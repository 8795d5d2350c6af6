#include "core/file.h"
#include "core/zip.h"
#include "figures/figure.h"
#include "network/metrics.h"
#include "run/run-file.h"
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
  g_autoptr(CasDataset) data = cas_encode(problem, split, TRUE, &encoding, NULL);
  g_assert_cmpfloat_with_epsilon(cas_encoding_input(run->setup->encoding, 1)->factor,
                                 cas_encoding_input(encoding, 1)->factor, 1e-12);
  g_autofree double *errors = cas_squared_errors(cas_test_network(run), &data->parts[CAS_TEST]);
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

static void test_wrong_members_are_named(void) {
  static const struct {
    const char *from, *to, *message;
  } changes[] = {
      {"\"version\":1", "\"version\":99", "newer Cascade Lab"},
      {"\"cascor\"", "\"future\"", "newer Cascade Lab"},
      {"\"sources\":4", "\"sources\":400", "“sources” is missing or wrong"},
      {"\"shape\":0", "\"shape\":77", "“shapes”"},
      {"\"frames\"", "\"other\"", "“frames”"},
      {"{", "[", "not a saved run"},
  };
  g_autoptr(GBytes) json = entry_of(SAMPLE("v1-cascor-iris"), CAS_RUN_JSON);
  g_autoptr(GBytes) numbers = entry_of(SAMPLE("v1-cascor-iris"), CAS_RUN_NUMBERS);
  for (gsize i = 0; i < G_N_ELEMENTS(changes); i++) {
    GString *text = g_string_new_len(g_bytes_get_data(json, NULL), (gssize)g_bytes_get_size(json));
    g_assert_cmpint(g_string_replace(text, changes[i].from, changes[i].to, 1), ==, 1);
    g_autoptr(GBytes) altered = g_string_free_to_bytes(text);
    g_autoptr(GError) error = NULL;
    g_assert_null(load_altered(altered, numbers, &error));
    cas_assert_contains(error->message, changes[i].message);
  }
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

static void test_damage_is_refused_or_harmless(void) {
  static const char *const samples[] = {SAMPLE("v1-cascor-iris"), SAMPLE("v1-casper-surface"),
                                        SAMPLE("v1-epnet-iris")};
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (int trial = 0; trial < 240; trial++) {
    const char *path = samples[trial / 2 % G_N_ELEMENTS(samples)];
    g_autoptr(GBytes) json = entry_of(path, CAS_RUN_JSON);
    g_autoptr(GBytes) numbers = entry_of(path, CAS_RUN_NUMBERS);
    g_autoptr(GBytes) altered = scramble(trial % 2 ? json : numbers, &random, trial % 2);
    g_autoptr(GError) error = NULL;
    g_autoptr(CasRun) run =
        load_altered(trial % 2 ? altered : json, trial % 2 ? numbers : altered, &error);
    if (run)
      draw_everything(run);
    else
      g_assert_error(error, CAS_ERROR, CAS_ERROR_RUN_FILE);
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
  g_test_add_func("/run-file/wrong-members", test_wrong_members_are_named);
  g_test_add_func("/run-file/damage", test_damage_is_refused_or_harmless);
  g_test_add_func("/run-file/truncated", test_truncated_files);
  return g_test_run();
}
