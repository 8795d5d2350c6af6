#include "app/method-panel.h"

#include "app/application.h"
#include "app/choice-row.h"
#include "app/device-row.h"
#include "app/settings-form.h"
#include "core/error.h"

struct _CasMethodPanel {
  AdwBin parent;
  AdwComboRow *algorithm;
  AdwComboRow *preset;
  CasDeviceRow *device;
  GtkEditable *seed;
  AdwExpanderRow *settings;
  GtkLabel *summary;

  CasSettingsForm *form;
  CasTask task;
  const CasAlgorithm *suggested; /* until the user picks another */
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
  g_autofree char *summary = cas_algorithm_cite(algorithm, _(algorithm->summary));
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

void cas_method_panel_set_task(CasMethodPanel *self, CasTask task) {
  const CasPreset *preset = chosen_preset(self);
  gboolean matters = task != self->task && preset && preset->regression_assignments;
  self->task = task;
  if (matters)
    show_settings(self);
}

static void select_algorithm(CasMethodPanel *self, const CasAlgorithm *algorithm) {
  for (int i = 0; cas_algorithm_at(i); i++)
    if (cas_algorithm_at(i) == algorithm)
      adw_combo_row_set_selected(self->algorithm, i);
}

void cas_method_panel_suggest(CasMethodPanel *self, const CasAlgorithm *algorithm) {
  if (chosen_algorithm(self) != self->suggested || chosen_preset(self))
    return;
  select_algorithm(self, algorithm);
  self->suggested = algorithm;
}

void cas_method_panel_show(CasMethodPanel *self, const CasExperiment *experiment, CasTask task) {
  const CasAlgorithm *algorithm = experiment->algorithm;
  select_algorithm(self, algorithm);
  const CasPreset *preset = cas_algorithm_preset(algorithm, experiment->preset);
  adw_combo_row_set_selected(self->preset, preset ? preset - algorithm->presets + 1 : 0);
  self->task = task;
  cas_settings_form_show(self->form, experiment->settings);
  set_seed(self, experiment->seed);
}

void cas_method_panel_adopt(CasMethodPanel *self, const CasSetup *setup) {
  CasExperiment experiment = {NULL, setup->algorithm, setup->preset, setup->settings,
                              .seed = setup->seed};
  cas_method_panel_show(self, &experiment, setup->encoding->task);
}

CasSettings *cas_method_panel_read(CasMethodPanel *self, CasExperiment *experiment,
                                   GError **error) {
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
  experiment->device = cas_device_row_get_id(self->device);
  experiment->settings = settings;
  return settings;
}

static void finalize(GObject *object) {
  CasMethodPanel *self = CAS_METHOD_PANEL(object);
  cas_settings_form_free(self->form);
  G_OBJECT_CLASS(cas_method_panel_parent_class)->finalize(object);
}

static void cas_method_panel_class_init(CasMethodPanelClass *class) {
  GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
  G_OBJECT_CLASS(class)->finalize = finalize;
  g_type_ensure(cas_device_row_get_type());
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
    gtk_string_list_append(names, _(cas_algorithm_at(i)->name));
  cas_choice_row_fill(self->algorithm, names, 0);
  self->suggested = chosen_algorithm(self);
  on_algorithm_chosen(self);
  g_signal_connect_object(self->algorithm, "notify::selected", G_CALLBACK(on_algorithm_chosen),
                          self, G_CONNECT_SWAPPED);
  g_signal_connect_object(self->preset, "notify::selected", G_CALLBACK(show_settings), self,
                          G_CONNECT_SWAPPED);
}
