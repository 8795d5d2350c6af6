/* What the window remembers, and what it tells the desktop, which a thread here stands in for. */
#include "app/session/preferences.h"
#include "app/window/window.h"
#include "tests/support/driver.h"
#include "tests/support/support.h"

#define MANAGER "org.gnome.SessionManager"
#define NOTIFIER "org.freedesktop.Notifications"

static const char interfaces[] =
    "<node><interface name='" MANAGER "'>"
    "<method name='Inhibit'><arg type='s'/><arg type='u'/><arg type='s'/><arg type='u'/>"
    "<arg type='u' direction='out'/></method>"
    "<method name='Uninhibit'><arg type='u'/></method>"
    "</interface><interface name='" NOTIFIER "'>"
    "<method name='Notify'><arg type='s'/><arg type='u'/><arg type='s'/><arg type='s'/>"
    "<arg type='s'/><arg type='as'/><arg type='a{sv}'/><arg type='i'/>"
    "<arg type='u' direction='out'/></method></interface></node>";

/* Each call that the desktop gets, as text; at first, that it is ready. */
static GAsyncQueue *calls;

static void on_call(G_GNUC_UNUSED GDBusConnection *bus, G_GNUC_UNUSED const char *sender,
                    G_GNUC_UNUSED const char *path, G_GNUC_UNUSED const char *interface,
                    const char *method, GVariant *arguments, GDBusMethodInvocation *call,
                    G_GNUC_UNUSED gpointer data) {
  g_autofree char *text = g_variant_print(arguments, FALSE);
  g_async_queue_push(calls, g_strconcat(method, text, NULL));
  g_dbus_method_invocation_return_value(
      call, g_str_equal(method, "Uninhibit") ? NULL : g_variant_new("(u)", 7));
}

/* GTK waits for its answers, so the desktop needs a thread and a connection of its own. */
static gpointer be_the_desktop(G_GNUC_UNUSED gpointer data) {
  static const GDBusInterfaceVTable table = {.method_call = on_call};
  static const char *const paths[] = {"/org/gnome/SessionManager",
                                      "/org/freedesktop/Notifications"};
  GMainContext *context = g_main_context_new();
  g_main_context_push_thread_default(context);
  g_autoptr(GDBusNodeInfo) node = g_dbus_node_info_new_for_xml(interfaces, NULL);
  g_autoptr(GDBusConnection) bus =
      g_dbus_connection_new_for_address_sync(g_getenv("DBUS_SESSION_BUS_ADDRESS"),
                                             G_DBUS_CONNECTION_FLAGS_AUTHENTICATION_CLIENT |
                                                 G_DBUS_CONNECTION_FLAGS_MESSAGE_BUS_CONNECTION,
                                             NULL, NULL, NULL);
  for (int i = 0; i < 2; i++) {
    g_dbus_connection_register_object(bus, paths[i], node->interfaces[i], &table, NULL, NULL, NULL);
    g_variant_unref(g_dbus_connection_call_sync(
        bus, "org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus", "RequestName",
        g_variant_new("(su)", node->interfaces[i]->name, 0), NULL, G_DBUS_CALL_FLAGS_NONE, -1, NULL,
        NULL));
  }
  g_async_queue_push(calls, g_strdup("ready"));
  for (;;)
    g_main_context_iteration(context, TRUE);
  return NULL;
}

static void expect_call(const char *text) {
  cas_await(g_async_queue_length(calls) > 0);
  g_autofree char *call = g_async_queue_pop(calls);
  cas_assert_contains(call, text);
}

static void test_long_job(void) {
  cas_preferences_set("long-job-seconds", "u", 3600);
  CasWindow *window = cas_driver_new_window();
  cas_driver_open(window, "sample:iris");
  cas_driver_act(window, "train");
  cas_driver_await_result(window);

  cas_preferences_set("long-job-seconds", "u", 0);
  cas_driver_act(window, "train");
  expect_call("'Networks are being trained', 4)");
  cas_await(g_async_queue_length(calls) == 2);
  g_autofree char *first = g_async_queue_pop(calls);
  g_autofree char *second = g_async_queue_pop(calls);
  g_autofree char *both = g_strconcat(first, second, NULL);
  cas_assert_contains(both, "Uninhibit(7,)");
  cas_assert_contains(both, "'Training Has Ended', 'Casper on iris");

  /* A pause lets the machine sleep. This run cannot end before it is asked to. */
  cas_driver_open(window, "sample:surface");
  cas_driver_choose(window, "algorithm", "Cascade-Correlation");
  cas_driver_type(window, "epochs", "1000000");
  cas_driver_type(window, "patience", "0");
  cas_driver_act(window, "train");
  expect_call("Inhibit(");
  cas_driver_act(window, "pause");
  expect_call("Uninhibit(7,)");
  cas_driver_act(window, "pause");
  expect_call("Inhibit(");
  cas_preferences_set("long-job-seconds", "u", 3600);
  gtk_window_destroy(GTK_WINDOW(window));
  expect_call("Uninhibit(7,)");
}

static void test_size_and_device_are_remembered(void) {
  CasWindow *first = cas_driver_new_window();
  cas_driver_choose(cas_driver_find(first, "method_panel"), "device", "CPU");
  gtk_window_set_default_size(GTK_WINDOW(first), 1111, 700);
  cas_await(gtk_widget_get_width(GTK_WIDGET(first)) > 1050 &&
            gtk_widget_get_width(GTK_WIDGET(first)) <= 1111);
  gtk_window_close(GTK_WINDOW(first));

  CasWindow *second = cas_window_new(GTK_APPLICATION(g_application_get_default()));
  int width = 0;
  int height = 0;
  gtk_window_get_default_size(GTK_WINDOW(second), &width, &height);
  g_assert_cmpint(width, ==, 1111);
  g_assert_cmpint(height, ==, 700);
  AdwActionRow *device = cas_driver_find(cas_driver_find(second, "method_panel"), "device");
  cas_await(g_str_has_prefix(adw_action_row_get_subtitle(device), "CPU"));
  gtk_window_destroy(GTK_WINDOW(second));
}

static void test_crashing_driver(void) {
  CasWindow *window = cas_driver_new_window();
  cas_driver_open(window, "sample:iris");
  g_setenv("CASCADE_LAB_PREFERRED_DEVICE", "opencl", TRUE);
  cas_driver_act(window, "train");
  g_assert_cmpstr(cas_driver_await_result(window)->setup->device_id, ==, "cpu");
  g_unsetenv("CASCADE_LAB_PREFERRED_DEVICE");
  cas_driver_choose(cas_driver_find(window, "method_panel"), "device", "CPU");
  cas_assert_contains(cas_driver_text(window, "device-reasons"), "the driver crashed");
  cas_driver_click(cas_driver_find(window, "AdwToastWidget"), "action_button");
  cas_driver_answer_message("Training runs on the CPU", "close");
  gtk_window_destroy(GTK_WINDOW(window));
}

int main(int argc, char **argv) {
  g_setenv("OCL_ICD_VENDORS", CAS_BUILD_DIR "/tests/compute/stand-in-driver.so", TRUE);
  g_setenv("STAND_IN_FAULT", "crash-listing", TRUE);
  calls = g_async_queue_new();
  g_thread_unref(g_thread_new("desktop", be_the_desktop, NULL));
  g_free(g_async_queue_pop(calls));
  cas_driver_init(&argc, &argv);
  g_test_add_func("/desktop/long-job", test_long_job);
  g_test_add_func("/desktop/remembered", test_size_and_device_are_remembered);
  g_test_add_func("/desktop/crashing-driver", test_crashing_driver);
  return g_test_run();
}
