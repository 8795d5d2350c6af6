#include "app/predict/predict-view.h"
#include "model/scores.h"
#include "tests/support/command.h"
#include "tests/support/driver.h"
#include "tests/support/support.h"

static GtkWidget *show_page(CasWindow *window) {
  gtk_widget_activate_action(GTK_WIDGET(window), "win.view", "s", "predict");
  cas_driver_await_paint(window);
  return cas_driver_find(window, "CasPredictPage");
}

static void show_section(GtkWidget *page, const char *name) {
  gtk_stack_set_visible_child_name(cas_driver_find(page, "sections"), name);
  cas_driver_await_paint(page);
}

static const CasPrediction *await_rows(GtkWidget *page, int n_rows) {
  CasPredictView *view = cas_driver_find(page, "view");
  cas_await(cas_predict_view_get_prediction(view) &&
            cas_predict_view_get_prediction(view)->n_rows == n_rows);
  cas_driver_await_paint(page);
  return cas_predict_view_get_prediction(view);
}

static void choose_file(GtkWidget *page, const char *name, const char *text) {
  g_autofree char *path = cas_test_write(name, text);
  cas_driver_click(page, "file_row");
  cas_driver_answer_file_dialog(path);
}

static gboolean status_says(GtkWidget *page, const char *text) {
  AdwStatusPage *status = cas_driver_find(page, "file_status");
  return gtk_widget_get_mapped(GTK_WIDGET(status)) &&
         strstr(adw_status_page_get_description(status), text);
}

static guint count_shown_rows(GtkWidget *page) {
  return g_list_model_get_n_items(
      G_LIST_MODEL(gtk_column_view_get_model(cas_driver_find(page, "table"))));
}

/* The window writes what the command prints or writes. */
static void save_and_compare(GtkWidget *page, const char *button, const char *name,
                             const char *command) {
  g_autofree char *path = cas_test_path(name);
  cas_driver_click(page, button);
  cas_driver_answer_file_dialog(path);
  cas_driver_await_file(path, "");
  g_autofree char *arguments = g_strconcat(command, " --output expected-", name, NULL);
  g_auto(CasCommandResult) result = cas_command_run(arguments);
  g_assert_cmpint(result.status, ==, 0);
  g_autofree char *expected_name = g_strconcat("expected-", name, NULL);
  g_autofree char *expected_path = cas_test_path(expected_name);
  g_autoptr(GMappedFile) expected = g_mapped_file_new(expected_path, FALSE, NULL);
  g_autoptr(GMappedFile) written = g_mapped_file_new(path, FALSE, NULL);
  g_assert_cmpmem(g_mapped_file_get_contents(written), (int)g_mapped_file_get_length(written),
                  g_mapped_file_get_contents(expected), (int)g_mapped_file_get_length(expected));
}

static void test_saved_run(void) {
  GString *text = g_string_new("<b>size</b> & co,colour,kind\n");
  for (int row = 0; row < 60; row++)
    g_string_append_printf(text, "%d,%s,%s\n", row % 10, row % 3 ? "<red>" : "blue",
                           row % 10 < 5 ? "small" : "<i>large");
  g_free(cas_test_write("things.csv", text->str));
  g_string_free(text, TRUE);
  json_node_unref(
      cas_command_json("train things.csv --algorithm linear --output things.cascade --json"));
  g_autofree char *run = cas_test_path("things.cascade");
  CasWindow *window = cas_driver_new_window();
  cas_driver_open(window, run);
  cas_await(cas_driver_shown_run(window));
  GtkWidget *page = show_page(window);
  g_assert_false(gtk_widget_is_sensitive(cas_driver_find(page, "training_file_row")));

  choose_file(page, "wrong.csv", "colour,weight\nblue,1\n");
  cas_await(status_says(page, "needs the column “&lt;b&gt;size"));
  choose_file(page, "new.csv", "COLOUR;<b>size</b> & co\nblue;1\ngr\xfcn;8\n<red>;99\n");
  cas_await(status_says(page, "UTF-8"));
  cas_driver_choose(page, "encoding", "Western (Windows");
  await_rows(page, 3);
  cas_assert_contains(cas_driver_text(page, "scores"), "not scored");
  cas_assert_contains(cas_driver_text(page, "remarks"), "not seen in training");
  g_assert_cmpuint(count_shown_rows(page), ==, 3);
  gtk_toggle_button_set_active(cas_driver_find(page, "flagged_only"), TRUE);
  cas_driver_await_paint(page);
  g_assert_cmpuint(count_shown_rows(page), ==, 2);
  save_and_compare(page, "save_csv_button", "out.csv",
                   "predict things.cascade new.csv --encoding windows-1252");
  save_and_compare(page, "export_c_button", "out.c", "export things.cascade --format c");
  save_and_compare(page, "export_onnx_button", "out.onnx", "export things.cascade --format onnx");
  save_and_compare(page, "save_without_rows_button", "out.cascade",
                   "extract things.cascade --without-rows");

  show_section(page, "row");
  cas_driver_choose(page, "colour", "<red>");
  cas_driver_type(page, "<b>size</b> & co", "1");
  g_assert_cmpstr(cas_driver_text(page, "answer"), ==, "small");
  cas_driver_type(page, "<b>size</b> & co", "12,5");
  g_assert_cmpstr(cas_driver_text(page, "answer"), ==, "<i>large");
  cas_assert_contains(cas_driver_text(page, "answer_flags"), "above 9");
  cas_driver_type(page, "<b>size</b> & co", "big");
  cas_assert_contains(cas_driver_text(page, "answer_flags"), "needs a number");
  cas_driver_await_paint(page);
  gtk_window_destroy(GTK_WINDOW(window));
}

