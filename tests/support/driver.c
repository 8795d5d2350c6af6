#include "tests/support/driver.h"

#include "app/application.h"
#include "app/session/preferences.h"
#include "app/widgets/export-dialog.h"
#include "tests/support/support.h"

/* Timing the devices compiles every set of kernels, which takes minutes on a busy machine. */
#define PATIENCE_SECONDS 240

#ifdef __SANITIZE_ADDRESS__
#include <pthread.h>
#include <sanitizer/lsan_interface.h>
#define WATCH_LEAKS(on) ((on) ? __lsan_enable() : __lsan_disable())

/* The file chooser also leaks on GIO's pool of threads, each of which starts by naming itself. */
int pthread_setname_np(pthread_t thread, const char *name);
int pthread_setname_np(G_GNUC_UNUSED pthread_t thread, const char *name) {
  if (g_str_has_prefix(name, "pool"))
    WATCH_LEAKS(FALSE);
  return 0;
}
#else
#define WATCH_LEAKS(on) ((void)0)
#endif

#define MOST_TABS 200

static CasApplication *application;

/* libadwaita 1.7 measures a message dialog's heading too narrowly, and GTK warns of that. */
static gboolean is_about_a_heading(const GLogField *field) {
  gpointer label = NULL;
  return g_str_equal(field->key, "MESSAGE") &&
         sscanf(field->value, "Trying to measure GtkLabel %p", &label) == 1 &&
         g_strcmp0(gtk_buildable_get_buildable_id(label), "heading_label") == 0 &&
         ADW_IS_MESSAGE_DIALOG(gtk_widget_get_root(label));
}

static GLogWriterOutput write_log(GLogLevelFlags level, const GLogField *fields, gsize n_fields,
                                  gpointer data) {
  for (gsize i = 0; i < n_fields; i++)
    if (is_about_a_heading(&fields[i]))
      return G_LOG_WRITER_HANDLED;
  return g_log_writer_default(level, fields, n_fields, data);
}

void cas_driver_init(int *argc, char ***argv) {
  /* Not cas_test_init(): GTK needs the system's icons and schemas, which that would hide. */
  g_test_init(argc, argv, NULL);
  g_log_set_writer_func(write_log, NULL, NULL);
  application = cas_application_new();
  g_assert_true(g_application_register(G_APPLICATION(application), NULL, NULL));
  g_application_hold(G_APPLICATION(application));
  /* A test's session has nobody to show the notification that ends a slow run. */
  cas_preferences_set("long-job-seconds", "u", 86400);
  g_object_set(gtk_settings_get_default(), "gtk-enable-animations", FALSE, NULL);
  /* GTK 4.8 leaks whenever it drops old entries from the recent files. */
  g_object_set(gtk_settings_get_default(), "gtk-recent-files-max-age", -1, NULL);
}

CasWindow *cas_driver_new_window(void) {
  cas_preferences_set("device", "s", "auto");
  CasWindow *window = cas_window_new(GTK_APPLICATION(application));
  gtk_window_present(GTK_WINDOW(window));
  cas_driver_await_paint(window);
  return window;
}

void cas_driver_open(CasWindow *window, const char *source) {
  cas_session_open(cas_window_get_session(window), source);
}

CasDataModel *cas_driver_data(CasWindow *window) {
  return cas_session_get_data(cas_window_get_session(window));
}

CasPlayback *cas_driver_shown_run(CasWindow *window) {
  return cas_session_get_shown_run(cas_window_get_session(window));
}

CasStudyModel *cas_driver_study(CasWindow *window) {
  return cas_session_get_study(cas_window_get_session(window));
}

gint64 cas_driver_deadline(void) {
  return g_get_monotonic_time() + (gint64)PATIENCE_SECONDS * G_USEC_PER_SEC;
}

void cas_driver_iterate(gint64 deadline, const char *awaited) {
  if (g_get_monotonic_time() > deadline)
    g_error("never happened: %s", awaited);
  if (!g_main_context_iteration(NULL, FALSE))
    g_usleep(1000);
}

static void set_flag(gboolean *flag) {
  *flag = TRUE;
}

