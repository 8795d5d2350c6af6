/* The window never waits for a worker. The stand-in driver hangs in the process that checks it, and
 * every worker that wants the device waits for that check; so whatever the window gets done while
 * that process lives, it did without them. */
#include "tests/support/driver.h"
#include "tests/support/support.h"

#include <glib/gstdio.h>
#include <signal.h>

/* The process that has loaded the driver since the log was deleted, or 0. */
static pid_t checker(void) {
  g_autofree char *log = NULL;
  g_file_get_contents(g_getenv("STAND_IN_LOG"), &log, NULL, NULL);
  return log && strchr(log, '\n') ? (pid_t)g_ascii_strtoll(log, NULL, 10) : 0;
}

static CasWindow *new_window_with_data(void) {
  CasWindow *window = cas_driver_new_window();
  cas_driver_open(window, "sample:iris");
  cas_await(cas_data_model_get_problem(cas_driver_data(window)));
  return window;
}

static void test_nothing_waits(void) {
  if (!cas_test_has_opencl())
    return;
  CasWindow *window = new_window_with_data();
  cas_driver_choose(cas_driver_find(window, "method_panel"), "device", "OpenCL");
  g_remove(g_getenv("STAND_IN_LOG"));
  cas_driver_act(window, "compare");
  pid_t hanging = 0;
  cas_await((hanging = checker()) > 0);
  cas_driver_act(window, "train");
  CasStudyModel *study = cas_driver_study(window);
  CasPlayback *training = cas_driver_shown_run(window);
  g_object_add_weak_pointer(G_OBJECT(study), (gpointer *)&study);
  g_object_add_weak_pointer(G_OBJECT(training), (gpointer *)&training);

  /* Another window cannot list the devices meanwhile, but trains on the CPU and closes. */
  CasWindow *other = new_window_with_data();
  cas_driver_type(other, "max-hidden", "1");
  cas_driver_act(other, "train");
  g_assert_cmpstr(cas_driver_await_result(other)->setup->device_id, ==, "cpu");
  cas_driver_close(other, "1 run has not been saved");

  cas_driver_close(window, "Training is under way.\nA study is under way.");

  /* The check ends with its workers, and nothing is left of any of them. */
  cas_await(!study && !training && kill(hanging, 0) != 0);
  g_assert_null(cas_driver_dialog(GTK_TYPE_WINDOW));
}

int main(int argc, char **argv) {
  g_autofree char *log = cas_test_path("driver.log");
  g_setenv("OCL_ICD_VENDORS", CAS_BUILD_DIR "/tests/compute/stand-in-driver.so", TRUE);
  g_setenv("STAND_IN_FAULT", "hang-launch", TRUE);
  g_setenv("STAND_IN_LOG", log, TRUE);
  cas_driver_init(&argc, &argv);
  g_test_add_func("/hanging-driver/nothing-waits", test_nothing_waits);
  return g_test_run();
}
