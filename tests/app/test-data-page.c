#include "app/session/data-command.h"
#include "tests/data/tables.h"
#include "tests/support/command.h"
#include "tests/support/driver.h"

static const char *view_of(CasWindow *window) {
  return adw_view_stack_get_visible_child_name(cas_driver_find(window, "views"));
}

static void select_columns(CasWindow *window, guint first, guint count) {
  gtk_widget_activate_action(GTK_WIDGET(window), "win.view", "s", "data");
  gtk_selection_model_select_range(gtk_list_view_get_model(cas_driver_find(window, "column_list")),
                                   first, count, TRUE);
}

static void test_roles_types_and_split(void) {
  g_autoptr(GString) text = g_string_new("who,<b>,c,p,q,kind\n");
  for (int row = 0; row < 40; row++)
    g_string_append_printf(text, "w%d,%d,%d,%d.5,%d.5,%c\n", row % 10, row % 3, row % 7, row,
                           row % 9, "aab"[row / 2 % 3]);
  CasWindow *window = cas_driver_open_text("roles.csv", text->str);
  cas_driver_await_problem(window);
  g_assert_cmpstr(view_of(window), ==, "train");
  cas_assert_contains(cas_driver_text(window, "target_text"), "b:\u00a012");

  select_columns(window, 3, 2);
  cas_driver_click(window, "role-target");
  g_assert_cmpint(cas_driver_await_problem(window)->n_targets, ==, 2);
  select_columns(window, 0, 1);
  cas_driver_click(window, "role-group");
  g_assert_cmpint(cas_driver_await_problem(window)->n_groups, ==, 10);
  select_columns(window, 1, 2);
  gtk_widget_activate_action(cas_driver_find(window, "type_menu"), "columns.type", "i",
                             CAS_COLUMN_CATEGORY);
  g_assert_cmpint(cas_table_column(cas_driver_await_problem(window)->table, 2)->categories->len, ==,
                  7);
  cas_driver_choose(window, "split", "Custom");
  cas_driver_await_problem(window);
  gtk_spin_button_set_value(cas_driver_find(window, "test_share"), 40);
  cas_driver_await_problem(window);
  cas_assert_contains(cas_driver_text(window, "split_text"),
                      "16 training · 8 validation · 16 test");

  g_autofree char *test = cas_test_write("more.csv", "kind,who,<b>,c,p,q\na,z,1,1,1,1\n");
  cas_driver_click(window, "test_file");
  cas_driver_answer_file_dialog(test);
  g_assert_cmpint(cas_driver_await_problem(window)->table->n_rows, ==, 41);
  gtk_widget_activate_action(GTK_WIDGET(window), "win.train", NULL);
  g_assert_cmpstr(view_of(window), ==, "train");
  cas_await(!cas_playback_is_training(cas_driver_shown_run(window)));
  const CasSetup *setup = cas_playback_get_run(cas_driver_shown_run(window))->setup;
  g_assert_cmpint(setup->n_rows[CAS_TEST], ==, 1);
  g_assert_cmpint(setup->encoding->outputs->len, ==, 2);
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_repairs(void) {
  CasWindow *window =
      cas_driver_open_text("bad.csv", "gr\xf6\xdf;y\n1,234;a\n2;b\noops;a\n4;b\n-9;a\n");
  cas_driver_answer_message("Line 1 is not UTF-8", "remedy");
  g_assert_cmpstr(view_of(window), ==, "data");
  cas_driver_choose(window, "encoding", "Western (Windows");
  cas_await(strstr(cas_driver_text(window, "objection"), "“oops” stands among numbers"));
  g_assert_false(g_action_group_get_action_enabled(G_ACTION_GROUP(window), "train"));
  cas_driver_click(window, "as_numbers");
  cas_driver_click(window, "decimal_comma");
  cas_driver_await_problem(window);
  cas_driver_type(window, "missing", "none; -9");
  g_signal_emit_by_name(cas_driver_find(window, "missing"), "apply");
  const CasColumn *column = cas_table_column(cas_driver_await_problem(window)->table, 0);
  g_assert_cmpstr(column->name, ==, "größ");
  g_assert_cmpfloat(cas_column_value(column, 0), ==, 1.234);
  g_assert_cmpint(column->missing, ==, 2);
  g_assert_true(g_action_group_get_action_enabled(G_ACTION_GROUP(window), "train"));
  gtk_window_destroy(GTK_WINDOW(window));
}

static void drop(CasWindow *window, const char *path) {
  g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(GTK_WIDGET(window));
  g_auto(GValue) value = G_VALUE_INIT;
  g_value_take_object(g_value_init(&value, G_TYPE_FILE), g_file_new_for_path(path));
  gboolean taken = FALSE;
  for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
    g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);
    if (GTK_IS_DROP_TARGET(controller))
      g_signal_emit_by_name(controller, "drop", &value, 0.0, 0.0, &taken);
  }
  g_assert_true(taken);
}

