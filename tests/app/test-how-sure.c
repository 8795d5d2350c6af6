#include "run/threshold.h"
#include "tests/support/driver.h"
#include "tests/support/support.h"

static void tab_to(CasWindow *window, const char *name) {
  cas_driver_tab_to(window, cas_driver_find(window, name));
}

static GtkWidget *open_section(CasWindow **window, const char *sample) {
  g_autofree char *path = g_strconcat(CAS_SOURCE_DIR "/tests/files/", sample, ".cascade", NULL);
  *window = cas_driver_new_window();
  cas_driver_open(*window, path);
  cas_await(cas_driver_shown_run(*window));
  gtk_widget_activate_action(GTK_WIDGET(*window), "win.view", "s", "explain");
  GtkWidget *page = cas_driver_find(*window, "CasExplainPage");
  gtk_stack_set_visible_child_name(cas_driver_find(page, "sections"), "certainty");
  GtkWidget *view = cas_driver_find(page, "CasCertaintyView");
  cas_await(gtk_widget_get_mapped(cas_driver_find(view, "first_panel")));
  cas_driver_await_paint(*window);
  return view;
}

static const CasRun *result_of(CasWindow *window) {
  return cas_playback_get_result(cas_driver_shown_run(window));
}

/* Opens the list, goes to its first goal and then down, and takes that one. */
static void choose_goal(CasWindow *window, CasThresholdGoal goal) {
  tab_to(window, "goal");
  GtkWidget *list = cas_driver_find(cas_driver_find(window, "goal"), "GtkListView");
  cas_driver_press(window, "space");
  cas_await(gtk_widget_get_mapped(list));
  cas_driver_await_paint(window);
  cas_driver_press(window, "Home");
  for (CasThresholdGoal passed = 0; passed < goal; passed++)
    cas_driver_press(window, "Down");
  cas_driver_press(window, "Return");
  cas_await(!gtk_widget_get_mapped(list));
}

static void test_threshold(void) {
  CasWindow *window = NULL;
  GtkWidget *view = open_section(&window, "v4-cascor-faults");
  cas_assert_contains(cas_driver_text(view, "answer"),
                      "30 test rows of faults, the model finds 62.5%");
  cas_assert_contains(cas_driver_text(view, "effect"), "for the best F1");
  g_assert_false(cas_driver_is_shown(view, "level_bar"));

  choose_goal(window, CAS_GOAL_RECALL);
  tab_to(window, "rate");
  cas_driver_press(window, "Up");
  const CasRun *run = result_of(window);
  g_assert_cmpint(run->certainty.threshold.goal, ==, CAS_GOAL_RECALL);
  g_assert_cmpfloat(run->certainty.threshold.wanted, ==, 91);
  g_assert_false(cas_playback_is_saved(cas_driver_shown_run(window)));

  /* Typing starts from the threshold that was found. */
  double probability = cas_threshold_probability(&run->certainty.threshold);
  choose_goal(window, CAS_GOAL_TYPED);
  tab_to(window, "probability");
  cas_driver_press(window, "Up");
  g_assert_cmpfloat_with_epsilon(cas_threshold_probability(&result_of(window)->certainty.threshold),
                                 probability + 0.01, 1e-9);
  for (int presses = 0; presses < 10; presses++)
    cas_driver_press(window, "Page_Down");
  cas_await(strstr(cas_driver_text(view, "answer"), "finds 100.0%"));
  choose_goal(window, CAS_GOAL_LIKELIEST);
  g_assert_cmpint(result_of(window)->certainty.threshold.goal, ==, CAS_GOAL_LIKELIEST);
  g_assert_false(cas_driver_is_shown(view, "probability"));
  cas_driver_export(window, "middle_panel", "curve.svg", "<?xml");
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_intervals(void) {
  CasWindow *window = NULL;
  GtkWidget *view = open_section(&window, "v4-auto-prices");
  cas_assert_contains(cas_driver_text(view, "answer"), "within their 90% interval");
  cas_assert_contains(cas_driver_text(view, "footnote"), "144 cross-validated rows");
  g_assert_false(cas_driver_is_shown(view, "goal"));
  g_assert_false(cas_driver_is_shown(view, "middle_panel"));
  tab_to(window, "level");
  cas_driver_press(window, "Page_Up");
  cas_await(strstr(cas_driver_text(view, "answer"), "within their 95% interval"));
  gtk_widget_activate_action(view, "explain.part", "i", CAS_TRAIN);
  cas_await(strstr(cas_driver_text(view, "footnote"), "flatter"));
  gtk_window_destroy(GTK_WINDOW(window));
}

int main(int argc, char **argv) {
  cas_driver_init(&argc, &argv);
  g_test_add_func("/how-sure/threshold", test_threshold);
  g_test_add_func("/how-sure/intervals", test_intervals);
  return g_test_run();
}
