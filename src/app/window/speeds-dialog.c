#include "app/window/speeds-dialog.h"

#include "app/session/background.h"
#include "app/widgets/table-view.h"
#include "app/widgets/template.h"
#include "core/parallel.h"
#include "devices/benchmark.h"
#include "devices/devices.h"

#define REFRESH_MILLISECONDS 100

struct _CasSpeedsDialog {
  AdwWindow parent;
  GtkStack *stack;
  GtkLabel *activity_label;
  AdwBin *result;
  guint timer;
  CasTextTable *table; /* the worker's, until it is done */

  GMutex lock;
  char *activity;
  gboolean is_closed;
};

G_DEFINE_FINAL_TYPE(CasSpeedsDialog, cas_speeds_dialog, ADW_TYPE_WINDOW)

static gboolean on_activity(gpointer dialog, const char *activity) {
  CasSpeedsDialog *self = dialog;
  CAS_LOCK_SCOPE(&self->lock);
  g_free(self->activity);
  self->activity = g_strdup(activity);
  return !self->is_closed;
}

static gboolean show_activity(gpointer dialog) {
  CasSpeedsDialog *self = dialog;
  CAS_LOCK_SCOPE(&self->lock);
  if (self->activity)
    gtk_label_set_text(self->activity_label, self->activity);
  return G_SOURCE_CONTINUE;
}

static gboolean time_devices(gpointer dialog, GError **error) {
  CasSpeedsDialog *self = dialog;
  g_autoptr(GError) none = NULL;
  g_autoptr(GPtrArray) devices = cas_devices_list(&none);
  g_autoptr(GArray) speeds =
      cas_benchmark_devices(devices, &(CasDeviceWatcher){on_activity, self}, error);
  if (!speeds)
    return FALSE;
  self->table = cas_benchmark_table(devices, speeds);
  if (none)
    cas_text_table_note(self->table, "%s", none->message);
  return TRUE;
}

static void on_timed(gpointer dialog, G_GNUC_UNUSED gpointer data,
                     G_GNUC_UNUSED const GError *error) {
  CasSpeedsDialog *self = dialog;
  g_clear_handle_id(&self->timer, g_source_remove);
  if (self->is_closed)
    return;
  adw_bin_set_child(self->result, cas_table_view_new(self->table));
  gtk_stack_set_visible_child_name(self->stack, "result");
}

/* The worker holds a reference, so it is this, and not dispose(), that closing is sure to call. */
static void unrealize(GtkWidget *widget) {
  CasSpeedsDialog *self = CAS_SPEEDS_DIALOG(widget);
  g_clear_handle_id(&self->timer, g_source_remove);
  g_mutex_lock(&self->lock);
  self->is_closed = TRUE;
  g_mutex_unlock(&self->lock);
  GTK_WIDGET_CLASS(cas_speeds_dialog_parent_class)->unrealize(widget);
}

static void finalize(GObject *object) {
  CasSpeedsDialog *self = CAS_SPEEDS_DIALOG(object);
  g_clear_pointer(&self->table, cas_text_table_free);
  g_free(self->activity);
  g_mutex_clear(&self->lock);
  G_OBJECT_CLASS(cas_speeds_dialog_parent_class)->finalize(object);
}

static void cas_speeds_dialog_class_init(CasSpeedsDialogClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = finalize;
  widget->unrealize = unrealize;
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("window/speeds-dialog"));
  gtk_widget_class_bind_template_child(widget, CasSpeedsDialog, stack);
  gtk_widget_class_bind_template_child(widget, CasSpeedsDialog, activity_label);
  gtk_widget_class_bind_template_child(widget, CasSpeedsDialog, result);
  gtk_widget_class_add_binding_action(widget, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void cas_speeds_dialog_init(CasSpeedsDialog *self) {
  g_mutex_init(&self->lock);
  gtk_widget_init_template(GTK_WIDGET(self));
}

void cas_speeds_dialog_show(GtkWindow *parent) {
  CasSpeedsDialog *self = g_object_new(cas_speeds_dialog_get_type(), "transient-for", parent, NULL);
  gtk_window_present(GTK_WINDOW(self));
  self->timer = g_timeout_add(REFRESH_MILLISECONDS, show_activity, self);
  cas_background_run(
      self, (CasBackgroundJob){time_devices, on_timed, g_object_ref(self), g_object_unref});
}
