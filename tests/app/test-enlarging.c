/* A panel that fills the window, and zoom and pan in any figure. */
#include "app/widgets/figure-view.h"
#include "tests/support/driver.h"
#include "tests/support/support.h"

static CasWindow *open_run(void) {
  CasWindow *window = cas_driver_new_window();
  cas_driver_open(window, "sample:iris");
  cas_driver_choose(window, "algorithm", "Cascade-Correlation");
  cas_driver_type(window, "max-hidden", "3");
  cas_driver_act(window, "train");
  cas_driver_await_result(window);
  cas_driver_press(window, "<Alt>End");
  cas_driver_await_paint(window);
  return window;
}

static CasFigureView *focus_on(CasWindow *window, const char *panel) {
  CasFigureView *view = cas_driver_find(cas_driver_find(window, panel), "view");
  g_assert_true(gtk_widget_grab_focus(GTK_WIDGET(view)));
  return view;
}

static void test_by_keys(void) {
  CasWindow *window = open_run();
  CasFigureView *view = focus_on(window, "network_panel");
  const CasScene *scene = cas_figure_view_get_scene(view);
  GtkWidget *timeline = cas_driver_find(window, "scrubber");
  GtkWidget *sheet = cas_driver_find(window, "enlarged");
  g_assert_true(cas_driver_press(window, "f"));
  cas_driver_await_paint(window);
  g_assert_cmpint(gtk_widget_get_width(GTK_WIDGET(view)), >,
                  gtk_widget_get_width(cas_driver_find(window, "views")) - 30);
  g_assert_true(gtk_widget_is_ancestor(timeline, sheet) && gtk_widget_get_mapped(timeline));
  g_assert_cmpstr(cas_driver_text(sheet, "help"), ==, cas_figure_view_get_figure(view)->help);
  cas_assert_contains(cas_driver_text(sheet, "title"), "iris");

  g_assert_true(cas_driver_press(window, "Right"));
  g_assert_cmpint(scene->unit, ==, 1);
  cas_driver_await_paint(window);
  CasFigureView *detail = cas_driver_find(cas_driver_find(sheet, "detail"), "view");
  g_assert_true(gtk_widget_get_mapped(GTK_WIDGET(detail)));
  g_assert_cmpint(gtk_widget_get_width(GTK_WIDGET(detail)), >, 400);
  g_assert_true(cas_driver_press(window, "Right"));
  g_assert_cmpint(cas_figure_view_get_scene(detail)->unit, ==, 2);
  int last = scene->frame;
  gtk_range_set_value(GTK_RANGE(timeline), 1);
  g_assert_cmpint(scene->frame, <, last);

  g_assert_true(cas_driver_press(window, "Escape"));
  g_assert_cmpint(scene->unit, ==, 0);
  g_assert_true(gtk_widget_get_visible(sheet) && !gtk_widget_get_mapped(GTK_WIDGET(detail)));
  g_assert_true(cas_driver_press(window, "Escape"));
  g_assert_true(gtk_widget_is_ancestor(GTK_WIDGET(detail), cas_driver_find(window, "unit_panel")));
  g_assert_false(gtk_widget_get_visible(sheet));
  g_assert_true(gtk_widget_is_ancestor(timeline, cas_driver_find(window, "run_view")));
  g_assert_true(gtk_window_get_focus(GTK_WINDOW(window)) == GTK_WIDGET(view));
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_zoom_and_pan(void) {
  CasWindow *window = open_run();
  CasFigureView *view = focus_on(window, "loss_panel");
  GtkWidget *panel = cas_driver_find(window, "loss_panel");
  const CasScene *scene = cas_figure_view_get_scene(view);
  g_assert_false(cas_driver_is_shown(panel, "show_all_button"));
  for (int i = 0; i < 4; i++)
    cas_driver_press(window, "plus");
  g_assert_cmpfloat(scene->zoom, >, 2);
  double pan = scene->pan_x;
  cas_driver_press(window, "<Shift>Right");
  g_assert_cmpfloat(scene->pan_x, >, pan);
  pan = scene->pan_x;
  g_signal_emit_by_name(cas_driver_controller(view, GTK_TYPE_GESTURE_DRAG), "drag-update", 30.0,
                        0.0);
  g_assert_cmpfloat(scene->pan_x, <, pan);
  cas_driver_press(window, "<Alt>Left");
  g_assert_cmpfloat(scene->zoom, >, 2);
  cas_driver_click(panel, "show_all_button");
  g_assert_cmpfloat(scene->zoom, ==, 1);
  gboolean taken = FALSE;
  g_signal_emit_by_name(cas_driver_controller(view, GTK_TYPE_EVENT_CONTROLLER_SCROLL), "scroll",
                        0.0, -1.0, &taken);
  g_assert_true(taken && scene->zoom > 1);
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_it_ends_with_its_page(void) {
  CasWindow *window = open_run();
  GtkWidget *panel = cas_driver_find(window, "loss_panel");
  CasFigureView *view = focus_on(window, "loss_panel");
  g_signal_emit_by_name(cas_driver_controller(view, GTK_TYPE_GESTURE_CLICK), "pressed", 2, 5.0,
                        5.0);
  g_assert_true(cas_driver_is_shown(window, "enlarged"));
  cas_driver_press(window, "<Alt>1");
  g_assert_false(cas_driver_is_shown(window, "enlarged"));
  cas_driver_press(window, "<Alt>2");

  cas_driver_click(panel, "enlarge_button");
  cas_playback_set_saved(cas_driver_shown_run(window), TRUE);
  cas_driver_act(window, "close-run");
  g_assert_false(cas_driver_is_shown(window, "enlarged"));

  cas_driver_act(window, "train");
  cas_driver_await_result(window);
  cas_driver_click(panel, "enlarge_button");
  cas_driver_await_paint(window);
  cas_driver_close(window, "1 run has not been saved");
}

int main(int argc, char **argv) {
  cas_driver_init(&argc, &argv);
  g_test_add_func("/enlarging/keys", test_by_keys);
  g_test_add_func("/enlarging/zoom", test_zoom_and_pan);
  g_test_add_func("/enlarging/ends", test_it_ends_with_its_page);
  return g_test_run();
}
