#include "app/window/shortcuts.h"

#include "core/error.h"

typedef struct {
  const char *title;
  const char *action;  /* NULL where a widget handles the key itself */
  const char *keys[3]; /* the first is shown; a row without any starts a group */
} Shortcut;

#define GROUP(name)                                                                                \
  { .title = (name) }

static const Shortcut shortcuts[] = {
    GROUP(N_("Files")),
    {N_("Open data or a saved run"), "win.open", {"<Control>o"}},
    {N_("Open a folder or a study"), "win.open-folder", {"<Control><Shift>o"}},
    {N_("Paste cells from a spreadsheet"), NULL, {"<Control>v"}},
    {N_("Draw your own data"), "win.draw", {"<Control>d"}},
    {N_("Save the run"), "win.save", {"<Control>s"}},
    {N_("Export the network’s figure"), "win.export::topology", {"<Control>e"}},
    {N_("Save the model card"), "win.model-card", {"<Control>m"}},
    {N_("Close the run"), "win.close-run", {"<Control><Shift>w"}},
    GROUP(N_("Pages")),
    {N_("Data"), "win.view::data", {"<Alt>1"}},
    {N_("Train"), "win.view::train", {"<Alt>2"}},
    {N_("Compare"), "win.view::compare", {"<Alt>3"}},
    {N_("Explain"), "win.view::explain", {"<Alt>4"}},
    {N_("Predict"), "win.view::predict", {"<Alt>5"}},
    GROUP(N_("Training")),
    {N_("Train"), "win.train", {"<Control>Return", "<Control>KP_Enter"}},
    {N_("Train one more unit"), "win.step", {"<Control>n"}},
    {N_("Pause or resume"), "win.pause", {"<Control>p"}},
    {N_("Stop"), "win.stop", {"<Control>period"}},
    {N_("Race algorithms"), "win.race", {"<Control>r"}},
    {N_("Compare algorithms"),
     "win.compare",
     {"<Control><Shift>Return", "<Control><Shift>KP_Enter"}},
    {N_("Write the study’s report"), "win.report", {"<Control><Shift>e"}},
    GROUP(N_("Replay")),
    {N_("Play or hold"), "win.play", {"<Control>space"}},
    {N_("One step back"), "win.previous-size", {"<Alt>Left"}},
    {N_("One step on"), "win.next-size", {"<Alt>Right"}},
    {N_("Go to the start"), "win.go-to-start", {"<Alt>Home"}},
    {N_("Go to the end"), "win.go-to-end", {"<Alt>End"}},
    GROUP(N_("Figures")),
    {N_("Enlarge, or go back"), NULL, {"f"}},
    {N_("Go back, or clear the selection"), NULL, {"Escape"}},
    {N_("Select a unit or a part, or read values"), NULL, {"Left Right Up Down"}},
    {N_("Zoom in"), NULL, {"plus"}},
    {N_("Zoom out"), NULL, {"minus"}},
    {N_("Move while zoomed"), NULL, {"<Shift>Left <Shift>Right"}},
    {N_("Show all"), NULL, {"0"}},
    {N_("Select the best individual"), NULL, {"b"}},
    {N_("Select its parent"), NULL, {"p"}},
    {N_("Select its child"), NULL, {"c"}},
    GROUP(N_("Drawing")),
    {N_("Move the brush"), NULL, {"Left Right Up Down"}},
    {N_("Paint while moving"), NULL, {"<Shift>Left <Shift>Right"}},
    {N_("Paint a spot"), NULL, {"space"}},
    {N_("Choose a class"), NULL, {"1...6"}},
    {N_("Eraser"), NULL, {"e"}},
    {N_("Undo"), NULL, {"<Control>z"}},
    {N_("Redo"), NULL, {"<Control><Shift>z"}},
    {N_("Clear"), NULL, {"Delete"}},
    GROUP(N_("General")),
    {N_("Help"), "win.help", {"F1"}},
    {N_("Full screen"), "win.fullscreen", {"F11"}},
    {N_("Main menu"), NULL, {"F10"}},
    {N_("Keyboard shortcuts"), "app.shortcuts", {"<Control>question"}},
    {N_("New window"), "app.new-window", {"<Control><Shift>n"}},
    {N_("Close the window"), "window.close", {"<Control>w"}},
    {N_("Quit"), "app.quit", {"<Control>q"}},
};

void cas_shortcuts_install(GtkApplication *application) {
  for (gsize i = 0; i < G_N_ELEMENTS(shortcuts); i++)
    if (shortcuts[i].action)
      gtk_application_set_accels_for_action(application, shortcuts[i].action, shortcuts[i].keys);
}

static GtkWidget *new_row(const Shortcut *shortcut) {
  AdwActionRow *row = g_object_new(ADW_TYPE_ACTION_ROW, "use-markup", FALSE, NULL);
  adw_preferences_row_set_title(ADW_PREFERENCES_ROW(row), _(shortcut->title));
  GtkWidget *keys = gtk_shortcut_label_new(shortcut->keys[0]);
  gtk_widget_set_valign(keys, GTK_ALIGN_CENTER);
  adw_action_row_add_suffix(row, keys);
  return GTK_WIDGET(row);
}

/* Not a GtkShortcutsWindow, which cannot scroll on a small screen. */
void cas_shortcuts_show(GtkWindow *parent) {
  AdwPreferencesPage *page = ADW_PREFERENCES_PAGE(adw_preferences_page_new());
  AdwPreferencesGroup *group = NULL;
  for (const Shortcut *row = shortcuts; row < shortcuts + G_N_ELEMENTS(shortcuts); row++)
    if (row->keys[0]) {
      adw_preferences_group_add(group, new_row(row));
    } else {
      group = g_object_new(ADW_TYPE_PREFERENCES_GROUP, "title", _(row->title), NULL);
      adw_preferences_page_add(page, group);
    }
  AdwPreferencesWindow *window =
      g_object_new(ADW_TYPE_PREFERENCES_WINDOW, "title", _("Keyboard Shortcuts"), "name",
                   "shortcuts", "transient-for", parent, "destroy-with-parent", TRUE,
                   "default-width", 560, "default-height", 560, NULL);
  adw_preferences_window_add(window, page);
  gtk_window_present(GTK_WINDOW(window));
}
