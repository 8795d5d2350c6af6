/* Every page fits the smallest screen, names its controls, and can be worked by keyboard. */
#include "app/help/help-window.h"
#include "app/widgets/figure-panel.h"
#include "tests/support/driver.h"
#include "tests/support/planted.h"

/* Less the frame that a window has where there is no compositor. */
#define SMALLEST_WIDTH (1024 - 10)
#define SMALLEST_HEIGHT (640 - 10)

static gboolean is_control(GtkWidget *widget) {
  return GTK_IS_BUTTON(widget) || GTK_IS_MENU_BUTTON(widget) || GTK_IS_CHECK_BUTTON(widget) ||
         GTK_IS_ENTRY(widget) || GTK_IS_SEARCH_ENTRY(widget) || GTK_IS_SPIN_BUTTON(widget) ||
         GTK_IS_SWITCH(widget) || GTK_IS_SCALE(widget) || GTK_IS_DROP_DOWN(widget) ||
         GTK_IS_PROGRESS_BAR(widget) || GTK_IS_DRAWING_AREA(widget);
}

/* The toolkit answers for the insides of its own controls. */
static gboolean is_inside_a_control(GtkWidget *widget) {
  for (GtkWidget *above = gtk_widget_get_parent(widget); above;
       above = gtk_widget_get_parent(above))
    if (is_control(above) || GTK_IS_WINDOW_CONTROLS(above) || ADW_IS_SPLIT_BUTTON(above) ||
        ADW_IS_ENTRY_ROW(above))
      return TRUE;
  return FALSE;
}

static gboolean is_named(GtkWidget *widget) {
  return gtk_test_accessible_has_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL) ||
         gtk_test_accessible_has_relation(GTK_ACCESSIBLE(widget),
                                          GTK_ACCESSIBLE_RELATION_LABELLED_BY);
}

static void complain(GtkWidget *widget, const char *fault) {
  g_autoptr(GString) path = g_string_new(NULL);
  for (GtkWidget *at = widget; at; at = gtk_widget_get_parent(at)) {
    const char *id = gtk_buildable_get_buildable_id(GTK_BUILDABLE(at));
    if (at == widget || (id && !g_str_has_prefix(id, "___")))
      g_string_append_printf(path, " < %s",
                             id && !g_str_has_prefix(id, "___") ? id : gtk_widget_get_name(at));
  }
  g_test_message("%s%s", fault, path->str);
  g_test_fail();
}

static void check_names(gpointer window) {
  g_autoptr(GPtrArray) widgets = cas_driver_on_screen(window);
  for (guint i = 0; i < widgets->len; i++)
    if (is_control(widgets->pdata[i]) && !is_inside_a_control(widgets->pdata[i]) &&
        !is_named(widgets->pdata[i]))
      complain(widgets->pdata[i], "no accessible name");
}

static void list_wide_widgets(GtkWidget *widget) { // NOLINT(misc-no-recursion)
  int width = 0;
  gtk_widget_measure(widget, GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL, NULL, NULL);
  if (width < SMALLEST_WIDTH / 4)
    return;
  g_test_message("%s needs %d", gtk_widget_get_name(widget), width);
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
       child = gtk_widget_get_next_sibling(child))
    list_wide_widgets(child);
}

static void check_page(gpointer window) {
  cas_driver_await_paint(window);
  int width = 0;
  int height = 0;
  GtkWidget *content = gtk_window_get_child(window);
  gtk_widget_measure(content, GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL, NULL, NULL);
  if (width > SMALLEST_WIDTH)
    list_wide_widgets(content);
  g_assert_cmpint(width, <=, SMALLEST_WIDTH);
  gtk_widget_measure(content, GTK_ORIENTATION_VERTICAL, SMALLEST_WIDTH, &height, NULL, NULL, NULL);
  g_assert_cmpint(height, <=, SMALLEST_HEIGHT);
  check_names(window);
}

