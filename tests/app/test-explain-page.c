#include "app/explain/answer-panel.h"
#include "explain/contributions.h"
#include "explain/dependence.h"
#include "explain/errors.h"
#include "tests/support/command.h"
#include "tests/support/driver.h"
#include "tests/support/support.h"

static gboolean run_shortcut(GtkWidget *widget, GListModel *shortcuts, guint key) {
  g_autoptr(GtkShortcutTrigger) trigger = gtk_keyval_trigger_new(key, 0);
  for (guint i = 0; i < g_list_model_get_n_items(shortcuts); i++) {
    g_autoptr(GtkShortcut) shortcut = g_list_model_get_item(shortcuts, i);
    if (gtk_shortcut_trigger_equal(gtk_shortcut_get_trigger(shortcut), trigger) &&
        gtk_shortcut_action_activate(gtk_shortcut_get_action(shortcut),
                                     GTK_SHORTCUT_ACTION_EXCLUSIVE, widget,
                                     gtk_shortcut_get_arguments(shortcut)))
      return TRUE;
  }
  return FALSE;
}

/* Offers a key to the widget that has the focus and then to those around it, as GTK does. */
static void press(GtkWidget *page, guint key) {
  cas_driver_await_paint(page);
  gboolean handled = FALSE;
  for (GtkWidget *widget = gtk_root_get_focus(gtk_widget_get_root(page)); widget && !handled;) {
    GtkWidget *parent = gtk_widget_get_parent(widget);
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(widget);
    for (guint i = 0; !handled && i < g_list_model_get_n_items(controllers); i++) {
      g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);
      if (GTK_IS_EVENT_CONTROLLER_KEY(controller))
        g_signal_emit_by_name(controller, "key-pressed", key, 0, 0, &handled);
      else if (GTK_IS_SHORTCUT_CONTROLLER(controller))
        handled = run_shortcut(widget, G_LIST_MODEL(controller), key);
    }
    widget = parent;
  }
  g_assert_true(handled);
}

/* As Tab does on reaching it. */
static void enter(GtkWidget *page, const char *name) {
  cas_driver_await_paint(page);
  gtk_root_set_focus(gtk_widget_get_root(page), NULL);
  g_assert_true(gtk_widget_child_focus(cas_driver_find(page, name), GTK_DIR_TAB_FORWARD));
}

static void enter_figure(GtkWidget *page, const char *panel) {
  cas_driver_await_paint(page);
  g_assert_true(gtk_widget_grab_focus(cas_driver_find(cas_driver_find(page, panel), "view")));
}

static void show_section(GtkWidget *page, const char *name) {
  gtk_stack_set_visible_child_name(cas_driver_find(page, "sections"), name);
}

static gconstpointer answer_of(GtkWidget *page, const char *panel) {
  const CasScene *scene = cas_answer_panel_get_scene(cas_driver_find(page, panel));
  return scene ? scene->subject : NULL;
}

static const CasContributions *why(GtkWidget *page) {
  return answer_of(page, "waterfall_panel");
}

static const CasDependence *response(GtkWidget *page) {
  return answer_of(page, "response_panel");
}

static const CasErrors *errors(GtkWidget *page) {
  return answer_of(page, "errors_panel");
}

static GtkWidget *show_page(CasWindow *window) {
  gtk_widget_activate_action(GTK_WIDGET(window), "win.view", "s", "explain");
  return cas_driver_find(window, "CasExplainPage");
}

static GtkWidget *open_run(const char *path) {
  CasWindow *window = cas_driver_new_window();
  cas_driver_open(window, path);
  cas_driver_await_result(window);
  return show_page(window);
}

