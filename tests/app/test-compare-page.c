#include "app/compare/axis-row.h"
#include "app/widgets/figure-view.h"
#include "figures/race/timeline.h"
#include "study/folder.h"
#include "study/kept.h"
#include "study/standings.h"
#include "tests/support/command.h"
#include "tests/support/driver.h"
#include "tests/support/support.h"

/* The user's clicks so far. */
static int clicks;

static void click(gpointer root, const char *name) {
  GtkWidget *widget = cas_driver_find(root, name);
  clicks++;
  if (!GTK_IS_CHECK_BUTTON(widget)) {
    cas_driver_click(root, name);
    return;
  }
  cas_await(gtk_widget_get_mapped(widget));
  g_signal_emit_by_name(widget, "activate");
}

static void click_compare_tab(CasWindow *window) {
  clicks++;
  gtk_widget_activate_action(GTK_WIDGET(window), "win.view", "s", "compare");
}

static GtkWidget *tab_to(CasWindow *window, const char *name) {
  GtkWidget *page = cas_driver_find(window, "CasComparePage");
  cas_await(cas_driver_is_shown(page, name) &&
            gtk_widget_is_sensitive(cas_driver_find(page, name)));
  gtk_window_set_focus(GTK_WINDOW(window), NULL);
  return cas_driver_tab_to(window, cas_driver_find(page, name));
}

static void enter(CasWindow *window, const char *name) {
  GtkWidget *focus = tab_to(window, name);
  /* A button shows the press for a while before it acts. */
  if (GTK_IS_BUTTON(focus))
    g_signal_emit_by_name(focus, "clicked");
  else
    g_assert_true(gtk_widget_activate(focus));
}

static void press(CasWindow *window, const char *keys) {
  g_auto(GStrv) actions =
      gtk_application_get_actions_for_accel(gtk_window_get_application(GTK_WINDOW(window)), keys);
  g_assert_cmpuint(g_strv_length(actions), ==, 1);
  cas_driver_act(window, actions[0] + strlen("win."));
}

static void act(CasWindow *window, const char *action) {
  g_assert_true(
      gtk_widget_activate_action(cas_driver_find(window, "CasComparePage"), action, NULL));
}

static const CasStudy *await_study(CasWindow *window, int n_runs) {
  CasStudyModel *model = cas_driver_study(window);
  cas_await(cas_study_model_get_study(model) &&
            cas_study_model_get_study(model)->n_done == n_runs && !cas_study_model_is_busy(model));
  cas_driver_await_paint(window);
  return cas_study_model_get_study(model);
}

static void await_text(CasWindow *window, const char *name, const char *part) {
  cas_await(strstr(cas_driver_text(cas_driver_find(window, "CasComparePage"), name), part));
}

static void show_section(CasWindow *window, const char *name) {
  gtk_stack_set_visible_child_name(cas_driver_find(window, "sections"), name);
  cas_driver_await_paint(window);
}

static const char *figure_in(CasWindow *window, const char *panel) {
  return cas_figure_view_get_figure(cas_driver_find(cas_driver_find(window, panel), "view"))->id;
}

static CasReplay *replay_of(CasWindow *window) {
  return cas_study_model_get_replay(cas_driver_study(window));
}

static double share_shown(CasWindow *window) {
  const CasScene *scene =
      cas_figure_view_get_scene(cas_driver_find(cas_driver_find(window, "race_panel"), "view"));
  return cas_race_share(scene->subject, scene->epoch);
}

static void tick(CasWindow *window, const char *id, gboolean is_ticked) {
  gtk_check_button_set_active(cas_driver_find(cas_driver_find(window, "entrants"), id), is_ticked);
}

