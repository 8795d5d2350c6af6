/* A race's timeline, its figure and its animation. */
#include "figures/race/timeline.h"
#include "study/folder.h"
#include "tests/support/command.h"
#include "tests/support/support.h"

#include <zlib.h>

#define QUICK_EPNET "epnet:generations=3:population=4:initial-epochs=20"

static void run(const char *arguments, int status) {
  g_auto(CasCommandResult) result = cas_command_run(arguments);
  g_assert_cmpstr(result.status == status ? "" : result.err, ==, "");
  g_assert_cmpint(result.status, ==, status);
}

static CasRace *race_on(const char *data, const char *algorithms) {
  g_autofree char *arguments =
      g_strdup_printf("compare %s --race --algorithms %s --output race", data, algorithms);
  run(arguments, 0);
  g_autofree char *folder = cas_test_path("race");
  g_autoptr(CasStudy) study = cas_study_open(folder, NULL);
  return cas_race_read(study, 0, NULL);
}

static const CasEvent *event_at(const CasRacer *racer, double place) {
  CasScene scene = cas_racer_scene(racer, place);
  return &cas_scene_frame(&scene)->event;
}

static void draw(const CasRace *race, double share) {
  CasScene scene = cas_race_scene(race);
  scene.epoch = cas_race_place(race, share);
  g_autoptr(GError) error = NULL;
  g_autoptr(GBytes) png =
      cas_figure_render(&cas_race_figure, &scene, &(CasPage){.dpi = 50}, ".png", &error);
  g_assert_no_error(error);
  g_assert_nonnull(png);
}

/* On every course the replay ends, on each racer's kept network, whose error ends its curve. */
static void check_courses(const CasRace *read) {
  for (int course = 0; course < CAS_N_COURSES; course++) {
    g_autoptr(CasRace) race = cas_race_with_course(read, course);
    g_assert_cmpfloat(cas_race_advance(race, race->start, 0.1), <, race->end);
    g_assert_cmpfloat(cas_race_advance(race, race->start, 60), ==, race->end);
    g_assert_cmpfloat_with_epsilon(cas_race_share(race, cas_race_place(race, 0.3)), 0.3, 1e-9);
    for (const CasRacer *racer = race->racers; racer < race->racers + race->n_racers; racer++) {
      const CasEvent *kept = event_at(racer, race->end);
      CasPart part = cas_setup_shown_part(racer->run->setup);
      double error = cas_run_error(racer->run, part);
      g_assert_cmpint(kept->kind, ==, CAS_EVENT_FINISHED);
      g_assert_cmpfloat_with_epsilon(cas_racer_error(racer, &kept->measures, part), error,
                                     1e-3 * error + 1e-6);
      if (course != CAS_BY_UNITS)
        g_assert_cmpfloat(
            g_array_index(racer->curve, CasRacePoint, racer->curve->len - 1).error[part], ==,
            cas_racer_error(racer, &kept->measures, part));
    }
    draw(race, course / 2.0);
  }
}

static void test_timeline(void) {
  g_autoptr(CasRace) read =
      race_on("sample:two-spirals", "casper:max-hidden=3,cascor:max-hidden=4," QUICK_EPNET);
  g_assert_cmpint(read->course, ==, CAS_BY_EPOCH);
  check_courses(read);
  const CasEvent *evolved = event_at(&read->racers[2], read->end - 1);
  g_assert_nonnull(evolved->population);

  g_autoptr(CasRace) race = cas_race_with_course(read, CAS_BY_UNITS);
  double place = 0;
  for (int units = 1; units <= 3; units++) {
    place = cas_race_step(race, place, 1);
    g_assert_cmpfloat(place, ==, units);
    for (int i = 0; i < 2; i++)
      g_assert_cmpint(cas_network_hidden_units(event_at(&race->racers[i], place)->network), ==,
                      units);
  }
  g_assert_cmpfloat(cas_race_step(race, place, -1), ==, 2);
}

