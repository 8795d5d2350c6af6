#include "app/train/device-row.h"

#include "app/session/preferences.h"
#include "app/widgets/choice-row.h"
#include "core/error.h"
#include "devices/devices.h"

struct _CasDeviceRow {
  AdwComboRow parent;
  GPtrArray *devices; /* they follow "Automatic"; NULL until they have been listed */
  CasMethod *method;
};

G_DEFINE_FINAL_TYPE(CasDeviceRow, cas_device_row, ADW_TYPE_COMBO_ROW)

static void take_selection(CasDeviceRow *self) {
  guint choice = adw_combo_row_get_selected(ADW_COMBO_ROW(self));
  cas_method_set_device(self->method, choice > 0 && choice <= self->devices->len
                                          ? ((CasDevice *)self->devices->pdata[choice - 1])->id
                                          : "auto");
}

static void on_chosen(CasDeviceRow *self) {
  take_selection(self);
  cas_preferences_set("device", "s", cas_method_get_device(self->method));
}

static void show_reasons(CasDeviceRow *self, const char *text) {
  const char *name = _("Why a Device Is Missing");
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "name", "device-reasons", "wrap",
                                  TRUE, "max-width-chars", 40, "xalign", 0.0, NULL);
  GtkWidget *button =
      g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name", "dialog-information-symbolic", "has-frame",
                   FALSE, "valign", GTK_ALIGN_CENTER, "tooltip-text", name, "popover",
                   g_object_new(GTK_TYPE_POPOVER, "child", label, NULL), NULL);
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                 GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text, -1);
  adw_action_row_add_suffix(ADW_ACTION_ROW(self), button);
}

static void list_devices(GTask *task, G_GNUC_UNUSED gpointer source, G_GNUC_UNUSED gpointer data,
                         G_GNUC_UNUSED GCancellable *cancellable) {
  GError *error = NULL;
  GPtrArray *devices = cas_devices_list(&error);
  g_task_set_task_data(task, error, error ? (GDestroyNotify)g_error_free : NULL);
  g_task_return_pointer(task, devices, (GDestroyNotify)g_ptr_array_unref);
}

/* A remembered device that is gone or rejected gives way to "Automatic", but stays remembered. */
static void on_listed(G_GNUC_UNUSED GObject *source, GAsyncResult *result, gpointer row) {
  g_autoptr(CasDeviceRow) self = row;
  self->devices = g_task_propagate_pointer(G_TASK(result), NULL);
  const GError *error = g_task_get_task_data(G_TASK(result));
  g_autoptr(GString) reasons = g_string_new(error ? error->message : "");
  g_autofree char *advice = cas_devices_advice(self->devices);
  if (advice)
    g_string_append(g_string_append_c(reasons, '\n'), advice);
  GtkStringList *names = gtk_string_list_new((const char *[]){_("Automatic"), NULL});
  guint selected = 0;
  for (guint i = 0; i < self->devices->len; i++) {
    const CasDevice *device = self->devices->pdata[i];
    gtk_string_list_append(names, device->name);
    if (device->rejection)
      g_string_append_printf(g_string_append_c(reasons, '\n'), _("%s cannot be used: %s."),
                             device->name, device->rejection);
    else if (g_str_equal(device->id, cas_method_get_device(self->method)))
      selected = i + 1;
  }
  cas_choice_row_fill(ADW_COMBO_ROW(self), names, selected);
  take_selection(self);
  g_signal_connect(self, "notify::selected", G_CALLBACK(on_chosen), NULL);
  if (reasons->len > 0)
    show_reasons(self, g_strchug(reasons->str));
}

static void dispose(GObject *object) {
  g_signal_handlers_disconnect_by_func(object, on_chosen, NULL);
  G_OBJECT_CLASS(cas_device_row_parent_class)->dispose(object);
}

static void finalize(GObject *object) {
  CasDeviceRow *self = CAS_DEVICE_ROW(object);
  g_clear_pointer(&self->devices, g_ptr_array_unref);
  g_clear_object(&self->method);
  G_OBJECT_CLASS(cas_device_row_parent_class)->finalize(object);
}

static void cas_device_row_class_init(CasDeviceRowClass *class) {
  G_OBJECT_CLASS(class)->dispose = dispose;
  G_OBJECT_CLASS(class)->finalize = finalize;
}

static void cas_device_row_init(G_GNUC_UNUSED CasDeviceRow *self) {}

void cas_device_row_set_method(CasDeviceRow *self, CasMethod *method) {
  self->method = g_object_ref(method);
  const char *id = cas_method_get_device(method);
  const char *shown = g_str_equal(id, "auto") ? _("Automatic") : id;
  cas_choice_row_fill(ADW_COMBO_ROW(self), gtk_string_list_new((const char *[]){shown, NULL}), 0);
  g_autoptr(GTask) task = g_task_new(NULL, NULL, on_listed, g_object_ref(self));
  g_task_run_in_thread(task, list_devices);
}
