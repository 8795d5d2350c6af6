/* Folders of pictures, as people really keep them. */
#include "tests/pictures/made-pictures.h"

#include <sys/stat.h>
#include <unistd.h>

static void assert_shape(const CasTable *table, int width, int height, int channels) {
  g_assert_cmpmem(&table->pictures->shape, sizeof(CasImageShape),
                  (&(CasImageShape){width, height, channels}), sizeof(CasImageShape));
  g_assert_cmpint(table->columns->len, ==, width * height * channels + 2);
}

static double value_at(const CasTable *table, int row, int column) {
  return cas_column_value(cas_table_column(table, column), row);
}

static void test_sizes_and_colours(void) {
  put("set/a/wide.pgm", bytes_of("P2 4 1 255 7 7 7 7\n"));
  put("set/b/large.png", encode(patches(1, 128, 100), "png"));
  g_autoptr(CasTable) grey = load("set", (CasReadOptions){0});
  assert_shape(grey, 32, 32, 1);
  g_assert_cmpfloat(value_at(grey, 0, 1023), ==, 7);

  /* It comes after the first batch. */
  put_classes("set", 0, 5);
  put("set/z/tall.png", encode(quarters(40, 90), "png"));
  g_autoptr(CasTable) colour = load("set", (CasReadOptions){.image = {8, 6, 0}, .threads = 1});
  assert_shape(colour, 8, 6, 3);
  g_assert_cmpstr(cas_table_column(colour, 3 * 7 + 1)->name, ==, "green_8_1");
  for (int c = 0; c < 3; c++) {
    g_assert_cmpfloat(value_at(colour, 0, c), ==, 7);
    g_assert_cmpfloat(value_at(colour, 12, 3 * 7 + c), ==, 255 * (c == 1));
  }
  g_autoptr(CasTable) asked = load("set", (CasReadOptions){.image = {8, 6, 1}});
  g_assert_cmpfloat(value_at(asked, 12, 0), ==, 76);
  assert_refused("set", (CasReadOptions){.image = {300, 300, 0}},
                 "past the limit of 200000 inputs");
}

/* The second file says that 4095 is its white. */
static void test_nearly_black(void) {
  put("set/a/1.pgm", bytes_of("P5 1 1 65535\n\x0F\xF0"));
  put("set/b/1.pgm", bytes_of("P5 1 1 4095\n\x0F\xF0"));
  g_autoptr(CasTable) half = load("set", (CasReadOptions){0});
  g_assert_cmpint(half->remarks->len, ==, 0);
  put("set/b/2.pgm", bytes_of("P5 1 1 65535\n\x03\xF0"));
  g_autoptr(CasTable) most = load("set", (CasReadOptions){0});
  assert_remark(most->remarks, "16-bit");
}

static void test_odd_names(void) {
  put_patches("set/a/1.PNG", 1, 128);
  put_patches("set/a/really-png.jpg", 2, 128);
  put_patches("set/a/deep/er/no-extension", 3, 128);
  put_patches("set/caf\xE9/\xFF.png", 4, 128);
  put_patches("set/caf\xE8/<b>.dat", 5, 128);
  g_autoptr(CasTable) table = load("set", (CasReadOptions){0});
  assert_rows(table, "a/1.PNG,a a/deep/er/no-extension,a a/really-png.jpg,a cafè/<b>.dat,cafè "
                     "café/ÿ.png,café");
  g_assert_cmpint(table->remarks->len, ==, 0);
  g_autofree char *name = cas_table_picture_name(table, 4);
  g_assert_cmpstr(name, ==, "café/ÿ.png");
}

static void link_to(const char *target, const char *name) {
  g_autofree char *path = cas_test_path(name);
  g_assert_cmpint(symlink(target, path), ==, 0);
}

