#include "app/method-panel.h"

#include "app/application.h"
#include "app/choice-row.h"
#include "app/settings-form.h"
#include "compute/devices.h"
#include "core/error.h"

struct _CasMethodPanel {
  AdwBin parent;
  AdwComboRow *algorithm;
  AdwComboRow *preset;
  AdwComboRow *device;
  GtkEditable *seed;
  AdwExpanderRow *settings;
  GtkLabel *summary;

  CasSettingsForm *form;
  CasTask task;
  GPtrArray *devices; /* they follow "Automatic"; NULL until they have been listed */
};

G_DEFINE_FINAL_TYPE(CasMethodPanel, cas_method_panel, ADW_TYPE_BIN)

static const CasAlgorithm *chosen_algorithm(CasMethodPanel *self) {
  return cas_algorithm_at((int)adw_combo_row_get_selected(self->algorithm));
}

/* The first choice is the defaults. */
static const CasPreset *chosen_preset(CasMethodPanel *self) {
  guint choice = adw_combo_row_get_selected(self->preset);
  if (choice == 0 || choice == GTK_INVALID_LIST_POSITION)
    return NULL;
  return &chosen_algorithm(self)->presets[choice - 1];
}

static void show_settings(CasMethodPanel *self) {
  const CasPreset *preset = chosen_preset(self);
  g_autoptr(CasSettings) settings =
      cas_algorithm_settings(chosen_algorithm(self), preset ? preset->id : NULL, self->task, NULL);
  cas_settings_form_show(self->form, settings);
}

static void on_algorithm_chosen(CasMethodPanel *self) {
  const CasAlgorithm *algorithm = chosen_algorithm(self);
  GtkStringList *labels = gtk_string_list_new((const char *[]){_("Defaults"), NULL});
  for (const CasPreset *preset = algorithm->presets; preset && preset->id; preset++)
    gtk_string_list_append(labels, _(preset->label));
  cas_choice_row_fill(self->preset, labels, 0);
  g_autofree char *summary = g_strdup_printf("%s (%s)", _(algorithm->summary), algorithm->citation);
  gtk_label_set_text(self->summary, summary);
  show_settings(self);
}

static void set_seed(CasMethodPanel *self, guint64 seed) {
  g_autofree char *text = g_strdup_printf("%" G_GUINT64_FORMAT, seed);
  gtk_editable_set_text(self->seed, text);
}

static void on_new_seed(CasMethodPanel *self) {
  set_seed(self, g_random_int_range(2, 100000));
}

static void list_devices(GTask *task, G_GNUC_UNUSED gpointer panel, G_GNUC_UNUSED gpointer data,
                         G_GNUC_UNUSED GCancellable *cancellable) {
  GError *error = NULL;
  GPtrArray *devices = cas_devices_list(&error);
  g_task_set_task_data(task, error, error ? (GDestroyNotify)g_error_free : NULL);
  g_task_return_pointer(task, devices, (GDestroyNotify)g_ptr_array_unref);
}

static void on_devices_listed(GObject *panel, GAsyncResult *result, G_GNUC_UNUSED gpointer data) {
  CasMethodPanel *self = CAS_METHOD_PANEL(panel);
  self->devices = g_task_propagate_pointer(G_TASK(result), NULL);
  GtkStringList *names = GTK_STRING_LIST(adw_combo_row_get_model(self->device));
  for (guint i = 0; i < self->devices->len; i++)
    gtk_string_list_append(names, ((CasDevice *)self->devices->pdata[i])->name);
  const GError *error = g_task_get_task_data(G_TASK(result));
  if (error)
    gtk_widget_set_tooltip_text(GTK_WIDGET(self->device), error->message);
}

void cas_method_panel_set_task(CasMethodPanel *self, CasTask task) {
  const CasPreset *preset = chosen_preset(self);
  gboolean matters = task != self->task && preset && preset->regression_assignments;
  self->task = task;
  if (matters)
    show_settings(self);
}

void cas_method_panel_adopt(CasMethodPanel *self, const CasSetup *setup) {
  for (int i = 0; cas_algorithm_at(i); i++)
    if (cas_algorithm_at(i) == setup->algorithm)
      adw_combo_row_set_selected(self->algorithm, i);
  const CasPreset *preset = cas_algorithm_preset(setup->algorithm, setup->preset);
  adw_combo_row_set_selected(self->preset, preset ? preset - setup->algorithm->presets + 1 : 0);
  self->task = setup->encoding->task;
  cas_settings_form_show(self->form, setup->settings);
  set_seed(self, setup->seed);
}

CasSettings *cas_method_panel_read(CasMethodPanel *self, CasExperiment *experiment,
                                   GError **error) {
  guint device = adw_combo_row_get_selected(self->device);
  const CasPreset *preset = chosen_preset(self);
  g_autofree char *seed = g_strstrip(g_strdup(gtk_editable_get_text(self->seed)));
  if (!g_ascii_string_to_unsigned(seed, 10, 0, G_MAXINT64, &experiment->seed, NULL)) {
    cas_error_set(error, CAS_ERROR_USAGE, _("The seed must be a whole number from 0, not “%s”."),
                  seed);
    return NULL;
  }
  CasSettings *settings = cas_settings_form_read(self->form, error);
  experiment->algorithm = chosen_algorithm(self);
  experiment->preset = preset ? preset->id : NULL;
  experiment->device = device == 0 ? "auto" : ((CasDevice *)self->devices->pdata[device - 1])->id;
  experiment->settings = settings;
  return settings;
}

static void finalize(GObject *object) {
  CasMethodPanel *self = CAS_METHOD_PANEL(object);
  cas_settings_form_free(self->form);
  g_clear_pointer(&self->devices, g_ptr_array_unref);
  G_OBJECT_CLASS(cas_method_panel_parent_class)->finalize(object);
}

static void cas_method_panel_class_init(CasMethodPanelClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = finalize;
  gtk_widget_class_set_template_from_resource(widget, CAS_UI("method-panel"));
  gtk_widget_class_bind_template_child(widget, CasMethodPanel, algorithm);
  gtk_widget_class_bind_template_child(widget, CasMethodPanel, preset);
  gtk_widget_class_bind_template_child(widget, CasMethodPanel, device);
  gtk_widget_class_bind_template_child(widget, CasMethodPanel, seed);
  gtk_widget_class_bind_template_child(widget, CasMethodPanel, settings);
  gtk_widget_class_bind_template_child(widget, CasMethodPanel, summary);
  gtk_widget_class_bind_template_callback(widget, on_new_seed);
}

static void cas_method_panel_init(CasMethodPanel *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  self->form = cas_settings_form_new(self->settings);
  GtkStringList *names = gtk_string_list_new(NULL);
  for (int i = 0; cas_algorithm_at(i); i++)
    gtk_string_list_append(names, cas_algorithm_at(i)->name);
  cas_choice_row_fill(self->algorithm, names, 0);
  cas_choice_row_fill(self->device, gtk_string_list_new((const char *[]){_("Automatic"), NULL}), 0);
  on_algorithm_chosen(self);
  g_signal_connect_object(self->algorithm, "notify::selected", G_CALLBACK(on_algorithm_chosen),
                          self, G_CONNECT_SWAPPED);
  g_signal_connect_object(self->preset, "notify::selected", G_CALLBACK(show_settings), self,
                          G_CONNECT_SWAPPED);

  g_autoptr(GTask) task = g_task_new(self, NULL, on_devices_listed, NULL);
  g_task_run_in_thread(task, list_devices);
}
