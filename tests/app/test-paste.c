/* Cells from the clipboard, as a spreadsheet puts them there. */
#include "app/predict/predict-view.h"
#include "app/session/data-command.h"
#include "model/results.h"
#include "tests/support/command.h"
#include "tests/support/driver.h"
#include "tests/support/support.h"

#define N_ROWS 60

static void copy_cells(CasWindow *window) {
  g_autoptr(GString) text = g_string_new("größe\tfloor\t\"a\nnote\"\tclass\r\n");
  for (int row = 0; row < N_ROWS; row++)
    g_string_append_printf(text, "%d,5\t%d\t%s\t%s\r\n", row * 7 % 23, row % 4,
                           row % 3 ? "red, dark" : "blue", row * 7 % 23 < 12 ? "small" : "large");
  gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(window)), text->str);
}

static void paste(CasWindow *window, const char *text) {
  gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(window)), text);
  gtk_widget_activate_action(GTK_WIDGET(window), "win.paste", NULL);
}

static CasWindow *paste_into_new_window(void) {
  CasWindow *window = cas_driver_new_window();
  copy_cells(window);
  cas_driver_click(window, "paste_button");
  g_assert_cmpint(cas_driver_await_problem(window)->table->n_rows, ==, N_ROWS);
  return window;
}

static void test_cells_outlive_the_clipboard(void) {
  CasWindow *window = paste_into_new_window();
  g_assert_true(cas_driver_is_shown(window, "cells"));
  g_assert_cmpfloat(
      cas_column_value(cas_table_column(cas_driver_await_problem(window)->table, 0), 1), ==, 7.5);
  gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(window)), "something else");
  gtk_selection_model_select_item(gtk_list_view_get_model(cas_driver_find(window, "column_list")),
                                  1, TRUE);
  gtk_widget_activate_action(cas_driver_find(window, "type_menu"), "columns.type", "i",
                             CAS_COLUMN_CATEGORY);
  g_assert_cmpuint(cas_table_column(cas_driver_await_problem(window)->table, 1)->categories->len,
                   ==, 4);

  g_autofree char *options =
      cas_data_choices_as_options(cas_data_model_get_state(cas_driver_data(window))->choices);
  gtk_window_destroy(GTK_WINDOW(window));
  g_autofree char *arguments = g_strconcat("inspect --json", options, NULL);
  g_autoptr(JsonNode) json = cas_command_json(arguments);
  g_assert_cmpfloat(cas_json_number_at(json, "$.rows"), ==, N_ROWS);
}

static guint count_pasted_files(void) {
  g_autofree char *path = g_build_filename(g_get_user_data_dir(), "cascade-lab", "pasted", NULL);
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  guint count = 0;
  while (g_dir_read_name(folder))
    count++;
  return count;
}

static void test_no_table_loses_nothing(void) {
  static const char *const texts[] = {"", "secret", "1\t2\t3\n", "one\ntwo\nthree\nfour\n",
                                      "Dear all,\n\nthe data, such as it is, follows soon.\nBye"};
  CasWindow *window = paste_into_new_window();
  const CasProblem *problem = cas_driver_await_problem(window);
  guint n_files = count_pasted_files();
  for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
    paste(window, texts[i]);
    cas_driver_answer_message("holds no table", "close");
  }
  gdk_clipboard_set_content(gtk_widget_get_clipboard(GTK_WIDGET(window)), NULL);
  cas_driver_click(window, "paste_other_button");
  cas_driver_answer_message("holds no table", "close");
  g_assert_true(cas_driver_await_problem(window) == problem);
  g_assert_cmpuint(count_pasted_files(), ==, n_files);
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_rows_to_predict(void) {
  CasWindow *window = paste_into_new_window();
  const CasProblem *problem = cas_driver_await_problem(window);
  cas_driver_choose(window, "algorithm", "Linear");
  cas_driver_act(window, "train");
  cas_driver_await_result(window);
  cas_session_set_page(cas_window_get_session(window), "predict");
  cas_driver_await_paint(window);
  paste(window, "größe\tfloor\t\"a\nnote\"\n1,5\t2\tblue\n");
  CasPredictView *view = cas_driver_find(cas_driver_find(window, "CasPredictPage"), "view");
  cas_await(cas_predict_view_get_prediction(view));
  g_autofree char *label = cas_prediction_label(cas_predict_view_get_prediction(view), 0, 0);
  g_assert_cmpstr(label, ==, "small");
  g_assert_true(cas_driver_await_problem(window) == problem);
  gtk_window_destroy(GTK_WINDOW(window));
}

/* The application's accelerators come before any entry. */
static void test_entries_keep_their_key(void) {
  g_auto(GStrv) actions = gtk_application_get_actions_for_accel(
      GTK_APPLICATION(g_application_get_default()), "<Control>v");
  g_assert_null(actions[0]);
}

int main(int argc, char **argv) {
  cas_driver_init(&argc, &argv);
  g_test_add_func("/paste/outlives-the-clipboard", test_cells_outlive_the_clipboard);
  g_test_add_func("/paste/no-table", test_no_table_loses_nothing);
  g_test_add_func("/paste/rows-to-predict", test_rows_to_predict);
  g_test_add_func("/paste/entries", test_entries_keep_their_key);
  return g_test_run();
}