static void train(CasWindow *window) {
  gtk_widget_activate_action(GTK_WIDGET(window), "win.view", "s", "train");
  cas_driver_click(window, "train_button");
}

static void test_runs_just_trained(void) {
  CasWindow *window = cas_driver_new_window();
  cas_driver_click(window, "Iris");
  cas_await(gtk_widget_is_sensitive(cas_driver_find(window, "train_button")));
  GtkWidget *page = show_page(window);
  g_assert_false(gtk_widget_get_mapped(cas_driver_find(page, "model_row")));
  train(window);
  show_page(window);
  cas_driver_click(page, "training_file_row");
  g_assert_cmpfloat(cas_prediction_scores(await_rows(page, 150), 0).error_percent, <, 10);
  cas_assert_contains(cas_driver_text(page, "scores"), "in 150 rows");
  cas_assert_contains(cas_driver_text(page, "source"), "150 rows of “iris”");
  g_assert_false(cas_driver_is_shown(page, "level_bar"));

  /* A new run takes over, and is applied to the same file. */
  cas_driver_choose_target(window, "petal length");
  train(window);
  cas_await(!cas_playback_is_training(cas_driver_shown_run(window)));
  show_page(window);
  show_section(page, "file");
  g_assert_cmpfloat(cas_prediction_scores(await_rows(page, 150), 0).r2, >, 0.9);
  adw_combo_row_set_selected(cas_driver_find(page, "model_row"), 1);
  g_assert_cmpint(await_rows(page, 150)->model->n_classes, ==, 3);
  gtk_window_destroy(GTK_WINDOW(window));
}

/* Trained on a European file in UTF-16, whose gaps are -999. */
static GtkWidget *open_races(CasWindow **window) {
  g_autoptr(GString) text = g_string_new("id;day;lap;wet;load;points\n");
  for (int row = 0; row < 140; row++) {
    g_autofree char *day = cas_date_label(19723 + row * 53 % 140);
    int lap = 60 + row * 7 % 50;
    int grams = 1000 + row * 37 % 900;
    gboolean wet = row % 3 == 0;
    gboolean sunday = row * 53 % 140 % 7 == 6;
    g_string_append_printf(text, "%05d;%s;0:%02d:%02d;%s;%d,%03d kg;%d\n", row + 1, day, lap / 60,
                           lap % 60, wet ? "x" : "", grams / 1000, grams % 1000,
                           lap + 100 * wet + 300 * sunday);
  }
  gsize size = 0;
  g_autofree char *wide = g_convert(text->str, -1, "UTF-16", "UTF-8", NULL, &size, NULL);
  g_autofree char *data = cas_test_path("races.csv");
  g_assert_true(g_file_set_contents(data, wide, (gssize)size, NULL));
  json_node_unref(cas_command_json("train races.csv --algorithm linear --encoding utf-16 --decimal "
                                   "comma --missing=-999 --output races.cascade --json"));
  g_autofree char *run = cas_test_path("races.cascade");
  *window = cas_driver_new_window();
  cas_driver_open(*window, run);
  cas_await(cas_driver_shown_run(*window));
  return show_page(*window);
}

static void assert_answer_near(GtkWidget *page, double expected) {
  g_assert_cmpstr(cas_driver_text(page, "answer_flags"), ==, "");
  g_assert_cmpfloat_with_epsilon(g_ascii_strtod(cas_driver_text(page, "answer"), NULL), expected,
                                 5);
}

