#include "app/train/train-page.h"
#include "app/window/speeds-dialog.h"
#include "run/run-file.h"
#include "tests/support/driver.h"
#include "tests/support/support.h"

static const CasRun *shown_run(CasWindow *window) {
  CasPlayback *playback = cas_driver_shown_run(window);
  return playback ? cas_playback_get_run(playback) : NULL;
}

static void await_status(CasWindow *window, const char *text) {
  cas_await(strstr(cas_driver_text(window, "status"), text));
  cas_driver_await_paint(window);
}

static void open_by_dialog(CasWindow *window, const char *path) {
  cas_driver_click(window, "open_button");
  cas_driver_answer_file_dialog(path);
}

static void test_open_train_export(void) {
  CasWindow *window = cas_driver_new_window();
  open_by_dialog(window, CAS_SOURCE_DIR "/data/samples/iris.csv");
  cas_driver_choose(window, "algorithm", "Cascade-Correlation");
  cas_driver_click(window, "train_button");
  g_assert_cmpfloat(cas_test_score(cas_driver_await_result(window), CAS_TEST), >, 85);
  await_status(window, "Unit 1 · training candidates");
  g_assert_true(gtk_widget_get_mapped(cas_driver_find(window, "candidates")));
  cas_assert_contains(cas_driver_text(cas_driver_find(window, "run_view"), "device"), "CPU");

  gtk_widget_activate_action(GTK_WIDGET(window), "win.go-to-end", NULL);
  await_status(window, "Kept");
  cas_driver_click(window, "grid");
  cas_driver_click(window, "loss-by-units");
  cas_driver_export(window, "network_panel", "grid.svg", "<?xml");
  cas_driver_export(window, "loss_panel", "loss.pdf", "%PDF");
  cas_driver_export(window, "result_panel", "confusion.png", "\x89PNG");
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_thyroid_grows(gconstpointer device) {
  g_autofree char *path = cas_test_shared_file("proben1/thyroid/thyroid1.dt");
  if (!path || (g_str_equal(device, "OpenCL") && !cas_test_has_opencl()))
    return;
  CasWindow *window = cas_driver_new_window();
  cas_driver_open(window, path);
  cas_driver_choose(window, "algorithm", "Casper");
  cas_driver_choose(cas_driver_find(window, "method_panel"), "device", device);
  cas_driver_type(window, "max-hidden", "2");
  cas_driver_click(window, "train_button");
  await_status(window, "Unit 1");
  await_status(window, "Unit 2");
  g_assert_cmpfloat(cas_test_score(cas_driver_await_result(window), CAS_TEST), >, 97);
  cas_assert_contains(cas_driver_text(cas_driver_find(window, "run_view"), "device"),
                      (const char *)device);
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_suggestions_yield_to_the_user(void) {
  CasWindow *window = cas_driver_new_window();
  const char *const sources[] = {"sample:iris", CAS_SOURCE_DIR "/data/samples/wine.csv",
                                 "sample:iris"};
  const char *const expected[] = {"casper", "auto", "linear"};
  for (int i = 0; i < 3; i++) {
    cas_driver_open(window, sources[i]);
    cas_await(!cas_data_model_is_busy(cas_driver_data(window)));
    cas_driver_act(window, "train");
    g_assert_cmpstr(cas_driver_await_result(window)->setup->algorithm->id, ==, expected[i]);
    if (i == 1)
      cas_driver_choose(window, "algorithm", "Linear");
  }
  gtk_window_destroy(GTK_WINDOW(window));
}

/* A field, a list and a switch each reach the method, with either decimal mark. */
static void test_settings_reach_the_method(void) {
  CasWindow *window = cas_driver_new_window();
  cas_driver_open(window, "sample:iris");
  cas_await(cas_data_model_get_problem(cas_driver_data(window)));
  for (int i = 0, place = 0; cas_algorithm_at(i); i++) {
    if (cas_algorithm_at(i)->takes != CAS_TAKES_ROWS)
      continue;
    adw_combo_row_set_selected(cas_driver_find(window, "algorithm"), place++);
    g_autoptr(CasSettings) expected =
        cas_algorithm_settings(cas_algorithm_at(i), NULL, CAS_TASK_CLASSIFICATION, NULL);
    for (const CasSettingSpec *spec = cas_settings_specs(expected); spec->key; spec++) {
      /* It has a row of its own, outside the list. */
      if (g_str_equal(spec->key, "effort"))
        continue;
      gpointer editor = cas_driver_find(cas_driver_find(window, "settings"), spec->key);
      char text[G_ASCII_DTOSTR_BUF_SIZE];
      if (spec->type == CAS_SETTING_SWITCH) {
        gtk_switch_set_active(editor, !gtk_switch_get_active(editor));
        cas_settings_set(expected, spec->key, gtk_switch_get_active(editor) ? "true" : "false",
                         NULL);
      } else if (spec->type == CAS_SETTING_CHOICE) {
        guint other = gtk_drop_down_get_selected(editor) == 0;
        gtk_drop_down_set_selected(editor, other);
        cas_settings_set(expected, spec->key, spec->choices[other], NULL);
      } else if (spec->type == CAS_SETTING_REAL) {
        g_ascii_formatd(text, sizeof text, "%.3g", (spec->min + 2 * spec->max) / 3);
        cas_settings_set(expected, spec->key, text, NULL);
        gtk_editable_set_text(editor, g_strdelimit(text, ".", ','));
      }
    }
    CasExperiment experiment = {0};
    g_autoptr(CasSettings) read =
        cas_method_read(cas_session_get_method(cas_window_get_session(window)), &experiment, NULL);
    g_assert_true(experiment.algorithm == cas_algorithm_at(i));
    for (const CasSettingSpec *spec = cas_settings_specs(expected); spec->key; spec++)
      g_assert_cmpstr(cas_settings_text(read, spec->key), ==,
                      cas_settings_text(expected, spec->key));
  }
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_step_scrub_stop_save_reopen(void) {
  CasWindow *window = cas_driver_new_window();
  cas_driver_click(window, "Two Spirals");
  cas_driver_type(window, "seed", "5");
  cas_driver_click(window, "first_step_button");
  await_status(window, "Unit 1 · trained");
  await_status(window, "Paused");
  cas_driver_click(window, "step_button");
  await_status(window, "Unit 2 · trained");
  cas_driver_click(window, "regions");
  gtk_range_set_value(cas_driver_find(window, "scrubber"), 3);
  await_status(window, "No hidden unit");
  g_assert_false(gtk_widget_is_sensitive(cas_driver_find(window, "save_button")));
  cas_driver_click(window, "stop_button");
  await_status(window, "Stopped");

  g_autofree char *typed = cas_test_path("spirals");
  g_autofree char *path = cas_test_path("spirals.cascade");
  cas_driver_click(window, "save_button");
  cas_driver_answer_file_dialog(typed);
  cas_await(cas_playback_is_saved(cas_driver_shown_run(window)));
  CasWindow *second = cas_driver_new_window();
  cas_driver_open(second, path);
  await_status(second, "Stopped");
  g_assert_true(cas_test_same_network(cas_test_network(shown_run(window)),
                                      cas_test_network(shown_run(second))));
  g_assert_cmpstr(gtk_editable_get_text(cas_driver_find(second, "seed")), ==, "5");
  cas_driver_click(second, "play_button");
  await_status(second, "Unit 1 · training");
  gtk_window_close(GTK_WINDOW(second));
  gtk_window_close(GTK_WINDOW(window));
}

static void test_pause_and_close_while_training(void) {
  CasWindow *window = cas_driver_new_window();
  cas_driver_click(window, "Rippled Surface");
  cas_driver_choose(window, "algorithm", "Cascade-Correlation");
  cas_driver_type(window, "epochs", "1000000");
  cas_driver_type(window, "patience", "0");
  cas_driver_click(window, "train_button");
  await_status(window, "epoch");
  cas_driver_click(window, "pause_button");
  await_status(window, "Paused");
  cas_driver_click(window, "pause_button");
  guint before = cas_run_last_frame(shown_run(window))->event.epoch;
  cas_await((guint)cas_run_last_frame(shown_run(window))->event.epoch > before + 100);

  gtk_window_close(GTK_WINDOW(window));
  cas_driver_answer_message("1 run has not been saved", "close");
  g_assert_true(cas_playback_is_training(cas_driver_shown_run(window)));
  cas_driver_close(window, "1 run has not been saved");
}

static void test_bad_input_loses_nothing(void) {
  CasWindow *window = cas_driver_new_window();
  g_autofree char *good =
      cas_test_write("a_<b>&.csv", "<i>x,y,z\n1,0.5,a\n2,1.5,a\n3,2,a\n4,3.5,a\n5,4,a\n");
  g_autofree char *ragged = cas_test_write("ragged.csv", "x,y\n1,2\n3,4\n5\n");
  cas_driver_open(window, good);
  cas_driver_choose_target(window, "z");
  cas_await(strstr(cas_driver_text(window, "remarks"), "only one class"));
  g_assert_false(gtk_widget_is_sensitive(cas_driver_find(window, "train_button")));
  cas_driver_choose_target(window, "<i>x");
  cas_driver_type(window, "max-hidden", "many");
  cas_driver_click(window, "train_button");
  cas_driver_answer_message("must be a whole number", "close");
  cas_driver_type(window, "max-hidden", "1");
  cas_driver_click(window, "train_button");
  const CasRun *run = cas_driver_await_result(window);
  g_assert_cmpint(run->setup->encoding->task, ==, CAS_TASK_REGRESSION);

  cas_driver_open(window, ragged);
  cas_driver_answer_message("Line 4 has 1 cells", "close");
  g_assert_true(shown_run(window) == run);
  cas_driver_await_paint(window);
  gtk_window_destroy(GTK_WINDOW(window));
}

static CasScene browser_scene(CasWindow *window) {
  return cas_train_page_get_scene(cas_driver_find(window, "CasTrainPage"));
}

/* Sends a key to the figure of a panel. */
static void press(CasWindow *window, const char *panel, guint key) {
  cas_driver_await_paint(window);
  GtkWidget *view = cas_driver_find(cas_driver_find(window, panel), "view");
  g_assert_true(gtk_widget_grab_focus(view));
  g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(view);
  gboolean handled = FALSE;
  for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
    g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);
    if (GTK_IS_EVENT_CONTROLLER_KEY(controller))
      g_signal_emit_by_name(controller, "key-pressed", key, 0, 0, &handled);
  }
  g_assert_true(handled);
}

static void test_browse_a_population(void) {
  CasWindow *window = cas_driver_new_window();
  cas_driver_click(window, "Iris");
  cas_driver_choose(window, "algorithm", "EPNet");
  cas_driver_type(window, "generations", "60");
  cas_driver_type(window, "patience", "60");
  cas_driver_click(window, "train_button");
  const CasPopulation *population =
      cas_run_last_frame(cas_driver_await_result(window))->event.population;
  gtk_widget_activate_action(GTK_WIDGET(window), "win.go-to-end", NULL);
  await_status(window, "Kept");

  press(window, "gallery_panel", GDK_KEY_Right);
  CasScene scene = browser_scene(window);
  const CasIndividual *second = cas_scene_individual(&scene);
  g_assert_true(second == cas_population_member(population, 1));
  const CasIndividual *descendant = cas_scene_descendant(&scene);
  cas_driver_click(window, "parent_button");
  scene = browser_scene(window);
  g_assert_true(cas_scene_individual(&scene) == second->parent);
  g_assert_true(cas_scene_descendant(&scene) == descendant);
  cas_driver_export(window, "individual_panel", "parent.svg", "<?xml");

  g_autofree char *path = cas_test_path("parent.cascade");
  cas_driver_click(window, "save_individual_button");
  cas_driver_answer_file_dialog(path);
  cas_driver_await_file(path, "PK");
  g_autoptr(CasRun) model = cas_run_load(path, NULL);
  g_assert_true(cas_test_same_network(cas_test_network(model), second->parent->trained.network));
  cas_driver_click(window, "child_button");
  scene = browser_scene(window);
  g_assert_true(cas_scene_individual(&scene) == second);
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_device_speeds(void) {
  CasWindow *window = cas_driver_new_window();
  g_action_group_activate_action(G_ACTION_GROUP(g_application_get_default()), "device-speeds",
                                 NULL);
  gpointer dialog = cas_driver_dialog(cas_speeds_dialog_get_type());
  cas_await(cas_driver_is_shown(dialog, "result"));
  g_autoptr(GPtrArray) widgets = cas_driver_on_screen(dialog);
  int n_ratios = 0;
  for (guint i = 0; i < widgets->len; i++)
    n_ratios += GTK_IS_LABEL(widgets->pdata[i]) &&
                g_str_has_suffix(gtk_label_get_text(widgets->pdata[i]), "(1.00×)");
  g_assert_cmpint(n_ratios, >=, 3);
  gtk_window_close(dialog);
  gtk_window_destroy(GTK_WINDOW(window));
}

int main(int argc, char **argv) {
  cas_driver_init(&argc, &argv);
  g_test_add_func("/window/open-train-export", test_open_train_export);
  g_test_add_data_func("/window/thyroid-on-cpu", "CPU", test_thyroid_grows);
  g_test_add_data_func("/window/thyroid-on-opencl", "OpenCL", test_thyroid_grows);
  g_test_add_func("/window/step-scrub-stop-save-reopen", test_step_scrub_stop_save_reopen);
  g_test_add_func("/window/suggestions", test_suggestions_yield_to_the_user);
  g_test_add_func("/window/settings", test_settings_reach_the_method);
  g_test_add_func("/window/pause-and-close", test_pause_and_close_while_training);
  g_test_add_func("/window/browse-a-population", test_browse_a_population);
  g_test_add_func("/window/bad-input", test_bad_input_loses_nothing);
  g_test_add_func("/window/device-speeds", test_device_speeds);
  return g_test_run();
}
