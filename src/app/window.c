#include "app/application.h"
#include "app/dialogs.h"
#include "app/preferences.h"
#include "app/run-row.h"
#include "app/sources.h"
#include "app/window-private.h"
#include "core/error.h"

#define MAX_SIDE 16000

G_DEFINE_FINAL_TYPE(CasWindow, cas_window, ADW_TYPE_APPLICATION_WINDOW)

static void enable(CasWindow *self, const char *action, gboolean enabled) {
  g_simple_action_set_enabled(
      G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self), action)), enabled);
}

static void update_export_menu(CasWindow *self, const CasSetup *setup) {
  if (setup == self->exportable)
    return;
  self->exportable = setup;
  g_autoptr(GMenu) menu = setup ? g_menu_new() : NULL;
  for (int i = 0; setup && cas_figure_at(i); i++) {
    const CasFigure *figure = cas_figure_at(i);
    g_autofree char *action = g_strconcat("win.export::", figure->id, NULL);
    if (!cas_figure_objection(figure, setup))
      g_menu_append(menu, cas_figure_title(figure, setup), action);
  }
  gtk_menu_button_set_menu_model(self->export_menu, G_MENU_MODEL(menu));
  gtk_widget_set_sensitive(GTK_WIDGET(self->export_menu), setup != NULL);
}

void cas_window_update(CasWindow *self) {
  if (self->closing)
    return;
  const CasRun *run = self->shown ? cas_playback_get_run(self->shown) : NULL;
  gboolean can_start =
      cas_data_panel_get_problem(self->data_panel) && !self->training && !self->loading;
  gboolean at_start = !run || cas_playback_get_moment(self->shown) == 0;
  gboolean at_end =
      !run || (cas_playback_get_moment(self->shown) == cas_playback_get_end(self->shown) &&
               self->shown != self->training);
  enable(self, "train", can_start);
  enable(self, "step", can_start || self->training);
  enable(self, "pause", self->training != NULL);
  gboolean studies = cas_compare_page_is_running(self->compare_page);
  enable(self, "stop", self->training || studies || cas_data_model_is_busy(self->data));
  enable(self, "close-run", self->shown && self->shown != self->training);
  enable(self, "play", run != NULL);
  enable(self, "go-to-start", !at_start);
  enable(self, "previous-size", !at_start);
  enable(self, "next-size", !at_end);
  enable(self, "go-to-end", !at_end);
  gboolean on_train_page =
      g_strcmp0(adw_view_stack_get_visible_child_name(self->views), "train") == 0;
  enable(self, "export", run && on_train_page);
  enable(self, "save", run && run->outcome != CAS_OUTCOME_RUNNING);

  const char *pause =
      self->training && cas_playback_is_paused(self->training) ? _("Resume") : _("Pause");
  if (g_strcmp0(pause, gtk_button_get_label(self->pause_button)) != 0)
    gtk_button_set_label(self->pause_button, pause);
  gtk_stack_set_visible_child_name(self->controls, self->training ? "training" : "idle");
  gtk_widget_set_visible(self->runs_group, g_list_model_get_n_items(G_LIST_MODEL(self->runs)) > 0);
  gtk_spinner_set_spinning(self->spinner, self->loading || cas_data_model_is_busy(self->data));
  update_export_menu(self, run && on_train_page ? run->setup : NULL);
  cas_window_note_jobs(self);
  cas_window_watch_jobs(self);
}

void cas_window_toast(CasWindow *self, const char *text) {
  g_autofree char *markup = g_markup_escape_text(text, -1);
  adw_toast_overlay_add_toast(self->toasts, adw_toast_new(markup));
}

void cas_window_tell(CasWindow *self, const char *text, const char *details) {
  g_autofree char *markup = g_markup_escape_text(text, -1);
  g_autofree char *valid = g_utf8_make_valid(details, -1);
  AdwToast *toast = adw_toast_new(markup);
  g_object_set(toast, "button-label", _("_Details"), "action-name", "win.explain", "timeout", 0,
               NULL);
  adw_toast_set_action_target(toast, "(ss)", text, valid);
  adw_toast_overlay_add_toast(self->toasts, toast);
}

static void on_device_notice(CasWindow *self, const char *notice) {
  /* Every later run would say the same of a device that stays rejected. */
  if (g_strcmp0(notice, self->device_notice) == 0)
    return;
  g_free(self->device_notice);
  self->device_notice = g_strdup(notice);
  cas_window_tell(self, _("A device failed, so the CPU has taken over"), notice);
}