static void test_one_row_as_typed(void) {
  CasWindow *window = NULL;
  GtkWidget *page = open_races(&window);
  show_section(page, "row");
  g_assert_cmpstr(cas_driver_text(page, "answer_flags"), ==, "");
  g_assert_true(g_str_has_prefix(gtk_editable_get_text(cas_driver_find(page, "day")), "2024-05-"));
  g_assert_true(g_str_has_prefix(gtk_editable_get_text(cas_driver_find(page, "lap")), "0:01:2"));
  cas_driver_type(page, "day", "2024-06-03");
  cas_driver_type(page, "lap", "0:01:40");
  cas_driver_type(page, "load", "1,5 kg");
  assert_answer_near(page, 100);
  gtk_check_button_set_active(cas_driver_find(cas_driver_find(page, "wet"), "GtkCheckButton"),
                              TRUE);
  assert_answer_near(page, 200);
  cas_driver_type(page, "day", "2 June 2024");
  assert_answer_near(page, 500);

  /* A file's answers are not left behind the typed row. */
  g_autofree char *path = cas_test_write("other.csv", "a,b\n1,2\n");
  gtk_widget_activate_action(page, "predict.choose", NULL);
  cas_driver_answer_file_dialog(path);
  cas_await(cas_driver_is_shown(page, "file_stack"));
  gtk_window_destroy(GTK_WINDOW(window));
}

static gboolean shows_text(GtkWidget *widget, const char *text) { // NOLINT(misc-no-recursion)
  gboolean found = GTK_IS_LABEL(widget) && g_str_equal(gtk_label_get_text(GTK_LABEL(widget)), text);
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child && !found;
       child = gtk_widget_get_next_sibling(child))
    found = shows_text(child, text);
  return found;
}

static void test_conventions_of_training(void) {
  CasWindow *window = NULL;
  GtkWidget *page = open_races(&window);
  g_autofree char *data = cas_test_path("races.csv");
  cas_driver_click(page, "file_row");
  cas_driver_answer_file_dialog(data);
  g_autofree char *id =
      cas_column_text(cas_table_column(await_rows(page, 140)->cases->table, 0), 0);
  g_assert_cmpstr(id, ==, "00001");
  g_assert_true(shows_text(cas_driver_find(page, "table"), "00001"));
  g_assert_true(shows_text(cas_driver_find(page, "table"), "1,037 kg"));

  choose_file(page, "next.csv", "day;lap;wet;load\n2024-06-03;0:01:40;;-999\n");
  cas_await(status_says(page, "utf-16"));
  cas_driver_choose(page, "encoding", "UTF-8");
  g_assert_true(isnan(cas_cases_value(await_rows(page, 1)->cases, 3, 0)));
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_intervals_and_ranges(void) {
  g_autoptr(GString) text = g_string_new("size,price\n");
  for (int row = 0; row < 200; row++)
    g_string_append_printf(text, "%.1f,%d\n", 100.4 + row % 8 * 101.2,
                           row % 8 * 100 + row * 7 % 23);
  g_free(cas_test_write("flats.csv", text->str));
  json_node_unref(cas_command_json("train flats.csv --algorithm linear --task regression "
                                   "--split-by random -o flats.cascade --json"));
  g_autofree char *run = cas_test_path("flats.cascade");
  CasWindow *window = cas_driver_new_window();
  cas_driver_open(window, run);
  cas_await(cas_driver_shown_run(window));
  GtkWidget *page = show_page(window);
  choose_file(page, "new.csv", "size,price\n201.6,111\n302.8,500\n");
  await_rows(page, 2);
  cas_await(strstr(cas_driver_text(page, "coverage"), "90% intervals of “price” hold 50.0% of 2"));
  cas_assert_contains(cas_driver_text(page, "source"),
                      "“new”, by a model that learnt from “flats”");
  gtk_spin_button_set_value(cas_driver_find(page, "level"), 80);
  save_and_compare(page, "save_csv_button", "flats-out.csv",
                   "predict flats.cascade new.csv --interval 80");

  show_section(page, "row");
  cas_assert_contains(cas_driver_text(page, "answer_interval"), "80% interval: ");
  gtk_spin_button_set_value(cas_driver_find(page, "level"), 99);
  cas_assert_contains(cas_driver_text(page, "answer_interval"), "need at least 99 held-out rows");
  /* The training rows go from 100.4 to 808.8. */
  g_assert_true(shows_text(cas_driver_find(page, "size"), "101 to 808"));
  cas_driver_type(page, "size", "808");
  g_assert_cmpstr(cas_driver_text(page, "answer_flags"), ==, "");
  cas_driver_type(page, "size", "809");
  cas_assert_contains(cas_driver_text(page, "answer_flags"), "above 808.8");
  gtk_window_destroy(GTK_WINDOW(window));
}

int main(int argc, char **argv) {
  cas_driver_init(&argc, &argv);
  g_test_add_func("/predict-page/saved-run", test_saved_run);
  g_test_add_func("/predict-page/runs-just-trained", test_runs_just_trained);
  g_test_add_func("/predict-page/one-row-as-typed", test_one_row_as_typed);
  g_test_add_func("/predict-page/conventions", test_conventions_of_training);
  g_test_add_func("/predict-page/intervals-and-ranges", test_intervals_and_ranges);
  return g_test_run();
}