static void test_skipped_and_named(void) {
  put_classes("set", 0, 1);
  put_patches("set/dark/._0.png", 3, 128);
  put_patches("set/.checkpoints/0.png", 4, 128);
  put_patches("set/__MACOSX/dark/0.png", 5, 128);
  put_patches("set/cover.png", 6, 128);
  put_patches("elsewhere/0.png", 7, 128);
  put("set/.DS_Store", bytes_of("litter"));
  put("set/dark/Thumbs.db", bytes_of("litter"));
  put("set/dark/page.jpg", bytes_of("<html>Not found</html>"));
  put("set/empty/notes.txt", bytes_of("to do"));
  put("set/broken/0.png", g_byte_array_set_size(encode(quarters(9, 9), "png"), 60));
  put("set/broken/1.png", g_byte_array_set_size(encode(quarters(9, 9), "png"), 70));
  link_to("..", "set/dark/up");
  link_to("../..", "set/dark/further");
  link_to("../light", "set/dark/across");
  link_to("../elsewhere", "set/linked");
  link_to(".", "elsewhere/again");
  link_to("nowhere", "set/dark/gone.png");
  g_autofree char *pipe = cas_test_path("set/dark/pipe.png");
  g_assert_cmpint(mkfifo(pipe, 0600), ==, 0);
  g_autoptr(CasTable) table = load("set", (CasReadOptions){0});
  assert_rows(table, "dark/0.png,dark light/0.png,light linked/0.png,linked");
  g_assert_cmpint(cas_table_column(table, 1025)->categories->len, ==, 3);
  static const char *const remarks[] = {
      "“.DS_Store”, “.checkpoints”, “__MACOSX”, “dark/._0.png”, “dark/Thumbs.db”.",
      "in no class’s folder are skipped: “cover.png”",
      "no pictures are skipped: “empty”",
      "pictures are skipped: “empty/notes.txt”",
      "“dark/across”, “dark/further”, “dark/up”, “linked/again”",
      "since it is cut off: “broken/0.png”, “broken/1.png”",
      "“dark/page.jpg” is skipped: it is no PNG",
      "“dark/gone.png” is skipped: there is no such file",
      "“dark/pipe.png” is skipped"};
  for (gsize i = 0; i < G_N_ELEMENTS(remarks); i++)
    assert_remark(table->remarks, remarks[i]);
  g_autoptr(CasPicture) picture = cas_table_picture(table, 1, NULL);
  g_autoptr(CasPicture) thumbnail = cas_table_thumbnail(table, 1, 64, NULL);
  g_assert_cmpmem(picture->pixels, 3072, thumbnail->pixels,
                  3 * thumbnail->width * thumbnail->height);
}

static void assert_parts(const char *name, int training, int validation, int test) {
  g_autoptr(CasTable) table = load(name, (CasReadOptions){0});
  g_assert_cmpmem(table->part_rows, sizeof table->part_rows, ((int[]){training, validation, test}),
                  sizeof table->part_rows);
  g_assert_cmpint(cas_table_column(table, 1025)->categories->len, ==, 2);
}

static void test_parts(void) {
  static const char *const spellings[][CAS_N_PARTS] = {
      {"a/train", "a/val", "a/test"},
      {"b/unpacked/Training", "b/unpacked/Validation", "b/unpacked/Testing"},
      {"c/training_set", "c/valid", "c/TEST SET"},
      {"d/seg_train/seg_train", "d/dev", "d/seg_test/seg_test"}};
  for (gsize i = 0; i < G_N_ELEMENTS(spellings); i++) {
    for (int part = 0; part < CAS_N_PARTS; part++)
      put_classes(spellings[i][part], 3 * part, 3 - part);
    assert_parts((char[]){*spellings[i][0], 0}, 6, 4, 2);
  }
  put_patches("a/test/Dark/other-case.png", 50, 65);
  put_patches("a/unlabelled/1.png", 51, 65);
  assert_parts("a", 6, 4, 3);

  put_classes("contest/train", 0, 2);
  put_patches("contest/test/1.png", 52, 65);
  assert_parts("contest", 0, 0, 0);
  put_patches("vehicles/train/1.png", 1, 65);
  put_patches("vehicles/car/1.png", 2, 65);
  assert_parts("vehicles", 0, 0, 0);

  g_autofree char *test = cas_test_path("a/val");
  g_autoptr(CasTable) merged = load("a/train", (CasReadOptions){.part_files[CAS_TEST] = test});
  g_assert_cmpint(merged->part_rows[CAS_TEST], ==, 4);
  g_assert_true(g_str_has_suffix(cas_table_picture_path(merged, 9), "a/val/light/4.png"));
}

