#include "app/application.h"

#include "app/dialogs.h"
#include "app/window.h"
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

static void startup(GApplication *application) {
  static const GActionEntry actions[] = {{.name = "about", .activate = on_about}};
  static const struct {
    const char *action;
    const char *keys[3];
  } shortcuts[] = {
      {"win.open", {"<Control>o"}},
      {"win.open-folder", {"<Control><Shift>o"}},
      {"win.view::data", {"<Alt>1"}},
      {"win.view::train", {"<Alt>2"}},
      {"win.view::compare", {"<Alt>3"}},
      {"win.view::predict", {"<Alt>4"}},
      {"win.save", {"<Control>s"}},
      {"win.export::topology", {"<Control>e"}},
      {"win.train", {"<Control>Return", "<Control>KP_Enter"}},
      {"win.pause", {"<Control>p"}},
      {"win.step", {"<Control>n"}},
      {"win.stop", {"<Control>period"}},
      {"win.play", {"<Control>space"}},
      {"win.previous-size", {"<Alt>Left"}},
      {"win.next-size", {"<Alt>Right"}},
      {"win.go-to-start", {"<Alt>Home"}},
      {"win.go-to-end", {"<Alt>End"}},
      {"window.close", {"<Control>q", "<Control>w"}},
  };
  G_APPLICATION_CLASS(cas_application_parent_class)->startup(application);
  g_action_map_add_action_entries(G_ACTION_MAP(application), actions, G_N_ELEMENTS(actions),
                                  application);
  for (gsize i = 0; i < G_N_ELEMENTS(shortcuts); i++)
    gtk_application_set_accels_for_action(GTK_APPLICATION(application), shortcuts[i].action,
                                          shortcuts[i].keys);
}

/* Not G_APPLICATION_HANDLES_OPEN, which would take "sample:iris" for a URI. */
static int command_line(GApplication *application, GApplicationCommandLine *line) {
  int argc = 0;
  g_auto(GStrv) argv = g_application_command_line_get_arguments(line, &argc);
  for (int i = 1; i < MAX(argc, 2); i++) {
    CasWindow *window = cas_window_new(GTK_APPLICATION(application));
    gtk_window_present(GTK_WINDOW(window));
    if (i < argc)
      cas_window_open(window, argv[i]);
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