void cas_driver_await_paint(gpointer window) {
  gboolean painted = FALSE;
  GdkFrameClock *clock = gtk_widget_get_frame_clock(window);
  gulong handler = g_signal_connect_swapped(clock, "after-paint", G_CALLBACK(set_flag), &painted);
  gtk_widget_queue_draw(window);
  cas_await(painted);
  g_signal_handler_disconnect(clock, handler);
}

static GtkWidget *search(GtkWidget *root, const char *name) {
  g_autoptr(GPtrArray) widgets = g_ptr_array_new();
  GtkWidget *found = NULL;
  g_ptr_array_add(widgets, root);
  for (guint i = 0; i < widgets->len; i++) {
    GtkWidget *widget = widgets->pdata[i];
    gboolean matches =
        g_strcmp0(gtk_buildable_get_buildable_id(GTK_BUILDABLE(widget)), name) == 0 ||
        g_strcmp0(gtk_widget_get_name(widget), name) == 0;
    if (matches && (!found || (!gtk_widget_get_mapped(found) && gtk_widget_get_mapped(widget))))
      found = widget;
    for (GtkWidget *child = gtk_widget_get_first_child(widget); child;
         child = gtk_widget_get_next_sibling(child))
      g_ptr_array_add(widgets, child);
  }
  return found;
}

gpointer cas_driver_find(gpointer root, const char *name) {
  GtkWidget *widget = search(root, name);
  if (!widget)
    g_error("there is no widget %s", name);
  return widget;
}

gboolean cas_driver_is_shown(gpointer root, const char *name) {
  GtkWidget *widget = search(root, name);
  return widget && gtk_widget_get_mapped(widget);
}

static gboolean is_usable(GtkWidget *widget) {
  return widget && gtk_widget_get_mapped(widget) && gtk_widget_is_sensitive(widget);
}

void cas_driver_click(gpointer root, const char *name) {
  cas_await(is_usable(search(root, name)));
  GtkWidget *widget = search(root, name);
  if (ADW_IS_SPLIT_BUTTON(widget))
    widget = gtk_widget_get_first_child(widget);
  if (GTK_IS_BUTTON(widget))
    g_signal_emit_by_name(widget, "clicked");
  else
    g_assert_true(gtk_widget_activate(widget));
}

/* In a combo row or a drop-down. */
static int find_choice(gpointer chooser, const char *text) {
  g_autoptr(GListModel) choices = NULL;
  g_object_get(chooser, "model", &choices, NULL);
  for (guint i = 0; choices && i < g_list_model_get_n_items(choices); i++)
    if (g_str_has_prefix(gtk_string_list_get_string(GTK_STRING_LIST(choices), i), text))
      return (int)i;
  return -1;
}

void cas_driver_choose(gpointer root, const char *name, const char *text) {
  GtkWidget *chooser = cas_driver_find(root, name);
  cas_await(find_choice(chooser, text) >= 0);
  g_object_set(chooser, "selected", find_choice(chooser, text), NULL);
}

void cas_driver_choose_target(CasWindow *window, const char *text) {
  CasSession *session = cas_window_get_session(window);
  cas_await(cas_data_model_get_state(cas_driver_data(window)) && !cas_session_is_opening(session));
  g_autofree char *page = g_strdup(cas_session_get_page(session));
  cas_session_set_page(session, "train");
  cas_driver_await_paint(window);
  GtkWidget *picker = cas_driver_find(window, "target");
  gtk_menu_button_popup(cas_driver_find(picker, "button"));
  cas_driver_type(picker, "search", text);
  g_signal_emit_by_name(cas_driver_find(picker, "search"), "activate");
  cas_session_set_page(session, page);
}

void cas_driver_type(gpointer root, const char *name, const char *text) {
  gtk_editable_set_text(cas_driver_find(root, name), text);
}

const char *cas_driver_text(gpointer root, const char *name) {
  return gtk_label_get_text(cas_driver_find(root, name));
}

static gboolean triggers(GtkShortcutTrigger *trigger, guint key, GdkModifierType modifiers) {
  if (GTK_IS_ALTERNATIVE_TRIGGER(trigger))
    trigger = gtk_alternative_trigger_get_first(GTK_ALTERNATIVE_TRIGGER(trigger));
  return GTK_IS_KEYVAL_TRIGGER(trigger) &&
         gtk_keyval_trigger_get_keyval(GTK_KEYVAL_TRIGGER(trigger)) == key &&
         gtk_keyval_trigger_get_modifiers(GTK_KEYVAL_TRIGGER(trigger)) == modifiers;
}