static GtkWidget *open_things(const char *options) {
  g_autoptr(GString) text = g_string_new("<b>size</b> & co,colour,price,kind\n");
  for (int row = 0; row < 200; row++) {
    int size = row * 7 % 101;
    g_string_append_printf(text, "%d,%s,%d,%s\n", size, row % 3 ? "<red>" : "blue",
                           10 * size + 200 * (row % 3 == 0) + row % 5,
                           (size < 50) != (row % 7 == 0) ? "small" : "<i>large");
  }
  g_free(cas_test_write("things.csv", text->str));
  g_autofree char *arguments =
      g_strconcat("train things.csv --algorithm linear --split-by random -o things.cascade --json ",
                  options, NULL);
  json_node_unref(cas_command_json(arguments));
  g_autofree char *run = cas_test_path("things.cascade");
  GtkWidget *page = open_run(run);
  cas_await(why(page));
  return page;
}

static void close_page(GtkWidget *page) {
  gtk_window_destroy(GTK_WINDOW(gtk_widget_get_root(page)));
}

static void edit_a_row(GtkWidget *page) {
  cas_assert_contains(cas_driver_text(page, "why_headline"), "predicted “price” is");
  cas_assert_contains(cas_driver_text(page, "why_reasons"), "The 90% interval is");
  enter(page, "all_rows");
  press(page, GDK_KEY_End);
  cas_await(why(page)->row == why(page)->rows->prediction->n_rows - 1);
  press(page, GDK_KEY_Home);
  press(page, GDK_KEY_Down);
  cas_await(why(page)->row == 1);

  double before = why(page)->prediction;
  double size = why(page)->values[0];
  gtk_stack_set_visible_child_name(cas_driver_find(page, "side"), "what-if");
  cas_driver_await_paint(page);
  cas_driver_type(page, "<b>size</b> & co", "much");
  cas_assert_contains(cas_driver_text(cas_driver_find(page, "what_if"), "remark"),
                      "needs a number");
  cas_driver_type(page, "<b>size</b> & co", "99.5");
  cas_await(why(page)->values[0] == 99.5);
  g_assert_cmpfloat_with_epsilon(why(page)->prediction - before, 10 * (99.5 - size), 15);
  cas_assert_contains(cas_driver_text(page, "why_reasons"),
                      "Raised most by <b>size</b> & co = 99.5");
  cas_driver_choose(page, "colour", "(missing)");
  cas_await(isnan(why(page)->values[1]));
  g_assert_true(gtk_widget_grab_focus(cas_driver_find(page, "undo_button")));
  press(page, GDK_KEY_space);
  cas_await(!why(page)->is_edited);
  g_assert_cmpfloat(why(page)->prediction, ==, before);
}

static void follow_inputs(GtkWidget *page) {
  show_section(page, "inputs");
  cas_await(answer_of(page, "importance_panel") && response(page));
  g_assert_cmpint(response(page)->n_curves, ==, 2);
  cas_assert_contains(cas_driver_text(page, "inputs_headline"), "most on “<b>size</b> & co”");
  enter_figure(page, "importance_panel");
  press(page, GDK_KEY_Down);
  press(page, GDK_KEY_Down);
  cas_await(response(page)->n_curves == 1 && response(page)->curves[0].sweep.input == 1);
  gtk_drop_down_set_selected(cas_driver_find(page, "pair_chooser"), 1);
  cas_await(response(page)->map);
  cas_driver_export(gtk_widget_get_root(page), "response_panel", "pair.pdf", "%PDF");
}