/* Once for each figure, by keys alone, and zoomed in all the way. */
static void check_enlarged(CasWindow *window, CasFigurePanel *panel, GHashTable *seen) {
  const CasFigure *figure = cas_figure_panel_get_figure(panel);
  if (!figure || !g_hash_table_add(seen, (gpointer)figure))
    return;
  g_assert_true(gtk_widget_grab_focus(cas_driver_find(panel, "view")));
  g_assert_true(cas_driver_press(window, "f"));
  for (int step = 0; step < 20; step++)
    g_assert_true(cas_driver_press(window, "plus"));
  check_page(window);
  g_assert_true(cas_driver_press(window, "0"));
  g_assert_true(cas_driver_press(window, "Escape"));
}

static void check_panels(CasWindow *window, GHashTable *seen) {
  check_page(window);
  g_autoptr(GPtrArray) widgets = cas_driver_on_screen(window);
  g_autoptr(GPtrArray) panels = g_ptr_array_new();
  for (guint i = 0; i < widgets->len; i++)
    if (CAS_IS_FIGURE_PANEL(widgets->pdata[i]))
      g_ptr_array_add(panels, widgets->pdata[i]);
  for (guint i = 0; i < panels->len; i++)
    check_enlarged(window, panels->pdata[i], seen);
}

static gboolean is_at_work(CasWindow *window) {
  g_autoptr(GPtrArray) widgets = cas_driver_on_screen(window);
  for (guint i = 0; i < widgets->len; i++)
    if (GTK_IS_SPINNER(widgets->pdata[i]) && gtk_spinner_get_spinning(widgets->pdata[i]))
      return TRUE;
  return cas_driver_is_shown(window, "busy_box");
}

/* The page, and each section that its first switcher offers. */
static void check_sections(CasWindow *window, const char *page, GHashTable *seen) {
  cas_session_set_page(cas_window_get_session(window), page);
  cas_await(!is_at_work(window));
  check_panels(window, seen);
  g_autoptr(GPtrArray) widgets = cas_driver_on_screen(window);
  GtkWidget *switcher = NULL;
  for (guint i = 0; i < widgets->len && !switcher; i++)
    switcher = GTK_IS_STACK_SWITCHER(widgets->pdata[i]) ? widgets->pdata[i] : NULL;
  for (GtkWidget *button = switcher ? gtk_widget_get_first_child(switcher) : NULL; button;
       button = gtk_widget_get_next_sibling(button))
    if (gtk_widget_get_visible(button) &&
        !gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(button))) {
      g_signal_emit_by_name(button, "clicked");
      cas_await(!is_at_work(window));
      check_panels(window, seen);
    }
}

static void check_study(CasWindow *window, const char *action, GHashTable *seen) {
  CasStudyModel *model = cas_driver_study(window);
  cas_driver_act(window, action);
  cas_await(cas_study_model_get_study(model) && !cas_study_model_is_busy(model));
  check_sections(window, "compare", seen);
}