static void test_refusals(void) {
  put_patches("flat/1.png", 1, 65);
  put_patches("unsorted/train/1.png", 1, 65);
  put_patches("unsorted/test/1.png", 2, 65);
  put_classes("untrained/test", 0, 1);
  put_classes("untrained/val", 1, 1);
  put("phone/a/1.heic", bytes_of("not for us"));
  put("broken/a/1.png", bytes_of(""));
  put("broken/b/1.png", bytes_of(""));
  put("plain.csv", bytes_of("a,b\n1,2\n"));
  assert_refused("flat", (CasReadOptions){0}, "have no classes");
  assert_refused("unsorted", (CasReadOptions){0}, "have no classes");
  assert_refused("untrained", (CasReadOptions){0}, "none under “train”");
  assert_refused("flat/1.png", (CasReadOptions){0}, "a single picture");
  assert_refused("phone", (CasReadOptions){0}, "It holds “a/1.heic”");
  assert_refused("broken", (CasReadOptions){0}, "The first is “a/1.png”: it is empty");
  assert_refused("plain.csv", (CasReadOptions){.features = "resnet18"},
                 "--features is for pictures");
}

static int part_of(const CasProblem *problem, const CasSplit *split, const char *name) {
  for (int part = 0; part < CAS_N_PARTS; part++)
    for (guint i = 0; i < split->rows[part]->len; i++)
      if (g_str_has_suffix(
              cas_table_picture_path(problem->table, g_array_index(split->rows[part], int, i)),
              name))
        return part;
  g_assert_not_reached();
}

static void test_copies(void) {
  put_classes("set", 0, 20);
  put_patches("set/dark/same.png", 0, 65);
  put_patches("set/light/mislaid.png", 2, 65);
  put("set/dark/lossy.jpg", encode(patches(4, 65, 32), "jpeg"));
  put("set/dark/other-format.bmp", encode(patches(6, 65, 32), "bmp"));
  g_autoptr(CasTable) table = load("set", (CasReadOptions){0});
  assert_remark(table->remarks, "4 pictures are copies");
  assert_remark(table->remarks, "different classes, such as “dark/1.png” and “light/mislaid.png”");
  for (int seed = 1; seed <= 12; seed++) {
    g_autoptr(CasProblem) problem = problem_of(table, (CasTaskOptions){.split_by = seed % 3});
    g_assert_cmpint(problem->split_by, ==, seed % 3 == 2 ? CAS_SPLIT_TIME : CAS_SPLIT_GROUP);
    g_autoptr(CasSplit) split = cas_split_new(problem, seed);
    g_assert_cmpint(part_of(problem, split, "same.png"), ==, part_of(problem, split, "dark/0.png"));
    g_assert_cmpint(part_of(problem, split, "mislaid.png"), ==,
                    part_of(problem, split, "dark/1.png"));
    g_assert_cmpint(part_of(problem, split, "lossy.jpg"), ==,
                    part_of(problem, split, "dark/2.png"));
    g_assert_cmpint(part_of(problem, split, "format.bmp"), ==,
                    part_of(problem, split, "dark/3.png"));
  }
}

static void test_copies_across_parts(void) {
  put_classes("set/train", 0, 10);
  put_classes("set/test", 9, 3);
  g_autoptr(CasTable) table = load("set", (CasReadOptions){0});
  assert_remark(table->remarks, "2 of them leave the data’s own");
  g_autoptr(CasProblem) problem = problem_of(table, (CasTaskOptions){0});
  for (int seed = 1; seed <= 8; seed++) {
    g_autoptr(CasSplit) split = cas_split_new(problem, seed);
    g_assert_cmpint(split->rows[CAS_TEST]->len, ==, 4);
    g_assert_cmpint(part_of(problem, split, "test/dark/9.png"), ==,
                    part_of(problem, split, "train/dark/9.png"));
  }
}

/* Each class is one picture with a little noise. */
static void test_alike_is_no_copy(void) {
  for (int i = 0; i < 24; i++) {
    GdkPixbuf *pixbuf = patches(i % 6, 128, 32);
    gdk_pixbuf_get_pixels(pixbuf)[i] += 3;
    g_autofree char *name = g_strdup_printf("set/%d/%d.png", i % 6, i);
    put(name, encode(pixbuf, "png"));
  }
  g_autoptr(CasTable) table = load("set", (CasReadOptions){0});
  g_assert_null(table->copies);
  g_assert_false(table->are_photographs);
  for (int i = 0; i < 2; i++)
    put(i ? "large/a/1.png" : "large/b/1.png", encode(quarters(200, 150 + i), "png"));
  g_autoptr(CasTable) large = load("large", (CasReadOptions){0});
  g_assert_true(large->are_photographs);
}