static void on_run_selected(CasWindow *self, GtkListBoxRow *row) {
  if (self->closing)
    return;
  g_clear_object(&self->shown);
  if (row)
    self->shown = g_list_model_get_item(G_LIST_MODEL(self->runs), gtk_list_box_row_get_index(row));
  cas_train_page_set_playback(self->train_page, self->shown);
  cas_predict_page_prefer(self->predict_page, self->shown);
  cas_window_update(self);
}

/* Whoever stopped a run knows of it. */
static void announce(CasWindow *self, CasPlayback *playback) {
  const CasRun *run = cas_playback_get_run(playback);
  const GError *error = cas_playback_get_error(playback);
  if (error && !g_error_matches(error, CAS_ERROR, CAS_ERROR_STOPPED))
    cas_window_announce(self, _("Training Failed"), error->message);
  if (error || run->outcome == CAS_OUTCOME_STOPPED)
    return;
  g_autofree char *score = cas_run_describe_score(run, cas_run_last_frame(run));
  g_autofree char *body = g_strjoin(" · ", cas_playback_get_title(playback), score, NULL);
  cas_window_announce(self, _("Training Has Ended"), body);
}

static void on_training_ended(CasWindow *self, CasPlayback *playback) {
  const CasRun *run = cas_playback_get_run(playback);
  const GError *error = cas_playback_get_error(playback);
  guint position = 0;
  g_clear_object(&self->training);
  if (self->closing) {
    gtk_window_destroy(GTK_WINDOW(self));
    return;
  }
  gboolean has_result = run && run->outcome != CAS_OUTCOME_RUNNING;
  if (has_result)
    cas_window_keep_spare(self, playback);
  announce(self, playback);
  if (error)
    cas_show_error(GTK_WINDOW(self), _("Training Failed"), error->message);
  else if (has_result && run->outcome == CAS_OUTCOME_DIVERGED)
    cas_show_error(GTK_WINDOW(self), _("Training Diverged"), cas_outcome_describe(run->outcome));
  if (!has_result && g_list_store_find(self->runs, playback, &position)) {
    gtk_list_box_unselect_all(self->run_list);
    g_list_store_remove(self->runs, position);
  }
  cas_window_update(self);
}

