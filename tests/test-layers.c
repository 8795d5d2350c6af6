/* Holds the includes in src/ to the table in docs/architecture.md, and rejects any cycle. */
#include "tests/support/support.h"

/* A folder may include its own files, those of the folders that it uses, and of all that they use
 * in turn; those stand above it. Libraries are not passed on in that way. */
static const struct {
  const char *name, *uses, *libraries;
} folders[] = {
    {"core", "", ""},
    {"kernels", "", ""},
    {"network", "core kernels", ""},
    {"compute", "network", ""},
    {"compute/cpu", "compute", ""},
    {"compute/opencl", "compute", ""},
    {"compute/wide", "compute/cpu", ""},
    {"compute/general", "compute/cpu", ""},
    {"devices", "compute/general compute/opencl compute/wide", ""},
    {"algorithms", "compute", ""},
    {"algorithms/auto", "algorithms", ""},
    {"algorithms/epnet", "algorithms", ""},
    {"pretrained", "devices", ""},
    {"data", "core", ""},
    {"data/typing", "data", ""},
    {"data/pictures", "data pretrained", ""},
    {"data/formats", "data/typing data/pictures", ""},
    {"data/series", "data/typing", ""},
    {"forecast", "data/series network", ""},
    {"model", "data/pictures forecast", ""},
    {"run", "algorithms/auto devices model", ""},
    {"explain", "run", ""},
    {"study", "run", ""},
    {"study/papers", "study", ""},
    {"study/report", "study/papers", ""},
    {"figures", "algorithms/epnet explain study", "cairo pango"},
    {"figures/population", "figures", "cairo pango"},
    {"figures/explain", "figures", "cairo pango"},
    {"figures/race", "figures", "cairo pango"},
    {"figures/pictures", "figures", "cairo pango"},
    {"figures/time", "figures", "cairo pango"},
    {"figures/study", "figures/race study/report", "cairo pango"},
    {"report", "figures/explain figures/pictures figures/study figures/time", "cairo pango"},
    {"cli", "report", ""},
    {"app/session", "report", ""},
    {"app/widgets", "app/session", "gtk adwaita"},
    {"app/data", "app/widgets", "gtk adwaita"},
    {"app/train", "app/widgets", "gtk adwaita"},
    {"app/compare", "app/widgets", "gtk adwaita"},
    {"app/explain", "app/widgets", "gtk adwaita"},
    {"app/predict", "app/widgets", "gtk adwaita"},
    {"app/draw", "app/widgets", "gtk adwaita"},
    {"app/help", "app/widgets", "gtk adwaita"},
    {"app/window", "app/data app/train app/compare app/explain app/predict app/draw app/help",
     "gtk adwaita"},
    {"app", "app/window", "gtk adwaita"},
};

/* Paths are as an include spells them. */
typedef struct {
  char *file, *header;
  gboolean is_library;
} Include;

static GArray *includes;

static void clear_include(gpointer include) {
  g_free(((Include *)include)->file);
  g_free(((Include *)include)->header);
}

