#include "study/folder.h"
#include "tests/support/command.h"
#include "tests/support/driver.h"
#include "tests/support/support.h"

static const CasStudy *await_study(CasWindow *window, int n_runs) {
  CasStudyModel *model = cas_driver_study(window);
  cas_await(cas_study_model_get_study(model) &&
            cas_study_model_get_study(model)->n_done == n_runs && !cas_study_model_is_busy(model));
  cas_driver_await_paint(window);
  return cas_study_model_get_study(model);
}

static void show_section(CasWindow *window, const char *name) {
  gtk_stack_set_visible_child_name(cas_driver_find(window, "sections"), name);
  cas_driver_await_paint(window);
}

static CasWindow *open_compare_page(const char *sample) {
  CasWindow *window = cas_driver_new_window();
  cas_driver_click(window, sample);
  cas_await(gtk_widget_is_sensitive(cas_driver_find(window, "train_button")));
  gtk_widget_activate_action(GTK_WIDGET(window), "win.view", "s", "compare");
  return window;
}

static void export_one_column_pdf(CasWindow *window) {
  cas_driver_click(cas_driver_find(window, "error_panel"), "export_button");
  GtkWidget *dialog = cas_driver_export_dialog();
  g_assert_nonnull(gtk_picture_get_paintable(cas_driver_find(dialog, "preview")));
  cas_driver_choose(dialog, "size", "One column");
  cas_driver_choose(dialog, "format", "PDF");
  cas_assert_contains(cas_driver_text(dialog, "dimensions"), "85 × 68 mm");
  cas_driver_click(dialog, "copy_button");
  cas_await(gdk_content_formats_contain_mime_type(
      gdk_clipboard_get_formats(gtk_widget_get_clipboard(dialog)), "image/png"));
  cas_driver_export(window, NULL, "error.pdf", "%PDF");
}

static void test_compare_and_export(void) {
  CasWindow *window = open_compare_page("Wine");
  GtkWidget *page = cas_driver_find(window, "CasComparePage");
  cas_driver_choose_target(window, "alcohol");
  gtk_check_button_set_active(cas_driver_find(page, "linear"), TRUE);
  cas_driver_choose(page, "splits", "Cross-validation");
  gtk_spin_button_set_value(cas_driver_find(page, "folds"), 4);
  cas_driver_click(page, "compare_button");
  const CasStudy *study = await_study(window, 12);
  g_assert_cmpint(cas_study_summary(study, 0, 2, CAS_METRIC_ERROR).count, ==, 4);
  cas_driver_click(page, "side_by_side");
  cas_driver_click(page, "loss-by-seconds");
  export_one_column_pdf(window);

  g_autofree char *folder = cas_test_path("reports");
  g_autofree char *methods = cas_test_path("reports/wine-report/methods.md");
  g_assert_cmpint(g_mkdir_with_parents(folder, 0700), ==, 0);
  cas_driver_click(page, "report_button");
  cas_driver_answer_file_dialog(folder);
  cas_driver_await_file(methods, "# Methods");

  /* The command that the window wrote down gives the window's numbers, in a study that it opens. */
  study = await_study(window, 12);
  double mean = cas_study_summary(study, 0, 1, CAS_METRIC_ERROR).mean;
  g_autofree char *arguments = g_strconcat(strchr(study->plan->command, ' '), " --json", NULL);
  g_autoptr(JsonNode) json = cas_command_json(arguments);
  g_assert_cmpfloat(cas_json_number_at(json, "$.results[1].test_rmse.mean"), ==, mean);
  g_autofree char *repeated = cas_test_path("study");
  CasWindow *second = cas_driver_new_window();
  cas_driver_open(second, repeated);
  g_assert_cmpfloat(cas_study_summary(await_study(second, 12), 0, 1, CAS_METRIC_ERROR).mean, ==,
                    mean);

  show_section(second, "tables");
  show_section(second, "runs");
  g_signal_emit_by_name(cas_driver_find(cas_driver_find(second, "CasComparePage"), "runs"),
                        "activate", 5);
  cas_await(cas_driver_shown_run(second));
  g_assert_cmpstr(cas_playback_get_title(cas_driver_shown_run(second)), ==, "Cascor on wine");
  cas_driver_await_paint(second);
  gtk_window_destroy(GTK_WINDOW(second));
  gtk_window_destroy(GTK_WINDOW(window));
}

static void test_stop_and_resume(void) {
  CasWindow *window = open_compare_page("Rippled Surface");
  GtkWidget *page = cas_driver_find(window, "CasComparePage");
  CasStudyModel *model = cas_driver_study(window);
  gtk_spin_button_set_value(cas_driver_find(page, "seeds"), 1000);
  int done = 0;
  for (int round = 0; round < 2; round++) {
    cas_driver_click(page, "compare_button");
    cas_await(cas_study_model_get_study(model) && cas_study_model_get_study(model)->n_done > done);
    cas_driver_click(page, "stop_study_button");
    cas_await(!cas_study_model_is_busy(model));
    done = cas_study_model_get_study(model)->n_done;
  }
  g_autoptr(CasStudy) kept = cas_study_open(cas_study_model_get_study(model)->folder, NULL);
  g_assert_cmpint(kept->n_done, >=, done);
  g_assert_cmpint(kept->n_done, <, kept->n_jobs);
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
  gtk_widget_activate_action(GTK_WIDGET(window), "win.view", "s", "compare");
  gtk_widget_activate_action(page, "compare.from-runs", NULL);
  g_assert_cmpstr(cas_plan_entrant(await_study(window, 2)->plan, 0)->label, ==,
                  "Casper max-hidden=2");
  cas_driver_click(page, "add_variant_button");
  g_assert_true(gtk_check_button_get_active(cas_driver_find(page, "casper:max-hidden=1")));
  gtk_window_destroy(GTK_WINDOW(window));
}

int main(int argc, char **argv) {
  cas_driver_init(&argc, &argv);
  g_test_add_func("/compare-page/compare-and-export", test_compare_and_export);
  g_test_add_func("/compare-page/stop-and-resume", test_stop_and_resume);
  g_test_add_func("/compare-page/from-runs", test_variants_and_study_from_runs);
  return g_test_run();
}
