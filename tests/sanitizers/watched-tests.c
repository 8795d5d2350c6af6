/* Makes LeakSanitizer count only what is allocated within a test, by standing in for GLib's
 * functions that add one. Outside them, GLib drops its quark table and the user's folders on
 * purpose. */
#include <glib.h>
#include <sanitizer/lsan_interface.h>

typedef struct {
  GTestFunc plain;
  GTestDataFunc with_data;
  gconstpointer data;
} Test;

/* Before any library's constructor. */
__attribute__((used, section(".preinit_array"))) static void (*const start)(void) = __lsan_disable;

static void run_watched(gconstpointer data) {
  const Test *test = data;
  __lsan_enable();
  if (test->plain)
    test->plain();
  else
    test->with_data(test->data);
  __lsan_disable();
}

static void add(const char *path, Test test) {
  g_test_add_data_func_full(path, g_memdup2(&test, sizeof test), run_watched, g_free);
}

void g_test_add_func(const char *testpath, GTestFunc test_func) {
  add(testpath, (Test){.plain = test_func});
}

void g_test_add_data_func(const char *testpath, gconstpointer test_data, GTestDataFunc test_func) {
  add(testpath, (Test){.with_data = test_func, .data = test_data});
}