void cas_window_add_run(CasWindow *self, CasPlayback *playback) {
  if (cas_playback_is_training(playback))
    g_set_object(&self->training, playback);
  g_signal_connect_object(playback, "changed", G_CALLBACK(cas_window_update), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(playback, "ended", G_CALLBACK(on_training_ended), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(playback, "notice", G_CALLBACK(on_device_notice), self,
                          G_CONNECT_SWAPPED);
  g_list_store_insert(self->runs, 0, playback);
  gtk_list_box_select_row(self->run_list, gtk_list_box_get_row_at_index(self->run_list, 0));
  cas_window_show_view(self, "train");
}

void cas_window_show_view(CasWindow *self, const char *name) {
  adw_view_stack_set_visible_child_name(self->views, name);
  gtk_stack_set_visible_child_name(self->pages, "work");
  gtk_stack_set_visible_child_name(self->title_stack, "work");
}

static void on_show_run(CasWindow *self, CasPlayback *playback) {
  guint position = 0;
  if (g_list_store_find(self->runs, playback, &position))
    gtk_list_box_select_row(self->run_list,
                            gtk_list_box_get_row_at_index(self->run_list, (int)position));
  else
    cas_window_add_run(self, playback);
  cas_window_show_view(self, "train");
}

static void show_sources(CasWindow *self) {
  if (self->closing)
    return;
  g_autoptr(GMenuModel) menu = cas_sources_new_menu();
  adw_split_button_set_menu_model(self->open_button, menu);
  gtk_widget_set_visible(self->recent_group, cas_sources_fill_recent(self->recent_list) > 0);
}

static void on_study_ended(CasWindow *self, const char *summary) {
  cas_window_announce(self, _("The Study Has Ended"), summary);
}

static void restore_size(GtkWindow *window) {
  int width = 0;
  int height = 0;
  gboolean maximised = FALSE;
  cas_preferences_get("window-state", "(iib)", &width, &height, &maximised);
  if (width > 0 && height > 0)
    gtk_window_set_default_size(window, MIN(width, MAX_SIDE), MIN(height, MAX_SIDE));
  if (maximised)
    gtk_window_maximize(window);
}

static void dispose(GObject *object) {
  CasWindow *self = CAS_WINDOW(object);
  self->closing = TRUE;
  if (self->data)
    cas_data_model_cancel(self->data);
  g_clear_object(&self->data);
  g_clear_handle_id(&self->progress_timer, g_source_remove);
  g_clear_object(&self->loading);
  g_clear_object(&self->shown);
  g_clear_object(&self->training);
  g_clear_object(&self->runs);
  cas_window_rest(self);
  g_clear_handle_id(&self->closing_timer, g_source_remove);
  g_clear_pointer(&self->recovery, cas_recovery_unref);
  g_clear_pointer(&self->abandoned, g_ptr_array_unref);
  g_clear_pointer(&self->training_note, g_free);
  g_clear_pointer(&self->device_notice, g_free);
  g_clear_weak_pointer(&self->resume_toast);
  G_OBJECT_CLASS(cas_window_parent_class)->dispose(object);
}

static void cas_window_class_init(CasWindowClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->dispose = dispose;
  GTK_WINDOW_CLASS(class)->close_request = cas_window_request_close;
  g_type_ensure(cas_compare_page_get_type());
  g_type_ensure(cas_data_page_get_type());
  g_type_ensure(cas_data_panel_get_type());
  g_type_ensure(cas_method_panel_get_type());
  g_type_ensure(cas_predict_page_get_type());
  g_type_ensure(cas_train_page_get_type());
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("window"));
  gtk_widget_class_bind_template_child(widget, CasWindow, title);
  gtk_widget_class_bind_template_child(widget, CasWindow, title_stack);
  gtk_widget_class_bind_template_child(widget, CasWindow, progress_box);
  gtk_widget_class_bind_template_child(widget, CasWindow, progress);
  gtk_widget_class_bind_template_child(widget, CasWindow, views);
  gtk_widget_class_bind_template_child(widget, CasWindow, data_page);
  gtk_widget_class_bind_template_child(widget, CasWindow, open_button);
  gtk_widget_class_bind_template_child(widget, CasWindow, export_menu);
  gtk_widget_class_bind_template_child(widget, CasWindow, spinner);
  gtk_widget_class_bind_template_child(widget, CasWindow, toasts);
  gtk_widget_class_bind_template_child(widget, CasWindow, pages);
  gtk_widget_class_bind_template_child(widget, CasWindow, recent_group);
  gtk_widget_class_bind_template_child(widget, CasWindow, recent_list);
  gtk_widget_class_bind_template_child(widget, CasWindow, sample_list);
  gtk_widget_class_bind_template_child(widget, CasWindow, data_panel);
  gtk_widget_class_bind_template_child(widget, CasWindow, method_panel);
  gtk_widget_class_bind_template_child(widget, CasWindow, controls);
  gtk_widget_class_bind_template_child(widget, CasWindow, pause_button);
  gtk_widget_class_bind_template_child(widget, CasWindow, runs_group);
  gtk_widget_class_bind_template_child(widget, CasWindow, run_list);
  gtk_widget_class_bind_template_child(widget, CasWindow, train_page);
  gtk_widget_class_bind_template_child(widget, CasWindow, compare_page);
  gtk_widget_class_bind_template_child(widget, CasWindow, predict_page);
  gtk_widget_class_bind_template_callback(widget, on_run_selected);
  gtk_widget_class_bind_template_callback(widget, on_show_run);
  gtk_widget_class_bind_template_callback(widget, cas_window_toast);
}

static void cas_window_init(CasWindow *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  restore_size(GTK_WINDOW(self));
  self->recovery = cas_recovery_new();
  self->runs = g_list_store_new(cas_playback_get_type());
  gtk_list_box_bind_model(self->run_list, G_LIST_MODEL(self->runs), cas_run_row_new, NULL, NULL);
  cas_window_add_actions(self);
  cas_window_init_data(self);
  cas_compare_page_connect(self->compare_page, self->data, self->method_panel,
                           G_LIST_MODEL(self->runs));
  cas_predict_page_connect(self->predict_page, self->data, G_LIST_MODEL(self->runs));
  g_object_connect(self->compare_page, "swapped-object-signal::busy", cas_window_update, self,
                   "swapped-object-signal::ended", on_study_ended, self,
                   "swapped-object-signal::device-notice", on_device_notice, self, NULL);
  g_signal_connect_object(self->views, "notify::visible-child", G_CALLBACK(cas_window_update), self,
                          G_CONNECT_SWAPPED);
  cas_sources_fill_samples(self->sample_list);
  show_sources(self);
  g_signal_connect_object(gtk_recent_manager_get_default(), "changed", G_CALLBACK(show_sources),
                          self, G_CONNECT_SWAPPED);
  cas_window_update(self);
}

CasWindow *cas_window_new(GtkApplication *application) {
  return g_object_new(cas_window_get_type(), "application", application, NULL);
}

CasPlayback *cas_window_get_playback(CasWindow *self) {
  return self->shown;
}

CasDataModel *cas_window_get_data(CasWindow *self) {
  return self->data;
}