static gboolean offer_key(gpointer controller, guint key, GdkModifierType modifiers) {
  gboolean taken = FALSE;
  if (GTK_IS_EVENT_CONTROLLER_KEY(controller))
    g_signal_emit_by_name(controller, "key-pressed", key, 0, modifiers, &taken);
  guint count = GTK_IS_SHORTCUT_CONTROLLER(controller) ? g_list_model_get_n_items(controller) : 0;
  for (guint i = 0; i < count && !taken; i++) {
    g_autoptr(GtkShortcut) shortcut = g_list_model_get_item(controller, i);
    taken = triggers(gtk_shortcut_get_trigger(shortcut), key, modifiers) &&
            gtk_shortcut_action_activate(gtk_shortcut_get_action(shortcut), 0,
                                         gtk_event_controller_get_widget(controller),
                                         gtk_shortcut_get_arguments(shortcut));
  }
  return taken;
}

gboolean cas_driver_press(gpointer window, const char *key) {
  guint value = 0;
  GdkModifierType modifiers = 0;
  g_assert_true(gtk_accelerator_parse(key, &value, &modifiers));
  g_auto(GStrv) actions = gtk_application_get_actions_for_accel(GTK_APPLICATION(application), key);
  if (actions[0] && CAS_IS_WINDOW(window)) {
    g_autofree char *name = NULL;
    g_autoptr(GVariant) target = NULL;
    g_action_parse_detailed_name(actions[0], &name, &target, NULL);
    return gtk_widget_activate_action_variant(window, name, target);
  }
  GtkWidget *focus = gtk_window_get_focus(window);
  for (GtkWidget *widget = focus ? focus : window; widget; widget = gtk_widget_get_parent(widget)) {
    g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(widget);
    for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
      g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);
      /* A window's own key controller needs a real event. */
      if ((widget != window || GTK_IS_SHORTCUT_CONTROLLER(controller)) &&
          offer_key(controller, value, modifiers))
        return TRUE;
    }
  }
  return FALSE;
}

GtkWidget *cas_driver_tab_to(gpointer window, GtkWidget *wanted) {
  /* No window manager gives the keyboard back after a dialog, and Tab leaves a list's row only in
   * an active window. */
  gtk_window_present(window);
  cas_await(gtk_window_is_active(window));
  cas_driver_await_paint(window); /* the order goes by the widgets' places */
  g_autoptr(GString) passed = g_string_new(NULL);
  for (int i = 0; i < MOST_TABS; i++) {
    GtkWidget *focus = gtk_window_get_focus(window);
    if (focus && (focus == wanted || gtk_widget_is_ancestor(focus, wanted)))
      return focus;
    g_string_append_printf(passed, " %s", focus ? gtk_widget_get_name(focus) : "-");
    g_signal_emit_by_name(window, "move-focus", GTK_DIR_TAB_FORWARD);
  }
  g_error("Tab never reaches %s, but:%s", gtk_buildable_get_buildable_id(GTK_BUILDABLE(wanted)),
          passed->str);
}

gpointer cas_driver_controller(gpointer widget, GType type) {
  g_autoptr(GListModel) controllers = gtk_widget_observe_controllers(widget);
  for (guint i = 0; i < g_list_model_get_n_items(controllers); i++) {
    g_autoptr(GObject) controller = g_list_model_get_item(controllers, i);
    if (G_OBJECT_TYPE(controller) == type)
      return controller;
  }
  g_error("there is no %s", g_type_name(type));
}

GPtrArray *cas_driver_on_screen(gpointer root) {
  GPtrArray *widgets = g_ptr_array_new();
  g_ptr_array_add(widgets, root);
  for (guint i = 0; i < widgets->len; i++)
    for (GtkWidget *child = gtk_widget_get_first_child(widgets->pdata[i]); child;
         child = gtk_widget_get_next_sibling(child))
      if (gtk_widget_get_mapped(child))
        g_ptr_array_add(widgets, child);
  return widgets;
}