/* Two classes on either side of a wave, and a number that follows it. */
static char *write_table(const char *name, guint seed) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  g_autoptr(GString) text = g_string_new("width,depth,height,side\n");
  for (int row = 0; row < 80; row++) {
    int width = g_rand_int_range(random, 0, 600);
    int depth = g_rand_int_range(random, -100, 100);
    int wave = (int)(80 * sin(width / 100.0));
    g_string_append_printf(text, "%d,%d,%d,%s\n", width, depth,
                           wave + g_rand_int_range(random, -90, 90),
                           depth > wave ? "above" : "below");
  }
  return cas_test_write(name, text->str);
}

static CasWindow *open_table(const char *name) {
  g_autofree char *path = write_table(name, 1);
  CasWindow *window = cas_driver_new_window();
  cas_driver_open(window, path);
  cas_driver_await_problem(window);
  clicks = 0;
  click_compare_tab(window);
  return window;
}

static int count_kept(void) {
  g_autoptr(GPtrArray) kept = cas_kept_studies();
  return (int)kept->len;
}

/* The problem before it stays for a moment, and then there is none for a while. */
static void open_iris(CasWindow *window) {
  CasDataModel *data = cas_driver_data(window);
  cas_driver_open(window, "sample:iris");
  cas_await(cas_data_model_get_problem(data) &&
            g_str_equal(cas_data_model_get_problem(data)->table->name, "iris"));
  cas_driver_await_paint(window);
}

static GtkListBox *await_kept(CasWindow *window, int count) {
  GtkListBox *list = cas_driver_find(window, "kept_studies");
  cas_await(gtk_list_box_get_row_at_index(list, count - 1) &&
            !gtk_list_box_get_row_at_index(list, count));
  cas_driver_await_paint(window);
  return list;
}

static const char *kept_title(GtkListBox *list, int index) {
  return adw_preferences_row_get_title(
      ADW_PREFERENCES_ROW(gtk_list_box_get_row_at_index(list, index)));
}

/* Runs the command that the window wrote down, and gives a number of its JSON. */
static double repeat(const CasStudy *study, const char *path) {
  /* It ends with the name of its folder. */
  g_autofree char *arguments = g_strdup_printf("%s-%s --json", strchr(study->plan->command, ' '),
                                               cas_plan_data(study->plan, 0)->name);
  g_autoptr(JsonNode) json = cas_command_json(arguments);
  return cas_json_number_at(json, path);
}

