/* The window says what it predicts, how the rows are split and how far a score can be trusted. */
#include "app/session/data-command.h"
#include "app/widgets/figure-view.h"
#include "run/assessment.h"
#include "run/run-file.h"
#include "tests/support/driver.h"
#include "tests/support/support.h"

static const char *target_of(CasWindow *window) {
  const CasProblem *problem = cas_driver_await_problem(window);
  return cas_table_column(problem->table, problem->target)->name;
}

static void train_linear(CasWindow *window) {
  cas_driver_choose(window, "algorithm", "Linear");
  cas_driver_act(window, "train");
  cas_driver_await_result(window);
  cas_driver_await_paint(window);
}

static void test_target(void) {
  CasWindow *window = cas_driver_new_window();
  cas_driver_open(window, "sample:iris");
  g_assert_cmpstr(target_of(window), ==, "species");
  g_assert_false(cas_driver_is_shown(window, "guess"));
  cas_driver_open(window, CAS_SOURCE_DIR "/data/samples/wine.csv");
  cas_await(cas_driver_is_shown(window, "guess"));
  cas_driver_await_problem(window);
  g_assert_cmpstr(cas_driver_text(window, "sources"), ==, "from 13 columns");
  cas_assert_contains(cas_driver_text(window, "plan"), "guessed.");

  cas_driver_choose_target(window, "COHO");
  g_assert_cmpstr(target_of(window), ==, "alcohol");
  g_assert_cmpstr(cas_driver_text(window, "current"), ==, "alcohol");
  g_assert_false(cas_driver_is_shown(window, "guess"));
  g_assert_cmpuint(gtk_drop_down_get_selected(cas_driver_find(window, "task")), ==, 1);

  cas_driver_choose_target(window, "no such column");
  g_assert_true(cas_driver_is_shown(window, "rest"));
  g_assert_cmpstr(target_of(window), ==, "alcohol");
  cas_driver_choose_target(window, "magnesium");
  cas_driver_await_problem(window);
  cas_driver_choose(window, "task", "Classification");
  cas_await(!cas_data_model_is_busy(cas_driver_data(window)));
  g_assert_cmpint(cas_data_model_get_state(cas_driver_data(window))->draft->task, ==,
                  CAS_TASK_CLASSIFICATION);
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_thousands_of_columns(void) {
  enum { N_COLUMNS = 5000 };
  g_autoptr(GString) text = g_string_new(NULL);
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (int row = -1; row < 12; row++)
    for (int c = N_COLUMNS; c > 0; c--)
      g_string_append_printf(text, row < 0 ? "x%d%c" : "%d.5%c",
                             row < 0 ? c : cas_random_below(&random, 99), c > 1 ? ',' : '\n');
  CasWindow *window = cas_driver_open_text("wide.csv", text->str);
  cas_driver_choose_target(window, "x12");
  g_assert_cmpstr(target_of(window), ==, "x12");
  gtk_menu_button_popup(cas_driver_find(cas_driver_find(window, "target"), "button"));
  g_assert_cmpstr(cas_driver_text(window, "rest"), ==, "4500 more; type to find them");
  gtk_window_destroy(GTK_WINDOW(window));
}

static CasWindow *open_walks(void) {
  g_autoptr(GString) text = g_string_new("date,x,y\n");
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  double x = 0;
  double y = 0;
  for (int row = 0; row < 300; row++) {
    g_autofree char *date = cas_date_label(19000 + row);
    x += cas_random_unit(&random) - 0.5;
    y += cas_random_unit(&random) - 0.5;
    g_string_append_printf(text, "%s,%.3f,%.3f\n", date, x, y);
  }
  return cas_driver_open_text("walks.csv", text->str);
}

static void test_split(void) {
  CasWindow *window = open_walks();
  g_assert_cmpint(cas_driver_await_problem(window)->split_by, ==, CAS_SPLIT_TIME);
  cas_assert_contains(cas_driver_text(window, "split_reason"), "latest");
  train_linear(window);
  cas_assert_contains(cas_driver_text(window, "basis"), "latest");

  cas_session_set_page(cas_window_get_session(window), "data");
  cas_await(cas_driver_is_shown(window, "split_by"));
  cas_driver_choose(window, "split_by", "At random");
  g_assert_cmpint(cas_driver_await_problem(window)->split_by, ==, CAS_SPLIT_RANDOM);
  g_autofree char *options =
      cas_data_choices_as_options(cas_data_model_get_state(cas_driver_data(window))->choices);
  cas_assert_contains(options, "--split-by=random");
  /* A run keeps its own. */
  cas_assert_contains(cas_driver_text(window, "basis"), "latest");
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_presets_split_at_random(void) {
  CasWindow *window = open_walks();
  cas_driver_await_problem(window);
  GtkWidget *method = cas_driver_find(window, "method_panel");
  cas_driver_choose(method, "algorithm", "Casper");
  adw_combo_row_set_selected(cas_driver_find(method, "preset"), 1);
  g_assert_cmpint(cas_driver_await_problem(window)->split_by, ==, CAS_SPLIT_RANDOM);
  cas_driver_choose(method, "preset", "Defaults");
  g_assert_cmpint(cas_driver_await_problem(window)->split_by, ==, CAS_SPLIT_TIME);
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_tiny_table(void) {
  CasWindow *window = cas_driver_open_text("or.csv", "a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,1\n");
  cas_driver_await_problem(window);
  train_linear(window);
  cas_assert_contains(cas_driver_text(window, "headline"), "4 training rows");
  g_assert_null(strstr(cas_driver_text(window, "status"), "test"));
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_score_beside_baseline(void) {
  g_autoptr(GString) text = g_string_new("x,fault\n");
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (int row = 0; row < 400; row++)
    g_string_append_printf(text, "%.4f,%s\n", cas_random_unit(&random), row % 20 ? "no" : "<yes>");
  CasWindow *window = cas_driver_open_text("faults.csv", text->str);
  cas_driver_await_problem(window);
  train_linear(window);
  g_assert_true(cas_driver_is_shown(window, "warnings"));
  cas_assert_contains(cas_driver_text(window, "headline"), "5.00% error on 80 test rows");
  cas_assert_contains(cas_driver_text(window, "context"), "interval");
  cas_assert_contains(cas_driver_text(window, "context"), "baseline 5.00%");
  cas_assert_contains(cas_driver_text(window, "warnings"), "<yes>");
  cas_session_set_page(cas_window_get_session(window), "predict");
  cas_await(strstr(cas_driver_text(window, "model_summary"), "baseline 5.00%"));
  gtk_window_destroy(GTK_WINDOW(window));
}

static CasWindow *open_ridges(void) {
  g_autoptr(GString) text = g_string_new("a,b,c,height\n");
  CasRandom random = cas_random_new(1, CAS_STREAM_SAMPLE);
  for (int row = 0; row < 250; row++) {
    double a = cas_random_unit(&random);
    double b = cas_random_unit(&random);
    g_string_append_printf(text, "%.3f,%.3f,%.3f,%.3f\n", a, b, cas_random_unit(&random),
                           sin(5 * a) * b + (b > 0.6) + 0.1 * cas_random_unit(&random));
  }
  CasWindow *window = cas_driver_open_text("ridges.csv", text->str);
  cas_driver_await_problem(window);
  return window;
}

static void test_effort(void) {
  CasWindow *window = open_ridges();
  GtkWidget *method = cas_driver_find(window, "method_panel");
  g_assert_true(cas_driver_is_shown(method, "effort"));
  cas_driver_choose(method, "effort", "Thorough");
  CasExperiment experiment = {0};
  g_autoptr(CasSettings) settings =
      cas_method_read(cas_session_get_method(cas_window_get_session(window)), &experiment, NULL);
  g_assert_cmpstr(cas_settings_text(settings, "effort"), ==, "thorough");
  cas_driver_choose(method, "algorithm", "Casper");
  g_assert_false(cas_driver_is_shown(method, "effort"));
  gtk_window_destroy(GTK_WINDOW(window));
}

static CasFigureView *view_of(CasWindow *window, const char *panel) {
  return cas_driver_find(cas_driver_find(window, panel), "view");
}

static GObject *controller_of(CasFigureView *view, GType type) {
  g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(GTK_WIDGET(view));
  for (guint i = 0;; i++) {
    g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);
    g_assert_nonnull(controller);
    if (G_OBJECT_TYPE(controller) == type)
      return controller;
  }
}

static void press(CasFigureView *view, guint key) {
  gboolean handled = FALSE;
  g_signal_emit_by_name(controller_of(view, GTK_TYPE_EVENT_CONTROLLER_KEY), "key-pressed", key, 0,
                        0, &handled);
  g_assert_true(handled);
}

static void test_choosing_a_size(void) {
  CasWindow *window = open_ridges();
  cas_driver_choose(window, "effort", "Quick");
  cas_driver_act(window, "train");
  const CasRun *run = cas_driver_await_result(window);
  CasPlayback *playback = cas_driver_shown_run(window);
  g_autoptr(CasFrontier) frontier = cas_frontier_ref(run->frontier);
  int last = cas_frontier_length(frontier) - 1;
  g_assert_cmpint(last, >=, 2);
  cas_await(!cas_playback_is_training(playback) && cas_driver_is_shown(window, "frontier"));
  cas_driver_await_paint(window);

  CasFigureView *sizes = view_of(window, "accuracy_panel");
  g_assert_true(gtk_widget_get_focusable(GTK_WIDGET(sizes)));
  press(sizes, GDK_KEY_Home);
  g_assert_cmpint(cas_playback_get_result(playback)->chosen_point, ==, 0);
  g_assert_cmpfloat(cas_playback_get_moment(playback), ==, cas_playback_get_end(playback));
  cas_driver_await_paint(window);
  g_signal_emit_by_name(controller_of(sizes, GTK_TYPE_GESTURE_CLICK), "pressed", 1,
                        gtk_widget_get_width(GTK_WIDGET(sizes)) - 32.0,
                        gtk_widget_get_height(GTK_WIDGET(sizes)) / 2.0);
  g_assert_cmpint(cas_playback_get_result(playback)->chosen_point, ==, last);

  CasFigureView *network = view_of(window, "network_panel");
  press(network, GDK_KEY_Home);
  press(network, GDK_KEY_Right);
  g_assert_cmpint(cas_figure_view_get_scene(network)->member, ==, 2);

  cas_playback_set_saved(playback, TRUE);
  press(sizes, GDK_KEY_Left);
  g_assert_false(cas_playback_is_saved(playback));
  const CasFrontierPoint *point = cas_frontier_point(frontier, last - 1);
  run = cas_playback_get_result(playback);
  g_autofree char *connections = g_strdup_printf(" %d connections", point->connections);
  g_auto(CasAssessment) assessment = cas_run_assess(run);
  cas_assert_contains(cas_driver_text(window, "choice"), connections);
  cas_assert_contains(cas_driver_text(window, "headline"), assessment.headline);
  g_assert_true(cas_test_same_network(
      cas_scene_frame(cas_figure_view_get_scene(network))->event.network, point->trained.network));

  g_autofree char *path = cas_test_path("small.cascade");
  cas_session_save_run(cas_window_get_session(window), playback, path);
  cas_await(cas_playback_is_saved(playback));
  g_autoptr(CasRun) saved = cas_run_load(path, NULL);
  g_assert_cmpint(cas_network_connections(cas_test_network(saved)), ==, point->connections);
  cas_session_set_page(cas_window_get_session(window), "predict");
  cas_await(strstr(cas_driver_text(window, "model_summary"), connections));
  gtk_window_destroy(GTK_WINDOW(window));
}

static CasWindow *open_spirals(const char *algorithm) {
  CasWindow *window = cas_driver_new_window();
  cas_driver_open(window, "sample:two-spirals");
  cas_driver_await_problem(window);
  cas_driver_choose(cas_driver_find(window, "method_panel"), "algorithm", algorithm);
  return window;
}

static void train_to_end(CasWindow *window) {
  cas_driver_act(window, "train");
  cas_driver_await_result(window);
  cas_playback_go_to_end(cas_driver_shown_run(window));
  cas_driver_await_paint(window);
}

static void assert_fits_small_screen(CasWindow *window) {
  GtkWidget *page = cas_driver_find(window, "CasTrainPage");
  int width = 0;
  int height = 0;
  gtk_widget_measure(page, GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL, NULL, NULL);
  g_assert_cmpint(width, <=, 1010);
  gtk_widget_measure(page, GTK_ORIENTATION_VERTICAL, 1010, &height, NULL, NULL, NULL);
  g_assert_cmpint(height, <=, 580);
}

static void test_selecting_a_unit(void) {
  CasWindow *window = open_spirals("Casper");
  assert_fits_small_screen(window);
  cas_driver_type(window, "max-hidden", "6");
  train_to_end(window);
  g_assert_false(cas_driver_is_shown(window, "unit_panel"));
  cas_assert_contains(cas_driver_text(window, "narration"), "Select one");
  assert_fits_small_screen(window);
  CasFigureView *network = view_of(window, "network_panel");
  for (int i = 0; i < 5; i++)
    press(network, GDK_KEY_Right);
  cas_driver_await_paint(window);
  CasFigureView *unit = view_of(window, "unit_panel");
  g_assert_true(cas_driver_is_shown(window, "unit_panel"));
  g_assert_cmpint(cas_figure_view_get_scene(unit)->unit, ==, 5);
  assert_fits_small_screen(window);
  press(unit, GDK_KEY_Left);
  g_assert_cmpint(cas_figure_view_get_scene(network)->unit, ==, 4);
  press(network, GDK_KEY_Escape);
  cas_driver_await_paint(window);
  g_assert_false(cas_driver_is_shown(window, "unit_panel"));
  g_assert_true(cas_driver_is_shown(window, "result_panel"));

  cas_driver_click(cas_driver_find(window, "network_panel"), "units");
  cas_driver_await_paint(window);
  press(network, GDK_KEY_Right);
  g_assert_cmpint(cas_figure_view_get_scene(unit)->unit, ==, 1);
  cas_driver_click(window, "leave_unit_button");
  cas_await(!cas_driver_is_shown(window, "unit_panel"));
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_unit_of_an_individual(void) {
  CasWindow *window = open_spirals("EPNet");
  cas_driver_type(window, "generations", "1");
  cas_driver_type(cas_driver_find(window, "method_panel"), "population", "3");
  train_to_end(window);
  assert_fits_small_screen(window);
  press(view_of(window, "individual_panel"), GDK_KEY_Right);
  cas_driver_await_paint(window);
  g_assert_cmpint(cas_figure_view_get_scene(view_of(window, "unit_panel"))->unit, ==, 1);
  assert_fits_small_screen(window);
  gtk_window_destroy(GTK_WINDOW(window));
}

static const CasEvent *await_step(CasWindow *window, const char *action) {
  cas_driver_act(window, action);
  CasPlayback *playback = cas_driver_shown_run(window);
  cas_await(!cas_playback_is_playing(playback) && cas_playback_is_paused(playback));
  CasScene scene = cas_playback_get_scene(playback);
  return &cas_scene_frame(&scene)->event;
}

static void test_strides(void) {
  CasWindow *window = open_spirals("Cascade-Correlation");
  cas_driver_await_paint(window);
  int side_bar = gtk_widget_get_width(cas_driver_find(window, "controls"));
  gtk_drop_down_set_selected(cas_driver_find(window, "speed"), 5);
  int epoch = await_step(window, "step")->epoch;
  cas_assert_contains(cas_driver_text(window, "narration"), "With 1 hidden unit,");
  cas_driver_await_paint(window);
  g_assert_cmpint(gtk_widget_get_width(cas_driver_find(window, "controls")), ==, side_bar);

  cas_driver_choose(window, "stride", "By epoch");
  g_assert_cmpint(await_step(window, "step")->epoch, ==, epoch + 1);
  cas_assert_contains(cas_driver_text(window, "narration"), "8 candidates compete");
  cas_driver_choose(window, "stride", "By phase");
  g_assert_cmpint(await_step(window, "next-size")->kind, ==, CAS_EVENT_UNIT_ADDED);
  cas_assert_contains(cas_driver_text(window, "narration"), "joins the network as unit 2");
  g_assert_cmpint(await_step(window, "previous-size")->epoch, ==, epoch);
  cas_driver_act(window, "stop");
  cas_driver_await_result(window);
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_runs_name_their_data(void) {
  CasWindow *window = open_spirals("Linear");
  train_to_end(window);
  train_to_end(window);
  cas_assert_contains(cas_driver_text(window, "headline"), "Linear on two-spirals (2): ");
  g_assert_false(cas_driver_is_shown(window, "other_data"));
  g_assert_nonnull(cas_driver_find(cas_driver_find(window, "loss_panel"), "logarithmic"));
  g_autoptr(CasPlayback) older = g_object_ref(cas_driver_shown_run(window));
  cas_driver_open(window, "sample:iris");
  cas_await(strstr(cas_driver_text(window, "sources"), "from 4"));
  cas_session_set_shown_run(cas_window_get_session(window), older);
  cas_await(cas_driver_is_shown(window, "other_data"));
  g_assert_cmpstr(cas_driver_text(window, "other_data"), ==,
                  "This run is of “two-spirals”. The side bar sets up a new run on “iris”.");
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_settings_explain_themselves(void) {
  CasWindow *window = open_spirals("Auto");
  static const char *const rows[] = {"algorithm", "preset", "effort", "device", "settings"};
  for (gsize i = 0; i < G_N_ELEMENTS(rows); i++)
    g_assert_nonnull(gtk_widget_get_tooltip_text(
        cas_driver_find(cas_driver_find(window, "method_panel"), rows[i])));
  for (int i = 0; cas_algorithm_at(i); i++)
    for (const CasSettingSpec *spec = cas_algorithm_at(i)->settings; spec->key; spec++)
      g_assert_cmpuint(strlen(spec->help), >, strlen(spec->label));
  gtk_window_destroy(GTK_WINDOW(window));
}

int main(int argc, char **argv) {
  cas_driver_init(&argc, &argv);
  g_test_add_func("/train-page/target", test_target);
  g_test_add_func("/train-page/thousands-of-columns", test_thousands_of_columns);
  g_test_add_func("/train-page/split", test_split);
  g_test_add_func("/train-page/presets", test_presets_split_at_random);
  g_test_add_func("/train-page/tiny-table", test_tiny_table);
  g_test_add_func("/train-page/score", test_score_beside_baseline);
  g_test_add_func("/train-page/effort", test_effort);
  g_test_add_func("/train-page/size", test_choosing_a_size);
  g_test_add_func("/train-page/unit", test_selecting_a_unit);
  g_test_add_func("/train-page/unit-of-individual", test_unit_of_an_individual);
  g_test_add_func("/train-page/strides", test_strides);
  g_test_add_func("/train-page/names", test_runs_name_their_data);
  g_test_add_func("/train-page/help", test_settings_explain_themselves);
  return g_test_run();
}