static void test_numbers(void) {
  GtkWidget *page = open_things("--target price --ignore kind");
  edit_a_row(page);
  follow_inputs(page);

  show_section(page, "errors");
  cas_await(errors(page));
  enter_figure(page, "groups_panel");
  press(page, GDK_KEY_Down);
  cas_assert_contains(cas_driver_text(page, "list_title"), " where ");
  cas_driver_click(page, "all_button");
  int second_worst = errors(page)->worst[1];
  enter(page, "worst_rows");
  /* In later versions of GTK, the first press only selects the row that has the focus. */
  GtkListView *list = cas_driver_find(cas_driver_find(page, "worst_rows"), "GtkListView");
  press(page, GDK_KEY_Down);
  if (gtk_selection_model_is_selected(gtk_list_view_get_model(list), 0))
    press(page, GDK_KEY_Down);
  press(page, GDK_KEY_Return);
  cas_await(why(page)->row == second_worst && cas_driver_is_shown(page, "waterfall_panel"));

  g_autofree char *other = cas_test_write("new.csv", "colour,<b>size</b> & co\nteal,3\n");
  gtk_widget_activate_action(page, "explain.choose", NULL);
  cas_driver_answer_file_dialog(other);
  cas_await(why(page) && why(page)->rows->prediction->n_rows == 1);
  cas_assert_contains(cas_driver_text(page, "why_reasons"), "“teal” is unseen");
  cas_assert_contains(why(page)->background->description, "training");
  show_section(page, "errors");
  cas_await(!errors(page));
  cas_assert_contains(cas_driver_text(cas_driver_find(page, "errors_panel"), "status"),
                      "no “price”");
  gtk_widget_activate_action(page, "explain.part", "i", CAS_TRAIN);
  cas_await(errors(page) && errors(page)->rows->part == CAS_TRAIN);
  close_page(page);
}

static void test_classes(void) {
  GtkWidget *page = open_things("--target kind --ignore price");
  int other = 1 - why(page)->output;
  gtk_drop_down_set_selected(cas_driver_find(page, "output_chooser"), 1 + other);
  cas_await(why(page)->output == other);

  show_section(page, "errors");
  cas_await(errors(page));
  enter_figure(page, "errors_panel");
  press(page, GDK_KEY_Right);
  press(page, GDK_KEY_Right);
  cas_assert_contains(cas_driver_text(page, "list_title"), "of “<i>large”, predicted as “small”");
  enter(page, "worst_rows");
  press(page, GDK_KEY_Return);
  cas_await(cas_driver_is_shown(page, "waterfall_panel") &&
            cas_errors_cell(errors(page), why(page)->row) == 1);
  cas_assert_contains(cas_driver_text(page, "why_reasons"), "The actual class is “<i>large”");
  close_page(page);
}

static void test_run_without_rows(void) {
  GtkWidget *page = open_run(CAS_SOURCE_DIR "/tests/files/v1-cascor-iris.cascade");
  cas_await(cas_driver_is_shown(page, "explain_file_button"));
  cas_assert_contains(adw_status_page_get_description(cas_driver_find(page, "explain_status")),
                      "saved without its rows");
  CasWindow *window = CAS_WINDOW(gtk_widget_get_root(page));
  cas_driver_open(window, "sample:iris");
  cas_driver_await_problem(window);
  show_page(window);
  cas_driver_click(page, "explain_open_data_button");
  cas_await(why(page));
  g_assert_cmpstr(why(page)->background->description, ==, "150 rows of iris");
  close_page(page);
}

static void test_live_run(void) {
  CasWindow *window = cas_driver_new_window();
  cas_driver_click(window, "Iris");
  cas_driver_choose(window, "algorithm", "Casper");
  cas_driver_act(window, "step");
  GtkWidget *page = show_page(window);
  cas_await(why(page) && cas_playback_is_paused(cas_driver_shown_run(window)));
  g_assert_true(cas_driver_is_shown(page, "live_note"));
  cas_playback_stop(cas_driver_shown_run(window));
  const CasRun *result = cas_driver_await_result(window);
  cas_await(why(page)->rows->run == result);
  g_assert_false(cas_driver_is_shown(page, "live_note"));
  cas_driver_close(window, "");
}

int main(int argc, char **argv) {
  cas_driver_init(&argc, &argv);
  g_test_add_func("/explain-page/numbers", test_numbers);
  g_test_add_func("/explain-page/classes", test_classes);
  g_test_add_func("/explain-page/run-without-rows", test_run_without_rows);
  g_test_add_func("/explain-page/live-run", test_live_run);
  return g_test_run();
}
