#pragma once

/* Grey pictures of dark noise, some of which have a bright square in a known place. */

#include "tests/support/support.h"

#include <glib/gstdio.h>

#define PLANTED_SIDE 24
#define PATCH_SIDE 6

/* As a PGM file in the test's folder. A `left` of -1 plants nothing. */
static inline void plant_picture(const char *name, int left, int top, int brightness) {
  g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(name));
  g_autoptr(GString) bytes = g_string_new(NULL);
  g_string_printf(bytes, "P5 %d %d 255\n", PLANTED_SIDE, PLANTED_SIDE);
  for (int y = 0; y < PLANTED_SIDE; y++)
    for (int x = 0; x < PLANTED_SIDE; x++) {
      gboolean inside =
          left >= 0 && x >= left && x < left + PATCH_SIDE && y >= top && y < top + PATCH_SIDE;
      g_string_append_c(bytes, (char)(g_rand_int_range(random, 20, 60) + inside * brightness));
    }
  g_autofree char *path = cas_test_path(name);
  g_autofree char *folder = g_path_get_dirname(path);
  g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
  g_assert_true(g_file_set_contents_full(path, bytes->str, (gssize)bytes->len,
                                         G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

#define PATCH_LEFT 16
#define PATCH_TOP 2

/* The classes "marked" and "plain", of so many pictures each. Returns the folder's path. */
static inline char *plant_folder(const char *folder, int count) {
  for (int i = 0; i < count; i++) {
    g_autofree char *marked = g_strdup_printf("%s/marked/%02d.pgm", folder, i);
    g_autofree char *plain = g_strdup_printf("%s/plain/%02d.pgm", folder, i);
    plant_picture(marked, PATCH_LEFT, PATCH_TOP, 180);
    plant_picture(plain, -1, 0, 0);
  }
  return cas_test_path(folder);
}

/* A table of file names and the "brightness" of their squares. Returns its path. */
static inline char *plant_table(int count) {
  g_autoptr(GString) text = g_string_new("picture,brightness\n");
  for (int i = 0; i < count; i++) {
    g_autofree char *name = g_strdup_printf("lit/%02d.pgm", i);
    plant_picture(name, PATCH_LEFT, PATCH_TOP, i * 37 % 180);
    g_string_append_printf(text, "%s,%d.5\n", name, i * 37 % 180);
  }
  return cas_test_write("lit.csv", text->str);
}