/* The timeline waits for the slowest, so that all are shown at the same place. */
static void test_live(void) {
  g_autoptr(CasRace) done =
      race_on("sample:two-spirals", "casper:max-hidden=3,cascor:max-hidden=3");
  g_autoptr(CasStudy) study = cas_study_new(done->study->plan, NULL);
  g_autoptr(CasRun) young = cas_run_copy(done->racers[1].run);
  young->outcome = CAS_OUTCOME_RUNNING;
  g_ptr_array_set_size(young->history.frames, (int)young->history.frames->len / 2);
  CasRun *runs[] = {(CasRun *)done->racers[0].run, young};
  g_autoptr(CasRace) race = cas_race_new(study, 0, runs, TRUE, CAS_BY_EPOCH);
  g_assert_cmpfloat(cas_race_advance(race, 0, 60), ==, cas_run_last_frame(young)->event.epoch);
  g_assert_cmpfloat(race->reached, <, race->end);
  for (int course = 0; course < CAS_N_COURSES; course++) {
    g_autoptr(CasRace) starting = cas_race_new(study, 0, (CasRun *[2]){0}, TRUE, course);
    g_assert_cmpfloat(cas_race_advance(starting, 0, 1), ==, starting->start);
    draw(starting, 0);
  }
}

static void test_many_inputs(void) {
  g_autoptr(CasRace) race =
      race_on("sample:wine", "casper:max-hidden=1:encoder=3,mlp:epochs=30,linear," QUICK_EPNET);
  check_courses(race);
}

/* Algorithms scale a target in their own ways, and the race undoes that. */
static void test_regression(void) {
  g_autoptr(CasRace) race =
      race_on("sample:wine --target proline", "cascor:max-hidden=2," QUICK_EPNET);
  check_courses(race);
}

static guint32 word_at(const guint8 *bytes) {
  return (guint32)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

/* Plays an animation as a browser would, and gives the colours that it ends on. */
static guint32 *play(const guint8 *png, gsize size, int *n_pictures) {
  gsize width = word_at(png + 16);
  gsize height = word_at(png + 20);
  guint32 *screen = g_new0(guint32, width * height);
  g_assert_cmpint(png[25], ==, 6); /* RGBA, which Pillow 9 needs to blend pictures */
  g_autofree guint8 *rows = g_malloc((4 * width + 1) * height);
  for (gsize at = 8; at < size; at += 12 + word_at(png + at)) {
    if (memcmp(png + at + 4, "fdAT", 4) != 0)
      continue;
    uLongf length = (4 * width + 1) * height;
    g_assert_cmpint(uncompress(rows, &length, png + at + 12, word_at(png + at) - 4), ==, Z_OK);
    ++*n_pictures;
    for (gsize i = 0; i < width * height; i++) {
      guint32 rgba = word_at(rows + 4 * i + i / width + 1);
      screen[i] = rgba & 255 ? rgba >> 8 : screen[i];
    }
  }
  return screen;
}

static void test_animation(void) {
  g_autoptr(CasRace) race = race_on("sample:parity-4", "casper:max-hidden=1,cascor:max-hidden=1");
  g_assert_cmpint(race->course, ==, CAS_BY_UNITS);
  run("figure race --kind race --dpi 50 --output still.png", 0);
  run("figure race --kind race --dpi 50 --animate --output film.png", 0);
  g_autofree char *film_path = cas_test_path("film.png");
  g_autofree char *still_path = cas_test_path("still.png");
  g_autofree char *film = NULL;
  gsize size = 0;
  int n_pictures = 0;
  g_assert_true(g_file_get_contents(film_path, &film, &size, NULL));
  g_autofree guint32 *screen = play((const guint8 *)film, size, &n_pictures);
  g_assert_cmpint(n_pictures, >, 3);

  cairo_surface_t *still = cairo_image_surface_create_from_png(still_path);
  const guint32 *pixels = (const guint32 *)cairo_image_surface_get_data(still);
  int worst = 0;
  for (int i = cairo_image_surface_get_width(still) * cairo_image_surface_get_height(still);
       i-- > 0;)
    for (int shift = 0; shift < 24; shift += 8)
      worst = MAX(worst, abs((int)(pixels[i] >> shift & 255) - (int)(screen[i] >> shift & 255)));
  cairo_surface_destroy(still);
  g_assert_cmpint(worst, <, 40);
  g_assert_cmphex(screen[0], ==, 0xffffff);

  run("figure race --kind race --by seconds --at 0.001 --output early.svg", 0);
  run("figure race --kind race --by miles --output never.svg", 2);
  run("figure race --kind race --animate --output never.svg", 2);
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/race/timeline", test_timeline);
  g_test_add_func("/race/live", test_live);
  g_test_add_func("/race/many-inputs", test_many_inputs);
  g_test_add_func("/race/regression", test_regression);
  g_test_add_func("/race/animation", test_animation);
  return g_test_run();
}