static void test_dropped_workbook(void) {
#define ROW(a, b) "<row><c><v>" a "</v></c><c><v>" b "</v></c></row>"
  g_autofree char *path = cas_test_write_workbook("", ROW("1", "2") ROW("3", "4"),
                                                  ROW("1", "2") ROW("3", "4") ROW("5", "7"));
  CasWindow *window = cas_driver_new_window();
  drop(window, path);
  g_assert_cmpint(cas_driver_await_problem(window)->table->n_rows, ==, 2);
  cas_driver_choose(window, "sheet", "More");
  g_assert_cmpint(cas_driver_await_problem(window)->table->n_rows, ==, 3);

  cas_driver_choose(window, "sheet", "Cover");
  gtk_widget_activate_action(GTK_WIDGET(window), "win.cancel-reading", NULL);
  g_assert_cmpint(cas_driver_await_problem(window)->table->n_rows, ==, 3);
  g_assert_cmpint(adw_combo_row_get_selected(cas_driver_find(window, "sheet")), ==, 3);
  cas_driver_choose(window, "sheet", "Data");
  gtk_window_close(GTK_WINDOW(window));
}

static void test_scrolls_to_a_stray_word(void) {
  enum { N_ROWS = 1000000 };
  g_autoptr(GString) text = g_string_new("x,z,y\n");
  for (int row = 0; row < N_ROWS; row++)
    g_string_append_printf(text, row == N_ROWS - 100 ? "oops,%d,%d\n" : "1,%d,%d\n", row % 7,
                           row % 2);
  CasWindow *window = cas_driver_open_text("long.csv", text->str);
  GtkWidget *cells = cas_driver_find(window, "cells");
  cas_await(gtk_widget_get_mapped(cells));
  cas_driver_await_paint(window);
  GtkAdjustment *down = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(cells));
  g_assert_cmpfloat_with_epsilon(
      N_ROWS * gtk_adjustment_get_value(down) / gtk_adjustment_get_upper(down), N_ROWS - 100, 5);
  cas_driver_click(window, "leave_out");
  g_assert_cmpint(cas_driver_await_problem(window)->roles[0], ==, CAS_ROLE_IGNORE);
  gtk_window_destroy(GTK_WINDOW(window));
}

/* With no buttons, the banner is as high as its one line, and GTK checks that height. */
static void test_objection_without_a_repair(void) {
  CasWindow *window = cas_driver_open_text(
      "dates.csv",
      "day,x,y\n2024-01-01,1,2.5\n2024-01-02,2,3.5\n2024-01-03,4,1.5\n2024-01-04,3,0.5\n");
  cas_driver_await_problem(window);
  select_columns(window, 0, 1);
  cas_driver_click(window, "role-target");
  cas_await(strstr(cas_driver_text(window, "objection"), "day"));
  cas_driver_await_paint(window);
  g_assert_true(gtk_widget_get_mapped(cas_driver_find(window, "banner")));
  g_assert_false(gtk_widget_get_mapped(cas_driver_find(window, "repairs")));
  gtk_window_destroy(GTK_WINDOW(window));
}

static char *command_of(CasWindow *window) {
  return cas_data_choices_as_options(cas_data_model_get_state(cas_driver_data(window))->choices);
}

/* The command line reads the source as the window does. */
static void assert_command_has_rows(CasWindow *window, const char *option, int n_rows) {
  g_assert_cmpuint(cas_driver_await_problem(window)->rows->len, ==, n_rows);
  g_autofree char *options = command_of(window);
  g_autofree char *arguments = g_strconcat("inspect --json", options, NULL);
  cas_assert_contains(options, option);
  g_autoptr(JsonNode) json = cas_command_json(arguments);
  g_assert_cmpfloat(cas_json_number_at(json, "$.rows"), ==, n_rows);
}