/* A frame that never changes, a pixel that gives the class away, and one with an outlier. */
static void test_pixels_are_no_table(void) {
  for (int i = 0; i < 60; i++) {
    GdkPixbuf *pixbuf = patches(i, 128, 8);
    paint(pixbuf, 0, 0, 8, 1, 0x090909);
    paint(pixbuf, 0, 1, 1, 1, i < 30 ? 0 : WHITE);
    paint(pixbuf, 1, 1, 1, 1, i % 20 ? 0x010101 * (i % 3) : WHITE);
    g_autofree char *name = g_strdup_printf("set/%d/%02d.png", i / 30, i);
    put(name, encode(pixbuf, "png"));
  }
  g_autoptr(CasTable) table = load("set", (CasReadOptions){.image = {8, 8, 0}});
  g_autoptr(CasProblem) problem = problem_of(table, (CasTaskOptions){0});
  g_assert_cmpint(problem->remarks->len, ==, 0);
  g_assert_cmpint(problem->split_by, ==, CAS_SPLIT_RANDOM);
  g_autoptr(CasSplit) split = cas_split_new(problem, 1);
  for (CasScaling scaling = 0; scaling <= CAS_SCALING_PLAIN; scaling++) {
    g_autoptr(CasEncoding) encoding = NULL;
    g_autoptr(CasDataset) data = cas_encode(problem, split, scaling, &encoding, NULL);
    g_assert_cmpint(data->n_inputs, ==, 64);
    g_assert_cmpint(data->image.width, ==, 8);
    g_assert_cmpint(cas_encoding_input(encoding, 9)->kind, ==,
                    scaling == CAS_SCALING_STANDARD ? CAS_FEATURE_LOG : CAS_FEATURE_NUMBER);
    const CasRows *rows = &data->parts[CAS_TRAIN];
    double squares = 0;
    for (int i = 0; i < 64 * rows->n_rows; i++)
      squares += rows->inputs[i] * rows->inputs[i];
    g_assert_cmpfloat_with_epsilon(rows->inputs[0], scaling == CAS_SCALING_NONE ? 9 / 255.0 : 0,
                                   1e-6);
    if (scaling != CAS_SCALING_NONE)
      g_assert_cmpfloat_with_epsilon(squares / 64 / rows->n_rows, 1, 1e-4);
  }
}

typedef struct {
  GCancellable *cancellable;
  double last;
} Watcher;

static void stop_halfway(double fraction, gpointer data) {
  Watcher *watcher = data;
  g_assert_cmpfloat(fraction, >=, watcher->last);
  watcher->last = fraction;
  if (fraction >= 0.5)
    g_cancellable_cancel(watcher->cancellable);
}

static void test_progress_and_stop(void) {
  put_classes("set", 0, 16);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  Watcher watcher = {cancellable, 0};
  g_autofree char *path = cas_test_path("set");
  g_autoptr(GError) error = NULL;
  g_assert_null(cas_table_load(
      path, &(CasReadOptions){.threads = 1, .progress = stop_halfway, .progress_data = &watcher},
      cancellable, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_cmpfloat(watcher.last, ==, 0.5);

  g_autoptr(CasTable) one = load("set", (CasReadOptions){.threads = 1});
  g_autoptr(CasTable) three = load("set", (CasReadOptions){.threads = 3});
  g_assert_true(g_bytes_equal(one->matrix, three->matrix));
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_test_add_func("/folders/sizes-and-colours", test_sizes_and_colours);
  g_test_add_func("/folders/nearly-black", test_nearly_black);
  g_test_add_func("/folders/odd-names", test_odd_names);
  g_test_add_func("/folders/skipped-and-named", test_skipped_and_named);
  g_test_add_func("/folders/parts", test_parts);
  g_test_add_func("/folders/refusals", test_refusals);
  g_test_add_func("/folders/copies", test_copies);
  g_test_add_func("/folders/copies-across-parts", test_copies_across_parts);
  g_test_add_func("/folders/alike-is-no-copy", test_alike_is_no_copy);
  g_test_add_func("/folders/pixels-are-no-table", test_pixels_are_no_table);
  g_test_add_func("/folders/progress-and-stop", test_progress_and_stop);
  return g_test_run();
}