static void read_file(const char *file, const char *path) {
  g_autofree char *text = NULL;
  g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
  g_autoptr(GRegex) pattern = g_regex_new(
      "^# *include (?|(\")([^\"]+)|(<)(gtk|adwaita|cairo|pango))", G_REGEX_MULTILINE, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  for (g_regex_match(pattern, text, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    g_autofree char *quote = g_match_info_fetch(match, 1);
    g_autofree char *header = g_match_info_fetch(match, 2);
    /* The build writes the headers of resources, and oneDNN's name. */
    if (g_str_has_suffix(header, "-resource.h") || g_str_equal(header, "onednn-name.h"))
      continue;
    Include include = {g_strdup(file), g_steal_pointer(&header), *quote == '<'};
    g_array_append_val(includes, include);
  }
}

static void read_sources(void) {
  static const char root[] = CAS_SOURCE_DIR "/src";
  g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
  g_ptr_array_add(paths, g_strdup(root));
  for (guint i = 0; i < paths->len; i++) {
    const char *path = paths->pdata[i];
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    if (g_str_has_suffix(path, ".c") || g_str_has_suffix(path, ".h"))
      read_file(path + sizeof root, path);
    for (const char *name = folder ? g_dir_read_name(folder) : NULL; name;
         name = g_dir_read_name(folder))
      g_ptr_array_add(paths, g_build_filename(path, name, NULL));
  }
}

/* The row of the folder, or -1. */
static int find_folder(const char *name) {
  for (int row = 0; row < (int)G_N_ELEMENTS(folders); row++)
    if (g_str_equal(folders[row].name, name))
      return row;
  return -1;
}

/* Only earlier rows count, so the table can allow no cycle. */
static gboolean may_use(int user, int used) { // NOLINT(misc-no-recursion)
  g_auto(GStrv) names = g_strsplit(folders[user].uses, " ", -1);
  gboolean may = user == used;
  for (char **name = names; *name && !may; name++) {
    int row = find_folder(*name);
    g_assert_true(row >= 0 && row < user);
    may = may_use(row, used);
  }
  return may;
}

static gboolean is_allowed(int user, const Include *include) {
  if (include->is_library)
    return strstr(folders[user].libraries, include->header) != NULL;
  g_autofree char *folder = g_path_get_dirname(include->header);
  return may_use(user, find_folder(folder));
}

static void test_order(void) {
  int counts[G_N_ELEMENTS(folders)] = {0};
  for (guint i = 0; i < includes->len; i++) {
    const Include *include = &g_array_index(includes, Include, i);
    g_autofree char *folder = g_path_get_dirname(include->file);
    int row = find_folder(folder);
    if (row >= 0)
      counts[row]++;
    if (row < 0 || !is_allowed(row, include)) {
      g_test_message("%s must not include %s%s", include->file, include->header,
                     row < 0 ? ": its folder has no row" : "");
      g_test_fail();
    }
  }
  for (gsize row = 0; row < G_N_ELEMENTS(folders); row++)
    if (counts[row] == 0 && !g_str_equal(folders[row].name, "kernels"))
      g_test_fail_printf("there is no code in %s", folders[row].name);
}

/* A source file and its header are one module. */
static char *module_of(const char *path) {
  return g_strndup(path, strlen(path) - strlen(".c"));
}

/* Depth first. `trail` holds the nodes on the way here, and `graph` those not yet finished. */
static void walk(GHashTable *graph, GPtrArray *trail, char *node) { // NOLINT(misc-no-recursion)
  guint start = 0;
  if (g_ptr_array_find_with_equal_func(trail, node, g_str_equal, &start)) {
    g_autoptr(GString) cycle = g_string_new(NULL);
    for (guint i = start; i < trail->len; i++)
      g_string_append_printf(cycle, "%s -> ", (const char *)trail->pdata[i]);
    g_test_message("cycle: %s%s", cycle->str, node);
    g_test_fail();
    return;
  }
  const GPtrArray *used = g_hash_table_lookup(graph, node);
  g_ptr_array_add(trail, node);
  for (guint i = 0; used && i < used->len; i++)
    walk(graph, trail, used->pdata[i]);
  g_ptr_array_remove_index(trail, trail->len - 1);
  g_hash_table_remove(graph, node);
}

static void reject_cycles(char *(*node_of)(const char *path)) {
  g_autoptr(GHashTable) graph =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
  for (guint i = 0; i < includes->len; i++) {
    const Include *include = &g_array_index(includes, Include, i);
    g_autofree char *from = node_of(include->file);
    g_autofree char *to = include->is_library ? NULL : node_of(include->header);
    if (!to || g_str_equal(from, to))
      continue;
    if (!g_hash_table_contains(graph, from))
      g_hash_table_insert(graph, g_strdup(from), g_ptr_array_new_with_free_func(g_free));
    GPtrArray *used = g_hash_table_lookup(graph, from);
    if (!g_ptr_array_find_with_equal_func(used, to, g_str_equal, NULL))
      g_ptr_array_add(used, g_steal_pointer(&to));
  }
  g_assert_cmpint(g_hash_table_size(graph), >, 0);
  g_autoptr(GPtrArray) trail = g_ptr_array_new();
  for (guint i = 0; i < includes->len; i++) {
    g_autofree char *node = node_of(g_array_index(includes, Include, i).file);
    walk(graph, trail, node);
  }
}

static void test_no_cycle_of_modules(void) {
  reject_cycles(module_of);
}

static void test_no_cycle_of_folders(void) {
  reject_cycles(g_path_get_dirname);
}

int main(int argc, char **argv) {
  cas_test_init(&argc, &argv);
  g_autoptr(GArray) found = includes = g_array_new(FALSE, FALSE, sizeof(Include));
  g_array_set_clear_func(found, clear_include);
  read_sources();
  g_test_add_func("/layers/order", test_order);
  g_test_add_func("/layers/modules", test_no_cycle_of_modules);
  g_test_add_func("/layers/folders", test_no_cycle_of_folders);
  return g_test_run();
}
