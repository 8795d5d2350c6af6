#include "app/dialogs.h"
#include "app/export-dialog.h"
#include "app/training-note.h"
#include "app/window-private.h"
#include "core/error.h"

static void open_path(GtkWidget *window, const char *path) {
  cas_window_open(CAS_WINDOW(window), path);
}

static void on_open(CasWindow *self) {
  cas_ask_file_to_open(GTK_WINDOW(self), open_path);
}

static void on_open_folder(CasWindow *self) {
  cas_ask_folder(GTK_WIDGET(self), _("Open a Folder of Samples, or a Study"), open_path);
}

static void on_cancel_reading(CasWindow *self) {
  cas_data_model_cancel(self->data);
}

static void on_view(CasWindow *self, GVariant *name) {
  adw_view_stack_set_visible_child_name(self->views, g_variant_get_string(name, NULL));
}

static void on_open_source(CasWindow *self, GVariant *source) {
  cas_window_open(self, g_variant_get_bytestring(source));
}

static void on_export(CasWindow *self, GVariant *id) {
  const CasFigure *figure = cas_figure_find(g_variant_get_string(id, NULL), NULL);
  CasScene scene = cas_train_page_get_scene(self->train_page);
  if (figure)
    cas_export_dialog_show(GTK_WINDOW(self), figure, &scene);
}

static void start_training(CasWindow *self, gboolean stepping) {
  g_autoptr(GError) error = NULL;
  CasExperiment experiment = {.problem = cas_data_panel_get_problem(self->data_panel)};
  g_autoptr(CasSettings) settings = cas_method_panel_read(self->method_panel, &experiment, &error);
  if (!settings) {
    cas_show_error(GTK_WINDOW(self), _("Check the Settings"), error->message);
    return;
  }
  if (self->resume_toast)
    adw_toast_dismiss(self->resume_toast);
  g_clear_weak_pointer(&self->resume_toast);
  g_free(self->training_note);
  self->training_note =
      cas_training_note_new(cas_data_model_get_state(self->data)->choices, &experiment);
  g_autoptr(CasPlayback) playback = cas_playback_new_training(&experiment, stepping);
  cas_window_add_run(self, playback);
}

static void on_train(CasWindow *self) {
  start_training(self, FALSE);
}

static void on_step(CasWindow *self) {
  guint position = 0;
  if (!self->training || !g_list_store_find(self->runs, self->training, &position)) {
    start_training(self, TRUE);
    return;
  }
  gtk_list_box_select_row(self->run_list,
                          gtk_list_box_get_row_at_index(self->run_list, (int)position));
  cas_playback_go_to_end(self->training);
  cas_playback_step(self->training);
}

static void on_pause(CasWindow *self) {
  cas_playback_toggle_pause(self->training);
}

/* Where several things are under way, it stops the one on the page that is shown. */
static void on_stop(CasWindow *self) {
  gboolean shows_study = gtk_widget_get_mapped(GTK_WIDGET(self->compare_page));
  if (cas_compare_page_is_running(self->compare_page) && (shows_study || !self->training))
    gtk_widget_activate_action(GTK_WIDGET(self->compare_page), "compare.stop", NULL);
  else if (self->training)
    cas_playback_stop(self->training);
  else
    cas_data_model_cancel(self->data);
}

/* The Compare page's actions do nothing where they are disabled. */
static void on_compare_page(CasWindow *self, const char *action) {
  if (!gtk_widget_get_mapped(GTK_WIDGET(self->views)))
    return;
  cas_window_show_view(self, "compare");
  gtk_widget_activate_action(GTK_WIDGET(self->compare_page), action, NULL);
}

static void on_compare(CasWindow *self) {
  on_compare_page(self, "compare.start");
}

static void on_report(CasWindow *self) {
  on_compare_page(self, "compare.report");
}

static void on_explain(CasWindow *self, GVariant *texts) {
  const char *heading = NULL;
  const char *details = NULL;
  g_variant_get(texts, "(&s&s)", &heading, &details);
  cas_show_error(GTK_WINDOW(self), heading, details);
}

static const struct {
  const char *name;
  void (*move)(CasPlayback *playback);
} playhead_actions[] = {
    {"play", cas_playback_toggle_play},        {"go-to-start", cas_playback_go_to_start},
    {"previous-size", cas_playback_step_back}, {"next-size", cas_playback_step},
    {"go-to-end", cas_playback_go_to_end},
};

static void on_playhead(CasWindow *self, G_GNUC_UNUSED GVariant *parameter, GAction *action) {
  for (gsize i = 0; i < G_N_ELEMENTS(playhead_actions); i++)
    if (g_str_equal(playhead_actions[i].name, g_action_get_name(action)))
      playhead_actions[i].move(self->shown);
}

static void add(CasWindow *self, const char *name, const GVariantType *parameter,
                GCallback handler) {
  g_autoptr(GSimpleAction) action = g_simple_action_new(name, parameter);
  g_signal_connect_swapped(action, "activate", handler, self);
  g_action_map_add_action(G_ACTION_MAP(self), G_ACTION(action));
}

void cas_window_add_actions(CasWindow *self) {
  add(self, "open", NULL, G_CALLBACK(on_open));
  add(self, "open-source", G_VARIANT_TYPE_BYTESTRING, G_CALLBACK(on_open_source));
  add(self, "open-folder", NULL, G_CALLBACK(on_open_folder));
  add(self, "cancel-reading", NULL, G_CALLBACK(on_cancel_reading));
  add(self, "view", G_VARIANT_TYPE_STRING, G_CALLBACK(on_view));
  add(self, "save", NULL, G_CALLBACK(cas_window_save_run));
  add(self, "export", G_VARIANT_TYPE_STRING, G_CALLBACK(on_export));
  add(self, "train", NULL, G_CALLBACK(on_train));
  add(self, "step", NULL, G_CALLBACK(on_step));
  add(self, "pause", NULL, G_CALLBACK(on_pause));
  add(self, "stop", NULL, G_CALLBACK(on_stop));
  add(self, "close-run", NULL, G_CALLBACK(cas_window_close_run));
  add(self, "compare", NULL, G_CALLBACK(on_compare));
  add(self, "report", NULL, G_CALLBACK(on_report));
  add(self, "explain", G_VARIANT_TYPE("(ss)"), G_CALLBACK(on_explain));
  for (gsize i = 0; i < G_N_ELEMENTS(playhead_actions); i++)
    add(self, playhead_actions[i].name, NULL, G_CALLBACK(on_playhead));
}