static void test_pages(void) {
  static const char *const pages[] = {"data", "train", "compare", "explain", "predict", "draw"};
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  CasWindow *window = cas_driver_new_window();
  check_page(window);
  cas_driver_open(window, CAS_SOURCE_DIR "/data/samples/wine.csv");
  adw_expander_row_set_expanded(cas_driver_find(window, "settings"), TRUE);
  cas_driver_act(window, "train");
  cas_driver_await_result(window);
  cas_driver_act(window, "go-to-end");
  g_autoptr(GtkSelectionModel) all = adw_view_stack_get_pages(cas_driver_find(window, "views"));
  g_assert_cmpint(g_list_model_get_n_items(G_LIST_MODEL(all)), ==, G_N_ELEMENTS(pages));
  for (gsize i = 0; i < G_N_ELEMENTS(pages); i++)
    check_sections(window, pages[i], seen);

  cas_session_set_page(cas_window_get_session(window), "train");
  cas_driver_choose(window, "algorithm", "EPNet");
  cas_driver_type(window, "generations", "2");
  cas_driver_act(window, "train");
  cas_driver_await_result(window);
  check_sections(window, "train", seen);
  gtk_spin_button_set_value(cas_driver_find(window, "seeds"), 2);
  check_study(window, "race", seen);
  check_study(window, "compare", seen);

  cas_driver_open(window, "sample:surface");
  cas_driver_choose(window, "algorithm", "Cascade-Correlation");
  cas_driver_type(window, "max-hidden", "2");
  cas_driver_await_problem(window);
  cas_driver_act(window, "train");
  cas_driver_await_result(window);
  cas_driver_act(window, "go-to-end");
  gtk_widget_activate_action(cas_driver_find(window, "network_panel"), "page.select-unit", "i", 1);
  check_sections(window, "train", seen);
  check_sections(window, "explain", seen);
  g_test_message("%u figures were enlarged", g_hash_table_size(seen));
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_pictures(void) {
  static const char *const pages[] = {"data", "train", "explain", "predict"};
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  g_autofree char *folder = plant_folder("squares", 14);
  CasWindow *window = cas_driver_new_window();
  cas_driver_open(window, folder);
  cas_driver_await_problem(window);
  cas_driver_choose(window, "algorithm", "Linear");
  cas_driver_act(window, "train");
  cas_driver_await_result(window);
  cas_driver_choose(window, "learn_from", "ResNet-18");
  cas_await(cas_driver_is_shown(window, "download_button"));
  check_page(window);
  cas_driver_choose(window, "learn_from", "Pixels");
  cas_driver_await_problem(window);
  for (gsize i = 0; i < G_N_ELEMENTS(pages); i++)
    check_sections(window, pages[i], seen);
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_other_windows(void) {
  CasWindow *window = cas_driver_new_window();
  cas_driver_open(window, CAS_SOURCE_DIR "/tests/files/v1-cascor-iris.cascade");
  cas_driver_await_result(window);
  cas_driver_press(window, "<Control>e");
  GtkWindow *dialog = cas_driver_export_dialog();
  check_page(dialog);
  gtk_window_destroy(dialog);
  cas_driver_press(window, "F1");
  cas_await(cas_driver_dialog(cas_help_window_get_type()));
  check_page(cas_driver_dialog(cas_help_window_get_type()));
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_every_command_has_a_shortcut(void) {
  GtkApplication *application = GTK_APPLICATION(g_application_get_default());
  CasWindow *window = cas_driver_new_window();
  g_auto(GStrv) actions = g_action_group_list_actions(G_ACTION_GROUP(window));
  guint with_keys = 0;
  for (char **action = actions; *action; action++) {
    g_autofree char *name = g_strconcat("win.", *action, NULL);
    g_auto(GStrv) keys = gtk_application_get_accels_for_action(application, name);
    g_auto(GStrv) rivals =
        keys[0] ? gtk_application_get_actions_for_accel(application, keys[0]) : NULL;
    with_keys += keys[0] != NULL;
    /* Stop's key also cancels reading. */
    if (keys[0] ? g_strv_length(rivals) > 1
                : !g_action_group_get_action_parameter_type(G_ACTION_GROUP(window), *action) &&
                      !g_str_equal(*action, "cancel-reading"))
      g_test_fail_printf("%s has no shortcut of its own", name);
  }
  g_assert_cmpint(with_keys, >, 10);
  g_action_group_activate_action(G_ACTION_GROUP(application), "shortcuts", NULL);
  cas_await(cas_driver_dialog(ADW_TYPE_PREFERENCES_WINDOW));
  cas_driver_await_paint(cas_driver_dialog(ADW_TYPE_PREFERENCES_WINDOW));
  gtk_window_destroy(GTK_WINDOW(window));
}

int main(int argc, char **argv) {
  g_setenv("GTK_A11Y", "test", TRUE);
  g_unsetenv("CASCADE_LAB_WEIGHTS");
  cas_driver_init(&argc, &argv);
  g_test_add_func("/access/pages", test_pages);
  g_test_add_func("/access/pictures", test_pictures);
  g_test_add_func("/access/other-windows", test_other_windows);
  g_test_add_func("/access/shortcuts", test_every_command_has_a_shortcut);
  return g_test_run();
}
