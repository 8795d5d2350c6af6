/* Rejects an include that points up the table in docs/architecture.md. */
#include "tests/support/support.h"

static const struct {
  const char *name;
  const char *uses;
} layers[] = {
    {"core", "core"},
    {"data", "core data"},
    {"network", "core kernels network"},
    {"compute", "core kernels network compute"},
    {"algorithms", "core kernels network compute data algorithms"},
    {"run", "core kernels network compute data algorithms run"},
    {"model", "core kernels network compute data algorithms run model"},
    {"study", "core kernels network compute data algorithms run study"},
    {"figures", "core kernels network compute data algorithms run model study figures cairo pango"},
    {"cli", "core kernels network compute data algorithms run model study figures cli"},
    {"app", "core kernels network compute data algorithms run model study figures app gtk adwaita"},
};

static int check_file(const char *path, const char *const *allowed) {
  g_autofree char *text = NULL;
  g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
  g_autoptr(GRegex) include =
      g_regex_new("#include (?|\"(\\w+)/|<(gtk|adwaita|cairo|pango))", 0, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  int count = 0;
  for (g_regex_match(include, text, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL), count++) {
    g_autofree char *used = g_match_info_fetch(match, 1);
    if (!g_strv_contains(allowed, used))
      g_test_fail_printf("%s must not use %s", path, used);
  }
  return count;
}

static void test_layer(gconstpointer index) {
  g_auto(GStrv) allowed = g_strsplit(layers[GPOINTER_TO_INT(index)].uses, " ", -1);
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(
      paths, g_build_filename(CAS_SOURCE_DIR, "src", layers[GPOINTER_TO_INT(index)].name, NULL));
  int includes = 0;
  for (guint i = 0; i < paths->len; i++) {
    g_autoptr(GDir) folder = g_dir_open(paths->pdata[i], 0, NULL);
    if (!folder)
      includes += check_file(paths->pdata[i], (const char *const *)allowed);
    for (const char *name = folder ? g_dir_read_name(folder) : NULL; name;
         name = g_dir_read_name(folder))
      g_ptr_array_add(paths, g_build_filename(paths->pdata[i], name, NULL));
  }
  g_assert_cmpint(includes, >, 0);
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  for (int i = 0; i < (int)G_N_ELEMENTS(layers); i++) {
    g_autofree char *path = g_strconcat("/layers/", layers[i].name, NULL);
    g_test_add_data_func(path, GINT_TO_POINTER(i), test_layer);
  }
  return g_test_run();
}
