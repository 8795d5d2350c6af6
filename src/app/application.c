#include "app/application.h"

#include "app/session/preferences.h"
#include "app/widgets/dialogs.h"
#include "app/window/recovery-offer.h"
#include "app/window/shortcuts.h"
#include "app/window/speeds-dialog.h"
#include "app/window/window.h"
#include "core/error.h"
#include "ui-resource.h"

struct _CasApplication {
  AdwApplication parent;
};

G_DEFINE_FINAL_TYPE(CasApplication, cas_application, ADW_TYPE_APPLICATION)

static void on_about(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter,
                     gpointer application) {
  cas_show_about(gtk_application_get_active_window(application));
}

static void on_shortcuts(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter,
                         gpointer application) {
  cas_shortcuts_show(gtk_application_get_active_window(application));
}

static void on_device_speeds(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter,
                             gpointer application) {
  cas_speeds_dialog_show(gtk_application_get_active_window(application));
}

static void on_new_window(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter,
                          gpointer application) {
  gtk_window_present(GTK_WINDOW(cas_window_new(application)));
}

/* Each window asks about its own work. */
static void on_quit(G_GNUC_UNUSED GSimpleAction *action, G_GNUC_UNUSED GVariant *parameter,
                    gpointer application) {
  g_autoptr(GList) windows = g_list_copy(gtk_application_get_windows(application));
  for (GList *window = windows; window; window = window->next)
    gtk_window_close(window->data);
}

static void startup(GApplication *application) {
  static const GActionEntry actions[] = {{.name = "about", .activate = on_about},
                                         {.name = "shortcuts", .activate = on_shortcuts},
                                         {.name = "device-speeds", .activate = on_device_speeds},
                                         {.name = "new-window", .activate = on_new_window},
                                         {.name = "quit", .activate = on_quit}};
  G_APPLICATION_CLASS(cas_application_parent_class)->startup(application);
  g_action_map_add_action_entries(G_ACTION_MAP(application), actions, G_N_ELEMENTS(actions),
                                  application);
  cas_shortcuts_install(GTK_APPLICATION(application));
  gtk_window_set_default_icon_name(CAS_APPLICATION_ID);
}

/* Not G_APPLICATION_HANDLES_OPEN, which would take "sample:iris" for a URI. */
static int command_line(GApplication *application, GApplicationCommandLine *line) {
  int argc = 0;
  g_auto(GStrv) argv = g_application_command_line_get_arguments(line, &argc);
  for (int i = 1; i < MAX(argc, 2); i++) {
    CasWindow *window = cas_window_new(GTK_APPLICATION(application));
    gtk_window_present(GTK_WINDOW(window));
    if (i < argc)
      cas_session_open(cas_window_get_session(window), argv[i]);
    if (i >= argc - 1)
      cas_offer_recovery(window);
  }
  return EXIT_SUCCESS;
}

static int handle_local_options(G_GNUC_UNUSED GApplication *application, GVariantDict *options) {
  if (!g_variant_dict_contains(options, "version"))
    return -1;
  g_print("cascade-lab " CAS_VERSION "\n");
  return EXIT_SUCCESS;
}

static void cas_application_class_init(CasApplicationClass *class) {
  /* The resource registers itself; naming it keeps it in the static link. */
  cas_ui_get_resource();
  G_APPLICATION_CLASS(class)->startup = startup;
  G_APPLICATION_CLASS(class)->command_line = command_line;
  G_APPLICATION_CLASS(class)->handle_local_options = handle_local_options;
}

static void cas_application_init(CasApplication *self) {
  g_application_set_option_context_parameter_string(G_APPLICATION(self), _("[FILE]"));
  g_application_add_main_option(G_APPLICATION(self), "version", 0, 0, G_OPTION_ARG_NONE,
                                _("Print the version"), NULL);
}

CasApplication *cas_application_new(void) {
  g_set_application_name("Cascade Lab");
  return g_object_new(cas_application_get_type(), "application-id", CAS_APPLICATION_ID, "flags",
                      G_APPLICATION_HANDLES_COMMAND_LINE | G_APPLICATION_NON_UNIQUE, NULL);
}
