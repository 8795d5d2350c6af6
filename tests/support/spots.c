#include "tests/support/spots.h"

#include "data/load.h"
#include "tests/support/support.h"

static void write_picture(const char *path, CasImageShape shape, double place, CasRandom *random) {
  g_autoptr(GString) file = g_string_new(NULL);
  g_string_printf(file, "P%d\n%d %d\n255\n", shape.channels == 3 ? 6 : 5, shape.width,
                  shape.height);
  for (int y = 0; y < shape.height; y++)
    for (int i = 0; i < shape.width * shape.channels; i++) {
      int x = i / shape.channels;
      double distance = hypot((x + 0.5) / shape.width - place, (y + 0.5) / shape.height - 0.125);
      double level = 40 + 150 * exp(-80 * distance * distance) + 40 * cas_random_unit(random);
      g_string_append_c(file, (char)(guint8)level);
    }
  g_assert_true(g_file_set_contents_full(path, file->str, (gssize)file->len,
                                         G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

CasProblem *cas_test_spots(CasImageShape shape, int n_classes, int n_each) {
  g_autofree char *name = g_strdup_printf("spots-%dx%dx%d-%d-%d", shape.width, shape.height,
                                          shape.channels, n_classes, n_each);
  g_autofree char *root = cas_test_path(name);
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (int class = 0; class < n_classes; class ++) {
    g_autofree char *folder = g_strdup_printf("%s/<spot> & %d", root, class);
    g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
    for (int i = 0; i < n_each; i++) {
      g_autofree char *path =
          g_strdup_printf("%s/%d.%s", folder, i, shape.channels == 3 ? "ppm" : "pgm");
      write_picture(path, shape, (class + 0.5) / n_classes, &random);
    }
  }
  g_autoptr(GError) error = NULL;
  g_autoptr(CasTable) table = cas_table_load(root, &(CasReadOptions){.image = shape}, NULL, &error);
  g_assert_no_error(error);
  CasProblem *problem = cas_problem_new(table, &(CasTaskOptions){0}, &error);
  g_assert_no_error(error);
  return problem;
}
