/* A session is killed, as a child of this program, and the next one gets its work back. */
#include "app/session/preferences.h"
#include "app/window/recovery-offer.h"
#include "tests/support/driver.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>

static gboolean holds(const char *folder, const char *file, const char *text) {
  g_autofree char *path = g_build_filename(folder, file, NULL);
  g_autofree char *contents = NULL;
  return g_file_get_contents(path, &contents, NULL, NULL) && strstr(contents, text);
}

/* Those of all sessions that have this ending and hold the text. */
static guint count_files(const char *ending, const char *text) {
  g_autofree char *root = g_build_filename(g_get_user_state_dir(), "cascade-lab", "recovery", NULL);
  g_autoptr(GDir) folders = g_dir_open(root, 0, NULL);
  guint count = 0;
  for (const char *name = folders ? g_dir_read_name(folders) : NULL; name;
       name = g_dir_read_name(folders)) {
    g_autofree char *folder = g_build_filename(root, name, NULL);
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *file = files ? g_dir_read_name(files) : NULL; file;
         file = g_dir_read_name(files))
      count += g_str_has_suffix(file, ending) && holds(folder, file, text);
  }
  return count;
}

static guint count_spares(void) {
  return count_files(".cascade", "");
}

static guint count_abandoned(void) {
  g_autoptr(GPtrArray) abandoned = cas_recovery_claim_abandoned();
  return abandoned->len;
}

static void train(CasWindow *window, const char *seed) {
  cas_driver_type(window, "seed", seed);
  cas_driver_act(window, "train");
  cas_driver_await_result(window);
}

/* Three runs finish, of which one is saved, and a fourth pauses after some checkpoints. */
static void work_until_killed(void) {
  cas_preferences_set("checkpoint-seconds", "d", 0.001);
  CasWindow *window = cas_driver_new_window();
  cas_driver_open(window, CAS_SOURCE_DIR "/data/samples/iris.csv");
  cas_driver_choose_target(window, "petal width");
  cas_driver_choose(window, "algorithm", "Casper");
  cas_driver_type(window, "max-hidden", "1");
  train(window, "11");
  train(window, "12");
  g_autofree char *path = cas_test_path("saved.cascade");
  cas_driver_act(window, "save");
  cas_driver_answer_file_dialog(path);
  cas_await(cas_playback_is_saved(cas_driver_shown_run(window)));
  train(window, "13");

  cas_driver_type(window, "max-hidden", "400");
  cas_driver_type(window, "unit-patience", "0");
  cas_driver_type(window, "seed", "14");
  cas_driver_act(window, "train");
  /* Files are written in order, so by this note the earlier runs' are as they should be. */
  cas_await(count_files("training", "max-hidden=400") == 1);
  (void)raise(SIGKILL);
}

static CasWindow *answer_offer(const char *text, const char *response) {
  CasWindow *window = cas_driver_new_window();
  cas_offer_recovery(window);
  cas_driver_answer_message(text, response);
  return window;
}

static void test_after_a_kill(void) {
  if (g_test_subprocess())
    work_until_killed();
  g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
  g_test_trap_assert_failed();
  gtk_window_close(GTK_WINDOW(answer_offer("2 finished runs", "close")));
  cas_await(count_abandoned() == 1);

  CasWindow *window = answer_offer("last checkpoint", "recover");
  g_assert_cmpint(cas_driver_await_result(window)->setup->seed, ==, 13);
  g_assert_cmpint(count_abandoned(), ==, 0);
  cas_driver_act(window, "train");
  CasPlayback *playback = cas_driver_shown_run(window);
  cas_await(cas_playback_get_run(playback));
  cas_await(cas_playback_get_checkpoint_remark(playback));
  cas_assert_contains(cas_playback_get_checkpoint_remark(playback), "resumed");
  const CasSetup *setup = cas_playback_get_run(playback)->setup;
  g_assert_cmpint(setup->seed, ==, 14);
  g_assert_cmpint(setup->encoding->task, ==, CAS_TASK_REGRESSION);
  cas_driver_close(window, "3 runs have not been saved.\nTraining is under way.");
  cas_await(count_spares() == 0);
  g_assert_cmpint(count_abandoned(), ==, 0);
}

static void leave_behind(const char *name, const char *text) {
  g_autoptr(CasRecovery) recovery = cas_recovery_new();
  g_autofree char *path = cas_recovery_path(recovery, name);
  g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

static void test_damaged_leftovers(void) {
  leave_behind("1.cascade", "PK, and then nothing");
  CasWindow *window = answer_offer("1 finished run", "recover");
  cas_driver_answer_message("damaged", "close");
  gtk_window_close(GTK_WINDOW(window));
  g_autofree char *aside =
      g_build_filename(g_get_user_state_dir(), "cascade-lab", "recovery", "1.cascade", NULL);
  g_assert_cmpint(g_remove(aside), ==, 0);

  leave_behind("training", "(2, 'from a later version')");
  window = answer_offer("last checkpoint", "recover");
  cas_driver_answer_message("another version", "close");
  gtk_window_close(GTK_WINDOW(window));

  leave_behind("2.cascade", "unwanted");
  gtk_window_close(GTK_WINDOW(answer_offer("1 finished run", "discard")));
  cas_await(count_spares() == 0);
}

static void test_closing_a_run_asks(void) {
  CasWindow *window = cas_driver_new_window();
  cas_driver_open(window, "sample:parity-2");
  train(window, "1");
  train(window, "2");
  cas_await(count_spares() == 2);
  cas_driver_act(window, "close-run");
  cas_driver_answer_message("has not been saved", "close");
  g_assert_cmpint(cas_driver_await_result(window)->setup->seed, ==, 2);
  cas_driver_act(window, "close-run");
  cas_driver_answer_message("has not been saved", "confirm");
  g_assert_cmpint(cas_driver_await_result(window)->setup->seed, ==, 1);
  cas_await(count_spares() == 1);
  cas_driver_close(window, "1 run has not been saved");
}

static CasWindow *start_a_long_study(void) {
  CasWindow *window = cas_driver_new_window();
  cas_driver_open(window, "sample:iris");
  cas_await(cas_data_model_get_problem(cas_driver_data(window)));
  gtk_spin_button_set_value(cas_driver_find(window, "seeds"), 1000);
  cas_driver_await_paint(window);
  cas_driver_act(window, "compare");
  CasStudyModel *model = cas_driver_study(window);
  cas_await(cas_study_model_is_running(model) && cas_study_model_get_study(model)->n_done > 0);
  cas_await(count_files("study-1", "iris") == 1);
  return window;
}

static void test_study_under_way(void) {
  if (g_test_subprocess() && start_a_long_study())
    (void)raise(SIGKILL);
  g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
  CasWindow *window = answer_offer("part of a study", "recover");
  CasStudyModel *model = cas_driver_study(window);
  cas_await(cas_study_model_get_study(model));
  g_assert_cmpint(cas_study_model_get_study(model)->n_done, >, 0);
  gtk_window_close(GTK_WINDOW(window));
  cas_driver_close(start_a_long_study(), "A study is under way");
}

int main(int argc, char **argv) {
  cas_driver_init(&argc, &argv);
  g_test_add_func("/recovery/after-a-kill", test_after_a_kill);
  g_test_add_func("/recovery/damaged-leftovers", test_damaged_leftovers);
  g_test_add_func("/recovery/closing-a-run", test_closing_a_run_asks);
  g_test_add_func("/recovery/study-under-way", test_study_under_way);
  return g_test_run();
}