static void test_rare_choices_stay_away(void) {
  CasWindow *window = cas_driver_new_window();
  cas_driver_open(window, CAS_SOURCE_DIR "/data/samples/wine.csv");
  cas_driver_await_problem(window);
  g_assert_false(cas_driver_is_shown(window, "preset"));
  select_columns(window, 0, 1);
  cas_driver_await_paint(window);
  g_assert_true(cas_driver_is_shown(window, "separator"));
  static const char *const rare[] = {"date_order", "uneven_rows", "not_missing", "split_by",
                                     "CasRemedies"};
  for (gsize i = 0; i < G_N_ELEMENTS(rare); i++)
    g_assert_false(cas_driver_is_shown(window, rare[i]));
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_uneven_rows(void) {
  g_autoptr(GString) text = g_string_new("y,a,b\n");
  for (int row = 0; row < 40; row++)
    g_string_append_printf(text, row == 20 ? "%d.5,%d\n" : "%d.5,%d,%d\n", row * 7 % 40, row % 9,
                           row % 13);
  CasWindow *window = cas_driver_open_text("uneven.csv", text->str);
  cas_driver_answer_message("22", "remedy");
  cas_driver_click(window, "skip_rows");
  assert_command_has_rows(window, "--uneven-rows=skip", 39);
  cas_driver_choose_target(window, "y");
  g_assert_true(cas_driver_is_shown(window, "uneven_rows"));
  cas_driver_choose(window, "uneven_rows", "End short");
  assert_command_has_rows(window, "--uneven-rows=gaps", 40);
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_date_order(void) {
  g_autoptr(GString) text = g_string_new("when,x,y\n");
  for (int row = 0; row < 40; row++)
    g_string_append_printf(text, "%02d/%02d/2024,%d,%d.5\n", 2 + row * 7 % 11, 1 + row * 5 % 12,
                           row % 9, row * 3 % 17);
  CasWindow *window = cas_driver_open_text("dates.csv", text->str);
  cas_driver_click(window, "day_first");
  assert_command_has_rows(window, "--date-order=day-first", 40);
  g_autofree char *first = cas_column_label(
      cas_table_column(cas_driver_await_problem(window)->table, 0),
      cas_column_value(cas_table_column(cas_driver_await_problem(window)->table, 0), 0));
  g_assert_cmpstr(first, ==, "2024-01-02");
  g_assert_true(cas_driver_is_shown(window, "date_order"));
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_many_faults_at_once(void) {
  enum { N_COLUMNS = 14 };
  g_autoptr(GString) text = g_string_new(NULL);
  for (int row = -1; row < 60; row++) {
    for (int c = 0; c < N_COLUMNS; c++)
      g_string_append_printf(text,
                             row < 0    ? "x%d,"
                             : row == c ? "oops%d,"
                                        : "%d.5,",
                             row < 0 ? c : (row * row + 7 * c) % 53);
    g_string_append(text, row < 0 ? "class\n" : row % 2 ? "a\n" : "b\n");
  }
  CasWindow *window = cas_driver_open_text("faults.csv", text->str);
  cas_await(cas_driver_is_shown(window, "banner"));
  cas_driver_await_paint(window);
  g_assert_cmpint(gtk_widget_get_height(cas_driver_find(window, "banner")), <, 150);
  cas_driver_click(window, "as_numbers");
  g_assert_cmpint(cas_count_inputs(cas_driver_await_problem(window)), ==, N_COLUMNS);
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_class_taken_for_a_gap(void) {
  static const char *const answers[] = {"agree", "disagree", "N/A"};
  g_autoptr(GString) text = g_string_new("x,answer\n");
  for (int row = 0; row < 60; row++)
    g_string_append_printf(text, "%d.5,%s\n", row * 7 % 61, answers[row % 3]);
  CasWindow *window = cas_driver_open_text("answers.csv", text->str);
  g_assert_cmpuint(cas_driver_await_problem(window)->classes->len, ==, 2);
  cas_driver_click(window, "keep_class");
  g_assert_cmpuint(cas_driver_await_problem(window)->classes->len, ==, 3);
  assert_command_has_rows(window, "--not-missing=N/A", 60);
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_gap_code(void) {
  g_autoptr(GString) text = g_string_new("a,b,c,y\n");
  for (int row = 0; row < 200; row++)
    g_string_append_printf(text, "%d,%d,%d,%d.5\n", row % 10 ? 20 + row * 7 % 53 : -200,
                           row % 10 ? 300 + row * 11 % 97 : -200, row % 20 ? row * 5 % 31 : -200,
                           row * 3 % 41);
  CasWindow *window = cas_driver_open_text("sensors.csv", text->str);
  cas_driver_click(window, "make_gap");
  g_assert_cmpint(cas_table_column(cas_driver_await_problem(window)->table, 1)->missing, ==, 20);
  assert_command_has_rows(window, "--missing=-200", 200);
  g_assert_false(cas_driver_is_shown(window, "make_gap"));
  gtk_window_destroy(GTK_WINDOW(window));
}

int main(int argc, char **argv) {
  cas_driver_init(&argc, &argv);
  g_test_add_func("/data-page/dropped-workbook", test_dropped_workbook);
  g_test_add_func("/data-page/roles-types-and-split", test_roles_types_and_split);
  g_test_add_func("/data-page/repairs", test_repairs);
  g_test_add_func("/data-page/objection", test_objection_without_a_repair);
  g_test_add_func("/data-page/scrolls-to-a-stray-word", test_scrolls_to_a_stray_word);
  g_test_add_func("/data-page/rare-choices", test_rare_choices_stay_away);
  g_test_add_func("/data-page/uneven-rows", test_uneven_rows);
  g_test_add_func("/data-page/date-order", test_date_order);
  g_test_add_func("/data-page/many-faults", test_many_faults_at_once);
  g_test_add_func("/data-page/class-or-gap", test_class_taken_for_a_gap);
  g_test_add_func("/data-page/gap-code", test_gap_code);
  return g_test_run();
}
