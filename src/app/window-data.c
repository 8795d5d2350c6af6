/* What the window does about the open data: dropping a file, progress, and where to land. */
#include "app/dialogs.h"
#include "app/sources.h"
#include "app/window-private.h"
#include "core/error.h"
#include "data/samples.h"

#define PROGRESS_MILLISECONDS 250

static gboolean show_progress(gpointer window) {
  CasWindow *self = window;
  gtk_progress_bar_set_fraction(self->progress, cas_data_model_get_progress(self->data));
  gtk_widget_show(self->progress_box);
  return G_SOURCE_CONTINUE;
}

/* Work that ends before the first tick shows no progress bar. */
static void on_busy(CasWindow *self) {
  if (self->closing)
    return;
  if (!cas_data_model_is_busy(self->data)) {
    g_clear_handle_id(&self->progress_timer, g_source_remove);
    gtk_widget_hide(self->progress_box);
  } else if (!self->progress_timer) {
    self->progress_timer = g_timeout_add(PROGRESS_MILLISECONDS, show_progress, self);
  }
  cas_window_update(self);
}

static void on_changed(CasWindow *self) {
  const CasProblem *problem = self->closing ? NULL : cas_data_model_get_problem(self->data);
  if (problem)
    cas_method_panel_set_task(self->method_panel, problem->task);
  cas_window_update(self);
}

static void on_opened(CasWindow *self) {
  const CasDataState *state = cas_data_model_get_state(self->data);
  const char *source = state->choices->source;
  g_autofree char *file = g_filename_display_basename(source);
  const char *name = state->table ? state->table->name : file;
  g_autofree char *title = g_strdup_printf("%s – %s", name, g_get_application_name());
  gtk_label_set_text(self->title, name);
  gtk_window_set_title(GTK_WINDOW(self), title);

  cas_window_show_view(self, state->draft && !state->draft->misread ? "train" : "data");
  gboolean is_sample = g_str_has_prefix(source, CAS_SAMPLE_PREFIX);
  if (!self->is_restoring) {
    gtk_list_box_unselect_all(self->run_list);
    cas_method_panel_suggest(self->method_panel, cas_algorithm_default(is_sample));
  }
  self->is_restoring = FALSE;
  if (!is_sample)
    cas_sources_remember(source);
}

static void adopt_refused(GtkWindow *window) {
  cas_data_model_adopt_refused(CAS_WINDOW(window)->data);
}

static void on_refused(CasWindow *self, const GError *error) {
  self->is_restoring = FALSE;
  const char *heading = _("The File Could Not Be Opened");
  g_autofree char *message = cas_without_options(error->message);
  if (error->domain == G_FILE_ERROR)
    cas_show_error(GTK_WINDOW(self), heading, message);
  else
    cas_offer_remedy(GTK_WINDOW(self), heading, message, _("Choose How to _Read It"),
                     adopt_refused);
}

static gboolean on_drop(CasWindow *self, const GValue *value) {
  g_autofree char *path = g_file_get_path(g_value_get_object(value));
  if (path)
    cas_window_open(self, path);
  else
    cas_window_toast(self, _("Only local files can be opened"));
  return path != NULL;
}

void cas_window_init_data(CasWindow *self) {
  self->data = g_object_new(cas_data_model_get_type(), NULL);
  cas_data_panel_set_model(self->data_panel, self->data);
  cas_data_page_set_model(self->data_page, self->data);
  g_signal_connect_object(self->data, "busy", G_CALLBACK(on_busy), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(self->data, "changed", G_CALLBACK(on_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(self->data, "opened", G_CALLBACK(on_opened), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(self->data, "refused", G_CALLBACK(on_refused), self, G_CONNECT_SWAPPED);

  GtkDropTarget *target = gtk_drop_target_new(G_TYPE_FILE, GDK_ACTION_COPY);
  g_signal_connect_swapped(target, "drop", G_CALLBACK(on_drop), self);
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(target));
}