gpointer cas_driver_dialog(GType type) {
  GListModel *windows = gtk_window_get_toplevels();
  for (guint i = 0; i < g_list_model_get_n_items(windows); i++) {
    g_autoptr(GtkWidget) window = g_list_model_get_item(windows, i);
    if (G_TYPE_CHECK_INSTANCE_TYPE(window, type) && gtk_widget_get_mapped(window))
      return window;
  }
  return NULL;
}

static gboolean points_at(GtkFileChooser *chooser, GFile *wanted) {
  g_autoptr(GFile) file = gtk_file_chooser_get_file(chooser);
  return file && g_file_equal(file, wanted);
}

void cas_driver_answer_file_dialog(const char *path) {
  WATCH_LEAKS(FALSE); /* GTK's file chooser has several */
  cas_await(cas_driver_dialog(GTK_TYPE_FILE_CHOOSER));
  GtkFileChooser *chooser = cas_driver_dialog(GTK_TYPE_FILE_CHOOSER);
  g_autoptr(GFile) file = g_file_new_for_path(path);
  cas_driver_await_paint(chooser);
  if (gtk_file_chooser_get_action(chooser) == GTK_FILE_CHOOSER_ACTION_SAVE)
    gtk_file_chooser_set_current_name(chooser, path);
  else
    gtk_file_chooser_set_file(chooser, file, NULL);
  cas_await(points_at(chooser, file));
  gtk_dialog_response(GTK_DIALOG(chooser), GTK_RESPONSE_ACCEPT);
  cas_await(!cas_driver_dialog(GTK_TYPE_FILE_CHOOSER));
  WATCH_LEAKS(TRUE);
}

void cas_driver_answer_message(const char *text, const char *response) {
  cas_await(cas_driver_dialog(ADW_TYPE_MESSAGE_DIALOG));
  g_autoptr(AdwMessageDialog) dialog = g_object_ref(cas_driver_dialog(ADW_TYPE_MESSAGE_DIALOG));
  cas_assert_contains(adw_message_dialog_get_body(dialog), text);
  cas_driver_await_paint(dialog);
  adw_message_dialog_response(dialog, response);
  gtk_window_destroy(GTK_WINDOW(dialog));
}

void cas_driver_close(CasWindow *window, const char *question) {
  g_object_add_weak_pointer(G_OBJECT(window), (gpointer *)&window);
  gtk_window_close(GTK_WINDOW(window));
  cas_driver_answer_message(question, "confirm");
  cas_await(!window);
}

CasProblem *cas_driver_await_problem(CasWindow *window) {
  cas_await(cas_data_model_get_problem(cas_driver_data(window)));
  cas_driver_await_paint(window);
  return cas_data_model_get_problem(cas_driver_data(window));
}

CasWindow *cas_driver_open_text(const char *name, const char *text) {
  CasWindow *window = cas_driver_new_window();
  g_autofree char *path = cas_test_write(name, text);
  cas_driver_open(window, path);
  return window;
}

const CasRun *cas_driver_await_result(CasWindow *window) {
  cas_await(cas_driver_shown_run(window) &&
            !cas_playback_is_training(cas_driver_shown_run(window)));
  return cas_playback_get_run(cas_driver_shown_run(window));
}

void cas_driver_act(gpointer window, const char *action) {
  cas_await(g_action_group_get_action_enabled(window, action));
  g_action_group_activate_action(window, action, NULL);
}

void cas_driver_await_file(const char *path, const char *signature) {
  g_autofree char *bytes = NULL;
  cas_await(g_file_get_contents(path, &bytes, NULL, NULL));
  g_assert_true(g_str_has_prefix(bytes, signature));
}

gpointer cas_driver_export_dialog(void) {
  cas_await(cas_driver_dialog(cas_export_dialog_get_type()));
  cas_driver_await_paint(cas_driver_dialog(cas_export_dialog_get_type()));
  return cas_driver_dialog(cas_export_dialog_get_type());
}

void cas_driver_export(gpointer window, const char *panel, const char *name,
                       const char *signature) {
  g_autofree char *path = cas_test_path(name);
  if (panel)
    cas_driver_click(cas_driver_find(window, panel), "export_button");
  cas_driver_click(cas_driver_export_dialog(), "save_figure_button");
  cas_driver_answer_file_dialog(path);
  cas_driver_await_file(path, signature);
  cas_await(!cas_driver_dialog(cas_export_dialog_get_type()));
}