static void test_clicks_to_race_and_report(void) {
  CasWindow *window = open_table("waves.csv");
  click(window, "race_button");
  cas_await(cas_study_model_is_running(cas_driver_study(window)));
  g_assert_cmpint(clicks, <=, 3);
  g_assert_true(cas_replay_get_race(replay_of(window))->is_live);
  g_assert_true(cas_driver_is_shown(window, "race_panel"));
  const CasStudy *study = await_study(window, 2);
  g_assert_cmpfloat(repeat(study, "$.results[1].test_error_percent.mean"), ==,
                    cas_study_summary(study, 0, 1, CAS_METRIC_ERROR).mean);
  gtk_window_destroy(GTK_WINDOW(window));

  window = open_table("waves.csv");
  click(window, "compare_kind");
  click(cas_driver_find(window, "entrants"), "linear");
  click(window, "compare_button");
  study = await_study(window, 30);
  g_assert_cmpuint(study->plan->entrants->len, ==, 3);
  g_assert_cmpint(study->plan->n_seeds, ==, 10);
  g_autofree char *path = cas_test_path("waves.html");
  click(window, "report_button");
  cas_driver_answer_file_dialog(path);
  clicks++;
  cas_driver_await_file(path, "<!");
  g_assert_cmpint(clicks, <=, 6);
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_race_by_keyboard(void) {
  int n_kept = count_kept();
  CasWindow *window = open_table("ripples.csv");
  enter(window, "casper");
  await_text(window, "estimate_text", "two to four");
  g_assert_false(gtk_widget_is_sensitive(cas_driver_find(window, "race_button")));
  enter(window, "linear");
  press(window, "<Control>r");
  await_study(window, 2);
  g_assert_cmpstr(cas_driver_text(window, "study_title"), ==, "Race on ripples");

  press(window, "<Alt>Home");
  g_assert_cmpfloat(share_shown(window), ==, 0);
  press(window, "<Alt>Right");
  double first_step = share_shown(window);
  g_assert_cmpfloat(first_step, >, 0);
  press(window, "<Control>space");
  cas_await(share_shown(window) > first_step);
  press(window, "<Alt>End");
  g_signal_emit_by_name(tab_to(window, "race_scrubber"), "move-slider", GTK_SCROLL_PAGE_BACKWARD);
  g_assert_cmpfloat_with_epsilon(share_shown(window), 0.9, 1e-6);
  tab_to(window, "course");
  cas_driver_choose(window, "course", "By units");
  g_assert_cmpint(cas_replay_get_race(replay_of(window))->course, ==, CAS_BY_UNITS);
  cas_driver_export(window, "race_panel", "race.svg", "<?xml");

  /* It is kept, with its replays, and each racer opens in the Train page. */
  guint n_frames = cas_replay_get_race(replay_of(window))->racers[0].run->history.frames->len;
  enter(window, "list_button");
  await_kept(window, n_kept + 1);
  enter(window, "kept_studies");
  cas_await(cas_driver_is_shown(window, "race_panel"));
  g_assert_cmpfloat(share_shown(window), ==, 1);
  gtk_widget_activate_action(tab_to(window, "racers_button"), "page.select", "i", 1);
  g_assert_cmpstr(cas_playback_get_title(cas_driver_shown_run(window)), ==, "Cascor on ripples");
  g_assert_cmpuint(cas_playback_get_run(cas_driver_shown_run(window))->history.frames->len, ==,
                   n_frames);
  gtk_window_destroy(GTK_WINDOW(window));
}

static CasWindow *start_long_race(void) {
  CasWindow *window = cas_driver_new_window();
  cas_driver_open(window, "sample:two-spirals");
  cas_driver_await_problem(window);
  cas_driver_choose(window, "algorithm", "EPNet");
  cas_driver_type(window, "generations", "5000");
  cas_driver_type(window, "patience", "5000");
  act(window, "compare.add-variant");
  tick(window, "cascor", FALSE);
  press(window, "<Control>r");
  cas_await(
      cas_replay_get_race(replay_of(window)) &&
      cas_replay_get_race(replay_of(window))->racers[1].run &&
      cas_run_last_frame(cas_replay_get_race(replay_of(window))->racers[1].run)->event.population);
  return window;
}

static void test_stopping_and_closing(void) {
  CasWindow *window = start_long_race();
  press(window, "<Control>period");
  await_study(window, 2);
  g_assert_cmpint(cas_replay_get_race(replay_of(window))->racers[1].run->outcome, ==,
                  CAS_OUTCOME_STOPPED);
  g_assert_cmpfloat(share_shown(window), ==, 1);

  g_autofree char *path = cas_test_path("race.png");
  act(window, "compare.animation");
  cas_driver_answer_file_dialog(path);
  cas_driver_click(window, "stop_study_button");
  await_study(window, 2);
  g_assert_false(g_file_test(path, G_FILE_TEST_EXISTS));

  /* The window goes at once, and its model once the threads have ended. */
  CasStudyModel *model = cas_driver_study(window);
  g_object_add_weak_pointer(G_OBJECT(model), (gpointer *)&model);
  press(window, "<Control>r");
  cas_await(cas_study_model_is_running(model));
  cas_driver_close(window, "A study is under way");
  cas_await(!model);
}

static void export_one_column_pdf(CasWindow *window) {
  cas_driver_click(cas_driver_find(window, "result_panel"), "export_button");
  GtkWidget *dialog = cas_driver_export_dialog();
  cas_await(gtk_picture_get_paintable(cas_driver_find(dialog, "preview")));
  cas_driver_choose(dialog, "size", "One column");
  cas_driver_choose(dialog, "format", "PDF");
  cas_assert_contains(cas_driver_text(dialog, "dimensions"), "85 × 68 mm");
  cas_driver_click(dialog, "copy_button");
  cas_await(gdk_content_formats_contain_mime_type(
      gdk_clipboard_get_formats(gtk_widget_get_clipboard(dialog)), "image/png"));
  cas_driver_export(window, NULL, "error.pdf", "%PDF");
}

static void test_folds_and_folder(void) {
  CasWindow *window = open_table("heights.csv");
  GtkWidget *page = cas_driver_find(window, "CasComparePage");
  cas_driver_choose_target(window, "height");
  enter(window, "compare_kind");
  cas_driver_choose(page, "splits", "Cross-validation");
  gtk_spin_button_set_value(cas_driver_find(page, "folds"), 3);
  enter(window, "compare_button");
  const CasStudy *study = await_study(window, 6);
  cas_assert_contains(cas_driver_text(page, "answer"), "RMSE");
  export_one_column_pdf(window);

  show_section(window, "curves");
  cas_driver_choose(page, "measure", "Loss");
  enter(window, "side_by_side");
  enter(window, "loss-by-seconds");
  g_assert_cmpstr(figure_in(window, "study_loss_panel"), ==, "loss-by-seconds");
  GtkButton *tab = cas_driver_find(page, "loss-by-seconds");
  g_assert_cmpstr(gtk_label_get_text(GTK_LABEL(gtk_button_get_child(tab))), ==, "By seconds");
  g_assert_false(cas_driver_is_shown(page, "score_panel"));

  g_autofree char *folder = cas_test_path("reports");
  g_autofree char *methods = cas_test_path("reports/heights-report/methods.md");
  g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
  act(window, "compare.report-folder");
  cas_driver_answer_file_dialog(folder);
  cas_driver_await_file(methods, "# Methods");
  g_assert_cmpfloat(repeat(await_study(window, 6), "$.results[1].test_rmse.mean"), ==,
                    cas_study_summary(study, 0, 1, CAS_METRIC_ERROR).mean);

  show_section(window, "networks");
  show_section(window, "tables");
  show_section(window, "runs");
  g_signal_emit_by_name(cas_driver_find(page, "runs"), "activate", 4);
  cas_await(cas_driver_shown_run(window));
  g_assert_cmpstr(cas_playback_get_title(cas_driver_shown_run(window)), ==, "Cascor on heights");
  gtk_window_destroy(GTK_WINDOW(window));
}

static void type_values(CasWindow *window, const char *name, const char *text) {
  gtk_editable_set_text(GTK_EDITABLE(tab_to(window, name)), text);
}

static void test_sweep(void) {
  CasWindow *window = open_table("swept.csv");
  GtkWidget *page = cas_driver_find(window, "CasComparePage");
  cas_driver_choose_target(window, "height");
  enter(window, "sweep_kind");
  gtk_spin_button_set_value(cas_driver_find(page, "seeds"), 2);
  type_values(window, "values-of-max-hidden", "1, many");
  await_text(window, "remark", "many");
  g_assert_false(gtk_widget_is_sensitive(cas_driver_find(page, "compare_button")));
  type_values(window, "values-of-max-hidden", "0..2");
  await_text(window, "remark", "3 values: 0, 1, 2");

  /* This one can be told only from the data: a code must be shorter than the three inputs. */
  GtkWidget *add = tab_to(window, "add_axis_button");
  gtk_widget_activate_action(add, "sweep.add", "s", "encoder");
  type_values(window, "values-of-encoder", "50");
  await_text(window, "estimate_text", "cannot run");
  g_assert_false(gtk_widget_is_sensitive(cas_driver_find(page, "compare_button")));
  gtk_widget_activate_action(add, "sweep.remove", "s", "encoder");
  gtk_widget_activate_action(add, "sweep.add", "s", "scaling");
  type_values(window, "values-of-scaling", "standard,none");
  await_text(window, "estimate_text", "12 runs");
  enter(window, "compare_button");
  const CasStudy *study = await_study(window, 12);
  g_assert_cmpstr(figure_in(window, "result_panel"), ==, "sweep");
  show_section(window, "runs");
  GListModel *listed = G_LIST_MODEL(gtk_list_view_get_model(cas_driver_find(page, "runs")));
  g_assert_cmpuint(g_list_model_get_n_items(listed), ==, 2);

  /* One click trains the winner on its own data and target, whatever is open by then. */
  const CasTrial *best = cas_study_trial(study, (CasJob){0, cas_sweep_winner(study, 0), 0});
  open_iris(window);
  click_compare_tab(window);
  g_assert_cmpstr(cas_driver_text(page, "study_title"), ==, "Sweep on swept");
  enter(window, "winner_button");
  const CasRun *run = cas_driver_await_result(window);
  g_assert_cmpstr(run->setup->data_name, ==, "swept");
  g_assert_true(cas_settings_is(run->setup->settings, "max-hidden",
                                cas_settings_text(best->result->setup->settings, "max-hidden")));
  g_assert_cmpfloat(run->scores[CAS_TEST].baseline, >, 0);
  g_assert_cmpint(run->setup->encoding->task, ==, CAS_TASK_REGRESSION);
  g_assert_cmpfloat_with_epsilon(run->setup->n_rows[CAS_TEST],
                                 best->result->setup->n_rows[CAS_TEST], 0.5);
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_suggested_values(void) {
  for (int i = 0; cas_algorithm_at(i); i++)
    for (const CasSettingSpec *spec = cas_algorithm_at(i)->settings; spec->key; spec++) {
      g_autoptr(GtkWidget) row =
          g_object_ref_sink(GTK_WIDGET(cas_axis_row_new(cas_algorithm_at(i), spec)));
      cas_assert_contains(cas_driver_text(row, "remark"), " values: ");
    }
}

static void test_data_sets_and_outside_results(void) {
  CasWindow *window = open_table("first.csv");
  GtkWidget *page = cas_driver_find(window, "CasComparePage");
  g_autofree char *second = write_table("second.csv", 2);
  enter(window, "compare_kind");
  gtk_spin_button_set_value(cas_driver_find(page, "seeds"), 1);
  gtk_widget_activate_action(tab_to(window, "add_data_button"), "compare.add-file", NULL);
  cas_driver_answer_file_dialog(second);
  tab_to(window, "remove_data_button");
  act(window, "compare.add-open-data");
  enter(window, "compare_button");
  await_study(window, 4);
  g_assert_cmpstr(cas_driver_text(page, "study_title"), ==, "Comparison on first, second");
  g_assert_cmpstr(figure_in(window, "result_panel"), ==, "ranks");

  g_autofree char *splits = cas_test_path("splits.csv");
  gtk_widget_activate_action(tab_to(window, "files_button"), "compare.splits", NULL);
  cas_driver_answer_file_dialog(splits);
  cas_driver_await_file(splits, "dataset,trial");
  await_study(window, 4);
  g_autofree char *mine = cas_test_write("mine.csv", "dataset,error\nfirst,12.5\nsecond,25\n");
  act(window, "compare.outside");
  cas_driver_answer_file_dialog(mine);
  const CasStudy *study = await_study(window, 4);
  g_assert_cmpuint(study->plan->entrants->len, ==, 3);
  g_assert_cmpstr(cas_plan_entrant(study->plan, 2)->label, ==, "mine");
  g_assert_cmpfloat(cas_study_summary(study, 1, 2, CAS_METRIC_ERROR).mean, ==, 25);
  show_section(window, "runs");
  act(window, "compare.outside");
  cas_driver_answer_file_dialog(mine);
  cas_driver_answer_message("“mine” already", "close");
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_kept_studies(void) {
  int n_kept = count_kept();
  CasWindow *window = open_table("kept.csv");
  CasStudyModel *model = cas_driver_study(window);
  cas_driver_choose_target(window, "height");
  cas_driver_await_problem(window);
  gtk_spin_button_set_value(cas_driver_find(window, "seeds"), 1000);
  press(window, "<Control><Shift>Return");
  cas_await(cas_study_model_get_study(model) && cas_study_model_get_study(model)->n_done > 0);
  enter(window, "stop_study_button");
  cas_await(!cas_study_model_is_busy(model));
  int n_done = cas_study_model_get_study(model)->n_done;
  g_autofree char *folder = g_strdup(cas_study_model_get_study(model)->folder);

  /* The result keeps its own name, and a second study leaves it be. */
  open_iris(window);
  click_compare_tab(window);
  g_assert_cmpstr(cas_driver_text(window, "study_title"), ==, "Comparison on kept");
  gtk_spin_button_set_value(cas_driver_find(window, "seeds"), 1);
  enter(window, "compare_button");
  await_text(window, "study_title", "iris");
  await_study(window, 2);
  enter(window, "list_button");
  GtkListBox *list = await_kept(window, n_kept + 2);
  g_assert_cmpstr(kept_title(list, 0), ==, "Comparison on iris");
  g_assert_cmpstr(kept_title(list, 1), ==, "Comparison on kept");

  /* It goes on with its own data and target, though another file is open. */
  gtk_widget_activate(GTK_WIDGET(gtk_list_box_get_row_at_index(list, 1)));
  enter(window, "resume_button");
  cas_await(cas_study_model_is_running(model) && cas_study_model_get_study(model)->n_done > n_done);
  g_assert_cmpstr(cas_study_model_get_study(model)->folder, ==, folder);
  press(window, "<Control>period");
  g_free(write_table("kept.csv", 3));
  enter(window, "resume_button");
  cas_driver_answer_message("has moved or changed", "close");

  enter(window, "list_button");
  cas_await(
      strstr(adw_action_row_get_subtitle(ADW_ACTION_ROW(gtk_list_box_get_row_at_index(list, 1))),
             "unfinished"));
  cas_driver_click(gtk_list_box_get_row_at_index(list, 1), "delete_study_button");
  cas_driver_answer_message("Comparison on kept", "confirm");
  await_kept(window, n_kept + 1);
  g_assert_false(g_file_test(folder, G_FILE_TEST_EXISTS));
  g_assert_null(cas_study_model_get_study(model));
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_variants_and_study_from_runs(void) {
  CasWindow *window = cas_driver_new_window();
  GtkWidget *page = cas_driver_find(window, "CasComparePage");
  cas_driver_click(window, "Iris");
  cas_await(cas_data_model_get_problem(cas_driver_data(window)));
  for (int i = 0; i < 2; i++) {
    cas_driver_type(window, "max-hidden", i ? "1" : "2");
    cas_driver_click(window, "train_button");
    cas_await(!cas_playback_is_training(cas_driver_shown_run(window)));
  }
  click_compare_tab(window);
  act(window, "compare.from-runs");
  g_assert_cmpstr(cas_plan_entrant(await_study(window, 2)->plan, 0)->label, ==,
                  "Casper max-hidden=2");
  cas_driver_click(page, "add_variant_button");
  g_assert_true(gtk_check_button_get_active(cas_driver_find(page, "casper:max-hidden=1")));
  gtk_window_destroy(GTK_WINDOW(window));
}

int main(int argc, char **argv) {
  cas_driver_init(&argc, &argv);
  g_test_add_func("/compare-page/clicks", test_clicks_to_race_and_report);
  g_test_add_func("/compare-page/race-by-keyboard", test_race_by_keyboard);
  g_test_add_func("/compare-page/stopping-and-closing", test_stopping_and_closing);
  g_test_add_func("/compare-page/folds-and-folder", test_folds_and_folder);
  g_test_add_func("/compare-page/sweep", test_sweep);
  g_test_add_func("/compare-page/suggested-values", test_suggested_values);
  g_test_add_func("/compare-page/data-sets", test_data_sets_and_outside_results);
  g_test_add_func("/compare-page/kept", test_kept_studies);
  g_test_add_func("/compare-page/from-runs", test_variants_and_study_from_runs);
  return g_test_run();
}
