/* What stands around the pages: the title, the recent files, the Export menu and messages. */
#include "run/run-file.h"
#include "tests/support/command.h"
#include "tests/support/driver.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>

#define WINE CAS_SOURCE_DIR "/data/samples/wine.csv"

static CasWindow *train_on_iris(void) {
  CasWindow *window = cas_driver_new_window();
  cas_driver_open(window, "sample:iris");
  cas_driver_type(window, "max-hidden", "1");
  cas_driver_type(window, "seed", "7");
  cas_driver_act(window, "train");
  cas_driver_await_result(window);
  return window;
}

static void test_title_names_what_is_shown(void) {
  CasWindow *window = train_on_iris();
  CasPlayback *iris = cas_driver_shown_run(window);
  cas_driver_open(window, WINE);
  cas_await(g_str_has_prefix(gtk_window_get_title(GTK_WINDOW(window)), "wine"));
  cas_session_set_shown_run(cas_window_get_session(window), iris);
  g_assert_cmpstr(gtk_window_get_title(GTK_WINDOW(window)), ==, "iris – Cascade Lab");
  cas_driver_press(window, "<Alt>1");
  g_assert_cmpstr(gtk_window_get_title(GTK_WINDOW(window)), ==, "wine – Cascade Lab");
  cas_driver_open(window, CAS_SOURCE_DIR "/tests/files/v1-study");
  cas_await(cas_study_model_get_study(cas_driver_study(window)));
  g_autofree char *names =
      cas_plan_data_names(cas_study_model_get_study(cas_driver_study(window))->plan);
  g_assert_true(g_str_has_prefix(gtk_window_get_title(GTK_WINDOW(window)), names));
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_exports_are_not_recent(void) {
  g_autofree char *gone = cas_test_write("gone.csv", "a,b\n1,2\n3,5\n");
  g_autofree char *card = cas_test_path("card.html");
  g_autofree char *saved = cas_test_path("kept.cascade");
  CasWindow *window = cas_driver_new_window();
  cas_driver_open(window, gone);
  cas_driver_await_problem(window);
  gtk_window_destroy(GTK_WINDOW(window));
  g_remove(gone);

  window = train_on_iris();
  cas_driver_press(window, "<Control>m");
  cas_driver_answer_file_dialog(card);
  cas_driver_await_file(card, "<!DOCTYPE html>");
  cas_driver_press(window, "<Control>e");
  GtkPicture *preview = cas_driver_find(cas_driver_export_dialog(), "preview");
  cas_await(gtk_picture_get_paintable(preview));
  cas_driver_export(window, NULL, "network.svg", "<?xml");
  cas_driver_act(window, "save");
  cas_driver_answer_file_dialog(saved);
  cas_await(cas_playback_is_saved(cas_driver_shown_run(window)));
  gtk_window_destroy(GTK_WINDOW(window));

  window = cas_driver_new_window();
  cas_await(cas_driver_is_shown(window, "kept.cascade"));
  g_assert_false(cas_driver_is_shown(window, "card.html"));
  g_assert_false(cas_driver_is_shown(window, "network.svg"));
  g_assert_false(cas_driver_is_shown(window, "gone.csv"));
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_a_runs_command_repeats_it(void) {
  CasWindow *window = train_on_iris();
  const CasRun *run = cas_driver_await_result(window);
  g_autofree char *path = cas_test_path("again.cascade");
  g_autofree char *arguments =
      g_strdup_printf("%s --output '%s'", strchr(run->setup->command, ' '), path);
  g_auto(CasCommandResult) result = cas_command_run(arguments);
  g_assert_cmpint(result.status, ==, 0);
  g_autoptr(CasRun) again = cas_run_load(path, NULL);
  g_assert_true(cas_test_same_network(cas_test_network(run), cas_test_network(again)));
  gtk_window_destroy(GTK_WINDOW(window));
}

static void assert_no_options(gpointer window) {
  cas_driver_await_paint(window);
  g_autoptr(GPtrArray) widgets = cas_driver_on_screen(window);
  for (guint i = 0; i < widgets->len; i++)
    if (GTK_IS_LABEL(widgets->pdata[i]))
      g_assert_cmpstr(strstr(gtk_label_get_text(widgets->pdata[i]), "--"), ==, NULL);
}

/* Tables of other shapes replace each other on the Data page, where any warning would be fatal. */
static void test_no_option_names(void) {
  static const char *const tables[] = {
      "a;b;c\n1,234;x;1\n2,345;y;2\n3,456;x;3\n",
      "day,b\n03/04/2024,1\n05/06/2024,2\n07/08/2024,4\n",
      "id,a,b,c,e\nr1,1,2,3,x\nr2,-999,n/a,5,y\nr3,-999,4,six,x\nr4,2,5,7,y\nr5,3,1,1,x\n",
      "a\n1\n"};
  CasWindow *window = train_on_iris();
  assert_no_options(window);
  for (gsize i = 0; i < G_N_ELEMENTS(tables); i++) {
    g_autofree char *path = cas_test_write("table.csv", tables[i]);
    cas_driver_open(window, path);
    cas_await(!cas_session_is_opening(cas_window_get_session(window)));
    assert_no_options(window);
    cas_driver_press(window, "<Alt>1");
    gtk_selection_model_select_all(gtk_list_view_get_model(cas_driver_find(window, "column_list")));
    assert_no_options(window);
  }
  cas_messages_error(cas_session_get_messages(cas_window_get_session(window)), "Fault",
                     "Choose a sheet (--sheet).");
  cas_driver_answer_message("Choose a sheet.", "close");
  gtk_window_destroy(GTK_WINDOW(window));
}

int main(int argc, char **argv) {
  cas_driver_init(&argc, &argv);
  g_test_add_func("/frame/title", test_title_names_what_is_shown);
  g_test_add_func("/frame/recent", test_exports_are_not_recent);
  g_test_add_func("/frame/command", test_a_runs_command_repeats_it);
  g_test_add_func("/frame/no-options", test_no_option_names);
  return g_test_run();
}
