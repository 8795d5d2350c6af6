#pragma once

/* Picture files that the tests make for themselves. */

#include "data/load.h"
#include "data/pictures/rows.h"
#include "tests/support/support.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

#define WHITE 0xFFFFFF
#define RED 0xFF0000
#define GREEN 0x00FF00
#define BLUE 0x0000FF

static inline void paint(GdkPixbuf *pixbuf, int x, int y, int width, int height, guint32 colour) {
  g_autoptr(GdkPixbuf) part = gdk_pixbuf_new_subpixbuf(pixbuf, x, y, width, height);
  gdk_pixbuf_fill(part, colour << 8 | 0xFF);
}

/* Red and green above, blue and white below. */
static inline GdkPixbuf *quarters(int width, int height) {
  GdkPixbuf *pixbuf = gdk_pixbuf_new(GDK_COLORSPACE_RGB, FALSE, 8, width, height);
  paint(pixbuf, 0, 0, width, height, WHITE);
  paint(pixbuf, 0, 0, width, height / 2, GREEN);
  paint(pixbuf, 0, 0, width / 2, height, BLUE);
  paint(pixbuf, 0, 0, width / 2, height / 2, RED);
  return pixbuf;
}

/* Four by four random greys, around `level`. */
static inline GdkPixbuf *patches(guint32 seed, int level, int side) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  g_autoptr(GdkPixbuf) small = gdk_pixbuf_new(GDK_COLORSPACE_RGB, FALSE, 8, 4, 4);
  for (int i = 0; i < 16; i++)
    paint(small, i % 4, i / 4, 1, 1, 0x010101 * (level + g_rand_int_range(random, -50, 50)));
  return gdk_pixbuf_scale_simple(small, side, side, GDK_INTERP_NEAREST);
}

/* These take the pixbuf, and the bytes. */
static inline GByteArray *encode(GdkPixbuf *pixbuf, const char *format) {
  char *bytes = NULL;
  gsize size = 0;
  g_autoptr(GError) error = NULL;
  gboolean is_lossy = g_str_equal(format, "jpeg") || g_str_equal(format, "webp");
  gdk_pixbuf_save_to_buffer(pixbuf, &bytes, &size, format, &error, is_lossy ? "quality" : NULL,
                            "95", NULL);
  g_assert_no_error(error);
  g_object_unref(pixbuf);
  return g_byte_array_new_take((guint8 *)bytes, size);
}

static inline void put(const char *name, GByteArray *bytes) {
  g_autofree char *path = cas_test_path(name);
  g_autofree char *folder = g_path_get_dirname(path);
  g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
  g_assert_true(g_file_set_contents_full(
      path, bytes->len ? (char *)bytes->data : "", bytes->len,
      G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600, NULL));
  g_byte_array_unref(bytes);
}

static inline GByteArray *bytes_of(const char *text) {
  return g_byte_array_append(g_byte_array_new(), (const guint8 *)text, strlen(text));
}

static inline void put_patches(const char *name, guint32 seed, int level) {
  put(name, encode(patches(seed, level, 32), "png"));
}

/* FOLDER/dark/N.png and FOLDER/light/N.png, for `count` numbers from `first`. */
static inline void put_classes(const char *folder, int first, int count) {
  for (int i = 2 * first; i < 2 * (first + count); i++) {
    g_autofree char *name =
        g_strdup_printf("%s/%s/%d.png", folder, i % 2 ? "light" : "dark", i / 2);
    put_patches(name, i, i % 2 ? 190 : 65);
  }
}

static inline CasTable *load(const char *name, CasReadOptions options) {
  g_autofree char *path = cas_test_path(name);
  g_autoptr(GError) error = NULL;
  CasTable *table = cas_table_load(path, &options, NULL, &error);
  g_assert_no_error(error);
  return table;
}

static inline void assert_refused(const char *name, CasReadOptions options, const char *reason) {
  g_autofree char *path = cas_test_path(name);
  g_autoptr(GError) error = NULL;
  g_assert_null(cas_table_load(path, &options, NULL, &error));
  cas_assert_contains(error->message, reason);
}

static inline CasProblem *problem_of(CasTable *table, CasTaskOptions options) {
  g_autoptr(GError) error = NULL;
  CasProblem *problem = cas_problem_new(table, &options, &error);
  g_assert_no_error(error);
  return problem;
}

static inline void assert_remark(const GPtrArray *remarks, const char *part) {
  g_autoptr(GString) all = g_string_new(NULL);
  for (guint i = 0; i < remarks->len; i++)
    g_string_append_printf(all, "%s\n", (const char *)remarks->pdata[i]);
  cas_assert_contains(all->str, part);
}

/* The cells of the columns after the pictures' values, as "a,b a,b". */
static inline void assert_rows(const CasTable *table, const char *expected) {
  g_autoptr(GString) text = g_string_new(NULL);
  int first = cas_table_n_picture_values(table);
  for (int row = 0; row < table->n_rows; row++)
    for (int c = first; c < (int)table->columns->len; c++) {
      g_autofree char *cell = cas_column_text(cas_table_column(table, c), row);
      g_string_append_printf(text, "%s%s", c > first ? "," : row ? " " : "", cell ? cell : "?");
    }
  g_assert_cmpstr(text->str, ==, expected);
}
